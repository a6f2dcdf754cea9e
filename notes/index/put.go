package index

import (
	"context"
	"database/sql"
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
)

// Delete takes out the ticket that a note held, if it held one.
func (db *DB) Delete(ctx context.Context, note string) error {
	var n int64
	err := db.each(ctx, func(rows *sql.Rows) error { return rows.Scan(&n) },
		"DELETE FROM ticket WHERE id = ? AND note = ? RETURNING n", note[:ticket.IDLength], note)
	if err != nil || n == 0 {
		return err
	}
	return db.exec(ctx, "DELETE FROM tag WHERE n = ?", n)
}

// Insert adds a ticket that the index does not have.
func (db *DB) Insert(ctx context.Context, t *ticket.Ticket) error {
	summary, _ := json.Marshal(&t.Summary)
	detail, _ := json.Marshal(&t.Detail)
	var holder sql.NullString
	var claim ticket.Claim
	var closed int64
	if t.Claim != nil {
		claim = *t.Claim
		holder = sql.NullString{String: strings.ToLower(claim.Holder.Email), Valid: !t.Finished()}
	}
	if t.Finished() {
		closed = max(t.ClosedAt.UnixMicro(), 1)
	}
	err := db.exec(ctx, `INSERT INTO ticket
		(id, note, key, stage, kind, priority, role, project, parent, holder, branch, claimed, created, updated, closed, summary, detail)
		VALUES (?, ?, nullif(?, ''), ?, ?, ?, ?, ?, nullif(?, ''), ?, nullif(?, ''), ?, ?, ?, ?, ?, ?)`,
		t.ID, t.Note, strings.ToLower(t.Key), string(t.Stage), string(t.Kind), t.Priority, strings.ToLower(t.Role), t.Project, t.Parent,
		holder, claim.Holder.Branch, claim.Clock, t.CreatedAt.UnixMicro(), t.UpdatedAt.UnixMicro(), closed, summary, detail)

	tag := func(kind, value string) {
		if err == nil {
			// A table without row ids leaves last_insert_rowid at the ticket's.
			err = db.exec(ctx, "INSERT OR IGNORE INTO tag VALUES (last_insert_rowid(), ?, ?)", kind, value)
		}
	}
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
	return err
}
