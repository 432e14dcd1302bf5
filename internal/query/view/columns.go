package view

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/incurgo/incur-go/internal/jsonschema"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/query/keypath"
	"github.com/incurgo/incur-go/internal/render/textview"
	"github.com/incurgo/incur-go/internal/term"
	"github.com/incurgo/incur-go/internal/text/timetext"
	"github.com/incurgo/incur-go/output"
)

// Column is an author's column, with its path read.
type Column struct {
	output.Column
	// path is empty for a column that is computed from the whole row.
	path keypath.Path
	// name heads it in a table. It has the section too where two sections share a title.
	name string
}

// ReadColumns reports a path that is malformed, and a title that is used twice.
func ReadColumns(declared []output.Column) ([]Column, error) {
	var columns []Column
	var faults []error
	for _, d := range declared {
		path, err := keypath.Parse(d.Path)
		d.Title = cmp.Or(d.Title, d.Path)
		if d.Path == "" && d.Text != nil && d.Title != "" {
			path, err = nil, nil
		}
		if slices.ContainsFunc(columns, func(c Column) bool { return clash(c.Column, d) }) {
			err = fmt.Errorf("the title %q is used twice", d.Title)
		}
		if err != nil {
			faults = append(faults, fmt.Errorf("the column %q: %w", cmp.Or(d.Path, d.Title), err))
		}
		columns = append(columns, Column{Column: d, path: path, name: d.Title})
	}
	for i, c := range columns {
		if c.Section != "" && slices.ContainsFunc(columns, func(other Column) bool { return other.Title == c.Title && other.Section != c.Section }) {
			columns[i].name = c.Section + "." + c.Title
		}
	}
	return columns, errors.Join(faults...)
}

// clash reports whether two columns would have the same place in the text of one object.
func clash(a, b output.Column) bool {
	isHeadingOf := func(c, other output.Column) bool {
		return c.Section == "" && other.Section != "" && c.Title == other.Section
	}
	return a.Section == b.Section && a.Title == b.Title || isHeadingOf(a, b) || isHeadingOf(b, a)
}

// BriefPaths returns the paths of the columns that --brief keeps.
func BriefPaths(declared []output.Column) []string {
	var paths []string
	for _, c := range declared {
		if !c.OnRequest && c.Path != "" {
			paths = append(paths, c.Path)
		}
	}
	return paths
}

// ReadTable reads the path of the part of a result that a table shows. It is nil for "".
func ReadTable(declared string, streams bool) (keypath.Path, error) {
	if declared == "" {
		return nil, nil
	}
	path, err := keypath.Parse(declared)
	if streams {
		err = errors.New("a stream's rows are its items")
	}
	if err != nil {
		return nil, fmt.Errorf("the Table %q: %w", declared, err)
	}
	return path, nil
}

// CheckTable reports a part that a result of that schema cannot have.
func CheckTable(table keypath.Path, schema jsonx.Value) error {
	if _, err := table.Check(schema); err != nil {
		return fmt.Errorf("the Table %q: %w", table.String(), err)
	}
	return nil
}

// CheckColumns reports those that the command's rows cannot have.
func CheckColumns(columns []Column, table keypath.Path, c Command) error {
	targets, _ := keypath.Targets(c.Schema)
	if c.Streams {
		targets = []keypath.Target{{Row: c.Schema}}
	}
	if part, _ := table.Check(c.Schema); len(table) > 0 && jsonschema.Type(jsonschema.NotNull(part)) == "object" {
		targets = append(targets, keypath.Target{Row: jsonschema.NotNull(part)})
	}
	var fewest []error
	for i, t := range targets {
		var faults []error
		for _, column := range columns {
			if err := column.check(t.Row); err != nil {
				faults = append(faults, fmt.Errorf("the column %q: %w", column.Path, err))
			}
		}
		if i == 0 || len(faults) < len(fewest) {
			fewest = faults
		}
	}
	return errors.Join(fewest...)
}

func (c Column) check(row jsonx.Value) error {
	schema, err := c.path.Check(row)
	kind := jsonschema.Type(schema)
	isNumber := kind == "" || kind == "integer" || kind == "number"
	switch {
	case err != nil || c.Text != nil:
		return err
	case c.As == output.AsAge && !isNumber && kind != "string":
		return fmt.Errorf("an age needs a time, not the type %s", kind)
	case (c.As == output.AsSize || c.As == output.AsSeconds) && !isNumber:
		return fmt.Errorf("a size or a length of time needs a number, not the type %s", kind)
	}
	return nil
}

