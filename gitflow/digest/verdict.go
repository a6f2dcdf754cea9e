package digest

import (
	"slices"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
	"github.com/git-flowt/git-flowt/gitflow/usertext"
)

// Condition is a reason for which CI can be told to fail.
type Condition string

// The values of Condition.
const (
	OnFindings   Condition = "findings"
	OnUnresolved Condition = "unresolved"
	OnChecks     Condition = "checks"
	OnUnverified Condition = "unverified"
)

// Conditions lists them all.
var Conditions = []Condition{OnFindings, OnUnresolved, OnChecks, OnUnverified}

// Parts returns what must be known whole to say that the condition is not met.
func (c Condition) Parts() []Part {
	switch c {
	case OnUnresolved:
		return []Part{Threads}
	case OnChecks:
		return []Part{Checks}
	default:
		return []Part{Tickets, History}
	}
}

// concern is one line of the verdict.
type concern struct {
	mark      Mark
	n         int
	noun      string
	rest      string
	condition Condition
}

func (c concern) String() string { return usertext.Count(c.n, c.noun) + c.rest }

func (d *Digest) concerns() []concern {
	tickets := func(counts func(Ticket) bool) int { return count(d.Tickets, counts) }
	checks := func(state CheckState) int { return count(d.Checks, func(c Check) bool { return c.State == state }) }
	var unmet, owed, sentBack, handoffs, waivers int
	for _, t := range d.Tickets {
		unmet += min(1, count(t.Criteria, func(c ticket.Criterion) bool { return !c.Met }))
		sentBack += min(1, count(t.SignOffs, SignOff.objects))
		owed, handoffs, waivers = owed+len(t.Owed), handoffs+len(t.Handoffs), waivers+len(t.Waivers)
	}
	return slices.DeleteFunc([]concern{
		{Bad, len(d.Findings.Refusals()), "finding", " of the guard", OnFindings},
		{Bad, tickets(Ticket.Unverified), "unverified ticket", "", OnUnverified},
		{Bad, checks(Failing), "failing check", "", OnChecks},
		{Bad, count(d.Threads, Thread.open), "unresolved thread", "", OnUnresolved},
		{Bad, count(d.Reviews, func(r Review) bool { return r.State == ChangesRequested && !r.Superseded }), "reviewer", " asking for changes", ""},
		{Bad, unmet, "ticket", " with unmet criteria", ""},
		{Bad, sentBack, "ticket", " sent back", ""},
		{Bad, owed, "sign-off", " owed", ""},
		{Notable, len(d.Findings.Warnings()), "warning", " of the guard", ""},
		{Notable, handoffs, "open handoff", "", ""},
		{Notable, tickets(func(t Ticket) bool { return t.Resolution == "" }), "ticket", " not closed", ""},
		{Notable, checks(Pending), "check", " still running", ""},
		{Notable, tickets(func(t Ticket) bool { return len(t.Changes) > 0 }), "ticket", " whose terms changed along the way", ""},
		{Notable, waivers, "waiver", "", ""},
		{Notable, tickets(func(t Ticket) bool { return t.Approval == Voided }), "ticket", " changed since approval", ""},
		{Notable, tickets(func(t Ticket) bool { return t.Approval == SelfReported }), "self-reported approval", "", ""},
		{Notable, count(d.files(), func(f File) bool { return f.SetUp }), "changed set-up file", "", ""},
	}, func(c concern) bool { return c.n == 0 })
}

// files returns every changed file once.
func (d *Digest) files() []File {
	files := slices.Clone(d.Others)
	for _, t := range d.Tickets {
		files = append(files, t.Files...)
	}
	slices.SortFunc(files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	return slices.CompactFunc(files, func(a, b File) bool { return a.Path == b.Path })
}

// Err refuses if any of the conditions is met. One that cannot be judged for
// want of a part is an error, never a pass.
func (d *Digest) Err(conditions []Condition) error {
	var met []string
	for _, c := range d.concerns() {
		if slices.Contains(conditions, c.condition) {
			met = append(met, c.String())
		}
	}
	if len(met) > 0 {
		return fault.Refuse("digest", "%s", strings.Join(met, ", ")).Try("deal with what the digest lists, then run it again")
	}
	for _, condition := range conditions {
		for _, part := range condition.Parts() {
			if d.Lacks(part) {
				return fault.New("incomplete", "--fail-on %s cannot be judged without the %s", condition, part).Try("the digest says what could not be fetched, and why")
			}
		}
	}
	return nil
}
