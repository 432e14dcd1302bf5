package tabular

import (
	"github.com/incurgo/incur-go/internal/jsonschema"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/render/columns"
)

// extraColumn holds, as JSON, what an item has beyond a stream's header.
const extraColumn = "_extra"

// Stream writes items as the rows of one table, and keeps none of them.
//
// The header cannot change once it is written. A struct's schema fixes it, with
// a map in one column. Otherwise the first item does, and a last column,
// "_extra", takes whatever later items add.
type Stream struct {
	format   format
	schema   jsonx.Value
	bullets  bool // for items that are not objects
	layout   *columns.Layout
	hasExtra bool
}

// NewCSVStream returns a stream of CSV rows. itemSchema may be empty.
func NewCSVStream(itemSchema jsonx.Value, withHeader bool) *Stream {
	return &Stream{format: csvFormat(withHeader), schema: itemSchema}
}

// NewMarkdownStream returns a stream of Markdown rows, or of bullets if the
// items are not objects. itemSchema may be empty.
func NewMarkdownStream(itemSchema jsonx.Value) *Stream {
	return &Stream{format: markdownFormat(), schema: itemSchema, bullets: true}
}

// Append appends item's line, after the header if it is the first.
func (s *Stream) Append(dst []byte, item jsonx.Value) []byte {
	if s.layout == nil {
		dst = s.start(dst, item)
	}
	if s.bullets {
		return bullet(dst, item)
	}
	cells, rest := s.layout.Split(item)
	if s.hasExtra || rest != "" {
		cells = append(cells, rest)
	}
	return s.format.row(dst, cells)
}

func (s *Stream) start(dst []byte, first jsonx.Value) []byte {
	root := new(columns.Place).Declare(s.schema)
	if !isFixed(s.schema) {
		root.Observe(first)
		s.hasExtra = root.HasChildren()
	}
	s.layout = columns.NewLayout(root)
	if s.bullets = s.bullets && !root.HasChildren(); s.bullets {
		return dst
	}
	header := s.layout.Header
	if s.hasExtra {
		header = append(header, jsonx.Quote(root.UnusedKey(extraColumn)))
	}
	return s.format.header(dst, header)
}

// isFixed reports whether the places that schema declares can hold all of its values.
func isFixed(schema jsonx.Value) bool {
	for _, property := range schema.Get("properties").Members() {
		if property.Get("properties").Len() > 0 && !isFixed(property) {
			return false
		}
	}
	return jsonschema.IsClosed(schema)
}
