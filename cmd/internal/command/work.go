package command

import (
	"github.com/git-flowt/git-flowt/cmd/internal/render"
	"github.com/git-flowt/git-flowt/gitflow"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
)

// workCommands take a ticket from start to close.
func workCommands() []command {
	return []command{
		{
			name: "start", args: "ID|TITLE", group: groupEveryday, define: defineStart,
			summary: "Claim a ticket, filing it first if given a title",
			example: `git flowt start "Retry failed uploads" --boundary upload/ --contract "Upload() keeps its signature" --plan "Add a backoff"`,
		},
		{
			name: "commit", args: "[ARGS…]", group: groupEveryday, define: defineCommit, passThrough: true,
			summary: "Run git commit with the guard, trailer and pairing, even with hooks off",
			example: `git flowt commit --chore -am "Fix a typo"`,
		},
		{
			name: "close", args: "[ID]", group: groupEveryday, define: defineClose,
			summary: "Run the checks that lack fresh evidence, then close the ticket",
			example: `git flowt close -m "Retry uploads" --met all`,
		},
		{
			name: "verify", args: "[ID] [-- COMMAND…]", group: groupTickets, define: defineVerify,
			summary: "Run the project's checks, or an extra one, and record the evidence",
			example: "git flowt verify --met 1 -- go test -race ./upload",
		},
		{
			name: "reopen", args: "[ID]", group: groupTickets, define: defineReopen,
			summary: "Put a closed ticket, by default this branch's last, back to work",
			example: "git flowt reopen",
		},
		{
			name: "release", args: "[ID]", group: groupTickets, define: defineRelease,
			summary: "Give up your claim on a ticket",
			example: "git flowt release 7b20d5f",
		},
		{
			name: "link", args: "ID REV…", group: groupTickets, define: defineLink,
			summary: "Pair existing commits with a ticket, without rewriting them",
			example: "git flowt link 7b20d5f HEAD~2..HEAD",
		},
	}
}

func placeFlags(f *flagSet, place *gitflow.Place) {
	f.text(&place.Branch, "branch", "make a branch with this `NAME`")
	f.text(&place.Base, "base", "make the branch from `REV`, not HEAD")
	f.text(&place.Worktree, "worktree", "make a worktree for the branch in `DIR`")
}

func defineStart(f *flagSet) action {
	var request gitflow.StartRequest
	var flags fieldFlags
	flags.all(f)
	placeFlags(f, &request.Place)
	f.toggle(&request.Take, "take", "take the ticket over from its holder, on the record")
	return withFlow(func(s *session, flow *gitflow.Flow, args []string) (err error) {
		request.Target = args[0]
		if request.Fields, err = flags.fields(s); err != nil {
			return err
		}
		started, err := flow.Start(s.ctx, request)
		return s.printStarted(started, err)
	})
}

func defineReopen(*flagSet) action {
	return withFlow(func(s *session, flow *gitflow.Flow, args []string) error {
		return s.printStarted(flow.Reopen(s.ctx, optional(args)))
	})
}

func (s *session) printStarted(started gitflow.Started, err error) error {
	if err != nil {
		return err
	}
	return s.printStep(started.Ticket, func(p *render.Printer) {
		p.StatusLine(s.voice(started.Ticket), render.Start, started.Ticket)
		p.Started(started)
	})
}

// voice is the workspace's name and language, for a status line.
func (s *session) voice(t *ticket.Ticket) render.Voice {
	project, _ := s.flow.PolicyOf(t) // the use case has read it
	return render.Voice{Workspace: s.workspaceName(), Language: project.Language}
}

// printStep prints a ticket after a command has moved it: as JSON, or as some
// lines followed by what stands in its way and what to run next.
func (s *session) printStep(t *ticket.Ticket, lead func(*render.Printer)) error {
	return s.print(render.TicketOf(t), func(p *render.Printer) {
		lead(p)
		if gates, next, err := s.flow.Outlook(s.ctx, t); err == nil {
			p.Outlook(t, gates, next)
		} else {
			s.warn(err.Error())
		}
	})
}

// printChange is printStep for a command that has one thing to say.
func (s *session) printChange(verb string, t *ticket.Ticket, err error) error {
	if err != nil {
		return err
	}
	return s.printStep(t, func(p *render.Printer) { p.Did(verb, t) })
}

// printAside is printChange for a command that does not move the work on.
func (s *session) printAside(verb string, t *ticket.Ticket, err error) error {
	if err != nil {
		return err
	}
	return s.print(render.TicketOf(t), func(p *render.Printer) { p.Did(verb, t) })
}

func defineCommit(f *flagSet) action {
	var order gitflow.CommitOrder
	f.toggle(&order.Chore, "chore", "file, pair and close a chore that is bounded by the staged paths")
	return withFlow(func(s *session, flow *gitflow.Flow, args []string) error {
		order.Args = args
		committed, err := flow.CommitStaged(s.ctx, order)
		if err != nil {
			return err
		}
		return s.print(render.CommittedOf(committed), func(p *render.Printer) {
			for _, t := range committed.Tickets {
				if order.Chore {
					p.StatusLine(s.voice(t), render.Close, t)
				} else {
					p.Did("Paired with", t)
				}
			}
		})
	})
}

func metFlag(f *flagSet, into *[]string) { f.list(into, "met", "tick criterion `N`, or all") }

func defineVerify(f *flagSet) action {
	var request gitflow.VerifyRequest
	metFlag(f, &request.Met)
	return withFlow(func(s *session, flow *gitflow.Flow, args []string) error {
		request.Ticket, request.Command = optional(args), s.tail
		t, err := flow.Verify(s.ctx, request)
		if err != nil {
			return err
		}
		return s.printStep(t, func(p *render.Printer) { p.Verified(t) })
	})
}

func defineClose(f *flagSet) action {
	var request gitflow.CloseRequest
	maybe(f, &request.Message, "m", "make what is staged the closing commit, with this `MESSAGE`")
	maybe(f, &request.Message, "message", "the same as -m `MESSAGE`")
	metFlag(f, &request.Met)
	maybe(f, &request.As, "as", "`RESOLUTION`: cancelled or wontfix, or done for a ticket that changed no files")
	f.text(&request.Reason, "reason", "why, as `TEXT`")
	return withFlow(func(s *session, flow *gitflow.Flow, args []string) error {
		request.Ticket = optional(args)
		closed, err := flow.Close(s.ctx, request)
		if err != nil {
			return err
		}
		return s.print(render.ClosedOf(closed), func(p *render.Printer) {
			p.StatusLine(s.voice(closed.Ticket), render.Close, closed.Ticket)
			p.Closed(closed)
		})
	})
}

func defineRelease(*flagSet) action {
	return withFlow(func(s *session, flow *gitflow.Flow, args []string) error {
		t, err := flow.Release(s.ctx, optional(args))
		return s.printAside("Released", t, err)
	})
}

func defineLink(*flagSet) action {
	return withFlow(func(s *session, flow *gitflow.Flow, args []string) error {
		t, err := flow.Link(s.ctx, args[0], args[1:])
		return s.printAside("Linked to", t, err)
	})
}
