package command

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/git-flowt/git-flowt/cmd/internal/render"
	"github.com/git-flowt/git-flowt/ghclient"
	"github.com/git-flowt/git-flowt/gitflow"
	"github.com/git-flowt/git-flowt/gitflow/digest"
	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/notes"
)

// fetchDigest is the digest for fronts that only show it.
func fetchDigest(ctx context.Context, flow *gitflow.Flow, store *notes.Store, request gitflow.DigestRequest) (*digest.Digest, error) {
	return flow.Digest(ctx, ghclient.New(flow.Repo), store, request)
}

// digestOptions are what the command does with a digest.
type digestOptions struct {
	gitflow.DigestRequest
	format  string
	comment bool
	failOn  []digest.Condition
}

func defineDigest(f *flagSet) action {
	var o digestOptions
	f.each("format", "print it as `FORMAT`: text, markdown or json", func(value string) error {
		if o.format = value; !slices.Contains([]string{"text", "markdown", "json"}, value) {
			return errors.New("it takes text, markdown or json")
		}
		return nil
	})
	f.toggle(&o.All, "all", "show resolved threads too")
	f.each("range", "digest the commits in `A..B`, without GitHub", func(value string) error {
		if o.Range = value; value == "" {
			return errors.New("it takes a range such as main..HEAD")
		}
		return nil
	})
	f.toggle(&o.comment, "comment", "keep the digest in one comment on the pull request")
	f.each("fail-on", "exit with 1 on any in `LIST`: findings,unresolved,checks,unverified", o.addConditions)
	return func(s *session, args []string) error {
		s.json = s.json || o.format == "json"
		if err := o.complete(optional(args), s.json); err != nil {
			return err
		}
		if err := s.open("."); err != nil {
			return err
		}
		return s.runDigest(o)
	}
}

func (o *digestOptions) addConditions(list string) error {
	for name := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' || r == ' ' }) {
		if !slices.Contains(digest.Conditions, digest.Condition(name)) {
			return errors.New("it takes findings, unresolved, checks or unverified, with commas between")
		}
		o.failOn = append(o.failOn, digest.Condition(name))
	}
	return nil
}

func (o *digestOptions) complete(pull string, json bool) error {
	if pull != "" {
		number, err := strconv.ParseInt(strings.TrimPrefix(pull, "#"), 10, 32)
		if o.Pull = int(number); err != nil || number < 1 {
			return fault.Usage("%.80q is not the number of a pull request", pull).Try("git flowt digest NUMBER, or: git flowt digest --range A..B")
		}
	}
	if json && o.format != "" && o.format != "json" {
		return fault.Usage("--json and --format %s disagree", o.format)
	}
	if o.Range != "" && (o.comment || slices.Contains(o.failOn, digest.OnUnresolved) || slices.Contains(o.failOn, digest.OnChecks)) {
		return fault.Usage("a range has no comments, threads or checks").Try("git flowt digest NUMBER")
	}
	return nil
}

func (s *session) runDigest(o digestOptions) (err error) {
	github := ghclient.New(s.flow.Repo)
	if o.Range == "" {
		if o.Event, err = github.EventPull(s.ctx); err != nil && o.Pull == 0 {
			return err
		}
	}
	d, err := s.flow.Digest(s.ctx, github, s.store, o.DigestRequest)
	if err != nil {
		return err
	}
	show := func(p *render.Printer) {
		switch {
		case s.json:
			p.JSON(d)
		case o.format == "markdown":
			p.Text("", d.Markdown(0))
		default:
			p.Digest(d)
		}
	}
	if ghclient.InActions() {
		s.reportToActions(d, show, o.format == "markdown")
	} else {
		show(s.out)
	}
	if err := s.out.Flush(); err != nil {
		return err
	}

	verdict := d.Err(o.failOn)
	if o.comment {
		// A fork's token cannot comment, and the step summary has it all.
		if err := github.Comment(s.ctx, d); err != nil && (ghclient.InActions() || verdict != nil) {
			s.warn("the digest is not in a comment: " + err.Error())
		} else if err != nil {
			verdict = fault.From(err).In("the digest is not in a comment")
		}
	}
	if verdict == nil {
		return nil
	}
	s.json = false // the one document is out, so the reason goes to stderr
	return verdict
}

// reportToActions keeps standard output to the document, where that is one to save.
func (s *session) reportToActions(d *digest.Digest, show func(*render.Printer), markdown bool) {
	substitute, log := "## [", s.out
	if s.json {
		substitute = `##\u005b`
	}
	if s.json || markdown {
		log = s.err
	}
	s.out.ForActionsLog(substitute, show)
	log.ForActionsLog("## [", func(p *render.Printer) {
		for _, annotation := range ghclient.Annotations(d) {
			p.Line("%s", annotation)
		}
	})
	_ = log.Flush()
	if err := ghclient.WriteSummary(d); err != nil {
		s.warn("the digest is not in the step summary: " + err.Error())
	}
}
