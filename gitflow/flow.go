// Package gitflow holds the use cases of git-flowt. Commands, hooks, MCP and CI
// are thin fronts on a Flow.
package gitflow

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"syscall"

	"github.com/git-flowt/git-flowt/gitflow/git"
	"github.com/git-flowt/git-flowt/gitflow/policy"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
	"github.com/git-flowt/git-flowt/gitflow/usertext"
)

// StateDir is the folder, inside a git directory, for what stays in this clone.
const StateDir = "flowt"

// Flow is one caller's view of one working tree. It caches what it reads, so a
// long-running program makes one for each request.
type Flow struct {
	Repo  *git.Repo
	Store Store
	Options

	policies  *policy.Tree
	trunk     *git.Trunk
	snapshots map[string]git.Snapshot
	// active is the id of the branch's ticket, once it has been looked up.
	active string
}

// Options says who is calling and where what they should see goes.
type Options struct {
	// Agent names the coding agent that is acting; "" is a person.
	Agent string
	// Output takes progress and the output of checks and generators.
	Output io.Writer
	// Warn hears of what went wrong without stopping the work.
	Warn func(message string)
	// Progress hears how far work has come that can take a while.
	Progress func(task string, done, total int)
	// Commit makes a guarded, stamped code commit. Package hooks provides it.
	Commit func(ctx context.Context, repo *git.Repo, order CommitOrder) (chore *Chore, err error)
}

// New returns the use cases for a working tree and its tickets.
func New(repo *git.Repo, store Store, options Options) *Flow {
	f := &Flow{Repo: repo, Store: store, Options: options}
	f.forget()
	if f.Output == nil {
		f.Output = io.Discard
	}
	if f.Progress == nil {
		f.Progress = func(string, int, int) {}
	}
	if f.Warn == nil {
		f.Warn = func(string) {}
	}
	return f
}

// agentMarkers are set by each agent in the shells that it starts. An editor's
// terminal sets none of them.
var agentMarkers = []struct{ variable, agent string }{
	{"CODEX_THREAD_ID", "codex"},
	{"GEMINI_CLI", "gemini"},
	{"COPILOT_CLI", "copilot"},
	{"CURSOR_AGENT", "cursor"},
	{"KIRO_SESSION_ID", "kiro"},
	{"CLAUDECODE", "claude"},
	{"AI_AGENT", "agent"},
}

// AgentInEnvironment names the coding agent in whose shell this process runs, or "".
func AgentInEnvironment() string {
	for _, marker := range agentMarkers {
		if os.Getenv(marker.variable) != "" {
			return marker.agent
		}
	}
	return ""
}

func (f *Flow) readPolicy(dir string) (*policy.Policy, error) {
	name := path.Join(dir, policy.FileName)
	// A ticket names its project, and anyone who can push can write a ticket.
	if !filepath.IsLocal(name) {
		return nil, nil
	}
	file, err := os.Open(f.Repo.Path(name))
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	return ParsePolicy(dir, file)
}

// ParsePolicy reads a policy file as that of the project in dir.
func ParsePolicy(dir string, file io.Reader) (*policy.Policy, error) {
	text, err := usertext.Read(file, path.Join(dir, policy.FileName), policy.MaxSize)
	if err != nil {
		return nil, policy.Broken(err)
	}
	return policy.Parse(dir, text)
}

// Policy returns the rules in force in a folder of the working tree. Where no
// policy file governs it, they are the defaults and found is false.
func (f *Flow) Policy(dir string) (p *policy.Policy, found bool, err error) {
	p, err = f.policies.At(dir)
	return cmp.Or(p, policy.Default("")), p != nil, err
}

// Project returns the rules in force where the caller stands.
func (f *Flow) Project() (*policy.Policy, error) {
	p, _, err := f.Policy(f.Repo.Prefix)
	return p, err
}

// PolicyOf returns the rules of the project that a ticket was filed in.
func (f *Flow) PolicyOf(t *ticket.Ticket) (*policy.Policy, error) {
	p, _, err := f.Policy(t.Project)
	return p, err
}

// Projects returns every policy in the working tree.
func (f *Flow) Projects(ctx context.Context) ([]*policy.Policy, error) {
	files, err := f.Repo.WorkingFiles(ctx, ":(glob)**/"+policy.FileName)
	var projects []*policy.Policy
	for _, file := range files {
		p, err := f.policies.Governing(file)
		if err != nil {
			return nil, err
		}
		if p != nil && p.File() == file {
			projects = append(projects, p)
		}
	}
	return projects, err
}

// Governed reports whether the working tree has a policy anywhere.
func (f *Flow) Governed(ctx context.Context) (bool, error) {
	if _, found, err := f.Policy(f.Repo.Prefix); found || err != nil {
		return found, err
	}
	projects, err := f.Projects(ctx)
	return len(projects) > 0, err
}

// Trunk returns the remote's default branch, if there is one.
func (f *Flow) Trunk(ctx context.Context) (git.Trunk, error) {
	if f.trunk == nil {
		trunk, err := f.Repo.Trunk(ctx)
		if err != nil {
			return trunk, err
		}
		f.trunk = &trunk
	}
	return *f.trunk, nil
}

// Me returns the caller's git identity.
func (f *Flow) Me() ticket.Person { return ticket.Person(f.Repo.Config.Author()) }

// addresses are those under which the caller may hold a ticket. Inside a hook,
// `git commit --author` leaves only the committer as it was.
func (f *Flow) addresses() []string {
	return []string{f.Repo.Config.Author().Email, f.Repo.Config.Committer().Email}
}

func (f *Flow) isMe(p ticket.Person) bool {
	return p.Is(f.Me()) || p.Is(ticket.Person(f.Repo.Config.Committer()))
}

// reload catches up with a commit or a switch of branch.
func (f *Flow) reload(ctx context.Context) error {
	f.forget()
	return f.Repo.Reload(ctx)
}

// forget drops what is cached of the working tree.
func (f *Flow) forget() {
	f.policies, f.trunk, f.active, f.snapshots = policy.NewTree(f.readPolicy), nil, "", map[string]git.Snapshot{}
}
