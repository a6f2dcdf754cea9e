package main

import (
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	gogit "github.com/go-git/go-git/v5"
	"github.com/go-git/go-git/v5/plumbing/object"

	"github.com/git-flowt/git-flowt/testrepo"
)

func TestUnpushedEventsSurviveAFetch(t *testing.T) {
	for name, refspec := range map[string]string{"plain": "", "with a refspec that overwrites notes": "+refs/notes/*:refs/notes/*"} {
		t.Run(name, func(t *testing.T) {
			c := newClones(t)
			a, b := c.join("a"), c.join("b")
			if refspec != "" {
				a.Git("config", "--add", "remote.origin.fetch", refspec)
				mentions(t, a.Flowt("doctor"), "overwrite unpushed notes", 1)
			}
			id := file(a, "Shared")
			a.Git("fetch", "--prune") // the remote has no notes yet
			a.Flowt("sync")
			b.Flowt("sync")
			a.Flowt("comment", id, "from a")
			b.Flowt("comment", id, "from b")
			b.Flowt("sync")

			a.Git("fetch", "--prune")
			same(t, "after the fetch", comments(a, id), []string{"from a", "from b"})
			a.Flowt("sync")
			b.Git("pull")
			same(t, "after the pull", comments(b, id), []string{"from a", "from b"})
		})
	}
}

func TestShallowCloneCannotDeleteTickets(t *testing.T) {
	c := newClones(t)
	a := c.join("a")
	for i := range 60 {
		file(a, strconv.Itoa(i))
	}
	a.Flowt("sync")

	shallow := c.Clone(c.remote, "shallow", "--depth=1")
	shallow.Git("checkout", "--detach")
	mentions(t, shallow.TryFlowt("list").Stderr, "never fetched", 1)
	file(shallow, "One more")
	shallow.Flowt("sync")
	same(t, "tickets", len(listAll(c.join("fresh"))), 61)

	// Without history the keys are absent, so prune takes every ticket for an orphan.
	a.Flowt("sync")
	for _, ticket := range listAll(a)[:5] {
		a.Flowt("comment", ticket.ID, "so that the note is no longer its own key")
	}
	a.Flowt("sync")
	pruner := c.Clone(c.remote, "pruner", "--depth=1")
	pruner.Git("fetch", "--depth=1", "origin", "refs/notes/flowt:refs/notes/flowt")
	pruner.Git("notes", "--ref=flowt", "prune")
	pruner.Git("push", "origin", "refs/notes/flowt")
	same(t, "tickets after the prune", len(listAll(c.join("deprived"))), 56)
	a.Flowt("sync")
	same(t, "tickets after any clone that had them syncs", len(listAll(c.join("restored"))), 61)
}

func TestSeparateHistoriesMergeInEitherOrder(t *testing.T) {
	c := newClones(t)
	a, b := c.join("a"), c.join("b")
	id := file(a, "Both")
	// b gets the ticket without the history that holds it.
	first := a.Git("notes", "--ref=flowt", "show", id) + "\n"
	key := b.Feed(first).Git("hash-object", "-w", "--stdin")
	b.Git("notes", "--ref=flowt", "add", "-C", key, key)
	for i := range 50 {
		file(a, "a"+strconv.Itoa(i))
		file(b, "b"+strconv.Itoa(i))
	}
	a.Flowt("edit", id, "--title", "By a")
	b.Flowt("edit", id, "--title", "By b")

	c.At("").Run("sh", "-c", "cp -R a a2 && cp -R b b2 && cp -R remote.git remote2.git")
	a2, b2 := c.At("a2"), c.At("b2")
	for _, repo := range []*testrepo.Repo{a2, b2} {
		repo.Git("remote", "set-url", "origin", c.At("remote2.git").Dir)
	}
	var told strings.Builder
	for _, repo := range []*testrepo.Repo{a, b, a} {
		told.WriteString(repo.TryFlowt("sync").Stderr)
	}
	for _, repo := range []*testrepo.Repo{b2, a2, b2} {
		repo.Flowt("sync")
	}
	same(t, "tickets", len(listAll(a)), 101)
	for _, repo := range []*testrepo.Repo{b, a2, b2, c.join("fresh")} {
		same(t, "all tickets", repo.Flowt("list", "--json"), a.Flowt("list", "--json"))
	}
	mentions(t, told.String(), "your change to the title", 1)
	mentions(t, a.Flowt("log", id), "was overridden", 1)

	// An edit made in full knowledge overrides nobody.
	b.Flowt("edit", id, "--title", "Agreed")
	mentions(t, b.Flowt("log", id), "was overridden", 1)
}

