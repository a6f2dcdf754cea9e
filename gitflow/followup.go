package gitflow

import (
	"context"
	"regexp"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow/git"
)

// Lead is a recent commit and what its message suggests following up, if anything.
type Lead struct {
	git.Commit
	FollowUp string
}

// Leads returns the latest commits, for when no ticket is ready.
func (f *Flow) Leads(ctx context.Context) ([]Lead, error) {
	if f.Repo.Head == "" {
		return nil, nil
	}
	commits, err := f.Repo.Log(ctx, []string{f.Repo.Head}, "--max-count=5", "--no-merges")
	unfinished := regexp.MustCompile(`(?im)^.*\b(?:todo|fixme|wip|follow[- ]?up|for now|temporar(?:y|ily)|workaround|hack|not yet)\b.*$`)
	leads := make([]Lead, len(commits))
	for i, commit := range commits {
		leads[i] = Lead{Commit: commit, FollowUp: strings.TrimSpace(unfinished.FindString(commit.Message))}
		if reverted, ok := strings.CutPrefix(commit.Subject(), "Revert "); ok {
			leads[i].FollowUp = "Redo " + reverted
		}
	}
	return leads, err
}
