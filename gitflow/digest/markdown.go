package digest

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/git-flowt/git-flowt/gitflow/usertext"
)

const cutNotice = "\n---\n\n**Cut to fit.** For all of it, run `git flowt digest`.\n"

// Markdown returns the page in at most limit bytes, or whole for a limit of 0.
// To fit, it first shortens long texts and then leaves out the end.
func (d *Digest) Markdown(limit int) string {
	blocks := d.Page()
	whole := markdown(blocks, 0)
	if limit == 0 || len(whole) <= limit {
		return whole
	}
	for i := range blocks {
		blocks[i] = blocks[i].shortened()
	}
	return markdown(blocks, max(limit-len(cutNotice), 1)) + cutNotice
}

// markdown stops before a block that would pass the limit, so nothing is left open.
func markdown(blocks []Block, limit int) string {
	var out strings.Builder
	var inList bool
	for i, block := range blocks {
		text := block.markdown()
		// A quote or a diff belongs to the item before it.
		attached := inList && (block.Kind == Quote || block.Kind == Diff)
		if attached {
			text = prefixed("  ", text)
		}
		if i > 0 && !attached && (!inList || block.Kind != Item) {
			text = "\n" + text
		}
		if limit > 0 && out.Len()+len(text) > limit {
			break
		}
		out.WriteString(text)
		inList = attached || block.Kind == Item
	}
	return out.String()
}

func (b Block) shortened() Block {
	const textLength, spanLength, listLength = 1500, 400, 50
	b.Text = clip(b.Text, textLength)
	if len(b.Paths) > listLength {
		b.Paths = append(b.Paths[:listLength:listLength], "… (cut)")
	}
	if len(b.Spans) > listLength {
		b.Spans = append(b.Spans[:listLength:listLength], Span{Text: " … (cut)"})
	}
	for i := range b.Spans {
		b.Spans[i].Text = clip(b.Spans[i].Text, spanLength)
	}
	return b
}

func clip(text string, length int) string {
	if len(text) <= length {
		return text
	}
	return strings.ToValidUTF8(text[:length], "") + "… (cut)"
}

func (b Block) markdown() string {
	line := [...]string{Unmarked: "", Good: "✅ ", Notable: "⚠️ ", Bad: "❌ "}[b.Mark] + strings.TrimSpace(inline(b.Spans))
	switch b.Kind {
	case Title:
		return "## " + line + "\n"
	case Heading:
		return "### " + line + "\n"
	case Item:
		return "- " + line + "\n"
	case Quote:
		return prefixed("> ", prose(b.Text))
	case Diff:
		return prefixed("> ", fenced("diff", b.Text))
	case Fold:
		var list strings.Builder
		for _, path := range b.Paths {
			list.WriteString("- " + codeSpan(path) + "\n")
		}
		return fmt.Sprintf("<details><summary>%s</summary>\n\n%s\n</details>\n", line, list.String())
	default:
		return line + "\n"
	}
}

func inline(spans []Span) string {
	var out strings.Builder
	for i := 0; i < len(spans); i++ {
		span := spans[i]
		// Plain neighbours are escaped as one, or two harmless halves could join.
		for span == (Span{Text: span.Text}) && i+1 < len(spans) && spans[i+1] == (Span{Text: spans[i+1].Text}) {
			i++
			span.Text += spans[i].Text
		}
		switch {
		case span.Code:
			out.WriteString(codeSpan(span.Text))
		case span.Strong:
			out.WriteString("**" + escaped(span.Text) + "**")
		case isWebAddress(span.URL):
			out.WriteString("[" + escaped(span.Text) + "](<" + span.URL + ">)")
		default:
			out.WriteString(escaped(span.Text))
		}
	}
	return out.String()
}

func isWebAddress(url string) bool {
	unsafe := func(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune("<>\\`", r) }
	return (strings.HasPrefix(url, "https://") || strings.HasPrefix(url, "http://")) && !strings.ContainsFunc(url, unsafe)
}

// prose keeps someone's text as they typed it. Where that has code in it, its
// indentation matters more than wrapping does.
func prose(text string) string {
	lines := strings.Split(strings.Trim(usertext.Printable(text), "\n"), "\n")
	if slices.ContainsFunc(lines, func(line string) bool { return strings.HasPrefix(line, "```") || strings.IndexAny(line, " \t") == 0 }) {
		return fenced("text", text)
	}
	for i, line := range lines {
		if lines[i] = escaped(line); line != "" && i+1 < len(lines) && lines[i+1] != "" {
			lines[i] += "  " // a hard line break
		}
	}
	return strings.Join(lines, "\n") + "\n"
}

func fenced(language, text string) string {
	fence := backticks(text, 3)
	return fence + language + "\n" + strings.Trim(usertext.Printable(text), "\n") + "\n" + fence + "\n"
}

func codeSpan(text string) string {
	text = usertext.Line(text)
	if text == "" {
		return ""
	}
	fence := backticks(text, 1)
	if len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + text + fence
}

// backticks returns a run that is longer than any in the text.
func backticks(text string, least int) string {
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '`' }) {
		least = max(least, len(run)+1)
	}
	return strings.Repeat("`", least)
}

func prefixed(prefix, text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		out.WriteString(prefix + line)
	}
	return out.String()
}

// escaped makes text one line that Markdown shows as it is.
func escaped(text string) string {
	runes := []rune(strings.ReplaceAll(usertext.Printable(text), "\n", " "))
	// Here stands what would start a list, a heading or a rule.
	lead := slices.IndexFunc(runes, func(r rune) bool { return !unicode.IsSpace(r) && !unicode.IsDigit(r) })
	inWord := func(i int) bool {
		return i >= 0 && i < len(runes) && (unicode.IsLetter(runes[i]) || unicode.IsDigit(runes[i]))
	}
	var out strings.Builder
	for i, r := range runes {
		switch {
		case r == '<':
			out.WriteString("&lt;")
		case r == '&':
			out.WriteString("&amp;")
		case r == '@':
			out.WriteString("@&#8288;") // an invisible joiner, so that nobody is notified again
		case strings.ContainsRune("\\`*[]>|~!$", r),
			r == '_' && (!inWord(i-1) || !inWord(i+1)),
			r == '#' && !inWord(i+1),
			r == ':' && i+1 < len(runes) && !unicode.IsSpace(runes[i+1]), // a link or an emoji
			r == '.' && strings.EqualFold(string(runes[max(i-3, 0):i]), "www"),
			i == lead && strings.ContainsRune("-+=.)", r) && (r != '.' && r != ')' || inWord(i-1)):
			out.WriteString("\\" + string(r))
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}
