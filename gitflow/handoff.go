package gitflow

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/policy"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
)

// HandoffRequest asks something of a role or, with Done, ends such a request.
type HandoffRequest struct {
	Ticket string
	To     string
	As     ticket.Request // assign by default
	Note   string
	// Done ends the latest open handoff, of those that To and As pick out.
	Done bool
}

// Handoff records a request, with the ticket's terms as they now read, or ends one.
func (f *Flow) Handoff(ctx context.Context, r HandoffRequest) (*ticket.Ticket, error) {
	if r.Done {
		t, _, err := f.EndHandoff(ctx, r)
		return t, err
	}
	r.As = cmp.Or(r.As, ticket.Assign)
	if err := cmp.Or(ticket.Choose("kind of handoff", &r.As, ticket.Requests), cleanRole("--to", &r.To)); err != nil {
		return nil, err
	}
	if err := ticket.RequireText("the note", &r.Note); err != nil {
		return nil, fault.From(err).Try(`say what you ask for with --note "TEXT"`)
	}
	return f.changeFor(ctx, r.Ticket, r.To, func(w *writer, t *ticket.Ticket, _ *policy.Policy) error {
		w.record(t, &ticket.Event{Op: ticket.OpHandoff, Handoff: &ticket.Handoff{
			To: r.To, As: r.As, Note: r.Note, Boundary: t.Boundary, Contract: t.Contract, Criteria: t.Criteria,
		}})
		return nil
	})
}

// EndHandoff is Handoff with Done, and also returns the handoff that ended.
func (f *Flow) EndHandoff(ctx context.Context, r HandoffRequest) (t *ticket.Ticket, ended ticket.Handoff, err error) {
	if r.As != "" {
		err = ticket.Choose("kind of handoff", &r.As, ticket.Requests)
	}
	if err := cmp.Or(err, ticket.CleanText("the note", &r.Note)); err != nil {
		return nil, ended, err
	}
	if t, err = f.resolveAsTeammate(ctx, r.Ticket); err != nil {
		return nil, ended, err
	}
	t, err = f.change(ctx, t.ID, func(w *writer, t *ticket.Ticket) error {
		open := t.OpenHandoffs(r.To, r.As)
		if len(open) == 0 {
			return fault.New(NotFound, "ticket %s has no such open handoff", t.Short).Try("git flowt inbox")
		}
		ended = open[len(open)-1]
		w.answer(t, []ticket.Handoff{ended}, r.Note)
		return nil
	})
	return t, ended, err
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
		return nil, f.refuseMisspeltRole(project, strings.ToLower(strings.TrimSpace(role)))
	}
	var inbox []Waiting
	for _, t := range tickets {
		for _, handoff := range t.OpenHandoffs(role, "") {
			inbox = append(inbox, Waiting{t, handoff})
		}
	}
	return inbox, f.Describe(ctx, tickets...)
}
