package git

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os/exec"
	"sync"
)

// process is a call of git that we talk to while it runs. It starts when it is
// first needed or, to overlap its start with other work, when it is warmed.
type process struct {
	// start makes stdin and stdout ready; end closes the input and waits for git to exit.
	start, end func() error
	stdin      io.WriteCloser
	stdout     io.Reader
	wanted     bool
}

func (c Cmd) standBy(ctx context.Context, adjust ...func(*exec.Cmd)) *process {
	p := new(process)
	var cmd *exec.Cmd
	var stderr bytes.Buffer
	p.start = sync.OnceValue(func() error {
		cmd = c.plumbing(ctx)
		cmd.Stderr = &stderr
		for _, f := range adjust {
			f(cmd)
		}
		var inErr, outErr error
		p.stdin, inErr = cmd.StdinPipe()
		p.stdout, outErr = cmd.StdoutPipe()
		if err := errors.Join(inErr, outErr); err != nil {
			return err
		}
		return cmd.Start()
	})
	p.end = sync.OnceValue(func() error {
		if err := p.start(); err != nil {
			return err
		}
		_ = p.stdin.Close()
		_, _ = io.Copy(io.Discard, p.stdout)
		return c.explain(ctx, cmd.Wait(), &stderr)
	})
	return p
}

func (p *process) ready() error {
	p.wanted = true
	return p.start()
}

func (p *process) warm() {
	p.wanted = true
	go p.start() //nolint:errcheck // ready reports it.
}

// dismiss ends a process whose work is not needed, or no longer.
func (p *process) dismiss() {
	if p.wanted {
		go p.end() //nolint:errcheck // Nothing waits for its answer.
	}
}

// send gives git all its input and waits for it. If git stops reading, its own error says why.
func (p *process) send(write func(io.Writer)) error {
	if p.ready() == nil {
		write(p.stdin)
	}
	return p.end()
}
