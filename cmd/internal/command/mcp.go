package command

import (
	"cmp"
	"context"
	"os"

	"github.com/git-flowt/git-flowt/cmd/internal/mcp"
	"github.com/git-flowt/git-flowt/gitflow"
	"github.com/git-flowt/git-flowt/gitflow/digest"
	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/git"
	"github.com/git-flowt/git-flowt/notes"
)

func mcpCommands() []command {
	return []command{{
		name: "mcp", group: groupAgents, define: func(*flagSet) action { return serveMCP },
		summary: "Serve tickets, the guard, search and the digest to an agent, over standard input and output",
		example: "git flowt mcp",
	}}
}

func serveMCP(s *session, _ []string) error {
	// Opening hands over to a development build. Outside a repository, each call says what is wrong.
	if err := s.open("."); err == nil {
		s.release()
		s.flow, s.store, s.release = nil, nil, nil
	} else if !fault.Is(err, git.NoRepository) {
		return err
	}
	// Whoever calls is an agent, and the hooks of a commit must know that too.
	if gitflow.AgentInEnvironment() == "" {
		if err := os.Setenv("AI_AGENT", "mcp"); err != nil {
			return err
		}
	}
	server := mcp.Server{
		Version: cmp.Or(version, "dev"), GuardEdits: s.guardEdits,
		Connect: func(ctx context.Context, dir string) (*gitflow.Flow, func(), error) {
			flow, _, release, err := s.connect(ctx, dir)
			return flow, release, err
		},
		Digest: func(ctx context.Context, flow *gitflow.Flow, request gitflow.DigestRequest) (*digest.Digest, error) {
			return fetchDigest(ctx, flow, flow.Store.(*notes.Store), request)
		},
	}
	if err := server.Serve(s.ctx); err != nil {
		s.err.Failure(err) // never on standard output, whatever the flags
		return exit(exitError)
	}
	return nil
}
