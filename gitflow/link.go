package gitflow

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/git"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
)

// Link pairs existing commits, or ranges of them, with a ticket.
func (f *Flow) Link(ctx context.Context, name string, revs []string) (*ticket.Ticket, error) {
	t, err := f.Resolve(ctx, name)
	if err != nil {
		return nil, err
	}
	var commits []git.Commit
	for _, rev := range revs {
		span, err := f.span(rev)
		if err != nil {
			return nil, err
		}
		options := []string{"--reverse", "--topo-order"}
		if span.base == "" {
			options = []string{"--no-walk"}
		}
		found, err := f.Repo.Log(ctx, span.revs(), options...)
		if err != nil {
			return nil, err
		} else if len(found) == 0 {
			return nil, fault.Usage("%s holds no commit", rev)
		}
		commits = append(commits, found...)
	}
	if err := f.LinkCommits(ctx, t, commits); err != nil {
		return nil, err
	}
	return f.described(ctx, t.ID)
}

// LinkCommits pairs commits with a ticket. One on the default branch takes the
// place of those that it squashes.
func (f *Flow) LinkCommits(ctx context.Context, t *ticket.Ticket, commits []git.Commit) error {
	trunk, err := f.Trunk(ctx)
	if err != nil {
		return err
	}
	finds := harvest{linked: true}
	var hashes []string
	for _, commit := range commits {
		finds.add(commit, t.ID)
		hashes = append(hashes, commit.Hash)
	}
	landed, err := f.onTrunk(ctx, hashes)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(hashes, func(hash string) bool { return !landed[hash] }) {
		finds.line = f.trunkLine(trunk)
	} else if reached, err := f.Repo.Reached(ctx, f.Repo.Head, hashes); err == nil && reached[hashes[0]] {
		finds.line = f.headLine(trunk)
	}
	return f.pair(ctx, finds)
}

// span is the commits in tip's history that are not in base's.
type span struct{ base, tip string }

func (s span) revs() []string { return append(git.Not(s.base), s.tip) }

// span resolves REV, A..B or A...B; the last means B since it left A.
func (f *Flow) span(text string) (span, error) {
	names := []string{text}
	if base, tip, isRange := strings.Cut(text, ".."); isRange {
		names = []string{cmp.Or(strings.TrimPrefix(tip, "."), "HEAD"), cmp.Or(base, "HEAD")}
	}
	ids := make([]string, 2)
	for i, name := range names {
		found, err := f.Repo.Resolve(name + "^{commit}")
		if err != nil || found[0] == "" {
			return span{}, cmp.Or[error](err, unknownRevision(name))
		}
		ids[i] = found[0]
	}
	return span{tip: ids[0], base: ids[1]}, nil
}
