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
	Info    term.Info
	grid    grid
	header  []column // as last written
	started bool
}

// Append adds the text of the next item to dst.
func (s *Stream) Append(dst []byte, item jsonx.Value) []byte {
	p := page{out: dst, info: s.Info}
	cells, flat := s.grid.row(item)
	columns, changed := s.layout()
	if s.started && !item.IsScalar() && (!flat || changed && len(s.grid.columns) > 1) {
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
		p.out, s.grid, s.header = Append(p.out, item, s.Info), grid{}, nil
	}
	return p.out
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
	if !fitted.fit(s.Info.Width) {
		return nil, true
	}
	columns, last := fitted.columns, len(fitted.columns)-1
	return columns, len(columns) != len(s.header) ||
		last > 0 && !slices.EqualFunc(columns[:last], s.header[:last], func(a, b column) bool { return a.width == b.width })
}
