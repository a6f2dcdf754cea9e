package render

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
	"github.com/git-flowt/git-flowt/gitflow/usertext"
)

// SearchHit is a ticket that a search found.
type SearchHit struct {
	Listed
	Excerpt string       `json:"excerpt"`
	Card    *ticket.Card `json:"card,omitempty"`
}

// FoundOf returns the result of searching.
func FoundOf(found gitflow.Found) []SearchHit {
	hits := make([]SearchHit, len(found.Tickets))
	for i, t := range found.Tickets {
		hits[i] = hitOf(found, t)
	}
	return hits
}

func hitOf(found gitflow.Found, t *ticket.Ticket) SearchHit {
	return SearchHit{ListedOf(t), found.Excerpt(t), t.Card}
}

// JSONFound prints FoundOf(found) without holding all its text in memory.
func (p *Printer) JSONFound(found gitflow.Found) {
	_ = p.out.WriteByte('[')
	for i, t := range found.Tickets {
		if i > 0 {
			_, _ = p.out.WriteString(",\n")
		}
		p.encode(hitOf(found, t))
	}
	_, _ = p.out.WriteString("]\n")
}

// Found prints a match a line, with the words around it.
func (p *Printer) Found(found gitflow.Found) {
	p.Table(func(yield func([]Styled) bool) {
		for _, t := range found.Tickets {
			if !yield([]Styled{Yellow.Of(t.Short), phaseOf(t), Plain.Of(headline(t)), Dim.Of(found.Excerpt(t))}) {
				return
			}
		}
	})
	if len(found.Tickets) == 0 {
		p.Note("No tickets match.")
	}
}

func headline(t *ticket.Ticket) string { return strings.TrimSpace(t.Key + " " + t.Title) }

// ArchivedOf returns the result of archiving.
func ArchivedOf(tickets []*ticket.Ticket) []Ticket {
	archived := make([]Ticket, len(tickets))
	for i, t := range tickets {
		archived[i] = TicketOf(t)
	}
	return archived
}

// Archived prints the tickets' cards.
func (p *Printer) Archived(tickets []*ticket.Ticket) {
	for i, t := range tickets {
		if i > 0 {
			p.Line("")
		}
		p.Line("%s %s %s", Yellow.Of(t.Short), phaseOf(t), Bold.Of(headline(t)))
		if t.Card != nil {
			p.Card(t.Card)
		}
	}
}

// Card prints what is worth remembering of a ticket.
func (p *Printer) Card(card *ticket.Card) {
	p.field("Problem", card.Problem)
	p.field("Cause", card.Cause)
	p.field("Decision", card.Decision)
	p.field("Files", strings.Join(card.Files, ", "))
	p.field("Commits", strings.Join(card.Commits, "; "))
	p.field("Evidence", strings.Join(card.Evidence, "; "))
}

// Why is what stands behind some lines of a file. Lines are runs, [first, last].
type Why struct {
	Path        string        `json:"path"`
	Tickets     []WhyTicket   `json:"tickets"`
	Commits     []WhyCommit   `json:"commits"` // those with no ticket here
	Uncommitted gitflow.Lines `json:"uncommitted"`
}

// WhyTicket is a ticket, its reasons, and the lines that its commits wrote.
type WhyTicket struct {
	Listed
	Lines   gitflow.Lines `json:"lines"`
	Commits []string      `json:"commits"`
	Card    *ticket.Card  `json:"card"`
}

// WhyCommit is a commit and the lines that it wrote.
type WhyCommit struct {
	Hash    string        `json:"hash"`
	Author  string        `json:"author"`
	Subject string        `json:"subject"`
	Lines   gitflow.Lines `json:"lines"`
}

// WhyOf returns the result of asking why.
func WhyOf(why gitflow.Why) Why {
	result := Why{Path: why.Path, Tickets: []WhyTicket{}, Commits: []WhyCommit{}, Uncommitted: Array(why.Uncommitted)}
	for _, m := range why.Tickets {
		t := WhyTicket{Listed: ListedOf(m.Ticket), Lines: m.Lines, Card: m.Card}
		for _, commit := range m.Commits {
			t.Commits = append(t.Commits, commit.Hash)
		}
		result.Tickets = append(result.Tickets, t)
	}
	for _, m := range why.Others {
		commit := m.Commits[0]
		result.Commits = append(result.Commits, WhyCommit{commit.Hash, commit.Author.Name, commit.Subject(), m.Lines})
	}
	return result
}

// Why prints each ticket behind a file with its reasons, then the commits that have none.
func (p *Printer) Why(why gitflow.Why) {
	for i, m := range why.Tickets {
		if i > 0 {
			p.Line("")
		}
		p.Line("%s %s %s", Yellow.Of(m.Ticket.Short), phaseOf(m.Ticket), Bold.Of(headline(m.Ticket)))
		p.field("Lines", spellLines(m.Lines))
		p.Card(m.Card)
	}
	if len(why.Tickets) == 0 {
		p.Note("No ticket here is behind this code.")
	}
	p.heading("Commits with no ticket here", len(why.Others))
	for _, m := range why.Others {
		commit := m.Commits[0]
		p.Line("  %s %s %s", Yellow.Of(Abbreviate(commit.Hash)), commit.Subject(), Dim.Of("("+commit.Author.Name+"; lines "+spellLines(m.Lines)+")"))
	}
	if len(why.Uncommitted) > 0 {
		p.Line("\n%s lines %s", Bold.Of("Not committed:"), spellLines(why.Uncommitted))
	}
}

func spellLines(lines gitflow.Lines) string {
	runs := make([]string, len(lines))
	for i, run := range lines {
		if runs[i] = strconv.Itoa(run[0]); run[1] > run[0] {
			runs[i] = fmt.Sprintf("%d-%d", run[0], run[1])
		}
	}
	return usertext.Some(runs)
}
