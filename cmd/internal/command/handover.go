package command

import (
	"os"
	"path/filepath"

	"github.com/git-flowt/git-flowt/gitflow/git"
	"github.com/git-flowt/git-flowt/gitflow/shell"
)

// handedOver keeps a build that was handed a call from handing it on.
const handedOver = "FLOWT_HANDED_OVER"

// handOver runs the call in the build that flowt.binary names, if it is another
// than this one, and returns its exit. The setting is never read from the working tree.
func (s *session) handOver(repo *git.Repo) error {
	if repo.Config.Get("flowt.binary") == "" {
		return nil
	}
	if os.Getenv(handedOver) != "" {
		return os.Unsetenv(handedOver) // hooks that run under this build hand over too
	}
	binary, err := repo.PathSetting(s.ctx, "flowt.binary")
	if err != nil {
		return err
	}
	if !filepath.IsAbs(binary) {
		s.warn("flowt.binary must be an absolute path, so this build runs")
		return nil
	}
	self, _ := os.Executable()
	ours, _ := os.Stat(self)
	if theirs, err := os.Stat(binary); err == nil && os.SameFile(ours, theirs) {
		return nil
	}
	code, err := shell.Foreground(s.ctx, shell.Program{Args: append([]string{binary}, s.words...), Dir: s.startDir, Env: []string{handedOver + "=1"}, Stdin: s.stdin})
	if err != nil {
		s.warn("flowt.binary cannot be run, so this build runs: " + err.Error())
		return nil
	}
	return exit(code)
}
