package gitflow

import (
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/xrash/smetrics"

	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/policy"
	"github.com/git-flowt/git-flowt/gitflow/route"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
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

// refuseMisspeltRole keeps a slip of one letter from counting as one more
// reviewer, or from getting an inbox that nobody reads. A role need not be
// declared, and short or numbered names are often that close on purpose.
func (f *Flow) refuseMisspeltRole(project *policy.Policy, name string) error {
	const shortest = 5
	roles, err := f.Roles(project)
	var known []string
	for _, role := range roles {
		known = append(known, role.Name)
		for _, partner := range role.Partners {
			known = append(known, strings.ToLower(partner))
		}
	}
	if slices.Contains(known, name) || utf8.RuneCountInString(name) < shortest || strings.ContainsFunc(name, unicode.IsDigit) {
		return err
	}
	for _, meant := range known {
		if smetrics.WagnerFischer(name, meant, 1, 1, 1) == 1 {
			return fault.New("unknown-role", "this project has no role named %.80q", name).
				Try("did you mean %s? If not, add a [[role]] to %s", meant, project.File())
		}
	}
	return err
}

// changeFor is change for a review by a role or a handoff to one.
func (f *Flow) changeFor(ctx context.Context, name, role string, decide func(*writer, *ticket.Ticket, *policy.Policy) error) (*ticket.Ticket, error) {
	target, err := f.resolveAsTeammate(ctx, name)
	if err != nil {
		return nil, err
	}
	return f.change(ctx, target.ID, func(w *writer, t *ticket.Ticket) error {
		if t.Finished() {
			return alreadyClosed(t)
		}
		project, err := f.PolicyOf(t)
		if err == nil && !strings.EqualFold(t.Role, role) {
			err = f.refuseMisspeltRole(project, role)
		}
		if err != nil {
			return err
		}
		return decide(w, t, project)
	})
}

// resolveAsTeammate is Resolve for those who need not hold the ticket. Without
// a name, the ticket of the branch that they have checked out will do.
func (f *Flow) resolveAsTeammate(ctx context.Context, name string) (*ticket.Ticket, error) {
	t, idle := f.Resolve(ctx, name)
	if !fault.Is(idle, NoActive) {
		return t, idle
	}
	trunk, err := f.Trunk(ctx)
	if err == nil && f.Repo.Branch != "" && f.Repo.Branch != trunk.Branch {
		t, err = f.first(ctx, Query{Branch: f.Repo.Branch, Unfinished: true, Order: LastClaimed})
	}
	if t == nil && err == nil {
		t, err = f.LastClosed(ctx)
	}
	if t == nil && err == nil {
		err = fault.From(idle).Try("name the ticket; see: git flowt inbox, or: git flowt list")
	}
	return t, err
}
