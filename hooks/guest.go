package hooks

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/git"
	"github.com/git-flowt/git-flowt/hooks/userfile"
)

// ourShebang starts the hooks that we create, which tells them from a user's empty one.
const ourShebang = "#!/bin/sh -\n"

// joinFolder puts our lines first in one of the folder's hooks. In a shell
// script they go in place, so that its name and folder stay what they were.
func (p *Plan) joinFolder(name string) error {
	path := filepath.Join(p.Folder, name)
	script, _ := os.ReadFile(path) // Prepare reports why it cannot be read
	if bytes.Contains(script, []byte(preCommitSignature)) {
		// pre-commit runs the hook that it found there under this name.
		if path += ".legacy"; p.Manager == preCommit && slices.Contains(preCommitStages, name) {
			return p.removeLines(path)
		}
		script, _ = os.ReadFile(path)
	} else if p.Manager == lefthook && bytes.Contains(script, []byte(lefthookSignature)) {
		return nil
	}

	// A hook in the working tree is committed, so it names no path on this machine.
	var fallback string
	if !within(p.repo.Root, path) || within(p.repo.CommonDir, path) {
		fallback, _ = os.Executable()
	}
	lines := Lines(name, fallback)
	info, err := os.Lstat(path)
	if err != nil || info.Mode().IsRegular() && isExecutable(path) && isShellScript(script) {
		return p.prepare(path, true, func(old []byte) ([]byte, error) { return insertLines(old, lines) })
	}
	if _, err := os.Lstat(asidePath(path)); err == nil {
		return fault.New("hooks", "%s must make way for ours, but %s exists", path, asidePath(path)).Try("delete the one that is out of date")
	}
	p.setAside = append(p.setAside, path)
	p.Changes = append(p.Changes, userfile.Change{Path: path, After: []byte(ourShebang + lines + callAside(path)), Executable: true})
	return nil
}

// sharesPreCommit reports whether more than our lines may run before a commit,
// and so may stage files after we have looked.
func sharesPreCommit(repo *git.Repo) bool {
	script, _ := os.ReadFile(filepath.Join(repo.CommonDir, "hooks", PreCommit))
	rest, _ := userfile.Comment.Remove(script)
	return string(rest) != ourShebang || repo.Config.Get("core.hookspath") != ""
}

func isShellScript(script []byte) bool {
	return regexp.MustCompile(`\A#!.*[/ ](?:ba|da|k|z|a)?sh(?: .*)?\n`).Match(script)
}

func insertLines(script []byte, lines string) ([]byte, error) {
	if script == nil {
		script = []byte(ourShebang)
	}
	var afterShebang int
	if bytes.HasPrefix(script, []byte("#!")) {
		afterShebang = bytes.IndexByte(script, '\n') + 1
	}
	return userfile.Comment.Put(script, lines, afterShebang)
}

// leaveFolder takes our lines out of a hook, also where a manager has renamed it.
func (p *Plan) leaveFolder(folder, name string) error {
	path := filepath.Join(folder, name)
	return errors.Join(p.removeLines(path), p.removeLines(path+".legacy"), p.removeLines(path+".old"))
}

func (p *Plan) removeLines(path string) error {
	return p.prepare(path, false, func(old []byte) ([]byte, error) {
		rest, err := userfile.Comment.Remove(old)
		switch string(rest) {
		case ourShebang + callAside(path):
			p.restore = append(p.restore, path)
			return nil, err
		case ourShebang:
			return nil, err
		}
		return rest, err
	})
}

// A hook that is no shell script, or is a link, moves to a folder beside the
// hooks folder. There it keeps its name and depth, and finds links to its helpers.
const asideSuffix = ".chained"

func asidePath(hook string) string {
	return filepath.Join(filepath.Dir(hook)+asideSuffix, filepath.Base(hook))
}

func callAside(hook string) string {
	return fmt.Sprintf("theirs=\"$(dirname \"$0\")%s/%s\"\n[ ! -x \"$theirs\" ] || exec \"$theirs\" \"$@\"\n", asideSuffix, filepath.Base(hook))
}

func setAside(hook string) error {
	folder, aside := filepath.Dir(hook), filepath.Dir(asidePath(hook))
	if err := os.MkdirAll(aside, 0o777); err != nil {
		return err
	}
	helpers, err := os.ReadDir(folder)
	for _, helper := range helpers {
		name := helper.Name()
		if !slices.Contains(Names, strings.TrimSuffix(name, ".legacy")) && !strings.HasSuffix(name, ".sample") {
			_ = os.Symlink(helperLink(folder, name), filepath.Join(aside, name)) // it may be there already
		}
	}
	return errors.Join(err, os.Rename(hook, asidePath(hook)))
}

func helperLink(folder, name string) string { return filepath.Join("..", filepath.Base(folder), name) }

func bringBack(hook string) error {
	folder, aside := filepath.Dir(hook), filepath.Dir(asidePath(hook))
	if err := errors.Join(os.MkdirAll(folder, 0o777), os.Rename(asidePath(hook), hook)); err != nil {
		return err
	}
	entries, err := os.ReadDir(aside)
	for _, entry := range entries {
		if target, _ := os.Readlink(filepath.Join(aside, entry.Name())); target != helperLink(folder, entry.Name()) {
			return err // another hook still needs the folder
		}
	}
	return errors.Join(err, os.RemoveAll(aside))
}
