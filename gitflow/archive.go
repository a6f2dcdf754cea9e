package gitflow

import (
	"context"
	"slices"

	"github.com/git-flowt/git-flowt/gitflow/card"
	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/git"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
)

// Archive gives closed tickets their cards, all or none. One that has its card already stays as it is.
func (f *Flow) Archive(ctx context.Context, names ...string) ([]*ticket.Ticket, error) {
	var tickets []*ticket.Ticket
	err := f.write(ctx, func(w *writer) error {
		tickets = nil
		for _, name := range names {
			t, err := f.resolveOrLastClosed(ctx, name)
			switch {
			case err != nil:
				return err
			case !t.Finished():
				return fault.Refuse("not-closed", "ticket %s is not closed", t.Short).Try("git flowt close %s", t.Short)
			case !slices.ContainsFunc(tickets, func(other *ticket.Ticket) bool { return other.ID == t.ID }):
				tickets = append(tickets, t)
			}
		}
		return f.archive(ctx, w, tickets)
	})
	if err != nil {
		return nil, err
	}
	return tickets, f.Describe(ctx, tickets...)
}

func (f *Flow) archive(ctx context.Context, w *writer, tickets []*ticket.Ticket) error {
	closed := slices.DeleteFunc(slices.Clone(tickets), func(t *ticket.Ticket) bool { return t.Stage != ticket.Closed })
	cards, err := f.cards(ctx, closed)
	for i, card := range cards {
		w.record(closed[i], &ticket.Event{Op: ticket.OpArchive, Card: card})
	}
	return err
}

// cards distils tickets as they now stand.
func (f *Flow) cards(ctx context.Context, tickets []*ticket.Ticket) ([]*ticket.Card, error) {
	var hashes []string
	for _, t := range tickets {
		hashes = append(hashes, t.Hashes()...)
	}
	present, err := f.Repo.Present(ctx, hashes)
	if err != nil {
		return nil, err
	}
	changes, err := f.Repo.Changes(ctx, present)
	if err != nil {
		return nil, err
	}
	cards := make([]*ticket.Card, len(tickets))
	for i, t := range tickets {
		var changed []git.FileChange
		for _, commit := range t.Commits {
			changed = append(changed, changes[commit.Hash]...)
		}
		files := git.Paths(changed...)
		if len(files) == 0 && len(t.Commits) > 0 {
			files = t.Boundary // the commits never reached this clone
		}
		cards[i] = card.Of(t, files)
	}
	return cards, nil
}

// archiveLanded archives the closed tickets whose work is on the default
// branch. It looks only at those that have commits and no card yet.
func (f *Flow) archiveLanded(ctx context.Context) error {
	landed := func(q Query) ([]*ticket.Ticket, error) {
		tickets, err := f.Store.Find(ctx, q)
		if err == nil {
			err = f.Describe(ctx, tickets...)
		}
		return slices.DeleteFunc(tickets, func(t *ticket.Ticket) bool { return !t.Landed }), err
	}
	// Most syncs find nothing, and then no writer is kept waiting.
	due, err := landed(Query{Delivered: true, Order: AnyOrder})
	if err != nil || len(due) == 0 {
		return err
	}
	q := Query{Delivered: true, Order: AnyOrder, Detail: true}
	for _, t := range due {
		q.IDs = append(q.IDs, t.ID)
	}
	return f.write(ctx, func(w *writer) error {
		due, err := landed(q)
		if err != nil {
			return err
		}
		return f.archive(ctx, w, due)
	})
}
