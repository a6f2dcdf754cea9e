package shellguard_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/git-flowt/git-flowt/hooks/agent/shellguard"
)

// The commands here are only ever parsed.
func TestRead(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"src/a.go", "src/b.go", "docs/guide.md"} {
		if err := os.MkdirAll(filepath.Join(dir, filepath.Dir(name)), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(dir, name), nil, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	for script, want := range map[string]string{
		"rm src/*.go":                           "-src/a.go -src/b.go",
		"touch {x,y}.txt ~/z":                   "x.txt y.txt home/z",
		"cp -r src docs":                        "docs/src/a.go docs/src/b.go",
		"cp -r src/. copy":                      "copy/a.go copy/b.go",
		"mkdir -p new/er && mv src/a.go new":    "new/a.go -src/a.go",
		"(cd src; : > x); : > y":                "src/x y",
		"cd src | cat; : > y":                   "y",
		"cd src; cd -; : > y":                   "y",
		"if x; then cd src; fi; : > y":          "",
		"if x; then :; else cd src; fi; : > y":  "",
		"x || cd src; : > y":                    "",
		`cd "$X"; : > y; git push -f`:           "force-push@",
		"f=a; for f in b c; do : > $f; done":    "b c",
		"f=a; for f in b; do x && : > $f; done": "",
		"f() { f; f; f; f; f; f; f; f; f; f; f; f; f; f; f; f; }; : > x; f": "x",
		"pushd src; pushd ../docs; popd; : > x; popd; : > y; popd; : > z":   "src/x y",
		"cd $(mktemp -d -p .); git push -f":                                 "force-push@",
		"f=a; read f; : > $f":                                               "",
		"export f='a b'; : > \"$f\"":                                        "a b",
		"git -C src -C .. -C docs commit":                                   "commit@docs",
		"gh pr create -H topic":                                             "pull-request@.",
		": > x\nif":                                                         "x",
		"eval eval eval : '>' x":                                            "x",
		`x='eval "$x"'; eval "$x"`:                                          "",
	} {
		effects := shellguard.Read(script, dir, filepath.Join(dir, "home"))
		var got []string
		for _, write := range effects.Writes {
			name, _ := filepath.Rel(dir, write.Path)
			if write.Removes {
				name = "-" + name
			}
			got = append(got, name)
		}
		for _, act := range effects.Acts {
			where, _ := filepath.Rel(dir, act.Dir)
			got = append(got, string(act.Kind)+"@"+where)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", script, got, want)
		}
	}
}

func TestPatternsCountTowardsTheLimitOnWork(t *testing.T) {
	const files = 5000
	var script strings.Builder
	for i := range files {
		fmt.Fprintf(&script, "touch %d; rm *.tmp; ", i)
	}
	if read := len(shellguard.Read(script.String(), t.TempDir(), "").Writes); read < 100 || read == files {
		t.Errorf("%d writes were read, want many but not all", read)
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{
		`cd a && env X=1 sh -c 'git commit -anm "$(cat <<E` + "\nx\nE\n" + `)"' >& out`,
		"sed -i '' -e s/a/b/ x; xargs -I{} mv {} y <<< z", "f() { tee -a $1; }; for ((;;)); do declare -a x=(1); done",
		"apply_patch <<'E'\n*** Begin Patch\n*** Delete File: x\nE", "git -c a=b flowt -C . waive -- ${x:-y} $((1+1))",
	} {
		f.Add(seed)
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, script string) {
		// With no way to name another folder, patterns are expanded only in the empty one.
		if strings.ContainsAny(script, `\~`) || strings.Contains(script, "..") || strings.Contains(script, "/") && strings.ContainsAny(script, "*?[") {
			return
		}
		for _, write := range shellguard.Read(script, dir, dir).Writes {
			if !filepath.IsAbs(write.Path) || filepath.Clean(write.Path) != write.Path {
				t.Fatalf("%q is no clean, absolute path", write.Path)
			}
		}
	})
}
