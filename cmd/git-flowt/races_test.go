//go:build unix

package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/git-flowt/git-flowt/testrepo"
)

func TestParallelWritersAllSucceed(t *testing.T) {
	a := newClones(t).join("a")
	id := file(a, "Busy")
	allSucceed(t, atOnce(64, func(i int) testrepo.Result { return a.TryFlowt("comment", id, strconv.Itoa(i)) }))
	same(t, "comments", len(comments(a, id)), 64)
	mentions(t, a.Git("notes", "--ref=flowt", "show", id), `"op":"comment"`, 64)
}

func TestParallelClaimsHaveOneWinner(t *testing.T) {
	c := newClones(t)
	a := c.join("a")
	id := file(a, "Wanted")
	var winners int
	for _, result := range atOnce(64, func(i int) testrepo.Result {
		return a.TryFlowt("start", id, "--worktree", c.At("w"+strconv.Itoa(i)).Dir)
	}) {
		if result.Code == 0 {
			winners++
		} else {
			mentions(t, result.Stderr, "is held by a on flowt/", 1)
		}
	}
	same(t, "winners", winners, 1)
	same(t, "branches", len(strings.Fields(a.Git("branch", "--format=%(refname)"))), 2)
}

func TestNextStartHandsEachTicketOutOnce(t *testing.T) {
	c := newClones(t)
	a := c.join("a")
	for i := range 6 {
		file(a, strconv.Itoa(i))
	}
	allSucceed(t, atOnce(8, func(i int) testrepo.Result {
		return a.TryFlowt("next", "--start", "--worktree", c.At("w"+strconv.Itoa(i)).Dir)
	}))
	branches := map[string]bool{}
	for _, ticket := range listAll(a) {
		branches[ticket.Holder.Branch] = true
	}
	same(t, "holders", len(branches), 6)
	same(t, "worktrees", strings.Count(a.Git("worktree", "list"), "flowt/"), 6)
}

func TestWorktreesCommitTogether(t *testing.T) {
	c := newClones(t)
	a := c.join("a")
	trees := []*testrepo.Repo{c.At("w0"), c.At("w1")}
	var ids []string
	for _, tree := range trees {
		ids = append(ids, testrepo.JSON[shown](a, "start", "Work", "--kind=chore", "--boundary=.", "--worktree", tree.Dir).ID)
		tree.Write(testrepo.Files{"src/a.txt": tree.Dir, "far/b.txt": "unstaged"})
	}
	allSucceed(t, atOnce(2, func(i int) testrepo.Result { return trees[i].Try("git", "commit", "--message=Work", "src") }))
	for i, tree := range trees {
		mentions(t, tree.Git("log", "-1"), "Flowt-Ticket: "+ids[i], 1)
		same(t, "commits", show(a, ids[i]).Commits, []string{tree.Git("rev-parse", "HEAD")})
		same(t, "unstaged work", tree.Read("far/b.txt"), "unstaged")
	}
	same(t, "stashes", a.Git("stash", "list"), "")
}

func TestKilledWritersLeaveNothingToCleanUp(t *testing.T) {
	a := newClones(t).join("a")
	id := file(a, "Fragile")
	began := time.Now()
	a.Flowt("comment", id, "how long a write takes")
	span := time.Since(began)

	random := rand.New(rand.NewPCG(1, 0))
	var acknowledged []string
	for round := range 10 {
		delays := make([]time.Duration, 6)
		for i := range delays {
			delays[i] = time.Duration(random.Int64N(int64(6 * span)))
		}
		for i, result := range atOnce(len(delays), func(i int) testrepo.Result {
			writer := a.Command(t.Context(), "git-flowt", "comment", id, fmt.Sprint(round, "/", i))
			writer.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
			if err := writer.Start(); err != nil {
				return testrepo.Result{Code: 2}
			}
			defer time.AfterFunc(delays[i], func() { _ = syscall.Kill(-writer.Process.Pid, syscall.SIGKILL) }).Stop()
			_ = writer.Wait()
			return testrepo.Result{Code: writer.ProcessState.ExitCode()}
		}) {
			if result.Code == 0 {
				acknowledged = append(acknowledged, fmt.Sprint(round, "/", i))
			} else if result.Code > 0 {
				t.Errorf("a writer that was not killed ended with %d", result.Code)
			}
		}
	}
	a.Flowt("comment", id, "afterwards")
	stored := comments(a, id)
	for _, text := range acknowledged {
		if !slices.Contains(stored, text) {
			t.Errorf("comment %s was lost", text)
		}
	}
	mentions(t, a.Git("notes", "--ref=flowt", "show", id), `"op":"comment"`, len(stored))
	a.Git("fsck", "--no-dangling")

	// Even a git that died with the lock in its hand is got over.
	lock := filepath.Join(a.Dir, ".git/refs/notes/flowt.lock")
	a.Write(testrepo.Files{".git/refs/notes/flowt.lock": ""})
	same(t, "error", os.Chtimes(lock, began.Add(-time.Hour), began.Add(-time.Hour)), nil)
	a.Flowt("comment", id, "past the lock")
}

