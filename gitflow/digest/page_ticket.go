package digest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow/textdiff"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
	"github.com/git-flowt/git-flowt/gitflow/usertext"
)

func (p *page) ticket(t Ticket) {
	p.heading("Ticket ", code(cmp.Or(t.Key, t.Short)), ": "+t.Title)
	p.standing(t)
	for _, term := range [][2]string{{"Cause", t.Analysis}, {"Contract", t.Contract}, {"Plan", t.Plan}} {
		p.label(term[0], len(term[1]))
		p.quote(term[1])
	}
	p.label("Criteria", len(t.Criteria))
	for _, criterion := range t.Criteria {
		if criterion.Met {
			p.item(Good, criterion.Text)
		} else {
			p.item(Bad, "not met: "+criterion.Text)
		}
	}

	p.say(strong("Changed"), " in "+usertext.Count(len(t.Commits), "commit"))
	if len(t.Boundary) > 0 {
		p.extend(", with the boundary ", codes(t.Boundary))
	}
	p.files(t.Files)

	p.label("Changes of terms and waivers", len(t.Changes)+len(t.Waivers))
	for _, change := range t.Changes {
		p.scopeChange(change)
	}
	for _, waiver := range t.Waivers {
		p.item(Notable, waiver.By+" waived ", code(waiver.Rule))
		if len(waiver.Paths) > 0 {
			p.extend(" for ", codes(waiver.Paths))
		}
		p.quote(waiver.Reason)
	}

	p.say(strong("Evidence"))
	if len(t.Evidence) == 0 {
		p.item(Unmarked, "none; the policy asks for no check")
	}
	for _, evidence := range t.Evidence {
		p.evidence(t, evidence)
	}
	p.team(t)
}

func (p *page) standing(t Ticket) {
	phase := "in " + string(t.Phase)
	if t.Resolution != "" {
		phase = "closed as " + string(t.Resolution)
	}
	p.say(fmt.Sprintf("A %s of %s risk · %s", t.Kind, t.Risk, phase))
	switch t.Approval {
	case Given:
		p.extend(" · approved by " + t.ApprovedBy)
	case SelfReported:
		p.extend(" · approved by "+t.ApprovedBy+", ", strong("self-reported"))
	case Voided:
		p.extend(" · ", strong("changed since it was approved"))
	case Unapproved:
	}
	if t.FromFork {
		p.extend(" · read from the fork's notes, which its author controls")
	}
}

func (p *page) scopeChange(c ScopeChange) {
	p.item(Notable, c.By)
	if c.Agent != "" {
		p.extend(" (" + c.Agent + ")")
	}
	switch c.Field {
	case "boundary":
		p.extend(" changed the boundary")
		if added := linesOnlyIn(c.After, c.Before); len(added) > 0 {
			p.extend(", adding ", codes(added))
		}
		if removed := linesOnlyIn(c.Before, c.After); len(removed) > 0 {
			p.extend(", removing ", codes(removed))
		}
	case "kind", "risk":
		p.extend(fmt.Sprintf(" changed the %s from %s to %s", c.Field, c.Before, c.After))
	default:
		p.extend(" changed the " + c.Field)
		*p = append(*p, Block{Kind: Diff, Text: textdiff.Unified(c.Before+"\n", c.After+"\n")})
	}
}

func linesOnlyIn(text, other string) []string {
	others := strings.Split(other, "\n")
	return slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool { return line == "" || slices.Contains(others, line) })
}

func (p *page) evidence(t Ticket, e Evidence) {
	outcome := "passed"
	if e.ExitCode != 0 {
		outcome = fmt.Sprintf("failed with exit code %d", e.ExitCode)
	}
	mark := Good
	switch e.State {
	case Fresh:
		outcome = "fresh, " + outcome + " on this code"
	case Rebased:
		outcome = "rebased, " + outcome + " on the same patch with another base"
	case Stale:
		mark, outcome = Unmarked, "stale, "+outcome+" on other code or with another command"
	case Absent:
		outcome = "never run"
	}
	if e.wanting() {
		mark = Bad
	}
	name := e.Check
	if e.Extra {
		name = "extra check"
	}
	p.item(mark, name+" (", code(e.Command), "): "+outcome)
	if e.wanting() {
		p.extend(". Next: ", code("git flowt verify "+t.Short))
	}
}

func (p *page) team(t Ticket) {
	p.label("Sign-offs and handoffs", len(t.SignOffs)+len(t.Owed)+len(t.Handoffs))
	for _, s := range t.SignOffs {
		mark, verdict := Good, " passed the "+string(s.Of)
		if s.Verdict != ticket.Pass {
			mark, verdict = Bad, " sent the "+string(s.Of)+" back"
		}
		if !s.Current {
			mark, verdict = Unmarked, verdict+", which has changed since"
		}
		p.item(mark, s.Role+" ("+cmp.Or(s.Model, s.By)+")"+verdict)
		p.quote(s.Note)
	}
	for _, owed := range t.Owed {
		p.item(Bad, "owed: "+owed)
	}
	for _, handoff := range t.Handoffs {
		p.item(Notable, fmt.Sprintf("open handoff to %s (%s), from %s", handoff.To, handoff.As, handoff.By))
		p.quote(handoff.Note)
	}
}
