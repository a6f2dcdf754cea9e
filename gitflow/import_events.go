package gitflow

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"github.com/git-flowt/git-flowt/gitflow/card"
	"github.com/git-flowt/git-flowt/gitflow/importer"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
)

// bring files a record, or adds what is new in it to the ticket that an earlier import filed.
func (w *writer) bring(e *incoming, note []byte, result *Imported) {
	events, _ := ticket.Parse(note)
	t := ticket.Replay(e.note, events, nil)
	isNew := t == nil
	if isNew {
		t = ticket.Blank(e.note)
		first := e.first(result.Source)
		t.Apply(first)
		w.batch.Added[e.note] = first.Line()
		defer w.seal(e.note)
	}
	clock := t.Clock
	add := func(event *ticket.Event) {
		event.Version, event.Clock, event.By.Name = ticket.FormatVersion, t.Clock+1, cmp.Or(event.By.Name, result.Source)
		if event.ID == "" {
			event.NameAfter(result.Source)
		}
		w.add(t, event)
	}

	past := ticket.ImportsOf(events, result.Source)
	stale := e.Updated.Before(past.Updated)
	switch {
	case !past.WorkedOn && !stale:
		e.follow(t, past.Leftovers, add)
	case !e.differsFrom(past):
	case stale:
		result.Note(e.Key, "a later version was imported before; only new comments were taken")
	default:
		result.Note(e.Key, "it has changed both there and here since its import; only new comments were taken")
	}
	for _, comment := range e.newComments(events) {
		add(comment)
	}
	result.count(isNew, t.Clock > clock)
}

// differsFrom reports whether the record says anything else than what was
// imported of it. Its date cannot tell: not every tracker keeps that up.
func (e *incoming) differsFrom(past ticket.Imports) (differs bool) {
	t := ticket.Blank(e.note)
	for _, event := range past.Events {
		t.Apply(event)
	}
	e.follow(t, past.Leftovers, func(*ticket.Event) { differs = true })
	return differs
}

// follow passes on the events that make a ticket say what the record does.
// Each is made from the ticket as add has left it.
func (e *incoming) follow(t *ticket.Ticket, leftovers string, add func(*ticket.Event)) {
	author := ticket.Person{Name: e.Author}
	set := func(fields *ticket.Fields) {
		edit := t.Edit(fields)
		edit.At, edit.By, edit.Text = e.Updated, author, e.Leftovers
		add(edit)
	}
	ticked, unticked := e.ticksSince(t)
	if len(unticked) > 0 {
		// A criterion loses its tick only by leaving the list. The next edit puts it back.
		set(&ticket.Fields{Criteria: new(notIn(unticked, t.CriteriaTexts()))})
	}
	fields := e.fields(t)
	edited := e.Leftovers != leftovers || fields.Changes(t)
	if edited {
		set(fields)
	}
	if len(ticked) > 0 {
		add(&ticket.Event{Op: ticket.OpMeet, At: e.Updated, By: author, Met: ticked})
	}

	closes := e.Resolution != "" && (e.Resolution != t.Resolution || e.Reason != t.Reason)
	if closes {
		add(&ticket.Event{Op: ticket.OpClose, At: e.Closed, Resolution: e.Resolution, Text: e.Reason})
	} else if e.Resolution == "" && t.Finished() {
		add(&ticket.Event{Op: ticket.OpReopen, At: e.Updated})
	}
	if e.Archived && (edited || t.Stage != ticket.Archived) {
		add(&ticket.Event{Op: ticket.OpArchive, At: e.Closed, Card: card.Of(t, nil)})
	}
}

// fields returns the change that makes a ticket say what the record does.
func (e *incoming) fields(t *ticket.Ticket) *ticket.Fields {
	fields := &ticket.Fields{
		Key: ifChanged(t.Key, e.key), Title: ifChanged(t.Title, e.Title), Body: ifChanged(t.Body, e.Body),
		Kind: ifChanged(t.Kind, e.Kind), Priority: ifChanged(t.Priority, e.Priority), Parent: ifChanged(t.Parent, e.parent),
		AddLabels: notIn(t.Labels, e.Labels), RemoveLabels: notIn(e.Labels, t.Labels),
		Block: notIn(t.BlockedBy, e.blockers), Unblock: notIn(e.blockers, t.BlockedBy),
	}
	terms := cmp.Or(e.Terms, &importer.Terms{})
	fields.Contract, fields.Plan = ifChanged(t.Contract, terms.Contract), ifChanged(t.Plan, terms.Plan)
	fields.Analysis = ifChanged(t.Analysis, terms.Analysis)
	if !slices.Equal(t.Boundary, terms.Boundary) {
		fields.Boundary = new(append([]string{}, terms.Boundary...))
	}
	if criteria := (&ticket.Detail{Criteria: terms.Criteria}).CriteriaTexts(); !slices.Equal(t.CriteriaTexts(), criteria) {
		fields.Criteria = &criteria
	}
	return fields
}

func ifChanged[T comparable](have, want T) *T {
	if have == want {
		return nil
	}
	return &want
}

// notIn returns the wanted items that a list does not have.
func notIn(list, wanted []string) []string {
	return slices.DeleteFunc(slices.Clone(wanted), func(item string) bool { return slices.Contains(list, item) })
}

// ticksSince returns the criteria whose boxes the record has otherwise than the ticket.
func (e *incoming) ticksSince(t *ticket.Ticket) (ticked, unticked []string) {
	for _, c := range cmp.Or(e.Terms, &importer.Terms{}).Criteria {
		wasMet := slices.Contains(t.Criteria, ticket.Criterion{Text: c.Text, Met: true})
		if c.Met && !wasMet {
			ticked = append(ticked, c.Text)
		} else if wasMet && !c.Met {
			unticked = append(unticked, c.Text)
		}
	}
	return ticked, unticked
}

// newComments returns the record's comments that are not among a ticket's events.
func (e *incoming) newComments(events []*ticket.Event) (comments []*ticket.Event) {
	seen := map[string]int{}
	for _, c := range e.Comments {
		// Someone may say the same thing twice within a tick of the other tracker's clock.
		said := ticket.Digest(c.By, c.At.Format(time.RFC3339Nano), c.Text)
		seen[said]++
		id := ticket.Digest(said, strconv.Itoa(seen[said]))[:16]
		if !slices.ContainsFunc(events, func(event *ticket.Event) bool { return event.ID == id }) {
			comments = append(comments, &ticket.Event{ID: id, Op: ticket.OpComment, At: c.At, By: ticket.Person{Name: c.By}, Text: c.Text})
		}
	}
	return comments
}
