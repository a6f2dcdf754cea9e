package index

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/git-flowt/git-flowt/gitflow"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
)

// searcher indexes tickets, each a title and a body and a day newer than the
// last, and returns a search that gives their numbers.
func searcher(t *testing.T, texts ...[2]string) func(text string, limit int) []int {
	t.Helper()
	check := func(err error) {
		if t.Helper(); err != nil {
			t.Fatal(err)
		}
	}
	db, err := OpenPrivate(t.Context(), "")
	check(err)
	t.Cleanup(db.Close)
	check(db.Reset(t.Context()))
	for i, text := range texts {
		summary := ticket.Summary{ID: fmt.Sprintf("%012d", i), Title: text[0], Clock: int64(i), UpdatedAt: time.Unix(int64(i)*86400, 0)}
		check(db.Insert(t.Context(), RowOf(&ticket.Ticket{Summary: summary, Detail: ticket.Detail{Body: text[1]}})))
	}
	check(db.UpdateSearch(t.Context(), func(int, int) {}))
	return func(text string, limit int) (numbers []int) {
		found, err := db.Search(t.Context(), text, gitflow.Query{Limit: limit})
		check(err)
		for _, one := range found {
			numbers = append(numbers, int(one.Clock))
		}
		return numbers
	}
}

func TestSearchRanksByTierThenScore(t *testing.T) {
	search := searcher(t,
		[2]string{"Auth", ""}, [2]string{"Auth of a kind that takes many more words to tell", ""},
		[2]string{"Other", "auth, auth and auth"}, [2]string{"Other", "auth is only mentioned in passing here"},
		[2]string{"Authentication", "authentication"}, [2]string{"main.c", "don't"}, [2]string{"main.cs", "ts"})
	for text, want := range map[string][]int{"auth": {0, 1, 2, 3, 4}, "other auth": {2, 3}, "main.cs": {6}, "main.c": {5, 6}, "ts": {6}} {
		for limit := range len(want) + 1 {
			if got := search(text, limit); limit == 0 && !slices.Equal(got, want) || limit > 0 && !slices.Equal(got, want[:limit]) {
				t.Errorf("%q with limit %d: got %v, want %v", text, limit, got, want)
			}
		}
	}
}

func TestSearchFindsEveryBeginningOfAWord(t *testing.T) {
	for word := range strings.FieldsSeq("authentication running libraries notifications copyright happily dying queryParams max_retryCount") {
		search := searcher(t, [2]string{word, ""}, [2]string{"", "so " + word})
		for i := range word {
			if got := search(word[:i+1], 0); len(got) != 2 {
				t.Errorf("%q of %q: got %v", word[:i+1], word, got)
			}
		}
	}
}

func TestSearchFindsWordsInsideNames(t *testing.T) {
	search := searcher(t, [2]string{"", "getUserById throws NullPointerException"}, [2]string{"", "The HTTPServer of v1.2.3 won’t stop"}, [2]string{"", "abuser 11.2"})
	for text, want := range map[string][]int{"user": {0}, "UserById": {0}, "pointerexception": {0}, "exceptions": {0}, "server": {1}, "1.2": {1}, "v1.2.3": {1}, "won't": {1}} {
		if got := search(text, 0); !slices.Equal(got, want) {
			t.Errorf("%q: got %v, want %v", text, got, want)
		}
	}
}

func TestACrowdComesNewestFirstBehindTheTitles(t *testing.T) {
	texts := append([][2]string{{"Common", ""}, {"Common but longer", ""}}, slices.Repeat([][2]string{{"Other", "common"}}, crowd)...)
	if got, want := searcher(t, texts...)("common", 4), []int{0, 1, crowd + 1, crowd}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// Syllables and signs are found wherever they stand in a row, whatever the spaces.
func TestSearchFindsExactlyTheTextsThatHaveIt(t *testing.T) {
	random, pieces := rand.New(rand.NewPCG(3, 0)), []string{"화", "면", "画", "ー", "+", "^", `"`, "*", " "}
	text := func(most int) string {
		var b strings.Builder
		for range 1 + random.IntN(most) {
			b.WriteString(pieces[random.IntN(len(pieces))])
		}
		return b.String()
	}
	unspaced := strings.NewReplacer(" ", "").Replace
	texts := make([][2]string, 200)
	for i := range texts {
		texts[i] = [2]string{text(6), text(20)}
	}
	search := searcher(t, texts...)
	for range 200 {
		word := unspaced(text(4))
		var want []int
		for i, text := range texts {
			if word != "" && strings.Contains(unspaced(text[0]+"\n"+text[1]), word) {
				want = append(want, i)
			}
		}
		if got := slices.Sorted(slices.Values(search(word, 0))); !slices.Equal(got, want) {
			t.Errorf("%q: got %v, want %v", word, got, want)
		}
	}
}
