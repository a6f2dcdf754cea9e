package runs

import (
	"context"
	"database/sql"
	"errors"
	"strings"
	"time"
)

// Status is how a run stands.
type Status string

// The statuses.
const (
	Running   Status = "running"
	Succeeded Status = "succeeded"
	Failed    Status = "failed"
)

// Statuses lists them all.
var Statuses = []Status{Running, Succeeded, Failed}

// Run is one request and what came of it.
type Run struct {
	ID           int64     `json:"id"`
	Status       Status    `json:"status"`
	Source       string    `json:"source"`
	Agent        string    `json:"agent"`
	Conversation string    `json:"conversation"`
	Prompt       string    `json:"prompt"`
	Ticket       string    `json:"ticket"`
	Worktree     string    `json:"worktree"`
	Branch       string    `json:"branch"`
	Commits      []string  `json:"commits"` // oldest first
	Command      string    `json:"command,omitempty"`
	ExitCode     *int      `json:"exit_code,omitempty"`
	Result       string    `json:"result"`
	Logs         string    `json:"logs,omitempty"`     // a list leaves them out
	Refusals     []Refusal `json:"refusals,omitempty"` // and these
	StartedAt    time.Time `json:"started_at"`
	EndedAt      time.Time `json:"ended_at,omitzero"`

	// Base is HEAD as the run began.
	Base string `json:"-"`
	// Settled is Base too, unless the run interrupted another: then it is that
	// one's, since no stop has looked at what that one committed.
	Settled string `json:"-"`
}

// Some agents run the hooks of two configurations. The same event within these
// times is the one event, heard twice.
const (
	promptEcho  = 5 * time.Second
	refusalEcho = 2 * time.Second
)

const runColumns = "id, started, ended, status, source, agent, ticket, conversation, worktree, branch, " +
	"base, settled, exit_code, commits, command, prompt, result"

const lastOfConversation = "FROM run WHERE conversation = ?1 AND conversation != '' ORDER BY id DESC LIMIT 1"

// scanRun reads runColumns and then any more.
func scanRun(scan func(...any) error, r *Run, more ...any) error {
	var started int64
	var ended *int64
	var commits string
	err := scan(append([]any{
		&r.ID, &started, &ended, &r.Status, &r.Source, &r.Agent, &r.Ticket, &r.Conversation, &r.Worktree, &r.Branch,
		&r.Base, &r.Settled, &r.ExitCode, &commits, &r.Command, &r.Prompt, &r.Result,
	}, more...)...)
	r.StartedAt, r.EndedAt, r.Commits = timeOf(&started), timeOf(ended), strings.Fields(commits)
	return err
}

// timeOf reads a stored time; NULL is the zero time.
func timeOf(milliseconds *int64) time.Time {
	if milliseconds == nil {
		return time.Time{}
	}
	return time.UnixMilli(*milliseconds).UTC()
}

// Begin stores a run as running and gives it its id; the echo of a prompt becomes
// the run that is open already. It returns the conversation's last run, if that
// never ended. Ending it is up to the caller.
func (db *DB) Begin(ctx context.Context, r *Run) (interrupted *Run, err error) {
	r.Status, r.Settled, r.Commits = Running, r.Base, []string{}
	r.Prompt, r.Command, r.StartedAt = keepStart(r.Prompt), keepStart(r.Command), stored(r.StartedAt)
	err = db.write(ctx, func(tx *sql.Tx) error {
		var last Run
		err := scanRun(tx.QueryRowContext(ctx, "SELECT "+runColumns+" "+lastOfConversation, r.Conversation).Scan, &last)
		switch {
		case err != nil && !errors.Is(err, sql.ErrNoRows):
			return err
		case last.Status != Running:
		case last.Prompt == r.Prompt && r.StartedAt.Sub(last.StartedAt).Abs() < promptEcho:
			*r = last
			return nil
		default:
			r.Settled, interrupted = last.Settled, &last
		}
		return tx.QueryRowContext(ctx,
			"INSERT INTO run VALUES (NULL, ?, NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL, '', ?, ?, '', '') RETURNING id",
			r.StartedAt.UnixMilli(), r.Status, r.Source, r.Agent, r.Ticket, r.Conversation, r.Worktree, r.Branch,
			r.Base, r.Settled, r.Command, r.Prompt).Scan(&r.ID)
	})
	return interrupted, err
}

