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
	byID, twins := make(map[string]*incoming, len(entries)), make(map[birth]int, len(entries))
	// Older records, such as those in an archive, come last. Counted first, they keep their ids.
	for i, r := range slices.Backward(in.Records) {
		e := &incoming{Record: r, twin: twins[birth{r.Key, r.Created}]}
		twins[birth{r.Key, r.Created}]++
		e.note = f.Repo.BlobID(e.first(in.Source).Line())
		entries[i], byID[e.id()] = e, e
	}
	taken, err := f.Store.Keys(ctx)
	if err != nil {
		return nil, err
	}

	// A link means the first record with that key, or else the ticket here that has it.
	named := maps.Clone(taken)
	for _, e := range slices.Backward(entries) {
		named[strings.ToLower(e.Key)] = e.id()
	}
	for _, e := range entries {
		e.key = e.Key
		if holder := taken[strings.ToLower(e.key)]; holder != "" && holder != e.id() {
			e.key += "-" + e.id()[:ticket.PrefixLength]
			result.Note(e.key, "another ticket has the same key, so this one's has a suffix")
		}
		taken[strings.ToLower(e.key)] = e.id()
		e.link(named, result)
	}
	breakCycles(entries, byID, result)
	return entries, nil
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
