package guard

import (
	"slices"

	"github.com/git-flowt/git-flowt/gitflow/fault"
)

// The names of the rules.
const (
	RuleTicket    = "ticket"
	RulePhase     = "phase"
	RuleBoundary  = "boundary"
	RuleProtected = "protected"
	RuleGenerated = "generated"
	RuleTogether  = "together"
	RulePolicy    = "policy"
)

// Rules lists them all.
var Rules = []string{RuleTicket, RulePhase, RuleBoundary, RuleProtected, RuleGenerated, RuleTogether, RulePolicy}

// Finding is one thing that a rule holds against a change.
type Finding struct {
	Rule    string `json:"rule"`
	Path    string `json:"path"`
	Commit  string `json:"commit"`
	Message string `json:"message"`
	Hint    string `json:"hint"`
	// Detail is a diff or a generator's output.
	Detail string `json:"detail,omitempty"`
	// Warning marks a finding that does not stop the change.
	Warning bool `json:"warning,omitempty"`
}

// Findings is a verdict. As an error it is a refusal by its first rule.
type Findings []Finding

// Refusals returns the findings that stop the change.
func (fs Findings) Refusals() Findings {
	return slices.DeleteFunc(append(Findings{}, fs...), func(f Finding) bool { return f.Warning })
}

// Warnings returns the others.
func (fs Findings) Warnings() Findings {
	return slices.DeleteFunc(append(Findings{}, fs...), func(f Finding) bool { return !f.Warning })
}

// Err returns the refusals, or nil if the change may go ahead.
func (fs Findings) Err() error {
	if refusals := fs.Refusals(); len(refusals) > 0 {
		return refusals
	}
	return nil
}

func (fs Findings) Error() string { return fs[0].Message }

func (fs Findings) Unwrap() error { return fs[0].Fault() }

// Fault returns the finding as a refusal.
func (f Finding) Fault() *fault.Error { return fault.Refuse(f.Rule, "%s", f.Message).Try("%s", f.Hint) }
