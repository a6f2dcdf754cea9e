package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"github.com/git-flowt/git-flowt/testrepo"
)

// job checks a pull request out as Actions does: its test merge, detached, at
// depth 1, with no notes and no git identity.
func (h *hub) job(name string, pull *testrepo.Pull) *testrepo.Repo {
	tree := h.bare.Git("merge-tree", "--write-tree", pull.Base, pull.Head)
	h.bare.Git("update-ref", "refs/pull/7/merge", h.bare.Git("commit-tree", tree, "-p", pull.Base, "-p", pull.Head, "-m", "Merge"))
	from := h.project
	if pull.From != nil {
		from = pull.From
	}
	end := `{"ref":%q,"sha":%q,"repo":{"full_name":%q,"clone_url":%q}}`
	h.At("").Write(testrepo.Files{name + ".json": fmt.Sprintf(`{"pull_request":{"number":7,"title":"Retry","state":"open","base":`+end+`,"head":`+end+`}}`,
		"main", pull.Base, h.project.Name, h.project.URL(), pull.Branch, pull.Head, from.Name, from.URL())})

	job := h.Init(name).With("GIT_CONFIG_GLOBAL="+os.DevNull, "GITHUB_ACTIONS=true", "GITHUB_REPOSITORY="+h.project.Name, "GITHUB_JOB=digest", "GITHUB_WORKFLOW=flowt",
		"GITHUB_EVENT_PATH="+filepath.Join(h.Dir, name+".json"), "GITHUB_STEP_SUMMARY="+filepath.Join(h.Dir, name+".md"))
	job.Git("remote", "add", "origin", h.project.URL())
	job.Git("fetch", "--quiet", "--no-tags", "--depth=1", "origin", "+refs/pull/7/merge:refs/remotes/pull/7/merge")
	job.Git("checkout", "--quiet", "--detach", "refs/remotes/pull/7/merge")
	return job
}

// actionSteps returns the scripts of our composite action, and its folder.
func actionSteps(t *testing.T) (build, digest, dir string) {
	t.Helper()
	dir, err := filepath.Abs("../../.github/actions/digest")
	if err != nil {
		t.Fatal(err)
	}
	text, err := os.ReadFile(filepath.Join(dir, "action.yml"))
	if err != nil {
		t.Fatal(err)
	}
	var action struct {
		Runs struct{ Steps []struct{ Run string } }
	}
	if err := yaml.Unmarshal(text, &action); err != nil {
		t.Fatal(err)
	}
	return action.Runs.Steps[1].Run, action.Runs.Steps[2].Run, dir
}

func TestActionInAnActionsCheckout(t *testing.T) {
	h := newProject(t)
	pull, _ := h.deliver(h.dev)
	h.advance("elsewhere")
	h.dev.Write(testrepo.Files{"stray,1.txt": "x"})
	h.dev.Git("add", "--all")
	h.dev.Git("commit", "--quiet", "--no-verify", "--message", "Stray")
	h.push(h.dev, pull)
	discuss(pull)
	pull.Checks = append(pull.Checks, testrepo.Check{Name: "digest", Workflow: "flowt"})

	build, digest, dir := actionSteps(t)
	builder := h.At("")
	builder.Env = append(os.Environ(), "CGO_ENABLED=0", "GITHUB_ACTION_PATH="+dir, "RUNNER_TEMP="+h.Dir)
	builder.Run("bash", "-ec", build)
	result := h.job("job", pull).With("RUNNER_TEMP="+h.Dir, "COMMENT=true", "FAIL_ON=findings").Try("bash", "-ec", digest)
	if result.Code != 1 || strings.Contains(result.Stderr, "warning") || len(pull.Comments) != 1 {
		t.Fatalf("%+v", result)
	}
	mustSay(t, result.Stdout, "\n::error file=stray%2C1.txt,title=flowt ticket::the commit belongs to no ticket%0A")
	summary := h.At("").Read("job.md")
	mustSay(t, summary, "## ❌ Needs work", "3 commits", "approved by Ada", "<details><summary>1 generated file", "Changed without a ticket")
	mustNotSay(t, summary, "elsewhere", "still running", "Could not fetch")
	mustSay(t, pull.Comments[0].Body, strings.TrimSpace(summary))

	// Without GitHub, the event still says what to audit.
	h.fail(outages["HTTP 502"])
	wantDigest(t, h.job("outage", pull), 1, "--comment --fail-on findings", map[string]string{
		"missing.#.part": `["threads","reviews","checks"]`, "[complete,tickets.#,findings.#]": "[false,1,1]",
	})
}

