package ticket

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/usertext"
)

// Limits on what a ticket takes in.
const (
	MaxTitle = 300       // characters
	MaxText  = 256 << 10 // bytes
)

// Fields is a change to a ticket. A nil field stays as it is. Lists change by
// adding and removing, so that edits made apart both survive.
type Fields struct {
	Title    *string   `json:"title,omitempty"`
	Key      *string   `json:"key,omitempty"`
	Body     *string   `json:"body,omitempty"`
	Kind     *Kind     `json:"kind,omitempty"`
	Priority *int      `json:"priority,omitempty"`
	Risk     *Risk     `json:"risk,omitempty"`
	Project  *string   `json:"project,omitempty"`
	Role     *string   `json:"role,omitempty"`
	Parent   *string   `json:"parent,omitempty"`
	Boundary *[]string `json:"boundary,omitempty"`
	Contract *string   `json:"contract,omitempty"`
	Plan     *string   `json:"plan,omitempty"`
	Analysis *string   `json:"analysis,omitempty"`
	Criteria *[]string `json:"criteria,omitempty"`

	AddBoundary  []string `json:"add_boundary,omitempty"`
	AddCriteria  []string `json:"add_criteria,omitempty"`
	AddOutputs   []string `json:"add_outputs,omitempty"`
	AddLabels    []string `json:"add_labels,omitempty"`
	RemoveLabels []string `json:"remove_labels,omitempty"`
	Block        []string `json:"block,omitempty"`
	Unblock      []string `json:"unblock,omitempty"`
}

// Value is a field's name and its value as text; a list has one item a line.
type Value struct{ Field, Text string }

// Values returns the fields that the change sets outright.
func (f *Fields) Values() []Value {
	var values []Value
	add := func(field string, text *string) {
		if text != nil {
			values = append(values, Value{field, *text})
		}
	}
	list := func(field string, items *[]string) {
		if items != nil {
			add(field, new(strings.Join(*items, "\n")))
		}
	}
	add("title", f.Title)
	add("key", f.Key)
	add("kind", (*string)(f.Kind))
	if f.Priority != nil {
		add("priority", new(strconv.Itoa(*f.Priority)))
	}
	add("risk", (*string)(f.Risk))
	add("project", f.Project)
	add("role", f.Role)
	add("parent", f.Parent)
	add("body", f.Body)
	list("boundary", f.Boundary)
	add("contract", f.Contract)
	add("plan", f.Plan)
	add("analysis", f.Analysis)
	list("criteria", f.Criteria)
	return values
}

// Values returns every field of the ticket that a change can touch.
func (t *Ticket) Values() []Value {
	criteria := t.CriteriaTexts()
	all := Fields{
		Title: &t.Title, Key: &t.Key, Body: &t.Body, Kind: &t.Kind, Priority: &t.Priority, Risk: &t.Risk,
		Project: &t.Project, Role: &t.Role, Parent: &t.Parent, Boundary: &t.Boundary,
		Contract: &t.Contract, Plan: &t.Plan, Analysis: &t.Analysis, Criteria: &criteria,
	}
	return append(all.Values(),
		Value{"outputs", strings.Join(t.Outputs, "\n")},
		Value{"labels", strings.Join(t.Labels, ", ")},
		Value{"blocked_by", strings.Join(t.BlockedBy, ", ")})
}

// CriteriaTexts returns the criteria without their ticks.
func (d *Detail) CriteriaTexts() []string {
	texts := make([]string, len(d.Criteria))
	for i, c := range d.Criteria {
		texts[i] = c.Text
	}
	return texts
}

func (f *Fields) applyTo(t *Ticket) {
	assign(&t.Title, f.Title)
	assign(&t.Key, f.Key)
	assign(&t.Body, f.Body)
	assign(&t.Kind, f.Kind)
	assign(&t.Priority, f.Priority)
	assign(&t.Risk, f.Risk)
	assign(&t.Project, f.Project)
	assign(&t.Role, f.Role)
	assign(&t.Parent, f.Parent)
	assign(&t.Boundary, f.Boundary)
	assign(&t.Contract, f.Contract)
	assign(&t.Plan, f.Plan)
	assign(&t.Analysis, f.Analysis)
	// The last pattern decides, so one that is added again moves to the end.
	t.Boundary = with(without(t.Boundary, f.AddBoundary), f.AddBoundary)
	t.Outputs = with(t.Outputs, f.AddOutputs)
	t.Labels = without(with(t.Labels, f.AddLabels), f.RemoveLabels)
	t.BlockedBy = without(with(t.BlockedBy, f.Block), f.Unblock)

	if f.Criteria == nil && len(f.AddCriteria) == 0 {
		return
	}
	texts, before := t.CriteriaTexts(), t.Criteria
	assign(&texts, f.Criteria)
	t.Criteria = nil
	for _, text := range with(nil, slices.Concat(texts, f.AddCriteria)) {
		t.Criteria = append(t.Criteria, Criterion{Text: text, Met: slices.Contains(before, Criterion{Text: text, Met: true})})
	}
}

