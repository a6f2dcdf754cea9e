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

// Terms returns what an index keeps of some texts, each term after a space and a
// mark: their tokens, then the neighbours that one typed word could span. A
// syllable or a comma is in most texts, and a pair of tokens in few.
func Terms(mark string, texts ...string) string {
	var terms []byte
	var tokens []token
	for _, text := range texts {
		tokens = appendTokens(tokens[:0], text)
		for _, t := range tokens {
			terms = appendTerm(terms, mark, t.text)
		}
		terms = appendPairs(terms, mark, tokens)
	}
	return string(terms)
}

// Phrase returns the terms that stand in a row wherever a typed word does.
// It is open if the word ends in letters, which a longer word might continue.
func Phrase(mark, word string) (terms string, open bool) {
	tokens := appendTokens(nil, word)
	if len(tokens) == 0 {
		return "", false
	}
	pairs := appendPairs(nil, mark, tokens)
	if len(pairs) == 0 {
		return Terms(mark, word), tokens[0].class == letter
	}
	return string(pairs), tokens[len(tokens)-1].class == letter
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
	text  string
	class class
}

func appendTokens(tokens []token, text string) []token {
	const fullWidth = '！' - '!'
	for rest := Fold(text); rest != ""; {
		r, size := utf8.DecodeRuneInString(rest)
		t := token{rest[:size], classOf(r)}
		if t.class == letter {
			if size = strings.IndexFunc(rest, func(r rune) bool { return classOf(r) != letter }); size < 0 {
				size = len(rest)
			}
			t.text = stem(rest[:size])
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
	const longest = 40
	if len(word) > longest || strings.ContainsFunc(word, func(r rune) bool { return r < 'a' || r > 'z' }) {
		return word
	}
	env := snowballstem.NewEnv(word)
	english.Stem(env)
	return env.Current()
}
