package ticket

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Fold returns the ticket that a note holds, or nil if it is some other note.
// Neither the order nor the repetition of lines changes the result.
func Fold(key string, note []byte) *Ticket {
	events, skipped := Parse(note)
	t := Replay(key, events, nil)
	if t != nil {
		t.Skipped = skipped
	}
	return t
}

// Blank returns a ticket to which no event has been applied.
func Blank(key string) *Ticket {
	t := &Ticket{Summary: Summary{
		Note: key, ID: key[:min(len(key), IDLength)], Kind: Feature, Priority: DefaultPriority, Risk: Low, Stage: Open,
	}}
	t.Short = t.ID[:min(len(t.ID), ShortLength)]
	return t
}

// Replay applies events in their order and shows the ticket to watch, if there
// is one, after each. It returns nil unless one of them creates the ticket.
func Replay(key string, events []*Event, watch func(*Event, *Ticket)) *Ticket {
	if !slices.ContainsFunc(events, func(e *Event) bool { return e.Op == OpCreate }) {
		return nil
	}
	events = settled(events, sourceOf(events))
	replaced := map[string]bool{}
	for _, e := range events {
		for _, id := range e.Replaces {
			replaced[id] = true
		}
	}
	t := Blank(key)
	var conceded []*Event
	for _, e := range events {
		switch {
		case e.Op == OpClaim && replaced[e.ID]:
			conceded = append(conceded, e)
		case e.Op != OpClose || !replaced[e.ID]:
			t.Apply(e)
		}
		if watch != nil {
			watch(e, t)
		}
	}
	for _, e := range conceded {
		winner := "an earlier claim"
		if t.Claim != nil {
			winner = t.Claim.Holder.String()
		}
		t.loseClaim(e.ID, *e.Holder, winner)
	}
	t.Losses = append(t.Losses, overridden(events, replaced)...)
	return t
}

// settled returns the events that count once a merge has chosen among imports.
// The last choice stands. The imports that it leaves come first, so that none
// undoes what someone did without knowing of it.
func settled(events []*Event, source string) []*Event {
	var choice *Event
	for _, e := range events {
		if e.Op == OpConcede && e.isFrom(source) {
			choice = e
		}
	}
	if choice == nil {
		return events
	}
	var imported, others []*Event
	for _, e := range events {
		if !e.isFrom(source) {
			others = append(others, e)
		} else if e == choice || e.Op != OpConcede && !slices.Contains(choice.Replaces, e.ID) {
			imported = append(imported, e)
		}
	}
	return append(imported, others...)
}

// overridden finds the edits that lost to one made without knowing of them.
func overridden(events []*Event, replaced map[string]bool) []Loss {
	type edit struct{ by, text string }
	winners := map[string]edit{}
	var losses []Loss
	for _, e := range slices.Backward(events) {
		if e.Op != OpSet {
			continue
		}
		for _, v := range e.Fields.Values() {
			winner, later := winners[v.Field]
			switch {
			case !later:
				winners[v.Field] = edit{e.By.Name, v.Text}
			case winner.text != v.Text && !replaced[editID(e, v.Field)]:
				losses = append(losses, Loss{Event: e.ID, By: e.By, Field: v.Field, To: winner.by})
			}
		}
	}
	return losses
}

// editID names one field's part of an event, as Replaces lists it.
func editID(e *Event, field string) string { return e.ID + ":" + field }

func isEditOf(field string) func(id string) bool {
	return func(id string) bool { return strings.HasSuffix(id, ":"+field) }
}

// Edit returns the event that makes a change, knowing the ticket as it is.
func (t *Ticket) Edit(f *Fields) *Event {
	e := &Event{Op: OpSet, Fields: f}
	for _, v := range f.Values() {
		if i := slices.IndexFunc(t.LastEdits, isEditOf(v.Field)); i >= 0 {
			e.Replaces = append(e.Replaces, t.LastEdits[i])
		}
	}
	return e
}

