package gitflow

import (
	"cmp"
	"context"
	"slices"

	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/git"
	"github.com/git-flowt/git-flowt/gitflow/pattern"
	"github.com/git-flowt/git-flowt/gitflow/policy"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
	"github.com/git-flowt/git-flowt/gitflow/usertext"
)

// CloseRequest ends a ticket.
type CloseRequest struct {
	Ticket  string
	Message *string  // makes what is staged the closing commit
	Met     []string // criteria to tick, by number or "all"
	As      *ticket.Resolution
	Reason  string

	// aside is set for a chore done in passing, which other work in the tree does not hold up.
	aside bool
}

// Closed is a finished ticket and what that freed.
type Closed struct {
	*ticket.Ticket
	NowReady []*ticket.Ticket
	// Unchecked is set where work was closed in a project that has no checks.
	Unchecked bool
}

// Close ends a ticket once every gate has passed, running the checks that lack
// fresh evidence.
func (f *Flow) Close(ctx context.Context, r CloseRequest) (Closed, error) {
	err := cmp.Or(ticket.Choose("resolution", r.As, ticket.Resolutions), ticket.CleanText("the reason", &r.Reason))
	if err == nil && r.Message != nil {
		err = ticket.RequireText("the commit message", r.Message)
	}
	if err != nil {
		return Closed{}, err
	}
	c := closing{Flow: f, CloseRequest: r}
	resolution := ticket.Done
	if r.As != nil {
		resolution = *r.As
	}
	if resolution == ticket.Done {
		err = c.prepare(ctx)
	} else if r.Message != nil || len(r.Met) > 0 {
		err = fault.Usage("--as %s makes no commit and meets no criteria", resolution)
	}
	if err != nil {
		return Closed{}, err
	}

	t, err := f.change(ctx, c.Ticket, func(w *writer, t *ticket.Ticket) error {
		if t.Finished() {
			return alreadyClosed(t)
		}
		if resolution == ticket.Done {
			w.meet(t, c.met)
			if err := c.gates(ctx, t, true); err != nil {
				return err
			}
		}
		w.record(t, &ticket.Event{Op: ticket.OpClose, Resolution: resolution, Text: c.Reason})
		return nil
	})
	if err != nil {
		return Closed{}, err
	}
	closed := Closed{Ticket: t, Unchecked: c.project != nil && len(t.Commits) > 0 && len(c.project.Checks)+len(t.Evidence) == 0}
	closed.NowReady, err = f.freedBy(ctx, t)
	return closed, err
}

func (f *Flow) freedBy(ctx context.Context, t *ticket.Ticket) ([]*ticket.Ticket, error) {
	freed, err := f.Store.Find(ctx, Query{BlockedBy: t.ID, Ready: true})
	if err == nil && t.Parent != "" && !slices.ContainsFunc(freed, func(o *ticket.Ticket) bool { return o.ID == t.Parent }) {
		var parent []*ticket.Ticket
		parent, err = f.Store.Find(ctx, Query{IDs: []string{t.Parent}, Ready: true})
		freed = append(freed, parent...)
	}
	if err != nil {
		return nil, err
	}
	return freed, f.Describe(ctx, freed...)
}

// closing is a ticket on its way to done.
type closing struct {
	*Flow
	CloseRequest
	project *policy.Policy
	work    *work
	met     []string
}

// prepare does all that is slow or touches the working tree, before the write
// that closes: it runs the checks and makes the closing commit.
func (c *closing) prepare(ctx context.Context) error {
	if err := c.Pair(ctx, nil); err != nil {
		return err
	}
	t, err := c.Resolve(ctx, c.Ticket)
	if fault.Is(err, NoActive) {
		if closed, _ := c.LastClosed(ctx); closed != nil {
			return alreadyClosed(closed)
		}
	}
	if err != nil {
		return err
	} else if t.Finished() {
		return alreadyClosed(t)
	}
	if t, err = c.withoutAbandoned(ctx, t); err != nil {
		return err
	}
	c.Ticket = t.ID
	if c.project, err = c.PolicyOf(t); err != nil {
		return err
	}
	if c.met, err = criteriaNamed(t, c.Met); err != nil {
		return err
	}
	t.Apply(&ticket.Event{Op: ticket.OpMeet, Met: c.met})
	if err := c.gates(ctx, t, false); err != nil || c.needsNoWork(t) {
		return err
	}

	missing, err := c.unproven(t, c.work)
	if err == nil && len(missing) > 0 {
		err = c.runChecks(ctx, t, c.work, missing, nil)
	}
	if err != nil || c.Message == nil {
		return err
	}
	return c.commitStaged(ctx)
}

