package command

import (
	"github.com/git-flowt/git-flowt/cmd/internal/render"
	"github.com/git-flowt/git-flowt/gitflow"
	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
	"github.com/git-flowt/git-flowt/notes"
)

// readCommands show tickets.
func readCommands() []command {
	return []command{
		{
			name: "status", group: groupEveryday, define: defineStatus,
			summary: "Show the active ticket, what stands in its way and what to run next",
			example: "git flowt status",
		},
		{
			name: "next", group: groupEveryday, define: defineNext,
			summary: "List the tickets that are ready, best first",
			example: "git flowt next --start --worktree ../retry",
		},
		{
			name: "list", group: groupTickets, define: defineList,
			summary: "List unfinished tickets by priority, then age",
			example: "git flowt list --kind bug --stale 2d",
		},
		{
			name: "show", args: "[ID]", group: groupTickets, define: defineShow,
			summary: "Show a ticket",
			example: "git flowt show PAY-12",
		},
		{
			name: "log", args: "[ID]", group: groupTickets, define: defineLog,
			summary: "Show a ticket's history, with its commits and each change of contract",
			example: "git flowt log 7b20d5f",
		},
	}
}

func defineStatus(*flagSet) action {
	return withFlow(func(s *session, flow *gitflow.Flow, _ []string) error {
		status, err := flow.Status(s.ctx)
		if err != nil {
			return err
		}
		return s.print(render.StatusOf(status), func(p *render.Printer) { p.Status(status) })
	})
}

func filterFlags(f *flagSet, filter *gitflow.Filter) {
	maybe(f, &filter.Kind, "kind", "only this `KIND`")
	f.list(&filter.Labels, "label", "only those with this `LABEL`")
	f.text(&filter.Role, "role", "only those for this `ROLE`")
	maybe(f, &filter.Project, "project", "only those filed in the project in `DIR`, from the top of the repository")
	f.text(&filter.Parent, "parent", "only the children of the ticket with this `ID`")
}

func defineList(f *flagSet) action {
	var filter gitflow.Filter
	f.toggle(&filter.All, "all", "include finished tickets")
	maybe(f, &filter.Phase, "phase", "only those in this `PHASE`")
	filterFlags(f, &filter)
	f.toggle(&filter.Mine, "mine", "only those that you hold")
	f.age(&filter.Stale, "stale", "only those untouched for a `TIME` such as 2d")
	f.number(&filter.Limit, "limit", "at most `N`; all by default")
	var everywhere bool
	allWorkspacesFlag(f, &everywhere)
	here := withFlow(func(s *session, flow *gitflow.Flow, _ []string) error {
		tickets, err := flow.List(s.ctx, filter)
		if err != nil {
			return err
		}
		return s.printList(tickets, func(p *render.Printer) { p.Note("No tickets match.") })
	})
	return func(s *session, args []string) error {
		if !everywhere {
			return here(s, args)
		}
		return s.listEverywhere(func(flow *gitflow.Flow, _ *notes.Store) ([]*ticket.Ticket, error) {
			return flow.List(s.ctx, ownCopy(filter))
		}, byPriority, filter.Limit)
	}
}

// ownCopy lets a filter be used in parallel, although using one tidies its words in place.
func ownCopy(filter gitflow.Filter) gitflow.Filter {
	if filter.Kind != nil {
		filter.Kind = new(*filter.Kind)
	}
	if filter.Phase != nil {
		filter.Phase = new(*filter.Phase)
	}
	return filter
}

func (s *session) printList(tickets []*ticket.Ticket, ifEmpty func(*render.Printer)) error {
	if s.json {
		s.out.JSONList(tickets)
	} else if s.out.List(tickets); len(tickets) == 0 {
		ifEmpty(s.out)
	}
	return s.out.Flush()
}

func defineNext(f *flagSet) action {
	filter := gitflow.Filter{Limit: 10}
	var start, everywhere bool
	var place gitflow.Place
	filterFlags(f, &filter)
	f.number(&filter.Limit, "limit", "at most `N`; 10 by default, and 0 for all")
	f.toggle(&start, "start", "claim the best one")
	placeFlags(f, &place)
	allWorkspacesFlag(f, &everywhere)
	here := withFlow(func(s *session, flow *gitflow.Flow, _ []string) error {
		q, err := flow.Query(s.ctx, filter)
		if err != nil {
			return err
		}
		var tickets []*ticket.Ticket
		if !start {
			tickets, err = flow.Next(s.ctx, q)
		} else if started, ok, startErr := flow.StartNext(s.ctx, q, place); ok && s.json {
			return s.print([]render.Ticket{render.TicketOf(started.Ticket)}, nil)
		} else if ok || startErr != nil {
			return s.printStarted(started, startErr)
		}
		if err != nil {
			return err
		}
		return s.printList(tickets, func(p *render.Printer) {
			leads, _ := flow.Leads(s.ctx) // they are only suggestions
			p.NothingReady(leads)
		})
	})
	return func(s *session, args []string) error {
		switch {
		case !start && place != (gitflow.Place{}):
			return fault.Usage("--branch, --base and --worktree go with --start")
		case !everywhere:
			return here(s, args)
		case start:
			return fault.Usage("--start claims a ticket in one repository").Try("git flowt next --start --workspace NAME")
		}
		return s.listEverywhere(func(flow *gitflow.Flow, _ *notes.Store) ([]*ticket.Ticket, error) {
			q, err := flow.Query(s.ctx, ownCopy(filter))
			if err != nil {
				return nil, err
			}
			return flow.Next(s.ctx, q)
		}, byPriority, filter.Limit)
	}
}

func defineShow(*flagSet) action {
	return withFlow(func(s *session, flow *gitflow.Flow, args []string) error {
		t, err := flow.Show(s.ctx, optional(args))
		if err != nil {
			return err
		}
		return s.print(render.TicketOf(t), func(p *render.Printer) { p.Ticket(t) })
	})
}

func defineLog(*flagSet) action {
	return withFlow(func(s *session, flow *gitflow.Flow, args []string) error {
		t, history, err := flow.History(s.ctx, optional(args))
		if err != nil {
			return err
		}
		return s.print(history, func(p *render.Printer) { p.History(t, history) })
	})
}
