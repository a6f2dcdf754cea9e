package gitflow

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/guard"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
	"github.com/git-flowt/git-flowt/gitflow/usertext"
)

// Codes of the errors about naming a ticket.
const (
	NotFound = "not-found"
	NoActive = "no-active-ticket"
)

// Resolve finds the ticket that a name stands for: a key, an id or a prefix of
// one. The empty name stands for the active ticket.
func (f *Flow) Resolve(ctx context.Context, name string) (*ticket.Ticket, error) {
	if name == "" {
		return f.requireActive(ctx)
	}
	const shown = 5
	found, err := f.Store.Find(ctx, Query{Keys: []string{name}, Detail: true, Limit: shown})
	if err == nil && len(found) == 0 && ticket.LooksLikeID(name) {
		found, err = f.Store.Find(ctx, Query{IDs: []string{name}, Detail: true, Limit: shown})
	}
	switch {
	case err != nil:
		return nil, err
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return nil, fault.New("ambiguous", "%q names several tickets: %s", name, strings.Join(shortIDs(found), ", ")).
			Try("use one of those ids")
	}
	missing := fault.New(NotFound, "no ticket is named %.80q", name).Try("git flowt list --all")
	if f.Store.Unfetched() != "" {
		missing.Message += ", and this clone has never fetched tickets"
		missing.Hint = "git flowt sync"
	}
	return nil, missing
}

func shortIDs(tickets []*ticket.Ticket) []string {
	ids := make([]string, len(tickets))
	for i, t := range tickets {
		ids[i] = t.Short
	}
	return ids
}

// first returns the first ticket that a query picks, whole, or nil.
func (f *Flow) first(ctx context.Context, q Query) (*ticket.Ticket, error) {
	q.Limit, q.Detail = 1, true
	found, err := f.Store.Find(ctx, q)
	if err != nil || len(found) == 0 {
		return nil, err
	}
	return found[0], nil
}

// Active returns the ticket that the caller last started on this branch and
// still holds, or nil.
func (f *Flow) Active(ctx context.Context) (*ticket.Ticket, error) { return f.findActive(ctx, false) }

func (f *Flow) findActive(ctx context.Context, recurring bool) (*ticket.Ticket, error) {
	if f.Repo.Branch == "" {
		return nil, nil
	}
	mine := Query{HeldBy: f.addresses(), Order: LastClaimed}
	here := mine
	here.Branch, here.Unfinished, here.Recurring = f.Repo.Branch, true, recurring
	t, err := f.first(ctx, here)
	if t == nil && err == nil {
		t, err = f.heldUnderFormerName(ctx, mine)
	}
	if f.active = ""; t != nil {
		f.active = t.ID
	}
	return t, err
}

// heldUnderFormerName lets a claim follow `git branch -m`.
func (f *Flow) heldUnderFormerName(ctx context.Context, mine Query) (*ticket.Ticket, error) {
	if held, err := f.first(ctx, mine); held == nil {
		return nil, err
	}
	names, err := f.Repo.FormerNames(ctx)
	for _, name := range names {
		// A name that is in use again belongs to its new branch.
		if tip, err := f.Repo.Resolve("refs/heads/" + name); err != nil || tip[0] != "" {
			continue
		}
		mine.Branch, mine.Unfinished = name, true
		if t, err := f.first(ctx, mine); t != nil || err != nil {
			return t, err
		}
	}
	return nil, err
}

// here reports whether the working tree is where the ticket is worked on.
func (f *Flow) here(t *ticket.Ticket) bool {
	return t.ID == f.active || t.Claim != nil && f.Repo.Branch != "" && t.Claim.Holder.Branch == f.Repo.Branch
}

// LastClosed returns the ticket that the caller closed last on this branch, or
// nil. Except on the default branch, which all share, anyone's will do.
func (f *Flow) LastClosed(ctx context.Context) (*ticket.Ticket, error) {
	if f.Repo.Branch == "" {
		return nil, nil
	}
	const recent = 20
	closed, err := f.Store.Find(ctx, Query{Branch: f.Repo.Branch, Finished: true, Order: LastClosed, Limit: recent})
	if err != nil || len(closed) == 0 {
		return nil, err
	}
	mine := slices.IndexFunc(closed, func(t *ticket.Ticket) bool { return f.isMe(t.Claim.Holder.Person) })
	if trunk, err := f.Trunk(ctx); err != nil || mine < 0 && f.Repo.Branch == trunk.Branch {
		return nil, err
	}
	return f.Resolve(ctx, closed[max(mine, 0)].ID)
}

