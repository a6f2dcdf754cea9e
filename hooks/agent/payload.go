package agent

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/git-flowt/git-flowt/gitflow/usertext"
	"github.com/git-flowt/git-flowt/hooks/agent/patch"
	"github.com/git-flowt/git-flowt/hooks/agent/shellguard"
)

const (
	maxPayload = 32 << 20
	// Some agents leave stdin open and silent.
	firstByteWait, payloadWait = time.Second, 3 * time.Second
)

// ReadPayload returns the JSON object that an agent sends, without waiting for
// the end of the input. It returns nil if nothing comes.
func ReadPayload(stdin io.Reader) ([]byte, error) {
	if file, ok := stdin.(*os.File); ok {
		if info, err := file.Stat(); err != nil || info.Mode()&os.ModeCharDevice != 0 {
			return nil, nil // no agent types at a terminal
		}
	}
	var payload json.RawMessage
	begun, done := make(chan struct{}), make(chan error, 1)
	limited := &io.LimitedReader{R: stdin, N: maxPayload + 1}
	go func() {
		input := bufio.NewReader(limited)
		skipByteOrderMarks(input)
		close(begun)
		done <- json.NewDecoder(input).Decode(&payload)
	}()
	select {
	case <-begun:
	case <-time.After(firstByteWait):
		return nil, nil
	}
	select {
	case err := <-done:
		switch {
		case limited.N == 0:
			return nil, usertext.TooLarge("the payload", maxPayload)
		case errors.Is(err, io.EOF):
			return nil, nil
		case err != nil:
			return nil, fmt.Errorf("the payload is not JSON: %w", err)
		case payload[0] != '{':
			return nil, errors.New("the payload is not a JSON object")
		}
		return payload, nil
	case <-time.After(payloadWait):
		return nil, errors.New("the payload broke off")
	}
}

// skipByteOrderMarks drops as many as there are; Cursor can send two.
func skipByteOrderMarks(input *bufio.Reader) {
	for {
		if first, _, _ := input.ReadRune(); first != '\uFEFF' {
			_ = input.UnreadRune() // there is none at the end of the input
			return
		}
	}
}

// fields is a JSON object whose keys differ from agent to agent.
type fields map[string]gjson.Result

// first returns the first of the keys that has a value.
func (f fields) first(keys ...string) gjson.Result {
	for _, key := range keys {
		if value := f[key]; value.Type != gjson.Null && value.Raw != `""` {
			return value
		}
	}
	return gjson.Result{}
}

func (f fields) text(keys ...string) string { return f.first(keys...).Str }

// Decode translates a payload that came through this agent's configuration.
func (a *Adapter) Decode(moment Moment, payload []byte) Event {
	p := fields(gjson.ParseBytes(payload).Map())
	event := Event{
		Moment: moment, Agent: a.caller(p),
		Conversation: p.text("conversation_id", "session_id", "sessionId"),
		Model:        p.text("model"),
		SubAgent:     p.text("agent_id", "parentAgentId", "parent_agent_id") != "",
		Prompt:       withoutHookContext(p.text("prompt")),
		Answer:       p.text("last_assistant_message", "prompt_response", "assistant_response"),
		Continued:    p["stop_hook_active"].Bool() || p["loop_count"].Int() > 0,
		Aborted:      p.text("status") == "aborted" || p.text("status") == "error",
	}
	// No variable is asked: they name the folder in which the session began, not the worktree it is in.
	event.Dir, _ = filepath.Abs(cmp.Or(p.text("cwd"), p["workspace_roots"].Get("0").Str, "."))
	if moment == PreTool {
		both := []tools{a.tools, event.Agent.tools}
		name := p.text("tool_name", "toolName")
		if i := slices.IndexFunc(both, func(t tools) bool { return slices.Contains(t.all(), name) }); i >= 0 {
			event.readTool(both[i], name, p.first("tool_input", "toolArgs"))
		}
	}
	return event
}

// caller tells who sent a payload: Cursor and Copilot run Claude's hooks too.
func (a *Adapter) caller(p fields) *Adapter {
	switch {
	case a.Name != claudeName:
	case p["cursor_version"].Exists():
		return cursor()
	case p["timestamp"].Exists():
		return copilot()
	}
	return a
}

// withoutHookContext takes off the briefing that Gemini puts before a prompt.
func withoutHookContext(prompt string) string {
	if _, typed, found := strings.Cut(prompt, "</hook_context>"); found && strings.HasPrefix(prompt, "<hook_context>") {
		prompt = typed
	}
	return strings.TrimSpace(prompt)
}

func (e *Event) readTool(kinds tools, name string, raw gjson.Result) {
	// The arguments may be an object, one inside a string, or a bare patch.
	input := fields(raw.Map())
	if strings.HasPrefix(raw.Str, "{") {
		input = gjson.Parse(raw.Str).Map()
	}
	home, _ := os.UserHomeDir() // without one, "~" leads nowhere
	switch {
	case slices.Contains(kinds.shell, name), slices.Contains(kinds.powerShell, name):
		dir := e.locate(input.text("working_directory", "working_dir", "workdir", "dir_path", "cwd"), home)
		e.Effects = shellguard.Read(input.text("command"), dir, home)
		if slices.Contains(kinds.powerShell, name) {
			e.Writes = nil // its calls of git read alike, but not its paths
		}
	case slices.Contains(kinds.delegate, name):
		kind := input.text("subagent_type", "agent_type")
		e.Delegation = &Delegation{Type: kind, Model: input.text("model"), Fork: kind == "fork" || input["fork_context"].Bool()}
	case input.text("command") != "view":
		files := patch.Files(cmp.Or(input.text("command", "patch", "input"), raw.Str))
		if path := input.text("file_path", "path", "notebook_path", "target_file", "targetFile"); path != "" {
			files = []patch.File{{Path: path, Removed: slices.Contains(kinds.remove, name)}}
		}
		for _, file := range files {
			e.Writes = append(e.Writes, shellguard.Write{Path: e.locate(file.Path, home), Removes: file.Removed})
		}
	}
}

// locate makes a tool's path absolute.
func (e *Event) locate(path, home string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok && home != "" {
		return filepath.Join(home, rest)
	}
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(e.Dir, path)
}
