package hooks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/git-flowt/git-flowt/gitflow"
	"github.com/git-flowt/git-flowt/gitflow/git"
	"github.com/git-flowt/git-flowt/gitflow/guard"
)

// carryDeadline is how long a push of code waits for the tickets' remote.
const carryDeadline = 15 * time.Second

// prePush audits the commits that no remote has yet, then sends the tickets.
func prePush(ctx context.Context, flow *gitflow.Flow, call Call) error {
	trunk, err := flow.Trunk(ctx)
	if err != nil {
		return err
	}
	var findings guard.Findings
	var carried bool
	for _, update := range readRecords(call.Stdin, 4) {
		localID, remoteRef, remoteID := git.NonZero(update[1]), update[2], update[3]
		if strings.HasPrefix(remoteRef, "refs/notes/") || strings.HasPrefix(remoteRef, "refs/flowt/") {
			carried = carried || remoteRef == gitflow.NotesRef
			continue
		}
		ids, err := flow.Repo.Resolve(localID+"^{commit}", remoteID+"^{commit}")
		if err != nil || ids[0] == "" {
			continue // a deletion, or a tag of something else
		}
		span := ids[0]
		if base := cmp.Or(trunk.Tip, ids[1]); base != "" {
			span = base + ".." + span
		}
		audit, err := flow.Audit(ctx, gitflow.AuditRequest{Range: span, Unpushed: true})
		if err != nil {
			return err
		}
		findings = append(findings, slices.DeleteFunc(audit.Findings, func(f guard.Finding) bool { return slices.Contains(findings, f) })...)
	}
	if err := verdict(ctx, flow, findings, nil); err != nil || carried {
		return err
	}
	return carry(ctx, flow)
}

func carry(ctx context.Context, flow *gitflow.Flow) error {
	dry, known := pushIsDryRun(ctx)
	if governed, err := flow.Governed(ctx); !governed || dry {
		return err
	}
	if err := flow.Pair(ctx, nil); err != nil {
		return err
	}
	remote, err := flow.Store.Remote(ctx)
	if err != nil || !remote.Pending {
		return err
	}
	if !known {
		flow.Warn("tickets wait, since this system does not show whether the push is a dry run; to send them: git flowt sync")
		return nil
	}
	fmt.Fprintf(flow.Output, "flowt: sending tickets to %s\n", remote.Name)
	ctx, cancel := context.WithTimeoutCause(ctx, carryDeadline, errors.New("no answer within "+carryDeadline.String()))
	defer cancel()
	if err := flow.Store.Push(ctx); err != nil {
		flow.Warn(err.Error() + "; to try again: git flowt sync")
	}
	return nil
}

// pushIsDryRun looks for the `git push` that runs this hook. Git gives a hook
// no other sign of a dry run.
func pushIsDryRun(ctx context.Context) (dry, known bool) {
	for pid := os.Getppid(); pid > 1; {
		var args []string
		pid, args = describeProcess(ctx, pid)
		known = known || pid != 0
		at := slices.Index(args, "push")
		if at > 0 && strings.TrimSuffix(filepath.Base(args[0]), ".exe") == "git" {
			return hasDryRunFlag(args[at+1:]), true
		}
	}
	return false, known
}

func hasDryRunFlag(args []string) (dry bool) {
	for _, arg := range args {
		switch {
		case arg == "--":
			return dry
		case strings.HasPrefix(arg, "--dr"): // git takes any unique prefix
			dry = true
		case arg == "--no-dry-run":
			dry = false
		case strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--"):
			flags, _, _ := strings.Cut(arg, "o") // the rest is -o's value
			dry = dry || strings.Contains(flags, "n")
		}
	}
	return dry
}