// End stores how a run ended. An agent that is told to go on ends its run again.
func (db *DB) End(ctx context.Context, r *Run) error {
	db.collect(ctx)
	r.Result, r.Logs, r.EndedAt = keepStart(r.Result), keepEnd(r.Logs), stored(r.EndedAt)
	_, err := db.sql.ExecContext(ctx,
		"UPDATE run SET ended = ?, status = ?, ticket = ?, branch = ?, exit_code = ?, commits = ?, result = ?, logs = ? WHERE id = ?",
		r.EndedAt.UnixMilli(), r.Status, r.Ticket, r.Branch, r.ExitCode, strings.Join(r.Commits, " "), r.Result, r.Logs, r.ID)
	return db.explain(err)
}

func stored(t time.Time) time.Time { return t.UTC().Truncate(time.Millisecond) }

// Last returns a conversation's latest run, or nil.
func (db *DB) Last(ctx context.Context, conversation string) (*Run, error) {
	return db.one(ctx, lastOfConversation, conversation)
}

// Get returns a run with its logs and refusals, or nil.
func (db *DB) Get(ctx context.Context, id int64) (*Run, error) {
	r, err := db.one(ctx, "FROM run WHERE id = ?", id)
	if r == nil {
		return nil, err
	}
	return r, db.each(ctx, func(rows *sql.Rows) error {
		var at int64
		var refusal Refusal
		err := rows.Scan(&at, &refusal.Rule, &refusal.Path)
		refusal.At = timeOf(&at)
		r.Refusals = append(r.Refusals, refusal)
		return err
	}, "SELECT at, rule, path FROM refusal WHERE run = ? ORDER BY rowid", id)
}

func (db *DB) one(ctx context.Context, from string, arg any) (*Run, error) {
	var r Run
	switch err := scanRun(db.sql.QueryRowContext(ctx, "SELECT "+runColumns+", logs "+from, arg).Scan, &r, &r.Logs); {
	case errors.Is(err, sql.ErrNoRows):
		return nil, nil
	case err != nil:
		return nil, db.explain(err)
	}
	return &r, nil
}

// Origin says who acts, and where.
type Origin struct {
	Source       string `json:"source"`
	Ticket       string `json:"ticket"`
	Worktree     string `json:"worktree"`
	Conversation string `json:"conversation"` // "" if not known
}

// currentRun is the latest run of the conversation ?1 or, failing that, the one that
// the source ?2 has under way in the worktree ?3: a sub-agent has no run of its own.
const currentRun = `coalesce(
	(SELECT id ` + lastOfConversation + `),
	(SELECT id FROM run INDEXED BY run_status WHERE status = 'running' AND source = ?2 AND worktree = ?3 ORDER BY started DESC LIMIT 1))`

// AtWork returns the periods of a conversation's runs. That of the current run
// has no end, since an agent that is told to go on does so in the same run.
func (db *DB) AtWork(ctx context.Context, origin Origin) (periods []Period, err error) {
	const query = `WITH current (id) AS (SELECT ` + currentRun + `)
		SELECT started, iif(id IN current, NULL, ended) FROM run WHERE conversation = ?1 OR id IN current`
	err = db.each(ctx, func(rows *sql.Rows) error {
		var started int64
		var ended *int64
		err := rows.Scan(&started, &ended)
		periods = append(periods, Period{From: timeOf(&started), To: timeOf(ended)})
		return err
	}, query, origin.Conversation, origin.Source, origin.Worktree)
	return periods, err
}
