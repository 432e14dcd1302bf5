package columns

import "github.com/incurgo/incur-go/internal/jsonx"

// valueColumn holds the rows that are not objects.
const valueColumn = "value"

// Layout is a fixed set of columns, with the members of one object side by side.
type Layout struct {
	// Header holds the columns' paths, as JSON strings.
	Header []jsonx.Value

	root  *Place
	cells []jsonx.Value
}

// NewLayout gives a column to each place that root has so far.
func NewLayout(root *Place) *Layout {
	l := &Layout{root: root}
	l.addColumns(root)
	l.cells = make([]jsonx.Value, len(l.Header))
	return l
}

func (l *Layout) addColumns(p *Place) {
	if p.isSparse(l.root.seen) {
		p.children, p.byKey = nil, nil
	}
	p.column = -1
	if p.plain || !p.HasChildren() {
		name := p.Path()
		if p == l.root {
			name = p.UnusedKey(valueColumn)
		}
		p.column, l.Header = len(l.Header), append(l.Header, jsonx.Quote(name))
	}
	for _, child := range p.children {
		l.addColumns(child)
	}
}

// isSparse reports a map whose keys differ from row to row. A column for each
// would make the table quadratic in size, and all but empty.
func (p *Place) isSparse(rows int) bool {
	const manyColumns, minFill = 64, 16
	columns, cells := 0, 0
	for _, child := range p.children {
		if child.seen > 0 {
			columns++
			cells += child.seen
		}
	}
	return columns > manyColumns && cells/columns < rows/minFill
}

// Split returns row's cells, which hold until the next call, and the part of
// row that has no column.
func (l *Layout) Split(row jsonx.Value) (cells []jsonx.Value, rest jsonx.Value) {
	clear(l.cells)
	return l.cells, l.fill(l.root, row)
}

func (l *Layout) fill(p *Place, v jsonx.Value) (rest jsonx.Value) {
	switch {
	case v.Kind() == jsonx.Null:
		return ""
	case p == nil:
		return v
	case v.Kind() == jsonx.Object && p.HasChildren():
		return l.fillMembers(p, v)
	case p.column < 0:
		return v
	}
	l.cells[p.column] = v
	return ""
}

func (l *Layout) fillMembers(p *Place, object jsonx.Value) jsonx.Value {
	var unplaced *jsonx.Builder
	for key, member := range object.Members() {
		if rest := l.fill(p.byKey[key], member); rest != "" {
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
