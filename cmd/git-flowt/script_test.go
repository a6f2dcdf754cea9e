package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"

	"github.com/git-flowt/git-flowt/gitflow/textdiff"
	"github.com/git-flowt/git-flowt/testrepo"
)

func TestMain(m *testing.M) { os.Exit(testrepo.Main(m)) }

func TestTickets(t *testing.T)   { runScripts(t, "tickets") }
func TestGuard(t *testing.T)     { runScripts(t, "guard") }
func TestPairing(t *testing.T)   { runScripts(t, "pairing") }
func TestGitHooks(t *testing.T)  { runScripts(t, "hooks") }
func TestGenerated(t *testing.T) { runScripts(t, "generated") }

// runScripts runs the scripts in a folder of testdata. Beside testscript's own
// commands they have:
//
//	project [DIR]        commit DIR (default repo), push it to remote.git, init and go there
//	flowt ARGS…          run git flowt, which must succeed
//	exits CODE PROGRAM…  run a program, which must end with that code
//	json PATH VALUE      compare a part of the JSON on stdout, named as gjson does (quote a #)
//	keep NAME [PATH]     set a variable to stdout, or to a part of its JSON
//	write FILE [LINE…]   write a file
//	remember, unchanged  compare the files, refs and settings here before and after
func runScripts(t *testing.T, folder string) {
	t.Helper()
	t.Parallel()
	params := testscript.Params{
		Dir: filepath.Join("testdata", folder), RequireExplicitExec: true, RequireUniqueNames: true,
		Setup: func(env *testscript.Env) error {
			vars, err := testrepo.Environment(env.WorkDir)
			env.Vars = append(env.Vars, vars...)
			return err
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"project": project, "exits": exits, "json": checkJSON, "keep": keep, "write": write,
			"flowt": func(ts *testscript.TestScript, neg bool, args []string) {
				exits(ts, neg, append([]string{"0", "git", "flowt"}, args...))
			},
			"remember": func(ts *testscript.TestScript, _ bool, _ []string) { ts.Setenv("REMEMBERED", stateOf(ts)) },
			"unchanged": func(ts *testscript.TestScript, _ bool, _ []string) {
				if diff := textdiff.Unified(ts.Getenv("REMEMBERED"), stateOf(ts)); diff != "" {
					ts.Fatalf("the repository changed:\n%s", diff)
				}
			},
		},
	}
	testscript.Run(t, params)
}

func project(ts *testscript.TestScript, _ bool, args []string) {
	dir := ts.MkAbs(append(args, "repo")[0])
	ts.Check(os.MkdirAll(dir, 0o755))
	ts.Check(ts.Chdir(dir))
	ts.Check(ts.Exec("sh", "-ec", `
		git init -q
		git init -q --bare "$WORK/remote.git"
		git remote add origin "$WORK/remote.git"
		git flowt init >/dev/null
		git add -A
		git commit -qm Begin
		git push -qu origin main
		git remote set-head origin main`))
}

func exits(ts *testscript.TestScript, neg bool, args []string) {
	if neg || len(args) < 2 {
		ts.Fatalf("usage: exits CODE PROGRAM…")
	}
	var code int
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

func jsonAt(ts *testscript.TestScript, path string) string {
	document := ts.ReadFile("stdout")
	if !gjson.Valid(document) {
		ts.Fatalf("stdout is not one JSON document")
	}
	value := gjson.Get(document, path)
	if !value.Exists() {
		ts.Fatalf("the JSON has no %s", path)
	}
	if value.Type == gjson.String {
		return value.Str
	}
	return value.Get("@ugly").Raw
}

func checkJSON(ts *testscript.TestScript, neg bool, args []string) {
	if len(args) != 2 {
		ts.Fatalf("usage: json PATH VALUE")
	}
	if got := jsonAt(ts, args[0]); (got == args[1]) == neg {
		ts.Fatalf("%s is %s", args[0], got)
	}
}

func keep(ts *testscript.TestScript, _ bool, args []string) {
	if len(args) == 1 {
		ts.Setenv(args[0], strings.TrimSpace(ts.ReadFile("stdout")))
	} else {
		ts.Setenv(args[0], jsonAt(ts, args[1]))
	}
}

func write(ts *testscript.TestScript, _ bool, args []string) {
	path := ts.MkAbs(args[0])
	ts.Check(os.MkdirAll(filepath.Dir(path), 0o755))
	ts.Check(os.WriteFile(path, []byte(strings.Join(args[1:], "\n")+"\n"), 0o644))
}

// stateOf lists all that a user could miss in the current folder. The object
// store and our own cache are no part of that.
func stateOf(ts *testscript.TestScript) string {
	var state strings.Builder
	root := ts.MkAbs(".")
	ts.Check(fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		if path == ".git/objects" || path == ".git/flowt" || path == ".git/logs" {
			return fs.SkipDir
		}
		if err != nil || entry.IsDir() || path == ".git/index" {
			return err
		}
		info, err := entry.Info()
		content, _ := os.ReadFile(filepath.Join(root, path))
		fmt.Fprintf(&state, "%s %v %.8x\n", path, info.Mode(), sha256.Sum256(content))
		return err
	}))
	return state.String()
}
