package notes

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/git-flowt/git-flowt/gitflow"
	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/git"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
)

const (
	// patience is how long a write or a push keeps trying while others win the race.
	patience = time.Minute
	// abandonedAfter is the age at which a lock on our refs has no live owner; git holds one for milliseconds.
	abandonedAfter = 5 * time.Second
)

// contended is a failure that only means that someone else was first.
type contended struct{ error }

// Write implements gitflow.Store.
func (s *Store) Write(ctx context.Context, decide func() (gitflow.Batch, error)) error {
	s.moved = true
	s.repo.Warm()
	return s.update(ctx, decide, false)
}

// settle merges the tips into the local refs.
func (s *Store) settle(ctx context.Context) error {
	s.moved = true
	now, err := s.readTips()
	if err != nil || now == (tips{}) || s.fresh && s.state.Merged && s.state.Tips == now {
		return err
	}
	return s.update(ctx, func() (gitflow.Batch, error) { return gitflow.Batch{}, nil }, true)
}

func (s *Store) update(ctx context.Context, decide func() (gitflow.Batch, error), evenIfEmpty bool) error {
	return retry(ctx, func() error {
		return s.withIndex(ctx, func() error {
			var published bool
			err := s.underLock(ctx, func() error {
				batch, err := decide()
				if err != nil || len(batch.Created)+len(batch.Added) == 0 && !evenIfEmpty {
					return err
				}
				notes, err := s.publish(ctx, batch)
				if published = err == nil; published {
					err = s.indexAll(ctx, notes)
				}
				return err
			})
			if published {
				return nil // it is in git; an index that missed it catches up
			}
			return err
		})
	})
}

// retry repeats an attempt that lost a race, after a random and growing pause.
func retry(ctx context.Context, attempt func() error) error {
	deadline := time.Now().Add(patience)
	for pause := 4 * time.Millisecond; ; pause = min(2*pause, 500*time.Millisecond) {
		err := attempt()
		race, lost := errors.AsType[contended](err)
		if !lost {
			return err
		}
		if time.Now().After(deadline) {
			return fault.New("busy", "other writers kept getting in first: %v", race.error).Try("run the command again")
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(rand.N(pause)):
		}
	}
}

// publish commits a batch on top of the merged tips, moves the local refs if
// nothing else has, and returns the notes that it changed.
func (s *Store) publish(ctx context.Context, batch gitflow.Batch) (map[string][]byte, error) {
	publisher := s.repo.NewPublisher(ctx)
	defer publisher.Close()
	const few = 20 // notes, whose objects git will store loose
	size, merges := len(batch.Created)+len(batch.Added), !s.state.Merged && len(distinct(s.state.Tips[:])) > 1
	if size <= few && (size > 0 || merges) {
		publisher.Warm()
	}
	d, err := s.merge(ctx)
	if err != nil {
		return nil, err
	}
	notes, err := s.Notes(ctx, slices.AppendSeq(slices.Collect(maps.Keys(batch.Added)), maps.Keys(batch.Created))...)
	if err != nil {
		return nil, err
	}
	// First versions get a commit of their own: their blobs are the notes'
	// keys, and only that commit keeps them from `git gc`.
	for _, lines := range []map[string][]byte{batch.Created, batch.Added} {
		changed := make(map[string][]byte, len(lines))
		for key, added := range lines {
			if note := ticket.Union(notes[key], added); len(note) > len(notes[key]) {
				if bytes.Equal(note, added) {
					note = added // a large import cannot afford a second copy
				}
				notes[key], changed[key] = note, note
			}
		}
		if err := d.commit(batch.Message, changed); err != nil {
			return nil, err
		}
	}

	before := s.state.Tips
	if d.tip != before[local] || d.tip != before[kept] {
		err := publisher.Publish(d.pack,
			git.RefUpdate{Name: gitflow.NotesRef, Old: before[local], New: d.tip},
			git.RefUpdate{Name: keptRef, Old: before[kept], New: d.tip})
		if err != nil {
			return nil, s.explainFailedWrite(err)
		}
	}
	s.state.Tips[local], s.state.Tips[kept], s.state.Merged = d.tip, d.tip, true
	clear(s.trees.parsed) // indexing a large import needs the room
	return notes, nil
}

func (s *Store) explainFailedWrite(err error) error {
	now, _ := s.readTips()
	moved := now[local] != s.state.Tips[local] || now[kept] != s.state.Tips[kept]
	// The first is how git speaks of a ref's lock file, the second of reftable's.
	if moved || strings.Contains(err.Error(), "File exists") || strings.Contains(err.Error(), "cannot lock references") {
		s.removeAbandonedLocks(gitflow.NotesRef, keptRef)
		return contended{err}
	}
	return fault.New("write-failed", "cannot write to the repository, so nothing was changed: %v", err).
		Try("check that %s is writable and that the disk has room", s.repo.CommonDir)
}

// removeAbandonedLocks clears what a git that was killed left on our own refs.
func (s *Store) removeAbandonedLocks(refs ...string) {
	for _, ref := range refs {
		lock := filepath.Join(s.repo.CommonDir, ref+".lock")
		if info, err := os.Stat(lock); err == nil && time.Since(info.ModTime()) > abandonedAfter {
			_ = os.Remove(lock) // if it stays, the write times out and says why
		}
	}
}
