package command

import (
	"github.com/git-flowt/git-flowt/cmd/internal/render"
	"github.com/git-flowt/git-flowt/gitflow"
	"github.com/git-flowt/git-flowt/gitflow/module"
	"github.com/git-flowt/git-flowt/hooks/agent"
	"github.com/git-flowt/git-flowt/hooks/agent/skills"
)

func moduleCommand() command {
	return command{
		name: "module", group: groupTeams, summary: "Keep the modules that bring roles, skills and bundles",
		subcommands: []command{
			{
				name: "add", args: "PATH|GIT-URL", define: defineModuleAdd,
				summary: "Copy a module in, or replace it with another version; nothing in it is run",
				example: "git flowt module add ../desktop-team",
			},
			{name: "list", define: defineModuleList, summary: "List the modules and what each brings", example: "git flowt module list"},
			{name: "remove", args: "NAME", define: defineModuleRemove, summary: "Delete a module", example: "git flowt module remove desktop"},
		},
	}
}

func bundleCommand() command {
	return command{
		name: "bundle", group: groupTeams, summary: "File a whole method of work as a tree of tickets",
		subcommands: []command{
			{name: "list", define: defineBundleList, summary: "List the bundles", example: "git flowt bundle list"},
			{
				name: "plan", args: "NAME", define: defineBundlePlan,
				summary: "Show what apply would file, each item ready or blocked",
				example: "git flowt bundle plan feature-delivery",
			},
			{
				name: "apply", args: "NAME", define: defineBundleApply,
				summary: "File a bundle's tickets; safe to repeat",
				example: `git flowt bundle apply feature-delivery --code PAY-12 --title "Refunds"`,
			},
			{
				name: "status", args: "CODE", define: defineBundleStatus,
				summary: "Show progress by stage, and which outputs are present",
				example: "git flowt bundle status PAY-12",
			},
		},
	}
}

func defineModuleAdd(*flagSet) action {
	return withFlow(func(s *session, flow *gitflow.Flow, args []string) error {
		m, err := flow.AddModule(s.ctx, args[0], func(root string) error {
			_, err := skills.Open(root)
			return err
		})
		if err != nil {
			return err
		}
		added := render.ModuleOf(m, "")
		return s.print(added, func(p *render.Printer) {
			p.Modules(added)
			p.Note("It is in " + module.Dir + "/" + m.Name + "; commit that to share it.")
			suggestSync(p, flow)
		})
	})
}

// suggestSync says how a change in the modules' skills reaches the agents.
func suggestSync(p *render.Printer, flow *gitflow.Flow) {
	if len(agent.Installed(flow.Repo.Root)) > 0 {
		p.Next("git flowt drift sync")
	}
}

func defineModuleList(*flagSet) action {
	return withFlow(func(s *session, flow *gitflow.Flow, _ []string) error {
		modules, err := flow.Shelf().Load()
		if err != nil {
			return err
		}
		list := []render.Module{}
		for _, m := range modules {
			list = append(list, render.ModuleOf(m, modules.Lacks(m.Requires)))
		}
		return s.print(list, func(p *render.Printer) { p.Modules(list...) })
	})
}

func defineModuleRemove(*flagSet) action {
	return withFlow(func(s *session, flow *gitflow.Flow, args []string) error {
		if err := flow.Shelf().Remove(args[0]); err != nil {
			return err
		}
		result := struct {
			Removed string `json:"removed"`
		}{args[0]}
		return s.print(result, func(p *render.Printer) {
			p.Line("Removed module %s", args[0])
			suggestSync(p, flow)
		})
	})
}

func defineBundleList(*flagSet) action {
	return withFlow(func(s *session, flow *gitflow.Flow, _ []string) error {
		modules, err := flow.Shelf().Load()
		if err != nil {
			return err
		}
		bundles, err := modules.Bundles()
		if err != nil {
			return err
		}
		var list []render.Bundle
		for _, b := range bundles {
			list = append(list, render.BundleOf(b, modules.Lacks(b.Requires)))
		}
		return s.print(list, func(p *render.Printer) { p.Bundles(list) })
	})
}

func defineBundlePlan(f *flagSet) action {
	var request gitflow.BundleRequest
	f.text(&request.Code, "code", "take in the tickets already filed under this `CODE`")
	return withFlow(func(s *session, flow *gitflow.Flow, args []string) error {
		request.Name = args[0]
		return s.printProgress(flow.PlanBundle(s.ctx, request))
	})
}

func defineBundleApply(f *flagSet) action {
	var request gitflow.BundleRequest
	f.text(&request.Code, "code", "the `CODE` of this piece of work, which begins each ticket's key")
	f.text(&request.Title, "title", "a `TITLE` for the top ticket")
	return withFlow(func(s *session, flow *gitflow.Flow, args []string) (err error) {
		request.Name = args[0]
		var applied render.Applied
		if applied.Progress, applied.Filed, err = flow.ApplyBundle(s.ctx, request); err != nil {
			return err
		}
		return s.print(applied, func(p *render.Printer) { p.Applied(applied) })
	})
}

func defineBundleStatus(*flagSet) action {
	return withFlow(func(s *session, flow *gitflow.Flow, args []string) error {
		return s.printProgress(flow.BundleStatus(s.ctx, args[0]))
	})
}

func (s *session) printProgress(progress gitflow.Progress, err error) error {
	if err != nil {
		return err
	}
	return s.print(progress, func(p *render.Printer) { p.BundleProgress(progress) })
}
