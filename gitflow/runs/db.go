// Package runs keeps the private record of what was asked and what came of it,
// in a SQLite database that only its owner can read. Unlike the ticket index it
// is no cache: every write reaches the disk, and nothing here deletes the file.
package runs

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"runtime"

	_ "modernc.org/sqlite" // the driver

	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/usertext"
)

// FileName is what the database is called.
const FileName = "runs.db"

// migrations[n] takes a database from version n to n+1. Add to them; never edit one.
// Times are Unix milliseconds. Long texts come last, so that counting need not read them.
var migrations = []string{`
CREATE TABLE run (
	id INTEGER PRIMARY KEY AUTOINCREMENT, started INTEGER NOT NULL, ended INTEGER,
	status TEXT NOT NULL, source TEXT NOT NULL, agent TEXT NOT NULL, ticket TEXT NOT NULL,
	conversation TEXT NOT NULL, worktree TEXT NOT NULL, branch TEXT NOT NULL,
	base TEXT NOT NULL, settled TEXT NOT NULL, exit_code INTEGER, commits TEXT NOT NULL,
	command TEXT NOT NULL, prompt TEXT NOT NULL, result TEXT NOT NULL, logs TEXT NOT NULL);
CREATE INDEX run_started ON run (started);
CREATE INDEX run_status ON run (status, started);
CREATE INDEX run_source ON run (source, started);
CREATE INDEX run_ticket ON run (ticket, started);
CREATE INDEX run_conversation ON run (conversation);
CREATE TABLE refusal (
	at INTEGER NOT NULL, run INTEGER REFERENCES run ON DELETE CASCADE,
	source TEXT NOT NULL, ticket TEXT NOT NULL, conversation TEXT NOT NULL,
	rule TEXT NOT NULL, path TEXT NOT NULL);
CREATE INDEX refusal_at ON refusal (at);
CREATE INDEX refusal_run ON refusal (run);`,
}

// Writers queue for the lock as their transaction begins. A rollback journal,
// unlike a write-ahead log, lets a read-only git directory be read, and with
// secure_delete a pruned prompt is gone from the file too.
const settings = "?_txlock=immediate&_pragma=busy_timeout(10000)&_pragma=synchronous(full)" +
	"&_pragma=journal_mode(truncate)&_pragma=secure_delete(on)&_pragma=foreign_keys(on)"

const inMemory = ":memory:"

// DB is the record of one repository's runs.
type DB struct {
	sql  *sql.DB
	path string
}

// Create opens the database at path, making it first if need be.
func Create(ctx context.Context, path string) (*DB, error) {
	if err := touch(path); err != nil {
		return nil, err
	}
	return Open(ctx, path)
}

// touch makes an empty database where there is none. SQLite would make the file
// readable by all; its journal takes the file's mode.
func touch(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	return file.Close()
}

// Open opens the database at path. Where there is none it makes no file, and
// answers as an empty one would.
func Open(ctx context.Context, path string) (*DB, error) {
	source := "file:" + (&url.URL{Path: filepath.ToSlash(path)}).EscapedPath() + settings
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		source = inMemory
	}
	pool, err := sql.Open("sqlite", source)
	if err != nil {
		return nil, err
	}
	pool.SetMaxOpenConns(1)
	db := &DB{sql: pool, path: path}
	if err := db.migrate(ctx); err != nil {
		db.Close()
		return nil, err
	}
	if source != inMemory {
		db.collect(ctx)
	}
	return db, nil
}

// Close ends the connection. All that was written is on the disk already.
func (db *DB) Close() { _ = db.sql.Close() }

func (db *DB) migrate(ctx context.Context) error {
	var version int
	if err := db.sql.QueryRowContext(ctx, "PRAGMA user_version").Scan(&version); err != nil || version == len(migrations) {
		return db.explain(err)
	}
	return db.write(ctx, func(tx *sql.Tx) error {
		// Another process may have been first.
		if err := tx.QueryRowContext(ctx, "PRAGMA user_version").Scan(&version); err != nil {
			return err
		}
		if version < 0 || version > len(migrations) {
			return fault.New("runs", "%s is from a newer git-flowt", db.path).Try("upgrade git-flowt")
		}
		for _, migration := range migrations[version:] {
			if _, err := tx.ExecContext(ctx, migration); err != nil {
				return err
			}
		}
		_, err := tx.ExecContext(ctx, fmt.Sprintf("PRAGMA user_version = %d", len(migrations)))
		return err
	})
}

// write makes a change, all or nothing, while other writers wait.
func (db *DB) write(ctx context.Context, change func(*sql.Tx) error) error {
	tx, err := db.sql.BeginTx(ctx, nil)
	if err != nil {
		return db.explain(err)
	}
	defer tx.Rollback() //nolint:errcheck // After a commit it has nothing to do.
	if err := change(tx); err != nil {
		return db.explain(err)
	}
	return db.explain(tx.Commit())
}

// each calls read for every row of a query.
func (db *DB) each(ctx context.Context, read func(*sql.Rows) error, query string, args ...any) error {
	rows, err := db.sql.QueryContext(ctx, query, args...)
	if err != nil {
		return db.explain(err)
	}
	defer rows.Close()
	for rows.Next() {
		if err := read(rows); err != nil {
			return db.explain(err)
		}
	}
	return db.explain(rows.Err())
}

func (db *DB) explain(err error) error {
	if err == nil || fault.Is(err, "runs") {
		return err
	}
	return fault.New("runs", "the record of runs, %s: %v", db.path, err).
		Try("if the file is damaged, set it aside: mv %s", usertext.Quote(db.path, db.path+".damaged"))
}

// Check reads every page, fails if one is damaged or if others can read the
// file, and counts the runs.
func (db *DB) Check(ctx context.Context) (count int, err error) {
	if info, err := os.Stat(db.path); err == nil && info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows" {
		return 0, fault.New("runs", "other users can read %s", db.path).Try("chmod 600 %s", usertext.Quote(db.path))
	}
	var verdict string
	err = db.sql.QueryRowContext(ctx, "SELECT integrity_check, (SELECT count(*) FROM run) FROM pragma_integrity_check LIMIT 1").Scan(&verdict, &count)
	if err == nil && verdict != "ok" {
		err = errors.New(verdict)
	}
	return count, db.explain(err)
}
