package agent

import "cmp"

// cursorAllows is the reply without which Cursor denies the tool.
const cursorAllows = `{"permission":"allow"}`

// cursor is the Cursor editor and its CLI.
func cursor() *Adapter {
	type entry struct {
		Command string `json:"command"`
		Matcher string `json:"matcher,omitempty"`
		Timeout int    `json:"timeout"`
	}
	return &Adapter{
		Name:   "cursor",
		Advice: "Cursor runs the project's hooks only in a workspace that you trust.",
		events: events{"sessionStart", "beforeSubmitPrompt", "preToolUse", "stop"},
		tools:  tools{shell: []string{"Shell"}, edit: []string{"Write"}, remove: []string{"Delete"}, delegate: []string{"Task"}},
		encode: encodeCursor,
		parts: func(a *Adapter) []part {
			hooks := a.hooksByEvent(".cursor/hooks.json", func(moment Moment) any {
				if moment == PreTool {
					return entry{a.command(moment, cursorAllows), a.matcher(moment), hookTimeout}
				}
				return entry{Command: a.command(moment, "{}"), Timeout: hookTimeout}
			}, setting{"version", 1})
			return []part{hooks, mcpServer(".cursor/mcp.json")}
		},
	}
}

func encodeCursor(event Event, reply Reply) Output {
	var document struct {
		Permission   string `json:"permission,omitempty"`
		UserMessage  string `json:"user_message,omitempty"`
		AgentMessage string `json:"agent_message,omitempty"`
		FollowUp     string `json:"followup_message,omitempty"`
		Context      string `json:"additional_context,omitempty"`
	}
	switch {
	case event.Moment == SessionStart:
		document.Context = reply.Context
	case event.Moment == Stop:
		document.FollowUp = reply.Refusal
	case event.Moment == PreTool && reply.Refusal != "":
		document.Permission, document.UserMessage, document.AgentMessage = "deny", reply.Refusal, reply.Refusal
	case event.Moment == PreTool:
		document.Permission, document.UserMessage, document.AgentMessage = "allow", reply.Notice, reply.Context
	}
	return Output{Stdout: cmp.Or(printed(document).Stdout, "{}\n"), Stderr: reply.Notice}
}
