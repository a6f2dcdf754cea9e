package gitflow

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/runs"
	"github.com/git-flowt/git-flowt/gitflow/shell"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
	"github.com/git-flowt/git-flowt/gitflow/usertext"
)

// RunRequest records a run by hand, or around a command.
type RunRequest struct {
	Text    string
	Source  string
	Ticket  string
	Status  *runs.Status // for a run without a command
	Result  string
	Command []string
	shell.Streams
}

// RecordRun returns the run as it was stored. A command that fails makes a
// failed run, and no error.
func (f *Flow) RecordRun(ctx context.Context, r RunRequest) (*runs.Run, error) {
	project, err := f.Project()
	err = cmp.Or(err, ticket.RequireText("the run's text", &r.Text), ticket.CleanText("the result", &r.Result),
		ticket.Choose("status", r.Status, []runs.Status{runs.Succeeded, runs.Failed}))
	if err != nil {
		return nil, err
	}
	if r.Status != nil && len(r.Command) > 0 {
		return nil, fault.Usage("--status is for a run without a command; a command's exit code decides its own")
	}
	run := f.newRun(ctx, r.Text)
	run.Source, run.Command = cmp.Or(strings.ToLower(usertext.Line(r.Source)), run.Source), shell.Line(r.Command)
	var named string
	if r.Ticket != "" {
		t, err := f.Resolve(ctx, r.Ticket)
		if err != nil {
			return nil, err
		}
		named, run.Ticket = t.ID, t.ID
	}
	db, err := runs.Create(ctx, f.runsFile())
	if err != nil {
		return nil, err
	}
	defer db.Close()
	if _, err := db.Begin(ctx, run); err != nil {
		return nil, err
	}
	if !project.RecordPrompts {
		f.Warn("record_prompts is off, so the run is kept without its text")
	}

	run.Status, run.Result = *cmp.Or(r.Status, new(runs.Succeeded)), r.Result
	if len(r.Command) > 0 {
		f.execute(ctx, run, r)
	}
	if err := f.account(ctx, run); err != nil {
		f.Warn(err.Error())
	}
	run.Ticket = cmp.Or(named, run.Ticket)
	return run, db.End(ctx, run)
}

// execute runs the command, whose words the run itself holds only masked.
func (f *Flow) execute(ctx context.Context, run *runs.Run, r RunRequest) {
	var log runs.Log
	streams := shell.Streams{Stdin: r.Stdin, Stdout: io.MultiWriter(&log, r.Stdout), Stderr: io.MultiWriter(&log, r.Stderr)}
	code, err := shell.Relay(ctx, shell.Line(r.Command), f.Repo.Path(f.Repo.Prefix), streams)
	outcome := fmt.Sprintf("The command exited with %d.", code)
	switch {
	case err != nil:
		outcome = fmt.Sprintf("The command did not start: %v.", err)
	case code < 0:
		outcome = "The command was ended by a signal."
	default:
		run.ExitCode = &code
	}
	if code != 0 {
		run.Status = runs.Failed
	}
	run.Result, run.Logs = cmp.Or(run.Result, outcome), log.String()
	if err := f.reload(ctx); err != nil {
		f.Warn(err.Error())
	}
}