// wayTo returns the command that takes the caller to a branch, or "" if it is nowhere.
func (f *Flow) wayTo(ctx context.Context, branch string) string {
	if folders, _ := f.Repo.Worktrees(ctx); folders[branch] != "" {
		return "cd " + usertext.Quote(folders[branch])
	}
	if tips, _ := f.Repo.Resolve("refs/heads/"+branch, "refs/remotes/"+f.Repo.Config.MainRemote()+"/"+branch); cmp.Or(tips...) == "" {
		return ""
	}
	return "git switch " + usertext.Quote(branch)
}

// resolveOrLastClosed is Resolve for commands that make sense after closing too.
func (f *Flow) resolveOrLastClosed(ctx context.Context, name string) (*ticket.Ticket, error) {
	t, err := f.Resolve(ctx, name)
	if fault.Is(err, NoActive) {
		if closed, err := f.LastClosed(ctx); closed != nil || err != nil {
			return closed, err
		}
	}
	return t, err
}

func (f *Flow) requireActive(ctx context.Context) (*ticket.Ticket, error) {
	t, err := f.Active(ctx)
	if t != nil || err != nil {
		return t, err
	}
	idle, err := f.whyIdle(ctx)
	if err != nil {
		return nil, err
	}
	return nil, idle
}

const finishRebase = "git rebase --continue"

// whyIdle says why there is no active ticket, and how to get one.
func (f *Flow) whyIdle(ctx context.Context) (*fault.Error, error) {
	if f.Repo.Rebasing() {
		return fault.New(NoActive, "no ticket is active until the rebase ends").Try(finishRebase), nil
	}
	if f.Repo.Branch == "" {
		return fault.New(NoActive, "HEAD is detached, so no ticket is active").Try(guard.StartHint), nil
	}
	others, err := f.first(ctx, Query{Branch: f.Repo.Branch, Unfinished: true, Order: LastClaimed})
	if err != nil {
		return nil, err
	}
	closed, err := f.LastClosed(ctx)
	if err != nil {
		return nil, err
	}
	trunk, err := f.Trunk(ctx)
	idle := fault.New(NoActive, "no ticket is active on %s", f.Repo.Branch).Try(guard.StartHint)
	switch {
	case closed != nil && f.isMe(closed.Claim.Holder.Person):
		idle.Message += "; " + closed.Short + " is closed"
		idle = idle.Try("git flowt reopen, or for new work: %s", guard.StartHint)
	case others != nil && f.Repo.Branch != trunk.Branch:
		idle.Message += " for you; " + usertext.Line(others.Claim.Holder.Name) + " holds " + others.Short + " here"
		idle = idle.Try("git flowt start %s --take", others.Short)
	}
	return idle, err
}

// Describe fills in the tickets' phases and whether they have landed.
func (f *Flow) Describe(ctx context.Context, tickets ...*ticket.Ticket) error {
	if _, err := f.Project(); err != nil {
		return err
	}
	var commits []string
	for _, t := range tickets {
		var err error
		if t.Phase, err = f.phase(t, f.workOn(ctx, t)); err != nil {
			return err
		}
		commits = append(commits, t.Hashes()...)
	}
	landed, err := f.onTrunk(ctx, commits)
	for _, t := range tickets {
		t.Landed = t.HasLanded(landed)
	}
	return err
}

func (f *Flow) onTrunk(ctx context.Context, commits []string) (map[string]bool, error) {
	if len(commits) == 0 {
		return nil, nil
	}
	trunk, err := f.Trunk(ctx)
	if err != nil || trunk.Tip == "" {
		return nil, err
	}
	return f.Store.OnTrunk(ctx, trunk.Tip, commits)
}

// described returns a ticket as it is now stored, with its standing.
func (f *Flow) described(ctx context.Context, id string) (*ticket.Ticket, error) {
	t, err := f.first(ctx, Query{IDs: []string{id}})
	if err != nil {
		return nil, err
	} else if t == nil {
		return nil, fault.New(NotFound, "ticket %s has vanished", id).Try("git flowt doctor")
	}
	return t, f.Describe(ctx, t)
}
