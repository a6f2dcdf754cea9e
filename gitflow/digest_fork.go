package gitflow

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow/digest"
	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
)

// ForkReader reads another repository's tickets without taking them in.
type ForkReader interface {
	// Peek returns, by key, each note that the remote has differently, with our lines and its own.
	Peek(ctx context.Context, remote string) (map[string][]byte, error)
}

// withFork returns a flow that sees a fork's tickets beside ours, or f itself.
func (f *Flow) withFork(ctx context.Context, forks ForkReader, pull *digest.Pull) (*Flow, error) {
	if pull == nil || !pull.Fork {
		return f, nil
	}
	if pull.Head.Remote == "" {
		return f, fault.New("remote", "the fork that held them has been deleted")
	}
	notes, err := forks.Peek(ctx, pull.Head.Remote)
	if err != nil {
		return f, err
	}
	view := &forkView{Store: f.Store, notes: notes}
	for _, key := range slices.Sorted(maps.Keys(notes)) {
		if t := ticket.Fold(key, notes[key]); t != nil {
			view.tickets = append(view.tickets, t)
		}
	}
	return New(f.Repo, view, f.Options), nil
}

// forkView is a store with a fork's tickets laid over it, for the digest to read.
type forkView struct {
	Store
	notes   map[string][]byte
	tickets []*ticket.Ticket
}

// Find adds the fork's tickets to queries by id or by commit, which are those of an audit.
func (v *forkView) Find(ctx context.Context, q Query) ([]*ticket.Ticket, error) {
	found, err := v.Store.Find(ctx, q)
	for _, t := range v.tickets {
		named := slices.ContainsFunc(q.IDs, func(id string) bool { return strings.HasPrefix(t.Note, id) })
		if i := slices.IndexFunc(found, func(own *ticket.Ticket) bool { return own.Note == t.Note }); i >= 0 {
			found[i] = t
		} else if named || slices.ContainsFunc(q.Commits, t.HasCommit) {
			found = append(found, t)
		}
	}
	return found, err
}

func (v *forkView) Notes(ctx context.Context, keys ...string) (map[string][]byte, error) {
	notes, err := v.Store.Notes(ctx, keys...)
	if err == nil {
		maps.Copy(notes, v.notes)
	}
	return notes, err
}

func (*forkView) Write(context.Context, func() (Batch, error)) error {
	return fault.New("internal", "a fork's tickets are only read")
}
