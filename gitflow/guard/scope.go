package guard

import (
	"fmt"
	"path"
	"slices"

	"github.com/git-flowt/git-flowt/gitflow/generated"
	"github.com/git-flowt/git-flowt/gitflow/git"
	"github.com/git-flowt/git-flowt/gitflow/pattern"
	"github.com/git-flowt/git-flowt/gitflow/policy"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
	"github.com/git-flowt/git-flowt/gitflow/usertext"
)

// StartHint is the command that gets anyone a ticket to work under.
const StartHint = `git flowt start "TITLE" --boundary PATH --contract "WHAT STAYS TRUE" --plan "WHAT YOU WILL DO"`

// scope applies the rules about who may change what: ticket, protected, phase
// and boundary. All but the last speak once for the whole change.
func (j *judgement) scope() error {
	files := slices.DeleteFunc(slices.Clone(j.files), func(file governed) bool {
		return j.Restored[file.Path] || file.policy.Exempt.Match(file.Path) || !j.Agent && IsSetUp(file.Path)
	})
	first := func(rule string, breaks func(governed) bool) (governed, bool) {
		i := slices.IndexFunc(files, func(file governed) bool { return breaks(file) && !j.waived(rule, file.Path) })
		if i < 0 {
			return governed{}, false
		}
		return files[i], true
	}

	if file, ok := first(RuleTicket, func(f governed) bool { return len(j.Tickets) == 0 && f.policy.RequireTicket.Binds(j.Agent) }); ok {
		message, hint, err := j.Facts.NoTicket()
		if err != nil {
			return err
		}
		j.add(Finding{Rule: RuleTicket, Path: file.Path, Message: message, Hint: hint})
	}
	if file, ok := first(RuleProtected, func(f governed) bool { return j.Moment != History && f.policy.Protects(j.Branch, j.Trunk) }); ok {
		hint := StartHint
		if len(j.Tickets) > 0 {
			hint = "git flowt start " + j.Tickets[0].Short
		}
		j.add(Finding{Rule: RuleProtected, Path: file.Path, Message: j.Branch + " is protected; work goes on a branch of its own", Hint: hint})
	}
	for _, t := range j.Tickets {
		if err := j.phase(t, files); err != nil {
			return err
		}
	}
	return j.boundary(files)
}

// phase holds a ticket to the gates of its own project, and of each that it changes.
func (j *judgement) phase(t *ticket.Ticket, files []governed) error {
	own, err := j.Policies.At(t.Project)
	if err != nil {
		return err
	}
	passed := map[*policy.Policy]bool{nil: true}
	for _, file := range files {
		// A commit that was made under an approval keeps it.
		if t.Waives(RulePhase, file.Path) || j.Moment == History && t.WasApprovedFor(file.Path) {
			continue
		}
		for _, project := range []*policy.Policy{own, file.policy} {
			if passed[project] {
				continue
			}
			if gates := project.PlanGates(t); len(gates) > 0 {
				j.add(Finding{
					Rule: RulePhase, Path: file.Path,
					Message: fmt.Sprintf("ticket %s is still in plan; %s", t.Short, gates[0].Message), Hint: gates[0].Hint,
				})
				return nil
			}
			passed[project] = true
		}
	}
	return nil
}

func (j *judgement) boundary(files []governed) error {
	// Of a ticket without a boundary, the phase rule has said all there is to say.
	bounded := slices.IndexFunc(j.Tickets, func(t *ticket.Ticket) bool { return len(t.Boundary) > 0 })
	if bounded < 0 || !j.wants(RuleBoundary) {
		return nil
	}
	t := j.Tickets[bounded]
	followed := map[string]bool{}
	for _, file := range files {
		if j.inside(file.Path) {
			continue
		}
		if leads := leadersOf(file); len(leads) > 0 {
			key := fmt.Sprint(leads)
			if _, known := followed[key]; !known {
				var err error
				if followed[key], err = j.anyInside(leads); err != nil {
					return err
				}
			}
			if followed[key] {
				continue
			}
		}
		j.add(Finding{
			Rule: RuleBoundary, Path: file.Path,
			Message: fmt.Sprintf("%s is outside the boundary of ticket %s (%s)", file.Path, t.Short, usertext.Some(t.Boundary)),
			Hint:    fmt.Sprintf("git flowt plan %s --add-boundary %s", t.Short, usertext.Quote(pattern.Typed(file.Path, j.Folder))),
		})
	}
	return nil
}

func (j *judgement) inside(name string) bool {
	return slices.ContainsFunc(j.Tickets, func(t *ticket.Ticket) bool { return pattern.Set(t.Boundary).Match(name) })
}

// leadersOf returns the files that a generated output or a lock file follows
// into the boundary. One lock file can serve the manifests of a whole workspace.
func leadersOf(file governed) pattern.Set {
	if rule := file.policy.GeneratorOf(file.Path); rule != nil {
		return rule.Sources
	}
	var manifests pattern.Set
	for _, name := range generated.ManifestsOf(file.Path) {
		manifests = append(manifests, path.Join(path.Dir(file.Path), "**", name))
	}
	return manifests
}

func (j *judgement) anyInside(set pattern.Set) (bool, error) {
	leads := func(name string) bool { return set.Match(name) && j.inside(name) }
	if slices.ContainsFunc(j.Files, func(file git.FileChange) bool { return leads(file.Path) }) {
		return true, nil
	}
	tracked, err := j.Facts.Tracked()
	return slices.ContainsFunc(tracked, leads), err
}
