package notes

import (
	"maps"
	"slices"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow/git"
)

// fanOut is how many folders of two digits lead to a note that we write. Two
// keep every tree small up to millions of notes. Any fan-out is read.
const fanOut = 2

// forest reads and edits notes trees, parsing each tree once.
type forest struct {
	repo   *git.Repo
	parsed map[string][]git.TreeEntry
}

// rootsOf returns the tree of each commit, or "" where there is no commit.
func (f *forest) rootsOf(commits ...string) ([]string, error) {
	names := make([]string, len(commits))
	for i, commit := range commits {
		if commit != "" {
			names[i] = commit + "^{tree}"
		}
	}
	return f.repo.Resolve(names...)
}

func (f *forest) load(ids ...string) error {
	ids = slices.DeleteFunc(slices.Clone(ids), func(id string) bool {
		_, known := f.parsed[id]
		return known || id == ""
	})
	if len(ids) == 0 {
		return nil
	}
	objects, err := f.repo.ReadAll(ids)
	for id, data := range objects {
		if f.parsed[id], err = f.repo.ParseTree(data); err != nil {
			break
		}
	}
	return err
}

// versions is what each of several trees has for one key: usually one blob or
// none, but git lets a key stand at several depths.
type versions struct {
	key   string
	blobs [][]string
}

// comparison walks several notes trees side by side.
type comparison struct {
	*forest
	// skip says that the keys under a prefix, which these trees hold, are of no interest.
	skip  func(prefix string, trees []string) bool
	found []versions
}

// compare returns, in order, the notes of every folder that skip lets through.
func (f *forest) compare(roots []string, skip func(prefix string, trees []string) bool) ([]versions, error) {
	if skip("", roots) {
		return nil, nil
	}
	c := comparison{forest: f, skip: skip}
	if err := f.load(roots...); err != nil {
		return nil, err
	}
	err := c.walk("", roots, nil)
	slices.SortFunc(c.found, func(a, b versions) int { return strings.Compare(a.key, b.key) })
	return c.found, err
}

// walk visits one folder of each tree. notes are those under the prefix that
// some tree keeps higher up; they travel down to meet the others' versions.
func (c *comparison) walk(prefix string, trees []string, notes map[string][][]string) error {
	folders := map[string][]string{}
	for side, tree := range trees {
		for _, entry := range c.parsed[tree] {
			if entry.Mode == git.ModeTree && len(entry.Name) == 2 {
				if folders[entry.Name] == nil {
					folders[entry.Name] = make([]string, len(trees))
				}
				folders[entry.Name][side] = entry.ID
			} else if key := prefix + entry.Name; entry.Mode != git.ModeTree && git.IsID(key) {
				if notes == nil {
					notes = map[string][][]string{}
				}
				if notes[key] == nil {
					notes[key] = make([][]string, len(trees))
				}
				notes[key][side] = append(notes[key][side], entry.ID)
			}
		}
	}

	carried := map[string]map[string][][]string{}
	for key, blobs := range notes {
		name := key[len(prefix):min(len(prefix)+2, len(key))]
		if folders[name] == nil {
			c.found = append(c.found, versions{key, blobs})
			continue
		}
		if carried[name] == nil {
			carried[name] = map[string][][]string{}
		}
		carried[name][key] = blobs
	}

	maps.DeleteFunc(folders, func(name string, trees []string) bool { return carried[name] == nil && c.skip(prefix+name, trees) })
	if err := c.load(slices.Concat(slices.Collect(maps.Values(folders))...)...); err != nil {
		return err
	}
	for name, trees := range folders {
		if err := c.walk(prefix+name, trees, carried[name]); err != nil {
			return err
		}
	}
	return nil
}

// find returns what each tree has for the given keys.
func (f *forest) find(roots, keys []string) ([]versions, error) {
	keys = slices.Sorted(slices.Values(keys))
	unwanted := func(prefix string, _ []string) bool {
		i, _ := slices.BinarySearch(keys, prefix)
		return i == len(keys) || !strings.HasPrefix(keys[i], prefix)
	}
	found, err := f.compare(roots, unwanted)
	return slices.DeleteFunc(found, func(v versions) bool { return unwanted(v.key, nil) }), err
}

// put adds to the pack a tree like root in which each key has exactly one
// entry, for the given blob.
func (f *forest) put(pack *git.Pack, root string, blobs map[string]string) (string, error) {
	return f.putBelow(pack, root, 0, slices.Sorted(maps.Keys(blobs)), blobs)
}

// putBelow returns "" for a tree that is left empty.
func (f *forest) putBelow(pack *git.Pack, tree string, depth int, keys []string, blobs map[string]string) (string, error) {
	if err := f.load(tree); err != nil {
		return "", err
	}
	entries := make(map[string]git.TreeEntry, len(f.parsed[tree])+1)
	for _, entry := range f.parsed[tree] {
		entries[entry.Name] = entry
	}
	delete(f.parsed, tree) // its successor takes its place
	start := 2 * depth
	for _, key := range keys {
		if delete(entries, key[start:]); depth == fanOut {
			entries[key[start:]] = git.TreeEntry{Mode: git.ModeFile, Name: key[start:], ID: blobs[key]}
		}
	}
	for len(keys) > 0 && start+2 < len(keys[0]) {
		name, n := keys[0][start:start+2], 1
		for n < len(keys) && keys[n][start:start+2] == name {
			n++
		}
		// Past our own depth, folders are entered only to take the keys out.
		if folder := entries[name]; depth < fanOut || folder.Mode == git.ModeTree {
			id, err := f.putBelow(pack, folder.ID, depth+1, keys[:n], blobs)
			if err != nil {
				return "", err
			}
			if entries[name] = (git.TreeEntry{Mode: git.ModeTree, Name: name, ID: id}); id == "" {
				delete(entries, name)
			}
		}
		keys = keys[n:]
	}
	if len(entries) == 0 {
		return "", nil
	}
	sorted := slices.Collect(maps.Values(entries))
	id := pack.AddTree(sorted)
	f.parsed[id] = sorted
	return id, nil
}
