package git

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode"
)

// Snapshot is the working tree's content at one moment.
type Snapshot struct {
	// Tree is the id that a commit of this content would have as its tree.
	Tree string
	// Changed is how it differs from HEAD.
	Changed []FileChange
	// Untracked lists the files that git neither tracks nor ignores, whether or not Tree has them.
	Untracked []string
	// DirtySubmodules have uncommitted changes, which no tree id can express.
	DirtySubmodules []string
}

// Snapshot hashes the tracked files and the untracked ones that include picks.
func (r *Repo) Snapshot(ctx context.Context, include func(untracked string) bool) (snap Snapshot, err error) {
	err = r.StageAside(ctx, include, func(aside *Repo, staged Snapshot) error {
		if snap = staged; len(snap.Changed) == 0 && r.Head != "" {
			trees, err := r.Resolve(r.Head + "^{tree}")
			snap.Tree = trees[0]
			return err
		}
		snap.Tree, err = aside.Run(ctx, "write-tree", "--missing-ok")
		return err
	})
	return snap, err
}

// StageAside stages the working tree in a copy of the index, with an object
// directory of its own, and lends use a repository that has them. It writes
// nothing to the real one, so it works where that is read-only.
func (r *Repo) StageAside(ctx context.Context, include func(untracked string) bool, use func(*Repo, Snapshot) error) error {
	dir, err := os.MkdirTemp("", "flowt-tree-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	aside := *r
	aside.indexFile = filepath.Join(dir, "index")
	// A split index would be written into the real git directory.
	aside.options = []string{"-c", "core.splitIndex=false", "-c", "core.safecrlf=false"}
	aside.env = []string{
		"GIT_INDEX_FILE=" + aside.indexFile, "GIT_OBJECT_DIRECTORY=" + dir,
		"GIT_ALTERNATE_OBJECT_DIRECTORIES=" + `"` + quoteC.Replace(filepath.Join(r.CommonDir, "objects")) + `"`,
	}
	if err := aside.copyIndex(ctx, r.indexFile); err != nil {
		return err
	}
	entries, err := aside.Command("status", "--porcelain=v2", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=untracked").
		Records(ctx, "\x00")
	if err != nil {
		return err
	}
	var snap Snapshot
	var paths []string
	for _, entry := range entries {
		// An untracked name that ends in a slash is another repository.
		if path, tracked := snap.note(entry); tracked || path != "" && !strings.HasSuffix(path, "/") && include(path) {
			paths = append(paths, path)
		}
	}
	if len(paths) > 0 {
		update := aside.Command("update-index", "--add", "--remove", "--replace", "--ignore-skip-worktree-entries", "-z", "--stdin")
		if _, err := update.Feed(paths, "\x00").Output(ctx); err != nil {
			return err
		}
		if snap.Changed, err = aside.Staged(ctx); err != nil {
			return err
		}
	}
	return use(&aside, snap)
}

// note takes in one entry of `git status --porcelain=v2`.
func (s *Snapshot) note(entry string) (path string, tracked bool) {
	const changedFields, unmergedFields = 9, 11
	switch entry[0] {
	case '?':
		s.Untracked = append(s.Untracked, entry[2:])
		return entry[2:], false
	case '1':
		fields := strings.SplitN(entry, " ", changedFields)
		if path = fields[changedFields-1]; fields[2][2] == 'M' {
			s.DirtySubmodules = append(s.DirtySubmodules, path)
		}
		return path, true
	case 'u':
		return strings.SplitN(entry, " ", unmergedFields)[unmergedFields-1], true
	}
	return "", false
}

// copyIndex starts from another index and clears the bits that make git overlook a file.
func (r *Repo) copyIndex(ctx context.Context, original string) error {
	info, err := os.Stat(original)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	index, err := os.ReadFile(original)
	if err != nil {
		return err
	}
	// By the index's own time git knows which edits came too soon to show in a file's.
	if err := errors.Join(os.WriteFile(r.indexFile, index, 0o600), os.Chtimes(r.indexFile, info.ModTime(), info.ModTime())); err != nil {
		return err
	}

	entries, err := r.Command("ls-files", "-v", "-z", "--sparse").Records(ctx, "\x00")
	overlooked := map[string][]string{}
	for _, entry := range entries {
		tag, path := rune(entry[0]), entry[2:]
		if unicode.IsLower(tag) {
			overlooked["--no-assume-unchanged"] = append(overlooked["--no-assume-unchanged"], path)
		}
		if unicode.ToUpper(tag) != 'S' {
			continue
		}
		// Outside a sparse checkout's cone a file is rightly absent.
		if info, err := os.Lstat(r.Path(path)); err == nil && !info.IsDir() {
			overlooked["--no-skip-worktree"] = append(overlooked["--no-skip-worktree"], path)
		}
	}
	for option, paths := range overlooked {
		if _, err := r.Command("update-index", option, "-z", "--stdin").Feed(paths, "\x00").Output(ctx); err != nil {
			return err
		}
	}
	return err
}
