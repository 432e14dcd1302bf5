package view

import (
	"cmp"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/jsonschema"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/query/keypath"
	"github.com/incurgo/incur-go/internal/query/rows"
	"github.com/incurgo/incur-go/internal/text/names"
)

// target finds the rows that the view is meant for, and reports false if it asks for
// rows and there are none. A notice says which were taken, where a caller could doubt it.
func (s *Shaper) target(data jsonx.Value) (_ keypath.Target, notice string, found bool) {
	v := &s.View
	wanted := v.allPaths()
	if len(wanted) == 0 {
		usual, _ := unasked(s.Columns)
		wanted = pathsOf(usual)
	}
	if table, found := keypath.ListAt(s.Table, data, s.Schema); found && fits(data, table, wanted) {
		return table, "", true
	}
	list := keypath.Locate(data, s.Schema, s.Main, wanted, v.Query.IsSet())
	if !v.Query.IsSet() {
		return list, "", true
	}
	if len(v.Paths()) > 0 && len(list.Path) > 0 && !fits(data, list, wanted) { // A field that no row has must not decide which rows are chosen.
		list = keypath.Locate(data, s.Schema, s.Main, v.Paths(), true)
	}
	if isWhole := list.IsList && len(list.Path) == 0; isWhole || !v.canTest(data, s.Schema) {
		return list, "", list.IsList
	}

	const tested = "The result is no list, so it was tested as a whole."
	itself := keypath.Target{Row: jsonschema.NotNull(s.Schema)}
	all, _ := list.Rows(data)
	isThing, isBlank := keypath.HasIdentity(data) || hasQualifiedID(data) && !isWrapped(list.Path), len(all) == 0 && list.Row == ""
	switch {
	case !list.IsList || !fits(data, list, conditionPaths(v.Where)) || isThing && isBlank:
		return itself, tested, true
	case isThing && len(v.Sort) == 0 && !v.HasLimit && fits(data, itself, v.Fields):
		return itself, tested + " With a sort or a limit, the conditions choose among " + list.Path.String() + ".", true
	}
	return list, "The rows are those of " + list.Path.String() + "; the result itself was not tested.", true
}

// isWrapped reports a list under a key by which an envelope holds its rows.
func isWrapped(list keypath.Path) bool {
	return len(list) > 0 && slices.Contains([]string{"data", "items", "results"}, list.Last())
}

// hasQualifiedID reports a key such as run_id. Those by which a wrapper names its request or its edge rows do not count.
func hasQualifiedID(object jsonx.Value) bool {
	for key := range object.Members() {
		what, isID := strings.CutSuffix(names.Kebab(key), "-id")
		if isID && !slices.Contains([]string{"request", "trace", "correlation", "first", "last", "next", "min", "max"}, what) {
			return true
		}
	}
	return false
}

func fits(data jsonx.Value, t keypath.Target, paths []keypath.Path) bool {
	all, _ := t.Rows(data)
	return !slices.ContainsFunc(paths, func(p keypath.Path) bool { return !p.Fits(all, t.Row) })
}

func conditionPaths(where []rows.Condition) []keypath.Path {
	return (&rows.Query{Where: where}).Paths()
}

// canTest reports whether v has conditions, and all are about the result's own fields.
func (v *View) canTest(data, schema jsonx.Value) bool {
	declared := jsonschema.NotNull(schema).Get("properties")
	isForeign := func(c rows.Condition) bool {
		if len(c.Path) == 0 {
			return !data.IsScalar()
		}
		return cmp.Or(data.Get(c.Path[0].Key), declared.Get(c.Path[0].Key)) == ""
	}
	return len(v.Where) > 0 && data != "null" && !slices.ContainsFunc(v.Where, isForeign) && !v.reachesIntoRows(data, schema)
}

// reachesIntoRows reports a condition such as items.state=open on a result that only wraps
// that list. Its caller wants fewer items, and a test of the whole would give them all.
// If data is the empty Value, it goes by schema.
func (v *View) reachesIntoRows(data, schema jsonx.Value) bool {
	if keypath.HasIdentity(cmp.Or(data, jsonschema.NotNull(schema).Get("properties"))) {
		return false
	}
	for _, c := range v.Where {
		for i := range c.Path {
			declared, _ := c.Path[:i+1].Check(schema) // A path that is refused leads to no schema.
			if c.Path[:i+1].In(data).Kind() == jsonx.Array || jsonschema.Type(jsonschema.NotNull(declared)) == "array" {
				return true
			}
		}
	}
	return false
}

// namedList finds the list that a path such as items.name leads into, if the view fits that list and not located.
func (s *Shaper) namedList(data jsonx.Value, located keypath.Target) (_ keypath.Target, found bool) {
	paths := s.View.allPaths()
	hasSteps := slices.ContainsFunc(paths, func(p keypath.Path) bool { return len(p) > 1 })
	if !hasSteps || data.Kind() != jsonx.Object || !s.View.Query.IsSet() || fits(data, located, paths) {
		return located, false
	}
	for _, path := range paths {
		at := path.ListOnWay(data)
		if at == nil {
			continue
		}
		schema, _ := at.Check(s.Schema) // A path that is refused leads to no schema.
		list := keypath.Target{Path: at, IsList: true, Row: jsonschema.NotNull(schema).Get("items")}
		if inner := s.View.within(list.Path); fits(data, list, inner.allPaths()) {
			return list, true
		}
	}
	return located, false
}

// within returns v with each path that leads into list made a path into its rows.
func (v *View) within(list keypath.Path) View {
	inner := *v
	inner.Fields, inner.Where, inner.Sort = slices.Clone(v.Fields), slices.Clone(v.Where), slices.Clone(v.Sort)
	shorten := func(path *keypath.Path) {
		if path.HasPrefix(list) && len(*path) > len(list) {
			*path = (*path)[len(list):]
		}
	}
	for i := range inner.Fields {
		shorten(&inner.Fields[i])
	}
	for i := range inner.Where {
		shorten(&inner.Where[i].Path)
	}
	for i := range inner.Sort {
		shorten(&inner.Sort[i].Path)
	}
	return inner
}
