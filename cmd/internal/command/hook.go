package command

import (
	"slices"

	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/git"
	"github.com/git-flowt/git-flowt/hooks"
	"github.com/git-flowt/git-flowt/hooks/agent"
)

// hookCommands are called by git and by coding agents, not by people.
func hookCommands() []command {
	return []command{{name: "hook", args: "NAME [ARGS…]", hidden: true, passThrough: true, define: func(*flagSet) action { return runHook }}}
}

func runHook(s *session, args []string) error {
	if adapter, err := agent.Named(args[0]); err == nil {
		return s.runAgentHook(adapter, agent.Moment(optional(args[1:])))
	} else if slices.Contains(agent.Moments, agent.Moment(optional(args[1:]))) {
		s.warn(err.Error()) // a later version may have set it up
		return nil
	}
	if hooks.AnswerProbe(args[0]) {
		return exit(exitRefused) // so that the project's own hook does not go on
	}
	if hooks.StandsDown(args[0]) {
		return nil
	}
	if err := s.open("."); fault.Is(err, git.NoRepository) {
		return nil
	} else if err != nil {
		return err
	}
	return hooks.Run(s.ctx, s.flow, hooks.Call{Name: args[0], Args: args[1:], Stdin: s.stdin})
}
