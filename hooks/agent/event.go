// Package agent holds coding agents to their tickets. Each agent has an Adapter,
// which only translates: from its payloads to an Event, from a Reply to what it
// understands, and from "install" to its own files. All else is shared.
package agent

import "github.com/git-flowt/git-flowt/hooks/agent/shellguard"

// Moment is when an agent calls.
type Moment string

// The moments, as `git-flowt hook NAME EVENT` spells them.
const (
	SessionStart Moment = "session-start"
	Prompt       Moment = "prompt"
	PreTool      Moment = "pre-tool"
	Stop         Moment = "stop"
)

// Moments lists them in the order in which they first come.
var Moments = []Moment{SessionStart, Prompt, PreTool, Stop}

// Event is one call from any agent.
type Event struct {
	Moment Moment
	// Agent is who calls, which need not be whose configuration the call came through.
	Agent        *Adapter
	Dir          string // absolute
	Conversation string
	Model        string
	SubAgent     bool

	Prompt string

	// Effects and Delegation are what the tool at PreTool would do.
	shellguard.Effects
	Delegation *Delegation

	Answer    string // the agent's last message
	Continued bool   // an earlier stop of this turn was blocked
	Aborted   bool
}

// Delegation is the start of a sub-agent.
type Delegation struct {
	Type  string
	Model string // "" if none is asked for
	Fork  bool   // it carries the conversation on, so it must share the model
}

// Reply is the answer to an event. The zero value raises no objection.
type Reply struct {
	// Refusal denies the tool or, at Stop, asks for another turn.
	Refusal string
	// Context is for the model to read, and Notice for the person.
	Context, Notice string
}

// Output is a reply in one agent's terms.
type Output struct {
	Stdout, Stderr string
	Code           int
}
