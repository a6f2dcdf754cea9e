package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/git-flowt/git-flowt/testrepo"
)

func TestMemory(t *testing.T) { runScripts(t, "memory") }

// beadsOf makes n issues, of which each odd one waits for the one before it.
func beadsOf(n int) string {
	var lines strings.Builder
	for i := range n {
		var links string
		if i%2 == 1 {
			links = fmt.Sprintf(`,"dependencies":[{"depends_on_id":"bd-%d","type":"blocks"}]`, i-1)
		}
		fmt.Fprintf(&lines, `{"id":"bd-%d","title":"Issue %d","description":"common words","created_at":"2026-01-01T00:00:00Z"%s}`+"\n", i, i, links)
	}
	return lines.String()
}

func TestExportIsLossless(t *testing.T) {
	c := newClones(t)
	a := c.join("a")
	same(t, "an empty export", strings.TrimSpace(a.Flowt("export")), "")
	same(t, "an empty export as JSON", strings.TrimSpace(a.Flowt("export", "--json")), "[]")

	a.Feed(beadsOf(4)).Flowt("import", "--from=beads", "-")
	id := testrepo.JSON[shown](a, "start", "<한글> \u2028 & \u009b", "--kind=chore", "--boundary=.").ID
	commit := a.Commit("Work", testrepo.Files{"src/a.txt": "changed"})
	a.Flowt("close")
	a.Flowt("archive", id)
	odd := `{"v":9, "op":"future"}` + "\nnot JSON \xff\n"
	a.Feed(odd+a.Git("notes", "--ref=flowt", "show", id)+"\n").Git("notes", "--ref=flowt", "add", "--force", "--file=-", id)
	exported := a.Flowt("export")
	same(t, "tickets in the JSON document", gjson.Get(a.Flowt("export", "--json"), "#").Int(), 5)

	for _, format := range []string{"sha1", "sha256"} {
		b := c.Init(format, "--object-format="+format)
		mentions(t, b.Feed(exported).Flowt("import", "--from=flowt"), "Imported 5 new tickets", 1)
		same(t, "the export from "+format, b.Flowt("export"), exported)
		same(t, "commits", show(b, id).Commits, show(a, id).Commits)
		same(t, "unreadable lines", len(show(b, id).Skipped), 2)

		tip := b.Git("rev-parse", "refs/notes/flowt")
		b.Feed(exported+"\n"+exported).Flowt("import", "--from=flowt", "-")
		same(t, "the notes after importing again", b.Git("rev-parse", "refs/notes/flowt"), tip)
		b.Git("fsck", "--strict")
	}
	b := c.At("sha1")
	mentions(t, b.Git("ls-tree", "-r", "refs/notes/flowt"), commit[4:], 1)
	b.Git("gc", "--quiet", "--prune=now")
	mentions(t, b.Git("notes", "--ref=flowt", "show", id), "not JSON", 1)

	// A later export adds only what is new.
	a.Flowt("comment", id, "Later")
	mentions(t, b.Feed(a.Flowt("export")).Flowt("import", "--from=flowt"), "1 updated, 4 unchanged", 1)
	same(t, "comments", comments(b, id), []string{"Later"})

	// Nor does an export that was reformatted or edited make a second copy.
	b.Feed(strings.NewReplacer(`"v":1,`, `"v": 1, `, "한글", "edited").Replace(exported)).Flowt("import", "--from=flowt")
	same(t, "tickets", len(listAll(b)), 5)
}

func TestClonesThatImportOneFileAgree(t *testing.T) {
	c := newClones(t)
	a, b := c.join("a"), c.join("b")
	issues := beadsOf(6) + `{"id":"undated","title":"No dates","status":"closed","comments":[{"text":"Hello"}]}`
	a.Feed(issues).Flowt("import", "--from=beads", "-")
	saved := "\uFEFF" + strings.ReplaceAll(issues, "\n", "\r\n\r\n")
	b.With("TZ=Asia/Seoul").Feed(saved).Flowt("import", "--from=beads", "-")
	before := a.Flowt("export")
	for _, repo := range []*testrepo.Repo{a, b, a} {
		repo.Flowt("sync")
	}
	same(t, "tickets", len(listAll(a)), 7)
	same(t, "a's export", a.Flowt("export"), before)
	same(t, "b's export", b.Flowt("export"), before)
}

