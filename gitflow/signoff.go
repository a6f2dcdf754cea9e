package gitflow

import (
	"fmt"
	"slices"

	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/policy"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
	"github.com/git-flowt/git-flowt/gitflow/usertext"
)

// stands reports whether what a review looked at is unchanged.
func stands(review ticket.Review, t *ticket.Ticket, roles []policy.Role, files touched) bool {
	if review.Of == ticket.OfPlan {
		return review.Digest == t.ContractDigest()
	}
	return review.Digest == workDigest(roles, review.Role, files)
}

func workReviews(t *ticket.Ticket) []ticket.Review {
	return slices.DeleteFunc(slices.Clone(t.Reviews), func(r ticket.Review) bool { return r.Of != ticket.OfWork })
}

// staleSignOffs lists the reviews of work that has changed since.
func (f *Flow) staleSignOffs(t *ticket.Ticket, w *work) ([]ticket.Review, error) {
	reviews := workReviews(t)
	if len(reviews) == 0 {
		return nil, nil
	}
	project, err := f.PolicyOf(t)
	if err != nil {
		return nil, err
	}
	roles, err := f.Roles(project)
	if err != nil {
		return nil, err
	}
	files, err := w.touched()
	return slices.DeleteFunc(reviews, func(r ticket.Review) bool { return stands(r, t, roles, files) }), err
}

// signOffGates lists the reviews of the work that are owed, in the policy's
// order, and those that sent it back.
func signOffGates(roles []policy.Role, t *ticket.Ticket, files touched) Gates {
	roles = slices.Clone(roles)
	for _, review := range t.Reviews {
		if !slices.ContainsFunc(roles, func(r policy.Role) bool { return r.Name == review.Role }) {
			roles = append(roles, policy.Role{Name: review.Role})
		}
	}
	var gates Gates
	for _, role := range roles {
		review := t.ReviewBy(role.Name, ticket.OfWork)
		current := review != nil && stands(*review, t, roles, files)
		var why string
		hint := fmt.Sprintf("git flowt review %s --role %s --verdict pass", t.Short, usertext.Quote(role.Name))
		switch {
		case current && review.Verdict == ticket.Revise:
			why, hint = policy.SentBack(*review), "change what it asks for, then: "+hint
		case current || !role.Reviews.MatchAny(files.paths()):
			continue
		case review != nil:
			why = fmt.Sprintf("%s must sign off again: what it reviewed has changed", role.Name)
		default:
			why = role.Name + " has not signed off"
		}
		gates.add(fault.Refuse("review", "%s", why).Try("%s", hint))
	}
	return gates
}

// workDigest stands for what a role reviews: the changed files that the policy
// gives it or, if there are none, the whole change.
func workDigest(roles []policy.Role, name string, files touched) string {
	paths := files.paths()
	if i := slices.IndexFunc(roles, func(r policy.Role) bool { return r.Name == name }); i >= 0 && roles[i].Reviews.MatchAny(paths) {
		paths = slices.DeleteFunc(paths, func(path string) bool { return !roles[i].Reviews.Match(path) })
	}
	for i, path := range paths {
		paths[i] = files.blobs[path] + " " + path
	}
	return ticket.Digest(paths...)
}
