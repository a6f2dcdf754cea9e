package agent

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow"
	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/git"
	"github.com/git-flowt/git-flowt/hooks/agent/skills"
	"github.com/git-flowt/git-flowt/hooks/userfile"
)

// Installed lists the agents that are set up in the working tree at root.
func Installed(root string) []string { return namesOf(installedIn(root)) }

func installedIn(root string) []*Adapter {
	return slices.DeleteFunc(adapters(), func(a *Adapter) bool {
		return !slices.ContainsFunc(a.parts(a), func(p part) bool { return p.in(root) })
	})
}

// hookedIn reports whether the agent's own hooks, which are its first part, are installed.
func (a *Adapter) hookedIn(root string) bool { return root != "" && a.parts(a)[0].in(root) }

// AllNamed returns the adapters of several agents, each once.
func AllNamed(names []string) ([]*Adapter, error) {
	var list []*Adapter
	for _, name := range names {
		a, err := Named(name)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(namesOf(list), a.Name) {
			list = append(list, a)
		}
	}
	return list, nil
}

func partsOf(list []*Adapter) []part {
	var parts []part
	for _, a := range list {
		parts = append(parts, a.parts(a)...)
	}
	return parts
}

// PlanInstall prepares the agents' hooks, MCP entries, pointers and default
// skills, and the hub. With setDefault, Kiro's CLI starts under our agent.
func PlanInstall(flow *gitflow.Flow, list []*Adapter, setDefault bool) ([]userfile.Change, error) {
	switch {
	case setDefault && !slices.Contains(namesOf(list), kiroName):
		return nil, fault.Usage("--set-default is for %s alone", kiroName)
	case len(list) == 0:
		return nil, nil
	}
	parts := slices.DeleteFunc(partsOf(list), func(p part) bool { return p.optIn && !setDefault })
	project, _, err := flow.Policy("")
	if err != nil {
		return nil, err
	}
	changes, err := plan(filesOf(flow.Repo, slices.Insert(parts, 0, hub(project.Language))), (*file).planInstall)
	playbooks, skillsErr := skills.PlanInstall(flow.Repo.Root, namesOf(list))
	return append(changes, playbooks...), cmp.Or(err, skillsErr)
}

// PlanSync prepares the refresh of whatever is installed, and the removal of obsolete files.
func PlanSync(flow *gitflow.Flow) ([]userfile.Change, error) {
	changes, err := PlanInstall(flow, installedIn(flow.Repo.Root), false)
	obsolete, obsoleteErr := planObsolete(flow.Repo)
	return append(changes, obsolete...), cmp.Or(err, obsoleteErr)
}

// PlanRemoval prepares the changes that undo PlanInstall's. What the agents
// share with one that stays is kept.
func PlanRemoval(repo *git.Repo, going []*Adapter) ([]userfile.Change, error) {
	staying := slices.DeleteFunc(installedIn(repo.Root), func(a *Adapter) bool { return slices.Contains(namesOf(going), a.Name) })
	needed := partsOf(staying)
	parts := slices.DeleteFunc(partsOf(going), func(p part) bool {
		path := followLink(repo.Path(p.path))
		return slices.ContainsFunc(needed, func(other part) bool { return followLink(repo.Path(other.path)) == path })
	})
	if len(staying) == 0 {
		parts = append(parts, hub(""))
	}
	changes, err := plan(filesOf(repo, parts), (*file).planRemoval)
	playbooks, skillsErr := skills.PlanRemove(repo.Root, namesOf(going), namesOf(staying))
	return append(changes, playbooks...), cmp.Or(err, skillsErr)
}

// PlanUninstall prepares the removal of every agent's set-up.
func PlanUninstall(repo *git.Repo) ([]userfile.Change, error) {
	changes, err := PlanRemoval(repo, adapters())
	obsolete, obsoleteErr := planObsolete(repo)
	return append(changes, obsolete...), cmp.Or(err, obsoleteErr)
}

// planObsolete prepares the removal of the rule files that bear our name and
// markers but belong to no adapter. An agent would read them beside the hub.
func planObsolete(repo *git.Repo) ([]userfile.Change, error) {
	current := partsOf(adapters())
	var obsolete []part
	for _, folder := range []string{".claude/rules", ".cursor/rules", ".kiro/steering", ".github/instructions", ".windsurf/rules", ".aiassistant/rules"} {
		names, _ := fs.Glob(os.DirFS(repo.Root), folder+"/flowt*") // the pattern is sound
		for _, name := range names {
			info, err := os.Lstat(repo.Path(name))
			wanted := strings.HasSuffix(name, ".bak") || slices.ContainsFunc(current, func(p part) bool { return p.path == name })
			if err == nil && info.Mode().IsRegular() && !wanted {
				obsolete = append(obsolete, part{path: name, put: unchanged, remove: removeRuleFile, whole: true})
			}
		}
	}
	return plan(filesOf(repo, obsolete), (*file).planRemoval)
}

func unchanged(old []byte) ([]byte, error) { return old, nil }

// PlanVariable prepares adding KEY=VALUE to an agent's settings in the working
// tree at root or, if that is "", to the user's own. A key that is set stays as it is.
func (a *Adapter) PlanVariable(root, assignment string) (userfile.Change, error) {
	const nameLetters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_0123456789"
	key, value, found := strings.Cut(assignment, "=")
	switch {
	case a.setting == nil:
		able := slices.DeleteFunc(adapters(), func(a *Adapter) bool { return a.setting == nil })
		return userfile.Change{}, fault.Usage("%s has no file for variables", a.Name).Try("use one of: %s", strings.Join(namesOf(able), ", "))
	case !found || key == "" || strings.Trim(key, nameLetters) != "" || key[0] <= '9':
		return userfile.Change{}, fault.Usage("the setting should read KEY=VALUE, with a KEY of letters, digits and underscores")
	case strings.ContainsAny(value, "\r\n"):
		return userfile.Change{}, fault.Usage("the value of %s should be one line", key)
	}
	folder := filepath.Join(root, a.folder)
	if root == "" {
		var err error
		if folder, err = a.userFolder(); err != nil {
			return userfile.Change{}, err
		}
	}
	setting := a.setting(key, value)
	target := file{path: filepath.Join(folder, setting.path), parts: []part{setting}}
	return userfile.Prepare(target.path, target.put)
}

func (a *Adapter) userFolder() (string, error) {
	if moved := os.Getenv(a.folderVariable); moved != "" {
		return moved, nil
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, a.folder), err
}
