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

// Groups of commands, in the order of the help.
const (
	groupEveryday = "Every day"
	groupTickets  = "Tickets"
	groupGuard    = "The guard"
	groupGitHub   = "GitHub"
	groupAgents   = "Coding agents"
	groupTeams    = "Teams"
	groupMemory   = "Memory"
	groupSetUp    = "Set-up and sync"
)

var groups = []string{groupEveryday, groupTickets, groupGuard, groupGitHub, groupAgents, groupTeams, groupMemory, groupSetUp}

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
	tuneRuntime()
	s := newSession(ctx, args)
	defer s.out.Flush()
	defer func() {
		if failure := recover(); failure != nil {
			code = s.report(fault.New("internal", "internal error: %v", failure).Try("git flowt doctor"))
		}
	}()
	return s.report(s.run(args))
}

func (s *session) run(args []string) error {
	line, err := readLine(args)
	s.json, s.tail = line.json, line.tail
	s.failOpen = len(line.path) > 0 && line.path[0] == "hook"
	if err != nil {
		return err
	}
	if line.help {
		return s.help(line)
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
	app := cli.App{
		Name: "git flowt", Flags: line.defined.flags, HideHelp: true, HideVersion: true,
		Action:         func(*cli.Context) error { return line.action(s, line.args) },
		ExitErrHandler: func(*cli.Context, error) {},
		OnUsageError: func(_ *cli.Context, err error, _ bool) error {
			return fault.Usage("%.300s", strings.Replace(err.Error(), "flag -", "--", 1)).Try("%s", line.helpHint())
		},
	}
	return app.RunContext(s.ctx, append([]string{app.Name}, line.flags...))
}

func (c *command) usage(path []string) string {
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
