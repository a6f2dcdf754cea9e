package runs

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"
)

// Filter picks runs, by when they started. A zero field does not narrow the choice.
type Filter struct {
	Period
	ID     int64
	Source string
	Status Status
	Ticket string // a whole id
	Limit  int
}

// OfRunsOnly reports whether the filter asks for something that only a run has.
func (f Filter) OfRunsOnly() bool { return f.ID != 0 || f.Status != "" || f.Limit > 0 }

// where is the filter as a condition on a table whose time is in the given column.
func (f Filter) where(at string) (string, []any) {
	conditions, args := []string{"true"}, []any{}
	add := func(given bool, condition string, arg any) {
		if given {
			conditions, args = append(conditions, condition), append(args, arg)
		}
	}
	add(!f.From.IsZero(), at+" >= ?", f.From.UnixMilli())
	add(!f.To.IsZero(), at+" < ?", f.To.UnixMilli())
	add(f.ID != 0, "id = ?", f.ID)
	add(f.Source != "", "source = ?", f.Source)
	add(f.Status != "", "status = ?", f.Status)
	add(f.Ticket != "", "ticket = ?", f.Ticket)
	return strings.Join(conditions, " AND "), args
}

// The ends from which a limit counts.
const (
	newest = "DESC"
	oldest = "ASC"
)

// runs selects columns of the runs that the filter picks.
func (f Filter) runs(columns, first string) (string, []any) {
	condition, args := f.where("started")
	query := fmt.Sprintf("SELECT %s FROM run WHERE %s ORDER BY started %s, id %[3]s", columns, condition, first)
	if f.Limit > 0 {
		return query + " LIMIT ?", append(args, f.Limit)
	}
	return query, args
}

// refusals is the condition for the refusals that the filter picks. Many have no run.
func (f Filter) refusals(first string) (string, []any) {
	if f.OfRunsOnly() {
		ids, args := f.runs("id", first)
		return "run IN (" + ids + ")", args
	}
	return f.where("at")
}

// List returns runs, newest first, without their logs and refusals.
func (db *DB) List(ctx context.Context, f Filter) ([]*Run, error) {
	list := []*Run{}
	query, args := f.runs(runColumns, newest)
	err := db.each(ctx, func(rows *sql.Rows) error {
		list = append(list, new(Run))
		return scanRun(rows.Scan, list[len(list)-1])
	}, query, args...)
	return list, err
}

// Summary is what some runs add up to.
type Summary struct {
	Period
	Runs     int            `json:"runs"`
	Seconds  float64        `json:"seconds"` // of those that ended
	Commits  int            `json:"commits"`
	ByStatus map[Status]int `json:"by_status"`
	BySource map[string]int `json:"by_source"`
	ByTicket map[string]int `json:"by_ticket"`
	Refusals map[string]int `json:"refusals"` // by rule
}

// Summarise adds up the runs and refusals that the filter picks.
func (db *DB) Summarise(ctx context.Context, f Filter) (Summary, error) {
	s := Summary{
		Period: f.Period, ByStatus: map[Status]int{Running: 0, Succeeded: 0, Failed: 0},
		BySource: map[string]int{}, ByTicket: map[string]int{}, Refusals: map[string]int{},
	}
	var milliseconds int64
	query, args := f.runs("status, source, ticket, commits, coalesce(max(ended - started, 0), 0)", newest)
	err := db.each(ctx, func(rows *sql.Rows) error {
		var status, source, ticket, commits string
		var length int64
		err := rows.Scan(&status, &source, &ticket, &commits, &length)
		s.Runs, s.Commits, milliseconds = s.Runs+1, s.Commits+len(strings.Fields(commits)), milliseconds+length
		s.ByStatus[Status(status)]++
		s.BySource[source]++
		s.ByTicket[ticket]++
		return err
	}, query, args...)
	if err != nil {
		return s, err
	}
	delete(s.ByTicket, "")
	s.Seconds = float64(milliseconds) / 1000

	condition, args := f.refusals(newest)
	return s, db.each(ctx, func(rows *sql.Rows) error {
		var rule string
		var count int
		err := rows.Scan(&rule, &count)
		s.Refusals[rule] = count
		return err
	}, "SELECT rule, count(*) FROM refusal WHERE "+condition+" GROUP BY rule", args...)
}

// Pruned is how much was deleted.
type Pruned struct {
	Runs     int64 `json:"runs"`
	Refusals int64 `json:"refusals"`
	DryRun   bool  `json:"dry_run"`
}

// Prune deletes the runs that the filter picks, oldest first, with their refusals
// and the others that it picks.
func (db *DB) Prune(ctx context.Context, f Filter, dryRun bool) (Pruned, error) {
	ids, args := f.runs("id", oldest)
	others, otherArgs := f.refusals(oldest)
	pruned := Pruned{DryRun: dryRun}
	err := db.write(ctx, func(tx *sql.Tx) error {
		for _, table := range []struct {
			rows  string
			args  []any
			count *int64
		}{
			{"FROM refusal WHERE run IN (" + ids + ") OR run IS NULL AND " + others, slices.Concat(args, otherArgs), &pruned.Refusals},
			{"FROM run WHERE id IN (" + ids + ")", args, &pruned.Runs},
		} {
			err := tx.QueryRowContext(ctx, "SELECT count(*) "+table.rows, table.args...).Scan(table.count)
			if err == nil && !dryRun {
				_, err = tx.ExecContext(ctx, "DELETE "+table.rows, table.args...)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
	return pruned, err
}
