package gitflow

import (
	"bytes"
	"cmp"
	"context"
	"slices"

	"github.com/git-flowt/git-flowt/gitflow/importer"
	"github.com/git-flowt/git-flowt/gitflow/usertext"
)

// importStep bounds how many stored notes an import holds at once.
const importStep = 2000

// ImportOptions say how an import runs.
type ImportOptions struct {
	DryRun   bool
	Progress importer.Progress
}

// Imported is what an import did or, in a dry run, would do.
type Imported struct {
	Source                      string
	DryRun                      bool
	Created, Updated, Unchanged int
	importer.Report
}

func (i *Imported) count(isNew, changed bool) {
	switch {
	case isNew:
		i.Created++
	case changed:
		i.Updated++
	default:
		i.Unchanged++
	}
}

// runImport stores the lines that gather makes, in one write. They are made
// beforehand, so that other writers do not wait for that: an import has no gate,
// and its lines merge with theirs as another clone's would.
func (f *Flow) runImport(ctx context.Context, source string, options ImportOptions, gather func(*writer, *Imported) error) (Imported, error) {
	result, gathered := Imported{Source: source, DryRun: options.DryRun}, f.newWriter()
	f.warnIfNeverFetched()
	if err := cmp.Or(gather(gathered, &result), gathered.err); err != nil || options.DryRun || result.Created+result.Updated == 0 {
		return result, err
	}
	return result, f.write(ctx, func(w *writer) error {
		w.batch, w.ops = gathered.batch, []string{"import"}
		w.subject = usertext.Count(result.Created+result.Updated, "ticket") + " from " + source
		return nil
	})
}

// Import files another tracker's records, all or nothing, and uses them up.
// Their events are made from the input alone, so a second import, here or in
// another clone, makes the same lines and adds nothing.
func (f *Flow) Import(ctx context.Context, in *importer.Input, options ImportOptions) (Imported, error) {
	return f.runImport(ctx, in.Source, options, func(w *writer, result *Imported) error {
		result.Report = in.Report
		entries, err := f.identify(ctx, in, result)
		if in.Records = nil; err != nil {
			return err
		}
		return inSteps(entries, options, func(some []*incoming) error {
			keys := make([]string, len(some))
			for i, e := range some {
				keys[i] = e.note
			}
			stored, err := f.Store.Notes(ctx, keys...)
			for _, e := range some {
				w.bring(e, stored[e.note], result)
			}
			return err
		})
	})
}

// inSteps works through a list and lets go of each part once it is done, so
// that the input and the lines made of it are never both in memory.
func inSteps[T any](items []T, options ImportOptions, step func([]T) error) error {
	var done int
	for some := range slices.Chunk(items, importStep) {
		if err := step(some); err != nil {
			return err
		}
		clear(some)
		if done += len(some); options.Progress != nil {
			options.Progress("Importing tickets", done, len(items))
		}
	}
	return nil
}

// seal makes a new note of the lines added under a key. Its first version and
// the whole share their bytes, which halves what a large import holds.
func (w *writer) seal(key string) {
	note := bytes.Clone(w.batch.Added[key])
	w.batch.Created[key], w.batch.Added[key] = note[:bytes.IndexByte(note, '\n')+1], note
}
