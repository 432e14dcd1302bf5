package toon

import (
	"slices"

	"github.com/incurgo/incur-go/internal/jsonx"
)

// group is a table's header, or a nested part of it.
type group struct {
	columns []column
	index   map[string]int // built when a row first comes in another order
}

type column struct {
	name   string
	nested *group // nil for a column of scalars
}

// groupOf returns the header that row calls for, or nil if it cannot be a row.
func groupOf(row jsonx.Value) *group {
	if row.Kind() != jsonx.Object || row.IsEmpty() {
		return nil
	}
	g := new(group)
	for name, v := range row.Members() {
		c := column{name: name}
		if !v.IsScalar() {
			if c.nested = groupOf(v); c.nested == nil {
				return nil
			}
		}
		g.columns = append(g.columns, c)
	}
	return g
}

// arrange returns row's values in column order, or nil if its keys differ.
func (g *group) arrange(row jsonx.Value) []jsonx.Value {
	if g.index == nil {
		g.index = make(map[string]int, len(g.columns))
		for i, c := range g.columns {
			g.index[c.name] = i
		}
	}
	values := make([]jsonx.Value, len(g.columns))
	for name, v := range row.Members() {
		i, ok := g.index[name]
		if !ok || values[i] != "" {
			return nil
		}
		values[i] = v
	}
	if slices.Contains(values, "") {
		return nil
	}
	return values
}

// tableWriter writes rows before it knows that all of them fit, and puts the
// header in front afterwards, so that the common case reads its input once.
type tableWriter struct {
	*encoder
	start, rows int
	inputSize   int
	header      *group
}

// table writes an array of uniform objects, or writes nothing and reports false.
func (e *encoder) table(array jsonx.Value, depth int) bool {
	t := tableWriter{encoder: e, start: len(e.out), inputSize: len(array)}
	for item := range array.Items() {
		t.newLine(depth + 1)
		if !t.row(item) {
			return t.abandon()
		}
	}
	return t.finish("")
}

// keyedTable is table for an object with two or more uniform objects as its values.
func (e *encoder) keyedTable(object jsonx.Value, depth int) bool {
	if !startsWithTwoObjects(object) {
		return false
	}
	t := tableWriter{encoder: e, start: len(e.out), inputSize: len(object)}
	for key, entry := range object.Members() {
		t.newLine(depth + 1)
		t.key(key)
		t.write(": ")
		if !t.row(entry) {
			return t.abandon()
		}
	}
	return t.finish(":")
}

func startsWithTwoObjects(object jsonx.Value) bool {
	n := 0
	for _, v := range object.Members() {
		if v.Kind() != jsonx.Object {
			break
		}
		if n++; n == 2 {
			return true
		}
	}
	return false
}

func (t *tableWriter) row(row jsonx.Value) bool {
	if t.rows++; t.rows == 1 {
		if t.header = groupOf(row); t.header == nil {
			return false
		}
		t.out = slices.Grow(t.out, t.inputSize) // one allocation, as rows drop their keys
	}
	if !t.cells(t.header, row) {
		return false
	}
	t.out = t.out[:len(t.out)-1]
	return true
}

func (t *tableWriter) abandon() bool {
	t.out = t.out[:t.start]
	return false
}

func (t *tableWriter) finish(marker string) bool {
	head := encoder{delimiter: t.delimiter}
	head.length(t.rows, marker)
	head.columnNames(t.header)
	head.write(":")
	t.out = slices.Insert(t.out, t.start, head.out...)
	return true
}

func (e *encoder) columnNames(g *group) {
	separator := byte('{')
	for _, c := range g.columns {
		e.out = append(e.out, separator)
		separator = e.delimiter
		e.key(c.name)
		if c.nested != nil {
			e.columnNames(c.nested)
		}
	}
	e.write("}")
}

// cells writes row's leaves, each followed by the delimiter, and reports whether it fits g.
func (e *encoder) cells(g *group, row jsonx.Value) bool {
	i := 0
	for name, v := range row.Members() {
		if i == len(g.columns) {
			return false
		}
		if name != g.columns[i].name {
			return e.reorderedCells(g, row, i)
		}
		if !e.cell(g.columns[i], v) {
			return false
		}
		i++
	}
	return i == len(g.columns)
}

func (e *encoder) reorderedCells(g *group, row jsonx.Value, from int) bool {
	values := g.arrange(row)
	for i := from; i < len(values); i++ {
		if !e.cell(g.columns[i], values[i]) {
			return false
		}
	}
	return values != nil
}

func (e *encoder) cell(c column, v jsonx.Value) bool {
	if c.nested != nil {
		return e.cells(c.nested, v)
	}
	if !v.IsScalar() {
		return false
	}
	e.scalar(v)
	e.out = append(e.out, e.delimiter)
	return true
}
