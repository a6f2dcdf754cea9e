// Package policy reads .flowt.toml, the rules that a project has committed to.
// It does no I/O.
package policy

import (
	"path"
	"slices"
	"time"

	"github.com/git-flowt/git-flowt/gitflow/pattern"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
)

// FileName is what a policy file is called, and MaxSize its limit in bytes.
const (
	FileName = ".flowt.toml"
	MaxSize  = 1 << 20
)

// Policy is one project's rules. Its patterns are relative to the top of the
// repository, wherever the file lies.
type Policy struct {
	RequireTicket Requirement `toml:"require_ticket" json:"require_ticket"`
	Exempt        pattern.Set `toml:"exempt" json:"exempt"`
	ExemptAuthors []string    `toml:"exempt_authors" json:"exempt_authors"`
	Protected     []string    `toml:"protected" json:"protected"`
	Approve       []string    `toml:"approve" json:"approve"`
	PushCheck     string      `toml:"push_check" json:"push_check"`
	RecordPrompts bool        `toml:"record_prompts" json:"record_prompts"`
	Language      string      `toml:"language" json:"language"`
	PlanReviews   PlanReviews `toml:"plan_reviews" json:"plan_reviews"`
	Delegation    Delegation  `toml:"delegation" json:"delegation"`
	Checks        []Check     `toml:"check" json:"check"`
	Generated     []Generated `toml:"generated" json:"generated"`
	Together      []Together  `toml:"together" json:"together"`
	Roles         []Role      `toml:"role" json:"role"`

	// Dir is the project's folder; "" at the top of the repository.
	Dir string `toml:"-" json:"-"`
	// Source is the text that was parsed.
	Source string `toml:"-" json:"-"`
}

// Check is a command that must pass before a ticket closes.
type Check struct {
	Name    string      `toml:"name" json:"name"`
	Run     string      `toml:"run" json:"run"`
	Paths   pattern.Set `toml:"paths" json:"paths,omitempty"`
	Timeout Duration    `toml:"timeout" json:"timeout,omitzero"`
}

// Generated ties generated files to their sources and, with Run, to the generator.
type Generated struct {
	Paths   pattern.Set `toml:"paths" json:"paths"`
	Sources pattern.Set `toml:"sources" json:"sources,omitempty"`
	Run     string      `toml:"run" json:"run,omitempty"`
	// Needs are ignored files and folders that the generator reads, such as its own binary.
	Needs   pattern.Set `toml:"needs" json:"needs,omitempty"`
	Timeout Duration    `toml:"timeout" json:"timeout,omitzero"`
}

// Together lists paths of which a ticket changes all or none.
type Together struct {
	Paths pattern.Set `toml:"paths" json:"paths"`
}

// Role is a part that a person or an agent plays in a team.
type Role struct {
	Name     string      `toml:"name" json:"name"`
	Paths    pattern.Set `toml:"paths" json:"paths,omitempty"`
	Keywords []string    `toml:"keywords" json:"keywords,omitempty"`
	Examples []string    `toml:"examples" json:"examples,omitempty"`
	Partners []string    `toml:"partners" json:"partners,omitempty"`
	Reviews  pattern.Set `toml:"reviews" json:"reviews,omitempty"`
}

// PlanReviews is how many roles must pass a plan, by its risk.
type PlanReviews struct {
	Low    int `toml:"low" json:"low"`
	Medium int `toml:"medium" json:"medium"`
	High   int `toml:"high" json:"high"`
}

// Delegation ranks models, cheapest first, for warnings about sub-agents.
type Delegation struct {
	Tiers []string `toml:"tiers" json:"tiers,omitempty"`
	Cap   string   `toml:"cap" json:"cap,omitempty"`
}

// DefaultBranch stands in Protected for the remote's default branch.
const DefaultBranch = "@default"

// The values of PushCheck and Language.
const (
	PushBlock = "block"
	PushWarn  = "warn"
	PushOff   = "off"

	English = "en"
	Korean  = "ko"
)

const generatorTimeout = 5 * time.Minute

// Default returns the rules of an empty policy file in the given folder.
func Default(dir string) *Policy {
	return &Policy{
		Dir:           dir,
		Exempt:        pattern.Set{},
		ExemptAuthors: []string{"dependabot[bot]", "renovate[bot]"},
		Protected:     []string{DefaultBranch},
		Approve:       []string{string(ticket.Bug), riskPrefix + string(ticket.High)},
		PushCheck:     PushBlock,
		RecordPrompts: true,
		Language:      English,
	}
}

// File returns the policy's path in the repository.
func (p *Policy) File() string { return path.Join(p.Dir, FileName) }

// Protects reports whether a branch takes no direct work; trunk is the name of
// the remote's default branch, if there is one.
func (p *Policy) Protects(branch, trunk string) bool {
	return branch != "" && slices.ContainsFunc(p.Protected, func(name string) bool {
		if name == DefaultBranch {
			return branch == trunk
		}
		matched, _ := path.Match(name, branch)
		return matched
	})
}

// GeneratorOf returns the rule that makes the file, or nil.
func (p *Policy) GeneratorOf(name string) *Generated {
	if i := slices.IndexFunc(p.Generated, func(g Generated) bool { return g.Paths.Match(name) }); i >= 0 {
		return &p.Generated[i]
	}
	return nil
}
