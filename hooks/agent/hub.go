package agent

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/git-flowt/git-flowt/hooks/userfile"
)

const (
	// hubFile holds the rules for all agents. The others only point to it.
	hubFile    = "AGENTS.md"
	hubVersion = 1
	// optOut, on a line of its own, keeps our block out of a file.
	optOut = "<!-- flowt:off -->"
)

var managed = userfile.Block{Begin: "<!-- flowt:begin", End: "<!-- flowt:end -->"}

func hub(language string) part {
	return blockPart(hubFile, fmt.Sprintf("v%d; git flowt drift sync rewrites this block", hubVersion), phrasesIn(language).rules)
}

// blockPart is our block at the end of a Markdown file. The label follows its first marker.
func blockPart(path, label, body string) part {
	begin := managed.Begin + " " + label + " -->"
	remove := removeBlock(managed)
	return part{path: path, sign: begin, remove: remove, put: func(old []byte) ([]byte, error) {
		if hasLine(old, optOut) {
			return remove(old)
		}
		return managed.Put(old, begin+"\n\n"+body+"\n"+managed.End+"\n", len(old))
	}}
}

// removeBlock deletes a file that holds nothing but the block.
func removeBlock(block userfile.Block) edit {
	return func(old []byte) ([]byte, error) {
		if rest, err := block.Remove(old); len(rest) > 0 || len(old) == 0 || err != nil {
			return rest, err
		}
		return nil, nil
	}
}

// importer makes an agent's own instruction file import the hub, unless it does so already.
func (a *Adapter) importer(path string) part {
	const line = "@./" + hubFile
	p := blockPart(path, "pointer for "+a.Name, line+"\n")
	put := p.put
	p.put = func(old []byte) ([]byte, error) {
		if _, _, _, err := managed.Find(old); err != nil || hasLine(old, line, "@"+hubFile) && !hasLine(old, optOut) {
			return old, err
		}
		return put(old)
	}
	p.pointer = true
	return p
}

// ruleFile is a whole file of ours, in an agent's folder of rules, that points to the hub.
func (a *Adapter) ruleFile(file, frontMatter string) part {
	link := strings.Repeat("../", strings.Count(file, "/")) + hubFile
	p := blockPart(file, "pointer for "+a.Name, fmt.Sprintf("Read and follow [%s](%s), at the top of this repository.\n", path.Base(link), link))
	put := p.put
	p.put = func(old []byte) ([]byte, error) {
		if old == nil {
			old = []byte(frontMatter)
		}
		return put(old)
	}
	p.remove, p.pointer, p.whole = removeRuleFile, true, true
	return p
}

func removeRuleFile(old []byte) ([]byte, error) {
	if _, _, found, err := managed.Find(old); !found {
		return old, err
	}
	return nil, nil
}

// holdsOwnText reports whether a rule file has more than its front matter and our block.
func holdsOwnText(text []byte) bool {
	rest, _ := managed.Remove(bytes.TrimPrefix(text, []byte("\uFEFF"))) // broken markers have stopped the work before now
	if sections := bytes.SplitN(rest, []byte("---"), 3); len(sections) == 3 && len(sections[0]) == 0 {
		// Our own front matter is one line.
		if !bytes.Contains(bytes.TrimSpace(sections[1]), []byte("\n")) {
			rest = sections[2]
		}
	}
	return len(bytes.TrimSpace(rest)) > 0
}

func hasLine(text []byte, anyOf ...string) bool {
	for line := range bytes.Lines(text) {
		if slices.Contains(anyOf, string(bytes.TrimSpace(line))) {
			return true
		}
	}
	return false
}

// appendLines adds lines to a text, ending them as it ends its own.
func appendLines(text []byte, lines ...string) []byte {
	end := "\n"
	if bytes.Contains(text, []byte("\r\n")) {
		end = "\r\n"
	}
	if len(text) > 0 && !bytes.HasSuffix(text, []byte("\n")) {
		lines = slices.Insert(lines, 0, "")
	}
	return slices.Concat(text, []byte(strings.Join(lines, end)+end))
}
