package ticket

import (
	"slices"
	"strings"
	"time"
)

// Lengths of a ticket's id, in hex digits.
const (
	IDLength     = 12
	ShortLength  = 7
	PrefixLength = 4 // the shortest that names a ticket
)

// Kind is the sort of work.
type Kind string

// Risk is how much can go wrong.
type Risk string

// Phase is how far a ticket has come.
type Phase string

// Resolution is how a ticket ended.
type Resolution string

// The values of Kind, Risk, Phase and Resolution.
const (
	Feature Kind = "feature"
	Bug     Kind = "bug"
	Chore   Kind = "chore"

	Low    Risk = "low"
	Medium Risk = "medium"
	High   Risk = "high"

	Open     Phase = "open"
	Plan     Phase = "plan"
	Execute  Phase = "execute"
	Verify   Phase = "verify"
	Closed   Phase = "closed"
	Archived Phase = "archived"

	Done      Resolution = "done"
	Cancelled Resolution = "cancelled"
	WontFix   Resolution = "wontfix"
)

// All the values of each type, in order.
var (
	Kinds       = []Kind{Feature, Bug, Chore}
	Risks       = []Risk{Low, Medium, High}
	Phases      = []Phase{Open, Plan, Execute, Verify, Closed, Archived}
	Resolutions = []Resolution{Done, Cancelled, WontFix}
)

// Priorities run from 0, the highest, to LowestPriority.
const (
	DefaultPriority = 2
	LowestPriority  = 4
)

// Ticket is what a note's events add up to.
type Ticket struct {
	Summary
	Detail
	Standing
}

// Summary is the part of a ticket that lists and gates need. It stays small.
type Summary struct {
	Note      string // the key of its note, which begins with ID
	ID        string
	Key       string `json:",omitempty"`
	Title     string
	Kind      Kind
	Priority  int
	Risk      Risk
	Labels    []string `json:",omitempty"`
	Project   string   `json:",omitempty"`
	Role      string   `json:",omitempty"`
	Parent    string   `json:",omitempty"`
	BlockedBy []string `json:",omitempty"`
	Boundary  []string `json:",omitempty"`
	// Stage is the phase as far as events alone tell: Plan stands for every phase of a held ticket.
	Stage      Phase
	Resolution Resolution `json:",omitempty"`
	Claim      *Claim     `json:",omitempty"` // the last one; it outlasts closing
	Approved   bool       `json:",omitempty"`
	Commits    []Commit   `json:",omitempty"`
	Skipped    []string   `json:",omitempty"` // why lines of its note could not be read
	Clock      int64
	CreatedAt  time.Time
	UpdatedAt  time.Time
	ClosedAt   time.Time `json:",omitzero"`
}

// Detail is the rest of a ticket: its long texts and its records.
type Detail struct {
	Body          string        `json:",omitempty"`
	Contract      string        `json:",omitempty"`
	Plan          string        `json:",omitempty"`
	Analysis      string        `json:",omitempty"`
	Reason        string        `json:",omitempty"` // why it was closed
	Criteria      []Criterion   `json:",omitempty"`
	Outputs       []string      `json:",omitempty"` // files that the work is expected to leave
	Comments      []Comment     `json:",omitempty"`
	Approvals     []Approval    `json:",omitempty"`
	Evidence      []Evidence    `json:",omitempty"` // the latest of each check
	Verified      string        `json:",omitempty"` // the tree on which they last passed, until a commit of another
	Artifacts     []string      `json:",omitempty"` // untracked files that checks made
	Waivers       []Waiver      `json:",omitempty"`
	Regenerations Regenerations `json:",omitempty"`
	Reviews       []Review      `json:",omitempty"`
	Handoffs      []Handoff     `json:",omitempty"` // those still open
	Card          *Card         `json:",omitempty"`
	Superseded    []string      `json:",omitempty"` // commits that a rewrite replaced
	Losses        []Loss        `json:",omitempty"`
	LastEdits     []string      `json:",omitempty"` // what last set each field; a map would add a fifth to a board's memory
	// ShedKinds and ShedRisks are what an agent changed them from; those still count for gates.
	ShedKinds []Kind `json:",omitempty"`
	ShedRisks []Risk `json:",omitempty"`
}

// Standing is what depends on other tickets, the policy or the working tree.
// Whoever reads the ticket fills it in; it is never stored.
type Standing struct {
	Short  string // the shortest unique prefix of ID
	Ready  bool
	Phase  Phase
	Landed bool
	// Stale lists the reviews of a plan or of work that has changed since. Lists leave it out.
	Stale []Review
}

// Holder is who works on a ticket, and where.
type Holder struct {
	Person
	Branch string `json:"branch"`
}

// Is tells holders apart by branch too, as agents often share one identity.
func (h Holder) Is(other Holder) bool { return h.Person.Is(other.Person) && h.Branch == other.Branch }

func (h Holder) String() string {
	if h.Branch == "" {
		return h.Name
	}
	return h.Name + " on " + h.Branch
}

// Claim is a holder and the event that made them one.
type Claim struct {
	Holder Holder
	Event  string
	Clock  int64 // a branch's active ticket is the one with the highest
}

// Holder returns who holds the ticket, or nil.
func (s *Summary) Holder() *Holder {
	if s.Claim == nil || s.Finished() {
		return nil
	}
	return &s.Claim.Holder
}

// Finished reports whether the ticket is closed or archived.
func (s *Summary) Finished() bool { return s.Stage == Closed || s.Stage == Archived }

// Hashes returns the hashes of the paired commits, oldest first.
func (s *Summary) Hashes() []string {
	hashes := make([]string, len(s.Commits))
	for i, c := range s.Commits {
		hashes[i] = c.Hash
	}
	return hashes
}

// HasCommit reports whether the commit is paired with the ticket.
func (s *Summary) HasCommit(hash string) bool {
	return slices.ContainsFunc(s.Commits, func(c Commit) bool { return c.Hash == hash })
}

// HasLanded reports whether each of the ticket's commits, or a copy of it, is among those given.
func (s *Summary) HasLanded(onTrunk map[string]bool) bool {
	return len(s.Commits) > 0 && !slices.ContainsFunc(s.Commits, func(c Commit) bool {
		return !onTrunk[c.Hash] && !slices.ContainsFunc(s.Commits, func(other Commit) bool {
			return onTrunk[other.Hash] && other.Branch != c.Branch && c.IsCopyOf(other)
		})
	})
}

// LooksLikeID reports whether a word could be a ticket's id or a prefix of one.
func LooksLikeID(word string) bool {
	const longestNoteKey = 64
	return len(word) >= PrefixLength && len(word) <= longestNoteKey && isHex(strings.ToLower(word))
}

// LooksLikeKey reports whether a word has the usual shape of a key: PAY-12.
func LooksLikeKey(word string) bool {
	name, number, _ := strings.Cut(strings.ToLower(word), "-")
	return name != "" && number != "" && strings.Trim(number, "0123456789") == "" &&
		strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789") == ""
}

func isHex(s string) bool { return strings.Trim(s, "0123456789abcdef") == "" }
