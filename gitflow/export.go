package gitflow

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow/importer"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
)

// Export passes on every ticket with all its lines, readable or not, in the order of their ids.
func (f *Flow) Export(ctx context.Context, visit func(importer.Exported) error) error {
	f.warnIfNeverFetched()
	return f.Store.EachNote(ctx, func(key string, note []byte) error {
		lines := ticket.Lines(ticket.Union(nil, note))
		if !importer.HoldsEvents(lines) {
			return nil
		}
		// Other tools sort a note's lines when they merge it.
		if first := slices.IndexFunc(lines, func(line []byte) bool { return f.Repo.BlobID(withLineEnd(line)) == key }); first > 0 {
			lines = slices.Concat(lines[first:first+1], lines[:first], lines[first+1:])
		}
		return visit(importer.Exported{ID: key[:ticket.IDLength], Lines: lines})
	})
}

func (f *Flow) warnIfNeverFetched() {
	if remote := f.Store.Unfetched(); remote != "" {
		f.Warn("this clone has never fetched tickets from " + remote + "; to get them: git flowt sync")
	}
}

func withLineEnd(line []byte) []byte { return append(slices.Clip(line), '\n') }

// Restore adds what this repository lacks of an export, all or nothing, and uses it up.
func (f *Flow) Restore(ctx context.Context, tickets []importer.Exported, options ImportOptions) (Imported, error) {
	return f.runImport(ctx, "flowt", options, func(w *writer, result *Imported) error {
		taken, err := f.Store.Keys(ctx)
		if err != nil {
			return err
		}
		return inSteps(tickets, options, func(some []importer.Exported) error { return f.restore(ctx, w, some, taken, result) })
	})
}

func (f *Flow) restore(ctx context.Context, w *writer, tickets []importer.Exported, taken map[string]string, result *Imported) error {
	keys, err := f.keysOf(ctx, tickets, result)
	if err != nil {
		return err
	}
	stored, err := f.Store.Notes(ctx, keys...)
	if err != nil {
		return err
	}
	for i, e := range tickets {
		key := keys[i]
		before := ticket.Union(stored[key], w.batch.Added[key])
		exported := bytes.Join(e.Lines, []byte("\n"))
		note := ticket.Union(before, exported)
		if len(before) > 0 && len(note) > len(before) {
			note = ticket.Union(note, ticket.Settlement(before, exported))
		}
		added := note[len(before):]
		if result.count(len(before) == 0, len(added) > 0); len(added) == 0 {
			continue
		}
		if w.batch.Added[key] = append(w.batch.Added[key], added...); len(before) == 0 {
			w.seal(key)
		}
		t := ticket.Fold(key, note)
		if t == nil || len(t.Skipped) > 0 {
			result.Note(e.ID, "some lines cannot be read by this git-flowt; they are kept as they are")
		}
		if t == nil {
			continue
		}
		if holder := taken[strings.ToLower(t.Key)]; holder != "" && holder != t.ID {
			result.Note(t.ID, "another ticket here has the same key, so name these by id")
		}
		for _, hash := range t.Hashes() {
			if len(hash) == len(key) && bytes.Contains(added, []byte(hash)) {
				w.annotate(hash, t)
			}
		}
	}
	return nil
}

// keysOf returns the key of each exported ticket's note.
func (f *Flow) keysOf(ctx context.Context, tickets []importer.Exported, result *Imported) ([]string, error) {
	keys, unhashed := make([]string, len(tickets)), []string{}
	for i, e := range tickets {
		if keys[i] = f.hashOf(e); !strings.HasPrefix(keys[i], e.ID) {
			unhashed = append(unhashed, e.ID)
		}
	}
	known, err := f.Store.Find(ctx, Query{IDs: unhashed, Order: AnyOrder})
	for i, e := range tickets {
		if strings.HasPrefix(keys[i], e.ID) {
			continue
		}
		// Trailers and other tickets name it, so the id stays, and never stands for two notes.
		if j := slices.IndexFunc(known, func(t *ticket.Ticket) bool { return t.ID == e.ID }); j >= 0 {
			keys[i] = known[j].Note
		} else {
			keys[i] = e.ID + strings.Repeat("0", len(keys[i])-len(e.ID))
			result.Note(e.ID, "the first event was edited, or hashed with another object format; the ticket keeps its id")
		}
	}
	return keys, err
}

// hashOf returns the hash of a ticket's first line. It puts back the bytes of
// one that a tool such as jq has spelt in its own way.
func (f *Flow) hashOf(e importer.Exported) string {
	hash := f.Repo.BlobID(withLineEnd(e.Lines[0]))
	var first ticket.Event
	if !strings.HasPrefix(hash, e.ID) && json.Unmarshal(e.Lines[0], &first) == nil {
		if line := first.Line(); strings.HasPrefix(f.Repo.BlobID(line), e.ID) {
			e.Lines[0], hash = bytes.TrimSuffix(line, []byte("\n")), f.Repo.BlobID(line)
		}
	}
	return hash
}
