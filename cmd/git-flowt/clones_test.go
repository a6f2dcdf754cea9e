package main

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/git-flowt/git-flowt/testrepo"
)

// shown is the part of a ticket's JSON that the Go tests look at.
type shown struct {
	ID, Title, Phase string
	Holder           *struct{ Name, Branch string }
	Commits          []string
	Landed           bool
	Comments         []struct{ By, Text string }
	Skipped          []string `json:"skipped_lines"`
}

// clones is a remote with a policy, and the clones that a test makes of it.
type clones struct {
	*testrepo.World
	remote *testrepo.Repo
}

func newClones(t *testing.T, initOptions ...string) clones {
	t.Helper()
	t.Parallel()
	world := testrepo.New(t)
	files := testrepo.Files{".flowt.toml": "[[check]]\nrun = \"true\"\n", "src/a.txt": "a\n", "far/b.txt": "b\n"}
	remote := world.Remote("remote.git", files, initOptions...)
	remote.Git("config", "uploadpack.allowFilter", "true")
	return clones{world, remote}
}

// join makes a clone that is set up, for a person of that name.
func (c clones) join(name string, options ...string) *testrepo.Repo {
	identity := []string{"--config=user.name=" + name, "--config=user.email=" + name + "@example.com"}
	repo := c.Clone(c.remote, name, append(identity, options...)...)
	repo.Flowt("init")
	return repo
}

func file(repo *testrepo.Repo, title string) string {
	return testrepo.JSON[shown](repo, "new", title).ID
}

func show(repo *testrepo.Repo, id string) shown { return testrepo.JSON[shown](repo, "show", id) }

func listAll(repo *testrepo.Repo) []shown { return testrepo.JSON[[]shown](repo, "list", "--all") }

func comments(repo *testrepo.Repo, id string) []string {
	var texts []string
	for _, comment := range show(repo, id).Comments {
		texts = append(texts, comment.Text)
	}
	slices.Sort(texts)
	return texts
}

// atOnce runs n things side by side.
func atOnce(n int, run func(i int) testrepo.Result) []testrepo.Result {
	results := make([]testrepo.Result, n)
	var running sync.WaitGroup
	for i := range n {
		running.Go(func() { results[i] = run(i) })
	}
	running.Wait()
	return results
}

func allSucceed(t *testing.T, results []testrepo.Result) {
	t.Helper()
	for i, result := range results {
		if result.Code != 0 {
			t.Errorf("number %d ended with %d: %s", i, result.Code, result.Stderr)
		}
	}
}

func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if fmt.Sprintf("%+v", got) != fmt.Sprintf("%+v", want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func mentions(t *testing.T, text, part string, times int) {
	t.Helper()
	if strings.Count(text, part) != times {
		t.Errorf("want %q %d times in:\n%s", part, times, text)
	}
}
