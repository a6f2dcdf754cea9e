package command

import (
	"context"
	"io"
	"os"
	"slices"

	"github.com/git-flowt/git-flowt/cmd/internal/render"
	"github.com/git-flowt/git-flowt/gitflow"
	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/git"
	"github.com/git-flowt/git-flowt/gitflow/workspace"
	"github.com/git-flowt/git-flowt/hooks"
	"github.com/git-flowt/git-flowt/notes"
)

// session is one run of the program.
type session struct {
	ctx      context.Context //nolint:containedctx // It lasts exactly as long as the run.
	words    []string        // the command line as it was given
	startDir string          // before -C
	stdin    io.Reader
	out, err *render.Printer

	json bool
	tail []string // the COMMAND after "--"
	// workspace is the one that --workspace named, and ticket the name that the arguments gave.
	workspace workspace.Workspace
	ticket    string
	// failOpen is set for hooks, where a fault of ours must not stop the user's work.
	failOpen bool

	flow    *gitflow.Flow // of the current folder, once opened
	store   *notes.Store
	release func() // needless where the process ends with the command
	warned  []string
}

func newSession(ctx context.Context, words []string) *session {
	startDir, _ := os.Getwd() // git will say so if it is gone
	return &session{ctx: ctx, words: words, startDir: startDir, stdin: os.Stdin, out: render.New(os.Stdout), err: render.New(os.Stderr)}
}

// withFlow is the action of a command that needs a repository.
func withFlow(act func(s *session, flow *gitflow.Flow, args []string) error) action {
	return func(s *session, args []string) error {
		err := s.open(".")
		if s.ticket != "" && fault.Is(err, git.NoRepository) {
			err = s.openOwner(s.ticket, err)
		}
		if err != nil {
			return err
		}
		return act(s, s.flow, args)
	}
}

// open makes the repository that holds dir the session's, or hands the whole
// call to the development build that the repository names.
func (s *session) open(dir string) (err error) {
	if s.flow, s.store, s.release, err = s.connect(s.ctx, dir); err != nil {
		return err
	}
	return s.handOver(s.flow.Repo)
}

// connect wires the use cases to the repository that holds dir. It is for
// fronts that serve many requests or many repositories; each calls release.
func (s *session) connect(ctx context.Context, dir string) (flow *gitflow.Flow, store *notes.Store, release func(), err error) {
	repo, err := git.Open(ctx, dir, notes.Refs...)
	if err != nil {
		return nil, nil, nil, err
	}
	store = notes.Open(repo)
	store.Progress = s.err.Progress
	committer := hooks.Committer{Stdin: s.stdin, Stdout: os.Stdout, Stderr: os.Stderr}
	if s.json {
		committer.Stdout = os.Stderr
	}
	flow = gitflow.New(repo, store, gitflow.Options{
		Agent: gitflow.AgentInEnvironment(), Output: os.Stderr, Warn: s.warn, Progress: s.err.Progress, Commit: committer.Commit,
	})
	return flow, store, func() {
		store.Close()
		repo.Close()
	}, nil
}

// warn says a thing once.
func (s *session) warn(message string) {
	if !slices.Contains(s.warned, message) {
		s.warned = append(s.warned, message)
		s.err.Warning(message)
	}
}

func (s *session) tellNotices() {
	if s.flow == nil {
		return
	}
	notices, _ := s.flow.Notices(s.ctx) // they keep until the next command
	for _, notice := range notices {
		s.warn(notice)
	}
}

// print writes a result as JSON or, with text, for a person.
func (s *session) print(result any, text func(*render.Printer)) error {
	if s.json {
		s.out.JSON(result)
	} else {
		text(s.out)
	}
	return s.out.Flush()
}
