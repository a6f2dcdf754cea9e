package gitflow

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/module"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
	"github.com/git-flowt/git-flowt/gitflow/usertext"
)

// Progress is how far a bundle has come or, in a dry run, where it would stand.
type Progress struct {
	Bundle string   `json:"bundle"`
	Code   string   `json:"code"`
	Ticket string   `json:"ticket"` // the top one; "" until it is filed
	Closed bool     `json:"closed"`
	Stages []*Stage `json:"stages"`
}

// Stage is the activities of one stage.
type Stage struct {
	Name     string `json:"name"`
	Finished int    `json:"finished"`
	Items    []Item `json:"items"`
}

// Item is one activity.
type Item struct {
	Key     string   `json:"key"`
	Ticket  string   `json:"ticket"` // "" until it is filed
	Title   string   `json:"title"`
	Role    string   `json:"role"`
	State   string   `json:"state"` // Ready, Blocked, Active or the ticket's resolution
	Reason  string   `json:"reason"`
	Outputs []Output `json:"outputs"`
}

// The states of an unfinished Item.
const (
	Ready   = "ready"
	Blocked = "blocked"
	Active  = "active"
)

// Output is a file that an activity should leave in the working tree.
type Output struct {
	Path    string `json:"path"`
	Present bool   `json:"present"`
}

// PlanBundle is a dry run of ApplyBundle. Without a code it shows the bundle as such.
func (f *Flow) PlanBundle(ctx context.Context, r BundleRequest) (Progress, error) {
	named := r.Code != ""
	r.Code = cmp.Or(r.Code, "CODE")
	t, err := f.grow(r)
	if err == nil && named {
		err = f.findFiled(ctx, t)
	}
	if err != nil {
		return Progress{}, err
	}
	progress := Progress{Bundle: t.bundle.Name, Code: r.Code}
	var tickets []*ticket.Ticket
	if top := t.nodes[0].filed; top != nil {
		progress.Ticket, progress.Closed = top.ID, top.Finished()
		if tickets, err = f.children(ctx, top); err != nil {
			return progress, err
		}
	}
	for _, n := range t.nodes[1:] {
		if n.filed == nil {
			draft := n.blank()
			draft.Apply(&ticket.Event{Op: ticket.OpCreate, Fields: n.fields})
			tickets = append(tickets, draft)
		}
	}
	f.tally(&progress, tickets, t.modules.Lacks(t.bundle.Requires))
	return progress, nil
}

// BundleStatus returns the progress of the bundle that was applied under a code.
// It reads the tickets alone, so it counts those added since and outlives the module.
func (f *Flow) BundleStatus(ctx context.Context, code string) (Progress, error) {
	top, err := f.Resolve(ctx, code)
	if err != nil {
		return Progress{}, err
	}
	progress := Progress{Bundle: labelled(top, module.BundleLabel), Code: cmp.Or(top.Key, top.Short), Ticket: top.ID, Closed: top.Finished()}
	if progress.Bundle == "" {
		return progress, fault.New(NotFound, "%s is not the code of a bundle", progress.Code).Try("git flowt show %s", top.Short)
	}
	tickets, err := f.children(ctx, top)
	f.tally(&progress, tickets, "")
	return progress, err
}

// children returns them whole, in the order in which they were filed.
func (f *Flow) children(ctx context.Context, parent *ticket.Ticket) ([]*ticket.Ticket, error) {
	tickets, err := f.Store.Find(ctx, Query{Parent: parent.ID, Detail: true, Order: AnyOrder})
	slices.SortFunc(tickets, func(a, b *ticket.Ticket) int {
		return cmp.Or(a.CreatedAt.Compare(b.CreatedAt), cmp.Compare(a.ID, b.ID))
	})
	return tickets, err
}

func labelled(t *ticket.Ticket, prefix string) string {
	for _, label := range t.Labels {
		if value, ok := strings.CutPrefix(label, prefix); ok {
			return value
		}
	}
	return ""
}

// tally sorts tickets into stages. Those not filed yet have no time, and are
// all blocked while the bundle lacks a module.
func (f *Flow) tally(progress *Progress, tickets []*ticket.Ticket, lacking string) {
	unfinished := map[string]string{}
	for _, t := range tickets {
		if !t.Finished() {
			unfinished[t.ID] = cmp.Or(t.Key, t.Short)
		}
	}
	progress.Stages = []*Stage{}
	stages := map[string]*Stage{}
	for _, t := range tickets {
		name := cmp.Or(labelled(t, module.StageLabel), "other")
		if stages[name] == nil {
			stages[name] = &Stage{Name: name}
			progress.Stages = append(progress.Stages, stages[name])
		}
		item := Item{Key: t.Key, Title: t.Title, Role: t.Role, Outputs: []Output{}}
		if item.State, item.Reason = stateOf(t, unfinished); !t.CreatedAt.IsZero() {
			item.Ticket = t.ID
		} else if lacking != "" {
			item.State, item.Reason = Blocked, lacking
		}
		for _, path := range t.Outputs {
			item.Outputs = append(item.Outputs, Output{path, filepath.IsLocal(path) && exists(f.Repo.Path(path))})
		}
		if t.Finished() {
			stages[name].Finished++
		}
		stages[name].Items = append(stages[name].Items, item)
	}
}

func stateOf(t *ticket.Ticket, unfinished map[string]string) (state, reason string) {
	var awaited []string
	for _, id := range t.BlockedBy {
		if name, ok := unfinished[id]; ok {
			awaited = append(awaited, name)
		}
	}
	switch {
	case t.Finished():
		return string(t.Resolution), ""
	case t.Holder() != nil:
		return Active, "held by " + t.Holder().String()
	case len(awaited) > 0:
		return Blocked, "waits for " + usertext.Some(awaited)
	case !t.Ready:
		return Blocked, "waits for tickets outside the bundle"
	}
	return Ready, ""
}
