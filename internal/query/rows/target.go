package rows

import (
	"cmp"
	"slices"

	"github.com/incurgo/incur-go/internal/jsonschema"
	"github.com/incurgo/incur-go/internal/jsonx"
)

// deepestList is how many objects a main list may lie inside.
const deepestList = 3

// Target is where a result's rows are: in a list, or the result is itself the one row.
type Target struct {
	Path   Path
	IsList bool
	// Row is the schema of a row, and empty if that is not known.
	Row jsonx.Value
}

// Rows returns those of data, and whether it has them there.
func (t Target) Rows(data jsonx.Value) ([]jsonx.Value, bool) {
	if !t.IsList {
		return []jsonx.Value{data}, true
	}
	for _, key := range t.Path {
		data = data.Get(key)
	}
	return slices.Collect(data.Items()), data.Kind() == jsonx.Array || data == "null"
}

// Replace returns data with value in the target's place.
func (t Target) Replace(data, value jsonx.Value) jsonx.Value { return t.Path.replace(data, value) }

// ReplaceSchema returns the result's schema with another for its rows.
func (t Target) ReplaceSchema(schema, row jsonx.Value) jsonx.Value {
	if !t.IsList {
		return row
	}
	var at Path
	for _, key := range t.Path {
		at = append(at, "properties", key)
	}
	if at.In(schema).Kind() != jsonx.Object {
		return ""
	}
	return append(at, "items").replace(schema, row)
}

// Targets returns the places that a result's type offers, the likeliest first.
// It reports false if the type does not tell.
func Targets(schema jsonx.Value) (targets []Target, isKnown bool) {
	switch schema = notNull(schema); jsonschema.Type(schema) {
	case "array":
		return []Target{{IsList: true, Row: schema.Get("items")}}, true
	case "object":
		return ranked(appendLists(nil, nil, "", schema), "", schema), namesAllKeys(schema)
	}
	return []Target{{Row: schema}}, jsonschema.Type(schema) != ""
}

// Locate finds the rows of data that paths are meant for. With needsList it returns a list if there is any.
func Locate(data, schema jsonx.Value, paths []Path, needsList bool) Target {
	schema = notNull(schema)
	if data.Kind() == jsonx.Array || data == "null" && jsonschema.Type(schema) == "array" {
		return Target{IsList: true, Row: schema.Get("items")}
	}
	targets := ranked(appendLists(nil, nil, data, schema), data, schema)
	if needsList && len(targets) > 1 {
		targets = slices.DeleteFunc(targets, func(t Target) bool { return !t.IsList })
	}
	for _, t := range targets {
		all, _ := t.Rows(data)
		if len(Unknown(paths, all, t.Row)) == 0 {
			return t
		}
	}
	return targets[0]
}

// Unknown returns those of paths that neither the rows' schema declares nor any row has.
func Unknown(paths []Path, all []jsonx.Value, row jsonx.Value) []Path {
	return slices.DeleteFunc(slices.Clone(paths), func(p Path) bool {
		schema, err := p.Check(row)
		return schema != "" || err == nil && len(all) == 0 || slices.ContainsFunc(all, func(v jsonx.Value) bool { return p.In(v) != "" })
	})
}

// list is a candidate for the main list.
type list struct {
	Target
	holdsObjects bool
	size         int
}

// appendLists adds the lists that are reached through objects alone: those of v, or if it is empty of its schema.
func appendLists(lists []list, at Path, v, schema jsonx.Value) []list {
	members := v
	if v == "" {
		members = schema.Get("properties")
	}
	for key, inner := range members.Members() {
		declared, path := notNull(schema.Get("properties").Get(key)), append(slices.Clip(at), key)
		if v == "" {
			inner = ""
		}
		switch {
		case inner.Kind() == jsonx.Array || inner.Kind() == jsonx.Null && jsonschema.Type(declared) == "array":
			row := declared.Get("items")
			holdsObjects := jsonschema.Type(notNull(row)) == "object" || len(inner) > 1 && inner[1] == '{' || inner == "[]" && jsonschema.Type(row) == ""
			lists = append(lists, list{Target{path, true, row}, holdsObjects, len(inner)})
		case len(path) < deepestList && (inner.Kind() == jsonx.Object || v == ""):
			lists = appendLists(lists, path, inner, declared)
		}
	}
	return lists
}

// ranked puts lists of objects first, the shallowest and then the largest leading.
// The result itself comes before them if it is a thing with a name or id of its own.
func ranked(lists []list, data, schema jsonx.Value) []Target {
	slices.SortStableFunc(lists, func(a, b list) int {
		if a.holdsObjects != b.holdsObjects {
			return map[bool]int{true: -1, false: 1}[a.holdsObjects]
		}
		return cmp.Or(len(a.Path)-len(b.Path), b.size-a.size)
	})
	targets, own := make([]Target, len(lists)), 0
	for i, l := range lists {
		if targets[i] = l.Target; l.holdsObjects {
			own = i + 1
		}
	}
	if hasIdentity(cmp.Or(data, schema.Get("properties"))) {
		own = 0
	}
	return slices.Insert(targets, own, Target{Row: schema})
}

func hasIdentity(object jsonx.Value) bool {
	for key, member := range object.Members() {
		if usualScore(key) >= identityScore || key == "metadata" && member.Get("name") != "" {
			return true
		}
	}
	return false
}
