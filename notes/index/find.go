package index

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
)

// ready is the rule for a ticket that can be started: open, with every blocker
// and every child finished.
const ready = `(t.stage = 'open'
	AND NOT EXISTS (SELECT 1 FROM tag g CROSS JOIN ticket b INDEXED BY ticket_id ON b.id = g.value
		WHERE g.n = t.n AND g.kind = '` + blockerTag + `' AND b.closed = 0)
	AND NOT EXISTS (SELECT 1 FROM ticket c WHERE c.parent = t.id AND c.closed = 0))`

// lookalikes are the other ids that begin with the same seven digits.
const lookalikes = `(SELECT group_concat(o.id) FROM ticket o
	WHERE o.id > substr(t.id, 1, 7) AND o.id < substr(t.id, 1, 7) || 'g' AND o.id != t.id)`

var orders = map[gitflow.Order]string{
	gitflow.ByPriority:  "t.priority, t.created, t.id",
	gitflow.LastClaimed: "t.claimed DESC, t.id",
	gitflow.LastClosed:  "t.closed DESC",
	gitflow.AnyOrder:    "t.n",
}

// Find returns the tickets that a query picks, with Short and Ready filled in.
func (db *DB) Find(ctx context.Context, q gitflow.Query) ([]*ticket.Ticket, error) {
	from, args := selection(q)
	return db.tickets(ctx, from, q, args...)
}

// selection is what follows FROM in a query for tickets.
func selection(q gitflow.Query) (from string, args []any) {
	where, args := conditions(q)
	return "ticket t " + indexFor(q) + " WHERE " + where + " ORDER BY " + orders[q.Order] + limit(q.Limit), args
}

// limit is spelt out, since SQLite prepares a statement anew for a bound one.
func limit(n int) string { return " LIMIT " + strconv.Itoa(cmp.Or(n, -1)) }

// indexFor names the index that narrows a query most. Left to choose, SQLite
// would often read the whole queue for the sake of its order.
func indexFor(q gitflow.Query) string {
	switch {
	case q.IDs != nil || q.Commits != nil || q.BlockedBy != "" || q.HandedOff || q.Delivered:
		return "NOT INDEXED" // these give the rows' own numbers
	case q.Keys != nil:
		return "INDEXED BY ticket_key"
	case q.Parent != "":
		return "INDEXED BY ticket_parent"
	case q.Branch != "":
		return "INDEXED BY ticket_branch"
	case q.HeldBy != nil || q.Held:
		return "INDEXED BY ticket_holder"
	}
	return ""
}

// Count returns how many tickets a query picks, whatever its limit.
func (db *DB) Count(ctx context.Context, q gitflow.Query) (int, error) {
	query := "SELECT count(*) FROM ticket t " + indexFor(q)
	where, args := conditions(q)
	if where != everything { // without a condition SQLite need not visit the rows
		query += " WHERE " + where
	}
	counts, err := db.numbers(ctx, query, args...)
	if err != nil {
		return 0, err
	}
	return int(counts[0]), nil
}

// tickets reads the rows of a FROM clause, which calls the ticket table t.
func (db *DB) tickets(ctx context.Context, from string, q gitflow.Query, args ...any) (tickets []*ticket.Ticket, err error) {
	// Preparing a statement costs more than running it, so what the query settles is left out.
	isReady, detail := ready, "iif(t.holder IS NOT NULL, t.detail, NULL)"
	if q.Ready {
		isReady = "true"
	} else if q.Held || q.HeldBy != nil || q.Branch != "" || q.Finished {
		isReady = "false"
	}
	if q.Detail {
		detail = "t.detail"
	}
	err = db.each(ctx, func(rows *sql.Rows) error {
		t, err := scanTicket(rows)
		tickets = append(tickets, t)
		return err
	}, "SELECT t.summary, "+detail+", "+isReady+", "+lookalikes+" FROM "+from, args...)
	return tickets, err
}

