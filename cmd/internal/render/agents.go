package render

import (
	"cmp"

	"github.com/git-flowt/git-flowt/gitflow"
	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/git"
	"github.com/git-flowt/git-flowt/gitflow/textdiff"
	"github.com/git-flowt/git-flowt/gitflow/usertext"
	"github.com/git-flowt/git-flowt/hooks/agent"
	"github.com/git-flowt/git-flowt/hooks/userfile"
)

// Briefing is what an agent is told at its start.
type Briefing struct {
	Text            string       `json:"text"`
	Branch          string       `json:"branch"`
	Ticket          string       `json:"ticket"` // its id, or ""
	Children        []BriefChild `json:"children"`
	UnpushedCommits int          `json:"unpushed_commits"`
	Next            string       `json:"next"`
}

// BriefChild is an unfinished child of the active ticket.
type BriefChild struct {
	ID       string `json:"id"`
	Worktree string `json:"worktree"`
}

// BriefingOf returns the text with the facts that a program would want of it.
func BriefingOf(b gitflow.Brief) Briefing {
	briefing := Briefing{Text: agent.Briefing(b), Branch: b.Branch, Children: []BriefChild{}, UnpushedCommits: b.UnpushedCommits, Next: b.Next}
	if b.Ticket != nil {
		briefing.Ticket = b.Ticket.ID
	}
	for _, child := range b.Children {
		briefing.Children = append(briefing.Children, BriefChild{ID: child.ID, Worktree: child.Worktree})
	}
	return briefing
}

// AgentChanges is what was done to agents' files or, in a dry run, would be.
type AgentChanges struct {
	DryRun  bool          `json:"dry_run"`
	Changes []AgentChange `json:"changes"`
	Notes   []string      `json:"notes"`
}

// AgentChange is one file, with a diff where that was asked for.
type AgentChange struct {
	FileChange
	Diff string `json:"diff,omitempty"`
}

// AgentChangesOf lists the changes that are needed.
func AgentChangesOf(repo *git.Repo, changes []userfile.Change, withDiffs bool) AgentChanges {
	report := AgentChanges{Changes: []AgentChange{}, Notes: []string{}}
	for i, change := range changes {
		for _, file := range FileChangesOf(repo, changes[i:i+1]) {
			entry := AgentChange{FileChange: file}
			if withDiffs && !agent.IsCopy(repo, change) {
				entry.Diff = textdiff.Unified(usertext.Unix(string(change.Before)), usertext.Unix(string(change.After)))
			}
			report.Changes = append(report.Changes, entry)
		}
	}
	return report
}

// AgentChanges prints them, or else why there are none.
func (p *Printer) AgentChanges(r AgentChanges, unchanged string) {
	for _, change := range r.Changes {
		p.FileChanges([]FileChange{change.FileChange}, r.DryRun)
		p.Diff("    ", change.Diff)
	}
	if len(r.Changes) == 0 {
		p.Passed(unchanged)
	}
	for _, note := range r.Notes {
		p.Text("", note)
	}
}

func stateStyle(state agent.State) Style {
	return map[agent.State]Style{agent.OK: Green, agent.Drifted: Red, agent.NotInstalled: Dim}[state]
}

// Adapters tells of each whether it is installed, and whether it has been seen running.
func (p *Printer) Adapters(statuses []agent.Status) {
	p.Table(func(yield func([]Styled) bool) {
		for _, status := range statuses {
			var seen string
			if status.Seen != nil {
				seen = "last seen running " + status.Seen.Local().Format("2006-01-02 15:04")
			} else if status.Advice != "" {
				seen = "not yet seen running"
			}
			remark := cmp.Or(status.Problem, usertext.Some(status.Files), seen)
			if !yield([]Styled{Bold.Of(status.Name), stateStyle(status.State).Of(string(status.State)), Plain.Of(remark)}) {
				return
			}
		}
	})
	for _, status := range statuses {
		if status.Advice != "" {
			p.Note(status.Advice)
		}
	}
}

// Drift is the result of `drift check`.
type Drift struct {
	Adapters []agent.Status `json:"adapters"`
	Error    *fault.Error   `json:"error,omitempty"`
}

// Drift prints NAME=STATE for each adapter, for a script to read.
func (p *Printer) Drift(drift Drift) {
	for _, status := range drift.Adapters {
		p.Line("%s=%s", status.Name, stateStyle(status.State).Of(string(status.State)))
	}
}
