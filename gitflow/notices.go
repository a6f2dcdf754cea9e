package gitflow

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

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
	var notices []string
	var settled strings.Builder
	worktrees := sync.OnceValues(func() (map[string]string, error) { return f.Repo.Worktrees(ctx) })
	for _, t := range tickets {
		for _, loss := range t.Losses {
			if told[ticket.Digest(loss.Event)] || f.isForAnother(t, loss, worktrees) {
				continue
			}
			settled.WriteString(ticket.Digest(loss.Event) + "\n")
			if notice := f.notice(t, loss); notice != "" && !slices.Contains(notices, notice) {
				notices = append(notices, notice)
			}
		}
	}
	if log, err := os.OpenFile(file, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o666); err == nil {
		_, _ = log.WriteString(settled.String())
		_ = log.Close()
	}
	return notices, nil
}

// isForAnother reports whether a lost claim must wait for an agent who shares
// the caller's identity: the one whom the caller took over from, or one in
// another worktree.
func (f *Flow) isForAnother(t *ticket.Ticket, loss ticket.Loss, worktrees func() (map[string]string, error)) bool {
	if loss.Field != "" || loss.Branch == f.Repo.Branch || !f.isMe(loss.By) {
		return false
	}
	if t.Holder() != nil && f.here(t) {
		return true
	}
	folders, _ := worktrees() // failing that, the caller is told
	return folders[loss.Branch] != ""
}

func (f *Flow) notice(t *ticket.Ticket, loss ticket.Loss) string {
	switch {
	case !f.isMe(loss.By):
		return ""
	case loss.Field != "":
		return fmt.Sprintf("your change to the %s of ticket %s lost to one by %s; to see both: git flowt log %[2]s", loss.Field, t.Short, loss.To)
	case f.here(t) && f.isMe(t.Claim.Holder.Person):
		return "" // the caller has it again
	}
	return fmt.Sprintf("your claim on ticket %s (branch %s) was lost to %s; to find other work: git flowt next", t.Short, loss.Branch, loss.To)
}
