package main

import (
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/git-flowt/git-flowt/testrepo"
)

type pushState struct {
	State             string
	PR, Ahead, Behind int
}

// wantPush returns the reason.
func wantPush(t *testing.T, repo *testrepo.Repo, want pushState) string {
	t.Helper()
	got := testrepo.JSON[struct {
		pushState
		Reason string
	}](repo, "push-check")
	if got.pushState != want {
		t.Errorf("push-check gave %+v, want %+v", got, want)
	}
	mustNotSay(t, got.Reason, "force", testrepo.GitHubToken)
	return got.Reason
}

// followAdvice runs the command that a reason quotes.
func followAdvice(repo *testrepo.Repo, reason string) {
	repo.Run("sh", "-c", strings.Split(reason, "`")[1])
}

// aheadOfPull has a branch that tracks origin/main, was pushed without -u, and has one commit more.
func aheadOfPull(t *testing.T) (*hub, *testrepo.Pull) {
	t.Helper()
	h := newHub(t, nil)
	h.dev.Git("switch", "--quiet", "--create", "retry", "origin/main")
	h.dev.Commit("First", nil)
	h.dev.Git("push", "--quiet", "origin", "retry")
	pull := h.open(7, h.dev, "retry")
	h.dev.Commit("Second", nil)
	return h, pull
}

func TestPushCheckJudgesAgainstThePullRequest(t *testing.T) {
	h, pull := aheadOfPull(t)
	reason := wantPush(t, h.dev, pushState{"unpushed", 7, 1, 0})
	mustSay(t, reason, "retry", "#7", "1 commit", "`git push origin retry`", "tell the user")
	if requests := h.github.Requests(); len(requests) != 1 {
		t.Errorf("it took %v", requests)
	}
	h.dev.Git("remote", "set-head", "origin", "--delete")
	h.project.Name, h.project.FormerName = "acme/renamed", "acme/app"
	followAdvice(h.dev, wantPush(t, h.dev, pushState{"unpushed", 7, 1, 0}))

	h.github.Requests()
	h.dev.Write(testrepo.Files{"dirty": "x"})
	wantPush(t, h.dev, pushState{State: "pushed"})
	h.dev.Git("reset", "--quiet", "HEAD~")
	wantPush(t, h.dev, pushState{State: "pushed"})
	if requests := h.github.Requests(); len(requests) != 0 {
		t.Errorf("a pushed branch took %v", requests)
	}

	h.dev.Commit("After the merge", nil)
	pull.State = "MERGED"
	wantPush(t, h.dev, pushState{State: "no-pr"})
}

func TestPushCheckWithAStaleTrackingRef(t *testing.T) {
	h, pull := aheadOfPull(t)
	h.dev.Git("push", "--quiet", h.bare.Dir, "retry")
	other := h.clone(h.project, "other", "--branch", "retry")
	pull.Commits = []string{pull.Head, other.Git("rev-parse", "HEAD")}
	pull.Head = other.Commit("Theirs", nil)
	other.Git("push", "--quiet")
	wantPush(t, h.dev, pushState{"pushed", 7, 0, 1})

	h.dev.Commit("Ours", nil)
	wantPush(t, h.dev, pushState{"unpushed", 7, 1, 1})
	h.dev.Git("fetch", "--quiet")
	followAdvice(h.dev, wantPush(t, h.dev, pushState{"unpushed", 7, 1, 1}))
	wantPush(t, h.dev, pushState{State: "pushed"})
}

func TestPushCheckAmongForks(t *testing.T) {
	h := newHub(t, nil)
	ours, theirs := h.fork("ada/app"), h.fork("stranger/app")
	h.dev.Git("remote", "add", "fork", ours.URL())
	h.dev.Git("switch", "--quiet", "--create", "fix", "origin/main")
	h.dev.Commit("First", nil)
	h.dev.Git("push", "--quiet", "fork", "fix")
	own := h.open(1, h.dev, "fix")
	own.From = theirs
	for number := 2; number < 130; number++ {
		h.project.Pulls = append(h.project.Pulls, &testrepo.Pull{Number: number, Branch: "fix", From: theirs, Head: own.Base})
	}
	h.dev.Commit("Second", nil)
	wantPush(t, h.dev, pushState{State: "no-pr"})

	own.From = ours
	mustSay(t, wantPush(t, h.dev, pushState{"unpushed", 1, 1, 0}), "`git push fork fix`")

	h.dev.Git("branch", "--move", "local")
	h.dev.Git("config", "branch.local.merge", "refs/heads/fix")
	h.dev.Git("config", "branch.local.pushRemote", "fork")
	mustSay(t, wantPush(t, h.dev, pushState{"unpushed", 1, 1, 0}), "`git push fork local:fix`")

	h.dev.Git("remote", "remove", "fork")
	h.dev.Git("config", "branch.local.merge", "refs/pull/1/head")
	mustSay(t, wantPush(t, h.dev, pushState{"unpushed", 1, 1, 0}), "`git push "+ours.URL()+" local:fix`")

	onlyFork := h.clone(ours, "only-fork", "--branch", "fix")
	onlyFork.Commit("Third", nil)
	wantPush(t, onlyFork, pushState{"unpushed", 1, 1, 0})
}

func TestPushCheckLeavesTheBranchBelowAlone(t *testing.T) {
	h, _ := aheadOfPull(t)
	h.dev.Git("switch", "--quiet", "--create", "stacked", "origin/retry")
	h.dev.Commit("On top", nil)
	wantPush(t, h.dev, pushState{State: "no-pr"})
}

