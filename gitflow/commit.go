package gitflow

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/git"
	"github.com/git-flowt/git-flowt/gitflow/guard"
	"github.com/git-flowt/git-flowt/gitflow/pattern"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
	"github.com/git-flowt/git-flowt/gitflow/usertext"
)

// CommitOrder is a code commit to make, whether or not git's hooks run.
type CommitOrder struct {
	Args   []string // for `git commit`
	Closes bool     // it is the active ticket's closing commit
	Chore  bool     // it is a chore's, filed and closed with it
}

// Chore is the first event of a ticket that is stored only once its commit exists.
type Chore = ticket.Event

// Committed is a new code commit and the tickets that it is paired with.
type Committed struct {
	Hash    string
	Tickets []*ticket.Ticket
}

// CommitStaged runs `git commit` with the guard, the trailer and the pairing.
func (f *Flow) CommitStaged(ctx context.Context, order CommitOrder) (Committed, error) {
	before := f.Repo.Head
	chore, err := f.commit(ctx, order)
	if err != nil || f.Repo.Head == before {
		return Committed{}, err
	}
	if chore != nil {
		if _, err := f.Close(ctx, CloseRequest{Ticket: f.draft(chore).ID, aside: true}); err != nil {
			return Committed{}, err
		}
	}
	tickets, err := f.Store.Find(ctx, Query{Commits: []string{f.Repo.Head}, Detail: true})
	if err != nil {
		return Committed{}, err
	}
	return Committed{Hash: f.Repo.Head, Tickets: tickets}, f.Describe(ctx, tickets...)
}

func (f *Flow) commit(ctx context.Context, order CommitOrder) (*Chore, error) {
	if err := f.Repo.CheckIdentity(ctx); err != nil {
		return nil, err
	}
	before := f.Repo.Head
	chore, err := f.Commit(ctx, f.Repo, order)
	if err == nil {
		err = f.reload(ctx)
	}
	if err != nil || f.Repo.Head == before {
		return nil, err
	}
	if chore != nil {
		err := f.write(ctx, func(w *writer) error { return f.claim(ctx, w, w.adopt(chore), f.Repo.Branch, false) })
		if err != nil {
			return nil, err
		}
	}
	if err := f.Pair(ctx, nil); err != nil {
		f.Warn("the commit is made but not yet paired with its ticket: " + err.Error())
	}
	return chore, nil
}

// GuardChore drafts a chore that is bounded by the staged paths and judges the
// commit under it. message is the commit's, if it is known yet.
func (f *Flow) GuardChore(ctx context.Context, message string) (*Chore, guard.Findings, error) {
	staged, err := f.Repo.Staged(ctx)
	if err != nil {
		return nil, nil, err
	}
	if len(staged) == 0 {
		return nil, nil, fault.Usage("a chore needs something staged").Try("git add FILE")
	}
	project, err := f.policies.Governing(staged[0].Path)
	if err != nil {
		return nil, nil, err
	}
	paths := git.Paths(staged...)
	subject, _, _ := strings.Cut(strings.TrimSpace(message), "\n")
	fields := ticket.Fields{Title: new(fmt.Sprintf("%.*s", ticket.MaxTitle, cmp.Or(subject, "Change "+usertext.Some(paths)))), Kind: new(ticket.Chore)}
	if project != nil && project.Dir != "" {
		fields.Project = &project.Dir
	}
	for _, path := range paths {
		fields.AddBoundary = append(fields.AddBoundary, pattern.Literal(path))
	}
	chore := f.stamp(&ticket.Event{Op: ticket.OpCreate, Fields: &fields}, 0)
	findings, err := f.guardStaged(ctx, staged, f.draft(chore), nil)
	for i, finding := range findings {
		// Those hints would name a ticket that does not exist.
		if finding.Rule == guard.RulePhase || finding.Rule == guard.RuleProtected {
			findings[i].Hint = fmt.Sprintf("git flowt start %s --kind chore --boundary %s", usertext.Quote(*fields.Title), f.typed(paths[:1]))
		}
	}
	return chore, findings, err
}

// Trailers returns the trailer lines that a commit with this message lacks.
func (f *Flow) Trailers(ctx context.Context, message string, order CommitOrder, chore *Chore) ([]string, error) {
	if replaying, err := f.Repo.Replaying(); replaying || err != nil {
		return nil, err
	}
	named, closed := ticket.Named(message)
	var ids []string
	var err error
	switch {
	case chore != nil:
		ids = []string{f.draft(chore).ID}
	case order.Closes:
		ids, err = f.activeIDs(ctx)
	case len(named) == 0:
		ids, err = f.owners(ctx, message)
	}
	var trailers []string
	for _, id := range ids {
		if !slices.Contains(named, id) {
			trailers = append(trailers, ticket.TicketTrailer+": "+id)
		}
		if (order.Closes || chore != nil) && !slices.Contains(closed, id) {
			trailers = append(trailers, ticket.ClosesTrailer+": "+id)
		}
	}
	return trailers, err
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
	objects, err := f.Repo.Read(f.Repo.Head)
	if err != nil || !strings.Contains(string(objects[0]), "\nauthor "+f.Repo.Config.Get("GIT_AUTHOR_IDENT")+"\n") {
		return nil, err
	}
	if staged, err := f.Repo.Staged(ctx); len(staged) > 0 || err != nil {
		return nil, err
	}
	_, message, _ := strings.Cut(string(objects[0]), "\n\n")
	return &git.Commit{Hash: f.Repo.Head, Message: message}, nil
}
