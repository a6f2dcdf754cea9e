package command

import (
	"slices"

	"github.com/git-flowt/git-flowt/cmd/internal/render"
	"github.com/git-flowt/git-flowt/gitflow"
	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/workspace"
	"github.com/git-flowt/git-flowt/hooks/agent"
	"github.com/git-flowt/git-flowt/hooks/userfile"
	"github.com/git-flowt/git-flowt/notes"
)

func defineWorkspaceSetUp(f *flagSet) action {
	var dryRun bool
	dryRunFlag(f, &dryRun)
	return func(s *session, _ []string) error {
		registry, err := requireWorkspaces()
		if err != nil {
			return err
		}
		if s.workspace.Name != "" {
			registry = workspace.Registry{s.workspace}
		}
		var report []render.Refreshed
		for _, v := range visitAll(s, registry, func(flow *gitflow.Flow, _ *notes.Store) (render.Refreshed, error) { return refresh(flow, dryRun) }) {
			if v.answer.Workspace = v.Name; v.err != nil {
				v.answer.Error = fault.From(v.err)
			}
			v.answer.Adapters, v.answer.Changes = render.Array(v.answer.Adapters), render.Array(v.answer.Changes)
			report = append(report, v.answer)
		}
		if err := s.print(report, func(p *render.Printer) { p.Refreshed(report, dryRun) }); err != nil {
			return err
		}
		if slices.ContainsFunc(report, func(r render.Refreshed) bool { return r.Error != nil }) {
			return exit(exitError)
		}
		return nil
	}
}

// refresh brings the adapters that one repository has up to date.
func refresh(flow *gitflow.Flow, dryRun bool) (render.Refreshed, error) {
	result := render.Refreshed{Adapters: agent.Installed(flow.Repo.Root)}
	changes, err := agent.PlanSync(flow)
	if err != nil {
		return result, err
	}
	if !dryRun {
		if err := userfile.ApplyAll(changes); err != nil {
			return result, err
		}
	}
	result.Changes = render.FileChangesOf(flow.Repo, changes)
	return result, nil
}
