package words

import (
	"strings"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
)

// Marks begin the terms that are more than a plain token. They are the only
// ASCII in a term besides letters and digits, so no term can be a query's syntax.
const Marks = pairMark + TitleMark

const (
	pairMark = "+"
	// TitleMark sets a title's terms apart, so that finding a word in titles
	// does not mean passing over every other text that has it.
	TitleMark = "^"
)

// longestWord bounds the work on a run of letters. What is longer is data.
const longestWord = 64

// Terms returns what an index keeps of some texts, each term after a space and a
// mark: their tokens, then the neighbours that one typed word could span. A
// syllable or a comma is in most texts, and a pair of tokens in few.
func Terms(mark string, texts ...string) string {
	var terms []byte
	var tokens []token
	add := func(text string) {
		tokens = appendTokens(tokens[:0], text)
		for _, t := range tokens {
			terms = appendTerm(terms, mark, t.text)
			// Half a word can reach past its stem: "configurat". Titles' own terms match only whole words.
			if mark == "" && !strings.HasPrefix(t.text, t.spelling[:len(t.spelling)-1]) {
				terms = appendTerm(terms, t.spelling)
			}
		}
		terms = appendPairs(terms, mark, tokens)
	}
	for _, text := range texts {
		add(text)
		eachInnerName(text, add)
	}
	return string(terms)
}

// eachInnerName passes on the rest of a name from where a word begins inside
// it: "ById" and "Id" of "userById", and "1.2" of "v1.2".
func eachInnerName(text string, visit func(string)) {
	for name := range strings.FieldsFuncSeq(text, func(r rune) bool { return r >= utf8.RuneSelf || r != '.' && !isAlphanumeric(byte(r)) }) {
		for i := 1; i < len(name) && len(name) <= longestWord; i++ {
			afterAcronym := i+2 < len(name) && isLower(name[i+1]) && isLower(name[i+2]) // HTTPServer, but not URLs
			hump := isUpper(name[i]) && name[i-1] != '.' && (!isUpper(name[i-1]) || afterAcronym)
			if hump || isDigit(name[i]) && strings.EqualFold(name[:i], "v") {
				visit(name[i:])
			}
		}
	}
}

func isLower(c byte) bool        { return 'a' <= c && c <= 'z' }
func isUpper(c byte) bool        { return 'A' <= c && c <= 'Z' }
func isDigit(c byte) bool        { return '0' <= c && c <= '9' }
func isAlphanumeric(c byte) bool { return isLower(c) || isUpper(c) || isDigit(c) }

// Phrase returns the terms that stand in a row wherever a typed word does.
func Phrase(mark, word string) string { return phrase(mark, appendTokens(nil, word)) }

// Beginnings returns the phrases of a typed word that a longer word might
// continue: none unless it ends in letters, and two if it has a stem, since
// "copier" begins with that of "copy" and "copyright" with the word itself.
func Beginnings(word string) []string {
	tokens := appendTokens(nil, word)
	if len(tokens) == 0 || tokens[len(tokens)-1].class != letter {
		return nil
	}
	phrases := []string{phrase("", tokens)}
	if last := &tokens[len(tokens)-1]; !strings.HasPrefix(last.spelling, last.text) {
		last.text = last.spelling
		phrases = append(phrases, phrase("", tokens))
	}
	return phrases
}

func phrase(mark string, tokens []token) string {
	if len(tokens) == 1 {
		return string(appendTerm(nil, mark, tokens[0].text))
	}
	return string(appendPairs(nil, mark, tokens))
}

func appendPairs(terms []byte, mark string, tokens []token) []byte {
	for i := 1; i < len(tokens); i++ {
		if left, right := tokens[i-1], tokens[i]; left.class != letter || right.class != letter {
			terms = appendTerm(terms, mark, pairMark, left.text, right.text)
		}
	}
	return terms
}

func appendTerm(terms []byte, parts ...string) []byte {
	terms = append(terms, ' ')
	for _, part := range parts {
		terms = append(terms, part...)
	}
	return terms
}

// token is a run of letters, a syllable or a sign.
type token struct {
	text     string // as terms have it
	spelling string
	class    class
}

func appendTokens(tokens []token, text string) []token {
	const fullWidth = '！' - '!'
	for rest := Fold(text); rest != ""; {
		r, size := utf8.DecodeRuneInString(rest)
		t := token{rest[:size], rest[:size], classOf(r)}
		if t.class == letter {
			if size = strings.IndexFunc(rest, func(r rune) bool { return classOf(r) != letter }); size < 0 {
				size = len(rest)
			}
			t.text, t.spelling = stem(rest[:size]), rest[:size]
		} else if t.class == sign && r < utf8.RuneSelf {
			t.text = string(r + fullWidth)
		}
		if rest = rest[size:]; t.class != gap {
			tokens = append(tokens, t)
		}
	}
	return tokens
}

// stem takes the ending off what could be an English word.
func stem(word string) string {
	if len(word) > longestWord || strings.ContainsFunc(word, func(r rune) bool { return r < 'a' || r > 'z' }) {
		return word
	}
	env := snowballstem.NewEnv(word)
	english.Stem(env)
	return env.Current()
}
