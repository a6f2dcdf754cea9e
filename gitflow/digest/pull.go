package digest

import "slices"

// PullState is whether a pull request is still open, and how it ended.
type PullState string

// The values of PullState.
const (
	Open   PullState = "open"
	Merged PullState = "merged"
	Closed PullState = "closed"
)

// Pull is a pull request.
type Pull struct {
	Number    int       `json:"number"`
	Title     string    `json:"title"`
	URL       string    `json:"url"`
	State     PullState `json:"state"`
	Draft     bool      `json:"draft"`
	Conflicts bool      `json:"conflicts"`
	Fork      bool      `json:"fork"`
	Base      End       `json:"base"`
	Head      End       `json:"head"`
	// MergeCommit is what merging it added to the base branch.
	MergeCommit string `json:"merge_commit,omitempty"`
}

// End is the branch that a pull request comes from or goes to.
type End struct {
	Repository string `json:"repository"` // OWNER/NAME; "" once a fork is deleted
	Branch     string `json:"branch"`
	Commit     string `json:"commit"`
	// Remote is how git reaches the repository: a remote's name, or else a URL.
	Remote string `json:"-"`
}

// Thread is a review's conversation about one place in the change.
type Thread struct {
	ID       string    `json:"id"`
	Path     string    `json:"path"`
	Line     int       `json:"line"` // 0 for a whole file
	Resolved bool      `json:"resolved"`
	Outdated bool      `json:"outdated"`
	Comments []Comment `json:"comments"`
}

func (t Thread) open() bool { return !t.Resolved }

// Comment is one contribution to a thread.
type Comment struct {
	Author string `json:"author"`
	Body   string `json:"body"`
	URL    string `json:"url"`
}

// ReviewState is a reviewer's verdict.
type ReviewState string

// The values of ReviewState.
const (
	Approved         ReviewState = "approved"
	ChangesRequested ReviewState = "changes_requested"
	Commented        ReviewState = "commented"
	Dismissed        ReviewState = "dismissed"
)

// Review is a submitted review. Its body belongs to no thread.
type Review struct {
	Comment
	State  ReviewState `json:"state"`
	Commit string      `json:"commit"`
	// Superseded says that the same reviewer has given another verdict since.
	Superseded bool `json:"superseded"`
}

// CheckState is how a check of the head commit stands.
type CheckState string

// The values of CheckState.
const (
	Passing CheckState = "passing"
	Pending CheckState = "pending"
	Failing CheckState = "failing"
)

// Check is a check run or a commit status.
type Check struct {
	Name     string     `json:"name"`
	Workflow string     `json:"workflow"`
	State    CheckState `json:"state"`
	Outcome  string     `json:"outcome"` // in the forge's own word, such as timed_out
	Required bool       `json:"required"`
	URL      string     `json:"url"`
}

// Part is a part of the digest that has to be fetched.
type Part string

// The values of Part.
const (
	Threads Part = "threads"
	Reviews Part = "reviews"
	Checks  Part = "checks"
	Tickets Part = "tickets"
	History Part = "history"
)

// Gap is a part that could not be fetched, or not whole.
type Gap struct {
	Part   Part   `json:"part"`
	Reason string `json:"reason"`
}

// Discussion is what the forge knows of a pull request.
type Discussion struct {
	Pull    *Pull    `json:"pr"` // nil for a plain range
	Threads []Thread `json:"threads"`
	Reviews []Review `json:"reviews"`
	Checks  []Check  `json:"checks"`
	Missing []Gap    `json:"missing"`
}

// Miss records that a part is not whole. The first reason stands.
func (d *Discussion) Miss(part Part, reason string) {
	if !d.Lacks(part) {
		d.Missing = append(d.Missing, Gap{part, reason})
	}
}

// Lacks reports whether any of the parts is not whole.
func (d *Discussion) Lacks(parts ...Part) bool {
	return slices.ContainsFunc(d.Missing, func(gap Gap) bool { return slices.Contains(parts, gap.Part) })
}
