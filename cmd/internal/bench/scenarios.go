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

// scenarios come in an order in which none spoils a later one's repository.
func scenarios() []scenario {
	return slices.Concat(reads(), gitHub(), agentHooks(), writes(), gitHooks(), finishing(), mcpTools(), conditions(), bulkWork(), teamWork(), setUp())
}

func read(name string, run step, peers ...target) scenario {
	return scenario{name: name, run: run, targets: append([]target{timesG(6)}, peers...), flat: true, memory: everyday}
}

func write(name string, run step, peers ...target) scenario {
	return scenario{name: name, run: run, targets: append([]target{timesG(12)}, peers...), flat: true, memory: everyday}
}

func atUsualSize(targets ...target) []target {
	for i := range targets {
		targets[i].only = usualSize
	}
	return targets
}

// plain is a command with no target, named by its own words.
func plain(words string, before ...string) scenario {
	if len(before) > 0 {
		return scenario{name: words, run: after(before[0], flowt(words))}
	}
	return scenario{name: words, run: flowt(words)}
}

func reads() []scenario {
	list := backlog(50, "task list --plain")
	return []scenario{
		read("show", flowt("show TICKET"), backlog(50, "task view 500 --plain")),
		read("list --limit 50", flowt("list --limit 50"), list),
		read("next", flowt("next"), list),
		read("search", flowt("search WORD"), backlog(50, "search WORD --plain")),
		read("search, two words", flowt("search WORD 가나")),
		read("status", flowt("status"), list),
		read("brief", flowt("brief"), list),
		read("push-check, pushed", flowt("push-check"), list),
		{name: "why, a recent line", run: flowt("why work.txt:2"), flat: true},
		{name: "why, a file as old as the history", run: flowt("why FILE")},
		{name: "git blame of such a file", run: program("git blame --incremental -w -M FILE")},
		plain("log TICKET"), plain("guard FILE"), plain("digest --range main..work"),
		plain("inbox"), plain("route upload"), plain("config"), plain("version"), plain("docs workflow"), plain("completion bash"),
		{name: "runs list", run: withRuns(flowt("runs list --limit 20"))},
		{name: "runs latest", run: withRuns(flowt("runs latest"))},
		{name: "runs show", run: withRuns(flowt("runs show 1"))},
		{name: "runs summary", run: withRuns(flowt("runs summary --range 24h"))},
		{name: "runs prune", run: withRuns(flowt("runs prune --to 2001-01-01"))},
		{name: "run", run: withRuns(flowt("run WORD"))},
	}
}

func agentHooks() []scenario {
	event := func(name, fields string) step {
		return withRuns(reading(`{"session_id":"s","cwd":"HERE",`+fields+`}`, flowt("hook claude "+name)))
	}
	tool := func(name, input string) step { return event("pre-tool", `"tool_name":"`+name+`","tool_input":`+input) }
	edit := tool("Write", `{"file_path":"HERE/FILE"}`)
	return []scenario{
		read("agent hook: pre-tool, an edit", edit, node),
		read("agent hook: pre-tool, a build", tool("Bash", `{"command":"cd src && go test ./... | tail"}`), node),
		read("agent hook: pre-tool, a shell write", tool("Bash", `{"command":"sed -i s/a/b/ FILE"}`), node),
		read("agent hook: pre-tool, denied", tool("Write", `{"file_path":"HERE/docs/NUMBER.md"}`), node),
		read("agent hook: pre-tool, --no-verify", tool("Bash", `{"command":"git commit --no-verify -m WORD"}`), node),
		// Only git's index says that an ignored file is untracked, so this one grows with the number of files.
		{name: "agent hook: pre-tool, an ignored file", run: tool("Bash", `{"command":"make >NUMBER.log"}`), targets: atUsualSize(timesG(6), node)},
		read("agent hook: pre-tool, right after a write", after("git flowt comment TICKET WORD", edit)),
		{name: "agent hook: session-start", run: event("session-start", `"source":"startup"`)},
		{name: "agent hook: prompt", run: event("prompt", `"prompt":"WORD"`)},
		{name: "agent hook: stop", run: event("stop", `"stop_hook_active":false`)},
	}
}

// spare files a ticket for a scenario to use up, and backToWork makes the usual one active again.
const (
	spare      = `git flowt edit spare --key "" >/dev/null 2>&1 || true; git flowt new WORD --key spare --kind chore --boundary .`
	spent      = spare + "; git flowt close spare --as cancelled"
	backToWork = "git flowt start work"
	// fresh is a ticket with one commit, as most are.
	fresh = "git flowt close spare --as cancelled >/dev/null 2>&1 || true; " + spare + "; git flowt start spare; " + stage + "; git commit -qm WORD"
)

