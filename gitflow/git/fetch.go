package git

import (
	"context"
	"slices"
	"strings"
)

// promisor returns the remote that has what a partial clone lacks, or "".
func (r *Repo) promisor() string {
	for _, name := range r.Config.Remotes() {
		if r.Config.Get("remote."+name+".promisor") == "true" {
			return name
		}
	}
	return r.Config.Get("extensions.partialclone")
}

// FetchAbsent gets, in one request, what a partial clone lacks of the given
// trees beyond those it knows. Left to itself git would fetch object by object.
func (r *Repo) FetchAbsent(ctx context.Context, trees, known []string) error {
	promisor := r.promisor()
	if promisor == "" {
		return nil
	}
	listed, err := r.Command("rev-list", "--objects", "--no-object-names", "--missing=print", "--stdin").
		Feed(slices.Concat(trees, Not(known...)), "\n").Records(ctx, "\n")
	var absent []string
	for _, line := range listed {
		if id, ok := strings.CutPrefix(line, "?"); ok {
			absent = append(absent, id)
		}
	}
	if len(absent) > 0 {
		fetch := r.Fetch(promisor, "--stdin").Feed(absent, "\n")
		fetch.Args = append([]string{"-c", "fetch.negotiationAlgorithm=noop"}, fetch.Args...)
		_, err = fetch.Output(ctx)
	}
	return err
}

// Fetch prepares a fetch that brings what it is asked for, whole, and leaves
// the user's refspecs, tags and FETCH_HEAD out of it.
func (r *Repo) Fetch(remote string, args ...string) Cmd {
	return r.Command(slices.Concat([]string{
		"fetch", "--quiet", "--refmap=", "--no-write-fetch-head", "--no-tags", "--no-filter",
		"--no-recurse-submodules", "--no-auto-gc", remote,
	}, args)...)
}
