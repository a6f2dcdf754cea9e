package notes

import (
	"context"
	"slices"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
	"github.com/git-flowt/git-flowt/notes/index"
)

// batchSize bounds how many notes are in memory at once.
const batchSize = 2000

// Notes implements gitflow.Store.
func (s *Store) Notes(ctx context.Context, keys ...string) (map[string][]byte, error) {
	notes := map[string][]byte{}
	return notes, s.read(ctx, func() error {
		roots, err := s.trees.rootsOf(s.state.Tips[:]...)
		if err != nil {
			return err
		}
		found, err := s.trees.find(roots, keys)
		if err != nil {
			return err
		}
		return s.eachNote("Reading tickets", found, func(v versions, note []byte) error {
			notes[v.key] = note
			return nil
		})
	})
}

// EachNote implements gitflow.Store. It needs no index.
func (s *Store) EachNote(ctx context.Context, visit func(key string, note []byte) error) error {
	now, err := s.readTips()
	if err != nil || now == (tips{}) {
		return err
	}
	roots, err := s.trees.rootsOf(now[:]...)
	if err != nil {
		return err
	}
	if err := s.repo.FetchAbsent(ctx, distinct(roots), nil); err != nil {
		return err
	}
	found, err := s.trees.compare(roots, func(string, []string) bool { return false })
	if err != nil {
		return err
	}
	return s.eachNote("Reading tickets", found, func(v versions, note []byte) error { return visit(v.key, note) })
}

// Count implements gitflow.Store.
func (s *Store) Count(ctx context.Context, q gitflow.Query) (count int, err error) {
	err = s.read(ctx, func() error {
		count, err = s.db.Count(ctx, q)
		return err
	})
	return count, err
}

// Version implements gitflow.Store.
func (s *Store) Version() (string, error) {
	now, err := s.readTips()
	return strings.Join(now[:], " "), err
}

// Keys implements gitflow.Store.
func (s *Store) Keys(ctx context.Context) (map[string]string, error) {
	keys := map[string]string{}
	err := s.read(ctx, func() (err error) {
		keys, err = s.db.Keys(ctx)
		return err
	})
	return keys, err
}

// eachNote reads the versions that the three tips have of some notes, and
// passes on each note as the tips have it together.
func (s *Store) eachNote(task string, found []versions, visit func(versions, []byte) error) error {
	var done int
	for batch := range slices.Chunk(found, batchSize) {
		var ids []string
		for _, v := range batch {
			ids = append(ids, distinct(slices.Concat(v.blobs...))...)
		}
		contents, err := s.repo.ReadAll(ids)
		if err != nil {
			return err
		}
		for _, v := range batch {
			if err := visit(v, combine(v.blobs, contents)); err != nil {
				return err
			}
		}
		done += len(batch)
		s.report(task, done, len(found))
	}
	return nil
}

func (s *Store) report(task string, done, total int) {
	if total > batchSize && s.Progress != nil {
		s.Progress(task, done, total)
	}
}

// combine is the one rule of merging: the union of every version's lines. When
// one version has them all, the result is that version, byte for byte.
func combine(blobs [][]string, contents map[string][]byte) []byte {
	union := func(ids ...string) []byte {
		ids = distinct(ids)
		slices.Sort(ids)
		notes := make([][]byte, len(ids))
		for i, id := range ids {
			notes[i] = contents[id]
		}
		slices.SortStableFunc(notes, func(a, b []byte) int { return len(b) - len(a) })
		switch len(notes) {
		case 0:
			return nil
		case 1:
			return notes[0]
		}
		return ticket.Union(notes[0], notes[1:]...)
	}
	note := union(slices.Concat(blobs...)...)
	if ours, theirs := blobs[kept], blobs[tracking]; ours != nil && theirs != nil && !slices.Equal(ours, theirs) {
		note = ticket.Union(note, ticket.Concessions(union(ours...), union(theirs...)))
	}
	return note
}

// catchUp refolds the tickets that differ between the tips that the index
// stands for and those that the refs have now. It needs the lock.
func (s *Store) catchUp(ctx context.Context) error {
	now, err := s.readTips()
	if err != nil {
		return err
	}
	var ok bool
	if s.state, ok, err = s.db.State(ctx); err != nil || ok && s.state.Tips == now {
		return err
	}
	roots, err := s.trees.rootsOf(slices.Concat(now[:], s.state.Tips[:])...)
	if err != nil {
		return err
	}
	current, indexed := roots[:len(now)], roots[len(now):]
	for i, root := range indexed {
		ok = ok && (root == "") == (s.state.Tips[i] == "") // an old tip may have been pruned
	}
	if !ok {
		clear(indexed)
		index.RemoveOlder(s.IndexPath())
		if err := s.db.Reset(ctx); err != nil {
			return err
		}
	}
	if err := s.repo.FetchAbsent(ctx, distinct(current), distinct(indexed)); err != nil {
		return err
	}

	found, err := s.trees.compare(roots, func(_ string, trees []string) bool { return unchanged(trees[:len(now)], trees[len(now):]) })
	if err != nil {
		return err
	}
	changed := found[:0]
	for _, v := range found {
		if !slices.EqualFunc(v.blobs[:len(now)], v.blobs[len(now):], slices.Equal) {
			changed = append(changed, versions{v.key, v.blobs[:len(now)]})
		}
	}
	s.state.Tips, s.state.Merged = now, false
	return s.indexEach(ctx, ok, func(put func(string, []byte)) error {
		return s.eachNote("Indexing tickets", changed, func(v versions, note []byte) error {
			put(v.key, note)
			return nil
		})
	})
}

// unchanged reports whether two sets of tips have the same notes in a folder.
func unchanged(now, before []string) bool {
	only := distinct(now)
	return slices.Equal(now, before) || len(only) == 1 && slices.Equal(only, distinct(before))
}

// distinct returns each id once, in its first place, without the empty ones.
func distinct(ids []string) []string {
	var kept []string
	for _, id := range ids {
		if id != "" && !slices.Contains(kept, id) {
			kept = append(kept, id)
		}
	}
	return kept
}

// Check looks the index over, and replaces one that is unsound.
func (s *Store) Check(ctx context.Context) (replaced bool, err error) {
	before := s.replaced
	err = s.read(ctx, func() error { return s.db.Check(ctx) })
	return s.replaced > before, err
}
