package ticket

import (
	"slices"
	"strings"
	"time"
)

// Verdict is how a review ends.
type Verdict string

// Subject is what a review looked at.
type Subject string

// Request is what a handoff asks of a role.
type Request string

// The values of Verdict, Subject and Request.
const (
	Pass   Verdict = "pass"
	Revise Verdict = "revise"

	OfPlan Subject = "plan"
	OfWork Subject = "work"

	Assign      Request = "assign"
	Collaborate Request = "collaborate"
	AskReview   Request = "review"
	Docs        Request = "docs"
	Escalate    Request = "escalate"
)

// All the values of each type.
var (
	Verdicts = []Verdict{Pass, Revise}
	Requests = []Request{Assign, Collaborate, AskReview, Docs, Escalate}
)

// Review is a role's verdict on the content that Digest stands for.
type Review struct {
	Role    string  `json:"role"`
	Of      Subject `json:"of"`
	Verdict Verdict `json:"verdict"`
	Digest  string  `json:"digest"`
	Note    string  `json:"note,omitempty"`
	Model   string  `json:"model,omitempty"`
	By      string  `json:"by,omitempty"`
}

// Handoff is a request to a role, with the terms as they read at the time.
type Handoff struct {
	ID       string      `json:"id,omitempty"` // of its event
	To       string      `json:"to"`
	As       Request     `json:"as"`
	Note     string      `json:"note"`
	Boundary []string    `json:"boundary,omitempty"`
	Contract string      `json:"contract,omitempty"`
	Criteria []Criterion `json:"criteria,omitempty"`
	By       string      `json:"by,omitempty"`
	At       time.Time   `json:"at,omitzero"`
}

// ReviewBy returns a role's latest review of the plan or the work, or nil.
func (d *Detail) ReviewBy(role string, of Subject) *Review {
	if i := slices.IndexFunc(d.Reviews, func(r Review) bool { return r.Role == role && r.Of == of }); i >= 0 {
		return &d.Reviews[i]
	}
	return nil
}

// OpenHandoffs returns those to a role that ask for one thing, oldest first.
// An empty role or request stands for any.
func (d *Detail) OpenHandoffs(to string, as Request) []Handoff {
	return slices.DeleteFunc(slices.Clone(d.Handoffs), func(h Handoff) bool {
		return to != "" && !strings.EqualFold(h.To, strings.TrimSpace(to)) || as != "" && h.As != as
	})
}
