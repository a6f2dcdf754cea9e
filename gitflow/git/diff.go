package git

import (
	"context"
	"slices"
	"strings"
)

// FileChange is one path that a commit changes. A rename is a deletion and an
// addition, so both of its ends show.
type FileChange struct {
	Path     string
	Old, New string // blob ids; "" where the file does not exist
	Mode     string // the new mode, or the old one of a deleted file
}

// Staged lists what the next commit changes. Inside a hook it reads the index
// that git made for that commit, so `commit -a` and `commit PATH` are exact.
func (r *Repo) Staged(ctx context.Context) ([]FileChange, error) {
	base := r.Head
	if base == "" {
		base = r.objectID(treeObject, nil)
	}
	fields, err := r.Command("diff-index", "--cached", "--ita-invisible-in-index", "--ignore-submodules=none", "--no-renames", "-z", base, "--").
		Records(ctx, "\x00")
	return parseRawDiff(fields)[""], err
}

// Changes lists what each commit changes from its parent, in one call. Merges
// and commits that change nothing are left out. All must be present.
func (r *Repo) Changes(ctx context.Context, commits []string) (map[string][]FileChange, error) {
	if len(commits) == 0 {
		return nil, nil
	}
	fields, err := r.Command("diff-tree", "--stdin", "--root", "-r", "--ignore-submodules=none", "--no-renames", "-z").
		With(r.noIndex()).Feed(commits, "\n").Records(ctx, "\x00")
	return parseRawDiff(fields), err
}

// parseRawDiff groups the records of git's raw format under the commit id that
// came before them, if any.
func parseRawDiff(fields []string) map[string][]FileChange {
	changes := map[string][]FileChange{}
	var commit string
	for i := 0; i < len(fields); i++ {
		meta := strings.Fields(strings.TrimPrefix(fields[i], ":"))
		if len(meta) < 5 || i+1 == len(fields) {
			commit = fields[i]
			continue
		}
		i++
		change := FileChange{Path: fields[i], Old: NonZero(meta[2]), New: NonZero(meta[3]), Mode: meta[1]}
		if change.New == "" {
			change.Mode = meta[0]
		}
		changes[commit] = append(changes[commit], change)
	}
	return changes
}

// NonZero returns "" for the all-zero id, which is git's word for "no object".
func NonZero(id string) string {
	if strings.Trim(id, "0") == "" {
		return ""
	}
	return id
}

// Paths returns the changed paths, sorted, each once.
func Paths(changes ...FileChange) []string {
	paths := make([]string, len(changes))
	for i, change := range changes {
		paths[i] = change.Path
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
