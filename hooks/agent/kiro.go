package agent

import (
	"fmt"

	"github.com/git-flowt/git-flowt/hooks/userfile"
)

const (
	kiroName    = "kiro"
	kiroDenial  = 2
	kiroServers = ".kiro/settings/mcp.json"
	// kiroProfile is the custom agent that carries the hooks in version 2 of the CLI.
	kiroProfile = "flowt"
)

// kiro is Kiro's IDE and its CLI, in versions 2 and 3.
func kiro() *Adapter {
	return &Adapter{
		Name:       kiroName,
		Advice:     "Kiro CLI 2 runs the hooks only under `--agent flowt`, or after: git flowt adapter install kiro --set-default",
		DenialCode: kiroDenial,
		events:     events{"SessionStart", "UserPromptSubmit", "PreToolUse", "Stop"},
		tools: tools{
			shell: []string{"execute_bash", "shell"}, powerShell: []string{"execute_pwsh"},
			edit: []string{"fs_write", "write", "str_replace", "fs_append"}, remove: []string{"delete_file"},
		},
		encode: encodeKiro,
		parts: func(a *Adapter) []part {
			return []part{kiroHooks(a), kiroAgent(a), mcpServer(kiroServers), kiroDefault()}
		},
	}
}

func encodeKiro(event Event, reply Reply) Output {
	switch {
	case reply.Refusal != "" && event.Moment == Stop:
		return keepWorking(reply.Refusal)
	case reply.Refusal != "":
		return Output{Stderr: reply.Refusal, Code: kiroDenial}
	}
	return Output{Stdout: reply.Context, Stderr: reply.Notice}
}

// kiroCommand lets the exit code through, and still succeeds without the binary.
func kiroCommand(a *Adapter, moment Moment) string {
	return fmt.Sprintf("if command -v git-flowt >/dev/null; then %s%s; fi", a.call(), moment)
}

// kiroHooks are for the IDE and version 3 of the CLI.
func kiroHooks(a *Adapter) part {
	type action struct {
		Type    string `json:"type"`
		Command string `json:"command"`
	}
	type entry struct {
		Name    string `json:"name"`
		Trigger string `json:"trigger"`
		Action  action `json:"action"`
		Timeout int    `json:"timeout"`
	}
	return a.hooks(".kiro/hooks/flowt.json", func(moment Moment) ([]string, any) {
		return []string{"hooks"}, entry{"flowt-" + string(moment), a.events.at(moment), action{"command", kiroCommand(a, moment)}, hookTimeout}
	}, setting{"version", "v1"})
}

// kiroAgent is for version 2 of the CLI.
func kiroAgent(a *Adapter) part {
	type entry struct {
		Command string `json:"command"`
	}
	own := events{"agentSpawn", "userPromptSubmit", "preToolUse", "stop"}
	return a.hooks(".kiro/agents/"+kiroProfile+".json",
		func(moment Moment) ([]string, any) {
			return []string{"hooks", own.at(moment)}, entry{kiroCommand(a, moment)}
		},
		setting{"name", kiroProfile}, setting{"description", "The default tools, held to the active git-flowt ticket"},
		setting{"tools", []string{"*"}}, setting{"resources", []string{"file://" + hubFile, "file://.kiro/steering/**/*.md"}},
		setting{"includeMcpJson", true},
	)
}

// kiroDefault makes that agent the one that the CLI starts with here.
func kiroDefault() part {
	const path, key = ".kiro/settings/cli.json", "chat.defaultAgent"
	return part{
		path:  path,
		optIn: true,
		put:   editJSON(path, func(doc *userfile.JSON) error { return doc.Set(kiroProfile, key) }),
		remove: editJSON(path, func(doc *userfile.JSON) error {
			if doc.Has(kiroProfile, key) {
				doc.Delete(key)
			}
			return nil
		}),
	}
}
