package runs

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
)

// MaxText is how many bytes of a prompt, a result or a log are kept.
const MaxText = 256 << 10

const (
	masked  = "[masked]"
	cutMark = "[…]"
)

// In each pattern the groups stay, and the rest of the match is the secret.
var secrets = sync.OnceValue(func() []*regexp.Regexp {
	const name = `(?:password|passwd|_pass|_pwd|passphrase|secret|token|credential|(?:api|access|private|secret|account)[_-]?key)(?:_\w+)?`
	return []*regexp.Regexp{
		regexp.MustCompile(`()-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?s:.*?)(?:-----END [A-Z ]*-----|\z)`),
		regexp.MustCompile(`(://[^\s/:@]*:)[^\s/]+(?P<after>@)`),
		regexp.MustCompile(`(?i)(authorization["']?\s*[:=]\s*["']?(?:(?:bearer|basic|token) +)?)[\w.~+/=-]{8,}`),
		regexp.MustCompile(`(?i)(\bbearer +)[\w.~+/=-]{16,}`),
		regexp.MustCompile(`( (?:-u|--user)[ =]["']?[\w.@-]+:)[^\s"']+`),
		// Values that their name gives away: quoted, assigned, last on the line, or unlike a word of prose.
		regexp.MustCompile(`(?i)(` + name + `["']?[ \t]*[:=][ \t]*)(?:"[^"\n]+"|'[^'\n]+')`),
		regexp.MustCompile(`(?i)(` + name + `=)[^\s"'&=]+=*`),
		regexp.MustCompile(`(?im)(` + name + `[ \t]*[:=][ \t]*)[^\s"'&]+(?P<after>\r?$)`),
		regexp.MustCompile(`(?i)(` + name + `["']?(?:[ \t]*[:=]| is)[ \t]+|` + name + `:|--` + name + ` +)(?:[^\s"']{3,}\d|\d[^\s"']{3}|[\w+/-]{20})[^\s"']*`),
	}
})

// issued are the tokens that name their issuer.
var issued = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:(?:gh[pousr]_|github_pat_|glpat-|xox[a-z]-|xapp-|AIza|ya29\.)[\w.-]{10,}\w|(?:AKIA|ASIA)[0-9A-Z]{16}` +
		`|\b(?:(?:sk-|[sr]k_(?:live|test)_|whsec_|pypi-)[\w-]{16,}|(?:npm|hf)_[A-Za-z0-9]{20,})|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)`)
})

var longWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\w+/-]{32,}=*`) })

// Mask replaces whatever has the shape of a secret.
func Mask(text string) string {
	if text == "" {
		return ""
	}
	text = issued().ReplaceAllLiteralString(text, masked)
	if strings.ContainsAny(text, " :=") { // a path has none, and a refused edit is spared compiling these
		for _, secret := range secrets() {
			text = secret.ReplaceAllString(text, "${1}"+masked+"${after}")
		}
	}
	return longWord().ReplaceAllStringFunc(text, func(word string) string {
		if looksRandom(word) {
			return masked
		}
		return word
	})
}

// looksRandom tells a key from a path, a name or a hash: it has letters of both
// cases, and keeps changing between those and digits.
func looksRandom(word string) bool {
	if !strings.ContainsFunc(word, unicode.IsUpper) || !strings.ContainsFunc(word, unicode.IsLower) {
		return false
	}
	var changes int
	for i := 1; i < len(word); i++ {
		a, b := rune(word[i-1]), rune(word[i])
		if unicode.IsUpper(a) != unicode.IsUpper(b) || unicode.IsDigit(a) != unicode.IsDigit(b) {
			changes++
		}
	}
	return changes*100 >= len(word)*42
}

// keepStart and keepEnd make a text fit to store. They cut between words, as
// half a token would no longer be recognised.
func keepStart(text string) string {
	if len(text) > MaxText {
		text = strings.TrimRightFunc(text[:MaxText], inToken) + cutMark
	}
	return Mask(strings.ToValidUTF8(text, "\uFFFD"))
}

func keepEnd(text string) string {
	if len(text) > MaxText {
		text = cutMark + strings.TrimLeftFunc(text[len(text)-MaxText:], inToken)
	}
	return Mask(strings.ToValidUTF8(text, "\uFFFD"))
}

func inToken(r rune) bool { return r > ' ' && r <= '~' && r != '"' && r != ',' }
