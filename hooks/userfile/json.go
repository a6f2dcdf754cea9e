package userfile

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/jsonc"

	"github.com/git-flowt/git-flowt/gitflow/fault"
)

// JSON edits a settings file in place: what it adds follows the file's layout,
// and deleting it again gives back the same bytes. A path names an object's
// members by key and a list's by index.
type JSON struct {
	text string
	bare string // the text with its comments blanked out, so that offsets agree
}

// Dialect is the JSON that a file's own program reads. None here takes trailing commas.
type Dialect int

// The dialects.
const (
	Strict Dialect = iota
	WithComments
)

// ParseJSON takes a JSON object. No text at all counts as an empty one.
func ParseJSON(text []byte, dialect Dialect) (*JSON, error) {
	if len(bytes.TrimSpace(text)) == 0 {
		text = []byte("{}\n")
	}
	j := &JSON{text: string(text), bare: string(text)}
	if dialect == WithComments {
		j.bare = blankComments(j.text)
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(j.bare), new(json.RawMessage))); ok {
		line := 1 + bytes.Count(text[:syntax.Offset], []byte("\n"))
		if json.Valid([]byte(blankComments(j.text))) {
			return nil, fault.New("broken-json", "line %d has a comment, and this file has to be plain JSON", line).
				Try("take the comments out of the file, then run this again")
		}
		return nil, brokenJSON("line %d is not valid JSON: %v", line, syntax)
	}
	if !j.Get().IsObject() {
		return nil, brokenJSON("it should hold a JSON object")
	}
	return j, nil
}

// blankComments hides the commas from the library, which would blank the trailing ones too.
func blankComments(text string) string {
	const hidden = "\xff" // in no UTF-8 text
	return strings.ReplaceAll(string(jsonc.ToJSON([]byte(strings.ReplaceAll(text, ",", hidden)))), hidden, ",")
}

func brokenJSON(format string, args ...any) error {
	return fault.New("broken-json", format, args...).Try("mend the file, then run this again")
}

// Bytes returns the text, or nil once it has no member and no comment left.
func (j *JSON) Bytes() []byte {
	if len(j.members(j.root())) == 0 && !j.hasComment(0, len(j.text)) {
		return nil
	}
	return []byte(j.text)
}

// Get returns the value at a path.
func (j *JSON) Get(path ...string) gjson.Result {
	if found, missing := j.find(path); len(missing) == 0 {
		return gjson.Parse(j.raw(found))
	}
	return gjson.Result{}
}

// Has reports whether a path holds the value, in whatever layout and key order.
func (j *JSON) Has(value any, path ...string) bool {
	return reflect.DeepEqual(j.Get(path...).Value(), gjson.Parse(encode(value, "", "")).Value())
}

// Set puts a value at a path, making the objects on the way.
func (j *JSON) Set(value any, path ...string) error {
	found, missing := j.find(path)
	switch {
	case len(missing) == 0:
		j.splice(found.value, found.end, j.layOut(value, j.indentAt(found.start)))
		return nil
	case j.text[found.value] != '{':
		return brokenJSON("%s should be an object", strings.Join(path[:len(path)-len(missing)], "."))
	}
	for _, key := range slices.Backward(missing[1:]) {
		value = map[string]any{key: value}
	}
	j.add(found, encode(missing[0], "", "")+": ", value)
	return nil
}

// Append adds a value to the list at a path, making the list if need be.
func (j *JSON) Append(value any, path ...string) error {
	found, missing := j.find(path)
	switch {
	case len(missing) > 0:
		return j.Set([]any{value}, path...)
	case j.text[found.value] != '[':
		return brokenJSON("%s should be a list", strings.Join(path, "."))
	}
	j.add(found, "", value)
	return nil
}

// Delete takes out the value at a path, and the objects and lists that this leaves empty. Comments around it stay.
func (j *JSON) Delete(path ...string) {
	found, missing := j.find(path)
	if len(missing) > 0 {
		return
	}
	parentPath := path[:len(path)-1]
	parent, _ := j.find(parentPath)
	siblings := j.members(parent)
	switch i := slices.Index(siblings, found); {
	case i < len(siblings)-1:
		j.cutCommaAfter(found)
		j.cut(found)
	case i > 0:
		j.cut(found)
		j.cutCommaAfter(siblings[i-1])
	case j.hasComment(parent.start, found.start) || j.hasComment(found.end, parent.end):
		j.cut(found)
	case len(parentPath) > 0:
		j.Delete(parentPath...)
	default:
		j.splice(parent.value, parent.end, "{}")
	}
}

