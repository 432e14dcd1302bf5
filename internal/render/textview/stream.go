package textview

import (
	"slices"

	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/term"
)

// Stream lays out items as they come: flat objects as the rows of a table,
// and anything else as one block each. When a row needs other columns than
// those above it, the table starts again under a new header.
type Stream struct {
	Options
	grid    grid
	header  []column // as last written
	started bool
	// chosen holds the columns that every item is cut to, if the first did not fit.
	chosen []choice
}

// Append adds the text of the next item to dst.
func (s *Stream) Append(dst []byte, item jsonx.Value) []byte {
	p := page{Options: s.Options, out: dst}
	if !s.started && s.fits() && item.Kind() == jsonx.Object {
		s.chooseColumns(&p, item)
	}
	if s.chosen != nil && item.Kind() == jsonx.Object {
		s.appendFitted(&p, item)
		return p.out
	}
	s.grid.onTerminal = s.onTerminal()
	cells, flat := s.grid.row(item)
	columns, changed := s.layout()
	if s.started && !item.IsScalar() && (!flat || changed && len(s.grid.columns) > 1 && !s.NoHeader) {
		p.line(0, "")
	}
	switch s.started = true; {
	case flat && len(s.grid.columns) == 1:
		p.line(0, cells[0].text)
	case flat && columns != nil:
		if s.header = columns; changed {
			p.header(columns, 0)
		}
		p.row(columns, cells, 0)
	default:
		p.out, s.grid, s.header = Append(p.out, item, s.Options), grid{}, nil
	}
	return p.out
}

// chooseColumns begins a fitted table unless first fits whole. Its note comes first, since a stream may not end.
func (s *Stream) chooseColumns(p *page, first jsonx.Value) {
	g := grid{onTerminal: true}
	if _, isFlat := g.row(first); isFlat && g.fitsWhole(s.Width) {
		return
	}
	const spare = 3 // for each column, since later values may be longer
	items := []jsonx.Value{first}
	if s.chosen = p.choose(items, max(minRoom, s.Width*4/5)); s.chosen == nil {
		return
	}
	free := s.Width + gap
	for _, c := range s.chosen {
		free -= c.width + gap
	}
	for i := range s.chosen {
		more := max(0, min(free, max(spare, free/(len(s.chosen)-i))))
		s.chosen[i].width, free = s.chosen[i].width+more, free-more
		s.chosen[i].name = term.Truncate(s.chosen[i].name, s.chosen[i].width)
		s.header = append(s.header, s.chosen[i].column)
	}
	p.hanging(0, "", cell{text: s.Fit.note(leftOut(items, s.chosen), true, s.Width), tone: term.Muted})
	p.header(s.header, 0)
}

func (s *Stream) appendFitted(p *page, item jsonx.Value) {
	cells := make([]cell, len(s.chosen))
	for i, c := range s.chosen {
		cells[i] = lineOf(c.field.Path.In(item))
		cells[i].text = term.Shorten(cells[i].text, c.width)
	}
	s.started = true
	p.row(s.header, cells, 0)
}

// layout returns the columns for the rows so far, or nil if they do not fit,
// and whether they stand elsewhere than under the last header.
func (s *Stream) layout() (columns []column, changed bool) {
	fitted := grid{columns: slices.Clone(s.grid.columns)}
	for i := range min(len(s.header), len(fitted.columns)-1) {
		// A column that has had to grow gets room to spare, or each row might move it.
		if c := &fitted.columns[i]; c.width > s.header[i].width {
			c.width += c.width / 2
		} else {
			c.width = s.header[i].width
		}
	}
	if !fitted.fit(s.Width) {
		return nil, true
	}
	columns, last := fitted.columns, len(fitted.columns)-1
	return columns, len(columns) != len(s.header) ||
		last > 0 && !slices.EqualFunc(columns[:last], s.header[:last], func(a, b column) bool { return a.width == b.width })
}
