package importer

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
)

// Backlog reads the folder in which Backlog.md keeps its tasks.
func Backlog(dir string, progress Progress) (*Input, error) {
	names, err := filesIn(dir)
	if err != nil {
		return nil, err
	}
	// Backlog.md uses an id again once its task is archived. The task that comes first keeps it.
	folders := []string{"tasks", "completed", "drafts", "archive"}
	rank := func(name string) int {
		top, rest, _ := strings.Cut(strings.ToLower(name), "/")
		if strings.HasPrefix(rest, "milestones/") {
			return -1
		}
		return slices.Index(folders, top)
	}
	slices.SortStableFunc(names, func(a, b string) int { return rank(a) - rank(b) })
	if !slices.ContainsFunc(names, func(name string) bool { return rank(name) >= 0 || name == "config.yml" }) {
		return nil, fault.New("no-input", "%s has none of Backlog.md's folders: %s", dir, strings.Join(folders, ", ")).Try("give the backlog folder as PATH")
	}

	in := &Input{Source: "backlog", Renumbers: true} // when a draft becomes a task, or a task a draft
	for i, name := range names {
		progress("Reading tasks", i+1, len(names))
		if rank(name) < 0 {
			if name != "config.yml" {
				in.Note(name, notATicket)
			}
			continue
		}
		switch r, body, err := in.openPage(dir, name); {
		case err != nil:
			return nil, err
		case r != nil:
			if err := r.readTask(folders[rank(name)], body); err != nil {
				return nil, err
			}
		case strings.Contains(path.Base(name), " - ") && strings.HasSuffix(name, ".md"):
			return nil, Damaged(place(filepath.Join(dir, name), 1), "the task is not a plain file that begins with front matter")
		default:
			in.Note(name, notATicket)
		}
	}
	return in, nil
}

const notATicket = "the file is no ticket, and was left out"

func (r *reader) readTask(folder string, body page) error {
	r.Key, r.Title, r.Author = r.text("id"), r.text("title"), r.text("reporter")
	r.Created, r.Updated = r.date("created_date"), r.date("updated_date")
	r.Labels, r.BlockedBy, r.Parent = r.texts("labels"), r.texts("dependencies"), r.text("parent_task_id")
	r.in.setKind(r.Record, r.text("type"))
	r.in.setPriority(r.Record, r.text("priority"))
	r.in.leave(r.Record, "assignee", strings.Join(r.texts("assignee"), ", "))

	// A project names its own statuses, but the folders always mean the same.
	status := r.text("status")
	switch ended, known := resolutionOf(status); {
	case folder == "archive" && ended == "":
		r.Resolution, r.Reason = ticket.Cancelled, "Archived in Backlog.md with the status "+cmp.Or(status, "unset")
	case folder == "completed" && ended == "":
		if r.Resolution = ticket.Done; !known {
			r.in.approximate(r.Record, "status", status, ticket.Done)
		}
	default:
		r.in.setStatus(r.Record, status)
	}
	r.Archived = r.Archived || folder == "archive"

	r.Terms = &Terms{Plan: body.cut("Implementation Plan").String()}
	description, criteria := body.cut("Description"), body.cut("Acceptance Criteria")
	unlisted, unread := r.readCriteria(criteria), r.readComments(body.cut("Comments"))
	if r.Resolution != "" && r.Reason == "" {
		r.Reason = body.cut("Final Summary").String()
	}
	r.Body = description.String() + "\n\n" + body.unmarked().String()
	r.addSection("Acceptance Criteria", unlisted.String())
	r.addSection("Comments", unread.String())
	return r.finish()
}

// readCriteria takes the lines such as "- [x] #1 Text", and returns the others.
func (r *reader) readCriteria(section page) (rest page) {
	for _, line := range section {
		item := strings.TrimLeft(line, "-* \t")
		box, text := strings.ToLower(item[:min(len(item), 3)]), strings.TrimSpace(item[min(len(item), 3):])
		if number, after, _ := strings.Cut(text, " "); len(number) > 1 && strings.TrimRight(number, "0123456789") == "#" {
			text = strings.TrimSpace(after)
		}
		repeated := slices.ContainsFunc(r.Terms.Criteria, func(c ticket.Criterion) bool { return c.Text == text })
		if box != "[ ]" && box != "[x]" || text == "" || repeated {
			rest = append(rest, line)
		} else {
			r.Terms.Criteria = append(r.Terms.Criteria, ticket.Criterion{Text: text, Met: box == "[x]"})
		}
	}
	return rest
}

// readComments takes each head of "author:" and "created:" with the text
// between the two rules that follow it. It returns what is not in that form.
func (r *reader) readComments(section page) (rest page) {
	isRule := func(line string) bool { return strings.TrimSpace(line) == "---" }
	for {
		open := slices.IndexFunc(section, isRule)
		length := slices.IndexFunc(section[open+1:], isRule)
		if length < 0 {
			return append(rest, section...)
		}
		comment := ticket.Comment{Text: section[open+1:][:length].String()}
		for _, line := range section[:open] {
			name, value, _ := strings.Cut(line, ":")
			if at, err := parseTime(value); name == "created" && err == nil {
				comment.At = at
			} else if name == "author" {
				comment.By = strings.TrimSpace(value)
			} else {
				rest = append(rest, line)
			}
		}
		r.Comments, section = append(r.Comments, comment), section[open+length+2:]
	}
}
