package importer

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/git-flowt/git-flowt/gitflow/ticket"
)

// word makes the spellings of a status or a type one: "In Progress", "in_progress".
func word(value string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(" _-'", r) {
			return -1
		}
		return unicode.ToLower(r)
	}, value)
}

// resolutionOf returns "" for a status of unfinished work, and whether it means just that.
func resolutionOf(status string) (resolution ticket.Resolution, exact bool) {
	switch word(status) {
	case "", "open", "todo", "new":
		return "", true
	case "closed", "done", "completed", "resolved", "archived":
		return ticket.Done, true
	case "cancelled", "canceled":
		return ticket.Cancelled, true
	case "wontfix", "wontdo", "notplanned":
		return ticket.WontFix, true
	case "tombstone", "deleted", "duplicate":
		return ticket.Cancelled, false
	}
	// Work under way needs a holder and a branch, which only `start` can give it.
	return "", false
}

func (in *Input) setStatus(r *Record, status string) {
	var exact bool
	if r.Resolution, exact = resolutionOf(status); !exact {
		in.approximate(r, "status", status, cmp.Or(string(r.Resolution), string(ticket.Open)))
	}
	r.Archived = word(status) == "archived"
}

func (in *Input) setKind(r *Record, kind string) {
	switch named := ticket.Kind(word(kind)); {
	case slices.Contains(ticket.Kinds, named):
		r.Kind = named
	case named != "":
		in.approximate(r, "type", kind, r.Kind)
	}
}

func (in *Input) setPriority(r *Record, priority string) {
	level := strings.TrimSuffix(strings.TrimPrefix(strings.ToLower(strings.TrimSpace(priority)), "p"), ".0")
	if named := slices.Index([]string{"critical", "high", "medium", "low", "lowest"}, level); named >= 0 {
		r.Priority = named
	} else if n, err := strconv.Atoi(level); err == nil {
		if r.Priority = min(max(n, 0), ticket.LowestPriority); r.Priority != n {
			in.approximate(r, "priority", priority, r.Priority)
		}
	} else if level != "" {
		in.approximate(r, "priority", priority, r.Priority)
	}
}

// parseTime reads the forms of ISO 8601 that trackers write. One without a zone is in UTC.
func parseTime(text string) (time.Time, error) {
	if text = strings.TrimSpace(text); text == "" {
		return time.Time{}, nil
	}
	iso := strings.ReplaceAll(strings.Replace(strings.ToUpper(text), " ", "T", 1), " ", "")
	for _, clock := range []string{"T15:04:05", "T15:04", ""} {
		for _, zone := range []string{"Z07:00", "", "Z0700", "Z07"} {
			if at, err := time.Parse(time.DateOnly+clock+zone, iso); err == nil && at.UTC().Year() > 0 && at.UTC().Year() <= 9999 {
				return at.UTC(), nil
			}
		}
	}
	return time.Time{}, fmt.Errorf("%.60q is not a date such as 2026-03-31 or 2026-03-31T14:00:00Z", text)
}
