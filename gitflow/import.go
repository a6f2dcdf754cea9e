package gitflow

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/git-flowt/git-flowt/gitflow/card"
	"github.com/git-flowt/git-flowt/gitflow/importer"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
	"github.com/git-flowt/git-flowt/gitflow/usertext"
)

// importStep bounds how many stored notes an import holds at once.
const importStep = 2000

// ImportOptions say how an import runs.
type ImportOptions struct {
	DryRun   bool
	Progress importer.Progress
}

// Imported is what an import did or, in a dry run, would do.
type Imported struct {
	Source                      string
	DryRun                      bool
	Created, Updated, Unchanged int
	importer.Report
}

func (i *Imported) count(isNew, changed bool) {
	switch {
	case isNew:
		i.Created++
	case changed:
		i.Updated++
	default:
		i.Unchanged++
	}
}

// runImport stores the lines that gather makes, in one write. They are made
// beforehand, so that other writers do not wait for that: an import has no gate,
// and its lines merge with theirs as another clone's would.
func (f *Flow) runImport(ctx context.Context, source string, options ImportOptions, gather func(*writer, *Imported) error) (Imported, error) {
	result, gathered := Imported{Source: source, DryRun: options.DryRun}, f.newWriter()
	f.warnIfNeverFetched(ctx)
	if err := cmp.Or(gather(gathered, &result), gathered.err); err != nil || options.DryRun || result.Created+result.Updated == 0 {
		return result, err
	}
	return result, f.write(ctx, func(w *writer) error {
		w.batch, w.ops = gathered.batch, []string{"import"}
		w.subject = usertext.Count(result.Created+result.Updated, "ticket") + " from " + source
		return nil
	})
}

// Import files another tracker's records, all or nothing, and uses them up.
// Their events are made from the input alone, so a second import, here or in
// another clone, makes the same lines and adds nothing.
func (f *Flow) Import(ctx context.Context, in *importer.Input, options ImportOptions) (Imported, error) {
	return f.runImport(ctx, in.Source, options, func(w *writer, result *Imported) error {
		result.Report = in.Report
		entries, err := f.identify(ctx, in, result)
		if in.Records = nil; err != nil {
			return err
		}
		return inSteps(entries, options, func(some []*incoming) error {
			keys := make([]string, len(some))
			for i, e := range some {
				keys[i] = e.note
			}
			stored, err := f.Store.Notes(ctx, keys...)
			for _, e := range some {
				w.bring(e, stored[e.note], result)
			}
			return err
		})
	})
}

// inSteps works through a list and lets go of each part once it is done, so
// that the input and the lines made of it are never both in memory.
func inSteps[T any](items []T, options ImportOptions, step func([]T) error) error {
	var done int
	for some := range slices.Chunk(items, importStep) {
		if err := step(some); err != nil {
			return err
		}
		clear(some)
		if done += len(some); options.Progress != nil {
			options.Progress("Importing tickets", done, len(items))
		}
	}
	return nil
}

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
	author, clock := cmp.Or(e.Author, result.Source), t.Clock
	add := func(event *ticket.Event, at time.Time, by string, identity ...string) {
		// Imported events have no address, which tells them from a user's.
		event.Version, event.Clock, event.At, event.By = ticket.FormatVersion, t.Clock+1, at, ticket.Person{Name: by}
		if identity == nil {
			identity = []string{string(event.Line())}
		}
		event.ID = ticket.Digest(identity...)[:16]
		w.add(t, event)
	}

	switch past := pastOf(events); {
	case !past.workedOn && !e.Updated.Before(past.updated):
		if fields := e.fields(t); isNew || e.Leftovers != past.leftovers || fields.Changes(t) {
			edit := t.Edit(fields)
			edit.Text = e.Leftovers
			add(edit, e.Updated, author)
		}
		if met := e.newlyMet(t); len(met) > 0 {
			add(&ticket.Event{Op: ticket.OpMeet, Met: met}, e.Updated, author)
		}
		for _, event := range e.ends(t) {
			if event.Op == ticket.OpArchive {
				event.Card = card.Of(t, nil)
			}
			add(event, e.Closed, result.Source)
		}
	case e.Updated.After(past.updated):
		result.Note(e.Key, "it has changed both there and here since its import; only new comments were taken")
	}
	seen := map[string]int{}
	for _, c := range e.Comments {
		// Someone may say the same thing twice within a tick of the other tracker's clock.
		said := ticket.Digest(c.By, c.At.Format(time.RFC3339Nano), c.Text)
		seen[said]++
		identity := []string{said, strconv.Itoa(seen[said])}
		if id := ticket.Digest(identity...)[:16]; !slices.ContainsFunc(events, func(e *ticket.Event) bool { return e.ID == id }) {
			add(&ticket.Event{Op: ticket.OpComment, Text: c.Text}, c.At, cmp.Or(c.By, result.Source), identity...)
		}
	}
	result.count(isNew, t.Clock > clock)
}

// seal makes a new note of the lines added under a key. Its first version and
// the whole share their bytes, which halves what a large import holds.
func (w *writer) seal(key string) {
	note := bytes.Clone(w.batch.Added[key])
	w.batch.Created[key], w.batch.Added[key] = note[:bytes.IndexByte(note, '\n')+1], note
}

// importedPast is what has happened to a ticket since it was first imported.
type importedPast struct {
	updated   time.Time // of the newest version that was imported
	leftovers string    // likewise
	workedOn  bool      // someone here has done more than comment
}

func pastOf(events []*ticket.Event) (past importedPast) {
	for _, e := range events {
		switch {
		case e.Op == ticket.OpComment || e.Op == ticket.OpCreate:
		case e.By.Email != "":
			past.workedOn = true
		case e.Op == ticket.OpSet:
			past.updated, past.leftovers = e.At, e.Text
		case e.At.After(past.updated):
			past.updated = e.At
		}
	}
	return past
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

func (e *incoming) newlyMet(t *ticket.Ticket) (texts []string) {
	for _, c := range cmp.Or(e.Terms, &importer.Terms{}).Criteria {
		if c.Met && !slices.Contains(t.Criteria, c) {
			texts = append(texts, c.Text)
		}
	}
	return texts
}

// ends returns the events that leave a ticket as finished or unfinished as the record.
func (e *incoming) ends(t *ticket.Ticket) (events []*ticket.Event) {
	closes := e.Resolution != "" && (e.Resolution != t.Resolution || e.Reason != t.Reason)
	if e.Resolution == "" && t.Finished() {
		events = append(events, &ticket.Event{Op: ticket.OpReopen})
	} else if closes {
		events = append(events, &ticket.Event{Op: ticket.OpClose, Resolution: e.Resolution, Text: e.Reason})
	}
	if e.Archived && (closes || t.Stage != ticket.Archived) {
		events = append(events, &ticket.Event{Op: ticket.OpArchive})
	}
	return events
}
