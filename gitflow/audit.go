package gitflow

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/git-flowt/git-flowt/gitflow/generated"
	"github.com/git-flowt/git-flowt/gitflow/git"
	"github.com/git-flowt/git-flowt/gitflow/guard"
	"github.com/git-flowt/git-flowt/gitflow/policy"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
)

// AuditRequest picks commits to judge.
type AuditRequest struct {
	// Range is REV, for all its history, or A..B. By default it is what the default branch lacks.
	Range string
	// Unpushed narrows the range to the commits that no remote has.
	Unpushed bool
	// Policy, if set, is tried in place of the committed ones.
	Policy *policy.Policy
	Only   []string
}

// Audit is the verdict on a range of commits.
type Audit struct {
	Base, Tip string
	Commits   []AuditedCommit // oldest first
	Findings  guard.Findings
}

// AuditedCommit is a commit with what it changed and the tickets it belongs to.
type AuditedCommit struct {
	git.Commit
	Files   []git.FileChange
	Tickets []*ticket.Ticket
}

// Audit judges each commit of a range under the policy of the range's base, so
// that a branch cannot loosen its own rules. It runs no generator and no check.
func (f *Flow) Audit(ctx context.Context, r AuditRequest) (Audit, error) {
	if err := checkRules(r.Only); err != nil {
		return Audit{}, err
	}
	span, err := f.auditSpan(ctx, r.Range)
	if err != nil || span.tip == "" {
		return Audit{}, err
	}
	options := []string{"--reverse", "--topo-order"}
	if r.Unpushed {
		options = append(options, "--not", "--remotes")
	}
	commits, err := f.Repo.Log(ctx, span.revs(), options...)
	if err != nil {
		return Audit{}, err
	}
	a := auditor{objectFacts: objectFacts{Flow: f, ctx: ctx}, Audit: Audit{Base: span.base, Tip: span.tip}, request: r}
	if err := a.gather(commits); err != nil {
		return Audit{}, err
	}
	const batchSize = 250 // bounds the memory that the starts of their files take
	var done int
	for batch := range slices.Chunk(a.Commits, batchSize) {
		done += len(batch)
		f.Progress("Auditing commits", done, len(commits))
		if err := cmp.Or(a.policies.readAhead(batch), a.readAhead(batch)); err != nil {
			return Audit{}, err
		}
		for i := range batch {
			if err := a.judge(&batch[i]); err != nil {
				return Audit{}, err
			}
		}
	}
	return a.Audit, nil
}

func (f *Flow) auditSpan(ctx context.Context, text string) (span, error) {
	if text != "" {
		return f.span(text)
	}
	trunk, err := f.Trunk(ctx)
	return span{base: trunk.Tip, tip: f.Repo.Head}, err
}

// auditor answers the guard about history, asking git once for all commits.
type auditor struct {
	objectFacts
	Audit
	request AuditRequest
	current *AuditedCommit

	changes  map[string][]git.FileChange // also of the commits that were reverted
	reverted []string
	likely   string // the ticket that a stray commit was probably meant for
	marked   func() (map[string]bool, error)
	tracked  func() ([]string, error)
	touched  map[string][]string
	heads    map[string][]byte // by blob
	reported map[guard.Finding]bool
	policies historicPolicies
	loose    ticket.Regenerations
}

func (a *auditor) gather(commits []git.Commit) error {
	var hashes, reverted []string
	for _, commit := range commits {
		hashes = append(hashes, commit.Hash)
		reverted = append(reverted, revertedBy(commit)...)
	}
	reverted, err := a.Repo.Present(a.ctx, reverted)
	if err != nil {
		return err
	}
	a.reverted = reverted
	// A root commit passes, and at the edge of a shallow clone would list every file.
	roots := map[string]bool{}
	for _, commit := range commits {
		roots[commit.Hash] = len(commit.Parents) == 0
	}
	wanted := slices.DeleteFunc(slices.Concat(hashes, reverted), func(hash string) bool { return roots[hash] })
	var diffing errgroup.Group // it is a process of its own, so the tickets can be looked up meanwhile
	diffing.Go(func() (err error) {
		a.changes, err = a.Repo.Changes(a.ctx, unique(wanted))
		return err
	})
	owners, err := a.ownersOf(a.ctx, commits)
	if err := cmp.Or(diffing.Wait(), err); err != nil {
		return err
	}
	var all []git.FileChange
	for _, commit := range commits {
		a.Commits = append(a.Commits, AuditedCommit{Commit: commit, Files: a.changes[commit.Hash], Tickets: owners[commit.Hash]})
		all = append(all, a.changes[commit.Hash]...)
	}

	a.marked = sync.OnceValues(func() (map[string]bool, error) {
		return a.Repo.Attribute(a.ctx, generated.Attribute, a.Tip, git.Paths(all...))
	})
	a.tracked = sync.OnceValues(func() ([]string, error) {
		return a.Repo.Command("ls-tree", "-r", "-z", "--name-only", a.Tip).Records(a.ctx, "\x00")
	})
	a.touched, a.reported = map[string][]string{}, map[guard.Finding]bool{}
	a.policies = newHistoricPolicies(a.Flow, span{a.Base, a.Tip}, a.request.Policy)
	a.loose = a.looseRegenerations()
	return nil
}

