package jsonschema

import (
	"slices"

	"github.com/incurgo/incur-go/internal/jsonx"
)

// Branches returns the schemas of schema's anyOf and oneOf, as they are written.
func Branches(schema jsonx.Value) []jsonx.Value {
	return slices.AppendSeq(slices.Collect(schema.Get("anyOf").Items()), schema.Get("oneOf").Items())
}

// maxForms bounds the work on unions of unions, whose forms multiply.
const maxForms = 1000

// Forms returns the schemas, with no union at their top, of which a value must fit one: each
// branch, merged with the keywords beside it. There is at least one, and at most [maxForms].
func Forms(schema jsonx.Value) []jsonx.Value { return appendForms(nil, Merge(schema)) }

func appendForms(forms []jsonx.Value, schema jsonx.Value) []jsonx.Value {
	for _, keyword := range []string{"anyOf", "oneOf"} {
		if branches := schema.Get(keyword); branches.Kind() == jsonx.Array && !branches.IsEmpty() {
			for branch := range branches.Items() {
				if len(forms) < maxForms {
					forms = appendForms(forms, Merge(branch, schema.Without(keyword)))
				}
			}
			return forms
		}
	}
	return append(forms, schema)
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
