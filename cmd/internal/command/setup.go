package command

import (
	"runtime/debug"
	"slices"

	"github.com/git-flowt/git-flowt/cmd/internal/render"
	"github.com/git-flowt/git-flowt/gitflow"
	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/git"
	"github.com/git-flowt/git-flowt/hooks/agent"
	"github.com/git-flowt/git-flowt/hooks/setup"
)

// setUpCommands put git-flowt into a repository and keep it working.
func setUpCommands() []command {
	return []command{
		{
			name: "init", group: groupSetUp, define: defineInit,
			summary: "Write the policy, install the hooks and fetch the tickets",
			example: "git flowt init --agent claude",
		},
		{
			name: "sync", group: groupSetUp, define: defineSync,
			summary: "Fetch, merge and push tickets now",
			example: "git flowt sync",
		},
		{
			name: "config", group: groupSetUp, define: defineConfig,
			summary: "Show the settings in force and where each comes from",
			example: "git flowt config",
		},
		{
			name: "doctor", group: groupSetUp, define: defineDoctor,
			summary: "Prove that the hooks run, and check the rest of the set-up",
			example: "git flowt doctor --fix",
		},
		{
			name: "uninstall", group: groupSetUp, define: defineUninstall,
			summary: "Undo init, keeping the tickets",
			example: "git flowt uninstall --dry-run",
		},
		{
			name: "version", group: groupSetUp, define: defineVersion,
			summary: "Print the version",
			example: "git flowt version",
		},
	}
}

func dryRunFlag(f *flagSet, into *bool) {
	f.toggle(into, "dry-run", "show what would change, and change nothing")
}

func defineInit(f *flagSet) action {
	var request setup.Request
	var agents []string
	var ciAction *string
	maybe(f, &ciAction, "ci", "also write a pull request workflow that runs the digest through this `ACTION`, as OWNER/REPO/PATH@REF")
	f.list(&agents, "agent", "also set up the coding agent with this `NAME`, as adapter install does")
	f.toggle(&request.Trunk, "trunk", "work on the default branch, with no branch protected")
	f.toggle(&request.Project, "project", "make the current folder a nested project with its own policy")
	f.toggle(&request.SharedHooks, "shared-hooks", "add to the hooks even of a folder that other repositories use")
	dryRunFlag(f, &request.DryRun)
	return withFlow(func(s *session, flow *gitflow.Flow, _ []string) error {
		adapters, err := agent.AllNamed(agents)
		if err != nil {
			return err
		}
		if request.Also, err = agent.PlanInstall(flow, adapters, false); err != nil {
			return err
		}
		if ciAction != nil {
			workflow, err := planWorkflow(flow.Repo, *ciAction)
			if err != nil {
				return err
			}
			request.Also = append(request.Also, workflow)
		}
		result, err := setup.Init(s.ctx, flow, request)
		if err != nil {
			return err
		}
		report := render.SetUpOf(flow.Repo, result, request.DryRun)
		report.Notes = append(report.Notes, adviceFor(adapters)...)
		return s.print(report, func(p *render.Printer) { p.Initialised(report) })
	})
}

func defineUninstall(f *flagSet) action {
	var dryRun bool
	dryRunFlag(f, &dryRun)
	return withFlow(func(s *session, flow *gitflow.Flow, _ []string) error {
		agents, err := agent.PlanUninstall(flow.Repo)
		if err != nil {
			return err
		}
		workflow, err := planWorkflowRemoval(flow.Repo)
		if err != nil {
			return err
		}
		result, err := setup.Uninstall(s.ctx, flow, s.store, append(agents, workflow), dryRun)
		if err != nil {
			return err
		}
		report := render.SetUpOf(flow.Repo, result, dryRun)
		return s.print(report, func(p *render.Printer) { p.Uninstalled(report) })
	})
}

func defineSync(*flagSet) action {
	return withFlow(func(s *session, flow *gitflow.Flow, _ []string) error {
		remote, err := flow.Sync(s.ctx)
		if err != nil {
			return err
		}
		return s.print(remote, func(p *render.Printer) { p.Synced(remote) })
	})
}

func defineConfig(*flagSet) action {
	return withFlow(func(s *session, flow *gitflow.Flow, _ []string) error {
		settings, err := flow.Settings(s.ctx)
		if err != nil {
			return err
		}
		return s.print(settings, func(p *render.Printer) { p.Settings(settings) })
	})
}

func defineDoctor(f *flagSet) action {
	var fix bool
	f.toggle(&fix, "fix", "mend what can be mended")
	return withFlow(func(s *session, flow *gitflow.Flow, _ []string) error {
		report := render.Checkup{Checks: append(setup.Doctor(s.ctx, flow, s.store, fix), agent.Doctor(flow, fix)...)}
		broken := slices.IndexFunc(report.Checks, func(d setup.Diagnosis) bool { return d.State == setup.Broken })
		if report.OK = broken < 0; !report.OK {
			first := report.Checks[broken]
			report.Error = fault.Refuse("doctor", "%s", first.Message).Try("%s", first.Hint)
		}
		if err := s.print(report, func(p *render.Printer) { p.Checkup(report) }); err != nil || report.OK {
			return err
		}
		return exit(exitRefused)
	})
}

// version is set by the Makefile; a plain `go build` leaves it to the module's.
var version string

func defineVersion(*flagSet) action {
	return func(s *session, _ []string) error {
		if err := s.open("."); err != nil && !fault.Is(err, git.NoRepository) && !fault.Is(err, "no-git") {
			return err
		}
		result := struct {
			Version string `json:"version"`
		}{version}
		if build, ok := debug.ReadBuildInfo(); ok && version == "" {
			result.Version = build.Main.Version
		}
		return s.print(result, func(p *render.Printer) { p.Line("git-flowt %s", result.Version) })
	}
}
