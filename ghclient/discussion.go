package ghclient

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/git-flowt/git-flowt/gitflow/digest"
)

const (
	replyPage  = `{ ` + pageInfo + ` nodes { body url state author { login } } }`
	reviewPage = `{ ` + pageInfo + ` nodes { body url state author { login } commit { oid } } }`
	threadPage = `{ ` + pageInfo + ` nodes { id path line originalLine isResolved isOutdated comments(first: 100) ` + replyPage + ` } }`

	discussionQuery = `query Discussion($owner: String!, $name: String!, $number: Int!) {
	repository(owner: $owner, name: $name) { pullRequest(number: $number) {
		...pull
		mergeable
		reviewThreads(first: 100) ` + threadPage + `
		reviews(first: 100) ` + reviewPage + `
		commits(last: 1) { nodes { commit { statusCheckRollup { contexts(first: 100) ` + checkPage + ` } } } }
	} }
}` + pullFields
	threadsQuery = `query Threads($id: ID!, $after: String) {
	node(id: $id) { ... on PullRequest { reviewThreads(first: 100, after: $after) ` + threadPage + ` } }
}`
	repliesQuery = `query Replies($id: ID!, $after: String) {
	node(id: $id) { ... on PullRequestReviewThread { comments(first: 100, after: $after) ` + replyPage + ` } }
}`
	reviewsQuery = `query Reviews($id: ID!, $after: String) {
	node(id: $id) { ... on PullRequest { reviews(first: 100, after: $after) ` + reviewPage + ` } }
}`
)

// remarkNode is a comment in a thread, or a review.
type remarkNode struct {
	Body, URL, State string
	Author           *actor
	Commit           commitNode
}

// draft is true of what only its author can see so far.
func (n remarkNode) draft() bool { return n.State == "PENDING" }

func (n remarkNode) comment() digest.Comment {
	return digest.Comment{Author: n.Author.name(), Body: n.Body, URL: n.URL}
}

type threadNode struct {
	ID, Path               string
	Line, OriginalLine     int
	IsResolved, IsOutdated bool
	Comments               *page[remarkNode]
}

// Discussion implements gitflow.Forge. One request brings all of an ordinary pull request.
func (c *Client) Discussion(ctx context.Context, repository string, number int) (digest.Discussion, error) {
	link, err := c.connect(ctx)
	if err != nil {
		return digest.Discussion{}, err
	}
	var answer struct {
		Repository struct {
			PullRequest struct {
				pullNode
				Mergeable     string
				ReviewThreads *page[threadNode]
				Reviews       *page[remarkNode]
				Commits       lastCommit
			}
		}
	}
	repository = cmp.Or(repository, fullName(link.base))
	err = c.ask(ctx, discussionQuery, naming(repository, variables{"number": number}), &answer)
	node := answer.Repository.PullRequest
	withheld, isPartial := errors.AsType[*partial](err)
	pull, pullErr := node.pull(link.place)
	if pullErr != nil || err != nil && !isPartial {
		return digest.Discussion{}, cmp.Or(err, pullErr)
	}
	pull.Conflicts = node.Mergeable == "CONFLICTING"

	d := digest.Discussion{Pull: &pull}
	if isPartial {
		for _, item := range withheld.items {
			for _, part := range partsAt(item.Path) {
				d.Miss(part, link.explainItem(item).Message)
			}
		}
	}
	if d.Threads, err = c.threads(ctx, node.ReviewThreads, node.ID); err != nil {
		d.Miss(digest.Threads, err.Error())
	}
	if d.Reviews, err = c.reviews(ctx, node.Reviews, node.ID); err != nil {
		d.Miss(digest.Reviews, err.Error())
	}
	if d.Checks, err = c.checks(ctx, node.Commits, repository, number); err != nil {
		d.Miss(digest.Checks, err.Error())
	}
	return d, nil
}

// partsAt returns the parts that an error at a path of the answer leaves in doubt.
func partsAt(path []any) []digest.Part {
	under := func(field string) bool { return slices.Contains(path, any(field)) }
	switch {
	case under("reviewThreads"):
		return []digest.Part{digest.Threads}
	case under("reviews"):
		return []digest.Part{digest.Reviews}
	case under(workflowField), under("headRepository"), under("mergeCommit"):
		return nil
	case under("commits"):
		return []digest.Part{digest.Checks}
	}
	return []digest.Part{digest.Threads, digest.Reviews, digest.Checks}
}

func (c *Client) threads(ctx context.Context, first *page[threadNode], pullID string) ([]digest.Thread, error) {
	nodes, err := rest(ctx, c, first, threadsQuery, pullID)
	threads := make([]digest.Thread, len(nodes))
	// GitHub limits how many requests may be under way. The first failure ends the others.
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(4)
	for i, n := range nodes {
		group.Go(func() error {
			replies, err := rest(ctx, c, n.Comments, repliesQuery, n.ID)
			threads[i] = digest.Thread{ID: n.ID, Path: n.Path, Line: cmp.Or(n.Line, n.OriginalLine), Resolved: n.IsResolved, Outdated: n.IsOutdated}
			for _, reply := range slices.DeleteFunc(replies, remarkNode.draft) {
				threads[i].Comments = append(threads[i].Comments, reply.comment())
			}
			return err
		})
	}
	err = cmp.Or(err, group.Wait())
	// A thread of drafts alone is part of a review that has not been submitted.
	return slices.DeleteFunc(threads, func(t digest.Thread) bool { return len(t.Comments) == 0 && err == nil }), err
}

func (c *Client) reviews(ctx context.Context, first *page[remarkNode], pullID string) ([]digest.Review, error) {
	nodes, err := rest(ctx, c, first, reviewsQuery, pullID)
	var reviews []digest.Review
	verdicts := map[string]int{} // each reviewer's latest
	for _, n := range nodes {
		review := digest.Review{Comment: n.comment(), State: digest.ReviewState(strings.ToLower(n.State)), Commit: n.Commit.OID}
		// Every reply in a thread comes wrapped in an empty review.
		if n.draft() || review.State == digest.Commented && n.Body == "" {
			continue
		}
		if review.State != digest.Commented {
			if earlier, ok := verdicts[review.Author]; ok {
				reviews[earlier].Superseded = true
			}
			verdicts[review.Author] = len(reviews)
		}
		reviews = append(reviews, review)
	}
	return reviews, err
}
