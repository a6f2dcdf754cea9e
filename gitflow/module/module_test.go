package module

import (
	"reflect"
	"slices"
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
	for _, c := range []struct{ versions, inside, outside string }{
		{"^1.2", "1.2.0 1.10.3 v1.2.0+build", "1.1.9 2.0.0 2.0.0-rc.1"},
		{"^1.2.3", "1.2.3 1.3.0", "1.2.2 1.2.3-rc.1 2.0.0"},
		{"^0.2.3", "0.2.3 0.2.9", "0.2.2 0.3.0"},
		{"^0.0.3", "0.0.3", "0.0.4"},
		{"^0", "0.9.0", "1.0.0"},
		{"~1.4.2", "1.4.2 1.4.9", "1.4.1 1.5.0"},
		{"~1", "1.9.0", "2.0.0"},
		{">=1.0, <3", "1.0.0 2.9.9", "0.9.0 3.0.0"},
		{" > 1.2  <= 2 ", "1.3.0 2.9.0", "1.2.9 3.0.0"},
		{"=1.2.3", "1.2.3", "1.2.4"},
		{"1.x.x || ^3", "1.7.0 3.1.0", "2.0.0"},
		{"*", "0.0.1", ""},
	} {
		for version := range strings.FieldsSeq(c.inside + " " + c.outside) {
			lacking := Set{{Name: "base", Version: version}}.Lacks(Requirements{"Base": c.versions})
			if (lacking == "") != slices.Contains(strings.Fields(c.inside), version) {
				t.Errorf("%s against %q: %q", version, c.versions, lacking)
			}
		}
	}
	for _, versions := range []string{"", ">=", "1 ||", "=>1", "1 - 2", "<*", "1.x.2", "newish", "1.2.3.4"} {
		if (Requirements{"base": versions}).check() == nil {
			t.Errorf("%q passes for a range", versions)
		}
	}
}

// Whether a text is a range does not depend on the version, and adding "|| *" takes in all.
func FuzzRange(f *testing.F) {
	f.Add(">=1.0, <3 || ^0.2", "1.2.3")
	f.Fuzz(func(t *testing.T, versions, version string) {
		_, valid := within(versions, "0")
		if inside, stillValid := within(versions+" || *", version); stillValid != valid || inside != valid {
			t.Errorf("valid %v, then %v and inside %v", valid, stillValid, inside)
		}
	})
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
