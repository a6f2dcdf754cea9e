package command

import (
	"github.com/git-flowt/git-flowt/cmd/internal/render"
	"github.com/git-flowt/git-flowt/gitflow"
)

// teamCommands pass work between roles and between repositories.
func teamCommands() []command {
	return []command{
		{
			name: "route", args: "[TEXT]", group: groupTeams, define: defineRoute,
			summary: "Rank the roles for a piece of work, and say why",
			example: `git flowt route "Add a settings dialog" --path renderer/App.tsx`,
		},
		{
			name: "review", args: "[ID]", group: groupTeams, define: defineReview,
			summary: "Pass a ticket's plan or work as a role, or send it back",
			example: `git flowt review --role adviser --verdict revise --note "Say how old settings migrate"`,
		},
		{
			name: "handoff", args: "[ID]", group: groupTeams, define: defineHandoff,
			summary: "Ask something of a role, or end such a request",
			example: `git flowt handoff --to frontend --as collaborate --note "The channel is ready"`,
		},
		{
			name: "inbox", group: groupTeams, define: defineInbox,
			summary: "List the handoffs that are open",
			example: "git flowt inbox --role frontend",
		},
		moduleCommand(), bundleCommand(), workspaceCommand(),
	}
}

func defineRoute(f *flagSet) action {
	var paths []string
	f.list(&paths, "path", "a `PATH` that the work touches")
	return withFlow(func(s *session, flow *gitflow.Flow, args []string) error {
		matches, err := flow.Route(s.ctx, optional(args), paths)
		if err != nil {
			return err
		}
		return s.print(matches, func(p *render.Printer) { p.Routes(matches) })
	})
}

func defineReview(f *flagSet) action {
	var request gitflow.ReviewRequest
	f.text(&request.Role, "role", "the `ROLE` that reviews")
	f.text((*string)(&request.Verdict), "verdict", "`VERDICT`: pass or revise")
	f.text(&request.Note, "note", "what the review found, as `TEXT`")
	f.text(&request.Model, "model", "the `NAME` of the model that reviewed")
	return withFlow(func(s *session, flow *gitflow.Flow, args []string) error {
		request.Ticket = optional(args)
		t, err := flow.Review(s.ctx, request)
		if err != nil {
			return err
		}
		return s.printStep(t, func(p *render.Printer) { p.Reviewed(t) })
	})
}

func defineHandoff(f *flagSet) action {
	var request gitflow.HandoffRequest
	f.text(&request.To, "to", "the `ROLE` that is asked")
	f.text((*string)(&request.As), "as", "`KIND`: assign (the default), collaborate, review, docs or escalate")
	f.text(&request.Note, "note", "what you ask for or, with --done, what came of it, as `TEXT`")
	f.toggle(&request.Done, "done", "end the latest open handoff; --to and --as pick another")
	return withFlow(func(s *session, flow *gitflow.Flow, args []string) error {
		request.Ticket = optional(args)
		if request.Done {
			t, ended, err := flow.EndHandoff(s.ctx, request)
			if err != nil {
				return err
			}
			return s.print(render.TicketOf(t), func(p *render.Printer) { p.HandoffEnded(t, ended) })
		}
		t, err := flow.Handoff(s.ctx, request)
		return s.printAside("Handed off to "+request.To+":", t, err)
	})
}

func defineInbox(f *flagSet) action {
	var role string
	f.text(&role, "role", "only those to this `ROLE`")
	return withFlow(func(s *session, flow *gitflow.Flow, _ []string) error {
		inbox, err := flow.Inbox(s.ctx, role)
		if err != nil {
			return err
		}
		return s.print(render.InboxOf(inbox), func(p *render.Printer) { p.Inbox(inbox) })
	})
}
