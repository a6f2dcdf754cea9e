package policy

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/git-flowt/git-flowt/gitflow/fault"
)

func TestErrorsNameTheLineAndTheCure(t *testing.T) {
	for text, want := range map[string]string{
		"\nrequire_tickets = true":                     `:2: unknown key "require_tickets" did you mean "require_ticket"`,
		"[[checks]]\nrun = 'x'":                        `:1: unknown key "checks" did you mean "check"`,
		"[[check]]\nrun = 'x'\npath = []":              `:3: unknown key "check.path" did you mean "paths"`,
		"[[check]]\nrun = 'x'\napprove = []":           `:3: unknown key "check.approve" move "approve" above`,
		"[[check]]\nrun = 'x'\n[[check]]\nname = 'y'":  ":3: [[check]] needs run",
		"[[check]]\nrun = 'x'\ntimeout = 'soon'":       `"soon" is no time limit`,
		"# approve\napprove = ['bugs']":                `:2: unknown approve entry "bugs" use one of: all, feature, bug`,
		"language = 'fr'":                              `:1: unknown language "fr"`,
		"\nrequire_ticket = 'people'":                  `:2: require_ticket must be true, false or "agents"`,
		"\nexempt = 'docs'":                            ":2: exempt takes a list",
		"\n\nexempt = ['../up']":                       ":3: ../up is outside",
		"\nlanguage = en":                              ":2: ",
		"[delegation]\ntiers = ['small']\ncap = 'big'": `:3: unknown cap "big"`,
	} {
		_, err := Parse("", text)
		if !fault.Is(err, BrokenCode) || !strings.Contains(err.Error()+" "+fault.From(err).Hint, want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestLetterCaseDoesNotMatter(t *testing.T) {
	p, err := Parse("web", "Require_Ticket = 'Agents'\nAPPROVE = ['Risk:High']\n[[Check]]\nRun = 'x'\npaths = ['*.ts']")
	if err != nil || p.RequireTicket.Binds(false) || p.Approve[0] != "risk:high" || p.Checks[0].Paths[0] != "web/**/*.ts" {
		t.Errorf("got %+v, %v", p, err)
	}
}

func TestStarterProposesWhatItFinds(t *testing.T) {
	for files, want := range map[string]string{
		"go.mod=":                     "go test ./...",
		"go.mod= Makefile=test:":      "make test",
		"Makefile=test:=1":            "",
		"Cargo.toml= pyproject.toml=": "cargo test && python3 -m pytest",
		`package.json={"scripts":{}}`: "",
		`package.json={"scripts":{"test":"jest"}} yarn.lock=`: "yarn test",
	} {
		project := fstest.MapFS{}
		for file := range strings.FieldsSeq(files) {
			name, content, _ := strings.Cut(file, "=")
			project[name] = &fstest.MapFile{Data: []byte(content)}
		}
		p, err := Parse("", Starter(project, false, nil))
		if err != nil {
			t.Fatal(err)
		}
		if got := append(p.Checks, Check{})[0].Run; got != want {
			t.Errorf("%s: got %q, want %q", files, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("approve = ['all']\n[[check]]\nrun = 'x'\n[[generated]]\npaths = ['*.pb.go']\n[delegation]\ncap = 1")
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := Parse("", text); err != nil && !fault.Is(err, BrokenCode) {
			t.Errorf("%v does not say that the policy is broken", err)
		}
	})
}
