package command

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/git"
	"github.com/git-flowt/git-flowt/gitflow/usertext"
	"github.com/git-flowt/git-flowt/hooks/userfile"
)

const workflowFile = ".github/workflows/flowt.yml"

// The workflow is these two parts with the action between them.
const (
	workflowStart = `# Written by git flowt init --ci. Once you edit this file, git-flowt leaves it alone.
name: flowt
on:
  pull_request:
  pull_request_review:
permissions:
  actions: read
  checks: read
  contents: read
  pull-requests: write
  statuses: read
concurrency:
  group: flowt-${{ github.event_name }}-${{ github.event.pull_request.number }}
jobs:
  digest:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
      - uses: `
	workflowEnd = `
        with:
          fail-on: findings
`
)

// isAction accepts OWNER/REPO[/PATH]@REF and ./PATH, none of which YAML would need quoted.
func isAction(action string) bool {
	return regexp.MustCompile(`^(\w[\w.-]*(/[\w.-]+)+@[\w./+-]+|\.(/[\w.-]+)+)$`).MatchString(action)
}

// actionOf returns the action in a workflow that is still as we wrote it, or "".
func actionOf(workflow []byte) string {
	rest, starts := strings.CutPrefix(usertext.Unix(string(workflow)), workflowStart)
	action, ends := strings.CutSuffix(strings.TrimSpace(rest)+"\n", workflowEnd)
	if starts && ends && isAction(action) {
		return action
	}
	return ""
}

// planWorkflow prepares a workflow that runs the digest through a copy of our action.
func planWorkflow(repo *git.Repo, action string) (userfile.Change, error) {
	if !isAction(action) {
		return userfile.Change{}, fault.Usage("--ci takes an action as OWNER/REPO/PATH@REF, not %.80q", action).
			Try("git flowt init --ci OWNER/git-flowt/.github/actions/digest@REF")
	}
	return userfile.Prepare(repo.Path(workflowFile), func(old []byte) ([]byte, error) {
		switch current := actionOf(old); {
		case old == nil:
			return []byte(workflowStart + action + workflowEnd), nil
		case current != "":
			at := bytes.LastIndex(old, []byte(current))
			return slices.Concat(old[:at], []byte(action), old[at+len(current):]), nil
		case strings.Contains(usertext.Line(string(old))+" ", "uses: "+action+" "):
			return old, nil
		}
		return nil, fault.New("edited", "it has been edited, or is not from git-flowt").Try("put `uses: %s` in it, or delete it", action)
	})
}

// planWorkflowRemoval takes the workflow away, unless it has been edited.
func planWorkflowRemoval(repo *git.Repo) (userfile.Change, error) {
	return userfile.Prepare(repo.Path(workflowFile), func(old []byte) ([]byte, error) {
		if actionOf(old) != "" {
			return nil, nil
		}
		return old, nil
	})
}
