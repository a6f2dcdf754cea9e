package notes

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/git-flowt/git-flowt/gitflow/ticket"
	"github.com/git-flowt/git-flowt/notes/index"
)

// foldSize is how many notes pass from one stage of indexing to the next at once.
const foldSize = 512

// indexAll puts what some notes now hold into the index.
func (s *Store) indexAll(ctx context.Context, notes map[string][]byte) error {
	return s.indexEach(ctx, true, func(put func(key string, note []byte)) error {
		for i, key := range slices.Sorted(maps.Keys(notes)) {
			if put(key, notes[key]); (i+1)%batchSize == 0 || i+1 == len(notes) {
				s.report("Indexing tickets", i+1, len(notes))
			}
		}
		return nil
	})
}

// indexEach indexes the notes that source yields. Reading, folding and inserting
// cost about the same, so they run side by side; source must not use the index.
func (s *Store) indexEach(ctx context.Context, mayExist bool, source func(put func(key string, note []byte)) error) error {
	type load struct {
		keys  []string
		notes [][]byte
		rows  []index.Row
	}
	read, folded := make(chan load, batchSize/foldSize), make(chan load, 1)
	var stages sync.WaitGroup
	stages.Go(func() {
		defer close(folded)
		for l := range read {
			for i, note := range l.notes {
				if t := ticket.Fold(l.keys[i], note); t != nil {
					l.rows = append(l.rows, index.RowOf(t))
				}
			}
			folded <- l
		}
	})
	var insertErr error
	stages.Go(func() {
		for l := range folded {
			if insertErr == nil && mayExist {
				insertErr = s.db.Delete(ctx, l.keys...)
			}
			if insertErr == nil {
				insertErr = s.db.Insert(ctx, l.rows...)
			}
		}
	})

	var next load
	sourceErr := source(func(key string, note []byte) {
		if next.keys, next.notes = append(next.keys, key), append(next.notes, note); len(next.keys) == foldSize {
			read <- next
			next = load{}
		}
	})
	if len(next.keys) > 0 {
		read <- next
	}
	close(read)
	stages.Wait()
	return cmp.Or(sourceErr, insertErr)
}
