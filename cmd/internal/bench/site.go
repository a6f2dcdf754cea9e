//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"strings"
	"time"
)

// site is a repository with as many tickets, files and commits as its size,
// and a ticket under way.
type site struct {
	place
	size   int
	random *rand.Rand
	made   map[string]bool
	mcp    *server
	owner  owner
	forge  []string // the variables that lead to the stand-in GitHub
}

const policy = `[[check]]
name = "test"
run = "true"

[[role]]
name = "backend"
paths = ["src/"]
keywords = ["upload"]
`

const ignored = "*.log\n*.py[cod]\n.env\n.vscode/*\n[Bb]uild/\nnode_modules/\n"

func newSite(scratch place, size int, seed uint64) *site {
	log.Printf("Making a repository of %d tickets, files and commits", size)
	s := &site{place: scratch.in(fmt.Sprint(size, "/repo")), size: size, random: rand.New(rand.NewPCG(seed, 0)), made: map[string]bool{}}
	check(os.MkdirAll(s.dir, 0o755))
	s.write("../tickets.jsonl", s.tickets(size))
	s.feed(strings.NewReader(s.history()), `
		git init -q && git fast-import --quiet && git reset -q --hard
		git flowt import --from beads ../tickets.jsonl
		git gc -q
		git clone -q --mirror . ../remote.git && git -C ../remote.git update-ref -d refs/flowt/local
		git remote add origin ../remote.git && git fetch -q && git remote set-head origin main
		git flowt init
		git flowt start "The work in hand" --key work --branch work --boundary . --boundary "!docs" --boundary "!*.log" --contract "All stays" --plan "Change a file"
		echo >>work.txt && git commit -qam Work && git push -qu origin work
		git flowt sync`)
	return s
}

// once runs a set-up that several scenarios share.
func (s *site) once(name string, setUp func()) {
	if !s.made[name] {
		s.made[name] = true
		setUp()
	}
}

var syllables = strings.Fields("ba ce di fo gu ha je ki lo mu na pe qui ro su ta ve wi xo zu 가 나 도 르 미 서")

// words draws from a large vocabulary, in which short words are the common ones.
func (s *site) words(n int) string {
	words := make([]string, n)
	for i := range words {
		for range 2 + s.random.IntN(3) {
			words[i] += syllables[s.random.IntN(len(syllables))]
		}
	}
	return strings.Join(words, " ")
}

func (s *site) path(i int) string { return fmt.Sprintf("src/p%d/q%d/f%d.go", i/1000, i/25%40, i) }

// history is a fast-import stream: all the files, then commits that each change a few.
func (s *site) history() string {
	var stream strings.Builder
	put := func(path, content string) {
		fmt.Fprintf(&stream, "M 644 inline %s\ndata %d\n%s\n", path, len(content), content)
	}
	for commit := range s.size {
		fmt.Fprintf(&stream, "commit refs/heads/main\ncommitter Ada <ada@example.com> %d +0000\ndata <<END\n%s\nEND\n", 1.6e9+commit*600, s.words(5))
		first, count := s.random.IntN(s.size), 1+s.random.IntN(3)
		if commit == 0 {
			first, count = 0, s.size
			put(".flowt.toml", policy)
			put(".gitignore", ignored)
			put("work.txt", "work\n")
		}
		for i := first; i < min(first+count, s.size); i++ {
			put(s.path(i), "// Package q "+s.words(8)+".\npackage q\n\nvar text = `"+s.words(60)+"`\n")
		}
	}
	return stream.String()
}

// tickets is a beads export. A third are open, and some have comments or blockers.
func (s *site) tickets(count int) string {
	type comment struct {
		Author string `json:"author"`
		Text   string `json:"text"`
	}
	type dependency struct {
		Issue string `json:"issue_id"`
		On    string `json:"depends_on_id"`
		Type  string `json:"type"`
	}
	type issue struct {
		ID           string       `json:"id"`
		Title        string       `json:"title"`
		Description  string       `json:"description"`
		Status       string       `json:"status"`
		Priority     int          `json:"priority"`
		Labels       []string     `json:"labels"`
		Created      time.Time    `json:"created_at"`
		Comments     []comment    `json:"comments"`
		Dependencies []dependency `json:"dependencies"`
	}
	var lines strings.Builder
	for i := range count {
		t := issue{
			ID: fmt.Sprint("t-", i), Title: s.words(6), Description: s.words(30), Status: []string{"open", "closed", "closed"}[i%3],
			Priority: s.random.IntN(5), Labels: []string{syllables[s.random.IntN(8)]}, Created: time.Unix(1.6e9+int64(i)*600, 0).UTC(),
		}
		for range s.random.IntN(3) {
			t.Comments = append(t.Comments, comment{"Bo", s.words(12)})
		}
		if i > 0 && s.random.IntN(4) == 0 {
			t.Dependencies = []dependency{{t.ID, fmt.Sprint("t-", s.random.IntN(i)), "blocks"}}
		}
		check(json.NewEncoder(&lines).Encode(t))
	}
	return lines.String()
}

// expand fills in a random ticket, number, word and file.
func (s *site) expand(text string) string {
	return strings.NewReplacer(
		"TICKET", fmt.Sprint("t-", s.random.IntN(s.size)), "NUMBER", fmt.Sprint("n", s.random.Uint32()), "WORD", s.words(1), "FILE", s.path(s.random.IntN(s.size)), "HERE", s.dir,
	).Replace(text)
}
