package policy

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/pattern"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
)

// BrokenCode is the code of every error about a policy's content.
const BrokenCode = "bad-policy"

// Parse reads the policy of the project in dir. An error names the line.
func Parse(dir, text string) (*Policy, error) {
	p := Default(dir)
	p.Source = text
	if err := Decode(p.File(), text, p); err != nil {
		return nil, err
	}
	v := validator{file: p.File(), dir: dir, text: text}
	v.settings(p)
	v.rules(p)
	v.roles(p.Roles)
	if v.err != nil {
		return nil, v.err
	}
	return p, nil
}

// CleanRoles checks roles that another file brings, and anchors their patterns at dir.
func CleanRoles(file, dir, text string, roles []Role) error {
	v := validator{file: file, dir: dir, text: text}
	v.roles(roles)
	return v.err
}

// validator keeps the first complaint about values that TOML itself accepts.
type validator struct {
	file, dir, text string
	err             error
}

// complain points at the nth line, from 0, that mentions near outside a comment.
func (v *validator) complain(near string, nth int, problem error) {
	if v.err != nil || problem == nil {
		return
	}
	where := v.file
	for i, line := range strings.Split(strings.ToLower(v.text), "\n") {
		if !strings.HasPrefix(strings.TrimSpace(line), "#") && strings.Contains(line, strings.ToLower(near)) {
			where = fmt.Sprintf("%s:%d", v.file, i+1)
			if nth--; nth < 0 {
				break
			}
		}
	}
	v.err = fault.New(BrokenCode, "%s: %v", where, problem).Try("%s", cmp.Or(fault.From(problem).Hint, "mend "+where))
}

func (v *validator) require(ok bool, table string, nth int, problem string) {
	if !ok {
		v.complain("[["+table+"]]", nth, fmt.Errorf("[[%s]] %s", table, problem))
	}
}

func (v *validator) anchor(sets ...pattern.Set) {
	for _, set := range sets {
		for i, written := range set {
			var err error
			set[i], err = pattern.Anchor(written, v.dir, v.dir)
			v.complain(written, 0, err)
		}
	}
}

func (v *validator) settings(p *Policy) {
	v.anchor(p.Exempt)
	v.complain("push_check", 0, ticket.Choose("push_check", &p.PushCheck, []string{PushBlock, PushWarn, PushOff}))
	v.complain("language", 0, ticket.Choose("language", &p.Language, []string{English, Korean}))
	for i := range p.Approve {
		v.complain("approve", 0, ticket.Choose("approve entry", &p.Approve[i], approvalClasses()))
	}
	if r := p.PlanReviews; min(r.Low, r.Medium, r.High) < 0 {
		v.complain("plan_reviews", 0, errors.New("plan_reviews cannot be negative"))
	}
	for i, tier := range p.Delegation.Tiers {
		p.Delegation.Tiers[i] = strings.ToLower(tier)
	}
	if p.Delegation.Cap != "" {
		v.complain("cap", 0, ticket.Choose("cap", &p.Delegation.Cap, p.Delegation.Tiers))
	}
}

func (v *validator) rules(p *Policy) {
	for i := range p.Checks {
		check := &p.Checks[i]
		check.Name = cmp.Or(check.Name, check.Run)
		v.require(strings.TrimSpace(check.Run) != "", "check", i, "needs run")
		v.require(!slices.ContainsFunc(p.Checks[:i], func(c Check) bool { return c.Name == check.Name }), "check", i, "repeats the name "+check.Name)
		v.anchor(check.Paths)
	}
	for i := range p.Generated {
		rule := &p.Generated[i]
		rule.Timeout.Duration = cmp.Or(rule.Timeout.Duration, generatorTimeout)
		v.require(len(rule.Paths) > 0, "generated", i, "needs paths")
		v.anchor(rule.Paths, rule.Sources, rule.Needs)
	}
	for i, rule := range p.Together {
		v.require(len(rule.Paths) > 1, "together", i, "needs two or more paths")
		v.anchor(rule.Paths)
	}
}

func (v *validator) roles(roles []Role) {
	for i := range roles {
		role := &roles[i]
		role.Name = strings.ToLower(strings.TrimSpace(role.Name))
		v.require(role.Name != "", "role", i, "needs a name")
		v.require(!slices.ContainsFunc(roles[:i], func(r Role) bool { return r.Name == role.Name }), "role", i, "repeats the name "+role.Name)
		v.anchor(role.Paths, role.Reviews)
	}
}

// States reports whether the policy's file sets a top-level key itself.
func (p *Policy) States(key string) bool {
	var stated map[string]any // only its keys matter
	_ = toml.Unmarshal([]byte(p.Source), &stated)
	return slices.ContainsFunc(slices.Collect(maps.Keys(stated)), func(k string) bool { return strings.EqualFold(k, key) })
}

// Broken marks an error in reading a policy file as one about the policy.
func Broken(err error) error {
	broken := *fault.From(err)
	broken.Code = BrokenCode
	return &broken
}
