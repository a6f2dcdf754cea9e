package git

import (
	"os"
	"path/filepath"
	"strings"
)

// Path turns a slash-separated path in the repository into one on disk.
func (r *Repo) Path(name string) string { return filepath.Join(r.Root, filepath.FromSlash(name)) }

// Relative turns an absolute path, which need not exist, into a path in the repository.
func (r *Repo) Relative(abs string) (name string, inside bool) {
	dir, base := filepath.Split(filepath.Clean(abs))
	rel, err := filepath.Rel(r.Root, filepath.Join(resolve(dir), base))
	return filepath.ToSlash(rel), err == nil && filepath.IsLocal(rel)
}

// Home is the folder that stands for the repository in all its worktrees.
func (r *Repo) Home() string {
	if name := filepath.Base(r.CommonDir); strings.HasPrefix(name, ".") {
		return filepath.Dir(r.CommonDir)
	}
	return strings.TrimSuffix(r.CommonDir, ".git")
}

// WorktreeOf returns the top of the working tree in which a write to an
// absolute path would land, and the path within it. root is "" outside any.
func WorktreeOf(abs string) (root, name string) {
	abs = resolve(abs)
	for root = abs; root != filepath.Dir(root); {
		root = filepath.Dir(root)
		if _, err := os.Lstat(filepath.Join(root, ".git")); err == nil {
			name, _ = filepath.Rel(root, abs) // both are absolute
			return root, filepath.ToSlash(name)
		}
	}
	return "", ""
}

// RootOf returns the top of the working tree that holds a folder, or "", without running git.
func RootOf(dir string) string {
	root, _ := WorktreeOf(filepath.Join(dir, "any"))
	return root
}

// resolve follows the symbolic links in as much of a path as exists.
func resolve(abs string) string {
	abs = filepath.Clean(abs)
	if resolved, err := filepath.EvalSymlinks(abs); err == nil {
		return resolved
	} else if abs == filepath.Dir(abs) {
		return abs
	}
	return filepath.Join(resolve(filepath.Dir(abs)), filepath.Base(abs))
}
