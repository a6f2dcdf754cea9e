package gitflow

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/git-flowt/git-flowt/gitflow/git"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
)

// line is a branch whose new commits are searched for trailers.
type line struct {
	tip, branch string
	trunk       bool
	// bookmark is a file that holds the tip that was searched last. Without it
	// the search starts over, which costs time and nothing else.
	bookmark string
}

func (f *Flow) headLine(trunk git.Trunk) line {
	return line{f.Repo.Head, f.Repo.Branch, f.Repo.Branch != "" && f.Repo.Branch == trunk.Branch, filepath.Join(f.Repo.GitDir, StateDir, "seen-head")}
}

func (f *Flow) trunkLine(trunk git.Trunk) line {
	return line{trunk.Tip, trunk.Branch, true, filepath.Join(f.Repo.CommonDir, StateDir, "seen-trunk")}
}

func (l line) seen() string {
	if tip, _ := os.ReadFile(l.bookmark); git.IsID(string(tip)) {
		return string(tip)
	}
	return ""
}

func (l line) markSeen() {
	_ = os.MkdirAll(filepath.Dir(l.bookmark), 0o777)
	_ = os.WriteFile(l.bookmark, []byte(l.tip), 0o666)
}

// Pair is the one routine that pairs commits with tickets. It reads the
// trailers of the commits on HEAD and on the default branch that it has not
// seen, and follows the commits that git says it rewrote, old hash to new.
func (f *Flow) Pair(ctx context.Context, rewritten map[string]string) error {
	// Commits made during a rebase may yet be thrown away.
	if f.Repo.Rebasing() && rewritten == nil {
		return nil
	}
	trunk, err := f.Trunk(ctx)
	if err != nil {
		return err
	}
	if err := f.search(ctx, f.trunkLine(trunk), "", nil); err != nil {
		return err
	}
	return f.search(ctx, f.headLine(trunk), trunk.Tip, rewritten)
}

// noticeSquashes lets a read see that a fetch brought a ticket's work in a new
// commit. Where that cannot be recorded, the read goes on without it.
func (f *Flow) noticeSquashes(ctx context.Context) {
	if trunk, err := f.Trunk(ctx); err == nil {
		_ = f.search(ctx, f.trunkLine(trunk), "", nil)
	}
}

func (f *Flow) search(ctx context.Context, l line, searched string, rewritten map[string]string) error {
	seen := l.seen()
	if l.tip == "" || l.tip == seen && len(rewritten) == 0 {
		return nil
	}
	if some, err := f.first(ctx, Query{Order: AnyOrder}); some == nil {
		return err // the tickets that these commits name may still arrive
	}
	commits, err := f.Repo.Log(ctx, append(git.Not(seen, searched), l.tip),
		"--reverse", "--topo-order", "--fixed-strings", "--regexp-ignore-case", "--grep=Flowt-")
	if err != nil {
		return err
	}
	finds := harvest{line: l, rewritten: rewritten}
	for _, commit := range commits {
		ids, _ := ticket.Named(commit.Message)
		finds.add(commit, ids...)
	}
	if err := f.followRewrites(ctx, &finds); err != nil {
		return err
	}
	if err := f.pair(ctx, finds); err != nil {
		return err
	}
	l.markSeen()
	return nil
}

// harvest is the commits found on a line, with the tickets they belong to.
type harvest struct {
	line
	commits   []git.Commit        // oldest first
	byTicket  map[string][]string // hashes, by id or prefix of one
	rewritten map[string]string
	linked    bool // by a user, whose word counts even for a superseded commit
}

func (h *harvest) add(commit git.Commit, ids ...string) {
	if h.byTicket == nil {
		h.byTicket = map[string][]string{}
	}
	h.commits = append(h.commits, commit)
	for _, id := range ids {
		h.byTicket[id] = append(h.byTicket[id], commit.Hash)
	}
}

// followRewrites gives each new commit the tickets of the commits that it
// replaces, which its message may no longer name.
func (f *Flow) followRewrites(ctx context.Context, finds *harvest) error {
	if len(finds.rewritten) == 0 {
		return nil
	}
	tickets, err := f.Store.Find(ctx, Query{Commits: slices.Collect(maps.Keys(finds.rewritten))})
	if err != nil || len(tickets) == 0 {
		return err
	}
	// A commit that a rebase skips is reported as rewritten to its would-be parent.
	trunk, err := f.Trunk(ctx)
	if err != nil {
		return err
	}
	successors, onto := slices.Collect(maps.Values(finds.rewritten)), f.Repo.RebaseBase()
	known := append(slices.Collect(maps.Keys(finds.rewritten)), trunk.Tip, onto)
	commits, err := f.Repo.Log(ctx, append(git.Not(known...), successors...), "--reverse", "--topo-order")
	var parts []git.Commit // made by hand at a stop of the rebase, as when a commit is split
	for _, commit := range commits {
		if !slices.Contains(successors, commit.Hash) {
			if named, _ := ticket.Named(commit.Message); onto != "" && len(named) == 0 {
				parts = append(parts, commit)
			}
			continue
		}
		for _, t := range tickets {
			if slices.ContainsFunc(t.Commits, func(old ticket.Commit) bool { return finds.rewritten[old.Hash] == commit.Hash }) {
				for _, part := range append(parts, commit) {
					finds.add(part, t.ID)
				}
			}
		}
		parts = nil
	}
	// Keep the order of history for commits that both searches found.
	position := map[string]int{}
	for i, commit := range commits {
		position[commit.Hash] = i + 1
	}
	slices.SortStableFunc(finds.commits, func(a, b git.Commit) int { return cmp.Compare(position[a.Hash], position[b.Hash]) })
	return err
}

// pair records the commits that their tickets do not have yet.
func (f *Flow) pair(ctx context.Context, finds harvest) error {
	if len(finds.byTicket) == 0 {
		return nil
	}
	// Most searches find nothing new, and then no writer is kept waiting.
	if news, err := f.news(ctx, finds); len(news) == 0 {
		return err
	}
	return f.write(ctx, func(w *writer) error {
		news, err := f.news(ctx, finds)
		if err != nil {
			return err
		}
		gone, err := f.gone(ctx, finds, news)
		if err != nil {
			return err
		}
		for _, n := range news {
			f.recordArrival(ctx, w, finds, n, gone)
		}
		return nil
	})
}

// arrival is a ticket and the commits that are new to it, oldest first.
type arrival struct {
	ticket  *ticket.Ticket
	commits []git.Commit
}

func (f *Flow) news(ctx context.Context, finds harvest) ([]arrival, error) {
	tickets, err := f.Store.Find(ctx, Query{IDs: slices.Collect(maps.Keys(finds.byTicket)), Detail: true})
	position := make(map[string]int, len(finds.commits))
	for i, commit := range finds.commits {
		position[commit.Hash] = i
	}
	var news []arrival
	for _, t := range tickets {
		var found []int
		for _, hash := range t.Lookup(finds.byTicket) {
			if !t.HasCommit(hash) {
				found = append(found, position[hash])
			}
		}
		slices.Sort(found)
		n := arrival{ticket: t}
		for _, i := range slices.Compact(found) {
			n.commits = append(n.commits, finds.commits[i])
		}
		if len(n.commits) > 0 {
			news = append(news, n)
		}
	}
	return news, err
}
