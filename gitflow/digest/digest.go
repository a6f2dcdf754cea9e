// Package digest is the one page about a pull request that a reviewer needs:
// its model, its verdict and its Markdown. It does no I/O.
package digest

import (
	"slices"
	"strings"
	"time"

	"github.com/git-flowt/git-flowt/gitflow/guard"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
)

// Digest is what was promised, what changed, what is unproven and what is still
// open. Its JSON keys are a public contract.
type Digest struct {
	Discussion
	Complete bool           `json:"complete"`
	Base     string         `json:"base"`
	Head     string         `json:"head"`
	Commits  int            `json:"commits"`
	Tickets  []Ticket       `json:"tickets"`
	Findings guard.Findings `json:"findings"`
	// Others are the files of commits that belong to no ticket.
	Others []File `json:"other_files"`
}

// Ticket is a ticket's contract beside what was done under it.
type Ticket struct {
	ID         string             `json:"id"`
	Short      string             `json:"-"`
	Key        string             `json:"key"`
	Title      string             `json:"title"`
	Kind       ticket.Kind        `json:"kind"`
	Risk       ticket.Risk        `json:"risk"`
	Phase      ticket.Phase       `json:"phase"`
	Resolution ticket.Resolution  `json:"resolution"`
	Boundary   []string           `json:"boundary"`
	Contract   string             `json:"contract"`
	Plan       string             `json:"plan"`
	Analysis   string             `json:"analysis"`
	Criteria   []ticket.Criterion `json:"criteria"`
	Approved   bool               `json:"approved"`
	Approval   Approval           `json:"approval"`
	ApprovedBy string             `json:"approved_by"`
	// FromFork says that some of its records are in a fork's notes alone.
	FromFork bool `json:"from_fork"`

	Commits  []string         `json:"commits"`
	Files    []File           `json:"files"`
	Changes  []ScopeChange    `json:"scope_changes"`
	Waivers  []ticket.Waiver  `json:"waivers"`
	Evidence []Evidence       `json:"evidence"`
	SignOffs []SignOff        `json:"reviews"`
	Owed     []string         `json:"reviews_owed"`
	Handoffs []ticket.Handoff `json:"handoffs"`
}

// Approval is how a ticket's contract stands with the person who must approve it.
type Approval string

// The values of Approval.
const (
	Unapproved   Approval = "none"
	Given        Approval = "given"
	SelfReported Approval = "self-reported" // only a fork's notes say so
	Voided       Approval = "voided"        // the contract has changed since
)

// File is a path that ends up different.
type File struct {
	Path      string `json:"path"`
	Status    string `json:"status"` // added, modified or deleted
	Generated bool   `json:"generated"`
	SetUp     bool   `json:"set_up"`
}

// ScopeChange is an edit of a term that had been written already.
type ScopeChange struct {
	ticket.Change
	By    string    `json:"by"`
	Agent string    `json:"agent"`
	At    time.Time `json:"at"`
}

// ScopeChanges picks from a ticket's history the edits of what was promised.
func ScopeChanges(history []ticket.Entry) []ScopeChange {
	terms := []string{"boundary", "contract", "plan", "criteria", "kind", "risk"}
	changes := []ScopeChange{}
	var started bool
	for _, entry := range history {
		started = started || entry.Op == ticket.OpClaim || entry.Op == ticket.OpPair
		for _, change := range entry.Changes {
			if started && change.Before != "" && slices.Contains(terms, change.Field) {
				changes = append(changes, ScopeChange{change, entry.By.Name, entry.Agent, entry.At})
			}
		}
	}
	return changes
}

// Freshness is how evidence stands with the ticket's last commit.
type Freshness string

// The values of Freshness.
const (
	Fresh   Freshness = "fresh"
	Rebased Freshness = "rebased" // the same patch, on another base
	Stale   Freshness = "stale"
	Absent  Freshness = "missing"
)

// Evidence is the last run of a check, or the lack of one.
type Evidence struct {
	ticket.Evidence
	State Freshness `json:"state"`
	Due   bool      `json:"due"` // the policy asks for it
}

func (e Evidence) current() bool { return e.State == Fresh || e.State == Rebased }

// wanting is true of a check that is owed, and of any that failed on this work.
func (e Evidence) wanting() bool {
	if e.current() {
		return e.ExitCode != 0
	}
	return e.Due
}

// Unverified reports whether the ticket's checks leave its work unproven.
func (t Ticket) Unverified() bool { return slices.ContainsFunc(t.Evidence, Evidence.wanting) }

// SignOff is a role's review, which holds only for the content that it saw.
type SignOff struct {
	ticket.Review
	Current bool `json:"current"`
}

func (s SignOff) objects() bool { return s.Current && s.Verdict != ticket.Pass }

// Finish puts the parts in order once they are gathered, and makes every empty
// list one that is [] in JSON. Resolved threads stay only if all are wanted.
func (d *Digest) Finish(all bool) {
	d.Complete = len(d.Missing) == 0
	d.Threads = slices.DeleteFunc(d.Threads, func(t Thread) bool { return t.Resolved && !all })
	slices.SortStableFunc(d.Threads, func(a, b Thread) int {
		if a.Path != b.Path {
			return strings.Compare(a.Path, b.Path)
		}
		return a.Line - b.Line
	})
	d.Threads, d.Reviews, d.Checks, d.Missing = array(d.Threads), array(d.Reviews), array(d.Checks), array(d.Missing)
	d.Tickets, d.Findings, d.Others = array(d.Tickets), array(d.Findings), array(d.Others)
	for i := range d.Threads {
		d.Threads[i].Comments = array(d.Threads[i].Comments)
	}
	for i := range d.Tickets {
		t := &d.Tickets[i]
		t.Boundary, t.Criteria, t.Files, t.Waivers = array(t.Boundary), array(t.Criteria), array(t.Files), array(t.Waivers)
		t.Evidence, t.SignOffs, t.Owed, t.Handoffs = array(t.Evidence), array(t.SignOffs), array(t.Owed), array(t.Handoffs)
	}
}

func array[S ~[]E, E any](list S) S { return append(S{}, list...) }

func count[T any](items []T, counts func(T) bool) (n int) {
	for _, item := range items {
		if counts(item) {
			n++
		}
	}
	return n
}
