package gitflow

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/pattern"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
)

// fromTop stands for the caller's folder where even wildcards and anchored
// paths are relative to the top of the repository.
const fromTop = "/"

// understand turns fields as typed in the folder cwd into fields as stored, and
// refuses those that the ticket t cannot take.
func (f *Flow) understand(ctx context.Context, t *ticket.Ticket, fields ticket.Fields, cwd string) (*ticket.Fields, error) {
	if err := fields.Clean(); err != nil {
		return nil, err
	}
	if err := fields.Lint(); err != nil {
		return nil, err
	}
	var err error
	if fields.Boundary != nil {
		boundary, err := f.anchor(*fields.Boundary, t.Project, cwd)
		if err != nil {
			return nil, err
		}
		fields.Boundary = &boundary
	}
	if fields.AddBoundary, err = f.anchor(fields.AddBoundary, t.Project, cwd); err != nil {
		return nil, err
	}
	if fields.Key != nil && *fields.Key != "" {
		if other, err := f.first(ctx, Query{Keys: []string{*fields.Key}}); err != nil {
			return nil, err
		} else if other != nil && other.ID != t.ID {
			return nil, fault.New("duplicate-key", "ticket %s already has the key %s", other.Short, other.Key).Try("git flowt show %s", other.Short)
		}
	}
	if fields.Parent != nil && *fields.Parent != "" {
		parent, err := f.ids(ctx, []string{*fields.Parent})
		if err != nil {
			return nil, err
		}
		fields.Parent = &parent[0]
	}
	if fields.Block, err = f.ids(ctx, fields.Block); err != nil {
		return nil, err
	}
	if fields.Unblock, err = f.ids(ctx, fields.Unblock); err != nil {
		return nil, err
	}
	return &fields, f.refuseCycle(ctx, t, &fields)
}

// anchor makes typed patterns relative to the top of the repository.
func (f *Flow) anchor(typed []string, project, cwd string) ([]string, error) {
	if cwd == fromTop {
		project, cwd = "", ""
	}
	anchored := make([]string, len(typed))
	for i, written := range typed {
		dir := project
		// Agents name files by their full paths.
		if filepath.IsAbs(written) {
			if name, inside := f.Repo.Relative(written); inside {
				written, dir = "/"+name, ""
			} else if top, _, _ := strings.Cut(written[1:], "/"); exists("/"+top) && !exists(f.Repo.Path(filepath.Join(project, top))) {
				return nil, fault.New("bad-pattern", "%s is outside the repository", written).Try("name a path inside it")
			}
		}
		var err error
		if anchored[i], err = pattern.Anchor(written, dir, cwd); err != nil {
			return nil, err
		}
	}
	return anchored, nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func (f *Flow) ids(ctx context.Context, names []string) ([]string, error) {
	var ids []string
	for _, name := range names {
		if name == "" {
			return nil, fault.Usage("a ticket's name is empty")
		}
		t, err := f.Resolve(ctx, name)
		if err != nil {
			return nil, err
		}
		ids = append(ids, t.ID)
	}
	return ids, nil
}

// refuseCycle keeps a ticket from waiting for itself. A ticket waits for its
// blockers, and a parent for its children.
func (f *Flow) refuseCycle(ctx context.Context, t *ticket.Ticket, fields *ticket.Fields) error {
	if len(fields.Block) == 0 && fields.Parent == nil {
		return nil
	}
	self, parent := cmp.Or(t.ID, "this ticket"), t.Parent
	if fields.Parent != nil {
		parent = *fields.Parent
	}
	blockers := slices.DeleteFunc(slices.Concat(t.BlockedBy, fields.Block), func(id string) bool { return slices.Contains(fields.Unblock, id) })

	// A search outwards from the ticket, remembering who waits for whom.
	waiter := map[string]string{}
	for queue := []string{self}; len(queue) > 0; queue = queue[1:] {
		id := queue[0]
		awaited, err := f.awaited(ctx, id, self, blockers)
		if err != nil {
			return err
		}
		if id == parent {
			awaited = append(awaited, self)
		}
		for _, next := range awaited {
			if next == self {
				path := []string{self}
				for at := id; at != self; at = waiter[at] {
					path = append(path, at)
				}
				slices.Reverse(path)
				return fault.Refuse("cycle", "there can be no cycle: %s waits for %s", self, strings.Join(path, ", which waits for ")).
					Try("git flowt edit ID --unblock ID")
			}
			if _, seen := waiter[next]; !seen {
				waiter[next], queue = id, append(queue, next)
			}
		}
	}
	return nil
}

// awaited lists a ticket's blockers and children. The ticket self is about to
// change, so its stored links are left out and its blockers are given.
func (f *Flow) awaited(ctx context.Context, id, self string, blockers []string) ([]string, error) {
	if id != self {
		t, err := f.first(ctx, Query{IDs: []string{id}})
		if t == nil {
			return nil, err
		}
		blockers = t.BlockedBy
	}
	children, err := f.Store.Find(ctx, Query{Parent: id})
	awaited := slices.Clone(blockers)
	for _, child := range children {
		if child.ID != self {
			awaited = append(awaited, child.ID)
		}
	}
	return awaited, err
}
