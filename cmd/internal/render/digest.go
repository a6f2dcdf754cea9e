package render

import (
	"bufio"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow/digest"
)

// Digest prints the page. No line starts with someone else's text, which a CI
// log could take for a command.
func (p *Printer) Digest(d *digest.Digest) {
	indent := "  "
	for _, block := range d.Page() {
		switch block.Kind {
		case digest.Title:
			p.spans("", block, Bold)
		case digest.Heading:
			p.Line("")
			p.spans("", block, Bold)
		case digest.Paragraph:
			indent = "  "
			p.spans("  ", block, Plain)
		case digest.Item, digest.Fold:
			indent = "    "
			p.spans("  ", block, Plain)
		case digest.Quote:
			p.Text(indent+p.paint(Dim, "│")+" ", block.Text)
		case digest.Diff:
			p.Diff(indent+p.paint(Dim, "│")+" ", block.Text)
		}
	}
}

func (p *Printer) spans(indent string, block digest.Block, style Style) {
	var parts []any
	if mark := [...]Styled{digest.Unmarked: {}, digest.Good: {Green, "✓ "}, digest.Notable: {Yellow, "! "}, digest.Bad: {Red, "✗ "}}[block.Mark]; mark.Text != "" {
		parts = append(parts, mark)
	} else if block.Kind == digest.Item || block.Kind == digest.Fold {
		parts = append(parts, Dim.Of("- "))
	}
	var address string
	for _, span := range block.Spans {
		switch {
		case span.Code:
			parts = append(parts, Cyan.Of(span.Text))
		case span.Strong:
			parts = append(parts, Bold.Of(span.Text))
		default:
			parts = append(parts, style.Of(span.Text))
		}
		if span.URL != "" {
			address = "  " + span.URL
		}
	}
	parts = append(parts, Dim.Of(address))
	p.Line(indent+strings.Repeat("%s", len(parts)), parts...)
}

// ForActionsLog prints what write does, less the one workflow command that the
// runner obeys in the middle of a line. The substitute takes its place.
func (p *Printer) ForActionsLog(substitute string, write func(*Printer)) {
	var text strings.Builder
	held := *p
	held.out = bufio.NewWriter(&text)
	write(&held)
	_ = held.Flush() // a Builder does not fail
	_, _ = p.out.WriteString(strings.ReplaceAll(text.String(), "##[", substitute))
}
