package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/cli/go-gh/v2/pkg/text"
	"github.com/tidwall/gjson"

	"github.com/git-flowt/git-flowt/testrepo"
)

const hostileTitle = `</script><img src=x onerror="window.ran=1"><script>window.ran=1</script><!-- {{data}}`

// servedBoard runs `board --serve` until the test ends, and returns its address.
func servedBoard(t *testing.T, repo *testrepo.Repo) string {
	t.Helper()
	server := repo.Command(t.Context(), "git-flowt", "board", "--serve", "--json")
	stdout, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() })
	line, _ := bufio.NewReader(stdout).ReadString('\n')
	return gjson.Get(line, "url").Str
}

func TestBoardOnTerminal(t *testing.T) {
	a := newClones(t).join("a")
	file(a, "결제 화면에서 쿠폰이 두 번 적용되는 문제를 고치고 회귀 테스트를 더한다 \x1b[2J")
	a.Flowt("start", "Planned")
	drawn := onTerminal(t, a.With("NO_COLOR=1"), "flowt", "board")
	mustNotSay(t, drawn, "\x1b")
	lines := strings.Split(drawn, "\n")
	mustSay(t, lines[0], "OPEN 1", "PLAN 1", "CLOSED 0")
	before, _, _ := strings.Cut(lines[3], "Planned")
	same(t, "the column after wide characters", text.DisplayWidth(before), strings.Index(lines[0], "PLAN"))
}

func TestServedBoardIsReadOnlyAndLocal(t *testing.T) {
	a := newClones(t).join("a")
	file(a, "Private plans")
	address := servedBoard(t, a)
	mentions(t, address, "http://127.0.0.1:", 1)
	ask := func(method, path, host string) (int, string) {
		request, _ := http.NewRequestWithContext(t.Context(), method, address+path, nil)
		request.Host = host
		answer, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		defer answer.Body.Close()
		body, _ := io.ReadAll(answer.Body)
		return answer.StatusCode, string(body)
	}
	refs := a.Git("for-each-ref")
	for _, c := range []struct {
		method, path, host string
		status             int
	}{
		{"GET", "", "", 200}, {"GET", "data", "localhost:1234", 200},
		{"GET", "", "example.com", 403}, {"GET", "data", "localhost.example.com:80", 403},
		{"POST", "", "", 405}, {"DELETE", "data", "", 405}, {"GET", ".git/config", "", 404},
	} {
		status, body := ask(c.method, c.path, c.host)
		same(t, fmt.Sprint(c), status, c.status)
		same(t, fmt.Sprint(c, " shows tickets"), strings.Contains(body, "Private plans"), c.status == 200)
	}
	same(t, "refs", a.Git("for-each-ref"), refs)

	_, data := ask("GET", "data", "")
	since := "data?known=" + gjson.Get(data, "0.version").Str
	status, _ := ask("GET", since, "")
	same(t, "status while nothing changes", status, http.StatusNoContent)
	file(a, "Newer")
	_, data = ask("GET", since, "")
	mentions(t, data, "Newer", 1)
}

func TestBoardPageInChromium(t *testing.T) {
	a := newClones(t).join("a")
	b := openBrowser(t)
	a.Feed(beadsOf(200)).Flowt("import", "--from=beads", "-")
	hostile := testrepo.JSON[shown](a, "new", hostileTitle, "--priority=0", "--body", hostileTitle, "--label", hostileTitle, "--blocked-by=bd-0").ID
	a.Flowt("start", "결제화면")
	a.Flowt("close", "bd-2", "--as=done", "--reason=Done")
	page := filepath.Join(a.Dir, "board.html")
	a.Flowt("board", "--html", page)
	const titles = `[...document.querySelectorAll(".card .title")].map(e => e.textContent)`

	b.visit("file://" + page)
	b.await(`[...document.querySelectorAll(".column h2")].map(e => e.textContent).join()`, "open200,plan1,execute0,verify0,closed1")
	b.await(titles+"[0]", hostileTitle)
	b.await(titles+".length", "42")

	b.press("ArrowDown", "Enter")
	b.await(`document.querySelector("dialog[open] h2")?.textContent`, hostileTitle)
	b.await(`location.hash`, "#"+hostile)
	b.press("Escape")
	b.await(`location.hash + document.activeElement.dataset.focus`, hostile)
	b.press("ArrowRight")
	b.await(`document.activeElement.querySelector(".title").textContent`, "결제화면")
	b.press("2")
	b.await(`document.querySelector(".group").querySelectorAll(".node").length`, "3")
	b.press("3")
	b.await(`[...document.querySelectorAll(".chart title")].at(-1).textContent.split(": ")[1]`, "2 filed, 1 done")
	b.press("1", "/")
	b.call("Input.insertText", `{"text":"화면"}`)
	b.await(titles+".join()", "결제화면")

	b.call("Emulation.setDeviceMetricsOverride", `{"width":360,"height":700,"deviceScaleFactor":1,"mobile":false}`)
	b.await(`[document.documentElement, document.querySelector("main")].some(e => e.scrollWidth > 360)`, "false")
	b.call("Emulation.setEmulatedMedia", `{"features":[{"name":"prefers-color-scheme","value":"dark"}]}`)
	b.await(`parseInt(getComputedStyle(document.body).backgroundColor.slice(4)) < 50`, "true")
	b.await(`[window.ran ?? 0, document.images.length, performance.getEntriesByType("resource").length].join()`, "0,0,0")

	for name, title := range map[string]string{"BD-7": "Issue 7", hostile[:7]: hostileTitle} {
		b.visit("file://" + page + "#" + name)
		b.await(`document.querySelector("dialog[open] h2")?.textContent`, title)
	}

	// A served page follows the tickets, and keeps what the reader has open.
	b.visit(servedBoard(t, a) + "#" + hostile)
	b.await(`document.getElementById("freshness")?.textContent`, "Live")
	a.Flowt("comment", hostile, "Just in")
	b.await(`document.querySelector("dialog[open] .comment p")?.textContent`, "Just in")
}

