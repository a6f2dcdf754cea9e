package workspace

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow/fault"
)

// RequireFolder refuses a path that is not that of a folder.
func RequireFolder(dir string) error {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return fault.New("not-found", "%s is not a folder", dir)
	}
	return nil
}

// Scan returns the repositories in a folder and below it. It looks neither into
// the repositories below it nor into hidden folders, and follows no links.
func Scan(dir string, warn func(string)) ([]string, error) {
	top, err := filepath.Abs(dir)
	if err == nil {
		top, err = filepath.EvalSymlinks(top)
	}
	if err := cmp.Or(RequireFolder(dir), err); err != nil {
		return nil, err
	}
	var found []string
	err = filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			warn(err.Error())
			return nil
		case !entry.IsDir():
			return nil
		case path != top && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules"):
			return fs.SkipDir
		}
		// In a linked worktree or a submodule, .git is a file.
		info, _ := os.Stat(filepath.Join(path, ".git"))
		if info != nil && info.IsDir() {
			found = append(found, path)
		}
		if info != nil && path != top {
			return fs.SkipDir
		}
		return nil
	})
	return found, err
}

// Fill adds the repositories that are not registered, and returns them. One
// whose folder's name is taken gets those of the folders above it in front.
func (r *Registry) Fill(paths []string, warn func(string)) Registry {
	added := Registry{}
	for _, path := range paths {
		if r.at(path) >= 0 {
			continue
		}
		w, err := r.Add(Workspace{Name: filepath.Base(path), Path: path})
		for above := filepath.Dir(path); err != nil && above != filepath.Dir(above); above = filepath.Dir(above) {
			w, err = r.Add(Workspace{Name: filepath.Base(above) + "-" + w.Name, Path: path})
		}
		if err != nil {
			warn(path + " is left out: " + err.Error())
			continue
		}
		added = append(added, w)
	}
	return added
}
