// Package pattern matches paths against boundaries and the policy's patterns.
//
// A plain path is that file or folder, "." is everything, wildcards follow
// .gitignore, and a leading "!" excludes. The last pattern that matches decides.
package pattern

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/git-flowt/git-flowt/gitflow/fault"
)

// Set is a list of patterns, relative to the top of the repository.
type Set []string

// Match reports whether the set takes in the file at name.
func (s Set) Match(name string) bool {
	for _, pattern := range slices.Backward(s) {
		if body, excluded := strings.CutPrefix(pattern, "!"); match(body, name) {
			return !excluded
		}
	}
	return false
}

// MatchAny reports whether the set takes in any of the files.
func (s Set) MatchAny(names []string) bool { return slices.ContainsFunc(names, s.Match) }

// Names reports whether the set takes in the file and spells out its path.
func (s Set) Names(name string) bool { return slices.Contains(s, Literal(name)) && s.Match(name) }

func match(pattern, name string) bool {
	// Tried on every pattern, since folders such as app/[id] look like wildcards.
	if Within(strings.Trim(pattern, "/"), name) {
		return true
	}
	wildcard := strings.IndexAny(pattern, `*?[\`)
	// Most names lack even the text before the first wildcard, which is quick to see.
	if wildcard < 0 || !strings.Contains(name, strings.Trim(pattern[:wildcard], "/")) {
		return false
	}
	glob, foldersOnly := toGlob(pattern)
	return !foldersOnly && doublestar.MatchUnvalidated(glob, name) || doublestar.MatchUnvalidated(glob+"/**/*", name)
}

// Within reports whether name is dir or lies below it. The top is "" or ".".
func Within(dir, name string) bool {
	rest, ok := strings.CutPrefix(name, dir)
	return dir == "" || dir == "." || ok && (rest == "" || rest[0] == '/')
}

// toGlob spells out what .gitignore leaves implied.
func toGlob(pattern string) (glob string, foldersOnly bool) {
	glob, foldersOnly = strings.CutSuffix(pattern, "/")
	if path.Base(glob) == "**" {
		glob += "/*" // what is inside the folder, not the folder
	}
	if !strings.Contains(glob, "/") {
		glob = "**/" + glob
	}
	if strings.ContainsAny(glob, "{}") {
		glob = escapeBraces.Replace(glob)
	}
	return strings.TrimPrefix(glob, "/"), foldersOnly
}

var (
	escapeBraces    = strings.NewReplacer(`\\`, `\\`, `\{`, `\{`, `\}`, `\}`, "{", `\{`, "}", `\}`)
	escapeWildcards = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`)
)

// Literal returns a pattern for exactly this path, whatever characters it has.
func Literal(name string) string {
	if strings.HasPrefix(name, "!") || strings.ContainsAny(name, `*?\`) {
		return "/" + escapeWildcards.Replace(name)
	}
	return name
}

// Typed returns what to type in the folder cwd for a pattern of exactly this path.
func Typed(name, cwd string) string {
	if literal := Literal(name); literal != name {
		return literal
	}
	relative, _ := filepath.Rel("/"+cwd, "/"+name) // both are absolute
	return filepath.ToSlash(relative)
}

// Anchor makes a pattern relative to the top of the repository. Wildcards and
// paths that start with a slash were written relative to the project's folder;
// other plain paths, relative to the folder cwd.
func Anchor(pattern, project, cwd string) (string, error) {
	body, excluded := strings.CutPrefix(strings.TrimSpace(pattern), "!")
	if body == "" {
		return "", fault.New("bad-pattern", "a path pattern is empty").Try(`name a path, or "." for the whole project`)
	}
	base, glob := cwd, strings.ContainsAny(body, "*?")
	switch typedHere := strings.HasPrefix(body, "./") || strings.HasPrefix(body, "../"); {
	case strings.Contains(body, `\`) && !glob && !strings.ContainsAny(body, "[]"):
		return "", fault.New("bad-pattern", "%s has a backslash", pattern).Try("write %s", strings.ReplaceAll(pattern, `\`, "/"))
	case glob && !doublestar.ValidatePattern(escapeBraces.Replace(body)):
		return "", fault.New("bad-pattern", "%s is not a valid pattern", pattern).Try(`close each "[", or write it as "\["`)
	case strings.HasPrefix(body, "/"), glob && !typedHere:
		base = project
	}

	anyDepth := glob && !strings.Contains(strings.TrimSuffix(body, "/"), "/")
	if anyDepth && base != "" {
		base += "/**"
	}
	anchored := path.Join(".", base, body)
	switch {
	case anchored == ".." || strings.HasPrefix(anchored, "../"):
		return "", fault.New("bad-pattern", "%s is outside the repository", pattern).Try("name a path inside it")
	case glob && !anyDepth && !strings.Contains(anchored, "/"), strings.HasPrefix(anchored, "!"):
		anchored = "/" + anchored
	}
	if anchored != "." && (strings.HasSuffix(body, "/") || body == ".") {
		anchored += "/"
	}
	if excluded {
		anchored = "!" + anchored
	}
	return anchored, nil
}
