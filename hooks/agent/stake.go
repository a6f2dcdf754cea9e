package agent

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow"
	"github.com/git-flowt/git-flowt/gitflow/git"
	"github.com/git-flowt/git-flowt/gitflow/guard"
	"github.com/git-flowt/git-flowt/hooks/agent/shellguard"
)

// pathsAtStake returns the files in working trees that the writes would change
// and, apart from those, the untracked ones that they would remove.
func pathsAtStake(ctx context.Context, writes []shellguard.Write) (paths, untracked []string, err error) {
	edits, removals := map[string][]string{}, map[string][]string{} // by working tree
	for _, write := range writes {
		if !write.Removes {
			if root, name := git.WorktreeOf(write.Path); root != "" && !gitflow.IsScratch(name) {
				edits[root] = append(edits[root], name)
			}
			continue
		}
		// Removing a link leaves alone what it points to, so only its folder is resolved.
		if root, beside := git.WorktreeOf(filepath.Join(filepath.Dir(write.Path), "any")); root != "" {
			removals[root] = append(removals[root], path.Join(path.Dir(beside), filepath.Base(write.Path)))
		}
	}
	for root, names := range edits {
		if slices.ContainsFunc(names, guard.SteersGuard) || !git.PlainlyIgnored(ctx, root, names) {
			for _, name := range names {
				paths = append(paths, filepath.Join(root, name))
			}
		}
	}
	for root, names := range removals {
		kept, loose, err := filesBelow(ctx, root, names)
		if err != nil {
			return nil, nil, err
		}
		paths, untracked = append(paths, kept...), append(untracked, loose...)
	}
	slices.Sort(paths)
	return slices.Compact(paths), untracked, nil
}

// filesBelow sorts the files at or below the names into those that are tracked or
// steer the guard, and the others. Ignored files and scratch are in neither.
func filesBelow(ctx context.Context, root string, names []string) (kept, loose []string, err error) {
	for _, name := range names {
		file := filepath.Join(root, name)
		if _, err := os.Lstat(file); err == nil && guard.SteersGuard(name) && !gitflow.IsScratch(name) {
			kept = append(kept, file)
		}
	}
	args := []string{"--literal-pathspecs", "ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard", "--"}
	entries, err := git.Cmd{Dir: root, Args: append(args, names...)}.Records(ctx, "\x00")
	for _, entry := range entries {
		if state, name, _ := strings.Cut(entry, " "); state != "?" || guard.SteersGuard(name) {
			kept = append(kept, filepath.Join(root, name))
		} else {
			loose = append(loose, filepath.Join(root, name))
		}
	}
	return kept, loose, err
}
