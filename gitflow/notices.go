package gitflow

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow/ticket"
)

// Notices tells the caller, once, of each claim and edit of theirs that another prevailed over.
func (f *Flow) Notices(ctx context.Context) ([]string, error) {
	losses, err := f.Store.Losses(ctx)
	if err != nil || len(losses) == 0 {
		return nil, err
	}
	file := filepath.Join(f.Repo.CommonDir, StateDir, "told")
	record, _ := os.ReadFile(file) // without it, they are told again
	told := setOf(strings.Fields(string(record)))
	ids := []string{}
	for event, id := range losses {
		if !told[ticket.Digest(event)] {
			ids = append(ids, id)
		}
	}
	if len(ids) == 0 {
		return nil, nil
	}
	tickets, err := f.Store.Find(ctx, Query{IDs: ids, Detail: true})
	if err != nil {
		return nil, err
	}
	worktrees, err := f.Repo.Worktrees(ctx)
	var notices, settled []string
	for _, t := range tickets {
		for _, loss := range t.Losses {
			// The agent in that worktree is the one who must hear of it.
			elsewhere := loss.Branch != f.Repo.Branch && worktrees[loss.Branch] != ""
			if told[ticket.Digest(loss.Event)] || elsewhere && f.isMe(loss.By) {
				continue
			}
			settled = append(settled, ticket.Digest(loss.Event)+"\n")
			if notice := f.notice(t, loss); notice != "" && !slices.Contains(notices, notice) {
				notices = append(notices, notice)
			}
		}
	}
	if log, err := os.OpenFile(file, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o666); err == nil {
		_, _ = log.WriteString(strings.Join(settled, ""))
		_ = log.Close()
	}
	return notices, err
}

func (f *Flow) notice(t *ticket.Ticket, loss ticket.Loss) string {
	switch holder := t.Holder(); {
	case !f.isMe(loss.By):
		return ""
	case loss.Field != "":
		return fmt.Sprintf("your change to the %s of ticket %s lost to one by %s; to see both: git flowt log %[2]s", loss.Field, t.Short, loss.To)
	case holder != nil && f.isMe(holder.Person) && holder.Branch == f.Repo.Branch:
		return "" // the caller is the one who took it
	}
	return fmt.Sprintf("your claim on ticket %s (branch %s) was lost to %s; to find other work: git flowt next", t.Short, loss.Branch, loss.To)
}
