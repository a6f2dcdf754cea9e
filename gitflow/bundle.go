package gitflow

import (
	"context"
	"strconv"
	"strings"
	"time"

	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/module"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
)

// BundleRequest names a bundle and the piece of work that it is for.
type BundleRequest struct {
	Name  string
	Code  string // the key of the tree's top ticket, and the start of the others'
	Title string // of the top ticket, in place of the bundle's own
}

// tree is a bundle under a code: the tickets that it comes to, the top one first.
type tree struct {
	bundle  *module.Bundle
	modules module.Set
	nodes   []*node
}

type node struct {
	activity module.Activity
	fields   *ticket.Fields
	seed     *ticket.Event
	note     string
	filed    *ticket.Ticket // nil until it is
}

func (n *node) id() string { return n.note[:ticket.IDLength] }

// blank is its ticket before any event. Nothing outside the tree holds up a new one.
func (n *node) blank() *ticket.Ticket {
	t := ticket.Blank(n.note)
	t.Ready = true
	return t
}

// grow works out a bundle's tickets without reading or writing any.
func (f *Flow) grow(r BundleRequest) (*tree, error) {
	if err := module.CheckName("code", r.Code); err != nil {
		return nil, fault.From(err).Try("name the work with --code, such as --code PAY-12")
	}
	project, err := f.Project()
	if err != nil {
		return nil, err
	}
	t := new(tree)
	if t.modules, err = f.Shelf().Load(); err != nil {
		return nil, err
	}
	if t.bundle, err = t.modules.Bundle(r.Name); err != nil {
		return nil, err
	}
	fields, err := t.bundle.Fields(r.Code, r.Title)
	if err != nil {
		return nil, err
	}
	top := f.sow(t.bundle, project.Dir, fields)
	t.nodes = []*node{top}
	ids := map[string]string{}
	for _, activity := range t.bundle.Activities() {
		if fields, err = activity.Fields(r.Code, project.Dir); err != nil {
			return nil, err
		}
		n := f.sow(t.bundle, project.Dir, fields)
		n.activity, fields.Parent, ids[activity.ID] = activity, new(top.id()), n.id()
		t.nodes = append(t.nodes, n)
	}
	for _, n := range t.nodes {
		for _, needed := range n.activity.Needs {
			n.fields.Block = append(n.fields.Block, ids[needed])
		}
	}
	return t, nil
}

// sow gives a ticket a first event that has no time, author or nonce. A
// ticket's id is the hash of that event, so clones that apply one bundle under
// one code file the same tickets, and those merge.
func (f *Flow) sow(bundle *module.Bundle, project string, fields *ticket.Fields) *node {
	if project != "" {
		fields.Project = &project
	}
	key := strings.ToLower(*fields.Key)
	seed := &ticket.Event{Version: ticket.FormatVersion, ID: ticket.Digest(bundle.Name, key), Clock: 1, Op: ticket.OpCreate, Fields: &ticket.Fields{}}
	return &node{fields: fields, seed: seed, note: f.Repo.BlobID(seed.Line())}
}

// findFiled notes which of the tree's tickets exist, and refuses to give the
// others a key that is taken.
func (f *Flow) findFiled(ctx context.Context, t *tree) error {
	notes := make([]string, len(t.nodes))
	for i, n := range t.nodes {
		notes[i] = n.note
	}
	found, err := f.Store.Find(ctx, Query{IDs: notes, Order: AnyOrder})
	if err != nil {
		return err
	}
	filed := make(map[string]*ticket.Ticket, len(found))
	for _, one := range found {
		filed[one.Note] = one
	}
	keys := []string{}
	for _, n := range t.nodes {
		if n.filed = filed[n.note]; n.filed == nil {
			keys = append(keys, *n.fields.Key)
		}
	}
	other, err := f.first(ctx, Query{Keys: keys})
	if other != nil {
		return fault.New("duplicate-key", "ticket %s already has the key %s", other.Short, other.Key).Try("choose another --code")
	}
	return err
}

// ApplyBundle files, in one write, those of a bundle's tickets that are not there yet.
func (f *Flow) ApplyBundle(ctx context.Context, r BundleRequest) (progress Progress, filed int, err error) {
	t, err := f.grow(r)
	if err != nil {
		return progress, 0, err
	}
	if err := t.modules.Require("bundle "+t.bundle.Name, t.bundle.Requires); err != nil {
		return progress, 0, err
	}
	top := t.nodes[0]
	var planted []*ticket.Ticket
	err = f.write(ctx, func(w *writer) error {
		if err := f.findFiled(ctx, t); err != nil {
			return err
		}
		planted = nil
		stamped := f.stamp(&ticket.Event{Op: ticket.OpCreate}, top.seed.Clock)
		for _, n := range t.nodes {
			if n.filed != nil {
				continue
			}
			if top.filed != nil && top.filed.Finished() {
				return alreadyClosed(top.filed)
			}
			planted = append(planted, w.plant(n, *stamped, len(planted)))
		}
		return nil
	})
	if err != nil {
		return progress, 0, err
	}
	if len(planted) < len(t.nodes) {
		progress, err = f.BundleStatus(ctx, top.note)
		return progress, len(planted), err
	}
	// A tree that is all new need not be read back.
	progress = Progress{Bundle: t.bundle.Name, Code: r.Code, Ticket: top.id()}
	f.tally(&progress, planted[1:], "")
	return progress, len(planted), nil
}

// plant files the nth ticket of a tree. Of the events that create a ticket, the
// first that has a time counts. Theirs share the start of their ids, so the same
// clone's come first on every ticket, and their times keep the bundle's order.
func (w *writer) plant(n *node, created ticket.Event, nth int) *ticket.Ticket {
	created.ID += "-" + strconv.Itoa(nth)
	created.At, created.Fields = created.At.Add(time.Duration(nth)*time.Microsecond), n.fields
	w.batch.Created[n.note] = n.seed.Line()
	t := n.blank()
	w.add(t, &created)
	return t
}
