package importer

import (
	"cmp"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow/pattern"
)

// Deuk reads the folder in which DeukAgentFlow keeps its tickets.
func Deuk(dir string, progress Progress) (*Input, error) {
	names, err := filesIn(dir)
	if err != nil {
		return nil, err
	}
	in := &Input{Source: "deuk"}
	for i, name := range names {
		progress("Reading tickets", i+1, len(names))
		r, body, err := in.openPage(dir, name)
		if r == nil && err == nil {
			in.Note(name, notATicket)
		} else if err == nil {
			err = r.readDeuk(body)
		}
		if err != nil {
			return nil, err
		}
	}
	return in, nil
}

func (r *reader) readDeuk(body page) error {
	summary := r.text("summary")
	r.Key, r.Title, r.Labels = r.text("id"), cmp.Or(r.text("title"), summary), r.texts("tags")
	r.Created, r.Updated = r.date("createdat"), r.date("updatedat")
	r.in.setStatus(r.Record, r.text("status"))
	r.in.setPriority(r.Record, r.text("priority"))

	// Each cut comes before that of a heading which may stand above it.
	r.Terms = &Terms{Plan: body.cut("Patch Plan").String(), Contract: body.cut("Contract").String()}
	boundary := body.cut("Boundary")
	r.Terms.Analysis = strings.TrimSpace(strings.TrimSuffix(body.cut("Problem Analysis").String(), "-"))
	onlyPaths := r.readBoundary(boundary)
	wrapper := body.cut("Agent Permission Contract (APC)")

	r.Body = body.String()
	if first, rest, _ := strings.Cut(r.Body, "\n"); strings.TrimSpace(first) == "# "+r.Title {
		r.Body = strings.TrimSpace(rest)
	}
	if summary != r.Title {
		r.Body = summary + "\n\n" + r.Body
	}
	r.addSection("Agent Permission Contract", wrapper.String())
	if !onlyPaths {
		r.addSection("Boundary", boundary.String())
		r.in.Note(r.Key, "the boundary has prose; its editable paths were taken, and the body keeps all of it")
	}
	return r.finish()
}

// readBoundary takes the paths that stand alone or after "Editable:". The
// section also names those that are protected, which must not become the boundary.
func (r *reader) readBoundary(section page) (onlyPaths bool) {
	onlyPaths = true
	editable := true
	for _, line := range section {
		items := strings.TrimSpace(line)
		for _, bullet := range []string{"- ", "* ", "+ "} {
			items = strings.TrimPrefix(items, bullet)
		}
		if label, rest, labelled := strings.Cut(items, ":"); labelled {
			label = strings.ToLower(strings.Trim(label, "*# "))
			editable = strings.HasPrefix(label, "editable") || strings.HasPrefix(label, "수정 가능")
			items, onlyPaths = strings.TrimPrefix(rest, "** "), onlyPaths && editable
		} else if strings.Contains(items, " ") && !strings.ContainsAny(items, "`,") {
			editable = false // whatever this introduces, it is not known to be editable
		}
		for item := range strings.SplitSeq(items, ",") {
			item = strings.Trim(item, "` \t")
			anchored, err := pattern.Anchor(item, "", "")
			if editable && err == nil && !strings.ContainsAny(item, " `") && strings.ContainsAny(item, "/.*") {
				r.Terms.Boundary = append(r.Terms.Boundary, anchored)
			} else if item != "" && item != "-" {
				onlyPaths = false
			}
		}
	}
	return onlyPaths
}
