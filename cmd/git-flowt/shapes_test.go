package main

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/git-flowt/git-flowt/testrepo"
)

// shape is a kind of repository.
type shape struct {
	remote, clone []string   // options of `git init` and `git clone`
	then          [][]string // git commands to run in the clone
	workIn        string     // the folder to work in, if not the clone
}

var shapes = map[string]shape{
	"plain":             {},
	"reftable":          {clone: []string{"--ref-format=reftable"}},
	"sha256":            {remote: []string{"--object-format=sha256"}},
	"shallow":           {clone: []string{"--depth=1"}},
	"blobless":          {clone: []string{"--filter=blob:none"}},
	"treeless":          {clone: []string{"--filter=tree:0"}},
	"shared":            {clone: []string{"--shared"}},
	"reference":         {clone: []string{"--reference=remote.git"}},
	"separate git dir":  {clone: []string{"--separate-git-dir=elsewhere.git"}},
	"many files":        {clone: []string{"--config=feature.manyFiles=true"}},
	"split index":       {clone: []string{"--config=core.splitIndex=true"}},
	"crlf":              {clone: []string{"--config=core.autocrlf=true"}},
	"sparse":            {then: [][]string{{"sparse-checkout", "set", "src"}}},
	"sparse index":      {then: [][]string{{"sparse-checkout", "set", "--sparse-index", "src"}}},
	"worktree":          {workIn: "tree", then: [][]string{{"config", "extensions.worktreeConfig", "false"}, {"worktree", "add", "--detach", "../tree"}}},
	"worktree config":   {workIn: "tree", then: [][]string{{"config", "extensions.worktreeConfig", "true"}, {"worktree", "add", "--detach", "../tree"}}},
	"relative worktree": {workIn: "tree", then: [][]string{{"worktree", "add", "--relative-paths", "--detach", "../tree"}}},
	"odd folder":        {workIn: "a b'c\"%?#:é", then: [][]string{{"clone", "../remote.git", "../a b'c\"%?#:é"}}},
	"worktree of a bare": {
		clone: []string{"--bare"}, workIn: "tree",
		then: [][]string{{"config", "remote.origin.fetch", "+refs/heads/*:refs/remotes/origin/*"}, {"fetch"}, {"worktree", "add", "../tree", "main"}},
	},
}

func TestLifecycleInEveryShape(t *testing.T) {
	for name, s := range shapes {
		t.Run(name, func(t *testing.T) {
			c := newClones(t, s.remote...)
			colleague := c.join("colleague")
			earlier := testrepo.JSON[shown](colleague, "start", "Earlier", "--kind=chore", "--boundary=.").ID
			borrowed := colleague.Commit("Earlier work", testrepo.Files{"far/b.txt": "changed\n"})
			colleague.Git("push", "origin", "HEAD:main")

			repo := s.make(t, c)
			repo.Flowt("init")
			same(t, "an earlier ticket", show(repo, earlier).Commits, []string{borrowed})
			repo.Dir += "/src"
			id := testrepo.JSON[shown](repo, "start", "Work", "--boundary=.", "--contract=C", "--plan=P").ID
			repo.Write(testrepo.Files{"a.txt": "changed\n", "../stray.txt": "stray\n"})
			repo.Git("add", "--all", "..")
			mentions(t, repo.Try("git", "commit", "--message=Stray").Stderr, "refused (boundary): stray.txt", 1)
			repo.Git("rm", "--force", "../stray.txt")
			same(t, "phase", testrepo.JSON[shown](repo, "verify").Phase, "verify")
			repo.Git("commit", "--message=Work")
			repo.Git("commit", "--amend", "--message=Reworded")
			first := repo.Git("rev-parse", "HEAD")

			// A replay passes the guard, also where its state is kept in refs and not in files.
			repo.Git("revert", "--no-commit", "HEAD")
			repo.Git("commit", "--no-edit")
			mentions(t, repo.Git("log", "-1"), "Flowt-Ticket", 0)
			repo.Git("reset", "--hard", first)

			repo.Write(testrepo.Files{"new.txt": "new\n"})
			repo.Git("add", "new.txt")
			repo.Flowt("close", "-m", "Finish")
			colleague.Flowt("comment", earlier, "so that the push has to merge")
			colleague.Flowt("sync")
			mentions(t, repo.Try("git", "push", "origin", "HEAD").Stderr, "warning", 0)

			colleague.Git("fetch")
			closed := show(colleague, id)
			same(t, "phase", closed.Phase, "closed")
			same(t, "commits", closed.Commits, []string{first, repo.Git("rev-parse", "HEAD")})
			colleague.Flowt("comment", id, "by plain fetch")
			colleague.Flowt("sync")
			repo.Git("fetch")
			same(t, "comments", comments(repo, id), []string{"by plain fetch"})
			repo.Flowt("doctor")
			repo.Git("fsck", "--strict")
			repo.Git("show-ref")
			same(t, "status", repo.Git("status", "--porcelain"), "")
		})
	}
}

