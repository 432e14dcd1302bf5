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
	var names []string
	for _, name := range listed(v) {
		names = append(names, name.Text())
	}
	return names
}

func listed(v jsonx.Value) []jsonx.Value {
	if v.Kind() == jsonx.String {
		return []jsonx.Value{v}
	}
	return slices.Collect(v.Items())
}

// List returns values as a JSON array.
func List(values []jsonx.Value) jsonx.Value {
	var b jsonx.Builder
	for _, v := range values {
		b.Add(v)
	}
	return b.Array()
}

// Distinct returns the first of each of values, in their order.
func Distinct[T comparable](values []T) []T {
	seen := map[T]bool{}
	return slices.DeleteFunc(slices.Clone(values), func(v T) bool {
		isRepeat := seen[v]
		seen[v] = true
		return isRepeat
	})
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

// Choices returns the values of schema's const or enum.
func Choices(schema jsonx.Value) []jsonx.Value {
	if constant := schema.Get("const"); constant != "" {
		return []jsonx.Value{constant}
	}
	return slices.Collect(schema.Get("enum").Items())
}

// ImpliedTypes is [Types], but for a schema that names none it goes by the choices, properties or items, as the binder does.
func ImpliedTypes(schema jsonx.Value) []string {
	types := Types(schema)
	if len(types) > 0 {
		return types
	}
	for _, v := range Choices(schema) {
		types = append(types, typeOf(v))
	}
	switch {
	case len(types) > 0:
		return Distinct(types)
	case schema.Get("properties").Len() > 0:
		return []string{"object"}
	case schema.Get("items") != "":
		return []string{"array"}
	}
	return nil
}

func typeOf(v jsonx.Value) string {
	if number := Number(v); number != nil && number.IsInt() {
		return "integer"
	}
	return v.Kind().String()
}

// OfType returns schema for only those of its values that have the type name.
func OfType(schema jsonx.Value, name string) jsonx.Value {
	if name == "null" {
		return `{"type":"null"}`
	}
	isOther := func(v jsonx.Value) bool { return typeOf(v) != name && v.Kind().String() != name }
	if own := slices.DeleteFunc(slices.Collect(schema.Get("enum").Items()), isOther); len(own) > 0 {
		schema = schema.With("enum", List(own))
	}
	return schema.With("type", jsonx.Quote(name))
}
