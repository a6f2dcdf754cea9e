package pattern_test

import (
	"io/fs"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/git-flowt/git-flowt/gitflow/pattern"
	"github.com/git-flowt/git-flowt/testrepo"
)

func TestPlainPathsAndExclusions(t *testing.T) {
	for _, c := range []struct {
		set     string
		in, out string
	}{
		{"src", "src src/a src/b/c", "src2 lib/src/a"},
		{"main.go", "main.go", "cmd/main.go main.gox"},
		{".", "a .hidden a/b", ""},
		{"src/ !src/gen src/gen/keep.go", "src/a src/gen/keep.go", "src/gen/a.go"},
		{"*.go !*_test.go", "a.go x/a.go", "x/a_test.go"},
		{"app/[id]/", "app/[id]/page.tsx", "app/x/page.tsx"},
		{"*.{js,ts}", "a.{js,ts}", "a.js"},
	} {
		set := pattern.Set(strings.Fields(c.set))
		for name := range strings.FieldsSeq(c.in + " " + c.out) {
			if want := slices.Contains(strings.Fields(c.in), name); set.Match(name) != want {
				t.Errorf("%s on %s: want %t", c.set, name, want)
			}
		}
	}
}

func TestWildcardsAgreeWithGit(t *testing.T) {
	repo, random := testrepo.New(t).Init("repo"), rand.New(rand.NewPCG(1, 0))
	join := func(parts ...string) string {
		picked := make([]string, 1+random.IntN(4))
		for i := range picked {
			picked[i] = parts[random.IntN(len(parts))]
		}
		return strings.Join(picked, "/")
	}
	var names []string
	for range 150 {
		names = append(names, join("a", "b", "ab", "a.go", ".b"))
	}
	for range 150 {
		glob := []string{"", "", "/"}[random.IntN(3)] + join("a", "b", "*", "**", "*.go", "a*", "?", "[!a]", "[a-b]*") + []string{"", "", "/"}[random.IntN(3)]
		if !strings.ContainsAny(glob, "*?") {
			continue
		}
		repo.Write(testrepo.Files{".git/info/exclude": glob + "\n"})
		ignored := strings.Fields(repo.Try("git", append([]string{"check-ignore"}, names...)...).Stdout)
		anchored, _ := pattern.Anchor(glob, "", "elsewhere")
		nested, _ := pattern.Anchor(glob, "web", "web")
		for _, name := range names {
			want := slices.Contains(ignored, name)
			if (pattern.Set{anchored}).Match(name) != want || (pattern.Set{nested}).Match("web/"+name) != want {
				t.Errorf("%s (%s, %s) on %s: git says %t", glob, anchored, nested, name, want)
				break
			}
		}
	}
}

func TestAnchor(t *testing.T) {
	for typed, want := range map[string]string{
		"a.go": "web/src/a.go", ".": "web/src/", "../lib/": "web/lib/", "../..": ".", "/a.go": "web/a.go",
		"*.css": "web/**/*.css", "./*.css": "web/src/*.css", "!gen": "!web/src/gen",
		"../../..": "error", "": "error", `dir\a.go`: "error", "[a*": "error",
	} {
		got, err := pattern.Anchor(typed, "web", "web/src")
		if err != nil {
			got = "error"
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", typed, got, want)
		}
	}
}

func FuzzMatch(f *testing.F) {
	f.Add("src/**/[!a]*.go", "src/x/b.go")
	f.Add("!a/../b", `!we*rd\[name]{x}`)
	f.Fuzz(func(t *testing.T, typed, name string) {
		if anchored, err := pattern.Anchor(typed, "", ""); err == nil {
			pattern.Set{anchored}.Match(name)
		}
		if fs.ValidPath(name) && !(pattern.Set{pattern.Literal(name)}).Match(name) {
			t.Errorf("%q does not match its own pattern, %q", name, pattern.Literal(name))
		}
	})
}