// versionsOfABead differ in every way, also by a field that goes back to its default.
var versionsOfABead = []string{
	`{"id":"bd-1","title":"First","description":"Old","priority":0,"labels":["old"],"status":"closed","close_reason":"Early","created_at":"2026-01-01","updated_at":"2026-01-02"}`,
	`{"id":"bd-1","title":"Second","issue_type":"bug","labels":["new"],"created_at":"2026-01-01","updated_at":"2026-01-03"}`,
	`{"id":"bd-1","title":"Third","description":"Old","priority":0,"labels":["old","last"],"status":"closed","close_reason":"Early","created_at":"2026-01-01","updated_at":"2026-01-04"}`,
}

const (
	secondBead = `["Second","","bug",2,["new"],"open"]`
	thirdBead  = `["Third","Old","feature",0,["old","last"],"closed"]`
)

func importBead(repo *testrepo.Repo, versions ...int) (report string) {
	for _, version := range versions {
		report = repo.Feed(versionsOfABead[version-1]).Flowt("import", "--from=beads", "-")
	}
	return report
}

func theBead(repo *testrepo.Repo) string {
	return gjson.Get(repo.Flowt("show", "bd-1", "--json"), "[title,body,kind,priority,labels,phase]").Raw
}

func syncAll(repos ...*testrepo.Repo) {
	for _, repo := range repos {
		repo.Flowt("sync")
	}
}

func TestClonesThatImportOtherVersionsShowTheLater(t *testing.T) {
	for name, test := range map[string]struct {
		a, b []int
		want string
	}{
		"the older is published first": {[]int{1}, []int{2}, secondBead},
		"the later is published first": {[]int{2}, []int{1}, secondBead},
		"the older took more steps":    {[]int{1, 2}, []int{3}, thirdBead},
		"both began with one version":  {[]int{1, 3}, []int{1, 2}, thirdBead},
	} {
		t.Run(name, func(t *testing.T) {
			c := newClones(t)
			a, b, moved := c.join("a"), c.join("b"), c.Init("moved")
			importBead(a, test.a...)
			importBead(b, test.b...)
			for _, from := range []*testrepo.Repo{a, b} {
				moved.Feed(from.Flowt("export")).Flowt("import", "--from=flowt")
			}
			syncAll(a, b, a)
			for _, repo := range []*testrepo.Repo{a, b, moved} {
				same(t, "the ticket", theBead(repo), test.want)
				for _, version := range slices.Concat(test.a, test.b) {
					mentions(t, importBead(repo, version), "0 updated, 1 unchanged", 1)
				}
			}
			same(t, "b's export", b.Flowt("export"), a.Flowt("export"))
			importBead(a, 3)
			same(t, "the ticket after the last version", theBead(a), thirdBead)
		})
	}
}

func TestAnImportCanBuildOnOneThatLost(t *testing.T) {
	clones := newClones(t)
	a, b, c := clones.join("a"), clones.join("b"), clones.join("c")
	importBead(a, 1)
	importBead(b, 2)
	syncAll(a, c, b)
	importBead(c, 3)
	syncAll(c, a, b)
	same(t, "the tickets", []string{theBead(a), theBead(b), theBead(c)}, []string{thirdBead, thirdBead, thirdBead})
}

func TestEditsOutlastAnImportInAnotherClone(t *testing.T) {
	for name, theirs := range map[string][]int{"from nothing": {2}, "from the same version": {1, 2}} {
		t.Run(name, func(t *testing.T) {
			c := newClones(t)
			a, b := c.join("a"), c.join("b")
			importBead(a, 1)
			a.Flowt("edit", "bd-1", "--title=Mine", "--label=mine")
			a.Flowt("comment", "bd-1", "Seen")
			importBead(b, theirs...)
			b.Feed(strings.NewReplacer("Second", "Renamed", "01-03", "01-05").Replace(versionsOfABead[1])).Flowt("import", "--from=beads", "-")
			syncAll(a, b, a)
			for _, repo := range []*testrepo.Repo{a, b} {
				same(t, "the ticket", theBead(repo), `["Mine","","bug",2,["new","mine"],"open"]`)
				same(t, "comments", comments(repo, "bd-1"), []string{"Seen"})
				mentions(t, repo.Flowt("log", "bd-1"), "Renamed → Mine", 1)
			}
		})
	}
}

