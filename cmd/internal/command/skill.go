package command

import (
	"slices"
	"strings"

	"github.com/git-flowt/git-flowt/cmd/internal/render"
	"github.com/git-flowt/git-flowt/gitflow"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
	"github.com/git-flowt/git-flowt/hooks/agent"
	"github.com/git-flowt/git-flowt/hooks/agent/skills"
	"github.com/git-flowt/git-flowt/hooks/userfile"
)

// skillCommands choose the playbooks that coding agents get.
func skillCommands() []command {
	return []command{{name: "skill", group: groupAgents, summary: "Choose the playbooks that coding agents get", subcommands: []command{
		{name: "list", define: defineSkillList, summary: "List the skills and slash commands", example: "git flowt skill list"},
		{
			name: "add", args: "NAME…", define: defineSkillAdd,
			summary: "Turn skills on, for every agent that is set up",
			example: "git flowt skill add grill spec-write",
		},
		{name: "remove", args: "NAME…", define: defineSkillRemove, summary: "Turn skills off", example: "git flowt skill remove git"},
		{
			name: "expose", args: "[AGENT…]", define: defineSkillExpose,
			summary: "Write the skills that are on where agents read them, and refresh the copies",
			example: "git flowt skill expose kiro",
		},
	}}}
}

func defineSkillList(*flagSet) action {
	return withFlow(func(s *session, flow *gitflow.Flow, _ []string) error {
		library, err := skills.Open(flow.Repo.Root)
		if err != nil {
			return err
		}
		entries := library.List()
		s.warnOfShadowed(entries)
		return s.print(entries, func(p *render.Printer) { p.Skills(entries) })
	})
}

// skillOrder is a change to the choice of skills, and whom to write them for.
type skillOrder struct {
	names, agents       []string
	on, asStyle, dryRun bool
}

func (o *skillOrder) agentFlag(f *flagSet) {
	f.list(&o.agents, "agent", "also write the skills for the agent with this `NAME`")
}

func defineSkillAdd(f *flagSet) action {
	order := skillOrder{on: true}
	order.agentFlag(f)
	return order.choose(f)
}

func defineSkillRemove(f *flagSet) action { return new(skillOrder).choose(f) }

func (o *skillOrder) choose(f *flagSet) action {
	f.toggle(&o.asStyle, "output-style", "communicate as Claude's output style, not as a skill")
	dryRunFlag(f, &o.dryRun)
	return withFlow(func(s *session, flow *gitflow.Flow, names []string) error {
		o.names = names
		return s.writeSkills(flow, o)
	})
}

func defineSkillExpose(f *flagSet) action {
	order := skillOrder{on: true}
	order.agentFlag(f)
	dryRunFlag(f, &order.dryRun)
	return withFlow(func(s *session, flow *gitflow.Flow, agents []string) error {
		order.agents = append(order.agents, agents...)
		return s.writeSkills(flow, &order)
	})
}

func (s *session) writeSkills(flow *gitflow.Flow, o *skillOrder) error {
	for i := range o.agents {
		if err := ticket.Choose("agent", &o.agents[i], skills.Agents()); err != nil {
			return err
		}
	}
	library, err := skills.Open(flow.Repo.Root)
	if err != nil {
		return err
	}
	if err := library.Choose(o.names, o.on, o.asStyle); err != nil {
		return err
	}
	changes, err := library.Plan(append(agent.Installed(flow.Repo.Root), o.agents...))
	if err != nil {
		return err
	}
	if !o.dryRun {
		if err := userfile.ApplyAll(changes); err != nil {
			return err
		}
		entries := library.List()
		s.warnOfShadowed(entries)
		if o.on && !slices.ContainsFunc(entries, func(e skills.Entry) bool { return len(e.Files) > 0 }) {
			s.warn("no agent reads the skills yet; name one: git flowt skill expose " + strings.Join(skills.Agents(), "|"))
		}
	}
	report := render.SkillChanges{DryRun: o.dryRun, Changes: render.FileChangesOf(flow.Repo, changes)}
	return s.print(report, func(p *render.Printer) {
		if p.SkillChanges(report); o.on && o.asStyle {
			p.Note("To use it, choose the output style communicate in Claude's /config.")
		}
	})
}

func (s *session) warnOfShadowed(entries []skills.Entry) {
	for _, entry := range entries {
		for _, file := range entry.Shadowed {
			s.warn(file + " is your own, so it is left as it is and stands in for " + entry.Name)
		}
	}
}
