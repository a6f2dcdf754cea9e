package git

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow/fault"
)

// Config holds git's settings and logical variables, such as GIT_EDITOR, by
// the names that `git var -l` prints: section and key in lower case.
type Config map[string][]string

func readConfig(ctx context.Context, dir string) (Config, error) {
	lines, err := Cmd{Dir: dir, Args: []string{"var", "-l"}}.Records(ctx, "\n")
	config := make(Config, len(lines))
	for _, line := range lines {
		key, value, hasValue := strings.Cut(line, "=")
		if !hasValue {
			value = "true"
		}
		config[key] = append(config[key], value)
	}
	return config, err
}

// Get returns the value in force, or "".
func (c Config) Get(key string) string {
	if values := c[key]; len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

// PathSetting returns a setting that names a file, with ~ expanded, or "".
func (r *Repo) PathSetting(ctx context.Context, key string) (string, error) {
	value := r.Config.Get(key)
	if rest, ok := strings.CutPrefix(value, "~/"); ok {
		return filepath.Join(home(), rest), nil
	} else if value == "" || !strings.ContainsAny(value[:1], "~%:") {
		return value, nil
	}
	return r.Run(ctx, "config", "--type=path", key)
}

// home is the user's folder as git sees it: HOME comes first on Windows too.
func home() string {
	dir, _ := os.UserHomeDir()
	return cmp.Or(os.Getenv("HOME"), dir)
}

// Remotes lists the configured remotes by name.
func (c Config) Remotes() []string {
	var names []string
	for key := range c {
		if rest, ok := strings.CutPrefix(key, "remote."); ok && strings.HasSuffix(rest, ".url") {
			names = append(names, strings.TrimSuffix(rest, ".url"))
		}
	}
	slices.Sort(names)
	return names
}

// MainRemote is origin, or else the only remote, or else "".
func (c Config) MainRemote() string {
	remotes := c.Remotes()
	if slices.Contains(remotes, "origin") {
		return "origin"
	}
	if len(remotes) == 1 {
		return remotes[0]
	}
	return ""
}

// Identity is who git takes the user to be.
type Identity struct{ Name, Email string }

// Author returns the identity that git would put on a commit as its author.
// It may be a guess that git itself would not commit with: see CheckIdentity.
func (c Config) Author() Identity { return parseIdentity(c.Get("GIT_AUTHOR_IDENT")) }

// Committer is like Author, but `git commit --author` does not change it.
func (c Config) Committer() Identity { return parseIdentity(c.Get("GIT_COMMITTER_IDENT")) }

func parseIdentity(line string) Identity {
	name, rest, _ := strings.Cut(line, "<")
	email, _, _ := strings.Cut(rest, ">")
	return Identity{Name: strings.TrimSpace(name), Email: email}
}

// Authored returns the author date, in Unix time, of a commit made now. In a hook it is that commit's.
func (c Config) Authored() int64 { return parseTime(c.Get("GIT_AUTHOR_IDENT")) }

func parseTime(line string) int64 {
	_, rest, _ := strings.Cut(line, "> ")
	seconds, _, _ := strings.Cut(rest, " ")
	unix, _ := strconv.ParseInt(seconds, 10, 64) // imported histories have commits without a date
	return unix
}

// CheckIdentity fails where git would refuse to commit for want of an author.
func (r *Repo) CheckIdentity(ctx context.Context) error {
	stated := func(field string) bool {
		return cmp.Or(os.Getenv("GIT_AUTHOR_"+strings.ToUpper(field)), r.Config.Get("user."+field)) != ""
	}
	if stated("name") && stated("email") && r.Config.Author().Name != "" {
		return nil
	}
	if _, err := r.Run(ctx, "var", "GIT_AUTHOR_IDENT"); err != nil {
		return fault.New("no-identity", "git does not know who you are").
			Try(`git config --global user.name "Your Name" && git config --global user.email you@example.com`)
	}
	return nil
}
