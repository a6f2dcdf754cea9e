//go:build unix

package main

import (
	"io"
	"strings"
	"testing"

	"github.com/cli/go-gh/v2/pkg/text"
	"github.com/creack/pty"

	"github.com/git-flowt/git-flowt/testrepo"
)

// onTerminal runs git on a terminal that never answers, and returns what it shows.
func onTerminal(t *testing.T, repo *testrepo.Repo, args ...string) string {
	t.Helper()
	cmd := repo.With("TERM=xterm", "GIT_PAGER=cat").Command(t.Context(), "git", args...)
	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 24, Cols: 100})
	if err != nil {
		t.Fatal(err)
	}
	defer terminal.Close()
	screen, _ := io.ReadAll(terminal) // it ends with an error when the program does
	_ = cmd.Wait()
	return strings.ReplaceAll(string(screen), "\r\n", "\n")
}

func TestTerminalGetsColourAndColumns(t *testing.T) {
	a := newClones(t).join("a")
	a.Flowt("new", "업로드 재시도", "--label=last")
	a.Flowt("new", "Plain", "--label=last")
	if screen := onTerminal(t, a, "flowt", "list"); !strings.Contains(screen, "\x1b[33m") {
		t.Errorf("no colour in %q", screen)
	}
	screen := onTerminal(t, a.With("NO_COLOR=1"), "flowt", "list")
	mentions(t, screen, "\x1b", 0)
	rows := strings.Split(screen, "\n")
	same(t, "width of the rows", text.DisplayWidth(rows[0]), text.DisplayWidth(rows[1]))
}

func TestHooksAskTheTerminalNothing(t *testing.T) {
	a := newClones(t).join("a").With("NO_COLOR=1")
	a.Flowt("start", "Work", "--kind=chore", "--boundary=.")
	a.Write(testrepo.Files{"src/a.txt": "changed\n"})
	for _, args := range [][]string{{"flowt", "--version"}, {"commit", "-qam", "Work"}, {"commit", "-q", "--amend", "-m", "More"}, {"push", "-q", "origin", "HEAD"}} {
		mentions(t, onTerminal(t, a, args...), "\x1b", 0)
	}
	mentions(t, a.Git("ls-remote"), "refs/notes/flowt", 1)
}

func TestPlanOpensTheEditor(t *testing.T) {
	a := newClones(t).join("a")
	a.Flowt("start", "Work", "--boundary=src/", "--contract=Old terms", "--criterion=Quick")
	a.Dir += "/far"
	refused := onTerminal(t, a.With(`GIT_EDITOR=sed -i s/Old/TBD/`), "flowt", "plan")
	mentions(t, refused, "your text is kept in", 1)
	onTerminal(t, a.With(`GIT_EDITOR=sed -i -e s/Old/New/ -e '/intend/a Do it.'`), "flowt", "plan")
	mentions(t, a.Flowt("show", "--json"), `"boundary":["src/"]`, 1)
	mentions(t, a.Flowt("show", "--json"), `"contract":"New terms","plan":"Do it.","analysis":"","criteria":[{"text":"Quick"`, 1)
}
