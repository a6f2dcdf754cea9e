package guard

import (
	"fmt"
	"slices"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow/git"
	"github.com/git-flowt/git-flowt/gitflow/pattern"
	"github.com/git-flowt/git-flowt/gitflow/policy"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
	"github.com/git-flowt/git-flowt/gitflow/usertext"
)

// together warns at a commit, since the rest may come in the next one, and
// refuses in the history of a ticket that was closed as done.
func (j *judgement) together() error {
	var projects []*policy.Policy
	for _, file := range j.files {
		concerns := func(rule policy.Together) bool { return rule.Paths.Match(file.Path) }
		if !slices.Contains(projects, file.policy) && slices.ContainsFunc(file.policy.Together, concerns) {
			projects = append(projects, file.policy)
		}
	}
	for _, t := range j.Tickets {
		if len(projects) == 0 || j.Moment == Edit || j.Moment == History && t.Resolution != ticket.Done {
			continue
		}
		touched, err := j.Facts.Touched(t)
		if err != nil {
			return err
		}
		for _, project := range projects {
			for _, finding := range Together(project, t, slices.Concat(touched, git.Paths(j.Files...))) {
				finding.Warning = j.Moment == Commit
				j.add(finding)
			}
		}
	}
	return nil
}

// Together finds the paths that a ticket left behind when it changed their companions.
func Together(project *policy.Policy, t *ticket.Ticket, touched []string) Findings {
	var findings Findings
	for _, rule := range project.Together {
		changed := slices.IndexFunc(touched, rule.Paths.Match)
		if changed < 0 {
			continue
		}
		exclusions := slices.DeleteFunc(slices.Clone(rule.Paths), func(p string) bool { return !strings.HasPrefix(p, "!") })
		for _, member := range rule.Paths {
			if slices.Contains(exclusions, member) || append(pattern.Set{member}, exclusions...).MatchAny(touched) ||
				t.Waives(RuleTogether, member) || t.Waives(RuleTogether, touched[changed]) {
				continue
			}
			findings = append(findings, Finding{
				Rule: RuleTogether, Path: member,
				Message: fmt.Sprintf("%s changes together with %s, but ticket %s has not changed it", member, touched[changed], t.Short),
				Hint:    fmt.Sprintf(`change it too, or: git flowt waive together %s --reason "WHY"`, usertext.Quote(member)),
			})
		}
	}
	return findings
}
