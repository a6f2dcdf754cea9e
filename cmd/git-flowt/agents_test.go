package main

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/git-flowt/git-flowt/testrepo"
)

func TestAgents(t *testing.T) { runScripts(t, "agents") }

// dialect is how one agent is set up and answered, as a gjson path for each kind of reply.
type dialect struct {
	name, config, payloads string
	context, denial, block string
	// silence is what it gets when there is no objection to a tool.
	silence string
}

func dialects() []dialect {
	const nestedContext, nestedDenial = "hookSpecificOutput.additionalContext", "hookSpecificOutput.permissionDecisionReason"
	return []dialect{
		{"claude", ".claude/settings.json", "claude", nestedContext, nestedDenial, "reason", ""},
		{"claude", ".claude/settings.json", "copilot-via-claude-settings", "additionalContext", nestedDenial, "reason", ""},
		{"codex", ".codex/hooks.json", "codex", nestedContext, nestedDenial, "reason", ""},
		{"gemini", ".gemini/settings.json", "gemini", nestedContext, "reason", "reason", "{}\n"},
		{"copilot", ".github/hooks/flowt.json", "copilot", "additionalContext", "permissionDecisionReason", "reason", ""},
		{"cursor", ".cursor/hooks.json", "cursor", "additional_context", "agent_message", "followup_message", `{"permission":"allow"}` + "\n"},
		{"kiro", ".kiro/hooks/flowt.json", "kiro", "", "", "reason", ""},
	}
}

// hook returns the command that init has configured for an event.
func (d dialect) hook(repo *testrepo.Repo, event string) (command string) {
	quoted := regexp.MustCompile(`"[^"]*git-flowt hook \w+ ` + event + `.*"`).FindString(repo.Read(d.config))
	return gjson.Parse(quoted).Str
}

// replay sends each payload of the agent whose file name matches, from a folder outside the repository.
func (d dialect) replay(t *testing.T, repo *testrepo.Repo, event, names string, check func(payload string, result testrepo.Result)) {
	t.Helper()
	files, _ := filepath.Glob("testdata/payloads/" + d.payloads + "/*.json")
	var sent int
	for _, file := range files {
		if regexp.MustCompile("(?i)(^|-)(" + names + ")[-.]").MatchString(filepath.Base(file)) {
			text, _ := os.ReadFile(file)
			payload := strings.ReplaceAll(string(text), "/home/dev/project", repo.Dir)
			check(payload, repo.Feed(payload).Try("sh", "-c", "cd .. && "+d.hook(repo, event)))
			sent++
		}
	}
	if sent == 0 {
		t.Fatalf("%s has no payload for %s", d.payloads, event)
	}
}

// said returns a part of a reply; Kiro's are plain text.
func said(result testrepo.Result, path string) string {
	if path == "" {
		return result.Stdout + result.Stderr
	}
	return gjson.Get(result.Stdout, path).Str
}

// withAgents returns a repository whose active ticket is bounded as given.
func withAgents(t *testing.T, files testrepo.Files, boundary, agent string) *testrepo.Repo {
	t.Helper()
	repo := testrepo.New(t).Init("project")
	repo.Flowt("init", "--agent="+agent)
	repo.Commit("Begin", files)
	repo.Flowt("start", "Tidy the notes", "--kind=chore", "--boundary="+boundary)
	return repo
}

func toolCall(dir, tool string, input map[string]string) string {
	payload, _ := json.Marshal(map[string]any{"cwd": dir, "session_id": "s", "tool_name": tool, "tool_input": input})
	return string(payload)
}

func TestAgentsPayloadsAreAnsweredInTheirOwnTerms(t *testing.T) {
	for _, d := range dialects() {
		t.Run(d.payloads, func(t *testing.T) {
			t.Parallel()
			repo := withAgents(t, testrepo.Files{"sub/keep": ""}, "notes.txt", d.name)
			d.replay(t, repo, "session-start", "SessionStart", func(_ string, result testrepo.Result) {
				mentions(t, said(result, d.context), "Tidy the notes", 1)
			})
			d.replay(t, repo, "prompt", "02", func(_ string, result testrepo.Result) { same(t, "warnings", result.Stderr, "") })
			d.replay(t, repo, "pre-tool", "PreToolUse|BeforeTool", func(payload string, result testrepo.Result) {
				if strings.Contains(payload, "notes.txt") {
					same(t, "reply to "+payload, result, testrepo.Result{Stdout: d.silence})
					return
				}
				mentions(t, said(result, d.denial), "refused (boundary)", 1)
				same(t, "exit code", result.Code, map[string]int{"kiro": 2}[d.name])
			})
			d.replay(t, repo, "stop", "Stop|agentStop|AfterAgent", func(_ string, result testrepo.Result) {
				same(t, "objection to stopping", said(result, d.block)+result.Stderr, "")
			})
			caller, _, _ := strings.Cut(d.payloads, "-")
			same(t, "runs", gjson.Get(repo.Flowt("runs", "list", "--json"), "#.[source,status,prompt]").Raw,
				`[["`+caller+`","succeeded","Update the notes."]]`)
		})
	}
}

