package ticket

import (
	"slices"
	"time"

	"github.com/git-flowt/git-flowt/gitflow/pattern"
)

// Criterion is one thing that must hold before the ticket closes.
type Criterion struct {
	Text string `json:"text"`
	Met  bool   `json:"met"`
}

// Comment is a remark on a ticket.
type Comment struct {
	By   string    `json:"by"`
	At   time.Time `json:"at"`
	Text string    `json:"text"`
}

// Approval is a person's yes to the contract with the given digest.
type Approval struct {
	By       string    `json:"by"`
	At       time.Time `json:"at"`
	Digest   string    `json:"digest"`
	Boundary []string  `json:"boundary,omitempty"`
}

// WasApprovedFor reports whether a person ever approved a boundary that takes in the file.
func (d *Detail) WasApprovedFor(path string) bool {
	return slices.ContainsFunc(d.Approvals, func(a Approval) bool { return pattern.Set(a.Boundary).Match(path) })
}

// Commit is a paired code commit. It may exist on no remote, so the ticket
// keeps enough of it to show it and to know its rewritten form.
type Commit struct {
	Hash     string `json:"hash"`
	Tree     string `json:"tree"`
	Parent   string `json:"parent,omitempty"` // its first, which leads to the base of a commit that is gone
	Subject  string `json:"subject"`
	Authored int64  `json:"authored"`
	Branch   string `json:"branch,omitempty"` // where it was found
}

// IsCopyOf reports whether two commits are the same work, as after a rebase or a cherry-pick.
func (c Commit) IsCopyOf(other Commit) bool {
	return c.Authored == other.Authored && c.Subject == other.Subject
}

// valid keeps anything but an object id from reaching git as a revision.
func (c *Commit) valid() bool { return (len(c.Hash) == 40 || len(c.Hash) == 64) && isHex(c.Hash) }

// Evidence is one run of one check. Its command is a record and is never run.
type Evidence struct {
	Check      string `json:"check"`
	Command    string `json:"command"`
	ExitCode   int    `json:"exit_code"`
	DurationMS int64  `json:"duration_ms"`
	Tree       string `json:"tree"`
	Extra      bool   `json:"extra,omitempty"` // from the command line, not the policy
}

// Proves reports whether the check passed on exactly this tree.
func (e Evidence) Proves(tree string) bool { return e.ExitCode == 0 && tree != "" && e.Tree == tree }

// Waiver is an exception to a rule, for some paths or, with none, for all.
type Waiver struct {
	Rule   string   `json:"rule"`
	Paths  []string `json:"paths,omitempty"`
	Reason string   `json:"reason"`
	By     string   `json:"by,omitempty"`
}

// Waives reports whether a waiver covers the rule for this path.
func (d *Detail) Waives(rule, path string) bool {
	return slices.ContainsFunc(d.Waivers, func(w Waiver) bool {
		return w.Rule == rule && (len(w.Paths) == 0 || pattern.Set(w.Paths).Match(path))
	})
}

// Regeneration records what a generator wrote. Its command is never run.
type Regeneration struct {
	Command string `json:"command"`
	// Proof is a digest of the rule with all its sources and outputs, for a generator that the policy names.
	Proof string `json:"proof,omitempty"`
	// Beside maps the other files that were uncommitted at the time to their content. The generator may have read them.
	Beside map[string]string `json:"beside,omitempty"`
	// Blobs maps each file that it changed to the id of the new content, "" if deleted.
	Blobs map[string]string `json:"blobs,omitempty"`
}

// Regenerations is a record of generators' runs.
type Regenerations []Regeneration

// Made reports whether a generator is on record for this very content.
func (rs Regenerations) Made(path, blob string) bool {
	return slices.ContainsFunc(rs, func(r Regeneration) bool {
		recorded, ok := r.Blobs[path]
		return ok && recorded == blob
	})
}

// Card is what is worth remembering of a finished ticket.
type Card struct {
	Problem  string   `json:"problem"`
	Cause    string   `json:"cause"`
	Decision string   `json:"decision"`
	Files    []string `json:"files"`
	Commits  []string `json:"commits"`
	Evidence []string `json:"evidence"`
}

// Loss is a claim or an edit that someone else's prevailed over.
type Loss struct {
	Event  string `json:"event"`
	By     Person `json:"by"`
	Field  string `json:"field,omitempty"`  // empty for a claim
	Branch string `json:"branch,omitempty"` // of the lost claim
	To     string `json:"to"`
}
