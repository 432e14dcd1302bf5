package jsonschema

import (
	"slices"

	"github.com/incurgo/incur-go/internal/jsonx"
)

// Branches returns the schemas of schema's anyOf and oneOf, as they are written.
func Branches(schema jsonx.Value) []jsonx.Value {
	return slices.AppendSeq(slices.Collect(schema.Get("anyOf").Items()), schema.Get("oneOf").Items())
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
