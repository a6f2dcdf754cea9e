// Package git is the one runner of the git binary. Git stays the authority on
// a repository's refs, objects, index and configuration, so every kind of
// repository that git can open works here too.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/git-flowt/git-flowt/gitflow/fault"
)

var binary = sync.OnceValues(func() (string, error) { return exec.LookPath("git") })

// Cmd is one call of git.
type Cmd struct {
	Dir   string
	Args  []string
	Env   []string // added to the inherited environment
	Stdin io.Reader
}

// Error is a call of git that exited with a failure.
type Error struct {
	Command  string
	ExitCode int
	Stderr   string
}

func (e *Error) Error() string {
	if e.Stderr == "" {
		return fmt.Sprintf("git %s exited with %d", e.Command, e.ExitCode)
	}
	return fmt.Sprintf("git %s: %s", e.Command, e.Stderr)
}

// Exited reports whether err is git exiting with the given code, which is how
// many commands answer "no".
func Exited(err error, code int) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.ExitCode == code
}

// Command prepares a call at the top of the working tree.
func (r *Repo) Command(args ...string) Cmd {
	return Cmd{Dir: r.Root, Args: slices.Concat(r.options, args), Env: r.env}
}

// Run calls git and returns its output without the final newline.
func (r *Repo) Run(ctx context.Context, args ...string) (string, error) {
	return r.Command(args...).Output(ctx)
}

// With adds environment variables to the call.
func (c Cmd) With(env ...string) Cmd {
	c.Env = slices.Concat(c.Env, env)
	return c
}

// noIndex is a variable for a command that reads the whole index without needing it.
func (r *Repo) noIndex() string { return "GIT_INDEX_FILE=" + filepath.Join(r.GitDir, "no-index") }

// Feed sends records to git's standard input, each followed by end.
func (c Cmd) Feed(records []string, end string) Cmd {
	if len(records) > 0 {
		c.Stdin = strings.NewReader(strings.Join(records, end) + end)
	}
	return c
}

// Output returns what git printed, without the final newline, also on failure.
func (c Cmd) Output(ctx context.Context) (string, error) {
	var stdout strings.Builder
	var stderr bytes.Buffer
	cmd := c.plumbing(ctx)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := c.explain(ctx, cmd.Run(), &stderr)
	return strings.TrimSuffix(stdout.String(), "\n"), err
}

// Records returns git's output cut at each end mark.
func (c Cmd) Records(ctx context.Context, end string) ([]string, error) {
	out, err := c.Output(ctx)
	if out == "" {
		return nil, err
	}
	return strings.Split(strings.TrimSuffix(out, end), end), err
}

// Attach runs git as the user would, in their language and on their streams.
func (c Cmd) Attach(ctx context.Context, stdout, stderr io.Writer) error {
	cmd := c.command(ctx)
	cmd.Stdout, cmd.Stderr = stdout, stderr
	return c.explain(ctx, cmd.Run(), new(bytes.Buffer))
}

func (c Cmd) command(ctx context.Context) *exec.Cmd {
	path, err := binary()
	cmd := exec.CommandContext(ctx, path, c.Args...)
	if err != nil {
		cmd.Err = fault.New("no-git", "git is not on the PATH").Try("install git 2.39 or later")
	}
	cmd.Dir, cmd.Stdin = c.Dir, c.Stdin
	cmd.Env = append(os.Environ(), c.Env...)
	// Interrupted rather than killed, git removes its lock files.
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = time.Second
	return cmd
}

// plumbing is a call whose output we read: untranslated, and never refreshing
// the user's index on the side.
func (c Cmd) plumbing(ctx context.Context) *exec.Cmd {
	return c.With("LC_ALL=C", "GIT_OPTIONAL_LOCKS=0").command(ctx)
}

func (c Cmd) explain(ctx context.Context, err error, stderr *bytes.Buffer) error {
	if err == nil || errors.Is(err, exec.ErrWaitDelay) {
		return nil // a credential cache or an SSH master may outlive git and hold its pipes
	}
	args := c.Args
	for args[0] == "-c" {
		args = args[2:]
	}
	if ctx.Err() != nil {
		return fmt.Errorf("git %s: %w", args[0], context.Cause(ctx))
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		message := strings.TrimPrefix(strings.TrimSpace(stderr.String()), "fatal: ")
		return &Error{Command: args[0], ExitCode: exit.ExitCode(), Stderr: message}
	}
	return err
}
