package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/git-flowt/git-flowt/testrepo"
)

// mcpClient talks to `git flowt mcp`, whose environment names no agent.
type mcpClient struct {
	*sdk.ClientSession
	t *testing.T
}

func dialMCP(t *testing.T, repo *testrepo.Repo) mcpClient {
	t.Helper()
	transport := &sdk.CommandTransport{Command: repo.Command(t.Context(), "git", "flowt", "mcp")}
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return mcpClient{session, t}
}

// call expects the error code, or success for "". It returns the document and the texts after it.
func (c mcpClient) call(code, tool, arguments string) (document gjson.Result, aside string) {
	c.t.Helper()
	result, err := c.CallTool(c.t.Context(), &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
	if err != nil {
		c.t.Errorf("%s %s: %v", tool, arguments, err)
		return document, ""
	}
	document = gjson.Parse(result.Content[0].(*sdk.TextContent).Text)
	for _, content := range result.Content[1:] {
		aside += content.(*sdk.TextContent).Text + "\n"
	}
	if document.Get("error.code").Str != code || result.IsError != (code != "") {
		c.t.Errorf("%s %s: want error %q, got %s\n%s", tool, arguments, code, document.Raw, aside)
	}
	return document, aside
}

func (c mcpClient) ok(tool, arguments string) gjson.Result {
	c.t.Helper()
	document, _ := c.call("", tool, arguments)
	return document
}

// mcpProject has a check that reads its input and writes on both its outputs.
func mcpProject(t *testing.T) (*testrepo.World, *testrepo.Repo) {
	t.Helper()
	t.Parallel()
	world := testrepo.New(t)
	repo := world.Clone(world.Remote("remote.git", testrepo.Files{
		".flowt.toml": "[[check]]\nname = \"test\"\nrun = \"cat; echo noise; echo no luck >&2; grep -q retry src/a.txt\"\n",
		"src/a.txt":   "a\n", "far/b.txt": "b\n",
	}), "repo")
	repo.Flowt("init")
	return world, repo
}

func TestMCPTakesATicketFromStartToArchive(t *testing.T) {
	_, repo := mcpProject(t)
	c := dialMCP(t, repo)
	c.call("ticket", "guard", `{"paths":["src/a.txt"]}`)
	id := c.ok("ticket", `{"command":"start","title":"Retry <uploads>","boundary":["src"],"criteria":["It retries"]}`).Get("id").Str
	c.call("phase", "guard", `{"paths":["src/a.txt"]}`)
	same(t, "phase", c.ok("ticket", `{"command":"plan","contract":"Same API","plan":"Back off"}`).Get("phase").Str, "execute")
	c.ok("guard", `{"paths":["src/a.txt"]}`)

	repo.Write(testrepo.Files{"src/new [1].txt": "n\n", "far/stray.txt": "s\n", "far/b.txt": "changed\n"})
	before := repo.Git("status", "--porcelain")
	refusal, _ := c.call("boundary", "commit", `{"message":"Too much","paths":["."]}`)
	same(t, "findings", refusal.Get("findings.#").Int(), 2)
	same(t, "the index after a refusal", repo.Git("status", "--porcelain"), before)
	repo.Git("restore", "far")

	c.ok("commit", `{"message":"--no-verify","paths":["src/new [1].txt"]}`)
	_, output := c.call("check", "finish", `{"command":"verify"}`)
	mentions(t, output, "\nno luck\n", 1)
	repo.Write(testrepo.Files{"src/a.txt": "retry\n"})
	same(t, "commit", c.ok("commit", `{"message":"Retry","paths":["src"]}`).Get("commit").Str, repo.Git("rev-parse", "HEAD"))
	mentions(t, repo.Git("log", "--format=%B"), "Flowt-Ticket: "+id, 2)

	c.ok("ticket", `{"command":"comment","body":"Nearly there"}`)
	c.ok("team", `{"command":"handoff","to":"qa","as":"review","note":"Look"}`)
	for _, command := range []string{"status", "next", "list", "show", "log", "inbox"} {
		same(t, command, c.ok("read", `{"command":"`+command+`"}`).Get("@ugly").Raw, gjson.Get(repo.Flowt(command, "--json"), "@ugly").Raw)
	}
	c.ok("team", `{"command":"review","role":"qa","verdict":"pass"}`)
	c.call("criteria", "finish", `{"command":"close"}`)
	same(t, "phase", c.ok("finish", `{"command":"close","met":["all"]}`).Get("phase").Str, "closed")
	same(t, "phase", c.ok("ticket", `{"command":"archive"}`).Get("0.phase").Str, "archived")
	same(t, "found", c.ok("search", `{"words":"uploads"}`).Get("0.id").Str, id)
	same(t, "why", c.ok("why", `{"path":"src/a.txt:1"}`).Raw, repo.Flowt("why", "src/a.txt:1", "--json"))
	same(t, "commits", c.ok("ticket", `{"command":"reopen"}`).Get("commits.#").Int(), 2)
	same(t, "phase", c.ok("ticket", `{"command":"release"}`).Get("phase").Str, "open")
}

func TestMCPActsAsAnAgent(t *testing.T) {
	_, repo := mcpProject(t)
	c := dialMCP(t, repo)
	c.ok("ticket", `{"command":"start","title":"Hang","kind":"bug","boundary":["."],"contract":"c","plan":"p","analysis":"a"}`)
	same(t, "after changing the kind", c.ok("ticket", `{"command":"edit","kind":"feature"}`).Get("phase").Str, "plan")
	c.call("usage", "ticket", `{"command":"approve"}`)
	c.call("usage", "ticket", `{"command":"waive"}`)
	c.call("usage", "ticket", `{"command":"edit","approved":true}`)

	repo.Flowt("approve")
	same(t, "after a person's approval", c.ok("read", `{"command":"show"}`).Get("phase").Str, "execute")
	repo.Write(testrepo.Files{".flowt.toml": "require_ticket = false\n"})
	c.call("policy", "commit", `{"message":"Loosen","paths":[".flowt.toml"]}`)
}

func TestMCPRefusesBadCalls(t *testing.T) {
	world, repo := mcpProject(t)
	world.Init("other")
	c := dialMCP(t, repo)
	for _, bad := range []struct{ code, tool, arguments, says string }{
		{"usage", "read", `{}`, "use one of: status"},
		{"usage", "read", `{"command":"status","id":"abcd"}`, `takes no argument \"id\"`},
		{"usage", "read", `{"command":"list","limit":"ten"}`, "limit has the wrong type"},
		{"usage", "read", `{"command":"list","limit":-1}`, "negative"},
		{"usage", "read", `{"command":"list","dir":"../other"}`, "worktree of this repository"},
		{"usage", "read", `{"command":"list","dir":"absent"}`, "worktree of this repository"},
		{"usage", "finish", `{"command":"verify","run":"true"}`, "takes no argument"},
		{"usage", "ticket", `{"command":"new"}`, "title"},
		{"usage", "search", `{}`, "nothing to search for"},
		{"usage", "why", `{}`, "file"},
		{"usage", "commit", `{"paths":["src"]}`, "message"},
		{"not-found", "ticket", `{"command":"start","id":"no such ticket"}`, "no ticket is named"},
	} {
		if document, _ := c.call(bad.code, bad.tool, bad.arguments); !strings.Contains(document.Raw, bad.says) {
			t.Errorf("%s: %s does not say %q", bad.arguments, document.Raw, bad.says)
		}
	}
	same(t, "tickets", c.ok("read", `{"command":"list","all":true,"id":null}`).Raw, "[]")
	dialMCP(t, world.At("home")).call("no-repository", "read", `{"command":"status"}`)
}

func TestMCPServesWorktreesAndParallelCalls(t *testing.T) {
	_, repo := mcpProject(t)
	id := testrepo.JSON[shown](repo, "start", "Elsewhere", "--worktree", "../side").ID
	c := dialMCP(t, repo)
	var calls sync.WaitGroup
	for range 5 {
		calls.Go(func() { c.ok("ticket", `{"command":"comment","body":"Hello","dir":"../side"}`) })
		calls.Go(func() { c.ok("read", `{"command":"list"}`) })
	}
	calls.Wait()
	same(t, "comments", len(comments(repo, id)), 5)

	repo.Git("switch", "--create", "typo")
	repo.Write(testrepo.Files{"src/a.txt": "retry\n"})
	same(t, "the chore", c.ok("commit", `{"message":"Typo","paths":["a.txt"],"dir":"src","chore":true}`).Get("tickets.0.phase").Str, "closed")
}

func TestMCPRegeneratesAndRoutes(t *testing.T) {
	_, repo := mcpProject(t)
	repo.Write(testrepo.Files{".flowt.toml": `
[[generated]]
paths = ["src/out.txt"]
sources = ["src/a.txt"]
run = "echo noise; cp src/a.txt src/out.txt"

[[role]]
name = "backend"
paths = ["src/"]
`})
	c := dialMCP(t, repo)
	same(t, "regenerated", c.ok("finish", `{"command":"regen"}`).Get("files").Raw, `["src/out.txt"]`)
	c.call("usage", "finish", `{"command":"regen","run":"true"}`)
	same(t, "role", c.ok("read", `{"command":"route","text":"Fix src/a.txt"}`).Get("0.role").Str, "backend")
}

func TestMCPDigestIsTheCommands(t *testing.T) {
	h, _ := aheadOfPull(t)
	c := dialMCP(t, h.dev)
	same(t, "the pull request", c.ok("digest", `{}`).Raw, h.dev.Flowt("digest", "7", "--json"))
	same(t, "a range", c.ok("digest", `{"range":"main..HEAD"}`).Raw, h.dev.Flowt("digest", "--range", "main..HEAD", "--json"))
	c.call("usage", "digest", `{"pr":7,"range":"main..HEAD"}`)
}

func TestMCPToolListIsSmall(t *testing.T) {
	_, repo := mcpProject(t)
	list, err := dialMCP(t, repo).ListTools(t.Context(), nil)
	encoded, _ := json.Marshal(list)
	t.Logf("the list has %d bytes", len(encoded))
	if err != nil || len(list.Tools) == 0 || len(encoded) >= 4000 {
		t.Errorf("%v: %s", err, encoded)
	}
}

func TestMCPWithTheTypeScriptClient(t *testing.T) {
	modules := os.Getenv("FLOWT_TEST_NODE_MODULES")
	if _, err := os.Stat(filepath.Join(modules, "@modelcontextprotocol", "sdk")); err != nil {
		t.Skip("FLOWT_TEST_NODE_MODULES names no node_modules with @modelcontextprotocol/sdk")
	}
	script, _ := filepath.Abs("testdata/mcp/client.cjs")
	_, repo := mcpProject(t)
	closed := show(repo, repo.With("NODE_PATH="+modules).Run("node", script))
	same(t, "phase", closed.Phase, "closed")
	same(t, "commits", closed.Commits, []string{repo.Git("rev-parse", "HEAD")})
}

func TestMCPAnswersAPipeline(t *testing.T) {
	_, repo := mcpProject(t)
	const calls = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"sh"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"ticket","arguments":{"command":"new","title":"Piped"}}}
`
	same(t, "the calls answered", gjson.Get(repo.Feed(calls).Flowt("mcp"), "..#.id").Raw, "[1,2]")
	same(t, "tickets", len(listAll(repo)), 1)

	broken := repo.Feed(calls+"not JSON\n").Try("git-flowt", "mcp")
	same(t, "the calls answered before a bad line", gjson.Get(broken.Stdout, "..#.id").Raw, "[1,2]")
	same(t, "exit code", broken.Code, 2)
}
