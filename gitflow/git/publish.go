package git

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow/shell"
)

// RefUpdate moves a ref only if it still has the value Old; "" means absent.
type RefUpdate struct{ Name, Old, New string }

// Publisher stores one pack and moves refs to it.
type Publisher struct{ unpack, index, update *process }

// NewPublisher starts nothing yet. The caller must Close it.
func (r *Repo) NewPublisher(ctx context.Context) *Publisher {
	return &Publisher{
		unpack: r.Command("unpack-objects", "-q").standBy(ctx),
		index:  r.Command("index-pack", "--stdin").standBy(ctx),
		// In a process group of its own it outlives a kill of ours, sees its input end and drops its locks.
		update: r.Command("update-ref", "--stdin").standBy(context.WithoutCancel(ctx), shell.Isolate),
	}
}

// Warm has git start up while the caller fills a pack, which it expects to be small.
func (p *Publisher) Warm() { p.unpack.warm() }

// Close ends whatever was started and not used.
func (p *Publisher) Close() {
	p.unpack.dismiss()
	p.update.dismiss()
}

// Publish stores a pack, then moves refs in one compare-and-swap transaction.
func (p *Publisher) Publish(pack *Pack, updates ...RefUpdate) error {
	p.update.warm()
	store, kept := p.unpack, len(pack.objects) >= unpackLimit
	if kept {
		store = p.index
	}
	if len(pack.objects) > 0 {
		err := store.send(func(to io.Writer) { pack.send(to, kept && pack.size >= largePack) })
		if pack.objects, pack.added = nil, nil; err != nil { // a large import needs the memory back
			return err
		}
	}
	return p.update.send(func(to io.Writer) {
		script := []byte("start\n")
		for _, u := range updates {
			script = fmt.Appendf(script, "update %s %s %s\n", u.Name, u.New, cmp.Or(u.Old, strings.Repeat("0", len(u.New))))
		}
		_, _ = to.Write(append(script, "commit\n"...))
	})
}
