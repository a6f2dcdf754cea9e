package gitflow

import (
	"context"
	"time"

	"github.com/git-flowt/git-flowt/gitflow/ticket"
)

// NotesRef holds the tickets.
const NotesRef = "refs/notes/flowt"

// Store keeps tickets. Package notes keeps them in git notes.
type Store interface {
	Find(ctx context.Context, q Query) ([]*ticket.Ticket, error)
	// Count returns how many tickets a query picks, whatever its limit.
	Count(ctx context.Context, q Query) (int, error)
	// Version is a text that changes whenever a ticket does.
	Version() (string, error)
	// Search is Find for the tickets that have every word of a text, best first.
	Search(ctx context.Context, text string, q Query) ([]*ticket.Ticket, error)
	// Notes returns the lines of the notes with the given keys.
	Notes(ctx context.Context, keys ...string) (map[string][]byte, error)
	// EachNote passes on every note, in the order of their keys.
	EachNote(ctx context.Context, visit func(key string, note []byte) error) error
	// Write stores what decide returns, unless tickets changed after it read
	// them: then it asks again. So decide must do nothing but read.
	Write(ctx context.Context, decide func() (Batch, error)) error
	// Keys maps each key that a ticket has, in lower case, to that ticket's id.
	Keys(ctx context.Context) (map[string]string, error)
	// Losses maps each lost claim or edit, by its event, to its ticket's id.
	Losses(ctx context.Context) (map[string]string, error)
	// OnTrunk reports which commits are in the history of the default branch's tip.
	OnTrunk(ctx context.Context, tip string, commits []string) (map[string]bool, error)

	// Remote says where tickets sync and how this clone stands with it.
	Remote(ctx context.Context) (RemoteState, error)
	// Unfetched names the remote if this clone has never asked it for tickets. It is quicker than Remote.
	Unfetched() string
	// Fetch brings the remote's tickets and merges them.
	Fetch(ctx context.Context) error
	// Push publishes ours, merging first what the remote has gained.
	Push(ctx context.Context) error
}

// RemoteState is how a clone's tickets stand with their remote.
type RemoteState struct {
	Name    string `json:"remote"`   // "" when tickets stay local
	Fetched bool   `json:"fetched"`  // the remote has been asked at least once
	Pending bool   `json:"unpushed"` // there are events that it lacks
	Empty   bool   `json:"-"`        // this clone knows of no note at all
}

// Query picks tickets. A zero field does not narrow the choice.
type Query struct {
	IDs     []string // any of these ids or prefixes of ids
	Keys    []string // any of these
	Commits []string // paired with any of these

	Unfinished bool
	Finished   bool
	Held       bool
	Ready      bool
	HandedOff  bool // with a handoff that is still open
	Delivered  bool // closed with commits, and not archived yet
	Stage      ticket.Phase

	Kind      ticket.Kind
	Labels    []string // all of these
	Role      string
	Project   *string
	Parent    string
	BlockedBy string
	HeldBy    []string // any of these addresses
	Branch    string   // of the claim, which a finished ticket keeps
	Before    time.Time

	Order Order
	Limit int
	// Detail fills in ticket.Detail. A held ticket always comes with it.
	Detail bool
	// Recurring says that process after process asks just this, so the answer is worth keeping.
	Recurring bool
}

// Order is the order of a query's results.
type Order int

// The orders.
const (
	ByPriority Order = iota // then oldest first
	LastClaimed
	LastClosed
	AnyOrder
)

// Batch is what one write adds, all or nothing.
type Batch struct {
	Message string
	// Created holds the first line of each new ticket, by its note's key.
	Created map[string][]byte
	// Added holds lines to add to notes, by key.
	Added map[string][]byte
}
