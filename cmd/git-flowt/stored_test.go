package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/git-flowt/git-flowt/testrepo"
)

// TestStoredDataOpensWhole reads what each format version wrote. A folder under
// testdata/stored is never changed: a new format gets a new folder.
func TestStoredDataOpensWhole(t *testing.T) {
	t.Parallel()
	folders, _ := filepath.Glob("testdata/stored/*")
	for _, folder := range folders {
		folder, _ = filepath.Abs(folder)
		repo := testrepo.New(t).Init("repo")
		repo.Run("sh", "-ec", `git fast-import --quiet <"$0/refs.fi"; git reset -q --hard; mkdir .git/flowt; cp "$0/runs.db" .git/flowt`, folder)

		answers, err := os.ReadFile(filepath.Join(folder, "answers.jsonl"))
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(answers)) {
			var stored struct {
				Command string
				Answer  any
			}
			if err := json.Unmarshal([]byte(line), &stored); err != nil {
				t.Fatal(err)
			}
			if got := testrepo.JSON[any](repo, strings.Fields(stored.Command)...); !includes(got, stored.Answer) {
				t.Errorf("%s, %s:\ngot  %v\nwant %v", filepath.Base(folder), stored.Command, got, stored.Answer)
			}
		}
		repo.Flowt("comment", "PAY-1", "It takes new events too")
		repo.Flowt("run", "And new runs")
	}
	same(t, "format versions", len(folders), 1)
}

// includes reports whether got has all that want has. Objects may have gained keys, and lists items.
func includes(got, want any) bool {
	switch want := want.(type) {
	case map[string]any:
		object, _ := got.(map[string]any)
		for key, value := range want {
			if !includes(object[key], value) {
				return false
			}
		}
		return object != nil
	case []any:
		list, _ := got.([]any)
		for _, item := range list {
			if len(want) > 0 && includes(item, want[0]) {
				want = want[1:]
			}
		}
		return len(want) == 0
	}
	return reflect.DeepEqual(got, want)
}
