package command

import (
	"cmp"

	"github.com/git-flowt/git-flowt/cmd/internal/render"
	"github.com/git-flowt/git-flowt/gitflow/git"
	"github.com/git-flowt/git-flowt/gitflow/usertext"
	"github.com/git-flowt/git-flowt/gitflow/workspace"
)

func workspaceCommand() command {
	return command{
		name: "workspace", group: groupTeams, summary: "Keep a registry of your repositories, for --workspace and --all-workspaces",
		subcommands: []command{
			{
				name: "add", args: "[DIR]", define: defineWorkspaceAdd,
				summary: "Register a repository, by default this one",
				example: "git flowt workspace add ~/code/billing-api --alias pay",
			},
			{name: "list", define: defineWorkspaceList, summary: "List the workspaces", example: "git flowt workspace list"},
			{
				name: "remove", args: "NAME", define: defineWorkspaceRemove,
				summary: "Forget a workspace, leaving its repository as it is",
				example: "git flowt workspace remove pay",
			},
			{
				name: "scan", args: "DIR", define: defineWorkspaceScan,
				summary: "Find the repositories below a folder that are not registered",
				example: "git flowt workspace scan ~/code --apply",
			},
			{
				name: "setup", define: defineWorkspaceSetUp,
				summary: "Refresh the installed adapters and their MCP entries in every workspace",
				example: "git flowt workspace setup --dry-run",
			},
		},
	}
}

func defineWorkspaceAdd(f *flagSet) action {
	var w workspace.Workspace
	f.text(&w.Name, "name", "its `NAME`, by default its folder's")
	f.list(&w.Aliases, "alias", "another `NAME` for it")
	return func(s *session, args []string) error {
		dir := cmp.Or(optional(args), ".")
		if err := workspace.RequireFolder(dir); err != nil {
			return err
		}
		repo, err := git.Open(s.ctx, dir)
		if err != nil {
			return err
		}
		defer repo.Close()
		w.Path = workspace.PathOf(repo)
		return s.changeRegistry("Registered", func(r *workspace.Registry) (workspace.Workspace, error) { return r.Add(w) })
	}
}

func defineWorkspaceRemove(*flagSet) action {
	return func(s *session, args []string) error {
		return s.changeRegistry("Forgot", func(r *workspace.Registry) (workspace.Workspace, error) { return r.Remove(args[0]) })
	}
}

func (s *session) changeRegistry(verb string, change func(*workspace.Registry) (workspace.Workspace, error)) error {
	var w workspace.Workspace
	err := workspace.Update(func(r *workspace.Registry) (err error) {
		w, err = change(r)
		return err
	})
	if err != nil {
		return err
	}
	return s.print(render.WorkspaceOf(w), func(p *render.Printer) { p.Line("%s %s, at %s", verb, render.Bold.Of(w.Name), w.Path) })
}

func defineWorkspaceList(*flagSet) action {
	return func(s *session, _ []string) error {
		registry, err := workspace.Load()
		if err != nil {
			return err
		}
		list := render.WorkspacesOf(registry)
		return s.print(list, func(p *render.Printer) {
			if p.Workspaces(list); len(list) == 0 {
				p.Note("No workspace is registered.")
				p.Next(fillRegistryHint)
			}
		})
	}
}

const fillRegistryHint = "git flowt workspace add, or: git flowt workspace scan DIR --apply"

func defineWorkspaceScan(f *flagSet) action {
	var apply bool
	f.toggle(&apply, "apply", "register them")
	return func(s *session, args []string) error {
		paths, err := workspace.Scan(args[0], s.warn)
		if err != nil {
			return err
		}
		var found workspace.Registry
		if apply {
			err = workspace.Update(func(r *workspace.Registry) error {
				found = r.Fill(paths, s.warn)
				return nil
			})
		} else if found, err = workspace.Load(); err == nil {
			found = found.Fill(paths, s.warn)
		}
		if err != nil {
			return err
		}
		list := render.WorkspacesOf(found)
		return s.print(list, func(p *render.Printer) {
			switch p.Workspaces(list); {
			case len(list) == 0:
				p.Note("No repository there is new.")
			case apply:
				p.Passed("Registered " + usertext.Count(len(list), "workspace") + ".")
			default:
				p.Next("git flowt workspace scan " + usertext.Quote(args[0]) + " --apply")
			}
		})
	}
}
