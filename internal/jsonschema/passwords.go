package jsonschema

import (
	"cmp"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/jsonx"
)

// HasPassword reports whether schema gives any value the format "password".
func HasPassword(schema jsonx.Value) bool {
	return strings.Contains(string(schema), `"format":"password"`)
}

// ReplacePasswords returns v with standIn wherever schema, or any of its alternatives, has
// the format "password". It also returns the texts that it has replaced.
func ReplacePasswords(schema, v, standIn jsonx.Value) (_ jsonx.Value, replaced []string) {
	if !HasPassword(schema) || v == "" || v == "null" || v == standIn {
		return v, nil
	}
	if schema.Get("format") == `"password"` {
		return standIn, []string{v.Text()}
	}
	within := func(schema, part jsonx.Value) jsonx.Value {
		part, found := ReplacePasswords(schema, part, standIn)
		replaced = append(replaced, found...)
		return part
	}
	for _, other := range slices.AppendSeq(Branches(schema), schema.Get("allOf").Items()) {
		v = within(other, v)
	}
	var b jsonx.Builder
	switch v.Kind() {
	case jsonx.Array:
		for item := range v.Items() {
			b.Add(within(schema.Get("items"), item))
		}
		v = b.Array()
	case jsonx.Object:
		for key, member := range v.Members() {
			b.Set(key, within(cmp.Or(schema.Get("properties").Get(key), schema.Get("additionalProperties")), member))
		}
		v = b.Object()
	}
	return v, replaced
}
