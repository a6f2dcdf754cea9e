package route

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// endings may follow a word without making it another one.
var endings = []string{"", "s", "es", "d", "ed", "ing"}

// fillers say nothing about who should do the work.
var fillers = strings.Fields("a an and as at be by for from in is it of on or that the this to with add change fix make new update")

// fold makes texts that read the same compare the same.
func fold(text string) string {
	return strings.Join(strings.Fields(strings.ToLower(norm.NFKC.String(text))), " ")
}

// unspaced reports whether a letter is of a script in which words run together
// or, as in Korean, take their particles without a space.
func unspaced(r rune) bool {
	return r == 'ー' || unicode.In(r, unicode.Hangul, unicode.Han, unicode.Hiragana, unicode.Katakana,
		unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
}

// spaced reports whether a character is part of a word that spaces set off.
func spaced(r rune) bool { return unicode.In(r, unicode.L, unicode.N, unicode.M) && !unspaced(r) }

// mentions reports whether a keyword stands in a text other than inside a longer word.
func mentions(text, keyword string) bool {
	first, _ := utf8.DecodeRuneInString(keyword)
	last, _ := utf8.DecodeLastRuneInString(keyword)
	for from := 0; keyword != ""; {
		i := strings.Index(text[from:], keyword)
		if i < 0 {
			break
		}
		before, _ := utf8.DecodeLastRuneInString(text[:from+i])
		after := text[from+i+len(keyword):]
		ending := strings.TrimSuffix(after, strings.TrimLeftFunc(after, spaced))
		begins := !spaced(first) || !spaced(before)
		ends := !spaced(last) || ending == "" || len(keyword) > 2 && slices.Contains(endings, ending)
		if begins && ends {
			return true
		}
		from += i + len(keyword)
	}
	return false
}

// terms cuts a text into words and, in unspaced scripts, pairs of letters.
func terms(text string) map[string]bool {
	found := map[string]bool{}
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !spaced(r) }) {
		if !slices.Contains(fillers, word) {
			found[strings.TrimSuffix(word, "s")] = true
		}
	}
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unspaced(r) }) {
		letters := []rune(run)
		for i := range max(len(letters)-1, 1) {
			found[string(letters[i:min(i+2, len(letters))])] = true
		}
	}
	return found
}
