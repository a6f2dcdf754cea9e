package gitflow

import (
	"bytes"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/git"
	"github.com/git-flowt/git-flowt/gitflow/policy"
)

// historicPolicies finds the policies that commits are judged under.
type historicPolicies struct {
	flow   *Flow
	judged span
	base   *policy.Tree
	parsed map[string]*policy.Policy // by folder and blob
	blobs  map[string]string         // looked up ahead, by COMMIT:PATH
}

func newHistoricPolicies(flow *Flow, judged span, tried *policy.Policy) historicPolicies {
	h := historicPolicies{flow: flow, judged: judged, blobs: map[string]string{}, parsed: map[string]*policy.Policy{}}
	h.base = policy.NewTree(func(dir string) (*policy.Policy, error) {
		if tried != nil || judged.base == "" {
			return tried, nil
		}
		return h.readOrMended(judged.base, dir)
	})
	return h
}

// at gives a folder its policy in the base or, where none there governs it, in the commit.
func (h historicPolicies) at(commit string) *policy.Tree {
	return policy.NewTree(func(dir string) (*policy.Policy, error) {
		if p, err := h.base.At(dir); p != nil || err != nil {
			return p, err
		}
		return h.readOrMended(commit, dir)
	})
}

// readOrMended lets the range's last policy stand in for a broken one, or the
// commit that mends it could never be pushed.
func (h historicPolicies) readOrMended(commit, dir string) (*policy.Policy, error) {
	p, err := h.read(commit, dir)
	if fault.Is(err, policy.BrokenCode) {
		return h.read(h.judged.tip, dir)
	}
	return p, err
}

// readAhead looks up in one request the policy files that some commits could be
// judged under. Those of the commits themselves count only without one at the base's top.
func (h historicPolicies) readAhead(commits []AuditedCommit) error {
	top, err := h.base.At("")
	if err != nil {
		return err
	}
	var names []string
	for _, commit := range commits {
		for _, file := range git.FilesAbove(git.Paths(commit.Files...), policy.FileName) {
			if h.judged.base != "" {
				names = append(names, h.judged.base+":"+file)
			}
			if top == nil {
				names = append(names, commit.Hash+":"+file)
			}
		}
	}
	maps.DeleteFunc(h.blobs, func(name, _ string) bool { return !strings.HasPrefix(name, h.judged.base+":") })
	return h.lookUp(unique(names))
}

func (h historicPolicies) lookUp(names []string) error {
	names = slices.DeleteFunc(names, func(name string) bool {
		_, known := h.blobs[name]
		return known
	})
	blobs, err := h.flow.Repo.Resolve(names...)
	for i, blob := range blobs {
		h.blobs[names[i]] = blob
	}
	return err
}

func (h historicPolicies) read(commit, dir string) (*policy.Policy, error) {
	name := commit + ":" + path.Join(dir, policy.FileName)
	if err := h.lookUp([]string{name}); err != nil || h.blobs[name] == "" {
		return nil, err
	}
	key := dir + " " + h.blobs[name]
	if h.parsed[key] == nil {
		contents, err := h.flow.Repo.ReadStart(policy.MaxSize+1, h.blobs[name])
		if err != nil {
			return nil, err
		}
		if h.parsed[key], err = ParsePolicy(dir, bytes.NewReader(contents[0])); err != nil {
			return nil, fault.From(err).In(fmt.Sprintf("commit %.12s", commit))
		}
	}
	return h.parsed[key], nil
}
