package runs

import (
	"cmp"
	"strings"
	"time"

	"github.com/git-flowt/git-flowt/gitflow/fault"
)

// Period runs from From up to, but not including, To. A zero end is open.
type Period struct {
	From time.Time `json:"from,omitzero"`
	To   time.Time `json:"to,omitzero"`
}

// Ranges lists the periods that have a name.
const Ranges = "1h, 6h, 24h, 7d, 30d, today, yesterday, this-week, last-week, this-month, last-month"

// When is a period as a person gives it.
type When struct{ Range, From, To string }

// Period reads dates and calendar ranges in now's zone.
func (w When) Period(now time.Time) (Period, error) {
	if w.Range != "" && (w.From != "" || w.To != "") {
		return Period{}, fault.Usage("--range goes without --from and --to")
	} else if w.Range != "" {
		return named(strings.ToLower(w.Range), now)
	}
	from, fromErr := moment(w.From, now.Location(), 0)
	to, toErr := moment(w.To, now.Location(), 1)
	if !to.IsZero() && !from.Before(to) {
		return Period{}, fault.Usage("--from %s is not before --to %s", w.From, w.To)
	}
	return Period{From: from.UTC(), To: to.UTC()}, cmp.Or(fromErr, toErr)
}

// named counts calendar ranges in days, not hours: a day may have 23 or 25.
func named(name string, now time.Time) (Period, error) {
	year, month, day := now.Date()
	monday := day - (int(now.Weekday())+6)%7
	last := func(hours time.Duration) Period { return Period{From: now.Add(-hours * time.Hour).UTC()} }
	days := func(month time.Month, first, count int) Period {
		return Period{From: dayStart(year, month, first, now.Location()), To: dayStart(year, month, first+count, now.Location())}
	}
	wholeMonth := func(month time.Month) Period {
		return Period{From: days(month, 1, 0).From, To: days(month+1, 1, 0).From}
	}
	period, ok := map[string]Period{
		"1h": last(1), "6h": last(6), "24h": last(24), "7d": last(7 * 24), "30d": last(30 * 24),
		"today": days(month, day, 1), "yesterday": days(month, day-1, 1),
		"this-week": days(month, monday, 7), "last-week": days(month, monday-7, 7),
		"this-month": wholeMonth(month), "last-month": wholeMonth(month - 1),
	}[name]
	if !ok {
		return Period{}, fault.Usage("unknown range %.80q", name).Try("use one of: %s", Ranges)
	}
	return period, nil
}

// dayStart returns a day's first moment, also where the clocks skip or repeat midnight.
func dayStart(year int, month time.Month, day int, zone *time.Location) time.Time {
	start := time.Date(year, month, day, 0, 0, 0, 0, zone)
	changed, changes := start.ZoneBounds()
	if start.Hour() == 23 {
		return changes.UTC()
	}
	if before := changed.Add(-time.Second); before.YearDay() == start.YearDay() && before.Year() == start.Year() {
		return dayStartIn(before)
	}
	return start.UTC()
}

// dayStartIn returns the midnight before t by the clock that t was read on.
func dayStartIn(t time.Time) time.Time {
	year, month, day := t.Date()
	return time.Date(year, month, day, 0, 0, 0, 0, time.FixedZone(t.Zone())).UTC()
}

// moment reads a time. A bare date stands for the start of the day so many days
// later. The year 1 is left out, as it holds the zero time.
func moment(text string, zone *time.Location, daysLater int) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	if date, err := time.Parse(time.DateOnly, text); err == nil && date.Year() > 1 {
		return dayStart(date.Year(), date.Month(), date.Day()+daysLater, zone), nil
	}
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05", "2006-01-02T15:04"} {
		if t, err := time.ParseInLocation(layout, strings.ToUpper(strings.Replace(text, " ", "T", 1)), zone); err == nil && t.Year() > 1 {
			return t, nil
		}
	}
	return time.Time{}, fault.Usage("%.80q is no date or time", text).Try(`write it as 2026-03-29, "2026-03-29 14:30" or 2026-03-29T14:30:00+09:00`)
}

// Holds reports whether a time lies in the period.
func (p Period) Holds(t time.Time) bool {
	return !t.Before(p.From) && (p.To.IsZero() || t.Before(p.To))
}

// Overlap returns how much of the time from start to end lies in the period.
func (p Period) Overlap(start, end time.Time) time.Duration {
	if start.Before(p.From) {
		start = p.From
	}
	if !p.To.IsZero() && end.After(p.To) {
		end = p.To
	}
	return max(end.Sub(start), 0)
}
