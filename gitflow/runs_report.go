package gitflow

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/policy"
	"github.com/git-flowt/git-flowt/gitflow/runs"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
)

// RunFilter picks runs in a user's terms. The zero value picks them all.
type RunFilter struct {
	runs.When
	Zone   *time.Location // for dates and calendar ranges; the local one by default
	ID     int64
	Source string
	Status *runs.Status
	Ticket string // any name of a ticket
	Limit  int
}

// openRuns checks a filter and opens the record, which the caller closes.
func (f *Flow) openRuns(ctx context.Context, r RunFilter) (*runs.DB, runs.Filter, error) {
	period, err := r.Period(time.Now().In(cmp.Or(r.Zone, time.Local)))
	filter := runs.Filter{Period: period, ID: r.ID, Source: strings.ToLower(r.Source), Limit: r.Limit}
	if err := cmp.Or(err, ticket.Choose("status", r.Status, runs.Statuses)); err != nil {
		return nil, filter, err
	}
	if r.Status != nil {
		filter.Status = *r.Status
	}
	if r.Ticket != "" {
		t, err := f.Resolve(ctx, r.Ticket)
		if err != nil {
			return nil, filter, err
		}
		filter.Ticket = t.ID
	}
	db, err := runs.Open(ctx, f.runsFile())
	return db, filter, err
}

// Runs lists runs, newest first.
func (f *Flow) Runs(ctx context.Context, r RunFilter) ([]*runs.Run, error) {
	db, filter, err := f.openRuns(ctx, r)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	return db.List(ctx, filter)
}

// LatestRun returns the newest run that the filter picks, whole.
func (f *Flow) LatestRun(ctx context.Context, r RunFilter) (run *runs.Run, err error) {
	r.Limit = 1
	db, filter, err := f.openRuns(ctx, r)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	found, err := db.List(ctx, filter)
	if len(found) > 0 && err == nil {
		run, err = db.Get(ctx, found[0].ID)
	}
	if run == nil && err == nil {
		err = fault.New(NotFound, "no such run is on record").Try("git flowt runs list")
	}
	return run, err
}

// PruneRuns deletes runs for good.
func (f *Flow) PruneRuns(ctx context.Context, r RunFilter, dryRun bool) (runs.Pruned, error) {
	db, filter, err := f.openRuns(ctx, r)
	if err != nil {
		return runs.Pruned{}, err
	}
	defer db.Close()
	return db.Prune(ctx, filter, dryRun)
}

// TimedPhases are those in which a ticket is unfinished.
var TimedPhases = []ticket.Phase{ticket.Open, ticket.Plan, ticket.Execute, ticket.Verify}

// RunSummary is what some runs add up to, and where their tickets' time went.
type RunSummary struct {
	runs.Summary
	// Phases holds the seconds of the period that so many Tickets spent in each phase.
	Phases  map[ticket.Phase]float64 `json:"phases"`
	Tickets int                      `json:"tickets"`
}

// SummariseRuns adds up runs, refusals and the time spent in each phase.
func (f *Flow) SummariseRuns(ctx context.Context, r RunFilter) (RunSummary, error) {
	db, filter, err := f.openRuns(ctx, r)
	if err != nil {
		return RunSummary{}, err
	}
	defer db.Close()
	summary := RunSummary{Phases: map[ticket.Phase]float64{}}
	if summary.Summary, err = db.Summarise(ctx, filter); err != nil {
		return summary, err
	}
	tickets, err := f.workedOn(ctx, filter, slices.Collect(maps.Keys(summary.ByTicket)))
	if err != nil {
		return summary, err
	}
	now := time.Now()
	const batch = 2000 // notes in memory at once
	for some := range slices.Chunk(tickets, batch) {
		keys := make([]string, len(some))
		for i, t := range some {
			keys[i] = t.Note
		}
		notes, err := f.Store.Notes(ctx, keys...)
		if err != nil {
			return summary, err
		}
		for _, t := range some {
			project, err := f.PolicyOf(t)
			if err != nil {
				return summary, err
			}
			if addPhases(summary.Phases, project, t.Note, notes[t.Note], filter.Period, now) {
				summary.Tickets++
			}
		}
	}
	for _, phase := range TimedPhases {
		summary.Phases[phase] = math.Round(summary.Phases[phase]*1000) / 1000
	}
	return summary, nil
}

// workedOn returns the tickets whose time a summary counts: the one that it asks
// for, those of the runs that it singles out, or all that were under way in its period.
func (f *Flow) workedOn(ctx context.Context, filter runs.Filter, ofRuns []string) ([]*ticket.Ticket, error) {
	switch {
	case filter.Ticket != "":
		return f.Store.Find(ctx, Query{IDs: []string{filter.Ticket}})
	case filter.Source == "" && !filter.OfRunsOnly():
		held, err := f.Store.Find(ctx, Query{Held: true, Order: AnyOrder})
		if err != nil {
			return nil, err
		}
		closed, err := f.closedSince(ctx, filter.From)
		return append(held, closed...), err
	case len(ofRuns) == 0:
		return nil, nil
	}
	return f.Store.Find(ctx, Query{IDs: ofRuns, Order: AnyOrder})
}

// closedSince returns the tickets that were started, and closed since a time.
// It looks back ever further, so that a short period costs little in a long history.
func (f *Flow) closedSince(ctx context.Context, since time.Time) ([]*ticket.Ticket, error) {
	for limit := 100; ; limit *= 10 {
		closed, err := f.Store.Find(ctx, Query{Finished: true, Order: LastClosed, Limit: limit})
		if err != nil || len(closed) < limit || closed[limit-1].ClosedAt.Before(since) {
			return slices.DeleteFunc(closed, func(t *ticket.Ticket) bool { return t.Claim == nil || t.ClosedAt.Before(since) }), err
		}
	}
}

// addPhases replays a ticket under today's policy and adds the seconds that it
// spent in each phase within the period. It reports whether there were any.
func addPhases(total map[ticket.Phase]float64, project *policy.Policy, key string, note []byte, period runs.Period, now time.Time) (counted bool) {
	var phase ticket.Phase
	var since time.Time
	advance := func(to time.Time) {
		if spent := period.Overlap(since, to); spent > 0 && slices.Contains(TimedPhases, phase) {
			total[phase] += spent.Seconds()
			counted = true
		}
		if to.After(since) { // clocks differ between clones
			since = to
		}
	}
	events, _ := ticket.Parse(note)
	ticket.Replay(key, events, func(e *ticket.Event, t *ticket.Ticket) {
		advance(e.At)
		switch {
		case t.Stage != ticket.Plan || len(project.PlanGates(t)) > 0:
			phase = t.Stage
		case t.Verified != "":
			phase = ticket.Verify
		default:
			phase = ticket.Execute
		}
	})
	advance(now)
	return counted
}
