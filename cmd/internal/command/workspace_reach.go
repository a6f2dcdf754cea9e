package command

import (
	"cmp"
	"os"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/git-flowt/git-flowt/cmd/internal/render"
	"github.com/git-flowt/git-flowt/gitflow"
	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/git"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
	"github.com/git-flowt/git-flowt/gitflow/usertext"
	"github.com/git-flowt/git-flowt/gitflow/workspace"
	"github.com/git-flowt/git-flowt/notes"
)

// workspaceName is what status lines call the repository.
func (s *session) workspaceName() string {
	registry, _ := workspace.Load() // without one, the folder's name will do
	return registry.NameOf(s.flow.Repo)
}

// enterWorkspace changes to the top of a workspace, as -C would. A caller in
// one of its linked worktrees stays in that one, with its branch and ticket.
func (s *session) enterWorkspace(name string) error {
	registry, err := workspace.Load()
	if err != nil {
		return err
	}
	w, err := registry.Find(name)
	if err := cmp.Or(err, w.Check()); err != nil {
		return err
	}
	s.workspace = w
	if here, err := git.Open(s.ctx, "."); err == nil {
		defer here.Close()
		if workspace.PathOf(here) == w.Path {
			return os.Chdir(here.Root)
		}
	}
	return os.Chdir(w.Path)
}

// visit is what one workspace answered.
type visit[T any] struct {
	workspace.Workspace
	answer   T
	err      error
	warnings []string
}

// visitAll asks every workspace, several at a time.
func visitAll[T any](s *session, registry workspace.Registry, ask func(*gitflow.Flow, *notes.Store) (T, error)) []visit[T] {
	visits := make([]visit[T], len(registry))
	var group errgroup.Group
	group.SetLimit(2 * runtime.GOMAXPROCS(0)) // half the time goes in waiting for git
	for i, w := range registry {
		v := &visits[i]
		if v.Workspace, v.err = w, w.Check(); v.err != nil {
			continue
		}
		group.Go(func() error {
			flow, store, release, err := s.connect(s.ctx, w.Path)
			if v.err = err; err == nil {
				defer release()
				store.Progress, flow.Warn = nil, func(message string) { v.warnings = append(v.warnings, message) }
				v.answer, v.err = ask(flow, store)
			}
			return nil
		})
	}
	_ = group.Wait() // each visit keeps its own error
	return visits
}

// openOwner opens the one workspace that has a ticket, for a caller outside any
// repository. With no workspaces, it leaves that caller's error as it is.
func (s *session) openOwner(name string, outside error) error {
	registry, err := workspace.Load()
	if err != nil || len(registry) == 0 {
		return outside
	}
	var owners []string
	var path string
	for _, v := range visitAll(s, registry, func(flow *gitflow.Flow, _ *notes.Store) (*ticket.Ticket, error) { return flow.Resolve(s.ctx, name) }) {
		if v.err == nil || fault.Is(v.err, "ambiguous") {
			owners, path = append(owners, v.Name), v.Path
		} else if !fault.Is(v.err, gitflow.NotFound) {
			s.warnLeftOut(v.Name, v.err)
		}
	}
	switch len(owners) {
	case 0:
		return fault.New(git.NoRepository, "this is no repository, and no workspace has a ticket named %.80q", name).Try("add --workspace NAME")
	case 1:
		if err := os.Chdir(path); err != nil {
			return err
		}
		return s.open(".")
	}
	return fault.New("ambiguous", "%q names a ticket in several workspaces: %s", name, usertext.Some(owners)).
		Try("add --workspace %s", usertext.Quote(owners[0]))
}

func (s *session) warnLeftOut(workspace string, err error) {
	s.warn(workspace + " is left out: " + fault.From(err).Message)
}

func allWorkspacesFlag(f *flagSet, into *bool) {
	f.toggle(into, "all-workspaces", "look in every registered repository")
}

// finder lists one repository's tickets, best first. Several run at once.
type finder func(*gitflow.Flow, *notes.Store) ([]*ticket.Ticket, error)

// placed is a ticket, its workspace and its rank in that workspace's list.
type placed struct {
	*ticket.Ticket
	workspace string
	rank      int
}

// byRank interleaves the lists.
func byRank(a, b placed) int { return cmp.Compare(a.rank, b.rank) }

func byPriority(a, b placed) int {
	return cmp.Or(cmp.Compare(a.Priority, b.Priority), a.CreatedAt.Compare(b.CreatedAt))
}

// listEverywhere prints every workspace's tickets as one list. One that cannot
// be read is named and left out, unless none can.
func (s *session) listEverywhere(find finder, order func(a, b placed) int, limit int) error {
	if s.workspace.Name != "" {
		return fault.Usage("--workspace and --all-workspaces exclude each other")
	}
	registry, err := requireWorkspaces()
	if err != nil {
		return err
	}
	visits := visitAll(s, registry, find)
	if !slices.ContainsFunc(visits, func(v visit[[]*ticket.Ticket]) bool { return v.err == nil }) {
		return visits[0].err
	}
	var all []placed
	for _, v := range visits {
		if v.err != nil {
			s.warnLeftOut(v.Name, v.err)
			continue
		}
		for _, warning := range v.warnings {
			s.warn(v.Name + ": " + warning)
		}
		for rank, t := range v.answer {
			all = append(all, placed{t, v.Name, rank})
		}
	}
	slices.SortStableFunc(all, order)
	if limit > 0 && len(all) > limit {
		all = all[:limit]
	}
	list, rows := make([]render.Placed, len(all)), make([][]render.Styled, len(all))
	for i, one := range all {
		list[i] = render.Placed{Workspace: one.workspace, Listed: render.ListedOf(one.Ticket)}
		rows[i] = render.PlacedRow(one.workspace, one.Ticket)
	}
	return s.print(list, func(p *render.Printer) {
		if p.Table(slices.Values(rows)); len(rows) == 0 {
			p.Note("No tickets match.")
		}
	})
}

func requireWorkspaces() (workspace.Registry, error) {
	registry, err := workspace.Load()
	if err == nil && len(registry) == 0 {
		err = fault.New(gitflow.NotFound, "no workspace is registered").Try(fillRegistryHint)
	}
	return registry, err
}
