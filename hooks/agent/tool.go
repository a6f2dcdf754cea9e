package agent

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow"
	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/git"
	"github.com/git-flowt/git-flowt/gitflow/guard"
	"github.com/git-flowt/git-flowt/gitflow/usertext"
	"github.com/git-flowt/git-flowt/hooks/agent/shellguard"
)

const askForApproval = "show the user the contract and ask them to type: approve"

// guardTool denies a tool call that the rules refuse. It runs before every
// call, so one with nothing to judge opens no repository.
func (h Host) guardTool(ctx context.Context, event Event) (Reply, error) {
	for _, act := range event.Acts {
		if act.Kind == shellguard.Commit && !event.Agent.skipsGitHooks {
			continue
		}
		flow, err := h.governed(ctx, event.Agent, cmp.Or(act.Dir, event.Dir))
		if err != nil {
			return Reply{}, err
		} else if flow == nil {
			continue
		}
		if refusal := h.judgeAct(ctx, flow, act); refusal != nil {
			return deny(ctx, flow, event, guard.Findings{{Rule: refusal.Code, Message: refusal.Message, Hint: refusal.Hint}}), nil
		}
	}
	return h.guardWrites(ctx, event)
}

func (h Host) guardWrites(ctx context.Context, event Event) (Reply, error) {
	paths, untracked, err := pathsAtStake(ctx, event.Writes)
	all := slices.Concat(paths, untracked)
	if err != nil || len(all) == 0 {
		return Reply{}, err
	}
	// Hints name paths as seen from where the agent stands, if that is in the same worktree.
	dir, _ := git.WorktreeOf(all[0])
	if dir == git.RootOf(event.Dir) {
		dir = event.Dir
	}
	flow, err := h.open(event.Agent, dir)
	if flow == nil {
		return Reply{}, err
	}
	foreign := flow.NotMadeIn(ctx, event.Conversation, untracked)
	findings, err := h.GuardEdits(ctx, flow, append(paths, foreign...), nil)
	if err != nil || findings.Err() == nil {
		return Reply{}, err
	}
	refusals := findings.Refusals()
	advice := adviceOn(refusals, event, len(foreign) > 0)
	if dir != event.Dir {
		advice = append(advice, "Follow the hint in "+usertext.Line(dir)+", the worktree that holds the path.")
	}
	return deny(ctx, flow, event, refusals, advice...), nil
}

// adviceOn says what the hints of refused writes cannot know.
func adviceOn(refusals guard.Findings, event Event, deletesForeign bool) (advice []string) {
	if deletesForeign {
		advice = append(advice, "This deletes untracked files that you did not make, and git could not bring them back. Ask the user first.")
	} else if slices.ContainsFunc(refusals, func(f guard.Finding) bool { return f.Rule == guard.RuleBoundary }) {
		advice = append(advice, "Logs and other scratch files can go in "+gitflow.ScratchDir+"/, at the top of the repository.")
	}
	if event.ChangesTicket {
		advice = append(advice, "No part of the command ran. Change the ticket or the branch first, in a command of its own.")
	}
	return advice
}

func (h Host) judgeAct(ctx context.Context, flow *gitflow.Flow, act shellguard.Act) *fault.Error {
	refuse := func(format string, args ...any) *fault.Error { return fault.Refuse(string(act.Kind), format, args...) }
	switch act.Kind {
	case shellguard.SkipHooks:
		return refuse("%s keeps git's hooks from running", act.Detail).Try("go without it, and deal with what the hooks refuse")
	case shellguard.Uninstall:
		return refuse("only a person takes the hooks out").Try("ask the user to run this command in their own terminal")
	case shellguard.Approve:
		return refuse("only a person approves a contract").Try(askForApproval)
	case shellguard.Waive:
		return refuse("an agent can waive only the together rule").Try("ask the user to run this command in their own terminal")
	case shellguard.WriteNotes:
		return refuse("%s holds the tickets, and only git-flowt writes it", act.Detail).Try("git flowt edit, comment or sync")
	case shellguard.ForcePush:
		return refuse("a push with %s can destroy other people's commits", act.Detail).
			Try("push without it or, if the user wants the branch rewritten, with --force-with-lease alone")
	case shellguard.Commit:
		return refuse("your shell turns git's hooks off, so git commit would not be guarded or paired").
			Try("nothing ran; repeat the whole command with git flowt commit in place of git commit")
	case shellguard.CreateRequest:
		branch := act.Detail[strings.IndexByte(act.Detail, ':')+1:] // of OWNER:BRANCH
		if branch != "" && branch != flow.Repo.Branch {
			return nil
		}
		if pull, err := h.OpenPull(ctx, flow); pull != nil && err == nil {
			return refuse("pull request #%d is already open for %s: %s", pull.Number, flow.Repo.Branch, pull.URL).Try("git push, which updates it")
		}
	}
	return nil
}

func deny(ctx context.Context, flow *gitflow.Flow, event Event, refusals guard.Findings, advice ...string) Reply {
	const shown = 5
	_ = flow.RecordRefusal(ctx, event.Conversation, refusals) // it hands them back
	var lines []string
	for _, f := range refusals[:min(len(refusals), shown)] {
		lines = append(lines, fmt.Sprintf("%srefused (%s): %.500s", signature, f.Rule, usertext.Line(f.Message)))
		if strings.HasPrefix(f.Hint, "git flowt approve") {
			f.Hint = askForApproval
		}
		if f.Hint != "" {
			lines = append(lines, fmt.Sprintf("hint: %.500s", usertext.Printable(f.Hint)))
		}
	}
	if len(refusals) > shown {
		lines = append(lines, fmt.Sprintf("and %d more", len(refusals)-shown))
	}
	return Reply{Refusal: strings.Join(append(lines, advice...), "\n")}
}
