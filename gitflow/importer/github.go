package importer

import (
	"path"
	"slices"
	"strings"
	"time"

	"github.com/git-flowt/git-flowt/gitflow/ticket"
)

// Issue is an issue on GitHub. It and the issues that it names go by their URLs.
type Issue struct {
	URL, Title, Body, Author string
	Type                     string
	Labels                   []string
	Comments                 []ticket.Comment
	Parent                   string
	BlockedBy                []string
	Closed                   bool
	Reason                   string // why it was closed, in GitHub's words

	CreatedAt, UpdatedAt, ClosedAt time.Time
}

// GitHub takes in one repository's issues.
func GitHub(issues []Issue) (*Input, error) {
	in := &Input{Source: "github"}
	for _, issue := range issues {
		// A shell would take "#12" for a comment. Another repository's issue keeps its URL, which is no key here.
		key := func(url string) string {
			if url == "" || path.Dir(url) != path.Dir(issue.URL) {
				return url
			}
			return "GH-" + path.Base(url)
		}
		r := newRecord(issue.URL, 0)
		r.Key, r.Title, r.Body, r.Author = key(issue.URL), issue.Title, issue.Body, issue.Author
		r.Created, r.Updated, r.Closed = issue.CreatedAt.UTC(), issue.UpdatedAt.UTC(), issue.ClosedAt.UTC()
		r.Labels, r.Comments, r.Parent = issue.Labels, issue.Comments, key(issue.Parent)
		r.Leftovers = "url: " + issue.URL + "\n"
		for _, blocker := range issue.BlockedBy {
			r.BlockedBy = append(r.BlockedBy, key(blocker))
		}
		if slices.ContainsFunc(issue.Labels, func(label string) bool { return strings.EqualFold(label, "bug") }) {
			r.Kind = ticket.Bug
		}
		in.setKind(r, issue.Type)
		if ended, _ := resolutionOf(issue.Reason); issue.Closed && ended != "" {
			in.setStatus(r, issue.Reason)
		} else if issue.Closed {
			r.Resolution = ticket.Done
		}
		if err := in.add(r); err != nil {
			return nil, err
		}
	}
	return in, nil
}
