package gitflow

import (
	"context"
	"slices"

	"github.com/git-flowt/git-flowt/gitflow/ticket"
)

// Column is the tickets in one phase. That of Closed has the archived ones too.
type Column struct {
	Phase   ticket.Phase
	Count   int
	Tickets []*ticket.Ticket // by priority, or last closed first; no more than the filter's limit
}

// Board sorts the tickets of a filter into a column for each phase.
func (f *Flow) Board(ctx context.Context, filter Filter) ([]Column, error) {
	f.prepareRead(ctx)
	return f.columns(ctx, filter, false)
}

// WholeBoard is Board with all of each ticket. It never writes to the notes.
func (f *Flow) WholeBoard(ctx context.Context, filter Filter) ([]Column, error) {
	f.warnIfNeverFetched()
	return f.columns(ctx, filter, true)
}

func (f *Flow) columns(ctx context.Context, filter Filter, detail bool) ([]Column, error) {
	filter.All = true
	all, err := f.Query(ctx, filter)
	if err != nil {
		return nil, err
	}
	all.Detail = detail
	unfinished, open, held, finished := all, all, all, all
	unfinished.Unfinished = true
	open.Unfinished, open.Stage = true, ticket.Open
	held.Held, held.Limit = true, 0 // Describe tells their phases apart
	finished.Finished, finished.Order = true, LastClosed

	var found [3][]*ticket.Ticket
	for i, q := range []Query{open, held, finished} {
		if found[i], err = f.Store.Find(ctx, q); err != nil {
			return nil, err
		}
	}
	var counts [2]int
	for i, q := range []Query{unfinished, all} {
		if counts[i], err = f.Store.Count(ctx, q); err != nil {
			return nil, err
		}
	}
	if err := f.Describe(ctx, slices.Concat(found[:]...)...); err != nil {
		return nil, err
	}
	columns := []Column{{ticket.Open, counts[0] - len(found[1]), found[0]}}
	for _, phase := range []ticket.Phase{ticket.Plan, ticket.Execute, ticket.Verify} {
		tickets := slices.DeleteFunc(slices.Clone(found[1]), func(t *ticket.Ticket) bool { return t.Phase != phase })
		columns = append(columns, Column{phase, len(tickets), limited(tickets, all.Limit)})
	}
	return append(columns, Column{ticket.Closed, counts[1] - counts[0], found[2]}), nil
}

// BoardVersion is a text that changes whenever the board does, and is quick to get.
func (f *Flow) BoardVersion(ctx context.Context) (string, error) {
	version, err := f.Store.Version()
	if err != nil {
		return "", err
	}
	trunk, err := f.Trunk(ctx)
	if err != nil {
		return "", err
	}
	// The policy and the working tree move a held ticket from one phase to another.
	held, err := f.Store.Find(ctx, Query{Held: true})
	if err == nil {
		err = f.Describe(ctx, held...)
	}
	parts := []string{version, trunk.Tip}
	for _, t := range held {
		parts = append(parts, string(t.Phase))
	}
	return ticket.Digest(parts...), err
}
