package policy

import (
	"path"
	"strings"
)

// Tree finds the policies of one tree of files: the working tree or a commit.
type Tree struct {
	load    func(dir string) (*Policy, error)
	nearest map[string]*Policy
}

// NewTree takes a function that returns the policy in exactly that folder, or
// nil. It is asked once for each folder.
func NewTree(load func(dir string) (*Policy, error)) *Tree {
	return &Tree{load: load, nearest: map[string]*Policy{}}
}

// Governing returns the policy nearest to a file, or nil if there is none.
func (t *Tree) Governing(file string) (*Policy, error) { return t.At(parent(file)) }

// At returns the policy of a folder or of the nearest one above it, or nil.
func (t *Tree) At(dir string) (*Policy, error) {
	dir = strings.TrimPrefix(path.Clean("/"+dir), "/")
	if p, ok := t.nearest[dir]; ok {
		return p, nil
	}
	p, err := t.load(dir)
	if err == nil && p == nil && dir != "" {
		p, err = t.At(parent(dir))
	}
	if err == nil {
		t.nearest[dir] = p
	}
	return p, err
}

func parent(name string) string {
	dir, _ := path.Split(name)
	return strings.TrimSuffix(dir, "/")
}
