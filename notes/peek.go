package notes

import (
	"context"
	"slices"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow"
	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/git"
)

var _ gitflow.ForkReader = (*Store)(nil)

// Peek implements gitflow.ForkReader. No ref keeps what it fetches, so nothing
// of a stranger's can ever be merged or pushed.
func (s *Store) Peek(ctx context.Context, remote string) (map[string][]byte, error) {
	theirs, err := s.fetchLoose(ctx, remote)
	if err != nil {
		return nil, fault.New("remote", "cannot read the tickets of the fork: %v", err)
	} else if theirs == "" {
		return nil, nil
	}
	ours, err := s.readTips()
	if err != nil {
		return nil, err
	}
	roots, err := s.trees.rootsOf(append(ours[:], theirs)...)
	if err != nil {
		return nil, err
	}
	const fork = len(ours)
	found, err := s.trees.compare(roots, func(_ string, trees []string) bool {
		return trees[fork] == "" || slices.Contains(trees[:fork], trees[fork])
	})
	if err != nil {
		return nil, err
	}
	found = slices.DeleteFunc(found, func(v versions) bool {
		return v.blobs[fork] == nil || slices.ContainsFunc(v.blobs[:fork], func(own []string) bool { return slices.Equal(own, v.blobs[fork]) })
	})
	notes := map[string][]byte{}
	return notes, s.eachNote("Reading the fork's tickets", found, func(v versions, note []byte) error {
		notes[v.key] = note
		return nil
	})
}

// fetchLoose fetches a remote's notes under no name, and returns their tip or "".
func (s *Store) fetchLoose(ctx context.Context, remote string) (string, error) {
	const unattended = "GIT_TERMINAL_PROMPT=0" // a fork that is gone asks for a password
	refs, err := s.repo.Command("ls-remote", "--", remote, gitflow.NotesRef).With(unattended).Records(ctx, "\n")
	for _, line := range refs {
		if tip, ok := strings.CutSuffix(line, "\t"+gitflow.NotesRef); ok && git.IsID(tip) {
			_, err := s.repo.Fetch(remote, tip).With(unattended).Output(ctx)
			return tip, err
		}
	}
	return "", err
}
