package importer

import (
	"bytes"
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
)

const cleanBead = `{"id":"bd-1","title":"한글","status":"closed","priority":1,"labels":["a","b"],"created_at":"2026-03-31T14:00:00Z"}` + "\n"

func readBeads(t *testing.T, text string) *Input {
	t.Helper()
	in, err := Beads(strings.NewReader(text), "file")
	if err != nil {
		t.Fatal(err)
	}
	return in
}

func TestBeadsAsPeopleSaveThem(t *testing.T) {
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(cleanBead)
	want := readBeads(t, cleanBead)
	for _, text := range []string{
		wide,
		"\uFEFF" + strings.Replace(cleanBead, "\n", "\r\n\r\n", 1),
		`{"Created_At":"2026-03-31 23:00:00 +0900","labels":"a, b","priority":"P1","status":" Closed ","title":" 한글","id":"bd-1","assignee":null}`,
	} {
		if got := readBeads(t, text); !reflect.DeepEqual(got, want) {
			t.Errorf("%q gave %+v, want %+v", text, got.Records[0], want.Records[0])
		}
	}
}

func TestDamagedBeadsAreNamed(t *testing.T) {
	for line, want := range map[string]string{
		`<<<<<<< HEAD`:                                  "not a JSON object",
		`{"title":"x"}`:                                 "no id",
		`{"id":"x"}`:                                    "no title",
		`{"id":"x","title":["x"]}`:                      "title: a list",
		`{"id":"x","title":"x","comments":"x"}`:         "comments: it is not a list of objects",
		`{"id":"x","title":"x","dependencies":[{}]}`:    "depends_on_id",
		`{"id":"x","title":"x","closed_at":"tomorrow"}`: "closed_at",
		"{\"id\":\"x\",\"title\":\"\xe9\"}":             "not UTF-8",
		`{"id":"x","title":"x","description":"` + strings.Repeat("x", ticket.MaxText+1) + `"}`: "limit of 256 KiB",
	} {
		_, err := Beads(strings.NewReader(cleanBead+line), "file")
		if !fault.Is(err, "bad-record") || !strings.HasPrefix(err.Error(), "file:2: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60s gave %v, want %s", line, err, want)
		}
	}
}

func TestBeadsKeepWhatDoesNotFit(t *testing.T) {
	title := strings.Repeat("가", ticket.MaxTitle+1)
	in := readBeads(t, `{"id":"x","title":"`+title+`","priority":9,"updated_at":"2026-02-01"}
{"id":"x","title":"Older","updated_at":"2026-01-01"}
{"_type":"memory","key":"k"}`)
	r := in.Records[0]
	if len(in.Records) != 1 || r.Body != title || r.Priority != ticket.LowestPriority || r.Leftovers != "priority: 9" || !r.Created.Equal(time.Unix(0, 0)) {
		t.Errorf("got %+v", r)
	}
	if len(in.Unmapped) != 5 {
		t.Errorf("%d things were reported, want the priority, title, date, memory and repeated id", len(in.Unmapped))
	}
}

func TestTaskWrittenByHand(t *testing.T) {
	in := &Input{}
	r, body, err := in.parsePage("file", `
---
id: 1.10
title: Old style
assignee: @ann
created_date: 2025-06-01
---
## Description
Text
`+"```\n## Acceptance Criteria\n```"+`
## Acceptance criteria
- [X] Ticked
Prose among the criteria
`)
	if err != nil || r.readTask("completed", body) != nil {
		t.Fatal(err, r.err)
	}
	if r.Key != "1.10" || r.Resolution != ticket.Done || r.Leftovers != "assignee: @ann" || !strings.Contains(r.Body, "Prose among") ||
		!reflect.DeepEqual(r.Terms.Criteria, []ticket.Criterion{{Text: "Ticked", Met: true}}) {
		t.Errorf("got %+v with %+v", r.Record, r.Terms)
	}
}

// FuzzReaders holds every reader to a named refusal or a record that a ticket can take.
func FuzzReaders(f *testing.F) {
	f.Add(cleanBead)
	f.Add("---\nid: &a x\ntitle: *a\nmore: {a: [b]}\n---\n## Comments\nauthor: a\n---\nx\n---\n## Acceptance Criteria\n- [x] #1 a\n## [BOUNDARY]\n- Editable: a/")
	f.Fuzz(func(t *testing.T, text string) {
		in, err := Beads(strings.NewReader(text), "file")
		errs := []error{err}
		for _, read := range []func(*reader, page) error{(*reader).readDeuk, func(r *reader, p page) error { return r.readTask("tasks", p) }} {
			r, body, err := in.parsePage("file", text)
			if r != nil && err == nil {
				err = read(r, body)
			}
			errs = append(errs, err)
		}
		for _, err := range errs {
			if err != nil && !strings.HasPrefix(err.Error(), "file:") {
				t.Errorf("%v names no place", err)
			}
		}
		for _, r := range in.Records {
			if err := (&ticket.Fields{Title: &r.Title, Kind: &r.Kind, Priority: &r.Priority}).Clean(); err != nil {
				t.Error(err)
			}
		}
	})
}

func FuzzExportKeepsEveryByte(f *testing.F) {
	f.Add([]byte("{ \"a\": \"\\u003c\" }\n  {}\n\"text\"\n\xff{\n{}\r{}\n\uFEFF{}"))
	f.Fuzz(func(t *testing.T, rest []byte) {
		want := Exported{ID: "0123456789ab", Lines: ticket.Lines(append([]byte(`{"v":1,"op":"create"}`+"\n"), rest...))}
		got, err := Flowt(bytes.NewReader(want.JSON()), "file")
		if err != nil || !reflect.DeepEqual(got, []Exported{want}) {
			t.Errorf("%s gave %q, %v", want.JSON(), got, err)
		}
	})
}
