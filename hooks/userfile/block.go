package userfile

import (
	"bytes"
	"slices"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow/fault"
)

// Block is the part of a file that is ours: from a line that starts with Begin
// to the line End. Putting and removing it give back the same bytes.
type Block struct{ Begin, End string }

// Comment is the block in a file whose comments start with "#".
var Comment = Block{Begin: "# flowt:begin", End: "# flowt:end"}

// Wrap returns a body between the two markers.
func (b Block) Wrap(body string) string { return b.Begin + "\n" + body + b.End + "\n" }

// Find returns where the block's lines start and end; found is false if the text has none.
func (b Block) Find(text []byte) (start, end int, found bool, err error) {
	var begins, ends []int
	var offset int
	for line := range bytes.Lines(text) {
		if marker := bytes.TrimSpace(line); bytes.HasPrefix(marker, []byte(b.Begin)) {
			begins = append(begins, offset)
		} else if rest, ok := bytes.CutPrefix(marker, []byte(b.End)); ok {
			// Appending to a file with no final newline puts the user's text there.
			if len(rest) > 0 {
				return 0, 0, false, fault.New("broken-markers", "text follows %q on its line", b.End).Try("move it to a line of its own")
			}
			ends = append(ends, offset+len(line))
		}
		offset += len(line)
	}
	switch {
	case len(begins)+len(ends) == 0:
		return 0, 0, false, nil
	case len(begins) != 1 || len(ends) != 1 || ends[0] <= begins[0]:
		return 0, 0, false, fault.New("broken-markers", "it should have %q and then %q, once each", b.Begin, b.End).
			Try("mend or delete those lines")
	}
	return begins[0], ends[0], true, nil
}

// Put replaces the block with the given lines, which include its markers. Where
// there is none they go at offset, the start of a line or the end of the text.
func (b Block) Put(text []byte, lines string, offset int) ([]byte, error) {
	start, end, found, err := b.Find(text)
	if err != nil {
		return nil, err
	}
	if !found {
		start, end = offset, offset
	}
	// A text without a final newline stays one, which tells Remove what to take back.
	if end == len(text) && end > 0 && text[end-1] != '\n' {
		if lines = strings.TrimSuffix(lines, "\n"); !found {
			lines = "\n" + lines
		}
	}
	if first, _, _ := bytes.Cut(text, []byte("\n")); bytes.HasSuffix(first, []byte("\r")) {
		lines = strings.ReplaceAll(lines, "\n", "\r\n")
	}
	return slices.Concat(text[:start], []byte(lines), text[end:]), nil
}

// Remove takes the block out.
func (b Block) Remove(text []byte) ([]byte, error) {
	start, end, found, err := b.Find(text)
	if !found {
		return text, err
	}
	before := text[:start]
	if text[end-1] != '\n' {
		before = bytes.TrimSuffix(before, []byte("\n"))
		if first, _, _ := bytes.Cut(text, []byte("\n")); bytes.HasSuffix(first, []byte("\r")) {
			before = bytes.TrimSuffix(before, []byte("\r"))
		}
	}
	return append(append([]byte{}, before...), text[end:]...), nil
}
