package command

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/git-flowt/git-flowt/cmd/internal/render"
	"github.com/git-flowt/git-flowt/gitflow"
	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/runs"
	"github.com/git-flowt/git-flowt/gitflow/shell"
)

// runCommands keep the private record of what was asked and what came of it.
func runCommands() []command {
	return []command{
		{
			name: "run", args: "TEXT [-- COMMAND…]", group: groupAgents, define: defineRun,
			summary: "Record a run by hand, or around a command",
			example: `git flowt run "Try the migration" -- make migrate`,
		},
		{name: "runs", group: groupAgents, summary: "Look up what was asked in this clone, and what came of it", subcommands: []command{
			{name: "list", define: defineRunsList, summary: "List runs, newest first", example: "git flowt runs list --range today --status failed"},
			{name: "latest", define: defineRunsShow, summary: "Show the newest run", example: "git flowt runs latest --source codex"},
			{name: "show", args: "[RUN]", define: defineRunsShow, summary: "Show a run with its logs", example: "git flowt runs show 42"},
			{
				name: "summary", define: defineRunsSummary,
				summary: "Add up runs, refusals by rule and the time spent in each phase",
				example: "git flowt runs summary --range last-week",
			},
			{name: "prune", define: defineRunsPrune, summary: "Delete runs for good", example: "git flowt runs prune --older-than 90d"},
		}},
	}
}

func defineRun(f *flagSet) action {
	var request gitflow.RunRequest
	f.text(&request.Source, "source", "the `NAME` of who asked; by default manual, or the coding agent")
	f.text(&request.Ticket, "ticket", "the `ID` of the ticket, if not the active one")
	maybe(f, &request.Status, "status", "`STATUS`, without a command: succeeded (default) or failed")
	f.text(&request.Result, "result", "what came of it, as `TEXT`")
	return withFlow(func(s *session, flow *gitflow.Flow, args []string) error {
		request.Text, request.Command = args[0], s.tail
		request.Streams = shell.Streams{Stdin: s.stdin, Stdout: os.Stdout, Stderr: os.Stderr}
		if s.json {
			request.Stdout = os.Stderr
		}
		run, err := flow.RecordRun(s.ctx, request)
		if err != nil {
			return err
		}
		recorded := render.Recorded{Run: run}
		if len(s.tail) > 0 && run.Status == runs.Failed {
			recorded.Error = fault.Refuse("command", "%s", run.Result).Try("git flowt runs show %d", run.ID)
		}
		if len(s.tail) > 0 && !s.json {
			s.err.Recorded(run) // standard output is the command's
			err = s.err.Flush()
		} else {
			err = s.print(recorded, func(p *render.Printer) { p.Recorded(run) })
		}
		if err == nil && recorded.Error != nil {
			return exit(exitRefused)
		}
		return err
	})
}

func runFilterFlags(f *flagSet, limitUsage string) *gitflow.RunFilter {
	filter := &gitflow.RunFilter{Zone: time.Local}
	// An unset shell variable must not widen what is pruned.
	given := func(into *string, name, usage string) {
		f.each(name, usage, func(value string) error {
			if *into = strings.TrimSpace(value); *into == "" {
				return errors.New("it is empty")
			}
			return nil
		})
	}
	given(&filter.Range, "range", "only those in a `RANGE`: "+runs.Ranges)
	given(&filter.From, "from", "only those since a `TIME`, such as 2026-03-29 or 2026-03-29T14:30")
	given(&filter.To, "to", "only those before a `TIME`; a bare date includes that day")
	given(&filter.Source, "source", "only those from this `SOURCE`: an agent's name, or manual")
	maybe(f, &filter.Status, "status", "only those with this `STATUS`: running, succeeded or failed")
	given(&filter.Ticket, "ticket", "only those of the ticket with this `ID`")
	f.number(&filter.Limit, "limit", limitUsage)
	f.each("tz", "read and show times in a `ZONE` such as Asia/Seoul, not the local one", func(name string) (err error) {
		if filter.Zone, err = time.LoadLocation(name); err != nil || name == "" {
			return errors.New("it takes the name of a zone, such as UTC or Asia/Seoul")
		}
		return nil
	})
	return filter
}

func defineRunsList(f *flagSet) action {
	const notGiven, screenful = -1, 50
	filter := runFilterFlags(f, "at most `N`, or 0 for all; by default 50, or all in a period")
	filter.Limit = notGiven
	return withFlow(func(s *session, flow *gitflow.Flow, _ []string) error {
		capped := filter.Limit == notGiven && filter.When == runs.When{}
		if filter.Limit = max(filter.Limit, 0); capped {
			filter.Limit = screenful + 1
		}
		list, err := flow.Runs(s.ctx, *filter)
		if err != nil {
			return err
		}
		if capped && len(list) > screenful {
			list = list[:screenful]
			defer s.warn(fmt.Sprintf("these are the newest %d runs; for more, give --range or --limit", screenful))
		}
		return s.print(list, func(p *render.Printer) { p.Runs(list, filter.Zone) })
	})
}

func defineRunsShow(f *flagSet) action {
	filter := runFilterFlags(f, "taken as by list; one run is shown whatever `N` is")
	return withFlow(func(s *session, flow *gitflow.Flow, args []string) (err error) {
		if len(args) > 0 {
			if filter.ID, err = strconv.ParseInt(args[0], 10, 64); err != nil || filter.ID < 1 {
				return fault.Usage("a run is named by its number, not %.80q", args[0]).Try("git flowt runs list")
			}
		}
		run, err := flow.LatestRun(s.ctx, *filter)
		if err != nil {
			return err
		}
		return s.print(run, func(p *render.Printer) { p.Run(run, filter.Zone) })
	})
}

func defineRunsSummary(f *flagSet) action {
	filter := runFilterFlags(f, "only the newest `N`")
	return withFlow(func(s *session, flow *gitflow.Flow, _ []string) error {
		summary, err := flow.SummariseRuns(s.ctx, *filter)
		if err != nil {
			return err
		}
		return s.print(summary, func(p *render.Printer) { p.RunSummary(summary, filter.Zone) })
	})
}

func defineRunsPrune(f *flagSet) action {
	filter := runFilterFlags(f, "only the oldest `N`")
	var all, dryRun bool
	age := time.Duration(-1)
	f.age(&age, "older-than", "only those older than a `TIME` such as 90d")
	f.toggle(&all, "all", "every run")
	dryRunFlag(f, &dryRun)
	return withFlow(func(s *session, flow *gitflow.Flow, _ []string) error {
		if age >= 0 {
			if filter.Range != "" || filter.To != "" {
				return fault.Usage("--older-than goes without --range and --to")
			}
			filter.To = time.Now().Add(-age).UTC().Format(time.RFC3339Nano)
		}
		if narrowed := *filter != (gitflow.RunFilter{Zone: filter.Zone}); narrowed == all {
			return fault.Usage("prune needs either --all or flags that say which runs").Try("git flowt runs prune --older-than 90d")
		}
		pruned, err := flow.PruneRuns(s.ctx, *filter, dryRun)
		if err != nil {
			return err
		}
		return s.print(pruned, func(p *render.Printer) { p.Pruned(pruned) })
	})
}
