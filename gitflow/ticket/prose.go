package ticket

import "slices"

// Gist returns the texts that say what a ticket is about and why it went as it did.
func (t *Ticket) Gist() []string {
	return slices.Concat([]string{t.Analysis, t.Reason, t.Contract, t.Plan}, t.Labels)
}

// Prose returns all else that was written on a ticket, but for its title.
func (t *Ticket) Prose() []string {
	texts := slices.Concat([]string{t.Body}, t.CriteriaTexts(), t.Boundary)
	for _, comment := range t.Comments {
		texts = append(texts, comment.Text)
	}
	for _, commit := range t.Commits {
		texts = append(texts, commit.Hash+" "+commit.Subject)
	}
	for _, review := range t.Reviews {
		texts = append(texts, review.Note)
	}
	for _, handoff := range t.Handoffs {
		texts = append(texts, handoff.Note)
	}
	for _, waiver := range t.Waivers {
		texts = append(texts, waiver.Reason)
	}
	if t.Card != nil {
		// The rest of a card repeats the ticket.
		texts = slices.Concat(texts, t.Card.Files, t.Card.Evidence)
	}
	return texts
}