// Changes reports whether applying the fields would alter the ticket.
func (f *Fields) Changes(t *Ticket) bool {
	changed := *t
	f.applyTo(&changed)
	return !slices.Equal(changed.Values(), t.Values())
}

func assign[T any](field, value *T) {
	if value != nil {
		*field = *value
	}
}

// with and without never write to the list that they are given.
func with[T comparable](list, items []T) []T {
	if len(items) == 0 {
		return list
	}
	have := make(map[T]bool, len(list))
	for _, item := range list {
		have[item] = true
	}
	list = slices.Clip(list)
	for _, item := range items {
		if !have[item] {
			have[item] = true
			list = append(list, item)
		}
	}
	return list
}

func without[T comparable](list, items []T) []T {
	if len(items) == 0 {
		return list
	}
	return slices.DeleteFunc(slices.Clone(list), func(item T) bool { return slices.Contains(items, item) })
}

// Clean trims the fields in place and refuses values that a ticket cannot have.
func (f *Fields) Clean() error {
	var first error
	note := func(err error) {
		if first == nil {
			first = err
		}
	}
	if f.Title != nil {
		if n := utf8.RuneCountInString(strings.TrimSpace(*f.Title)); n > MaxTitle {
			return fault.New("too-large", "the title has %d characters; the limit is %d", n, MaxTitle).Try("move the rest to --body")
		}
		note(cleanItem("the title", f.Title))
	}
	note(CleanText("the body", f.Body))
	note(CleanText("the contract", f.Contract))
	note(CleanText("the plan", f.Plan))
	note(CleanText("the analysis", f.Analysis))
	note(cleanLine("the key", f.Key))
	note(cleanLine("the role", f.Role))
	note(cleanItems("a label", f.AddLabels))
	note(cleanItems("a criterion", f.AddCriteria))
	note(cleanItems("a boundary", f.AddBoundary))
	if f.Criteria != nil {
		note(cleanItems("a criterion", *f.Criteria))
	}
	if f.Boundary != nil {
		note(cleanItems("a boundary", *f.Boundary))
	}
	note(Choose("kind", f.Kind, Kinds))
	note(Choose("risk", f.Risk, Risks))
	if f.Priority != nil && (*f.Priority < 0 || *f.Priority > LowestPriority) {
		note(fault.Usage("priority %d is out of range", *f.Priority).Try("use 0 (highest) to %d", LowestPriority))
	}
	return first
}

// CleanText trims a text in place, if there is one, and holds it to its limit.
func CleanText(what string, text *string) error {
	switch {
	case text == nil:
		return nil
	case len(*text) > MaxText:
		return usertext.TooLarge(what, MaxText)
	case !utf8.ValidString(*text):
		return fault.New("encoding", "%s is not UTF-8 text", what).Try("set your terminal or editor to UTF-8")
	}
	*text = strings.TrimSpace(usertext.Unix(*text))
	return nil
}

// RequireText is CleanText for a text that must say something.
func RequireText(what string, text *string) error {
	if err := CleanText(what, text); err != nil || *text != "" {
		return err
	}
	return fault.Usage("%s is empty", what)
}

func cleanLine(what string, text *string) error {
	if err := CleanText(what, text); err != nil || text == nil || !strings.Contains(*text, "\n") {
		return err
	}
	return fault.Usage("%s must fit on one line", what)
}

func cleanItem(what string, text *string) error {
	if err := RequireText(what, text); err != nil {
		return err
	}
	return cleanLine(what, text)
}

func cleanItems(what string, items []string) error {
	for i := range items {
		if err := cleanItem(what, &items[i]); err != nil {
			return err
		}
	}
	return nil
}

// Choose puts a value, if there is one, in lower case and checks that it is among the allowed.
func Choose[T ~string](what string, value *T, allowed []T) error {
	if value == nil {
		return nil
	}
	*value = T(strings.ToLower(strings.TrimSpace(string(*value))))
	if slices.Contains(allowed, *value) {
		return nil
	}
	return fault.Usage("unknown %s %q", what, *value).Try("use one of: %s", strings.Join(Names(allowed), ", "))
}

// Names spells out the values of a type.
func Names[T ~string](values []T) []string {
	names := make([]string, len(values))
	for i, value := range values {
		names[i] = string(value)
	}
	return names
}