func TestWritesRaceGitsOwnRefCommands(t *testing.T) {
	a := newClones(t).join("a")
	id := file(a, "Packed")
	stale := a.Git("rev-parse", "refs/notes/flowt")
	a.Git("pack-refs", "--all")
	allSucceed(t, atOnce(30, func(i int) testrepo.Result {
		switch i % 3 { // git's own commands may lose the race
		case 1:
			a.Try("git", "pack-refs", "--all")
		case 2:
			a.Try("git", "update-ref", "refs/notes/flowt", stale)
		default:
			return a.TryFlowt("comment", id, strconv.Itoa(i))
		}
		return testrepo.Result{}
	}))
	same(t, "comments", len(comments(a, id)), 10)
	same(t, "empty refs", a.Run("find", ".git/refs", "-type", "f", "-empty"), "")
}

func TestTheIndexIsOnlyACache(t *testing.T) {
	a := newClones(t).join("a")
	for i := range 30 {
		file(a, strconv.Itoa(i))
	}
	paths, _ := filepath.Glob(filepath.Join(a.Dir, ".git/flowt/index-*.db"))
	index := strings.TrimPrefix(paths[0], a.Dir)
	for name, spoil := range map[string]func(sound string) string{
		"emptied":     func(string) string { return "" },
		"overwritten": func(string) string { return strings.Repeat("garbage", 1000) },
		"cut short":   func(sound string) string { return sound[:len(sound)/2] },
		"scribbled":   func(sound string) string { return sound[:8192] + strings.Repeat("x", len(sound)-8192) },
		"bad rows":    func(sound string) string { return strings.ReplaceAll(sound, `"Title":`, `"Title";`) },
	} {
		want := a.Flowt("list", "--json")
		a.Write(testrepo.Files{index: spoil(a.Read(index))})
		same(t, "reading an index that was "+name, a.Flowt("list", "--json"), want)
		id := listAll(a)[0].ID
		a.Write(testrepo.Files{index: spoil(a.Read(index))})
		a.Flowt("comment", id, name)
		mentions(t, strings.Join(comments(a, id), "\n"), name, 1)
	}
	a.Git("update-ref", "-d", "refs/notes/flowt")
	same(t, "tickets without the notes ref", len(listAll(a)), 30)
	a.Git("update-ref", "-d", "refs/flowt/local")
	file(a, "A new beginning")
	same(t, "tickets without either ref", len(listAll(a)), 1)
}

func TestFullDiskLosesNothing(t *testing.T) {
	c := newClones(t)
	if probe := c.At("").Try("unshare", "--map-root-user", "--mount", "true"); probe.Code != 0 {
		t.Skip("a small file system needs unshare: ", probe.Stderr)
	}
	c.At("").Write(testrepo.Files{"fill.sh": `
		mkdir disk && mount -t tmpfs -o size=4m none disk && git clone -q remote.git disk/a && cd disk/a
		git flowt new Before --key t >/dev/null
		cat /dev/zero >../filler 2>/dev/null || true
		for pages in 0 1 1 1 1 2 2 4 8; do
			truncate -s -$((pages * 4096)) ../filler
			if git flowt comment t "said" >/dev/null; then echo acknowledged; else echo failed; fi
			git flowt show t >/dev/null
		done
		rm ../filler
		git flowt comment t after >/dev/null && git fsck --no-dangling && git flowt show t`})
	out := c.At("").Run("unshare", "--map-root-user", "--mount", "sh", "-e", "fill.sh")
	if !strings.HasPrefix(out, "failed") {
		t.Errorf("a write to a full disk did not fail:\n%s", out)
	}
	mentions(t, out, "said", strings.Count(out, "acknowledged"))
}

func TestReadOnlyRepository(t *testing.T) {
	c := newClones(t)
	a := c.join("a")
	id := testrepo.JSON[shown](a, "start", "Seen", "--kind=chore", "--boundary=.").ID
	a.Write(testrepo.Files{"src/a.txt": "changed"})
	a.Flowt("verify")
	a.Git("notes", "--ref=flowt", "append", "--message="+`{"v":1,"id":"x","clock":9,"op":"comment","text":"not indexed"}`, id)
	a.Git("config", "--global", "safe.directory", "*")
	t.Cleanup(func() { a.Run("chmod", "-R", "u+w", ".git") })

	run := func(args ...string) testrepo.Result { return a.Try("git-flowt", args...) }
	if os.Geteuid() == 0 {
		a.Run("chmod", "a+rwx", filepath.Dir(c.Dir), c.Dir, c.At("tmp").Dir)
		run = func(args ...string) testrepo.Result {
			return a.Try("setpriv", append([]string{"--reuid=65534", "--regid=65534", "--clear-groups", "git-flowt"}, args...)...)
		}
	}
	for _, prepare := range []string{"true", "chmod -R u+w .git && rm -r .git/flowt"} {
		a.Run("sh", "-c", prepare+" && chmod -R a-w .git")
		before := a.Run("ls", "-lRA", "--full-time", ".git")
		read := run("show", id)
		mentions(t, read.Stdout+read.Stderr, "not indexed", 1)
		mentions(t, read.Stdout, "verify · chore", 1)
		write := run("comment", id, "refused")
		same(t, "exit code of a write", write.Code, 2)
		mentions(t, write.Stderr, "is writable", 1)
		same(t, "the git directory", a.Run("ls", "-lRA", "--full-time", ".git"), before)
	}
}
