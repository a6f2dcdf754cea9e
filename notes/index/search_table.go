package index

import (
	"cmp"
	"context"
	"database/sql"
	"slices"

	"github.com/git-flowt/git-flowt/gitflow/ticket"
	"github.com/git-flowt/git-flowt/gitflow/words"
)

// The search table is filled by the first search after a change, so that no
// write pays for it. It has the tickets up to searched.n, but for the retired.
const searchSchema = `
CREATE VIRTUAL TABLE IF NOT EXISTS search USING fts5(marked, title, gist, prose,
	content='', contentless_delete=1, tokenize="ascii tokenchars '` + words.Marks + `'");
INSERT INTO search (search, rank) VALUES ('hashsize', 4194304), ('automerge', 8);`

// score weighs those columns.
const score = "bm25(search, 8, 8, 2, 1)"

func searchColumns(t *ticket.Ticket) []any {
	title := []string{t.Title, t.Key, t.ID}
	return []any{words.Terms(words.TitleMark, title...), words.Terms("", title...), words.Terms("", t.Gist()...), words.Terms("", t.Prose()...)}
}

// place is a ticket's row in the search table: the day of its last change, then
// its number. So the table yields the most recent matches without a sort.
const (
	place    = `(max(updated, 0) / 86400000000 << 32 | n)`
	numberIn = ` & 0xffffffff`
)

// SearchIsBehind reports whether tickets have changed since the last UpdateSearch.
func (db *DB) SearchIsBehind(ctx context.Context) (behind bool, err error) {
	err = db.each(ctx, func(rows *sql.Rows) error { return rows.Scan(&behind) },
		"SELECT EXISTS (SELECT 1 FROM retired) OR (SELECT n FROM searched) IS NOT (SELECT ifnull(max(n), 0) FROM ticket)")
	return behind, err
}

// UpdateSearch brings the search table up to date. It needs the lock.
func (db *DB) UpdateSearch(ctx context.Context, progress func(done, total int)) error {
	searched, err := db.numbers(ctx, "SELECT n FROM searched")
	if err != nil {
		return err
	}
	begin := "DELETE FROM search WHERE rowid IN (SELECT place FROM retired); DELETE FROM retired"
	end := "REPLACE INTO searched (rowid, n) SELECT 1, ifnull(max(n), 0) FROM ticket;"
	if len(searched) == 0 {
		// Every search looks into every segment, so a new table is left with one.
		begin, end = searchSchema, end+"INSERT INTO search (search) VALUES ('optimize')"
	}
	// Rows that come in their order are written in few segments.
	places, err := db.numbers(ctx, "SELECT "+place+` FROM ticket
		WHERE n > ifnull((SELECT n FROM searched), 0) OR n IN (SELECT place`+numberIn+" FROM retired) ORDER BY 1")
	if err := cmp.Or(err, db.expect(ctx, len(places))); err != nil {
		return err
	}
	if _, err := db.conn.ExecContext(ctx, begin); err != nil {
		return wrap(err)
	}
	var done int
	for some := range slices.Chunk(places, manyRows) {
		if err := db.addToSearch(ctx, some); err != nil {
			return err
		}
		done += len(some)
		progress(done, len(places))
	}
	_, err = db.conn.ExecContext(ctx, end)
	return wrap(err)
}

func (db *DB) addToSearch(ctx context.Context, places []int64) error {
	tickets, err := db.at(ctx, places, true)
	if err != nil {
		return err
	}
	rows := make(chan []any, len(tickets))
	go func() { // texts are cut into terms while earlier ones are stored
		defer close(rows)
		for i, t := range tickets {
			rows <- append(searchColumns(t), places[i])
		}
	}()
	// One row a statement: after a statement of several, FTS5 writes out all that it has gathered.
	for row := range rows {
		if err := db.exec(ctx, "INSERT INTO search (marked, title, gist, prose, rowid) VALUES (?, ?, ?, ?, ?)", row...); err != nil {
			return err
		}
	}
	return nil
}
