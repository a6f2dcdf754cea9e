package gitflow

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/git-flowt/git-flowt/gitflow/digest"
	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/git"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
	"github.com/git-flowt/git-flowt/gitflow/usertext"
)

// DigestRequest picks what to digest: a range, a pull request by its number or,
// with neither, the current branch's pull request.
type DigestRequest struct {
	Range string
	Pull  int
	All   bool // resolved threads too
	// Event is the pull request as CI announced it. It stands in for a forge that cannot be asked.
	Event *digest.Pull
}

// fetchPatience is how long a digest waits for tickets or history.
const fetchPatience = 5 * time.Minute

// Digest gathers the one page about a change. It runs no generator and no
// check. What it cannot fetch it names, and goes on.
func (f *Flow) Digest(ctx context.Context, forge Forge, forks ForkReader, r DigestRequest) (*digest.Digest, error) {
	d := new(digest.Digest)
	var err error
	switch {
	case r.Range != "" && r.Pull != 0:
		return nil, fault.Usage("give a pull request or a range, not both")
	case r.Range != "":
		err = f.findRange(ctx, d, r.Range)
	default:
		err = f.findPull(ctx, d, forge, r)
	}
	if err != nil {
		return nil, err
	}
	fetching, cancel := context.WithTimeout(ctx, fetchPatience)
	defer cancel()
	if err := f.fetchTickets(fetching, d); err != nil {
		d.Miss(digest.Tickets, err.Error())
	}
	reader, err := f.withFork(fetching, forks, d.Pull)
	if err != nil {
		d.Miss(digest.Tickets, err.Error())
	}
	present, err := f.fetchHistory(fetching, d)
	if err != nil {
		d.Miss(digest.History, err.Error())
	}
	if present {
		if err := reader.digestCommits(ctx, d); err != nil {
			return nil, err
		}
		if err := f.pairSquash(ctx, d); err != nil {
			f.Warn("the squash commit is not paired with its tickets yet: " + err.Error())
		}
		f.warnOfUnpushed(ctx, d.Pull)
	}
	d.Finish(r.All)
	return d, nil
}

// warnOfUnpushed keeps an author from taking the digest for a verdict on work that it has not seen.
func (f *Flow) warnOfUnpushed(ctx context.Context, pull *digest.Pull) {
	if pull == nil || pull.State != digest.Open || pull.Head.Branch != f.Repo.Branch || pull.Head.Commit == f.Repo.Head {
		return
	}
	if ahead, err := f.Repo.Count(ctx, f.Repo.Head, pull.Head.Commit, pull.Base.Commit); err == nil && ahead > 0 {
		f.Warn("the digest leaves out " + usertext.Count(ahead, "commit") + " of " + f.Repo.Branch + " that the pull request lacks")
	}
}

func (f *Flow) findRange(ctx context.Context, d *digest.Digest, text string) error {
	span, err := f.span(text)
	d.Base, d.Head = span.base, span.tip
	if err == nil {
		return nil
	}
	if shallow, _ := f.Repo.Shallow(ctx); shallow {
		return fault.From(err).In("history is missing from this shallow clone").Try("git fetch --unshallow")
	}
	return err
}

func (f *Flow) findPull(ctx context.Context, d *digest.Digest, forge Forge, r DigestRequest) (err error) {
	wanted := digest.Pull{Number: r.Pull}
	if r.Event != nil && (r.Pull == 0 || r.Pull == r.Event.Number) {
		wanted = *r.Event
	} else if r.Pull == 0 {
		if wanted, err = f.pullOfBranch(ctx, forge); err != nil {
			return err
		}
	}
	if d.Discussion, err = forge.Discussion(ctx, wanted.Base.Repository, wanted.Number); err != nil {
		if wanted.Base.Commit == "" || wanted.Head.Commit == "" {
			return err
		}
		d.Discussion = digest.Discussion{Pull: &wanted}
		for _, part := range []digest.Part{digest.Threads, digest.Reviews, digest.Checks} {
			d.Miss(part, err.Error())
		}
	}
	d.Base, d.Head = d.Pull.Base.Commit, d.Pull.Head.Commit
	return nil
}

