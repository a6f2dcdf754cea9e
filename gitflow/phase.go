package gitflow

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow/guard"
	"github.com/git-flowt/git-flowt/gitflow/pattern"
	"github.com/git-flowt/git-flowt/gitflow/policy"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
)

// projectsOf returns a ticket's own project, then the others that govern any of the paths.
func projectsOf(policies *policy.Tree, t *ticket.Ticket, paths []string) ([]*policy.Policy, error) {
	own, err := policies.At(t.Project)
	projects := []*policy.Policy{cmp.Or(own, policy.Default(""))}
	for _, path := range paths {
		nearest, err := policies.At(path)
		if err != nil {
			return nil, err
		}
		if nearest != nil && !slices.Contains(projects, nearest) {
			projects = append(projects, nearest)
		}
	}
	return projects, err
}

// planGates returns what keeps a ticket in plan, in any project that its boundary names.
func (f *Flow) planGates(t *ticket.Ticket) (Gates, error) {
	projects, err := projectsOf(f.policies, t, t.Boundary)
	for _, project := range projects {
		if gates := project.PlanGates(t); len(gates) > 0 && !t.Waives(guard.RulePhase, "") {
			return gates, err
		}
	}
	return nil, err
}

// dueChecks returns the checks of the ticket's project, and of each other one
// that it has changed, that apply to it.
func dueChecks(policies *policy.Tree, t *ticket.Ticket, w *work) ([]checkRun, error) {
	reach := t.Boundary
	if !w.glance {
		files, err := w.touched()
		if err != nil {
			return nil, err
		}
		reach = files.folders()
	}
	projects, err := projectsOf(policies, t, reach)
	var due []checkRun
	for _, project := range projects {
		for _, check := range project.Checks {
			applies, err := w.concerns(check.Paths)
			if err != nil {
				return nil, err
			}
			if !applies || t.Waives(checkRule+strings.ToLower(check.Name), "") {
				continue
			}
			if project != projects[0] {
				check.Name = cmp.Or(project.Dir, ".") + ": " + check.Name
			}
			due = append(due, checkRun{Check: check, dir: project.Dir})
		}
	}
	return due, err
}

// concerns reports whether the work may have touched any of the paths; no paths stand for all.
func (w *work) concerns(paths pattern.Set) (bool, error) {
	if len(paths) == 0 {
		return true, nil
	}
	files, err := w.touched()
	return files.partial || paths.MatchAny(files.paths()), err
}

// unproven returns the due checks that have not passed, as the policy now
// spells them, on the working tree.
func (f *Flow) unproven(t *ticket.Ticket, w *work) ([]checkRun, error) {
	due, err := dueChecks(f.policies, t, w)
	if err != nil || len(t.Evidence) == 0 {
		return due, err
	}
	snapshot, err := w.snapshot()
	return slices.DeleteFunc(due, func(check checkRun) bool {
		return slices.ContainsFunc(t.Evidence, func(e ticket.Evidence) bool {
			return e.Check == check.Name && e.Command == check.Run && e.Proves(snapshot.Tree)
		})
	}), err
}

// phase tells a held ticket's phase from its gates; no event sets it.
func (f *Flow) phase(t *ticket.Ticket, w *work) (ticket.Phase, error) {
	if t.Stage != ticket.Plan {
		return t.Stage, nil
	}
	if gates, err := f.planGates(t); err != nil || len(gates) > 0 {
		return ticket.Plan, err
	}
	verified := t.Verified != ""
	if f.here(t) && (verified || len(t.Evidence) > 0) {
		snapshot, err := w.snapshot()
		if err != nil {
			return "", err
		}
		missing, err := f.unproven(t, w)
		if err != nil {
			return "", err
		}
		proves := func(e ticket.Evidence) bool { return e.Proves(snapshot.Tree) }
		verified = len(missing) == 0 && failedExtra(t, snapshot.Tree) == nil &&
			(slices.ContainsFunc(t.Evidence, proves) || verified && t.Verified == snapshot.Tree)
	}
	if verified {
		return ticket.Verify, nil
	}
	return ticket.Execute, nil
}

// failedExtra returns a check from the command line that failed on this tree, or nil.
func failedExtra(t *ticket.Ticket, tree string) *ticket.Evidence {
	if i := slices.IndexFunc(t.Evidence, func(e ticket.Evidence) bool { return e.Extra && e.Tree == tree && e.ExitCode != 0 }); i >= 0 {
		return &t.Evidence[i]
	}
	return nil
}
