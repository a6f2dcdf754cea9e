// Package index is a SQLite cache of the tickets that a set of tips hold.
// Deleting it loses nothing.
package index

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// version changes with the schema and with the rules of folding, so builds
// that differ in either never share a file.
const version = 3

// FileName is what the index is called.
func FileName() string { return fileName(version) }

func fileName(version int) string { return fmt.Sprintf("index-%d.db", version) }

const schema = `
CREATE TABLE IF NOT EXISTS state (json TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS ticket (
	n INTEGER PRIMARY KEY, id TEXT NOT NULL, note TEXT NOT NULL, key TEXT,
	stage TEXT NOT NULL, kind TEXT NOT NULL, priority INTEGER NOT NULL,
	role TEXT NOT NULL, project TEXT NOT NULL, parent TEXT,
	holder TEXT, branch TEXT, claimed INTEGER,
	created INTEGER NOT NULL, updated INTEGER NOT NULL, closed INTEGER NOT NULL, -- 0 while unfinished
	summary BLOB NOT NULL, detail BLOB NOT NULL);
CREATE INDEX IF NOT EXISTS ticket_id ON ticket (id);
CREATE INDEX IF NOT EXISTS ticket_queue ON ticket (closed, priority, created, id);
CREATE INDEX IF NOT EXISTS ticket_key ON ticket (key) WHERE key IS NOT NULL;
CREATE INDEX IF NOT EXISTS ticket_parent ON ticket (parent, closed) WHERE parent IS NOT NULL;
CREATE INDEX IF NOT EXISTS ticket_holder ON ticket (holder) WHERE holder IS NOT NULL;
CREATE INDEX IF NOT EXISTS ticket_branch ON ticket (branch, closed) WHERE branch IS NOT NULL;
CREATE TABLE IF NOT EXISTS tag (n INTEGER, kind TEXT, value TEXT, PRIMARY KEY (n, kind, value)) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS tag_value ON tag (kind, value);
CREATE TABLE IF NOT EXISTS searched (n INTEGER NOT NULL);
CREATE TABLE IF NOT EXISTS retired (place INTEGER PRIMARY KEY);
CREATE TABLE IF NOT EXISTS landing (hash TEXT PRIMARY KEY, missed_by TEXT) WITHOUT ROWID;`

// State says what the index is a cache of.
type State struct {
	Tips [3]string
	// Merged is set when the local tip is known to hold all that the others do.
	Merged bool
}

// DB is one connection to the index.
type DB struct {
	pool       *sql.DB
	conn       *sql.Conn
	statements map[string]*sql.Stmt
}

// Error is a failure of the index rather than of what it caches.
type Error struct{ cause error }

func (e *Error) Error() string { return "ticket index: " + e.cause.Error() }

// Corrupt reports whether the file holds something other than a sound index.
func (e *Error) Corrupt() bool {
	cause, ok := errors.AsType[*sqlite.Error](e.cause)
	if !ok {
		_, isFileError := errors.AsType[*os.PathError](e.cause)
		return !isFileError
	}
	switch cause.Code() & 0xff {
	case sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT:
		return true
	}
	return false
}

func wrap(err error) error {
	if err == nil || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return &Error{err}
}

// Open opens the index at path, making its folder if need be.
func Open(ctx context.Context, path string) (*DB, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, wrap(err)
	}
	// The journal makes a killed process harmless; a cache needs no fsync. A short
	// process reads a page again more quickly than it gets fresh memory to keep it in.
	return connect(ctx, fileURI(path)+"?_pragma=busy_timeout(60000)&_pragma=cache_size(24)"+
		"&_pragma=synchronous(off)&_pragma=journal_mode(persist)&_pragma=journal_size_limit(1048576)")
}

// OpenPrivate opens an index in memory, for when the one at path cannot be
// written. It starts from whatever can be read of that one.
func OpenPrivate(ctx context.Context, path string) (*DB, error) {
	db, err := connect(ctx, ":memory:")
	if err != nil || path == "" {
		return db, err
	}
	type restorer interface {
		NewRestore(uri string) (*sqlite.Backup, error)
	}
	_ = db.conn.Raw(func(driver any) error { // an empty index will do
		backup, err := driver.(restorer).NewRestore(fileURI(path) + "?mode=ro")
		if err != nil {
			return err
		}
		_, err = backup.Step(-1)
		return errors.Join(err, backup.Finish())
	})
	return db, nil
}

// Remove deletes the index at path.
func Remove(path string) error {
	return errors.Join(os.RemoveAll(path+"-journal"), os.RemoveAll(path))
}

// RemoveOlder deletes the indexes that earlier builds have left beside the one at path.
func RemoveOlder(path string) {
	for older := range version {
		_ = Remove(filepath.Join(filepath.Dir(path), fileName(older))) // they only take up room
	}
}

func fileURI(path string) string {
	return "file:" + (&url.URL{Path: filepath.ToSlash(path)}).EscapedPath()
}

