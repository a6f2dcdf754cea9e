package command

import (
	"slices"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/usertext"
)

// commandLine is the words of a call, sorted. urfave/cli ignores flags that
// follow an argument, so it is given the flags alone.
type commandLine struct {
	command *command
	path    []string // the command's names
	defined flagSet
	action  action

	flags, args []string
	tail        []string // the COMMAND after "--", for commands that take one
	dirs        []string // of -C
	workspace   *string
	json, help  bool
}

func readLine(words []string) (commandLine, error) {
	line := commandLine{command: &command{subcommands: commands()}}
	var first error // reading goes on, since --json may yet say how to report it
	for len(words) > 0 {
		var err error
		if words, err = line.take(words[0], words[1:]); first == nil {
			first = err
		}
	}
	switch {
	case first != nil:
		return line, first
	case line.help, len(line.path) == 0:
		line.help = true
		return line, nil
	case line.action == nil:
		return line, fault.Usage("name a command: %s", strings.Join(line.command.names(), ", ")).Try("%s", line.helpHint())
	}
	return line, line.checkArguments()
}

// take sorts one word, and returns the words that are left.
func (l *commandLine) take(word string, rest []string) ([]string, error) {
	name, value, hasValue := strings.Cut(strings.TrimLeft(word, "-"), "=")
	// Text such as "- first point" is no flag.
	isFlag := strings.HasPrefix(word, "-") && name != "" && !strings.ContainsAny(name, " \n")
	flag := l.defined.lookup(name)
	switch {
	case l.command.passThrough && (word == "--" || l.command.hidden):
		l.args = slices.Concat(l.args, []string{word}, rest)
		return nil, nil
	case word == "--" && strings.Contains(l.command.args, "[-- "):
		l.tail = rest
		return nil, nil
	case word == "--":
		l.args = append(l.args, rest...)
		return nil, nil
	case !isFlag && l.action == nil:
		return rest, l.enter(word)
	case word == "--json":
		l.json = true
	case word == "--help", word == "-h":
		l.help = true
	case word == "--version" && len(l.path) == 0:
		return rest, l.enter("version")
	case !isFlag:
		l.args = append(l.args, word)
	case name == "workspace" && hasValue:
		l.workspace = &value
	case name == "workspace" && len(rest) > 0:
		l.workspace, rest = &rest[0], rest[1:]
	case flag == nil && l.command.passThrough:
		l.args = append(l.args, word)
		if (word == "--message" || !strings.HasPrefix(word, "--") && strings.HasSuffix(word, "m")) && len(rest) > 0 {
			l.args, rest = append(l.args, rest[0]), rest[1:] // a message may look like one of our flags
		}
	case flag == nil && word != "-C" && name != "workspace":
		return rest, l.unknown("flag", word, append(l.defined.names(), "json", "workspace"))
	case hasValue || flag != nil && !flag.TakesValue():
		l.flags = append(l.flags, word)
	case len(rest) == 0:
		return nil, fault.Usage("%s needs a value", word).Try("%s", l.helpHint())
	case word == "-C":
		l.dirs, rest = append(l.dirs, rest[0]), rest[1:]
	default:
		l.flags, rest = append(l.flags, word+"="+rest[0]), rest[1:]
	}
	return rest, nil
}

// enter steps into the subcommand that a word names.
func (l *commandLine) enter(word string) error {
	if word == "help" {
		l.help = true
		return nil
	}
	i := slices.IndexFunc(l.command.subcommands, func(c command) bool { return c.name == word })
	if i < 0 {
		return l.unknown("command", word, l.command.names())
	}
	l.command, l.path = &l.command.subcommands[i], append(l.path, word)
	if l.command.define != nil {
		l.action = l.command.define(&l.defined)
	}
	return nil
}

func (c *command) names() []string {
	var names []string
	for _, sub := range c.subcommands {
		if !sub.hidden {
			names = append(names, sub.name)
		}
	}
	return names
}

func (l *commandLine) unknown(what, word string, known []string) error {
	word, _, _ = strings.Cut(word, "=")
	err := fault.Usage("unknown %s %.80q", what, word).Try("%s", l.helpHint())
	if nearest := usertext.Nearest(strings.TrimLeft(word, "-"), known); nearest != "" {
		if what == "flag" {
			nearest = "--" + nearest
		}
		return err.Try("did you mean %s? See: %s", nearest, err.Hint)
	}
	return err
}

func (l *commandLine) helpHint() string {
	return strings.TrimSpace("git flowt help " + strings.Join(l.path, " "))
}

// checkArguments holds the arguments to the command's usage.
func (l *commandLine) checkArguments() error {
	usage, _, _ := strings.Cut(l.command.args, "[-- ")
	names := strings.Fields(usage)
	required := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name[0] == '[' })
	switch {
	case len(l.args) < len(required):
		return fault.Usage("%s is missing", strings.TrimSuffix(required[len(l.args)], "…")).Try("%s", l.command.usage(l.path))
	case len(l.args) > len(names) && !strings.Contains(usage, "…"):
		return fault.Usage("spare argument %.80q; quote text that has spaces", l.args[len(names)]).Try("%s", l.command.usage(l.path))
	case !l.command.passThrough && slices.Contains(l.args, ""):
		// An unset shell variable must not come to mean the active ticket.
		return fault.Usage("an argument is empty").Try("%s", l.command.usage(l.path))
	}
	return nil
}

// ticket returns the argument that names a ticket, if the usage begins with one.
func (l *commandLine) ticket() string {
	usage := strings.Fields(l.command.args)
	if len(l.path) != 1 || len(usage) == 0 || !strings.HasPrefix(strings.TrimPrefix(usage[0], "["), "ID") {
		return ""
	}
	// In "[ID] TEXT", one argument is the text.
	if usage[0] == "[ID]" && len(l.args) == 1 && len(usage) > 1 && usage[1][0] != '[' {
		return ""
	}
	return optional(l.args)
}

// optional returns the argument of a command that takes at most one, or "".
func optional(args []string) string {
	if len(args) == 0 {
		return ""
	}
	return args[0]
}
