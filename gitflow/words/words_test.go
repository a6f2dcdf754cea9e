package words_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/git-flowt/git-flowt/gitflow/words"
)

func TestTerms(t *testing.T) {
	for text, want := range map[string]string{
		"Retries  UPLOADS\n":       "retri retries upload",
		"userById HTTPServer URLs": "userbyid httpserver url byid id server",
		"v1.2":                     "v1 ． 2 +v1． +．2 1 ． 2 +1． +．2",
		"C++ a_b":                  "c ＋ ＋ a ＿ b +c＋ +＋＋ +＋a +a＿ +＿b",
		"API를 호출":                  "api 를 호 출 +api를 +를호 +호출",
		norm.NFD.String("결제"):      "결 제 +결제",
		"Café ＡＢＣ":                 "cafe abc",
		"soft\u00adhyphen":         "softhyphen",
		"ΟΔΟΣ οδός":                "οδοσ οδοσ",
		"データ":                      "デ ー タ +デー +ータ",
		"हिन्दी खोज":               "हिन्दी खोज",
		"\x00\"quote\u3000":        "＂ quot +＂quot",
		"7b20d5ed":                 "7b20d5ed",
	} {
		if got := strings.TrimSpace(words.Terms("", text)); got != want {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
}

func TestExcerpt(t *testing.T) {
	text := "one two three four five six Seven\neight" + strings.Repeat(" more", 20)
	if got := words.Excerpt(text, []string{"absent", "EIGHT", "seven"}); !strings.HasPrefix(got, "…three four five six Seven eight") || !strings.HasSuffix(got, "more…") {
		t.Errorf("got %q", got)
	}
	unspaced := strings.Repeat("接続が切れる。", 40)
	for text, word := range map[string]string{"It is worth a retry": "retries", "We are caching it": "cache", unspaced + "画面" + unspaced: "画面"} {
		if got := words.Excerpt(text, []string{word}); !strings.Contains(got, word[:3]) {
			t.Errorf("%q: got %q", word, got)
		}
	}
}

func FuzzTokensHoldNoSyntax(f *testing.F) {
	f.Add(`a "b" NEAR(c*) ＂ ﷺ`+"\xff", "¨")
	f.Fuzz(func(t *testing.T, text, wanted string) {
		tokens := words.Terms(words.TitleMark, text)
		syntax := func(r rune) bool {
			return r < utf8.RuneSelf && !strings.ContainsRune(" abcdefghijklmnopqrstuvwxyz0123456789"+words.Marks, r)
		}
		if !utf8.ValidString(tokens) || strings.ContainsFunc(tokens, syntax) {
			t.Errorf("%q gave %q", text, tokens)
		}
		if excerpt := words.Excerpt(text, []string{wanted}); utf8.RuneCountInString(excerpt) > 162 {
			t.Errorf("the excerpt is %q", excerpt)
		}
	})
}
