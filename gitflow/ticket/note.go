package ticket

import (
	"bytes"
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

// Concessions returns the lines that withdraw this clone's unpublished claims
// when the remote's note shows that someone else got there first. So a claim
// that has been pushed never loses to one that arrives later.
func Concessions(ours, published []byte) []byte {
	theirEvents, _ := Parse(published)
	winner := Replay("", theirEvents, nil)
	if winner == nil || winner.Holder() == nil {
		return nil
	}
	ourEvents, _ := Parse(ours)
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

func has(events []*Event, id string) bool {
	return slices.ContainsFunc(events, func(e *Event) bool { return e.ID == id })
}
