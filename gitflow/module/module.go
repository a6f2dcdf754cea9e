// Package module reads and keeps modules: folders that bring a team's roles,
// skills and bundles. They are data, and nothing in them is ever run.
package module

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/mod/semver"

	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/policy"
	"github.com/git-flowt/git-flowt/gitflow/usertext"
)

// Codes of the errors about modules and bundles.
const (
	Malformed = "bad-module"
	Unmet     = "requires"
	NotFound  = "not-found"
)

const manifestFile = "module.toml"

// Module is what a module.toml says.
type Module struct {
	Name        string        `toml:"name"`
	Version     string        `toml:"version"`
	Layer       Layer         `toml:"layer"`
	Description string        `toml:"description"`
	Requires    Requirements  `toml:"requires"`
	Roles       []policy.Role `toml:"role"`

	files fs.FS
	dir   string // what errors call the folder
}

// Layer is a module's place among the others, by name or by number.
type Layer string

// UnmarshalText takes a number as well as a string.
func (l *Layer) UnmarshalText(text []byte) error {
	*l = Layer(text)
	return nil
}

// Requirements maps the names of modules to ranges of their versions.
type Requirements map[string]string

// open reads the manifest of the module in a folder.
func open(files fs.FS, dir string) (*Module, error) {
	m := &Module{files: files, dir: dir}
	text, err := decode(m, manifestFile, m)
	if err != nil {
		return nil, err
	}
	m.Name = strings.ToLower(m.Name)
	var versionErr error
	if !semver.IsValid(tagged(m.Version)) {
		versionErr = malformed("version %q is not like 1.2.0", m.Version)
	}
	if err := cmp.Or(CheckName("name", m.Name), versionErr, m.Requires.check()); err != nil {
		return nil, m.blame(manifestFile, err)
	}
	return m, asMalformed(policy.CleanRoles(path.Join(dir, manifestFile), "", text, m.Roles))
}

// decode reads one of a module's TOML files and returns its text.
func decode[T any](m *Module, name string, into *T) (string, error) {
	file, err := m.files.Open(name)
	if errors.Is(err, fs.ErrNotExist) {
		return "", malformed("%s has no %s", m.dir, name).Try("see: git flowt docs teams")
	} else if err != nil {
		return "", m.blame(name, err)
	}
	defer file.Close()
	name = path.Join(m.dir, name)
	text, err := usertext.Read(file, name, policy.MaxSize)
	if err == nil {
		err = policy.Decode(name, text, into)
	}
	return text, asMalformed(err)
}

func malformed(format string, args ...any) *fault.Error { return fault.New(Malformed, format, args...) }

func asMalformed(err error) error {
	if err == nil {
		return nil
	}
	cause := fault.From(err)
	return malformed("%s", cause.Message).Try("%s", cause.Hint)
}

// blame puts an error down to one of the module's files.
func (m *Module) blame(name string, err error) error {
	name = path.Join(m.dir, name)
	return malformed("%s: %v", name, err).Try("mend %s", name)
}

// CheckName refuses what could not stand as one word in a path, a key and a label.
func CheckName(what, name string) error {
	const longest = 100
	plain := func(r rune) bool { return unicode.In(r, unicode.L, unicode.N, unicode.M) }
	switch {
	case name == "":
		return fault.Usage("the %s is missing", what)
	case len(name) > longest, strings.IndexFunc(name, plain) != 0,
		strings.ContainsFunc(name, func(r rune) bool { return !plain(r) && !strings.ContainsRune("-_.", r) }):
		return fault.Usage(`the %s %.100q must be a short word of letters and digits, with "-", "_" or "." after the first`, what, name)
	}
	return nil
}

func (r Requirements) names() []string { return slices.Sorted(maps.Keys(r)) }

func (r Requirements) check() error {
	for _, name := range r.names() {
		if _, valid := within(r[name], "0"); !valid {
			return malformed(`%s is required at %q, which is no range like "^1.2" or ">=1.0, <3"`, name, r[name])
		}
	}
	return nil
}

// Skills returns the names of the skills that the module brings.
func (m *Module) Skills() []string {
	files, _ := fs.Glob(m.files, "skills/*/SKILL.md") // the pattern is sound
	for i, file := range files {
		files[i] = path.Base(path.Dir(file))
	}
	return files
}

// BundleNames returns the names of the bundles that the module brings.
func (m *Module) BundleNames() []string {
	files, _ := fs.Glob(m.files, bundleFile("[^.]*")) // the pattern is sound
	for i, file := range files {
		files[i] = strings.TrimSuffix(path.Base(file), ".toml")
	}
	return files
}
