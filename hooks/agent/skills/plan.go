package skills

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/usertext"
	"github.com/git-flowt/git-flowt/hooks/userfile"
)

// Library is the skills that a working tree could have, and its choice among them.
type Library struct {
	root   string
	skills []Skill
	choice choice
	chosen bool // the choice has changed since it was read
}

// Open reads the library of the working tree at root.
func Open(root string) (*Library, error) {
	skills, err := catalogue(root)
	if err != nil {
		return nil, err
	}
	choice, err := readChoice(root)
	return &Library{root: root, skills: skills, choice: choice}, err
}

// PlanInstall brings the folders that some agents read up to date: it adds what
// is chosen, refreshes what is stale and removes what is obsolete.
func PlanInstall(root string, agents []string) ([]userfile.Change, error) {
	library, err := Open(root)
	if err != nil {
		return nil, err
	}
	return library.plan(func(f folder) bool { return f.readBy(agents) })
}

// PlanRemove takes our files from the agents that go, except those that an agent that stays reads too.
func PlanRemove(root string, going, staying []string) ([]userfile.Change, error) {
	texts, kept := map[string]string{}, map[string]bool{}
	for _, f := range folders {
		for _, file := range f.ours(root) {
			if f.readBy(staying) {
				kept[resolved(root, file)] = true
			} else if f.readBy(going) {
				texts[file] = ""
			}
		}
	}
	maps.DeleteFunc(texts, func(file, _ string) bool { return kept[resolved(root, file)] })
	return planFiles(root, texts)
}

// Choose turns skills on or off or, with asStyle, the output style.
func (l *Library) Choose(names []string, on, asStyle bool) error {
	for _, name := range names {
		skill, err := l.find(name)
		switch {
		case err != nil:
			return err
		case asStyle && skill.Name != styleSkill:
			return fault.Usage("only %s can be an output style", styleSkill)
		case asStyle:
			l.chosen, l.choice.OutputStyle = l.chosen || l.choice.OutputStyle != on, on
		default:
			l.chosen = l.chosen || l.choice.wants(skill) != on
			l.choice.set(skill, on)
		}
	}
	return nil
}

func (l *Library) find(name string) (Skill, error) {
	var names []string
	for _, skill := range l.skills {
		if strings.EqualFold(skill.Name, name) {
			return skill, nil
		}
		names = append(names, skill.Name)
	}
	err := fault.New("not-found", "no skill is named %.80q", name).Try("git flowt skill list")
	if nearest := usertext.Nearest(name, names); nearest != "" {
		err = err.Try("did you mean %s? See: %s", nearest, err.Hint)
	}
	return Skill{}, err
}

// Plan saves the choice, and writes it for some agents and wherever our files already are.
func (l *Library) Plan(agents []string) ([]userfile.Change, error) {
	changes, err := l.plan(func(f folder) bool {
		return f.readBy(agents) || len(f.ours(l.root)) > 0 || l.chosen && l.choice.OutputStyle && slices.Contains(f.takes, outputStyle)
	})
	if err != nil || !l.chosen {
		return changes, err
	}
	saved, err := l.choice.save(l.root)
	return append([]userfile.Change{saved}, changes...), err
}

func (l *Library) plan(includes func(folder) bool) ([]userfile.Change, error) {
	texts := map[string]string{}
	for _, f := range folders {
		if !includes(f) {
			continue
		}
		for _, file := range f.ours(l.root) {
			texts[file] = ""
		}
		for _, skill := range l.skills {
			if l.belongs(skill, f) {
				texts[f.file(skill)] = f.format(skill)
			}
		}
	}
	return planFiles(l.root, texts)
}

func (l *Library) belongs(s Skill, f folder) bool {
	if slices.Contains(f.takes, outputStyle) {
		return s.Name == styleSkill && l.choice.OutputStyle
	}
	return slices.Contains(f.takes, s.Kind) && l.choice.wants(s)
}

// Entry is a skill and how it stands in a working tree.
type Entry struct {
	Skill
	Enabled bool     `json:"enabled"`
	Files   []string `json:"files"` // our copies
	// Shadowed are files of the user's own that stand where a copy would go.
	Shadowed []string `json:"shadowed,omitempty"`
}

// List returns every skill, then every command.
func (l *Library) List() []Entry {
	entries := make([]Entry, len(l.skills))
	for i, skill := range l.skills {
		entry := Entry{Skill: skill, Enabled: l.choice.wants(skill), Files: []string{}}
		for _, f := range folders {
			content, err := os.ReadFile(filepath.Join(l.root, f.file(skill)))
			if ours, _ := inspect(content); ours {
				entry.Files = append(entry.Files, f.file(skill))
			} else if err == nil && l.belongs(skill, f) {
				entry.Shadowed = append(entry.Shadowed, f.file(skill))
			}
		}
		entries[i] = entry
	}
	return entries
}

// ours lists the files in a folder that we wrote.
func (f folder) ours(root string) []string {
	files, _ := fs.Glob(os.DirFS(root), f.pattern) // the patterns are sound
	return slices.DeleteFunc(files, func(file string) bool {
		content, _ := os.ReadFile(filepath.Join(root, file))
		ours, _ := inspect(content)
		return !ours
	})
}

// resolved names a file the same through every link, as people often link one agent's folder to another's.
func resolved(root, file string) string {
	if target, err := filepath.EvalSymlinks(filepath.Join(root, file)); err == nil {
		return target
	}
	return file
}

// planFiles gives each file its text, or removes it where that is "".
func planFiles(root string, texts map[string]string) ([]userfile.Change, error) {
	var changes []userfile.Change
	seen := map[string]bool{}
	for _, file := range slices.Sorted(maps.Keys(texts)) {
		target := resolved(root, file)
		if seen[target] {
			continue
		}
		seen[target] = true
		planned, err := planFile(filepath.Join(root, file), texts[file])
		if err != nil {
			return nil, err
		}
		changes = append(changes, planned...)
	}
	return changes, nil
}
