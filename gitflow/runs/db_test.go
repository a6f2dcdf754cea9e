package runs

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

var noon = time.Date(2026, 3, 4, 12, 0, 0, 0, time.UTC)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func scratch(t *testing.T) *DB {
	t.Helper()
	db := must(Create(t.Context(), filepath.Join(t.TempDir(), "a b?#", FileName)))
	t.Cleanup(db.Close)
	return db
}

func TestOpenMakesNoFile(t *testing.T) {
	dir := t.TempDir()
	db := must(Open(t.Context(), filepath.Join(dir, "flowt", FileName)))
	defer db.Close()
	if count := must(db.Check(t.Context())); count != 0 || len(must(os.ReadDir(dir))) != 0 {
		t.Errorf("%d runs and files %v, want none", count, must(os.ReadDir(dir)))
	}
}

func TestOnlyTheOwnerReadsAndSecretsStayOut(t *testing.T) {
	db, token := scratch(t), "ghp_"+strings.Repeat("a1", 18)
	run := &Run{Prompt: "use " + token, Command: "login " + token, StartedAt: noon}
	must(db.Begin(t.Context(), run))
	run.Result, run.Logs, run.EndedAt = token, token, noon
	must(0, db.End(t.Context(), run))
	for _, path := range must(filepath.Glob(filepath.Join(filepath.Dir(filepath.Dir(db.path)), "*", "*"))) {
		if mode := must(os.Stat(path)).Mode(); mode != 0o600 || bytes.Contains(must(os.ReadFile(path)), []byte(token)) {
			t.Errorf("%s has mode %v or holds the token", path, mode)
		}
	}
	must(0, os.Chmod(db.path, 0o644))
	if _, err := db.Check(t.Context()); err == nil {
		t.Error("Check passes a file that all can read")
	}
}

func TestParallelFirstUse(t *testing.T) {
	const conversations, deliveries = 6, 3
	path := filepath.Join(t.TempDir(), FileName)
	var hooks sync.WaitGroup
	for i := range conversations * deliveries {
		hooks.Go(func() {
			db := must(Create(t.Context(), path))
			defer db.Close()
			must(db.Begin(t.Context(), &Run{Conversation: strconv.Itoa(i % conversations), Prompt: "go", StartedAt: noon}))
		})
	}
	hooks.Wait()
	db := must(Open(t.Context(), path))
	defer db.Close()
	if count := must(db.Check(t.Context())); count != conversations {
		t.Errorf("%d runs, want %d", count, conversations)
	}
}

func TestInterruptedRunHandsOnItsBase(t *testing.T) {
	db := scratch(t)
	first := &Run{Conversation: "c", Prompt: "go", Base: "aaaa", StartedAt: noon}
	second := &Run{Conversation: "c", Prompt: "go", Base: "bbbb", StartedAt: noon.Add(time.Minute)}
	must(db.Begin(t.Context(), first))
	interrupted := must(db.Begin(t.Context(), second))
	if last := must(db.Last(t.Context(), "c")); interrupted.ID != first.ID || last.ID != second.ID || last.Settled != "aaaa" {
		t.Errorf("interrupted %+v, last run %+v", interrupted, last)
	}
}

func TestRefusalsFindTheirRunAndCountOnce(t *testing.T) {
	db := scratch(t)
	run := &Run{Conversation: "c", Source: "claude", Worktree: "/w", StartedAt: noon}
	must(db.Begin(t.Context(), run))
	for i, origin := range []Origin{
		{Conversation: "c"}, {Conversation: "c"}, // one event, twice
		{Source: "claude", Worktree: "/w"}, // a git hook in the agent's shell
		{Source: "manual", Worktree: "/w"}, {Source: "claude", Worktree: "/elsewhere"},
	} {
		must(0, Refuse(db.path, origin, Refusal{At: noon.Add(time.Duration(i) * time.Second), Rule: "boundary", Path: "a.go"}))
	}
	run.Status = Succeeded
	must(0, db.End(t.Context(), run))
	if got := must(db.Get(t.Context(), run.ID)).Refusals; len(got) != 2 {
		t.Errorf("the run has refusals %v, want 2", got)
	}
}

func TestAtWorkLeavesOutTheTimeBetweenRuns(t *testing.T) {
	db := scratch(t)
	at := func(hours time.Duration) time.Time { return noon.Add(hours * time.Hour) }
	for _, run := range []*Run{
		{Conversation: "c", StartedAt: at(0), EndedAt: at(1)},
		{Conversation: "c", StartedAt: at(2), EndedAt: at(3)},
		{Conversation: "parent", StartedAt: at(4), Source: "copilot", Worktree: "/w"},
	} {
		if must(db.Begin(t.Context(), run)); !run.EndedAt.IsZero() {
			run.Status = Succeeded
			must(0, db.End(t.Context(), run))
		}
	}
	for origin, want := range map[Origin][]Period{
		{Conversation: "c"}: {{From: at(0), To: at(1)}, {From: at(2)}},
		{Conversation: "child", Source: "copilot", Worktree: "/w"}: {{From: at(4)}},
		{Conversation: "other", Source: "claude", Worktree: "/w"}:  nil,
	} {
		if got := must(db.AtWork(t.Context(), origin)); !slices.Equal(got, want) {
			t.Errorf("%+v: got %v, want %v", origin, got, want)
		}
	}
}

func TestMigrations(t *testing.T) {
	db, released := scratch(t), migrations
	must(db.Begin(t.Context(), &Run{Prompt: "kept", StartedAt: noon}))
	t.Cleanup(func() { migrations = released })

	migrations = append(slices.Clip(released), "CREATE TABLE later (x); nonsense")
	if _, err := Open(t.Context(), db.path); err == nil {
		t.Fatal("a broken migration passed")
	}
	migrations = append(slices.Clip(released), "CREATE TABLE later (x)")
	newer := must(Open(t.Context(), db.path))
	defer newer.Close()
	if run := must(newer.Get(t.Context(), 1)); run.Prompt != "kept" {
		t.Errorf("after migrating: %+v", run)
	}
	migrations = released
	if _, err := Open(t.Context(), db.path); err == nil || !strings.Contains(err.Error(), "newer git-flowt") {
		t.Errorf("an older build opening it: %v", err)
	}
}

func TestDamagedFileIsLeftAlone(t *testing.T) {
	path, junk := filepath.Join(t.TempDir(), FileName), bytes.Repeat([]byte("junk"), 2000)
	must(0, os.WriteFile(path, junk, 0o600))
	if _, err := Create(t.Context(), path); err == nil || !bytes.Equal(must(os.ReadFile(path)), junk) {
		t.Errorf("error %v, or the file changed", err)
	}
}

func TestRefusalsAreCountedOnceWhoeverCollectsThem(t *testing.T) {
	const count = 40
	path := filepath.Join(t.TempDir(), FileName)
	var all sync.WaitGroup
	for i := range count {
		all.Go(func() {
			must(0, Refuse(path, Origin{Source: "manual"}, Refusal{At: noon, Rule: "boundary", Path: strconv.Itoa(i)}))
			must(Open(t.Context(), path)).Close()
		})
	}
	all.Wait()
	db := must(Open(t.Context(), path))
	defer db.Close()
	if got, left := must(db.Summarise(t.Context(), Filter{})).Refusals["boundary"], must(os.ReadDir(inboxOf(path))); got != count || len(left) > 0 {
		t.Errorf("%d refusals are counted and %d are left, want %d and none", got, len(left), count)
	}
}
