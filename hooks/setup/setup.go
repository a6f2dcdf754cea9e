// Package setup puts git-flowt into a repository, checks on it and takes it out again.
package setup

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow"
	"github.com/git-flowt/git-flowt/gitflow/git"
	"github.com/git-flowt/git-flowt/gitflow/policy"
	"github.com/git-flowt/git-flowt/hooks"
	"github.com/git-flowt/git-flowt/hooks/userfile"
)

// Store is what set-up needs of the ticket store beyond the use cases.
type Store interface {
	// Tracks reports whether plain `git fetch` brings the tickets.
	Tracks() bool
	Track(ctx context.Context) error
	Untrack(ctx context.Context) error
	// Check looks the index over, and replaces one that is unsound.
	Check(ctx context.Context) (replaced bool, err error)
}

// Request says how to set a repository up.
type Request struct {
	Trunk       bool // work happens on the default branch
	Project     bool // the current folder is a nested project
	SharedHooks bool // a hooks folder that other repositories use may be changed
	DryRun      bool
	// Also holds changes that are applied with ours, such as an agent's set-up.
	Also []userfile.Change
}

// Result is what was changed or, in a dry run, would be.
type Result struct {
	Changes []userfile.Change
	Hooks   *hooks.Plan
	Remote  gitflow.RemoteState
	// Uncommitted lists the set-up files in the working tree that are left for the user to commit.
	Uncommitted []string
}

// Init writes the policy, installs the hooks and fetches the tickets. It never
// stages or commits, and changes nothing when it is run again.
func Init(ctx context.Context, flow *gitflow.Flow, r Request) (Result, error) {
	if err := refuseGenerated(ctx, flow); err != nil {
		return Result{}, err
	}
	rules, err := planPolicy(ctx, flow, r)
	if err != nil {
		return Result{}, err
	}
	exclusion, err := userfile.Prepare(excludeFile(flow.Repo), func(old []byte) ([]byte, error) {
		return userfile.Comment.Put(old, userfile.Comment.Wrap("/"+gitflow.ScratchDir+"/\n"), len(old))
	})
	if err != nil {
		return Result{}, err
	}
	plan, err := hooks.PlanInstall(ctx, flow.Repo, r.SharedHooks)
	if err != nil {
		return Result{}, err
	}
	result, err := apply(ctx, flow, plan, slices.Concat([]userfile.Change{rules, exclusion}, r.Also), r.DryRun)
	if err == nil {
		result.Remote, err = flow.Store.Remote(ctx)
	}
	if err != nil || r.DryRun {
		return result, err
	}
	if result.Remote.Name != "" {
		// Even when the remote cannot be reached, the rest of the set-up stands.
		if err := flow.Store.Fetch(ctx); err != nil {
			flow.Warn(err.Error() + "; to try again: git flowt sync")
		}
	}
	if result.Remote.Empty {
		_, _ = flow.Notices(ctx) // losses from before this clone are no news
	}
	result.Remote, err = flow.Store.Remote(ctx)
	return result, err
}

// Uninstall undoes Init and keeps the tickets. A policy stays if it has been
// committed or edited, since it is then the project's own.
func Uninstall(ctx context.Context, flow *gitflow.Flow, store Store, also []userfile.Change, dryRun bool) (Result, error) {
	plan, err := hooks.PlanRemoval(ctx, flow.Repo)
	if err != nil {
		return Result{}, err
	}
	exclusion, err := userfile.Prepare(excludeFile(flow.Repo), func(old []byte) ([]byte, error) {
		if rest, err := userfile.Comment.Remove(old); len(rest) > 0 || len(old) == 0 || err != nil {
			return rest, err
		}
		return nil, nil
	})
	if err != nil {
		return Result{}, err
	}
	changes := append([]userfile.Change{exclusion}, also...)
	untracked, err := flow.Repo.Command("ls-files", "--others", "--exclude-standard", "-z", "--", ":(glob)**/"+policy.FileName).Records(ctx, "\x00")
	for _, file := range untracked {
		text, _ := os.ReadFile(flow.Repo.Path(file)) // one that cannot be read stays
		if isStarter(ctx, flow, path.Dir(file), string(text)) {
			changes = append(changes, userfile.Change{Path: flow.Repo.Path(file), Before: text})
		}
	}
	if err == nil && !dryRun {
		err = store.Untrack(ctx)
	}
	if err != nil {
		return Result{}, err
	}
	return apply(ctx, flow, plan, changes, dryRun)
}

func apply(ctx context.Context, flow *gitflow.Flow, plan *hooks.Plan, changes []userfile.Change, dryRun bool) (Result, error) {
	changes = slices.DeleteFunc(changes, func(c userfile.Change) bool { return !c.Needed() })
	result := Result{Changes: slices.Concat(changes, plan.Changes), Hooks: plan}
	if dryRun {
		return result, nil
	}
	if err := userfile.ApplyAll(changes); err != nil {
		return result, err
	}
	if err := plan.Apply(); err != nil {
		return result, err
	}
	var err error
	result.Uncommitted, err = uncommitted(ctx, flow.Repo, result.Changes)
	return result, err
}

func uncommitted(ctx context.Context, repo *git.Repo, changes []userfile.Change) ([]string, error) {
	args := []string{"ls-files", "--modified", "--others", "--exclude-standard", "--deduplicate", "-z", "--"}
	var paths []string
	for _, change := range changes {
		if name, inside := repo.Relative(change.Path); inside && !strings.HasPrefix(name, ".git/") {
			paths = append(paths, ":(literal)"+name)
		}
	}
	if len(paths) == 0 {
		return nil, nil
	}
	return repo.Command(append(args, paths...)...).Records(ctx, "\x00")
}

func excludeFile(repo *git.Repo) string { return filepath.Join(repo.CommonDir, "info", "exclude") }
