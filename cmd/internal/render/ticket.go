package render

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/git-flowt/git-flowt/gitflow/ticket"
)

func phaseOf(t *ticket.Ticket) Styled { return PhaseStyle(t.Phase).Of(string(t.Phase)) }

// PhaseStyle is the colour that a phase has everywhere.
func PhaseStyle(phase ticket.Phase) Style {
	switch phase {
	case ticket.Plan:
		return Blue
	case ticket.Execute:
		return Cyan
	case ticket.Verify:
		return Green
	case ticket.Closed, ticket.Archived:
		return Dim
	default:
		return Plain
	}
}

// List prints a ticket a line.
func (p *Printer) List(tickets []*ticket.Ticket) {
	p.Table(func(yield func([]Styled) bool) {
		for _, t := range tickets {
			if !yield(Row(t)) {
				return
			}
		}
	})
}

// Row returns a ticket's cells in a list.
func Row(t *ticket.Ticket) []Styled {
	priority := Plain.Of(fmt.Sprintf("P%d", t.Priority))
	if t.Priority < ticket.DefaultPriority {
		priority.Style = Red
	}
	var remarks []string
	switch holder := t.Holder(); {
	case t.Landed && !t.Finished():
		remarks = append(remarks, "landed, not closed")
	case holder != nil:
		remarks = append(remarks, holder.String())
	case t.Finished() && t.Resolution != ticket.Done:
		remarks = append(remarks, string(t.Resolution))
	case !t.Finished() && !t.Ready:
		remarks = append(remarks, "waiting")
	}
	if len(t.Skipped) > 0 {
		remarks = append(remarks, "has unreadable lines")
	}
	return []Styled{
		Yellow.Of(t.Short), priority, Plain.Of(string(t.Kind)), phaseOf(t),
		Plain.Of(strings.TrimSpace(t.Key + " " + t.Title)), Dim.Of(strings.Join(append(remarks, t.Labels...), ", ")),
	}
}

// When shows a moment in the reader's own time zone.
func When(at time.Time) string { return at.Local().Format("2006-01-02 15:04") }

// Ticket prints all of a ticket.
func (p *Printer) Ticket(t *ticket.Ticket) {
	p.Line("%s %s", Yellow.Of(t.ID), Bold.Of(strings.TrimSpace(t.Key+" "+t.Title)))
	p.Line("%s · %s · P%s · %s risk", phaseOf(t), t.Kind, t.Priority, t.Risk)
	if holder := t.Holder(); holder != nil {
		p.field("Holder", holder.String())
	}
	p.field("Resolution", strings.TrimSuffix(string(t.Resolution)+": "+t.Reason, ": "))
	p.field("Labels", strings.Join(t.Labels, ", "))
	p.field("Project", t.Project)
	p.field("Role", t.Role)
	p.field("Parent", t.Parent)
	p.field("Blocked by", strings.Join(t.BlockedBy, ", "))
	if t.Approved {
		last := t.Approvals[len(t.Approvals)-1]
		p.field("Approved", "by "+last.By+", "+When(last.At))
	}
	if t.Landed {
		p.field("Landed", "yes")
	}
	p.field("Created", When(t.CreatedAt))
	p.field("Updated", When(t.UpdatedAt))
	p.section("Description", t.Body)
	p.Contract(t)
	p.section("Expected outputs", strings.Join(t.Outputs, "\n"))
	p.records(t)
}

func (p *Printer) field(name, value string) {
	if value != "" {
		p.Line("%s %s", Dim.Of(fmt.Sprintf("%-11s", name+":")), value)
	}
}

func (p *Printer) heading(name string, entries int) {
	if entries > 0 {
		p.Line("\n%s", Bold.Of(name))
	}
}

func (p *Printer) section(name, text string) {
	p.heading(name, len(text))
	p.Text("  ", text)
}

// Contract prints what a ticket promises.
func (p *Printer) Contract(t *ticket.Ticket) {
	p.section("Boundary", strings.Join(t.Boundary, "\n"))
	p.section("Cause", t.Analysis)
	p.section("Contract", t.Contract)
	p.section("Plan", t.Plan)
	p.heading("Criteria", len(t.Criteria))
	for i, criterion := range t.Criteria {
		box := Plain.Of("[ ]")
		if criterion.Met {
			box = Green.Of("[x]")
		}
		p.Line("  %s %s. %s", box, i+1, criterion.Text)
	}
}

func (p *Printer) records(t *ticket.Ticket) {
	p.heading("Commits", len(t.Commits))
	for _, commit := range t.Commits {
		p.Line("  %s %s", Yellow.Of(Abbreviate(commit.Hash)), commit.Subject)
	}
	p.heading("Evidence", len(t.Evidence))
	p.evidence("  ", t)
	p.heading("Waivers", len(t.Waivers))
	for _, waiver := range t.Waivers {
		p.Line("  %s, by %s", describeWaiver(waiver), waiver.By)
	}
	p.heading("Reviews and handoffs", len(t.Reviews)+len(t.Handoffs))
	p.team(t)
	if card := t.Card; card != nil {
		p.heading("Card", 1)
		p.Card(card)
	}
	p.heading("Comments", len(t.Comments))
	for _, comment := range t.Comments {
		p.Line("  %s %s", comment.By, Dim.Of(When(comment.At)))
		p.Text("    ", comment.Text)
	}
	p.skipped(t)
}

func (p *Printer) skipped(t *ticket.Ticket) {
	p.section("Lines that were kept but could not be read", strings.Join(t.Skipped, "\n"))
}

// team prints the latest reviews and the open handoffs.
func (p *Printer) team(t *ticket.Ticket) {
	for _, review := range t.Reviews {
		line := describeReview(review)
		if slices.Contains(t.Stale, review) {
			line += " before it changed (stale)"
		}
		p.Line("  %s", withNote(line, review.Note))
	}
	for _, handoff := range t.Handoffs {
		p.Line("  open %s", withNote(describeHandoff(handoff), handoff.Note))
	}
}

func withNote(text, note string) string {
	if note == "" {
		return text
	}
	return text + ": " + note
}

func describeWaiver(w ticket.Waiver) string {
	return withNote(strings.TrimSpace(w.Rule+" "+strings.Join(w.Paths, " ")), w.Reason)
}

func describeReview(r ticket.Review) string {
	return fmt.Sprintf("%s reviewed the %s (%s)", r.Role, r.Of, strings.TrimSuffix(string(r.Verdict)+", "+r.Model, ", "))
}

func describeHandoff(h ticket.Handoff) string { return fmt.Sprintf("handoff to %s (%s)", h.To, h.As) }
