package shellguard

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// maybe reads statements that need not run. Whatever they set is unknown afterwards.
func (s *shell) maybe(statements ...*syntax.Stmt) {
	branch := s.fork()
	branch.run(statements...)
	for name, value := range branch.vars {
		if s.vars[name] != value {
			s.vars[name] = unknown
		}
	}
}

func (s *shell) binary(command *syntax.BinaryCmd) {
	switch command.Op {
	case syntax.AndStmt:
		if s.run(command.X); s.predict(command.X) != fails {
			s.run(command.Y)
		}
	case syntax.OrStmt:
		if s.run(command.X); s.predict(command.X) != succeeds {
			s.maybe(command.Y)
		}
	default: // a pipe
		s.fork().run(command.X)
		s.fork().run(command.Y)
	}
}

func (s *shell) branch(clause *syntax.IfClause) {
	s.run(clause.Cond...)
	condition := s.predict(clause.Cond...)
	if condition != fails {
		s.maybe(clause.Then...)
	}
	if condition != succeeds && clause.Else != nil {
		s.maybe(&syntax.Stmt{Cmd: clause.Else})
	}
}

type outcome int

const (
	unpredictable outcome = iota
	succeeds
	fails
)

// predict knows one condition, that a file is there already, which is how a script creates one only if it is missing.
func (s *shell) predict(condition ...*syntax.Stmt) outcome {
	if len(condition) != 1 || s.statements > maxStatements {
		return unpredictable
	}
	var words []*syntax.Word
	var operators []string
	switch test := condition[0].Cmd.(type) {
	case *syntax.BinaryCmd:
		if test.Op == syntax.AndStmt && !condition[0].Negated && s.predict(test.X) == fails {
			return fails
		}
	case *syntax.CallExpr:
		if len(test.Args) == 0 || test.Args[0].Lit() != "[" && test.Args[0].Lit() != "test" {
			return unpredictable
		}
		words = test.Args[1:]
	case *syntax.TestClause:
		operand := test.X
		for unary, ok := operand.(*syntax.UnaryTest); ok; unary, ok = operand.(*syntax.UnaryTest) {
			operators, operand = append(operators, unary.Op.String()), unary.X
		}
		if word, ok := operand.(*syntax.Word); ok {
			words = append(words, word)
		}
	}
	args := slices.DeleteFunc(append(operators, s.fields(words...)...), func(arg string) bool { return arg == "]" })
	negated := condition[0].Negated
	if len(args) > 0 && args[0] == "!" {
		negated, args = !negated, args[1:]
	}
	if len(args) != 2 || !slices.Contains([]string{"-e", "-f", "-d"}, args[0]) {
		return unpredictable
	}
	switch path, _ := s.locate(args[1]); {
	case !exists(path):
		return unpredictable // a program may have made it by then
	case negated:
		return fails
	}
	return succeeds
}

// unroll reads a loop once for each of its first words, unless a condition in it could spare some of them.
func (s *shell) unroll(loop *syntax.ForClause) bool {
	each, ok := loop.Loop.(*syntax.WordIter)
	if !ok || len(each.Items) == 0 || slices.ContainsFunc(loop.Do, branches) {
		return false
	}
	s.walk(each)
	words := s.fields(each.Items...)
	for _, word := range words[:min(len(words), maxRounds)] {
		s.vars[each.Name.Value] = word
		s.run(loop.Do...)
	}
	return true
}

func branches(statement *syntax.Stmt) (found bool) {
	syntax.Walk(statement, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.IfClause, *syntax.CaseClause, *syntax.ForClause, *syntax.WhileClause:
			found = true
		case *syntax.BinaryCmd:
			found = found || n.Op == syntax.AndStmt || n.Op == syntax.OrStmt
		}
		return !found
	})
	return found
}

// callFunction leaves the arguments unknown. The function may return at any point.
func (s *shell) callFunction(body *syntax.Stmt) {
	if s.depth++; s.depth <= maxDepth {
		s.maybe(body)
	}
	s.depth--
}

// trap puts a script off until all else has been read.
func (s *shell) trap(words []string, _ string) {
	script := usage("").leading(words).operand(0)
	s.traps = append(s.traps, func() { s.script(script) })
}
