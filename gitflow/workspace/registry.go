// Package workspace keeps the user's registry of repositories.
package workspace

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/google/renameio/v2/maybe"
	"github.com/rogpeppe/go-internal/lockedfile"
	"golang.org/x/text/unicode/norm"

	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/git"
	"github.com/git-flowt/git-flowt/gitflow/usertext"
)

const maxSize = 1 << 20

// Workspace is a repository that the user has named.
type Workspace struct {
	Name    string   `json:"name"`
	Path    string   `json:"path"`
	Aliases []string `json:"aliases"`
}

// Registry is the user's workspaces.
type Registry []Workspace

// File returns where the registry is kept.
func File() (string, error) {
	dir, err := os.UserConfigDir()
	return filepath.Join(dir, "git-flowt", "workspaces.json"), err
}

// Load reads the registry, which is empty until something is added.
func Load() (Registry, error) {
	name, err := File()
	if err != nil {
		return nil, err
	}
	file, err := os.Open(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := usertext.Read(file, name, maxSize)
	if err != nil || strings.TrimSpace(text) == "" {
		return nil, err
	}
	var r Registry
	if err = json.Unmarshal([]byte(text), &r); err == nil && slices.ContainsFunc(r, Workspace.incomplete) {
		err = errors.New("each workspace needs a name and an absolute path")
	}
	if err != nil {
		return nil, fault.New("bad-registry", "%s: %v", name, err).Try("mend or delete that file")
	}
	return r, nil
}

func (w Workspace) incomplete() bool { return w.Name == "" || !filepath.IsAbs(w.Path) }

// Update changes the registry, one writer at a time and atomically.
func Update(change func(*Registry) error) error {
	name, err := File()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	unlock, err := lockedfile.MutexAt(name + ".lock").Lock()
	if err != nil {
		return err
	}
	defer unlock()
	r, err := Load()
	if err != nil {
		return err
	}
	if err := change(&r); err != nil {
		return err
	}
	slices.SortStableFunc(r, func(a, b Workspace) int { return cmp.Compare(fold(a.Name), fold(b.Name)) })
	text, _ := json.MarshalIndent(append(Registry{}, r...), "", "  ") // it is all strings
	if target, err := filepath.EvalSymlinks(name); err == nil {
		name = target
	}
	return maybe.WriteFile(name, append(text, '\n'), 0o600)
}

// fold leaves out of a name its case and separators.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || strings.ContainsRune("-_./", r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFC.String(name))
}

func (w Workspace) names() []string { return append([]string{w.Name}, w.Aliases...) }

func (w Workspace) answersTo(name string) bool {
	return slices.ContainsFunc(w.names(), func(own string) bool { return fold(own) == fold(name) })
}

// Find returns the one workspace with a name or alias.
func (r Registry) Find(name string) (Workspace, error) {
	var found Workspace
	var paths, names []string
	for _, w := range r {
		if names = append(names, w.names()...); w.answersTo(name) {
			found, paths = w, append(paths, w.Path)
		}
	}
	switch len(paths) {
	case 1:
		return found, nil
	case 0:
		missing := fault.New("not-found", "no workspace is named %.80q", name).Try("git flowt workspace list")
		if nearest := usertext.Nearest(name, names); nearest != "" {
			missing = missing.Try("did you mean %s? See: %s", nearest, missing.Hint)
		}
		return found, missing
	}
	return found, fault.New("ambiguous", "%q names several workspaces: %s", name, usertext.Some(paths)).
		Try("git flowt workspace remove %s", usertext.Quote(paths[1]))
}

func (r Registry) at(path string) int {
	return slices.IndexFunc(r, func(w Workspace) bool { return w.Path == path })
}

// Add registers a repository, by default under its folder's name. One that is
// there already takes the new name, if given one, and gains the aliases.
func (r *Registry) Add(w Workspace) (Workspace, error) {
	others := slices.Clone(*r)
	merged := Workspace{Name: filepath.Base(w.Path), Path: w.Path}
	if i := r.at(w.Path); i >= 0 {
		merged, others = (*r)[i], slices.Delete(others, i, i+1)
	}
	merged.Name, merged.Aliases = cmp.Or(w.Name, merged.Name), append([]string{}, merged.Aliases...)
	for _, alias := range w.Aliases {
		if !slices.Contains(merged.Aliases, alias) {
			merged.Aliases = append(merged.Aliases, alias)
		}
	}
	for _, name := range merged.names() {
		if fold(name) == "" || usertext.Line(name) != name {
			return w, fault.Usage("%.80q cannot name a workspace", name).Try("use letters or digits, on one line")
		}
		if i := slices.IndexFunc(others, func(other Workspace) bool { return other.answersTo(name) }); i >= 0 {
			return w, fault.New("ambiguous", "%q would be ambiguous: it already names the workspace at %s", name, others[i].Path).
				Try("choose another with --name, or: git flowt workspace remove %s", usertext.Quote(others[i].Name))
		}
	}
	*r = slices.Concat(others, Registry{merged})
	return merged, nil
}

// Remove forgets the workspace with a name, an alias or a path.
func (r *Registry) Remove(name string) (Workspace, error) {
	find := r.Find
	if first, _, _ := strings.Cut(filepath.ToSlash(name), "/"); filepath.IsAbs(name) || first == "." || first == ".." {
		find = r.findAt
	}
	w, err := find(name)
	if err == nil {
		*r = slices.DeleteFunc(*r, func(other Workspace) bool { return other.Path == w.Path })
	}
	return w, err
}

// findAt returns the workspace in a folder, which may have vanished.
func (r Registry) findAt(dir string) (Workspace, error) {
	path, err := filepath.Abs(dir)
	if err != nil {
		return Workspace{}, err
	}
	resolved, _ := filepath.EvalSymlinks(path)
	if i := max(r.at(path), r.at(resolved)); i >= 0 {
		return r[i], nil
	}
	return Workspace{}, fault.New("not-found", "no workspace is at %s", path).Try("git flowt workspace list")
}

// Check fails for a workspace that has vanished. Left to itself, git would go
// on to any repository above the folder.
func (w Workspace) Check() error {
	if _, err := os.Stat(filepath.Join(w.Path, ".git")); err != nil {
		return fault.New("vanished", "workspace %s has vanished: there is no repository at %s", w.Name, w.Path).
			Try("git flowt workspace remove %s", usertext.Quote(w.Name))
	}
	return nil
}

// PathOf returns the folder under which a repository is registered: its main
// working tree, where it has one.
func PathOf(repo *git.Repo) string {
	if filepath.Base(repo.CommonDir) == ".git" {
		return repo.Home()
	}
	return repo.Root
}

// NameOf returns what to call a repository, whether or not it is registered.
func (r Registry) NameOf(repo *git.Repo) string {
	if i := r.at(PathOf(repo)); i >= 0 {
		return r[i].Name
	}
	return filepath.Base(repo.Home())
}
