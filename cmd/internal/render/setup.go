package render

import (
	"fmt"

	"github.com/git-flowt/git-flowt/gitflow"
	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/git"
	"github.com/git-flowt/git-flowt/gitflow/guard"
	"github.com/git-flowt/git-flowt/gitflow/pattern"
	"github.com/git-flowt/git-flowt/gitflow/usertext"
	"github.com/git-flowt/git-flowt/hooks/setup"
	"github.com/git-flowt/git-flowt/hooks/userfile"
)

// FileChange is one file that was written or removed.
type FileChange struct {
	Action string `json:"action"`
	Path   string `json:"path"`
}

// FileChangesOf names changed files from the top of the repository, where they are inside it.
func FileChangesOf(repo *git.Repo, changes []userfile.Change) []FileChange {
	files := []FileChange{}
	for _, change := range changes {
		file := FileChange{Action: change.Verb(), Path: change.Path}
		if name, inside := repo.Relative(change.Path); inside {
			file.Path = name
		}
		if change.Needed() {
			files = append(files, file)
		}
	}
	return files
}

// FileChanges lists them.
func (p *Printer) FileChanges(files []FileChange, dryRun bool) {
	for _, file := range files {
		if dryRun {
			p.Line("  would %s %s", file.Action, file.Path)
		} else {
			p.Line("  %s %s", Green.Of(file.Action+"d"), file.Path)
		}
	}
}

// SetUp is what init or uninstall did.
type SetUp struct {
	DryRun  bool         `json:"dry_run"`
	Changes []FileChange `json:"changes"`
	Manager string       `json:"hook_manager"`
	// Paste holds the lines that the hooks of a shared folder still need.
	Paste []Paste `json:"paste"`
	// Commit holds the commands that commit the set-up.
	Commit []string `json:"commit"`
	Notes  []string `json:"notes"`
	gitflow.RemoteState
}

// Paste is lines for a user to put into a file.
type Paste struct {
	File  string `json:"file"`
	Lines string `json:"lines"`
}

// SetUpOf returns the result of init or uninstall.
func SetUpOf(repo *git.Repo, r setup.Result, dryRun bool) SetUp {
	report := SetUp{
		DryRun: dryRun, Changes: FileChangesOf(repo, r.Changes), Manager: r.Hooks.Manager, RemoteState: r.Remote,
		Paste: []Paste{}, Commit: []string{}, Notes: []string{},
	}
	files, lines := r.Hooks.Advice()
	for i, file := range files {
		report.Paste = append(report.Paste, Paste{File: file, Lines: lines[i]})
	}
	var typed []string
	for _, name := range r.Uncommitted {
		typed = append(typed, pattern.Typed(name, repo.Prefix))
	}
	if paths := usertext.Quote(typed...); paths != "" {
		report.Commit = []string{"git add " + paths, `git commit -m "Set up git-flowt" ` + paths}
	}
	return report
}

// Initialised says what init did and what is left to do.
func (p *Printer) Initialised(r SetUp) {
	p.FileChanges(r.Changes, r.DryRun)
	if len(r.Changes) == 0 {
		p.Passed("Already set up; nothing changed.")
	} else if r.Manager != "" {
		p.Line("The hooks run through %s.", r.Manager)
	}
	if len(r.Paste) > 0 {
		p.Line("\nOther repositories share your hooks folder, so it was left alone. These lines do nothing")
		p.Line("where there is no policy. Paste them in, or let %s do it.", Cyan.Of("git flowt init --shared-hooks"))
	}
	for _, paste := range r.Paste {
		p.Line("\nInto %s, which must be executable, after its #!/bin/sh line:", Bold.Of(paste.File))
		p.Text("", paste.Lines)
	}
	if r.Name == "" {
		p.Line("\nTickets stay in this clone, since it has no remote for them.")
	} else {
		p.Line("\nTickets are published to %s with each git push, for all who can read it.", Bold.Of(r.Name))
		p.Line("To keep them local: %s", Cyan.Of("git config flowt.remote none"))
	}
	for _, note := range r.Notes {
		p.Text("", note)
	}
	if len(r.Commit) > 0 {
		p.Line("\nCommit the set-up:")
	}
	for _, command := range r.Commit {
		p.Line("  %s", Cyan.Of(command))
	}
	if !r.DryRun {
		p.Line("")
		p.Next(guard.StartHint)
	}
}

// Uninstalled says what uninstall did.
func (p *Printer) Uninstalled(r SetUp) {
	p.FileChanges(r.Changes, r.DryRun)
	p.Line("The tickets stay in %s, and so does a policy that was committed or edited.", gitflow.NotesRef)
}

// Synced says how the tickets stand with their remote.
func (p *Printer) Synced(remote gitflow.RemoteState) {
	if remote.Name == "" {
		p.Line("Tickets stay in this clone, since it has no remote for them.")
	} else {
		p.Passed("Tickets are in step with " + remote.Name + ".")
	}
}

// Settings prints each setting with its origin.
func (p *Printer) Settings(settings []gitflow.Setting) {
	for _, setting := range settings {
		p.Line("%s = %s  %s", Bold.Of(setting.Key), string(setting.Value), Dim.Of("# "+setting.Origin))
	}
}

// Checkup is the doctor's report.
type Checkup struct {
	OK     bool              `json:"ok"`
	Checks []setup.Diagnosis `json:"checks"`
	Error  *fault.Error      `json:"error,omitempty"`
}

// Checkup prints it.
func (p *Printer) Checkup(report Checkup) {
	styles := map[setup.State]Style{setup.OK: Green, setup.Fixed: Green, setup.Warning: Yellow, setup.Broken: Red}
	for _, d := range report.Checks {
		p.Line("%s %s: %s", styles[d.State].Of(fmt.Sprintf("%-7s", d.State)), Bold.Of(d.Name), d.Message)
		if d.Hint != "" {
			p.Line("        hint: %s", Cyan.Of(d.Hint))
		}
	}
}
