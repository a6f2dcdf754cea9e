package hooks

import (
	"cmp"
	"context"
	"os"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow"
	"github.com/git-flowt/git-flowt/gitflow/git"
	"github.com/git-flowt/git-flowt/gitflow/guard"
)

const scissors = " ------------------------ >8 ------------------------\n"

// noComments is a comment character that no message has.
const noComments = "\x01"

// message is a commit message as git hands it to a hook.
type message struct {
	raw     string
	comment string // what starts a comment line
	text    string // what git will keep; "" if it will abort the commit
}

func readMessage(ctx context.Context, repo *git.Repo, file string) (message, error) {
	raw, err := os.ReadFile(file)
	if err != nil {
		return message{}, err
	}
	m := message{raw: string(raw), comment: commentMark(repo.Config, string(raw))}
	m.text = m.strip(m.raw)
	if template, _ := repo.PathSetting(ctx, "commit.template"); template != "" {
		if unedited, _ := os.ReadFile(template); m.text == m.strip(string(unedited)) {
			m.text = ""
		}
	}
	return m, nil
}

func commentMark(config git.Config, raw string) string {
	mark := cmp.Or(config.Get("core.commentstring"), config.Get("core.commentchar"), "#")
	before, _, cut := strings.Cut(raw, scissors)
	if strings.EqualFold(mark, "auto") {
		// Git's own comments come last.
		lines := strings.Split(strings.TrimSpace(before), "\n")
		if mark = noComments; strings.IndexAny(lines[len(lines)-1], "#;@!$%^&|:") == 0 {
			mark = lines[len(lines)-1][:1]
		}
	}
	// Without an editor git keeps such lines: `-m "#12 Fix it"` is a subject.
	if os.Getenv("GIT_EDITOR") == ":" && !cut && !strings.Contains(raw, "\n"+mark+"\n") {
		return noComments
	}
	return mark
}

// strip leaves out comments, blank lines and sign-offs, which git does not count as a message.
func (m message) strip(raw string) string {
	raw, _, _ = strings.Cut(raw, m.comment+scissors)
	var text strings.Builder
	for line := range strings.Lines(raw) {
		if trimmed := strings.TrimSpace(line); trimmed != "" && !strings.HasPrefix(line, m.comment) && !strings.HasPrefix(line, "Signed-off-by: ") {
			text.WriteString(trimmed + "\n")
		}
	}
	return text.String()
}

// stamp holds a commit to the tickets that its message gives it, and adds their
// trailers. An empty message stays empty, so that it still aborts the commit.
func stamp(ctx context.Context, flow *gitflow.Flow, file string, order gitflow.CommitOrder, chore *gitflow.Chore, mayHaveChanged bool) error {
	m, err := readMessage(ctx, flow.Repo, file)
	if err != nil || m.text == "" {
		return err
	}
	owners, trailers, err := flow.Trailers(ctx, m.text, order, chore)
	if err == nil && chore == nil {
		var findings guard.Findings
		findings, err = flow.GuardWithMessage(ctx, owners, mayHaveChanged)
		err = verdict(ctx, flow, findings, err)
	}
	if err != nil || len(trailers) == 0 {
		return err
	}
	args := []string{
		"-c", "core.commentChar=" + m.comment, "interpret-trailers", "--no-divider",
		"--where=end", "--if-exists=addIfDifferent", "--if-missing=add",
	}
	for _, trailer := range trailers {
		args = append(args, "--trailer="+trailer)
	}
	// Git cannot find a trailer that follows a last line with no end.
	stamped, err := flow.Repo.Command(args...).Feed([]string{strings.TrimSuffix(m.raw, "\n")}, "\n").Output(ctx)
	if err != nil {
		return err
	}
	return os.WriteFile(file, []byte(stamped+"\n"), 0o666)
}