func writes() []scenario {
	const letGo = "git flowt release spare >/dev/null 2>&1 || true; "
	return []scenario{
		write("new", flowt("new WORD --body WORD"), backlog(30, "task create WORD --plain")),
		write("comment", flowt("comment TICKET WORD"), backlog(30, "task edit 500 --append-notes WORD")),
		write("edit", flowt("edit TICKET --title WORD"), backlog(30, "task edit 500 --title WORD")),
		write("close --as cancelled", after(spare, flowt("close spare --as cancelled")), backlog(30, "task edit 501 --status Done")),
		plain("start spare", letGo+spare),
		plain("release spare", letGo+spare+"; git flowt start spare"),
		plain("reopen spare", letGo+spent),
		plain("plan spare --plan WORD", letGo+spare),
		plain("approve spare", spare),
		plain("link spare HEAD", spare),
		plain("waive boundary --ticket spare --reason WORD", spare),
		plain("handoff spare --to backend --note WORD", spare),
		plain("archive spare", spent),
	}
}

func gitHooks() []scenario {
	unhooked := commitWith("/dev/null")
	return []scenario{
		{name: "added to git commit", run: given(backToWork, after(stage, program("git commit -qm WORD"))), less: unhooked, targets: []target{lefthook}},
		{name: "added to git commit --amend", run: after(stage, program("git commit -q --amend --no-edit")), less: unhooked},
		{name: "added by commit", run: after(stage, flowt("commit -qm WORD")), less: unhooked},
		{name: "git hook: pre-commit", run: after(stage, flowt("hook pre-commit")), less: program("git diff-index --cached HEAD"), flat: true},
		{name: "git hook: commit-msg", run: after("echo WORD >.git/MESSAGE", flowt("hook commit-msg .git/MESSAGE")), flat: true},
		{
			name: "git hook: post-commit", flat: true,
			run: after(stage+`; git -c core.hooksPath=/dev/null commit -qm "$(git log -1 --format=%B)"`, flowt("hook post-commit")),
		},
		{name: "git push, with its hook and tickets", run: after(stage+"; git commit -qm WORD", program("git push -qf"))},
	}
}

func finishing() []scenario {
	// The rule goes in a clone, where it slows no other scenario.
	const generator = `git clone -q . ../generated && cd ../generated && cp work.txt work.out
		printf '[[generated]]\npaths = ["work.out"]\nsources = ["work.txt"]\nrun = "cp work.txt work.out"\n' >>.flowt.toml
		git add -A && git commit -qm Generate`
	gitsShare := program("git status --porcelain")
	return []scenario{
		{name: "verify", run: given(fresh, flowt("verify spare"))},
		{name: "status with evidence, less git status", run: given(fresh+"; git flowt verify", flowt("status")), less: gitsShare},
		{name: "review", run: flowt("review spare --role backend --verdict pass --note WORD")},
		{name: "regen", run: flowt("regen -- true")},
		{name: "regen --check", run: given(generator, flowt("-C ../generated regen --check")), only: usualSize},
		{name: "close", run: after(fresh, flowt("close"))},
	}
}

func conditions() []scenario {
	long := func(next step) step {
		return func(s *site) timed {
			s.once("long", func() {
				comments := make([]string, 5000)
				for i := range comments {
					comments[i] = `{"author":"Bo","text":"` + s.words(8) + `"}`
				}
				s.write("../long.jsonl", `{"id":"long-1","title":"Long","status":"open","comments":[`+strings.Join(comments, ",")+"]}\n")
				s.shell("git flowt import --from beads ../long.jsonl")
			})
			return next(s)
		}
	}
	const fetched = "git flowt -C ../colleague comment TICKET WORD && git flowt -C ../colleague sync && git fetch -q"
	return []scenario{
		read("show, right after a write", after("git flowt comment TICKET WORD", flowt("show TICKET"))),
		read("search, right after a write", after("git flowt comment TICKET WORD", flowt("search WORD"))),
		{name: "show, with the index one fetch behind", run: given(colleague, after(fetched, flowt("show TICKET"))), flat: true},
		{name: "show, a ticket of 5,000 events", run: long(flowt("show long-1")), only: usualSize},
		{name: "comment, a ticket of 5,000 events", run: long(flowt("comment long-1 WORD")), only: usualSize},
		{name: "16 comments at once", run: script("for i in $(seq 16); do git-flowt comment TICKET $i & done; wait"), flat: true},
		write("comment, after git gc", given("git gc -q", flowt("comment TICKET WORD"))),
	}
}

const colleague = "git clone -q --no-checkout ../remote.git ../colleague && git flowt -C ../colleague sync"

