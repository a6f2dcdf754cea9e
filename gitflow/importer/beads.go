package importer

import (
	"cmp"
	"io"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/git-flowt/git-flowt/gitflow/ticket"
)

// Beads reads the JSON Lines that `bd export` writes.
func Beads(file io.Reader, name string) (*Input, error) {
	in := &Input{Source: "beads"}
	err := eachObject(file, name, func(line int, object gjson.Result) error {
		r := &reader{Record: newRecord(name, line), fields: fieldsOf(object), in: in}
		if kind := r.text("_type"); kind != "" && kind != "issue" {
			in.Note(r.Place(), "a record of type %.60q is no issue, and was left out", kind)
			return nil
		}
		return r.readBead()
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

func (r *reader) readBead() error {
	r.Key, r.Title, r.Body, r.Author = r.text("id"), r.text("title"), r.text("description"), r.text("created_by")
	r.Created, r.Updated, r.Closed = r.date("created_at"), r.date("updated_at"), r.date("closed_at")
	r.Reason, r.Labels = r.text("close_reason"), r.texts("labels")
	r.in.setStatus(r.Record, r.text("status"))
	r.in.setKind(r.Record, r.text("issue_type"))
	r.in.setPriority(r.Record, r.text("priority"))
	r.addSection("Design", r.text("design"))
	r.addSection("Acceptance criteria", r.text("acceptance_criteria"))
	r.addSection("Notes", r.text("notes"))
	for _, c := range r.objects("comments") {
		r.Comments = append(r.Comments, ticket.Comment{By: r.textOf(c.take("author")), At: r.dateOf(c.take("created_at")), Text: r.textOf(c.take("text"))})
		r.leaveRest("comment's ", c, "id", "issue_id")
	}
	for _, dependency := range r.objects("dependencies") {
		r.depend(dependency)
		r.leaveRest("dependency's ", dependency, "created_at", "created_by")
	}
	return r.finish("comment_count", "dependency_count", "dependent_count", "content_hash")
}

func (r *reader) depend(dependency fields) {
	from, kind := r.textOf(dependency.take("issue_id")), cmp.Or(r.textOf(dependency.take("type")), "blocks")
	on := dependency.take("depends_on_id")
	switch target := r.textOf(on); {
	case target == "":
		r.fail(on, "a dependency lacks it")
	case from != "" && !strings.EqualFold(from, r.Key):
		r.in.leave(r.Record, "dependency of another issue", from+" "+kind+" "+target)
	case word(kind) == "blocks":
		r.BlockedBy = append(r.BlockedBy, target)
	case word(kind) == "parentchild" && r.Parent == "":
		r.Parent = target
	default:
		r.in.leave(r.Record, kind+" dependency", target)
	}
}
