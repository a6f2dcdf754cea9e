package ghclient

import (
	"context"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow/digest"
	"github.com/git-flowt/git-flowt/gitflow/usertext"
)

// commentLimit is the size of the longest comment, in bytes.
const commentLimit = 64 << 10

// marker tells the digest's comment from others by the same account.
const marker = "<!-- git-flowt digest -->\n"

const (
	commentsQuery = `query Comments($owner: String!, $name: String!, $number: Int!, $after: String) {
	repository(owner: $owner, name: $name) { pullRequest(number: $number) {
		id comments(first: 100, after: $after) { ` + pageInfo + ` nodes { id body viewerDidAuthor } }
	} }
}`
	addCommentMutation = `mutation AddComment($id: ID!, $body: String!) {
	addComment(input: {subjectId: $id, body: $body}) { clientMutationId }
}`
	editCommentMutation = `mutation EditComment($id: ID!, $body: String!) {
	updateIssueComment(input: {id: $id, body: $body}) { clientMutationId }
}`
	replyMutation = `mutation Reply($id: ID!, $body: String!) {
	addPullRequestReviewThreadReply(input: {pullRequestReviewThreadId: $id, body: $body}) { comment { url } }
}`
	resolveMutation = `mutation Resolve($id: ID!) {
	resolveReviewThread(input: {threadId: $id}) { thread { isResolved } }
}`
)

// Comment keeps the digest in one comment on its pull request. Anyone can copy
// the marker, so only a comment by the token's own account is replaced.
func (c *Client) Comment(ctx context.Context, d *digest.Digest) error {
	type comment struct {
		ID, Body        string
		ViewerDidAuthor bool
	}
	var pullID string
	comments, err := list(func(after any) (*page[comment], error) {
		var answer struct {
			Repository struct {
				PullRequest struct {
					ID       string
					Comments *page[comment]
				}
			}
		}
		err := c.ask(ctx, commentsQuery, naming(d.Pull.Base.Repository, variables{"number": d.Pull.Number, "after": after}), &answer)
		pullID = answer.Repository.PullRequest.ID
		return answer.Repository.PullRequest.Comments, err
	})
	if err != nil {
		return err
	}
	body := strings.TrimSpace(marker + d.Markdown(commentLimit-len(marker)))
	for _, old := range comments {
		if text := strings.TrimSpace(usertext.Unix(old.Body)); !old.ViewerDidAuthor || !strings.HasPrefix(text, marker) {
			continue
		} else if text == body {
			return nil
		}
		return c.ask(ctx, editCommentMutation, variables{"id": old.ID, "body": body}, new(struct{}))
	}
	return c.ask(ctx, addCommentMutation, variables{"id": pullID, "body": body}, new(struct{}))
}

// Reply adds a comment to a review thread and returns its URL.
func (c *Client) Reply(ctx context.Context, thread, text string) (string, error) {
	if len(text) > commentLimit {
		return "", usertext.TooLarge("the reply", commentLimit)
	}
	var answer struct {
		AddPullRequestReviewThreadReply struct{ Comment struct{ URL string } }
	}
	err := c.ask(ctx, replyMutation, variables{"id": thread, "body": text}, &answer)
	url := answer.AddPullRequestReviewThreadReply.Comment.URL
	if err == nil && url == "" {
		err = errBrokenOff()
	}
	return url, err
}

// Resolve marks a review thread as resolved.
func (c *Client) Resolve(ctx context.Context, thread string) error {
	var answer struct {
		ResolveReviewThread struct{ Thread struct{ IsResolved bool } }
	}
	err := c.ask(ctx, resolveMutation, variables{"id": thread}, &answer)
	if err == nil && !answer.ResolveReviewThread.Thread.IsResolved {
		err = errBrokenOff()
	}
	return err
}