func TestEightClonesSyncAtOnce(t *testing.T) {
	c := newClones(t)
	var all []*testrepo.Repo
	for i := range 8 {
		repo := c.join("c" + strconv.Itoa(i))
		if i%2 == 0 {
			repo = repo.With("LANGUAGE=ko:de")
		}
		file(repo, strconv.Itoa(i))
		all = append(all, repo)
	}
	allSucceed(t, atOnce(len(all), func(i int) testrepo.Result { return all[i].TryFlowt("sync") }))
	same(t, "tickets", len(listAll(c.join("fresh"))), 8)
}

func TestPushedClaimWinsAndTheLoserIsTold(t *testing.T) {
	c := newClones(t)
	early, late := c.join("early"), c.join("late", "--config=user.email=early@example.com")
	id := file(early, "Wanted")
	early.Flowt("sync")
	late.Flowt("sync")
	late.Flowt("start", id)
	late.Flowt("close", "--as=done")
	early.Flowt("comment", id, "this puts the pushed claim later by the clock")
	winner := testrepo.JSON[shown](early, "start", id).Holder
	early.Git("push", "origin", "HEAD")

	late.Git("fetch")
	mentions(t, late.TryFlowt("list").Stderr, "was lost to early", 1)
	mentions(t, late.TryFlowt("sync").Stderr, "was lost", 0)
	early.Flowt("sync")
	for _, repo := range []*testrepo.Repo{early, late, c.join("fresh")} {
		same(t, "holder", show(repo, id).Holder, winner)
	}
	mentions(t, early.Flowt("log", id), "this claim was lost", 1)
}

func TestClonesOnOneBranchKeepToTheirOwnTickets(t *testing.T) {
	c := newClones(t)
	a, b := c.join("a"), c.join("b")
	var ids []string
	for _, repo := range []*testrepo.Repo{a, b} {
		repo.Flowt("init", "--trunk")
		ids = append(ids, testrepo.JSON[shown](repo, "start", "Mine").ID)
		repo.Git("commit", "-am", "Work on the trunk")
		repo.Flowt("close", "--as=cancelled")
		repo.Flowt("sync")
	}
	a.Flowt("sync")
	same(t, "the ticket reopened", testrepo.JSON[shown](a, "reopen").ID, ids[0])

	// Each adds half of a cycle.
	x, y := file(a, "X"), file(a, "Y")
	a.Flowt("sync")
	b.Flowt("sync")
	a.Flowt("edit", x, "--blocked-by", y)
	b.Flowt("edit", y, "--blocked-by", x)
	b.Flowt("sync")
	a.Flowt("sync")
	mentions(t, a.TryFlowt("start", x).Stderr, "hint: git flowt edit "+x[:7]+" --unblock", 1)
}

func TestRefusingRemoteLosesNothing(t *testing.T) {
	c := newClones(t)
	a := c.join("a")
	c.remote.Write(testrepo.Files{"hooks/pre-receive": "#!/bin/sh\n! grep -q refs/notes/\n"})
	a.Flowt("start", "Queued", "--kind=chore", "--boundary=.")
	a.Commit("Work", testrepo.Files{"src/a.txt": "changed\n"})

	push := a.Try("git", "push", "origin", "HEAD")
	same(t, "exit code of the push", push.Code, 0)
	mentions(t, push.Stderr, "warning", 1)
	mentions(t, a.Flowt("status"), "wait to be pushed", 1)
	same(t, "exit code of sync", a.TryFlowt("sync").Code, 2)

	c.remote.Write(testrepo.Files{"hooks/pre-receive": "#!/bin/sh\n"})
	a.Git("switch", "main")
	a.Flowt("sync")
	same(t, "who made the ticket commits", c.remote.Git("log", "-1", "--format=%an %ce", "refs/notes/flowt"), "a a@example.com")
	same(t, "tickets", len(listAll(c.join("fresh"))), 1)
}

func TestTicketsGoOnlyWhereTheyAreMeantTo(t *testing.T) {
	c := newClones(t)
	a, second := c.join("a"), c.Init("second.git", "--bare")
	a.Git("remote", "add", "second", second.Dir)
	a.Git("tag", "--annotate", "--message=Private", "private")
	a.Git("config", "push.followTags", "true")
	a.Git("fetch")
	fetchHead := a.Read(".git/FETCH_HEAD")
	file(a, "Secret")

	a.Git("push", "--dry-run")
	a.Git("push", "-nq", "origin", "main:other")
	a.Git("-c", "alias.try=push --dry", "try")
	a.Git("-c", "flowt.remote=none", "push", "--no-follow-tags")
	a.Git("-c", "flowt.remote=none", "flowt", "sync")
	mentions(t, c.remote.Git("for-each-ref"), "refs/notes", 0)

	a.Git("-c", "remote.origin.pushurl="+c.At("gone").Dir, "push", "second", "main")
	mentions(t, second.Git("for-each-ref"), "refs/notes", 0)

	// A push that names the notes ref is left to carry them itself.
	mentions(t, a.Try("git", "push", "--no-follow-tags", "origin", "refs/notes/flowt").Stderr, "sending tickets", 0)
	file(a, "Another")
	a.Flowt("sync")
	same(t, "the remote's refs", c.remote.Git("for-each-ref", "--format=%(refname)"), "refs/heads/main\nrefs/notes/flowt")
	same(t, "FETCH_HEAD", a.Read(".git/FETCH_HEAD"), fetchHead)
}