func unique(items []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(items, func(item string) bool {
		repeated := seen[item]
		seen[item] = true
		return repeated
	})
}

// ownersOf returns the tickets that each commit's trailers or a pairing name.
func (f *Flow) ownersOf(ctx context.Context, commits []git.Commit) (map[string][]*ticket.Ticket, error) {
	naming := map[string][]string{} // hashes, by id
	hashes, ids := []string{}, []string{}
	for _, commit := range commits {
		named, _ := ticket.Named(commit.Message)
		for _, id := range named {
			naming[id] = append(naming[id], commit.Hash)
		}
		hashes, ids = append(hashes, commit.Hash), append(ids, named...)
	}
	named, err := f.Store.Find(ctx, Query{IDs: unique(ids), Detail: true})
	if err != nil {
		return nil, err
	}
	linked, err := f.Store.Find(ctx, Query{Commits: hashes, Detail: true})
	owners, seen := map[string][]*ticket.Ticket{}, map[string]bool{}
	for _, t := range append(named, linked...) {
		if !seen[t.ID] {
			seen[t.ID] = true
			for _, hash := range unique(append(t.Hashes(), t.Lookup(naming)...)) {
				owners[hash] = append(owners[hash], t)
			}
		}
	}
	return owners, err
}

func (a *auditor) judge(commit *AuditedCommit) error {
	if len(commit.Files) == 0 || a.isRevert(commit) {
		return nil
	}
	a.current = commit
	findings, err := guard.Judge(guard.Change{
		Moment: guard.History, Files: commit.Files, Policies: a.policies.at(commit.Hash), Facts: a,
		Commit: commit.Hash, Author: commit.Author.Name, Tickets: commit.Tickets, Regenerations: a.loose,
		Only: a.request.Only, Folder: a.Repo.Prefix,
	})
	for _, finding := range findings {
		// What is said of a whole ticket is said once.
		same := finding
		if finding.Rule == guard.RuleTogether {
			same.Commit = ""
		}
		if !a.reported[same] {
			a.reported[same] = true
			a.Findings = append(a.Findings, finding)
		}
	}
	return err
}

// revertedBy returns the hashes, whole or shortened, that a message says it reverts.
func revertedBy(commit git.Commit) []string {
	var hashes []string
	for _, rest := range strings.Split(commit.Message, "This reverts commit ")[1:] {
		if hash := strings.TrimSuffix(rest, strings.TrimLeft(rest, "0123456789abcdef")); len(hash) >= ticket.ShortLength {
			hashes = append(hashes, hash)
		}
	}
	return hashes
}

// isRevert takes a message's word for it only where the commit keeps to the
// files of what it reverts, if those can be known. A merge's are not listed,
// and a rebase may have done away with the commit.
func (a *auditor) isRevert(commit *AuditedCommit) bool {
	undone := map[string]bool{}
	for _, named := range revertedBy(commit.Commit) {
		i := slices.IndexFunc(a.reverted, func(hash string) bool { return strings.HasPrefix(hash, named) })
		if i < 0 && strings.HasPrefix(commit.Message, "Re") || strings.Contains(commit.Message, ", reversing\nchanges made to ") {
			return true // "Revert" or "Reapply"
		} else if i < 0 {
			continue
		}
		for _, change := range a.changes[a.reverted[i]] {
			undone[change.Path] = true
		}
	}
	return !slices.ContainsFunc(commit.Files, func(c git.FileChange) bool { return !undone[c.Path] })
}
