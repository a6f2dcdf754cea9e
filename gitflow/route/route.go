// Package route ranks a team's roles for a piece of work. It does no I/O.
package route

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow/policy"
	"github.com/git-flowt/git-flowt/gitflow/usertext"
)

// What each kind of match is worth. Owning a file says more than sharing a word.
const (
	pathPoints    = 10
	keywordPoints = 4
	examplePoints = 6 // for all of the closest example, and in proportion for a part
)

// Match is a role that suits the work, and why.
type Match struct {
	Role     string   `json:"role"`
	Score    int      `json:"score"`
	Why      []string `json:"why"`
	Partners []string `json:"partners"`
}

// Rank returns the roles that match a text or some paths, best first. Equals
// keep their order.
func Rank(roles []policy.Role, text string, paths []string) []Match {
	text = fold(text)
	asked := terms(text)
	matches := []Match{}
	for _, role := range roles {
		m := Match{Role: role.Name, Partners: append([]string{}, role.Partners...)}
		if owned := owned(role, paths); len(owned) > 0 {
			m.add(pathPoints*len(owned), "owns %s", usertext.Some(owned))
		}
		for _, keyword := range role.Keywords {
			if mentions(text, fold(keyword)) {
				m.add(keywordPoints, "keyword %q", keyword)
			}
		}
		if example, points := closest(role.Examples, asked); points > 0 {
			m.add(points, "like %q", example)
		}
		if m.Score > 0 {
			matches = append(matches, m)
		}
	}
	slices.SortStableFunc(matches, func(a, b Match) int { return cmp.Compare(b.Score, a.Score) })
	return matches
}

func (m *Match) add(points int, why string, args ...any) {
	m.Score += points
	m.Why = append(m.Why, fmt.Sprintf(why, args...))
}

// owned returns the paths that are a role's files, or folders of which it owns all.
func owned(role policy.Role, paths []string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(name string) bool {
		return !role.Paths.MatchAny([]string{name, path.Join(name, "any-file")})
	})
}

// closest returns the example of which the text repeats the largest share.
func closest(examples []string, asked map[string]bool) (best string, points int) {
	for _, example := range examples {
		all, shared := terms(fold(example)), 0
		for term := range all {
			if asked[term] {
				shared++
			}
		}
		if worth := examplePoints * shared / max(len(all), 1); worth > points {
			best, points = example, worth
		}
	}
	return best, points
}

// PathsIn returns the words of a text that are written like paths.
func PathsIn(text string) []string {
	var paths []string
	for _, word := range strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \t\n\"'`,;:()<>", r) }) {
		if word = detach(strings.TrimRight(word, ".!?。")); strings.ContainsAny(word, "/.") && !strings.HasPrefix(word, "//") {
			paths = append(paths, word)
		}
	}
	return paths
}

// detach takes off a path the particle that Korean or Japanese writes onto its extension.
func detach(word string) string {
	if bare := strings.TrimRightFunc(word, unspaced); len(path.Ext(bare)) > 1 {
		return bare
	}
	return word
}
