package runs

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"
)

// Refusal is one time that a rule said no.
type Refusal struct {
	At   time.Time `json:"at"`
	Rule string    `json:"rule"`
	Path string    `json:"path"` // the first that it named
}

// slip is what one call of Refuse leaves in the inbox.
type slip struct {
	Origin
	Refusals []Refusal `json:"refusals"`
}

func inboxOf(path string) string { return filepath.Join(filepath.Dir(path), "refusals") }

// Refuse records refusals, which belong to the current run. An agent is waiting
// for its answer, so they only go into an inbox beside the database at path.
func Refuse(path string, origin Origin, refusals ...Refusal) error {
	for i := range refusals {
		refusals[i].Path = keepStart(refusals[i].Path)
	}
	content, err := json.Marshal(slip{origin, refusals})
	if err := cmp.Or(err, touch(path), os.MkdirAll(inboxOf(path), 0o700)); err != nil {
		return err
	}
	name := fmt.Sprintf("%d-%x.json", time.Now().UnixMicro(), rand.Uint64())
	return os.WriteFile(filepath.Join(inboxOf(path), name), content, 0o600)
}

// collect moves the inbox into the database, before anything reads it or changes
// which run is current. What cannot be moved now waits for the next time.
func (db *DB) collect(ctx context.Context) {
	// Besides an echo, this passes over a slip that another process has just collected.
	const insert = `INSERT INTO refusal SELECT ?4, ` + currentRun + `, ?2, ?5, ?1, ?6, ?7 WHERE NOT EXISTS
		(SELECT 1 FROM refusal WHERE at BETWEEN ?4 - iif(?1 = '', 0, ?8) AND ?4 AND conversation = ?1 AND rule = ?6 AND path = ?7)`
	entries, _ := os.ReadDir(inboxOf(db.path))
	if len(entries) == 0 {
		return
	}
	var collected []string
	err := db.write(ctx, func(tx *sql.Tx) error {
		for _, entry := range entries {
			file := filepath.Join(inboxOf(db.path), entry.Name())
			var s slip
			if content, err := os.ReadFile(file); err != nil || json.Unmarshal(content, &s) != nil {
				continue // it is gone, or is still being written
			}
			for _, r := range s.Refusals {
				if _, err := tx.ExecContext(ctx, insert, s.Conversation, s.Source, s.Worktree, r.At.UnixMilli(),
					s.Ticket, r.Rule, r.Path, refusalEcho.Milliseconds()); err != nil {
					return err
				}
			}
			collected = append(collected, file)
		}
		return nil
	})
	if err != nil {
		return
	}
	for _, file := range collected {
		_ = os.Remove(file)
	}
}
