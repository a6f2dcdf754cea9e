package gitflow

import (
	"cmp"
	"context"

	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/policy"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
)

// ReviewRequest is a role's verdict on a ticket.
type ReviewRequest struct {
	Ticket  string
	Role    string
	Verdict ticket.Verdict
	Note    string
	Model   string // the one that reviewed, if a model did
}

// Review records a verdict on the plan or, once there is any, on the work. It
// holds until that content changes, and it ends the role's requests for a review.
func (f *Flow) Review(ctx context.Context, r ReviewRequest) (*ticket.Ticket, error) {
	if r.Verdict == "" {
		return nil, fault.Usage("--verdict is missing").Try("add --verdict pass, or --verdict revise")
	}
	if err := cmp.Or(cleanRole("--role", &r.Role), ticket.Choose("verdict", &r.Verdict, ticket.Verdicts),
		ticket.CleanText("the note", &r.Note), ticket.CleanText("the model", &r.Model)); err != nil {
		return nil, err
	}
	// Commits made without hooks are part of the work too.
	if err := f.Pair(ctx, nil); err != nil {
		return nil, err
	}
	if active, _ := f.Active(ctx); active != nil { // what follows reports a failure
		if _, err := f.withoutAbandoned(ctx, active); err != nil {
			return nil, err
		}
	}
	return f.changeFor(ctx, r.Ticket, r.Role, func(w *writer, t *ticket.Ticket, project *policy.Policy) (err error) {
		if gate := policy.Incomplete(t); gate != nil && r.Verdict == ticket.Pass && f.requireWorkable(t) != nil {
			return gate
		}
		review := ticket.Review{Role: r.Role, Verdict: r.Verdict, Note: r.Note, Model: r.Model}
		if review.Of, review.Digest, err = f.underReview(ctx, project, t, r.Role); err != nil {
			return err
		}
		w.record(t, &ticket.Event{Op: ticket.OpReview, Review: &review})
		w.answer(t, t.OpenHandoffs(r.Role, ticket.AskReview), "")
		return nil
	})
}

// underReview says what a role would be reviewing now, and gives its digest.
func (f *Flow) underReview(ctx context.Context, project *policy.Policy, t *ticket.Ticket, name string) (ticket.Subject, string, error) {
	if f.requireWorkable(t) != nil {
		return ticket.OfPlan, t.ContractDigest(), nil
	}
	files, err := f.workOn(ctx, t).touched()
	switch {
	case err != nil:
		return "", "", err
	case files.partial:
		return "", "", fault.Refuse("commit", "this clone lacks commits of ticket %s, so its work cannot be reviewed here", t.Short).
			Try("git fetch, once its holder has pushed")
	case len(t.Commits) == 0 && len(files.blobs) == 0:
		return ticket.OfPlan, t.ContractDigest(), nil
	}
	roles, err := f.Roles(project)
	return ticket.OfWork, workDigest(roles, name, files), err
}
