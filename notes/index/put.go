package index

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow/ticket"
)

// The kinds of tag: the lists by which tickets are looked up.
const (
	labelTag   = "label"
	blockerTag = "blocker"
	commitTag  = "commit"
	lossTag    = "loss"
	// A mark sets apart the few tickets that some command looks for.
	markTag       = "mark"
	handedOffMark = "handed-off"
	deliveredMark = "delivered"
)

// manyRows is more than an everyday write changes.
const manyRows = 256

// Row is a ticket in the form that the index keeps. Making one takes no connection.
type Row struct {
	columns []any
	tags    [][2]string
}

// One row a statement: for a statement of several, SQLite journals each page that it touches.
const insertTicket = `INSERT INTO ticket
	(n, id, note, key, stage, kind, priority, role, project, parent, holder, branch, claimed, created, updated, closed, summary, detail)
	VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`

// RowOf encodes a ticket.
func RowOf(t *ticket.Ticket) Row {
	summary, _ := json.Marshal(&t.Summary)
	detail, _ := json.Marshal(&t.Detail)
	var holder any
	var closed int64
	claim := cmp.Or(t.Claim, &ticket.Claim{})
	if t.Finished() {
		closed = max(t.ClosedAt.UnixMicro(), 1)
	} else if t.Claim != nil {
		holder = strings.ToLower(claim.Holder.Email)
	}
	row := Row{columns: []any{
		nil, t.ID, t.Note, orNull(strings.ToLower(t.Key)), string(t.Stage), string(t.Kind), int64(t.Priority), strings.ToLower(t.Role), t.Project,
		orNull(t.Parent), holder, orNull(claim.Holder.Branch), claim.Clock, t.CreatedAt.UnixMicro(), t.UpdatedAt.UnixMicro(), closed, summary, detail,
	}}

	tag := func(kind, value string) { row.tags = append(row.tags, [2]string{kind, value}) }
	for _, label := range t.Labels {
		tag(labelTag, strings.ToLower(label))
	}
	for _, id := range t.BlockedBy {
		tag(blockerTag, id)
	}
	for _, commit := range t.Commits {
		tag(commitTag, commit.Hash)
	}
	for _, loss := range t.Losses {
		tag(lossTag, loss.Event)
	}
	if len(t.Handoffs) > 0 {
		tag(markTag, handedOffMark)
	}
	if t.Stage == ticket.Closed && len(t.Commits) > 0 {
		tag(markTag, deliveredMark)
	}
	return row
}

func orNull(text string) any {
	if text == "" {
		return nil
	}
	return text
}

// Delete takes out the tickets that some notes held, where they held one.
func (db *DB) Delete(ctx context.Context, notes ...string) error {
	places, err := db.numbers(ctx, `DELETE FROM ticket WHERE n IN
		(SELECT n FROM json_each(?) j CROSS JOIN ticket t ON t.id = substr(j.value, 1, 12) AND t.note = j.value) RETURNING `+place, list(notes))
	if err != nil || len(places) == 0 {
		return err
	}
	return cmp.Or(
		db.exec(ctx, "DELETE FROM tag WHERE n IN (SELECT value"+numberIn+" FROM json_each(?))", list(places)),
		db.exec(ctx, "REPLACE INTO retired SELECT value FROM json_each(?) WHERE value"+numberIn+" <= (SELECT n FROM searched)", list(places)))
}

// expect makes room for a change of many rows. They touch every page of the
// indexes, which then had better stay in memory.
func (db *DB) expect(ctx context.Context, rows int) error {
	if rows <= manyRows {
		return nil
	}
	return db.exec(ctx, "PRAGMA cache_size = -16000")
}

// Insert adds tickets that the index does not have.
func (db *DB) Insert(ctx context.Context, rows ...Row) error {
	if err := db.expect(ctx, len(rows)); err != nil {
		return err
	}
	last, err := db.numbers(ctx, "SELECT ifnull(max(n), 0) FROM ticket")
	if err != nil {
		return err
	}
	for i, row := range rows {
		n := last[0] + 1 + int64(i)
		row.columns[0] = n
		if err := db.exec(ctx, insertTicket, row.columns...); err != nil {
			return err
		}
		for _, tag := range row.tags {
			if err := db.exec(ctx, "INSERT OR IGNORE INTO tag VALUES (?, ?, ?)", n, tag[0], tag[1]); err != nil {
				return err
			}
		}
	}
	return nil
}
