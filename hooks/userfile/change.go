// Package userfile is the one editor of files that belong to users. A change is
// prepared first and applied later, so a dry run can show it, and a failure in
// preparing one file leaves every file untouched.
package userfile

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2/maybe"

	"github.com/git-flowt/git-flowt/gitflow/fault"
)

// Change is a file's content before and after an edit; nil means no file.
type Change struct {
	Path          string
	Before, After []byte
	// Executable is for a file that the change creates. An existing one keeps its mode.
	Executable bool
}

// Prepare reads a file and lets edit say what it should become. Edit sees the
// text without a byte-order mark, or nil, and returns nil to delete the file.
func Prepare(path string, edit func(old []byte) ([]byte, error)) (Change, error) {
	before, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Change{}, err
	}
	text, marked := bytes.CutPrefix(before, []byte("\uFEFF"))
	after, err := edit(bytes.Clone(text))
	if err != nil {
		return Change{}, fault.From(err).In(path + " is left as it is")
	}
	if marked && after != nil {
		after = append([]byte("\uFEFF"), after...)
	}
	return Change{Path: path, Before: before, After: after}, nil
}

// Needed reports whether the change alters anything.
func (c Change) Needed() bool {
	return !bytes.Equal(c.Before, c.After) || (c.Before == nil) != (c.After == nil)
}

// Verb says what the change does.
func (c Change) Verb() string {
	switch {
	case c.After == nil:
		return "remove"
	case c.Before == nil:
		return "create"
	}
	return "update"
}

// Apply makes the change atomically. It writes through a symbolic link, and
// takes away folders that deleting the file leaves empty.
func (c Change) Apply() error {
	if !c.Needed() {
		return nil
	}
	path := c.Path
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if c.After == nil {
		err := os.Remove(path)
		for dir := filepath.Dir(path); err == nil && os.Remove(dir) == nil; {
			dir = filepath.Dir(dir)
		}
		return err
	}
	mode := fs.FileMode(0o666)
	if c.Executable {
		mode = 0o777
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return maybe.WriteFile(path, c.After, mode)
}

// ApplyAll makes the changes in order, up to the first that fails.
func ApplyAll(changes []Change) error {
	for _, change := range changes {
		if err := change.Apply(); err != nil {
			return err
		}
	}
	return nil
}
