package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"github.com/git-flowt/git-flowt/testrepo"
)

// gitCalls runs git and returns, sorted, the git commands that ran because of it.
func gitCalls(repo *testrepo.Repo, args ...string) []string {
	trace := repo.Git("rev-parse", "--path-format=absolute", "--git-path", "trace")
	repo.With("GIT_TRACE=" + trace).Git(args...)
	text, _ := os.ReadFile(trace)
	_ = os.Remove(trace)
	var calls []string
	for _, call := range regexp.MustCompile(`built-in: git (\S+)`).FindAllSubmatch(text, -1) {
		if name := string(call[1]); name != args[0] && name != "maintenance" {
			calls = append(calls, name)
		}
	}
	slices.Sort(calls)
	return calls
}

func TestHotPathsStartFewProcesses(t *testing.T) {
	a := newClones(t).join("a")
	id := testrepo.JSON[shown](a, "start", "Work", "--kind=chore", "--boundary=.").ID
	a.Commit("Settles what is done only once", testrepo.Files{"src/a.txt": "changed\n"})
	a.Flowt("sync")
	a.Flowt("status")
	a.Flowt("search", "work")

	read := []string{"rev-parse", "var"}
	write := []string{"cat-file", "rev-parse", "unpack-objects", "update-ref", "var"}
	for _, args := range [][]string{{"show"}, {"status"}, {"list"}, {"next"}, {"search", "work"}, {"guard", "src/a.txt"}} {
		same(t, args[0], gitCalls(a, append([]string{"flowt"}, args...)...), read)
	}
	for _, args := range [][]string{{"new", "Title"}, {"comment", "Text"}, {"edit", "--priority=1"}, {"close", id, "--as=cancelled"}} {
		same(t, args[0], gitCalls(a, append([]string{"flowt"}, args...)...), write)
	}
	same(t, "a search after writes", gitCalls(a, "flowt", "search", "title"), read)
}

func TestReadsAfterAFetchStartNoMore(t *testing.T) {
	c := newClones(t)
	a, b := c.join("a"), c.join("b")
	for _, repo := range []*testrepo.Repo{a, b} {
		file(repo, "Work")
		repo.Flowt("sync")
	}
	a.Git("fetch", "--quiet")
	a.Flowt("search", "work")
	for _, args := range [][]string{{"list"}, {"next"}, {"search", "work"}} {
		same(t, args[0], gitCalls(a, append([]string{"flowt"}, args...)...), []string{"rev-parse", "var"})
	}
}

func TestADeniedEditStartsNoMore(t *testing.T) {
	a := newClones(t).join("a")
	a.Flowt("start", "Work", "--kind=chore", "--boundary=src")
	a.Write(testrepo.Files{".gitignore": "*.log\n*.py[cod]\n.vscode/*\n[Bb]uild/\n/a.py\n", "../home/rules": ".DS_Store\n"})
	a.Git("config", "core.excludesFile", "~/rules")
	edit := a.Feed(`{"cwd":"` + a.Dir + `","tool_name":"Write","tool_input":{"file_path":"lib/a.py"}}`)
	same(t, "calls", gitCalls(edit, "flowt", "hook", "claude", "pre-tool"), []string{"rev-parse", "var"})
	mentions(t, a.Flowt("runs", "summary"), "boundary 1", 1)
}

func TestAWriteToAnIgnoredFileAsksGitOnlyThat(t *testing.T) {
	a := newClones(t).join("a")
	a.Flowt("start", "Work", "--kind=chore", "--boundary=src", "--boundary=.gitignore", "--boundary=tracked.log")
	a.Commit("Begin", testrepo.Files{"tracked.log": ""})
	a.Flowt("edit", "--boundary=src")
	a.Write(testrepo.Files{".gitignore": "*.log\n!kept.log\n.flowt.toml\n"})
	run := func(command string) *testrepo.Repo {
		return a.Feed(toolCall(a.Dir, "Bash", map[string]string{"command": command}))
	}
	same(t, "calls", gitCalls(run("make >a.log 2>lib/b.log"), "flowt", "hook", "claude", "pre-tool"), []string{"check-ignore"})
	same(t, "calls for an exception", gitCalls(run("make >src/kept.log"), "flowt", "hook", "claude", "pre-tool"), []string{"rev-parse", "var"})
	for _, command := range []string{"make >kept.log", "make >tracked.log", "make >a.log 2>b.txt", "make >lib/.flowt.toml"} {
		mentions(t, run(command).Flowt("hook", "claude", "pre-tool"), `"deny"`, 1)
	}
}

func TestAnEditIsJudgedByTheTicketAsItNowStands(t *testing.T) {
	clones := newClones(t)
	a, b := clones.join("a"), clones.join("b")
	id := testrepo.JSON[shown](a, "start", "Work", "--kind=chore", "--boundary=src").ID
	passes := func(when string, repo *testrepo.Repo, want bool) {
		t.Helper()
		for range 2 { // the second is answered as the first was
			reply := repo.Feed(toolCall(a.Dir, "Bash", map[string]string{"command": "echo >lib/a"})).Flowt("hook", "claude", "pre-tool")
			same(t, "passes "+when, reply == "", want)
		}
	}
	passes("at first", a, false)
	a.Flowt("edit", "--boundary=lib")
	passes("after a write", a, true)
	passes("for someone else", a.With("GIT_AUTHOR_EMAIL=other@example.com", "GIT_COMMITTER_EMAIL=other@example.com"), false)
	passes("for the holder again", a, true)
	a.Git("switch", "--quiet", "--create", "other")
	passes("on another branch", a, false)
	a.Git("switch", "--quiet", "-")
	a.Write(testrepo.Files{".git/flowt/last-answer": `{"Question":`})
	passes("after damage", a, true)

	indexes, _ := filepath.Glob(filepath.Join(a.Dir, ".git/flowt/index-*.db"))
	same(t, "removal of the index", os.Remove(indexes[0]), nil)
	passes("without the index", a, true)
	if _, err := os.Stat(indexes[0]); err == nil {
		t.Error("the index was opened")
	}

	a.Flowt("sync")
	b.Flowt("sync")
	b.Flowt("edit", id, "--boundary=docs")
	b.Flowt("sync")
	passes("before a fetch", a, true)
	a.Git("fetch", "--quiet")
	passes("after a fetch", a, false)
}

func TestProcessesDoNotGrowWithTheCommit(t *testing.T) {
	a := newClones(t).join("a")
	a.Flowt("start", "Work", "--kind=chore", "--boundary=.")
	commit := func(count int, content string) []string {
		files := testrepo.Files{}
		for i := range count {
			files["many/"+strconv.Itoa(i%100)+"/"+strconv.Itoa(i)] = content
		}
		a.Write(files)
		a.Git("add", "--all")
		// A date of its own keeps the commit from looking like a rewording of the last.
		return gitCalls(a, "commit", "--quiet", "--message=Work", "--date=2020-01-01T00:00:0"+content)
	}
	commit(10_000, "1")
	one := commit(1, "2")
	same(t, "calls for 10,000 files", commit(10_000, "3"), one)
	same(t, "calls for one file", len(one), 14)
}
