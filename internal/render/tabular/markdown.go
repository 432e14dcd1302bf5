package tabular

import (
	"slices"

	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/render/columns"
)

// Markdown appends v as GitHub-flavoured Markdown. schema describes v, or is
// empty; it orders the columns and gives an empty list its header.
//
// A list of objects is a table, and any other list has bullets. An object is a
// table of keys and values, then a section for each list of objects in it.
func Markdown(dst []byte, v, schema jsonx.Value) []byte {
	dst = slices.Grow(dst, len(v))
	switch v.Kind() {
	case jsonx.Array:
		return markdownList(dst, v, schema)
	case jsonx.Object:
		return markdownObject(dst, v, schema)
	}
	return append(appendBlock(dst, v), '\n')
}

func markdownList(dst []byte, list, schema jsonx.Value) []byte {
	if holdsObjects(list, schema) {
		root := survey(list.Items(), schema.Get("items"))
		if !list.IsEmpty() {
			root.DropUnseen()
		}
		return markdownFormat().table(dst, root, list.Items())
	}
	if list.IsEmpty() {
		return append(dst, "(none)\n"...)
	}
	for item := range list.Items() {
		dst = bullet(dst, item)
	}
	return dst
}

func bullet(dst []byte, item jsonx.Value) []byte {
	return append(appendBlock(append(dst, "- "...), item), '\n')
}

func markdownObject(dst []byte, object, schema jsonx.Value) []byte {
	var d document
	if !object.IsEmpty() {
		new(columns.Place).Declare(schema).Flatten(object, d.add)
	}
	if d.pairs == nil && d.sections == nil {
		return append(dst, '\n')
	}
	if d.pairs == nil {
		return append(dst, d.sections[1:]...)
	}
	dst = markdownHeader(dst, []jsonx.Value{`"key"`, `"value"`})
	return append(append(dst, d.pairs...), d.sections...)
}

// document is an object's two parts. Each section starts with a blank line.
type document struct{ pairs, sections []byte }

func (d *document) add(at *columns.Place, v jsonx.Value) bool {
	switch {
	case v.Kind() == jsonx.Array && holdsObjects(v, at.Schema):
		d.sections = append(appendInline(append(d.sections, "\n## "...), at.Path()), "\n\n"...)
		d.sections = markdownList(d.sections, v, at.Schema)
	case v.Kind() == jsonx.Null:
		d.pairs = markdownRow(d.pairs, []jsonx.Value{jsonx.Quote(at.Path()), ""})
	default:
		d.pairs = markdownRow(d.pairs, []jsonx.Value{jsonx.Quote(at.Path()), v})
	}
	return true
}

func markdownFormat() format { return format{header: markdownHeader, row: markdownRow} }

func markdownHeader(dst []byte, names []jsonx.Value) []byte {
	dst = markdownRow(dst, names)
	for range names {
		dst = append(dst, "| --- "...)
	}
	return append(dst, "|\n"...)
}

func markdownRow(dst []byte, cells []jsonx.Value) []byte {
	for _, cell := range cells {
		dst = append(appendInline(append(dst, "| "...), cell.Text()), ' ')
	}
	return append(dst, "|\n"...)
}
