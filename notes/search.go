package notes

import (
	"context"

	"github.com/git-flowt/git-flowt/gitflow"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
)

// Search implements gitflow.Store.
func (s *Store) Search(ctx context.Context, text string, q gitflow.Query) (found []*ticket.Ticket, err error) {
	var behind bool
	search := func() (err error) {
		if behind, err = s.db.SearchIsBehind(ctx); err == nil && !behind {
			found, err = s.db.Search(ctx, text, q)
		}
		return err
	}
	err = s.read(ctx, func() error {
		if err := s.db.Steady(ctx, search); err != nil || !behind {
			return err
		}
		return s.db.Alone(ctx, func() error {
			if err := s.db.UpdateSearch(ctx, func(done, total int) { s.report("Preparing search", done, total) }); err != nil {
				return err
			}
			return search()
		})
	})
	return found, err
}
