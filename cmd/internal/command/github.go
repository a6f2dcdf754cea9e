package command

import (
	"strings"

	"github.com/git-flowt/git-flowt/cmd/internal/render"
	"github.com/git-flowt/git-flowt/ghclient"
	"github.com/git-flowt/git-flowt/gitflow"
	"github.com/git-flowt/git-flowt/gitflow/fault"
)

// githubCommands join the work to its pull request.
func githubCommands() []command {
	return []command{
		{
			name: "digest", args: "[PR]", group: groupGitHub, define: defineDigest,
			summary: "Show on one page what a pull request promised, changed and leaves open",
			example: "git flowt digest 7 --fail-on findings,unverified",
		},
		{
			name: "thread", group: groupGitHub, summary: "Answer a review thread that the digest lists",
			subcommands: []command{
				{
					name: "reply", args: "ID TEXT", define: defineThreadReply,
					summary: "Add a comment to a thread", example: `git flowt thread reply PRRT_kwDOAbc123 "Capped at five tries"`,
				},
				{
					name: "resolve", args: "ID", define: defineThreadResolve,
					summary: "Mark a thread as resolved", example: "git flowt thread resolve PRRT_kwDOAbc123",
				},
			},
		},
		{
			name: "push-check", group: groupGitHub, define: definePushCheck,
			summary: "As a Stop hook, keep an agent going while its pull request lacks commits",
			example: "git flowt push-check --json",
		},
	}
}

// answeredThread is the result of a reply or a resolution.
type answeredThread struct {
	ID       string `json:"id"`
	URL      string `json:"url,omitempty"`
	Resolved bool   `json:"resolved,omitempty"`
}

func defineThreadReply(*flagSet) action {
	return withFlow(func(s *session, flow *gitflow.Flow, args []string) error {
		if strings.TrimSpace(args[1]) == "" {
			return fault.Usage("the reply is blank")
		}
		url, err := ghclient.New(flow.Repo).Reply(s.ctx, args[0], args[1])
		if err != nil {
			return err
		}
		return s.print(answeredThread{ID: args[0], URL: url}, func(p *render.Printer) { p.Passed("Replied: " + url) })
	})
}

func defineThreadResolve(*flagSet) action {
	return withFlow(func(s *session, flow *gitflow.Flow, args []string) error {
		if err := ghclient.New(flow.Repo).Resolve(s.ctx, args[0]); err != nil {
			return err
		}
		return s.print(answeredThread{ID: args[0], Resolved: true}, func(p *render.Printer) { p.Passed("Resolved thread " + args[0] + ".") })
	})
}
