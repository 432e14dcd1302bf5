package jsonschema

import (
	"cmp"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/jsonx"
)

// ShapeOnly keeps the types, fields and descriptions of a schema, and drops what
// a value can fail by although it has that shape: required fields, choices, formats and limits.
func ShapeOnly(schema jsonx.Value) jsonx.Value {
	if schema.Kind() != jsonx.Object {
		return schema
	}
	var b jsonx.Builder
	for keyword, v := range schema.Members() {
		switch keyword {
		case "type", "description", "items", "additionalProperties", "properties", "anyOf":
			if v != "false" {
				b.Set(keyword, Rewrite(keyword, v, ShapeOnly))
			}
		}
	}
	return b.Object()
}

// Fits reports whether v has the shape of a schema from [ShapeOnly].
func Fits(schema, v jsonx.Value) bool {
	types := Types(schema)
	isInteger := v.Kind() == jsonx.Number && !strings.ContainsAny(string(v), ".eE")
	fits := len(types) == 0 || slices.Contains(types, v.Kind().String()) || isInteger && slices.Contains(types, "integer")
	if branches := slices.Collect(schema.Get("anyOf").Items()); len(branches) > 0 {
		fits = fits && slices.ContainsFunc(branches, func(branch jsonx.Value) bool { return Fits(branch, v) })
	}
	for item := range v.Items() {
		fits = fits && Fits(schema.Get("items"), item)
	}
	for key, member := range v.Members() {
		fits = fits && Fits(cmp.Or(schema.Get("properties").Get(key), schema.Get("additionalProperties")), member)
	}
	return fits
}
