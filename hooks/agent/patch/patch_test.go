package patch_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/git-flowt/git-flowt/hooks/agent/patch"
)

const sample = `*** Begin Patch
  *** Add File: new: file.txt
+*** Add File: added text
*** Update File: old.go
*** Move to: 새 폴더/new.go
@@
 *** Delete File: context text
-*** Delete File: removed text
*** Delete File: gone.go
*** End Patch
`

func TestFiles(t *testing.T) {
	want := []patch.File{{Path: "new: file.txt"}, {Path: "old.go"}, {Path: "새 폴더/new.go"}, {Path: "gone.go", Removed: true}}
	for _, text := range []string{sample, strings.ReplaceAll(sample, "\n", "\r\n")} {
		if got := patch.Files(text); !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
	if got := patch.Files("*** Add File: prose.txt\n"); got != nil {
		t.Errorf("text that is no patch names %v", got)
	}
}

func FuzzFiles(f *testing.F) {
	f.Add(sample)
	f.Fuzz(func(t *testing.T, text string) {
		for _, file := range patch.Files(text) {
			if file.Path == "" || strings.Contains(file.Path, "\n") || !strings.Contains(text, file.Path) {
				t.Fatalf("made up the path %q", file.Path)
			}
		}
	})
}
