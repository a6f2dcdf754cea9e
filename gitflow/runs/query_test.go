package runs

import (
	"database/sql"
	"strings"
	"testing"
	"time"
)

func TestPeriodHoldsItsStartButNotItsEnd(t *testing.T) {
	db := scratch(t)
	day := Period{From: noon, To: noon.Add(23 * time.Hour)}
	for _, at := range []time.Time{day.From.Add(-time.Millisecond), day.From, day.To.Add(-time.Millisecond), day.To} {
		run := &Run{StartedAt: at, EndedAt: at.Add(1500 * time.Millisecond)}
		must(db.Begin(t.Context(), run))
		must(0, Refuse(db.path, Origin{Source: "elsewhere"}, Refusal{At: at, Rule: "ticket"}))
		must(0, db.End(t.Context(), run))
	}
	if s := must(db.Summarise(t.Context(), Filter{Period: day})); s.Runs != 2 || s.Seconds != 3 || s.Refusals["ticket"] != 2 {
		t.Errorf("summary: %+v", s)
	}
	pruned := must(db.Prune(t.Context(), Filter{Period: day}, false))
	if left := must(db.List(t.Context(), Filter{})); pruned != (Pruned{Runs: 2, Refusals: 2}) || len(left) != 2 || left[0].ID != 4 || left[1].ID != 1 {
		t.Errorf("pruned %+v, left %v", pruned, left)
	}
}

// An index that gives the rows in order is what keeps the time flat as runs pile up.
func TestQueriesNeitherScanNorSort(t *testing.T) {
	db := scratch(t)
	check := func(query string, args []any) {
		must(0, db.each(t.Context(), func(rows *sql.Rows) error {
			var id, parent, unused int
			var step string
			err := rows.Scan(&id, &parent, &unused, &step)
			if !strings.Contains(step, " USING ") {
				t.Errorf("%s: %s", query, step)
			}
			return err
		}, "EXPLAIN QUERY PLAN "+query, args...))
	}
	check("SELECT id "+lastOfConversation, []any{"c"})
	for _, f := range []Filter{
		{Limit: 1}, {ID: 1}, {Period: Period{From: noon}}, {Status: Failed}, {Source: "codex", Period: Period{To: noon}}, {Ticket: "7b20d5f31c2a"},
	} {
		check(f.runs(runColumns, newest))
	}
}