func connect(ctx context.Context, source string) (*DB, error) {
	pool, err := sql.Open("sqlite", source)
	if err != nil {
		return nil, wrap(err)
	}
	conn, err := pool.Conn(ctx)
	if err != nil {
		return nil, wrap(errors.Join(err, pool.Close()))
	}
	return &DB{pool: pool, conn: conn, statements: map[string]*sql.Stmt{}}, nil
}

// Close ends the connection, and with it any transaction.
func (db *DB) Close() {
	for _, statement := range db.statements {
		_ = statement.Close()
	}
	_ = db.conn.Close()
	_ = db.pool.Close()
}

// Lock begins a transaction that no other process can write beside. Writers
// queue here instead of racing, and the lock ends with the process.
func (db *DB) Lock(ctx context.Context) error {
	_, err := db.conn.ExecContext(ctx, "BEGIN IMMEDIATE")
	return wrap(err)
}

// Steady runs queries that must all see the index as it is now. Writers wait meanwhile.
func (db *DB) Steady(ctx context.Context, queries func() error) error {
	if err := db.exec(ctx, "SAVEPOINT steady"); err != nil {
		return err
	}
	return cmp.Or(queries(), db.exec(context.WithoutCancel(ctx), "RELEASE steady"))
}

// Alone makes a change under the lock that leaves the index standing for the same tips.
func (db *DB) Alone(ctx context.Context, change func() error) error {
	if err := db.Lock(ctx); err != nil {
		return err
	}
	defer db.Unlock(ctx)
	if err := change(); err != nil {
		return err
	}
	return db.exec(ctx, "COMMIT")
}

// Commit records what the index now stands for and ends the transaction.
func (db *DB) Commit(ctx context.Context, state State) error {
	encoded, _ := json.Marshal(state)
	if err := db.exec(ctx, "REPLACE INTO state (rowid, json) VALUES (1, ?)", encoded); err != nil {
		return err
	}
	return db.exec(ctx, "COMMIT")
}

// Unlock ends the transaction, if one is open, and undoes what it changed.
func (db *DB) Unlock(ctx context.Context) {
	_, _ = db.conn.ExecContext(context.WithoutCancel(ctx), "ROLLBACK")
}

// State returns what the index stands for; ok is false for one that is blank.
func (db *DB) State(ctx context.Context) (state State, ok bool, err error) {
	var encoded []byte
	if err = db.conn.QueryRowContext(ctx, "SELECT json FROM state").Scan(&encoded); err == nil {
		err = json.Unmarshal(encoded, &state)
	} else if cause, ok := errors.AsType[*sqlite.Error](err); ok && cause.Code() == sqlite3.SQLITE_ERROR {
		return state, false, nil // there is no such table
	}
	return state, err == nil, wrap(err)
}

// Reset makes the index that of no tips at all. It needs the lock.
func (db *DB) Reset(ctx context.Context) error {
	_, err := db.conn.ExecContext(ctx, schema+"DELETE FROM ticket; DELETE FROM tag; DELETE FROM searched; DELETE FROM retired; DROP TABLE IF EXISTS search;")
	return wrap(err)
}

func (db *DB) prepare(ctx context.Context, query string) (*sql.Stmt, error) {
	if statement := db.statements[query]; statement != nil {
		return statement, nil
	}
	statement, err := db.conn.PrepareContext(ctx, query)
	if err != nil {
		return nil, fmt.Errorf("prepare: %w", err)
	}
	db.statements[query] = statement
	return statement, nil
}

func (db *DB) exec(ctx context.Context, query string, args ...any) error {
	statement, err := db.prepare(ctx, query)
	if err == nil {
		_, err = statement.ExecContext(ctx, args...)
	}
	return wrap(err)
}

func (db *DB) numbers(ctx context.Context, query string, args ...any) (numbers []int64, err error) {
	err = db.each(ctx, func(rows *sql.Rows) error {
		numbers = append(numbers, 0)
		return rows.Scan(&numbers[len(numbers)-1])
	}, query, args...)
	return numbers, err
}

// each calls read for every row of a query.
func (db *DB) each(ctx context.Context, read func(*sql.Rows) error, query string, args ...any) error {
	statement, err := db.prepare(ctx, query)
	if err != nil {
		return wrap(err)
	}
	rows, err := statement.QueryContext(ctx, args...)
	if err != nil {
		return wrap(err)
	}
	defer rows.Close()
	for rows.Next() {
		if err := read(rows); err != nil {
			return wrap(err)
		}
	}
	return wrap(rows.Err())
}

// list passes any number of values as one parameter, for json_each.
func list[T string | int64](values []T) string {
	encoded, _ := json.Marshal(append([]T{}, values...))
	return string(encoded)
}

// Check reads every page and fails if one is damaged.
func (db *DB) Check(ctx context.Context) error {
	var verdict string
	err := db.conn.QueryRowContext(ctx, "PRAGMA integrity_check(1)").Scan(&verdict)
	if err == nil && verdict != "ok" {
		err = errors.New(verdict)
	}
	return wrap(err)
}
