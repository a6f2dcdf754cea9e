package gitflow

import (
	"context"
	"slices"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
	"github.com/git-flowt/git-flowt/gitflow/words"
)

// SearchLimit is how many matches a front asks for unless it is told otherwise.
const SearchLimit = 20

// maxSearch bounds the text of a search, in bytes.
const maxSearch = 1 << 10

// Found is the result of a search.
type Found struct {
	Text    string           // what was looked for
	Tickets []*ticket.Ticket // best first, whole
	More    bool             // the limit left some out
}

// Search ranks the tickets, finished or not, that have every word of a text.
// Of the filter it takes the kind, labels, role, project, parent and limit.
func (f *Flow) Search(ctx context.Context, text string, filter Filter) (Found, error) {
	found := Found{Text: text}
	if strings.TrimSpace(text) == "" {
		return found, fault.Usage("there is nothing to search for").Try("git flowt search WORDS…")
	} else if len(text) > maxSearch {
		return found, fault.New("too-large", "the search is over the limit of 1 KiB").Try("give a few words")
	}
	filter.All = true
	q, err := f.Query(ctx, filter)
	if err != nil {
		return found, err
	}
	if q.Detail = true; q.Limit > 0 {
		q.Limit = max(q.Limit+1, q.Limit) // one more shows whether there are more
	}
	f.prepareRead(ctx)
	tickets, err := f.Store.Search(ctx, text, q)
	// Punctuation is searched for as it stands, but a question mark must not hide the answer.
	if plain := words.Unpunctuated(text); err == nil && len(tickets) == 0 && plain != text {
		found.Text = plain
		tickets, err = f.Store.Search(ctx, plain, q)
	}
	if err != nil {
		return found, err
	}
	found.Tickets = limited(tickets, filter.Limit)
	found.More = len(tickets) > len(found.Tickets)
	return found, f.Describe(ctx, found.Tickets...)
}

// Excerpt returns where a ticket has a word of the search that its title lacks, or "".
func (f Found) Excerpt(t *ticket.Ticket) string {
	title := words.Fold(t.Key + " " + t.Title)
	wanted := slices.DeleteFunc(strings.Fields(f.Text), func(word string) bool { return strings.Contains(title, words.Fold(word)) })
	if len(wanted) == 0 {
		return ""
	}
	for _, text := range slices.Concat(t.Gist(), t.Prose()) {
		if excerpt := words.Excerpt(text, wanted); excerpt != "" {
			return excerpt
		}
	}
	return ""
}
