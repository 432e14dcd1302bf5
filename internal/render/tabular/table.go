// Package tabular writes JSON values as CSV and Markdown. Every value has a
// form in both: nested objects become dotted columns, and what has no table
// shape stands in one cell as JSON.
package tabular

import (
	"iter"

	"github.com/incurgo/incur-go/internal/jsonschema"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/render/columns"
)

// format writes a table's lines.
type format struct {
	header, row func(dst []byte, cells []jsonx.Value) []byte
}

// table writes rows, all of which root has observed.
func (f format) table(dst []byte, root *columns.Place, rows iter.Seq[jsonx.Value]) []byte {
	l := columns.NewLayout(root)
	dst = f.header(dst, l.Header)
	for row := range rows {
		cells, _ := l.Split(row)
		dst = f.row(dst, cells)
	}
	return dst
}

// survey returns the places that schema and rows have, in that order.
func survey(rows iter.Seq[jsonx.Value], schema jsonx.Value) *columns.Place {
	root := new(columns.Place).Declare(schema)
	for row := range rows {
		root.Observe(row)
	}
	return root
}

// holdsObjects reports whether v is a list with an object in it, or an empty one that could have.
func holdsObjects(v, schema jsonx.Value) bool {
	for item := range v.Items() {
		if item.Kind() == jsonx.Object {
			return true
		}
	}
	return v == "[]" && jsonschema.Type(schema.Get("items")) == "object"
}
