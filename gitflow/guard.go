package gitflow

import (
	"context"
	"io"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/generated"
	"github.com/git-flowt/git-flowt/gitflow/git"
	"github.com/git-flowt/git-flowt/gitflow/guard"
	"github.com/git-flowt/git-flowt/gitflow/pattern"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
)

// ScratchDir is a folder in the working tree where anything may be written.
const ScratchDir = ".flowt/tmp"

// IsScratch is true in that folder, and of the files in git's own that have no say in what
// is guarded: locks, the list of local ignores, and drafts of a commit message or a pull request.
func IsScratch(name string) bool {
	rest, inGit := strings.CutPrefix(name, ".git/")
	isDraft := !strings.Contains(rest, "/") && (strings.Contains(rest, "MSG") || path.Ext(rest) == ".md" || path.Ext(rest) == ".txt")
	return pattern.Within(ScratchDir, name) || inGit && (isDraft || rest == "info/exclude" || path.Ext(rest) == ".lock")
}

func checkRules(rules []string) error {
	for i := range rules {
		if err := ticket.Choose("rule", &rules[i], guard.Rules); err != nil {
			return err
		}
	}
	return nil
}

// passesAnyway is true for a repository's first commit, and while merging or
// replaying, whose result the audit judges. A broken policy still shows.
func (f *Flow) passesAnyway() (bool, error) {
	if replaying, err := f.Repo.Replaying(); replaying || err != nil {
		return true, err
	}
	_, err := f.Project()
	return f.Repo.Head == "", err
}

// GuardEdits judges would-be edits of files in this working tree, which are
// given by their paths in the repository. Ignored files pass.
func (f *Flow) GuardEdits(ctx context.Context, paths, only []string) (guard.Findings, error) {
	if err := checkRules(only); err != nil {
		return nil, err
	}
	if passes, err := f.passesAnyway(); passes || err != nil {
		return nil, err
	}
	var files []git.FileChange
	for _, name := range paths {
		if !IsScratch(name) {
			files = append(files, git.FileChange{Path: name})
		}
	}
	change, err := f.changeOf(ctx, guard.Edit, files)
	if change.Only = only; err != nil {
		return nil, err
	}
	findings, err := f.judge(ctx, change, nil)
	if err != nil || findings.Err() == nil {
		return findings, err
	}
	// Only a refusal is worth asking for. An ignored file can still switch the guard off.
	ignored, err := f.Repo.Ignored(ctx, slices.DeleteFunc(git.Paths(files...), guard.SteersGuard))
	if err != nil || len(ignored) == 0 {
		return findings, err
	}
	isIgnored := setOf(ignored)
	change.Files = slices.DeleteFunc(files, func(c git.FileChange) bool { return isIgnored[c.Path] })
	return f.judge(ctx, change, nil)
}

// changeOf describes a change by the caller, here, under the active ticket.
func (f *Flow) changeOf(ctx context.Context, moment guard.Moment, files []git.FileChange) (guard.Change, error) {
	trunk, err := f.Trunk(ctx)
	if err != nil {
		return guard.Change{}, err
	}
	change := guard.Change{
		Moment: moment, Files: files, Policies: f.policies, Regenerations: f.looseRegenerations(),
		Author: f.Me().Name, Agent: f.Agent != "", Branch: f.Repo.Branch, Trunk: trunk.Branch, Folder: f.Repo.Prefix,
	}
	active, err := f.findActive(ctx, moment == guard.Edit)
	if active != nil {
		change.Tickets = []*ticket.Ticket{active}
	}
	return change, err
}

// judge asks the guard. idle, if given, says why the change has no ticket.
func (f *Flow) judge(ctx context.Context, change guard.Change, idle *fault.Error) (guard.Findings, error) {
	change.Facts = &liveFacts{objectFacts: objectFacts{Flow: f, ctx: ctx}, change: &change, idle: idle}
	return guard.Judge(change)
}

// objectFacts answers the guard from git's objects.
type objectFacts struct {
	*Flow
	ctx context.Context //nolint:containedctx // It lives for one judgement, and the rules know no contexts.
}

func (o objectFacts) Heads(file git.FileChange) ([][]byte, error) {
	return o.Repo.ReadStart(generated.HeadSize, file.Old, file.New)
}

func (o objectFacts) Touched(t *ticket.Ticket) ([]string, error) { return o.Flow.Touched(o.ctx, t) }

// liveFacts answers the guard about an edit or a commit in the making.
type liveFacts struct {
	objectFacts
	change *guard.Change
	idle   *fault.Error
}

func (l *liveFacts) NoTicket() (message, hint string, err error) {
	if l.idle == nil {
		if l.idle, err = l.whyIdle(l.ctx); err != nil {
			return "", "", err
		}
	}
	return l.idle.Message, l.idle.Hint, nil
}

func (l *liveFacts) Marked() (map[string]bool, error) {
	paths, source := git.Paths(l.change.Files...), l.Repo.Head // which is quicker to read than a large index
	if l.change.Moment == guard.Edit {
		source = git.InWorkingTree
	} else if slices.ContainsFunc(paths, func(name string) bool { return path.Base(name) == git.AttributesFile }) {
		source = git.InIndex
	}
	return l.Repo.Attribute(l.ctx, generated.Attribute, source, paths)
}

func (l *liveFacts) Heads(file git.FileChange) ([][]byte, error) {
	if l.change.Moment != guard.Edit {
		return l.objectFacts.Heads(file)
	}
	return [][]byte{l.headOnDisk(file.Path)}, nil
}

// headOnDisk returns the start of a regular file, or nil.
func (f *Flow) headOnDisk(name string) []byte {
	if info, err := os.Stat(f.Repo.Path(name)); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(f.Repo.Path(name))
	if err != nil {
		return nil
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, generated.HeadSize))
	return head
}

func (l *liveFacts) Tracked() ([]string, error) {
	return l.Repo.Command("ls-files", "-z").Records(l.ctx, "\x00")
}
