package policy

import (
	"fmt"
	"slices"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
	"github.com/git-flowt/git-flowt/gitflow/usertext"
)

const (
	approveAll = "all"
	riskPrefix = "risk:"
)

// Codes of the gates between plan and execute.
const (
	ContractGate   = "contract"
	PlanReviewGate = "plan-review"
	ApprovalGate   = "approval"
)

func approvalClasses() []string { return classes(ticket.Kinds, ticket.Risks) }

func classes(kinds []ticket.Kind, risks []ticket.Risk) []string {
	names := []string{approveAll}
	for _, kind := range kinds {
		names = append(names, string(kind))
	}
	for _, risk := range risks {
		names = append(names, riskPrefix+string(risk))
	}
	return names
}

// A kind or risk that an agent changed away from still counts.
func kindsOf(t *ticket.Ticket) []ticket.Kind { return append(slices.Clip(t.ShedKinds), t.Kind) }
func risksOf(t *ticket.Ticket) []ticket.Risk { return append(slices.Clip(t.ShedRisks), t.Risk) }

// NeedsApproval reports whether a person must approve the ticket's contract.
func (p *Policy) NeedsApproval(t *ticket.Ticket) bool {
	return slices.ContainsFunc(classes(kindsOf(t), risksOf(t)), func(class string) bool { return slices.Contains(p.Approve, class) })
}

// PlanGates lists what keeps a ticket in plan, in the order to deal with it.
func (p *Policy) PlanGates(t *ticket.Ticket) []*fault.Error {
	var gates []*fault.Error
	if gate := Incomplete(t); gate != nil {
		gates = append(gates, gate)
	}
	gates = append(gates, p.planReviewGates(t)...)
	if p.NeedsApproval(t) && !t.Approved {
		why := "needs a person's approval"
		if len(t.Approvals) > 0 {
			why = "changed after it was approved and needs approval again"
		}
		gates = append(gates, fault.Refuse(ApprovalGate, "the contract %s", why).Try("git flowt approve %s", t.Short))
	}
	return gates
}

// Incomplete says which parts of the contract are still to be written, if any.
func Incomplete(t *ticket.Ticket) *fault.Error {
	var missing, flags []string
	need := func(absent bool, name, example string) {
		if absent {
			missing, flags = append(missing, name), append(flags, "--"+name+" "+example)
		}
	}
	need(!slices.ContainsFunc(t.Boundary, func(p string) bool { return !strings.HasPrefix(p, "!") }), "boundary", "PATH")
	need(t.Kind != ticket.Chore && t.Contract == "", "contract", `"WHAT STAYS TRUE"`)
	need(t.Kind != ticket.Chore && t.Plan == "", "plan", `"WHAT YOU WILL DO"`)
	need(t.Kind == ticket.Bug && t.Analysis == "", "analysis", `"THE CAUSE"`)
	if len(missing) == 0 {
		return nil
	}
	return fault.Refuse(ContractGate, "not written yet: %s", strings.Join(missing, ", ")).
		Try("git flowt plan %s %s", t.Short, strings.Join(flags, " "))
}

func (p *Policy) planReviewGates(t *ticket.Ticket) []*fault.Error {
	byRisk := map[ticket.Risk]int{ticket.Low: p.PlanReviews.Low, ticket.Medium: p.PlanReviews.Medium, ticket.High: p.PlanReviews.High}
	var owed int
	for _, risk := range risksOf(t) {
		owed = max(owed, byRisk[risk])
	}
	var gates []*fault.Error
	for _, review := range t.Reviews {
		switch {
		case review.Of != ticket.OfPlan || review.Digest != t.ContractDigest():
		case review.Verdict == ticket.Pass:
			owed--
		default:
			gates = append(gates, fault.Refuse(PlanReviewGate, "%s", SentBack(review)).
				Try(`git flowt plan %s --plan "THE REVISED PLAN"`, t.Short))
		}
	}
	if owed > 0 {
		gates = append(gates, fault.Refuse(PlanReviewGate, "the plan needs a pass from %s", usertext.Count(owed, "more role")).
			Try("git flowt review %s --role ROLE --verdict pass", t.Short))
	}
	return gates
}

// SentBack describes a review whose verdict is to revise.
func SentBack(r ticket.Review) string {
	return strings.TrimSuffix(fmt.Sprintf("%s sent the %s back: %.200s", r.Role, r.Of, usertext.Line(r.Note)), ": ")
}