// pullOfBranch returns the branch's open pull request, or else its last merged one.
func (f *Flow) pullOfBranch(ctx context.Context, forge Forge) (digest.Pull, error) {
	if f.Repo.Branch == "" {
		return digest.Pull{}, fault.New(string(NoPull), "HEAD is detached, so it has no pull request").Try("git flowt digest NUMBER")
	}
	from, err := f.published(ctx)
	if err != nil {
		return digest.Pull{}, err
	}
	pulls, err := forge.Pulls(ctx, from, digest.Open)
	if len(pulls) > 1 {
		var numbers []string
		for _, pull := range pulls {
			numbers = append(numbers, "#"+strconv.Itoa(pull.Number))
		}
		return digest.Pull{}, fault.New("ambiguous", "%s has several open pull requests: %s", f.Repo.Branch, usertext.Some(numbers)).Try("git flowt digest NUMBER")
	}
	if len(pulls) == 0 && err == nil {
		pulls, err = forge.Pulls(ctx, from, digest.Merged)
	}
	if err != nil {
		return digest.Pull{}, err
	} else if len(pulls) == 0 {
		return digest.Pull{}, fault.New(string(NoPull), "%s has no pull request", f.Repo.Branch).Try("git flowt digest --range BASE..HEAD")
	}
	return pulls[0], nil
}

// fetchTickets brings a pull request's tickets up to date. A range is read
// offline, unless the clone has no tickets and has never asked for any.
func (f *Flow) fetchTickets(ctx context.Context, d *digest.Digest) error {
	switch remote, err := f.Store.Remote(ctx); {
	case err != nil || remote.Name == "":
		return err
	case d.Pull != nil, remote.Empty && !remote.Fetched:
		return f.Store.Fetch(ctx)
	}
	f.warnIfNeverFetched()
	return nil
}

// fetchHistory gets the commits of a pull request, and reports whether both
// ends are here. A full clone stays full, and no ref moves.
func (f *Flow) fetchHistory(ctx context.Context, d *digest.Digest) (present bool, err error) {
	wanted := span{d.Base, d.Head}
	depths := []string{"--deepen=200", "--unshallow"}
	for {
		shallow, err := f.Repo.Shallow(ctx)
		if err != nil {
			return false, err
		}
		present, whole, err := f.hasHistory(ctx, wanted, shallow)
		if whole || err != nil {
			return present, err
		} else if d.Pull == nil || len(depths) == 0 {
			return present, fault.New("shallow", "history is missing from this clone; to get it: git fetch --unshallow")
		}
		args := []string{d.Base, d.Head}
		if shallow {
			args = append(args, depths[0])
		}
		if _, err := f.Repo.Fetch(d.Pull.Base.Remote, args...).Output(ctx); err != nil {
			return present, err
		}
		depths = depths[1:]
	}
}

func (f *Flow) hasHistory(ctx context.Context, s span, shallow bool) (ends, whole bool, err error) {
	wanted := unique([]string{s.tip, cmp.Or(s.base, s.tip)})
	present, err := f.Repo.Present(ctx, wanted)
	if ends = len(present) == len(wanted); !ends || !shallow {
		return ends, ends, err
	}
	// At the edge of a shallow clone, a commit seems to have no parent.
	edges, err := f.Repo.Log(ctx, s.revs(), "--max-parents=0")
	return true, len(edges) == 0, err
}

// pairSquash gives a merged pull request's tickets its squash commit, whose
// message may have lost their trailers.
func (f *Flow) pairSquash(ctx context.Context, d *digest.Digest) error {
	if d.Pull == nil || d.Pull.State != digest.Merged || d.Pull.MergeCommit == "" || d.Pull.MergeCommit == d.Head {
		return nil
	}
	ids := []string{}
	for _, t := range d.Tickets {
		ids = append(ids, t.ID)
	}
	hash := d.Pull.MergeCommit
	tickets, err := f.Store.Find(ctx, Query{IDs: ids, Detail: true})
	tickets = slices.DeleteFunc(tickets, func(t *ticket.Ticket) bool { return t.HasCommit(hash) })
	if err != nil || len(tickets) == 0 {
		return err
	}
	trunk, err := f.Trunk(ctx)
	if err != nil || trunk.Branch != d.Pull.Base.Branch {
		return err
	}
	if landed, err := f.onTrunk(ctx, []string{hash}); err != nil {
		return err
	} else if !landed[hash] {
		return fault.New("behind", "it has not been fetched; run git fetch, then this again")
	}
	commits, err := f.Repo.Log(ctx, []string{hash, d.Head}, "--no-walk=unsorted")
	if err != nil || !isSquashOf(commits[0], commits[1]) {
		return err
	}
	var unpaired []string
	for _, t := range tickets {
		unpaired = append(unpaired, t.ID)
	}
	finds := harvest{line: f.trunkLine(trunk), linked: true}
	finds.add(commits[0], unpaired...)
	return f.pair(ctx, finds)
}

// isSquashOf tells a squash from a true merge, and from the copy of the last
// commit with which a rebase merge ends.
func isSquashOf(merge, head git.Commit) bool {
	return len(merge.Parents) == 1 && (merge.Authored != head.Authored || merge.Subject() != head.Subject())
}
