package render

import (
	"fmt"

	"github.com/git-flowt/git-flowt/cmd/internal/manual"
)

// CommandList prints a line for each command, under its group.
func (p *Printer) CommandList(commands manual.Reference) {
	var width int
	for _, c := range commands {
		width = max(width, len(c.Name))
	}
	var group string
	for _, c := range commands {
		if c.Group != group {
			group = c.Group
			p.heading(group, 1)
		}
		p.Line("  %s  %s", Cyan.Of(fmt.Sprintf("%-*s", width, c.Name)), c.Summary)
	}
}

// CommandHelp prints a command's usage, example and flags.
func (p *Printer) CommandHelp(c manual.Command) {
	p.Line("%s.\n\nusage: %s", c.Summary, c.Usage)
	p.section("Example", c.Example)
	p.heading("Flags", len(c.Flags))
	var width int
	for _, flag := range c.Flags {
		width = max(width, len(flag.String()))
	}
	for _, flag := range c.Flags {
		p.Line("  %s  %s", Cyan.Of(fmt.Sprintf("%-*s", width, flag)), flag.Summary)
	}
}