// pathsOf returns the paths of those columns that have one.
func pathsOf(columns []Column) []keypath.Path {
	var paths []keypath.Path
	for _, c := range columns {
		if len(c.path) > 0 || c.Text == nil {
			paths = append(paths, c.path)
		}
	}
	return paths
}

// unasked returns the columns that are shown unless the caller names some, and the names of the others.
func unasked(columns []Column) (shown []Column, onRequest []string) {
	for _, c := range columns {
		if c.OnRequest {
			onRequest = append(onRequest, c.name)
		} else {
			shown = append(shown, c)
		}
	}
	return shown, onRequest
}

// under returns columns whose paths lead there from outside the object at part.
func under(part keypath.Path, columns []Column) []Column {
	columns = slices.Clone(columns)
	for i := range columns {
		columns[i].path = slices.Concat(part, columns[i].path)
	}
	return columns
}

// withTitles returns v with the column's path in the place of each field that is the
// title of a column. A field of the result comes first, unless the column is computed or shown on request.
func (v *View) withTitles(columns []Column, schema jsonx.Value) View {
	named := *v
	named.Fields, named.titled = slices.Clone(v.Fields), map[int]Column{}
	for i, field := range v.Fields {
		for _, c := range columns {
			isNamed := field.String() == c.name || len(field) == 1 && field[0].Key == c.name
			if isNamed && (c.Text != nil || c.OnRequest || isNoField(field, schema)) {
				named.Fields[i], named.titled[i] = c.path, c
			}
		}
	}
	return named
}

// isNoField reports whether schema is known, and neither it nor any of its lists has the field.
func isNoField(field keypath.Path, schema jsonx.Value) bool {
	targets, isKnown := keypath.Targets(schema)
	return isKnown && !slices.ContainsFunc(append(targets, keypath.Target{Row: schema}), func(t keypath.Target) bool {
		_, err := field.Check(t.Row)
		return err == nil
	})
}

// columnsFor returns a column for each path, shown as the author's column of that path is.
// titled holds the columns that were asked for by title, by the place of their paths.
func columnsFor(paths []keypath.Path, declared []Column, titled map[int]Column) []Column {
	var columns []Column
	for n, path := range paths {
		c, isTitled := titled[n]
		if !isTitled {
			if i := slices.IndexFunc(declared, func(c Column) bool { return slices.Equal(c.path, path) && c.Text == nil }); i >= 0 {
				c = declared[i]
			}
			c.name = path.String()
		}
		c.path, c.Title, c.Section = path, c.name, ""
		if !slices.ContainsFunc(columns, func(other Column) bool { return other.name == c.name }) {
			columns = append(columns, c)
		}
	}
	return columns
}

// cell returns the column's value for a person. plain is the row's data, and shown the same as text has it.
func (c Column) cell(plain, shown jsonx.Value, onTerminal bool) jsonx.Value {
	value := c.path.In(plain)
	if value == "" {
		return textview.Absent()
	}
	cell := cmp.Or(c.path.In(shown), value)
	if c.Text != nil && value != "null" {
		text, err := c.Text(json.RawMessage(value))
		if err != nil { // One cell is not worth the rest of a result.
			return textview.Toned(jsonx.Quote("(not computed: "+err.Error()+")"), term.Bad)
		}
		value = jsonx.Quote(text)
		cell = value
	} else {
		cell = cmp.Or(c.inUnits(value, onTerminal), cell)
	}
	if tone := cmp.Or(c.Tones[value.Text()], c.Tone); tone != 0 {
		return textview.Toned(cell, term.Tone(tone))
	}
	return cell
}

// inUnits returns value in the column's form, or "" if that does not apply. A list has each of its items so.
func (c Column) inUnits(value jsonx.Value, onTerminal bool) jsonx.Value {
	amount, err := strconv.ParseFloat(string(value), 64)
	switch at, isTime := timetext.Time(value.Text()); {
	case c.As != 0 && value.Kind() == jsonx.Array:
		var items jsonx.Builder
		for item := range value.Items() {
			items.Add(cmp.Or(c.inUnits(item, onTerminal), item))
		}
		return items.Array()
	case c.As == output.AsAge && isTime && onTerminal:
		return textview.Age(at)
	case c.As == output.AsAge && err == nil && onTerminal:
		return textview.Age(time.Unix(int64(amount), 0))
	case c.As == output.AsSize && err == nil:
		return jsonx.Quote(output.Bytes(amount).Humanize())
	case c.As == output.AsSeconds && err == nil:
		return jsonx.Quote(output.Seconds(amount).Humanize())
	}
	return ""
}
