package hooks

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

// probeVariable names a folder in which a hook leaves its name instead of working.
const probeVariable = "FLOWT_PROBE"

// AnswerProbe reports whether this call of a hook is only a probe, and if so answers it.
func AnswerProbe(name string) bool {
	folder := os.Getenv(probeVariable)
	if folder != "" && slices.Contains(Names, name) {
		_ = os.WriteFile(filepath.Join(folder, name), nil, 0o600) // without it the probe fails
		return true
	}
	return false
}

// Silent has git run each hook and returns those that did not reach us. Our
// lines come first and end a probed hook, and a manager is told to run only
// them, so none of the project's own hooks is set off.
func (p *Plan) Silent(ctx context.Context) ([]string, error) {
	folder, err := os.MkdirTemp("", "flowt-probe-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	message := filepath.Join(folder, "message")
	if err := os.WriteFile(message, nil, 0o600); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()

	var silent []string
	for _, name := range Names {
		args := map[string][]string{CommitMsg: {message}, PostRewrite: {"amend"}, PrePush: {"origin", "origin"}}[name]
		call := p.repo.Command("hook", "run", name, "--").With(probeVariable + "=" + folder)
		path := filepath.Join(p.Folder, name)
		script, _ := os.ReadFile(path)
		joined := callsUs(path)
		switch {
		case p.underHusky():
			joined = callsUs(p.repo.Path(huskyFolder + "/" + name))
		case !joined && bytes.Contains(script, []byte(lefthookSignature)):
			joined, args = true, append([]string{"--command=flowt", "--force", "--no-auto-install"}, args...)
		case bytes.Contains(script, []byte(preCommitSignature)):
			joined, call = true, call.With("SKIP="+p.theirPreCommitHooks())
		}
		if call.Args = append(call.Args, args...); joined {
			_, _ = call.Output(ctx) // a probed hook fails on purpose
		}
		if _, err := os.Stat(filepath.Join(folder, name)); err != nil {
			silent = append(silent, name)
		}
	}
	return silent, nil
}

func (p *Plan) theirPreCommitHooks() string {
	config, _ := os.ReadFile(p.repo.Path(preCommitConfig))
	var ids []string
	for _, id := range regexp.MustCompile(`\bid:\s*["']?([\w.-]+)`).FindAllSubmatch(config, -1) {
		if !bytes.HasPrefix(id[1], []byte("flowt-")) {
			ids = append(ids, string(id[1]))
		}
	}
	return strings.Join(ids, ",")
}
