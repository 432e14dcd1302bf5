package keypath

import (
	"cmp"
	"slices"

	"github.com/incurgo/incur-go/internal/jsonschema"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/text/names"
)

// There are two rules for a result's main list, because they answer different questions.
//
// Paging has to make a result smaller, so [LargestList] takes the list with the
// most bytes, whatever it holds. A view has to find the rows that a caller means,
// so [Locate] prefers a list of objects that have the named fields, and may take
// the result itself for the one row. In {"log":[long lines],"items":[objects]},
// pages are cut from log, while --where applies to items.

// LargestList returns where in v's text the longest list is that objects alone
// lead to. The first of equals wins. Both bounds are 0 if there is no list.
func LargestList(v jsonx.Value) (start, end int) {
	if v.Kind() == jsonx.Array {
		return 0, len(v)
	}
	offset := len("{")
	for _, member := range v.Members() {
		offset += quotedLength(string(v[offset:])) + len(":")
		if from, to := LargestList(member); to-from > end-start {
			start, end = offset+from, offset+to
		}
		offset += len(member) + len(",")
	}
	return start, end
}

// Target is where a result's rows are: in a list, or else the result is itself the one row.
type Target struct {
	Path   Path
	IsList bool
	// Row is the schema of a row, and empty if that is not known.
	Row jsonx.Value
}

// Rows returns the rows of data, and whether data has any place for them.
func (t Target) Rows(data jsonx.Value) ([]jsonx.Value, bool) {
	if !t.IsList {
		return []jsonx.Value{data}, true
	}
	for _, step := range t.Path {
		data = data.Get(step.Key)
	}
	return slices.Collect(data.Items()), data.Kind() == jsonx.Array || data == "null"
}

// ReplaceSchema returns the result's schema with another for its rows.
func (t Target) ReplaceSchema(schema, row jsonx.Value) jsonx.Value {
	if !t.IsList {
		return row
	}
	var list Path
	for _, step := range t.Path {
		list = list.Child("properties", step.Key)
	}
	if list.In(schema).Kind() != jsonx.Object {
		return ""
	}
	return list.Child("items").Replace(schema, row)
}

// Targets returns the places that [Locate] may choose in a result of that schema,
// the likeliest first. It reports false if the result may have others.
func Targets(schema jsonx.Value) (targets []Target, isComplete bool) {
	schema = jsonschema.NotNull(schema)
	switch jsonschema.Type(schema) {
	case "array":
		return []Target{{IsList: true, Row: schema.Get("items")}}, true
	case "object":
		return rankedTargets("", schema), listsAllKeys(schema)
	}
	return []Target{{Row: schema}}, jsonschema.Type(schema) != ""
}

// Locate finds the rows of data that paths are meant for, and prefers the list at main
// to the others. With needsList it returns a list if there is any.
func Locate(data, schema jsonx.Value, main Path, paths []Path, needsList bool) Target {
	schema = jsonschema.NotNull(schema)
	if isList(data, schema) {
		return Target{IsList: true, Row: schema.Get("items")}
	}
	targets := rankedTargets(data, schema)
	if named, found := ListAt(main, data, schema); found {
		place := 0
		if HasIdentity(data) { // The result itself stays first.
			place = 1
		}
		targets = slices.Insert(targets, place, named)
	}
	if needsList && len(targets) > 1 {
		targets = slices.DeleteFunc(targets, func(t Target) bool { return !t.IsList })
	}
	for _, t := range targets {
		rows, _ := t.Rows(data)
		if !slices.ContainsFunc(paths, func(p Path) bool { return !p.Fits(rows, t.Row) }) {
			return t
		}
	}
	return targets[0]
}

// ListAt returns the list at path, and whether data has one there. An empty path names none.
func ListAt(path Path, data, schema jsonx.Value) (Target, bool) {
	if len(path) == 0 {
		return Target{}, false
	}
	list, _ := path.Check(jsonschema.NotNull(schema)) // A list that the schema omits has rows of no known schema.
	named := Target{path, true, jsonschema.NotNull(list).Get("items")}
	_, found := named.Rows(data)
	return named, found
}

// Fits reports whether p may be meant for rows: their schema has it, or one of
// them does, or there are none and the schema allows it.
func (p Path) Fits(rows []jsonx.Value, row jsonx.Value) bool {
	schema, err := p.Check(row)
	if schema != "" || err == nil && len(rows) == 0 {
		return true
	}
	return slices.ContainsFunc(rows, func(v jsonx.Value) bool { return p.In(v) != "" })
}

func isList(v, schema jsonx.Value) bool {
	return v.Kind() == jsonx.Array || v.Kind() == jsonx.Null && jsonschema.Type(schema) == "array"
}

// candidate is a list that may be the main one.
type candidate struct {
	Target
	holdsObjects bool
	size         int
}

// maxListDepth is how many objects a view's list may lie inside.
const maxListDepth = 3

// appendLists adds the lists that objects alone lead to in v. If v is the empty Value, it goes by schema.
func appendLists(lists []candidate, at Path, v, schema jsonx.Value) []candidate {
	properties := schema.Get("properties")
	for key, member := range cmp.Or(v, properties).Members() {
		path, declared := at.Child(key), jsonschema.NotNull(properties.Get(key))
		if v == "" {
			member = ""
		}
		switch {
		case isList(member, declared):
			row := declared.Get("items")
			startsWithObject := len(member) > 1 && member[1] == '{'
			isUnknown := member == "[]" && jsonschema.Type(row) == ""
			holdsObjects := jsonschema.Type(jsonschema.NotNull(row)) == "object" || startsWithObject || isUnknown
			lists = append(lists, candidate{Target{path, true, row}, holdsObjects, len(member)})
		case len(path) < maxListDepth && (member.Kind() == jsonx.Object || v == ""):
			lists = appendLists(lists, path, member, declared)
		}
	}
	return lists
}

// rankedTargets returns the lists of objects, then the result itself, and then the
// other lists. A result with a name or id of its own comes first. Among lists the
// shallowest leads, and then the largest.
func rankedTargets(data, schema jsonx.Value) []Target {
	lists := appendLists(nil, nil, data, schema)
	slices.SortStableFunc(lists, func(a, b candidate) int { return cmp.Or(len(a.Path)-len(b.Path), b.size-a.size) })
	var ofObjects, others []Target
	for _, list := range lists {
		if list.holdsObjects {
			ofObjects = append(ofObjects, list.Target)
		} else {
			others = append(others, list.Target)
		}
	}
	itself := []Target{{Row: schema}}
	if HasIdentity(cmp.Or(data, schema.Get("properties"))) {
		return slices.Concat(itself, ofObjects, others)
	}
	return slices.Concat(ofObjects, itself, others)
}

// HasIdentity reports whether an object has a name or an id of its own.
func HasIdentity(object jsonx.Value) bool {
	for key, member := range object.Members() {
		if IdentityScore(key) > 0 || key == "metadata" && member.Get("name") != "" {
			return true
		}
	}
	return false
}

// IdentityScore rates how well a key usually identifies its object to a person, from 80 to 100. It is 0 for other keys.
func IdentityScore(key string) int {
	switch names.Kebab(key) {
	case "name", "title", "login", "username", "hostname", "subject", "filename":
		return 100
	case "number", "full-name", "display-name", "tag-name", "slug", "key", "ref":
		return 90
	case "id", "uuid", "sha", "email":
		return 80
	}
	return 0
}
