package toon

import (
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/jsonx"
)

// group is a table's header, or a nested part of it.
type group struct {
	columns []column
	index   map[string]int // built when a row first comes in another order
}

type column struct {
	name   string
	lead   string // the JSON text before its value, such as ,"size":
	nested *group // nil for a column of scalars
}

// groupOf returns the header that row calls for, or nil if it cannot be a row.
func groupOf(row jsonx.Value) *group {
	if row.Kind() != jsonx.Object || row.IsEmpty() {
		return nil
	}
	g := new(group)
	separator := "{"
	for name, v := range row.Members() {
		c := column{name: name, lead: separator + string(jsonx.Quote(name)) + ":"}
		separator = ","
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

// cells writes row's leaves, each followed by the delimiter, and reports whether it fits g.
func (e *encoder) cells(g *group, row jsonx.Value) bool {
	start := len(e.out)
	if _, ok := e.cellsInOrder(g, string(row)); ok {
		return true
	}
	e.out = e.out[:start]
	values := g.arrange(row)
	for i, v := range values {
		switch nested := g.columns[i].nested; {
		case nested == nil && v.IsScalar():
			e.cell(v)
		case nested == nil || !e.cells(nested, v):
			return false
		}
	}
	return values != nil
}

// cellsInOrder is cells for a row at the start of text that is spelt like the
// header, as every row of a struct is. It compares keys instead of reading them.
func (e *encoder) cellsInOrder(g *group, text string) (rest string, ok bool) {
	for _, c := range g.columns {
		if text, ok = strings.CutPrefix(text, c.lead); !ok {
			return "", false
		}
		if c.nested != nil {
			text, ok = e.cellsInOrder(c.nested, text)
		} else if ok = jsonx.Value(text).IsScalar(); ok {
			end := scalarEnd(text)
			e.cell(jsonx.Value(text[:end]))
			text = text[end:]
		}
		if !ok {
			return "", false
		}
	}
	return strings.CutPrefix(text, "}")
}

// scalarEnd returns the length of the member's value that text starts with.
func scalarEnd(text string) int {
	i := 1
	if text[0] != '"' {
		for text[i] != ',' && text[i] != '}' {
			i++
		}
		return i
	}
	for ; text[i] != '"'; i++ {
		if text[i] == '\\' {
			i++
		}
	}
	return i + 1
}

func (e *encoder) cell(v jsonx.Value) {
	e.scalar(v)
	e.out = append(e.out, e.delimiter)
}
