package gitflow

import (
	"context"
	"maps"
	"path"
	"slices"
	"sync"

	"github.com/git-flowt/git-flowt/gitflow/git"
	"github.com/git-flowt/git-flowt/gitflow/pattern"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
)

// work is what has been done for a ticket. Each part costs calls of git, so it
// is found only when a gate asks for it.
type work struct {
	// snapshot is the tree that evidence is bound to: the tracked files, and
	// the untracked ones inside the boundary that no check made.
	snapshot func() (git.Snapshot, error)
	// touched is what the ticket has changed, committed or not.
	touched func() (touched, error)
	// glance asks for a quick answer, which leaves out the working tree and guesses at nested projects.
	glance bool
}

// touched maps each file that a ticket changed to its latest blob.
type touched struct {
	blobs   map[string]string
	partial bool // some of its commits are not in this clone
}

func (t touched) paths() []string { return slices.Sorted(maps.Keys(t.blobs)) }

func (t touched) folders() []string {
	folders := t.paths()
	for i, name := range folders {
		folders[i], _ = path.Split(name)
	}
	return slices.Compact(folders)
}

func (f *Flow) workOn(ctx context.Context, t *ticket.Ticket) *work {
	w := new(work)
	w.snapshot = func() (git.Snapshot, error) {
		// Until the caller changes it, one look at the working tree serves every gate.
		key := ticket.Digest(slices.Concat(t.Boundary, []string{""}, t.Artifacts)...)
		if snapshot, ok := f.snapshots[key]; ok {
			return snapshot, nil
		}
		snapshot, err := f.snapshot(ctx, t, nil)
		if err == nil {
			f.snapshots[key] = snapshot
		}
		return snapshot, err
	}
	w.touched = sync.OnceValues(func() (touched, error) {
		if !f.here(t) || w.glance {
			return f.touchedBy(ctx, t, nil)
		}
		snapshot, err := w.snapshot()
		if err != nil {
			return touched{}, err
		}
		return f.touchedBy(ctx, t, snapshot.Changed)
	})
	return w
}

// snapshot hashes the ticket's tree. Given the untracked files that were there
// before some checks ran, it leaves out those that have appeared since.
func (f *Flow) snapshot(ctx context.Context, t *ticket.Ticket, untrackedBefore map[string]bool) (git.Snapshot, error) {
	artifacts := setOf(t.Artifacts)
	snapshot, err := f.Repo.Snapshot(ctx, func(path string) bool {
		return pattern.Set(t.Boundary).Match(path) && !artifacts[path] && (untrackedBefore == nil || untrackedBefore[path])
	})
	if len(snapshot.DirtySubmodules) > 0 {
		snapshot.Tree = "" // no evidence holds for content that has no hash
	}
	return snapshot, err
}

func setOf(items []string) map[string]bool {
	set := make(map[string]bool, len(items))
	for _, item := range items {
		set[item] = true
	}
	return set
}

// touchedBy adds up a ticket's commits and its uncommitted changes. A file that
// ends as it began is not touched.
func (f *Flow) touchedBy(ctx context.Context, t *ticket.Ticket, uncommitted []git.FileChange) (touched, error) {
	present, err := f.Repo.Present(ctx, t.Hashes())
	if err != nil {
		return touched{}, err
	}
	byCommit, err := f.Repo.Changes(ctx, present)
	var changes []git.FileChange
	for _, hash := range t.Hashes() {
		changes = append(changes, byCommit[hash]...)
	}
	result := touched{blobs: map[string]string{}, partial: len(present) < len(t.Commits)}
	original := map[string]string{}
	for _, change := range append(changes, uncommitted...) {
		if _, seen := original[change.Path]; !seen {
			original[change.Path] = change.Old
		}
		result.blobs[change.Path] = change.New
		if change.New == original[change.Path] && change.Old != change.New {
			delete(result.blobs, change.Path)
		}
	}
	return result, err
}

// Touched lists the files that a ticket's commits in this clone have changed.
func (f *Flow) Touched(ctx context.Context, t *ticket.Ticket) ([]string, error) {
	files, err := f.touchedBy(ctx, t, nil)
	return files.paths(), err
}
