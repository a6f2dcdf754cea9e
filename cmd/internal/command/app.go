// Package command is the command line: each command parses its arguments, calls
// one use case and prints the result. Wiring and exit codes live here, once.
package command

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/git-flowt/git-flowt/cmd/internal/render"
	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/hooks"
)

// Exit codes.
const (
	exitDone    = 0
	exitRefused = 1
	exitError   = 2
)

// command is one entry of the command line, or a family of them.
type command struct {
	name string
	// args is the usage and also the rule: [OPTIONAL], REPEATED…, [-- COMMAND…].
	args    string
	summary string
	example string
	group   string
	hidden  bool
	// passThrough hands every flag that the command does not define on as an argument.
	passThrough bool
	// define declares the flags and returns what to do once they are set.
	define      func(*flagSet) action
	subcommands []command
}

type action func(s *session, args []string) error

// groups is their order.
var groups = []string{groupEveryday, groupTickets, groupGuard, groupGitHub, groupAgents, groupTeams, groupMemory, groupSetUp}

// Groups of commands in the help.
const (
	groupEveryday = "1. Every day"
	groupTickets  = "2. Tickets"
	groupGuard    = "3. The guard"
	groupGitHub   = "4. GitHub"
	groupAgents   = "5. Coding agents"
	groupTeams    = "6. Teams"
	groupMemory   = "7. Memory"
	groupSetUp    = "8. Set-up and sync"
)

func commands() []command {
	return slices.Concat(
		workCommands(), ticketCommands(), readCommands(), guardCommands(), githubCommands(), agentCommands(),
		assistCommands(), teamCommands(), memoryCommands(), setUpCommands(), manualCommands(), hookCommands(),
	)
}

// exit ends the program with a code, after everything has been said.
type exit int

func (e exit) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

// Main runs one command line and returns its exit code.
func Main(ctx context.Context, args []string) (code int) {
	s := newSession(ctx, args)
	defer s.close()
	defer func() {
		if failure := recover(); failure != nil {
			code = s.report(fault.New("internal", "internal error: %v", failure).Try("git flowt doctor"))
		}
	}()
	return s.report(s.run(args))
}

func (s *session) run(args []string) error {
	root := command{name: "git flowt", summary: "Tickets in git notes, and a guard that holds each commit to its ticket", subcommands: commands()}
	line, err := readLine(&root, args)
	s.json, s.tail = line.json, line.tail
	s.failOpen = len(line.path) > 0 && line.path[0] == "hook"
	if err != nil {
		return err
	}
	for _, dir := range line.dirs {
		if err := os.Chdir(dir); err != nil && dir != "" {
			return fault.Usage("cannot change to %s: %v", dir, errors.Unwrap(err))
		}
	}
	if line.workspace != nil {
		if err := s.enterWorkspace(*line.workspace); err != nil {
			return err
		}
	} else {
		s.ticket = line.ticket()
	}
	return s.app(&root, line).RunContext(s.ctx, slices.Concat([]string{root.name}, line.path, line.flags))
}

// app hands urfave/cli the one command that runs or, for help, all of them.
func (s *session) app(root *command, line commandLine) *cli.App {
	top := s.convert(root, line, nil)
	return &cli.App{
		Name: root.name, HelpName: root.name, Usage: root.summary, UsageText: "git flowt [-C DIR] [--workspace NAME] COMMAND [ARGUMENTS] [FLAGS]",
		Commands: top.Subcommands, Flags: top.Flags, Action: top.Action, OnUsageError: top.OnUsageError,
		Writer: os.Stdout, ErrWriter: os.Stderr, HideHelpCommand: true, HideVersion: true,
		ExitErrHandler: func(*cli.Context, error) {},
	}
}

func (s *session) convert(c *command, line commandLine, path []string) *cli.Command {
	converted := &cli.Command{
		Name: c.name, Usage: c.summary, Category: c.group, Hidden: c.hidden, HideHelpCommand: true,
		UsageText: c.usage(path),
		OnUsageError: func(_ *cli.Context, err error, _ bool) error {
			return fault.Usage("%.300s", strings.Replace(err.Error(), "flag -", "--", 1)).Try("git flowt help %s", strings.Join(path, " "))
		},
	}
	if c.example != "" {
		converted.Description = "For example: " + c.example
	}
	if c == line.command && line.action != nil {
		converted.Flags = line.defined.flags
		converted.Action = func(*cli.Context) error { return line.action(s, line.args) }
	}
	for i := range c.subcommands {
		if sub := &c.subcommands[i]; c == line.command || len(line.path) > len(path) && line.path[len(path)] == sub.name {
			converted.Subcommands = append(converted.Subcommands, s.convert(sub, line, append(slices.Clone(path), sub.name)))
		}
	}
	return converted
}

func (c *command) usage(path []string) string {
	if len(c.subcommands) > 0 {
		return "git flowt " + strings.Join(path, " ") + " COMMAND"
	}
	return strings.TrimSpace("git flowt " + strings.Join(path, " ") + " " + c.args)
}

// report prints a failure and returns the exit code for it.
func (s *session) report(err error) int {
	code, ended := errors.AsType[exit](err)
	switch {
	case ended:
		return int(code)
	case err == nil:
		s.tellNotices()
		return exitDone
	case errors.Is(err, hooks.ErrReported):
		return exitRefused
	case s.failOpen && fault.Is(err, "internal"):
		s.warn(err.Error())
		return exitDone
	}
	s.tellNotices()
	if s.json {
		s.out.JSON(render.FailureOf(err))
	} else {
		s.out.Flush()
		s.err.Failure(err)
	}
	if fault.From(err).Refused {
		return exitRefused
	}
	return exitError
}
