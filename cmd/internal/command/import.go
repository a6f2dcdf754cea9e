package command

import (
	"cmp"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/cli/go-gh/v2/pkg/term"

	"github.com/git-flowt/git-flowt/cmd/internal/render"
	"github.com/git-flowt/git-flowt/ghclient"
	"github.com/git-flowt/git-flowt/gitflow"
	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/importer"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
)

func defineExport(*flagSet) action {
	return withFlow(func(s *session, flow *gitflow.Flow, _ []string) error {
		return s.out.Export(s.json, func(visit func(importer.Exported) error) error { return flow.Export(s.ctx, visit) })
	})
}

func defineImport(f *flagSet) action {
	var from string
	var options gitflow.ImportOptions
	f.text(&from, "from", "the `TRACKER`: flowt, beads, backlog, deuk or github")
	dryRunFlag(f, &options.DryRun)
	return withFlow(func(s *session, _ *gitflow.Flow, args []string) error {
		if from == "" {
			return fault.Usage("--from is missing").Try("git flowt import --from flowt|beads|backlog|deuk|github [PATH]")
		}
		if err := ticket.Choose("tracker", &from, []string{"flowt", "beads", "backlog", "deuk", "github"}); err != nil {
			return err
		}
		options.Progress = s.err.Progress
		imported, err := s.importFrom(from, optional(args), options)
		if err != nil {
			return err
		}
		result := render.ImportedOf(imported)
		return s.print(result, func(p *render.Printer) { p.Imported(result) })
	})
}

func (s *session) importFrom(tracker, path string, options gitflow.ImportOptions) (none gitflow.Imported, err error) {
	var in *importer.Input
	switch tracker {
	case "flowt":
		if path == "" && term.IsTerminal(os.Stdin) {
			return none, fault.Usage("PATH is missing").Try("git flowt import --from flowt FILE")
		}
		tickets, err := readLines(s, cmp.Or(path, "-"), importer.Flowt)
		if err != nil {
			return none, err
		}
		return s.flow.Restore(s.ctx, tickets, options)
	case "beads":
		in, err = readLines(s, s.within(path, ".beads/issues.jsonl"), importer.Beads)
	case "backlog":
		in, err = importer.Backlog(s.within(path, "backlog", ".backlog"), s.err.Progress)
	case "deuk":
		in, err = importer.Deuk(s.within(path, ".deuk-agent/tickets"), s.err.Progress)
	case "github":
		in, err = s.readIssues(path)
	}
	if err != nil {
		return none, err
	}
	return s.flow.Import(s.ctx, in, options)
}

// readIssues fetches the issues of OWNER/REPO, or for "" those of the clone's own repository.
func (s *session) readIssues(repository string) (*importer.Input, error) {
	if owner, name, _ := strings.Cut(repository, "/"); repository != "" && (owner == "" || name == "" || strings.Contains(name, "/")) {
		return nil, fault.Usage("%.80q is no repository's name", repository).Try("git flowt import --from github [OWNER/REPO]")
	}
	s.err.Note("Fetching issues from GitHub…")
	_ = s.err.Flush()
	fetched, err := ghclient.New(s.flow.Repo).Issues(s.ctx, repository)
	if err != nil {
		return nil, err
	}
	issues := make([]importer.Issue, len(fetched))
	for i, issue := range fetched {
		issues[i] = importer.Issue{
			URL: issue.URL, Title: issue.Title, Body: issue.Body, Author: issue.Author, Type: issue.Type, Labels: issue.Labels,
			Parent: issue.Parent, BlockedBy: issue.BlockedBy, Closed: issue.Closed, Reason: issue.Reason,
			CreatedAt: issue.CreatedAt, UpdatedAt: issue.UpdatedAt, ClosedAt: issue.ClosedAt,
		}
		for _, c := range issue.Comments {
			issues[i].Comments = append(issues[i].Comments, ticket.Comment{By: c.Author, At: c.CreatedAt.UTC(), Text: c.Body})
		}
	}
	return importer.GitHub(issues)
}

// within finds a tracker's data from a path that names it or any folder on its
// usual way. No path stands for the top of the repository.
func (s *session) within(path string, usual ...string) string {
	dir, fallback := path, path
	if path == "" {
		dir, _ = filepath.Rel(s.flow.Repo.Path(s.flow.Repo.Prefix), s.flow.Repo.Root) // both are absolute
		fallback = filepath.Join(dir, usual[0])
	} else {
		usual = append(usual, filepath.Base(usual[0]))
	}
	for _, below := range usual {
		if _, err := os.Stat(filepath.Join(dir, below)); err == nil {
			return filepath.Join(dir, below)
		}
	}
	return fallback
}

// readLines hands a file, or standard input for "-", to a reader of JSON Lines.
func readLines[T any](s *session, path string, read func(io.Reader, string) (T, error)) (none T, err error) {
	if path == "-" {
		return read(s.stdin, "standard input")
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return none, fault.Usage("%s is a folder", path).Try("name a file of JSON Lines")
	}
	file, err := os.Open(path)
	if err != nil {
		return none, fault.New("no-input", "cannot read %s: %v", path, errors.Unwrap(err)).Try("give the file as PATH")
	}
	defer file.Close()
	return read(file, path)
}
