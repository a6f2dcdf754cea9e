package skills

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// folder is a place where agents look for playbooks.
type folder struct {
	pattern string // the path of a file, with * for its name
	agents  []string
	takes   []Kind
	format  func(Skill) string
}

// outputStyle is the kind of a skill that also sets Claude's tone.
const outputStyle Kind = "output-style"

// An agent that has no slash commands of its own gets them as skills.
var folders = []folder{
	{".agents/skills/*/SKILL.md", []string{"codex", "gemini", "copilot", "cursor"}, []Kind{KindSkill}, asSkill},
	{".claude/skills/*/SKILL.md", []string{"claude"}, []Kind{KindSkill}, asSkill},
	{".claude/commands/*.md", []string{"claude"}, []Kind{KindCommand}, asSkill},
	{".claude/output-styles/*.md", []string{"claude"}, []Kind{outputStyle}, asOutputStyle},
	{".codex/skills/*/SKILL.md", []string{"codex"}, []Kind{KindCommand}, asSkill},
	{".gemini/commands/*.toml", []string{"gemini"}, []Kind{KindCommand}, asGeminiCommand},
	{".github/skills/*/SKILL.md", []string{"copilot"}, []Kind{KindCommand}, asSkill},
	{".cursor/commands/*.md", []string{"cursor"}, []Kind{KindCommand}, asPrompt},
	{".kiro/skills/*/SKILL.md", []string{"kiro"}, []Kind{KindSkill, KindCommand}, asSkill},
}

// Agents names those that read skills.
func Agents() []string {
	var agents []string
	for _, f := range folders {
		agents = append(agents, f.agents...)
	}
	slices.Sort(agents)
	return slices.Compact(agents)
}

func (f folder) readBy(agents []string) bool {
	return slices.ContainsFunc(f.agents, func(agent string) bool { return slices.Contains(agents, agent) })
}

func (f folder) file(s Skill) string { return strings.Replace(f.pattern, "*", s.Name, 1) }

func asSkill(s Skill) string {
	text := "---\n" + s.frontMatter + "\n---\n\n" + s.body + "\n"
	if s.Source != BuiltIn {
		text += fmt.Sprintf("\nThe original is `%s`. Files that it mentions lie beside it.\n", path.Join(s.Source, "SKILL.md"))
	}
	return seal(text, "<!-- ", " -->")
}

func asPrompt(s Skill) string { return seal(s.body+"\n", "<!-- ", " -->") }

func asOutputStyle(s Skill) string {
	s.frontMatter += "\nkeep-coding-instructions: true"
	return asSkill(s)
}

func asGeminiCommand(s Skill) string {
	text, _ := toml.Marshal(struct { // any two strings have a TOML form
		Description string `toml:"description"`
		Prompt      string `toml:"prompt,multiline"`
	}{s.Description, s.body + "\n"})
	return seal(string(text), "# ", "")
}
