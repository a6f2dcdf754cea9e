package gitflow

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/git-flowt/git-flowt/gitflow/ticket"
	"github.com/git-flowt/git-flowt/gitflow/usertext"
)

// writer gathers the events of one write.
type writer struct {
	flow    *Flow
	batch   Batch
	subject string
	ops     []string
	commits []string
	err     error
}

func (f *Flow) newWriter() *writer {
	return &writer{flow: f, batch: Batch{Created: map[string][]byte{}, Added: map[string][]byte{}}}
}

// write stores the events that decide records, all or none. When another
// writer gets in first, decide runs again, so every gate in it sees the state
// that its events will follow.
func (f *Flow) write(ctx context.Context, decide func(*writer) error) error {
	if _, err := f.Project(); err != nil {
		return err
	}
	return f.Store.Write(ctx, func() (Batch, error) {
		w := f.newWriter()
		if err := decide(w); err != nil || w.subject == "" {
			return Batch{}, err
		}
		if w.err != nil {
			return Batch{}, w.err
		}
		w.batch.Message = strings.Join(w.ops, ", ") + " " + w.subject
		if len(w.commits) > 0 {
			w.batch.Message += "\n\n" + strings.Join(w.commits, "\n")
		}
		return w.batch, f.Repo.CheckIdentity(ctx)
	})
}

// change is write for one named ticket, which it returns as it then stands.
func (f *Flow) change(ctx context.Context, name string, decide func(*writer, *ticket.Ticket) error) (*ticket.Ticket, error) {
	var id string
	err := f.write(ctx, func(w *writer) error {
		t, err := f.Resolve(ctx, name)
		if err != nil {
			return err
		}
		id = t.ID
		if _, err := f.PolicyOf(t); err != nil {
			return err
		}
		return decide(w, t)
	})
	if err != nil {
		return nil, err
	}
	return f.described(ctx, id)
}

// stamp makes an event the caller's next one on a ticket.
func (f *Flow) stamp(e *ticket.Event, after int64) *ticket.Event {
	nonce := make([]byte, 8)
	_, _ = rand.Read(nonce) // it never fails
	e.Version, e.ID, e.Clock = ticket.FormatVersion, hex.EncodeToString(nonce), max(e.Clock, after+1)
	e.At, e.By, e.Agent = time.Now().UTC().Truncate(time.Millisecond), f.Me(), f.Agent
	return e
}

// draft returns the ticket that a first event makes, whether or not it is stored.
func (f *Flow) draft(first *ticket.Event) *ticket.Ticket {
	t := ticket.Blank(f.Repo.BlobID(first.Line()))
	t.Apply(first)
	return t
}

// create files a ticket.
func (w *writer) create(fields *ticket.Fields) *ticket.Ticket {
	return w.adopt(w.flow.stamp(&ticket.Event{Op: ticket.OpCreate, Fields: fields}, 0))
}

// adopt files the ticket whose first event was made beforehand.
func (w *writer) adopt(first *ticket.Event) *ticket.Ticket {
	t := w.flow.draft(first)
	w.batch.Created[t.Note] = first.Line()
	w.mention(t, first)
	return t
}

// record adds an event to a ticket, and applies it to t.
func (w *writer) record(t *ticket.Ticket, e *ticket.Event) { w.add(t, w.flow.stamp(e, t.Clock)) }

// add is record for an event that has its id, clock, time and author already.
func (w *writer) add(t *ticket.Ticket, e *ticket.Event) {
	if err := e.Check(); err != nil {
		w.err = fmt.Errorf("ticket %s cannot take this event: %w", t.Short, err)
		return
	}
	t.Apply(e)
	w.batch.Added[t.Note] = append(w.batch.Added[t.Note], e.Line()...)
	w.mention(t, e)
	if e.Op == ticket.OpPair {
		w.annotate(e.Commit.Hash, t)
		w.commits = append(w.commits, ticket.CommitTrailer+": "+e.Commit.Hash)
	}
}

// annotate writes the note on a code commit, for people who read `git log --notes=flowt`.
func (w *writer) annotate(hash string, t *ticket.Ticket) {
	w.batch.Added[hash] = fmt.Appendf(w.batch.Added[hash], "Ticket %s: %s\n", t.ID, usertext.Line(t.Title))
}

// mention notes an event for the ticket commit's message, which names the first ticket.
func (w *writer) mention(t *ticket.Ticket, e *ticket.Event) {
	if w.subject == "" {
		w.subject = fmt.Sprintf("%s: %.60s", t.ID, usertext.Line(t.Title))
	}
	if !slices.Contains(w.ops, string(e.Op)) {
		w.ops = append(w.ops, string(e.Op))
	}
}
