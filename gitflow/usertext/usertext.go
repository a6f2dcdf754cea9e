// Package usertext takes in text that people wrote and makes it safe to show.
package usertext

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"

	"github.com/xrash/smetrics"
	"golang.org/x/text/encoding"
	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/git-flowt/git-flowt/gitflow/fault"
)

// Read returns the text of a saved file with LF line ends. It gives up as soon
// as the file passes limit bytes.
func Read(r io.Reader, name string, limit int) (string, error) {
	raw, err := io.ReadAll(io.LimitReader(r, int64(limit)+1))
	if err != nil {
		return "", fmt.Errorf("read %s: %w", name, err)
	}
	if len(raw) > limit {
		return "", TooLarge(name, limit)
	}
	text, _, err := transform.Bytes(textunicode.BOMOverride(encoding.UTF8Validator), raw)
	if err != nil {
		return "", fault.New("encoding", "%s is not UTF-8 text", name).Try("save it as UTF-8")
	}
	return Unix(string(text)), nil
}

// TooLarge is the error for input past its limit in bytes.
func TooLarge(name string, limit int) *fault.Error {
	size := strconv.Itoa(limit>>10) + " KiB"
	if limit%(1<<20) == 0 {
		size = strconv.Itoa(limit>>20) + " MiB"
	}
	return fault.New("too-large", "%s is over the limit of %s", name, size).Try("shorten it")
}

// Unix turns every kind of line end into LF.
func Unix(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// Printable replaces the characters that would steer a terminal or reorder a
// line. Tabs and line ends stay.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			return unicode.ReplacementChar
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}

// Line is Printable on one line, for a table cell, a subject or a status line.
func Line(text string) string {
	return Printable(strings.Join(strings.Fields(text), " "))
}

// Quote makes each word one argument of a command that a user can paste into a
// POSIX shell.
func Quote(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = word
		if word == "" || strings.ContainsFunc(word, needsQuotes) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

func needsQuotes(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_./:@+,=", r)
}

// Count spells a number with its noun: "1 commit", "2 commits".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return strconv.Itoa(n) + " " + noun + "s"
}

// Some lists the first few items and counts the rest.
func Some(items []string) string {
	const shown = 5
	if len(items) <= shown {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:shown], ", "), len(items)-shown)
}

// Nearest returns the name that a word most likely misspells, or "".
func Nearest(word string, names []string) string {
	nearest, best := "", 0.8 // below this, likeness is chance
	for _, name := range names {
		if likeness := smetrics.JaroWinkler(strings.ToLower(word), name, 0.7, 4); likeness > best {
			nearest, best = name, likeness
		}
	}
	return nearest
}
