package textview

import (
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/render/columns"
	"github.com/incurgo/incur-go/internal/term"
)

const (
	gap = 2
	// A column is narrowed to its longest word, or to this if the word is longer.
	longestUnbroken = 24
	// Rows with more different keys than this are no table.
	maxColumns = 64
	// Where lines have no limit, a cell or label wider than this overflows, and pads no other.
	widestPadded = 256
)

type column struct {
	name         string
	width, least int
	widest       int  // of its cells, even one that overflows
	widestURL    int  // of the cells that begin with one, which is never cut
	hasBreak     bool // some cell has several lines
	text         bool // some cell is not a quantity, so the column is aligned left
}

type grid struct {
	onTerminal bool
	places     columns.Place
	columns    []column
	index      map[string]int // by label
}

// row adds an object's cells by column, with nested objects under dotted
// names. It reports false for a value that does not fit in cells.
func (g *grid) row(v jsonx.Value) ([]cell, bool) {
	if v.Kind() != jsonx.Object || v.IsEmpty() {
		return nil, false
	}
	cells := make([]cell, 0, len(g.columns))
	fits := g.places.Flatten(v, func(at *columns.Place, leaf jsonx.Value) bool {
		value, ok := inline(leaf, g.onTerminal)
		if !ok {
			return false
		}
		i := g.column(at.Label())
		if i >= maxColumns || i < len(cells) && cells[i].text != "" {
			return false
		}
		cells = append(cells, make([]cell, max(0, i+1-len(cells)))...)
		cells[i] = value
		g.columns[i].measure(value)
		return true
	})
	return cells, fits
}

func (g *grid) column(name string) int {
	i, known := g.index[name]
	if !known {
		if g.index == nil {
			g.index = map[string]int{}
		}
		i, g.index[name] = len(g.columns), len(g.columns)
		name = term.SafeLine(name)
		g.columns = append(g.columns, column{name: name, width: padded(term.Width(name)), least: term.Width(name)})
	}
	return i
}

func (c *column) measure(value cell) {
	c.text = c.text || !value.isBlank && !isQuantity(value.text)
	c.hasBreak = c.hasBreak || strings.Contains(value.text, "\n")
	for _, line := range term.Wrap(value.text, 0) {
		width := term.Width(line)
		c.width, c.widest = max(c.width, padded(width)), max(c.widest, width)
		c.widestURL = max(c.widestURL, term.Width(term.LeadingURL(line)))
		if width <= longestUnbroken { // a date or a short name reads best whole
			c.least = max(c.least, width)
			continue
		}
		for word := range strings.SplitSeq(line, " ") {
			c.least = max(c.least, min(term.Width(word), longestUnbroken), term.Width(term.LeadingURL(word)))
		}
	}
}

// padded returns the width that others are padded to for the sake of one.
func padded(width int) int {
	if width > widestPadded {
		return 1
	}
	return width
}

// isQuantity matches 42, -1.5, 3.2s and 12 kB, but no address or version such as 1.2.3.
func isQuantity(text string) bool {
	unsigned := strings.TrimPrefix(text, "-")
	unit := strings.TrimLeft(unsigned, "0123456789.")
	return len(unit) < len(unsigned) && len(unit) <= 3 && !strings.ContainsAny(unit, "0123456789") && strings.Count(unsigned, ".") <= 1
}

// fitsWhole reports whether every row fits in room on one line.
func (g *grid) fitsWhole(room int) bool {
	total := gap * (len(g.columns) - 1)
	for _, c := range g.columns {
		if total += max(c.width, c.widest); c.hasBreak {
			return false
		}
	}
	return total <= room
}

// fit narrows the widest columns until all fit in room, and reports whether they do.
func (g *grid) fit(room int) bool {
	if room == 0 {
		return true
	}
	total := gap * (len(g.columns) - 1)
	for i := range g.columns {
		c := &g.columns[i]
		c.width = max(c.least, min(max(c.width, c.widest), room))
		total += c.width
	}
	for ; total > room; total-- {
		var widest *column
		for i := range g.columns {
			if c := &g.columns[i]; c.width > c.least && (widest == nil || c.width > widest.width) {
				widest = c
			}
		}
		if widest == nil {
			return false
		}
		widest.width--
	}
	return true
}

// table writes a list of objects as a table, if they make one that fits.
func (p *page) table(list jsonx.Value, indent int) bool {
	g := grid{onTerminal: p.onTerminal()}
	items, isFlat := slices.Collect(list.Items()), true
	rows := make([][]cell, len(items))
	for i := 0; i < len(items) && isFlat; i++ {
		rows[i], isFlat = g.row(items[i])
	}
	allObjects := !slices.ContainsFunc(items, func(item jsonx.Value) bool { return item.Kind() != jsonx.Object })
	if p.fits() && allObjects && (!isFlat || !g.fitsWhole(p.room(indent))) && p.fittedTable(items, indent) {
		return true
	}
	if !isFlat || !g.fit(p.room(indent)) {
		return false
	}
	p.header(g.columns, indent)
	for _, cells := range rows {
		p.row(g.columns, cells, indent)
	}
	return true
}

func (p *page) header(columns []column, indent int) {
	if p.NoHeader {
		return
	}
	names, rules := make([]cell, len(columns)), make([]cell, len(columns))
	for i, c := range columns {
		names[i], rules[i] = cell{text: c.name, tone: term.Strong}, cell{text: strings.Repeat("─", c.width), tone: term.Muted}
	}
	p.row(columns, names, indent)
	p.row(columns, rules, indent)
}

func (p *page) row(columns []column, cells []cell, indent int) {
	if p.onTerminal() {
		cells = withDashes(cells, len(columns))
	}
	wrapped, height := make([][]string, len(cells)), 1
	for i, value := range cells {
		room := columns[i].width
		if p.Width == 0 {
			room = 0
		}
		wrapped[i] = term.Wrap(value.text, room)
		height = max(height, len(wrapped[i]))
	}
	for n := range height {
		var line strings.Builder
		for i, lines := range wrapped {
			text := ""
			if n < len(lines) {
				text = lines[n]
			}
			padding := term.Spaces(columns[i].width - term.Width(text))
			if text = p.Paint(cells[i].tone, text); columns[i].text {
				line.WriteString(text + padding + term.Spaces(gap))
			} else {
				line.WriteString(padding + text + term.Spaces(gap))
			}
		}
		p.line(indent, strings.TrimRight(line.String(), " "))
	}
}

// withDashes returns count cells, with a dash for each field that the row lacks.
func withDashes(cells []cell, count int) []cell {
	all := slices.Repeat([]cell{dash()}, count)
	for i, value := range cells {
		if value.text != "" {
			all[i] = value
		}
	}
	return all
}
