package testrepo

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

// deadline turns a hang into a failure that names the command.
const deadline = 3 * time.Minute

// turns orders what a test does before and after a program with what the
// stand-in does for that program. The race detector cannot see through processes.
var turns atomic.Int64

// Repo is a folder in which a test runs programs.
type Repo struct {
	Dir   string
	Env   []string
	stdin string
	t     testing.TB
}

// Files maps slash-separated paths to their content.
type Files map[string]string

// Result is how a program ended.
type Result struct {
	Stdout, Stderr string
	Code           int
}

// With returns the same folder with more environment variables.
func (r *Repo) With(env ...string) *Repo {
	other := *r
	other.Env = slices.Concat(r.Env, env)
	return &other
}

// Feed returns the same folder, where programs read the given text.
func (r *Repo) Feed(stdin string) *Repo {
	other := *r
	other.stdin = stdin
	return &other
}

// Command prepares a program to run here.
func (r *Repo) Command(ctx context.Context, name string, args ...string) *exec.Cmd {
	turns.Add(1)
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = r.Dir, r.Env, time.Second
	if r.stdin != "" {
		cmd.Stdin = strings.NewReader(r.stdin)
	}
	return cmd
}

// Try runs a program, which may fail. It is safe to call from any goroutine.
func (r *Repo) Try(name string, args ...string) Result {
	ctx, cancel := context.WithTimeout(context.Background(), deadline)
	defer cancel()
	defer turns.Add(1)
	var stdout, stderr strings.Builder
	cmd := r.Command(ctx, name, args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil || ctx.Err() != nil {
		stderr.WriteString("\n" + err.Error())
	}
	return Result{Stdout: stdout.String(), Stderr: stderr.String(), Code: cmd.ProcessState.ExitCode()}
}

// Run runs a program that must succeed, and returns its trimmed output.
func (r *Repo) Run(name string, args ...string) string {
	r.t.Helper()
	result := r.Try(name, args...)
	if result.Code != 0 {
		r.t.Fatalf("%s %s, in %s: exit code %d\n%s%s", name, strings.Join(args, " "), filepath.Base(r.Dir), result.Code, result.Stdout, result.Stderr)
	}
	return strings.TrimSpace(result.Stdout)
}

// Git is Run for git.
func (r *Repo) Git(args ...string) string {
	r.t.Helper()
	return r.Run("git", args...)
}

// Flowt is Run for `git flowt`.
func (r *Repo) Flowt(args ...string) string {
	r.t.Helper()
	return r.Git(append([]string{"flowt"}, args...)...)
}

// TryFlowt is Try for `git flowt`.
func (r *Repo) TryFlowt(args ...string) Result {
	return r.Try("git", append([]string{"flowt"}, args...)...)
}

// JSON runs `git flowt --json` and decodes its answer.
func JSON[T any](r *Repo, args ...string) (answer T) {
	r.t.Helper()
	out := r.Flowt(append([]string{"--json"}, args...)...)
	if err := json.Unmarshal([]byte(out), &answer); err != nil {
		r.t.Fatalf("git flowt %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return answer
}

// Write writes files. One that starts with "#!" is executable.
func (r *Repo) Write(files Files) {
	r.t.Helper()
	for name, content := range files {
		path, mode := filepath.Join(r.Dir, name), os.FileMode(0o644)
		if strings.HasPrefix(content, "#!") {
			mode = 0o755
		}
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			r.t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), mode); err != nil {
			r.t.Fatal(err)
		}
	}
}

// Read returns a file's content.
func (r *Repo) Read(name string) string {
	r.t.Helper()
	content, err := os.ReadFile(filepath.Join(r.Dir, name))
	if err != nil {
		r.t.Fatal(err)
	}
	return string(content)
}

// Commit writes files, commits everything with plain git and returns the hash.
func (r *Repo) Commit(message string, files Files) string {
	r.t.Helper()
	r.Write(files)
	r.Git("add", "--all")
	r.Git("commit", "--quiet", "--allow-empty", "--message", message)
	return r.Git("rev-parse", "HEAD")
}
