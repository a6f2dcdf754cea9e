package index

import (
	"database/sql"
	"strings"
	"testing"

	"github.com/git-flowt/git-flowt/gitflow"
)

// TestEverydayQueriesUseTheirIndex keeps them flat as tickets grow in number.
func TestEverydayQueriesUseTheirIndex(t *testing.T) {
	db, err := OpenPrivate(t.Context(), "")
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	if err := db.Reset(t.Context()); err != nil {
		t.Fatal(err)
	}
	some := []string{"a"}
	for want, queries := range map[string][]gitflow.Query{
		"ticket_queue":  {{Unfinished: true}, {Ready: true}, {Finished: true, Order: gitflow.LastClosed}},
		"ticket_key":    {{Keys: some}},
		"ticket_holder": {{HeldBy: some}, {HeldBy: some, Order: gitflow.LastClaimed}, {HeldBy: some, Unfinished: true}, {Held: true, Unfinished: true}},
		"ticket_branch": {{Branch: "b", HeldBy: some, Unfinished: true, Order: gitflow.LastClaimed}, {Branch: "b", HeldBy: some, Unfinished: true}, {Branch: "b", Finished: true, Order: gitflow.LastClosed}},
		"ticket_parent": {{Parent: "p"}, {Parent: "p", Unfinished: true}, {Parent: "p", Ready: true}},
		"PRIMARY KEY":   {{IDs: some}, {IDs: some, Ready: true}, {Commits: some}, {BlockedBy: "b", Ready: true}, {HandedOff: true}, {Delivered: true}},
	} {
		for _, q := range queries {
			from, args := selection(q)
			var plan []string
			err := db.each(t.Context(), func(rows *sql.Rows) error {
				var id, parent, unused int
				var step string
				err := rows.Scan(&id, &parent, &unused, &step)
				plan = append(plan, step)
				return err
			}, "EXPLAIN QUERY PLAN SELECT summary FROM "+from, args...)
			if err != nil || !strings.HasPrefix(plan[0], "SEARCH t") || !strings.Contains(plan[0], want) {
				t.Errorf("%+v: want %s, got %q, %v", q, want, plan, err)
			}
		}
	}
}
