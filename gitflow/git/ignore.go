package git

import (
	"cmp"
	"context"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
)

// Ignored returns those of the paths that git ignores. A tracked file never is.
func (r *Repo) Ignored(ctx context.Context, paths []string) ([]string, error) {
	return r.AskIgnored(ctx, paths)()
}

// AskIgnored starts on Ignored's answer, which the caller may wait for later or not at all.
func (r *Repo) AskIgnored(ctx context.Context, paths []string) (wait func() ([]string, error)) {
	if len(paths) == 0 || !r.mayIgnore(ctx, paths) {
		return func() ([]string, error) { return nil, nil }
	}
	wait = sync.OnceValues(func() ([]string, error) { return r.checkIgnore(ctx, paths) })
	go wait()         //nolint:errcheck // Whoever waits gets it.
	runtime.Gosched() // git takes longer than the caller, so it starts first
	return wait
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
	return hasRuleLike(global, "", paths) || hasRuleLike(filepath.Join(r.CommonDir, "info", "exclude"), "", paths) ||
		slices.ContainsFunc(FilesAbove(paths, ".gitignore"), func(file string) bool {
			dir, _ := path.Split(file)
			return hasRuleLike(r.Path(file), dir, paths)
		})
}

// hasRuleLike reports whether a file of rules for a folder has one that resembles a path below it.
func hasRuleLike(file, dir string, paths []string) bool {
	rules, err := os.ReadFile(file)
	if err != nil {
		return false // git, too, passes over one that it cannot read
	}
	var tops, names []string // of the entries in the folder, and at any depth
	for _, name := range paths {
		if rest, ok := strings.CutPrefix(name, dir); ok {
			parts := strings.Split(strings.ToLower(rest), "/")
			tops, names = append(tops, parts[0]), append(names, parts...)
		}
	}
	for rule := range strings.Lines(strings.ToLower(strings.TrimPrefix(string(rules), "\ufeff"))) {
		if rule = strings.TrimRight(rule, "/ \r\n"); rule == "" || rule[0] == '#' || rule[0] == '!' {
			continue
		}
		anchored, rule := strings.Contains(rule, "/"), strings.TrimPrefix(rule, "/")
		if top, _, _ := strings.Cut(rule, "/"); (!anchored || resembles(top, tops)) && resembles(rule, names) {
			return true
		}
	}
	return false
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
