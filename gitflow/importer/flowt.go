package importer

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/git-flowt/git-flowt/gitflow/ticket"
)

// Exported is one line of `git flowt export`: a ticket's id and the lines of
// its note, byte for byte, led by the one that the id is a hash of.
type Exported struct {
	ID    string
	Lines [][]byte
}

// JSON returns the export's line, without a line end. A line of the note that
// is no JSON object is damaged, and travels as a string in base 64.
func (e Exported) JSON() []byte {
	encoded := fmt.Appendf(nil, `{"id":%q,"events":[`, e.ID)
	for i, line := range e.Lines {
		if i > 0 {
			encoded = append(encoded, ',')
		}
		if line[0] == '{' && utf8.Valid(line) && json.Valid(line) {
			encoded = append(encoded, line...)
		} else {
			encoded = append(base64.StdEncoding.AppendEncode(append(encoded, '"'), line), '"')
		}
	}
	return append(encoded, "]}"...)
}

// Flowt reads what `git flowt export` wrote.
func Flowt(file io.Reader, name string) ([]Exported, error) {
	var tickets []Exported
	err := eachObject(file, name, func(line int, object gjson.Result) error {
		e, problem := readExported(fieldsOf(object))
		if problem != "" {
			return Damaged(place(name, line), "%s", problem)
		}
		tickets = append(tickets, e)
		return nil
	})
	return tickets, err
}

func readExported(members fields) (e Exported, problem string) {
	id, events := strings.ToLower(strings.Clone(members.take("id").value.Str)), members.take("events").value
	if len(id) != ticket.IDLength || !ticket.LooksLikeID(id) || !events.IsArray() {
		return e, `the line has no ticket's "id" and "events", so it is not from git flowt export`
	}
	e.ID = id
	for i, event := range events.Array() {
		line, err := []byte(event.Raw), error(nil)
		if !event.IsObject() {
			line, err = base64.StdEncoding.DecodeString(event.Str)
		}
		if err != nil || len(line) == 0 || bytes.IndexByte(line, '\n') >= 0 {
			return e, fmt.Sprintf("event %d is neither an object nor one line in base 64", i+1)
		}
		e.Lines = append(e.Lines, line)
	}
	if !HoldsEvents(e.Lines) {
		return e, "the ticket has no events"
	}
	return e, ""
}

// HoldsEvents tells a ticket's lines, of any format version, from those of other notes.
func HoldsEvents(lines [][]byte) bool {
	for _, line := range lines {
		if line[0] == '{' && gjson.GetBytes(line, "v").Exists() && gjson.GetBytes(line, "op").Exists() {
			return true
		}
	}
	return false
}
