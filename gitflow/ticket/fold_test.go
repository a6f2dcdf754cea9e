package ticket

import (
	"bytes"
	"flag"
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // -rapid.seed=0 picks a new one
	os.Exit(m.Run())
}

const key = "7b20d5f31c2a7b20d5f31c2a7b20d5f31c2a7b20"

var people = []Person{{"Ada", "ada@example.com"}, {"Bo", "bo@example.com"}}

// anyLine draws from few values, so that clocks, ids and holders often collide.
func anyLine(t *rapid.T) []byte {
	word := rapid.SampledFrom([]string{"a", "b", "c"})
	holder := rapid.Custom(func(t *rapid.T) Holder {
		return Holder{rapid.SampledFrom(people).Draw(t, "person"), word.Draw(t, "branch")}
	})
	id := func() string { return strconv.Itoa(rapid.IntRange(0, 30).Draw(t, "id")) }
	hash := func() string { return strings.Repeat(word.Draw(t, "hash"), 40) }
	e := Event{
		Version: rapid.SampledFrom([]int{1, 1, 1, 1, 2}).Draw(t, "version"), ID: id(), Clock: rapid.Int64Range(1, 6).Draw(t, "clock"),
		At: time.Unix(rapid.Int64Range(0, 9).Draw(t, "at"), 0).UTC(), By: rapid.SampledFrom(people).Draw(t, "by"),
		Op: rapid.SampledFrom([]Op{
			OpCreate, OpSet, OpComment, OpClaim, OpConcede, OpRelease, OpApprove, OpPair, OpDrop, OpVerify, OpMeet,
			OpWaive, OpRegen, OpReview, OpHandoff, OpAnswer, OpClose, OpReopen, OpArchive, "unknown",
		}).Draw(t, "op"),
		Replaces: []string{id()}, Text: word.Draw(t, "text"), Met: []string{word.Draw(t, "met")},
		Holder: new(holder.Draw(t, "holder")), From: rapid.Ptr(holder, true).Draw(t, "from"),
		Fields: &Fields{
			Title: rapid.Ptr(word, true).Draw(t, "title"), Boundary: rapid.Ptr(rapid.SliceOfN(word, 1, 2), true).Draw(t, "boundary"),
			AddLabels: []string{word.Draw(t, "label")}, RemoveLabels: []string{word.Draw(t, "label")}, AddCriteria: []string{word.Draw(t, "criterion")},
		},
		Commit: &Commit{Hash: hash()}, Drops: []string{hash()}, Tree: word.Draw(t, "tree"), Evidence: []Evidence{{Check: word.Draw(t, "check")}},
		Waiver: &Waiver{Rule: "boundary"}, Regen: &Regeneration{}, Review: &Review{Role: word.Draw(t, "role")}, Handoff: &Handoff{To: "ux"},
	}
	if line := e.Line(); rapid.IntRange(0, 19).Draw(t, "damage") == 0 {
		return append(line[:len(line)/2], '\n')
	}
	return e.Line()
}

func anyLines(t *rapid.T) [][]byte {
	first := Event{Version: 1, ID: "first", Clock: 1, Op: OpCreate, Fields: &Fields{Title: new("T")}}
	return append(rapid.SliceOfN(rapid.Custom(anyLine), 0, 25).Draw(t, "lines"), first.Line())
}

func TestStateIgnoresOrderAndRepetition(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lines := anyLines(t)
		repeats := rapid.SliceOf(rapid.SampledFrom(lines)).Draw(t, "repeats")
		shuffled := rapid.Permutation(slices.Concat(lines, repeats)).Draw(t, "shuffled")
		resaved := bytes.ReplaceAll(slices.Concat(shuffled...), []byte("\n"), []byte("\r\n\r\n"))
		if want, got := Fold(key, slices.Concat(lines...)), Fold(key, resaved); !reflect.DeepEqual(want, got) {
			t.Fatalf("got %+v\nwant %+v", got, want)
		}
	})
}

func TestUnionKeepsEveryLineWhicheverSideLeads(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, b := slices.Concat(anyLines(t)...), slices.Concat(anyLines(t)...)
		merged := Union(a, b)
		if !bytes.HasPrefix(merged, a) || !bytes.Equal(Union(merged, a, b), merged) {
			t.Fatal("the union rewrote a note, or is not the end of merging")
		}
		if want := Fold(key, slices.Concat(a, b)); !reflect.DeepEqual(Fold(key, merged), want) || !reflect.DeepEqual(Fold(key, Union(b, a)), want) {
			t.Fatal("the union is not the ticket of all the lines")
		}
	})
}

func FuzzFold(f *testing.F) {
	f.Add([]byte(`{"v":1,"id":"a","clock":1,"op":"create","fields":{"title":"T"}}` + "\n" +
		`{"v":1,"id":"b","clock":2,"op":"claim","holder":{"branch":"x"}}` + "\n" + `{"v":1,"id":"c","clock":2,"op":"claim","holder":{}}` + "\nnull\n"))
	f.Fuzz(func(t *testing.T, note []byte) {
		if once, twice := Fold(key, note), Fold(key, Union(note, note)); !reflect.DeepEqual(once, twice) {
			t.Fatalf("merging a note with itself made %+v of %+v", twice, once)
		}
		History(key, note)
		Concessions(note, note)
	})
}

func TestNoteOnACommitIsNoTicket(t *testing.T) {
	if ticket := Fold(key, []byte("Ticket 7b20d5f31c2a: Retry\n")); ticket != nil {
		t.Errorf("got %+v", ticket)
	}
}
