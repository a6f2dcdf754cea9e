// Package ticket holds the rules of a ticket: its events, the state they fold
// into, and what a contract must say. It does no I/O.
package ticket

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// FormatVersion is the version of the events that this build reads and writes.
const FormatVersion = 1

// maxClock keeps clocks exact in every JSON reader.
const maxClock = 1 << 53

// Op names what an event does.
type Op string

// The operations; docs/storage.md lists the fields that each one uses.
const (
	OpCreate  Op = "create"
	OpSet     Op = "set"
	OpComment Op = "comment"
	OpClaim   Op = "claim"
	OpConcede Op = "concede"
	OpRelease Op = "release"
	OpApprove Op = "approve"
	OpPair    Op = "pair"
	OpDrop    Op = "drop"
	OpVerify  Op = "verify"
	OpMeet    Op = "meet"
	OpWaive   Op = "waive"
	OpRegen   Op = "regen"
	OpReview  Op = "review"
	OpHandoff Op = "handoff"
	OpAnswer  Op = "answer"
	OpClose   Op = "close"
	OpReopen  Op = "reopen"
	OpArchive Op = "archive"
)

// Person is a git identity.
type Person struct {
	Name  string `json:"name"`
	Email string `json:"email"`
}

// Is compares by address, since people spell their names in several ways.
func (p Person) Is(other Person) bool { return strings.EqualFold(p.Email, other.Email) }

// Event is one line of a ticket's note. Once written it never changes.
type Event struct {
	Version int       `json:"v"`
	ID      string    `json:"id"`
	Clock   int64     `json:"clock"`
	At      time.Time `json:"at"`
	By      Person    `json:"by"`
	Agent   string    `json:"agent,omitempty"`
	Op      Op        `json:"op"`

	// Replaces names the events that the author saw and meant to supersede.
	Replaces   []string      `json:"replaces,omitempty"`
	Fields     *Fields       `json:"fields,omitempty"`
	Text       string        `json:"text,omitempty"`
	Holder     *Holder       `json:"holder,omitempty"`
	From       *Holder       `json:"from,omitempty"`
	Digest     string        `json:"digest,omitempty"`
	Commit     *Commit       `json:"commit,omitempty"`
	Drops      []string      `json:"drops,omitempty"`
	Tree       string        `json:"tree,omitempty"`
	Evidence   []Evidence    `json:"evidence,omitempty"`
	Artifacts  []string      `json:"artifacts,omitempty"`
	Met        []string      `json:"met,omitempty"`
	Waiver     *Waiver       `json:"waiver,omitempty"`
	Regen      *Regeneration `json:"regen,omitempty"`
	Review     *Review       `json:"review,omitempty"`
	Handoff    *Handoff      `json:"handoff,omitempty"`
	Resolution Resolution    `json:"resolution,omitempty"`
	Card       *Card         `json:"card,omitempty"`
}

// Line encodes the event as a line of a note, final newline included.
func (e *Event) Line() []byte {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false) // people read notes with stock git
	_ = encoder.Encode(e)        // every field has a JSON form
	return line.Bytes()
}

// NameAfter gives an event the id that every clone would. The name of the
// tracker that it comes from tells it from a user's.
func (e *Event) NameAfter(source string) { e.ID = source + "-" + Digest(string(e.Line()))[:12] }

func (e *Event) isFrom(source string) bool { return strings.HasPrefix(e.ID, source+"-") }

// sourceOf returns the tracker that a ticket was imported from, or "".
func sourceOf(events []*Event) string {
	if len(events) > 0 && events[0].isFrom(events[0].By.Name) {
		return events[0].By.Name
	}
	return ""
}

// Check says why the event cannot be applied, if it cannot.
func (e *Event) Check() error {
	switch complete, known := e.complete(); {
	case e.Version > FormatVersion:
		return fmt.Errorf("format version %d is from a newer git-flowt", e.Version)
	case e.Version < 1 || e.ID == "" || e.Clock < 1 || e.Clock > maxClock:
		return errors.New("no valid version, id or clock")
	case !known:
		return fmt.Errorf("operation %q is from a newer git-flowt", e.Op)
	case !complete:
		return fmt.Errorf("%s event without its data", e.Op)
	}
	return nil
}

func (e *Event) complete() (complete, known bool) {
	switch e.Op {
	case OpCreate, OpSet:
		return e.Fields != nil, true
	case OpClaim, OpRelease:
		return e.Holder != nil, true
	case OpPair:
		return e.Commit != nil && e.Commit.valid(), true
	case OpWaive:
		return e.Waiver != nil, true
	case OpRegen:
		return e.Regen != nil, true
	case OpReview:
		return e.Review != nil, true
	case OpHandoff:
		return e.Handoff != nil, true
	case OpComment, OpConcede, OpApprove, OpDrop, OpVerify, OpMeet, OpAnswer, OpClose, OpReopen, OpArchive:
		return true, true
	}
	return false, false
}

// Parse returns a note's events in the order in which they apply, each once,
// and a reason for every line that it had to skip.
func Parse(note []byte) (events []*Event, skipped []string) {
	// Sorting the lines first settles even two different lines with one id.
	lines := Lines(note)
	slices.SortFunc(lines, bytes.Compare)
	seen := make(map[string]bool, len(lines))
	for _, line := range slices.CompactFunc(lines, bytes.Equal) {
		e := new(Event)
		decodeErr := json.Unmarshal(line, e)
		switch err := e.Check(); {
		case decodeErr != nil && e.Version <= FormatVersion:
			skipped = append(skipped, "damaged line: "+decodeErr.Error())
		case err != nil:
			skipped = append(skipped, err.Error())
		case !seen[e.ID]:
			seen[e.ID] = true
			events = append(events, e)
		}
	}
	slices.SortFunc(events, compareEvents)
	return events, skipped
}

func compareEvents(a, b *Event) int {
	return cmp.Or(cmp.Compare(a.Clock, b.Clock), cmp.Compare(a.ID, b.ID))
}
