package module

import (
	"strings"

	"golang.org/x/mod/semver"
)

// Libraries for ranges compile regular expressions at start-up, which every
// hook would pay for. So the library here only compares.

// tagged spells a version as package semver wants it.
func tagged(version string) string { return "v" + strings.TrimPrefix(version, "v") }

// within reports whether a version is in a range, and whether that is a range
// at all: alternatives joined by "||", each of terms joined by commas or spaces.
func within(versions, version string) (inside, valid bool) {
	for alternative := range strings.SplitSeq(versions, "||") {
		rest := strings.TrimSpace(strings.ReplaceAll(alternative, ",", " "))
		all := true
		for more := true; more; more = rest != "" {
			operand := strings.TrimLeft(rest, "<>=^~")
			operator := strings.TrimSuffix(rest, operand)
			operand, rest, _ = strings.Cut(strings.TrimSpace(operand), " ")
			holds, valid := satisfies(tagged(version), operator, operand)
			if !valid {
				return false, false
			}
			all, rest = all && holds, strings.TrimSpace(rest)
		}
		inside = inside || all
	}
	return inside, true
}

// satisfies judges one term. An operand such as 1.2 or 1.2.x stands for every
// version that begins so.
func satisfies(version, operator, operand string) (holds, valid bool) {
	if operand == "*" {
		return true, operator == ""
	}
	want := tagged(operand)
	for _, wildcard := range []string{".x", ".*", ".x", ".*"} {
		want = strings.TrimSuffix(want, wildcard)
	}
	// order compares as many leading numbers as want has, and at most so many.
	order := func(most int) int {
		switch min(most, strings.Count(want, ".")+1) {
		case 1:
			return semver.Compare(semver.Major(version), semver.Major(want))
		case 2:
			return semver.Compare(semver.MajorMinor(version), semver.MajorMinor(want))
		}
		return semver.Compare(version, want)
	}
	const major, minor, patch = 1, 2, 3
	switch sign := order(patch); operator {
	case "", "=":
		holds = sign == 0
	case ">":
		holds = sign > 0
	case ">=":
		holds = sign >= 0
	case "<":
		holds = sign < 0
	case "<=":
		holds = sign <= 0
	case "~":
		holds = sign >= 0 && order(minor) == 0
	case "^": // the first number that is not zero stays
		stays := major
		if semver.MajorMinor(want) == "v0.0" {
			stays = patch
		} else if semver.Major(want) == "v0" {
			stays = minor
		}
		holds = sign >= 0 && order(stays) == 0
	default:
		return false, false
	}
	return holds, semver.IsValid(want)
}
