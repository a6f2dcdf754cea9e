package testrepo

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Hosted is a repository as the API shows it.
type Hosted struct {
	Name       string // OWNER/NAME
	FormerName string // under which it still answers
	Parent     *Hosted
	Pulls      []*Pull
	Issues     []Issue
}

// URL is the repository's address, for a remote.
func (h *Hosted) URL() string { return GitHubURL + h.Name }

// Pull is a pull request. Enumerations are spelt as in GitHub's schema.
type Pull struct {
	Number            int
	Title             string
	State             string  // OPEN unless set
	From              *Hosted // nil for the same repository
	Branch            string
	Base, Head, Merge string // hashes
	Commits           []string
	Threads           []*Thread
	Reviews           []Review
	Checks            []Check
	Comments          []Comment
}

// Thread is a review thread.
type Thread struct {
	ID, Path           string
	Line               int
	Resolved, Outdated bool
	Comments           []Comment
}

// Comment is a comment on an issue, a pull request or a thread.
type Comment struct {
	Author, Body string // no author is a deleted account
	At           time.Time
	Pending      bool
}

// Review is a review's verdict and body.
type Review struct{ Author, State, Body string }

// Check is a check run or, without a workflow, a commit status.
type Check struct {
	Name, Workflow string
	Outcome        string // "" while it runs
	Started        time.Time
}

// Issue is an issue. One with a ClosedAt is closed.
type Issue struct {
	Number                            int
	Title, Body, Author, Reason, Type string
	Labels                            []string
	Parent                            int
	BlockedBy                         []int
	Comments                          []Comment
	CreatedAt, UpdatedAt, ClosedAt    time.Time
}

// viewer is the account that the tokens belong to.
const viewer = "github-actions"

func (g *GitHub) queries() object {
	return object{
		"repository": resolver(func(arguments map[string]any) any {
			name := fmt.Sprint(arguments["owner"], "/", arguments["name"])
			for _, h := range g.hosted {
				if strings.EqualFold(h.Name, name) || strings.EqualFold(h.FormerName, name) {
					return h.node()
				}
			}
			return notFound("a Repository with the name '" + name + "'")
		}),
		"node": resolver(func(arguments map[string]any) any { return g.node(arguments["id"]) }),
	}
}

func notFound(what any) refusal {
	return refusal{"NOT_FOUND", fmt.Sprintf("Could not resolve to %v.", what)}
}

func (g *GitHub) node(id any) any {
	for _, h := range g.hosted {
		for _, issue := range h.Issues {
			if id == h.issueURL(issue.Number) {
				return h.issueNode(issue)
			}
		}
		for _, p := range h.Pulls {
			if id == h.pullURL(p) {
				return h.pullNode(p)
			}
		}
	}
	if thread := g.thread(id); thread != nil {
		return thread.node()
	}
	return notFound(id)
}

func (g *GitHub) thread(id any) *Thread {
	for _, h := range g.hosted {
		for _, p := range h.Pulls {
			if i := slices.IndexFunc(p.Threads, func(t *Thread) bool { return t.ID == id }); i >= 0 {
				return p.Threads[i]
			}
		}
	}
	return nil
}

func (h *Hosted) issueURL(number int) string { return fmt.Sprint(h.URL(), "/issues/", number) }
func (h *Hosted) pullURL(p *Pull) string     { return fmt.Sprint(h.URL(), "/pull/", p.Number) }

func (h *Hosted) node() object {
	node := object{
		"nameWithOwner": h.Name, "url": h.URL(), "parent": nil,
		"issues": connect(h.Issues, func(_ int, issue Issue) object { return h.issueNode(issue) }),
		"pullRequest": resolver(func(arguments map[string]any) any {
			if i := slices.IndexFunc(h.Pulls, func(p *Pull) bool { return p.Number == number(arguments["number"]) }); i >= 0 {
				return h.pullNode(h.Pulls[i])
			}
			return notFound(fmt.Sprint("a PullRequest with the number of ", arguments["number"]))
		}),
		"pullRequests": resolver(func(arguments map[string]any) any {
			var found []*Pull
			states, _ := arguments["states"].([]any)
			for _, p := range slices.Backward(h.Pulls) {
				if p.Branch == arguments["headRefName"] && slices.Contains(states, any(cmp.Or(p.State, "OPEN"))) {
					found = append(found, p)
				}
			}
			return connect(found, func(_ int, p *Pull) object { return h.pullNode(p) })
		}),
	}
	if h.Parent != nil {
		node["parent"] = h.Parent.node()
	}
	return node
}

