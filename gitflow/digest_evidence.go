package gitflow

import (
	"context"
	"slices"

	"github.com/git-flowt/git-flowt/gitflow/digest"
	"github.com/git-flowt/git-flowt/gitflow/git"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
)

// evidence compares each run on record with the ticket's last commit, and adds
// the due checks that have none.
func (g *digester) evidence(ctx context.Context, t *ticket.Ticket, due []checkRun, last git.Commit) ([]digest.Evidence, error) {
	states := map[string]digest.Freshness{}
	// A run on a later commit, such as a merge of the base branch, covers the last one too.
	after := map[string]bool{last.Hash: true}
	for _, commit := range g.audit.Commits {
		if after[commit.Hash] || slices.ContainsFunc(commit.Parents, func(parent string) bool { return after[parent] }) {
			after[commit.Hash], states[commit.Tree] = true, digest.Fresh
		}
	}

	var all []digest.Evidence
	for _, run := range t.Evidence {
		if states[run.Tree] == "" {
			states[run.Tree] = digest.Stale
			if rebased, err := g.isRebased(ctx, t, run.Tree, last); err != nil {
				return nil, err
			} else if rebased {
				states[run.Tree] = digest.Rebased
			}
		}
		entry := digest.Evidence{Evidence: run, State: states[run.Tree]}
		if i := slices.IndexFunc(due, func(check checkRun) bool { return check.Name == run.Check }); i >= 0 {
			if entry.Due = true; due[i].Run != run.Command {
				entry.State = digest.Stale
			}
			due = slices.Delete(due, i, i+1)
		}
		all = append(all, entry)
	}
	for _, check := range due {
		all = append(all, digest.Evidence{Evidence: ticket.Evidence{Check: check.Name, Command: check.Run}, State: digest.Absent, Due: true})
	}
	return all, nil
}

// isRebased reports whether today's patch, put back on the base that the checks
// ran on, gives the very tree that they ran on. That needs none of the commits
// from before the rebase, which CI does not have.
func (g *digester) isRebased(ctx context.Context, t *ticket.Ticket, tree string, last git.Commit) (bool, error) {
	var checked string
	for _, entry := range g.histories[t.Note] {
		if entry.Op == ticket.OpPair && entry.Commit.Tree == tree {
			checked = entry.Commit.Hash
		}
	}
	var ancestry []string
	for hash := checked; git.IsID(hash) && !slices.Contains(ancestry, hash); hash = g.paired[hash].Parent {
		ancestry = append(ancestry, hash)
	}
	known, err := g.Repo.Present(ctx, ancestry)
	if err != nil || len(known) == 0 || g.audit.Base == "" {
		return false, err
	}
	oldBase, err := g.Repo.MergeBase(ctx, known[0], g.audit.Base)
	if err != nil || oldBase == "" {
		return false, err
	}
	newBase, err := g.Repo.MergeBase(ctx, last.Hash, g.audit.Base)
	if err != nil || newBase == "" || newBase == oldBase {
		return false, err
	}
	restored, err := g.Repo.Transplant(ctx, newBase, last.Hash, oldBase)
	return restored == tree, err
}
