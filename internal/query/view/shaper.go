package view

import (
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/jsonschema"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/query/keypath"
	"github.com/incurgo/incur-go/internal/query/rows"
)

// Shaper applies a view to the results of one call.
type Shaper struct {
	View    View
	Columns []Column
	// Schema describes the result, or a stream's item. It is empty if that is not known.
	Schema jsonx.Value
	// Main is the list that the command names as its main one, or nil.
	Main keypath.Path
	// Table is the part of a result that its author shows, or nil. OnlyTable leaves out what is around it.
	Table     keypath.Path
	OnlyTable bool
	// AsTable gives each row as its cells under their titles, for text. The columns then apply unasked.
	AsTable    bool
	OnTerminal bool
}

// Shaped is a result as its caller asked for it.
type Shaped struct {
	Data jsonx.Value
	// Schema gives a table of Data its columns. It is empty if they are not known.
	Schema jsonx.Value
	// Matched counts the rows that met the conditions, and is nil if the view had no say in the rows.
	Matched *int
	Kept    int
	// IsOtherList is set if the rows were chosen from another list than Main.
	IsOtherList bool
	// List is where the rows were found, unless the view's paths have named it.
	List   keypath.Path
	Notice string
	// Doubts is the part of Notice about fields that no row has, and values that could not be compared.
	Doubts string
	// HasColumns is set if the fields of Data were chosen, so that their order ranks them.
	HasColumns bool
	// OnRequest names the author's columns that the text leaves out.
	OnRequest []string
}

// Result shapes a whole result. plain is its data, and shown the same as the caller's format has it.
// The error is a [Refusal].
func (s *Shaper) Result(plain, shown jsonx.Value) (Shaped, error) {
	s = s.placed(plain)
	v := &s.View
	target, notice, found := s.target(plain)
	named, isNamed := s.namedList(plain, target)
	if isNamed {
		inner := *s
		inner.View = v.within(named.Path)
		s, v, target, notice, found = &inner, &inner.View, named, "", true
	}
	if !found {
		return Shaped{Data: shown, Schema: s.Schema, Notice: "The result has no list to choose rows from, so it is whole."}, nil
	}
	all, _ := target.Rows(plain)
	shownRows := all
	if shown != plain {
		if shownRows, found = target.Rows(shown); !found || len(shownRows) != len(all) { // a Humanize method has spoken for the list
			shown, shownRows = plain, all
		}
	}

	selector := v.Selector(target.Row)
	kept, matched := selector.Select(all)
	if err := refusalOf(selector); err != nil {
		return Shaped{}, err
	}
	p := s.projector(all)
	p.hasSections = !target.IsList
	value := jsonx.Value("null")
	if target.IsList {
		value = p.list(kept, all, shownRows)
	} else if len(kept) > 0 {
		value = jsonx.Value(p.append(nil, plain, shown))
	}
	if !target.IsList && matched == 0 {
		notice = Sentences("Nothing matches.", notice)
	}
	shaped := Shaped{Data: target.Path.Replace(shown, value), Schema: s.Schema, Kept: len(kept), HasColumns: p.columns != nil, OnRequest: p.onRequest}
	if p.projection != nil {
		shaped.Schema = target.ReplaceSchema(s.Schema, p.projection.Schema(target.Row))
	}
	isUntouched := p.columns == nil && p.projection == nil && !v.Query.IsSet()
	if s.OnlyTable && (isUntouched || slices.Equal(target.Path, s.Table)) {
		shaped.cutTo(s.Table)
	}
	if v.Query.IsSet() {
		shaped.Matched = &matched
		if !isNamed {
			shaped.List = target.Path
		}
		shaped.IsOtherList = s.Main != nil && !slices.Equal(s.Main, target.Path)
	}
	search := keypath.NewSearch(v.allPaths())
	search.Add(all...)
	shaped.Doubts = Sentences(selector.Notice(), search.Notice("No row has the field", target.Row))
	shaped.Notice = Sentences(notice, shaped.Doubts)
	return shaped, nil
}

// placed returns s with its columns, and the fields that name them, led to their place in data.
// That is inside the Table if it is one object which the columns fit.
func (s *Shaper) placed(data jsonx.Value) *Shaper {
	placed := *s
	if part := s.Table.In(data); len(s.Table) > 0 && part.Kind() == jsonx.Object && !s.View.Query.IsSet() {
		schema, _ := s.Table.Check(s.Schema) // A part that the schema omits has no known fields.
		paths := pathsOf(s.Columns)
		if inside := countFitting(paths, part, jsonschema.NotNull(schema)); len(paths) == 0 || inside > 0 && inside >= countFitting(paths, data, "") {
			placed.Columns = under(s.Table, s.Columns)
		}
	}
	if s.AsTable {
		placed.View = s.View.withTitles(placed.Columns, s.Schema)
	}
	return &placed
}

