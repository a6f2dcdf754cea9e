package notes

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"

	"github.com/git-flowt/git-flowt/gitflow"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
	"github.com/git-flowt/git-flowt/notes/index"
)

// lastAnswer is what the index last said to a worktree's recurring query.
type lastAnswer struct {
	Question string // all that the answer depends on
	Tickets  []*ticket.Ticket
}

func question(q gitflow.Query, of tips) string {
	query, _ := json.Marshal(q) // it has only plain values
	return ticket.Digest(append(of[:], index.FileName(), string(query))...)
}

// recall answers a recurring query as it was answered last, while the tips
// stand still. That spares an edit the opening of the index.
func (s *Store) recall(ctx context.Context, q gitflow.Query) ([]*ticket.Ticket, error) {
	now, err := s.tipsToRead()
	if err != nil || now == (tips{}) {
		return nil, err
	}
	path := filepath.Join(s.repo.GitDir, gitflow.StateDir, "last-answer")
	var last lastAnswer
	if kept, _ := os.ReadFile(path); json.Unmarshal(kept, &last) == nil && last.Question == question(q, now) {
		return last.Tickets, nil
	}
	found, err := s.find(ctx, q)
	if err == nil {
		keepAnswer(path, lastAnswer{question(q, s.state.Tips), found})
	}
	return found, err
}

// keepAnswer may fail, or be read half done: either way the index is asked again.
func keepAnswer(path string, answer lastAnswer) {
	_ = os.Mkdir(filepath.Dir(path), 0o777)
	_ = os.Remove(path) // a new file has one writer, and some file systems flush one that is overwritten
	if file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o666); err == nil {
		_ = json.NewEncoder(file).Encode(answer)
		_ = file.Close()
	}
}
