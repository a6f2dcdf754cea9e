package setup

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow"
	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/usertext"
	"github.com/git-flowt/git-flowt/hooks"
)

// State is how a part of the set-up stands.
type State string

// The states. Only Broken makes the doctor fail.
const (
	OK      State = "ok"
	Fixed   State = "fixed"
	Warning State = "warning"
	Broken  State = "broken"
)

// Diagnosis is the doctor's word on one part of the set-up.
type Diagnosis struct {
	Name    string `json:"name"`
	State   State  `json:"state"`
	Message string `json:"message"`
	Hint    string `json:"hint"`
}

// FixHint is the command that mends what can be mended.
const FixHint = "git flowt doctor --fix"

// Failed is the diagnosis of a part whose check ended in an error.
func Failed(name string, err error) Diagnosis {
	cause := fault.From(err)
	return Diagnosis{Name: name, State: Broken, Message: cause.Message, Hint: cause.Hint}
}

// Doctor checks the policy, the identity, the hooks, the refs and both databases,
// and with fix mends what it can.
func Doctor(ctx context.Context, flow *gitflow.Flow, store Store, fix bool) []Diagnosis {
	d := doctor{flow: flow, store: store, fix: fix}
	var report []Diagnosis
	for _, check := range []struct {
		name string
		run  func(context.Context) (Diagnosis, error)
	}{
		{"policy", d.policy}, {"identity", d.identity}, {"hooks", d.hooks}, {"refs", d.refs}, {"index", d.index}, {"tickets", d.tickets},
		{"runs", d.runs},
	} {
		diagnosis, err := check.run(ctx)
		if diagnosis.Name = check.name; err != nil {
			diagnosis = Failed(check.name, err)
		}
		report = append(report, diagnosis)
	}
	return report
}

type doctor struct {
	flow  *gitflow.Flow
	store Store
	fix   bool
}

func (d doctor) policy(ctx context.Context) (Diagnosis, error) {
	projects, err := d.flow.Projects(ctx)
	if len(projects) == 0 {
		return Diagnosis{State: Broken, Message: "there is no policy file, so the hooks do nothing", Hint: "git flowt init"}, err
	}
	files := make([]string, len(projects))
	for i, project := range projects {
		files[i] = project.File()
	}
	return Diagnosis{State: OK, Message: usertext.Some(files)}, err
}

func (d doctor) identity(ctx context.Context) (Diagnosis, error) {
	me := d.flow.Me()
	return Diagnosis{State: OK, Message: me.Name + " <" + me.Email + ">"}, d.flow.Repo.CheckIdentity(ctx)
}

func (d doctor) hooks(ctx context.Context) (Diagnosis, error) {
	plan, err := hooks.PlanInstall(ctx, d.flow.Repo, false)
	if err != nil {
		return Diagnosis{}, err
	}
	healthy := Diagnosis{State: OK, Message: "git runs all five"}
	if plan.Manager != "" {
		healthy.Message += ", with " + plan.Manager
	}
	if d.fix && len(plan.Changes) > 0 {
		if healthy.State, err = Fixed, plan.Apply(); err != nil {
			return Diagnosis{}, err
		}
	}
	silent, err := plan.Silent(ctx)
	if len(silent) == 0 {
		return healthy, err
	}
	broken := Diagnosis{State: Broken, Message: "git does not reach git-flowt from " + strings.Join(silent, ", "), Hint: FixHint}
	switch {
	case plan.Shared:
		broken.Message += "; " + plan.Folder + " is shared with other repositories"
		broken.Hint = "git flowt init"
	case len(plan.Changes) == 0 && plan.Manager != "":
		broken.Hint = "see that " + plan.Manager + " is installed and that its configuration is staged or committed"
	case d.fix || len(plan.Changes) == 0:
		broken.Hint = "put git-flowt on the PATH and see that nothing turns hooks off; meanwhile use: git flowt commit"
	}
	return broken, err
}

func (d doctor) refs(ctx context.Context) (Diagnosis, error) {
	remote, err := d.flow.Store.Remote(ctx)
	if err != nil || remote.Name == "" {
		return Diagnosis{State: OK, Message: "tickets stay in this clone"}, err
	}
	diagnosis := Diagnosis{State: OK, Message: "tickets travel with " + remote.Name}
	if !d.store.Tracks() {
		if !d.fix {
			return Diagnosis{State: Broken, Message: "git fetch does not bring the tickets of " + remote.Name, Hint: FixHint}, nil
		}
		// Tickets that were fetched before prove the remote, even when it is out of reach now.
		if diagnosis.State, err = Fixed, d.flow.Store.Fetch(ctx); err != nil && remote.Fetched {
			err = d.store.Track(ctx)
		}
	}
	config := d.flow.Repo.Config
	for _, name := range config.Remotes() {
		overwrites := func(spec string) bool {
			return strings.HasSuffix(spec, ":refs/notes/*") || strings.HasSuffix(spec, ":"+gitflow.NotesRef) || strings.HasSuffix(spec, ":refs/*")
		}
		if i := slices.IndexFunc(config["remote."+name+".fetch"], overwrites); i >= 0 {
			key, spec := "remote."+name+".fetch", config["remote."+name+".fetch"][i]
			diagnosis = Diagnosis{
				State:   Warning,
				Message: fmt.Sprintf("%s = %s lets git fetch overwrite unpushed notes; git-flowt restores its own from a copy", key, spec),
				Hint:    "git config --fixed-value --unset " + usertext.Quote(key, spec),
			}
		}
	}
	return diagnosis, err
}

func (d doctor) index(ctx context.Context) (Diagnosis, error) {
	replaced, err := d.store.Check(ctx)
	if replaced {
		return Diagnosis{State: Fixed, Message: "it was unsound, and was rebuilt from the notes"}, err
	}
	return Diagnosis{State: OK, Message: "it agrees with the notes"}, err
}

func (d doctor) tickets(ctx context.Context) (Diagnosis, error) {
	tickets, err := d.flow.Store.Find(ctx, gitflow.Query{Order: gitflow.AnyOrder})
	var damaged []string
	for _, t := range tickets {
		if len(t.Skipped) > 0 {
			damaged = append(damaged, t.Short)
		}
	}
	if len(damaged) > 0 {
		return Diagnosis{
			State: Warning, Hint: "git flowt show " + damaged[0],
			Message: "lines that are damaged or from a newer git-flowt are kept but skipped in " + usertext.Some(damaged),
		}, err
	}
	return Diagnosis{State: OK, Message: usertext.Count(len(tickets), "ticket")}, err
}

func (d doctor) runs(ctx context.Context) (Diagnosis, error) {
	count, err := d.flow.CheckRuns(ctx)
	return Diagnosis{State: OK, Message: usertext.Count(count, "run")}, err
}
