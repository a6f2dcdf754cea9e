package git

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
)

// Count returns how many commits of tip's history are in none of the others'.
// Others that this clone lacks are passed over.
func (r *Repo) Count(ctx context.Context, tip string, others ...string) (int, error) {
	return r.count(ctx, append(Not(others...), tip))
}

// Unpushed returns how many commits of HEAD's history no remote has.
func (r *Repo) Unpushed(ctx context.Context) (int, error) {
	return r.count(ctx, []string{r.Head}, "--not", "--remotes")
}

func (r *Repo) count(ctx context.Context, revisions []string, options ...string) (int, error) {
	args := append([]string{"rev-list", "--count", "--missing=allow-any", "--ignore-missing", "--stdin"}, options...)
	count, err := r.Command(args...).Feed(revisions, "\n").Output(ctx)
	if err != nil {
		return 0, err
	}
	return strconv.Atoi(count)
}

// MergeBase returns the best common ancestor of two commits, or "".
func (r *Repo) MergeBase(ctx context.Context, a, b string) (string, error) {
	base, err := r.Run(ctx, "merge-base", a, b)
	if Exited(err, 1) {
		return "", nil
	}
	return base, err
}

// Shallow reports whether the clone's history has been cut off anywhere.
func (r *Repo) Shallow(ctx context.Context) (bool, error) {
	answer, err := r.Run(ctx, "rev-parse", "--is-shallow-repository")
	return answer == "true", err
}

// Transplant returns the tree that onto becomes with the changes from one commit
// to another, or "" if they do not apply. It leaves nothing in the repository.
func (r *Repo) Transplant(ctx context.Context, from, to, onto string) (string, error) {
	patch, err := r.Run(ctx, "diff-tree", "--patch", "--binary", "--full-index", "--no-renames", "--ignore-submodules=none", from, to)
	if err != nil {
		return "", err
	}
	dir, err := os.MkdirTemp("", "flowt-transplant-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)
	scratch := func(args ...string) Cmd {
		return r.Command(append([]string{"-c", "core.splitIndex=false"}, args...)...).With("GIT_INDEX_FILE="+filepath.Join(dir, "index"),
			"GIT_OBJECT_DIRECTORY="+dir, "GIT_ALTERNATE_OBJECT_DIRECTORIES="+`"`+quoteC.Replace(filepath.Join(r.CommonDir, "objects"))+`"`)
	}
	if _, err := scratch("read-tree", onto).Output(ctx); err != nil {
		return "", err
	}
	_, err = scratch("apply", "--cached", "--allow-empty", "--whitespace=nowarn").Feed([]string{patch}, "\n").Output(ctx)
	if Exited(err, 1) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	return scratch("write-tree", "--missing-ok").Output(ctx)
}
