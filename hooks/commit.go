package hooks

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow"
	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/git"
	"github.com/git-flowt/git-flowt/gitflow/guard"
	"github.com/git-flowt/git-flowt/gitflow/usertext"
)

// A commit of our own runs with a hooks folder of its own, since only a hook
// sees exactly what `git commit ARGS` is about to record. That folder's hooks
// call the repository's, among which ours then stand down.
const (
	folderVariable = "FLOWT_COMMIT"
	rootVariable   = "FLOWT_COMMIT_IN"
	ownPrefix      = "own-"
	// --no-verify does not skip this hook.
	prepareMessage = "prepare-commit-msg"
)

// exchange is what the committing process and its hooks tell each other, through a file.
type exchange struct {
	Order    gitflow.CommitOrder
	Chore    *gitflow.Chore
	Findings guard.Findings
	Failure  *fault.Error
}

func exchangeFile(folder string) string { return filepath.Join(folder, "exchange.json") }

func (x *exchange) save(folder string) error {
	encoded, err := json.Marshal(x)
	return cmp.Or(err, os.WriteFile(exchangeFile(folder), encoded, 0o600))
}

func (x *exchange) load(folder string) error {
	encoded, err := os.ReadFile(exchangeFile(folder))
	if err != nil {
		return err
	}
	return json.Unmarshal(encoded, x)
}

// StandsDown reports whether a commit of our own is under way in the current
// folder, whose own hooks do this one's work.
func StandsDown(hook string) bool {
	if root := os.Getenv(rootVariable); root != "" && hook != PrePush && slices.Contains(Names, hook) {
		here, _ := os.Stat(".")
		there, _ := os.Stat(root)
		return os.SameFile(here, there)
	}
	return false
}

// Committer makes guarded and stamped commits, with git's output going to the given streams.
type Committer struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// Commit is gitflow.Options.Commit.
func (c Committer) Commit(ctx context.Context, repo *git.Repo, order gitflow.CommitOrder) (*gitflow.Chore, error) {
	state := filepath.Join(repo.GitDir, gitflow.StateDir)
	if err := os.MkdirAll(state, 0o777); err != nil {
		return nil, err
	}
	folder, err := os.MkdirTemp(state, "commit-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	x := exchange{Order: order}
	if err := cmp.Or(x.save(folder), writeOwnHooks(ctx, repo, folder)); err != nil {
		return nil, err
	}

	commit := git.Cmd{Dir: repo.Path(repo.Prefix), Args: append([]string{"-c", "core.hooksPath=" + folder, "commit"}, order.Args...), Stdin: c.Stdin}
	commitErr := commit.With(folderVariable+"="+folder, rootVariable+"="+repo.Root).Attach(ctx, c.Stdout, c.Stderr)
	switch err := x.load(folder); {
	case err != nil:
		return nil, err
	case x.Failure != nil:
		return nil, x.Failure
	case len(x.Findings) > 0:
		return nil, x.Findings
	case git.Exited(commitErr, 1):
		return nil, fault.Refuse("git-commit", "git made no commit").Try("git status")
	}
	return x.Chore, commitErr
}

func writeOwnHooks(ctx context.Context, repo *git.Repo, folder string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	ours := func(step string) string { return usertext.Quote(self, "hook", ownPrefix+step) + ` "$@"` }
	theirFolder, err := activeFolder(ctx, repo)
	if err != nil {
		return err
	}
	// The repository's hooks, and whatever they run, must not see our hooksPath.
	preamble := "#!/bin/sh\nunset GIT_CONFIG_PARAMETERS\n"
	if inherited := os.Getenv("GIT_CONFIG_PARAMETERS"); inherited != "" {
		preamble += "export GIT_CONFIG_PARAMETERS=" + usertext.Quote(inherited) + "\n"
	}
	var errs []error
	for _, name := range []string{PreCommit, prepareMessage, CommitMsg, PostCommit, PostRewrite, "reference-transaction", "post-index-change", "pre-auto-gc"} {
		var theirs, script string
		if path := filepath.Join(theirFolder, name); theirFolder != "" && isExecutable(path) {
			theirs = usertext.Quote(path) + ` "$@" || exit` + "\n"
		}
		switch name {
		case PreCommit:
			script = theirs + ": >" + usertext.Quote(filepath.Join(folder, verifying)) + "\n"
		case prepareMessage:
			script = theirs + "exec " + ours(name) + "\n"
		case CommitMsg:
			script = `[ "$GIT_EDITOR" = : ] || ` + ours(name) + " || exit\n" + theirs
		case PostRewrite:
			script = withStdinKept(ours(name)) + theirs
		default:
			script = theirs
		}
		if script != "" {
			errs = append(errs, os.WriteFile(filepath.Join(folder, name), []byte(preamble+script), 0o700))
		}
	}
	return errors.Join(errs...)
}

// verifying is a file that exists unless --no-verify was given.
const verifying = "verifying"

// runOwn is one step of a commit of our own, inside the hook of that name.
func runOwn(ctx context.Context, flow *gitflow.Flow, step string, call Call) error {
	folder := os.Getenv(folderVariable)
	var x exchange
	if err := x.load(folder); err != nil || len(call.Args) == 0 {
		return fmt.Errorf("only `git flowt commit` runs this hook: %w", cmp.Or(err, os.ErrInvalid))
	}
	switch step {
	case PostRewrite:
		return postRewrite(ctx, flow, call)
	case CommitMsg:
		return stamp(ctx, flow, call.Args[0], x.Order, x.Chore, false)
	}

	err := x.guard(ctx, flow, call.Args[0])
	// With an editor to come, the stamp waits for commit-msg, if that is going to run.
	if _, statErr := os.Stat(filepath.Join(folder, verifying)); err == nil && (os.Getenv("GIT_EDITOR") == ":" || statErr != nil) {
		err = stamp(ctx, flow, call.Args[0], x.Order, x.Chore, false)
	}
	if findings, ok := errors.AsType[guard.Findings](err); ok {
		x.Findings = findings
	} else if err != nil {
		x.Failure = fault.From(err)
	}
	if saveErr := x.save(folder); saveErr != nil || err == nil {
		return saveErr
	}
	return ErrReported
}

// ErrReported stops git for a reason that the committing process will give.
var ErrReported = fault.Refuse("reported", "the commit was refused")

func (x *exchange) guard(ctx context.Context, flow *gitflow.Flow, messageFile string) error {
	if !x.Order.Chore {
		findings, err := flow.GuardBeforeMessage(ctx, false)
		return verdict(ctx, flow, findings, err)
	}
	m, err := readMessage(ctx, flow.Repo, messageFile)
	if err != nil {
		return err
	}
	var findings guard.Findings
	x.Chore, findings, err = flow.GuardChore(ctx, m.text)
	return verdict(ctx, flow, findings, err)
}

// activeFolder returns the folder whose hooks git runs in this environment, or
// "" where they are turned off.
func activeFolder(ctx context.Context, repo *git.Repo) (string, error) {
	if paths := repo.Config["core.hookspath"]; len(paths) == 0 {
		return filepath.Join(repo.CommonDir, "hooks"), nil
	} else if strings.TrimSpace(paths[len(paths)-1]) == "" {
		return "", nil
	}
	return repo.Run(ctx, "rev-parse", "--path-format=absolute", "--git-path", "hooks")
}
