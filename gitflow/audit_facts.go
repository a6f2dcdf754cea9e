package gitflow

import (
	"fmt"
	"path"
	"slices"

	"github.com/git-flowt/git-flowt/gitflow/generated"
	"github.com/git-flowt/git-flowt/gitflow/git"
	"github.com/git-flowt/git-flowt/gitflow/guard"
	"github.com/git-flowt/git-flowt/gitflow/policy"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
)

// The methods in this file make an auditor the guard's Facts about history.

func (a *auditor) NoTicket() (message, hint string, err error) {
	if named, _ := ticket.Named(a.current.Message); len(named) > 0 {
		return fmt.Sprintf("the commit names ticket %s, which this clone does not have", named[0]), "git flowt sync", nil
	}
	if a.likely == "" {
		a.likely = "ID"
		if t, err := a.resolveOrLastClosed(a.ctx, ""); err == nil {
			a.likely = t.Short
		}
	}
	return "the commit belongs to no ticket", fmt.Sprintf("git flowt link %s %.12s", a.likely, a.current.Hash), nil
}

// readAhead reads in one request what the guard would ask for file by file: the
// first modified file of each folder, which as a rule settles the rest.
func (a *auditor) readAhead(commits []AuditedCommit) error {
	var blobs []string
	for _, commit := range commits {
		var folder string
		for _, file := range commit.Files {
			if dir := path.Dir(file.Path); dir != folder && file.Old != "" && file.New != "" && file.Mode != git.ModeSubmodule {
				folder, blobs = dir, append(blobs, file.Old, file.New)
			}
		}
	}
	if len(a.request.Only) > 0 && !slices.Contains(a.request.Only, guard.RuleGenerated) {
		return nil
	}
	blobs = unique(blobs)
	heads, err := a.Repo.ReadStart(generated.HeadSize, blobs...)
	a.heads = make(map[string][]byte, len(blobs))
	for i, blob := range blobs {
		a.heads[blob] = heads[i]
	}
	return err
}

func (a *auditor) Heads(file git.FileChange) ([][]byte, error) {
	if before, after := a.heads[file.Old], a.heads[file.New]; before != nil && after != nil {
		return [][]byte{before, after}, nil
	}
	return a.objectFacts.Heads(file)
}

func (a *auditor) Marked() (map[string]bool, error) { return a.marked() }

func (a *auditor) Tracked() ([]string, error) { return a.tracked() }

// Touched adds the ticket's commits in the range to its paired ones: in CI they may differ.
func (a *auditor) Touched(t *ticket.Ticket) ([]string, error) {
	if paths, known := a.touched[t.ID]; known {
		return paths, nil
	}
	var paths []string
	var err error
	if slices.ContainsFunc(t.Commits, func(c ticket.Commit) bool { return a.changes[c.Hash] == nil }) {
		paths, err = a.objectFacts.Touched(t)
	}
	for _, commit := range a.Commits {
		if slices.Contains(commit.Tickets, t) {
			paths = append(paths, git.Paths(commit.Files...)...)
		}
	}
	a.touched[t.ID] = paths
	return paths, err
}

func (a *auditor) Prove(*policy.Policy, *policy.Generated) ([]guard.Finding, error) { return nil, nil }
