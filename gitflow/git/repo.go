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

	"golang.org/x/sync/errgroup"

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

	hash      crypto.Hash
	indexFile string
	watched   []string // the refs that opening it reads
	opened    map[string]ref
	objects   *objectReader
	// options and env go with every call of git.
	options, env []string
}

// Open finds the repository that contains dir. Every command pays for this, so
// it takes two calls of git, side by side, and reads some refs in passing: see Tips.
// List the refs that are likeliest to be absent last.
func Open(ctx context.Context, dir string, refs ...string) (*Repo, error) {
	r := &Repo{watched: append([]string{"HEAD"}, refs...)}
	var reading errgroup.Group
	reading.Go(func() (err error) {
		r.Config, err = readConfig(ctx, dir)
		return err
	})
	if err := cmp.Or(r.locate(ctx, dir), reading.Wait()); err != nil {
		return nil, err
	}
	r.objects = newObjectReader(ctx, r.Root)
	return r, nil
}

// Close ends the git process that serves objects.
func (r *Repo) Close() { r.objects.dismiss() }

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
	args := []string{
		"-c", "core.warnAmbiguousRefs=false", // or it tries six names for each ref
		"-c", "core.commitGraph=false", // which takes longer to open than these few commits
		"rev-parse", "--path-format=absolute", "--show-toplevel", "--git-dir", "--git-common-dir",
		"--git-path", "index", "--show-prefix", "--show-object-format",
	}
	lines, err := Cmd{Dir: dir, Args: append(args, askRefs(r.watched)...)}.Records(ctx, "\n")
	if e, ok := errors.AsType[*Error](err); ok {
		return fault.New(NoRepository, "%s", e.Stderr).Try("change to a git working tree, or make one: git init")
	} else if err != nil {
		return err
	}
	r.Root, r.GitDir, r.CommonDir = filepath.Clean(lines[0]), filepath.Clean(lines[1]), filepath.Clean(lines[2])
	r.indexFile, r.Prefix = lines[3], strings.TrimSuffix(lines[4], "/")
	r.hash = crypto.SHA1
	if lines[5] == "sha256" {
		r.hash = crypto.SHA256
	}
	r.opened = parseRefs(r.watched, lines[6:])

	head := r.opened["HEAD"].name
	if r.Head = r.opened["HEAD"].tip; r.Head == "" {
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
	picking := []string{"CHERRY_PICK_HEAD", "REVERT_HEAD"}
	replaying := r.Rebasing() || r.hasState(append(picking, "MERGE_HEAD", "SQUASH_MSG")...)
	if replaying || r.Config.Get("extensions.refstorage") == "" {
		return replaying, nil
	}
	ids, err := r.Resolve(picking...) // with reftable they are no files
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
