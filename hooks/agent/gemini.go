package agent

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow/fault"
)

const geminiSettings = ".gemini/settings.json"

// gemini is the Gemini CLI.
func gemini() *Adapter {
	return &Adapter{
		Name:          "gemini",
		Advice:        "Start Gemini at the top of the repository, and trust the folder; otherwise it does not run the project's hooks.",
		events:        events{"SessionStart", "BeforeAgent", "BeforeTool", "AfterAgent"},
		tools:         tools{shell: []string{"run_shell_command"}, edit: []string{"write_file", "replace"}},
		skipsGitHooks: true,
		encode:        encodeGemini,
		parts: func(a *Adapter) []part {
			return []part{a.nestedHooks(geminiSettings, hookTimeout*1000), a.importer("GEMINI.md"), mcpServer(geminiSettings)}
		},
		folder: ".gemini", setting: geminiSetting,
	}
}

func encodeGemini(event Event, reply Reply) Output {
	document := answer{SystemMessage: reply.Notice}
	switch {
	case reply.Refusal != "" && event.Moment == Stop:
		return keepWorking(reply.Refusal)
	case reply.Refusal != "":
		document.Decision, document.Reason = "deny", reply.Refusal
	case reply.Context != "" && event.Moment != PreTool:
		document.Specific = &specific{Event: gemini().events.at(event.Moment), Context: reply.Context}
	}
	// Given nothing on stdout, Gemini takes stderr for the reply.
	return Output{Stdout: cmp.Or(printed(document).Stdout, "{}\n")}
}

// geminiSetting writes to a dotenv file, which has quotes but no escapes.
func geminiSetting(key, value string) part {
	return part{path: ".env", put: func(old []byte) ([]byte, error) {
		for line := range bytes.Lines(old) {
			name, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimSpace(string(line)), "export "), "=")
			if strings.TrimSpace(name) == key {
				return old, nil
			}
		}
		for _, quote := range []string{"'", "`"} {
			if !strings.Contains(value, quote) {
				return appendLines(old, key+"="+quote+value+quote), nil
			}
		}
		return nil, fault.Usage("it cannot hold a value with both ' and `")
	}}
}
