package importer

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/text/unicode/norm"
	"gopkg.in/yaml.v3"

	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/usertext"
)

// maxPage leaves room for several texts at their limit.
const maxPage = 4 << 20

// filesIn lists the files below a folder, by their paths from it, in the same order on every system.
func filesIn(dir string) (names []string, err error) {
	err = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
			names = append(names, name)
		}
		return err
	})
	if err != nil {
		return nil, fault.New("no-input", "cannot read the folder %s: %v", dir, errors.Unwrap(err)).Try("give the folder as PATH")
	}
	slices.SortFunc(names, func(a, b string) int { return strings.Compare(norm.NFC.String(a), norm.NFC.String(b)) })
	return names, nil
}

// openPage reads Markdown with front matter. For any other file it returns no reader.
func (in *Input) openPage(dir, name string) (r *reader, body page, err error) {
	path := filepath.Join(dir, filepath.FromSlash(name))
	// A link in a cloned repository could lead to a private file, and tickets are published.
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() || !strings.EqualFold(filepath.Ext(name), ".md") {
		return nil, nil, err
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, nil, err
	}
	defer file.Close()
	text, err := usertext.Read(file, path, maxPage)
	if err != nil {
		return nil, nil, err
	}
	return in.parsePage(path, text)
}

func (in *Input) parsePage(path, text string) (*reader, page, error) {
	lines := strings.Split(text, "\n")
	isRule := func(line string) bool { return strings.TrimRight(line, " \t") == "---" }
	start := slices.IndexFunc(lines, func(line string) bool { return strings.TrimSpace(line) != "" })
	if start < 0 || !isRule(lines[start]) {
		return nil, nil, nil
	}
	r := &reader{Record: newRecord(path, start+1), in: in}
	length := slices.IndexFunc(lines[start+1:], isRule)
	if length < 0 {
		return nil, nil, Damaged(r.Place(), "the front matter has no closing ---")
	}
	end := start + 1 + length
	lines[start] = "" // so that YAML counts lines as the file does
	clear(lines[:start])
	err := r.readFrontMatter(lines[:end])
	return r, lines[end+1:], err
}

func (r *reader) readFrontMatter(lines []string) error {
	for i, line := range lines {
		// People write "assignee: @ann", which Backlog.md accepts and YAML does not.
		if name, value, _ := strings.Cut(line, ":"); (name == "assignee" || name == "reporter") && strings.HasPrefix(strings.TrimLeft(value, " ["), "@") {
			lines[i] = name + ": " + strconv.Quote(strings.Trim(value, " []"))
		}
	}
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(strings.Join(lines, "\n")), &document); err != nil {
		line, problem := r.Line, strings.TrimPrefix(err.Error(), "yaml: ")
		if _, err := fmt.Sscanf(problem, "line %d:", &line); err == nil {
			_, problem, _ = strings.Cut(problem, ": ")
		}
		return Damaged(place(r.File, line), "the front matter is not YAML: %s", problem)
	}
	if len(document.Content) == 0 || document.Content[0].Kind != yaml.MappingNode {
		return Damaged(r.Place(), "the front matter has no fields")
	}
	for pair := range slices.Chunk(document.Content[0].Content, 2) {
		f := field{name: strings.ToLower(pair[0].Value), value: gjson.Parse(asJSON(pair[1])), line: pair[0].Line}
		if slices.ContainsFunc(r.fields, func(other field) bool { return other.name == f.name }) {
			r.fail(f, "the field is there twice")
		}
		r.fields = append(r.fields, f)
	}
	r.fields = r.sorted()
	return r.err
}

// asJSON keeps each scalar as it was written: the id 1.10 is not the number 1.1.
func asJSON(node *yaml.Node) string {
	var parts []string
	switch {
	case node.Kind == yaml.AliasNode && node.Alias.Kind == yaml.ScalarNode:
		return asJSON(node.Alias)
	case node.Kind == yaml.SequenceNode:
		for _, item := range node.Content {
			parts = append(parts, asJSON(item))
		}
		return "[" + strings.Join(parts, ",") + "]"
	case node.Kind == yaml.MappingNode:
		for pair := range slices.Chunk(node.Content, 2) {
			parts = append(parts, asJSON(&yaml.Node{Value: pair[0].Value})+":"+asJSON(pair[1]))
		}
		return "{" + strings.Join(parts, ",") + "}"
	case node.Tag == "!!null":
		return "null"
	}
	encoded, _ := json.Marshal(node.Value)
	return string(encoded)
}

// page is the lines of Markdown that no field has taken yet.
type page []string

func (p page) String() string { return strings.TrimSpace(strings.Join(p, "\n")) }

// cut removes the first section with the given heading, and returns what is under it.
func (p *page) cut(title string) page {
	var start, level int
	var fenced, marked bool
	end := len(*p)
	for i, line := range *p {
		line = strings.TrimSpace(line)
		// Between Backlog.md's markers, as in a block of code, a heading is only text.
		if strings.HasPrefix(line, "```") && !marked {
			fenced = !fenced
		} else if edge, ok := marker(line); ok && !fenced {
			marked = edge == "BEGIN"
		}
		depth, name := heading(line)
		if depth == 0 || fenced || marked {
			continue
		}
		if level > 0 && depth <= level {
			end = i
			break
		}
		if level == 0 && strings.EqualFold(name, title) {
			start, level = i, depth
		}
	}
	if level == 0 {
		return nil
	}
	section := slices.Clone((*p)[start+1 : end])
	*p = slices.Delete(*p, start, end)
	return section.unmarked()
}

func heading(line string) (depth int, title string) {
	title = strings.TrimLeft(line, "#")
	if depth = len(line) - len(title); !strings.HasPrefix(title, " ") {
		return 0, ""
	}
	return depth, strings.Trim(title, " \t[]*:")
}

// marker recognises "<!-- AC:BEGIN -->" and the like.
func marker(line string) (edge string, ok bool) {
	inside, ok := strings.CutPrefix(strings.TrimSpace(line), "<!-- ")
	edge = strings.TrimSuffix(inside[strings.LastIndexByte(inside, ':')+1:], " -->")
	return edge, ok && (edge == "BEGIN" || edge == "END") && strings.Count(inside, " ") == 1
}

func (p page) unmarked() page {
	return slices.DeleteFunc(p, func(line string) bool {
		_, ok := marker(line)
		return ok
	})
}
