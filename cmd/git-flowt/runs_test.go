package main

import (
	"slices"
	"testing"

	"github.com/git-flowt/git-flowt/gitflow"
	"github.com/git-flowt/git-flowt/gitflow/git"
	"github.com/git-flowt/git-flowt/gitflow/runs"
	"github.com/git-flowt/git-flowt/notes"
	"github.com/git-flowt/git-flowt/testrepo"
)

// runRecorder makes the calls of an agent's hooks, each with a Flow of its own.
type runRecorder struct {
	t    *testing.T
	repo *testrepo.Repo
}

func newRunRecorder(t *testing.T, policy string) runRecorder {
	t.Helper()
	repo := testrepo.New(t).Enter().Init("repo")
	repo.Commit("Begin", testrepo.Files{".flowt.toml": policy})
	return runRecorder{t, repo}
}

func (c runRecorder) flow() *gitflow.Flow {
	repo, err := git.Open(c.t.Context(), c.repo.Dir)
	c.expect("opening", true, true, err)
	store := notes.Open(repo)
	c.t.Cleanup(repo.Close)
	c.t.Cleanup(store.Close)
	return gitflow.New(repo, store, gitflow.Options{Agent: "claude"})
}

func (c runRecorder) expect(what string, want, got bool, err error) {
	c.t.Helper()
	if err != nil || got != want {
		c.t.Fatalf("%s: got %t, error %v", what, got, err)
	}
}

func (c runRecorder) prompt(text string) {
	c.t.Helper()
	if err := c.flow().BeginRun(c.t.Context(), "c", text); err != nil {
		c.t.Fatal(err)
	}
}

func (c runRecorder) stop(wantMoved bool) {
	c.t.Helper()
	moved, err := c.flow().EndRun(c.t.Context(), "c", runs.Succeeded, "Done")
	c.expect("HEAD moved", wantMoved, moved, err)
}

func (c runRecorder) run(id int64) *runs.Run {
	run, err := c.flow().LatestRun(c.t.Context(), gitflow.RunFilter{ID: id})
	c.expect("reading", true, true, err)
	return run
}

func TestRunsOfAConversation(t *testing.T) {
	c := newRunRecorder(t, "")
	c.stop(true) // nothing on record shows otherwise
	c.prompt("Explain")
	c.stop(false)

	c.prompt("Fix it")
	c.repo.With("GIT_COMMITTER_EMAIL=other@example.com").Commit("Pulled", nil)
	first := c.repo.Commit("Fix\n\nFlowt-Ticket: 7b20d5f31c2a", nil)
	c.stop(true)
	second := c.repo.Commit("After being told to go on", nil)
	c.stop(true)
	if run := c.run(2); !slices.Equal(run.Commits, []string{first, second}) || run.Ticket != "7b20d5f31c2a" || run.Result != "Done" || run.Agent != "claude" {
		t.Errorf("the run: %+v", run)
	}

	c.prompt("More")
	third := c.repo.Commit("More", nil)
	c.prompt("Wait")
	c.stop(true) // no stop has seen the third commit
	if run := c.run(3); run.Status != runs.Failed || !slices.Equal(run.Commits, []string{third}) || len(c.run(4).Commits) != 0 {
		t.Errorf("the interrupted run: %+v", run)
	}
}

func TestPromptsStayOutUnlessThePolicyAllowsThem(t *testing.T) {
	for _, policy := range []string{"record_prompts = false", "record_prompts = fals"} {
		c := newRunRecorder(t, policy)
		c.prompt("Private")
		c.stop(false)
		if run := c.run(1); run.Prompt != "" || run.Result != "" {
			t.Errorf("under %q: %+v", policy, run)
		}
	}
}

func TestRuns(t *testing.T) { runScripts(t, "runs") }
