package agent

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/git-flowt/git-flowt/gitflow"
	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/git"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
	"github.com/git-flowt/git-flowt/hooks/userfile"
)

// edit says what a file's text becomes; nil is no file.
type edit func(old []byte) ([]byte, error)

// part is what is ours in one of the user's files.
type part struct {
	path        string // in the working tree
	put, remove edit
	// sign is in the file only while the part is, and shows whose it is. Shared parts have none.
	sign string

	pointer bool // it only leads to the hub
	whole   bool // its file goes with it
	optIn   bool // it is put only on request
}

func (p part) in(root string) bool {
	text, _ := os.ReadFile(filepath.Join(root, p.path)) // then it is not there
	return p.sign != "" && bytes.Contains(text, []byte(p.sign))
}

func mentionsUs(text []byte) bool { return bytes.Contains(text, []byte("flowt")) }

// file is the parts that lie in one file, by whatever links they reach it.
type file struct {
	repo  *git.Repo
	path  string
	parts []part
}

func filesOf(repo *git.Repo, parts []part) []*file {
	var files []*file
	hubPath := followLink(repo.Path(hubFile))
	for _, p := range parts {
		path := followLink(repo.Path(p.path))
		switch i := slices.IndexFunc(files, func(f *file) bool { return f.path == path }); {
		case p.pointer && path == hubPath:
		case i >= 0:
			files[i].parts = append(files[i].parts, p)
		default:
			files = append(files, &file{repo, path, []part{p}})
		}
	}
	return files
}

// followLink returns where a write to a path lands, even if nothing is there yet.
func followLink(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	target, err := os.Readlink(path)
	if err == nil && !filepath.IsAbs(target) {
		target = filepath.Join(filepath.Dir(path), target)
	}
	return cmp.Or(target, path)
}

func (f *file) put(text []byte) (_ []byte, err error) {
	// Our lines would ruin a file in UTF-16.
	if bytes.IndexByte(text, 0) >= 0 {
		return nil, fault.New("encoding", "it is not UTF-8 text").Try("save it as UTF-8")
	}
	for _, p := range f.parts {
		if text, err = p.put(text); err != nil {
			return nil, err
		}
	}
	return text, nil
}

func (f *file) strip(text []byte) (_ []byte, err error) {
	for _, p := range slices.Backward(f.parts) {
		if mentionsUs(text) {
			if text, err = p.remove(text); err != nil {
				return nil, err
			}
		}
	}
	return text, nil
}

// remnant is what putting the parts into a text and taking them out again leaves.
func (f *file) remnant(text []byte) []byte {
	installed, _ := f.put(text) // it has been tried on this text before
	rest, _ := f.strip(installed)
	return rest
}

// originalPath is where a copy is kept of a file that its remnant would not
// give back, such as one with an empty list that our entry went into.
func (f *file) originalPath() string {
	name, _ := f.repo.Relative(f.path)
	return filepath.Join(originalsFolder(f.repo), ticket.Digest(name)+"-"+filepath.Base(name))
}

func originalsFolder(repo *git.Repo) string {
	return filepath.Join(repo.GitDir, gitflow.StateDir, "originals")
}

func sameFile(a, b []byte) bool { return !userfile.Change{Before: a, After: b}.Needed() }

func (f *file) planInstall() ([]userfile.Change, error) {
	var original []byte
	change, err := userfile.Prepare(f.path, func(old []byte) ([]byte, error) {
		if rest, _ := f.strip(old); sameFile(rest, old) && !sameFile(f.remnant(old), old) {
			original = old
		}
		return f.put(old)
	})
	if original == nil {
		return []userfile.Change{change}, err
	}
	return []userfile.Change{{Path: f.originalPath(), After: original}, change}, err
}

func (f *file) planRemoval() ([]userfile.Change, error) {
	original, _ := os.ReadFile(f.originalPath()) // most files need none
	change, err := userfile.Prepare(f.path, func(old []byte) ([]byte, error) {
		rest, err := f.strip(old)
		if original != nil && !sameFile(rest, old) && sameFile(rest, f.remnant(original)) {
			return original, err
		}
		return rest, err
	})
	changes := []userfile.Change{change, {Path: f.originalPath(), Before: original}}
	if f.parts[0].whole && change.Needed() && holdsOwnText(change.Before) {
		if installed, _ := f.put(original); !bytes.Equal(installed, change.Before) {
			changes = slices.Insert(changes, 0, backUp(change))
		}
	}
	return changes, err
}

// backUp keeps, beside it, the file that a change is about to delete.
func backUp(change userfile.Change) userfile.Change {
	return userfile.Change{Path: fmt.Sprintf("%s.%.8s.bak", change.Path, ticket.Digest(string(change.Before))), After: change.Before}
}

// plan returns the needed changes of all the files, or none if one cannot be changed.
func plan(files []*file, each func(*file) ([]userfile.Change, error)) ([]userfile.Change, error) {
	var changes []userfile.Change
	for _, f := range files {
		more, err := each(f)
		if err != nil {
			return nil, err
		}
		changes = append(changes, more...)
	}
	return slices.DeleteFunc(changes, func(c userfile.Change) bool { return !c.Needed() }), nil
}