func TestDigestOfAFork(t *testing.T) {
	h := newProject(t)
	fork := h.fork("stranger/app")
	h.dev.Flowt("new", "Ours")
	h.dev.Flowt("sync")
	ours := h.bare.Git("rev-parse", "refs/notes/flowt")
	pull, id := h.deliver(h.clone(fork, "stranger"))
	pull.From = fork

	job := h.job("job", pull).With("GH_TOKEN=" + testrepo.ReadOnlyToken)
	result := wantDigest(t, job, 0, "--comment --fail-on findings,unverified", map[string]string{
		"complete": "true", "tickets.0.[id,approval,from_fork]": `["` + id + `","self-reported",true]`,
	})
	mustSay(t, result.Stderr, "warning: the digest is not in a comment")
	mustSay(t, h.At("").Read("job.md"), "self-reported")
	mustNotSay(t, job.Flowt("list", "--all"), "Retry")
	if tips := job.Git("for-each-ref", "--no-contains", ours, "refs/notes", "refs/flowt") + job.Git("rev-parse", "refs/notes/flowt"); tips != ours {
		t.Errorf("the fork's notes were kept: %s", tips)
	}

	fork.Name = "stranger/gone"
	wantDigest(t, job, 1, "--fail-on findings", map[string]string{"missing.#.part": `["tickets"]`})
}

func TestHostileTextStaysText(t *testing.T) {
	h := newProject(t)
	pull, _ := h.deliver(h.dev)
	const hostile = "\n::error::planted\r::stop-commands::x\n  ::add-mask::e ##[error]planted \x1b[2J\u009b2J\u202e</details><img src=x> ![a](http://x)"
	pull.Title = hostile
	pull.Threads = []*testrepo.Thread{{ID: "PRRT_1", Path: "::error::" + hostile, Comments: []testrepo.Comment{{Author: hostile, Body: hostile}}}}
	pull.Reviews = []testrepo.Review{{Author: hostile, State: "COMMENTED", Body: hostile}}
	pull.Checks = []testrepo.Check{{Name: hostile, Outcome: "FAILURE"}}
	job := h.job("job", pull)
	for _, format := range []string{"text", "markdown", "json"} {
		out := job.Flowt("digest", "--format", format)
		mustSay(t, out, "planted")
		mustNotSay(t, out, "\x1b", "\u009b", "\r", "##[")
		for line := range strings.Lines(out) {
			if strings.HasPrefix(strings.TrimSpace(line), "::") {
				t.Errorf("as %s, the log has a command: %s", format, line)
			}
		}
	}
}

func TestInitWritesAWorkflow(t *testing.T) {
	h := newProject(t)
	const file, action = ".github/workflows/flowt.yml", "acme/git-flowt/.github/actions/digest@v1"
	for _, bad := range []string{"", "acme", "acme/app", "acme/app@v1\nrun: x", "${{ x }}/a@v1"} {
		if result := h.dev.TryFlowt("init", "--ci", bad); result.Code != 2 || h.dev.Git("status", "--porcelain") != "" {
			t.Errorf("--ci %q: %+v", bad, result)
		}
	}
	h.dev.Flowt("init", "--ci", action)
	written := h.dev.Read(file)
	mustSay(t, written, "  pull_request:\n", "- uses: "+action+"\n")
	t.Run("actionlint", func(t *testing.T) {
		if _, err := exec.LookPath("actionlint"); err != nil {
			t.Skip("actionlint is not on the PATH")
		}
		own, _ := filepath.Abs("../../.github/workflows/ci.yml")
		if result := h.dev.Try("actionlint", file, own); result.Code != 0 {
			t.Errorf("%+v", result)
		}
	})

	saved := "\uFEFF" + strings.ReplaceAll(written, "\n", "\r\n")
	h.dev.Write(testrepo.Files{file: saved})
	h.dev.Flowt("init", "--ci", action+".1")
	if got := h.dev.Read(file); got != strings.Replace(saved, action, action+".1", 1) {
		t.Errorf("another action gave:\n%s", got)
	}
	h.dev.Flowt("uninstall")
	if status := h.dev.Git("status", "--porcelain"); status != "" {
		t.Errorf("uninstall left %s", status)
	}

	edited := strings.Replace(written, "fail-on: findings", "fail-on: checks", 1)
	h.dev.Write(testrepo.Files{file: edited})
	h.dev.Flowt("init", "--ci", action)
	mustSay(t, h.dev.TryFlowt("init", "--ci", action+".1").Stderr, "left as it is")
	if h.dev.Flowt("uninstall"); h.dev.Read(file) != edited {
		t.Error("an edited workflow was changed")
	}
}
