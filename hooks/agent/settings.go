package agent

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/git-flowt/git-flowt/gitflow/usertext"
	"github.com/git-flowt/git-flowt/hooks/userfile"
)

// Codex asks for its hooks to be approved again whenever one changes, so what
// is written here names no path and no version, and should stay as it is.

const (
	hookTimeout = 30 // seconds
	serverName  = "flowt"
)

// call is how each of the agent's hooks calls us, and how we know them again.
func (a *Adapter) call() string { return "git-flowt hook " + a.Name + " " }

// command is a hook that gives the fallback reply where the binary is missing or crashes.
func (a *Adapter) command(moment Moment, fallback string) string {
	return fmt.Sprintf("%s%s || echo %s", a.call(), moment, usertext.Quote(fallback))
}

// matcher spares the tools that only read a call of the hook.
func (a *Adapter) matcher(moment Moment) string {
	if moment != PreTool {
		return ""
	}
	return strings.Join(a.tools.all(), "|")
}

// nestedHooks has the shape that Claude, Codex and Gemini share.
func (a *Adapter) nestedHooks(path string, timeout int) part {
	type hook struct {
		Type    string `json:"type"`
		Command string `json:"command"`
		Timeout int    `json:"timeout"`
	}
	type group struct {
		Matcher string `json:"matcher,omitempty"`
		Hooks   []hook `json:"hooks"`
	}
	return a.hooksByEvent(path, func(moment Moment) any {
		return group{a.matcher(moment), []hook{{"command", a.command(moment, "{}"), timeout}}}
	})
}

func (a *Adapter) hooksByEvent(path string, entry func(Moment) any, frame ...setting) part {
	return a.hooks(path, func(moment Moment) ([]string, any) {
		return []string{"hooks", a.events.at(moment)}, entry(moment)
	}, frame...)
}

// setting is a key at the top of a file.
type setting struct {
	key   string
	value any
}

// hooks is an entry for each moment, in the list that place names. The frame
// is what such a file needs beside its hooks; it goes when nothing else is left.
func (a *Adapter) hooks(path string, place func(Moment) (list []string, entry any), frame ...setting) part {
	put := func(doc *userfile.JSON) error {
		for _, s := range frame {
			if !doc.Get(s.key).Exists() {
				if err := doc.Set(s.value, s.key); err != nil {
					return err
				}
			}
		}
		var wanted [][]string
		for _, moment := range Moments {
			list, entry := place(moment)
			at, err := ensureEntry(doc, list, entry)
			if wanted = append(wanted, at); err != nil {
				return err
			}
		}
		a.deleteHooks(doc, wanted)
		return nil
	}
	remove := func(doc *userfile.JSON) error {
		if !a.deleteHooks(doc, nil) {
			return nil
		}
		own := slices.DeleteFunc(slices.Clone(frame), func(s setting) bool { return !doc.Has(s.value, s.key) })
		if len(own) == len(doc.Get().Map()) {
			for _, s := range own {
				doc.Delete(s.key)
			}
		}
		return nil
	}
	return part{path: path, sign: a.call(), put: editJSON(path, put), remove: editJSON(path, remove)}
}

// ensureEntry returns the path of an entry in a list, adding it if need be.
func ensureEntry(doc *userfile.JSON, list []string, entry any) ([]string, error) {
	count := len(doc.Get(list...).Array())
	for i := range count {
		if at := indexed(list, i); doc.Has(entry, at...) {
			return at, nil
		}
	}
	return indexed(list, count), doc.Append(entry, list...)
}

func indexed(list []string, i int) []string { return append(slices.Clone(list), strconv.Itoa(i)) }

// deleteHooks takes out our hooks, except those at the given paths, and reports whether there were any.
func (a *Adapter) deleteHooks(doc *userfile.JSON, except [][]string) bool {
	found := a.findHooks(doc.Get("hooks"), []string{"hooks"})
	for _, at := range slices.Backward(found) {
		if !slices.ContainsFunc(except, func(kept []string) bool { return slices.Equal(kept, at) }) {
			doc.Delete(at...)
		}
	}
	return len(found) > 0
}

// findHooks returns the paths of our hooks below a value, in any agent's shape.
// A group counts as one, unless it holds someone else's hook too.
func (a *Adapter) findHooks(value gjson.Result, path []string) (found [][]string) {
	ours := func(hook gjson.Result) bool {
		return strings.Contains(fields(hook.Map()).text("command", "bash")+hook.Get("action.command").Str, a.call())
	}
	group := value.Get("hooks").Array()
	if ours(value) || len(group) > 0 && !slices.ContainsFunc(group, func(hook gjson.Result) bool { return !ours(hook) }) {
		return [][]string{path}
	}
	if value.Type == gjson.JSON {
		for key, member := range value.ForEach {
			found = append(found, a.findHooks(member, append(slices.Clone(path), key.String()))...)
		}
	}
	return found
}

// mcpServer is our entry among an agent's MCP servers. One that the user has
// made their own, with another command, is left alone.
func mcpServer(path string) part {
	server := struct {
		Command string   `json:"command"`
		Args    []string `json:"args"`
	}{"git", []string{"flowt", "mcp"}}
	p := jsonSetting(path, server, "mcpServers", serverName)
	p.remove = editJSON(path, func(doc *userfile.JSON) error {
		if doc.Has(server.Command, "mcpServers", serverName, "command") && doc.Has(server.Args, "mcpServers", serverName, "args") {
			doc.Delete("mcpServers", serverName)
		}
		return nil
	})
	return p
}

// jsonSetting is a value that is added only where its key is absent.
func jsonSetting(path string, value any, key ...string) part {
	return part{path: path, put: editJSON(path, func(doc *userfile.JSON) error {
		if doc.Get(key...).Exists() {
			return nil
		}
		return doc.Set(value, key...)
	})}
}

// dialectOf allows comments only where the agent does. It would drop any other file that has one, and our entries with it.
func dialectOf(path string) userfile.Dialect {
	if path == geminiSettings || path == kiroServers {
		return userfile.WithComments
	}
	return userfile.Strict
}

func editJSON(path string, change func(*userfile.JSON) error) edit {
	return func(old []byte) ([]byte, error) {
		doc, err := userfile.ParseJSON(old, dialectOf(path))
		if err != nil {
			return nil, err
		}
		before := doc.Bytes()
		if err := change(doc); err != nil || bytes.Equal(before, doc.Bytes()) {
			return old, err
		}
		return doc.Bytes(), nil
	}
}
