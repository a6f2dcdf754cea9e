//go:build unix

package main

import (
	"fmt"
	"slices"
	"strings"
)

// Limits on peak memory, in MB.
const (
	everyday = 30
	bulk     = 300
)

func scenarios() []scenario {
	return slices.Concat(reads(), writes(), gitHooks(), conditions(), bulkWork())
}

func read(name string, run step, peers ...target) scenario {
	return scenario{name: name, run: run, targets: append([]target{timesG(6)}, peers...), flat: true, memory: everyday}
}

func write(name string, run step, peers ...target) scenario {
	return scenario{name: name, run: run, targets: append([]target{timesG(12)}, peers...), flat: true, memory: everyday}
}

func reads() []scenario {
	return []scenario{
		read("show", flowt("show TICKET"), backlog(50, "task view 500 --plain")),
		read("list --limit 50", flowt("list --limit 50"), backlog(50, "task list --plain")),
		read("next", flowt("next")),
		read("status", flowt("status")),
		{name: "log", run: flowt("log TICKET"), flat: true},
		{name: "config", run: flowt("config"), flat: true},
		{name: "version", run: flowt("version")},
		{name: "guard PATH", run: flowt("guard FILE"), flat: true},
	}
}

// spare files a ticket for a scenario to use up.
const spare = `git flowt edit spare --key "" >/dev/null 2>&1 || true; git flowt new WORD --key spare --kind chore --boundary .`

func writes() []scenario {
	const back = "; git flowt start work"
	return []scenario{
		write("new", flowt("new WORD --body WORD"), backlog(30, "task create WORD --plain")),
		write("comment", flowt("comment TICKET WORD"), backlog(30, "task edit 500 --append-notes WORD")),
		write("edit", flowt("edit TICKET --title WORD"), backlog(30, "task edit 500 --title WORD")),
		write("close --as cancelled", after(spare, flowt("close spare --as cancelled")), backlog(30, "task edit 501 --status Done")),
		{name: "start", run: after(spare, flowt("start spare")), flat: true},
		{name: "release", run: after(spare+"; git flowt start spare"+back, flowt("release spare")), flat: true},
		{name: "plan", run: after(spare, flowt("plan spare --plan WORD")), flat: true},
		{name: "approve", run: after(spare, flowt("approve spare")), flat: true},
		{name: "link", run: after(spare, flowt("link spare HEAD")), flat: true},
		{name: "waive", run: after(spare, flowt("waive boundary FILE --ticket spare --reason WORD")), flat: true},
	}
}

func gitHooks() []scenario {
	const active = "git flowt start work"
	return []scenario{
		{
			name: "added to git commit", run: given(active, after(stage, program("git commit -qm WORD"))), less: commitWith("/dev/null"),
			targets: []target{lefthook}, flat: true,
		},
		{name: "git hook: pre-commit", run: given(active, after(stage, flowt("hook pre-commit")))},
		{name: "git hook: commit-msg", run: after("echo WORD >.git/MESSAGE", flowt("hook commit-msg .git/MESSAGE")), flat: true},
		{name: "git hook: post-commit", run: after(stage+`; git -c core.hooksPath=/dev/null commit -qm "$(git log -1 --format=%B)"`, flowt("hook post-commit")), flat: true},
		{name: "added to git commit --amend", run: after(stage, program("git commit -q --amend --no-edit")), less: commitWith("/dev/null")},
		{name: "added by git flowt commit", run: after(stage, flowt("commit -qm WORD")), less: commitWith("/dev/null")},
		{name: "git push, with tickets", run: after(stage+"; git commit -qm WORD", program("git push -q"))},
	}
}

func conditions() []scenario {
	var comments strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&comments, `,{"author":"Bo","text":"Comment %d"}`, i)
	}
	long := func(next step) step {
		return func(s *site) timed {
			s.once("long", func() {
				s.write("../long.jsonl", `{"id":"long-1","title":"Long","status":"open","comments":[`+comments.String()[1:]+"]}\n")
				s.shell("git flowt import --from beads ../long.jsonl")
			})
			return next(s)
		}
	}
	const foreignWrite = `cp .git/flowt/index-*.db .git && git flowt comment TICKET WORD && mv .git/index-*.db .git/flowt`
	return []scenario{
		read("show, right after a write", after("git flowt comment TICKET WORD", flowt("show TICKET"))),
		{name: "show, index one write behind", run: after(foreignWrite, flowt("show TICKET"))},
		{name: "show, a ticket of 5,000 events", run: long(flowt("show long-1")), only: usualSize},
		{name: "comment, a ticket of 5,000 events", run: long(flowt("comment long-1 WORD")), only: usualSize},
		{name: "16 comments at once", run: script("for i in $(seq 16); do git-flowt comment TICKET $i & done; wait"), flat: true},
		write("comment, all objects packed", given("git gc -q", flowt("comment TICKET WORD"))),
	}
}

func bulkWork() []scenario {
	const (
		empty   = "rm -rf ../empty && git init -q ../empty"
		stream  = empty + " && git flowt -C ../empty import --from beads ../tickets.jsonl && git -C ../empty fast-export refs/notes/flowt >../notes.stream"
		colleag = "git clone -q --no-checkout ../remote.git ../colleague && git flowt -C ../colleague sync"
		diverge = "git flowt -C ../colleague comment TICKET WORD && git flowt -C ../colleague sync && git flowt comment TICKET WORD"
		// The bare commands move as much: one new commit each way, on a ref of their own.
		bareDiverge = diverge + " && git push -qf --no-verify origin refs/flowt/remotes/origin/flowt:refs/notes/bare"
	)
	return []scenario{
		{
			name: "import", run: after(empty, flowt("-C ../empty import --from beads ../tickets.jsonl")), memory: bulk,
			targets: []target{{name: "git fast-import", limit: 4, run: given(stream, after(empty, script("git -C ../empty fast-import --quiet <../notes.stream")))}},
		},
		{
			name: "rebuilding the index", run: after("rm .git/flowt/index-*", flowt("show TICKET")), memory: bulk,
			targets: []target{{name: "git's bulk read", limit: 5, run: script("git ls-tree -r --object-only refs/notes/flowt | git cat-file --batch")}},
		},
		{
			name: "sync, one change on each side", run: given(colleag, after(diverge, flowt("sync"))), flat: true, memory: everyday,
			targets: []target{{name: "fetch and push", limit: 1.5, run: given(colleag, after(bareDiverge, script(
				"git fetch -q --no-tags origin +refs/notes/flowt:refs/bare; git push -q --no-verify origin refs/notes/flowt:refs/notes/bare")))}},
		},
		{name: "list --all --json", run: flowt("list --all --json"), memory: bulk},
		{name: "export", run: flowt("export"), memory: bulk},
		{
			name: "audit of up to 1,000 commits", run: lastCommits(func(span string) step { return script("git-flowt audit " + span + " || test $? = 1") }),
			targets: []target{{name: "git log --raw", limit: 4, run: lastCommits(func(span string) step { return script("git log --raw " + span + " || false") })}},
		},
	}
}

func lastCommits(of func(span string) step) step {
	return func(s *site) timed { return of(fmt.Sprintf("main~%d..main", min(1000, s.size-1)))(s) }
}
