package ghclient

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/cli/go-gh/v2/pkg/api"

	"github.com/git-flowt/git-flowt/gitflow/digest"
)

// workflowField needs a permission of its own, and only tells reruns apart.
const workflowField = "workflowRun"

const (
	checkPage = `{ ` + pageInfo + ` nodes {
		... on CheckRun {
			name status conclusion startedAt detailsUrl isRequired(pullRequestNumber: $number)
			checkSuite { ` + workflowField + ` { event workflow { name } } }
		}
		... on StatusContext { context state targetUrl isRequired(pullRequestNumber: $number) }
	} }`
	checksQuery = `query Checks($owner: String!, $name: String!, $number: Int!, $after: String) {
	repository(owner: $owner, name: $name) { pullRequest(number: $number) {
		commits(last: 1) { nodes { commit { statusCheckRollup { contexts(first: 100, after: $after) ` + checkPage + ` } } } }
	} }
}`
)

// checkNode is a check run or a commit status.
type checkNode struct {
	Name, Status, Conclusion, DetailsURL string
	Context, State, TargetURL            string
	StartedAt                            time.Time
	IsRequired                           bool
	CheckSuite                           struct {
		WorkflowRun struct {
			Event    string
			Workflow struct{ Name string }
		}
	}
}

type lastCommit struct {
	Nodes []struct {
		Commit struct {
			StatusCheckRollup *struct{ Contexts *page[checkNode] }
		}
	}
}

func (l lastCommit) contexts() *page[checkNode] {
	if len(l.Nodes) == 0 {
		return nil
	}
	if rollup := l.Nodes[0].Commit.StatusCheckRollup; rollup != nil {
		return rollup.Contexts
	}
	return new(page[checkNode]) // nothing has reported
}

func (c *Client) checks(ctx context.Context, first lastCommit, repository string, number int) ([]digest.Check, error) {
	nodes, err := first.contexts().all(func(after string) (*page[checkNode], error) {
		var answer struct {
			Repository struct{ PullRequest struct{ Commits lastCommit } }
		}
		err := c.ask(ctx, checksQuery, naming(repository, variables{"number": number, "after": after}), &answer)
		matters := func(item api.GraphQLErrorItem) bool { return partsAt(item.Path) != nil }
		if withheld, ok := errors.AsType[*partial](err); ok && !slices.ContainsFunc(withheld.items, matters) {
			err = nil
		}
		return answer.Repository.PullRequest.Commits.contexts(), err
	})
	var checks []digest.Check
	for _, n := range nodes {
		if !n.isThisJob() && !slices.ContainsFunc(nodes, n.isRepeatedBy) {
			checks = append(checks, n.check())
		}
	}
	return checks, err
}

// isRepeatedBy is never true where the workflow is unknown: two workflows may
// name a job alike, and one's pass must not hide the other's failure.
func (n checkNode) isRepeatedBy(other checkNode) bool {
	same := n.Name == other.Name && n.CheckSuite == other.CheckSuite && n.workflow() != ""
	return same && !n.StartedAt.IsZero() && other.StartedAt.After(n.StartedAt)
}

// isThisJob finds the job that the digest runs in, which sees itself unfinished
// and would never let go of its own last failure.
func (n checkNode) isThisJob() bool {
	job := os.Getenv("GITHUB_JOB")
	sameRun := strings.Contains(n.DetailsURL, "/actions/runs/"+os.Getenv("GITHUB_RUN_ID")+"/")
	sameWorkflow := n.workflow() != "" && n.workflow() == os.Getenv("GITHUB_WORKFLOW")
	return job != "" && n.Name == job && (sameRun || sameWorkflow)
}

func (n checkNode) workflow() string { return n.CheckSuite.WorkflowRun.Workflow.Name }

func (n checkNode) check() digest.Check {
	check := digest.Check{
		Name: cmp.Or(n.Name, n.Context), State: digest.Failing, Outcome: strings.ToLower(cmp.Or(n.Conclusion, n.Status, n.State)),
		Workflow: n.workflow(), Required: n.IsRequired, URL: cmp.Or(n.DetailsURL, n.TargetURL),
	}
	switch check.Outcome {
	case "success", "neutral", "skipped":
		check.State = digest.Passing
	case "requested", "queued", "waiting", "pending", "in_progress", "expected":
		check.State = digest.Pending
	}
	return check
}
