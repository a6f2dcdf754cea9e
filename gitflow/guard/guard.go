// Package guard holds the one function that judges a change. Agent hooks, git
// hooks, the audit and the digest all call it. It does no I/O of its own.
package guard

import (
	"slices"

	"github.com/git-flowt/git-flowt/gitflow/git"
	"github.com/git-flowt/git-flowt/gitflow/policy"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
)

// Moment is when a change is judged.
type Moment int

// The moments.
const (
	Edit    Moment = iota // before the files are written; only their paths are known
	Commit                // staged
	History               // committed
)

// Change is a set of changed files and the circumstances of changing them.
type Change struct {
	Moment   Moment
	Files    []git.FileChange
	Policies *policy.Tree
	Facts    Facts

	Commit string // in History
	Author string // by name
	Agent  bool
	Branch string
	Trunk  string // the remote's default branch
	Folder string // where the user stands, for paths in hints

	// Tickets is the active ticket or, in History, those that the commit belongs to.
	Tickets []*ticket.Ticket
	// Regenerations are those that this clone made with no ticket to record them on.
	Regenerations ticket.Regenerations
	// Restored holds the files that only go back to what they were. They still need their proof.
	Restored map[string]bool
	// Unproven leaves the generators' proof to a later judgement.
	Unproven bool
	// Only narrows the judgement to some rules.
	Only []string
}

// Facts answers what the rules need to know only now and then.
type Facts interface {
	// NoTicket says why there is no ticket and how to get one.
	NoTicket() (message, hint string, err error)
	// Marked returns the files' linguist-generated attribute, where it is set.
	Marked() (map[string]bool, error)
	// Heads returns the start of each version of a file.
	Heads(file git.FileChange) ([][]byte, error)
	// Tracked lists the repository's files.
	Tracked() ([]string, error)
	// Touched lists the files that a ticket's commits have changed.
	Touched(t *ticket.Ticket) ([]string, error)
	// Prove returns a finding for each staged output that the generator would not make.
	Prove(project *policy.Policy, rule *policy.Generated) ([]Finding, error)
}

// governed is a changed file with the policy that is nearest to it.
type governed struct {
	git.FileChange
	policy *policy.Policy
}

type judgement struct {
	Change
	files    []governed
	findings Findings
}

// Judge returns what the rules hold against a change.
func Judge(change Change) (Findings, error) {
	j := judgement{Change: change}
	for _, file := range change.Files {
		p, err := change.Policies.Governing(file.Path)
		if err != nil {
			return nil, err
		}
		// Deleting the policy must not take its rules away with it.
		if p == nil && change.Agent && isPolicy(file.Path) && file.Old != "" {
			p = policy.Default("")
		}
		// Nor may a policy exempt the very change that rewrites it.
		if p != nil && (!slices.Contains(p.ExemptAuthors, change.Author) || change.Agent && SteersGuard(file.Path)) {
			j.files = append(j.files, governed{file, p})
		}
	}
	if len(j.files) == 0 {
		return nil, nil
	}
	// Generated files come last, so that no generator runs for a change that is refused anyway.
	for _, rule := range []func() error{j.setUp, j.scope, j.together, j.generated} {
		if err := rule(); err != nil {
			return nil, err
		}
	}
	return j.findings, nil
}

func (j *judgement) wants(rule string) bool { return len(j.Only) == 0 || slices.Contains(j.Only, rule) }

func (j *judgement) waived(rule, path string) bool {
	return slices.ContainsFunc(j.Tickets, func(t *ticket.Ticket) bool { return t.Waives(rule, path) })
}

func (j *judgement) add(findings ...Finding) {
	for _, f := range findings {
		if j.wants(f.Rule) && !j.waived(f.Rule, f.Path) {
			f.Commit = j.Commit
			j.findings = append(j.findings, f)
		}
	}
}
