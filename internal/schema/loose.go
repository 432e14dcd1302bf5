package schema

import "github.com/incurgo/incur-go/internal/jsonx"

// ShapeOnly keeps the types, fields and descriptions of a schema, and drops what
// a value can fail by although it has that shape: required fields, choices, formats and limits.
func ShapeOnly(schema jsonx.Value) jsonx.Value {
	if schema.Kind() != jsonx.Object {
		return schema
	}
	var b jsonx.Builder
	for keyword, v := range schema.Members() {
		var inner jsonx.Builder
		switch keyword {
		case "type", "description":
			b.Set(keyword, v)
		case "items", "additionalProperties":
			if v != "false" {
				b.Set(keyword, ShapeOnly(v))
			}
		case "properties":
			for name, property := range v.Members() {
				inner.Set(name, ShapeOnly(property))
			}
			b.Set(keyword, inner.Object())
		case "anyOf":
			for branch := range v.Items() {
				inner.Add(ShapeOnly(branch))
			}
			b.Set(keyword, inner.Array())
		}
	}
	return b.Object()
}
