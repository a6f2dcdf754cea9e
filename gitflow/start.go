package gitflow

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
	"github.com/git-flowt/git-flowt/gitflow/usertext"
)

// StartRequest claims a ticket.
type StartRequest struct {
	// Target names a ticket, or else is the title of a new one.
	Target string
	Fields ticket.Fields
	Take   bool
	Place
}

// Started is a ticket that the caller now holds.
type Started struct {
	*ticket.Ticket
	NewBranch bool
	Worktree  string // the folder of the worktree that was made, if one was
}

// Start claims a ticket and makes it the active one of its branch.
func (f *Flow) Start(ctx context.Context, r StartRequest) (Started, error) {
	r.Target = strings.TrimSpace(r.Target)
	if r.Target == "" {
		return Started{}, fault.Usage("start needs a ticket or a title")
	}
	return f.begin(ctx, r.Place, r.Take, func(w *writer) (*ticket.Ticket, error) {
		t, err := f.Resolve(ctx, r.Target)
		switch {
		case err == nil && t.Finished():
			return nil, alreadyClosed(t)
		case err == nil:
			return t, f.edit(ctx, w, t, r.Fields, f.Repo.Prefix)
		case !fault.Is(err, NotFound):
			return nil, err
		case ticket.LooksLikeID(r.Target) || ticket.LooksLikeKey(r.Target):
			missing := fault.From(err)
			return nil, missing.Try("%s; to use it as a title: git flowt new %s", missing.Hint, r.Target)
		}
		r.Fields.Title = &r.Target
		return f.file(ctx, w, r.Fields)
	})
}

// StartNext claims the ticket that Next would lead with. Choosing and claiming
// are one write, so no two callers get the same ticket. ok is false if none is ready.
func (f *Flow) StartNext(ctx context.Context, q Query, place Place) (started Started, ok bool, err error) {
	f.prepareRead(ctx)
	q.Limit, q.Detail = 1, true
	started, err = f.begin(ctx, place, false, func(*writer) (*ticket.Ticket, error) {
		best, err := f.ready(ctx, q, place == Place{})
		if err != nil || len(best) == 0 {
			return nil, err
		}
		return best[0], nil
	})
	return started, started.Ticket != nil, err
}

// Reopen puts a finished ticket, by default this branch's last, back to work.
func (f *Flow) Reopen(ctx context.Context, name string) (Started, error) {
	return f.begin(ctx, Place{}, false, func(w *writer) (t *ticket.Ticket, err error) {
		if name == "" {
			t, err = f.LastClosed(ctx)
		} else {
			t, err = f.Resolve(ctx, name)
		}
		switch {
		case err != nil:
			return nil, err
		case t == nil:
			return nil, fault.New(NotFound, "no ticket was closed on this branch").Try("git flowt reopen ID")
		case !t.Finished():
			return nil, fault.Refuse("not-closed", "ticket %s is not closed", t.Short).Try("git flowt start %s", t.Short)
		}
		w.record(t, &ticket.Event{Op: ticket.OpReopen})
		return t, nil
	})
}

// begin claims the ticket that pick returns, if any, and then goes to its
// place. The claim comes first, so whoever loses it has no branch to tidy up.
func (f *Flow) begin(ctx context.Context, place Place, take bool, pick func(*writer) (*ticket.Ticket, error)) (Started, error) {
	if err := f.checkPlace(ctx, &place); err != nil {
		return Started{}, err
	}
	var t *ticket.Ticket
	var branch string
	var before *ticket.Holder
	err := f.write(ctx, func(w *writer) (err error) {
		if t, err = pick(w); t == nil || err != nil {
			return err
		}
		_, isNew := w.batch.Created[t.Note]
		if branch, err = f.branchFor(ctx, t, place, isNew); err != nil {
			return err
		}
		before = t.Holder()
		return f.claim(ctx, w, t, branch, take)
	})
	if t == nil || err != nil {
		return Started{}, err
	}

	started := Started{NewBranch: branch != f.Repo.Branch, Worktree: place.Worktree}
	if started.NewBranch && place.Branch == "" && place.Base == "" {
		place = f.resume(ctx, t, place)
	}
	f.warnOfMissingWork(ctx, t, place.base)
	if started.NewBranch {
		if err := f.goTo(ctx, place, branch); err != nil {
			return Started{}, f.abandon(ctx, t, before, err)
		}
	}
	started.Ticket, err = f.described(ctx, t.ID)
	return started, err
}