func bulkWork() []scenario {
	const (
		empty   = "rm -rf ../empty && git init -q ../empty"
		stream  = empty + " && git flowt -C ../empty import --from beads ../tickets.jsonl && git -C ../empty fast-export refs/notes/flowt >../notes.stream"
		diverge = "git flowt -C ../colleague comment TICKET WORD && git flowt -C ../colleague sync && git flowt comment TICKET WORD"
		// The bare commands move as much, one new commit each way, through a ref of their own.
		bareDiverge = "git flowt sync && git push -qf --no-verify origin refs/notes/flowt:refs/notes/bare && " + diverge
		bareSync    = "git fetch -q --no-tags origin +refs/notes/flowt:refs/bare; git push -q --no-verify origin refs/notes/flowt:refs/notes/bare"
	)
	return []scenario{
		{
			name: "sync, one change on each side", run: given(colleague, after("git flowt sync && "+diverge, flowt("sync"))),
			targets: []target{{name: "fetch and push", limit: 1.5, run: after(bareDiverge, script(bareSync))}},
		},
		{
			name: "audit, up to 1,000 commits", run: lastCommits("git-flowt audit %s || test $? = 1"),
			targets: []target{{name: "git log --raw", limit: 4, run: lastCommits("git log --raw %s || false")}},
		},
		{
			name: "import", run: after(empty, flowt("-C ../empty import --from beads ../tickets.jsonl")), memory: bulk, linear: true,
			targets: []target{{name: "git fast-import", limit: 4, run: given(stream, after(empty, script("git -C ../empty fast-import --quiet <../notes.stream")))}},
		},
		{
			name: "show, with no index", run: after("rm .git/flowt/index-*", flowt("show TICKET")), memory: bulk, linear: true,
			targets: []target{{name: "git's bulk read", limit: 5, run: script("git ls-tree -r --object-only refs/notes/flowt | git cat-file --batch")}},
		},
		{name: "search, the first with a new index", run: after("rm .git/flowt/index-*; git flowt show TICKET", flowt("search WORD")), memory: bulk, linear: true},
		{name: "list --all --json", run: flowt("list --all --json"), memory: bulk, linear: true},
		{name: "export", run: flowt("export"), memory: bulk, linear: true},
		{name: "board", run: flowt("board"), memory: bulk, linear: true},
		{name: "board --html", run: flowt("board --html ../board.html"), memory: bulk, linear: true},
	}
}

// lastCommits runs a line of shell on the range of the last 1,000 commits.
func lastCommits(layout string) step {
	return func(s *site) timed {
		return script(fmt.Sprintf(layout, fmt.Sprintf("main~%d..main", min(1000, s.size-1))))(s)
	}
}

func teamWork() []scenario {
	const (
		module = `mkdir -p ../large/bundles && printf 'name = "large"\nversion = "1.0.0"\n' >../large/module.toml
			{ printf '[[stage]]\nname = "all"\n[[stage.activity]]\nid = "a0"\n'; for i in $(seq 999); do
				printf '[[stage.activity]]\nid = "a%d"\ntitle = "Step %d"\nneeds = ["a%d"]\n' $i $i $((i / 2))
			done; } >../large/bundles/large.toml
			git flowt module add ../large && git flowt bundle apply feature-delivery --code shown`
		fifty = `head -100 ../tickets.jsonl >../few.jsonl
			for i in $(seq 50); do
				git init -q ../many/r$i && git -C ../many/r$i commit -q --allow-empty -m Begin
				git flowt -C ../many/r$i import --from beads ../../few.jsonl
			done
			git flowt workspace scan ../many --apply`
	)
	all := []scenario{
		{name: "bundle apply, 1,000 activities", run: given(module, flowt("bundle apply large --code NUMBER")), targets: []target{timesG(100)}},
		{name: "bundle list", run: given(module, flowt("bundle list"))},
		plain("bundle plan feature-delivery"), plain("bundle status shown"), plain("module list"),
		plain("module remove large", "git flowt module add ../large"),
		plain("module add ../large", "git flowt module remove large >/dev/null 2>&1 || true"),
		{name: "next --all-workspaces, 50 repositories", run: given(fifty, flowt("next --all-workspaces")), targets: []target{timesG(100)}},
		plain("workspace list"), plain("workspace scan ../many"), plain("workspace setup"),
		plain("workspace remove r1", "git flowt workspace add ../many/r1"),
		plain("workspace add ../many/r1", "git flowt workspace remove r1 >/dev/null 2>&1 || true"),
	}
	for i := range all {
		all[i].only = usualSize
	}
	return all
}

func setUp() []scenario {
	const installed = "git flowt init --agent claude"
	all := []scenario{
		plain("uninstall", installed), plain("init --agent claude", "git flowt uninstall"), plain("doctor"),
		plain("adapter status"), plain("adapter env claude A=1"), plain("adapter remove claude", installed),
		plain("adapter install claude", "git flowt adapter remove claude"), plain("drift check"), plain("drift sync"),
		plain("skill list"), plain("skill remove grill", "git flowt skill add grill"), plain("skill add grill"), plain("skill expose"),
	}
	for i := range all {
		all[i].only = usualSize
	}
	return all
}
