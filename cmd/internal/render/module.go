package render

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow"
	"github.com/git-flowt/git-flowt/gitflow/module"
	"github.com/git-flowt/git-flowt/gitflow/usertext"
)

// Module is an installed module and what it brings.
type Module struct {
	Name        string              `json:"name"`
	Version     string              `json:"version"`
	Layer       module.Layer        `json:"layer"`
	Description string              `json:"description"`
	Requires    module.Requirements `json:"requires"`
	Unmet       string              `json:"unmet"`
	Roles       []string            `json:"roles"`
	Skills      []string            `json:"skills"`
	Bundles     []string            `json:"bundles"`
}

// ModuleOf describes a module, with what it lacks of its requirements.
func ModuleOf(m *module.Module, unmet string) Module {
	described := Module{
		Name: m.Name, Version: m.Version, Layer: m.Layer, Description: m.Description, Requires: module.Requirements{}, Unmet: unmet,
		Roles: []string{}, Skills: Array(m.Skills()), Bundles: Array(m.BundleNames()),
	}
	maps.Copy(described.Requires, m.Requires)
	for _, role := range m.Roles {
		described.Roles = append(described.Roles, role.Name)
	}
	return described
}

// Modules prints each module with what it brings.
func (p *Printer) Modules(modules ...Module) {
	if len(modules) == 0 {
		p.Note("No module is installed.")
	}
	for _, m := range modules {
		p.Line("%s %s", Bold.Of(m.Name), strings.TrimSpace(m.Version+" "+m.Description))
		p.field("  Layer", string(m.Layer))
		p.field("  Roles", strings.Join(m.Roles, ", "))
		p.field("  Skills", strings.Join(m.Skills, ", "))
		p.field("  Bundles", strings.Join(m.Bundles, ", "))
		p.field("  Unmet", m.Unmet)
	}
}

// Bundle is a bundle that can be applied.
type Bundle struct {
	Name        string   `json:"name"`
	Module      string   `json:"module"`
	Description string   `json:"description"`
	Stages      []string `json:"stages"`
	Activities  int      `json:"activities"`
	Unmet       string   `json:"unmet"`
}

// BundleOf describes a bundle, with what it lacks of its requirements.
func BundleOf(b *module.Bundle, unmet string) Bundle {
	described := Bundle{Name: b.Name, Module: b.Module, Description: b.Description, Activities: len(b.Activities()), Unmet: unmet}
	for _, stage := range b.Stages {
		described.Stages = append(described.Stages, stage.Name)
	}
	return described
}

// Bundles prints a bundle a line.
func (p *Printer) Bundles(bundles []Bundle) {
	var rows [][]Styled
	for _, b := range bundles {
		rows = append(rows, []Styled{Bold.Of(b.Name), Dim.Of(cmp.Or(b.Module, "built in")), Plain.Of(strings.Join(b.Stages, " → ")), Red.Of(b.Unmet)})
	}
	p.Table(slices.Values(rows))
}

// Applied is a bundle that was just applied.
type Applied struct {
	gitflow.Progress
	Filed int `json:"filed"`
}

// Applied says how many tickets were new.
func (p *Printer) Applied(a Applied) {
	if a.Filed == 0 {
		p.Line("Every ticket of %s is there already.", a.Code)
	} else {
		p.Line("Filed %s for %s.", usertext.Count(a.Filed, "ticket"), a.Code)
	}
	p.BundleProgress(a.Progress)
}

// BundleProgress prints a bundle's stages, activities and outputs.
func (p *Printer) BundleProgress(progress gitflow.Progress) {
	styles := map[string]Style{gitflow.Ready: Green, gitflow.Blocked: Yellow, gitflow.Active: Cyan}
	var unfinished int
	p.Line("%s %s", Bold.Of(progress.Code), progress.Bundle)
	for _, stage := range progress.Stages {
		unfinished += len(stage.Items) - stage.Finished
		p.Line("%s %s", Bold.Of(stage.Name), Dim.Of(fmt.Sprintf("%d of %d finished", stage.Finished, len(stage.Items))))
		for _, item := range stage.Items {
			title := item.Title
			if item.Role != "" {
				title += " (" + item.Role + ")"
			}
			p.Line("  %s %s %s", styles[item.State].Of(fmt.Sprintf("%-7s", item.State)), Yellow.Of(cmp.Or(item.Key, item.Ticket)), withNote(title, item.Reason))
			for _, output := range item.Outputs {
				presence := Dim.Of("missing")
				if output.Present {
					presence = Green.Of("present")
				}
				p.Line("          %s %s", presence, output.Path)
			}
		}
	}
	switch code := usertext.Quote(progress.Code); {
	case progress.Ticket == "":
		p.Next("git flowt bundle apply " + progress.Bundle + " --code " + code)
	case unfinished > 0:
		p.Next("git flowt next --parent " + code)
	case !progress.Closed:
		p.Next("git flowt close " + code + " --as done")
	}
}
