package gitflow

import (
	"context"
	"slices"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/policy"
	"github.com/git-flowt/git-flowt/gitflow/route"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
	"github.com/git-flowt/git-flowt/gitflow/usertext"
)

// Roles returns the roles of a project in the policy's order, then those that modules bring.
func (f *Flow) Roles(project *policy.Policy) ([]policy.Role, error) {
	modules, err := f.Shelf().Load()
	return modules.Roles(project.Roles), err
}

// Route ranks the project's roles for work that a text describes, or that
// touches some paths, as typed.
func (f *Flow) Route(_ context.Context, text string, typed []string) ([]route.Match, error) {
	if err := ticket.CleanText("the text", &text); err != nil {
		return nil, err
	}
	if text == "" && len(typed) == 0 {
		return nil, fault.Usage("say what the work is, or name a path").Try(`git flowt route "TEXT" --path PATH`)
	}
	project, err := f.Project()
	if err != nil {
		return nil, err
	}
	paths, err := f.anchor(typed, project.Dir, f.Repo.Prefix)
	if err != nil {
		return nil, err
	}
	for _, word := range route.PathsIn(text) {
		// What only looks like a path is no mistake of the caller's.
		if path, err := f.anchor([]string{word}, project.Dir, f.Repo.Prefix); err == nil {
			paths = append(paths, path...)
		}
	}
	roles, err := f.Roles(project)
	if err == nil && len(roles) == 0 {
		f.Warn("this project has no roles; add a [[role]] to " + project.File())
	}
	slices.Sort(paths)
	return route.Rank(roles, text, slices.Compact(paths)), err
}

// cleanRole puts the name of a role, given with a flag, as it is stored.
func cleanRole(flag string, name *string) error {
	if *name = strings.ToLower(strings.TrimSpace(*name)); *name == "" {
		return fault.Usage("%s is missing", flag).Try("add %s ROLE", flag)
	}
	return (&ticket.Fields{Role: name}).Clean()
}

// refuseUnknownRole keeps a misspelt name from counting as one more reviewer,
// or from getting an inbox that nobody reads. A project without roles takes any.
func (f *Flow) refuseUnknownRole(project *policy.Policy, name string) error {
	roles, err := f.Roles(project)
	var known []string
	for _, role := range roles {
		known = append(known, role.Name)
		for _, partner := range role.Partners {
			known = append(known, strings.ToLower(partner))
		}
	}
	if len(known) == 0 || slices.Contains(known, name) {
		return err
	}
	unknown := fault.New("unknown-role", "this project has no role named %.80q", name)
	if nearest := usertext.Nearest(name, known); nearest != "" {
		return unknown.Try("did you mean %s?", nearest)
	}
	slices.Sort(known)
	return unknown.Try("add a [[role]] to %s, or use one of: %s", project.File(), strings.Join(slices.Compact(known), ", "))
}