func account(login string) any { return orNull(login, object{"login": login}) }

func comments(owner string, list []Comment) connection {
	return connect(list, func(i int, c Comment) object {
		state, id := "SUBMITTED", fmt.Sprint(owner, "#comment-", i+1)
		if c.Pending {
			state = "PENDING"
		}
		return object{
			"id": id, "url": id, "body": c.Body, "author": account(c.Author), "createdAt": c.At, "state": state, "viewerDidAuthor": c.Author == viewer,
		}
	})
}

func (h *Hosted) issueNode(issue Issue) object {
	url, state := h.issueURL(issue.Number), "CLOSED"
	if issue.ClosedAt.IsZero() {
		state = "OPEN"
	}
	return object{
		"__typename": "Issue", "id": url, "url": url, "number": issue.Number, "title": issue.Title, "body": issue.Body,
		"author": account(issue.Author), "state": state, "stateReason": orNull(issue.Reason, issue.Reason),
		"createdAt": issue.CreatedAt, "updatedAt": issue.UpdatedAt, "closedAt": orNull(issue.ClosedAt, issue.ClosedAt),
		"issueType": orNull(issue.Type, object{"name": issue.Type}),
		"parent":    orNull(issue.Parent, object{"url": h.issueURL(issue.Parent)}),
		"labels":    connect(issue.Labels, func(_ int, name string) object { return object{"name": name} }),
		"blockedBy": connect(issue.BlockedBy, func(_, number int) object { return object{"url": h.issueURL(number)} }),
		"comments":  comments(url, issue.Comments),
	}
}

func (h *Hosted) pullNode(p *Pull) object {
	url := h.pullURL(p)
	commits := append(slices.Clip(p.Commits), p.Head)
	return object{
		"__typename": "PullRequest", "id": url, "url": url, "number": p.Number, "title": p.Title, "state": cmp.Or(p.State, "OPEN"),
		"isDraft": false, "mergeable": "MERGEABLE", "isCrossRepository": p.From != nil, "mergeCommit": orNull(p.Merge, object{"oid": p.Merge}),
		"baseRefName": "main", "baseRefOid": cmp.Or(p.Base, p.Head), "repository": h.node(),
		"headRefName": p.Branch, "headRefOid": p.Head, "headRepository": cmp.Or(p.From, h).node(),
		"comments":      comments(url, p.Comments),
		"reviewThreads": connect(p.Threads, func(_ int, t *Thread) object { return t.node() }),
		"reviews": connect(p.Reviews, func(i int, r Review) object {
			return object{"author": account(r.Author), "state": r.State, "body": r.Body, "url": fmt.Sprint(url, "#review-", i+1), "commit": object{"oid": p.Head}}
		}),
		"commits": connect(commits, func(_ int, hash string) object {
			if hash == p.Head {
				return object{"commit": p.commitNode()}
			}
			return object{"commit": object{"oid": hash}}
		}),
	}
}

func (p *Pull) commitNode() object {
	contexts := connect(p.Checks, func(i int, c Check) object {
		url := fmt.Sprint(GitHubURL, "actions/runs/", i+1, "/job/1")
		if c.Workflow == "" {
			return object{"__typename": "StatusContext", "context": c.Name, "state": cmp.Or(c.Outcome, "PENDING"), "targetUrl": url, "isRequired": false}
		}
		status := "COMPLETED"
		if c.Outcome == "" {
			status = "IN_PROGRESS"
		}
		return object{
			"__typename": "CheckRun", "name": c.Name, "status": status, "conclusion": orNull(c.Outcome, c.Outcome),
			"startedAt": orNull(c.Started, c.Started), "detailsUrl": url, "isRequired": false,
			"checkSuite": object{"workflowRun": object{"event": "pull_request", "workflow": object{"name": c.Workflow}}},
		}
	})
	return object{"oid": p.Head, "statusCheckRollup": orNull(len(p.Checks), object{"contexts": contexts})}
}

func (t *Thread) node() object {
	return object{
		"__typename": "PullRequestReviewThread", "id": t.ID, "path": t.Path, "isResolved": t.Resolved, "isOutdated": t.Outdated,
		"line": orNull(!t.Outdated && t.Line > 0, t.Line), "originalLine": orNull(t.Line, t.Line), "comments": comments(GitHubURL+t.ID, t.Comments),
	}
}
