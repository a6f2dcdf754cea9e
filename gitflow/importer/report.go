package importer

import (
	"fmt"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow/fault"
)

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
