package module

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/usertext"
)

// Dir is where a repository keeps its modules, from its top.
const Dir = ".flowt/modules"

// maxSize is the limit, in bytes, on all of a module's files together.
const maxSize = 16 << 20

// Shelf is the modules of the working tree whose top it names.
type Shelf string

// confined is a folder that no symbolic link leads out of. Unlike an os.Root it
// holds nothing open.
type confined string

func (c confined) Open(name string) (fs.File, error) { return os.OpenInRoot(string(c), name) }

// Load reads every module's manifest.
func (s Shelf) Load() (Set, error) { return s.loadWithout("") }

// loadWithout leaves one module unread, so a broken one can be replaced or removed.
func (s Shelf) loadWithout(name string) (Set, error) {
	entries, err := fs.ReadDir(confined(s), Dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var set Set
	for _, entry := range entries {
		if entry.Type().IsRegular() || hidden(entry) || entry.Name() == name {
			continue
		}
		m, err := s.open(entry.Name())
		if err != nil {
			return nil, err
		}
		set = append(set, m)
	}
	return set, err
}

func (s Shelf) open(name string) (*Module, error) {
	dir := path.Join(Dir, name)
	files, err := fs.Sub(confined(s), dir)
	if err != nil {
		return nil, err
	}
	m, err := open(files, dir)
	if err == nil && m.Name != name {
		err = m.blame(manifestFile, malformed("the name %q is not that of the folder", m.Name))
	}
	return m, err
}

func hidden(entry fs.DirEntry) bool { return strings.HasPrefix(entry.Name(), ".") }

// Vet checks what this package does not read, in a tree that holds only the module.
type Vet func(root string) error

// Add copies in the module that lies in the folder from, in place of any with
// its name. Errors call that folder source. It checks everything before it writes.
func (s Shelf) Add(from, source string, vet Vet) (*Module, error) {
	m, err := open(confined(from), source)
	if err != nil {
		return nil, err
	}
	files, err := m.read()
	if err != nil {
		return nil, err
	}
	others, err := s.loadWithout(m.Name)
	if err != nil {
		return nil, err
	}
	_, err = Set{m}.Bundles()
	if err := cmp.Or(err, m.try(files, vet), others.admit(m)); err != nil {
		return nil, err
	}
	if err := s.put(m.Name, files); err != nil {
		return nil, err
	}
	return s.open(m.Name)
}

// try puts the module in a scratch tree for vet to judge.
func (m *Module) try(files []file, vet Vet) error {
	scratch, err := os.MkdirTemp("", "flowt-module-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	if err := Shelf(scratch).put(m.Name, files); err != nil {
		return err
	}
	if err := vet(scratch); err != nil {
		cause := fault.From(err)
		return malformed("%s", strings.Replace(cause.Message, path.Join(Dir, m.Name), m.dir, 1)).Try("%s", cause.Hint)
	}
	return nil
}

type file struct {
	name    string
	mode    fs.FileMode
	content []byte
}

// read returns the module's files. Hidden ones stay behind: a .git, a
// .gitattributes or a .flowt.toml would steer the repository that took them in.
func (m *Module) read() ([]file, error) {
	var files []file
	var size int64
	err := fs.WalkDir(m.files, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".":
			return err
		case hidden(entry) && entry.IsDir():
			return fs.SkipDir
		case hidden(entry) || entry.IsDir():
			return nil
		case !entry.Type().IsRegular():
			return m.blame(name, malformed("it is a link or a device, and a module holds only files of its own"))
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		if size += info.Size(); size > maxSize {
			return usertext.TooLarge("the module "+m.Name, maxSize)
		}
		content, err := fs.ReadFile(m.files, name)
		files = append(files, file{name, 0o666 | info.Mode()&0o111, content})
		return err
	})
	return files, err
}

// put writes a module beside its place and then moves it there, so that a
// failure leaves the earlier version whole.
func (s Shelf) put(name string, files []file) error {
	root, err := os.OpenRoot(string(s))
	if err != nil {
		return err
	}
	defer root.Close()
	place, aside := path.Join(Dir, name), path.Join(Dir, "."+name+"-"+rand.Text())
	defer root.RemoveAll(aside) //nolint:errcheck // What stays is hidden, and never read.
	for _, f := range files {
		to := path.Join(aside, "new", f.name)
		if err := cmp.Or(root.MkdirAll(path.Dir(to), 0o777), root.WriteFile(to, f.content, f.mode)); err != nil {
			return err
		}
	}
	if err := root.Rename(place, aside+"/old"); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err = root.Rename(aside+"/new", place); err != nil {
		_ = root.Rename(aside+"/old", place) // if there was one
	}
	return err
}

// Remove deletes a module that no other requires.
func (s Shelf) Remove(name string) error {
	name = strings.ToLower(name)
	root, err := os.OpenRoot(string(s))
	if err != nil {
		return err
	}
	defer root.Close()
	if _, err := root.Lstat(path.Join(Dir, name)); err != nil || CheckName("name", name) != nil {
		return fault.New(NotFound, "no module is named %.80q", name).Try("git flowt module list")
	}
	others, err := s.loadWithout(name)
	if err != nil {
		return err
	}
	for _, other := range others {
		if slices.ContainsFunc(other.Requires.names(), func(required string) bool { return strings.EqualFold(required, name) }) {
			return fault.Refuse(Unmet, "%s requires module %s", other.Name, name).Try("git flowt module remove %s", other.Name)
		}
	}
	if err := root.RemoveAll(path.Join(Dir, name)); err != nil {
		return err
	}
	_, _ = root.Remove(Dir), root.Remove(path.Dir(Dir)) // they go only if they are empty
	return nil
}
