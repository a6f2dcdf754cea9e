package policy

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/pattern"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
	"github.com/git-flowt/git-flowt/gitflow/usertext"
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

// Decode reads TOML into a struct. It refuses a key that the struct lacks and
// suggests the nearest one.
func Decode[T any](file, text string, into *T) error {
	err := toml.NewDecoder(strings.NewReader(text)).DisallowUnknownFields().Decode(into)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		key := unknown.Errors[0].Key()
		return fault.New(BrokenCode, "%s:%d: unknown key %q", file, line, strings.Join(key, ".")).
			Try("%s", suggest(reflect.TypeFor[T](), key))
	}
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := syntax.Position()
		file = fmt.Sprintf("%s:%d", file, line)
	}
	if err != nil {
		return fault.New(BrokenCode, "%s: %s", file, strings.TrimPrefix(err.Error(), "toml: ")).Try("mend %s", file)
	}
	return nil
}

// suggest follows a dotted key through the struct to the part that is unknown.
func suggest(root reflect.Type, key toml.Key) string {
	table := keysOf(root)
	for _, part := range key {
		if inner, ok := table[strings.ToLower(part)]; ok {
			table = keysOf(inner)
			continue
		}
		if _, ok := keysOf(root)[part]; ok {
			return fmt.Sprintf("move %q above the first [table]", part)
		}
		names := slices.Sorted(maps.Keys(table))
		if nearest := usertext.Nearest(part, names); nearest != "" {
			return fmt.Sprintf("did you mean %q?", nearest)
		}
		return "the keys here are: " + strings.Join(names, ", ")
	}
	return "remove it"
}

func keysOf(t reflect.Type) map[string]reflect.Type {
	if t.Kind() == reflect.Slice {
		t = t.Elem()
	}
	keys := map[string]reflect.Type{}
	if t.Kind() == reflect.Struct {
		for field := range t.Fields() {
			if name := field.Tag.Get("toml"); name != "" && name != "-" {
				keys[name] = field.Type
			}
		}
	}
	return keys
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
		v.anchor(rule.Paths, rule.Sources)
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
