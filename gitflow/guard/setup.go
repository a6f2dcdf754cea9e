package guard

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow/pattern"
	"github.com/git-flowt/git-flowt/gitflow/policy"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
	"github.com/git-flowt/git-flowt/gitflow/usertext"
)

// hookSetUp are the files that decide whether the guard runs at all.
var hookSetUp = pattern.Set{
	".git", ".husky", ".flowt/lefthook.yml", ".flowt/modules", ".pre-commit-config.yaml",
	"/lefthook*.y*ml", "/lefthook*.toml", "/lefthook*.json*", "/.lefthook*", "/.config/lefthook*",
	".claude/settings.json", ".claude/settings.local.json", ".codex/hooks.json", ".codex/config.toml",
	".gemini/settings.json", ".cursor/hooks.json", ".github/hooks", ".kiro/hooks", ".kiro/agents",
	".github/workflows/flowt.yml",
}

// gitHooks are ours, in a hooks folder that a project commits.
var gitHooks = []string{"pre-commit", "commit-msg", "post-commit", "post-rewrite", "pre-push"}

// agentSetUp is the rest of what init, adapter, skill and module write.
var agentSetUp = pattern.Set{
	".flowt", "AGENTS.md", "CLAUDE.md", "GEMINI.md", ".mcp.json", ".vscode/mcp.json",
	".agents", ".claude", ".codex", ".gemini", ".cursor", ".kiro", ".windsurf", ".junie", ".aiassistant",
	".github/copilot-instructions.md", ".github/instructions", ".github/skills",
}

func isPolicy(name string) bool { return path.Base(name) == policy.FileName }

// SteersGuard reports whether a file is a policy or part of the hook set-up.
func SteersGuard(name string) bool {
	return isPolicy(name) || hookSetUp.Match(name) || strings.Contains(path.Base(path.Dir(name)), "hook") && slices.Contains(gitHooks, path.Base(name))
}

// IsSetUp reports whether a file is one that sets git-flowt up. A person needs
// no ticket to commit it.
func IsSetUp(name string) bool { return SteersGuard(name) || agentSetUp.Match(name) }

// setUp keeps an agent from changing the rules that bind it.
func (j *judgement) setUp() error {
	if !j.Agent {
		return nil
	}
	for _, file := range j.files {
		allows := func(t *ticket.Ticket) bool { return t.Approved && pattern.Set(t.Boundary).Names(file.Path) }
		if SteersGuard(file.Path) && !j.Restored[file.Path] && !slices.ContainsFunc(j.Tickets, allows) {
			j.add(Finding{
				Rule: RulePolicy, Path: file.Path,
				Message: file.Path + " sets the rules; an agent changes it only under an approved boundary that names it",
				Hint:    fmt.Sprintf("git flowt plan --add-boundary %s, then ask a person to run: git flowt approve", usertext.Quote(pattern.Typed(file.Path, j.Folder))),
			})
		}
	}
	return nil
}
