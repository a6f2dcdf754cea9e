package gitflow

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/git-flowt/git-flowt/gitflow/digest"
	"github.com/git-flowt/git-flowt/gitflow/fault"
)

// Forge is where pull requests live. Package ghclient speaks to GitHub.
type Forge interface {
	// Pulls lists the pull requests in a state that come from a branch, newest first.
	Pulls(ctx context.Context, from Published, state digest.PullState) ([]digest.Pull, error)
	// Commits lists the hashes of a pull request's commits.
	Commits(ctx context.Context, pull digest.Pull) ([]string, error)
	// Discussion returns a pull request with its threads, reviews and checks.
	// The repository is OWNER/NAME, or "" for the clone's own.
	Discussion(ctx context.Context, repository string, number int) (digest.Discussion, error)
}

// Published is where a local branch is pushed to, or would be.
type Published struct {
	Remote string   // a remote's name, or a URL
	Names  []string // what it may be called there, likeliest first
	Number int      // of the pull request that it was checked out from, if any
}

// hookPatience is how long a hook waits for the forge.
const hookPatience = 3 * time.Second

func impatient(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, hookPatience, fault.New("timeout", "GitHub did not answer within %s", hookPatience))
}

// OpenPull returns a pull request that is open for the current branch, or nil.
// It gives up soon enough for a hook.
func (f *Flow) OpenPull(ctx context.Context, forge Forge) (*digest.Pull, error) {
	if f.Repo.Branch == "" {
		return nil, nil
	}
	from, err := f.published(ctx)
	if err != nil {
		return nil, err
	}
	ctx, cancel := impatient(ctx)
	defer cancel()
	pulls, err := forge.Pulls(ctx, from, digest.Open)
	if len(pulls) == 0 {
		return nil, err
	}
	return &pulls[0], err
}

// published does not trust @{upstream}, which for a branch cut from origin/main
// is main, and for one pushed without -u is nothing.
func (f *Flow) published(ctx context.Context) (Published, error) {
	config, branch := f.Repo.Config, f.Repo.Branch
	tracked, merge := config.Get("branch."+branch+".remote"), config.Get("branch."+branch+".merge")
	p := Published{Remote: cmp.Or(config.Get("branch."+branch+".pushremote"), config.Get("remote.pushdefault")), Names: []string{branch}}
	if number, ok := strings.CutPrefix(merge, "refs/pull/"); ok {
		p.Number, _ = strconv.Atoi(strings.TrimSuffix(number, "/head")) // any other ref names no pull request
	}

	upstream, isBranch := strings.CutPrefix(merge, "refs/heads/")
	own := isBranch && tracked != "."
	if own && upstream != branch {
		base, err := f.isBase(ctx, tracked, upstream)
		if err != nil {
			return p, err
		}
		if own = !base; own {
			p.Names = append(p.Names, upstream)
		}
	}
	if own {
		p.Remote = cmp.Or(p.Remote, tracked)
	}
	if p.Remote != "" {
		return p, nil
	}
	pushedTo, err := f.lastPushedTo(ctx)
	p.Remote = cmp.Or(pushedTo, config.MainRemote(), tracked)
	return p, err
}

// isBase tells an upstream that the branch was cut from, such as main or the
// branch below it in a stack, from its own copy under another name.
func (f *Flow) isBase(ctx context.Context, remote, upstream string) (bool, error) {
	if !slices.Contains(f.Repo.Config.Remotes(), remote) {
		return false, nil // `gh pr checkout` of a fork's branch leaves a URL
	}
	tips, err := f.Repo.Tips("refs/heads/"+upstream, remoteRef(remote, f.Repo.Branch))
	if err != nil || cmp.Or(tips...) != "" {
		return true, err
	}
	trunk, err := f.Trunk(ctx)
	return upstream == trunk.Branch, err
}

// lastPushedTo finds the remote of a branch that was pushed without -u, unless
// only the main remote has it. A ref that only a fetch has moved may be a
// stranger's branch of the same name.
func (f *Flow) lastPushedTo(ctx context.Context) (string, error) {
	remotes := f.Repo.Config.Remotes()
	var refs, others []string
	for _, remote := range remotes {
		ref := remoteRef(remote, f.Repo.Branch)
		refs = append(refs, ref)
		if remote != f.Repo.Config.MainRemote() {
			others = append(others, ref)
		}
	}
	if tips, err := f.Repo.Tips(others...); err != nil || cmp.Or(tips...) == "" {
		return "", err
	}
	args := []string{"log", "--walk-reflogs", "--no-show-signature", "--ignore-missing", "--max-count=1", "--grep-reflog=^update by push", "--format=%gD"}
	entry, err := f.Repo.Run(ctx, slices.Concat(args, refs, []string{"--"})...)
	for i, ref := range refs {
		if strings.HasPrefix(entry, ref+"@{") {
			return remotes[i], err
		}
	}
	return "", err
}

func remoteRef(remote, branch string) string { return "refs/remotes/" + remote + "/" + branch }
