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

// markStale finds the reviews that no longer stand. The work is judged only
// while it is under way, and where this clone has all of it.
func (f *Flow) markStale(t *ticket.Ticket, w *work) error {
	var roles []policy.Role
	files := touched{partial: true}
	if !t.Finished() && len(workReviews(t)) > 0 {
		project, err := f.PolicyOf(t)
		if err != nil {
			return err
		}
		if roles, err = f.Roles(project); err != nil {
			return err
		}
		if files, err = w.touched(); err != nil {
			return err
		}
	}
	t.Stale = slices.DeleteFunc(slices.Clone(t.Reviews), func(r ticket.Review) bool {
		return r.Of == ticket.OfWork && files.partial || stands(r, t, roles, files)
	})
	return nil
}

func workReviews(t *ticket.Ticket) []ticket.Review {
	return slices.DeleteFunc(slices.Clone(t.Reviews), func(r ticket.Review) bool { return r.Of != ticket.OfWork })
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