func TestSyncMendsItsRefspec(t *testing.T) {
	c := newClones(t)
	a, b := c.join("a"), c.join("b")
	for i, breakIt := range [][]string{{"remote", "set-branches", "origin", "main"}, {"remote", "rename", "origin", "upstream"}} {
		a.Git(breakIt...)
		same(t, "exit code of doctor", a.TryFlowt("doctor").Code, 1)
		a.Flowt([][]string{{"sync"}, {"doctor", "--fix"}}[i]...)
		file(b, "News")
		b.Flowt("sync")
		a.Git("fetch")
		same(t, "tickets", len(listAll(a)), i+1)
	}
}

func TestNewerAndDamagedLinesAreKept(t *testing.T) {
	c := newClones(t)
	a, b := c.join("a"), c.join("b")
	id := testrepo.JSON[shown](a, "start", "Mixed", "--kind=chore", "--boundary=.").ID
	odd := []string{
		`{"v":2,"id":"f1","clock":{"new":"shape"},"op":"comment"}`,
		`{"v":1,"id":"f2","clock":5,"op":"teleport"}`,
		`{"v":1,"id":"f3","clock":6,"op":"comment","text":"known","mood":"unknown"}`,
		`{"v":1,"id":"f4","clo`,
	}
	a.Git("notes", "--ref=flowt", "append", "--message="+strings.Join(odd, "\n"), id)
	a.Commit("Still works", testrepo.Files{"src/a.txt": "changed\n"})
	file(b, "Forces a merge")
	for _, repo := range []*testrepo.Repo{b, a, b} {
		repo.Flowt("sync")
	}
	same(t, "comments", comments(b, id), []string{"known"})
	same(t, "lines skipped", len(show(b, id).Skipped), 3)
	for _, line := range odd {
		mentions(t, b.Git("notes", "--ref=flowt", "show", id), line, 1)
	}
	mentions(t, b.Flowt("doctor"), "kept but skipped", 1)
}

func TestNotesWrittenByGitAtAnyFanOut(t *testing.T) {
	c := newClones(t)
	a := c.join("a")
	var stream strings.Builder
	var keys []string
	for i := range 1000 {
		line := fmt.Sprintf(`{"v":1,"id":"e%d","clock":1,"op":"create","fields":{"title":"T%[1]d"}}`+"\n", i)
		a.Write(testrepo.Files{".git/lines/" + strconv.Itoa(i): line})
		keys = append(keys, ".git/lines/"+strconv.Itoa(i))
	}
	keys = strings.Fields(a.Git(append([]string{"hash-object", "-w"}, keys...)...))
	stream.WriteString("commit refs/notes/flowt\ncommitter A <a@example.com> 1 +0000\ndata 0\n")
	for i, key := range keys {
		path := []string{key, key[:2] + "/" + key[2:], key[:2] + "/" + key[2:4] + "/" + key[4:6] + "/" + key[6:]}[i%3]
		fmt.Fprintf(&stream, "M 644 %s %s\n", key, path)
	}
	a.Feed(stream.String()).Git("fast-import", "--quiet")

	for round := range 2 {
		for _, key := range keys[:6] {
			a.Flowt("comment", key[:12], "round "+strconv.Itoa(round))
		}
		a.Git("notes", "--ref=flowt", "add", "--force", "--message=Someone's own "+strconv.Itoa(round), "HEAD") // git now picks the fan-out
	}
	same(t, "tickets", len(listAll(a)), 1000)
	for _, key := range keys[:6] {
		mentions(t, a.Git("notes", "--ref=flowt", "show", key), `"op":"comment"`, 2)
	}

	// A second implementation of git reads what we wrote.
	a.Flowt("comment", keys[7][:12], "last")
	independent, err := gogit.PlainOpen(a.Dir)
	if err != nil {
		t.Fatal(err)
	}
	ref, _ := independent.Reference("refs/notes/flowt", true)
	commit, err := independent.CommitObject(ref.Hash())
	if err != nil {
		t.Fatal(err)
	}
	files, _ := commit.Files()
	entries := map[string]int{}
	err = files.ForEach(func(f *object.File) error {
		if key := strings.ReplaceAll(f.Name, "/", ""); entries[key] > 0 {
			return fmt.Errorf("%s has two entries", key)
		}
		entries[strings.ReplaceAll(f.Name, "/", "")]++
		return nil
	})
	same(t, "error", err, nil)
	same(t, "notes", len(entries), 1001)
}

