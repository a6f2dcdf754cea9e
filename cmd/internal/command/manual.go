package command

import (
	"cmp"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/git-flowt/git-flowt/cmd/internal/manual"
	"github.com/git-flowt/git-flowt/cmd/internal/render"
	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
)

// manualCommands explain the program.
func manualCommands() []command {
	return []command{
		{
			name: "docs", args: "[TOPIC]", group: groupSetUp, define: defineDocs,
			summary: "Print a page of the manual, or list them",
			example: "git flowt docs workflow",
		},
		{
			name: "completion", args: "SHELL", group: groupSetUp, define: defineCompletion,
			summary: "Print the completion script for bash, zsh or fish",
			example: "git flowt completion bash",
		},
		{name: "complete", args: "WORD…", hidden: true, passThrough: true, define: func(*flagSet) action { return complete }},
		{name: "reference", args: "markdown|man", hidden: true, define: func(*flagSet) action { return printReference }},
	}
}

func defineDocs(*flagSet) action {
	return func(s *session, args []string) error {
		pages := manual.Pages()
		topics := make([]string, len(pages))
		for i, page := range pages {
			if topics[i] = page.Topic; strings.EqualFold(page.Topic, strings.TrimSuffix(optional(args), ".md")) {
				return s.print(page, func(p *render.Printer) { p.Text("", page.Text) })
			}
			pages[i].Text = ""
		}
		if len(args) > 0 {
			return fault.Usage("the manual has no page %.80q", args[0]).Try("use one of: %s", strings.Join(topics, ", "))
		}
		return s.print(pages, func(p *render.Printer) {
			p.Table(func(yield func([]render.Styled) bool) {
				for _, page := range pages {
					yield([]render.Styled{render.Bold.Of(page.Topic), render.Plain.Of(page.Title)})
				}
			})
			p.Next("git flowt docs workflow")
		})
	}
}

func defineCompletion(*flagSet) action {
	return func(s *session, args []string) error {
		if err := ticket.Choose("shell", &args[0], manual.Shells); err != nil {
			return err
		}
		script, err := manual.Completion(args[0])
		if err != nil {
			return err
		}
		return s.print(struct {
			Script string `json:"script"`
		}{script}, func(p *render.Printer) { p.Text("", script) })
	}
}

// help explains one command, or lists those below the path.
func (s *session) help(line commandLine) error {
	if line.action != nil {
		one := line.command.describe(line.path, "")
		return s.print(one, func(p *render.Printer) { p.CommandHelp(one) })
	}
	all := reference(line.command.subcommands, line.path, line.command.summary)
	return s.print(all, func(p *render.Printer) {
		if len(line.path) > 0 {
			p.CommandList(all)
			return
		}
		// At the top, a family of commands takes one line.
		var top manual.Reference
		for _, c := range line.command.subcommands {
			if !c.hidden {
				top = append(top, manual.Command{Name: c.name, Group: c.group, Summary: c.summary})
			}
		}
		p.Line("%s.\n\nusage: git flowt [-C DIR] [--workspace NAME] COMMAND [ARGUMENTS] [FLAGS] [--json]", manual.Summary)
		p.CommandList(top)
		p.Line("")
		p.Next("git flowt help COMMAND, or git flowt docs")
	})
}

func printReference(s *session, args []string) error {
	all := reference(commands(), nil, "")
	if args[0] == "man" {
		s.out.Text("", all.Man())
	} else {
		s.out.Text("", all.Markdown())
	}
	return nil
}

// reference puts the commands below a path in the order of their groups, and describes them.
func reference(commands []command, path []string, group string) manual.Reference {
	slices.SortStableFunc(commands, func(a, b command) int { return slices.Index(groups, a.group) - slices.Index(groups, b.group) })
	all := manual.Reference{}
	for _, c := range commands {
		path, group := append(slices.Clone(path), c.name), cmp.Or(c.group, group)
		switch {
		case c.hidden:
		case c.define == nil:
			all = append(all, reference(c.subcommands, path, group)...)
		default:
			all = append(all, c.describe(path, group))
		}
	}
	return all
}

func (c *command) describe(path []string, group string) manual.Command {
	var defined flagSet
	c.define(&defined)
	described := manual.Command{
		Name: strings.Join(path, " "), Group: group, Usage: c.usage(path), Summary: c.summary, Example: c.example, Flags: []manual.Flag{},
	}
	for _, flag := range defined.flags {
		described.Flags = append(described.Flags, describeFlag(flag.(cli.DocGenerationFlag)))
	}
	return described
}

func describeFlag(flag cli.DocGenerationFlag) manual.Flag {
	described := manual.Flag{Name: "--" + flag.Names()[0], Summary: strings.ReplaceAll(flag.GetUsage(), "`", "")}
	if len(flag.Names()[0]) == 1 {
		described.Name = described.Name[1:]
	}
	if parts := strings.Split(flag.GetUsage(), "`"); len(parts) > 2 {
		described.Value = parts[1]
		described.Summary = strings.TrimPrefix(described.Summary, described.Value+": ")
	}
	return described
}
