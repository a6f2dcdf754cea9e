package gitflow

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/git"
	"github.com/git-flowt/git-flowt/gitflow/guard"
	"github.com/git-flowt/git-flowt/gitflow/policy"
	"github.com/git-flowt/git-flowt/gitflow/shell"
	"github.com/git-flowt/git-flowt/gitflow/textdiff"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
	"github.com/git-flowt/git-flowt/gitflow/usertext"
)

// generator is a policy's rule that can be run.
type generator struct {
	*policy.Generated
	dir string
}

// proofOf stands for the rule's command with the content of its sources and
// outputs, given the blob of each file.
func (g generator) proofOf(blobs map[string]string) string {
	parts := []string{g.Run}
	for _, path := range slices.Sorted(maps.Keys(blobs)) {
		if g.Paths.Match(path) || g.Sources.Match(path) {
			parts = append(parts, path, blobs[path])
		}
	}
	return ticket.Digest(parts...)
}

// Prove takes an earlier run's word for it, or else runs the generator.
func (l *liveFacts) Prove(project *policy.Policy, rule *policy.Generated) ([]guard.Finding, error) {
	g := generator{rule, project.Dir}
	staged, err := l.Repo.IndexFiles(l.ctx)
	if err != nil {
		return nil, err
	}
	record := ticket.Regeneration{Command: g.Run, Proof: g.proofOf(staged), Blobs: map[string]string{}}
	earlier := l.change.Regenerations
	for _, t := range l.change.Tickets {
		earlier = slices.Concat(earlier, t.Regenerations)
	}
	if slices.ContainsFunc(earlier, func(r ticket.Regeneration) bool { return r.Proof == record.Proof && allStaged(r.Beside, staged) }) {
		return nil, nil
	}
	findings, err := l.trial(l.ctx, g, staged, l.change.Files)
	if len(findings) > 0 || err != nil {
		return findings, err
	}
	for _, change := range l.change.Files {
		if g.Paths.Match(change.Path) {
			record.Blobs[change.Path] = change.New
		}
	}
	var owner *ticket.Ticket
	if len(l.change.Tickets) > 0 && l.change.Tickets[0].Holder() != nil { // a chore is not stored yet
		owner = l.change.Tickets[0]
	}
	if err := l.recordRegenerations(l.ctx, owner, record); err != nil {
		l.Warn("the generator's proof was not recorded: " + err.Error())
	}
	return nil, nil
}

func allStaged(blobs, staged map[string]string) bool {
	for path, blob := range blobs {
		if staged[path] != blob {
			return false
		}
	}
	return true
}

// trial runs a generator on a scratch copy of the index, whose blobs are given,
// and returns a finding for each output that comes out differently.
func (f *Flow) trial(ctx context.Context, g generator, staged map[string]string, changes []git.FileChange) ([]guard.Finding, error) {
	scratch, err := os.MkdirTemp("", "flowt-generate-")
	if err != nil {
		return nil, err
	}
	defer removeScratch(scratch)
	root := filepath.Join(scratch, filepath.Base(f.Repo.Root)) // some generators use the folder's name
	if err := f.copyForTrial(ctx, g, root, staged, changes); err != nil {
		return nil, err
	}
	env, err := f.Repo.NeutralEnv(ctx)
	if err != nil {
		return nil, err
	}
	fmt.Fprintf(f.Output, "Running %s on a copy of what is staged\n", usertext.Line(g.Run))
	var output bytes.Buffer
	code, err := shell.Command{Line: g.Run, Dir: filepath.Join(root, g.dir), Env: env, Output: &output, Timeout: g.Timeout.Duration}.Run(ctx)
	if fault.Is(err, "interrupted") {
		return nil, err
	}
	if failure := g.failure(code, err); failure != nil {
		return []guard.Finding{{
			Rule: guard.RuleGenerated, Path: g.Paths[0], Message: failure.Message, Detail: lastLines(output.String()),
			Hint: failure.Hint + "; if it reads ignored files, list them in its rule's needs, or run it in place: " + guard.RegenHint,
		}}, nil
	}
	made, err := f.outputsIn(ctx, g, root, staged)
	if err != nil {
		return nil, err
	}
	return f.mismatches(g, root, staged, made, changes)
}

