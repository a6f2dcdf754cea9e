package agent

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow"
	"github.com/git-flowt/git-flowt/gitflow/policy"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
	"github.com/git-flowt/git-flowt/gitflow/usertext"
)

// Limits in bytes. The briefing is read at every start and after each compaction.
const (
	maxBriefing = 1500
	maxLine     = 200
)

// Briefing words the live state for an agent. The remarks come before the next command.
func Briefing(b gitflow.Brief, remarks ...string) string {
	say := phrasesIn(b.Language)
	branch := clip(cmp.Or(b.Branch, "HEAD"), maxLine/3)
	head := []string{say.heading, fmt.Sprintf(say.noTicket, branch)}
	if t := b.Ticket; t != nil {
		head[1] = fmt.Sprintf(say.ticket, t.Short, t.Phase, branch, t.Title)
		if len(t.Boundary) > 0 {
			head = append(head, fmt.Sprintf(say.boundary, usertext.Some(t.Boundary)))
		}
	}
	tail := slices.Concat(say.unpushed(b), remarks, []string{fmt.Sprintf(say.next, say.nextStep(b.Gates, b.Next))})

	// Each topic gets a line before any gets a second, so that a long one cannot crowd out the rest.
	topics := say.topics(b)
	shown := make([][]string, len(topics))
	left := len(slices.Concat(topics...))
	room := maxBriefing - len(block(head)+block(tail)+fmt.Sprintf(say.more+"\n", left))
	for round := range left {
		for i, lines := range topics {
			if round >= len(lines) {
				continue
			}
			if size := len(block(lines[round : round+1])); size <= room {
				shown[i], room, left = append(shown[i], lines[round]), room-size, left-1
			}
		}
	}
	if left > 0 {
		shown = append(shown, []string{fmt.Sprintf(say.more, left)})
	}
	return block(slices.Concat(head, slices.Concat(shown...), tail))
}

// nextStep never tells an agent to approve.
func (say phrases) nextStep(gates gitflow.Gates, next string) string {
	if len(gates) > 0 && gates[0].Code == policy.ApprovalGate {
		return say.awaitApproval
	}
	return next
}

func (say phrases) unpushed(b gitflow.Brief) (lines []string) {
	if b.UnpushedCommits > 0 {
		lines = append(lines, fmt.Sprintf(say.unpushedCommits, b.UnpushedCommits))
	}
	if b.Remote.Name != "" && !b.Remote.Fetched {
		lines = append(lines, say.neverFetched)
	} else if b.Remote.Pending {
		lines = append(lines, say.unpushedTickets)
	}
	return lines
}

// topics are the lines that give way when room is short.
func (say phrases) topics(b gitflow.Brief) [][]string {
	var contract, gates, reviews, children, handoffs, held []string
	noteHandoffs := func(t *ticket.Ticket) {
		for _, h := range t.Handoffs {
			handoffs = append(handoffs, fmt.Sprintf(say.handoff, t.Short, h.To, h.As, h.Note))
		}
	}
	if b.Ticket != nil {
		if noteHandoffs(b.Ticket); b.Ticket.Contract != "" {
			contract = append(contract, fmt.Sprintf(say.contract, b.Ticket.Contract))
		}
	}
	for _, gate := range b.Gates {
		switch line := fmt.Sprintf(say.gate, gate.Message); gate.Code {
		case "children", "escalation": // these have lines of their own
		case "review", policy.PlanReviewGate:
			reviews = append(reviews, line)
		default:
			gates = append(gates, line)
		}
	}
	isChild := map[string]bool{}
	for _, child := range b.Children {
		standing := strings.TrimSuffix(string(child.Phase)+", "+child.Worktree, ", ")
		children, isChild[child.ID] = append(children, fmt.Sprintf(say.child, child.Short, standing, child.Title)), true
		noteHandoffs(child.Ticket)
	}
	for _, t := range b.Held {
		if !isChild[t.ID] {
			held = append(held, fmt.Sprintf(say.held, t.Short, t.Claim.Holder.Branch, t.Title))
		}
	}
	return [][]string{contract, gates, reviews, children, handoffs, held}
}

// block keeps each line, with whatever people wrote in it, to one short line.
func block(lines []string) string {
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(clip(usertext.Line(line), maxLine) + "\n")
	}
	return text.String()
}

func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit-len("…")], "") + "…"
}
