package ticket

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow/fault"
)

// MaxForm leaves room for each section of a form to reach its own limit.
const MaxForm = 2 << 20

const (
	boundarySection = "BOUNDARY"
	contractSection = "CONTRACT"
	planSection     = "PATCH PLAN"
	analysisSection = "ANALYSIS"
	criteriaSection = "CRITERIA"
)

// Form returns the ticket's contract as Markdown to edit.
func (t *Ticket) Form() string {
	var form strings.Builder
	section := func(name, help, text string) {
		fmt.Fprintf(&form, "## [%s]\n<!-- %s -->\n%s\n\n", name, help, text)
	}
	list := func(items []string) string {
		var lines strings.Builder
		for _, item := range items {
			lines.WriteString("- " + item + "\n")
		}
		return strings.TrimSuffix(lines.String(), "\n")
	}
	quoted := make([]string, len(t.Boundary))
	for i, path := range t.Boundary {
		quoted[i] = "`" + path + "`"
	}
	section(boundarySection, "Paths that may change, one a line, from the top of the repository.", list(quoted))
	section(contractSection, "What must stay true.", t.Contract)
	section(planSection, "What you intend to do.", t.Plan)
	section(analysisSection, "The cause, for a bug.", t.Analysis)
	section(criteriaSection, "What must hold before closing, one a line.", list(t.CriteriaTexts()))
	return form.String()
}

// ParseForm reads the sections that a form has. Text before the first section
// is a preamble and is passed over, as is a comment right under a heading.
func ParseForm(form string) (*Fields, error) {
	sections := map[string]*strings.Builder{}
	var current *strings.Builder
	var number int
	for line := range strings.Lines(form) {
		number++
		name, rest := sectionHeading(line)
		if name != "" {
			if sections[name] != nil {
				return nil, fault.Usage("line %d starts a second [%s] section", number, name).Try("join the two")
			}
			current = new(strings.Builder)
			sections[name], line = current, rest
		}
		trimmed := strings.TrimSpace(line)
		isHelp := strings.HasPrefix(trimmed, "<!--") && strings.HasSuffix(trimmed, "-->")
		if current != nil && (current.Len() > 0 || trimmed != "" && !isHelp) {
			current.WriteString(line)
		}
	}
	if len(sections) == 0 {
		return nil, fault.Usage("the form has no [%s], [%s] or [%s] section", boundarySection, contractSection, planSection).
			Try("put each heading on a line of its own")
	}

	text := func(name string) *string {
		if sections[name] == nil {
			return nil
		}
		return new(strings.TrimSpace(sections[name].String()))
	}
	boundary, err := paths(listItems(text(boundarySection)))
	if err != nil {
		return nil, err
	}
	return &Fields{
		Boundary: boundary, Criteria: listItems(text(criteriaSection)),
		Contract: text(contractSection), Plan: text(planSection), Analysis: text(analysisSection),
	}, nil
}

// sectionHeading recognises "[NAME]" as a bare line, a heading or bold text,
// and returns what follows it on the line.
func sectionHeading(line string) (name, rest string) {
	inside, ok := strings.CutPrefix(strings.TrimLeft(line, "#* \t"), "[")
	if !ok {
		return "", ""
	}
	name, rest, ok = strings.Cut(inside, "]")
	if !ok || strings.HasPrefix(rest, "(") {
		return "", "" // a link
	}
	switch name = strings.ToUpper(strings.Join(strings.Fields(strings.ReplaceAll(name, "_", " ")), " ")); name {
	case "PLAN":
		name = planSection
	case boundarySection, contractSection, planSection, analysisSection, criteriaSection:
	default:
		return "", ""
	}
	rest = strings.TrimPrefix(strings.TrimPrefix(rest, ":"), "**")
	return name, strings.TrimLeft(rest, ": \t")
}

// listItems returns a section's lines without their bullets or numbers.
func listItems(text *string) *[]string {
	if text == nil {
		return nil
	}
	bullet := regexp.MustCompile(`^(?:[-*+•]|\d+[.)])\s+`)
	layout := regexp.MustCompile("^(?:[-*_]{3,}|-|```.*|<!--.*-->|)$")
	items := []string{}
	for line := range strings.Lines(*text) {
		if line = strings.TrimSpace(line); !layout.MatchString(line) {
			items = append(items, bullet.ReplaceAllString(line, ""))
		}
	}
	return &items
}

// paths reads a boundary's items. It refuses prose, which as a path would allow
// nothing, or the opposite of what it says.
func paths(items *[]string) (*[]string, error) {
	if items == nil {
		return nil, nil
	}
	code := regexp.MustCompile("^(?:`[^`]+`[, ]*)+")
	word := regexp.MustCompile(`^(?:\*\*([^*/][^*]*)\*\*|(\S*[^\s:,]))(?:$|\s+[-–—(#])`)
	found := []string{}
	for _, item := range *items {
		if spans := code.FindString(item); spans != "" {
			for span := range slices.Chunk(strings.Split(spans, "`")[1:], 2) {
				found = append(found, span[0])
			}
		} else if path := word.FindStringSubmatch(item); path != nil && item[0] != '#' {
			found = append(found, path[1]+path[2])
		} else {
			return nil, fault.Usage("[%s] has a line that is not a path: %.80s", boundarySection, item).
				Try("give one path a line, in `backticks` if it has spaces, and after ! to exclude it")
		}
	}
	return &found, nil
}
