package gitflow

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/git"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
)

// Why is what stands behind some lines of a file.
type Why struct {
	Path string
	// Tickets and Others, the commits with no ticket here, begin with what accounts for the most lines.
	Tickets     []*Motive
	Others      []*Motive
	Uncommitted Lines
}

// Motive is a ticket, or a commit without one, and the lines that are owed to it.
type Motive struct {
	Ticket  *ticket.Ticket
	Card    *ticket.Card // the ticket's reasons, whether or not it is archived
	Commits []git.Commit
	Lines   Lines
}

// Lines are runs of lines, each from its first to its last.
type Lines [][2]int

// Count returns how many lines there are.
func (l Lines) Count() (count int) {
	for _, run := range l {
		count += run[1] - run[0] + 1
	}
	return count
}

// with adds a run that lies after all the others.
func (l Lines) with(run git.Blamed) Lines {
	if len(l) > 0 && l[len(l)-1][1]+1 == run.First {
		l[len(l)-1][1] = run.Last
		return l
	}
	return append(l, [2]int{run.First, run.Last})
}

// Why goes from blame to tickets. The target is PATH, PATH:LINE or
// PATH:FIRST-LAST, relative to where the caller stands.
func (f *Flow) Why(ctx context.Context, target string) (Why, error) {
	path, runs, err := f.blame(ctx, target)
	if err != nil {
		return Why{}, err
	}
	f.prepareRead(ctx)
	commits, tickets, err := f.behind(ctx, runs)
	if err != nil {
		return Why{}, err
	}
	why, motives := Why{Path: path}, map[string]*Motive{}
	owe := func(list *[]*Motive, name string, t *ticket.Ticket, run git.Blamed) {
		m := motives[name]
		if m == nil {
			m = &Motive{Ticket: t}
			motives[name], *list = m, append(*list, m)
		}
		if !slices.ContainsFunc(m.Commits, func(c git.Commit) bool { return c.Hash == run.Commit }) {
			m.Commits = append(m.Commits, commits[run.Commit])
		}
		m.Lines = m.Lines.with(run)
	}
	slices.SortFunc(runs, func(a, b git.Blamed) int { return a.First - b.First })
	for _, run := range runs {
		if run.Commit == "" {
			why.Uncommitted = why.Uncommitted.with(run)
		} else if len(tickets[run.Commit]) == 0 {
			owe(&why.Others, run.Commit, nil, run)
		}
		for _, t := range tickets[run.Commit] {
			owe(&why.Tickets, t.ID, t, run)
		}
	}
	for _, list := range [][]*Motive{why.Tickets, why.Others} {
		slices.SortStableFunc(list, func(a, b *Motive) int { return b.Lines.Count() - a.Lines.Count() })
	}
	return why, f.giveReasons(ctx, why.Tickets)
}

func (f *Flow) blame(ctx context.Context, target string) (path string, runs []git.Blamed, err error) {
	if !filepath.IsAbs(target) {
		target = filepath.Join(f.Repo.Path(f.Repo.Prefix), target)
	}
	var first, last int
	if file, place, ok := cutPlace(target); ok {
		lines, _, _ := strings.Cut(place, ":") // a compiler adds the column
		from, to, isRange := strings.Cut(lines, "-")
		first, _ = strconv.Atoi(from)
		if last = first; isRange {
			last, _ = strconv.Atoi(to)
		}
		if first < 1 || last < first {
			return "", nil, fault.Usage("%.40q is no line or range of lines", place).Try("use PATH:12 or PATH:12-20")
		}
		target = file
	}
	path, inside := f.Repo.Relative(target)
	switch {
	case !inside:
		return "", nil, fault.Usage("%s is outside the repository", target)
	case !exists(target):
		return "", nil, fault.New("no-file", "there is no file %s", path).Try("git ls-files")
	case exists(target + string(filepath.Separator)):
		return "", nil, fault.Usage("%s is a folder", path).Try("name a file in it")
	}
	runs, err = f.Repo.Blame(ctx, path, first, last)
	if failure, ok := errors.AsType[*git.Error](err); ok {
		err = fault.New("no-blame", "git cannot blame %s: %s", path, failure.Stderr)
	}
	return path, runs, err
}

// cutPlace parts a file from the place in it that follows a colon. A file's own name may have colons.
func cutPlace(target string) (file, place string, ok bool) {
	for file = target; !exists(file); {
		colon := strings.LastIndexByte(file, ':')
		if colon <= len(filepath.VolumeName(file)) {
			return target, "", false
		}
		file, place, ok = target[:colon], target[colon+1:], true
	}
	return file, place, ok
}

// behind returns the blamed commits, and the tickets of each: those that it is
// paired with, and those that its trailers name.
func (f *Flow) behind(ctx context.Context, runs []git.Blamed) (map[string]git.Commit, map[string][]*ticket.Ticket, error) {
	commits := map[string]git.Commit{}
	for _, run := range runs {
		commits[run.Commit] = git.Commit{}
	}
	if delete(commits, ""); len(commits) == 0 {
		return nil, nil, nil
	}
	hashes := slices.Collect(maps.Keys(commits))
	logged, err := f.Repo.Log(ctx, hashes, "--no-walk=unsorted")
	if err != nil {
		return nil, nil, err
	}
	var finds harvest
	for _, commit := range logged {
		ids, _ := ticket.Named(commit.Message)
		finds.add(commit, ids...)
		commits[commit.Hash] = commit
	}
	paired, pairedErr := f.Store.Find(ctx, Query{Commits: hashes, Detail: true})
	named, namedErr := f.Store.Find(ctx, Query{IDs: slices.AppendSeq([]string{}, maps.Keys(finds.byTicket)), Detail: true})
	tickets := map[string][]*ticket.Ticket{}
	for _, t := range slices.Concat(paired, named) {
		for _, hash := range slices.Concat(t.Hashes(), t.Lookup(finds.byTicket)) {
			if !slices.ContainsFunc(tickets[hash], func(other *ticket.Ticket) bool { return other.ID == t.ID }) {
				tickets[hash] = append(tickets[hash], t)
			}
		}
	}
	return commits, tickets, cmp.Or(pairedErr, namedErr)
}

func (f *Flow) giveReasons(ctx context.Context, motives []*Motive) error {
	var all, cardless []*ticket.Ticket
	for _, m := range motives {
		if all = append(all, m.Ticket); m.Ticket.Card == nil {
			cardless = append(cardless, m.Ticket)
		}
	}
	cards, err := f.cards(ctx, cardless)
	if err != nil {
		return err
	}
	for _, m := range motives {
		if m.Card = m.Ticket.Card; m.Card == nil {
			m.Card, cards = cards[0], cards[1:]
		}
	}
	return f.Describe(ctx, all...)
}
