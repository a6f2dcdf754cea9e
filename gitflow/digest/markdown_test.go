package digest

import (
	"fmt"
	"html"
	"math/rand/v2"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/git-flowt/git-flowt/gitflow/guard"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
)

// filled has the text everywhere that other people's words can stand.
func filled(text string) *Digest {
	comment := Comment{Author: text, Body: text, URL: "https://example.com/>" + text}
	end := End{Repository: text, Branch: text}
	return &Digest{
		Discussion: Discussion{
			Pull:    &Pull{Title: text, Fork: true, Base: end, Head: end},
			Threads: []Thread{{ID: text, Path: text, Comments: []Comment{comment, comment}}},
			Reviews: []Review{{Comment: comment, State: Commented}},
			Checks:  []Check{{Name: text, State: Failing, Outcome: "failure", URL: "javascript:" + text}},
			Missing: []Gap{{Tickets, text}},
		},
		Findings: guard.Findings{{Rule: guard.RuleTicket, Commit: "1234567", Message: text, Hint: text}},
		Tickets: []Ticket{{
			Key: text, Title: text, Contract: text, Boundary: []string{text, text}, Approval: Given, ApprovedBy: text,
			Criteria: []ticket.Criterion{{Text: text, Met: true}},
			Files:    []File{{Path: "a" + text}, {Path: "b" + text, Generated: true}},
			Changes:  []ScopeChange{{Change: ticket.Change{Field: "kind", Before: text}, By: text, Agent: text}},
			Waivers:  []ticket.Waiver{{Rule: text, Reason: text, By: text}},
			Evidence: []Evidence{{Evidence: ticket.Evidence{Check: text, Command: text}, State: Fresh}},
			SignOffs: []SignOff{{Review: ticket.Review{Role: text, Note: text, By: text}}},
			Handoffs: []ticket.Handoff{{To: text, Note: text, By: text}},
		}},
	}
}

// TestTextStaysText has GitHub's own parser read pages full of markup. Each must
// have the elements of a page with harmless text, and show the text as typed.
func TestTextStaysText(t *testing.T) {
	if _, err := exec.LookPath("cmark-gfm"); err != nil {
		t.Skip("cmark-gfm is not on the PATH")
	}
	tag := regexp.MustCompile(`<[^>]*>`)
	render := func(text string) (elements []string, shown string) {
		cmd := exec.CommandContext(t.Context(), "cmark-gfm", "--unsafe", "-e", "table", "-e", "strikethrough", "-e", "autolink", "-e", "tasklist", "-e", "footnotes")
		cmd.Stdin = strings.NewReader(filled(text).Markdown(0))
		out, err := cmd.Output()
		if err != nil {
			t.Fatal(err)
		}
		// Inside a quote, text may be paragraphs or one block of code.
		page := strings.NewReplacer("<p>", "", "</p>", "", "<br />", "", `<pre><code class="language-text">`, "", "</code></pre>", "").Replace(string(out))
		return tag.FindAllString(page, -1), html.UnescapeString(tag.ReplaceAllString(page, ""))
	}
	compact := func(text string) string {
		return strings.Join(strings.Fields(strings.ReplaceAll(text, "\u2060", "")), "")
	}
	wantElements, harmless := render("WORD")

	pieces := append(strings.Fields("` `` ``` ~~~ * ** _ __ # ## - --- + = === 1. 2) > | :-: [x] [^a] [a]: ]( ) ![ <b> </details> <!-- &lt; \\ $ a b "+
		"@all a@b.co www.a.co http://a.co ftp://a.co mailto:a@b.co :smile:"), " ", " ", "\n", "\n", "\n\n", "\t", "    ")
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		chosen := make([]string, 1+random.IntN(7))
		for i := range chosen {
			chosen[i] = pieces[random.IntN(len(pieces))]
		}
		text := strings.Join(chosen, "")
		if strings.TrimSpace(text) == "" {
			continue
		}
		elements, shown := render(text)
		if !slices.Equal(elements, wantElements) || compact(shown) != compact(strings.ReplaceAll(harmless, "WORD", text)) {
			t.Fatalf("%q changes the page:\n%s", text, filled(text).Markdown(0))
		}
	}
}

func TestMarkdownIsCutToFit(t *testing.T) {
	d := filled(strings.Repeat("한<", 100_000))
	for i := range 3000 {
		d.Tickets[0].Files = append(d.Tickets[0].Files, File{Path: fmt.Sprint(i), Generated: true})
	}
	for _, limit := range []int{2 << 10, 16 << 10, 64 << 10, 1 << 20} {
		page := d.Markdown(limit)
		if len(page) > limit || !utf8.ValidString(page) || !strings.HasSuffix(page, cutNotice) || !strings.HasPrefix(page, "## ❌ Needs work") ||
			strings.Count(page, "<details>") != strings.Count(page, "</details>") {
			t.Errorf("cut to %d bytes, it has %d:\n%.500s", limit, len(page), page)
		}
	}
	if small := filled("WORD"); small.Markdown(1<<20) != small.Markdown(0) {
		t.Error("a page that fits was cut")
	}
}
