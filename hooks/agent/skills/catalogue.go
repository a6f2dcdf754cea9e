// Package skills writes playbooks and slash commands where coding agents read them.
package skills

import (
	"cmp"
	"embed"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/usertext"
)

//go:embed builtin
var builtin embed.FS

// Kind tells a skill, which an agent picks up by itself, from a command, which a person calls.
type Kind string

// The kinds.
const (
	KindSkill   Kind = "skill"
	KindCommand Kind = "command"
)

// BuiltIn is the source of the skills that come with git-flowt.
const BuiltIn = "built-in"

const maxSize = 256 << 10

// optional are the built-in skills that a project gets only by asking.
var optional = []string{"communicate", "grill", "orchestrator", "project-pilot", "spec-write"}

// Skill is one playbook.
type Skill struct {
	Name        string `json:"name"`
	Kind        Kind   `json:"kind"`
	Description string `json:"description"`
	Source      string `json:"source"` // BuiltIn, or its folder in the project

	frontMatter, body string
}

func (s Skill) isDefault() bool { return s.Source != BuiltIn || !slices.Contains(optional, s.Name) }

// catalogue lists skills, then commands, by name. A project's own takes the
// place of a module's of the same name, and that of a built-in one.
func catalogue(root string) ([]Skill, error) {
	byName, project := map[string]Skill{}, os.DirFS(root)
	for _, shelf := range []struct {
		files   fs.FS
		pattern string
		kind    Kind
	}{
		{builtin, "builtin/command/*.md", KindCommand},
		{builtin, "builtin/skill/*.md", KindSkill},
		{project, ".flowt/modules/*/skills/*/SKILL.md", KindSkill},
		{project, ".flowt/skills/*/SKILL.md", KindSkill},
	} {
		files, _ := fs.Glob(shelf.files, shelf.pattern) // the patterns are sound
		for _, file := range files {
			skill := Skill{Name: path.Base(path.Dir(file)), Kind: shelf.kind, Source: path.Dir(file)}
			if strings.HasPrefix(file, "builtin/") {
				skill.Name, skill.Source = strings.TrimSuffix(path.Base(file), ".md"), BuiltIn
			}
			text, err := readText(shelf.files, file)
			if err != nil {
				return nil, err
			}
			if err := skill.parse(text); err != nil {
				return nil, fault.New("bad-skill", "%s: %v", file, err).Try(`begin it with the lines "---", "name: %s", "description: WHEN TO USE IT" and "---"`, skill.Name)
			}
			byName[skill.Name] = skill
		}
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b Skill) int {
		return cmp.Or(cmp.Compare(b.Kind, a.Kind), cmp.Compare(a.Name, b.Name))
	}), nil
}

func readText(files fs.FS, name string) (string, error) {
	file, err := files.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return usertext.Read(file, name, maxSize)
}

// parse takes in a skill's text, and holds it to what every agent demands.
func (s *Skill) parse(text string) error {
	lines := strings.Split(strings.TrimSpace(text), "\n")
	isFence := func(line string) bool { return strings.TrimRight(line, " \t") == "---" }
	end := slices.IndexFunc(lines[1:], isFence) + 1
	if !isFence(lines[0]) || end == 0 {
		return errors.New("it has no front matter")
	}
	s.frontMatter, s.body = strings.Join(lines[1:end], "\n"), strings.TrimSpace(strings.Join(lines[end+1:], "\n"))
	var declared struct{ Name, Description string }
	if err := yaml.Unmarshal([]byte(s.frontMatter), &declared); err != nil {
		return err
	}
	s.Description = strings.TrimSpace(declared.Description)
	switch {
	case strings.Trim(s.Name, "abcdefghijklmnopqrstuvwxyz0123456789-") != "":
		return errors.New("agents take only a-z, 0-9 and - in the name of a skill's folder")
	case declared.Name != s.Name:
		return errors.New("its name is not that of its folder")
	case s.Description == "":
		return errors.New("it has no description")
	}
	return nil
}
