package skills

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/hooks/userfile"
)

// choiceFile exists only while a project departs from the defaults. It is
// committed, so that a choice outlasts `init` and reaches every clone.
const choiceFile = ".flowt/skills.toml"

// styleSkill is the one skill that can be Claude's output style.
const styleSkill = "communicate"

type choice struct {
	Added       []string `toml:"added,omitempty"`
	Removed     []string `toml:"removed,omitempty"`
	OutputStyle bool     `toml:"output_style,omitempty"`
}

func readChoice(root string) (choice, error) {
	var c choice
	text, err := readText(os.DirFS(root), choiceFile)
	if errors.Is(err, fs.ErrNotExist) {
		return c, nil
	} else if err != nil {
		return c, err
	}
	if err := toml.NewDecoder(strings.NewReader(text)).DisallowUnknownFields().Decode(&c); err != nil {
		return c, fault.New("bad-skill", "%s: %v", choiceFile, err).Try("mend or delete it; its keys are added, removed and output_style")
	}
	return c, nil
}

func (c *choice) wants(s Skill) bool {
	return !slices.Contains(c.Removed, s.Name) && (s.isDefault() || slices.Contains(c.Added, s.Name))
}

func (c *choice) set(s Skill, on bool) {
	if c.wants(s) == on {
		return
	}
	named := func(name string) bool { return name == s.Name }
	c.Added, c.Removed = slices.DeleteFunc(c.Added, named), slices.DeleteFunc(c.Removed, named)
	switch {
	case on && !s.isDefault():
		c.Added = slices.Sorted(slices.Values(append(c.Added, s.Name)))
	case !on && s.isDefault():
		c.Removed = slices.Sorted(slices.Values(append(c.Removed, s.Name)))
	}
}

func (c *choice) save(root string) (userfile.Change, error) {
	return userfile.Prepare(filepath.Join(root, choiceFile), func([]byte) ([]byte, error) {
		text, err := toml.Marshal(c)
		if len(text) == 0 {
			return nil, err
		}
		return append([]byte("# Written by git flowt skill add and remove.\n"), text...), nil
	})
}
