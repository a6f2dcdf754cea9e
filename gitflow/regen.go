package gitflow

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/git"
	"github.com/git-flowt/git-flowt/gitflow/guard"
	"github.com/git-flowt/git-flowt/gitflow/policy"
	"github.com/git-flowt/git-flowt/gitflow/shell"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
	"github.com/git-flowt/git-flowt/gitflow/usertext"
)

// longAgo is the time given to outputs before their generator runs, so that
// make and its like take none of them for up to date.
var longAgo = time.Unix(1e9, 0)

// Regenerated is what generators changed in the working tree.
type Regenerated struct {
	Files []string
	// Ticket is the one that has it on record. Without one, only this clone knows.
	Ticket *ticket.Ticket
}

// Regenerate runs the policy's generators, or the given command, in the working
// tree and records what they wrote on the active ticket.
func (f *Flow) Regenerate(ctx context.Context, command []string) (Regenerated, error) {
	generators, err := f.generators(ctx, len(command) == 0)
	if err != nil {
		return Regenerated{}, err
	}
	if len(command) > 0 {
		generators = []generator{{&policy.Generated{Run: shell.Line(command)}, f.Repo.Prefix}}
	}
	var records []ticket.Regeneration
	var result Regenerated
	for _, g := range generators {
		record, err := f.regenerate(ctx, g)
		if err != nil {
			return result, err
		}
		records = append(records, record)
		result.Files = slices.AppendSeq(result.Files, maps.Keys(record.Blobs))
	}
	slices.Sort(result.Files)
	if result.Ticket, err = f.Active(ctx); err != nil {
		return result, err
	}
	return result, f.recordRegenerations(ctx, result.Ticket, records...)
}

// generators returns the rules of every project that name a command.
func (f *Flow) generators(ctx context.Context, required bool) ([]generator, error) {
	projects, err := f.Projects(ctx)
	var generators []generator
	for _, project := range projects {
		for i, rule := range project.Generated {
			if rule.Run != "" {
				generators = append(generators, generator{&project.Generated[i], project.Dir})
			}
		}
	}
	if err == nil && required && len(generators) == 0 {
		err = fault.Usage("the policy has no [[generated]] rule with a command to run").Try("%s -- COMMAND", guard.RegenHint)
	}
	return generators, err
}

func (f *Flow) regenerate(ctx context.Context, g generator) (ticket.Regeneration, error) {
	record := ticket.Regeneration{Command: g.Run, Blobs: map[string]string{}}
	before, err := f.modificationTimes(ctx, g)
	if err != nil {
		return record, err
	}
	written, err := f.runInPlace(ctx, g, before)
	if err != nil {
		return record, err
	}
	// Only a rule has a proof to which unwritten sources and outputs matter.
	hashed := slices.DeleteFunc(slices.Collect(maps.Keys(written)), func(path string) bool { return !written[path] && len(g.Paths) == 0 })
	blobs, err := f.Repo.HashFiles(ctx, f.Repo.Root, hashed)
	if err != nil {
		return record, err
	}
	for path := range before {
		if _, remains := written[path]; !remains {
			hashed, written[path] = append(hashed, path), true
		}
	}
	committed := make([]string, len(hashed))
	for i, path := range hashed {
		committed[i] = f.Repo.Head + ":" + path
	}
	if committed, err = f.Repo.Resolve(committed...); err != nil {
		return record, err
	}

	proven := len(g.Paths) > 0
	for i, path := range hashed {
		switch isOutput := len(g.Paths) == 0 || g.Paths.Match(path); {
		case !isOutput || blobs[path] == committed[i]:
		case written[path]:
			record.Blobs[path] = blobs[path]
		default:
			proven = false // someone else changed it, so the commit has to try the generator itself
		}
	}
	if !proven {
		return record, nil
	}
	record.Proof, record.Beside = g.proofOf(blobs), map[string]string{}
	snapshot, err := f.Repo.Snapshot(ctx, func(string) bool { return false })
	for _, change := range snapshot.Changed {
		if !g.Paths.Match(change.Path) && !g.Sources.Match(change.Path) {
			record.Beside[change.Path] = change.New
		}
	}
	return record, err
}

// runInPlace runs a generator and reports, for each file that concerns it and
// now exists, whether it wrote that file.
func (f *Flow) runInPlace(ctx context.Context, g generator, before map[string]time.Time) (map[string]bool, error) {
	env, err := f.Repo.NeutralEnv(ctx)
	if err != nil {
		return nil, err
	}
	aged := maps.Clone(before)
	for path := range before {
		if g.Paths.Match(path) && os.Chtimes(f.Repo.Path(path), time.Time{}, longAgo) == nil {
			aged[path] = longAgo
		}
	}
	fmt.Fprintf(f.Output, "Running %s\n", usertext.Line(g.Run))
	code, runErr := shell.Command{Line: g.Run, Dir: f.Repo.Path(g.dir), Env: env, Output: f.Output, Timeout: g.Timeout.Duration}.Run(ctx)

	after, err := f.modificationTimes(ctx, g)
	written := make(map[string]bool, len(after))
	for path, modified := range after {
		if written[path] = !modified.Equal(aged[path]); !written[path] && modified.Equal(longAgo) {
			_ = os.Chtimes(f.Repo.Path(path), time.Time{}, before[path]) // left old, it only gets rebuilt
		}
	}
	if fault.Is(runErr, "interrupted") {
		return nil, runErr
	}
	return written, firstOf(err, g.failure(code, runErr))
}

// modificationTimes covers a rule's sources and outputs or, for a bare command, every file.
func (f *Flow) modificationTimes(ctx context.Context, g generator) (map[string]time.Time, error) {
	paths, err := f.Repo.WorkingFiles(ctx)
	times := map[string]time.Time{}
	for _, path := range paths {
		if len(g.Paths) > 0 && !g.Paths.Match(path) && !g.Sources.Match(path) {
			continue
		}
		if info, err := os.Lstat(f.Repo.Path(path)); err == nil && info.Mode().IsRegular() {
			times[path] = info.ModTime()
		}
	}
	return times, err
}

// CheckGenerated runs every generator on a copy of the tracked files as they
// are in the working tree, and finds the outputs that are stale. It changes nothing.
func (f *Flow) CheckGenerated(ctx context.Context) (guard.Findings, error) {
	generators, err := f.generators(ctx, false)
	if err != nil {
		return nil, err
	}
	var findings guard.Findings
	concerns := func(path string) bool {
		return slices.ContainsFunc(generators, func(g generator) bool { return g.Paths.Match(path) || g.Sources.Match(path) })
	}
	err = f.Repo.StageAside(ctx, concerns, func(aside *git.Repo, snapshot git.Snapshot) error {
		blobs, err := aside.IndexFiles(ctx)
		for _, g := range generators {
			var stale []guard.Finding
			if err == nil {
				stale, err = New(aside, f.Store, f.Options).trial(ctx, g, blobs, snapshot.Changed)
			}
			findings = append(findings, stale...)
		}
		return err
	})
	return findings, err
}
