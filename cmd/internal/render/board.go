package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cli/go-gh/v2/pkg/text"

	"github.com/git-flowt/git-flowt/gitflow"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
	"github.com/git-flowt/git-flowt/gitflow/usertext"
)

// Board is the tickets by phase.
type Board struct {
	Columns []BoardColumn `json:"columns"`
}

// BoardColumn is one phase. Count includes the tickets that the limit left out.
type BoardColumn struct {
	Phase   ticket.Phase `json:"phase"`
	Count   int          `json:"count"`
	Tickets []Listed     `json:"tickets"`
}

// BoardOf returns the result of asking for the board.
func BoardOf(columns []gitflow.Column) (board Board) {
	for _, c := range columns {
		board.Columns = append(board.Columns, BoardColumn{c.Phase, c.Count, ListOf(c.Tickets)})
	}
	return board
}

const (
	gutter       = "  "
	emptyColumn  = len("EXECUTE 0")
	narrowColumn = 14
	wideColumn   = 44
)

// Board draws the phases side by side. In a pipe, or where they do not fit, each is a list below the last.
func (p *Printer) Board(columns []gitflow.Column) {
	room, filled := p.Width()-len(gutter)*(len(columns)-1), 0
	for _, c := range columns {
		if c.Count == 0 {
			room -= emptyColumn
		} else {
			filled++
		}
	}
	width := min(room/max(filled, 1), wideColumn)
	if !p.terminal || width < narrowColumn {
		p.stacked(columns)
		return
	}

	drawn, widths, height := make([][]Styled, len(columns)), make([]int, len(columns)), 0
	for i, c := range columns {
		if widths[i] = width; c.Count == 0 {
			widths[i] = emptyColumn
		}
		drawn[i] = drawColumn(c, widths[i])
		height = max(height, len(drawn[i]))
	}
	for row := range height {
		var line strings.Builder
		for i, cells := range drawn {
			var cell Styled
			if row < len(cells) {
				cell = cells[row]
			}
			shown := text.Truncate(widths[i], cell.Text)
			line.WriteString(p.paint(cell.Style, shown) + strings.Repeat(" ", max(widths[i]-text.DisplayWidth(shown), 0)) + gutter)
		}
		fmt.Fprintln(p.out, strings.TrimRight(line.String(), " "))
	}
}

func (p *Printer) stacked(columns []gitflow.Column) {
	for i, c := range columns {
		if i > 0 {
			p.Line("")
		}
		p.Line("%s", Bold.Of(fmt.Sprintf("%s (%d)", c.Phase, c.Count)))
		if p.List(c.Tickets); c.Count > len(c.Tickets) {
			p.Line("%s", leftOut(c))
		}
	}
}

func leftOut(c gitflow.Column) Styled {
	return Dim.Of(fmt.Sprintf("and %d more", c.Count-len(c.Tickets)))
}

func drawColumn(c gitflow.Column, width int) []Styled {
	cells := []Styled{Bold.Of(fmt.Sprintf("%s %d", strings.ToUpper(string(c.Phase)), c.Count)), PhaseStyle(c.Phase).Of(strings.Repeat("─", width))}
	for _, t := range c.Tickets {
		cells = append(cells, Yellow.Of(fmt.Sprintf("%s P%d %s", t.Short, t.Priority, usertext.Line(string(t.Kind)))))
		first, rest := wrap(usertext.Line(headline(t)), width)
		if cells = append(cells, Plain.Of(first)); rest != "" {
			cells = append(cells, Plain.Of(rest))
		}
		if row := Row(t); row[len(row)-1].Text != "" {
			cells = append(cells, Dim.Of(usertext.Line(row[len(row)-1].Text)))
		}
		cells = append(cells, Styled{})
	}
	if c.Count > len(c.Tickets) {
		cells = append(cells, leftOut(c))
	}
	return cells
}

// wrap takes as much of a line as fits a width, up to a space where it can.
func wrap(line string, width int) (first, rest string) {
	runes, end := []rune(line), 0
	for end < len(runes) && text.DisplayWidth(string(runes[:end+1])) <= width {
		end++
	}
	for i, r := range slices.Backward(runes[:min(end+1, len(runes))]) {
		if r == ' ' && end < len(runes) && i > end/2 {
			return string(runes[:i]), string(runes[i+1:])
		}
	}
	return string(runes[:end]), string(runes[end:])
}
