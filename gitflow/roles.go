package gitflow

import "github.com/git-flowt/git-flowt/gitflow/policy"

// Roles returns the roles of a project, in the policy's order.
func (f *Flow) Roles(project *policy.Policy) ([]policy.Role, error) { return project.Roles, nil }