func TestAgentsAreStoppedOnceForAnUnpushedPullRequest(t *testing.T) {
	for _, d := range dialects() {
		t.Run(d.payloads, func(t *testing.T) {
			h, _ := aheadOfPull(t)
			h.dev.Flowt("init", "--agent="+d.name)
			blocks := func() (reasons string) {
				d.replay(t, h.dev, "stop", "Stop|agentStop|AfterAgent", func(_ string, result testrepo.Result) { reasons += said(result, d.block) })
				return reasons
			}
			d.replay(t, h.dev, "prompt", "02", func(string, testrepo.Result) {})
			same(t, "objection after a run that made no commit", blocks(), "")

			d.replay(t, h.dev, "prompt", "02", func(string, testrepo.Result) {})
			h.dev.Commit("Set up", nil)
			mentions(t, blocks()+blocks(), "git push origin retry", 1)
		})
	}
}

func TestAgentsOpenNoSecondPullRequest(t *testing.T) {
	h, _ := aheadOfPull(t)
	h.dev.Flowt("init")
	reply := func(command string) string {
		return h.dev.Feed(toolCall(h.dev.Dir, "Bash", map[string]string{"command": command})).Flowt("hook", "claude", "pre-tool")
	}
	mentions(t, reply("gh pr create --fill"), "#7 is already open", 1)
	same(t, "objection for another branch", reply("gh pr create --head other"), "")
	same(t, "objection after a switch", reply("git switch -c other && git push && gh pr create"), "")
}

func TestNoFaultHoldsAnAgentUp(t *testing.T) {
	for _, d := range dialects() {
		t.Run(d.payloads, func(t *testing.T) {
			t.Parallel()
			repo := withAgents(t, nil, "notes.txt", d.name)
			passes := func(what string, result testrepo.Result) {
				t.Helper()
				objects := regexp.MustCompile(`deny|block|followup`).MatchString(result.Stdout)
				if result.Code != 0 || objects || result.Stdout != "" && !gjson.Valid(result.Stdout) || result.Stdout == "" && d.silence != "" {
					t.Errorf("%s: %+v", what, result)
				}
			}
			for _, event := range []string{"prompt", "pre-tool", "stop"} {
				for _, payload := range []string{"", "{}", "\x00garbage", `{"cwd":`, "[]", `{"cwd":7,"tool_name":"Write","tool_input":[]}`, strings.Repeat("[", 1e5)} {
					passes(event+" on "+payload[:min(len(payload), 20)], repo.Feed(payload).Try("sh", "-c", d.hook(repo, event)))
				}
				passes(event+" without the binary", repo.Feed("{}").Try("sh", "-c", "PATH=/nowhere; "+d.hook(repo, event)))
			}
			passes("an unknown event", repo.Feed("{}").TryFlowt("hook", d.name, "later", "--flag"))

			repo.Write(testrepo.Files{".flowt.toml": "broken ="})
			d.replay(t, repo, "pre-tool", "PreToolUse|BeforeTool", func(_ string, result testrepo.Result) { passes("a broken policy", result) })
			d.replay(t, repo, "session-start", "SessionStart", func(_ string, result testrepo.Result) {
				if same(t, "exit code", result.Code, 0); !strings.Contains(said(result, d.context), ".flowt.toml") {
					t.Errorf("the agent is not told of the broken policy: %+v", result)
				}
			})
		})
	}
}

