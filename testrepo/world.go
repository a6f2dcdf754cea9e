// Package testrepo makes real scratch repositories for tests and benchmarks,
// with a scratch HOME and an environment that has nothing of the user's.
package testrepo

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const gitConfig = `[user]
	name = Ada
	email = ada@example.com
[init]
	defaultBranch = main
[advice]
	detachedHead = false
[gc]
	auto = 0
[maintenance]
	auto = false
`

// Environment makes a HOME in dir and returns all the variables that a test's
// programs get. It lists what to keep, so no token or agent marker slips in.
func Environment(dir string) ([]string, error) {
	home, temp := filepath.Join(dir, "home"), filepath.Join(dir, "tmp")
	for _, folder := range []string{home, temp} {
		if err := os.MkdirAll(folder, 0o755); err != nil {
			return nil, err
		}
	}
	return []string{
		"HOME=" + home, "XDG_CONFIG_HOME=" + filepath.Join(home, ".config"), "TMPDIR=" + temp,
		"PATH=" + os.Getenv("PATH"), "TZ=UTC", "LANG=C.UTF-8", "GORACE=halt_on_error=1 atexit_sleep_ms=0",
		"GIT_CONFIG_NOSYSTEM=1", "GIT_TERMINAL_PROMPT=0", "GIT_CEILING_DIRECTORIES=" + filepath.Dir(dir),
	}, os.WriteFile(filepath.Join(home, ".gitconfig"), []byte(gitConfig), 0o644)
}

// World is a scratch folder for a test's repositories.
type World struct {
	Dir string
	Env []string
	t   testing.TB
}

// New returns an empty world, which is removed when the test ends.
func New(t testing.TB) *World {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	env, err := Environment(dir)
	if err != nil {
		t.Fatal(err)
	}
	return &World{Dir: dir, Env: env, t: t}
}

// Enter gives this very process the world's environment, for a test that calls
// the library rather than the binary.
func (w *World) Enter() *World {
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); name != "" {
			w.t.Setenv(name, "") // so that it comes back
			_ = os.Unsetenv(name)
		}
	}
	for _, variable := range w.Env {
		name, value, _ := strings.Cut(variable, "=")
		w.t.Setenv(name, value)
	}
	return w
}

// At returns a folder of the world, whether or not it exists.
func (w *World) At(name string) *Repo {
	return &Repo{Dir: filepath.Join(w.Dir, name), Env: w.Env, t: w.t}
}

// Init makes a repository with the options of `git init`.
func (w *World) Init(name string, options ...string) *Repo {
	w.t.Helper()
	w.At("").Git(append([]string{"init", "--quiet", name}, options...)...)
	return w.At(name)
}

// Remote makes a bare repository whose main branch has one commit, of the given files.
func (w *World) Remote(name string, files Files, options ...string) *Repo {
	w.t.Helper()
	remote, seed := w.Init(name, append([]string{"--bare"}, options...)...), w.Init(name+"-seed", options...)
	seed.Commit("Begin", files)
	seed.Git("push", "--quiet", remote.Dir, "main")
	return remote
}

// Clone clones a repository with the options of `git clone`, over git's real protocol.
func (w *World) Clone(from *Repo, name string, options ...string) *Repo {
	w.t.Helper()
	w.At("").Git(append([]string{"clone", "--quiet", "file://" + from.Dir, name}, options...)...)
	return w.At(name)
}
