// Package shellguard reads a shell command, without running it, for the files
// that it plainly writes and the acts that the guard has a say in. What it
// cannot see it leaves out; that meets the guard at the commit.
package shellguard

import (
	"maps"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Effects is what a command would do.
type Effects struct {
	Writes []Write
	Acts   []Act
	// ChangesTicket is set if the command also changes the ticket or the branch, and so what would be refused.
	ChangesTicket bool
}

// Write is a file that would change or, if it is removed, perhaps a whole folder.
type Write struct {
	Path    string // absolute
	Removes bool
}

// Kind is a sort of act. Its value is the name of the rule that refuses it.
type Kind string

// The kinds.
const (
	SkipHooks     Kind = "skip-hooks"
	Uninstall     Kind = "policy"
	Approve       Kind = "approval"
	Waive         Kind = "waive"
	WriteNotes    Kind = "notes"
	ForcePush     Kind = "force-push"
	CreateRequest Kind = "pull-request"
	Commit        Kind = "commit"
)

// Act is something that a command would do to a repository.
type Act struct {
	Kind Kind
	Dir  string // where it runs; "" if that cannot be told
	// Detail is the word at fault or, for CreateRequest, the branch if one is named.
	Detail string
}

// These limits keep the parser's stack and the work of one call small.
const (
	maxScript     = 256 << 10
	maxDepth      = 8 // of scripts and functions within each other
	maxStatements = 20_000
	maxRounds     = 16 // of a loop
	maxFiles      = 1000
)

// Read returns the effects of a script that starts in the folder dir. home is what "~" stands for.
func Read(script, dir, home string) Effects {
	all := &reading{made: map[string]bool{}, movedFrom: map[string]string{}, functions: map[string]*syntax.Stmt{}}
	top := shell{reading: all, vars: variables{"HOME": home, "PWD": dir}}
	top.script(script)
	for _, trap := range all.traps {
		trap()
	}
	return all.Effects
}

// reading is what has been learnt so far, in all of a command's processes.
type reading struct {
	Effects
	made       map[string]bool   // the folders that earlier commands create
	movedFrom  map[string]string // where each renamed path was before
	functions  map[string]*syntax.Stmt
	traps      []func()
	statements int
}

// shell is the state of one shell process, as far as it can be told.
type shell struct {
	*reading
	vars  variables
	depth int
}

func (s *shell) fork() *shell {
	child := *s
	child.vars = maps.Clone(s.vars)
	return &child
}

func (s *shell) script(text string) {
	if len(text) > maxScript || s.depth >= maxDepth || s.statements > maxStatements {
		return
	}
	s.depth++
	// A shell runs what comes before a syntax error.
	for statement, err := range syntax.NewParser().StmtsSeq(strings.NewReader(text)) {
		if err == nil {
			s.walk(statement)
		}
	}
	s.depth--
}

func (s *shell) walk(node syntax.Node) { syntax.Walk(node, s.visit) }

func (s *shell) run(statements ...*syntax.Stmt) {
	for _, statement := range statements {
		s.walk(statement)
	}
}

func (s *shell) visit(node syntax.Node) (descend bool) {
	switch n := node.(type) {
	case *syntax.Stmt:
		s.statement(n)
	case *syntax.Subshell:
		s.fork().run(n.Stmts...)
	case *syntax.CmdSubst:
		s.fork().run(n.Stmts...)
	case *syntax.ProcSubst:
		s.fork().run(n.Stmts...)
	case *syntax.BinaryCmd:
		s.binary(n)
	case *syntax.IfClause:
		s.branch(n)
	case *syntax.CaseItem:
		s.maybe(n.Stmts...)
	case *syntax.FuncDecl:
		if n.Name != nil {
			s.functions[n.Name.Value] = n.Body
		}
	case *syntax.ForClause:
		return !s.unroll(n)
	case *syntax.WordIter:
		s.vars[n.Name.Value] = unknown
		return true
	case *syntax.DeclClause:
		s.assign(n.Args)
	default:
		return true
	}
	return false
}

func (s *shell) statement(statement *syntax.Stmt) {
	if s.statements++; s.statements > maxStatements {
		return
	}
	if statement.Background {
		s = s.fork()
	}
	var stdin string
	for _, redirect := range statement.Redirs {
		s.walk(redirect)
		switch redirect.Op {
		case syntax.RdrOut, syntax.AppOut, syntax.RdrClob, syntax.RdrAll, syntax.AppAll, syntax.RdrInOut:
			s.write(s.fields(redirect.Word)...)
		case syntax.DplOut:
			if target := s.literal(redirect.Word); strings.Trim(target, "0123456789-") != "" {
				s.write(target)
			}
		case syntax.Hdoc, syntax.DashHdoc:
			stdin = s.document(redirect.Hdoc)
		case syntax.WordHdoc:
			stdin = s.literal(redirect.Word)
		default:
		}
	}
	if call, ok := statement.Cmd.(*syntax.CallExpr); ok {
		s.call(call, stdin)
	} else if statement.Cmd != nil {
		s.walk(statement.Cmd)
	}
}

func (s *shell) call(call *syntax.CallExpr, stdin string) {
	if len(call.Args) == 0 {
		s.assign(call.Assigns)
		return
	}
	for _, word := range call.Args {
		s.walk(word)
	}
	if body := s.functions[call.Args[0].Lit()]; body != nil {
		s.callFunction(body) // and one that is named after a program is taken to wrap it
	}
	// Only for a program that matters is it worth expanding patterns.
	if first := s.fields(call.Args[0]); len(first) > 0 && programFor(first[0]) == nil {
		return
	}
	words := s.fields(call.Args...)
	if len(call.Assigns) > 0 {
		s = s.fork()
		s.assign(call.Assigns)
	}
	s.execute(words, stdin)
}

func (s *shell) assign(assignments []*syntax.Assign) {
	for _, assignment := range assignments {
		s.walk(assignment)
		switch {
		case assignment.Naked:
		case assignment.Append, assignment.Array != nil, assignment.Index != nil:
			s.vars[assignment.Name.Value] = unknown
		default:
			s.vars[assignment.Name.Value] = s.literal(assignment.Value)
		}
	}
}

func (s *shell) act(kind Kind, detail string) {
	dir, _ := s.locate(".")
	s.Acts = append(s.Acts, Act{Kind: kind, Dir: dir, Detail: detail})
}
