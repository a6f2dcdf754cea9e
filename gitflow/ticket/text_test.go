package ticket

import (
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestLintTellsIntentFromRecord(t *testing.T) {
	for line, finds := range map[string]string{
		"TBD":                              "placeholder",
		"- tbd":                            "placeholder",
		"Retry with a limit of TBD":        "placeholder",
		"TODO: think":                      "placeholder",
		"...":                              "placeholder",
		"<your plan here>":                 "placeholder",
		"- [ ] write it":                   "checkbox",
		"1. [X] done":                      "checkbox",
		"$ go test ./...":                  "transcript",
		"ada@box:~/app$ make":              "transcript",
		"ok  \texample.com/upload\t0.31s":  "test result",
		"--- FAIL: TestPut (0.00s)":        "test result",
		"PASS":                             "test result",
		"Tests: 12 passed, 12 total":       "test result",
		"===== 3 passed in 0.12s =====":    "test result",
		"All tests passed!":                "test result",
		"Remove the TODO in put.go":        "",
		`Refuse the word "TBD" in plans`:   "",
		"Run go test ./... before closing": "",
		"Give up after 3 failed uploads":   "",
		"Retry until 3 failed, then stop":  "",
		"Replace the TBD markers":          "",
		"Make the tests pass":              "",
		"$HOME is expanded once":           "",
		"- [x](https://example.com) stays": "",
		"Exit code 2 means bad usage":      "",
	} {
		err := (&Fields{Plan: new("First line\n" + line)}).Lint()
		if (err == nil) != (finds == "") || err != nil && (!strings.Contains(err.Error(), finds) || !strings.Contains(err.Error(), "line 2")) {
			t.Errorf("%q: got %v, want %q", line, err, finds)
		}
	}
}

func TestFormRoundTrips(t *testing.T) {
	ticket := Blank(key)
	want := &Fields{
		Boundary: &[]string{"src/", "*.md", "* odd", "!src/gen"}, Criteria: &[]string{"`Put` returns `nil`", "2. stays"},
		Contract: new("# A heading\n\n[link](x) and <!-- a comment -->"), Plan: new("1. One\n2. Two"), Analysis: new(""),
	}
	want.applyTo(ticket)
	if got, err := ParseForm(ticket.Form()); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got.Values(), err)
	}
}

func TestBoundaryAsPeopleWriteIt(t *testing.T) {
	got, err := ParseForm("[BOUNDARY]\n- `src/a` (the client)\n• src/b — tests\n<!-- note -->\n**/c\n- **src/d**\n1) `e`, `f g`\n\n---\n")
	if want := []string{"src/a", "src/b", "**/c", "src/d", "e", "f g"}; err != nil || !slices.Equal(*got.Boundary, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestFormNamesWhatIsAmbiguous(t *testing.T) {
	for form, want := range map[string]string{
		"just prose": "no [BOUNDARY]", "[PLAN]\na\n[Patch_Plan]\nb": "line 3",
		"[BOUNDARY]\n- src/\nDo not touch:\n- vendor/": "Do not touch", "[BOUNDARY]\n## Contract": "Contract", "[BOUNDARY]\na, b": "a, b",
	} {
		if _, err := ParseForm(form); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", form, err, want)
		}
	}
}

func FuzzParseForm(f *testing.F) {
	f.Add("# T\n## [Boundary]\n- `a`\n**[CONTRACT]**: c\n[PLAN]\n<!-- help -->\np")
	f.Fuzz(func(t *testing.T, form string) {
		fields, err := ParseForm(form)
		if err == nil && fields.Plan != nil && !strings.Contains(form, *fields.Plan) {
			t.Errorf("the plan %q is not in the form", *fields.Plan)
		}
	})
}

func FuzzNamed(f *testing.F) {
	f.Add("Subject\n\n    Flowt-Ticket: 7B20D5F31C2A\r\nflowt-closes:7b20d5f\nsee Flowt-Ticket: abcdef12\n")
	f.Fuzz(func(t *testing.T, message string) {
		ids, closes := Named(message)
		for _, id := range slices.Concat(ids, closes) {
			if !isHex(id) || len(id) < ShortLength || !slices.Contains(ids, id) {
				t.Errorf("%q is no id, or is closed without being named", id)
			}
		}
	})
}
