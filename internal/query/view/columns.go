package view

import (
	"cmp"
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
	path keypath.Path
}

// ReadColumns reports a path that is malformed, and a title that is used twice.
func ReadColumns(declared []output.Column) ([]Column, error) {
	var columns []Column
	var faults []error
	for _, d := range declared {
		path, err := keypath.Parse(d.Path)
		d.Title = cmp.Or(d.Title, d.Path)
		if slices.ContainsFunc(columns, func(c Column) bool { return c.Title == d.Title }) {
			err = fmt.Errorf("the title %q is used twice", d.Title)
		}
		if err != nil {
			faults = append(faults, fmt.Errorf("the column %q: %w", d.Path, err))
		}
		columns = append(columns, Column{d, path})
	}
	return columns, errors.Join(faults...)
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
func CheckColumns(columns []Column, c Command) error {
	targets, _ := keypath.Targets(c.Schema)
	if c.Streams {
		targets = []keypath.Target{{Row: c.Schema}}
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
	case err != nil:
		return err
	case c.As == output.AsAge && !isNumber && kind != "string":
		return fmt.Errorf("an age needs a time, not the type %s", kind)
	case (c.As == output.AsSize || c.As == output.AsSeconds) && !isNumber:
		return fmt.Errorf("a size or a length of time needs a number, not the type %s", kind)
	}
	return nil
}

func pathsOf(columns []Column) []keypath.Path {
	paths := make([]keypath.Path, len(columns))
	for i, c := range columns {
		paths[i] = c.path
	}
	return paths
}

// columnsFor returns a column for each path, shown as the author's column of that path is.
func columnsFor(paths []keypath.Path, declared []Column) []Column {
	var columns []Column
	for _, path := range paths {
		c, isIt := Column{path: path}, func(c Column) bool { return slices.Equal(c.path, path) }
		if i := slices.IndexFunc(declared, isIt); i >= 0 {
			c = declared[i]
		}
		if c.Title = path.String(); !slices.ContainsFunc(columns, isIt) {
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
	amount, err := strconv.ParseFloat(string(value), 64)
	switch at, isTime := timetext.Time(value.Text()); {
	case c.As == output.AsAge && isTime && onTerminal:
		cell = jsonx.Quote(textview.Age(at))
	case c.As == output.AsAge && err == nil && onTerminal:
		cell = jsonx.Quote(textview.Age(time.Unix(int64(amount), 0)))
	case c.As == output.AsSize && err == nil:
		cell = jsonx.Quote(output.Bytes(amount).Humanize())
	case c.As == output.AsSeconds && err == nil:
		cell = jsonx.Quote(output.Seconds(amount).Humanize())
	}
	if tone := cmp.Or(c.Tones[value.Text()], c.Tone); tone != 0 {
		return textview.Toned(cell, term.Tone(tone))
	}
	return cell
}
