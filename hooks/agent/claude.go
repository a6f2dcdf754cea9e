package agent

const claudeName = "claude"

// claude is Claude Code.
func claude() *Adapter {
	return &Adapter{
		Name:   claudeName,
		Advice: "Start Claude Code at the top of the repository; from a subfolder it does not run the project's hooks.",
		events: events{"SessionStart", "UserPromptSubmit", "PreToolUse", "Stop"},
		tools: tools{
			shell: []string{"Bash"}, powerShell: []string{"PowerShell"},
			edit: []string{"Write", "Edit", "MultiEdit", "NotebookEdit"}, delegate: []string{"Agent", "Task"},
		},
		encode: encodeNested,
		parts: func(a *Adapter) []part {
			return []part{a.nestedHooks(".claude/settings.json", hookTimeout), a.importer("CLAUDE.md"), mcpServer(".mcp.json")}
		},
		folder: ".claude", folderVariable: "CLAUDE_CONFIG_DIR",
		setting: func(key, value string) part { return jsonSetting("settings.json", value, "env", key) },
	}
}

// encodeNested speaks Claude's dialect, which Codex shares. It never says
// "allow", since that would skip the agent's own permission prompt.
func encodeNested(event Event, reply Reply) Output {
	own := claude().events
	switch {
	case reply.Refusal != "" && event.Moment == Stop:
		return keepWorking(reply.Refusal)
	case reply.Refusal != "":
		return printed(answer{Specific: &specific{Event: own.preTool, Permission: "deny", Why: reply.Refusal}})
	case reply.Context != "":
		return printed(answer{SystemMessage: reply.Notice, Specific: &specific{Event: own.at(event.Moment), Context: reply.Context}})
	}
	return printed(answer{SystemMessage: reply.Notice})
}
