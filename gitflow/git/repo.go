package git

import (
	"cmp"
	"context"
	"crypto"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/git-flowt/git-flowt/gitflow/fault"
)

// NoRepository is the code of the error for a folder outside any working tree.
const NoRepository = "no-repository"

// Repo is one working tree of a repository, as it stood when it was opened.
// It is for one goroutine at a time.
type Repo struct {
	Root      string // top of the working tree
	Prefix    string // the folder that was opened, relative to Root; empty at the top
	GitDir    string // this worktree's own git directory
	CommonDir string // the git directory that all worktrees share
	Head      string // empty before the first commit
	Branch    string // empty when HEAD is detached
	Config    Config

	hash       crypto.Hash
	indexFile  string
	originHead string
	objects    *objectReader
	// options and env go with every call of git.
	options, env []string
}

// Open finds the repository that contains dir. Every command pays for this, so
// its three calls of git run side by side.
func Open(ctx context.Context, dir string) (*Repo, error) {
	r := &Repo{}
	var configErr, objectsErr error
	var started sync.WaitGroup
	started.Go(func() { r.Config, configErr = readConfig(ctx, dir) })
	started.Go(func() { r.objects, objectsErr = startObjectReader(ctx, dir) })
	err := r.locate(ctx, dir)
	started.Wait()
	if err := cmp.Or(err, configErr, objectsErr); err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

// Close ends the git process that serves objects.
func (r *Repo) Close() {
	if r.objects != nil {
		r.objects.stop()
	}
}

// Reload catches up with a commit, a switch of branch or a change of settings.
func (r *Repo) Reload(ctx context.Context) (err error) {
	prefix := r.Prefix
	if r.Config, err = readConfig(ctx, r.Root); err == nil {
		err = r.locate(ctx, r.Root)
	}
	r.Prefix = prefix
	return err
}

func (r *Repo) locate(ctx context.Context, dir string) error {
	// Under --revs-only git stops quietly at the first name that does not resolve.
	lines, err := Cmd{Dir: dir, Args: []string{
		"rev-parse", "--path-format=absolute", "--show-toplevel", "--git-dir", "--git-common-dir",
		"--git-path", "index", "--show-prefix", "--show-object-format",
		"--revs-only", "HEAD", "--symbolic-full-name", "HEAD", "refs/remotes/origin/HEAD",
	}}.Records(ctx, "\n")
	if e, ok := errors.AsType[*Error](err); ok {
		return fault.New(NoRepository, "%s", e.Stderr).Try("change to a git working tree, or make one: git init")
	} else if err != nil {
		return err
	}
	lines = append(lines, "", "", "")
	r.Root, r.GitDir, r.CommonDir = filepath.Clean(lines[0]), filepath.Clean(lines[1]), filepath.Clean(lines[2])
	r.indexFile, r.Prefix = lines[3], strings.TrimSuffix(lines[4], "/")
	r.hash = crypto.SHA1
	if lines[5] == "sha256" {
		r.hash = crypto.SHA256
	}
	r.Head, r.originHead = lines[6], lines[8]

	head := lines[7]
	if r.Head == "" {
		if head, err = r.Run(ctx, "symbolic-ref", "HEAD"); err != nil {
			return err
		}
	}
	r.Branch = ""
	if name, ok := strings.CutPrefix(head, "refs/heads/"); ok {
		r.Branch = name
	}
	return nil
}

// Rebasing reports whether a rebase or `git am` is under way.
func (r *Repo) Rebasing() bool { return r.hasState("rebase-merge", "rebase-apply") }

// RebaseBase returns the commit that a rebase under way is building on, or "".
func (r *Repo) RebaseBase() string {
	onto, _ := os.ReadFile(filepath.Join(r.GitDir, "rebase-merge", "onto"))
	return strings.TrimSpace(string(onto))
}

// Replaying reports whether the next commit concludes a merge or replays
// earlier work. REBASE_HEAD is no sign of that: it lingers after a rebase.
func (r *Repo) Replaying() (bool, error) {
	if r.Rebasing() || r.hasState("MERGE_HEAD", "SQUASH_MSG") {
		return true, nil
	}
	// With reftable these two are no files.
	ids, err := r.Resolve("CHERRY_PICK_HEAD", "REVERT_HEAD")
	return err == nil && cmp.Or(ids...) != "", err
}

func (r *Repo) hasState(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		_, err := os.Stat(filepath.Join(r.GitDir, name))
		return err == nil
	})
}

// NeutralEnv is the environment for a check or a generator. Without git's own
// variables, one that runs from a hook cannot stage files into the commit.
func (r *Repo) NeutralEnv(ctx context.Context) ([]string, error) {
	local, err := r.Command("rev-parse", "--local-env-vars").Records(ctx, "\n")
	return slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(local, name)
	}), err
}
