//go:build unix

package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// place is a folder in which programs run.
type place struct {
	dir string
	env []string
}

func (p place) in(name string) place { return place{filepath.Join(p.dir, name), p.env} }

func (p place) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(context.Background(), args[0], args[1:]...)
	cmd.Dir, cmd.Env = p.dir, p.env
	return cmd
}

// shell runs lines of shell and returns their output.
func (p place) shell(lines string) string { return p.feed(nil, lines) }

func (p place) feed(input io.Reader, lines string) string {
	var stderr strings.Builder
	cmd := p.command("sh", "-ec", lines)
	cmd.Stdin, cmd.Stderr = input, &stderr
	out, err := cmd.Output()
	if err != nil {
		log.Panicf("%s: %v\n%s%s", lines, err, out, stderr.String())
	}
	return strings.TrimSpace(string(out))
}

func (p place) write(name, content string) {
	check(os.MkdirAll(filepath.Dir(filepath.Join(p.dir, name)), 0o755))
	check(os.WriteFile(filepath.Join(p.dir, name), []byte(content), 0o644))
}

// call is one run of a program.
type call struct {
	place
	args  []string
	stdin string
}

// time runs the program, with its output thrown away, and returns how long it took.
func (c call) time() time.Duration {
	cmd := c.command(c.args...)
	cmd.Stdin = c.input()
	stderr := must(os.CreateTemp("", "flowt-bench-stderr-")) // a pipe would add our own work to the time
	defer os.Remove(stderr.Name())
	defer stderr.Close()
	cmd.Stderr = stderr

	began := time.Now()
	err := cmd.Run()
	took := time.Since(began)
	if err != nil {
		log.Panicf("%q in %s: %v\n%s", c.args, c.dir, err, must(os.ReadFile(stderr.Name())))
	}
	return took
}

func (c call) input() io.Reader {
	if c.stdin == "" {
		return nil
	}
	return strings.NewReader(c.stdin)
}

// A process starts with its parent's peak memory, so a small, fresh parent measures it.
const peakCommand = "peak"

// peak returns the most memory, in MB, that the program or any of its children held.
func (c call) peak() int {
	cmd := c.command(append([]string{must(os.Executable()), peakCommand}, c.args...)...)
	cmd.Stdin = c.input()
	return must(strconv.Atoi(string(must(cmd.Output()))))
}

func printPeak(args []string) {
	cmd := exec.CommandContext(context.Background(), args[0], args[1:]...)
	cmd.Stdin = os.Stdin
	check(cmd.Run())
	bytes := cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS != "darwin" {
		bytes <<= 10
	}
	fmt.Print(bytes / 1e6)
}