func scanTicket(rows *sql.Rows) (*ticket.Ticket, error) {
	t := new(ticket.Ticket)
	var summary, detail, alike sql.RawBytes
	if err := rows.Scan(&summary, &detail, &t.Ready, &alike); err != nil {
		return nil, err
	}
	if err := json.Unmarshal(summary, &t.Summary); err != nil {
		return nil, err
	}
	length := ticket.ShortLength
	for length < len(t.ID) && strings.Contains(","+string(alike), ","+t.ID[:length]) {
		length++
	}
	t.Short = t.ID[:min(length, len(t.ID))]
	if detail == nil {
		return t, nil
	}
	return t, json.Unmarshal(detail, &t.Detail)
}

// everything is the condition of a query that narrows nothing.
const everything = "true"

func conditions(q gitflow.Query) (where string, args []any) {
	clauses := []string{everything}
	add := func(wanted bool, clause string, values ...any) {
		if wanted {
			clauses, args = append(clauses, clause), append(args, values...)
		}
	}
	among := func(layout string, values []string) {
		if values = slices.Compact(slices.Clone(values)); len(values) == 1 {
			add(true, fmt.Sprintf(layout, "= ?"), strings.ToLower(values[0]))
		} else {
			add(values != nil, fmt.Sprintf(layout, "IN (SELECT value FROM json_each(?))"), strings.ToLower(list(values)))
		}
	}
	tagged := func(kind string, values ...string) {
		among("t.n IN (SELECT n FROM tag WHERE kind = '"+kind+"' AND value %s)", values)
	}

	add(q.IDs != nil, `t.n IN (SELECT p.n FROM json_each(?) j CROSS JOIN ticket p
		WHERE p.id >= substr(j.value, 1, 12) AND p.id < substr(j.value, 1, 12) || 'g' AND p.note >= j.value AND p.note < j.value || 'g')`,
		strings.ToLower(list(q.IDs)))
	among("t.key %s", q.Keys)
	add(q.Unfinished || q.Ready, "t.closed = 0")
	add(q.Finished, "t.closed > 0")
	add(q.Held, "t.holder >= ''")
	add(q.Ready, ready)
	add(q.Stage != "", "t.stage = ?", string(q.Stage))
	add(q.Kind != "", "t.kind = ?", string(q.Kind))
	add(q.Role != "", "t.role = ?", strings.ToLower(q.Role))
	add(q.Project != nil, "t.project = ?", q.Project)
	add(q.Parent != "", "t.parent = ?", q.Parent)
	among("t.holder %s", q.HeldBy)
	add(q.Branch != "", "t.branch = ?", q.Branch)
	add(!q.Before.IsZero(), "t.updated < ?", q.Before.UnixMicro())
	for _, label := range q.Labels {
		tagged(labelTag, strings.ToLower(label))
	}
	if q.BlockedBy != "" {
		tagged(blockerTag, q.BlockedBy)
	}
	if q.HandedOff {
		tagged(markTag, handedOffMark)
	}
	if q.Delivered {
		tagged(markTag, deliveredMark)
	}
	if q.Commits != nil {
		tagged(commitTag, q.Commits...)
	}
	return strings.Join(clauses, " AND "), args
}

// Losses maps each lost claim or edit, by its event, to its ticket's id.
func (db *DB) Losses(ctx context.Context) (map[string]string, error) {
	return db.pairs(ctx, "SELECT g.value, t.id FROM tag g CROSS JOIN ticket t USING (n) WHERE g.kind = ?", lossTag)
}

// Keys maps each key, in lower case, to its ticket's id.
func (db *DB) Keys(ctx context.Context) (map[string]string, error) {
	return db.pairs(ctx, "SELECT key, id FROM ticket WHERE key IS NOT NULL")
}

func (db *DB) pairs(ctx context.Context, query string, args ...any) (map[string]string, error) {
	pairs := map[string]string{}
	return pairs, db.each(ctx, func(rows *sql.Rows) error {
		var key, value string
		err := rows.Scan(&key, &value)
		pairs[key] = value
		return err
	}, query, args...)
}
