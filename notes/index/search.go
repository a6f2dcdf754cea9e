package index

import (
	"context"
	"database/sql"
	"slices"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
	"github.com/git-flowt/git-flowt/gitflow/words"
)

// The search table is filled by the first search after a change, so that no
// write pays for it. It has the tickets up to searched.n, but for the retired.
const searchSchema = `
CREATE VIRTUAL TABLE IF NOT EXISTS search USING fts5(title, gist, prose, content='', contentless_delete=1, tokenize='porter ascii');
DELETE FROM search WHERE rowid IN (SELECT place FROM retired);`

// place is a ticket's row in the search table: the day of its last change, then
// its number. So the table yields the most recent matches without a sort.
const (
	place    = `(max(updated, 0) / 86400000000 << 32 | n)`
	numberIn = ` & 0xffffffff`
)

// crowd is how many matches of one tier are still scored when only the best few
// are wanted. Words that so many tickets share say little, so the most recent
// come first, and a search for a common word stays quick.
const crowd = 500

// SearchIsBehind reports whether tickets have changed since the last UpdateSearch.
func (db *DB) SearchIsBehind(ctx context.Context) (behind bool, err error) {
	err = db.each(ctx, func(rows *sql.Rows) error { return rows.Scan(&behind) },
		"SELECT EXISTS (SELECT 1 FROM retired) OR (SELECT n FROM searched) IS NOT (SELECT ifnull(max(n), 0) FROM ticket)")
	return behind, err
}

// UpdateSearch brings the search table up to date. It needs the lock.
func (db *DB) UpdateSearch(ctx context.Context, progress func(done, total int)) error {
	if _, err := db.conn.ExecContext(ctx, searchSchema); err != nil {
		return wrap(err)
	}
	// Rows that come in their order are written in few segments.
	places, err := db.numbers(ctx, "SELECT "+place+` FROM ticket
		WHERE n > ifnull((SELECT n FROM searched), 0) OR n IN (SELECT place`+numberIn+" FROM retired) ORDER BY 1")
	if err != nil {
		return err
	}
	var done int
	for some := range slices.Chunk(places, manyRows) {
		tickets, err := db.at(ctx, some, true)
		if err != nil {
			return err
		}
		// One row a statement: after a statement of several, FTS5 writes out all that it has gathered.
		for i, t := range tickets {
			err := db.exec(ctx, "INSERT INTO search (rowid, title, gist, prose) VALUES (?, ?, ?, ?)",
				some[i], tokens(t.Title, t.Key, t.ID), tokens(t.Gist()...), tokens(t.Prose()...))
			if err != nil {
				return err
			}
		}
		done += len(some)
		progress(done, len(places))
	}
	_, err = db.conn.ExecContext(ctx, "DELETE FROM retired; REPLACE INTO searched (rowid, n) SELECT 1, ifnull(max(n), 0) FROM ticket")
	return wrap(err)
}

func tokens(texts ...string) string {
	var list []byte
	for _, text := range texts {
		list = words.Append(list, text)
	}
	return string(list)
}

// Search returns the tickets of a query that have every word of a text, best
// first: whole words in the title, then anywhere, then the beginnings of words.
func (db *DB) Search(ctx context.Context, text string, q gitflow.Query) ([]*ticket.Ticket, error) {
	var whole, begun []string
	for word := range strings.FieldsSeq(text) {
		if phrase := `"` + tokens(word) + `"`; phrase != `""` && !slices.Contains(whole, phrase) {
			whole, begun = append(whole, phrase), append(begun, phrase+"*")
		}
	}
	if len(whole) == 0 {
		return nil, nil
	}
	all := "(" + strings.Join(whole, " AND ") + ")"
	var best []int64
	for _, match := range []string{"title:" + all, all, strings.Join(begun, " AND ")} {
		if q.Limit > 0 && len(best) >= q.Limit {
			break
		}
		places, err := db.ranked(ctx, match, q)
		if err != nil {
			return nil, err
		}
		known := slices.Sorted(slices.Values(best))
		best = append(best, slices.DeleteFunc(places, func(place int64) bool {
			_, found := slices.BinarySearch(known, place)
			return found
		})...)
	}
	if q.Limit > 0 {
		best = best[:min(len(best), q.Limit)]
	}
	return db.at(ctx, best, q.Detail)
}

// at returns the tickets at some places, in that order.
func (db *DB) at(ctx context.Context, places []int64, detail bool) ([]*ticket.Ticket, error) {
	return db.tickets(ctx, "json_each(?) j CROSS JOIN ticket t ON t.n = j.value"+numberIn, gitflow.Query{Detail: detail}, list(places))
}

func (db *DB) ranked(ctx context.Context, match string, q gitflow.Query) ([]int64, error) {
	where, args := conditions(q)
	if where != everything {
		where = "EXISTS (SELECT 1 FROM ticket t WHERE t.n = search.rowid" + numberIn + " AND " + where + ")"
	}
	query, args := "SELECT rowid FROM search WHERE search MATCH ? AND "+where, append([]any{match}, args...)
	if q.Limit > 0 {
		recent, err := db.numbers(ctx, query+" ORDER BY rowid DESC"+limit(max(q.Limit, crowd)), args...)
		if err != nil || len(recent) <= 1 || len(recent) >= max(q.Limit, crowd) {
			return recent, err
		}
	}
	return db.numbers(ctx, query+" ORDER BY bm25(search, 8, 2, 1), rowid DESC", args...)
}

func (db *DB) numbers(ctx context.Context, query string, args ...any) (numbers []int64, err error) {
	err = db.each(ctx, func(rows *sql.Rows) error {
		numbers = append(numbers, 0)
		return rows.Scan(&numbers[len(numbers)-1])
	}, query, args...)
	return numbers, err
}