func (c *closing) commitStaged(ctx context.Context) error {
	t, err := c.Resolve(ctx, c.Ticket)
	if err != nil {
		return err
	}
	if gate, err := c.evidenceGate(t, c.work); gate != nil || err != nil {
		return firstOf(err, gate)
	}
	if _, err := c.commit(ctx, CommitOrder{Args: []string{"--message", *c.Message}, Closes: true}); err != nil {
		return err
	}
	// The gates look again: the project's own hooks may have changed what was committed.
	c.Message = nil
	return nil
}

func (c *closing) needsNoWork(t *ticket.Ticket) bool {
	return c.As != nil && c.Message == nil && len(t.Commits) == 0
}

// gates refuses with everything that stands in the way. Evidence is left for
// the final call, since running the checks mends its lack.
func (c *closing) gates(ctx context.Context, t *ticket.Ticket, final bool) error {
	c.work = c.workOn(ctx, t)
	promises, err := c.promiseGates(ctx, t)
	if err != nil {
		return err
	}
	if c.needsNoWork(t) && !c.here(t) {
		return promises.Err()
	}
	if err := c.requireWorkable(t); err != nil && !c.needsNoWork(t) {
		return err
	}
	gates, err := c.commitGates(ctx, t)
	if err != nil || c.needsNoWork(t) {
		return cmp.Or(err, append(gates, promises...).Err())
	}
	changes, err := c.changeGates(c.project, t, c.work)
	if gates = slices.Concat(gates, promises, changes); err == nil && final {
		var gate *fault.Error
		gate, err = c.evidenceGate(t, c.work)
		gates.add(gate)
	}
	return cmp.Or(err, gates.Err())
}

// commitGates see to it that the tree on which the checks run is a commit of the ticket's.
func (c *closing) commitGates(ctx context.Context, t *ticket.Ticket) (Gates, error) {
	snapshot, err := c.work.snapshot()
	if err != nil {
		return nil, err
	}
	var gates Gates
	gates.add(dirtySubmoduleGate(snapshot))
	if c.Message != nil {
		gate, err := c.stagedGate(ctx, t, snapshot)
		gates.add(gate)
		return gates, err
	}
	gates.add(uncommittedGate(slices.DeleteFunc(slices.Clone(snapshot.Changed), func(change git.FileChange) bool {
		return c.aside && !pattern.Set(t.Boundary).Match(change.Path)
	})))
	if len(t.Commits) > 0 {
		gate, err := c.elsewhereGate(ctx, t)
		gates.add(gate)
		return gates, err
	}
	if !c.needsNoWork(t) {
		gates.add(noCommitGate(t).Try("%s", c.wayToACommit(t)))
	}
	return gates, nil
}

func (c *closing) wayToACommit(t *ticket.Ticket) string {
	head, _ := c.Repo.HeadCommit() // it is only for the hint
	if named, _ := ticket.Named(head.Message); len(named) == 0 && c.here(t) && head.Authored > t.CreatedAt.Unix() {
		return "if HEAD is its work, made with the hooks skipped: git flowt link " + t.Short + " HEAD"
	}
	return "git commit, or if it needs none: git flowt close " + t.Short + ` --as done --reason "WHY"`
}

// stagedGate sees to it that the closing commit will be the very tree that is
// checked, and that the guard will let it through.
func (c *closing) stagedGate(ctx context.Context, t *ticket.Ticket, snapshot git.Snapshot) (*fault.Error, error) {
	if active, err := c.Active(ctx); err != nil || active == nil || active.ID != t.ID {
		return fault.Refuse("commit", "ticket %s is not the active one, so the commit would not be its own", t.Short).
			Try("git flowt start %s", t.Short), err
	}
	staged, err := c.Repo.Staged(ctx)
	if err != nil {
		return nil, err
	}
	if unstaged := differing(staged, snapshot.Changed); len(unstaged) > 0 {
		return fault.Refuse("uncommitted", "not staged, so the closing commit would lack it: %s", usertext.Some(unstaged)).
			Try("git add -- %s", c.typed(unstaged)), nil
	}
	if len(staged) == 0 {
		return fault.Refuse("commit", "nothing is staged for the closing commit").Try("git flowt close"), nil
	}
	findings, err := c.GuardStaged(ctx, nil)
	return nil, cmp.Or(err, findings.Err())
}

// typed spells the first few paths as arguments in the caller's folder.
func (f *Flow) typed(paths []string) string {
	const most = 20
	var words []string
	for _, path := range paths[:min(len(paths), most)] {
		words = append(words, pattern.Typed(path, f.Repo.Prefix))
	}
	return usertext.Quote(words...)
}
