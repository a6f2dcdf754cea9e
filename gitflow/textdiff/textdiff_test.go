package textdiff

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/git-flowt/git-flowt/testrepo"
)

func TestGitRebuildsEitherTextFromTheDiff(t *testing.T) {
	repo, random := testrepo.New(t).Init("repo"), rand.New(rand.NewPCG(1, 0))
	for _, size := range []int{9, 10, 100, 1000, 60_000, 70_000} {
		lines := make([]string, size)
		for i := range lines {
			lines[i] = fmt.Sprint("line ", i, []string{"\n", "\r\n"}[random.IntN(2)])
		}
		before, edited := strings.Join(lines, ""), slices.Clone(lines)
		edited[size-2] = "changed\n"
		if diff := Unified(before, strings.Join(edited, "")); strings.Count(diff, "\n-")+strings.Count(diff, "\n+") != 2 {
			t.Errorf("one line of %d shows as:\n%.500s", size, diff)
		}

		for range 8 {
			edited[random.IntN(size)] = []string{"", "new\n", "two\r\nlines\n"}[random.IntN(3)]
		}
		after := strings.Join(edited, "") + "no final newline"
		patch := repo.Feed("--- a/text\n+++ b/text\n" + Unified(before, after))
		repo.Write(testrepo.Files{"text": before})
		if patch.Git("apply", "--whitespace=nowarn"); repo.Read("text") != after {
			t.Errorf("%d lines: the diff does not give the new text", size)
		}
		if patch.Git("apply", "--whitespace=nowarn", "--reverse"); repo.Read("text") != before {
			t.Errorf("%d lines: the diff does not give back the old text", size)
		}
	}
}
