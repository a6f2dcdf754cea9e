// Package words cuts text into the tokens that search compares, in any script.
package words

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

type class int

const (
	gap      class = iota
	letter         // runs on into a word
	syllable       // a token by itself, since spaces do not mark its words
	sign           // punctuation or a symbol, a token by itself
)

func classOf(r rune) class {
	switch {
	case 'a' <= r && r <= 'z', '0' <= r && r <= '9':
		return letter
	case isCommonSyllable(r):
		return syllable
	case r <= ' ', unicode.IsSpace(r), unicode.IsControl(r):
		return gap
	case !unicode.IsLetter(r) && !unicode.IsNumber(r) && !unicode.IsMark(r):
		return sign
	case unicode.In(r, unicode.Hangul, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar), r == 'ー':
		return syllable
	}
	return letter
}

// isCommonSyllable spares most Korean and Chinese text Unicode's tables: these have one form, and no case.
func isCommonSyllable(r rune) bool { return '가' <= r && r <= '힣' || '一' <= r && r <= '鿿' }

// Fold makes equal the spellings that differ in case, width, the apostrophe or the accents on Latin letters.
func Fold(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf && !isCommonSyllable(r) }) {
		return strings.ToLower(text)
	}
	return norm.NFC.String(strings.Map(func(r rune) rune {
		if r >= 0x300 && r <= 0x36f || unicode.In(r, unicode.Cf, unicode.Variation_Selector) {
			return -1
		} else if r == '’' {
			return '\''
		}
		return unicode.ToLower(unicode.ToUpper(r))
	}, norm.NFKD.String(text)))
}

// Unpunctuated returns a text with spaces for its punctuation and symbols.
func Unpunctuated(text string) string {
	return strings.Map(func(r rune) rune {
		if classOf(r) == sign {
			return ' '
		}
		return r
	}, text)
}

// Excerpt returns the words around the first place where a text has one of the wanted, or "".
func Excerpt(text string, wanted []string) string {
	const before, after, longest = 4, 12, 160
	folded := Fold(text)
	first := len(folded)
	for _, word := range wanted {
		if i := find(folded, Fold(word)); i >= 0 {
			first = min(first, i)
		}
	}
	all := strings.Fields(text)
	if first == len(folded) || len(all) == 0 {
		return ""
	}
	lead := strings.Fields(folded[:first] + "x")
	at := min(len(lead), len(all)) - 1
	start, end := max(at-before, 0), min(at+after, len(all))
	excerpt := []rune(strings.Join(all[start:end], " "))
	// Without spaces, a few words can be a whole paragraph.
	skipped := max(min(utf8.RuneCountInString(strings.Join(lead[start:], " ")), len(excerpt))-longest/3, 0)
	if excerpt = excerpt[skipped:]; len(excerpt) > longest || end < len(all) {
		excerpt = append(excerpt[:min(len(excerpt), longest)], '…')
	}
	if start > 0 || skipped > 0 {
		return "…" + string(excerpt)
	}
	return string(excerpt)
}

// find returns where a text has a word or, failing that, another form of it; or -1.
func find(text, word string) int {
	if i := strings.Index(text, word); i >= 0 {
		return i
	}
	// A stem can end in a letter that some forms lack: "retri", "cache".
	root := stem(word)
	if len(root) > len("use") {
		root = strings.TrimRight(root, "ie")
	}
	return strings.Index(text, root)
}
