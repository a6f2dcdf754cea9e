package gitflow

import (
	"cmp"
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/git-flowt/git-flowt/gitflow/git"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
)

// Brief is what someone who has forgotten everything needs in order to go on.
type Brief struct {
	Status
	Language string
	// Children are the unfinished ones of the active ticket.
	Children []Child
	// UnpushedCommits counts those of HEAD that no remote has.
	UnpushedCommits int
}

// Child is a ticket with the folder in which it is worked on, if this clone has one.
type Child struct {
	*ticket.Ticket
	Worktree string
}

// Brief returns the status, and the work that goes on around the active ticket.
func (f *Flow) Brief(ctx context.Context) (b Brief, err error) {
	project, err := f.Project()
	if err != nil {
		return b, err
	}
	b.Language = project.Language
	trunk, err := f.Trunk(ctx)
	if err != nil {
		return b, err
	}
	var unpushed int
	var counting errgroup.Group // it is a process of its own
	counting.Go(func() (err error) {
		unpushed, err = f.countUnpushed(ctx, trunk)
		return err
	})
	b.Status, err = f.Status(ctx)
	if err := cmp.Or(counting.Wait(), err); err != nil {
		return b, err
	}
	if b.Ticket != nil {
		if b.Children, err = f.childrenAtWork(ctx, b.Ticket); err != nil {
			return b, err
		}
	}
	b.UnpushedCommits = unpushed
	return b, nil
}

func (f *Flow) childrenAtWork(ctx context.Context, parent *ticket.Ticket) ([]Child, error) {
	tickets, err := f.Store.Find(ctx, Query{Parent: parent.ID, Unfinished: true, Detail: true})
	if err != nil || len(tickets) == 0 {
		return nil, err
	}
	worktrees, err := f.Repo.Worktrees(ctx)
	if err != nil {
		return nil, err
	}
	children := make([]Child, len(tickets))
	for i, t := range tickets {
		children[i].Ticket = t
		if holder := t.Holder(); holder != nil {
			children[i].Worktree = worktrees[holder.Branch]
		}
	}
	return children, f.Describe(ctx, tickets...)
}

func (f *Flow) countUnpushed(ctx context.Context, trunk git.Trunk) (int, error) {
	if f.Repo.Head == "" || f.Repo.Head == trunk.Tip || len(f.Repo.Config.Remotes()) == 0 {
		return 0, nil
	}
	return f.Repo.Unpushed(ctx)
}
