package gitflow

import (
	"context"
	"slices"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/guard"
	"github.com/git-flowt/git-flowt/gitflow/policy"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
)

// New files a ticket. Fields are as the caller typed them: other tickets by any
// of their names, and paths relative to where the caller stands.
func (f *Flow) New(ctx context.Context, fields ticket.Fields) (*ticket.Ticket, error) {
	var id string
	err := f.write(ctx, func(w *writer) error {
		t, err := f.file(ctx, w, fields)
		if err == nil {
			id = t.ID
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return f.described(ctx, id)
}

func (f *Flow) file(ctx context.Context, w *writer, typed ticket.Fields) (*ticket.Ticket, error) {
	if typed.Title == nil {
		return nil, fault.Usage("a ticket needs a title")
	}
	project, err := f.Project()
	if err != nil {
		return nil, err
	}
	if project.Dir != "" {
		typed.Project = &project.Dir
	}
	blank := ticket.Blank("")
	blank.Project = project.Dir
	fields, err := f.understand(ctx, blank, typed, f.Repo.Prefix)
	if err != nil {
		return nil, err
	}
	return w.create(fields), nil
}

// Edit changes a ticket's fields, its contract among them.
func (f *Flow) Edit(ctx context.Context, name string, fields ticket.Fields) (*ticket.Ticket, error) {
	return f.change(ctx, name, func(w *writer, t *ticket.Ticket) error { return f.edit(ctx, w, t, fields, f.Repo.Prefix) })
}

// EditFromTop is Edit for paths that are relative to the top of the repository,
// as a ticket's own form shows them.
func (f *Flow) EditFromTop(ctx context.Context, name string, fields ticket.Fields) (*ticket.Ticket, error) {
	return f.change(ctx, name, func(w *writer, t *ticket.Ticket) error { return f.edit(ctx, w, t, fields, fromTop) })
}

func (f *Flow) edit(ctx context.Context, w *writer, t *ticket.Ticket, typed ticket.Fields, cwd string) error {
	fields, err := f.understand(ctx, t, typed, cwd)
	if err != nil {
		return err
	}
	// A person who states the kind or risk confirms it, even one that an agent chose.
	confirms := f.Agent == "" && (fields.Kind != nil && len(t.ShedKinds) > 0 || fields.Risk != nil && len(t.ShedRisks) > 0)
	if !fields.Changes(t) && !confirms {
		return nil
	}
	digest := t.ContractDigest()
	w.record(t, t.Edit(fields))
	if t.Finished() && t.ContractDigest() != digest {
		return alreadyClosed(t)
	}
	return nil
}

func alreadyClosed(t *ticket.Ticket) *fault.Error {
	return fault.Refuse("closed", "ticket %s is %s", t.Short, t.Stage).Try("git flowt reopen %s", t.Short)
}

// Comment adds a remark to a ticket.
func (f *Flow) Comment(ctx context.Context, name, text string) (*ticket.Ticket, error) {
	if err := ticket.RequireText("the comment", &text); err != nil {
		return nil, err
	}
	return f.change(ctx, name, func(w *writer, t *ticket.Ticket) error {
		if name == "" && (ticket.LooksLikeID(text) || ticket.LooksLikeKey(text)) {
			if meant, err := f.Resolve(ctx, text); err == nil {
				return fault.Usage("%s names a ticket; the comment's text is missing", text).Try(`git flowt comment %s "TEXT"`, meant.Short)
			}
		}
		w.record(t, &ticket.Event{Op: ticket.OpComment, Text: text})
		return nil
	})
}

// Approve records a person's approval of the contract as it now reads.
func (f *Flow) Approve(ctx context.Context, name string) (*ticket.Ticket, error) {
	if f.Agent != "" {
		return nil, fault.Refuse(policy.ApprovalGate, "only a person approves, and this is %s's shell", f.Agent).
			Try("ask the user to type: approve")
	}
	return f.change(ctx, name, func(w *writer, t *ticket.Ticket) error {
		if gate := policy.Incomplete(t); gate != nil {
			return gate
		}
		if !t.Approved {
			w.record(t, &ticket.Event{Op: ticket.OpApprove, Digest: t.ContractDigest()})
		}
		return nil
	})
}

const checkRule = "check:"

// Waive records an exception to a rule, or to check:NAME, on a ticket.
func (f *Flow) Waive(ctx context.Context, name string, waiver ticket.Waiver) (*ticket.Ticket, error) {
	if err := ticket.RequireText("the reason", &waiver.Reason); err != nil {
		return nil, fault.From(err).Try(`say why with --reason "TEXT"`)
	}
	target, err := f.resolveOrLastClosed(ctx, name)
	if err != nil {
		return nil, err
	}
	project, err := f.PolicyOf(target)
	if err != nil {
		return nil, err
	}
	// Whoever has a ticket to put the waiver on has no use for one of "ticket".
	rules := slices.DeleteFunc(slices.Clone(guard.Rules), func(rule string) bool { return rule == guard.RuleTicket })
	for _, check := range project.Checks {
		rules = append(rules, checkRule+strings.ToLower(check.Name))
	}
	if err := ticket.Choose("rule", &waiver.Rule, rules); err != nil {
		return nil, err
	}
	if strings.HasPrefix(waiver.Rule, checkRule) && len(waiver.Paths) > 0 {
		return nil, fault.Usage("a check is waived as a whole, not for paths")
	}
	if f.Agent != "" && waiver.Rule != guard.RuleTogether {
		return nil, fault.Refuse("waive", "an agent can waive only the together rule").
			Try("ask the user to run this command in their own terminal")
	}
	if waiver.Paths, err = f.anchor(waiver.Paths, target.Project, f.Repo.Prefix); err != nil {
		return nil, err
	}
	return f.change(ctx, target.ID, func(w *writer, t *ticket.Ticket) error {
		w.record(t, &ticket.Event{Op: ticket.OpWaive, Waiver: &waiver})
		return nil
	})
}
