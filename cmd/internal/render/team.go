package render

import (
	"slices"
	"strconv"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow"
	"github.com/git-flowt/git-flowt/gitflow/route"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
)

// Waiting is an open handoff in an inbox.
type Waiting struct {
	Ticket string       `json:"ticket"`
	Title  string       `json:"title"`
	Phase  ticket.Phase `json:"phase"`
	ticket.Handoff
}

// InboxOf returns a role's open handoffs.
func InboxOf(inbox []gitflow.Waiting) []Waiting {
	list := make([]Waiting, len(inbox))
	for i, w := range inbox {
		list[i] = Waiting{w.Ticket.ID, w.Ticket.Title, w.Ticket.Phase, w.Handoff}
	}
	return list
}

// Inbox prints each open handoff with the terms that were attached to it.
func (p *Printer) Inbox(inbox []gitflow.Waiting) {
	if len(inbox) == 0 {
		p.Note("No handoff is open.")
	}
	for i, w := range inbox {
		if i > 0 {
			p.Line("")
		}
		h := w.Handoff
		p.Line("%s %s (%s)", Yellow.Of(w.Ticket.Short), Bold.Of(w.Ticket.Title), phaseOf(w.Ticket))
		p.Line("%s, from %s %s", describeHandoff(h), h.By, Dim.Of(When(h.At)))
		p.Text("  ", h.Note)
		p.field("Boundary", strings.Join(h.Boundary, ", "))
		p.field("Contract", h.Contract)
		for _, criterion := range h.Criteria {
			p.field("Criterion", criterion.Text)
		}
	}
}

// Reviewed says what the review that was just recorded looked at.
func (p *Printer) Reviewed(t *ticket.Ticket) {
	p.Did(describeReview(t.Reviews[len(t.Reviews)-1])+":", t)
}

// HandoffEnded names the handoff that ended, and those that are still open.
func (p *Printer) HandoffEnded(t *ticket.Ticket, ended ticket.Handoff) {
	p.Did("Ended the "+describeHandoff(ended)+":", t)
	for _, h := range t.Handoffs {
		p.Line("  open %s", withNote(describeHandoff(h), h.Note))
	}
}

// Routes prints a role a line, best first.
func (p *Printer) Routes(matches []route.Match) {
	if len(matches) == 0 {
		p.Note("No role matches.")
	}
	var rows [][]Styled
	for _, m := range matches {
		var partners string
		if len(m.Partners) > 0 {
			partners = "with " + strings.Join(m.Partners, ", ")
		}
		rows = append(rows, []Styled{Bold.Of(m.Role), Plain.Of(strconv.Itoa(m.Score)), Plain.Of(strings.Join(m.Why, "; ")), Dim.Of(partners)})
	}
	p.Table(slices.Values(rows))
}