func TestManyTickets(t *testing.T) {
	const n = 2500 // more than any one step takes
	a := newClones(t).join("a")
	a.Write(testrepo.Files{"few.jsonl": beadsOf(2), "many.jsonl": beadsOf(n)})
	commands := [][]string{{"export"}, {"search", "common"}, {"board"}, {"why", "src/a.txt"}}
	calls := func(input string) []int {
		counts := []int{len(gitCalls(a, "flowt", "import", "--from=beads", input))}
		a.Flowt("list", "--limit=1") // the first read looks through the default branch
		for _, command := range commands {
			counts = append(counts, len(gitCalls(a, append([]string{"flowt"}, command...)...)))
		}
		return counts
	}
	few := calls("few.jsonl")
	same(t, "git processes", calls("many.jsonl"), few)

	same(t, "matches by default", len(testrepo.JSON[[]shown](a, "search", "common")), 20)
	same(t, "all matches", len(testrepo.JSON[[]shown](a, "search", "common", "--all")), n)
	same(t, "matches within a limit", len(testrepo.JSON[[]shown](a, "search", "common", "--limit=900")), 900)
	same(t, "the best match", testrepo.JSON[[]shown](a, "search", "issue", "77")[0].Title, "Issue 77")
	listed := a.Flowt("list", "--json")
	a.Run("rm", "-r", ".git/flowt")
	same(t, "the list from a rebuilt index", a.Flowt("list", "--json") == listed, true)
	a.Git("fsck", "--strict")
}

func TestSearchInReadOnlyRepository(t *testing.T) {
	c := newClones(t)
	a := c.join("a")
	file(a, "Old zebra")
	a.Flowt("search", "zebra")
	file(a, "New zebra")
	a.Git("config", "--global", "safe.directory", "*")
	t.Cleanup(func() { a.Run("chmod", "-R", "u+w", ".git") })
	command := []string{"env", "git-flowt", "search", "zebra"}
	if os.Geteuid() == 0 {
		a.Run("chmod", "a+rwx", filepath.Dir(c.Dir), c.Dir)
		command = append([]string{"setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"}, command...)
	}
	for _, prepare := range []string{"true", "chmod -R u+w .git && rm -r .git/flowt"} {
		a.Run("sh", "-c", prepare+" && chmod -R a-w .git")
		before := a.Run("ls", "-lRA", "--full-time", ".git")
		mentions(t, a.Run(command[0], command[1:]...), "zebra", 2)
		same(t, "the git directory", a.Run("ls", "-lRA", "--full-time", ".git"), before)
	}
}

