package importer

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"
	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxLine leaves room for a record with hundreds of texts at their limit.
const maxLine = 256 << 20

// eachObject reads JSON Lines, and passes on each object with its line's number.
func eachObject(file io.Reader, name string, visit func(line int, object gjson.Result) error) error {
	lines := bufio.NewScanner(transform.NewReader(file, textunicode.BOMOverride(transform.Nop)))
	lines.Buffer(make([]byte, 64<<10), maxLine)
	number := 1
	for ; lines.Scan(); number++ {
		// Files that were joined have a byte-order mark in the middle.
		line := strings.TrimSpace(strings.TrimPrefix(lines.Text(), "\uFEFF"))
		if line == "" {
			continue
		}
		if problem := notAnObject(line); problem != "" {
			return Damaged(place(name, number), "%s", problem)
		}
		if err := visit(number, gjson.Parse(line)); err != nil {
			return err
		}
	}
	if err := lines.Err(); err != nil {
		return Damaged(place(name, number), "%v", err)
	}
	return nil
}

func notAnObject(line string) (problem string) {
	switch {
	case !utf8.ValidString(line):
		return "the line is not UTF-8 text"
	case line[0] != '{':
		return "the line is not a JSON object; the file must have one on each line"
	case !json.Valid([]byte(line)):
		return fmt.Sprintf("the line is not a whole JSON object: %v", json.Unmarshal([]byte(line), new(struct{})))
	}
	return ""
}
