package shellguard

import (
	"cmp"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/git-flowt/git-flowt/gitflow/git"
)

// unknown stands in a word for any part that only running the command would reveal.
const unknown = "\uFFFC"

func known(word string) bool { return !strings.Contains(word, unknown) }

// variables holds those that the script itself sets. All others are unknown.
type variables map[string]string

func (v variables) Get(name string) expand.Variable {
	value, set := v[name]
	switch {
	case name == "IFS":
		return expand.Variable{}
	case !set || len(value) > maxScript:
		value = unknown
	}
	return expand.Variable{Set: true, Kind: expand.String, Str: value}
}

func (variables) Each(func(string, expand.Variable) bool) {}

func (s *shell) expansion() *expand.Config {
	config := &expand.Config{
		Env: s.vars,
		CmdSubst: func(output io.Writer, command *syntax.CmdSubst) error {
			_, err := io.WriteString(output, s.output(command))
			return err
		},
		ProcSubst: func(*syntax.ProcSubst) (string, error) { return unknown, nil },
	}
	if _, ok := s.locate("."); ok {
		config.ReadDir2 = s.readDir
	}
	return config
}

// output returns what a command substitution prints, for the few that name a place to work in.
func (s *shell) output(command *syntax.CmdSubst) string {
	if len(command.Stmts) != 1 {
		return unknown
	}
	call, ok := command.Stmts[0].Cmd.(*syntax.CallExpr)
	if !ok || len(call.Args) == 0 || !slices.Contains([]string{"pwd", "git", "mktemp"}, call.Args[0].Lit()) {
		return unknown
	}
	words := s.fields(call.Args...)
	switch dir, located := s.locate("."); {
	case words[0] == "mktemp":
		return s.mktemp(words[1:])
	case located && words[0] == "pwd":
		return dir
	case located && slices.Equal(words, []string{"git", "rev-parse", "--show-toplevel"}):
		return cmp.Or(git.RootOf(dir), unknown)
	}
	return unknown
}

// fields expands words into a program's arguments.
func (s *shell) fields(words ...*syntax.Word) []string {
	var fields []string
	config := s.expansion()
	for _, word := range words {
		expanded, err := expand.Fields(config, word)
		if err != nil {
			expanded = []string{unknown}
		}
		fields = append(fields, expanded...)
	}
	return fields
}

func (s *shell) literal(word *syntax.Word) string {
	return orUnknown(expand.Literal(s.expansion(), word))
}

func (s *shell) document(word *syntax.Word) string {
	return orUnknown(expand.Document(s.expansion(), word))
}

func orUnknown(text string, err error) string {
	if err != nil {
		return unknown
	}
	return text
}

// locate returns the absolute path that a word names, if that can be told.
func (s *shell) locate(word string) (path string, ok bool) {
	dir := s.vars["PWD"]
	switch {
	case word == "" || !known(word):
		return "", false
	case filepath.IsAbs(word):
		return filepath.Clean(word), true
	case !filepath.IsAbs(dir) || !known(dir):
		return "", false
	}
	return filepath.Join(dir, word), true
}
