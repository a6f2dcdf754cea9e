package gitflow

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/git-flowt/git-flowt/gitflow/git"
	"github.com/git-flowt/git-flowt/gitflow/pattern"
	"github.com/git-flowt/git-flowt/gitflow/policy"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
)

// work is what has been done for a ticket. Each part costs calls of git, so it
// is found only when a gate asks for it.
type work struct {
	// snapshot is the tree that evidence is bound to: the tracked files, and
	// the untracked ones inside the boundary that no check made.
	snapshot func() (git.Snapshot, error)
	// touched is what the ticket has changed, committed or not.
	touched func() (touched, error)
	// committedOnly leaves the working tree out of touched.
	committedOnly bool
}

// touched maps each file that a ticket changed to its latest blob.
type touched struct {
	blobs   map[string]string
	partial bool // some of its commits are not in this clone
}

func (t touched) paths() []string { return slices.Sorted(maps.Keys(t.blobs)) }

func (f *Flow) workOn(ctx context.Context, t *ticket.Ticket) *work {
	w := new(work)
	w.snapshot = func() (git.Snapshot, error) {
		// Until the caller changes it, one look at the working tree serves every gate.
		key := ticket.Digest(slices.Concat(t.Boundary, []string{""}, t.Artifacts)...)
		if snapshot, ok := f.snapshots[key]; ok {
			return snapshot, nil
		}
		snapshot, err := f.snapshot(ctx, t, nil)
		if err == nil {
			f.snapshots[key] = snapshot
		}
		return snapshot, err
	}
	w.touched = sync.OnceValues(func() (touched, error) {
		if !f.here(t) || w.committedOnly {
			return f.touchedBy(ctx, t, nil)
		}
		snapshot, err := w.snapshot()
		if err != nil {
			return touched{}, err
		}
		return f.touchedBy(ctx, t, snapshot.Changed)
	})
	return w
}

// snapshot hashes the ticket's tree. Given the untracked files that were there
// before some checks ran, it leaves out those that have appeared since.
func (f *Flow) snapshot(ctx context.Context, t *ticket.Ticket, untrackedBefore map[string]bool) (git.Snapshot, error) {
	artifacts := setOf(t.Artifacts)
	snapshot, err := f.Repo.Snapshot(ctx, func(path string) bool {
		return pattern.Set(t.Boundary).Match(path) && !artifacts[path] && (untrackedBefore == nil || untrackedBefore[path])
	})
	if len(snapshot.DirtySubmodules) > 0 {
		snapshot.Tree = "" // no evidence holds for content that has no hash
	}
	return snapshot, err
}

func setOf(items []string) map[string]bool {
	set := make(map[string]bool, len(items))
	for _, item := range items {
		set[item] = true
	}
	return set
}

// touchedBy adds up a ticket's commits and its uncommitted changes. A file that
// ends as it began is not touched.
func (f *Flow) touchedBy(ctx context.Context, t *ticket.Ticket, uncommitted []git.FileChange) (touched, error) {
	present, err := f.Repo.Present(ctx, t.Hashes())
	if err != nil {
		return touched{}, err
	}
	byCommit, err := f.Repo.Changes(ctx, present)
	var changes []git.FileChange
	for _, hash := range t.Hashes() {
		changes = append(changes, byCommit[hash]...)
	}
	result := touched{blobs: map[string]string{}, partial: len(present) < len(t.Commits)}
	original := map[string]string{}
	for _, change := range append(changes, uncommitted...) {
		if _, seen := original[change.Path]; !seen {
			original[change.Path] = change.Old
		}
		result.blobs[change.Path] = change.New
		if change.New == original[change.Path] && change.Old != change.New {
			delete(result.blobs, change.Path)
		}
	}
	return result, err
}

// Touched lists the files that a ticket's commits in this clone have changed.
func (f *Flow) Touched(ctx context.Context, t *ticket.Ticket) ([]string, error) {
	files, err := f.touchedBy(ctx, t, nil)
	return files.paths(), err
}

// dueChecks returns the policy's checks that apply to a ticket.
func dueChecks(project *policy.Policy, t *ticket.Ticket, w *work) ([]policy.Check, error) {
	var due []policy.Check
	for _, check := range project.Checks {
		if t.Waives(checkRule+strings.ToLower(check.Name), "") {
			continue
		}
		if len(check.Paths) > 0 {
			files, err := w.touched()
			if err != nil {
				return nil, err
			}
			if !files.partial && !check.Paths.MatchAny(files.paths()) {
				continue
			}
		}
		due = append(due, check)
	}
	return due, nil
}

// unproven returns the due checks that have not passed, as the policy now
// spells them, on the working tree.
func unproven(project *policy.Policy, t *ticket.Ticket, w *work) ([]policy.Check, error) {
	due, err := dueChecks(project, t, w)
	if err != nil || len(t.Evidence) == 0 {
		return due, err
	}
	snapshot, err := w.snapshot()
	return slices.DeleteFunc(due, func(check policy.Check) bool {
		return slices.ContainsFunc(t.Evidence, func(e ticket.Evidence) bool {
			return e.Check == check.Name && e.Command == check.Run && e.Proves(snapshot.Tree)
		})
	}), err
}

// phase tells a held ticket's phase from its gates; no event sets it.
func (f *Flow) phase(t *ticket.Ticket, w *work) (ticket.Phase, error) {
	if t.Stage != ticket.Plan {
		return t.Stage, nil
	}
	project, err := f.PolicyOf(t)
	if err != nil || len(project.PlanGates(t)) > 0 {
		return ticket.Plan, err
	}
	verified := t.Verified != ""
	if f.here(t) && (verified || len(t.Evidence) > 0) {
		snapshot, err := w.snapshot()
		if err != nil {
			return "", err
		}
		missing, err := unproven(project, t, w)
		if err != nil {
			return "", err
		}
		proves := func(e ticket.Evidence) bool { return e.Proves(snapshot.Tree) }
		verified = len(missing) == 0 && failedExtra(t, snapshot.Tree) == nil &&
			(slices.ContainsFunc(t.Evidence, proves) || verified && t.Verified == snapshot.Tree)
	}
	if verified {
		return ticket.Verify, nil
	}
	return ticket.Execute, nil
}

// failedExtra returns a check from the command line that failed on this tree, or nil.
func failedExtra(t *ticket.Ticket, tree string) *ticket.Evidence {
	if i := slices.IndexFunc(t.Evidence, func(e ticket.Evidence) bool { return e.Extra && e.Tree == tree && e.ExitCode != 0 }); i >= 0 {
		return &t.Evidence[i]
	}
	return nil
}
