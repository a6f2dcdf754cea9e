package digest

// Block is a piece of the page. The page is worded once, as blocks, and each
// format escapes every span and text, so no wording can forget to.
type Block struct {
	Kind  Kind
	Mark  Mark
	Spans []Span   // of a title, a heading, a paragraph, an item or a fold
	Text  string   // of a quote or a diff
	Paths []string // inside a fold
}

// Kind is the shape of a block.
type Kind int

// The kinds.
const (
	Title Kind = iota
	Heading
	Paragraph
	Item
	Quote
	Diff
	Fold
)

// Mark is a judgement at the start of a line.
type Mark int

// The marks.
const (
	Unmarked Mark = iota
	Good
	Notable
	Bad
)

// Span is a run of text within a line.
type Span struct {
	Text   string
	Strong bool
	Code   bool
	URL    string
}

func strong(text string) Span    { return Span{Text: text, Strong: true} }
func code(text string) Span      { return Span{Text: text, Code: true} }
func link(text, url string) Span { return Span{Text: text, URL: url} }

func codes(texts []string) []Span {
	var spans []Span
	for i, text := range texts {
		if i > 0 {
			spans = append(spans, Span{Text: ", "})
		}
		spans = append(spans, code(text))
	}
	return spans
}

type page []Block

// add appends a line, whose parts are strings, spans or lists of spans.
func (p *page) add(kind Kind, mark Mark, parts ...any) {
	*p = append(*p, Block{Kind: kind, Mark: mark})
	p.extend(parts...)
}

// extend goes on with the last line.
func (p *page) extend(parts ...any) {
	last := &(*p)[len(*p)-1]
	for _, part := range parts {
		switch v := part.(type) {
		case string:
			last.Spans = append(last.Spans, Span{Text: v})
		case Span:
			last.Spans = append(last.Spans, v)
		default:
			last.Spans = append(last.Spans, part.([]Span)...)
		}
	}
}

func (p *page) heading(parts ...any)         { p.add(Heading, Unmarked, parts...) }
func (p *page) say(parts ...any)             { p.add(Paragraph, Unmarked, parts...) }
func (p *page) item(mark Mark, parts ...any) { p.add(Item, mark, parts...) }

// label introduces a list, unless that is empty.
func (p *page) label(text string, length int) {
	if length > 0 {
		p.say(strong(text))
	}
}

func (p *page) quote(text string) {
	if text != "" {
		*p = append(*p, Block{Kind: Quote, Text: text})
	}
}
