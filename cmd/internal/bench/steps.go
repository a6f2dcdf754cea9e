//go:build unix

package main

import (
	"strings"
	"time"
)

// flowt is a command of ours. Its words are split on spaces; in them, TICKET,
// WORD and FILE are drawn at random.
func flowt(words string) step { return program("git-flowt " + words) }

func program(words string) step {
	return func(s *site) timed { return call{place: s.place, args: strings.Fields(s.expand(words))} }
}

// script times lines of shell.
func script(lines string) step {
	return func(s *site) timed { return call{place: s.place, args: []string{"sh", "-ec", s.expand(lines)}} }
}

// after runs lines of shell first, off the clock.
func after(lines string, next step) step {
	return func(s *site) timed {
		s.shell(s.expand(lines))
		return next(s)
	}
}

// given is after, for lines that run only once in a repository.
func given(lines string, next step) step {
	return func(s *site) timed {
		s.once(lines, func() { s.shell(s.expand(lines)) })
		return next(s)
	}
}

// reading gives a program its standard input.
func reading(input string, next step) step {
	return func(s *site) timed {
		c := next(s).(call)
		c.stdin = s.expand(input)
		return c
	}
}

var oneGitCall = program("git rev-parse --git-dir")

const stage = "echo WORD >>work.txt && git add work.txt"

// commitWith makes a commit under the hooks of another folder, which is then
// taken back so that it leaves ours no work.
func commitWith(hooks string) step {
	return after(stage, func(s *site) timed {
		return undone{program("git -c core.hooksPath=" + hooks + " commit -qm WORD")(s), func() { s.shell("git reset -q --soft HEAD^") }}
	})
}

type undone struct {
	timed
	undo func()
}

func (u undone) time() time.Duration {
	defer u.undo()
	return u.timed.time()
}

// timesG is a target of at most that many calls of git.
func timesG(limit float64) target { return target{limit: limit} }
