package git

import (
	"context"
	"slices"
	"strconv"
	"strings"
)

// Commit is a code commit.
type Commit struct {
	Hash, Tree string
	Parents    []string
	Author     Identity
	Authored   int64 // Unix time; an amend, a rebase and a cherry-pick keep it
	Message    string
}

// Subject returns the first line of the message.
func (c Commit) Subject() string {
	subject, _, _ := strings.Cut(c.Message, "\n")
	return subject
}

// HeadCommit returns HEAD's hash, author and message without starting a process.
func (r *Repo) HeadCommit() (Commit, error) {
	objects, err := r.Read(r.Head)
	headers, message, _ := strings.Cut(string(objects[0]), "\n\n")
	_, author, _ := strings.Cut(headers, "\nauthor ")
	return Commit{Hash: r.Head, Author: parseIdentity(author), Authored: parseTime(author), Message: message}, err
}

// Not turns revisions into ones that a walk leaves out, skipping empty names.
func Not(revs ...string) []string {
	var excluded []string
	for _, rev := range revs {
		if rev != "" {
			excluded = append(excluded, "^"+rev)
		}
	}
	return excluded
}

// Log lists commits, newest first unless the options of `git rev-list` say
// otherwise. Revisions that this clone lacks are passed over.
func (r *Repo) Log(ctx context.Context, revs []string, options ...string) ([]Commit, error) {
	const fieldCount = 7
	out, err := r.Command(slices.Concat([]string{
		"rev-list", "--no-commit-header", "--encoding=UTF-8", "--format=%H%x00%T%x00%P%x00%an%x00%ae%x00%at%x00%B%x00",
		"--ignore-missing", "--stdin",
	}, options)...).Feed(revs, "\n").Records(ctx, "\x00")
	var commits []Commit
	for f := range slices.Chunk(out[:len(out)-len(out)%fieldCount], fieldCount) {
		authored, _ := strconv.ParseInt(f[5], 10, 64) // imported histories have commits without a date
		commits = append(commits, Commit{
			Hash: strings.TrimSpace(f[0]), Tree: f[1], Parents: strings.Fields(f[2]),
			Author: Identity{f[3], f[4]}, Authored: authored, Message: f[6],
		})
	}
	return commits, err
}

// Reached reports, for each commit that this clone has, whether it is in tip's
// history. Absent commits are left out, and a partial clone does not fetch them.
func (r *Repo) Reached(ctx context.Context, tip string, commits []string) (map[string]bool, error) {
	present, err := r.Present(ctx, commits)
	if err != nil || len(present) == 0 {
		return nil, err
	}
	reached := make(map[string]bool, len(present))
	for _, hash := range present {
		reached[hash] = true
	}
	outside, err := r.Command("rev-list", "--stdin").Feed(append(present, Not(tip)...), "\n").Records(ctx, "\n")
	for _, hash := range outside {
		if reached[hash] {
			reached[hash] = false
		}
	}
	return reached, err
}

// Present returns those of the commits that this clone has.
func (r *Repo) Present(ctx context.Context, commits []string) ([]string, error) {
	if len(commits) == 0 {
		return nil, nil
	}
	if r.promisor() == "" { // in a partial clone, asking after an object fetches it
		found, err := r.Resolve(commits...)
		return slices.DeleteFunc(found, func(id string) bool { return id == "" }), err
	}
	return r.Command("rev-list", "--no-walk=unsorted", "--missing=allow-any", "--ignore-missing", "--stdin").
		Feed(commits, "\n").Records(ctx, "\n")
}

// Contains reports whether merging other into commit would change nothing.
func (r *Repo) Contains(ctx context.Context, commit Commit, other string) bool {
	// A conflict, an absent commit and unrelated histories all mean no.
	tree, err := r.Run(ctx, "merge-tree", "--write-tree", "--no-messages", commit.Hash, other)
	return err == nil && tree == commit.Tree
}
