// Package tabular writes JSON values as CSV and Markdown. Every value has a
// form in both: nested objects become dotted columns, and what has no table
// shape stands in one cell as JSON.
package tabular

import (
	"iter"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/schema/shape"
)

// valueColumn holds the rows that are not objects.
const valueColumn = "value"

// node is a place in a row: a column, a group of columns, or both if rows differ.
type node struct {
	key      string
	children []*node
	byKey    map[string]*node
	seen     int  // rows that have this place
	plain    bool // some row has a value here that is neither an object nor null
	column   int  // -1 for none
}

func (n *node) child(key string) *node {
	c := n.byKey[key]
	if c == nil {
		if n.byKey == nil {
			n.byKey = map[string]*node{}
		}
		c = &node{key: key}
		n.byKey[key] = c
		n.children = append(n.children, c)
	}
	return c
}

// declare adds the places that schema names.
func (n *node) declare(schema jsonx.Value) *node {
	for key, property := range schema.Get("properties").Members() {
		n.child(key).declare(property)
	}
	return n
}

// observe adds the places that v has.
func (n *node) observe(v jsonx.Value) {
	n.seen++
	n.plain = n.plain || v.Kind() != jsonx.Object && v.Kind() != jsonx.Null
	for key, member := range v.Members() {
		n.child(key).observe(member)
	}
}

// dropUnseen removes the places that only the schema has.
func (n *node) dropUnseen() {
	n.children = slices.DeleteFunc(n.children, func(c *node) bool { return c.seen == 0 })
	for _, c := range n.children {
		c.dropUnseen()
	}
}

// isSparse reports a map whose keys differ from row to row. A column for each
// would make the table quadratic in size, and all but empty.
func (n *node) isSparse(rows int) bool {
	const manyColumns, minFill = 64, 16
	columns, cells := 0, 0
	for _, c := range n.children {
		if c.seen > 0 {
			columns++
			cells += c.seen
		}
	}
	return columns > manyColumns && cells/columns < rows/minFill
}

// layout maps rows to cells.
type layout struct {
	root   *node
	header []jsonx.Value
	cells  []jsonx.Value
}

func newLayout(root *node) *layout {
	l := &layout{root: root}
	l.number(root, "")
	l.cells = make([]jsonx.Value, len(l.header))
	return l
}

func (l *layout) number(n *node, name string) {
	if n.isSparse(l.root.seen) {
		n.children, n.byKey = nil, nil
	}
	n.column = -1
	if n.plain || len(n.children) == 0 {
		n.column = len(l.header)
		if n == l.root {
			l.header = append(l.header, jsonx.Quote(n.unusedKey(valueColumn)))
		} else {
			l.header = append(l.header, jsonx.Quote(name))
		}
	}
	for _, c := range n.children {
		l.number(c, dotted(name, c.key))
	}
}

func (n *node) unusedKey(key string) string {
	for n.byKey[key] != nil {
		key = "_" + key
	}
	return key
}

// dotted extends a path. A key that would read as a path is quoted, as in a filter.
func dotted(path, key string) string {
	if key == "" || strings.ContainsAny(key, `."`) {
		key = string(jsonx.Quote(key))
	}
	if path == "" {
		return key
	}
	return path + "." + key
}

// split returns row's cells, which hold until the next call, and the part of
// row that has no column.
func (l *layout) split(row jsonx.Value) (cells []jsonx.Value, rest jsonx.Value) {
	clear(l.cells)
	return l.cells, l.place(l.root, row)
}

func (l *layout) place(n *node, v jsonx.Value) (rest jsonx.Value) {
	switch {
	case v.Kind() == jsonx.Null:
		return ""
	case n == nil:
		return v
	case v.Kind() == jsonx.Object && len(n.children) > 0:
		return l.placeMembers(n, v)
	case n.column < 0:
		return v
	}
	l.cells[n.column] = v
	return ""
}

func (l *layout) placeMembers(n *node, object jsonx.Value) jsonx.Value {
	var unplaced *jsonx.Builder
	for key, member := range object.Members() {
		if rest := l.place(n.byKey[key], member); rest != "" {
			if unplaced == nil {
				unplaced = new(jsonx.Builder)
			}
			unplaced.Set(key, rest)
		}
	}
	if unplaced == nil {
		return ""
	}
	return unplaced.Object()
}

// format writes a table's lines.
type format struct {
	header, row func(dst []byte, cells []jsonx.Value) []byte
}

// table writes rows, all of which root has observed.
func (f format) table(dst []byte, root *node, rows iter.Seq[jsonx.Value]) []byte {
	l := newLayout(root)
	dst = f.header(dst, l.header)
	for row := range rows {
		cells, _ := l.split(row)
		dst = f.row(dst, cells)
	}
	return dst
}

// survey returns the places that schema and rows have, in that order.
func survey(rows iter.Seq[jsonx.Value], schema jsonx.Value) *node {
	root := new(node).declare(schema)
	for row := range rows {
		root.observe(row)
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
	return v == "[]" && shape.Type(schema.Get("items")) == "object"
}
