package gitflow

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
)

// Filter picks tickets in a user's terms. The zero value picks the unfinished ones.
type Filter struct {
	All     bool
	Phase   *ticket.Phase
	Kind    *ticket.Kind
	Labels  []string
	Role    string
	Project *string // a folder, as typed
	Parent  string  // any name of a ticket
	Mine    bool
	Stale   time.Duration // untouched for at least this long
	Limit   int
}

// Query checks a filter and puts it in the store's terms.
func (f *Flow) Query(ctx context.Context, filter Filter) (Query, error) {
	q := Query{Unfinished: !filter.All, Labels: filter.Labels, Role: filter.Role, Limit: filter.Limit}
	if filter.Limit < 0 {
		return q, fault.Usage("the limit cannot be negative")
	}
	if err := ticket.Choose("kind", filter.Kind, ticket.Kinds); err != nil {
		return q, err
	} else if filter.Kind != nil {
		q.Kind = *filter.Kind
	}
	if err := ticket.Choose("phase", filter.Phase, ticket.Phases); err != nil {
		return q, err
	} else if filter.Phase != nil {
		switch q.Stage = *filter.Phase; q.Stage {
		case ticket.Plan, ticket.Execute, ticket.Verify:
			q.Stage, q.Held, q.Limit = "", true, 0 // Describe tells these apart
		case ticket.Closed, ticket.Archived:
			q.Unfinished = false
		case ticket.Open:
		}
	}
	if filter.Project != nil {
		dir, inside := f.Repo.Relative(f.Repo.Path(*filter.Project))
		if q.Project = &dir; dir == "." || !inside {
			q.Project = new("")
		}
	}
	if filter.Mine {
		q.HeldBy = f.addresses()
	}
	if filter.Stale > 0 {
		q.Before = time.Now().Add(-filter.Stale)
	}
	if filter.Parent != "" {
		parent, err := f.Resolve(ctx, filter.Parent)
		if err != nil {
			return q, err
		}
		q.Parent = parent.ID
	}
	return q, nil
}

// List returns tickets by priority, then age.
func (f *Flow) List(ctx context.Context, filter Filter) ([]*ticket.Ticket, error) {
	q, err := f.Query(ctx, filter)
	if err != nil {
		return nil, err
	}
	f.prepareRead(ctx)
	tickets, err := f.Store.Find(ctx, q)
	if err == nil {
		err = f.Describe(ctx, tickets...)
	}
	if filter.Phase != nil {
		tickets = slices.DeleteFunc(tickets, func(t *ticket.Ticket) bool { return t.Phase != *filter.Phase })
	}
	return limited(tickets, filter.Limit), err
}

func limited(tickets []*ticket.Ticket, limit int) []*ticket.Ticket {
	if limit > 0 && len(tickets) > limit {
		return tickets[:limit]
	}
	return tickets
}

// Next returns the tickets that are ready, best first, led by this branch's own.
func (f *Flow) Next(ctx context.Context, q Query) ([]*ticket.Ticket, error) {
	f.prepareRead(ctx)
	tickets, err := f.ready(ctx, q, true)
	if err != nil {
		return nil, err
	}
	return tickets, f.Describe(ctx, tickets...)
}

func (f *Flow) ready(ctx context.Context, q Query, activeLeads bool) ([]*ticket.Ticket, error) {
	var tickets []*ticket.Ticket
	active, err := f.Active(ctx)
	if err == nil && active != nil && activeLeads {
		mine := q
		mine.IDs = []string{active.ID}
		tickets, err = f.Store.Find(ctx, mine)
	}
	if err != nil {
		return nil, err
	}
	q.Ready = true
	ready, err := f.Store.Find(ctx, q)
	return limited(append(tickets, ready...), q.Limit), err
}

// Show returns one ticket, by default the active one or else this branch's last.
func (f *Flow) Show(ctx context.Context, name string) (*ticket.Ticket, error) {
	f.noticeSquashes(ctx)
	t, err := f.resolveOrLastClosed(ctx, name)
	if err != nil {
		return nil, err
	}
	return t, cmp.Or(f.Describe(ctx, t), f.markStale(t, f.workOn(ctx, t)))
}

// History returns a ticket and all that happened to it, oldest first.
func (f *Flow) History(ctx context.Context, name string) (*ticket.Ticket, []ticket.Entry, error) {
	t, err := f.Show(ctx, name)
	if err != nil {
		return nil, nil, err
	}
	notes, err := f.Store.Notes(ctx, t.Note)
	return t, ticket.History(t.Note, notes[t.Note]), err
}

// prepareRead comes before showing many tickets, so that a short list is not
// taken for the whole truth.
func (f *Flow) prepareRead(ctx context.Context) {
	f.noticeSquashes(ctx)
	f.warnIfNeverFetched()
}
