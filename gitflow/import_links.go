package gitflow

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/git-flowt/git-flowt/gitflow/importer"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
)

// incoming is a record with its names in this repository.
type incoming struct {
	*importer.Record
	twin     int // how many records after it have its key and its date
	note     string
	key      string // the record's, unless another ticket has that
	parent   string
	blockers []string
}

func (e *incoming) id() string { return e.note[:ticket.IDLength] }

// suffixed is the key of the record's ticket when another has the plain one.
func (e *incoming) suffixed(id string) string { return e.Key + "-" + id[:ticket.PrefixLength] }

// first returns the event whose hash is the ticket's id. It has only what never
// changes in the other tracker, so a record that was edited there is still known.
func (e *incoming) first(source string) *ticket.Event {
	return &ticket.Event{
		Version: ticket.FormatVersion, ID: source + "-" + strconv.Itoa(e.twin), Clock: 1, At: e.Created,
		By: ticket.Person{Name: source}, Op: ticket.OpCreate, Fields: &ticket.Fields{Key: &e.Key},
	}
}

// identify gives each record its id and a key of its own, and turns its links into ids.
func (f *Flow) identify(ctx context.Context, in *importer.Input, result *Imported) ([]*incoming, error) {
	type birth struct {
		key string
		at  time.Time
	}
	entries := make([]*incoming, len(in.Records))
	twins := make(map[birth]int, len(entries))
	// Older records, such as those in an archive, come last. Counted first, they keep their ids.
	for i, r := range slices.Backward(in.Records) {
		e := &incoming{Record: r, twin: twins[birth{r.Key, r.Created}]}
		twins[birth{r.Key, r.Created}]++
		e.note = f.Repo.BlobID(e.first(in.Source).Line())
		entries[i] = e
	}
	taken, err := f.Store.Keys(ctx)
	if err == nil && in.Renumbers {
		err = f.recognise(ctx, entries, in.Source)
	}
	if err != nil {
		return nil, err
	}

	// A link means the first record with that key, or else the ticket here that has it.
	named, byID := maps.Clone(taken), make(map[string]*incoming, len(entries))
	for _, e := range slices.Backward(entries) {
		named[strings.ToLower(e.Key)], byID[e.id()] = e.id(), e
	}
	for _, e := range entries {
		e.key = e.Key
		holder, suffixed := taken[strings.ToLower(e.Key)], e.suffixed(e.id())
		// A suffix stays when the plain key comes free, since people go by it.
		if holder != "" && holder != e.id() || taken[strings.ToLower(suffixed)] == e.id() {
			e.key = suffixed
			result.Note(e.key, "another ticket had the key, so this one's has a suffix")
		}
		taken[strings.ToLower(e.key)] = e.id()
		e.link(named, result)
	}
	breakCycles(entries, byID, result)
	return entries, nil
}

// recognise finds the tickets of records whose tracker moves ids from one record
// to another. A date of creation never changes, so a record is looked for among
// the tickets of its date: by its title, and failing that by its key.
func (f *Flow) recognise(ctx context.Context, entries []*incoming, source string) error {
	tickets, err := f.Store.Find(ctx, Query{})
	if err != nil {
		return err
	}
	titles, claimed := make(map[string]string, len(tickets)), map[string]bool{}
	for _, t := range tickets {
		titles[t.Note] = t.Title
	}
	unsure := slices.DeleteFunc(slices.Clone(entries), func(e *incoming) bool {
		claimed[e.note] = titles[e.note] == e.Title
		return claimed[e.note]
	})
	born := map[int64][]*ticket.Ticket{}
	for _, t := range tickets {
		if !claimed[t.Note] {
			born[t.CreatedAt.UnixMicro()] = append(born[t.CreatedAt.UnixMicro()], t)
		}
	}
	for _, alike := range []func(*incoming, *ticket.Ticket) bool{
		func(e *incoming, t *ticket.Ticket) bool { return e.Title == t.Title && e.Key == t.Key },
		func(e *incoming, t *ticket.Ticket) bool { return e.Title == t.Title },
		func(e *incoming, t *ticket.Ticket) bool { return e.Key == t.Key || e.suffixed(t.ID) == t.Key },
	} {
		unsure = slices.DeleteFunc(unsure, func(e *incoming) bool {
			for _, t := range born[e.Created.UnixMicro()] {
				if !claimed[t.Note] && alike(e, t) {
					e.note, claimed[t.Note] = t.Note, true
					return true
				}
			}
			return false
		})
	}
	for _, e := range unsure {
		for claimed[e.note] {
			e.twin++
			e.note = f.Repo.BlobID(e.first(source).Line())
		}
		claimed[e.note] = true
	}
	return nil
}

func (e *incoming) link(named map[string]string, result *Imported) {
	find := func(what, key string) string {
		id := named[strings.ToLower(strings.TrimSpace(key))]
		if id == "" && strings.TrimSpace(key) != "" {
			result.Note(e.Key+" → "+key, "the %s is neither in the input nor here, so the link was left out", what)
		}
		return id
	}
	e.parent = find("parent", e.Parent)
	for _, key := range e.BlockedBy {
		if id := find("blocker", key); id != "" && !slices.Contains(e.blockers, id) {
			e.blockers = append(e.blockers, id)
		}
	}
}

// breakCycles drops the links that would leave tickets waiting for each other
// for ever. A ticket waits for its blockers, and a parent for its children.
func breakCycles(entries []*incoming, byID map[string]*incoming, result *Imported) {
	const what = "the link would make tickets wait for each other, so it was left out"
	// Parents are settled first, so that a mixed cycle loses a blocker rather than its tree.
	const onPath, finished = 1, 2
	state := make(map[*incoming]int8, len(entries))
	children := map[*incoming][]*incoming{}
	var climb func(e *incoming)
	climb = func(e *incoming) {
		state[e] = onPath
		if parent := byID[e.parent]; state[parent] == onPath {
			result.Note(e.Key+" → "+parent.Key, what)
			e.parent = ""
		} else if parent != nil {
			if children[parent] = append(children[parent], e); state[parent] == 0 {
				climb(parent)
			}
		}
		state[e] = finished
	}
	for _, e := range entries {
		if state[e] == 0 {
			climb(e)
		}
	}

	// While a ticket is on the path, its ancestors wait for it too.
	clear(state)
	waiting := map[*incoming]int{}
	var visit func(e *incoming)
	visit = func(e *incoming) {
		state[e] = finished
		for above := e; above != nil; above = byID[above.parent] {
			if waiting[above]++; waiting[above] > 1 {
				break
			}
		}
		for _, child := range children[e] {
			if state[child] == 0 {
				visit(child)
			}
		}
		e.blockers = slices.DeleteFunc(e.blockers, func(id string) bool {
			blocker := byID[id]
			if waiting[blocker] > 0 {
				result.Note(e.Key+" → "+blocker.Key, what)
				return true
			}
			if blocker != nil && state[blocker] == 0 {
				visit(blocker)
			}
			return false
		})
		for above := e; above != nil; above = byID[above.parent] {
			if waiting[above]--; waiting[above] > 0 {
				break
			}
		}
	}
	for _, e := range entries {
		if state[e] == 0 {
			visit(e)
		}
	}
}
