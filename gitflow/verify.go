package gitflow

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/git"
	"github.com/git-flowt/git-flowt/gitflow/pattern"
	"github.com/git-flowt/git-flowt/gitflow/policy"
	"github.com/git-flowt/git-flowt/gitflow/shell"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
	"github.com/git-flowt/git-flowt/gitflow/usertext"
)

// VerifyRequest runs checks for a ticket.
type VerifyRequest struct {
	Ticket  string
	Command []string // an extra check to run in place of the policy's
	Met     []string // criteria to tick, by number or "all"
}

// Verify runs checks on the working tree and records the evidence. It works on
// a closed ticket too, whose evidence a rebase has made stale.
func (f *Flow) Verify(ctx context.Context, r VerifyRequest) (*ticket.Ticket, error) {
	if err := f.Pair(ctx, nil); err != nil {
		return nil, err
	}
	t, err := f.resolveOrLastClosed(ctx, r.Ticket)
	if err != nil {
		return nil, err
	}
	if t, err = f.withoutAbandoned(ctx, t); err != nil {
		return nil, err
	}
	met, err := criteriaNamed(t, r.Met)
	if err != nil {
		return nil, err
	}
	if err := f.requireWorkable(t); err != nil {
		return nil, err
	}
	if gate, err := f.elsewhereGate(ctx, t); gate != nil || err != nil {
		return nil, firstOf(err, gate)
	}

	w := f.workOn(ctx, t)
	var runs []checkRun
	if len(r.Command) > 0 {
		line := shell.Line(r.Command)
		runs = []checkRun{{Check: policy.Check{Name: "extra: " + line, Run: line}, dir: f.Repo.Prefix, extra: true}}
	} else if runs, err = dueChecks(f.policies, t, w); err != nil {
		return nil, err
	}
	if err := f.runChecks(ctx, t, w, runs, met); err != nil {
		return nil, err
	}
	return f.described(ctx, t.ID)
}

// firstOf returns a breakdown or, failing that, a refusal, which may be nil.
func firstOf(err error, gate *fault.Error) error {
	if err == nil && gate != nil {
		return gate
	}
	return err
}

// checkRun is a check with where to run it.
type checkRun struct {
	policy.Check
	dir   string
	extra bool
}

// runChecks runs every check, records what came of it and returns the first
// failure. Criteria are ticked only if all pass.
func (f *Flow) runChecks(ctx context.Context, t *ticket.Ticket, w *work, runs []checkRun, met []string) error {
	if err := f.Repo.CheckIdentity(ctx); err != nil {
		return err
	}
	before, err := w.snapshot()
	if err != nil {
		return err
	}
	if gate := dirtySubmoduleGate(before); gate != nil {
		return gate
	}
	env, err := f.Repo.NeutralEnv(ctx)
	if err != nil {
		return err
	}
	event := ticket.Event{Op: ticket.OpVerify, Tree: before.Tree}
	var failure *fault.Error
	for _, run := range runs {
		evidence, refusal, err := f.runCheck(ctx, run, env)
		if err != nil {
			return err
		}
		evidence.Tree = before.Tree
		event.Evidence = append(event.Evidence, evidence)
		if failure == nil {
			failure = refusal
		}
	}

	wasThere := setOf(before.Untracked)
	after, err := f.snapshot(ctx, t, wasThere)
	if err != nil {
		return err
	}
	event.Artifacts = slices.DeleteFunc(after.Untracked, func(path string) bool { return wasThere[path] || !pattern.Set(t.Boundary).Match(path) })
	if after.Tree != before.Tree {
		clear(f.snapshots)
	}
	if failure == nil && after.Tree != before.Tree {
		failure = fault.Refuse("evidence", "files changed while the checks ran, so their evidence is stale: %s", usertext.Some(differing(before.Changed, after.Changed))).
			Try("review and commit those changes, then: git flowt verify")
	}
	err = f.write(ctx, func(w *writer) error {
		t, err := f.Resolve(ctx, t.ID)
		if err != nil {
			return err
		}
		w.record(t, new(event))
		if failure == nil {
			w.meet(t, met)
		}
		return nil
	})
	return firstOf(err, failure)
}

// timedOut is the exit code on record for a check that was stopped, as in timeout(1).
const timedOut = 124

func (f *Flow) runCheck(ctx context.Context, run checkRun, env []string) (ticket.Evidence, *fault.Error, error) {
	fmt.Fprintf(f.Output, "Running %s\n", usertext.Line(run.Run))
	began := time.Now()
	code, err := shell.Command{Line: run.Run, Dir: f.Repo.Path(run.dir), Env: env, Output: f.Output, Timeout: run.Timeout.Duration}.Run(ctx)
	outcome := fmt.Sprintf("failed with exit code %d", code)
	if fault.Is(err, "timeout") {
		code, outcome, err = timedOut, err.Error(), nil
	}
	evidence := ticket.Evidence{Check: run.Name, Command: run.Run, ExitCode: code, DurationMS: time.Since(began).Milliseconds(), Extra: run.extra}
	if code == 0 {
		return evidence, nil, err
	}
	again := "git flowt verify"
	if run.extra {
		again += " -- " + run.Run
	}
	return evidence, fault.Refuse("check", "check %q %s", run.Name, outcome).Try("fix the cause, then: %s", again), err
}

// differing lists the paths on which two sets of changes disagree.
func differing(a, b []git.FileChange) []string {
	both, count := slices.Concat(a, b), map[git.FileChange]int{}
	for _, change := range both {
		count[change]++
	}
	return git.Paths(slices.DeleteFunc(both, func(c git.FileChange) bool { return count[c] == 2 })...)
}

// criteriaNamed returns the texts of criteria that are given by number or as "all".
func criteriaNamed(t *ticket.Ticket, names []string) ([]string, error) {
	var texts []string
	for _, name := range names {
		if strings.EqualFold(name, "all") {
			return t.CriteriaTexts(), nil
		}
		n, err := strconv.Atoi(name)
		if err != nil || n < 1 || n > len(t.Criteria) {
			return nil, fault.Usage("--met %s names no criterion; ticket %s has %d", name, t.Short, len(t.Criteria)).
				Try(`give one number for each --met, or "all"`)
		}
		texts = append(texts, t.Criteria[n-1].Text)
	}
	return texts, nil
}

func (w *writer) meet(t *ticket.Ticket, criteria []string) {
	if len(criteria) > 0 {
		w.record(t, &ticket.Event{Op: ticket.OpMeet, Met: criteria})
	}
}
