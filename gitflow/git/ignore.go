package git

import (
	"cmp"
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Ignored returns those of the paths that git ignores. A tracked file never is.
func (r *Repo) Ignored(ctx context.Context, paths []string) ([]string, error) {
	if len(paths) == 0 || !r.mayIgnore(ctx, paths) {
		return nil, nil
	}
	return r.checkIgnore(ctx, paths)
}

// PlainlyIgnored is true if git ignores all of the paths, and the .gitignore files made
// that likely enough to ask before the repository is opened. Ignored has the whole answer.
func PlainlyIgnored(ctx context.Context, root string, paths []string) bool {
	r := Repo{Root: root}
	if like := r.rulesAbove(paths[:1]); !like.ignore || like.keep {
		return false
	}
	ignored, err := r.checkIgnore(ctx, paths)
	return err == nil && len(ignored) == len(paths)
}

func (r *Repo) checkIgnore(ctx context.Context, paths []string) ([]string, error) {
	literal := make([]string, len(paths))
	for i, path := range paths {
		literal[i] = "./" + path // or a leading colon would be pathspec magic
	}
	ignored, err := r.Command("check-ignore", "-z", "--stdin").Feed(literal, "\x00").Records(ctx, "\x00")
	for i, path := range ignored {
		ignored[i] = strings.TrimPrefix(path, "./")
	}
	if Exited(err, 1) {
		err = nil
	}
	return ignored, err
}

// mayIgnore is false when no rule even resembles any of the paths. That spares
// most edits the call of git, which reads the whole index.
func (r *Repo) mayIgnore(ctx context.Context, paths []string) bool {
	const many = 1000 // for so many, git is the quicker
	global, err := r.PathSetting(ctx, "core.excludesfile")
	if err != nil || len(paths) > many || slices.ContainsFunc(paths, r.mayBeLeftOut) {
		return true
	}
	userConfig := cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home(), ".config"))
	if global = cmp.Or(global, filepath.Join(userConfig, "git", "ignore")); !filepath.IsAbs(global) {
		global = r.Path(global)
	}
	like := r.rulesAbove(paths)
	like.read(global, "", paths)
	like.read(filepath.Join(r.CommonDir, "info", "exclude"), "", paths)
	return like.ignore
}

// likeRules says which kinds of rule resemble some paths: those that ignore, and those with a "!".
type likeRules struct{ ignore, keep bool }

func (r *Repo) rulesAbove(paths []string) (like likeRules) {
	for _, file := range FilesAbove(paths, ".gitignore") {
		dir, _ := path.Split(file)
		like.read(r.Path(file), dir, paths)
	}
	return like
}

// read takes in a file of rules for a folder.
func (l *likeRules) read(file, dir string, paths []string) {
	rules, err := os.ReadFile(file)
	if err != nil {
		return // git, too, passes over one that it cannot read
	}
	var tops, names []string // of the entries in the folder, and at any depth
	for _, name := range paths {
		if rest, ok := strings.CutPrefix(name, dir); ok {
			parts := strings.Split(strings.ToLower(rest), "/")
			tops, names = append(tops, parts[0]), append(names, parts...)
		}
	}
	for rule := range strings.Lines(strings.ToLower(strings.TrimPrefix(string(rules), "\ufeff"))) {
		if rule = strings.TrimRight(rule, "/ \r\n"); rule == "" || rule[0] == '#' {
			continue
		}
		rule, keeps := strings.CutPrefix(rule, "!")
		anchored, rule := strings.Contains(rule, "/"), strings.TrimPrefix(rule, "/")
		if top, _, _ := strings.Cut(rule, "/"); (!anchored || resembles(top, tops)) && resembles(rule, names) {
			l.ignore, l.keep = l.ignore || !keeps, l.keep || keeps
		}
	}
}

// mayBeLeftOut reports whether a sparse checkout may lack the files of rules that lie above a path.
func (r *Repo) mayBeLeftOut(name string) bool {
	if r.Config.Get("core.sparsecheckout") == "" {
		return false
	}
	_, err := os.Stat(r.Path(path.Dir(name)))
	return err != nil || r.Config.Get("core.sparsecheckoutcone") != "true"
}

// resembles reports whether each part of a rule fits one of the names. It reads
// the finer syntax loosely, so that it is true wherever git would find a match.
func resembles(rule string, names []string) bool {
	for part := range strings.SplitSeq(strings.ReplaceAll(rule, `\`, "*"), "/") {
		if strings.Count(part, "[") != strings.Count(part, "]") || len(part) > 2 && strings.HasSuffix(part, "**") {
			return true // these can take in the slash
		}
		if first := strings.IndexAny(part, "?[]"); first >= 0 {
			part = part[:first] + "?*" + part[strings.LastIndexAny(part, "?[]")+1:]
		}
		fits := func(name string) bool {
			fits, _ := path.Match(part, name) // it has no syntax left that could be wrong
			return fits
		}
		if !slices.ContainsFunc(names, fits) {
			return false
		}
	}
	return true
}
