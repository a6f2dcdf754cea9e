package module

import (
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/git-flowt/git-flowt/gitflow/fault"
)

func parseBundle(text string) (*Bundle, error) {
	return (&Module{files: fstest.MapFS{"bundles/b.toml": {Data: []byte(text)}}}).bundle("b")
}

const stage = "[[stage]]\nname = 's'\n[[stage.activity]]\nid = 'a'\n"

func TestMalformedBundles(t *testing.T) {
	for text, want := range map[string]string{
		"":                                     "no [[stage]]",
		"name = 'other'\n" + stage:             "not that of the file",
		"[[stage]]\n":                          "stage 1 needs a name",
		"[[stage]]\nname = 's'":                "no [[stage.activity]]",
		stage + stage:                          "two stages are named s",
		stage + "[[stage.activity]]\nid = 'A'": "two activities have the id a",
		stage + "[[stage.activity]]":           "the id is missing",
		stage + "needs = ['b']":                `needs "b", which is no activity`,
		stage + "needs = ['a']":                "a needs a",
		stage + "need = ['a']":                 "b.toml:5: unknown key",
		stage + "risk = 'wild'":                "unknown risk",
		stage + "criteria = ['']":              "a criterion is empty",
		stage + "outputs = ['/etc/passwd']":    "inside the project",
		stage + "outputs = ['a/../..']":        "inside the project",
		stage + "outputs = ['*.md']":           "plain path",
		stage + "boundary = ['../up']":         "outside the repository",
	} {
		if _, err := parseBundle(text); !fault.Is(err, Malformed) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestABundleReadsTheSameHoweverItWasSaved(t *testing.T) {
	const text = stage + "body = '''\none\ntwo'''\n"
	want, err := parseBundle(text)
	if err != nil {
		t.Fatal(err)
	}
	saved := "\uFEFF\n\n" + strings.NewReplacer("\n", "\r\n", "id = 'a'", "ID = 'A'").Replace(text)
	if got, err := parseBundle(saved); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestVersionRanges(t *testing.T) {
	set := Set{{Name: "base", Version: "1.4.2"}}
	for versions, met := range map[string]bool{"^1.2": true, "~1.4": true, ">=1.0, <2": true, "*": true, "^2 || 1.x": true, "~1.3": false, ">1.4.2": false} {
		if lacking := set.Lacks(Requirements{"Base": versions}); (lacking == "") != met {
			t.Errorf("%s: %q", versions, lacking)
		}
	}
}

// A bundle that is accepted gives sound tickets, all inside the project.
func FuzzBundle(f *testing.F) {
	builtIn, _ := builtInFiles.ReadFile(bundleFile("feature-delivery"))
	f.Add(string(builtIn))
	f.Add(stage + "outputs = ['{code}/../a']")
	f.Fuzz(func(t *testing.T, text string) {
		bundle, err := parseBundle(text)
		if err != nil {
			return
		}
		for _, activity := range bundle.Activities() {
			fields, err := activity.Fields("X", "app")
			if err != nil {
				t.Fatal(err)
			}
			for _, output := range fields.AddOutputs {
				if !strings.HasPrefix(output, "app/") {
					t.Errorf("%s is outside the project", output)
				}
			}
		}
	})
}
