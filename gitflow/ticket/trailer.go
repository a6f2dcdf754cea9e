package ticket

import (
	"slices"
	"strings"
)

// The trailers that tie code commits and ticket commits together.
const (
	TicketTrailer = "Flowt-Ticket"
	ClosesTrailer = "Flowt-Closes"
	CommitTrailer = "Code-Commit"
)

// Named returns the ticket ids that a commit message's trailers give, and
// those among them that it closes. A trailer counts on any line of its own,
// since a squash indents it or leaves it in the middle.
func Named(message string) (ids, closes []string) {
	for line := range strings.Lines(message) {
		key, id, _ := strings.Cut(strings.TrimSpace(line), ":")
		closing := strings.EqualFold(key, ClosesTrailer)
		if !closing && !strings.EqualFold(key, TicketTrailer) {
			continue
		}
		if id = strings.ToLower(strings.TrimSpace(id)); len(id) < ShortLength || !LooksLikeID(id) {
			continue
		}
		if !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
		if closing {
			closes = append(closes, id)
		}
	}
	return ids, closes
}

// Lookup gathers what is filed under the ticket's id, or under a unique prefix
// of it, as someone who types a trailer might write it.
func (t *Ticket) Lookup(byID map[string][]string) []string {
	var found []string
	for length := len(t.Short); length <= len(t.ID); length++ {
		found = append(found, byID[t.ID[:length]]...)
	}
	return found
}
