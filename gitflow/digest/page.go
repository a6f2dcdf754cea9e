package digest

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow/usertext"
)

// Page words the digest, verdict first.
func (d *Digest) Page() []Block {
	var p page
	p.verdict(d)
	p.findings(d)
	for _, t := range d.Tickets {
		p.ticket(t)
	}
	if len(d.Others) > 0 {
		p.heading("Changed without a ticket")
		p.files(d.Others)
	}
	if d.Pull != nil {
		p.checks(d)
		p.reviews(d)
		p.threads(d)
	}
	return p
}

func short(hash string) string { return fmt.Sprintf("%.7s", hash) }

func (p *page) verdict(d *Digest) {
	concerns := d.concerns()
	conflicts := d.Pull != nil && d.Pull.Conflicts
	empty := d.Commits == 0 && !d.Lacks(History) // as a range is when it is the wrong way round
	switch {
	case conflicts || slices.ContainsFunc(concerns, func(c concern) bool { return c.mark == Bad }):
		p.add(Title, Bad, "Needs work")
	case !d.Complete:
		p.add(Title, Notable, "Incomplete")
	case empty || len(concerns) > 0:
		p.add(Title, Notable, "Needs a look")
	default:
		p.add(Title, Good, "Nothing open")
	}

	if pull := d.Pull; pull != nil {
		p.extend(": " + pull.Title)
		state, from := string(pull.State), pull.Head.Branch
		if pull.Draft && pull.State == Open {
			state = "draft"
		}
		if pull.Fork {
			from = pull.Head.Repository + ":" + from
		}
		p.say(link("Pull request #"+strconv.Itoa(pull.Number), pull.URL), " · "+state+" · ", code(from), " at ", code(short(d.Head)), " into ", code(pull.Base.Branch))
	} else {
		p.say("Range ", code(strings.TrimPrefix(short(d.Base)+".."+short(d.Head), "..")))
	}
	if !d.Lacks(History) {
		p.extend(" · " + usertext.Count(d.Commits, "commit") + " · " + usertext.Count(len(d.files()), "file"))
	}
	if conflicts {
		p.item(Bad, "it conflicts with ", code(d.Pull.Base.Branch))
	}
	if empty {
		p.item(Notable, "it has no commit that its base lacks")
	}
	for _, c := range concerns {
		p.item(c.mark, c.String())
	}
	for _, gap := range d.Missing {
		p.item(Notable, strong("Could not fetch all the "+string(gap.Part)+":"), " "+gap.Reason)
	}
}

func (p *page) findings(d *Digest) {
	if len(d.Findings) > 0 {
		p.heading("Findings")
	}
	for _, finding := range d.Findings {
		mark := Bad
		if finding.Warning {
			mark = Notable
		}
		p.item(mark, strong(finding.Rule), " in ", code(short(finding.Commit)), ": "+finding.Message+". Next: ", code(finding.Hint))
	}
}

// files lists what people wrote, and folds away the rest.
func (p *page) files(files []File) {
	const shown = 40
	var listed int
	var more, generated []string
	for _, file := range files {
		switch {
		case file.SetUp:
			p.item(Notable, code(file.Path), " "+file.Status+"; it sets up the guard or an agent")
		case file.Generated:
			generated = append(generated, file.Path)
		case listed < shown:
			listed++
			p.item(Unmarked, code(file.Path), " "+file.Status)
		default:
			more = append(more, file.Path)
		}
	}
	p.fold("more file", more)
	p.fold("generated file", generated)
}

func (p *page) fold(noun string, paths []string) {
	if len(paths) > 0 {
		*p = append(*p, Block{Kind: Fold, Spans: []Span{{Text: usertext.Count(len(paths), noun)}}, Paths: paths})
	}
}

// section opens a part, and says "none" only where that is known.
func (p *page) section(d *Digest, title string, part Part, length int, none string) {
	p.heading(title)
	if d.Lacks(part) {
		p.add(Paragraph, Notable, "These could not all be fetched.")
	} else if length == 0 {
		p.say(none)
	}
}

func (p *page) checks(d *Digest) {
	p.section(d, "Checks", Checks, len(d.Checks), "None has reported on this commit.")
	for _, check := range d.Checks {
		if mark, shown := map[CheckState]Mark{Failing: Bad, Pending: Notable}[check.State]; shown {
			p.item(mark, link(strings.TrimPrefix(check.Workflow+" / "+check.Name, " / "), check.URL), ": "+strings.ReplaceAll(check.Outcome, "_", " "))
			if check.Required {
				p.extend(", required")
			}
		}
	}
	if passing := count(d.Checks, func(c Check) bool { return c.State == Passing }); passing > 0 {
		p.item(Good, strconv.Itoa(passing)+" passed or skipped")
	}
}

func (p *page) reviews(d *Digest) {
	p.section(d, "Reviews", Reviews, len(d.Reviews), "None yet.")
	for _, review := range d.Reviews {
		mark := map[ReviewState]Mark{Approved: Good, ChangesRequested: Bad}[review.State]
		var remark string
		if review.Superseded {
			mark, remark = Unmarked, ", since superseded"
		} else if review.Commit != d.Head && review.State != Commented {
			remark = ", on an earlier commit"
		}
		p.item(mark, link(review.Author, review.URL), ": "+strings.ReplaceAll(string(review.State), "_", " ")+remark)
		p.quote(review.Body)
	}
}

func (p *page) threads(d *Digest) {
	p.section(d, "Threads", Threads, len(d.Threads), "None is unresolved.")
	for _, thread := range d.Threads {
		place, mark := thread.Path, Bad
		if thread.Line > 0 {
			place += ":" + strconv.Itoa(thread.Line)
		}
		var remark string
		if thread.Resolved {
			mark, remark = Good, ", resolved"
		}
		if thread.Outdated {
			remark += ", outdated"
		}
		p.add(Paragraph, mark, code(place), remark+" · thread ", code(thread.ID))
		for _, comment := range thread.Comments {
			p.item(Unmarked, link(comment.Author, comment.URL))
			p.quote(comment.Body)
		}
	}
	if slices.ContainsFunc(d.Threads, Thread.open) {
		p.say("Next: ", code("git flowt thread reply ID TEXT"), ", then ", code("git flowt thread resolve ID"))
	}
}
