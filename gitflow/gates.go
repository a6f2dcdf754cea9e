package gitflow

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/git"
	"github.com/git-flowt/git-flowt/gitflow/guard"
	"github.com/git-flowt/git-flowt/gitflow/policy"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
	"github.com/git-flowt/git-flowt/gitflow/usertext"
)

// Gates are the reasons why a ticket cannot move on, in the order to deal with
// them. As an error it is a refusal by the first.
type Gates []*fault.Error

func (g Gates) Error() string { return g[0].Message }

func (g Gates) Unwrap() error { return g[0] }

// Err returns the gates, or nil if there are none.
func (g Gates) Err() error {
	if len(g) == 0 {
		return nil
	}
	return g
}

func (g *Gates) add(gate *fault.Error) {
	if gate != nil {
		*g = append(*g, gate)
	}
}

// requireWorkable refuses a ticket that cannot be worked on yet.
func (f *Flow) requireWorkable(t *ticket.Ticket) error {
	if t.Stage == ticket.Open && len(t.Commits) == 0 {
		return fault.Refuse(guard.RulePhase, "ticket %s has not been started", t.Short).Try("git flowt start %s", t.Short)
	}
	gates, err := f.planGates(t)
	if err != nil || t.Finished() {
		return err
	}
	return gates.Err()
}

// elsewhereGate keeps evidence from being gathered on a tree that lacks the ticket's work.
func (f *Flow) elsewhereGate(ctx context.Context, t *ticket.Ticket) (*fault.Error, error) {
	// A branch that was squashed into another commit still is the work.
	if f.here(t) && (len(t.Commits) == 0 || t.HasCommit(f.Repo.Head) || slices.Contains(t.Superseded, f.Repo.Head)) {
		return nil, nil
	}
	reached, err := f.Repo.Reached(ctx, f.Repo.Head, t.Hashes())
	missing := slices.DeleteFunc(t.Hashes(), func(hash string) bool { return reached[hash] })
	if err != nil || t.HasLanded(reached) || f.here(t) && len(missing) < len(t.Commits) {
		return nil, err
	}
	var ways []string
	if t.Claim != nil && !f.here(t) {
		ways = append(ways, f.wayTo(ctx, t.Claim.Holder.Branch))
	}
	if len(missing) > 0 {
		ways = append(ways, fmt.Sprintf("git merge %.12s", missing[len(missing)-1]))
	}
	ways = append(ways, "if it was squashed: git flowt link "+t.Short+" COMMIT")
	return fault.Refuse("commit", "the work of ticket %s is not in this checkout", t.Short).
		Try("%s", strings.TrimPrefix(strings.Join(ways, ", or "), ", or ")), nil
}

func dirtySubmoduleGate(snapshot git.Snapshot) *fault.Error {
	if len(snapshot.DirtySubmodules) == 0 {
		return nil
	}
	return fault.Refuse("uncommitted", "submodule %s has uncommitted changes", usertext.Some(snapshot.DirtySubmodules)).
		Try("git -C %s status", usertext.Quote(snapshot.DirtySubmodules[0]))
}

func uncommittedGate(changes []git.FileChange) *fault.Error {
	if len(changes) == 0 {
		return nil
	}
	return fault.Refuse("uncommitted", "not committed: %s", usertext.Some(git.Paths(changes...))).
		Try(`git add the files, then: git flowt close -m "MESSAGE"`)
}

func noCommitGate(t *ticket.Ticket) *fault.Error {
	return fault.Refuse("commit", "ticket %s has no commit", t.Short)
}

// promiseGates are those that hold even for a ticket that changed no files.
func (f *Flow) promiseGates(ctx context.Context, t *ticket.Ticket) (Gates, error) {
	var gates Gates
	for i, criterion := range t.Criteria {
		if !criterion.Met {
			gates.add(fault.Refuse("criteria", "criterion %d is not met: %s", i+1, criterion.Text).Try("git flowt verify %s --met %d", t.Short, i+1))
		}
	}
	for _, handoff := range t.Handoffs {
		if handoff.As == ticket.Escalate {
			gates.add(fault.Refuse("escalation", "an escalation to %s is open: %.200s", handoff.To, usertext.Line(handoff.Note)).
				Try("git flowt handoff %s --done --to %s --as escalate", t.Short, usertext.Quote(handoff.To)))
		}
	}
	children, err := f.Store.Find(ctx, Query{Parent: t.ID, Unfinished: true})
	if len(children) > 0 {
		gates.add(fault.Refuse("children", "unfinished child tickets: %s", usertext.Some(shortIDs(children))).Try("git flowt list --parent %s", t.Short))
	}
	return gates, err
}

// changeGates are those that depend on which files the ticket changed. At a
// glance, those are looked up only if the ticket's own project has such rules.
func (f *Flow) changeGates(project *policy.Policy, t *ticket.Ticket, w *work) (Gates, error) {
	reviewed := len(workReviews(t)) > 0
	roles, err := f.Roles(project)
	signsOff := slices.ContainsFunc(roles, func(r policy.Role) bool { return len(r.Reviews) > 0 })
	if err != nil || w.glance && len(project.Together) == 0 && !signsOff && !reviewed {
		return nil, err
	}
	files, err := w.touched()
	if err != nil {
		return nil, err
	}
	projects, err := projectsOf(f.policies, t, files.folders())
	if err != nil {
		return nil, err
	}
	var gates Gates
	for _, project := range projects {
		for _, finding := range guard.Together(project, t, files.paths()) {
			gates.add(finding.Fault())
		}
	}
	return append(gates, signOffGates(roles, t, files)...), nil
}

// evidenceGate names the checks that have still to pass on the working tree.
func (f *Flow) evidenceGate(t *ticket.Ticket, w *work) (*fault.Error, error) {
	missing, err := f.unproven(t, w)
	if err != nil {
		return nil, err
	}
	if len(missing) > 0 {
		names := make([]string, len(missing))
		for i, check := range missing {
			names[i] = check.Name
		}
		return fault.Refuse("evidence", "not yet passed on this tree: %s", strings.Join(names, ", ")).Try("git flowt verify"), nil
	}
	if len(t.Evidence) == 0 {
		return nil, nil
	}
	snapshot, err := w.snapshot()
	if failed := failedExtra(t, snapshot.Tree); failed != nil {
		return fault.Refuse("check", "check %q failed on this tree", failed.Check).
			Try("fix the cause or, to go by the policy's checks alone: git flowt verify"), err
	}
	return nil, err
}
