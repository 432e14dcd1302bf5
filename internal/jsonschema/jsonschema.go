// Package jsonschema holds every walk over a JSON Schema.
package jsonschema

import (
	"slices"

	"github.com/incurgo/incur-go/internal/jsonx"
)

// Types returns the type names that schema allows, and none if it allows any.
func Types(schema jsonx.Value) []string { return Strings(schema.Get("type")) }

// Strings reads a keyword that holds one string or a list of them.
func Strings(v jsonx.Value) []string {
	if v.Kind() == jsonx.String {
		return []string{v.Text()}
	}
	var names []string
	for name := range v.Items() {
		names = append(names, name.Text())
	}
	return names
}

// Type returns the one type that schema allows besides null, or "" if there is no such one.
func Type(schema jsonx.Value) string {
	types := slices.DeleteFunc(Types(schema), func(name string) bool { return name == "null" })
	if len(types) != 1 {
		return ""
	}
	return types[0]
}

// IsClosed reports whether schema's objects hold no keys but its properties.
func IsClosed(schema jsonx.Value) bool {
	return schema.Get("additionalProperties") == "false" && schema.Get("patternProperties") == ""
}

// NotNull returns the one alternative of schema besides null, or else schema.
func NotNull(schema jsonx.Value) jsonx.Value {
	isNull := func(branch jsonx.Value) bool { return branch.Get("type") == `"null"` }
	branches := slices.DeleteFunc(slices.Collect(schema.Get("anyOf").Items()), isNull)
	if len(branches) == 1 && schema.Get("properties") == "" {
		return NotNull(branches[0])
	}
	return schema
}
