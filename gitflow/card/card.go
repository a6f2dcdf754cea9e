// Package card distils a finished ticket into what is worth remembering of it.
// It only selects and shortens, so the same ticket always gives the same card.
package card

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/git-flowt/git-flowt/gitflow/ticket"
	"github.com/git-flowt/git-flowt/gitflow/usertext"
)

// The shares of a card's kilobyte, in bytes.
const (
	proseShare    = 600
	filesShare    = 160
	commitsShare  = 170
	evidenceShare = 110
	itemShare     = 70
)

// Of returns the card of a ticket whose commits changed the given files.
func Of(t *ticket.Ticket, files []string) *ticket.Card {
	problem, cause, decision := joined(t.Title, t.Body), joined(t.Analysis), joined(t.Plan, t.Reason)
	if t.Finished() && t.Resolution != ticket.Done {
		decision = joined(string(t.Resolution) + ": " + cmp.Or(t.Reason, "no reason was given"))
	} else if contract := joined(t.Contract); contract != "" {
		decision = joined(decision, "Contract: "+contract)
	}
	share(proseShare, &problem, &cause, &decision)

	commits := make([]string, len(t.Commits))
	for i, commit := range t.Commits {
		commits[i] = fmt.Sprintf("%.12s %s", commit.Hash, commit.Subject)
	}
	// The commits matter more than what they were called.
	if len(commits) > 2 && len(strings.Join(commits, `","`)) >= commitsShare-len(`"",`) {
		for i := range commits {
			commits[i] = commits[i][:12]
		}
	}
	return &ticket.Card{
		Problem: problem, Cause: cause, Decision: decision,
		Files: fit(files, filesShare), Commits: fit(commits, commitsShare), Evidence: fit(evidence(t), evidenceShare),
	}
}

func evidence(t *ticket.Ticket) (lines []string) {
	for _, e := range t.Evidence {
		outcome := "passed"
		if e.ExitCode != 0 {
			outcome = fmt.Sprintf("failed (exit %d)", e.ExitCode)
		}
		if e.Extra {
			lines = append(lines, outcome+": "+e.Command)
		} else {
			lines = append(lines, e.Check+" "+outcome+": "+e.Command)
		}
	}
	for _, w := range t.Waivers {
		lines = append(lines, w.Rule+" waived: "+w.Reason)
	}
	return lines
}

// joined puts texts on one line, as sentences, without Markdown's headings.
func joined(texts ...string) string {
	var line string
	for _, text := range texts {
		var kept strings.Builder
		for row := range strings.Lines(text) {
			if !strings.HasPrefix(strings.TrimLeft(row, "#"), " ") || row[0] != '#' {
				kept.WriteString(row)
			}
		}
		if text = usertext.Line(cmp.Or(kept.String(), text)); text != "" && line != "" {
			text = strings.TrimSuffix(line, ".") + ". " + text
		}
		line = cmp.Or(text, line)
	}
	return line
}

// share shortens texts to fit a size together. What a short one leaves goes to the longer ones.
func share(size int, texts ...*string) {
	slices.SortStableFunc(texts, func(a, b *string) int { return len(*a) - len(*b) })
	for i, text := range texts {
		*text = shorten(*text, size/(len(texts)-i))
		size -= len(*text)
	}
}

// shorten cuts a text to a size, between words where it has any.
func shorten(text string, size int) string {
	const ellipsis = "…"
	if len(text) <= size {
		return text
	}
	end := size - len(ellipsis)
	for !utf8.RuneStart(text[end]) {
		end--
	}
	if space := strings.LastIndexByte(text[:end+1], ' '); space > end*3/4 {
		end = space
	}
	return text[:end] + ellipsis
}

// fit keeps the first items, as many as a size has room for, and counts the rest.
func fit(items []string, size int) []string {
	kept := []string{}
	for i, item := range items {
		item = shorten(usertext.Line(item), itemShare)
		if size -= len(item) + len(`"",`); size < 0 {
			return append(kept, fmt.Sprintf("and %d more", len(items)-i))
		}
		kept = append(kept, item)
	}
	return kept
}
