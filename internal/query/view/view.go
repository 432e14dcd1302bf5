// Package view gives a caller the part of a result that it asks for: rows,
// fields, or the author's columns.
package view

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/query/keypath"
	"github.com/incurgo/incur-go/internal/query/rows"
	"github.com/incurgo/incur-go/internal/text/shellword"
)

// Key holds a view in JSON input.
const Key = "_view"

// EachKey holds the rows of a batch in JSON input. The view then applies to each row's result.
const EachKey = "_each"

// The names of a view's parts, as flags and under [Key].
const (
	Fields = "fields"
	Brief  = "brief"
	Where  = "where"
	Sort   = "sort"
	Limit  = "limit"
	// Until and Within are no part of a [View], but ask for a result that matches one.
	Until  = "until"
	Within = "within"
)

// View is what a caller has asked for. The zero value is the whole result.
type View struct {
	rows.Query
	Fields []keypath.Path
	Brief  bool
	// titled holds the columns that Fields has named by title, by their place there.
	titled map[int]Column
}

// Fault is what is wrong with one part of a view.
type Fault struct {
	Part, Received, Message, Hint string
}

// Refusal holds the faults that only a result could show.
type Refusal []Fault

func (r Refusal) Error() string { return "--" + r[0].Part + ": " + r[0].Message }

// refusalOf returns a [Refusal] if the rows that s has seen show a fault, or else nil.
func refusalOf(s *rows.Selector) error {
	switch where, order := s.Faults(); {
	case where != nil:
		return Refusal{{Part: Where, Message: where.Error()}}
	case order != nil:
		return Refusal{{Part: Sort, Message: order.Error()}}
	}
	return nil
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
	// Columns is set if the result is shown as text, where a field may be a column's title.
	Columns []Column
}

// Check finds what cannot be asked of c, before it runs.
func (v *View) Check(c Command) []Fault {
	checked := v.withTitles(c.Columns, c.Schema)
	for i := range checked.titled { // That path is the author's.
		checked.Fields[i] = nil
	}
	return checked.check(c)
}

func (v *View) check(c Command) []Fault {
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
	if !isKnown {
		return nil
	}
	hasList := slices.ContainsFunc(targets, func(t keypath.Target) bool { return t.IsList })
	if v.Query.IsSet() && (len(v.Where) == 0 || hasList && v.reachesIntoRows("", c.Schema)) {
		targets = slices.DeleteFunc(targets, func(t keypath.Target) bool { return !t.IsList })
	}
	if len(targets) == 0 {
		return []Fault{{Part: v.narrowingPart(), Message: "the result has no list"}}
	}
	for _, t := range targets {
		if inner := v.within(t.Path); v.Query.IsSet() && len(inner.checkRows(t)) == 0 {
			return nil
		}
	}
	meant := slices.MinFunc(targets, func(a, b keypath.Target) int {
		return cmp.Or(len(v.checkRows(a))-len(v.checkRows(b)), v.listedKeys(b.Row)-v.listedKeys(a.Row))
	})
	return v.checkRows(meant)
}

// listedKeys counts the keys of v's paths that a row's schema allows.
func (v *View) listedKeys(row jsonx.Value) (count int) {
	for _, path := range v.allPaths() {
		count += len(path.Listed(row))
	}
	return count
}

func (v *View) allPaths() []keypath.Path { return slices.Concat(v.Fields, v.Paths()) }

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

func (v *View) checkRows(t keypath.Target) (faults []Fault) {
	row := t.Row
	check := func(part string, path keypath.Path, err error) {
		if err != nil {
			faults = append(faults, Fault{Part: part, Received: path.String(), Message: err.Error(), Hint: wayRound(part, path, t)})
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

// wayRound says how to get at a key that the rows' schema omits but does not rule out. It is "" for any other path.
func wayRound(part string, path keypath.Path, t keypath.Target) string {
	listed := path.Listed(t.Row)
	if len(listed) == len(path) || keypath.CheckFilter([]keypath.Path{path}, t.Row) != nil {
		return ""
	}
	way := "leave out --" + part
	if part == Fields && len(listed) > 0 {
		way = "ask for all of " + listed.String()
	}
	return fmt.Sprintf("If the result has it although its schema does not, %s, or on a command line read it with --filter-output %s.",
		way, shellword.Join([]string{slices.Concat(t.Path, path).String()}))
}

// Guide explains [Key] to a model. transforms holds the help of each further part, by name.
func Guide(transforms map[string]string) string {
	var guide strings.Builder
	guide.WriteString(`To get less of a result, add "` + Key + `" to the arguments, as in {"where":["size>9","name~api"],"sort":["-size"],"limit":3,"fields":["name","owner.id"]}. ` +
		`"brief":true gives a few telling fields. where (= != < <= > >=, and ~ for contains), sort and limit need a read-only call. ` +
		`A negative limit gives the last rows. meta.total counts the matches, so "limit":0 only counts. ` +
		`"until":["state=done"] repeats a read until it matches, for "within":"45s". ` +
		`To call once for each of many rows, add "` + EachKey + `":[{"id":1},{"id":2}]; a row's keys lie over the arguments, ` +
		`and "` + Key + `" then also takes "parallel":4 and "keepGoing":true. Give "fields" with them, since a write has no pages.`)
	for _, name := range slices.Sorted(maps.Keys(transforms)) {
		fmt.Fprintf(&guide, " %q: %s", name, transforms[name])
	}
	return guide.String()
}

// KeyHelp describes [Key] in few tokens, because every tool of a server repeats it.
const KeyHelp = "Optional, to get less: fields, brief, where, sort, limit."
