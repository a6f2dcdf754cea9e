package shell

import (
	"context"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"
)

// Streams are a program's standard input, output and error.
type Streams struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// Relay runs a line of shell as if the user had typed it, on the given streams.
// An interrupt ends the program and not the caller, who gets the exit code -1.
func Relay(ctx context.Context, line, dir string, streams Streams) (int, error) {
	// With SIGPIPE caught, a reader that goes away is a failed write.
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE)
	defer stop()
	cmd := exec.CommandContext(ctx, "sh", "-c", line)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = dir, streams.Stdin, streams.Stdout, streams.Stderr
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = 2 * time.Second // a daemon that it started may keep the output open
	if err := cmd.Run(); cmd.ProcessState == nil {
		return -1, err
	}
	return cmd.ProcessState.ExitCode(), nil
}