// browser is one tab of headless Chromium, driven over its debugging pipe.
type browser struct {
	t        *testing.T
	commands io.Writer
	answers  *bufio.Reader
	session  string
	calls    int
}

func openBrowser(t *testing.T) *browser {
	t.Helper()
	program, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("chromium is not on the PATH")
	}
	// Chromium's helpers may still write here when it has exited, which t.TempDir would count as a failure.
	profile, _ := os.MkdirTemp("", "flowt-chromium-") //nolint:usetesting // See above.
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--remote-debugging-pipe", "--user-data-dir=" + profile,
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	theirCommands, commands, _ := os.Pipe()
	answers, theirAnswers, _ := os.Pipe()
	chromium := exec.CommandContext(t.Context(), program, args...)
	chromium.ExtraFiles, chromium.Env = []*os.File{theirCommands, theirAnswers}, append(os.Environ(), "HOME="+profile)
	chromium.Cancel, chromium.WaitDelay = commands.Close, 10*time.Second // it exits when its pipe ends
	if err := chromium.Start(); err != nil {
		t.Fatal(err)
	}
	theirCommands.Close()
	theirAnswers.Close()
	t.Cleanup(func() {
		_ = chromium.Wait()
		answers.Close()
		os.RemoveAll(profile)
	})
	_ = answers.SetReadDeadline(time.Now().Add(3 * time.Minute))

	b := &browser{t: t, commands: commands, answers: bufio.NewReader(answers)}
	target := b.call("Target.createTarget", `{"url":"about:blank"}`).Get("targetId").Raw
	b.session = `"sessionId":` + b.call("Target.attachToTarget", `{"flatten":true,"targetId":`+target+`}`).Get("sessionId").Raw + ","
	b.call("Runtime.enable", "{}")
	b.call("Log.enable", "{}")
	return b
}

// call also fails the test for any error that the page has reported meanwhile.
func (b *browser) call(method, params string) gjson.Result {
	b.t.Helper()
	b.calls++
	fmt.Fprintf(b.commands, `{"id":%d,%s"method":%q,"params":%s}`+"\x00", b.calls, b.session, method, params)
	for {
		line, err := b.answers.ReadString(0)
		switch message := gjson.Parse(line); {
		case err != nil:
			b.t.Fatalf("%s: %v", method, err)
		case message.Get("method").Str == "Runtime.exceptionThrown", message.Get("params.entry.level").Str == "error":
			b.t.Errorf("the page reported %s", line)
		case message.Get("id").Int() == int64(b.calls):
			return message.Get("result")
		}
	}
}

func (b *browser) visit(address string) { b.call("Page.navigate", fmt.Sprintf(`{"url":%q}`, address)) }

func (b *browser) press(keys ...string) {
	codes := map[string]int{"Enter": 13, "Escape": 27}
	for _, key := range keys {
		for _, kind := range []string{"keyDown", "keyUp"} {
			b.call("Input.dispatchKeyEvent", fmt.Sprintf(`{"type":%q,"key":%q,"windowsVirtualKeyCode":%d}`, kind, key, codes[key]))
		}
	}
}

// await evaluates an expression until it has the wanted value.
func (b *browser) await(expression, want string) {
	b.t.Helper()
	quoted, _ := json.Marshal(expression)
	var got gjson.Result
	for deadline := time.Now().Add(30 * time.Second); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if got = b.call("Runtime.evaluate", `{"expression":`+string(quoted)+`}`); got.Get("result.value").String() == want {
			return
		}
	}
	b.t.Fatalf("%s is %s, want %s", expression, got.Raw, want)
}