// cut takes out a member with the space before it, unless that would draw what follows into a comment.
func (j *JSON) cut(m member) {
	start := j.spaceBefore(m.start)
	if j.inLineComment(start) && !strings.HasPrefix(strings.TrimLeft(j.text[m.end:], " \t\r"), "\n") {
		start = m.start
	}
	j.splice(start, m.end, "")
}

func (j *JSON) cutCommaAfter(m member) {
	comma := m.end + strings.IndexByte(j.bare[m.end:], ',')
	j.splice(comma, comma+1, "")
}

// member is where one entry lies in the text: its key, if it has one, is at start.
type member struct {
	name              string
	start, value, end int
}

const space = " \t\r\n"

func (j *JSON) root() member {
	start := len(j.bare) - len(strings.TrimLeft(j.bare, space))
	return member{start: start, value: start, end: len(strings.TrimRight(j.bare, space))}
}

func (j *JSON) raw(m member) string { return j.bare[m.value:m.end] }

func (j *JSON) members(parent member) []member {
	container := gjson.Parse(j.raw(parent))
	if container.Type != gjson.JSON {
		return nil
	}
	var members []member
	for key, value := range container.ForEach {
		at := parent.value + value.Index
		m := member{name: strconv.Itoa(len(members)), start: at, value: at, end: at + len(value.Raw)}
		if container.IsObject() {
			m.name, m.start = key.Str, parent.value+key.Index
		}
		members = append(members, m)
	}
	return members
}

// find follows a path as far as it leads, and returns the rest of it.
func (j *JSON) find(path []string) (found member, missing []string) {
	found = j.root()
	for depth, name := range path {
		members := j.members(found)
		slices.Reverse(members) // of two equal keys, the last counts
		i := slices.IndexFunc(members, func(m member) bool { return m.name == name })
		if i < 0 {
			return found, path[depth:]
		}
		found = members[i]
	}
	return found, nil
}

// add puts a value, after its label, at the end of an object or a list, below any comments there.
func (j *JSON) add(parent member, label string, value any) {
	siblings, end := j.members(parent), j.spaceBefore(parent.end-1)
	if len(siblings) == 0 {
		outer := j.indentAt(parent.start)
		inner := outer + j.indentStep()
		if !j.hasComment(parent.value, parent.end) {
			j.splice(end, parent.end-1, "\n"+outer)
		}
		j.splice(end, end, "\n"+inner+label+j.layOut(value, inner))
		return
	}
	last := siblings[len(siblings)-1]
	if gap := j.text[j.spaceBefore(last.start):last.start]; strings.Contains(gap, "\n") || j.inLineComment(end) {
		indent := j.indentAt(last.start)
		j.splice(end, end, "\n"+indent+label+j.layOut(value, indent))
	} else {
		j.splice(end, end, gap+label+encode(value, "", ""))
	}
	j.splice(last.end, last.end, ",")
}

// spaceBefore returns where the white space that ends at an offset starts.
func (j *JSON) spaceBefore(offset int) int { return len(strings.TrimRight(j.text[:offset], space)) }

func (j *JSON) hasComment(start, end int) bool { return j.text[start:end] != j.bare[start:end] }

func (j *JSON) inLineComment(offset int) bool {
	return !strings.HasSuffix(blankComments(j.text[:offset]+"x"), "x")
}

func (j *JSON) splice(start, end int, text string) {
	if strings.Contains(j.text, "\r\n") {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	j.text = j.text[:start] + text + j.text[end:]
	j.bare = blankComments(j.text)
}

// indentAt returns the indentation of the line that holds an offset.
func (j *JSON) indentAt(offset int) string {
	line := j.text[strings.LastIndexByte(j.text[:offset], '\n')+1 : offset]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

func (j *JSON) indentStep() string {
	var step string
	if members := j.members(j.root()); len(members) > 0 {
		step = j.indentAt(members[0].start)
	}
	return cmp.Or(step, "  ")
}

func (j *JSON) layOut(value any, indent string) string { return encode(value, indent, j.indentStep()) }

func encode(value any, prefix, step string) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(prefix, step)
	if err := encoder.Encode(value); err != nil {
		panic(err) // the values are ours, and all have a JSON form
	}
	return strings.TrimSuffix(text.String(), "\n")
}
