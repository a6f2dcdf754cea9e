package command

import (
	"strings"

	"github.com/git-flowt/git-flowt/cmd/internal/render"
	"github.com/git-flowt/git-flowt/gitflow"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
	"github.com/git-flowt/git-flowt/notes"
)

// memoryCommands look back over tickets, and move them in and out.
func memoryCommands() []command {
	return []command{
		{
			name: "search", args: "WORDS…", group: groupMemory, define: defineSearch,
			summary: "Rank all tickets, finished ones too, by their full text",
			example: "git flowt search upload timeout --kind bug",
		},
		{
			name: "why", args: "PATH[:LINE]", group: groupMemory, define: defineWhy,
			summary: "Show the tickets, and their reasons, behind a file or a line",
			example: "git flowt why upload/client.go:42",
		},
		{
			name: "archive", args: "ID…", group: groupMemory, define: defineArchive,
			summary: "Distil closed tickets into short cards",
			example: "git flowt archive 7b20d5f PAY-12",
		},
		{
			name: "board", group: groupMemory, define: defineBoard,
			summary: "Draw the phases as columns, here or as a web page",
			example: "git flowt board --serve",
		},
		{
			name: "export", group: groupMemory, define: defineExport,
			summary: "Write every ticket, with all its history, as JSON Lines",
			example: "git flowt export > tickets.jsonl",
		},
		{
			name: "import", args: "[PATH]", group: groupMemory, define: defineImport,
			summary: "Bring in tickets from an export or from another tracker",
			example: "git flowt import --from beads --dry-run",
		},
	}
}

func defineSearch(f *flagSet) action {
	filter := gitflow.Filter{Limit: gitflow.SearchLimit}
	var all, everywhere bool
	filterFlags(f, &filter)
	f.number(&filter.Limit, "limit", "at most `N`; 20 by default, and 0 for all")
	f.toggle(&all, "all", "every match, as --limit 0")
	allWorkspacesFlag(f, &everywhere)
	return func(s *session, args []string) error {
		if all {
			filter.Limit = 0
		}
		search := func(flow *gitflow.Flow) (gitflow.Found, error) {
			return flow.Search(s.ctx, strings.Join(args, " "), filter)
		}
		if everywhere {
			return s.listEverywhere(func(flow *gitflow.Flow, _ *notes.Store) ([]*ticket.Ticket, error) {
				found, err := search(flow)
				return found.Tickets, err
			}, byRank, filter.Limit)
		}
		if err := s.open("."); err != nil {
			return err
		}
		found, err := search(s.flow)
		if err != nil {
			return err
		}
		return s.printFound(found)
	}
}

func (s *session) printFound(found gitflow.Found) error {
	if s.json {
		s.out.JSONFound(found)
	} else {
		s.out.Found(found)
	}
	if err := s.out.Flush(); err != nil || !found.More {
		return err
	}
	s.err.Note("More tickets match; --all shows every one.")
	return s.err.Flush()
}

func defineWhy(*flagSet) action {
	return withFlow(func(s *session, flow *gitflow.Flow, args []string) error {
		why, err := flow.Why(s.ctx, args[0])
		if err != nil {
			return err
		}
		return s.print(render.WhyOf(why), func(p *render.Printer) { p.Why(why) })
	})
}

func defineArchive(*flagSet) action {
	return withFlow(func(s *session, flow *gitflow.Flow, args []string) error {
		tickets, err := flow.Archive(s.ctx, args...)
		if err != nil {
			return err
		}
		return s.print(render.ArchivedOf(tickets), func(p *render.Printer) { p.Archived(tickets) })
	})
}
