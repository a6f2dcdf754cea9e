package gitflow

import (
	"context"
	"slices"

	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/git"
	"github.com/git-flowt/git-flowt/gitflow/guard"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
)

// GuardStaged judges what is about to be committed under the active ticket, by
// all rules or only some.
func (f *Flow) GuardStaged(ctx context.Context, only []string) (guard.Findings, error) {
	if err := checkRules(only); err != nil {
		return nil, err
	}
	change, err := f.stagedChange(ctx)
	if change.Only = only; err != nil {
		return nil, err
	}
	return f.judgeCommit(ctx, change, nil)
}

// GuardBeforeMessage is GuardStaged for a commit whose message, and so whose
// ticket, is not known yet. GuardWithMessage must follow. If other hooks may
// still change what is staged, the generators' proof waits until then.
func (f *Flow) GuardBeforeMessage(ctx context.Context, mayChange bool) (guard.Findings, error) {
	change, err := f.stagedChange(ctx)
	if change.Unproven = mayChange; err != nil {
		return nil, err
	}
	findings, err := f.judgeCommit(ctx, change, nil)
	if err != nil || findings.Err() == nil {
		return findings, err
	}
	// It may turn out to mend a commit of another ticket that is held here.
	held, err := f.heldHere(ctx)
	for _, t := range held {
		if change.Tickets, change.Unproven = []*ticket.Ticket{t}, true; t.ID != f.active {
			if others, err := f.judgeCommit(ctx, change, nil); err == nil && others.Err() == nil {
				return nil, nil
			}
		}
	}
	return findings, err
}

// GuardWithMessage judges the commit under the tickets that it will belong to,
// unless GuardBeforeMessage has done just that.
func (f *Flow) GuardWithMessage(ctx context.Context, owners []string, mayHaveChanged bool) (guard.Findings, error) {
	held, err := f.heldHere(ctx)
	settled := len(held) <= 1 && !slices.ContainsFunc(owners, func(id string) bool { return len(held) == 0 || held[0].ID != id })
	if err != nil || settled && !mayHaveChanged {
		return nil, err
	}
	change, err := f.stagedChange(ctx)
	if err != nil {
		return nil, err
	}
	tickets, err := f.Store.Find(ctx, Query{IDs: append([]string{}, owners...), Detail: true})
	if err != nil {
		return nil, err
	}
	var idle *fault.Error
	if len(tickets) > 0 {
		idle = alreadyClosed(tickets[0]).In("this would add to finished work")
		change.Tickets = slices.DeleteFunc(tickets, func(t *ticket.Ticket) bool { return t.Finished() })
	}
	findings, err := f.judgeCommit(ctx, change, idle)
	return findings.Refusals(), err // any warning has been given
}

func (f *Flow) heldHere(ctx context.Context) ([]*ticket.Ticket, error) {
	if f.Repo.Branch == "" {
		return nil, nil
	}
	return f.Store.Find(ctx, Query{HeldBy: f.addresses(), Branch: f.Repo.Branch, Unfinished: true})
}

// stagedChange has no files where the commit passes whatever they are.
func (f *Flow) stagedChange(ctx context.Context) (guard.Change, error) {
	if passes, err := f.passesAnyway(); passes || err != nil {
		return guard.Change{}, err
	}
	staged, err := f.Repo.Staged(ctx)
	if err != nil || len(staged) == 0 {
		return guard.Change{}, err
	}
	return f.changeOf(ctx, guard.Commit, staged)
}

// judgeCommit gives a refused commit a second look, for files that go back to
// what they were before an unpushed HEAD. A hook cannot see `--amend`, and this
// is how one takes a stray change out again.
func (f *Flow) judgeCommit(ctx context.Context, change guard.Change, idle *fault.Error) (guard.Findings, error) {
	findings, err := f.judge(ctx, change, idle)
	if err != nil || findings.Err() == nil {
		return findings, err
	}
	if change.Restored, err = f.restored(ctx, change.Files); err != nil || len(change.Restored) == 0 {
		return findings, err
	}
	return f.judge(ctx, change, idle)
}

func (f *Flow) restored(ctx context.Context, staged []git.FileChange) (map[string]bool, error) {
	unpushed, err := f.Repo.Run(ctx, "rev-list", "--max-count=1", "--min-parents=1", f.Repo.Head, "--not", "--remotes")
	if err != nil || unpushed != f.Repo.Head {
		return nil, err
	}
	last, err := f.Repo.Changes(ctx, []string{f.Repo.Head})
	earlier := map[string]string{}
	for _, change := range last[f.Repo.Head] {
		earlier[change.Path] = change.Old
	}
	restored := map[string]bool{}
	for _, change := range staged {
		if blob, changed := earlier[change.Path]; changed && blob == change.New {
			restored[change.Path] = true
		}
	}
	return restored, err
}