// make skips the test where this git cannot make the shape.
func (s shape) make(t *testing.T, c clones) *testrepo.Repo {
	t.Helper()
	source := "file://" + c.remote.Dir
	if slices.Contains(s.clone, "--shared") {
		source = c.remote.Dir
	}
	steps := [][]string{slices.Concat([]string{"clone", source, "clone"}, s.clone)}
	for _, step := range s.then {
		steps = append(steps, append([]string{"-C", "clone"}, step...))
	}
	for _, step := range steps {
		if result := c.At("").Try("git", step...); strings.Contains(result.Stderr, "unknown option") {
			t.Skipf("%s cannot make this", c.At("").Git("version"))
		} else if result.Code != 0 {
			t.Fatalf("git %v: %s", step, result.Stderr)
		}
	}
	return c.At(cmp.Or(s.workIn, "clone"))
}

func TestPartialCloneFetchesNotesInOneRequest(t *testing.T) {
	c := newClones(t)
	full, partial := c.join("full"), c.join("partial", "--filter=blob:none")
	for range 20 {
		file(full, "Remote")
	}
	full.Flowt("sync")
	partial.Git("fetch")

	offline := partial.Try("git", "-c", "remote.origin.uploadpack=false", "flowt", "list")
	same(t, "exit code when the notes cannot be had", offline.Code, 2)
	same(t, "fetches", slices.DeleteFunc(gitCalls(partial, "flowt", "list"), func(call string) bool { return call != "fetch" }), []string{"fetch"})
	same(t, "tickets", len(listAll(partial)), 20)
}

func TestAuthorComesFromAConditionalInclude(t *testing.T) {
	c := newClones(t)
	repo := c.Clone(c.remote, "work")
	c.At("home").Write(testrepo.Files{
		".gitconfig": "[includeIf \"gitdir:" + repo.Dir + "/\"]\n\tpath = work.inc\n",
		"work.inc":   "[user]\n\tname = At Work\n\temail = work@example.com\n",
	})
	id := file(repo, "Mine")
	mentions(t, repo.Git("notes", "--ref=flowt", "show", id), `"by":{"name":"At Work","email":"work@example.com"}`, 1)
}

func TestDirtySubmoduleMakesEvidenceStale(t *testing.T) {
	c := newClones(t)
	a := c.join("a")
	id := testrepo.JSON[shown](a, "start", "Work", "--kind=chore", "--boundary=.").ID
	a.Git("-c", "protocol.file.allow=always", "submodule", "add", c.remote.Dir, "module")
	a.Commit("Add a submodule", nil)
	same(t, "phase", testrepo.JSON[shown](a, "verify").Phase, "verify")
	objects := a.Git("count-objects")
	a.Write(testrepo.Files{"module/src/a.txt": "dirty\n"})
	same(t, "phase", show(a, id).Phase, "execute")
	mentions(t, a.TryFlowt("close").Stderr, "submodule module has uncommitted changes", 1)
	a.Write(testrepo.Files{"src/a.txt": "hashed, but not stored\n"})
	a.Flowt("status")
	same(t, "objects", a.Git("count-objects"), objects)
}