func TestAgentHooksDoNotWaitForStdinToClose(t *testing.T) {
	t.Parallel()
	repo := withAgents(t, nil, "notes.txt", "kiro")
	write := toolCall(repo.Dir, "fs_write", map[string]string{"path": "other.txt"})
	for payload, code := range map[string]int{"": 0, "{}": 0, "\uFEFF\uFEFF" + write: 2} {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		cmd := repo.Command(ctx, "git-flowt", "hook", "kiro", "pre-tool")
		stdin, _ := cmd.StdinPipe()
		_, _ = stdin.Write([]byte(payload))
		_ = cmd.Run()
		same(t, "exit code for "+payload, cmd.ProcessState.ExitCode(), code)
		cancel()
	}
	huge := repo.Feed(toolCall(repo.Dir, "fs_write", map[string]string{"path": "other.txt", "text": strings.Repeat("x", 32<<20)})).
		TryFlowt("hook", "kiro", "pre-tool")
	same(t, "exit code for a huge payload", huge.Code, 0)
	mentions(t, huge.Stderr, "over the limit of 32 MiB", 1)
}

func TestShellGuardVerdicts(t *testing.T) {
	t.Parallel()
	repo := withAgents(t, testrepo.Files{
		"README.md": "", "docs/guide.md": "", "src/a.go": "", ".gitignore": "build/\n*.log\n",
		"src/gen.go": "// Code generated by hand. DO NOT EDIT.\n",
	}, "src/", "claude")
	repo.Feed(`{"session_id":"s","prompt":"Tidy"}`).Flowt("hook", "claude", "prompt")
	repo.Write(testrepo.Files{"stray.txt": "", "build/app": "", "drafts/own.txt": "", "src/own.txt": ""})
	for name, age := range map[string]time.Duration{"stray.txt": 0, "drafts/own.txt": time.Hour, "src/own.txt": time.Hour} {
		if err := os.Chtimes(filepath.Join(repo.Dir, name), time.Time{}, time.Now().Add(-age)); err != nil {
			t.Fatal(err)
		}
	}
	repo.Run("ln", "-s", "README.md", "link-to-readme")
	repo.Git("init", "--quiet", "../plain")
	table, err := os.ReadFile("testdata/payloads/shell.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(table)) {
		want, command, _ := strings.Cut(strings.TrimSpace(line), " ")
		if want == "" || want == "#" {
			continue
		}
		result := repo.Feed(toolCall(repo.Dir, "Bash", map[string]string{"command": strings.ReplaceAll(command, "⏎", "\n")})).
			Try("git-flowt", "hook", "claude", "pre-tool")
		if want == "ok" && result.Stdout != "" || want != "ok" && !strings.Contains(result.Stdout, "refused ("+want+")") || result.Stderr != "" {
			t.Errorf("%s: want %s, got %+v", command, want, result)
		}
	}
}

func TestShellGuardSaysWhatAHintCannot(t *testing.T) {
	t.Parallel()
	repo := withAgents(t, nil, "src/", "claude")
	repo.Write(testrepo.Files{"own.txt": ""})
	repo.Git("worktree", "add", "--quiet", "../side")
	for command, advice := range map[string]string{
		"rm own.txt": "Ask the user first", // no run shows that the agent made it
		"git flowt plan --add-boundary new.txt && touch new.txt": "in a command of its own",
		"touch ../side/new.txt":                                  "side, the worktree that holds the path",
		"make > out.txt":                                         ".flowt/tmp/",
	} {
		mentions(t, repo.Feed(toolCall(repo.Dir, "Bash", map[string]string{"command": command})).Flowt("hook", "claude", "pre-tool"), advice, 1)
	}
}

func TestRemovingAnAgentKeepsWhatAnotherReadsThroughALink(t *testing.T) {
	t.Parallel()
	repo := withAgents(t, testrepo.Files{".cursor/keep": ""}, "src/", "claude")
	repo.Run("ln", "-s", "../.mcp.json", ".cursor/mcp.json")
	repo.Flowt("adapter", "install", "cursor")
	repo.Flowt("adapter", "remove", "cursor")
	mentions(t, repo.Flowt("drift", "check"), "claude=OK", 1)
}

func TestPreToolStartsFewProcesses(t *testing.T) {
	t.Parallel()
	repo := withAgents(t, nil, "src/", "claude")
	calls := func(tool string, input map[string]string) string {
		return strings.Join(gitCalls(repo.Feed(toolCall(repo.Dir, tool, input)), "flowt", "hook", "claude", "pre-tool"), " ")
	}
	same(t, "reading", calls("Read", map[string]string{"file_path": "a.txt"}), "")
	same(t, "testing and committing", calls("Bash", map[string]string{"command": "go test ./... >/dev/null && git commit -am x"}), "")
	same(t, "writing", calls("Bash", map[string]string{"command": "touch src/{1..50}"}), calls("Write", map[string]string{"file_path": "src/a"}))
}
