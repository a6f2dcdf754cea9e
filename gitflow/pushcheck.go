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

	"github.com/git-flowt/git-flowt/gitflow/digest"
	"github.com/git-flowt/git-flowt/gitflow/policy"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
	"github.com/git-flowt/git-flowt/gitflow/usertext"
)

// PushState is how HEAD stands with its branch's pull request.
type PushState string

// The values of PushState.
const (
	PushSkipped PushState = "skipped"
	Pushed      PushState = "pushed"
	PushUnknown PushState = "unknown"
	NoPull      PushState = "no-pr"
	Unpushed    PushState = "unpushed"
)

// Stop is an agent's wish to end its turn.
type Stop struct {
	// Conversation is stopped at most once for each HEAD; "" is not remembered.
	Conversation string
	// HookActive says that the agent is going on only because a hook stopped it.
	HookActive bool
}

// PushCheck says whether an open pull request lacks commits of HEAD.
type PushCheck struct {
	State  PushState `json:"state"`
	Pull   *int      `json:"pr"`
	Ahead  int       `json:"ahead"`
	Behind int       `json:"behind"`
	Reason string    `json:"reason"`
	// Block asks to keep the agent going, and Warn only to show the reason.
	Block, Warn bool `json:"-"`
}

// CheckPush never fails: what it cannot find out is a state that stops nobody.
func (f *Flow) CheckPush(ctx context.Context, forge Forge, stop Stop) PushCheck {
	project, err := f.Project()
	if err != nil {
		return PushCheck{State: PushUnknown, Reason: err.Error()}
	}
	if project.PushCheck == policy.PushOff {
		return PushCheck{State: PushSkipped, Reason: "push_check is off in " + project.File()}
	}
	check, err := f.pushState(ctx, forge)
	if err != nil {
		return PushCheck{State: PushUnknown, Reason: err.Error()}
	}
	if check.State == Unpushed && !stop.HookActive && f.firstStop(stop.Conversation) {
		check.Block, check.Warn = project.PushCheck == policy.PushBlock, project.PushCheck == policy.PushWarn
	}
	return check
}

func (f *Flow) pushState(ctx context.Context, forge Forge) (PushCheck, error) {
	switch replaying, err := f.Repo.Replaying(); {
	case err != nil:
		return PushCheck{}, err
	case replaying:
		return PushCheck{State: PushSkipped, Reason: "a rebase or a merge is under way"}, nil
	case f.Repo.Branch == "":
		return PushCheck{State: PushSkipped, Reason: "HEAD is detached"}, nil
	case f.Repo.Head == "":
		return PushCheck{State: PushSkipped, Reason: "the branch has no commit"}, nil
	}
	from, err := f.published(ctx)
	if err != nil {
		return PushCheck{}, err
	}
	for _, name := range from.Names {
		if on, err := f.headIsOn(ctx, remoteRef(from.Remote, name)); on || err != nil {
			return PushCheck{State: Pushed, Reason: "HEAD is on " + from.Remote + "/" + name}, err
		}
	}

	ctx, cancel := impatient(ctx)
	defer cancel()
	pulls, err := forge.Pulls(ctx, from, digest.Open)
	if len(pulls) == 0 || err != nil {
		return PushCheck{State: NoPull, Reason: "no pull request is open for " + f.Repo.Branch}, err
	}
	// Pull requests from one branch to several bases share their head.
	pull := pulls[0]
	check := PushCheck{State: Pushed, Pull: &pull.Number, Reason: fmt.Sprintf("pull request #%d contains HEAD", pull.Number)}
	if check.Ahead, check.Behind, err = f.distance(ctx, forge, pull); check.Ahead > 0 {
		check.State, check.Reason = Unpushed, unpushedReason(f.Repo.Branch, pull, check)
	}
	return check, err
}

func (f *Flow) headIsOn(ctx context.Context, ref string) (bool, error) {
	tips, err := f.Repo.Tips(ref)
	if err != nil || tips[0] == "" || tips[0] == f.Repo.Head {
		return tips[0] != "", err
	}
	ahead, err := f.Repo.Count(ctx, f.Repo.Head, tips[0])
	return ahead == 0, err
}

// distance counts the commits that only HEAD has, and those that only the pull request has.
func (f *Flow) distance(ctx context.Context, forge Forge, pull digest.Pull) (ahead, behind int, err error) {
	theirs := pull.Head.Commit
	present, err := f.Repo.Present(ctx, []string{theirs})
	if err != nil {
		return 0, 0, err
	}
	if len(present) > 0 {
		ahead, aheadErr := f.Repo.Count(ctx, f.Repo.Head, theirs)
		behind, behindErr := f.Repo.Count(ctx, theirs, f.Repo.Head)
		return ahead, behind, cmp.Or(aheadErr, behindErr)
	}

	// Someone has pushed since the last fetch. Their list stands in for a fetch of ours.
	commits, err := forge.Commits(ctx, pull)
	if err != nil {
		return 0, 0, err
	}
	trunk, err := f.Trunk(ctx)
	if err != nil {
		return 0, 0, err
	}
	ahead, aheadErr := f.Repo.Count(ctx, f.Repo.Head, append([]string{pull.Base.Commit, trunk.Tip}, commits...)...)
	shared, sharedErr := f.Repo.Reached(ctx, f.Repo.Head, commits)
	return ahead, len(slices.DeleteFunc(commits, func(hash string) bool { return shared[hash] })), cmp.Or(aheadErr, sharedErr)
}

func unpushedReason(branch string, pull digest.Pull, check PushCheck) string {
	refspec := branch
	if pull.Head.Branch != branch {
		refspec += ":" + pull.Head.Branch
	}
	reason := fmt.Sprintf("Branch %s has %s that open pull request #%d (%s) lacks", branch, usertext.Count(check.Ahead, "commit"), pull.Number, pull.URL)
	command := usertext.Quote("git", "push", pull.Head.Remote, refspec)
	if check.Behind > 0 {
		reason += ", and lacks " + usertext.Count(check.Behind, "commit") + " of it"
		command = usertext.Quote("git", "fetch", pull.Head.Remote, pull.Head.Branch) + " && git merge FETCH_HEAD && " + command
	}
	return usertext.Line(fmt.Sprintf("%s. To bring it up to date, run `%s`. If that is not wanted, tell the user why and stop.", reason, command))
}

// firstStop reports whether the conversation stops at this HEAD for the first
// time. Of two hooks that fire at once, only one can create the file.
func (f *Flow) firstStop(conversation string) bool {
	if conversation == "" {
		return true
	}
	dir := filepath.Join(f.Repo.GitDir, StateDir, "stops")
	_ = os.MkdirAll(dir, 0o777) // where nothing can be written, HookActive still ends the loop
	file, err := os.OpenFile(filepath.Join(dir, ticket.Digest(conversation, f.Repo.Head)), os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o666)
	if err == nil {
		_ = file.Close()
	}
	return !errors.Is(err, fs.ErrExist)
}
