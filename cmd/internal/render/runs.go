package render

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/git-flowt/git-flowt/gitflow"
	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/runs"
	"github.com/git-flowt/git-flowt/gitflow/usertext"
)

// Recorded is a run that was just recorded, with an error if its command failed.
type Recorded struct {
	*runs.Run
	Error *fault.Error `json:"error,omitempty"`
}

const runTime = "2006-01-02 15:04"

func runStatus(status runs.Status) Styled {
	return map[runs.Status]Style{runs.Running: Yellow, runs.Succeeded: Green, runs.Failed: Red}[status].Of(string(status))
}

// spell gives a length of time as exactly as a person cares to know it.
func spell(seconds float64) string {
	switch whole := int64(seconds); {
	case whole < 60:
		return fmt.Sprintf("%.1fs", seconds)
	case whole < 3600:
		return fmt.Sprintf("%dm %02ds", whole/60, whole%60)
	default:
		return fmt.Sprintf("%dh %02dm", whole/3600, whole/60%60)
	}
}

// Recorded says that a run is on record.
func (p *Printer) Recorded(r *runs.Run) {
	p.Line("Recorded run %s: %s", Yellow.Of(strconv.FormatInt(r.ID, 10)), runStatus(r.Status))
}

// Runs lists runs, one a line.
func (p *Printer) Runs(list []*runs.Run, zone *time.Location) {
	if len(list) == 0 {
		p.Note("No runs match.")
		return
	}
	p.Table(func(yield func([]Styled) bool) {
		for _, r := range list {
			if !yield([]Styled{
				Yellow.Of(strconv.FormatInt(r.ID, 10)), Dim.Of(r.StartedAt.In(zone).Format(runTime)), runStatus(r.Status), Plain.Of(r.Source),
				Yellow.Of(cmp.Or(Abbreviate(r.Ticket), "-")), Dim.Of(usertext.Count(len(r.Commits), "commit")), Plain.Of(fmt.Sprintf("%.200s", cmp.Or(r.Prompt, r.Command))),
			}) {
				return
			}
		}
	})
}

// Run prints all of a run.
func (p *Printer) Run(r *runs.Run, zone *time.Location) {
	p.Line("Run %s · %s · %s", Yellow.Of(strconv.FormatInt(r.ID, 10)), runStatus(r.Status), r.Source)
	p.field("Started", r.StartedAt.In(zone).Format(runTime+":05 MST"))
	if !r.EndedAt.IsZero() {
		p.field("Took", spell(r.EndedAt.Sub(r.StartedAt).Seconds()))
	}
	p.field("Ticket", r.Ticket)
	p.field("Branch", r.Branch)
	p.field("Command", r.Command)
	var commits, refusals []string
	for _, hash := range r.Commits {
		commits = append(commits, Abbreviate(hash))
	}
	p.field("Commits", strings.Join(commits, " "))
	for _, refusal := range r.Refusals {
		refusals = append(refusals, usertext.Line(refusal.Rule+" "+refusal.Path))
	}
	p.section("Prompt", r.Prompt)
	p.section("Refusals", strings.Join(refusals, "\n"))
	p.section("Result", r.Result)
	p.section("Logs", r.Logs)
}

// RunSummary prints what some runs add up to.
func (p *Printer) RunSummary(s gitflow.RunSummary, zone *time.Location) {
	var period string
	if !s.From.IsZero() {
		period += " from " + s.From.In(zone).Format(runTime+" MST")
	}
	if !s.To.IsZero() {
		period += " until " + s.To.In(zone).Format(runTime+" MST")
	}
	p.Line("%s%s", Bold.Of(usertext.Count(s.Runs, "run")), period)
	if s.Runs > 0 {
		p.field("Status", tally(s.ByStatus))
		p.field("Source", tally(s.BySource))
		p.field("Work", fmt.Sprintf("%s on %s in %s", usertext.Count(s.Commits, "commit"), usertext.Count(len(s.ByTicket), "ticket"), spell(s.Seconds)))
	}
	p.field("Refusals", cmp.Or(tally(s.Refusals), "none"))
	if s.Tickets > 0 {
		var phases []string
		for _, phase := range gitflow.TimedPhases {
			phases = append(phases, string(phase)+" "+spell(s.Phases[phase]))
		}
		p.field("Phases", strings.Join(phases, ", ")+" ("+usertext.Count(s.Tickets, "ticket")+")")
	}
}

// tally spells out counts, largest first.
func tally[K ~string](counts map[K]int) string {
	var parts []string
	for _, name := range slices.SortedFunc(maps.Keys(counts), func(a, b K) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) }) {
		if counts[name] > 0 {
			parts = append(parts, fmt.Sprintf("%s %d", name, counts[name]))
		}
	}
	return strings.Join(parts, ", ")
}

// Pruned says how much was deleted.
func (p *Printer) Pruned(pruned runs.Pruned) {
	verb := "Deleted"
	if pruned.DryRun {
		verb = "Would delete"
	}
	p.Line("%s %s and %s.", verb, usertext.Count(int(pruned.Runs), "run"), usertext.Count(int(pruned.Refusals), "refusal"))
}
