package ghclient

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/cli/go-gh/v2/pkg/config"

	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/git"
	"github.com/git-flowt/git-flowt/testrepo"
)

func TestIssuesArriveWholeOrNotAtAll(t *testing.T) {
	world, github := testrepo.New(t), testrepo.NewGitHub(t)
	world.Env = append(world.Env, github.Env...)
	clone, project := world.Enter().Init("clone"), github.Host("acme/app")
	clone.Git("remote", "add", "origin", project.URL())
	// gh's settings are read once, and each stand-in has a socket of its own.
	if err := config.Reload(nil); err != nil {
		t.Fatal(err)
	}
	repo, err := git.Open(t.Context(), clone.Dir)
	if err != nil {
		t.Fatal(err)
	}
	defer repo.Close()

	const many = 120
	last := testrepo.Issue{Number: many + 1, Parent: 1, Reason: "NOT_PLANNED", ClosedAt: time.Unix(1e9, 0)}
	for number := 1; number <= many; number++ {
		project.Issues = append(project.Issues, testrepo.Issue{Number: number})
		last.Labels, last.BlockedBy = append(last.Labels, fmt.Sprint(number)), append(last.BlockedBy, number)
		last.Comments = append(last.Comments, testrepo.Comment{Body: fmt.Sprint(number)})
	}
	project.Issues = append(project.Issues, last)

	issues, err := New(repo).Issues(t.Context(), "")
	if err != nil || len(issues) != many+1 {
		t.Fatalf("got %d issues: %v", len(issues), err)
	}
	got := issues[many]
	if len(got.Labels) != many || len(got.BlockedBy) != many || len(got.Comments) != many || got.Comments[many-1].Body != "120" ||
		got.Parent != issues[0].URL || got.Reason != "not_planned" || !got.ClosedAt.Equal(last.ClosedAt) {
		t.Errorf("the last issue is %+v", got)
	}

	github.Intercept = func(w http.ResponseWriter, _ *http.Request, operation string) bool {
		limited := operation == "IssueComments"
		if limited {
			w.WriteHeader(http.StatusTooManyRequests)
		}
		return limited
	}
	if issues, err := New(repo).Issues(t.Context(), "acme/app"); issues != nil || !fault.Is(err, RateLimited) {
		t.Errorf("with a rate limit, got %d issues: %v", len(issues), err)
	}
}
