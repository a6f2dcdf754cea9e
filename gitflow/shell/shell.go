// Package shell runs the user's own programs: checks, generators and editors.
package shell

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"

	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/usertext"
)

// Command is a program that runs unattended.
type Command struct {
	Line    string // of shell
	Dir     string
	Env     []string
	Output  io.Writer     // takes both stdout and stderr
	Timeout time.Duration // zero waits for ever
}

// Line turns a command's words into a line of shell. A lone word is one already.
func Line(words []string) string {
	if len(words) == 1 {
		return words[0]
	}
	return usertext.Quote(words...)
}

// Run returns the program's exit code. On a timeout or an interrupt it kills
// the program with all its children and returns an error, so that the caller's
// clean-up still runs.
func (c Command) Run(ctx context.Context) (int, error) {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	if c.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, c.Timeout)
		defer cancel()
	}
	cmd := exec.CommandContext(ctx, "sh", "-c", c.Line)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = c.Dir, c.Env, c.Output, c.Output
	cmd.WaitDelay = time.Second // a daemon that it started may keep the output open
	Isolate(cmd)

	err := cmd.Run()
	switch {
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return 0, fault.Refuse("timeout", "did not finish within %s", c.Timeout)
	case ctx.Err() != nil:
		return 0, fault.New("interrupted", "interrupted")
	case cmd.ProcessState == nil:
		return 0, fault.New("command", "%v", err)
	}
	return cmd.ProcessState.ExitCode(), nil
}

// Program is one that runs in the user's sight, on this process's own output.
type Program struct {
	Args  []string
	Dir   string
	Env   []string // added to the inherited environment
	Stdin io.Reader
}

// Foreground returns a program's exit code, or an error if it cannot start.
func Foreground(ctx context.Context, p Program) (int, error) {
	cmd := exec.CommandContext(ctx, p.Args[0], p.Args[1:]...)
	cmd.Dir, cmd.Env = p.Dir, append(os.Environ(), p.Env...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = p.Stdin, os.Stdout, os.Stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		return 0, err
	}
	return cmd.ProcessState.ExitCode(), nil
}
