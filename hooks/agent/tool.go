package agent

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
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

	paths, err := pathsAtStake(ctx, event.Writes)
	if err != nil || len(paths) == 0 {
		return Reply{}, err
	}
	// Hints name paths as seen from where the agent stands, if that is in the same worktree.
	dir, _ := git.WorktreeOf(paths[0])
	if dir == rootOf(event.Dir) {
		dir = event.Dir
	}
	flow, err := h.open(event.Agent, dir)
	if flow == nil {
		return Reply{}, err
	}
	findings, err := h.GuardEdits(ctx, flow, paths, nil)
	if err != nil || findings.Err() == nil {
		return Reply{}, err
	}
	return deny(ctx, flow, event, findings.Refusals()), nil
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

// pathsAtStake returns the files in working trees that the writes would change.
func pathsAtStake(ctx context.Context, writes []shellguard.Write) ([]string, error) {
	var paths []string
	removals := map[string][]string{}
	for _, write := range writes {
		if !write.Removes {
			if root, _ := git.WorktreeOf(write.Path); root != "" {
				paths = append(paths, write.Path)
			}
			continue
		}
		// Removing a link leaves alone what it points to, so only its folder is resolved.
		if root, beside := git.WorktreeOf(filepath.Join(filepath.Dir(write.Path), "any")); root != "" {
			removals[root] = append(removals[root], path.Join(path.Dir(beside), filepath.Base(write.Path)))
		}
	}
	for root, names := range removals {
		lost, err := worthKeeping(ctx, root, names)
		if err != nil {
			return nil, err
		}
		for _, name := range lost {
			paths = append(paths, filepath.Join(root, name))
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths), nil
}

// worthKeeping lists the files at or below the names whose removal is judged:
// those that are tracked or steer the guard. Strays and stale locks may go.
func worthKeeping(ctx context.Context, root string, names []string) ([]string, error) {
	var files []string
	for _, name := range names {
		if _, err := os.Lstat(filepath.Join(root, name)); err == nil && guard.SteersGuard(name) && path.Ext(name) != ".lock" {
			files = append(files, name)
		}
	}
	args := []string{"--literal-pathspecs", "ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard", "--"}
	entries, err := git.Cmd{Dir: root, Args: append(args, names...)}.Records(ctx, "\x00")
	for _, entry := range entries {
		if state, name, _ := strings.Cut(entry, " "); state != "?" || guard.SteersGuard(name) {
			files = append(files, name)
		}
	}
	return files, err
}

func deny(ctx context.Context, flow *gitflow.Flow, event Event, refusals guard.Findings) Reply {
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
	if slices.ContainsFunc(refusals, func(f guard.Finding) bool { return f.Rule == guard.RuleBoundary }) {
		lines = append(lines, "Logs and other scratch files can go in "+gitflow.ScratchDir+"/.")
	}
	return Reply{Refusal: strings.Join(lines, "\n")}
}
