// Package toon encodes JSON values as TOON, by version 4 of its specification.
package toon

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/incurgo/incur-go/internal/jsonx"
)

const byteOrderMark = "\ufeff"

// Options are the specification's encoder options. The zero value holds its defaults.
type Options struct {
	Delimiter byte // ',', '\t' or '|'
	Indent    int  // spaces per level
}

// Append appends v with the default options and no trailing newline.
// An empty object is an empty document.
func Append(dst []byte, v jsonx.Value) []byte { return Options{}.Append(dst, v) }

// Append is the package's [Append] with these options.
func (o Options) Append(dst []byte, v jsonx.Value) []byte {
	e := encoder{out: dst, delimiter: cmp.Or(o.Delimiter, ','), indent: cmp.Or(o.Indent, 2)}
	switch kind := v.Kind(); {
	case v == "[]":
		e.write("[]")
	case kind == jsonx.Array:
		if !e.table(v, 0) {
			e.list(v, 0)
		}
	case kind == jsonx.Object:
		if !e.keyedTable(v, 0) {
			e.fields(v, 0)
		}
	case kind == jsonx.String && strings.HasPrefix(v.Text(), byteOrderMark):
		e.quoted(v.Text()) // a reader strips the mark from the start of a document
	default:
		e.scalar(v)
	}
	return e.out
}

// An encoder's methods continue the current line, whose depth they are given.
type encoder struct {
	out       []byte
	delimiter byte
	indent    int
}

func (e *encoder) write(s string) { e.out = append(e.out, s...) }

func (e *encoder) newLine(depth int) {
	e.out = append(e.out, '\n')
	for range depth * e.indent {
		e.out = append(e.out, ' ')
	}
}

func (e *encoder) fields(object jsonx.Value, depth int) {
	first := true
	for key, v := range object.Members() {
		if !first {
			e.newLine(depth)
		}
		first = false
		e.key(key)
		e.fieldValue(v, depth)
	}
}

func (e *encoder) fieldValue(v jsonx.Value, depth int) {
	switch {
	case v.IsScalar():
		e.write(": ")
		e.scalar(v)
	case v == "[]":
		e.write(": []")
	case v == "{}":
		e.write(":")
	case v.Kind() == jsonx.Array:
		if !e.table(v, depth) {
			e.list(v, depth)
		}
	case !e.keyedTable(v, depth):
		e.write(":")
		e.newLine(depth + 1)
		e.fields(v, depth+1)
	}
}

// list writes scalars on the header's line, and anything else one item a line.
func (e *encoder) list(array jsonx.Value, depth int) {
	n, inline := 0, true
	for item := range array.Items() {
		n++
		inline = inline && item.IsScalar()
	}
	e.length(n, "")
	e.write(":")
	separator := byte(' ')
	for item := range array.Items() {
		if inline {
			e.out = append(e.out, separator)
			separator = e.delimiter
			e.scalar(item)
		} else {
			e.newLine(depth + 1)
			e.listItem(item, depth+1)
		}
	}
}

func (e *encoder) listItem(item jsonx.Value, depth int) {
	if item == "{}" {
		e.write("-")
		return
	}
	e.write("- ")
	switch item.Kind() {
	case jsonx.Array:
		e.list(item, depth)
	case jsonx.Object:
		e.fields(item, depth+1)
	default:
		e.scalar(item)
	}
}

func (e *encoder) length(n int, marker string) {
	e.write("[")
	e.out = strconv.AppendInt(e.out, int64(n), 10)
	e.write(marker)
	if e.delimiter != ',' {
		e.out = append(e.out, e.delimiter)
	}
	e.write("]")
}
