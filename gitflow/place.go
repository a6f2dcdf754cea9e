package gitflow

import (
	"cmp"
	"context"
	"crypto/rand"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
)

// Place says where work on a ticket happens. The zero value is the current
// branch, or a new one where that is protected or HEAD is detached.
type Place struct {
	Branch   string // a branch to make
	Base     string // what to make it from, if not HEAD
	Worktree string // a folder to check it out in

	base string // the commit that Base names
}

// checkPlace refuses beforehand what git would refuse once the ticket is claimed.
func (f *Flow) checkPlace(ctx context.Context, place *Place) error {
	if place.base = f.Repo.Head; place.Base != "" {
		ids, err := f.Repo.Resolve(place.Base + "^{commit}")
		if err != nil || ids[0] == "" {
			return cmp.Or[error](err, unknownRevision(place.Base))
		}
		place.base = ids[0]
	}
	if place.Branch != "" {
		if name, err := f.Repo.Run(ctx, "check-ref-format", "--branch", place.Branch); err != nil || name != place.Branch {
			return fault.Usage("%q cannot be a branch's name", place.Branch)
		}
		if ids, err := f.Repo.Resolve("refs/heads/" + place.Branch); err != nil || ids[0] != "" {
			return cmp.Or[error](err, fault.Usage("branch %s exists already", place.Branch).
				Try("git switch %s, then start without --branch", place.Branch))
		}
	}
	if place.Worktree == "" {
		return nil
	}
	if !filepath.IsAbs(place.Worktree) {
		place.Worktree = filepath.Join(f.Repo.Path(f.Repo.Prefix), place.Worktree)
	}
	if entries, err := os.ReadDir(place.Worktree); len(entries) > 0 || err != nil && exists(place.Worktree) {
		return fault.Usage("%s exists already", place.Worktree).Try("give --worktree a new folder")
	}
	if place.base == "" {
		return fault.Usage("a worktree needs a commit to start from").Try("make the first commit")
	}
	return nil
}

func unknownRevision(rev string) *fault.Error {
	return fault.New("bad-revision", "%q names no commit", rev).Try("git log --oneline")
}

// branchFor returns the branch on which a ticket is to be held.
func (f *Flow) branchFor(ctx context.Context, t *ticket.Ticket, place Place, isNew bool) (string, error) {
	project, err := f.PolicyOf(t)
	if err != nil || place.Branch != "" {
		return place.Branch, err
	}
	trunk, err := f.Trunk(ctx)
	if err != nil {
		return "", err
	}
	if place.Base == "" && place.Worktree == "" && f.Repo.Branch != "" && !project.Protects(f.Repo.Branch, trunk.Branch) {
		return f.Repo.Branch, nil
	}
	name := "flowt/" + t.ID[:ticket.ShortLength] + slug(t.Title)
	if !isNew {
		// The branch tells holders apart, so two agents must not arrive at the same name.
		name += "-" + strings.ToLower(rand.Text()[:4])
	}
	return name, nil
}

// slug returns the first words of a title, each after a hyphen.
func slug(title string) string {
	const limit = 40 // bytes
	var slug []rune
	for _, word := range strings.FieldsFunc(strings.ToLower(title), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if len(string(slug))+len(word) > limit {
			break
		}
		slug = append(append(slug, '-'), []rune(word)...)
	}
	return string(slug)
}

// goTo makes the branch and checks it out.
func (f *Flow) goTo(ctx context.Context, place Place, branch string) error {
	args := []string{"switch", "--quiet", "--create", branch}
	if place.Worktree != "" {
		args = []string{"worktree", "add", "--quiet", "-b", branch, "--", place.Worktree, place.base}
	} else if place.Base != "" {
		args = append(args, place.base)
	}
	if _, err := f.Repo.Run(ctx, args...); err != nil {
		// Git keeps the branch when it cannot make the worktree, or when a post-checkout hook fails.
		folders, _ := f.Repo.Worktrees(ctx)
		if folders[branch] == "" {
			_, _ = f.Repo.Run(ctx, "update-ref", "-d", "refs/heads/"+branch, place.base)
			return err
		}
		f.Warn(err.Error())
	}
	return f.reload(ctx)
}
