package runs

import (
	"testing"
	"time"
	_ "time/tzdata" // whatever the system has
)

func TestPeriods(t *testing.T) {
	// In 2026 Berlin's clocks go forward on Sunday 29 March and back on Sunday 25 October.
	// Havana's skip midnight on 8 March and repeat it on 1 November; Beirut's skip it on 29 March.
	for _, c := range []struct {
		zone, now string
		when      When
		from, to  string // in UTC
	}{
		{"Europe/Berlin", "03-29 12:00", When{Range: "today"}, "03-28 23:00", "03-29 22:00"},
		{"Europe/Berlin", "03-30 00:30", When{Range: "yesterday"}, "03-28 23:00", "03-29 22:00"},
		{"Europe/Berlin", "10-25 23:59", When{Range: "Today"}, "10-24 22:00", "10-25 23:00"},
		{"Europe/Berlin", "03-29 23:59", When{Range: "this-week"}, "03-22 23:00", "03-29 22:00"},
		{"Europe/Berlin", "03-30 00:00", When{Range: "this-week"}, "03-29 22:00", "04-05 22:00"},
		{"Europe/Berlin", "03-30 00:00", When{Range: "last-week"}, "03-22 23:00", "03-29 22:00"},
		{"Europe/Berlin", "10-31 12:00", When{Range: "this-month"}, "09-30 22:00", "10-31 23:00"},
		{"Europe/Berlin", "03-31 12:00", When{Range: "last-month"}, "01-31 23:00", "02-28 23:00"},
		{"Europe/Berlin", "03-29 03:30", When{Range: "1h"}, "03-29 00:30", ""},
		{"Europe/Berlin", "03-29 06:00", When{Range: "6h"}, "03-28 22:00", ""},
		{"Europe/Berlin", "03-29 12:00", When{Range: "24h"}, "03-28 10:00", ""},
		{"Europe/Berlin", "03-29 12:00", When{Range: "7d"}, "03-22 10:00", ""},
		{"Europe/Berlin", "03-29 12:00", When{Range: "30d"}, "02-27 10:00", ""},
		{"America/Havana", "03-08 12:00", When{Range: "today"}, "03-08 05:00", "03-09 04:00"},
		{"America/Havana", "11-01 12:00", When{Range: "today"}, "11-01 04:00", "11-02 05:00"},
		{"Asia/Beirut", "03-29 12:00", When{Range: "today"}, "03-28 22:00", "03-29 21:00"},
		{"Asia/Seoul", "01-15 08:00", When{Range: "last-month"}, "11-30 15:00", "12-31 15:00"},
		{"Europe/Berlin", "06-01 12:00", When{From: "2026-03-29", To: "2026-03-29"}, "03-28 23:00", "03-29 22:00"},
		{"Europe/Berlin", "06-01 12:00", When{From: "2026-03-29 01:30", To: "2026-03-29T03:30:00"}, "03-29 00:30", "03-29 01:30"},
		{"Europe/Berlin", "06-01 12:00", When{To: "2026-03-29T09:00:00+09:00"}, "", "03-29 00:00"},
	} {
		now := must(time.ParseInLocation("2006-01-02 15:04", "2026-"+c.now, must(time.LoadLocation(c.zone))))
		short := func(t time.Time) string {
			if t.IsZero() {
				return ""
			}
			return t.Format("01-02 15:04")
		}
		if got := must(c.when.Period(now)); short(got.From) != c.from || short(got.To) != c.to {
			t.Errorf("%+v at %s: %v, want %s to %s", c.when, now, got, c.from, c.to)
		}
	}
}

// Amman used to repeat midnight, and east of Greenwich time.Date picks the second one.
func TestEveryDayStartsAtItsFirstMoment(t *testing.T) {
	for _, name := range []string{"Asia/Amman", "America/Havana", "America/Santiago", "Asia/Beirut", "Australia/Lord_Howe", "UTC"} {
		zone := must(time.LoadLocation(name))
		for day := 1; day <= 365; day++ {
			start := dayStart(2021, time.January, day, zone).In(zone)
			if start.YearDay() != day || start.Add(-time.Second).YearDay() == day {
				t.Errorf("day %d in %s starts at %s", day, name, start)
			}
		}
	}
}

func TestBadPeriods(t *testing.T) {
	for _, when := range []When{
		{Range: "soon"}, {Range: "today", To: "2026-01-01"}, {From: "01/02/2026"}, {To: "2026-02-30"}, {From: "2026-02-02", To: "2026-02-01"},
		{To: "0001-01-01T00:00:00Z"}, // the zero time, which would leave the period open
	} {
		if period, err := when.Period(noon); err == nil {
			t.Errorf("%+v gave %v", when, period)
		}
	}
}
