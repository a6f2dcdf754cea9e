package module

import (
	"cmp"
	"embed"
	"fmt"
	"slices"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/policy"
)

//go:embed bundles
var builtInFiles embed.FS

// Set is the modules of a repository, by name.
type Set []*Module

func (s Set) find(name string) *Module {
	if i := slices.IndexFunc(s, func(m *Module) bool { return strings.EqualFold(m.Name, name) }); i >= 0 {
		return s[i]
	}
	return nil
}

// Roles returns the given roles followed by the modules' others. So a policy
// redefines a module's role by naming it.
func (s Set) Roles(roles []policy.Role) []policy.Role {
	roles = slices.Clip(roles)
	for _, m := range s {
		for _, role := range m.Roles {
			if !slices.ContainsFunc(roles, func(r policy.Role) bool { return r.Name == role.Name }) {
				roles = append(roles, role)
			}
		}
	}
	return roles
}

// Lacks says what the set is short of to meet some requirements, or "".
func (s Set) Lacks(requires Requirements) string {
	var lacking []string
	for _, name := range requires.names() {
		found := "it is not installed"
		if m := s.find(name); m != nil {
			if inside, _ := within(requires[name], m.Version); inside {
				continue
			}
			found = m.Version + " is installed"
		}
		lacking = append(lacking, fmt.Sprintf("requires module %s %s, but %s", name, requires[name], found))
	}
	return strings.Join(lacking, "; ")
}

// Require refuses, in the name of a module or bundle, what the set lacks.
func (s Set) Require(who string, requires Requirements) error {
	if lacking := s.Lacks(requires); lacking != "" {
		return fault.Refuse(Unmet, "%s %s", who, lacking).Try("git flowt module add PATH|GIT-URL")
	}
	return nil
}

// admit checks that a module can join the others, which it is not among.
func (s Set) admit(m *Module) error {
	all := append(slices.Clip(s), m)
	err := refuseCycle([]string{m.Name}, "requires", func(name string) []string {
		if required := all.find(name); required != nil {
			return required.Requires.names()
		}
		return nil
	})
	if err := cmp.Or(err, s.Require(m.Name, m.Requires)); err != nil {
		return err
	}
	for _, other := range s {
		for name, versions := range other.Requires {
			if strings.EqualFold(name, m.Name) && all.Lacks(Requirements{name: versions}) != "" {
				return fault.Refuse(Unmet, "%s requires module %s %s, and this is %s", other.Name, name, versions, m.Version).
					Try("add a version in that range, or first: git flowt module remove %s", other.Name)
			}
		}
		theirs := other.brings()
		for _, thing := range m.brings() {
			if slices.Contains(theirs, thing) {
				return fault.Refuse("conflict", "modules %s and %s both bring the %s", other.Name, m.Name, thing).
					Try("rename it in one, or: git flowt module remove %s", other.Name)
			}
		}
	}
	return nil
}

func (m *Module) brings() (things []string) {
	for _, role := range m.Roles {
		things = append(things, "role "+role.Name)
	}
	for _, name := range m.Skills() {
		things = append(things, "skill "+strings.ToLower(name))
	}
	for _, name := range m.BundleNames() {
		things = append(things, "bundle "+strings.ToLower(name))
	}
	return things
}

// refuseCycle follows next from each of the names, and fails with the first
// path that comes back to itself.
func refuseCycle(names []string, verb string, next func(string) []string) error {
	var trail []string
	entered, left := map[string]bool{}, map[string]bool{}
	var visit func(names []string) error
	visit = func(names []string) error {
		for _, name := range names {
			if name = strings.ToLower(name); left[name] {
				continue
			}
			trail = append(trail, name)
			if entered[name] {
				around := trail[slices.Index(trail, name)+1:]
				return fault.Refuse("cycle", "there is a cycle: %s %s %s", name, verb, strings.Join(around, ", which "+verb+" ")).
					Try("take out one of those links")
			}
			entered[name] = true
			if err := visit(next(name)); err != nil {
				return err
			}
			left[name], trail = true, trail[:len(trail)-1]
		}
		return nil
	}
	return visit(names)
}

// withBuiltIn puts what ships in the binary last, so a module can replace it.
func (s Set) withBuiltIn() Set { return append(slices.Clip(s), &Module{files: builtInFiles}) }

// Bundle returns the bundle with the given name.
func (s Set) Bundle(name string) (*Bundle, error) {
	for _, m := range s.withBuiltIn() {
		for _, have := range m.BundleNames() {
			if strings.EqualFold(have, name) {
				return m.bundle(have)
			}
		}
	}
	return nil, fault.New(NotFound, "no bundle is named %.80q", name).Try("git flowt bundle list")
}

// Bundles returns every bundle, each name once.
func (s Set) Bundles() ([]*Bundle, error) {
	var bundles []*Bundle
	for _, m := range s.withBuiltIn() {
		for _, name := range m.BundleNames() {
			bundle, err := m.bundle(name)
			if err != nil {
				return nil, err
			}
			if !slices.ContainsFunc(bundles, func(b *Bundle) bool { return b.Name == bundle.Name }) {
				bundles = append(bundles, bundle)
			}
		}
	}
	return bundles, nil
}
