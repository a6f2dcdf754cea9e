package testrepo

import "fmt"

func (g *GitHub) mutations(mayWrite bool) object {
	mutation := func(apply func(input map[string]any) any) resolver {
		return func(arguments map[string]any) any {
			if input, ok := arguments["input"].(map[string]any); ok && mayWrite {
				return apply(input)
			}
			return forbidden
		}
	}
	return object{
		"addComment":         mutation(g.putComment),
		"updateIssueComment": mutation(g.putComment),
		"addPullRequestReviewThreadReply": mutation(func(input map[string]any) any {
			thread := g.thread(input["pullRequestReviewThreadId"])
			if thread == nil {
				return notFound(input["pullRequestReviewThreadId"])
			}
			thread.Comments = append(thread.Comments, Comment{Author: viewer, Body: fmt.Sprint(input["body"])})
			return object{"comment": comments(GitHubURL+thread.ID, thread.Comments).node(len(thread.Comments) - 1)}
		}),
		"resolveReviewThread": mutation(func(input map[string]any) any {
			thread := g.thread(input["threadId"])
			if thread == nil {
				return notFound(input["threadId"])
			}
			thread.Resolved = true
			return object{"thread": thread.node()}
		}),
	}
}

// putComment adds a comment to the pull request in subjectId, or replaces the one in id.
func (g *GitHub) putComment(input map[string]any) any {
	const limit = 65536
	comment := Comment{Author: viewer, Body: fmt.Sprint(input["body"])}
	if len(comment.Body) > limit {
		return refusal{"UNPROCESSABLE", "Body is too long (maximum is 65536 characters)"}
	}
	for _, h := range g.hosted {
		for _, p := range h.Pulls {
			if input["subjectId"] == h.pullURL(p) {
				p.Comments = append(p.Comments, comment)
				return object{"clientMutationId": nil}
			}
			for i := range p.Comments {
				if input["id"] == comments(h.pullURL(p), p.Comments).node(i)["id"] {
					p.Comments[i] = comment
					return object{"clientMutationId": nil}
				}
			}
		}
	}
	return notFound(input)
}
