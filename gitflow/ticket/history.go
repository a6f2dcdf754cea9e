package ticket

import (
	"slices"
	"time"
)

// Entry is one event of a ticket's history, with what it did.
type Entry struct {
	*Event
	Changes []Change `json:"changes,omitempty"`
	// Lost is set where a concurrent claim or edit prevailed over this one.
	Lost []Loss `json:"lost,omitempty"`
}

// Change is a field's value before and after an event.
type Change struct {
	Field  string `json:"field"`
	Before string `json:"before"`
	After  string `json:"after"`
}

// History returns a note's events, oldest first.
func History(key string, note []byte) []Entry {
	events, _ := Parse(note)
	entries := make([]Entry, 0, len(events))
	before := Blank(key).Values()
	t := Replay(key, events, func(e *Event, t *Ticket) {
		if e.Op == OpCreate && e.At.IsZero() {
			return // a seed, which only gives the ticket its id
		}
		entry := Entry{Event: e}
		if e.Fields != nil {
			after := t.Values()
			for i, v := range after {
				if v.Text != before[i].Text {
					entry.Changes = append(entry.Changes, Change{Field: v.Field, Before: before[i].Text, After: v.Text})
				}
			}
			before = after
		}
		entries = append(entries, entry)
	})
	if t == nil {
		return entries
	}
	for _, loss := range t.Losses {
		i := slices.IndexFunc(entries, func(e Entry) bool { return e.ID == loss.Event })
		entries[i].Lost = append(entries[i].Lost, loss)
	}
	return entries
}

// Imports is the part of a ticket's history that another tracker made.
type Imports struct {
	Events    []*Event  // those that count, but for comments
	Updated   time.Time // of the newest version among them
	Leftovers string    // of the version that was imported last
	WorkedOn  bool      // someone here has done more than comment

	followsWork bool // one of Events applies after such work
}

// ImportsOf picks a tracker's part out of a ticket's events.
func ImportsOf(events []*Event, source string) (past Imports) {
	for _, e := range settled(events, source) {
		if e.Op == OpComment || e.Op == OpConcede {
			continue
		}
		if !e.isFrom(source) {
			past.WorkedOn = true
			continue
		}
		past.Events, past.followsWork = append(past.Events, e), past.WorkedOn
		if e.Op == OpSet {
			past.Leftovers = e.Text
		}
		if e.Op != OpCreate && e.At.After(past.Updated) {
			past.Updated = e.At
		}
	}
	return past
}
