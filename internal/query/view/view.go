// Package view gives a caller the part of a result that it asks for: rows,
// fields, or the author's columns.
package view

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/query/keypath"
	"github.com/incurgo/incur-go/internal/query/rows"
)

// Key holds a view in JSON input.
const Key = "_view"

// The names of a view's parts, as flags and under [Key].
const (
	Fields = "fields"
	Brief  = "brief"
	Where  = "where"
	Sort   = "sort"
	Limit  = "limit"
)

// View is what a caller has asked for. The zero value is the whole result.
type View struct {
	rows.Query
	Fields []keypath.Path
	Brief  bool
}

// Fault is what is wrong with one part of a view.
type Fault struct {
	Part, Received, Message, Hint string
}

// Read adds the values of the parts that are text.
func (v *View) Read(fields, where, sort []string) (faults []Fault) {
	check := func(part, text string, err error) {
		if err != nil {
			faults = append(faults, Fault{Part: part, Received: text, Message: err.Error()})
		}
	}
	for _, text := range fields {
		paths, err := keypath.ParseList(text)
		check(Fields, text, err)
		v.Fields = append(v.Fields, paths...)
	}
	for _, text := range where {
		condition, err := rows.ParseCondition(text)
		if check(Where, text, err); err == nil {
			v.Where = append(v.Where, condition)
		}
	}
	for _, text := range sort {
		keys, err := rows.ParseSort(text)
		check(Sort, text, err)
		v.Sort = append(v.Sort, keys...)
	}
	if v.Brief && len(fields) > 0 {
		faults = append(faults, Fault{Part: Brief, Message: "it cannot be used with a choice of fields", Hint: "Give one of the two."})
	}
	return faults
}

// IsSet reports whether the caller has asked for anything.
func (v *View) IsSet() bool { return v.Query.IsSet() || v.Projects() }

// Projects reports whether the caller wants only some fields.
func (v *View) Projects() bool { return v.Brief || len(v.Fields) > 0 }

// Command is what a view needs to know of the command.
type Command struct {
	// Schema describes the result, or a stream's item. It is empty if that is not known.
	Schema            jsonx.Value
	ReadOnly, Streams bool
	// Raw is set if the result is bytes, to which no view applies.
	Raw bool
}

// Check finds what cannot be asked of c, before it runs.
func (v *View) Check(c Command) []Fault {
	switch part := v.narrowingPart(); {
	case part != "" && !c.ReadOnly:
		return []Fault{{
			Part: part, Message: "this command is not read-only, so nothing was run",
			Hint: "--" + part + " narrows a result, never what a command changes.",
		}}
	case c.Streams && len(v.Sort) > 0 && !v.HasLimit:
		return []Fault{{Part: Sort, Message: "a stream can be sorted only with a limit", Hint: "Add one, such as 10."}}
	}
	targets, isKnown := keypath.Targets(c.Schema)
	if c.Streams {
		targets, isKnown = []keypath.Target{{IsList: true, Row: c.Schema}}, true
	}
	if v.Query.IsSet() {
		targets = slices.DeleteFunc(targets, func(t keypath.Target) bool { return !t.IsList })
	}
	if !isKnown {
		return nil
	}
	if len(targets) == 0 {
		return []Fault{{Part: v.narrowingPart(), Message: "the result has no list"}}
	}
	var fewest []Fault
	for i, t := range targets {
		if faults := v.checkRow(t.Row); i == 0 || len(faults) < len(fewest) {
			fewest = faults
		}
	}
	return fewest
}

// narrowingPart names a part that chooses among rows, or is "" if none is set.
func (v *View) narrowingPart() string {
	switch {
	case len(v.Where) > 0:
		return Where
	case len(v.Sort) > 0:
		return Sort
	case v.HasLimit:
		return Limit
	}
	return ""
}

func (v *View) checkRow(row jsonx.Value) (faults []Fault) {
	check := func(part string, path keypath.Path, err error) {
		if err != nil {
			faults = append(faults, Fault{Part: part, Received: path.String(), Message: err.Error()})
		}
	}
	for _, path := range v.Fields {
		_, err := path.Check(row)
		check(Fields, path, err)
	}
	for _, condition := range v.Where {
		check(Where, condition.Path, condition.Check(row))
	}
	for _, key := range v.Sort {
		check(Sort, key.Path, key.Check(row))
	}
	return faults
}

// Guide explains [Key] to a model. transforms holds the help of each further part, by name.
func Guide(transforms map[string]string) string {
	var guide strings.Builder
	guide.WriteString(`To get less of a result, add "` + Key + `" to the arguments, as in {"where":["size>9","name~api"],"sort":["-size"],"limit":3,"fields":["name","owner.id"]}. ` +
		`"brief":true gives a few telling fields. where (= != < <= > >=, and ~ for contains), sort and limit need a read-only call. ` +
		`A negative limit gives the last rows. meta.total counts the matches, so "limit":0 only counts.`)
	for _, name := range slices.Sorted(maps.Keys(transforms)) {
		fmt.Fprintf(&guide, " %q: %s", name, transforms[name])
	}
	return guide.String()
}

// KeyHelp describes [Key] in few tokens, because every tool of a server repeats it.
const KeyHelp = "Optional, to get less: fields, brief, where, sort, limit."
