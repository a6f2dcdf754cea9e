package importer

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// fields are an object's members by name, in lower case, until each is taken.
type fields []field

type field struct {
	name  string
	value gjson.Result
	line  int // in its file, where that is not the record's own
}

// fieldsOf sorts the members, so that their order does not show in the result.
func fieldsOf(object gjson.Result) fields {
	members := make(fields, 0, 16)
	for name, value := range object.ForEach {
		members = append(members, field{name: strings.ToLower(strings.TrimSpace(name.Str)), value: value})
	}
	return members.sorted()
}

func (f fields) sorted() fields {
	slices.SortStableFunc(f, func(a, b field) int { return strings.Compare(a.name, b.name) })
	return f
}

// take removes a member, whose value is null if there is none.
func (f fields) take(name string) field {
	taken := field{name: name}
	for i := range f {
		if f[i].name == name {
			taken, f[i].value = f[i], gjson.Result{}
		}
	}
	return taken
}

// reader fills a record from its fields, and remembers the first that is damaged.
type reader struct {
	*Record
	fields
	in  *Input
	err error
}

func (r *reader) fail(f field, problem string) {
	if r.err == nil {
		r.err = Damaged(place(r.File, cmp.Or(f.line, r.Line)), "%s: %s", f.name, problem)
	}
}

// textOf copies a value, so that the record does not hold on to its whole line.
func (r *reader) textOf(f field) string {
	if f.value.Type == gjson.JSON {
		r.fail(f, "a list or an object stands where text should")
	}
	return strings.Clone(strings.TrimSpace(f.value.String()))
}

func (r *reader) dateOf(f field) time.Time {
	at, err := parseTime(f.value.String())
	if err != nil {
		r.fail(f, err.Error())
	}
	return at
}

func (r *reader) text(name string) string { return r.textOf(r.take(name)) }

func (r *reader) date(name string) time.Time { return r.dateOf(r.take(name)) }

// texts reads a list, or one text with commas.
func (r *reader) texts(name string) (items []string) {
	f := r.take(name)
	if !f.value.IsArray() {
		return strings.FieldsFunc(r.textOf(f), func(c rune) bool { return c == ',' })
	}
	for _, f.value = range f.value.Array() {
		items = append(items, r.textOf(f))
	}
	return items
}

func (r *reader) objects(name string) (objects []fields) {
	f := r.take(name)
	for _, item := range f.value.Array() {
		if !item.IsObject() {
			r.fail(f, "it is not a list of objects")
		}
		objects = append(objects, fieldsOf(item))
	}
	return objects
}

// leaveRest keeps the members that nothing took, but for a tracker's own bookkeeping.
func (r *reader) leaveRest(prefix string, members fields, bookkeeping ...string) {
	for _, f := range members {
		if value := f.value.String(); value != "[]" && value != "{}" && !slices.Contains(bookkeeping, f.name) {
			r.in.leave(r.Record, prefix+f.name, value)
		}
	}
}

// finish adds the record to the input, with the fields that nothing took.
func (r *reader) finish(bookkeeping ...string) error {
	if r.err != nil {
		return r.err
	}
	r.leaveRest("", r.fields, bookkeeping...)
	return r.in.add(r.Record)
}
