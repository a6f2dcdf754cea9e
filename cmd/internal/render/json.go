package render

import (
	"errors"
	"time"

	"github.com/git-flowt/git-flowt/gitflow"
	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/guard"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
)

// The keys in this file are the public contract: add to them, never rename them.

// Listed is a ticket in a list, which leaves out the long parts.
type Listed struct {
	ID         string            `json:"id"`
	Key        string            `json:"key"`
	Title      string            `json:"title"`
	Kind       ticket.Kind       `json:"kind"`
	Priority   int               `json:"priority"`
	Risk       ticket.Risk       `json:"risk"`
	Labels     []string          `json:"labels"`
	Project    string            `json:"project"`
	Role       string            `json:"role"`
	Parent     string            `json:"parent"`
	BlockedBy  []string          `json:"blocked_by"`
	Ready      bool              `json:"ready"`
	Phase      ticket.Phase      `json:"phase"`
	Resolution ticket.Resolution `json:"resolution"`
	Holder     *ticket.Holder    `json:"holder"`
	Boundary   []string          `json:"boundary"`
	Approved   bool              `json:"approved"`
	Landed     bool              `json:"landed"`
	CreatedAt  time.Time         `json:"created_at"`
	UpdatedAt  time.Time         `json:"updated_at"`
	ClosedAt   time.Time         `json:"closed_at,omitzero"`
}

// Ticket is a whole ticket.
type Ticket struct {
	Listed
	Body     string             `json:"body"`
	Contract string             `json:"contract"`
	Plan     string             `json:"plan"`
	Analysis string             `json:"analysis"`
	Criteria []ticket.Criterion `json:"criteria"`
	Commits  []string           `json:"commits"`
	Comments []ticket.Comment   `json:"comments"`
	Evidence []ticket.Evidence  `json:"evidence"`
	Waivers  []ticket.Waiver    `json:"waivers"`
	Reviews  []ticket.Review    `json:"reviews"`
	Stale    []ticket.Review    `json:"stale_reviews,omitempty"`
	Handoffs []ticket.Handoff   `json:"handoffs"`
	Outputs  []string           `json:"outputs,omitempty"`
	Reason   string             `json:"reason,omitempty"`
	Card     *ticket.Card       `json:"card,omitempty"`
	Skipped  []string           `json:"skipped_lines,omitempty"`
}

// Array returns a list that is [] in JSON, not null, when it is empty.
func Array[S ~[]E, E any](list S) S {
	if list == nil {
		return S{}
	}
	return list
}

// ListedOf returns a ticket as a list has it.
func ListedOf(t *ticket.Ticket) Listed {
	return Listed{
		ID: t.ID, Key: t.Key, Title: t.Title, Kind: t.Kind, Priority: t.Priority, Risk: t.Risk, Labels: Array(t.Labels),
		Project: t.Project, Role: t.Role, Parent: t.Parent, BlockedBy: Array(t.BlockedBy), Ready: t.Ready,
		Phase: t.Phase, Resolution: t.Resolution, Holder: t.Holder(), Boundary: Array(t.Boundary),
		Approved: t.Approved, Landed: t.Landed, CreatedAt: t.CreatedAt, UpdatedAt: t.UpdatedAt, ClosedAt: t.ClosedAt,
	}
}

// ListOf returns tickets as a list has them.
func ListOf(tickets []*ticket.Ticket) []Listed {
	list := make([]Listed, len(tickets))
	for i, t := range tickets {
		list[i] = ListedOf(t)
	}
	return list
}

// JSONList prints ListOf(tickets) without holding all its text in memory.
func (p *Printer) JSONList(tickets []*ticket.Ticket) {
	_ = p.out.WriteByte('[')
	for i, t := range tickets {
		if i > 0 {
			_, _ = p.out.WriteString(",\n")
		}
		p.encode(ListedOf(t))
	}
	_, _ = p.out.WriteString("]\n")
}

// TicketOf returns a whole ticket.
func TicketOf(t *ticket.Ticket) Ticket {
	return Ticket{
		Listed: ListedOf(t), Body: t.Body, Contract: t.Contract, Plan: t.Plan, Analysis: t.Analysis,
		Criteria: Array(t.Criteria), Commits: t.Hashes(), Comments: Array(t.Comments), Evidence: Array(t.Evidence),
		Waivers: Array(t.Waivers), Reviews: Array(t.Reviews), Stale: t.Stale, Handoffs: Array(t.Handoffs),
		Outputs: t.Outputs, Reason: t.Reason, Card: t.Card, Skipped: t.Skipped,
	}
}

// Closed is a ticket that was just closed.
type Closed struct {
	Ticket
	NowReady []Listed `json:"now_ready"`
}

// ClosedOf returns the result of closing.
func ClosedOf(c gitflow.Closed) Closed { return Closed{TicketOf(c.Ticket), ListOf(c.NowReady)} }

// Committed is a new commit.
type Committed struct {
	Commit  string   `json:"commit"`
	Tickets []Listed `json:"tickets"`
}

// CommittedOf returns the result of committing.
func CommittedOf(c gitflow.Committed) Committed { return Committed{c.Hash, ListOf(c.Tickets)} }

// Status is where the caller stands.
type Status struct {
	Branch string        `json:"branch"`
	Ticket *Ticket       `json:"ticket"`
	Gates  gitflow.Gates `json:"gates"`
	Next   string        `json:"next"`
	Held   []Listed      `json:"held"`
	gitflow.RemoteState
}

// StatusOf returns the result of asking for the status.
func StatusOf(s gitflow.Status) Status {
	status := Status{Branch: s.Branch, Gates: Array(s.Gates), Next: s.Next, Held: ListOf(s.Held), RemoteState: s.Remote}
	if s.Ticket != nil {
		status.Ticket = new(TicketOf(s.Ticket))
	}
	return status
}

// Verdict is the guard's answer when it lets a change through.
type Verdict struct {
	Findings guard.Findings `json:"findings"`
	Warnings guard.Findings `json:"warnings"`
}

// VerdictOf sorts findings into those that refuse and those that warn.
func VerdictOf(findings guard.Findings) Verdict {
	return Verdict{findings.Refusals(), findings.Warnings()}
}

// Regenerated is what generators wrote.
type Regenerated struct {
	Files  []string `json:"files"`
	Ticket string   `json:"ticket"`
}

// RegeneratedOf returns the result of regenerating.
func RegeneratedOf(r gitflow.Regenerated) Regenerated {
	result := Regenerated{Files: Array(r.Files)}
	if r.Ticket != nil {
		result.Ticket = r.Ticket.ID
	}
	return result
}

// Failure is an error, with every finding or gate behind it.
type Failure struct {
	Error    *fault.Error   `json:"error"`
	Findings guard.Findings `json:"findings,omitempty"`
	Gates    gitflow.Gates  `json:"gates,omitempty"`
}

// FailureOf describes any error.
func FailureOf(err error) Failure {
	failure := Failure{Error: fault.From(err)}
	failure.Findings, _ = errors.AsType[guard.Findings](err)
	failure.Gates, _ = errors.AsType[gitflow.Gates](err)
	return failure
}
