package gitflow

import (
	"bytes"
	"fmt"
	"path"

	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/policy"
)

// historicPolicies finds the policies that commits are judged under.
type historicPolicies struct {
	flow   *Flow
	tip    string
	base   *policy.Tree
	parsed map[string]*policy.Policy // by folder and blob
}

func newHistoricPolicies(flow *Flow, judged span, tried *policy.Policy) historicPolicies {
	h := historicPolicies{flow: flow, tip: judged.tip, parsed: map[string]*policy.Policy{}}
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
		return h.read(h.tip, dir)
	}
	return p, err
}

func (h historicPolicies) read(commit, dir string) (*policy.Policy, error) {
	blobs, err := h.flow.Repo.Resolve(commit + ":" + path.Join(dir, policy.FileName))
	if err != nil || blobs[0] == "" {
		return nil, err
	}
	key := dir + " " + blobs[0]
	if h.parsed[key] == nil {
		contents, err := h.flow.Repo.ReadStart(policy.MaxSize+1, blobs[0])
		if err != nil {
			return nil, err
		}
		if h.parsed[key], err = ParsePolicy(dir, bytes.NewReader(contents[0])); err != nil {
			return nil, fault.From(err).In(fmt.Sprintf("commit %.12s", commit))
		}
	}
	return h.parsed[key], nil
}
