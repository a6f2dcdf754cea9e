package command

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/git-flowt/git-flowt/cmd/internal/render"
	"github.com/git-flowt/git-flowt/gitflow"
	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/git"
	"github.com/git-flowt/git-flowt/gitflow/guard"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
	"github.com/git-flowt/git-flowt/gitflow/usertext"
)

// guardCommands ask the rules, or make exceptions to them.
func guardCommands() []command {
	return []command{
		{
			name: "guard", args: "[PATH…]", group: groupGuard, define: defineGuard,
			summary: "Judge the staged change, or would-be edits of some paths",
			example: "git flowt guard api/user.pb.go",
		},
		{
			name: "audit", args: "[RANGE]", group: groupGuard, define: defineAudit,
			summary: "Judge each commit of a range; by default, those that the default branch lacks",
			example: "git flowt audit v1.4..HEAD --rule generated",
		},
		{
			name: "regen", args: "[-- COMMAND…]", group: groupGuard, define: defineRegen,
			summary: "Run the generators and record what they wrote",
			example: "git flowt regen -- go generate ./...",
		},
		{
			name: "waive", args: "RULE [PATH…]", group: groupGuard, define: defineWaive,
			summary: "Record an exception to a rule, or to check:NAME, on the ticket",
			example: `git flowt waive generated api/user.pb.go --reason "The generator is broken upstream"`,
		},
	}
}

func ruleFlag(f *flagSet, into *[]string) {
	f.list(into, "rule", "apply only the rule with this `NAME`")
}

// printVerdict fails with the findings, or says that all is well.
func (s *session) printVerdict(findings guard.Findings, err error, allIsWell string) error {
	for _, warning := range findings.Warnings() {
		s.warn(warning.Message)
	}
	if err := cmp.Or(err, findings.Err()); err != nil {
		return err
	}
	return s.print(render.VerdictOf(findings), func(p *render.Printer) { p.Passed(allIsWell) })
}

func defineGuard(f *flagSet) action {
	var only []string
	ruleFlag(f, &only)
	return withFlow(func(s *session, flow *gitflow.Flow, paths []string) (err error) {
		var findings guard.Findings
		if len(paths) == 0 {
			findings, err = flow.GuardStaged(s.ctx, only)
			return s.printVerdict(findings, err, "The staged change passes.")
		}
		findings, err = s.guardEdits(s.ctx, flow, paths, only)
		return s.printVerdict(findings, err, "Those edits would pass.")
	})
}

// guardEdits judges each path, as typed where flow was opened, in the worktree
// that contains it. One outside any repository passes.
func (s *session) guardEdits(ctx context.Context, flow *gitflow.Flow, paths, only []string) (guard.Findings, error) {
	byRoot := map[string][]string{}
	for _, path := range paths {
		if !filepath.IsAbs(path) {
			path = filepath.Join(flow.Repo.Path(flow.Repo.Prefix), path)
		}
		if root, name := git.WorktreeOf(path); root != "" {
			byRoot[root] = append(byRoot[root], name)
		}
	}
	var findings guard.Findings
	for _, root := range slices.Sorted(maps.Keys(byRoot)) {
		judge := flow
		if root != flow.Repo.Root {
			other, _, release, err := s.connect(ctx, root)
			if fault.Is(err, git.NoRepository) {
				continue
			} else if err != nil {
				return nil, err
			}
			defer release()
			judge, other.Agent = other, flow.Agent
		}
		found, err := judge.GuardEdits(ctx, byRoot[root], only)
		if err != nil {
			return nil, err
		}
		findings = append(findings, found...)
	}
	return findings, nil
}

func defineAudit(f *flagSet) action {
	var request gitflow.AuditRequest
	var policyFile string
	ruleFlag(f, &request.Only)
	f.text(&policyFile, "policy", "try the policy in `FILE` in place of the committed ones")
	return withFlow(func(s *session, flow *gitflow.Flow, args []string) error {
		if request.Range = optional(args); policyFile != "" {
			file, err := os.Open(policyFile)
			if err != nil {
				return err
			}
			defer file.Close()
			if request.Policy, err = gitflow.ParsePolicy("", file); err != nil {
				return fault.From(err).In(policyFile)
			}
		}
		audit, err := flow.Audit(s.ctx, request)
		return s.printVerdict(audit.Findings, err, "No findings in "+usertext.Count(len(audit.Commits), "commit")+".")
	})
}

func defineRegen(f *flagSet) action {
	var check bool
	f.toggle(&check, "check", "change nothing, and fail if an output is stale")
	return withFlow(func(s *session, flow *gitflow.Flow, _ []string) error {
		if check && len(s.tail) > 0 {
			return fault.Usage("--check runs the policy's generators and takes no command")
		} else if check {
			findings, err := flow.CheckGenerated(s.ctx)
			return s.printVerdict(findings, err, "No generated file is stale.")
		}
		result, err := flow.Regenerate(s.ctx, s.tail)
		if err != nil {
			return err
		}
		return s.print(render.RegeneratedOf(result), func(p *render.Printer) { p.Regenerated(result) })
	})
}

func defineWaive(f *flagSet) action {
	var waiver ticket.Waiver
	var name string
	f.text(&waiver.Reason, "reason", "why, as `TEXT`; reviewers see it")
	f.text(&name, "ticket", "the `ID` of the ticket, if not the active one")
	return withFlow(func(s *session, flow *gitflow.Flow, args []string) error {
		waiver.Rule, waiver.Paths = args[0], args[1:]
		t, err := flow.Waive(s.ctx, name, waiver)
		return s.printAside("Waived "+waiver.Rule+" on", t, err)
	})
}
