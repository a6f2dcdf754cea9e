// Package importer reads other trackers' data into records that say the same
// in a ticket's terms, and reports what has no such terms.
package importer

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
)

// Input is all that was read from one tracker.
type Input struct {
	Source  string
	Records []*Record
	Report
}

// Record is one ticket of another tracker.
type Record struct {
	File string
	Line int // 0 for a record that comes from no file

	Key      string // its id there
	Title    string
	Body     string
	Author   string
	Kind     ticket.Kind
	Priority int
	Labels   []string
	Comments []ticket.Comment
	// Parent and BlockedBy name other records by Key.
	Parent    string
	BlockedBy []string
	Terms     *Terms

	Resolution ticket.Resolution // "" while it is unfinished
	Reason     string
	Archived   bool

	Created, Updated, Closed time.Time
	// Leftovers are the values that no field of a ticket takes, one a line.
	Leftovers string
}

// Terms is a record's contract, where its tracker has such a thing.
type Terms struct {
	Boundary       []string
	Contract, Plan string
	Analysis       string
	Criteria       []ticket.Criterion
}

func newRecord(file string, line int) *Record {
	return &Record{File: file, Line: line, Kind: ticket.Feature, Priority: ticket.DefaultPriority}
}

// Place says where the record stands in the input.
func (r *Record) Place() string {
	if r.Line == 0 {
		return r.File
	}
	return r.File + ":" + strconv.Itoa(r.Line)
}

// Report lists what could not be carried over as it was.
type Report struct {
	Unmapped []*Unmapped
	byWhat   map[string]*Unmapped
}

// Unmapped is one such thing, and every record that has it.
type Unmapped struct {
	What  string   `json:"what"`
	Where []string `json:"where"`
}

// Note adds to the report.
func (r *Report) Note(where, format string, args ...any) {
	what := fmt.Sprintf(format, args...)
	entry := r.byWhat[what]
	if entry == nil {
		if r.byWhat == nil {
			r.byWhat = map[string]*Unmapped{}
		}
		entry = &Unmapped{What: what}
		r.byWhat[what], r.Unmapped = entry, append(r.Unmapped, entry)
	}
	if len(entry.Where) == 0 || entry.Where[len(entry.Where)-1] != where {
		entry.Where = append(entry.Where, where)
	}
}

// Clone returns a report that can be added to without changing this one.
func (r *Report) Clone() Report {
	clone := Report{byWhat: map[string]*Unmapped{}}
	for _, entry := range r.Unmapped {
		copied := &Unmapped{What: entry.What, Where: slices.Clip(entry.Where)}
		clone.byWhat[entry.What], clone.Unmapped = copied, append(clone.Unmapped, copied)
	}
	return clone
}

// Damaged is the error for a record that cannot be read.
func Damaged(place, format string, args ...any) error {
	return fault.New("bad-record", format, args...).In(place).Try("mend it and import again; nothing was imported")
}

// leave keeps a value that no field takes in the ticket's history.
func (in *Input) leave(r *Record, field, value string) {
	if value = strings.TrimSpace(value); value != "" {
		r.Leftovers += field + ": " + value + "\n"
		in.Note(r.Key, "%.60q has no field here; the ticket's log keeps it", field)
	}
}

// approximate is leave for a value that was taken as the nearest that a ticket can have.
func (in *Input) approximate(r *Record, field, value string, taken any) {
	r.Leftovers += field + ": " + value + "\n"
	in.Note(r.Key, "%s %.60q became %v", field, value, taken)
}

// word makes the spellings of a status or a type one: "In Progress", "in_progress".
func word(value string) string {
	return strings.NewReplacer(" ", "", "_", "", "-", "", "'", "").Replace(strings.ToLower(strings.TrimSpace(value)))
}

func (in *Input) setStatus(r *Record, status string) {
	switch word(status) {
	case "", "open", "todo", "new":
	case "closed", "done", "completed", "resolved":
		r.Resolution = ticket.Done
	case "archived":
		r.Resolution, r.Archived = ticket.Done, true
	case "cancelled", "canceled":
		r.Resolution = ticket.Cancelled
	case "wontfix", "wontdo", "notplanned":
		r.Resolution = ticket.WontFix
	case "tombstone", "deleted", "duplicate":
		r.Resolution = ticket.Cancelled
		in.approximate(r, "status", status, ticket.Cancelled)
	default:
		// Work under way needs a holder and a branch, which only `start` can give it.
		in.approximate(r, "status", status, ticket.Open)
	}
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

// addSection puts a text that has no field of its own at the end of the body.
func (r *Record) addSection(heading, text string) {
	if text = strings.TrimSpace(text); text != "" {
		r.Body = strings.TrimSpace(r.Body) + "\n\n## " + heading + "\n\n" + text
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

// add holds a record to the limits of a ticket, and takes it in.
func (in *Input) add(r *Record) error {
	r.Key, r.Title = strings.TrimSpace(r.Key), strings.Join(strings.Fields(r.Title), " ")
	switch {
	case r.Key == "":
		return Damaged(r.Place(), "the record has no id")
	case r.Title == "":
		return Damaged(r.Place(), "%.60q has no title", r.Key)
	case utf8.RuneCountInString(r.Title) > ticket.MaxTitle:
		r.Body = r.Title + "\n\n" + strings.TrimSpace(r.Body)
		r.Title = string([]rune(r.Title)[:ticket.MaxTitle-1]) + "…"
		in.Note(r.Key, "the title was cut to %d characters; the body begins with all of it", ticket.MaxTitle)
	}
	for i, label := range r.Labels {
		r.Labels[i] = strings.Join(strings.Fields(label), " ")
	}
	r.Labels = slices.DeleteFunc(r.Labels, func(label string) bool { return label == "" })

	fields := ticket.Fields{Key: &r.Key, Body: &r.Body, AddLabels: r.Labels}
	if terms := r.Terms; terms != nil {
		fields.Boundary, fields.Contract, fields.Plan, fields.Analysis = &terms.Boundary, &terms.Contract, &terms.Plan, &terms.Analysis
	}
	err := cmp.Or(fields.Clean(), ticket.CleanText("the reason", &r.Reason), ticket.CleanText("what has no field", &r.Leftovers))
	for i := range r.Comments {
		err = cmp.Or(err, ticket.CleanText("a comment", &r.Comments[i].Text))
	}
	if err != nil {
		return Damaged(r.Place(), "%v", err)
	}
	r.Comments = slices.DeleteFunc(r.Comments, func(c ticket.Comment) bool { return c.Text == "" })
	in.fillDates(r)
	in.Records = append(in.Records, r)
	return nil
}

// fillDates never takes the present time: every clone must make the same events.
func (in *Input) fillDates(r *Record) {
	if r.Created.IsZero() {
		r.Created = time.Unix(0, 0).UTC()
		in.Note(r.Key, "there is no date of creation, so it is 1970-01-01")
	}
	r.Updated = cmp.Or(r.Updated, r.Closed, r.Created)
	r.Closed = cmp.Or(r.Closed, r.Updated)
	for i := range r.Comments {
		r.Comments[i].At = cmp.Or(r.Comments[i].At, r.Created)
	}
	if r.Resolution == "" {
		in.leave(r, "close_reason", r.Reason)
	}
}
