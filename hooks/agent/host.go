package agent

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow"
	"github.com/git-flowt/git-flowt/gitflow/digest"
	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/git"
	"github.com/git-flowt/git-flowt/gitflow/guard"
	"github.com/git-flowt/git-flowt/gitflow/runs"
	"github.com/git-flowt/git-flowt/gitflow/usertext"
	"github.com/git-flowt/git-flowt/hooks"
	"github.com/git-flowt/git-flowt/hooks/userfile"
)

// signature starts all that we say, and so marks a prompt that only replays our words.
const signature = "git-flowt: "

// Host answers events. Its functions reach what only the command line can wire up.
type Host struct {
	// Open returns the use cases of the working tree that holds a folder.
	Open func(dir string) (*gitflow.Flow, error)
	// GuardEdits judges absolute paths, each in the worktree that contains it.
	GuardEdits func(ctx context.Context, flow *gitflow.Flow, paths, only []string) (guard.Findings, error)
	// CheckPush and OpenPull are Flow's methods of those names, given a forge.
	CheckPush func(ctx context.Context, flow *gitflow.Flow, stop gitflow.Stop) gitflow.PushCheck
	OpenPull  func(ctx context.Context, flow *gitflow.Flow) (*digest.Pull, error)
}

// Answer turns a payload into what the agent is to be told. The output stands
// even beside an error: no fault of ours holds an agent up.
func (h Host) Answer(ctx context.Context, via *Adapter, moment Moment, payload []byte) (output Output, err error) {
	event := Event{Moment: moment}
	defer func() {
		if failure := recover(); failure != nil {
			output, err = via.Encode(event, Reply{}), fmt.Errorf("internal error: %v", failure)
		}
	}()
	if !slices.Contains(Moments, moment) {
		return via.Encode(event, Reply{}), fmt.Errorf("unknown event %.80q", moment)
	}
	event = via.Decode(moment, payload)
	// Only the briefing makes sense without a payload. And of two configurations, the caller's own acts.
	if payload == nil && moment != SessionStart || event.Agent.Name != via.Name && event.Agent.hookedIn(git.RootOf(event.Dir)) {
		return via.Encode(event, Reply{}), nil
	}
	reply, err := h.handle(ctx, event)
	if err != nil && moment == SessionStart {
		reply.Notice = signature + "edits are not guarded: " + usertext.Line(err.Error())
		reply.Context = reply.Notice
	}
	return via.Encode(event, reply), err
}

func (h Host) handle(ctx context.Context, event Event) (Reply, error) {
	switch {
	case event.Delegation != nil && !event.Delegation.Fork:
		return h.delegate(ctx, event)
	case event.Moment == PreTool:
		return h.guardTool(ctx, event)
	case event.SubAgent && event.Moment != SessionStart:
		return Reply{}, nil // no person typed its prompt, and its parent's stop is the one that counts
	}
	flow, err := h.governed(ctx, event.Agent, event.Dir)
	if flow == nil {
		return Reply{}, err
	}
	event.Agent.markSeen(flow.Repo)
	switch event.Moment {
	case SessionStart:
		return startSession(ctx, flow, event)
	case Prompt:
		return takePrompt(ctx, flow, event)
	default:
		return h.stop(ctx, flow, event), nil
	}
}

// open returns nil outside a repository. A hook's process lacks the markers of
// the agent's shell, so the flow is told who acts.
func (h Host) open(a *Adapter, dir string) (*gitflow.Flow, error) {
	root := git.RootOf(dir)
	if root == "" {
		return nil, nil
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		dir = root // the command has yet to make it, or has just removed it
	}
	flow, err := h.Open(dir)
	if fault.Is(err, git.NoRepository) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	flow.Agent = a.Name
	return flow, nil
}

// governed returns nil also where there is no policy: hooks do nothing there.
func (h Host) governed(ctx context.Context, a *Adapter, dir string) (*gitflow.Flow, error) {
	flow, err := h.open(a, dir)
	if flow == nil {
		return nil, err
	}
	if governed, err := flow.Governed(ctx); !governed || err != nil {
		return nil, err
	}
	return flow, nil
}

func startSession(ctx context.Context, flow *gitflow.Flow, event Event) (Reply, error) {
	brief, err := flow.Brief(ctx)
	if err != nil {
		return Reply{}, err
	}
	var reply Reply
	var remarks []string
	say := phrasesIn(brief.Language)
	if event.Agent.skipsGitHooks {
		remarks = append(remarks, say.noGitHooks)
		brief.Next = strings.Replace(brief.Next, "git commit", "git flowt commit", 1)
	}
	if newlyLostGitHooks(ctx, flow.Repo) {
		remarks, reply.Notice = append(remarks, say.hooksLost), say.hooksLost
	}
	reply.Context = Briefing(brief, remarks...)
	return reply, nil
}

// newlyLostGitHooks is true once each time that git's hooks stop calling us.
func newlyLostGitHooks(ctx context.Context, repo *git.Repo) bool {
	plan, err := hooks.PlanInstall(ctx, repo, false)
	if err != nil {
		return false // doctor names the cause
	}
	told := stateFile(repo, "hooks-lost")
	if !slices.ContainsFunc(plan.Changes, func(c userfile.Change) bool { return !mentionsUs(c.Before) }) {
		_ = os.Remove(told)
		return false
	}
	_, err = os.Stat(told)
	touch(told)
	return err != nil
}

func takePrompt(ctx context.Context, flow *gitflow.Flow, event Event) (Reply, error) {
	if strings.HasPrefix(event.Prompt, signature) {
		return Reply{}, nil
	}
	err := flow.BeginRun(ctx, event.Conversation, event.Prompt)
	if !strings.EqualFold(event.Prompt, "approve") && event.Prompt != "승인" {
		return Reply{}, err
	}
	return approve(ctx, flow), err
}

// approve acts for the person who typed the word, and tells both sides what came of it.
func approve(ctx context.Context, flow *gitflow.Flow) Reply {
	project, _ := flow.Project() // it has been read by now
	say := phrasesIn(project.Language)
	flow.Agent = ""
	t, err := flow.Approve(ctx, "")
	if err != nil {
		failure := block([]string{fmt.Sprintf(say.notApproved, err)})
		return Reply{Context: failure, Notice: strings.TrimSpace(failure)}
	}
	lines := []string{fmt.Sprintf(say.approved, t.Short)}
	if _, next, err := flow.Outlook(ctx, t); err == nil {
		lines = append(lines, fmt.Sprintf(say.next, next))
	}
	return Reply{Context: block(lines), Notice: signature + lines[0]}
}

func (h Host) stop(ctx context.Context, flow *gitflow.Flow, event Event) Reply {
	status := runs.Succeeded
	if event.Aborted {
		status = runs.Failed
	}
	moved, err := flow.EndRun(ctx, event.Conversation, status, event.Answer)
	if err != nil {
		flow.Warn("the run is not recorded: " + err.Error())
	}
	if !moved || event.Aborted {
		return Reply{}
	}
	switch check := h.CheckPush(ctx, flow, gitflow.Stop{Conversation: event.Conversation, HookActive: event.Continued}); {
	case check.Block:
		return Reply{Refusal: signature + check.Reason}
	case check.Warn:
		return Reply{Notice: signature + check.Reason}
	}
	return Reply{}
}
