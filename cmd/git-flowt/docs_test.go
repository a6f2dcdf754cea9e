package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/git-flowt/git-flowt/testrepo"
)

func projectFile(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("../..", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// fenced returns a page's code blocks of one language.
func fenced(page, language string) []string {
	var blocks []string
	for _, block := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(page, -1) {
		blocks = append(blocks, block[1])
	}
	return blocks
}

// shop is the project that the examples speak of.
func shop(t *testing.T) *testrepo.Repo {
	t.Helper()
	t.Parallel()
	world := testrepo.New(t)
	files := testrepo.Files{"README": "The shop\n", "upload/put.txt": "put\n", "Makefile": "test:\n\t@grep -q retry upload/put.txt\n"}
	return world.Clone(world.Remote("origin.git", files), "shop")
}

func TestTheGuideWorksAsWritten(t *testing.T) {
	repo := shop(t)
	for _, block := range fenced(projectFile(t, "docs/workflow.md"), "sh") {
		repo.Run("sh", "-ec", block)
	}
	var phases []string
	for _, ticket := range listAll(repo) {
		phases = append(phases, ticket.Phase)
	}
	same(t, "phases", phases, []string{"execute", "closed", "closed", "open", "plan"})
}

func TestTheReadmeWorksAsWritten(t *testing.T) {
	repo, page := shop(t), projectFile(t, "README.md")
	for _, block := range fenced(page, "sh") {
		repo.Run("sh", "-ec", block)
	}
	repo.Commit("Set up", nil)
	anyID := func(text string) string { return regexp.MustCompile(`\b[0-9a-f]{7,12}\b`).ReplaceAllString(text, "ID") }
	var output string
	for line := range strings.Lines(fenced(page, "console")[0]) {
		if command, ok := strings.CutPrefix(line, "$ "); ok {
			output = anyID(repo.Try("sh", "-c", "exec 2>&1; "+command).Stdout)
		} else {
			mentions(t, output, anyID(line), 1)
		}
	}
}

func TestBothLanguagesHaveTheSameSectionsAndCommands(t *testing.T) {
	outline := func(page string) []string {
		return regexp.MustCompile("(?sm)```.*?```|^#+ |^\\||`(?:make|git) [^`]*`").FindAllString(page, -1)
	}
	for english, korean := range map[string]string{"README.md": "docs/README.ko.md", "docs/workflow.md": "docs/workflow.ko.md"} {
		same(t, korean, outline(projectFile(t, korean)), outline(projectFile(t, english)))
	}
}

func TestGeneratedDocsAreCurrent(t *testing.T) {
	anywhere := testrepo.New(t).At("")
	want := map[string]string{"docs/commands.md": anywhere.Flowt("reference", "markdown"), "docs/git-flowt.1": anywhere.Flowt("reference", "man")}
	for name, text := range want {
		if strings.TrimSpace(projectFile(t, name)) != text {
			t.Errorf("%s is stale; run: make docs", name)
		}
	}
	pages, _ := filepath.Glob("../../docs/*.md")
	for _, page := range pages {
		name := filepath.Base(page)
		if !strings.HasSuffix(strings.TrimSpace(projectFile(t, "docs/"+name)), anywhere.Flowt("docs", name)) {
			t.Errorf("the binary's copy of %s is stale; run: make docs", name)
		}
	}
}

func TestLinksLeadSomewhere(t *testing.T) {
	pages, _ := filepath.Glob("../../docs/*.md")
	for _, page := range append(pages, "../../README.md", "../../CHANGELOG.md") {
		text, _ := os.ReadFile(page)
		for _, link := range regexp.MustCompile(`]\(([\w./-]+)[#)]`).FindAllSubmatch(text, -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), string(link[1]))); err != nil {
				t.Errorf("%s: %v", page, err)
			}
		}
	}
}

type reference []struct {
	Name, Example string
	Flags         []struct{ Name string }
}

// TestEveryCommandHoldsToTheConventions parses each command's own example, with
// --help so that nothing runs.
func TestEveryCommandHoldsToTheConventions(t *testing.T) {
	t.Parallel()
	anywhere := testrepo.New(t).At("")
	for _, command := range testrepo.JSON[reference](anywhere, "help") {
		example, ok := strings.CutPrefix(command.Example, "git flowt "+command.Name)
		if !ok {
			t.Errorf("%s has no example of its own", command.Name)
		}
		anywhere.Run("sh", "-c", "git-flowt help "+command.Name+example)
		if command.Name != "commit" { // its flags are git's
			unknown := anywhere.TryFlowt(append(strings.Fields(command.Name), "--no-such-flag", "--json")...)
			same(t, "exit code of "+command.Name, unknown.Code, 2)
			mentions(t, unknown.Stdout, `{"error":{"code":"usage","message":"unknown flag`, 1)
		}
	}
}
