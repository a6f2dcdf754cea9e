package testrepo

import (
	"context"
	"encoding/json"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"
)

// The stand-in's address, and the tokens that it takes.
const (
	GitHubURL     = "http://github.localhost/"
	GitHubToken   = "stand-in-token-read-write"
	ReadOnlyToken = "stand-in-token-read-only"
)

// Owner is what the stand-in needs of the test or the benchmark that starts it.
type Owner interface {
	Helper()
	Context() context.Context
	Cleanup(func())
	Fatal(args ...any)
	Errorf(format string, args ...any)
}

// GitHub stands in for GitHub's GraphQL API on a Unix socket. It runs queries
// against plain structs, which a test may change between commands.
type GitHub struct {
	// Env points gh's settings at the socket, and git at Dir for URLs under GitHubURL.
	Env []string
	// Dir holds the bare repositories, as OWNER/NAME.git.
	Dir string
	// Intercept, if set, may answer an operation in the stand-in's place.
	Intercept func(w http.ResponseWriter, r *http.Request, operation string) (answered bool)
	// Withheld names the fields that the token may not read.
	Withheld []string

	t        Owner
	lock     sync.Mutex
	hosted   []*Hosted
	requests []string
}

// NewGitHub starts a stand-in, which ends with its owner.
func NewGitHub(t Owner) *GitHub {
	t.Helper()
	dir, err := os.MkdirTemp("", "gh") // A socket's path must be short.
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	socket := filepath.Join(dir, "api")
	if err := os.WriteFile(filepath.Join(dir, "config.yml"), []byte("http_unix_socket: "+socket+"\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	listener, err := new(net.ListenConfig).Listen(t.Context(), "unix", socket)
	if err != nil {
		t.Fatal(err)
	}
	g := &GitHub{t: t, Dir: dir, Env: []string{
		"GH_CONFIG_DIR=" + dir, "GH_HOST=github.localhost", "GH_TOKEN=" + GitHubToken, "GH_PATH=" + filepath.Join(dir, "no-gh"),
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://" + dir + "/.insteadOf", "GIT_CONFIG_VALUE_0=" + GitHubURL,
	}}
	server := &http.Server{Handler: http.HandlerFunc(g.serve), ReadHeaderTimeout: time.Minute}
	go server.Serve(listener) //nolint:errcheck // It ends when it is closed.
	t.Cleanup(func() { _ = server.Close() })
	return g
}

// AsProxy returns variables to add to Env, which lead to the stand-in as a
// proxy on loopback in place of the socket.
func (g *GitHub) AsProxy() []string {
	server := httptest.NewServer(http.HandlerFunc(g.serve))
	g.t.Cleanup(server.Close)
	return []string{"GH_CONFIG_DIR=" + filepath.Join(g.Dir, "no-settings"), "HTTP_PROXY=" + server.URL, "HTTPS_PROXY=" + server.URL, "NO_PROXY=", "no_proxy="}
}

// Host adds a repository, named OWNER/NAME, to the API.
func (g *GitHub) Host(name string) *Hosted {
	g.lock.Lock()
	defer g.lock.Unlock()
	g.hosted = append(g.hosted, &Hosted{Name: name})
	return g.hosted[len(g.hosted)-1]
}

// Requests returns the names of the operations that came since the last call.
func (g *GitHub) Requests() []string {
	g.lock.Lock()
	defer g.lock.Unlock()
	requests := g.requests
	g.requests = nil
	return requests
}

func (g *GitHub) serve(w http.ResponseWriter, r *http.Request) {
	turns.Add(1)
	var request struct {
		Query     string
		Variables map[string]any
	}
	decodeErr := json.NewDecoder(r.Body).Decode(&request)
	document, err := parser.ParseQuery(&ast.Source{Input: request.Query})
	if decodeErr != nil || err != nil || len(document.Operations) != 1 || !strings.HasSuffix(r.URL.Path, "/graphql") {
		g.t.Errorf("unexpected request for %s: %v %v\n%s", r.URL, decodeErr, err, request.Query)
		http.Error(w, "unexpected request", http.StatusBadRequest)
		return
	}
	operation := document.Operations[0]
	g.lock.Lock()
	g.requests = append(g.requests, operation.Name)
	g.lock.Unlock()
	w.Header().Set("Content-Type", "application/json")
	intercept := g.Intercept
	turns.Add(1) // it may hang until after the program has given up
	if intercept != nil && intercept(w, r, operation.Name) {
		return
	}
	token := strings.TrimPrefix(r.Header.Get("Authorization"), "token ")
	if !slices.Contains([]string{GitHubToken, ReadOnlyToken}, token) {
		w.WriteHeader(http.StatusUnauthorized)
		_, _ = w.Write([]byte(`{"message":"Bad credentials"}`))
		return
	}

	g.lock.Lock()
	defer g.lock.Unlock()
	run := execution{t: g.t, fragments: document.Fragments, variables: request.Variables, withheld: g.Withheld}
	root := g.queries()
	if operation.Operation == ast.Mutation {
		root = g.mutations(token == GitHubToken)
	}
	data := run.selected(root, operation.SelectionSet, nil)
	answer, _ := json.Marshal(object{"data": data, "errors": run.errors})
	turns.Add(1)
	_, _ = w.Write(answer)
}
