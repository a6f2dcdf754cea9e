package digest

import (
	"strings"
	"testing"

	"github.com/git-flowt/git-flowt/gitflow/guard"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
)

func TestVerdictCoversWhatThePageShows(t *testing.T) {
	sentBack := ticket.Review{Role: "security", Of: ticket.OfWork}
	closed := func(t Ticket) []Ticket {
		t.Resolution = "done"
		return []Ticket{t}
	}
	for _, c := range []struct {
		name, want string
		digest     Digest
	}{
		{"sent back", "Needs work", Digest{Tickets: closed(Ticket{SignOffs: []SignOff{{Review: sentBack, Current: true}}})}},
		{"changed since it was sent back", "Nothing open", Digest{Tickets: closed(Ticket{SignOffs: []SignOff{{Review: sentBack}}})}},
		{"changed since it was approved", "Needs a look", Digest{Tickets: closed(Ticket{Approval: Voided})}},
		{"a warning", "Needs a look", Digest{Findings: guard.Findings{{Rule: guard.RuleTogether, Warning: true}}}},
	} {
		c.digest.Commits = 1
		c.digest.Finish(false)
		if title, _, _ := strings.Cut(c.digest.Markdown(0), "\n"); !strings.HasSuffix(title, c.want) {
			t.Errorf("%s: the verdict is %q, want %q", c.name, title, c.want)
		}
	}
}
