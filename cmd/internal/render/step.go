package render

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/git-flowt/git-flowt/gitflow"
	"github.com/git-flowt/git-flowt/gitflow/policy"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
	"github.com/git-flowt/git-flowt/gitflow/usertext"
)

// Voice is what a status line needs beside its ticket.
type Voice struct{ Workspace, Language string }

// Step is a moment that has a status line.
type Step struct{ english, korean string }

// The steps.
var (
	Start = Step{"start", "티켓시작"}
	Close = Step{"close", "티켓종료"}
)

// StatusLine prints the line that agents repeat to their users.
func (p *Printer) StatusLine(voice Voice, step Step, t *ticket.Ticket) {
	word := step.english
	if voice.Language == policy.Korean {
		word = step.korean
	}
	p.Line("%s %s %s", Bold.Of("flow:["+voice.Workspace+":"+word+"]"), Yellow.Of(t.ID), t.Title)
}

// Did says what a command did to a ticket.
func (p *Printer) Did(verb string, t *ticket.Ticket) {
	p.Line("%s %s %s", verb, Yellow.Of(t.ID), t.Title)
}

// Started says where the work on a ticket happens.
func (p *Printer) Started(s gitflow.Started) {
	switch {
	case s.Worktree != "":
		p.Line("Made branch %s in a worktree: %s", s.Claim.Holder.Branch, Cyan.Of("cd "+usertext.Quote(s.Worktree)))
	case s.NewBranch:
		p.Line("Switched to a new branch, %s", s.Claim.Holder.Branch)
	}
}

// Outlook prints a ticket's phase, what stands in its way and what to run next.
func (p *Printer) Outlook(t *ticket.Ticket, gates gitflow.Gates, next string) {
	if len(t.Boundary) > 0 {
		p.Line("Phase %s, within %s", phaseOf(t), usertext.Some(t.Boundary))
	} else {
		p.Line("Phase %s", phaseOf(t))
	}
	for _, gate := range gates {
		p.Line("  %s %s", Yellow.Of("·"), gate.Message)
	}
	if len(gates) > 0 && gates[0].Code == policy.ApprovalGate {
		p.Line("Read the contract, then type %s (or %s) to your agent, or run the command below.", Bold.Of("approve"), Bold.Of("승인"))
	}
	p.Next(next)
}

// Verified lists the evidence.
func (p *Printer) Verified(t *ticket.Ticket) {
	if len(t.Evidence) == 0 {
		p.Note("No check applies; add a [[check]] to " + policy.FileName + " to have one.")
	}
	p.evidence("", t)
}

func (p *Printer) evidence(indent string, t *ticket.Ticket) {
	for _, e := range t.Evidence {
		mark := Green.Of("✓")
		if e.ExitCode != 0 {
			mark = Red.Of("✗")
		}
		took := (time.Duration(e.DurationMS) * time.Millisecond).String()
		p.Line(indent+"%s %s %s", mark, e.Check, Dim.Of("("+took+", tree "+Abbreviate(e.Tree)+")"))
	}
}

// Abbreviate shortens a hash or an id for display.
func Abbreviate(id string) string { return id[:min(len(id), ticket.ShortLength)] }

// Closed says how a ticket ended and what that freed.
func (p *Printer) Closed(c gitflow.Closed) {
	p.Line("Closed as %s, with %s.", c.Resolution, usertext.Count(len(c.Commits), "commit"))
	if c.Resolution == ticket.Done {
		p.evidence("", c.Ticket)
	}
	if len(c.Artifacts) > 0 && c.Resolution == ticket.Done {
		p.Note("Made by the checks, and left out unless committed: " + usertext.Some(c.Artifacts))
	}
	if c.Unchecked {
		p.Note("No checks are configured, so nothing was verified; add a [[check]] to " + policy.FileName + ".")
	}
	if len(c.NowReady) > 0 {
		p.Line("Now ready:")
		p.List(c.NowReady)
	}
}

// Status prints where the caller stands.
func (p *Printer) Status(s gitflow.Status) {
	if s.Ticket == nil {
		p.Line("No ticket is active on %s.", cmp.Or(s.Branch, "this detached HEAD"))
	} else {
		p.Line("%s %s %s", Yellow.Of(s.Ticket.Short), Bold.Of(s.Ticket.Title), Dim.Of("on "+s.Branch))
		if s.Ticket.Landed {
			p.Line("Its work has landed, but it is not closed.")
		}
		p.team(s.Ticket)
	}
	if len(s.Held) > 0 {
		p.Line("You also hold:")
		p.List(s.Held)
	}
	switch {
	case s.Remote.Name != "" && !s.Remote.Fetched:
		p.Line("This clone has never fetched tickets from %s; %s does.", s.Remote.Name, Cyan.Of("git flowt sync"))
	case s.Remote.Pending:
		p.Note("Tickets wait to be pushed to " + s.Remote.Name + "; git push or git flowt sync sends them.")
	}
	if s.Ticket != nil {
		p.Outlook(s.Ticket, s.Gates, s.Next)
	} else {
		p.Next(s.Next)
	}
}

// NothingReady shows recent commits and what they suggest following up.
func (p *Printer) NothingReady(leads []gitflow.Lead) {
	p.Line("No ticket is ready.")
	if len(leads) > 0 {
		p.Line("Recent commits:")
	}
	title := "TITLE"
	for _, lead := range slices.Backward(leads) {
		title = cmp.Or(lead.FollowUp, title)
	}
	for _, lead := range leads {
		p.Line("  %s %s", Yellow.Of(Abbreviate(lead.Hash)), lead.Subject())
		if lead.FollowUp != "" {
			p.Line("          follow up: %s", lead.FollowUp)
		}
	}
	p.Next("git flowt new " + usertext.Quote(title))
}

// Regenerated lists what generators changed.
func (p *Printer) Regenerated(r gitflow.Regenerated) {
	if len(r.Files) == 0 {
		p.Passed("Nothing differs from the last commit.")
		return
	}
	p.Passed("Regenerated " + usertext.Count(len(r.Files), "file") + ":")
	p.Text("  ", strings.Join(r.Files, "\n"))
	if r.Ticket == nil {
		p.Note("No ticket is active, so only this worktree has it on record.")
	}
}
