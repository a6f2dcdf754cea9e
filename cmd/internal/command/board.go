package command

import (
	"cmp"
	"context"
	"errors"
	"net"
	"os"
	"os/signal"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	"github.com/git-flowt/git-flowt/cmd/internal/board"
	"github.com/git-flowt/git-flowt/cmd/internal/render"
	"github.com/git-flowt/git-flowt/gitflow"
	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/usertext"
)

func defineBoard(f *flagSet) action {
	const unset, usualLimit = -1, 10
	var filter gitflow.Filter
	var file *string
	var serve bool
	limit, port := unset, unset
	filterFlags(f, &filter)
	f.number(&limit, "limit", "at most `N` in a column of the terminal; 10 by default, and 0 for all")
	maybe(f, &file, "html", "write one self-contained page to `FILE`")
	f.toggle(&serve, "serve", "serve that page read-only on loopback, and keep it current")
	f.number(&port, "port", "the `PORT` to serve on; any free one by default")
	return withFlow(func(s *session, flow *gitflow.Flow, _ []string) error {
		switch {
		case serve && file != nil:
			return fault.Usage("--html and --serve exclude each other")
		case port != unset && !serve:
			return fault.Usage("--port goes with --serve")
		case limit != unset && (serve || file != nil):
			return fault.Usage("--limit is for the terminal; the page has every ticket")
		case serve:
			return s.serveBoard(filter, max(port, 0))
		case file != nil:
			return s.writeBoard(filter, *file)
		case limit == unset:
			limit = usualLimit
		}
		filter.Limit = limit
		columns, err := flow.Board(s.ctx, filter)
		if err != nil {
			return err
		}
		return s.print(render.BoardOf(columns), func(p *render.Printer) { p.Board(columns) })
	})
}

// loadBoard puts warnings on the page too, whose reader may never see the terminal.
func loadBoard(ctx context.Context, flow *gitflow.Flow, name string, filter gitflow.Filter) (page *board.Board, err error) {
	page = &board.Board{Name: name, At: time.Now().UTC().Truncate(time.Second)}
	warn := flow.Warn
	flow.Warn = func(message string) {
		page.Notices = append(page.Notices, message)
		warn(message)
	}
	page.Columns, err = flow.WholeBoard(ctx, filter)
	return page, err
}

func (s *session) writeBoard(filter gitflow.Filter, path string) error {
	page, err := loadBoard(s.ctx, s.flow, s.workspaceName(), filter)
	if err != nil {
		return err
	}
	if path == "-" && s.json {
		return fault.Usage("--json and --html - would share standard output").Try("give --html a file")
	} else if path == "-" {
		return page.WritePage(os.Stdout)
	}
	file, err := os.Create(path)
	if err == nil {
		err = cmp.Or(page.WritePage(file), file.Close())
	}
	if err != nil {
		return fault.New("write-failed", "cannot write %q: %v", path, cmp.Or(errors.Unwrap(err), err)).Try("give --html another file")
	}
	var result struct {
		File    string `json:"file"`
		Tickets int    `json:"tickets"`
	}
	result.File, _ = filepath.Abs(path) // the folder was just written to
	for _, column := range page.Columns {
		result.Tickets += len(column.Tickets)
	}
	return s.print(result, func(p *render.Printer) { p.Line("Wrote %s, with %s.", path, usertext.Count(result.Tickets, "ticket")) })
}

func (s *session) serveBoard(filter gitflow.Filter, port int) error {
	if _, err := s.flow.Query(s.ctx, filter); err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(s.ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp4", "127.0.0.1:"+strconv.Itoa(port))
	if err != nil {
		return fault.New("no-port", "cannot serve on port %d: %v", port, errors.Unwrap(err)).Try("give another --port, or none")
	}
	defer listener.Close()
	result := struct {
		URL string `json:"url"`
	}{"http://" + listener.Addr().String() + "/"}
	if err := s.print(result, func(p *render.Printer) {
		p.Line("The board is at %s until you press Ctrl-C.", render.Cyan.Of(result.URL))
	}); err != nil {
		return err
	}
	name := s.workspaceName()
	return board.Serve(ctx, listener, func(ctx context.Context, known string) (*board.Board, error) {
		flow, _, release, err := s.connect(ctx, ".")
		if err != nil {
			return nil, err
		}
		defer release()
		version, err := flow.BoardVersion(ctx)
		if err != nil || version == known {
			return nil, err
		}
		page, err := loadBoard(ctx, flow, name, filter)
		page.Version = version
		return page, err
	})
}
