package git

import (
	"context"
	"strings"
)

// Trunk is the main remote's default branch.
type Trunk struct {
	Branch string // "main"
	Ref    string // "refs/remotes/origin/main"
	Tip    string
}

// Trunk returns the zero value where there is no remote, or it has no branch yet.
func (r *Repo) Trunk(ctx context.Context) (Trunk, error) {
	remote := r.Config.MainRemote()
	if remote == "" {
		return Trunk{}, nil
	}
	prefix := "refs/remotes/" + remote + "/"
	if known := r.opened[prefix+"HEAD"]; known.tip != "" {
		return Trunk{Branch: strings.TrimPrefix(known.name, prefix), Ref: known.name, Tip: known.tip}, nil
	}
	var head string
	if tips, _ := r.Tips(prefix + "HEAD"); tips[0] != "" {
		head, _ = r.Run(ctx, "symbolic-ref", "--quiet", prefix+"HEAD") // failing that, as if it were unset
	}
	// Only a clone learns the remote's HEAD; elsewhere the usual names stand in.
	refs := []string{head, prefix + "main", prefix + "master", prefix + r.Config.Get("init.defaultbranch")}
	tips, err := r.Resolve(refs...)
	for i, tip := range tips {
		if tip != "" {
			return Trunk{Branch: strings.TrimPrefix(refs[i], prefix), Ref: refs[i], Tip: tip}, err
		}
	}
	return Trunk{}, err
}

// FormerNames lists what the current branch was called before, newest first.
func (r *Repo) FormerNames(ctx context.Context) ([]string, error) {
	if r.Branch == "" || r.Head == "" {
		return nil, nil
	}
	entries, err := r.Command("log", "--walk-reflogs", "--no-show-signature", "--format=%gs", "refs/heads/"+r.Branch, "--").
		Records(ctx, "\n")
	var names []string
	for _, entry := range entries {
		if rest, ok := strings.CutPrefix(entry, "Branch: renamed refs/heads/"); ok {
			name, _, _ := strings.Cut(rest, " ")
			names = append(names, name)
		}
	}
	return names, err
}

// Worktrees maps each branch that is checked out to its folder.
func (r *Repo) Worktrees(ctx context.Context) (map[string]string, error) {
	lines, err := r.Command("worktree", "list", "--porcelain", "-z").Records(ctx, "\x00")
	folders := map[string]string{}
	var folder string
	for _, line := range lines {
		if path, ok := strings.CutPrefix(line, "worktree "); ok {
			folder = path
		} else if branch, ok := strings.CutPrefix(line, "branch refs/heads/"); ok {
			folders[branch] = folder
		}
	}
	return folders, err
}
