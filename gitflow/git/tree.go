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

// ParseTree decodes a tree object.
func (r *Repo) ParseTree(data []byte) ([]TreeEntry, error) {
	var entries []TreeEntry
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
	sortName := func(e TreeEntry) string {
		if e.Mode == ModeTree {
			return e.Name + "/"
		}
		return e.Name
	}
	slices.SortFunc(entries, func(a, b TreeEntry) int { return strings.Compare(sortName(a), sortName(b)) })
	var data []byte
	for _, e := range entries {
		data = append(data, e.Mode+" "+e.Name+"\x00"...)
		data, _ = hex.AppendDecode(data, []byte(e.ID))
	}
	return p.add(treeObject, data)
}
