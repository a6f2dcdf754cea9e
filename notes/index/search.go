package index

import (
	"cmp"
	"context"
	"database/sql"
	"slices"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
	"github.com/git-flowt/git-flowt/gitflow/words"
)

// crowd is how many matches of one tier are still scored when only the best few
// are wanted. Words that so many tickets share say little, so the most recent
// come first, and a search for a common word stays quick.
const crowd = 500

// Search returns the tickets of a query that have every word of a text, best
// first: whole words in the title, then anywhere, then the beginnings of words.
func (db *DB) Search(ctx context.Context, text string, q gitflow.Query) ([]*ticket.Ticket, error) {
	where, args := conditions(q)
	if where != everything {
		where = "EXISTS (SELECT 1 FROM ticket t WHERE t.n = search.rowid" + numberIn + " AND " + where + ")"
	}
	from := " FROM search WHERE " + where + " AND search MATCH ?"
	var most int
	if q.Limit > 0 {
		most = max(q.Limit, crowd)
	}

	var found [][]int64 // by tier
	var scorable string // the widest tier that is no crowd
	for _, match := range tiers(text) {
		places, err := db.numbers(ctx, "SELECT rowid"+from+" ORDER BY rowid DESC"+limit(most), append(args, match)...)
		if err != nil {
			return nil, err
		}
		if found = append(found, places); len(places) > 1 && len(places) != most {
			scorable = match
		}
		if q.Limit > 0 && len(places) >= q.Limit {
			break
		}
	}

	scores := map[int64]float64{} // the lower the better, and all below zero
	if scorable != "" {
		err := db.each(ctx, func(rows *sql.Rows) error {
			var place int64
			var score float64
			err := rows.Scan(&place, &score)
			scores[place] = score
			return err
		}, "SELECT rowid, "+score+from, append(args, scorable)...)
		if err != nil {
			return nil, err
		}
	}
	return db.at(ctx, best(found, scores, q.Limit), q.Detail)
}

// tiers returns the FTS5 queries for the words of a text. Each matches all that the one before it does.
func tiers(text string) []string {
	const and = " AND "
	var inTitle, whole, begun []string
	for word := range strings.FieldsSeq(text) {
		terms := words.Phrase("", word)
		phrase := `"` + terms + `"`
		if terms == "" || slices.Contains(whole, phrase) {
			continue
		}
		inTitle, whole = append(inTitle, `"`+words.Phrase(words.TitleMark, word)+`"`), append(whole, phrase)
		if beginnings := words.Beginnings(word); beginnings != nil {
			phrase = `("` + strings.Join(beginnings, `"* OR "`) + `"*)`
		}
		begun = append(begun, phrase)
	}
	if len(whole) == 0 {
		return nil
	}
	return slices.Compact([]string{strings.Join(inTitle, and), strings.Join(whole, and), strings.Join(begun, and)})
}

// best returns the first places of the tiers, each once. Within a tier, equal scores keep their order.
func best(tiers [][]int64, scores map[int64]float64, limit int) (places []int64) {
	taken := map[int64]bool{}
	for _, tier := range tiers {
		slices.SortStableFunc(tier, func(a, b int64) int { return cmp.Compare(scores[a], scores[b]) })
		for _, place := range tier {
			if !taken[place] && (limit == 0 || len(places) < limit) {
				taken[place], places = true, append(places, place)
			}
		}
	}
	return places
}

// at returns the tickets at some places, in that order.
func (db *DB) at(ctx context.Context, places []int64, detail bool) ([]*ticket.Ticket, error) {
	return db.tickets(ctx, "json_each(?) j CROSS JOIN ticket t ON t.n = j.value"+numberIn, gitflow.Query{Detail: detail}, list(places))
}
