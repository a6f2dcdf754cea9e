// Package render turns results into text for people and JSON for programs. All
// text passes through a Printer, which keeps other people's words from steering
// the terminal.
package render

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"iter"
	"os"
	"strings"
	"time"

	"github.com/cli/go-gh/v2/pkg/tableprinter"
	"github.com/cli/go-gh/v2/pkg/term"

	"github.com/git-flowt/git-flowt/gitflow/usertext"
)

// Printer writes to one stream: with colour and aligned tables on a terminal,
// as plain text elsewhere.
type Printer struct {
	out      *bufio.Writer
	terminal bool
	colour   bool
	began    time.Time
	reported time.Time
}

// New returns a printer for standard output or standard error.
func New(file *os.File) *Printer {
	terminal := term.IsTerminal(file)
	colour := !term.IsColorDisabled() && (terminal && os.Getenv("TERM") != "dumb" || term.IsColorForced())
	return &Printer{out: bufio.NewWriter(file), terminal: terminal, colour: colour, began: time.Now()}
}

// Flush sends what has been printed.
func (p *Printer) Flush() error { return p.out.Flush() }

// Style is a way to set text off.
type Style string

// The styles, as parameters of the SGR control sequence.
const (
	Plain  Style = ""
	Bold   Style = "1"
	Dim    Style = "2"
	Red    Style = "31"
	Green  Style = "32"
	Yellow Style = "33"
	Blue   Style = "34"
	Cyan   Style = "36"
)

// Styled is text in a style, as an argument of Line.
type Styled struct {
	Style Style
	Text  string
}

// Of returns text in the style.
func (s Style) Of(text string) Styled { return Styled{s, text} }

func (p *Printer) paint(style Style, text string) string {
	if !p.colour || style == Plain || text == "" {
		return text
	}
	return "\x1b[" + string(style) + "m" + text + "\x1b[0m"
}

var unbroken = strings.NewReplacer("\n", " ", "\t", " ")

// Line prints one line. Each argument is Styled, or is printed as by %v; either
// way it stays on that line and takes the verb %s.
func (p *Printer) Line(layout string, args ...any) {
	safe := make([]any, len(args))
	for i, arg := range args {
		styled, ok := arg.(Styled)
		if !ok {
			styled.Text = fmt.Sprint(arg)
		}
		safe[i] = p.paint(styled.Style, unbroken.Replace(usertext.Printable(styled.Text)))
	}
	fmt.Fprintf(p.out, layout+"\n", safe...)
}

// Text prints lines of someone's text, each after an indent.
func (p *Printer) Text(indent, text string) {
	p.lines(indent, text, func(string) Style { return Plain })
}

// Diff prints the hunks of a unified diff.
func (p *Printer) Diff(indent, hunks string) {
	p.lines(indent, hunks, func(line string) Style {
		return map[string]Style{"+": Green, "-": Red, "@": Cyan}[line[:min(1, len(line))]]
	})
}

func (p *Printer) lines(indent, text string, style func(line string) Style) {
	for line := range strings.Lines(usertext.Printable(text)) {
		if line = strings.TrimSuffix(line, "\n"); line != "" {
			line = indent + p.paint(style(line), line)
		}
		fmt.Fprintln(p.out, line)
	}
}

// Note prints a remark that is not part of the result.
func (p *Printer) Note(text string) { p.Line("%s", Dim.Of(text)) }

// Passed says that all is well.
func (p *Printer) Passed(text string) { p.Line("%s %s", Green.Of("✓"), text) }

// Next names the command to run next, if there is one.
func (p *Printer) Next(command string) {
	if command != "" {
		p.Line("%s %s", Bold.Of("next:"), Cyan.Of(command))
	}
}

// Table prints rows in columns, or separated by tabs where no terminal reads them.
func (p *Printer) Table(rows iter.Seq[[]Styled]) {
	table := tableprinter.New(p.out, p.terminal, p.Width())
	for row := range rows {
		for i, cell := range row {
			colour := tableprinter.WithColor(func(text string) string { return p.paint(cell.Style, text) })
			if text := usertext.Line(cell.Text); i == 0 {
				table.AddField(text, colour, tableprinter.WithTruncate(nil)) // it names the row
			} else {
				table.AddField(text, colour)
			}
		}
		table.EndRow()
	}
	_ = table.Render() // Flush reports a failure to write
}

// Width returns how many columns the terminal has.
func (p *Printer) Width() int {
	if p.terminal {
		if width, _, err := term.FromEnv().Size(); err == nil && width > 0 {
			return width
		}
	}
	return 100
}

// JSON prints one document.
func (p *Printer) JSON(document any) {
	p.encode(document)
	_ = p.out.WriteByte('\n')
}

func (p *Printer) encode(value any) {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	if p.terminal {
		encoder.SetIndent("", "  ")
	}
	if err := encoder.Encode(value); err != nil {
		panic(err) // every result has a JSON form
	}
	// JSON lets the C1 controls through, and some terminals obey them.
	rest := bytes.TrimSuffix(encoded.Bytes(), []byte("\n"))
	for {
		i := bytes.IndexFunc(rest, func(r rune) bool { return r >= 0x80 && r <= 0x9f })
		if i < 0 {
			break
		}
		fmt.Fprintf(p.out, `%s\u%04x`, rest[:i], rest[i+1])
		rest = rest[i+2:]
	}
	_, _ = p.out.Write(rest)
}

// Warning says at once what went wrong without stopping the work.
func (p *Printer) Warning(message string) {
	p.Line("flowt: %s %s", Yellow.Of("warning:"), message)
	_ = p.Flush()
}

// Progress reports on long work: not before a second has passed, and then in
// place on a terminal, or every few seconds in a log.
func (p *Printer) Progress(task string, done, total int) {
	layout, interval := "%s: %d of %d\n", 5*time.Second
	if p.terminal {
		layout, interval = "\r%s: %d of %d\x1b[K", time.Second/10
	}
	switch {
	case done == total && p.terminal && !p.reported.IsZero():
		fmt.Fprint(p.out, "\r\x1b[K")
	case done < total && time.Since(p.began) > time.Second && time.Since(p.reported) > interval:
		p.reported = time.Now()
		fmt.Fprintf(p.out, layout, task, done, total)
	}
	_ = p.Flush()
}
