package gitflow

import (
	"context"
	"errors"
	"slices"

	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/git"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
)

// CommitPaths is CommitStaged for a caller who cannot write the index. It commits
// the named files and folders as they are, new files too, or with no paths what
// is staged. A refusal leaves the index as it was, since that caller could not mend it.
func (f *Flow) CommitPaths(ctx context.Context, message string, paths []string, chore bool) (Committed, error) {
	if err := ticket.RequireText("the commit message", &message); err != nil {
		return Committed{}, err
	}
	pathspecs := []string{"--"}
	for _, path := range paths {
		if path == "" {
			return Committed{}, fault.Usage("a path is empty")
		}
		pathspecs = append(pathspecs, ":(literal)"+path)
	}
	var untracked []string
	if len(paths) > 0 {
		list := git.Cmd{Dir: f.Repo.Path(f.Repo.Prefix), Args: slices.Concat([]string{"ls-files", "-z", "--full-name", "--others", "--exclude-standard"}, pathspecs)}
		var err error
		if untracked, err = list.Records(ctx, "\x00"); err != nil {
			return Committed{}, err
		}
	}
	// Git commits by path only what the index knows of.
	if err := f.onPaths(ctx, untracked, "add", "--intent-to-add"); err != nil {
		return Committed{}, err
	}
	committed, err := f.CommitStaged(ctx, CommitOrder{Args: append([]string{"--message=" + message}, pathspecs...), Chore: chore})
	if err != nil {
		err = errors.Join(err, f.onPaths(context.WithoutCancel(ctx), untracked, "reset", "--quiet"))
	}
	return committed, err
}

// onPaths runs a git command on some files, if there are any.
func (f *Flow) onPaths(ctx context.Context, files []string, args ...string) error {
	if len(files) == 0 {
		return nil
	}
	_, err := f.Repo.Command(append(args, "--pathspec-from-file=-", "--pathspec-file-nul")...).
		With("GIT_LITERAL_PATHSPECS=1").Feed(files, "\x00").Output(ctx)
	return err
}
