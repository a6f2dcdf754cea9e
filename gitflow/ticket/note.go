package ticket

import (
	"bytes"
	"cmp"
	"slices"
)

// Lines returns a note's lines without their ends, leaving out blank ones.
func Lines(note []byte) [][]byte {
	var lines [][]byte
	for line := range bytes.Lines(bytes.TrimPrefix(note, []byte("\uFEFF"))) {
		if line = bytes.TrimRight(line, " \t\r\n"); len(line) > 0 {
			lines = append(lines, line)
		}
	}
	return lines
}

// Union returns note, byte for byte, followed by the lines that only the
// others have. It is the whole of merging: no line is ever dropped.
func Union(note []byte, others ...[]byte) []byte {
	have := map[string]bool{}
	for _, line := range Lines(note) {
		have[string(line)] = true
	}
	merged := slices.Clip(note)
	for _, other := range others {
		for _, line := range Lines(other) {
			if have[string(line)] {
				continue
			}
			have[string(line)] = true
			if len(merged) > 0 && merged[len(merged)-1] != '\n' {
				merged = append(merged, '\n')
			}
			merged = append(append(merged, line...), '\n')
		}
	}
	return merged
}

// Concessions returns the lines that a merge of this clone's note with the
// remote's needs besides their union.
func Concessions(ours, published []byte) []byte {
	ourEvents, _ := Parse(ours)
	theirEvents, _ := Parse(published)
	return append(concedeClaims(ourEvents, theirEvents), concedeImports(ourEvents, theirEvents)...)
}

// concedeClaims withdraws unpublished claims when someone else got there first.
// So a claim that has been pushed never loses to one that arrives later.
func concedeClaims(ourEvents, theirEvents []*Event) []byte {
	winner := Replay("", theirEvents, nil)
	if winner == nil || winner.Holder() == nil {
		return nil
	}
	if has(ourEvents, winner.Claim.Event) {
		return nil // whatever we did, we did knowing of that claim
	}
	var lines []byte
	for _, e := range ourEvents {
		lostClaim := e.Op == OpClaim && !e.Holder.Is(winner.Claim.Holder)
		// A ticket that was never ours is not ours to close.
		if (lostClaim || e.Op == OpClose && lines != nil) && !has(theirEvents, e.ID) {
			// Made from the event alone, so conceding twice gives the same line.
			concession := Event{
				Version: FormatVersion, ID: e.ID + "-conceded", Clock: e.Clock, At: e.At, By: e.By,
				Op: OpConcede, Replaces: []string{e.ID},
			}
			lines = append(lines, concession.Line()...)
		}
	}
	return lines
}

// Settlement returns the line, if one is needed, that makes the union of two
// notes say what the later of their imports does.
func Settlement(a, b []byte) []byte {
	aEvents, _ := Parse(a)
	bEvents, _ := Parse(b)
	return concedeImports(aEvents, bEvents)
}

// concedeImports keeps the imported events of one side and withdraws the rest.
// Each says only what changed since the import before it, so a mix of two
// sides' events would be a version that the other tracker never had.
func concedeImports(a, b []*Event) []byte {
	source := sourceOf(a)
	if source == "" || !hasMoreThanComments(a, b) || !hasMoreThanComments(b, a) {
		return nil
	}
	union := slices.Concat(a, lacking(a, b))
	slices.SortFunc(union, compareEvents)
	ofA, ofB, mixed := ImportsOf(a, source), ImportsOf(b, source), ImportsOf(union, source)
	later := slices.MaxFunc([]Imports{ofA, ofB}, compareImports)
	undoesWork := mixed.followsWork && compareImports(ofA, ofB) != 0
	if compareImports(mixed, later) == 0 && !undoesWork {
		return nil
	}
	settlement := Event{Version: FormatVersion, Clock: union[len(union)-1].Clock + 1, At: later.Updated, By: Person{Name: source}, Op: OpConcede}
	for _, e := range lacking(later.Events, union) {
		if e.isFrom(source) && e.Op != OpConcede {
			settlement.Replaces = append(settlement.Replaces, e.ID)
		}
	}
	settlement.NameAfter(source)
	return settlement.Line()
}

// compareImports puts the later version last. Not every tracker dates each
// change, so the one that took more events is next, and ids leave no tie.
func compareImports(a, b Imports) int {
	return cmp.Or(a.Updated.Compare(b.Updated), len(a.Events)-len(b.Events), slices.CompareFunc(a.Events, b.Events, compareEvents))
}

func hasMoreThanComments(events, others []*Event) bool {
	return slices.ContainsFunc(lacking(others, events), func(e *Event) bool { return e.Op != OpComment })
}

// lacking returns the others that are not among the events.
func lacking(events, others []*Event) []*Event {
	known := make(map[string]bool, len(events))
	for _, e := range events {
		known[e.ID] = true
	}
	return slices.DeleteFunc(slices.Clone(others), func(e *Event) bool { return known[e.ID] })
}

func has(events []*Event, id string) bool {
	return slices.ContainsFunc(events, func(e *Event) bool { return e.ID == id })
}