// claim records the caller as the holder on a branch, unless they are already
// and it is that branch's active ticket.
func (f *Flow) claim(ctx context.Context, w *writer, t *ticket.Ticket, branch string, take bool) error {
	active, err := f.Active(ctx)
	if err != nil {
		return err
	}
	me := ticket.Holder{Person: f.Me(), Branch: branch}
	e := &ticket.Event{Op: ticket.OpClaim, Holder: &me}
	if active != nil {
		e.Clock = active.Claim.Clock + 1
	}
	switch holder := t.Holder(); {
	case holder == nil:
		if err := f.refuseBlocked(ctx, t); err != nil {
			return err
		}
	case holder.Is(me):
		if t.ID == f.active {
			return nil
		}
	case f.isMe(holder.Person) && f.here(t):
		e.From, e.Text = holder, ticket.Moved
	case take:
		e.From = holder
	default:
		held := fault.Refuse("held", "ticket %s is held by %s", t.Short, holder)
		instead := "git flowt next"
		if f.isMe(holder.Person) {
			instead = cmp.Or(f.wayTo(ctx, holder.Branch), instead)
		}
		return held.Try("%s, or take it over: git flowt start %s --take", instead, t.Short)
	}
	w.record(t, e)
	return nil
}

func (f *Flow) refuseBlocked(ctx context.Context, t *ticket.Ticket) error {
	if len(t.BlockedBy) == 0 {
		return nil
	}
	blockers, err := f.Store.Find(ctx, Query{IDs: t.BlockedBy, Unfinished: true})
	if err != nil || len(blockers) == 0 {
		return err
	}
	// Two clones can each add half of a cycle.
	if err := f.refuseCycle(ctx, t, &ticket.Fields{Block: t.BlockedBy}); err != nil {
		return fault.From(err).Try("git flowt edit %s --unblock %s", t.Short, blockers[0].Short)
	}
	return fault.Refuse("blocked", "the ticket is blocked by %s", usertext.Some(shortIDs(blockers))).Try("git flowt start %s", blockers[0].Short)
}

// resume starts a ticket's new branch where its work left off, unless that has landed.
func (f *Flow) resume(ctx context.Context, t *ticket.Ticket, place Place) Place {
	if len(t.Commits) == 0 {
		return place
	}
	last := t.Hashes()[len(t.Commits)-1:]
	reached, _ := f.Repo.Reached(ctx, place.base, last) // failing that, there is a warning
	landed, _ := f.onTrunk(ctx, last)
	if inBase, present := reached[last[0]]; present && !inBase && !landed[last[0]] {
		place.Base, place.base = last[0], last[0]
	}
	return place
}

// warnOfMissingWork points out commits that the ticket builds on, its own or a
// blocker's, that are not under its feet.
func (f *Flow) warnOfMissingWork(ctx context.Context, t *ticket.Ticket, base string) {
	blockers, _ := f.Store.Find(ctx, Query{IDs: append([]string{}, t.BlockedBy...)}) // it is only a warning
	var lasts []string
	whose := map[string]string{}
	for _, other := range append(blockers, t) {
		if len(other.Commits) > 0 && !other.HasCommit(base) {
			last := other.Commits[len(other.Commits)-1].Hash
			if lasts, whose[last] = append(lasts, last), "blocker "+other.Short; other == t {
				whose[last] = "this ticket"
			}
		}
	}
	reached, _ := f.Repo.Reached(ctx, base, lasts)
	for _, last := range lasts {
		if !reached[last] {
			f.Warn(fmt.Sprintf("the commits of %s are not in this branch's base; to get them: git merge %.12s", whose[last], last))
		}
	}
}

// abandon undoes a claim whose branch could not be made.
func (f *Flow) abandon(ctx context.Context, claimed *ticket.Ticket, before *ticket.Holder, cause error) error {
	_, err := f.change(ctx, claimed.ID, func(w *writer, t *ticket.Ticket) error {
		if before != nil {
			w.record(t, &ticket.Event{Op: ticket.OpClaim, Holder: before, From: claimed.Holder(), Text: ticket.Moved})
		} else {
			w.record(t, &ticket.Event{Op: ticket.OpRelease, Holder: claimed.Holder()})
		}
		return nil
	})
	if err != nil {
		f.Warn("the claim could not be undone: " + err.Error())
	}
	return fault.New("branch", "ticket %s was not started: %v", claimed.Short, cause).Try("git flowt start %s", claimed.Short)
}

// Release gives up the caller's claim on a ticket.
func (f *Flow) Release(ctx context.Context, name string) (*ticket.Ticket, error) {
	return f.change(ctx, name, func(w *writer, t *ticket.Ticket) error {
		switch holder := t.Holder(); {
		case holder == nil:
			return fault.Refuse("not-held", "nobody holds ticket %s", t.Short).Try("git flowt list --mine")
		case !f.isMe(holder.Person):
			return fault.Refuse("held", "ticket %s is held by %s", t.Short, holder).Try("git flowt start %s --take", t.Short)
		default:
			w.record(t, &ticket.Event{Op: ticket.OpRelease, Holder: holder})
			return nil
		}
	})
}
