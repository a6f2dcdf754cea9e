package agent

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/git-flowt/git-flowt/gitflow"
	"github.com/git-flowt/git-flowt/gitflow/git"
	"github.com/git-flowt/git-flowt/gitflow/usertext"
	"github.com/git-flowt/git-flowt/hooks/setup"
	"github.com/git-flowt/git-flowt/hooks/userfile"
)

// State is how an adapter's files compare with what installing would write.
type State string

// The states.
const (
	OK           State = "OK"
	Drifted      State = "DRIFTED"
	NotInstalled State = "NOT_INSTALLED"
)

// SyncHint is the command that ends drift.
const SyncHint = "git flowt drift sync"

// Status is how one adapter stands.
type Status struct {
	Name  string `json:"name"`
	State State  `json:"state"`
	// Files are those that have drifted, and Problem is why one cannot be refreshed.
	Files   []string `json:"files"`
	Problem string   `json:"problem,omitempty"`
	// Seen is when the agent last called a hook in this clone.
	Seen *time.Time `json:"seen_at"`
	// Advice is given for as long as it never has.
	Advice string `json:"advice,omitempty"`
}

// obsoleteName heads the status of files that belong to no adapter.
const obsoleteName = "obsolete"

// Check returns the status of some adapters or, given none, of all and of any obsolete files.
func Check(flow *gitflow.Flow, list []*Adapter) []Status {
	var statuses, rest []Status
	if len(list) == 0 {
		list = adapters()
		changes, err := planObsolete(flow.Repo)
		if status := statusOf(flow.Repo, obsoleteName, changes, err); status.State == Drifted {
			rest = append(rest, status)
		}
	}
	installed := Installed(flow.Repo.Root)
	for _, a := range list {
		status := Status{Name: a.Name, State: NotInstalled, Files: []string{}}
		if slices.Contains(installed, a.Name) {
			changes, err := PlanInstall(flow, []*Adapter{a}, false)
			status = statusOf(flow.Repo, a.Name, changes, err)
			if status.Seen = a.seen(flow.Repo); status.Seen == nil {
				status.Advice = a.Advice
			}
		}
		statuses = append(statuses, status)
	}
	return append(statuses, rest...)
}

func statusOf(repo *git.Repo, name string, changes []userfile.Change, err error) Status {
	status := Status{Name: name, State: OK, Files: []string{}}
	if err != nil {
		status.State, status.Problem = Drifted, err.Error()
		return status
	}
	for _, change := range changes {
		if file, _ := repo.Relative(change.Path); !IsCopy(repo, change) {
			status.State, status.Files = Drifted, append(status.Files, file)
		}
	}
	return status
}

// IsCopy reports whether a change only keeps, or lets go of, a copy of one of the user's files.
func IsCopy(repo *git.Repo, change userfile.Change) bool {
	return filepath.Dir(change.Path) == originalsFolder(repo) || filepath.Ext(change.Path) == ".bak"
}

// Doctor tells, of each installed adapter, whether it is intact and has been
// seen running. With fix it refreshes them first.
func Doctor(flow *gitflow.Flow, fix bool) []setup.Diagnosis {
	statuses := Check(flow, nil)
	var syncErr error
	if fix {
		var changes []userfile.Change
		if changes, syncErr = PlanSync(flow); syncErr == nil {
			syncErr = userfile.ApplyAll(changes)
		}
	}
	var report []setup.Diagnosis
	for _, status := range statuses {
		d := setup.Diagnosis{Name: status.Name, State: setup.OK, Message: "installed"}
		switch {
		case status.State == NotInstalled:
			continue
		case status.State == Drifted && syncErr != nil:
			d = setup.Failed(status.Name, syncErr)
		case status.State == Drifted && fix:
			d.State, d.Message = setup.Fixed, "refreshed "+usertext.Some(status.Files)
		case status.State == Drifted:
			d.State, d.Message, d.Hint = setup.Broken, cmp.Or(status.Problem, "drifted: "+usertext.Some(status.Files)), SyncHint
		case status.Seen != nil:
			d.Message = "installed, and last seen running " + status.Seen.Local().Format("2006-01-02 15:04")
		case status.Advice != "":
			d.State, d.Message, d.Hint = setup.Warning, "installed, but not yet seen running", status.Advice
		}
		report = append(report, d)
	}
	return report
}

// stateFile names an empty file whose presence and time are all that it records.
func stateFile(repo *git.Repo, name string) string {
	return filepath.Join(repo.CommonDir, gitflow.StateDir, "agents", name)
}

// touch fails quietly, as it must where the git directory is read-only.
func touch(path string) {
	if os.MkdirAll(filepath.Dir(path), 0o777) == nil {
		_ = os.WriteFile(path, nil, 0o666)
	}
}

func (a *Adapter) markSeen(repo *git.Repo) { touch(stateFile(repo, a.Name)) }

func (a *Adapter) seen(repo *git.Repo) *time.Time {
	info, err := os.Stat(stateFile(repo, a.Name))
	if err != nil {
		return nil
	}
	return new(info.ModTime().UTC().Truncate(time.Second))
}
