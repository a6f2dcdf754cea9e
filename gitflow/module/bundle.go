package module

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow/pattern"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
)

// Bundle is a method of work: stages of activities.
type Bundle struct {
	Name        string       `toml:"name"` // that of its file
	Title       string       `toml:"title"`
	Description string       `toml:"description"`
	Requires    Requirements `toml:"requires"`
	Stages      []Stage      `toml:"stage"`

	// Module names the one that brings it; "" for one that is built in.
	Module string `toml:"-"`
}

// Stage is a group of activities whose progress is shown together.
type Stage struct {
	Name       string     `toml:"name"`
	Activities []Activity `toml:"activity"`
}

// Activity becomes one ticket. In its texts and paths, {code} stands for the
// code under which the bundle is applied.
type Activity struct {
	ID       string      `toml:"id"`
	Title    string      `toml:"title"`
	Body     string      `toml:"body"`
	Role     string      `toml:"role"`
	Kind     ticket.Kind `toml:"kind"`
	Risk     ticket.Risk `toml:"risk"`
	Needs    []string    `toml:"needs"`
	Boundary []string    `toml:"boundary"`
	Criteria []string    `toml:"criteria"`
	Outputs  []string    `toml:"outputs"`

	Stage string `toml:"-"`
}

func bundleFile(name string) string { return "bundles/" + name + ".toml" }

func (m *Module) bundle(name string) (*Bundle, error) {
	b := &Bundle{Name: name, Module: m.Name}
	if _, err := decode(m, bundleFile(name), b); err != nil {
		return nil, err
	}
	if err := b.clean(name); err != nil {
		return nil, m.blame(bundleFile(name), err)
	}
	// A bundle requires what its module does, unless it gives its own range.
	requires := Requirements{}
	maps.Copy(requires, m.Requires)
	maps.Copy(requires, b.Requires)
	b.Requires = requires
	return b, nil
}

// Activities returns those of every stage, in order.
func (b *Bundle) Activities() []Activity {
	var all []Activity
	for _, stage := range b.Stages {
		all = append(all, stage.Activities...)
	}
	return all
}

func (b *Bundle) clean(file string) error {
	if !strings.EqualFold(b.Name, file) {
		return fmt.Errorf("the name %q is not that of the file", b.Name)
	}
	b.Name, b.Title = strings.ToLower(b.Name), cmp.Or(b.Title, b.Name)
	if err := cmp.Or(CheckName("name", b.Name), b.Requires.check(), (&ticket.Fields{Title: &b.Title, Body: &b.Description}).Clean()); err != nil {
		return err
	}
	if len(b.Stages) == 0 {
		return malformed("it has no [[stage]]")
	}
	for i := range b.Stages {
		if err := b.Stages[i].clean(b.Stages[:i]); err != nil {
			return err
		}
	}
	return checkNeeds(b.Activities())
}

func (s *Stage) clean(earlier []Stage) error {
	s.Name = strings.TrimSpace(s.Name)
	switch {
	case s.Name == "":
		return malformed("stage %d needs a name", len(earlier)+1)
	case slices.ContainsFunc(earlier, func(other Stage) bool { return strings.EqualFold(other.Name, s.Name) }):
		return malformed("two stages are named %s", s.Name)
	case len(s.Activities) == 0:
		return malformed("stage %s has no [[stage.activity]]", s.Name)
	}
	for i := range s.Activities {
		a := &s.Activities[i]
		a.ID, a.Role, a.Stage = strings.ToLower(a.ID), strings.ToLower(a.Role), s.Name
		for j, id := range a.Needs {
			a.Needs[j] = strings.ToLower(id)
		}
		_, err := a.Fields("code", "")
		if err := cmp.Or(CheckName("id", a.ID), err); err != nil {
			return malformed("activity %d of stage %s: %v", i+1, s.Name, err)
		}
	}
	return nil
}

func checkNeeds(activities []Activity) error {
	ids := make([]string, len(activities))
	needs := make(map[string][]string, len(activities))
	for i, a := range activities {
		if _, taken := needs[a.ID]; taken {
			return malformed("two activities have the id %s", a.ID)
		}
		ids[i], needs[a.ID] = a.ID, a.Needs
	}
	for _, a := range activities {
		for _, id := range a.Needs {
			if _, known := needs[id]; !known {
				return malformed("%s needs %q, which is no activity's id", a.ID, id)
			}
		}
	}
	return refuseCycle(ids, "needs", func(id string) []string { return needs[id] })
}

// Labels that tie tickets to the bundle and the stage that they came from.
const (
	BundleLabel = "bundle:"
	StageLabel  = "stage:"
)

// Fields returns the ticket that holds the whole of the bundle under a code.
func (b *Bundle) Fields(code, title string) (*ticket.Fields, error) {
	fields := &ticket.Fields{
		Key: &code, Title: new(cmp.Or(title, fill(b.Title, code))), Body: new(fill(b.Description, code)),
		AddLabels: []string{BundleLabel + b.Name},
	}
	return fields, fields.Clean()
}

// Fields returns the activity's ticket under a code, in the project in dir,
// without its links to other tickets.
func (a *Activity) Fields(code, dir string) (*ticket.Fields, error) {
	fields := &ticket.Fields{
		Key: new(code + "." + a.ID), Title: new(fill(cmp.Or(a.Title, a.ID), code)), Body: new(fill(a.Body, code)), Role: new(a.Role),
		Kind: new(cmp.Or(a.Kind, ticket.Feature)), Risk: new(cmp.Or(a.Risk, ticket.Low)), AddLabels: []string{StageLabel + a.Stage},
	}
	for _, criterion := range a.Criteria {
		fields.AddCriteria = append(fields.AddCriteria, fill(criterion, code))
	}
	for _, written := range a.Boundary {
		anchored, err := pattern.Anchor(fill(written, code), dir, dir)
		if err != nil {
			return nil, err
		}
		fields.AddBoundary = append(fields.AddBoundary, anchored)
	}
	for _, written := range a.Outputs {
		output := fill(written, code)
		if !filepath.IsLocal(output) || path.Clean(output) == "." || strings.ContainsAny(output, "*?\\\n") {
			return nil, malformed("the output %q is not the plain path of a file inside the project", written)
		}
		output = path.Join(dir, output)
		fields.AddOutputs, fields.AddBoundary = append(fields.AddOutputs, output), append(fields.AddBoundary, pattern.Literal(output))
	}
	return fields, fields.Clean()
}

func fill(text, code string) string { return strings.ReplaceAll(text, "{code}", code) }
