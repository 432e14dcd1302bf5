package jsonschema

import (
	"strings"

	"github.com/incurgo/incur-go/internal/jsonx"
)

// holding is how a keyword holds other schemas.
type holding int

const (
	holdsNone holding = iota
	holdsOne
	holdsList
	holdsByName
)

func holdingOf(keyword string) holding {
	switch keyword {
	case "items", "additionalItems", "unevaluatedItems", "additionalProperties", "unevaluatedProperties",
		"contains", "propertyNames", "not", "if", "then", "else", "contentSchema":
		return holdsOne
	case "allOf", "anyOf", "oneOf", "prefixItems":
		return holdsList
	case "properties", "patternProperties", "dependentSchemas", "dependencies", "$defs", "definitions":
		return holdsByName
	}
	return holdsNone
}

// Rewrite returns v, the value of keyword, with each schema directly in it replaced by what change makes of it.
func Rewrite(keyword string, v jsonx.Value, change func(jsonx.Value) jsonx.Value) jsonx.Value {
	var b jsonx.Builder
	switch holdingOf(keyword) {
	case holdsOne:
		return change(v)
	case holdsList:
		for schema := range v.Items() {
			b.Add(change(schema))
		}
		return b.Array()
	case holdsByName:
		for name, member := range v.Members() {
			if keyword != "dependencies" || member.Kind() != jsonx.Array { // such a list holds names
				member = change(member)
			}
			b.Set(name, member)
		}
		return b.Object()
	}
	return v
}

// Pointers follows JSON Pointers in one document. It keeps, by pointer, the members of all that they have led through.
type Pointers map[string]map[string]jsonx.Value

// Find returns what a pointer such as "/$defs/user" leads to from root, or nothing.
func (p Pointers) Find(root jsonx.Value, pointer string) jsonx.Value {
	steps := strings.Split(pointer, "/")
	if steps[0] != "" {
		return ""
	}
	at, v := "", root
	for _, step := range steps[1:] {
		if p[at] == nil {
			p[at] = v.Children()
		}
		at, v = at+"/"+step, p[at][strings.ReplaceAll(strings.ReplaceAll(step, "~1", "/"), "~0", "~")]
	}
	return v
}
