package gitflow

import (
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/git-flowt/git-flowt/gitflow/importer"
)

func TestImportLeavesNoCycleAndDropsNothingElse(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		ids := []string{"0", "1", "2", "3", "4", "5", "6"}
		byID := map[string]*incoming{}
		var entries []*incoming
		for i, id := range ids {
			byID[id] = &incoming{
				Record:   &importer.Record{Key: strconv.Itoa(i)},
				parent:   rapid.SampledFrom(append([]string{"", "", "", ""}, ids...)).Draw(t, "parent"),
				blockers: rapid.SliceOfNDistinct(rapid.SampledFrom(append([]string{"elsewhere"}, ids...)), 0, 2, rapid.ID).Draw(t, "blockers"),
			}
			entries = append(entries, byID[id])
		}
		// Tickets can all be finished, in some order, only if there is no cycle.
		finishable := func() bool {
			left := slices.Clone(ids)
			for range ids {
				waiting := slices.Clone(left)
				left = slices.DeleteFunc(left, func(id string) bool {
					return !slices.ContainsFunc(waiting, func(other string) bool { return byID[other].parent == id || slices.Contains(byID[id].blockers, other) })
				})
			}
			return len(left) == 0
		}
		sound := finishable()
		var result Imported
		if breakCycles(entries, byID, &result); !finishable() {
			t.Fatal("a cycle is left")
		}
		if sound != (len(result.Unmapped) == 0) {
			t.Fatalf("without a cycle: %v; report: %v", sound, result.Unmapped)
		}
	})
}
