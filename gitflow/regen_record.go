package gitflow

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/git-flowt/git-flowt/gitflow/ticket"
)

// recordRegenerations keeps what generators wrote on a ticket or, with none, in this worktree.
func (f *Flow) recordRegenerations(ctx context.Context, owner *ticket.Ticket, records ...ticket.Regeneration) error {
	if owner == nil {
		const most = 20
		all := f.looseRegenerations()
		all = append(all, unrecorded(all, records)...)
		encoded, _ := json.Marshal(all[max(0, len(all)-most):])
		return cmp.Or(os.MkdirAll(filepath.Dir(f.looseFile()), 0o777), os.WriteFile(f.looseFile(), encoded, 0o666))
	}
	return f.write(ctx, func(w *writer) error {
		t, err := f.Resolve(ctx, owner.ID)
		if err != nil {
			return err
		}
		for _, record := range unrecorded(t.Regenerations, records) {
			w.record(t, &ticket.Event{Op: ticket.OpRegen, Regen: &record})
		}
		return nil
	})
}

func unrecorded(known, records ticket.Regenerations) ticket.Regenerations {
	return slices.DeleteFunc(slices.Clone(records), func(record ticket.Regeneration) bool {
		return record.Proof == "" && len(record.Blobs) == 0 || slices.ContainsFunc(known, func(r ticket.Regeneration) bool {
			return r.Proof == record.Proof && maps.Equal(r.Blobs, record.Blobs) && maps.Equal(r.Beside, record.Beside)
		})
	})
}

func (f *Flow) looseFile() string { return filepath.Join(f.Repo.GitDir, StateDir, "regenerated") }

// looseRegenerations returns the latest that were made with no ticket.
func (f *Flow) looseRegenerations() (records ticket.Regenerations) {
	if encoded, err := os.ReadFile(f.looseFile()); err == nil {
		_ = json.Unmarshal(encoded, &records) // without them, a generator has to run again
	}
	return records
}
