package agent

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/pelletier/go-toml/v2"

	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/hooks/userfile"
)

// codex is the Codex CLI.
func codex() *Adapter {
	return &Adapter{
		Name:   "codex",
		Advice: "Codex skips hooks silently until you trust the project and approve each of them in /hooks.",
		events: claude().events,
		tools:  tools{shell: []string{"Bash"}, edit: []string{"apply_patch"}, delegate: []string{"spawn_agent"}},
		encode: encodeNested,
		parts: func(a *Adapter) []part {
			return []part{
				a.nestedHooks(".codex/hooks.json", hookTimeout),
				{path: ".codex/config.toml", put: putCodexServer, remove: removeBlock(userfile.Comment)},
			}
		},
		folder: ".codex", folderVariable: "CODEX_HOME", setting: codexSetting,
	}
}

// codexConfig is what matters here of a config.toml.
type codexConfig struct {
	Servers map[string]any `toml:"mcp_servers"`
	Shell   struct {
		Set map[string]any `toml:"set"`
	} `toml:"shell_environment_policy"`
}

func parseCodexConfig(text []byte) (config codexConfig, err error) {
	if err := toml.Unmarshal(text, &config); err != nil {
		return config, fault.New("broken-toml", "%v", err).Try("mend the file, then run this again")
	}
	return config, nil
}

// checkAddition refuses text that our lines have broken, as they do after an inline table of the same name.
func checkAddition(text []byte, lines string) error {
	if _, err := parseCodexConfig(text); err != nil {
		return fault.New("broken-toml", "its layout leaves no room for a new table").Try("add by hand: %s", lines)
	}
	return nil
}

func putCodexServer(old []byte) ([]byte, error) {
	const server = "[mcp_servers.flowt]\ncommand = \"git\"\nargs = [\"flowt\", \"mcp\"]\n"
	config, err := parseCodexConfig(old)
	if err != nil || config.Servers[serverName] != nil {
		return old, err
	}
	text, err := userfile.Comment.Put(old, userfile.Comment.Wrap(server), len(old))
	if err != nil {
		return nil, err
	}
	return text, checkAddition(text, server)
}

func codexSetting(key, value string) part {
	const header = "[shell_environment_policy.set]"
	return part{path: "config.toml", put: func(old []byte) ([]byte, error) {
		config, err := parseCodexConfig(old)
		if _, set := config.Shell.Set[key]; set || err != nil {
			return old, err
		}
		quoted, _ := json.Marshal(value) // TOML reads JSON's strings
		line := key + " = " + string(quoted)
		lines := slices.Collect(bytes.Lines(old))
		text := appendLines(old, header, line)
		if i := slices.IndexFunc(lines, func(l []byte) bool { return bytes.HasPrefix(bytes.TrimSpace(l), []byte(header)) }); i >= 0 {
			text = slices.Concat(appendLines(slices.Concat(lines[:i+1]...), line), slices.Concat(lines[i+1:]...))
		}
		return text, checkAddition(text, header+" "+line)
	}}
}
