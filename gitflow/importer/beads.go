package importer

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/git-flowt/git-flowt/gitflow/ticket"
)

// Beads reads the JSON Lines that `bd export` writes.
func Beads(file io.Reader, name string) (*Input, error) {
	in := &Input{Source: "beads"}
	err := eachObject(file, name, func(line int, object gjson.Result) error {
		b := bead{in: in, Record: newRecord(name, line)}
		if b.read(object); b.err != nil {
			return Damaged(b.Place(), "%v", b.err)
		} else if b.other != "" {
			in.Note(b.Place(), "a record of type %.60q is no issue, and was left out", b.other)
			return nil
		}
		return in.add(b.Record)
	})
	in.keepLatest()
	return in, err
}

// keepLatest settles an id that a merge of the file has left on several lines.
func (in *Input) keepLatest() {
	position := make(map[string]int, len(in.Records))
	kept := in.Records[:0]
	for _, r := range in.Records {
		i, repeated := position[r.Key]
		if !repeated {
			position[r.Key], kept = len(kept), append(kept, r)
			continue
		}
		if in.Note(r.Key, "the id is on several lines; the one updated last was taken"); !r.Updated.Before(kept[i].Updated) {
			kept[i] = r
		}
	}
	in.Records = kept
}

// bead is one line while it is read. Its methods remember the first error.
type bead struct {
	*Record
	in    *Input
	other string // the type of a line that is no issue
	err   error
}

func (b *bead) read(object gjson.Result) {
	// The order of a line's keys must not show in the result.
	fields := fieldsOf(object)
	if kind := fields.take("_type").String(); kind != "" && kind != "issue" {
		b.other = kind
		return
	}
	text := func(name string) string { return b.text(name, fields.take(name)) }
	date := func(name string) time.Time { return b.date(name, fields.take(name)) }

	b.Key, b.Title, b.Body, b.Author = strings.TrimSpace(text("id")), text("title"), text("description"), text("created_by")
	b.Created, b.Updated, b.Closed, b.Reason = date("created_at"), date("updated_at"), date("closed_at"), text("close_reason")
	b.in.setStatus(b.Record, text("status"))
	b.in.setKind(b.Record, text("issue_type"))
	b.in.setPriority(b.Record, text("priority"))
	b.addSection("Design", text("design"))
	b.addSection("Acceptance criteria", text("acceptance_criteria"))
	b.addSection("Notes", text("notes"))
	for _, label := range b.list("labels", fields.take("labels")) {
		b.Labels = append(b.Labels, b.text("a label", label))
	}
	for _, item := range b.list("comments", fields.take("comments")) {
		comment := b.object("a comment", item)
		b.Comments = append(b.Comments, ticket.Comment{
			By:   b.text("a comment's author", comment.take("author")),
			At:   b.date("a comment's created_at", comment.take("created_at")),
			Text: b.text("a comment's text", comment.take("text")),
		})
	}
	for _, item := range b.list("dependencies", fields.take("dependencies")) {
		b.depend(b.object("a dependency", item))
	}
	for _, derived := range []string{"comment_count", "dependency_count", "dependent_count", "content_hash"} {
		fields.take(derived)
	}
	for _, f := range fields {
		if f.value.Type != gjson.Null && f.value.Raw != "[]" && f.value.Raw != "{}" {
			b.in.leave(b.Record, f.name, f.value.String())
		}
	}
}

func (b *bead) depend(dependency jsonFields) {
	from, target := b.text("issue_id", dependency.take("issue_id")), b.text("depends_on_id", dependency.take("depends_on_id"))
	kind := cmp.Or(b.text("a dependency's type", dependency.take("type")), "blocks")
	switch {
	case target == "":
		b.fail("a dependency has no depends_on_id")
	case from != "" && !strings.EqualFold(from, b.Key):
		b.in.leave(b.Record, "dependency of another issue", from+" "+kind+" "+target)
	case word(kind) == "blocks":
		b.BlockedBy = append(b.BlockedBy, target)
	case word(kind) == "parentchild" && b.Parent == "":
		b.Parent = target
	default:
		b.in.leave(b.Record, kind+" dependency", target)
	}
}

func (b *bead) fail(format string, args ...any) {
	if b.err == nil {
		b.err = fmt.Errorf(format, args...)
	}
}

// text copies a value, so that the record does not hold on to its whole line.
func (b *bead) text(name string, value gjson.Result) string {
	if value.Type == gjson.JSON {
		b.fail("%s is a list or an object, not text", name)
	}
	return strings.Clone(value.String())
}

func (b *bead) date(name string, value gjson.Result) time.Time {
	at, err := parseTime(value.String())
	if err != nil {
		b.fail("%s: %w", name, err)
	}
	return at
}

func (b *bead) list(name string, value gjson.Result) []gjson.Result {
	if value.Type != gjson.Null && !value.IsArray() {
		b.fail("%s is not a list", name)
	}
	return value.Array()
}

func (b *bead) object(name string, value gjson.Result) jsonFields {
	if !value.IsObject() {
		b.fail("%s is not an object", name)
	}
	return fieldsOf(value)
}
