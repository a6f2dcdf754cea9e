package render

import (
	"slices"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
	"github.com/git-flowt/git-flowt/gitflow/workspace"
)

// Workspace is a registered repository.
type Workspace struct {
	workspace.Workspace
	Vanished bool `json:"vanished"`
}

// WorkspaceOf describes a workspace as it now stands.
func WorkspaceOf(w workspace.Workspace) Workspace {
	w.Aliases = Array(w.Aliases)
	return Workspace{w, w.Check() != nil}
}

// WorkspacesOf is WorkspaceOf for each.
func WorkspacesOf(registry workspace.Registry) []Workspace {
	list := make([]Workspace, len(registry))
	for i, w := range registry {
		list[i] = WorkspaceOf(w)
	}
	return list
}

// Workspaces prints a workspace a line.
func (p *Printer) Workspaces(list []Workspace) {
	var rows [][]Styled
	for _, w := range list {
		remark := Dim.Of(strings.Join(w.Aliases, ", "))
		if w.Vanished {
			remark = Red.Of("vanished")
		}
		rows = append(rows, []Styled{Bold.Of(w.Name), Plain.Of(w.Path), remark})
	}
	p.Table(slices.Values(rows))
}

// Placed is a ticket in a list that spans workspaces.
type Placed struct {
	Workspace string `json:"workspace"`
	Listed
}

// PlacedRow returns its cells.
func PlacedRow(workspace string, t *ticket.Ticket) []Styled {
	return append([]Styled{Bold.Of(workspace)}, Row(t)...)
}

// Refreshed is what `workspace setup` did in one workspace.
type Refreshed struct {
	Workspace string       `json:"workspace"`
	Adapters  []string     `json:"adapters"`
	Changes   []FileChange `json:"changes"`
	Error     *fault.Error `json:"error,omitempty"`
}

// Refreshed prints each workspace with its changes.
func (p *Printer) Refreshed(report []Refreshed, dryRun bool) {
	for _, r := range report {
		name := Bold.Of(r.Workspace)
		switch {
		case r.Error != nil:
			p.Line("%s: %s", name, Red.Of(r.Error.Message))
			p.Next(r.Error.Hint)
		case len(r.Adapters) == 0:
			p.Line("%s: no adapter is installed", name)
		case len(r.Changes) == 0:
			p.Line("%s: %s, up to date", name, strings.Join(r.Adapters, ", "))
		default:
			p.Line("%s: %s", name, strings.Join(r.Adapters, ", "))
		}
		p.FileChanges(r.Changes, dryRun)
	}
}
