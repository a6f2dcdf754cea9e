//go:build unix

package main

import (
	"context"
	"database/sql"
	"path/filepath"

	_ "modernc.org/sqlite" // the driver

	"github.com/git-flowt/git-flowt/gitflow"
	"github.com/git-flowt/git-flowt/gitflow/runs"
)

// withRuns first gives the repository as many runs as tickets, ten minutes
// apart. They are copies of a real one, since recording each would take an hour.
func withRuns(next step) step {
	return func(s *site) timed {
		s.once("runs", func() {
			s.shell("git flowt run '" + s.words(30) + "'")
			db := must(sql.Open("sqlite", filepath.Join(s.dir, ".git", gitflow.StateDir, runs.FileName)))
			defer db.Close()
			must(db.ExecContext(context.Background(), `
				WITH RECURSIVE copy(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copy WHERE n + 1 < ?)
				INSERT INTO run SELECT NULL, started - n * 600000, ended - n * 600000, status, source, agent, ticket, n / 10,
					worktree, branch, base, settled, exit_code, commits, command, prompt, result, logs
				FROM run, copy ORDER BY n DESC`, s.size))
		})
		return next(s)
	}
}
