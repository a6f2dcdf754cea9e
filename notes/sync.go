package notes

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow"
	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/git"
)

const trackingRefs = "refs/flowt/remotes/"

func trackingRef(remote string) string { return trackingRefs + remote + "/flowt" }

// Refspec makes `git fetch` bring a remote's tickets. It is a glob because an
// exact name fails every fetch while the remote has no tickets.
func Refspec(remote string) string { return "+" + gitflow.NotesRef + "*:" + trackingRef(remote) + "*" }

// remoteName returns the remote that tickets sync with, or "".
func (s *Store) remoteName() string {
	if name := s.repo.Config.Get("flowt.remote"); !strings.EqualFold(name, "none") {
		return cmp.Or(name, s.repo.Config.MainRemote())
	}
	return ""
}

// Tracks reports whether plain `git fetch` brings the tickets.
func (s *Store) Tracks() bool {
	remote := s.remoteName()
	return slices.Contains(s.repo.Config["remote."+remote+".fetch"], Refspec(remote))
}

// Track makes plain `git fetch` bring the tickets, from their remote alone.
func (s *Store) Track(ctx context.Context) error {
	remote := s.remoteName()
	if remote == "" || s.Tracks() {
		return nil
	}
	if err := s.Untrack(ctx); err != nil {
		return err
	}
	if _, err := s.repo.Run(ctx, "config", "--local", "--add", "remote."+remote+".fetch", Refspec(remote)); err != nil {
		return err
	}
	return s.repo.Reload(ctx)
}

// Untrack takes our refspec off every remote.
func (s *Store) Untrack(ctx context.Context) error {
	for _, remote := range s.repo.Config.Remotes() {
		key := "remote." + remote + ".fetch"
		if slices.ContainsFunc(s.repo.Config[key], func(spec string) bool { return strings.Contains(spec, ":"+trackingRefs) }) {
			if _, err := s.repo.Run(ctx, "config", "--local", "--unset-all", key, ":"+trackingRefs); err != nil {
				return err
			}
		}
	}
	return nil
}

// Unfetched implements gitflow.Store.
func (s *Store) Unfetched() string {
	// The refspec is only ever added after a fetch that worked.
	if s.Tracks() {
		return ""
	}
	if now, err := s.tipsToRead(); err != nil || now[tracking] != "" {
		return ""
	}
	return s.remoteName()
}

// Remote implements gitflow.Store.
func (s *Store) Remote(ctx context.Context) (gitflow.RemoteState, error) {
	var now tips
	err := s.read(ctx, func() error {
		now = s.state.Tips
		return nil
	})
	state := gitflow.RemoteState{Name: s.remoteName(), Empty: now == tips{}}
	if err != nil || state.Name == "" {
		return state, err
	}
	state.Fetched = s.Unfetched() == ""
	ours := slices.DeleteFunc(distinct(now[:tracking]), func(tip string) bool { return tip == now[tracking] })
	if state.Pending = len(ours) > 0; state.Pending && now[tracking] != "" && !s.state.Merged {
		unpublished, err := s.repo.Command("rev-list", "--max-count=1", "--stdin").Feed(append(ours, git.Not(now[tracking])...), "\n").Output(ctx)
		state.Pending = unpublished != ""
		return state, err
	}
	return state, nil
}

func (s *Store) requireRemote() (string, error) {
	remote := s.remoteName()
	if !slices.Contains(s.repo.Config.Remotes(), remote) {
		return "", fault.New("no-remote", "tickets sync with %q, which is not a remote of this clone", remote).Try("git config flowt.remote NAME")
	}
	return remote, nil
}

// Fetch implements gitflow.Store.
func (s *Store) Fetch(ctx context.Context) error {
	remote, err := s.requireRemote()
	if err != nil {
		return err
	}
	// The fetch replaces the tracking ref, so whatever only that has is saved first.
	if err := s.settle(ctx); err != nil {
		return err
	}
	err = retry(ctx, func() error {
		_, err := s.repo.Fetch(remote, "--prune", "--no-prune-tags", Refspec(remote)).Output(ctx)
		if err != nil && strings.Contains(err.Error(), "cannot lock ref") && !strings.Contains(err.Error(), "denied") {
			s.removeAbandonedLocks(trackingRef(remote))
			return contended{err}
		}
		return err
	})
	if err != nil {
		return fault.New("remote", "cannot fetch tickets from %s: %v", remote, err).Try("git flowt sync")
	}
	s.fresh = false
	return cmp.Or(s.settle(ctx), s.Track(ctx))
}

// Push implements gitflow.Store.
func (s *Store) Push(ctx context.Context) error {
	remote, err := s.requireRemote()
	if err != nil {
		return err
	}
	// Only with our refspec does git move the tracking ref after a push.
	if !s.Tracks() {
		if err := s.Fetch(ctx); err != nil {
			return err
		}
	}
	return retry(ctx, func() error {
		if err := s.settle(ctx); err != nil {
			return err
		}
		sent := s.state.Tips
		if sent[local] == sent[tracking] {
			return nil
		}
		s.fresh = false
		report, err := s.repo.Run(ctx, "-c", "remote."+remote+".mirror=false", "push", "--porcelain", "--no-verify", "--no-follow-tags",
			"--recurse-submodules=no", remote, sent[local]+":"+gitflow.NotesRef)
		if err == nil {
			return nil
		}
		// Without a line about our ref, the remote was not reached.
		if _, verdict, answered := strings.Cut(report, gitflow.NotesRef+"\t"); answered {
			if err := s.Fetch(ctx); err != nil {
				return err
			}
			if s.state.Tips[tracking] != sent[tracking] || strings.Contains(err.Error(), "cannot lock ref") {
				return contended{err}
			}
			verdict, _, _ = strings.Cut(verdict, "\n")
			err = errors.New(verdict)
		}
		return fault.New("remote", "cannot push tickets to %s, so they wait here: %v", remote, err).Try("git flowt sync")
	})
}
