package gitflow

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/git-flowt/git-flowt/gitflow/generated"
	"github.com/git-flowt/git-flowt/gitflow/git"
)

// copyForTrial checks out the index with the outputs as they were before this
// change, and old. So a hand edit cannot survive a generator that skips what
// looks up to date.
func (f *Flow) copyForTrial(ctx context.Context, g generator, root string, staged map[string]string, changes []git.FileChange) error {
	if _, err := f.Repo.Run(ctx, "checkout-index", "--all", "--ignore-skip-worktree-bits", "--prefix="+filepath.ToSlash(root)+"/"); err != nil {
		return err
	}
	changes = slices.DeleteFunc(slices.Clone(changes), func(c git.FileChange) bool { return !g.Paths.Match(c.Path) || c.New == "" })
	for _, change := range changes {
		old, err := f.Repo.Read(change.Old)
		if file := filepath.Join(root, change.Path); err == nil {
			if err = os.Remove(file); err == nil && old[0] != nil {
				err = os.WriteFile(file, old[0], 0o600)
			}
		}
		if err != nil {
			return err
		}
	}
	for path := range staged {
		if g.Paths.Match(path) {
			_ = os.Chtimes(filepath.Join(root, path), longAgo, longAgo) // a new output is not there
		}
	}
	return f.lend(g, root, staged)
}

// lend links into a trial's copy the ignored files that a generator needs:
// those that its rule lists, and the installed packages beside each manifest.
// A folder's entries are linked one by one, so that emptying it costs the user nothing.
func (f *Flow) lend(g generator, root string, staged map[string]string) error {
	needs := slices.Clone(g.Needs)
	for name := range staged {
		if folder := generated.PackagesOf(name); folder != "" {
			needs = append(needs, folder)
		}
	}
	for _, need := range needs {
		links := []string{need}
		if entries, err := os.ReadDir(f.Repo.Path(need)); err == nil {
			links = nil
			for _, entry := range entries {
				links = append(links, filepath.Join(need, entry.Name()))
			}
		}
		for _, name := range links {
			link := filepath.Join(root, name)
			if exists(link) || !exists(f.Repo.Path(name)) || g.Paths.Match(name) {
				continue
			}
			if err := cmp.Or(os.MkdirAll(filepath.Dir(link), 0o700), os.Symlink(f.Repo.Path(name), link)); err != nil {
				return err
			}
		}
	}
	return nil
}

// removeScratch also removes the read-only folders that some tools leave.
func removeScratch(dir string) {
	if os.RemoveAll(dir) == nil {
		return
	}
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	_ = os.RemoveAll(dir)
}
