package git

import (
	"bytes"
	"encoding/hex"
	"errors"
	"slices"
	"strings"
)

// Modes of tree entries.
const (
	ModeTree      = "40000"
	ModeFile      = "100644"
	ModeSubmodule = "160000"
)

// TreeEntry is one name in a tree object.
type TreeEntry struct{ Mode, Name, ID string }

func (e TreeEntry) path() string {
	if e.Mode == ModeTree {
		return e.Name + "/"
	}
	return e.Name
}

// ParseTree decodes a tree object.
func (r *Repo) ParseTree(data []byte) ([]TreeEntry, error) {
	entries := make([]TreeEntry, 0, len(data)/(r.hash.Size()+len("40000 ab\x00")))
	for size := r.hash.Size(); len(data) > 0; {
		head, rest, _ := bytes.Cut(data, []byte{0})
		mode, name, ok := strings.Cut(string(head), " ")
		if !ok || len(rest) < size {
			return nil, errors.New("malformed tree object")
		}
		entries = append(entries, TreeEntry{Mode: mode, Name: name, ID: hex.EncodeToString(rest[:size])})
		data = rest[size:]
	}
	return entries, nil
}

// AddTree adds a tree with the given entries, which it sorts as git does.
func (p *Pack) AddTree(entries []TreeEntry) string {
	slices.SortFunc(entries, func(a, b TreeEntry) int {
		// A folder sorts as if its name ended in a slash, which matters only where one name begins another.
		if strings.HasPrefix(a.Name, b.Name) || strings.HasPrefix(b.Name, a.Name) {
			return strings.Compare(a.path(), b.path())
		}
		return strings.Compare(a.Name, b.Name)
	})
	data := make([]byte, 0, len(entries)*32)
	for _, e := range entries {
		data = append(data, e.Mode+" "+e.Name+"\x00"...)
		data, _ = hex.AppendDecode(data, []byte(e.ID))
	}
	return p.add(treeObject, data)
}
