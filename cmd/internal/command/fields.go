package command

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/cli/go-gh/v2/pkg/term"

	"github.com/git-flowt/git-flowt/gitflow"
	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/shell"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
	"github.com/git-flowt/git-flowt/gitflow/usertext"
)

// fieldFlags are the flags that set a ticket's fields.
type fieldFlags struct {
	ticket.Fields
	file string
}

func (ff *fieldFlags) contract(f *flagSet) {
	f.each("boundary", "a `PATH` or pattern that the work may change; replaces the boundary (repeatable)", func(path string) error {
		if ff.Boundary == nil {
			ff.Boundary = new([]string)
		}
		*ff.Boundary = append(*ff.Boundary, path)
		return nil
	})
	f.list(&ff.AddBoundary, "add-boundary", "widen the boundary by a `PATH`")
	maybe(f, &ff.Contract, "contract", "what must stay true, as `TEXT`")
	maybe(f, &ff.Plan, "plan", "what you intend to do, as `TEXT`")
	maybe(f, &ff.Analysis, "analysis", "the cause of a bug, as `TEXT`")
	f.list(&ff.AddCriteria, "criterion", "add `TEXT` that must hold before closing")
	f.text(&ff.file, "file", "read [BOUNDARY], [CONTRACT] and [PATCH PLAN] sections from `FILE`, or - for standard input")
}

func (ff *fieldFlags) all(f *flagSet) {
	maybe(f, &ff.Body, "body", "the description, as `TEXT`")
	maybe(f, &ff.Kind, "kind", "`KIND`: feature (default), bug or chore")
	f.each("priority", "`N`: 0 (highest) to 4; 2 by default", func(value string) error {
		n, err := strconv.Atoi(strings.TrimPrefix(strings.ToUpper(value), "P"))
		if ff.Priority = &n; err != nil {
			return errors.New("it takes a number from 0 to 4")
		}
		return nil
	})
	maybe(f, &ff.Risk, "risk", "`RISK`: low (default), medium or high")
	f.list(&ff.AddLabels, "label", "add a `LABEL`")
	maybe(f, &ff.Key, "key", "the team's own `NAME` for the ticket, such as PAY-12")
	maybe(f, &ff.Parent, "parent", "the `ID` of the ticket that this is a part of")
	f.list(&ff.Block, "blocked-by", "the `ID` of a ticket that must close first")
	maybe(f, &ff.Role, "role", "the `ROLE` that should do it")
	ff.contract(f)
}

// fields returns what the flags say, with the sections of --file under them.
func (ff *fieldFlags) fields(s *session) (ticket.Fields, error) {
	if ff.file == "" {
		return ff.Fields, nil
	}
	form, err := s.readForm(ff.file)
	if err != nil {
		return ticket.Fields{}, err
	}
	fields := ff.Fields
	fields.Boundary, fields.Criteria = cmp.Or(fields.Boundary, form.Boundary), form.Criteria
	fields.Contract, fields.Plan = cmp.Or(fields.Contract, form.Contract), cmp.Or(fields.Plan, form.Plan)
	fields.Analysis = cmp.Or(fields.Analysis, form.Analysis)
	return fields, nil
}

func (s *session) readForm(name string) (*ticket.Fields, error) {
	input, label := s.stdin, "standard input"
	if name != "-" {
		file, err := os.Open(name)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		input, label = file, name
	}
	text, err := usertext.Read(input, label, ticket.MaxForm)
	if err != nil {
		return nil, err
	}
	return ticket.ParseForm(text)
}

// editForm lets a person write the contract in git's editor.
func (s *session) editForm(flow *gitflow.Flow, name string) (*ticket.Ticket, error) {
	t, err := flow.Resolve(s.ctx, name)
	if err != nil {
		return nil, err
	}
	editor := flow.Repo.Config.Get("GIT_EDITOR")
	if s.json || editor == "" || !term.IsTerminal(os.Stdin) || !term.IsTerminal(os.Stdout) {
		return nil, fault.Usage("without a terminal, plan needs flags").
			Try(`git flowt plan --boundary PATH --contract "TEXT" --plan "TEXT", or --file FILE`)
	}
	file := filepath.Join(flow.Repo.GitDir, "FLOWT_PLAN.md")
	if err := os.WriteFile(file, []byte(t.Form()), 0o666); err != nil {
		return nil, err
	}
	code, err := shell.Foreground(s.ctx, shell.Program{Args: []string{"sh", "-c", editor + ` "$@"`, editor, file}, Stdin: os.Stdin})
	if err == nil && code != 0 {
		err = fault.New("editor", "the editor exited with %d, so nothing was changed", code)
	}
	var form *ticket.Fields
	if err == nil {
		form, err = s.readForm(file)
	}
	if err == nil {
		t, err = flow.EditFromTop(s.ctx, t.ID, *form)
	}
	if err != nil {
		s.warn("your text is kept in " + file)
		return nil, err
	}
	return t, os.Remove(file)
}
