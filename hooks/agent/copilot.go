package agent

// copilot is the GitHub Copilot CLI, and the editors that use its hook engine.
func copilot() *Adapter {
	type entry struct {
		Type    string `json:"type"`
		Bash    string `json:"bash"`
		Timeout int    `json:"timeoutSec"`
	}
	return &Adapter{
		Name:   "copilot",
		Advice: "Copilot runs the project's hooks only in a folder that you trust.",
		events: events{"sessionStart", "userPromptSubmitted", "preToolUse", "agentStop"},
		tools: tools{
			shell: []string{"bash"}, powerShell: []string{"powershell"},
			edit: []string{"create", "edit", "apply_patch", "str_replace_editor"}, delegate: []string{"task"},
		},
		encode: encodeCopilot,
		parts: func(a *Adapter) []part {
			hooks := a.hooksByEvent(".github/hooks/flowt.json", func(moment Moment) any {
				return entry{"command", a.command(moment, "{}"), hookTimeout}
			}, setting{"version", 1})
			return []part{hooks, mcpServer(".mcp.json")}
		},
	}
}

func encodeCopilot(event Event, reply Reply) Output {
	switch {
	case reply.Refusal != "" && event.Moment == Stop:
		return keepWorking(reply.Refusal)
	case reply.Refusal != "":
		return printed(specific{Permission: "deny", Why: reply.Refusal})
	}
	output := printed(specific{Context: reply.Context})
	output.Stderr = reply.Notice
	return output
}
