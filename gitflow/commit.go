package gitflow

import (
	"cmp"
	"context"
	"fmt"
	"maps"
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
	if order.Chore && slices.Contains(order.Args, "--amend") {
		return Committed{}, fault.Usage("a chore is a commit of its own, so it cannot amend one")
	}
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
		err := f.write(ctx, func(w *writer) error {
			t := w.adopt(chore)
			for _, record := range f.looseRegenerations() {
				if pattern.Set(t.Boundary).MatchAny(slices.Collect(maps.Keys(record.Blobs))) {
					w.record(t, &ticket.Event{Op: ticket.OpRegen, Regen: &record})
				}
			}
			return f.claim(ctx, w, t, f.Repo.Branch, false)
		})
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
	change, err := f.changeOf(ctx, guard.Commit, staged)
	if err != nil {
		return nil, nil, err
	}
	// A chore is no way round the gates of the ticket that the work belongs to.
	change.Tickets = slices.DeleteFunc(change.Tickets, func(t *ticket.Ticket) bool {
		return f.Agent == "" || !pattern.Set(t.Boundary).MatchAny(paths)
	})
	draft := f.draft(chore)
	change.Tickets = append([]*ticket.Ticket{draft}, change.Tickets...)
	findings, err := f.judgeCommit(ctx, change, nil)
	for i, finding := range findings {
		// The usual hints would name a ticket that does not exist.
		if finding.Rule == guard.RuleProtected {
			findings[i].Hint = "git switch -c chore" + slug(draft.Title) + ", then commit again"
		} else if strings.Contains(finding.Hint, draft.Short) {
			findings[i].Hint = fmt.Sprintf("git flowt start %s --kind chore --boundary %s", usertext.Quote(draft.Title), f.typed(paths[:1]))
		}
	}
	return chore, findings, err
}