func TestPushedBranchStartsFewProcesses(t *testing.T) {
	h, _ := aheadOfPull(t)
	h.dev.Git("push", "--quiet", "origin", "retry")
	h.dev.Git("remote", "add", "fork", h.fork("ada/app").URL())
	same(t, "calls", gitCalls(h.dev, "flowt", "push-check"), []string{"cat-file", "rev-parse", "var"})
}

func TestPushCheckBlocksOnce(t *testing.T) {
	h, _ := aheadOfPull(t)
	blocks := func(conversation string, active bool) bool {
		payload := fmt.Sprintf(`{"session_id":%q,"cwd":%q,"stop_hook_active":%t}`, conversation, h.dev.Dir, active)
		return strings.HasPrefix(h.At("").Feed(payload).Flowt("push-check"), `{"decision":"block","reason":"Branch retry`)
	}
	got := []bool{blocks("a", true), blocks("a", false), blocks("a", false), blocks("../b", false)}
	h.dev.Commit("Third", nil)
	if got = append(got, blocks("a", false)); !slices.Equal(got, []bool{false, true, false, true, true}) {
		t.Errorf("it blocked %v", got)
	}

	for setting, warning := range map[string]string{`"warn"`: "git push origin retry", `"off"`: "", `broken`: ""} {
		h.dev.Write(testrepo.Files{".flowt.toml": "push_check = " + setting})
		if result := h.dev.TryFlowt("push-check"); result.Code != 0 || result.Stdout != "" || !strings.Contains(result.Stderr, warning) {
			t.Errorf("with %s: %+v", setting, result)
		}
	}
}

func TestPushCheckSkips(t *testing.T) {
	h, _ := aheadOfPull(t)
	wantPush(t, h.At(""), pushState{State: "skipped"})
	wantPush(t, h.dev.Feed("not JSON"), pushState{State: "unknown"})

	silent, open, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer open.Close()
	defer silent.Close()
	cmd := h.dev.Command(t.Context(), "git", "flowt", "push-check")
	cmd.Stdin = silent
	out, _ := cmd.Output()
	mustSay(t, string(out), `"block"`)

	h.dev.Git("switch", "--quiet", "--detach", "main")
	side := h.dev.Commit("Aside", nil)
	wantPush(t, h.dev, pushState{State: "skipped"})
	h.dev.Git("switch", "--quiet", "retry")
	h.dev.Git("merge", "--quiet", "--no-commit", side)
	wantPush(t, h.dev, pushState{State: "skipped"})
}

// outages are the ways in which GitHub fails, by what the user is told.
var outages = map[string]http.HandlerFunc{
	"HTTP 502": func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "", http.StatusBadGateway) },
	"rate limit is used up: API": func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"errors":[{"type":"RATE_LIMIT","message":"API rate limit exceeded"}]}`)
	},
	"used up until 12:30:00 UTC": func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("X-Ratelimit-Remaining", "0")
		w.Header().Set("X-Ratelimit-Reset", "1767270600")
		fmt.Fprint(w, `{"errors":[{"type":"RATE_LIMITED","message":"API rate limit exceeded"}]}`)
	},
	"used up until": func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "60")
		w.WriteHeader(http.StatusTooManyRequests)
	},
	"rate limit is used up: You": func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusForbidden)
		fmt.Fprint(w, `{"message":"You have exceeded a secondary rate limit"}`)
	},
	"rejected the token": func(w http.ResponseWriter, r *http.Request) {
		w.WriteHeader(http.StatusUnauthorized)
		fmt.Fprintf(w, `{"message":"Bad credentials: %s"}`, r.Header.Get("Authorization"))
	},
	"breaks off": func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"data":{}}`) },
}

func hang(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

// fail makes the stand-in answer some operations, or all, with a handler.
func (h *hub) fail(handler http.HandlerFunc, operations ...string) {
	h.github.Intercept = func(w http.ResponseWriter, r *http.Request, operation string) bool {
		chosen := len(operations) == 0 || slices.Contains(operations, operation)
		if chosen {
			handler(w, r)
		}
		return chosen
	}
}

func TestPushCheckWhenGitHubCannotBeAsked(t *testing.T) {
	h, _ := aheadOfPull(t)
	unknown := pushState{State: "unknown"}
	mustSay(t, wantPush(t, h.dev.With("GH_TOKEN="), unknown), "no token")
	for told, outage := range outages {
		h.fail(outage)
		mustSay(t, wantPush(t, h.dev, unknown), told)
	}
	h.fail(hang)
	mustSay(t, wantPush(t, h.dev, unknown), "within 3s")

	// Only gh can read its keyring, which may be waiting for a password.
	h.github.Intercept = nil
	h.At("").Write(testrepo.Files{"gh": "#!/bin/sh\nsleep $WAIT\necho " + testrepo.GitHubToken + "\n"})
	keyring := h.dev.With("GH_TOKEN=", "GH_PATH="+h.At("gh").Dir)
	wantPush(t, keyring.With("WAIT=0"), pushState{"unpushed", 7, 1, 0})
	mustSay(t, wantPush(t, keyring.With("WAIT=5"), unknown), "within 3s")
}

func TestEnterpriseTokensGoOnlyToKnownHosts(t *testing.T) {
	h, _ := aheadOfPull(t)
	h.dev.Git("remote", "set-url", "origin", "git@code.example.test:acme/app.git")
	dev := h.dev.With("GH_TOKEN=wrong", "GH_ENTERPRISE_TOKEN="+testrepo.GitHubToken)
	wantPush(t, dev, pushState{State: "unknown"})
	if requests := h.github.Requests(); len(requests) != 0 {
		t.Errorf("an unknown host got %v", requests)
	}
	wantPush(t, dev.With("GH_HOST=code.example.test"), pushState{"unpushed", 7, 1, 0})
}
