package agent

import (
	"encoding/json"
	"slices"

	"github.com/git-flowt/git-flowt/gitflow/ticket"
)

// Adapter is all that is particular to one agent.
type Adapter struct {
	Name string
	// Advice is what the user must do before the hooks run.
	Advice string
	// DenialCode is the exit code that denies a tool, where no reply can.
	DenialCode int

	// events holds the agent's own name for each moment. Without any, it only reads rules.
	events events
	tools  tools
	// skipsGitHooks is set for an agent whose shell turns git's hooks off.
	skipsGitHooks bool

	encode func(Event, Reply) Output
	// parts are what installing adds to the working tree, beside the hub.
	parts func(*Adapter) []part
	// setting adds a variable for the agent, in the given folder of its own.
	setting func(key, value string) part
	// folder is that folder's name, in a project and at home, and folderVariable moves the one at home.
	folder, folderVariable string
}

type events struct{ sessionStart, prompt, preTool, stop string }

func (e events) at(moment Moment) string {
	return []string{e.sessionStart, e.prompt, e.preTool, e.stop}[slices.Index(Moments, moment)]
}

// tools sorts an agent's tools by what they do.
type tools struct{ shell, powerShell, edit, remove, delegate []string }

func (t tools) all() []string {
	return slices.Concat(t.shell, t.powerShell, t.edit, t.remove, t.delegate)
}

func adapters() []*Adapter {
	return []*Adapter{claude(), codex(), gemini(), copilot(), cursor(), kiro(), windsurf(), jetbrains()}
}

// Names lists the agents that have an adapter.
func Names() []string { return namesOf(adapters()) }

func namesOf(list []*Adapter) []string {
	names := make([]string, len(list))
	for i, a := range list {
		names[i] = a.Name
	}
	return names
}

// Named returns an agent's adapter.
func Named(name string) (*Adapter, error) {
	if err := ticket.Choose("agent", &name, Names()); err != nil {
		return nil, err
	}
	return adapters()[slices.Index(Names(), name)], nil
}

// HasHooks is false for an agent that can only be pointed to the rules.
func (a *Adapter) HasHooks() bool { return a.encode != nil }

// Encode puts a reply to an event that came through this agent's configuration.
func (a *Adapter) Encode(event Event, reply Reply) Output {
	// An agent that borrows a configuration takes refusals in the lender's terms, and all else in its own.
	if event.Agent != nil && reply.Refusal == "" {
		a = event.Agent
	}
	if !a.HasHooks() {
		return Output{}
	}
	return a.encode(event, reply)
}

// answer has the keys of every agent's replies. Each adapter fills in only its
// own, since some agents discard a reply with a key that they do not know.
type answer struct {
	Decision      string    `json:"decision,omitempty"`
	Reason        string    `json:"reason,omitempty"`
	SystemMessage string    `json:"systemMessage,omitempty"`
	Specific      *specific `json:"hookSpecificOutput,omitempty"`
	specific
}

type specific struct {
	Event      string `json:"hookEventName,omitempty"`
	Permission string `json:"permissionDecision,omitempty"`
	Why        string `json:"permissionDecisionReason,omitempty"`
	Context    string `json:"additionalContext,omitempty"`
}

func keepWorking(reason string) Output { return printed(answer{Decision: "block", Reason: reason}) }

func printed(document any) Output {
	text, _ := json.Marshal(document) // it holds only strings
	if string(text) == "{}" {
		return Output{}
	}
	return Output{Stdout: string(text) + "\n"}
}
