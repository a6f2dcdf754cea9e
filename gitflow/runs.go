package gitflow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/git"
	"github.com/git-flowt/git-flowt/gitflow/guard"
	"github.com/git-flowt/git-flowt/gitflow/runs"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
)

// byHand is the source of what no coding agent did.
const byHand = "manual"

func (f *Flow) runsFile() string { return filepath.Join(f.Repo.CommonDir, StateDir, runs.FileName) }

// conversationKey lets an agent that names no conversation have one in each worktree.
func (f *Flow) conversationKey(conversation string) string {
	return cmp.Or(conversation, f.Agent+":"+f.Repo.Root)
}

// private returns a prompt or an agent's reply as far as it may be recorded.
// A policy that cannot be read might have forbidden it.
func (f *Flow) private(text string) string {
	if project, err := f.Project(); err != nil || !project.RecordPrompts {
		return ""
	}
	return text
}

// BeginRun opens a run for a prompt to the acting agent, unless a second
// configuration has only delivered that prompt again.
func (f *Flow) BeginRun(ctx context.Context, conversation, prompt string) error {
	db, err := runs.Create(ctx, f.runsFile())
	if err != nil {
		return err
	}
	defer db.Close()
	run := f.newRun(ctx, prompt)
	run.Conversation = f.conversationKey(conversation)
	interrupted, err := db.Begin(ctx, run)
	if err != nil || interrupted == nil {
		return err
	}
	interrupted.Status, interrupted.Result = runs.Failed, "The next prompt came before this run ended."
	return f.endRun(ctx, db, interrupted)
}

func (f *Flow) newRun(ctx context.Context, prompt string) *runs.Run {
	return &runs.Run{
		Source: cmp.Or(f.Agent, byHand), Agent: f.Agent, Prompt: f.private(prompt), Ticket: f.activeID(ctx),
		Worktree: f.Repo.Root, Branch: f.Repo.Branch, Base: f.Repo.Head, StartedAt: time.Now(),
	}
}

// activeID is "" also when tickets cannot be read: a run is worth having without its ticket.
func (f *Flow) activeID(ctx context.Context) string {
	if f.active == "" {
		_, _ = f.findActive(ctx, true)
	}
	return f.active
}

// EndRun ends a conversation's latest run with the agent's reply. It reports
// whether HEAD may have moved: only a recorded run can show that it did not.
func (f *Flow) EndRun(ctx context.Context, conversation string, status runs.Status, reply string) (moved bool, err error) {
	db, err := runs.Open(ctx, f.runsFile())
	if err != nil {
		return true, err
	}
	defer db.Close()
	run, err := db.Last(ctx, f.conversationKey(conversation))
	if run == nil {
		return true, err
	}
	run.Status, run.Result = status, cmp.Or(f.private(reply), run.Result)
	return run.Settled != f.Repo.Head || run.Worktree != f.Repo.Root, f.endRun(ctx, db, run)
}

// endRun stores a run's end, even if its commits cannot be listed.
func (f *Flow) endRun(ctx context.Context, db *runs.DB, run *runs.Run) error {
	err := f.account(ctx, run)
	return cmp.Or(db.End(ctx, run), err)
}

// account fills in what came of a run: the commits made and the ticket worked on.
func (f *Flow) account(ctx context.Context, run *runs.Run) error {
	commits, err := f.commitsDuring(ctx, run)
	run.EndedAt, run.Branch, run.Commits = time.Now(), f.Repo.Branch, []string{}
	run.Ticket = cmp.Or(f.activeID(ctx), run.Ticket)
	for _, commit := range commits {
		run.Commits = append(run.Commits, commit.Hash)
		if ids, _ := ticket.Named(commit.Message); len(ids) > 0 {
			run.Ticket = ids[0]
		}
	}
	if run.Ticket == "" {
		if closed, _ := f.LastClosed(ctx); closed != nil && closed.ClosedAt.After(run.StartedAt) {
			run.Ticket = closed.ID
		}
	}
	return err
}

// commitsDuring leaves out what a pull or a switch of branch brought into HEAD.
func (f *Flow) commitsDuring(ctx context.Context, run *runs.Run) ([]git.Commit, error) {
	if f.Repo.Head == run.Base || f.Repo.Head == "" {
		return nil, nil
	}
	return f.Repo.Log(ctx, append(git.Not(run.Base), f.Repo.Head), "--reverse", fmt.Sprintf("--max-age=%d", run.StartedAt.Unix()),
		"--fixed-strings", "--committer=<"+f.Repo.Config.Committer().Email+">")
}

// NotMadeIn returns those of some files, given by absolute paths, that were last
// changed while the acting agent was not at work in a conversation. Where no run
// shows when it was, that is all of them. A link holds nothing, and is left out.
func (f *Flow) NotMadeIn(ctx context.Context, conversation string, files []string) []string {
	if len(files) == 0 {
		return nil
	}
	var atWork []runs.Period
	if db, err := runs.Open(ctx, f.runsFile()); err == nil {
		defer db.Close()
		atWork, _ = db.AtWork(ctx, runs.Origin{Source: f.Agent, Worktree: f.Repo.Root, Conversation: f.conversationKey(conversation)})
	}
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool {
		info, err := os.Lstat(file)
		if err != nil || info.Mode()&fs.ModeSymlink != 0 {
			return true
		}
		return slices.ContainsFunc(atWork, func(p runs.Period) bool { return p.Holds(info.ModTime()) })
	})
}

// RecordRefusal counts err, if it is a refusal, once for each rule in it, and
// returns it as it is. The conversation is "" where none is known.
func (f *Flow) RecordRefusal(ctx context.Context, conversation string, err error) error {
	if err == nil || !fault.From(err).Refused {
		return err
	}
	findings, ok := errors.AsType[guard.Findings](err)
	if !ok {
		findings = guard.Findings{{Rule: fault.From(err).Code}}
	}
	var refusals []runs.Refusal
	for _, finding := range findings.Refusals() {
		if !slices.ContainsFunc(refusals, func(r runs.Refusal) bool { return r.Rule == finding.Rule }) {
			refusals = append(refusals, runs.Refusal{At: time.Now().UTC(), Rule: finding.Rule, Path: finding.Path})
		}
	}
	origin := runs.Origin{Source: cmp.Or(f.Agent, byHand), Ticket: f.activeID(ctx), Worktree: f.Repo.Root, Conversation: conversation}
	_ = runs.Refuse(f.runsFile(), origin, refusals...) // a count that is lost must not crowd out the refusal itself
	return err
}

// CheckRuns fails if the record of runs is unsound, and else counts them.
func (f *Flow) CheckRuns(ctx context.Context) (int, error) {
	db, err := runs.Open(ctx, f.runsFile())
	if err != nil {
		return 0, err
	}
	defer db.Close()
	return db.Check(ctx)
}
