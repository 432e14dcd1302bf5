package toon

import (
	"slices"

	"github.com/incurgo/incur-go/internal/jsonx"
)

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
