//go:build unix

package main

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

func installed(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}

// backlog is Backlog.md doing the same with as many tickets; we aim to be the given times faster.
func backlog(faster float64, args string) target {
	return target{name: "Backlog.md", limit: 1 / faster, only: usualSize, run: func(s *site) timed {
		if !installed("backlog") {
			return nil
		}
		project := s.in("../backlog")
		s.once("backlog", func() {
			s.shell("git init -q ../backlog && cd ../backlog && backlog init Bench --defaults --integration-mode none --check-branches false --include-remote false")
			for i := 1; i <= s.size; i++ {
				project.write(fmt.Sprintf("backlog/tasks/task-%d - T.md", i), fmt.Sprintf(
					"---\nid: TASK-%d\ntitle: %s\nstatus: To Do\ncreated_date: '2026-01-01'\n---\n\n## Description\n\n%s\n", i, s.words(6), s.words(30)))
			}
		})
		return call{place: project, args: strings.Fields("backlog " + s.expand(args))}
	}}
}

var node = target{name: "node -e 0", limit: 0.5, run: func(s *site) timed {
	if !installed("node") {
		return nil
	}
	return call{place: s.place, args: []string{"node", "-e", "0"}}
}}

// lefthook is what three hooks that do nothing add to a commit in the same repository.
var lefthook = target{name: "lefthook", limit: 0.5, only: usualSize, less: commitWith("/dev/null"), run: func(s *site) timed {
	if !installed("lefthook") {
		return nil
	}
	s.once("lefthook", func() {
		// npm puts a Node script on the PATH, but a project's hooks call the program behind it.
		script := must(filepath.EvalSymlinks(must(exec.LookPath("lefthook"))))
		if native, _ := filepath.Glob(filepath.Join(script, "../../../lefthook-*/bin/lefthook")); len(native) > 0 {
			s.env = append(slices.Clip(s.env), "LEFTHOOK_BIN="+native[0])
		}
		const job = ":\n  commands:\n    nothing:\n      run: 'true'\n"
		s.write("lefthook.yml", "no_auto_install: true\npre-commit"+job+"commit-msg"+job+"post-commit"+job)
		s.shell(`echo lefthook.yml >>.git/info/exclude
			git init -q ../lefthook && cp lefthook.yml ../lefthook && cd ../lefthook && lefthook install`)
	})
	return commitWith("../lefthook/.git/hooks")(s)
}}
