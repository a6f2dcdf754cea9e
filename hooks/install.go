package hooks

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow/git"
	"github.com/git-flowt/git-flowt/hooks/userfile"
)

// Plan is what it takes to install the hooks, or to remove them.
type Plan struct {
	// Folder is where git looks for this repository's hooks.
	Folder string
	// Shared is set where that folder serves other repositories too, and is left alone.
	Shared bool
	// Manager names the tool through whose configuration the hooks run, if any.
	Manager string
	Changes []userfile.Change

	repo *git.Repo
	// setAside are the hooks that cannot take our lines, and that we call in their place.
	setAside []string
	restore  []string
}

// PlanInstall prepares the changes that make git call us. A shared folder is
// touched only if intoShared says so.
func PlanInstall(ctx context.Context, repo *git.Repo, intoShared bool) (*Plan, error) {
	p, err := newPlan(ctx, repo)
	if err != nil {
		return nil, err
	}
	if err := errors.Join(p.joinHusky(), p.joinLefthook(), p.joinPreCommit()); err != nil {
		return nil, err
	}
	if p.underHusky() || p.Shared && !intoShared {
		return p, nil
	}
	p.Shared = false
	for _, name := range Names {
		if err := p.joinFolder(name); err != nil {
			return nil, err
		}
	}
	return p, nil
}

// PlanRemoval prepares the changes that undo PlanInstall's.
func PlanRemoval(ctx context.Context, repo *git.Repo) (*Plan, error) {
	p, err := newPlan(ctx, repo)
	if err != nil {
		return nil, err
	}
	errs := []error{p.leaveLefthook(), p.leavePreCommit()}
	folders := []string{filepath.Join(repo.CommonDir, "hooks"), repo.Path(huskyFolder)}
	if !p.Shared && !p.underHusky() && p.Folder != folders[0] {
		folders = append(folders, p.Folder)
	}
	for _, folder := range folders {
		for _, name := range Names {
			errs = append(errs, p.leaveFolder(folder, name))
		}
	}
	return p, errors.Join(errs...)
}

func newPlan(ctx context.Context, repo *git.Repo) (*Plan, error) {
	p := &Plan{repo: repo, Folder: filepath.Join(repo.CommonDir, "hooks")}
	settings, err := repo.Command("config", "-z", "--show-scope", "--type=path", "--get-all", "core.hooksPath").Records(ctx, "\x00")
	if err != nil && !git.Exited(err, 1) {
		return nil, err
	}
	for i := 0; i+1 < len(settings); i += 2 {
		// Some agents turn hooks off for their own shell, which says nothing of the repository.
		if scope, folder := settings[i], settings[i+1]; scope != "command" && folder != "" {
			if p.Folder = filepath.Clean(folder); !filepath.IsAbs(folder) {
				p.Folder = repo.Path(folder)
			}
		}
	}
	resolved, err := filepath.EvalSymlinks(p.Folder)
	if err != nil {
		resolved = p.Folder
	}
	p.Shared = !within(repo.Root, resolved) && !within(repo.CommonDir, resolved) && !within(repo.Home(), resolved)
	return p, nil
}

func within(dir, path string) bool { return strings.HasPrefix(path, dir+string(filepath.Separator)) }

func (p *Plan) prepare(path string, executable bool, edit func(old []byte) ([]byte, error)) error {
	change, err := userfile.Prepare(path, edit)
	if change.Executable = executable; change.Needed() {
		p.Changes = append(p.Changes, change)
	}
	return err
}

// Apply makes the changes.
func (p *Plan) Apply() error {
	for _, path := range p.setAside {
		if err := setAside(path); err != nil {
			return err
		}
	}
	if err := userfile.ApplyAll(p.Changes); err != nil {
		return err
	}
	for _, path := range p.restore {
		if err := bringBack(path); err != nil {
			return err
		}
	}
	return nil
}

// Advice returns, by file, the lines to add by hand to a shared folder's hooks.
func (p *Plan) Advice() (files, lines []string) {
	for _, name := range Names {
		if path := filepath.Join(p.Folder, name); p.Shared && !callsUs(path) {
			files, lines = append(files, path), append(lines, Lines(name, ""))
		}
	}
	return files, lines
}

func callsUs(path string) bool {
	script, _ := os.ReadFile(path)
	return strings.Contains(string(script), userfile.Comment.Begin) || strings.Contains(string(script), "flowt hook ")
}
