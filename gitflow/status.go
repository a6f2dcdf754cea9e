package gitflow

import (
	"context"
	"slices"

	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/guard"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
)

// Status is where the caller stands.
type Status struct {
	Branch string
	Ticket *ticket.Ticket // the active one, or nil
	// Gates stand between the ticket and its next phase, or closing.
	Gates Gates
	// Next is the command to run next.
	Next string
	// Held lists the caller's other tickets.
	Held   []*ticket.Ticket
	Remote RemoteState
}

// Status returns the active ticket and what to do about it.
func (f *Flow) Status(ctx context.Context) (Status, error) {
	f.noticeSquashes(ctx)
	s := Status{Branch: f.Repo.Branch}
	var err error
	if s.Ticket, err = f.Active(ctx); err != nil {
		return s, err
	}
	if s.Held, err = f.Store.Find(ctx, Query{HeldBy: f.addresses()}); err != nil {
		return s, err
	}
	s.Held = slices.DeleteFunc(s.Held, func(t *ticket.Ticket) bool { return t.ID == f.active })
	if s.Remote, err = f.Store.Remote(ctx); err != nil {
		return s, err
	}
	if s.Ticket == nil {
		if s.Next, err = f.nextWhenIdle(ctx, s.Remote); err != nil {
			return s, err
		}
		return s, f.Describe(ctx, s.Held...)
	}
	if err := f.Describe(ctx, append(s.Held, s.Ticket)...); err != nil {
		return s, err
	}
	w := f.workOn(ctx, s.Ticket)
	if err := f.markStale(s.Ticket, w); err != nil {
		return s, err
	}
	s.Gates, s.Next, err = f.outlook(ctx, s.Ticket, w)
	return s, err
}

func (f *Flow) nextWhenIdle(ctx context.Context, remote RemoteState) (string, error) {
	if f.Repo.Rebasing() {
		return finishRebase, nil
	}
	if _, found, _ := f.Policy(f.Repo.Prefix); !found && remote.Empty {
		return "git flowt init", nil
	}
	if remote.Name != "" && !remote.Fetched {
		return "git flowt sync", nil
	}
	if ready, err := f.first(ctx, Query{Ready: true}); ready != nil || err != nil {
		return "git flowt next --start", err
	}
	return guard.StartHint, nil
}

// Outlook returns what stands in a described ticket's way, and the command to run next.
func (f *Flow) Outlook(ctx context.Context, t *ticket.Ticket) (gates Gates, next string, err error) {
	return f.outlook(ctx, t, f.workOn(ctx, t))
}

func (f *Flow) outlook(ctx context.Context, t *ticket.Ticket, w *work) (gates Gates, next string, err error) {
	project, err := f.PolicyOf(t)
	switch {
	case err != nil || t.Finished():
		return nil, "", err
	case t.Phase == ticket.Open:
		if err := f.refuseBlocked(ctx, t); err != nil {
			blocked := fault.From(err)
			return Gates{blocked}, blocked.Hint, nil
		}
		return nil, "git flowt start " + t.Short, nil
	case t.Phase == ticket.Plan:
		if gates, err = f.planGates(t); len(gates) > 0 {
			next = gates[0].Hint
		}
		return gates, next, err
	}

	// Looking over the working tree is slow, and needed only to compare it with something.
	w.glance = len(t.Evidence)+len(t.Reviews) == 0
	if t.Phase == ticket.Verify && f.here(t) {
		snapshot, err := w.snapshot()
		if err != nil {
			return nil, "", err
		}
		gates.add(uncommittedGate(snapshot.Changed))
	}
	if len(t.Commits) == 0 && len(gates) == 0 {
		gates.add(noCommitGate(t).Try("make the change, then: git commit"))
	}
	promises, err := f.promiseGates(ctx, t)
	if err != nil {
		return nil, "", err
	}
	changes, err := f.changeGates(project, t, w)
	if err != nil {
		return nil, "", err
	}
	// Closing runs the checks by itself.
	next = "git flowt close"
	if !f.here(t) {
		next += " " + t.Short
	}
	if gates = slices.Concat(gates, promises, changes); len(gates) > 0 {
		next = gates[0].Hint
	}
	if f.here(t) {
		var gate *fault.Error
		gate, err = f.evidenceGate(t, w)
		gates.add(gate)
	}
	return gates, next, err
}
