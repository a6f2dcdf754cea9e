package agent

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/git-flowt/git-flowt/gitflow"
	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/guard"
	"github.com/git-flowt/git-flowt/gitflow/policy"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
)

func TestAPanicRaisesNoObjection(t *testing.T) {
	dir := t.TempDir()
	if err := os.Mkdir(filepath.Join(dir, ".git"), 0o755); err != nil {
		t.Fatal(err)
	}
	host := Host{Open: func(string) (*gitflow.Flow, error) { panic("forced") }}
	for _, a := range adapters() {
		for _, moment := range Moments {
			if !a.HasHooks() {
				continue
			}
			payload := fmt.Sprintf(`{"cwd":%q,"tool_name":%q,"tool_input":{"path":"a"}}`, dir, a.tools.edit[0])
			output, err := host.Answer(t.Context(), a, moment, []byte(payload))
			if err == nil || output != a.Encode(Event{Moment: moment}, Reply{}) {
				t.Errorf("%s %s: %+v, %v", a.Name, moment, output, err)
			}
		}
	}
}

func TestTheGuardKnowsEveryFileThatIsInstalled(t *testing.T) {
	for _, a := range adapters() {
		for _, p := range a.parts(a) {
			if !guard.IsSetUp(p.path) || p.sign == a.call() && !guard.SteersGuard(p.path) {
				t.Errorf("the guard does not know %s", p.path)
			}
		}
	}
}

func TestBriefingKeepsToItsLimit(t *testing.T) {
	long := strings.Repeat("긴 글\x1b\n", 500)
	big := &ticket.Ticket{
		Summary: ticket.Summary{Title: long, Boundary: []string{long}},
		Detail:  ticket.Detail{Contract: long, Handoffs: []ticket.Handoff{{To: "ux", Note: "Look"}}},
	}
	brief := gitflow.Brief{UnpushedCommits: 1000, Status: gitflow.Status{
		Branch: long, Ticket: big, Next: "git flowt close", Remote: gitflow.RemoteState{Pending: true},
		Gates: gitflow.Gates{fault.Refuse("review", "ux has not signed off")},
	}}
	for range 100 {
		brief.Children = append(brief.Children, gitflow.Child{Ticket: &ticket.Ticket{}, Worktree: "/child"})
	}
	for _, brief.Language = range []string{policy.English, policy.Korean} {
		say := phrasesIn(brief.Language)
		text := Briefing(brief, say.noGitHooks, say.hooksLost)
		if len(text) > maxBriefing || !utf8.ValidString(text) || strings.Contains(text, "\x1b") {
			t.Errorf("%d bytes: %q", len(text), text)
		}
		for _, part := range []string{"git flowt close\n", "ux has not", "/child", "Look", "git flowt show"} {
			if !strings.Contains(text, part) {
				t.Errorf("%q is missing from:\n%s", part, text)
			}
		}
	}
}

func TestDelegationWarnings(t *testing.T) {
	rules := policy.Delegation{Tiers: []string{"haiku", "sonnet", "opus", "fable"}, Cap: "opus"}
	for _, c := range []struct{ parent, model, want string }{
		{"claude-opus-5-6", "", "inherits opus"},
		{"claude-opus-5-6", "haiku", ""},
		{"claude-opus-5-6", "Opus", ""},
		{"claude-opus-5-6", "inherit", ""},
		{"claude-fable-1", "inherit", "cap of opus"},
		{"claude-sonnet-5", "opus", "parent's sonnet"},
		{"claude-sonnet-5", "other", ""},
		{"other", "fable", "cap of opus"},
		{"other", "", ""},
	} {
		got := delegationWarning(rules, c.parent, c.model)
		if !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%q under %q: got %q, want %q", c.model, c.parent, got, c.want)
		}
	}
}
