// Package importer reads other trackers' data into records that say the same
// in a ticket's terms, and reports what has no such terms.
package importer

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/git-flowt/git-flowt/gitflow/ticket"
)

// Progress hears how far long work has come.
type Progress func(task string, done, total int)

// Input is all that was read from one tracker.
type Input struct {
	Source  string
	Records []*Record
	// Renumbers is set for a tracker that can give a record another id.
	Renumbers bool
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
func (r *Record) Place() string { return place(r.File, r.Line) }

func place(file string, line int) string {
	if line == 0 {
		return file
	}
	return file + ":" + strconv.Itoa(line)
}

// addSection puts a text that has no field of its own at the end of the body.
func (r *Record) addSection(heading, text string) {
	if text = strings.TrimSpace(text); text != "" {
		r.Body = strings.TrimSpace(r.Body) + "\n\n## " + heading + "\n\n" + text
	}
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
		fields.AddCriteria = (&ticket.Detail{Criteria: terms.Criteria}).CriteriaTexts()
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
