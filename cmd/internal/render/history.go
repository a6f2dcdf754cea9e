package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow/textdiff"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
	"github.com/git-flowt/git-flowt/gitflow/usertext"
)

// diffed are the fields whose changes show as a diff.
var diffed = []string{"body", "boundary", "contract", "plan", "analysis", "criteria", "outputs"}

// History prints a ticket's events, oldest first.
func (p *Printer) History(t *ticket.Ticket, entries []ticket.Entry) {
	const indent = "    "
	p.Line("%s %s", Yellow.Of(t.ID), Bold.Of(t.Title))
	for _, entry := range entries {
		if entry.Op == ticket.OpConcede {
			continue // the claim itself is marked as lost
		}
		who := entry.By.Name
		if entry.Agent != "" {
			who += " (" + entry.Agent + ")"
		}
		deed, text := describe(entry.Event)
		p.Line("%s %s %s", Dim.Of(When(entry.At)), who, deed)
		p.Text(indent, text)
		for _, change := range entry.Changes {
			switch {
			case slices.Contains(diffed, change.Field):
				p.Line(indent+"%s:", change.Field)
				p.Diff(indent+"  ", textdiff.Unified(asLines(change.Before), asLines(change.After)))
			case change.Before == "" || entry.Op == ticket.OpCreate:
				p.Line(indent+"%s: %s", change.Field, change.After)
			default:
				p.Line(indent+"%s: %s → %s", change.Field, change.Before, change.After)
			}
		}
		for _, loss := range entry.Lost {
			if loss.Field == "" {
				p.Line(indent+"%s", Red.Of("this claim was lost to "+loss.To))
			} else {
				p.Line(indent+"%s", Red.Of("this "+loss.Field+" was overridden by a concurrent edit of "+loss.To+"'s, and lost"))
			}
		}
	}
	p.skipped(t)
}

func asLines(text string) string {
	if text == "" {
		return ""
	}
	return text + "\n"
}

// describe says what an event did, and returns any text that goes under that.
func describe(e *ticket.Event) (deed, text string) {
	switch e.Op {
	case ticket.OpCreate:
		return "filed it", ""
	case ticket.OpSet:
		return "changed it", e.Text
	case ticket.OpComment:
		return "commented", e.Text
	case ticket.OpClaim:
		if e.From != nil && e.Text != ticket.Moved {
			return fmt.Sprintf("took it over from %s, on %s", e.From, e.Holder.Branch), ""
		}
		return "started it on " + e.Holder.Branch, ""
	case ticket.OpRelease:
		return "released it", ""
	case ticket.OpApprove:
		return "approved the contract", ""
	case ticket.OpPair:
		if len(e.Drops) > 0 {
			text = "in place of " + usertext.Count(len(e.Drops), "earlier commit")
		}
		return "paired " + Abbreviate(e.Commit.Hash) + " " + e.Commit.Subject, text
	case ticket.OpDrop:
		return "dropped " + usertext.Count(len(e.Drops), "commit") + " that its branch no longer has", ""
	case ticket.OpVerify:
		for _, evidence := range e.Evidence {
			text += fmt.Sprintf("%s: exit code %d after %d ms\n", usertext.Line(evidence.Check), evidence.ExitCode, evidence.DurationMS)
		}
		return "ran the checks on tree " + Abbreviate(e.Tree), text
	case ticket.OpMeet:
		return "ticked criteria", strings.Join(e.Met, "\n")
	case ticket.OpWaive:
		return "waived " + describeWaiver(*e.Waiver), ""
	case ticket.OpRegen:
		return "regenerated " + usertext.Count(len(e.Regen.Blobs), "file") + " with " + e.Regen.Command, ""
	case ticket.OpReview:
		return "as " + describeReview(*e.Review), e.Review.Note
	case ticket.OpHandoff:
		return "made a " + describeHandoff(*e.Handoff), e.Handoff.Note
	case ticket.OpAnswer:
		return "ended " + usertext.Count(len(e.Replaces), "handoff"), e.Text
	case ticket.OpClose:
		return "closed it as " + string(e.Resolution), e.Text
	case ticket.OpReopen:
		return "reopened it", ""
	case ticket.OpArchive:
		return "archived it", ""
	default:
		return string(e.Op), ""
	}
}