func TestSyncOverHTTPWithACredentialHelper(t *testing.T) {
	c := newClones(t)
	a := c.join("a")
	backend := &cgi.Handler{
		Path: filepath.Join(a.Git("--exec-path"), "git-http-backend"), Stderr: io.Discard,
		Env: append(slices.Clone(c.Env), "GIT_PROJECT_ROOT="+c.Dir, "GIT_HTTP_EXPORT_ALL=1", "REMOTE_USER=a"),
	}
	stalled := make(chan struct{})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		area, rest, _ := strings.Cut(r.URL.Path[1:], "/")
		switch _, password, _ := r.BasicAuth(); {
		case area == "stall":
			<-stalled
		case password != "sesame":
			w.Header().Set("WWW-Authenticate", "Basic")
			w.WriteHeader(http.StatusUnauthorized)
		case area == "read" && strings.Contains(r.URL.String(), "receive-pack"):
			w.WriteHeader(http.StatusForbidden)
		default:
			r.URL.Path = "/" + rest
			backend.ServeHTTP(w, r)
		}
	}))
	defer server.Close()
	defer close(stalled)
	a.Git("config", "url."+server.URL+"/.insteadOf", "forge:")
	a.Git("remote", "set-url", "origin", "forge:read/remote.git")
	a.Git("remote", "set-url", "--push", "origin", "forge:write/remote.git")
	file(a, "Over HTTP")

	same(t, "exit code without credentials", a.TryFlowt("sync").Code, 2)
	a.Git("config", "credential.helper", "!echo username=a; echo password=sesame; :")
	a.Flowt("sync")
	same(t, "tickets", len(listAll(c.join("fresh"))), 1)

	// A ticket remote that never answers holds up a push of code, but does not stop it.
	file(a, "Waits")
	a.Git("remote", "set-url", "--push", "origin", "forge:stall/remote.git")
	push := a.Try("git", "push", c.remote.Dir, "main:other")
	same(t, "exit code of the push", push.Code, 0)
	mentions(t, push.Stderr, "no answer within", 1)
}

// TestClonesAlwaysConverge makes random edits in several clones, which sync in
// random order and by every route.
func TestClonesAlwaysConverge(t *testing.T) {
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			c := newClones(t)
			random := rand.New(rand.NewPCG(seed, 0))
			all := []*testrepo.Repo{c.join("a"), c.join("b"), c.join("c")}
			all[0].Git("config", "--add", "remote.origin.fetch", "+refs/notes/*:refs/notes/*")
			acknowledged := map[string][]string{}
			for step := range 80 {
				repo, text := all[random.IntN(len(all))], "step "+strconv.Itoa(step)
				known := listAll(repo)
				if len(known) == 0 || len(known) < 4 && random.IntN(5) == 0 {
					acknowledged[file(repo, text)] = []string{text}
					continue
				}
				id := known[random.IntN(len(known))].ID
				moves := [][]string{
					{"flowt", "comment", id, text}, {"flowt", "edit", id, "--title", text}, {"flowt", "edit", id, "--label", text},
					{"flowt", "plan", id, "--plan", text}, {"flowt", "close", id, "--as=cancelled", "--reason", text},
					{"flowt", "start", id, "--take"}, {"flowt", "release", id}, {"flowt", "reopen", id},
					{"flowt", "sync"}, {"flowt", "sync"}, {"fetch", "--prune"}, {"push", "origin", "main"},
				}
				move := moves[random.IntN(len(moves))]
				switch result := repo.Try("git", move...); {
				case result.Code == 0 && slices.Contains(move, text):
					acknowledged[id] = append(acknowledged[id], text)
				case result.Code > 1:
					t.Fatalf("git %v: %s", move, result.Stderr)
				}
			}
			for _, repo := range slices.Concat(all, all) {
				repo.Flowt("sync")
			}
			fresh := c.join("fresh")
			for id, texts := range acknowledged {
				history := fresh.Flowt("log", id, "--json")
				for _, text := range texts {
					if !strings.Contains(history, `"`+text+`"`) {
						t.Errorf("ticket %s lost %q", id, text)
					}
				}
				for _, repo := range all {
					same(t, "ticket", repo.Flowt("show", id, "--json"), fresh.Flowt("show", id, "--json"))
				}
			}
		})
	}
}
