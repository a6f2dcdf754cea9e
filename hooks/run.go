// Package hooks connects git's hooks to the use cases, and installs them as a
// guest beside whatever hooks a repository has.
package hooks

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow"
	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/guard"
	"github.com/git-flowt/git-flowt/gitflow/policy"
)

// The git hooks that git-flowt uses.
const (
	PreCommit   = "pre-commit"
	CommitMsg   = "commit-msg"
	PostCommit  = "post-commit"
	PostRewrite = "post-rewrite"
	PrePush     = "pre-push"
)

// Names lists them in the order in which they first run.
var Names = []string{PreCommit, CommitMsg, PostCommit, PostRewrite, PrePush}

// Call is one run of a hook, as git made it.
type Call struct {
	Name  string
	Args  []string
	Stdin io.Reader
}

// Run answers a git hook. Only a rule or a broken policy stops git; any other
// failure is a warning.
func Run(ctx context.Context, flow *gitflow.Flow, call Call) error {
	flow.Repo.Warm()
	err := dispatch(ctx, flow, call)
	if err == nil || fault.From(err).Refused || fault.Is(err, "usage") || fault.Is(err, "interrupted") {
		return err
	}
	if fault.Is(err, policy.BrokenCode) && call.Name != PostCommit && call.Name != PostRewrite && call.Name != CommitMsg {
		return err
	}
	flow.Warn(fmt.Sprintf("%s: %v", call.Name, err))
	return nil
}

func dispatch(ctx context.Context, flow *gitflow.Flow, call Call) error {
	if step, ok := strings.CutPrefix(call.Name, ownPrefix); ok {
		return runOwn(ctx, flow, step, call)
	}
	switch call.Name {
	case PreCommit:
		findings, err := flow.GuardBeforeMessage(ctx, sharesPreCommit(flow.Repo))
		return verdict(ctx, flow, findings, err)
	case CommitMsg, PostCommit, PostRewrite, PrePush:
	default:
		return fault.Usage("unknown hook %q", call.Name).Try("use one of: %s", strings.Join(Names, ", "))
	}

	if governed, err := flow.Governed(ctx); !governed && (call.Name != PrePush || err != nil) {
		return err
	}
	switch {
	case call.Name == PrePush:
		return prePush(ctx, flow, call)
	case call.Name == PostCommit:
		return flow.Pair(ctx, nil)
	case len(call.Args) == 0:
		return fault.Usage("%s needs the argument that git gives it", call.Name)
	case call.Name == PostRewrite:
		return postRewrite(ctx, flow, call)
	}
	return stamp(ctx, flow, call.Args[0], gitflow.CommitOrder{}, nil, sharesPreCommit(flow.Repo))
}

func verdict(ctx context.Context, flow *gitflow.Flow, findings guard.Findings, err error) error {
	for _, warning := range findings.Warnings() {
		flow.Warn(warning.Message)
	}
	if err != nil {
		return err
	}
	return flow.RecordRefusal(ctx, "", findings.Err())
}

func postRewrite(ctx context.Context, flow *gitflow.Flow, call Call) error {
	// The rebase reports its amends again when it ends, if it does.
	if call.Args[0] == "amend" && flow.Repo.Rebasing() {
		return nil
	}
	rewritten := map[string]string{}
	for _, fields := range readRecords(call.Stdin, 2) {
		rewritten[fields[0]] = fields[1]
	}
	return flow.Pair(ctx, rewritten)
}

// readRecords returns the words of each line that has at least n.
func readRecords(input io.Reader, n int) [][]string {
	var records [][]string
	for lines := bufio.NewScanner(input); lines.Scan(); {
		if fields := strings.Fields(lines.Text()); len(fields) >= n {
			records = append(records, fields)
		}
	}
	return records
}
