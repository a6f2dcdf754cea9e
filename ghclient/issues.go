package ghclient

import (
	"cmp"
	"context"
	"strings"
	"time"
)

// Issue is an issue with all its comments.
type Issue struct {
	Number                   int
	Title, Body, URL, Author string
	Closed                   bool
	// Reason is why it was closed: completed, not_planned or duplicate.
	Reason string
	Type   string // the organisation's issue type, such as Bug
	Labels []string
	// Parent and BlockedBy are the URLs of issues, which may be in other repositories.
	Parent                         string
	BlockedBy                      []string
	Comments                       []IssueComment
	CreatedAt, UpdatedAt, ClosedAt time.Time
}

// IssueComment is a comment on an issue.
type IssueComment struct {
	Author, Body string
	CreatedAt    time.Time
}

const (
	issueCommentPage = `{ ` + pageInfo + ` nodes { body createdAt author { login } } }`
	labelPage        = `{ ` + pageInfo + ` nodes { name } }`
	blockerPage      = `{ ` + pageInfo + ` nodes { url } }`

	issuesQuery = `query Issues($owner: String!, $name: String!, $after: String) {
	repository(owner: $owner, name: $name) {
		issues(first: 50, after: $after, orderBy: {field: CREATED_AT, direction: ASC}) { ` + pageInfo + ` nodes {
			id number title body url state stateReason createdAt updatedAt closedAt
			author { login } issueType { name } parent { url }
			labels(first: 100) ` + labelPage + `
			blockedBy(first: 100) ` + blockerPage + `
			comments(first: 100) ` + issueCommentPage + `
		} }
	}
}`
	issueCommentsQuery = `query IssueComments($id: ID!, $after: String) {
	node(id: $id) { ... on Issue { comments(first: 100, after: $after) ` + issueCommentPage + ` } }
}`
	labelsQuery = `query Labels($id: ID!, $after: String) {
	node(id: $id) { ... on Issue { labels(first: 100, after: $after) ` + labelPage + ` } }
}`
	blockersQuery = `query Blockers($id: ID!, $after: String) {
	node(id: $id) { ... on Issue { blockedBy(first: 100, after: $after) ` + blockerPage + ` } }
}`
)

type issueNode struct {
	ID, Title, Body, URL           string
	Number                         int
	State, StateReason             string
	CreatedAt, UpdatedAt, ClosedAt time.Time
	Author                         *actor
	IssueType                      struct{ Name string }
	Parent                         struct{ URL string }
	Labels                         page[struct{ Name string }]
	BlockedBy                      page[struct{ URL string }]
	Comments                       page[struct {
		Body      string
		CreatedAt time.Time
		Author    *actor
	}]
}

// Issues returns every issue of a repository, oldest first, or an error and
// none. The name is OWNER/REPO, or "" for the clone's own.
func (c *Client) Issues(ctx context.Context, name string) ([]Issue, error) {
	link, err := c.connect(ctx)
	if err != nil {
		return nil, err
	}
	nodes, err := list(func(after any) (*page[issueNode], error) {
		var answer struct {
			Repository struct{ Issues *page[issueNode] }
		}
		err := c.ask(ctx, issuesQuery, naming(cmp.Or(name, fullName(link.base)), variables{"after": after}), &answer)
		return answer.Repository.Issues, err
	})
	if err != nil {
		return nil, err
	}
	issues := make([]Issue, len(nodes))
	for i, node := range nodes {
		if issues[i], err = c.issue(ctx, node); err != nil {
			return nil, err
		}
	}
	return issues, nil
}

func (c *Client) issue(ctx context.Context, n issueNode) (Issue, error) {
	issue := Issue{
		Number: n.Number, Title: n.Title, Body: n.Body, URL: n.URL, Author: n.Author.name(), Closed: n.State == "CLOSED",
		Type: n.IssueType.Name, Parent: n.Parent.URL, CreatedAt: n.CreatedAt, UpdatedAt: n.UpdatedAt,
	}
	if issue.Closed {
		issue.Reason, issue.ClosedAt = strings.ToLower(n.StateReason), n.ClosedAt
	}
	labels, labelsErr := rest(ctx, c, &n.Labels, labelsQuery, n.ID)
	for _, label := range labels {
		issue.Labels = append(issue.Labels, label.Name)
	}
	blockers, blockersErr := rest(ctx, c, &n.BlockedBy, blockersQuery, n.ID)
	for _, blocker := range blockers {
		issue.BlockedBy = append(issue.BlockedBy, blocker.URL)
	}
	comments, commentsErr := rest(ctx, c, &n.Comments, issueCommentsQuery, n.ID)
	for _, comment := range comments {
		issue.Comments = append(issue.Comments, IssueComment{comment.Author.name(), comment.Body, comment.CreatedAt})
	}
	return issue, cmp.Or(labelsErr, blockersErr, commentsErr)
}
