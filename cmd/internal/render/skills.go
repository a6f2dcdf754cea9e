package render

import (
	"strings"

	"github.com/git-flowt/git-flowt/hooks/agent/skills"
)

// Skills lists the skills, then the slash commands.
func (p *Printer) Skills(entries []skills.Entry) {
	p.Table(func(yield func([]Styled) bool) {
		for _, entry := range entries {
			name, state := entry.Name, Dim.Of("off")
			if entry.Kind == skills.KindCommand {
				name = "/" + name
			}
			if entry.Enabled {
				state = Green.Of("on")
			}
			purpose, _, _ := strings.Cut(entry.Description, ". ")
			if !yield([]Styled{Bold.Of(name), state, Dim.Of(entry.Source), Plain.Of(purpose)}) {
				return
			}
		}
	})
}

// SkillChanges is what a change of skills did.
type SkillChanges struct {
	DryRun  bool         `json:"dry_run"`
	Changes []FileChange `json:"changes"`
}

// SkillChanges lists the files.
func (p *Printer) SkillChanges(r SkillChanges) {
	if p.FileChanges(r.Changes, r.DryRun); len(r.Changes) == 0 {
		p.Passed("Nothing to change.")
	}
}
