package agent

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/git-flowt/git-flowt/gitflow/policy"
)

// delegate warns of a sub-agent that costs more than was meant. It never blocks.
func (h Host) delegate(ctx context.Context, event Event) (Reply, error) {
	flow, err := h.governed(ctx, event.Agent, event.Dir)
	if flow == nil {
		return Reply{}, err
	}
	project, err := flow.Project()
	if err != nil {
		return Reply{}, err
	}
	model := event.Delegation.Model
	if event.Agent.Name == claudeName {
		model = cmp.Or(os.Getenv("CLAUDE_CODE_SUBAGENT_MODEL"), model, definedModel(flow.Repo.Root, event.Delegation.Type))
	}
	warning := delegationWarning(project.Delegation, event.Model, model)
	if warning != "" {
		warning = signature + warning
	}
	return Reply{Context: warning, Notice: warning}, nil
}

func delegationWarning(rules policy.Delegation, parentModel, model string) string {
	parent, limit := rank(rules, parentModel), rank(rules, rules.Cap)
	child := rank(rules, model)
	if model == "inherit" {
		child = parent
	}
	switch {
	case model == "" && parent >= 0:
		return fmt.Sprintf("this sub-agent names no model, so it inherits %s; name the cheapest that will do, of: %s",
			rules.Tiers[parent], strings.Join(rules.Tiers, ", "))
	case limit >= 0 && child > limit:
		return fmt.Sprintf("this sub-agent runs on %s, above the project's cap of %s", rules.Tiers[child], rules.Tiers[limit])
	case parent >= 0 && child > parent:
		return fmt.Sprintf("this sub-agent runs on %s, above its parent's %s", rules.Tiers[child], rules.Tiers[parent])
	}
	return ""
}

// rank returns the tier whose name is the longest part of a model's, or -1.
func rank(rules policy.Delegation, model string) int {
	var best string
	for _, tier := range rules.Tiers {
		if strings.Contains(strings.ToLower(model), tier) && len(tier) > len(best) {
			best = tier
		}
	}
	return slices.Index(rules.Tiers, best)
}

// definedModel returns the model that the definition of one of Claude's sub-agents names, or "".
func definedModel(root, name string) string {
	folders := []string{filepath.Join(root, claude().folder)}
	if own, err := claude().userFolder(); err == nil {
		folders = append(folders, own)
	}
	for _, folder := range folders {
		text, _ := os.ReadFile(filepath.Join(folder, "agents", filepath.Base(name)+".md")) // most have no definition
		var front struct{ Model string }
		if sections := bytes.SplitN(text, []byte("---"), 3); len(sections) == 3 && yaml.Unmarshal(sections[1], &front) == nil {
			return front.Model
		}
	}
	return ""
}