func countFitting(paths []keypath.Path, row, schema jsonx.Value) (count int) {
	for _, path := range paths {
		if path.Fits([]jsonx.Value{row}, schema) {
			count++
		}
	}
	return count
}

// cutTo keeps only the part at path, if the result has one.
func (s *Shaped) cutTo(path keypath.Path) {
	if part := path.In(s.Data); part != "" {
		s.Data = part
		s.Schema, _ = path.Check(s.Schema) // A part that the schema omits has no known columns.
	}
}

// Sentences joins the notices that are not empty.
func Sentences(notices ...string) string {
	return strings.Join(slices.DeleteFunc(notices, func(s string) bool { return s == "" }), " ")
}

// projector writes the chosen fields of a row. The zero value writes them all.
type projector struct {
	projection *keypath.Projection
	// columns is set for a table.
	columns    []Column
	onTerminal bool
	// hasSections is set for one object, as opposed to the rows of a table.
	hasSections bool
	// onRequest names the author's columns that are left out.
	onRequest []string
}

// projector chooses the fields from all rows, so that a condition or a limit does not change them.
func (s *Shaper) projector(all []jsonx.Value) projector {
	usual, onRequest := unasked(s.Columns)
	declared := pathsOf(usual)
	hasAny := slices.ContainsFunc(declared, func(p keypath.Path) bool { return p.Fits(all, "") })
	paths, columns := s.View.Fields, columnsFor(s.View.Fields, s.Columns, s.View.titled)
	switch {
	case len(paths) > 0:
		onRequest = nil
	case len(declared) == 0 && len(usual) > 0 && s.AsTable: // Every column is computed from the whole row.
		columns = usual
	case len(declared) > 0 && hasAny && (s.View.Brief || s.AsTable):
		paths, columns = declared, usual
	case s.View.Brief:
		paths = rows.Brief(all)
		columns = columnsFor(paths, nil, nil)
	}
	if s.View.Brief && len(paths) > 0 {
		added := rows.TieBreakers(all, paths)
		paths, columns = slices.Concat(paths, added), slices.Concat(columns, columnsFor(added, nil, nil))
	}
	switch {
	case len(columns) == 0:
		return projector{}
	case s.AsTable:
		return projector{columns: columns, onTerminal: s.OnTerminal, onRequest: onRequest}
	}
	return projector{projection: keypath.Fields(paths)}
}

// list writes the rows at the indexes kept.
func (p projector) list(kept []int, plain, shown []jsonx.Value) jsonx.Value {
	var list strings.Builder
	if p.projection == nil {
		size := len("[]")
		for _, i := range kept {
			size += len(shown[i]) + len(",")
		}
		list.Grow(size)
	}
	list.WriteByte('[')
	var row []byte
	for n, i := range kept {
		if row = row[:0]; n > 0 {
			row = append(row, ',')
		}
		row = p.append(row, plain[i], shown[i])
		list.Grow(len(row) + len("]")) // which doubles, where a write alone would add a quarter
		list.Write(row)
	}
	list.WriteByte(']')
	return jsonx.Value(list.String())
}

func (p projector) append(dst []byte, plain, shown jsonx.Value) []byte {
	switch {
	case p.projection != nil:
		return p.projection.Append(dst, shown)
	case p.columns == nil || plain.IsScalar():
		return append(dst, shown...)
	}
	if p.hasSections {
		return append(dst, p.section("", plain, shown)...)
	}
	var cells jsonx.Builder
	for _, c := range p.columns {
		cells.Set(c.name, c.cell(plain, shown, p.onTerminal))
	}
	return append(dst, cells.Object()...)
}

// section returns the cells of one section as an object. The section with no name also holds the others.
func (p projector) section(name string, plain, shown jsonx.Value) jsonx.Value {
	var cells jsonx.Builder
	var begun []string
	for _, c := range p.columns {
		switch {
		case c.Section == name:
			cells.Set(c.Title, c.cell(plain, shown, p.onTerminal))
		case name == "" && !slices.Contains(begun, c.Section):
			begun = append(begun, c.Section)
			cells.Set(c.Section, p.section(c.Section, plain, shown))
		}
	}
	return cells.Object()
}