func TestImportFromRealBacklog(t *testing.T) {
	program, err := exec.LookPath(filepath.Join(os.Getenv("FLOWT_TEST_NODE_MODULES"), ".bin", "backlog"))
	if err != nil {
		t.Skip("FLOWT_TEST_NODE_MODULES names no node_modules with backlog.md")
	}
	t.Parallel()
	repo := testrepo.New(t).Init("repo")
	for _, args := range [][]string{
		{"init", "demo", "--defaults", "--integration-mode=none"},
		{"task", "create", "Retry: uploads", "-d", "Why\n\n## Implementation Plan\nis only text here", "--ac=Thrice, at most", "--ac=Logs",
			"-l", "net,api", "--priority=high", "-a", "@ann", "--plan=Wrap it", "--notes=Some notes", "--dod=Reviewed", "--ref=docs/up.md"},
		{"task", "edit", "1", "--check-ac=1", "--comment=Two\nlines", "--comment-author=bob"},
		{"task", "create", "Finished", "-s", "Done", "--final-summary=All is well"},
		{"task", "create", "결제 화면", "-p", "1", "--dep=2", "-s", "In Progress"},
		{"task", "complete", "2"},
		{"task", "create", "Given up"},
		{"task", "archive", "3"},
		{"task", "create", "Same id"},
		{"task", "create", "Idea", "--draft"},
		{"doc", "create", "Guide"},
	} {
		repo.Run(program, args...)
	}
	report := repo.Flowt("import", "--from=backlog")
	mustSay(t, report, "Imported 6 new tickets", "Guide.md", `"assignee"`, `"references"`, `"In Progress"`, `"Draft"`, "has a suffix")

	get := func(name, path string) string { return gjson.Get(repo.Flowt("show", name, "--json"), path).Raw }
	same(t, "the first task", get("TASK-1", "[title,priority,labels,plan,criteria,comments.0.by,comments.0.text]"),
		`["Retry: uploads",1,["net","api"],"Wrap it",[{"text":"Thrice, at most","met":true},{"text":"Logs","met":false}],"bob","Two\nlines"]`)
	mustSay(t, get("TASK-1", "body"), "is only text here", "Some notes", "Reviewed")
	mustSay(t, repo.Flowt("log", "TASK-1"), "assignee: @ann", "docs/up.md")
	same(t, "links", get("TASK-1.1", "[parent,blocked_by.0]"), "["+get("TASK-1", "id")+","+get("TASK-2", "id")+"]")
	same(t, "the completed task", get("TASK-2", "[phase,reason]"), `["closed","All is well"]`)
	same(t, "the holder of the reused id", get("TASK-3", "title"), `"Same id"`)
	same(t, "the archived task", gjson.Get(repo.Flowt("list", "--phase=archived", "--json"), "#.title").Raw, `["Given up"]`)

	// The same files, as Windows saves them, are the same tasks.
	tasks, _ := filepath.Glob(filepath.Join(repo.Dir, "backlog", "*", "*.md"))
	for _, path := range tasks {
		name, _ := filepath.Rel(repo.Dir, path)
		repo.Write(testrepo.Files{name: "\uFEFF" + strings.ReplaceAll(repo.Read(name), "\n", "\r\n")})
	}
	mentions(t, repo.Flowt("import", "--from=backlog", "backlog"), "0 updated, 6 unchanged", 1)
}

func TestImportFromGitHub(t *testing.T) {
	t.Parallel()
	gh := testrepo.NewGitHub(t)
	day := func(n int) time.Time { return time.Date(2026, 1, n, 0, 0, 0, 0, time.UTC) }
	gh.Host("acme/app").Issues = []testrepo.Issue{
		{Number: 1, Title: "Crash", Author: "ann", Labels: []string{"bug"}, Reason: "NOT_PLANNED", CreatedAt: day(1), UpdatedAt: day(3), ClosedAt: day(3)},
		{Number: 2, Title: "Epic", Body: "Line\r\nends", CreatedAt: day(1), UpdatedAt: day(1)},
		{
			Number: 4, Title: "Step", Parent: 2, BlockedBy: []int{1}, CreatedAt: day(2), UpdatedAt: day(4),
			Comments: []testrepo.Comment{{Author: "bob", Body: "Seen", At: day(4)}},
		},
	}
	repo := testrepo.New(t).Init("repo").With(gh.Env...).With("GH_REPO=acme/app")
	mentions(t, repo.Flowt("import", "--from=github"), "Imported 3 new tickets", 1)
	get := func(name, path string) string { return gjson.Get(repo.Flowt("show", name, "--json"), path).Raw }
	same(t, "the closed issue", get("GH-1", "[kind,resolution,closed_at]"), `["bug","wontfix","2026-01-03T00:00:00Z"]`)
	same(t, "the body", get("GH-2", "body"), `"Line\nends"`)
	same(t, "the child", get("GH-4", "[parent,blocked_by.0,comments.0.by]"), "["+get("GH-2", "id")+","+get("GH-1", "id")+`,"bob"]`)
	mentions(t, repo.Flowt("import", "--from=github", "acme/app"), "3 unchanged", 1)
	same(t, "exit code for an unknown repository", repo.TryFlowt("import", "--from=github", "acme/none").Code, 2)
}
