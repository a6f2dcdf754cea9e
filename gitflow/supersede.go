package gitflow

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow/git"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
	"github.com/git-flowt/git-flowt/gitflow/usertext"
)

// departure says of a paired commit that the line lacks it.
type departure struct {
	absent bool // this clone does not have it at all
}

// gone returns the paired commits that are neither on the line nor landed. Only
// those can have been replaced by the new ones.
func (f *Flow) gone(ctx context.Context, finds harvest, news []arrival) (map[string]departure, error) {
	var earlier []string
	for _, n := range news {
		// An ordinary commit, on top of the ticket's last, replaces nothing.
		if paired := n.ticket.Hashes(); len(paired) > 0 && !slices.Contains(n.commits[0].Parents, paired[len(paired)-1]) {
			earlier = append(earlier, paired...)
		}
	}
	if len(earlier) == 0 || finds.tip == "" {
		return nil, nil
	}
	return f.missingFrom(ctx, finds.tip, earlier)
}

func (f *Flow) missingFrom(ctx context.Context, tip string, earlier []string) (map[string]departure, error) {
	reached, err := f.Repo.Reached(ctx, tip, earlier)
	if err != nil {
		return nil, err
	}
	earlier = slices.DeleteFunc(earlier, func(hash string) bool { return reached[hash] })
	landed, err := f.onTrunk(ctx, earlier)
	gone := map[string]departure{}
	for _, hash := range earlier {
		if _, present := reached[hash]; !landed[hash] {
			gone[hash] = departure{absent: !present}
		}
	}
	return gone, err
}

// recordArrival pairs a ticket's new commits and drops those that they replace.
func (f *Flow) recordArrival(ctx context.Context, w *writer, finds harvest, n arrival, gone map[string]departure) {
	t := n.ticket
	var drops []string
	for _, old := range t.Commits {
		successor := finds.rewritten[old.Hash]
		left, isGone := gone[old.Hash]
		if successor != "" && successor != old.Hash || isGone && f.replaced(ctx, old, left, finds.line, n) {
			drops = append(drops, old.Hash)
		}
	}
	// A commit that was replaced comes back while the ticket's work is still on
	// its branch, not because someone visits a branch that was merged.
	undone := finds.trunk || finds.linked || len(t.Commits) == 0 ||
		slices.ContainsFunc(t.Commits, func(c ticket.Commit) bool { return c.Branch == finds.branch })
	for _, commit := range n.commits {
		if slices.Contains(t.Superseded, commit.Hash) && !undone {
			continue
		}
		w.record(t, &ticket.Event{Op: ticket.OpPair, Commit: new(onRecord(commit, finds.branch)), Drops: drops})
		drops = nil
	}
	if holder := t.Holder(); holder != nil && holder.Branch != f.Repo.Branch && f.isMe(holder.Person) {
		if active, err := f.Active(ctx); err == nil && active != nil && active.ID == t.ID {
			// The branch was renamed, which only this clone knows so far.
			renamed := ticket.Holder{Person: holder.Person, Branch: f.Repo.Branch}
			w.record(t, &ticket.Event{Op: ticket.OpClaim, Holder: &renamed, From: holder, Text: ticket.Moved})
		}
	}
}

func onRecord(commit git.Commit, branch string) ticket.Commit {
	subject := []rune(usertext.Line(commit.Subject()))
	return ticket.Commit{
		Hash: commit.Hash, Tree: commit.Tree, Parent: cmp.Or(commit.Parents...),
		Subject: string(subject[:min(len(subject), ticket.MaxTitle)]), Authored: commit.Authored, Branch: branch,
	}
}

// replaced reports whether new commits on a line stand for an old one that the
// line lacks. Elsewhere than on the old one's branch or the default branch, a
// copy is a cherry-pick, and both count.
func (f *Flow) replaced(ctx context.Context, old ticket.Commit, left departure, l line, n arrival) bool {
	sameBranch := l.branch != "" && old.Branch == l.branch
	// A commit that this clone never had may just not have been pulled yet.
	if sameBranch && !left.absent {
		return true
	}
	return slices.ContainsFunc(n.commits, func(commit git.Commit) bool {
		isCopyOf := onRecord(commit, l.branch).IsCopyOf
		switch {
		case strings.Contains(commit.Message, "\ncommit "+old.Hash): // as `git merge --squash` lists them
			return true
		case !sameBranch && !l.trunk && old.Branch != "":
			return false
		case slices.ContainsFunc(n.ticket.Commits, isCopyOf):
			return isCopyOf(old)
		}
		_, closes := ticket.Named(commit.Message)
		return quotes(commit, old.Subject) || l.trunk && (slices.Contains(closes, n.ticket.ID) || f.squashes(ctx, commit, old, n.ticket))
	})
}

// quotes reports whether a message repeats a subject the way a squash does: on
// a line of its own, after a bullet, or before a pull request's number.
func quotes(commit git.Commit, subject string) bool {
	for line := range strings.Lines(commit.Message) {
		if rest, ok := strings.CutPrefix(strings.TrimPrefix(usertext.Line(line), "* "), subject); ok && (rest == "" || strings.HasPrefix(rest, " (#")) {
			return true
		}
	}
	return false
}

// squashes reports whether a commit holds the changes of old, or of a later
// commit of the ticket that may have changed the same lines again.
func (f *Flow) squashes(ctx context.Context, commit git.Commit, old ticket.Commit, t *ticket.Ticket) bool {
	for _, later := range slices.Backward(t.Commits) {
		if later.Branch == old.Branch && f.Repo.Contains(ctx, commit, later.Hash) {
			return true
		}
		if later.Hash == old.Hash {
			break
		}
	}
	return false
}

// withoutAbandoned drops the commits that a reset or a rebase took off the
// ticket's branch and replaced with nothing. It is for when the caller puts
// this checkout forward as the work.
func (f *Flow) withoutAbandoned(ctx context.Context, t *ticket.Ticket) (*ticket.Ticket, error) {
	if !f.here(t) || len(t.Commits) == 0 || t.Commits[len(t.Commits)-1].Hash == f.Repo.Head {
		return t, nil
	}
	gone, err := f.missingFrom(ctx, f.Repo.Head, t.Hashes())
	var drops []string
	for _, commit := range t.Commits {
		if left, isGone := gone[commit.Hash]; isGone && !left.absent && commit.Branch == f.Repo.Branch {
			drops = append(drops, commit.Hash)
		}
	}
	if err != nil || len(drops) == 0 {
		return t, err
	}
	return f.change(ctx, t.ID, func(w *writer, t *ticket.Ticket) error {
		w.record(t, &ticket.Event{Op: ticket.OpDrop, Drops: drops})
		return nil
	})
}
