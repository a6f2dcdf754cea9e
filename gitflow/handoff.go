package gitflow

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
	"github.com/git-flowt/git-flowt/gitflow/usertext"
)

// HandoffRequest asks something of a role or, with Done, ends such a request.
type HandoffRequest struct {
	Ticket string
	To     string
	As     ticket.Request // assign by default
	Note   string
	// Done ends the open handoff that To and As, if given, pick out.
	Done bool
}

// Handoff records a request, with the ticket's terms as they now read, or ends one.
func (f *Flow) Handoff(ctx context.Context, r HandoffRequest) (*ticket.Ticket, error) {
	if r.As != "" {
		if err := ticket.Choose("kind of handoff", &r.As, ticket.Requests); err != nil {
			return nil, err
		}
	}
	if r.Done {
		return f.endHandoff(ctx, r)
	}
	if err := cleanRole("--to", &r.To); err != nil {
		return nil, err
	}
	if err := ticket.RequireText("the note", &r.Note); err != nil {
		return nil, fault.From(err).Try(`say what you ask for with --note "TEXT"`)
	}
	return f.change(ctx, r.Ticket, func(w *writer, t *ticket.Ticket) error {
		if t.Finished() {
			return alreadyClosed(t)
		}
		project, err := f.PolicyOf(t)
		if err == nil && !strings.EqualFold(t.Role, r.To) {
			err = f.refuseUnknownRole(project, r.To)
		}
		if err != nil {
			return err
		}
		w.record(t, &ticket.Event{Op: ticket.OpHandoff, Handoff: &ticket.Handoff{
			To: r.To, As: cmp.Or(r.As, ticket.Assign), Note: r.Note, Boundary: t.Boundary, Contract: t.Contract, Criteria: t.Criteria,
		}})
		return nil
	})
}

func (f *Flow) endHandoff(ctx context.Context, r HandoffRequest) (*ticket.Ticket, error) {
	if err := ticket.CleanText("the note", &r.Note); err != nil {
		return nil, err
	}
	target, err := f.resolveOrLastClosed(ctx, r.Ticket)
	if err != nil {
		return nil, err
	}
	return f.change(ctx, target.ID, func(w *writer, t *ticket.Ticket) error {
		open := t.OpenHandoffs(r.To, r.As)
		if len(open) == 0 {
			return fault.New(NotFound, "ticket %s has no such open handoff", t.Short).Try("git flowt show %s", t.Short)
		}
		// Of several that are alike, the oldest ends.
		if oldest := open[0]; len(t.OpenHandoffs(oldest.To, oldest.As)) < len(open) {
			return fault.New("ambiguous", "ticket %s has %s; say which one is done", t.Short, usertext.Count(len(open), "open handoff")).
				Try("git flowt handoff %s --done --to %s --as %s", t.Short, usertext.Quote(oldest.To), usertext.Quote(string(oldest.As)))
		}
		w.answer(t, open[:1], r.Note)
		return nil
	})
}

// answer ends handoffs by name, so one made meanwhile in another clone stays open.
func (w *writer) answer(t *ticket.Ticket, handoffs []ticket.Handoff, note string) {
	var ids []string
	for _, handoff := range handoffs {
		ids = append(ids, handoff.ID)
	}
	if len(ids) > 0 {
		w.record(t, &ticket.Event{Op: ticket.OpAnswer, Replaces: ids, Text: note})
	}
}

// Waiting is an open handoff and its ticket.
type Waiting struct {
	Ticket  *ticket.Ticket
	Handoff ticket.Handoff
}

// Inbox returns the handoffs that are open to a role, or with "" to any, by
// their tickets' priority. A request outlasts a ticket that is done, but not
// one that was given up.
func (f *Flow) Inbox(ctx context.Context, role string) ([]Waiting, error) {
	project, err := f.Project()
	if err != nil {
		return nil, err
	}
	f.prepareRead(ctx)
	tickets, err := f.Store.Find(ctx, Query{HandedOff: true, Detail: true})
	if err != nil {
		return nil, err
	}
	tickets = slices.DeleteFunc(tickets, func(t *ticket.Ticket) bool {
		return len(t.OpenHandoffs(role, "")) == 0 || t.Finished() && t.Resolution != ticket.Done
	})
	if len(tickets) == 0 && role != "" {
		return nil, f.refuseUnknownRole(project, strings.ToLower(strings.TrimSpace(role)))
	}
	var inbox []Waiting
	for _, t := range tickets {
		for _, handoff := range t.OpenHandoffs(role, "") {
			inbox = append(inbox, Waiting{t, handoff})
		}
	}
	return inbox, f.Describe(ctx, tickets...)
}
