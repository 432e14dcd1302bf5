package jsonschema

import (
	"github.com/incurgo/incur-go/internal/jsonx"
)

// NullMark is the draft's keyword for "or null". normalize removes it.
const NullMark = "x-or-null"

// normalize turns the reflector's draft into the form that [Normalize] promises.
func normalize(draft jsonx.Value, in scope) jsonx.Value {
	if draft == "true" {
		return "{}"
	}
	if draft.Kind() != jsonx.Object {
		return draft
	}
	if draft.Get("$defs") != "" && (in.document == nil || in.document.root != draft) {
		in.document = newDocument(draft, in.document)
	}
	var b jsonx.Builder
	if types := draft.Get("type"); types != "" {
		b.Set("type", types)
	}
	for keyword, v := range draft.Members() {
		switch keyword {
		case "type", NullMark, "$schema", "$id", "$anchor", "$defs", "definitions", "$ref", "$dynamicRef":
		case "properties", "patternProperties", "dependentSchemas", "dependencies", "allOf", "anyOf", "oneOf", "prefixItems":
			b.Set(keyword, normalizeEach(v, in))
		case "items", "additionalItems", "unevaluatedItems", "additionalProperties", "unevaluatedProperties",
			"contains", "propertyNames", "not", "if", "then", "else", "contentSchema":
			if v.Kind() == jsonx.Array { // a tuple of draft 7
				b.Set("prefixItems", normalizeEach(v, in))
			} else {
				b.Set(keyword, normalize(v, in))
			}
		case "nullable":
		default:
			b.Set(keyword, v)
		}
	}
	s := b.Object()
	if ref := draft.Get("$ref"); ref != "" {
		s = overlay(in.resolve(ref.Text()), s)
	}
	if draft.Get(NullMark) != "" || draft.Get("nullable") == "true" { // as OpenAPI 3.0 says it
		return orNull(s)
	}
	return s
}

func normalizeEach(drafts jsonx.Value, in scope) jsonx.Value {
	var b jsonx.Builder
	for name, draft := range drafts.Members() {
		b.Set(name, normalize(draft, in))
	}
	if drafts.Kind() == jsonx.Object {
		return b.Object()
	}
	for draft := range drafts.Items() {
		b.Add(normalize(draft, in))
	}
	return b.Array()
}

// overlay returns base with top's keywords in place of its own. Properties add up.
func overlay(base, top jsonx.Value) jsonx.Value {
	var b jsonx.Builder
	if top.IsEmpty() {
		return base
	}
	for keyword, v := range base.Members() {
		switch own := top.Get(keyword); {
		case own == "":
		case keyword == "properties":
			for name, property := range own.Members() {
				v = v.With(name, property)
			}
		case keyword == "required":
			for name := range own.Items() {
				v = including(v, name)
			}
		default:
			v = own
		}
		b.Set(keyword, v)
	}
	for keyword, v := range top.Members() {
		if base.Get(keyword) == "" {
			b.Set(keyword, v)
		}
	}
	return b.Object()
}

func orNull(s jsonx.Value) jsonx.Value {
	for keyword := range s.Members() {
		switch keyword {
		case "const", "allOf", "anyOf", "oneOf", "not", "if": // these bind null too
			return `{"anyOf":[` + s + `,{"type":"null"}]}`
		}
	}
	var b jsonx.Builder
	for keyword, v := range s.Members() {
		switch keyword {
		case "type":
			v = including(v, `"null"`)
		case "enum":
			v = including(v, "null")
		}
		b.Set(keyword, v)
	}
	return b.Object()
}

// including returns a list of item and what v, a list or one value, holds.
func including(v, item jsonx.Value) jsonx.Value {
	if v.Kind() != jsonx.Array {
		v = "[" + v + "]"
	}
	var b jsonx.Builder
	for held := range v.Items() {
		if held != item {
			b.Add(held)
		}
	}
	b.Add(item)
	return b.Array()
}

// Normalize is [Inline] for a schema made from a Go type, whose references lead only into the "$defs" around them.
func Normalize(draft jsonx.Value) jsonx.Value { return normalize(draft, scope{}) }