// failure describes a run that did not succeed, and returns nil for one that did.
func (g generator) failure(code int, err error) *fault.Error {
	const notFound = 127
	switch {
	case err != nil:
		return fault.Refuse(guard.RuleGenerated, "the generator `%s` %v", g.Run, err).Try("mend it, or give its rule a longer timeout")
	case code == notFound:
		return fault.Refuse(guard.RuleGenerated, "the generator `%s` calls a program that is not installed", g.Run).Try("install it")
	case code != 0:
		return fault.Refuse(guard.RuleGenerated, "the generator `%s` failed with exit code %d", g.Run, code).Try("fix the cause")
	}
	return nil
}

// outputsIn returns the blob of each output below root that git would not ignore.
func (f *Flow) outputsIn(ctx context.Context, g generator, root string, staged map[string]string) (map[string]string, error) {
	var outputs, untracked []string
	made := map[string]string{}
	err := fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || !g.Paths.Match(path):
		case entry.Type().IsRegular():
			if outputs = append(outputs, path); staged[path] == "" {
				untracked = append(untracked, path)
			}
		case entry.Type() == fs.ModeSymlink && staged[path] != "":
			var target string
			target, err = os.Readlink(filepath.Join(root, path))
			made[path] = f.Repo.BlobID([]byte(target))
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	ignored, err := f.Repo.Ignored(ctx, untracked)
	if err != nil {
		return nil, err
	}
	isIgnored := setOf(ignored)
	blobs, err := f.Repo.HashFiles(ctx, root, slices.DeleteFunc(outputs, func(path string) bool { return isIgnored[path] }))
	maps.Copy(made, blobs)
	return made, err
}

func (f *Flow) mismatches(g generator, root string, staged, made map[string]string, changes []git.FileChange) ([]guard.Finding, error) {
	paths := slices.Collect(maps.Keys(made))
	for path := range staged {
		if g.Paths.Match(path) && made[path] == "" {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	edited := setOf(git.Paths(changes...))
	var findings []guard.Finding
	for _, path := range paths {
		if staged[path] == made[path] {
			continue
		}
		have, err := f.Repo.Read(staged[path])
		if err != nil {
			return nil, err
		}
		if have[0] == nil && staged[path] != "" { // it was staged aside, from the working tree
			have[0], _ = os.ReadFile(f.Repo.Path(path))
		}
		want, _ := os.ReadFile(filepath.Join(root, path)) // it may make no such file
		problem := "is stale: it is not what"
		switch {
		case staged[path] == "":
			problem = "is missing: it is among what"
		case edited[path]:
			problem = "looks edited by hand: it is not what"
		}
		findings = append(findings, guard.Finding{
			Rule: guard.RuleGenerated, Path: path, Detail: diffOf(have[0], want),
			Message: fmt.Sprintf("%s %s `%s` makes of %s", path, problem, g.Run, cmp.Or(usertext.Some(g.Sources), "the sources")),
			Hint:    guard.RegenHint + ", then git add what it wrote",
		})
	}
	return findings, nil
}

const detailLines = 40

func diffOf(have, want []byte) string {
	if bytes.IndexByte(have, 0) >= 0 || bytes.IndexByte(want, 0) >= 0 {
		return "the binary files differ"
	}
	lines := strings.SplitAfter(textdiff.Unified(string(have), string(want)), "\n")
	if len(lines) > detailLines {
		lines = append(lines[:detailLines], fmt.Sprintf("… and %d more lines\n", len(lines)-detailLines))
	}
	return strings.Join(lines, "")
}

func lastLines(output string) string {
	lines := strings.SplitAfter(output, "\n")
	return strings.Join(lines[max(0, len(lines)-detailLines):], "")
}
