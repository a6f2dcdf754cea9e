//go:build unix

package main

import (
	"context"
	"fmt"
	"log"
	"path/filepath"
	"slices"

	"github.com/git-flowt/git-flowt/testrepo"
)

// gitHub times our own share of these commands: the stand-in answers at once.
func gitHub() []scenario {
	var all []scenario
	for _, words := range []string{"digest 1", "thread reply PRRT_0 WORD", "thread resolve PRRT_1"} {
		all = append(all, scenario{name: words, run: func(s *site) timed {
			s.once("pull request", s.openPull)
			c := flowt(words)(s).(call)
			c.env = slices.Concat(c.env, s.forge)
			return c
		}})
	}
	return all
}

// openPull puts the work in hand on a stand-in GitHub, with twenty review threads.
func (s *site) openPull() {
	hub := testrepo.NewGitHub(&s.owner)
	s.shell("git clone -q --mirror --shared ../remote.git '" + filepath.Join(hub.Dir, "acme/app.git") + "'")
	pull := &testrepo.Pull{Number: 1, Title: s.words(5), Branch: "work", Base: s.shell("git rev-parse main"), Head: s.shell("git rev-parse origin/work")}
	for i := range 20 {
		comments := []testrepo.Comment{{Author: "bo", Body: s.words(30)}}
		pull.Threads = append(pull.Threads, &testrepo.Thread{ID: fmt.Sprint("PRRT_", i), Path: "work.txt", Line: 1, Comments: comments})
	}
	hub.Host("acme/app").Pulls = []*testrepo.Pull{pull}
	s.forge = slices.Concat(hub.Env, []string{"GH_REPO=acme/app"})
}

// owner implements testrepo.Owner for a benchmark, which any failure ends.
type owner struct{ cleanups []func() }

func (*owner) Helper()                           {}
func (*owner) Context() context.Context          { return context.Background() }
func (*owner) Fatal(args ...any)                 { log.Panic(args...) }
func (*owner) Errorf(format string, args ...any) { log.Panicf(format, args...) }
func (o *owner) Cleanup(clean func())            { o.cleanups = append(o.cleanups, clean) }

func (o *owner) end() {
	for _, clean := range slices.Backward(o.cleanups) {
		clean()
	}
}
