package skills

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"github.com/git-flowt/git-flowt/hooks/userfile"
	"github.com/git-flowt/git-flowt/testrepo"
)

// applier returns a function that carries a plan out and counts its changes.
func applier(t *testing.T) func([]userfile.Change, error) int {
	t.Helper()
	return func(changes []userfile.Change, err error) int {
		t.Helper()
		if err == nil {
			err = userfile.ApplyAll(changes)
		}
		if err != nil {
			t.Fatal(err)
		}
		return len(changes)
	}
}

func tree(t *testing.T) *testrepo.Repo {
	t.Helper()
	repo := testrepo.New(t).At("tree")
	repo.Write(testrepo.Files{"keep": ""})
	return repo
}

func TestRemoveKeepsWhatAnotherAgentReads(t *testing.T) {
	repo, apply := tree(t), applier(t)
	apply(PlanInstall(repo.Dir, Agents()))
	var command struct{ Description, Prompt string }
	if err := toml.Unmarshal([]byte(repo.Read(".gemini/commands/flow.toml")), &command); err != nil || !strings.Contains(command.Prompt, `start "TITLE"`) {
		t.Errorf("Gemini's command is %+v: %v", command, err)
	}
	apply(PlanRemove(repo.Dir, []string{"gemini"}, []string{"codex"}))
	if n := apply(PlanInstall(repo.Dir, []string{"codex", "windsurf"})); n != 0 {
		t.Errorf("Codex lost %d files with Gemini", n)
	}
	apply(PlanRemove(repo.Dir, Agents(), nil))
	if left, _ := os.ReadDir(repo.Dir); len(left) != 1 {
		t.Errorf("left behind: %v", left)
	}
}

func TestLinkedFolders(t *testing.T) {
	repo, apply, both := tree(t), applier(t), []string{"claude", "codex"}
	repo.Write(testrepo.Files{".agents/skills/mine/SKILL.md": "mine", ".claude/keep": ""})
	if err := os.Symlink("../.agents/skills", filepath.Join(repo.Dir, ".claude/skills")); err != nil {
		t.Fatal(err)
	}
	apply(PlanInstall(repo.Dir, both))
	apply(PlanRemove(repo.Dir, both[:1], both[1:]))
	repo.Read(".agents/skills/git/SKILL.md")
	apply(PlanRemove(repo.Dir, both, nil))
	if left, _ := os.ReadDir(filepath.Join(repo.Dir, ".claude/skills")); len(left) != 1 {
		t.Errorf("through the link: %v", left)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const source, ours = ".flowt/skills/deploy/SKILL.md", ".claude/skills/deploy/SKILL.md"
	const text = "---\nname: deploy\ndescription: Ship it\n---\nStep one.\n"
	saved := func(text string) string { return "\uFEFF\r\n" + strings.ReplaceAll(text, "\n", " \r\n") + "\r\n" }
	repo, apply, claude := tree(t), applier(t), []string{"claude"}
	repo.Write(testrepo.Files{source: text})
	apply(PlanInstall(repo.Dir, claude))
	repo.Write(testrepo.Files{source: saved(text), ours: saved(repo.Read(ours)), choiceFile: saved("added = []\n")})
	if n := apply(PlanInstall(repo.Dir, claude)); n != 0 {
		t.Errorf("line ends and a byte-order mark made %d changes", n)
	}
	repo.Write(testrepo.Files{source: text + "Step two.\n"})
	if n := apply(PlanInstall(repo.Dir, claude)); n != 1 || !strings.Contains(repo.Read(ours), "Step two.\r\n") {
		t.Errorf("%d changes gave %q", n, repo.Read(ours))
	}
}

func FuzzParse(f *testing.F) {
	f.Add("---\nname: a\ndescription: b\n---\nc")
	f.Add("---")
	f.Add("---\nname: a\ndescription: b\n---\n" + seal("a copy\n", "<!-- ", " -->"))
	f.Fuzz(func(t *testing.T, text string) {
		skill := Skill{Name: "a"}
		if skill.parse(text) != nil {
			return
		}
		if ours, edited := inspect([]byte(asSkill(skill))); !ours || edited {
			t.Errorf("a fresh copy of %q: ours %t, edited %t", text, ours, edited)
		}
	})
}
