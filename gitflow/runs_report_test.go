package gitflow

import (
	"maps"
	"strconv"
	"testing"
	"time"

	"github.com/git-flowt/git-flowt/gitflow/policy"
	"github.com/git-flowt/git-flowt/gitflow/runs"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
)

func TestTimeInEachPhase(t *testing.T) {
	at := func(second int64) time.Time { return time.Unix(1_800_000_000+second, 0) }
	var note []byte
	for i, e := range []ticket.Event{
		{At: at(0), Op: ticket.OpCreate, Fields: &ticket.Fields{Title: new("Tidy"), Kind: new(ticket.Chore)}},
		{At: at(100), Op: ticket.OpClaim, Holder: &ticket.Holder{Branch: "tidy"}},
		{At: at(110), Op: ticket.OpSet, Fields: &ticket.Fields{AddBoundary: []string{"a"}}},
		{At: at(5), Op: ticket.OpComment, Text: "From a clone whose clock is behind"},
		{At: at(150), Op: ticket.OpVerify, Tree: "abc"},
		{At: at(152), Op: ticket.OpClose},
		{At: at(900), Op: ticket.OpReopen},
	} {
		e.Version, e.ID, e.Clock = ticket.FormatVersion, strconv.Itoa(i), int64(i+1)
		note = append(note, e.Line()...)
	}
	for period, want := range map[runs.Period]map[ticket.Phase]float64{
		{}:                           {ticket.Open: 200, ticket.Plan: 10, ticket.Execute: 40, ticket.Verify: 2},
		{From: at(105), To: at(120)}: {ticket.Plan: 5, ticket.Execute: 10},
		{From: at(200), To: at(300)}: {},
	} {
		got := map[ticket.Phase]float64{}
		if counted := addPhases(got, policy.Default(""), "abcdef", note, period, at(1000)); !maps.Equal(got, want) || counted != (len(want) > 0) {
			t.Errorf("in %v: got %v, want %v", period, got, want)
		}
	}
}
