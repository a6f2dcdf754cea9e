package command

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-flowt/git-flowt/cmd/internal/render"
	"github.com/git-flowt/git-flowt/gitflow"
	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/git"
	"github.com/git-flowt/git-flowt/gitflow/usertext"
	"github.com/git-flowt/git-flowt/hooks/agent"
	"github.com/git-flowt/git-flowt/hooks/userfile"
)

// agentCommands set coding agents up and keep them so.
func agentCommands() []command {
	return []command{
		{
			name: "brief", group: groupAgents, define: defineBrief,
			summary: "Print what an agent is told when it starts",
			example: "git flowt brief",
		},
		{name: "adapter", group: groupAgents, summary: "Set a coding agent up, or take it out", subcommands: []command{
			{
				name: "install", args: "NAME…", define: defineAdapterInstall,
				summary: "Install the hooks, MCP entry, rules and skills of claude, codex, gemini, copilot, cursor or kiro, or point windsurf or jetbrains to the rules",
				example: "git flowt adapter install claude codex",
			},
			{
				name: "status", args: "[NAME…]", define: defineAdapterStatus,
				summary: "Show which adapters are installed, and which have been seen running",
				example: "git flowt adapter status",
			},
			{
				name: "remove", args: "NAME…", define: defineAdapterRemove,
				summary: "Undo install",
				example: "git flowt adapter remove cursor",
			},
			{
				name: "env", args: "NAME KEY=VALUE", define: defineAdapterEnv,
				summary: "Add a variable to an agent's settings, unless it is set there",
				example: "git flowt adapter env claude CLAUDE_CODE_SUBAGENT_MODEL=sonnet",
			},
		}},
		{name: "drift", group: groupAgents, summary: "Keep the agents' files as git-flowt writes them", subcommands: []command{
			{
				name: "check", define: defineDriftCheck,
				summary: "Print NAME=OK, DRIFTED or NOT_INSTALLED for each agent, and fail on drift",
				example: "git flowt drift check",
			},
			{
				name: "sync", define: defineDriftSync,
				summary: "Refresh what is installed and delete what is obsolete, showing the diff",
				example: "git flowt drift sync --dry-run",
			},
		}},
	}
}

func defineBrief(*flagSet) action {
	return withFlow(func(s *session, flow *gitflow.Flow, _ []string) error {
		brief, err := flow.Brief(s.ctx)
		if err != nil {
			return err
		}
		briefing := render.BriefingOf(brief)
		return s.print(briefing, func(p *render.Printer) { p.Text("", briefing.Text) })
	})
}

// applyAgentChanges makes the changes that a report lists, unless it is of a dry run, and prints it.
func (s *session) applyAgentChanges(changes []userfile.Change, report render.AgentChanges, dryRun bool, unchanged string) error {
	if report.DryRun = dryRun; !dryRun {
		if err := userfile.ApplyAll(changes); err != nil {
			return err
		}
	}
	return s.print(report, func(p *render.Printer) { p.AgentChanges(report, unchanged) })
}

// adviceFor says what the user must still do for the agents' hooks to run.
func adviceFor(adapters []*agent.Adapter) []string {
	notes := []string{}
	for _, adapter := range adapters {
		if adapter.Advice != "" {
			notes = append(notes, adapter.Advice)
		}
	}
	return notes
}

// withAdapters is the action of a command whose arguments name agents.
func withAdapters(act func(s *session, flow *gitflow.Flow, adapters []*agent.Adapter) error) action {
	return withFlow(func(s *session, flow *gitflow.Flow, names []string) error {
		adapters, err := agent.AllNamed(names)
		if err != nil {
			return err
		}
		return act(s, flow, adapters)
	})
}

func defineAdapterInstall(f *flagSet) action {
	var dryRun, setDefault bool
	f.toggle(&setDefault, "set-default", "for kiro: make its CLI start under the agent that has the hooks")
	dryRunFlag(f, &dryRun)
	return withAdapters(func(s *session, flow *gitflow.Flow, adapters []*agent.Adapter) error {
		changes, err := agent.PlanInstall(flow, adapters, setDefault)
		if err != nil {
			return err
		}
		report := render.AgentChangesOf(flow.Repo, changes, false)
		report.Notes = adviceFor(adapters)
		if governed, _ := flow.Governed(s.ctx); !governed {
			report.Notes = append(report.Notes, "The hooks do nothing until there is a policy: git flowt init")
		}
		return s.applyAgentChanges(changes, report, dryRun, "Already installed; nothing changed.")
	})
}

func defineAdapterStatus(*flagSet) action {
	return withAdapters(func(s *session, flow *gitflow.Flow, adapters []*agent.Adapter) error {
		statuses := agent.Check(flow, adapters)
		return s.print(statuses, func(p *render.Printer) { p.Adapters(statuses) })
	})
}

func defineAdapterRemove(f *flagSet) action {
	var dryRun bool
	dryRunFlag(f, &dryRun)
	return withAdapters(func(s *session, flow *gitflow.Flow, adapters []*agent.Adapter) error {
		changes, err := agent.PlanRemoval(flow.Repo, adapters)
		if err != nil {
			return err
		}
		return s.applyAgentChanges(changes, render.AgentChangesOf(flow.Repo, changes, false), dryRun, "Not installed; nothing changed.")
	})
}

func defineAdapterEnv(f *flagSet) action {
	var dryRun, user bool
	f.toggle(&user, "user", "change the settings in your home folder, not the project's")
	dryRunFlag(f, &dryRun)
	return func(s *session, args []string) error {
		adapter, err := agent.Named(args[0])
		if err != nil {
			return err
		}
		repo := &git.Repo{} // no file is inside it
		if !user {
			if err := s.open("."); err != nil {
				return err
			}
			repo = s.flow.Repo
		}
		change, err := adapter.PlanVariable(repo.Root, args[1])
		if err != nil {
			return err
		}
		changes := []userfile.Change{change}
		key, _, _ := strings.Cut(args[1], "=")
		return s.applyAgentChanges(changes, render.AgentChangesOf(repo, changes, false), dryRun, key+" is set already, and keeps its value.")
	}
}

func defineDriftCheck(*flagSet) action {
	return withFlow(func(s *session, flow *gitflow.Flow, _ []string) error {
		drift := render.Drift{Adapters: agent.Check(flow, nil)}
		if i := slices.IndexFunc(drift.Adapters, func(a agent.Status) bool { return a.State == agent.Drifted }); i >= 0 {
			first := drift.Adapters[i]
			drift.Error = fault.Refuse("drift", "%s: %s", first.Name, cmp.Or(first.Problem, usertext.Some(first.Files))).Try(agent.SyncHint)
		}
		if err := s.print(drift, func(p *render.Printer) { p.Drift(drift) }); err != nil || drift.Error == nil {
			return err
		}
		if !s.json {
			s.err.Failure(drift.Error)
		}
		return exit(exitRefused)
	})
}

func defineDriftSync(f *flagSet) action {
	var dryRun bool
	dryRunFlag(f, &dryRun)
	return withFlow(func(s *session, flow *gitflow.Flow, _ []string) error {
		changes, err := agent.PlanSync(flow)
		if err != nil {
			return err
		}
		return s.applyAgentChanges(changes, render.AgentChangesOf(flow.Repo, changes, true), dryRun, "Nothing has drifted.")
	})
}