// Apply brings the ticket past one more event, which must pass Check.
func (t *Ticket) Apply(e *Event) {
	t.Clock = max(t.Clock, e.Clock)
	if e.At.After(t.UpdatedAt) {
		t.UpdatedAt = e.At
	}
	switch e.Op {
	case OpCreate:
		// One without a time is a seed, which lets several clones arrive at one id.
		if t.CreatedAt.IsZero() {
			t.CreatedAt = e.At
			e.Fields.applyTo(t)
		}
	case OpSet:
		t.set(e)
	case OpComment:
		t.Comments = append(t.Comments, Comment{By: e.By.Name, At: e.At, Text: e.Text})
	case OpClaim:
		t.claim(e)
	case OpConcede: // Replay leaves out the event that it names
	case OpRelease:
		if holder := t.Holder(); holder != nil && holder.Is(*e.Holder) {
			t.Claim, t.Stage = nil, Open
		}
	case OpApprove:
		approval := Approval{By: e.By.Name, At: e.At, Digest: e.Digest}
		if e.Digest == t.ContractDigest() {
			approval.Boundary = t.Boundary
		}
		t.Approvals = append(t.Approvals, approval)
		t.checkApproval()
	case OpPair:
		t.pair(e)
	case OpDrop:
		t.drop(e.Drops)
	case OpVerify:
		t.verify(e)
	case OpMeet:
		for i, c := range t.Criteria {
			t.Criteria[i].Met = c.Met || slices.Contains(e.Met, c.Text)
		}
	case OpWaive:
		waiver := *e.Waiver
		waiver.By = e.By.Name
		t.Waivers = append(t.Waivers, waiver)
	case OpRegen:
		t.Regenerations = append(t.Regenerations, *e.Regen)
	case OpReview:
		review := *e.Review
		review.By = e.By.Name
		t.Reviews = append(slices.DeleteFunc(t.Reviews, func(r Review) bool { return r.Role == review.Role && r.Of == review.Of }), review)
	case OpHandoff:
		handoff := *e.Handoff
		handoff.ID, handoff.By, handoff.At = e.ID, e.By.Name, e.At
		t.Handoffs = append(t.Handoffs, handoff)
	case OpAnswer:
		t.Handoffs = slices.DeleteFunc(t.Handoffs, func(h Handoff) bool { return slices.Contains(e.Replaces, h.ID) })
	case OpClose:
		t.Stage, t.Resolution, t.Reason, t.ClosedAt = Closed, cmp.Or(e.Resolution, Done), e.Text, e.At
	case OpReopen:
		if t.Finished() {
			t.Stage, t.Resolution, t.Reason, t.ClosedAt, t.Claim, t.Card = Open, "", "", time.Time{}, nil, nil
		}
	case OpArchive:
		if t.Finished() {
			t.Stage, t.Card = Archived, e.Card
		}
	}
}

func (t *Ticket) set(e *Event) {
	t.ShedKinds = shed(t.ShedKinds, t.Kind, e.Fields.Kind, e.Agent != "")
	t.ShedRisks = shed(t.ShedRisks, t.Risk, e.Fields.Risk, e.Agent != "")
	e.Fields.applyTo(t)
	for _, v := range e.Fields.Values() {
		t.LastEdits = append(slices.DeleteFunc(t.LastEdits, isEditOf(v.Field)), editID(e, v.Field))
	}
	t.checkApproval()
}

// shed remembers a value that an agent replaces, until a person sets one.
func shed[T comparable](earlier []T, current T, next *T, byAgent bool) []T {
	switch {
	case next == nil:
		return earlier
	case byAgent:
		return with(earlier, []T{current})
	}
	return nil
}

// claim gives the ticket to the first claimant. A later one must name the
// holder that it takes over from.
func (t *Ticket) claim(e *Event) {
	if t.Claim != nil && !t.Claim.Holder.Is(*e.Holder) {
		if e.From == nil || !t.Claim.Holder.Is(*e.From) {
			t.loseClaim(e.ID, *e.Holder, t.Claim.Holder.String())
			return
		}
		if e.Text != Moved {
			t.loseClaim(t.Claim.Event, t.Claim.Holder, e.Holder.String())
		}
	}
	t.Claim = &Claim{Holder: *e.Holder, Event: e.ID, Clock: e.Clock}
	if !t.Finished() {
		t.Stage = Plan
	}
}

// Moved is the text of a claim that its own holder takes to another branch.
const Moved = "moved"

func (t *Ticket) loseClaim(event string, loser Holder, winner string) {
	t.Losses = append(t.Losses, Loss{Event: event, By: loser.Person, Branch: loser.Branch, To: winner})
}

func (t *Ticket) drop(hashes []string) {
	t.Commits = slices.DeleteFunc(t.Commits, func(c Commit) bool { return slices.Contains(hashes, c.Hash) })
	t.Superseded = with(t.Superseded, hashes)
}

func (t *Ticket) pair(e *Event) {
	t.drop(e.Drops)
	if !t.HasCommit(e.Commit.Hash) {
		t.Commits = append(t.Commits, *e.Commit)
	}
	if e.Commit.Tree != t.Verified {
		t.Verified = ""
	}
}

func (t *Ticket) verify(e *Event) {
	t.Evidence = append(slices.DeleteFunc(t.Evidence, func(old Evidence) bool {
		// Nothing can rerun an extra check, so one that failed or went stale makes way.
		return old.Extra && !old.Proves(e.Tree) || slices.ContainsFunc(e.Evidence, func(n Evidence) bool { return n.Check == old.Check })
	}), e.Evidence...)
	t.Artifacts = with(t.Artifacts, e.Artifacts)
	t.Verified = e.Tree
	if slices.ContainsFunc(t.Evidence, func(ev Evidence) bool { return ev.Tree == e.Tree && ev.ExitCode != 0 }) {
		t.Verified = ""
	}
}

// ContractDigest stands for the boundary, contract and plan as they now read.
func (t *Ticket) ContractDigest() string {
	parts := append([]string{t.Contract, t.Plan}, t.Boundary...)
	return Digest(parts...)
}

// Digest is a short, stable name for a sequence of texts.
func Digest(parts ...string) string {
	sum := sha256.New()
	for _, part := range parts {
		fmt.Fprintf(sum, "%d:%s", len(part), part)
	}
	return hex.EncodeToString(sum.Sum(nil)[:16])
}

func (t *Ticket) checkApproval() {
	if len(t.Approvals) > 0 {
		digest := t.ContractDigest()
		t.Approved = slices.ContainsFunc(t.Approvals, func(a Approval) bool { return a.Digest == digest })
	}
}
