// Package notes keeps tickets in git notes, merges them by content and syncs
// them through git's own remotes. docs/storage.md describes the format.
package notes

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/git-flowt/git-flowt/gitflow"
	"github.com/git-flowt/git-flowt/gitflow/git"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
	"github.com/git-flowt/git-flowt/notes/index"
)

// keptRef repeats the last tip that we wrote, since a common refspec lets
// `git fetch` overwrite or prune everything under refs/notes.
const keptRef = "refs/flowt/local"

// tips are the commits whose notes, taken together, are the tickets.
type tips = [3]string

// Positions in tips.
const (
	local = iota
	kept
	tracking
)

// Store is the tickets of one repository. It is for one goroutine at a time.
type Store struct {
	// Progress, if set, hears of work that is long enough to be noticed.
	Progress func(task string, done, total int)

	repo     *git.Repo
	trees    forest
	db       *index.DB
	state    index.State
	fresh    bool // the index has been caught up with the refs
	moved    bool // we may have moved the refs since the repository was opened
	locked   bool
	replaced int // how many corrupt indexes were thrown away
}

var _ gitflow.Store = (*Store)(nil)

// Open returns a repository's store. It reads nothing until it is asked to.
func Open(repo *git.Repo) *Store {
	return &Store{repo: repo, trees: forest{repo: repo, parsed: map[string][]git.TreeEntry{}}}
}

// Close releases the index.
func (s *Store) Close() {
	if s.db != nil {
		s.db.Close()
		s.db, s.fresh = nil, false
	}
}

// IndexPath is where the index lies.
func (s *Store) IndexPath() string {
	return filepath.Join(s.repo.CommonDir, gitflow.StateDir, index.FileName())
}

// Find implements gitflow.Store.
func (s *Store) Find(ctx context.Context, q gitflow.Query) ([]*ticket.Ticket, error) {
	if q.Recurring && s.db == nil {
		return s.recall(ctx, q)
	}
	return s.find(ctx, q)
}

func (s *Store) find(ctx context.Context, q gitflow.Query) (found []*ticket.Ticket, err error) {
	err = s.read(ctx, func() error {
		found, err = s.db.Find(ctx, q)
		return err
	})
	return found, err
}

// Losses implements gitflow.Store.
func (s *Store) Losses(ctx context.Context) (losses map[string]string, err error) {
	err = s.read(ctx, func() error {
		losses, err = s.db.Losses(ctx)
		return err
	})
	return losses, err
}

// OnTrunk implements gitflow.Store. The answers are cached, since finding an
// old commit means walking all history since.
func (s *Store) OnTrunk(ctx context.Context, tip string, commits []string) (landed map[string]bool, err error) {
	err = s.read(ctx, func() error {
		landed, err = s.db.Landings(ctx, tip, commits)
		return err
	})
	unknown := slices.DeleteFunc(slices.Clone(commits), func(hash string) bool {
		_, known := landed[hash]
		return known
	})
	if err != nil || len(unknown) == 0 || landed == nil {
		return landed, err
	}
	reached, err := s.repo.Reached(ctx, tip, unknown)
	if err != nil {
		return nil, err
	}
	var found, missed []string
	for _, hash := range unknown {
		if landed[hash] = reached[hash]; landed[hash] {
			found = append(found, hash)
		} else {
			missed = append(missed, hash)
		}
	}
	// Where the cache cannot be written, git is asked again next time.
	_ = cmp.Or(s.db.RememberLandings(ctx, found, ""), s.db.RememberLandings(ctx, missed, tip))
	return landed, nil
}

// Refs are those to give git.Open, so that a read finds its tips and the default branch at no cost.
var Refs = []string{keptRef, gitflow.NotesRef, "refs/remotes/origin/HEAD", trackingRef("origin")}

func (s *Store) readTips() (tips, error) { return s.tipsBy(s.repo.Resolve) }

// tipsToRead makes do with the refs as the repository was opened, unless we may have moved them.
func (s *Store) tipsToRead() (tips, error) {
	if s.moved {
		return s.readTips()
	}
	return s.tipsBy(s.repo.Tips)
}

func (s *Store) tipsBy(resolve func(refs ...string) ([]string, error)) (tips, error) {
	refs := []string{gitflow.NotesRef, keptRef}
	if remote := s.remoteName(); remote != "" {
		refs = append(refs, trackingRef(remote))
	}
	var t tips
	ids, err := resolve(refs...)
	copy(t[:], ids)
	return t, err
}

// read runs a query on an index that agrees with the refs. Where there are no
// notes it does not, and leaves no index behind.
func (s *Store) read(ctx context.Context, query func() error) error {
	if s.locked {
		return query()
	}
	var now tips
	if !s.fresh {
		var err error
		if now, err = s.tipsToRead(); err != nil || now == (tips{}) {
			return err
		}
	}
	return s.withIndex(ctx, func() error {
		if s.fresh {
			return query()
		}
		state, ok, err := s.db.State(ctx)
		if s.state = state; err == nil && (!ok || state.Tips != now) {
			err = s.underLock(ctx, func() error { return nil })
		}
		if err != nil {
			return err
		}
		s.fresh = true
		return query()
	})
}

// withIndex runs work, and again on another index if the index fails it: a
// corrupt file is replaced, and one that cannot be written is copied to memory.
func (s *Store) withIndex(ctx context.Context, work func() error) (err error) {
	open, path := index.Open, s.IndexPath()
	for range 4 {
		if s.db == nil {
			s.db, err = open(ctx, path)
		}
		if s.db != nil {
			err = work()
		}
		failure, ok := errors.AsType[*index.Error](err)
		if !ok {
			break
		}
		s.Close()
		if !failure.Corrupt() {
			open = index.OpenPrivate
		} else if s.replaced++; index.Remove(path) != nil {
			open, path = index.OpenPrivate, ""
		}
	}
	return err
}

// underLock runs work while no other git-flowt can write, on an index that
// agrees with the refs. Work keeps s.state true to what it changes.
func (s *Store) underLock(ctx context.Context, work func() error) error {
	if err := s.db.Lock(ctx); err != nil {
		return err
	}
	s.locked, s.fresh = true, false
	defer func() {
		if s.locked = false; !s.fresh {
			s.db.Unlock(ctx)
		}
	}()
	if err := s.catchUp(ctx); err != nil {
		return err
	}
	workErr := work()
	if _, indexFailed := errors.AsType[*index.Error](workErr); indexFailed {
		return workErr
	}
	// What was caught up is worth keeping even when the work was refused.
	err := s.db.Commit(ctx, s.state)
	s.fresh = err == nil
	return cmp.Or(workErr, err)
}
