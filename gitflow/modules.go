package gitflow

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/git"
	"github.com/git-flowt/git-flowt/gitflow/module"
)

// Shelf returns the modules of the working tree.
func (f *Flow) Shelf() module.Shelf { return module.Shelf(f.Repo.Root) }

// AddModule copies in the module in a folder or at the top of a git repository.
func (f *Flow) AddModule(ctx context.Context, source string, vet module.Vet) (*module.Module, error) {
	info, err := os.Stat(source)
	switch bare := exists(filepath.Join(source, "HEAD")) && exists(filepath.Join(source, "objects")); {
	case err == nil && info.IsDir() && !bare:
		return f.Shelf().Add(source, source, vet)
	case !bare && !strings.Contains(source, ":"):
		return nil, fault.New(NotFound, "%s is neither a folder nor a git URL", source).Try("name the folder that holds module.toml")
	}
	dir, err := os.MkdirTemp("", "flowt-module-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	// Without hooks or submodules, a clone runs nothing.
	clone := git.Cmd{Args: []string{"-c", "core.hooksPath=" + os.DevNull, "clone", "--quiet", "--depth=1", "--no-recurse-submodules", "--", source, dir}}
	if _, err := clone.Output(ctx); err != nil {
		return nil, fault.New("clone-failed", "%v", err).Try("check that git clone works with that URL")
	}
	// The URL may hold a password, so errors name only its end.
	return f.Shelf().Add(dir, filepath.Base(source), vet)
}
