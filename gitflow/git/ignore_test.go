package git

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/git-flowt/git-flowt/testrepo"
)

func ignores(t *testing.T, repo *Repo, name string) bool {
	t.Helper()
	ignored, err := repo.Ignored(t.Context(), []string{name})
	if err != nil {
		t.Fatal(err)
	}
	return len(ignored) > 0
}

func opened(t *testing.T, dir *testrepo.Repo) *Repo {
	t.Helper()
	repo, err := Open(t.Context(), dir.Dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(repo.Close)
	return repo
}

func TestIgnoredAgreesWithGit(t *testing.T) {
	dir, random := testrepo.New(t).Enter().Init("repo"), rand.New(rand.NewPCG(2, 0))
	dir.Git("config", "core.ignoreCase", "true")
	repo := opened(t, dir)
	pick := func(parts ...string) string { return parts[random.IntN(len(parts))] }
	path := func(parts ...string) string {
		return pick(parts...) + pick("", "", "/"+pick(parts...), "/"+pick(parts...)+"/"+pick(parts...))
	}
	var names []string
	for range 100 {
		names = append(names, path("a", "B", "ab", "a.go", "é", "#a", "a ", " a", "[a]", "]"))
	}
	var matches int
	for range 150 {
		rule := pick("", "", "/") + path("a", "b", "*", "**", "*.GO", "a*", "?", "??", "[!a]", "[a-b]*", "[]a]", "[[:upper:]]", `\#a`, `a\ `, " a", "a**", `\[a\]`, "[a/b]")
		dir.Write(testrepo.Files{".gitignore": pick("", "\ufeff", "# Remark\r\n") + rule + pick("", "/", "  ") + pick("", "\n", "\r\n")})
		ignored := strings.Split(dir.Feed(strings.Join(names, "\x00")).Try("git", "check-ignore", "-z", "--stdin").Stdout, "\x00")
		for _, name := range slices.DeleteFunc(ignored[:min(3, len(ignored))], func(name string) bool { return name == "" }) {
			if matches++; !ignores(t, repo, name) {
				t.Errorf("git ignores %q under %q", name, dir.Read(".gitignore"))
			}
		}
	}
	if matches < 100 {
		t.Errorf("only %d names were ignored", matches)
	}
}

func TestIgnoredKnowsEverySourceOfRules(t *testing.T) {
	world := testrepo.New(t).Enter()
	dir := world.Init("repo")
	dir.Commit("Begin", testrepo.Files{"tracked.local": "", "deep/.gitignore": "nested\n", "away/.gitignore": "sparse\n"})
	dir.Write(testrepo.Files{".git/info/exclude": "*.local\n", "rules": "relative\n"})
	world.At(filepath.Base(os.Getenv("HOME"))).Write(testrepo.Files{".config/git/ignore": "default\n", "mine": "named\n"})
	for _, step := range []struct{ before, name string }{
		{"status", "a.local"},
		{"status", "deep/er/nested"},
		{"status", "default"},
		{"config core.excludesFile ~/mine", "named"},
		{"config core.excludesFile rules", "relative"},
		{"sparse-checkout set deep", "away/sparse"},
	} {
		if dir.Git(strings.Fields(step.before)...); !ignores(t, opened(t, dir), step.name) {
			t.Errorf("%s is not ignored after git %s", step.name, step.before)
		}
	}
	if ignores(t, opened(t, dir), "tracked.local") {
		t.Error("a tracked file is ignored")
	}
}
