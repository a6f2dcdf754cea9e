package gitflow

import (
	"context"
	"slices"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow/git"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
)

// Trailers returns the tickets that a commit with this message will belong to,
// and the trailer lines that the message lacks.
func (f *Flow) Trailers(ctx context.Context, message string, order CommitOrder, chore *Chore) (owners, trailers []string, err error) {
	if replaying, err := f.Repo.Replaying(); replaying || err != nil {
		return nil, nil, err
	}
	named, closed := ticket.Named(message)
	switch {
	case chore != nil:
		owners = []string{f.draft(chore).ID}
	case order.Closes:
		owners, err = f.activeIDs(ctx)
	case len(named) > 0:
		owners = named
	default:
		owners, err = f.owners(ctx, message)
	}
	for _, id := range owners {
		if !slices.Contains(named, id) {
			trailers = append(trailers, ticket.TicketTrailer+": "+id)
		}
		if (order.Closes || chore != nil) && !slices.Contains(closed, id) {
			trailers = append(trailers, ticket.ClosesTrailer+": "+id)
		}
	}
	return owners, trailers, err
}

// owners returns the tickets of a commit whose message names none: those of
// the commit that it mends or rewords, or else the active one.
func (f *Flow) owners(ctx context.Context, message string) ([]string, error) {
	original, err := f.mended(ctx, message)
	if original == nil && err == nil {
		original, err = f.reworded(ctx)
	}
	if err != nil {
		return nil, err
	}
	if original != nil {
		ids, _ := ticket.Named(original.Message)
		paired, err := f.Store.Find(ctx, Query{Commits: []string{original.Hash}})
		for _, t := range paired {
			if !slices.Contains(ids, t.ID) {
				ids = append(ids, t.ID)
			}
		}
		if len(ids) > 0 || err != nil {
			return ids, err
		}
	}
	return f.activeIDs(ctx)
}

func (f *Flow) activeIDs(ctx context.Context) ([]string, error) {
	t, err := f.Active(ctx)
	if t == nil {
		return nil, err
	}
	return []string{t.ID}, nil
}

// mended returns the target of a fixup!, squash! or amend! commit, or nil.
func (f *Flow) mended(ctx context.Context, message string) (*git.Commit, error) {
	subject, _, _ := strings.Cut(strings.TrimSpace(message), "\n")
	target := subject
	for {
		word, rest, _ := strings.Cut(target, "! ")
		if rest == "" || word != "fixup" && word != "squash" && word != "amend" {
			break
		}
		target = rest
	}
	if target == subject || f.Repo.Head == "" {
		return nil, nil
	}
	const reach = "--max-count=1000" // further back than anyone rebases
	recent, err := f.Repo.Log(ctx, []string{f.Repo.Head}, reach)
	for _, matches := range []func(git.Commit) bool{
		func(c git.Commit) bool { return c.Subject() == target },
		func(c git.Commit) bool {
			return strings.HasPrefix(c.Hash, target) || strings.HasPrefix(c.Subject(), target)
		},
	} {
		if i := slices.IndexFunc(recent, matches); i >= 0 {
			return &recent[i], nil
		}
	}
	return nil, err
}

// reworded returns HEAD if the commit being made only gives it a new message.
// A hook can tell that by an author date that is HEAD's, with nothing staged.
func (f *Flow) reworded(ctx context.Context) (*git.Commit, error) {
	head, err := f.Repo.HeadCommit()
	if err != nil || head.Authored != f.Repo.Config.Authored() {
		return nil, err
	}
	if staged, err := f.Repo.Staged(ctx); len(staged) > 0 || err != nil {
		return nil, err
	}
	return &head, nil
}
