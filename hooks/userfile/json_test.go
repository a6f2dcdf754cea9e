package userfile_test

import (
	"strings"
	"testing"

	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/hooks/userfile"
)

func TestJSONAdditionsFollowTheLayout(t *testing.T) {
	for name, c := range map[string]struct{ before, after string }{
		"no file":        {"", "{\n  \"a\": [\n    \"x && y\"\n  ]\n}\n"},
		"one line":       {`{"z":1,"a":[2]}`, `{"z":1,"a":[2,"x && y"]}`},
		"tabs":           {"{\n\t\"z\": 1.50\n}", "{\n\t\"z\": 1.50,\n\t\"a\": [\n\t\t\"x && y\"\n\t]\n}"},
		"CRLF":           {"{\r\n   \"a\": [\r\n      1\r\n   ]\r\n}\r\n", "{\r\n   \"a\": [\r\n      1,\r\n      \"x && y\"\r\n   ]\r\n}\r\n"},
		"comments":       {"// top\n{\n  \"a\": [\n    1 // one, ]\n    // 2\n  ]\n}", "// top\n{\n  \"a\": [\n    1, // one, ]\n    // 2\n    \"x && y\"\n  ]\n}"},
		"only a comment": {"{\n  \"a\": [ // none\n  ]\n}", "{\n  \"a\": [ // none\n    \"x && y\"\n  ]\n}"},
		"key twice":      {`{"a":[1], "a":[2]}`, `{"a":[1], "a":[2,"x && y"]}`},
	} {
		doc, err := userfile.ParseJSON([]byte(c.before), userfile.WithComments)
		if err == nil {
			err = doc.Append("x && y", "a")
		}
		if err != nil || string(doc.Bytes()) != c.after {
			t.Errorf("%s: got %q, %v; want %q", name, doc.Bytes(), err, c.after)
		}
	}
}

func TestJSONDeletionKeepsComments(t *testing.T) {
	for before, after := range map[string]string{
		"{\n  // why\n  \"a\": [1], // a\n  \"z\": 2\n}": "{\n  // why\n   // a\n  \"z\": 2\n}",
		"{\"z\": 2, // z\n\"a\": [1]}":                   "{\"z\": 2 // z\n}",
		`{"a": [1 /* one */]}`:                           `{"a": [ /* one */]}`,
		"// top\n{\"a\": [1]}":                           "// top\n{}",
	} {
		doc, err := userfile.ParseJSON([]byte(before), userfile.WithComments)
		if err != nil {
			t.Fatal(err)
		}
		if doc.Delete("a", "0"); string(doc.Bytes()) != after {
			t.Errorf("%q: got %q, want %q", before, doc.Bytes(), after)
		}
	}
}

func TestJSONNamesWhatIsWrong(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\"a\": 1,\n}":  "line 3 is not valid JSON",
		"{\n// why\n}":     "line 2 has a comment",
		`{"a": /* b */ 1}`: "line 1 has a comment",
		"/":                "line 1 is not valid JSON",
		"[]":               "should hold a JSON object",
		`{"a": 1}`:         "a should be an object",
		`{"a": {"b": {}}}`: "a.b should be a list",
	} {
		doc, err := userfile.ParseJSON([]byte(text), userfile.Strict)
		if err == nil {
			err = doc.Append(1, "a", "b")
		}
		if !fault.Is(err, "broken-json") || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

// Whatever the layout, an addition leaves valid JSON, and deleting it the same bytes.
func FuzzJSONRoundTrip(f *testing.F) {
	for _, seed := range []string{`{"a":1}`, " {\r\n\t\"a\" : [ 1 , 2 ] ,\r\n\"b\":{\"c\":null} }\r\n", "{\"\\u0061\":\"}\"\n\n}", `{"a":1,"a":-1e9 }`,
		"/* a */{\"b\":\"//\" // c \r\n}// d", `{"a":1/*,*/}`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		doc, err := userfile.ParseJSON([]byte(text), userfile.WithComments)
		if err != nil || len(doc.Get().Map()) == 0 || doc.Get("our.key").Exists() {
			return
		}
		if err := doc.Append("<value>", "our.key", "list"); err != nil {
			t.Fatal(err)
		}
		if again, err := userfile.ParseJSON(doc.Bytes(), userfile.WithComments); err != nil || !again.Has("<value>", "our.key", "list", "0") {
			t.Fatalf("after adding: %q", doc.Bytes())
		}
		if doc.Delete("our.key", "list", "0"); string(doc.Bytes()) != text {
			t.Fatalf("after deleting: %q", doc.Bytes())
		}
	})
}
