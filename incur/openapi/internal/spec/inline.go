package spec

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/jsonschema"
	"github.com/incurgo/incur-go/internal/jsonx"
)

// References may add about inlineBudget bytes to a schema. Those at its top are
// followed regardless, up to inlineLimit.
const (
	inlineBudget = 64 << 10
	inlineLimit  = 8 << 20
)

var errOverBudget = errors.New("a schema's references add more than the limit of 8 MiB")

// Inline returns schema with its references written out and its allOf merged.
// A reference that is recursive, or too deep for the budget, keeps only its type.
// A read-only property is not required.
func (a *API) Inline(schema jsonx.Value) (jsonx.Value, error) {
	for _, deepest := range []int{10, 5, 3, 2} {
		in := inliner{parts: a.parts, deepest: deepest, budget: inlineBudget}
		if inlined, err := in.inline(schema, 0); !errors.Is(err, errOverBudget) {
			return inlined, err
		}
	}
	in := inliner{parts: a.parts, deepest: 1, budget: inlineLimit}
	return in.inline(schema, 0)
}

// Outline is [API.Inline] for the top of a schema alone, which is quicker. It is empty after a fault.
func (a *API) Outline(schema jsonx.Value) jsonx.Value {
	in := inliner{parts: a.parts, deepest: 0, budget: inlineLimit, skipsItems: true}
	inlined, _ := in.inline(schema, 0)
	return inlined
}

type inliner struct {
	parts parts
	// deepest is the level of properties down to which references are followed.
	deepest    int
	budget     int
	skipsItems bool
	entered    []string
}

func (in *inliner) inline(schema jsonx.Value, level int) (jsonx.Value, error) {
	if isFlat(schema) {
		return schema, nil
	}
	var own jsonx.Builder
	var bases []jsonx.Value
	for keyword, v := range schema.Members() {
		var err error
		switch keyword {
		case "$ref":
			v, err = in.follow(v.Text(), level)
			bases = append(bases, v)
		case "allOf":
			v, err = in.inlineEach(v, level)
			bases = slices.AppendSeq(bases, v.Items())
		case "anyOf", "prefixItems":
			v, err = in.inlineEach(v, level)
		case "properties", "patternProperties":
			v, err = in.inlineEach(v, level+1)
		case "items", "additionalProperties":
			if !in.skipsItems {
				v, err = in.inline(v, level)
			}
		}
		if err != nil {
			return "", err
		}
		if keyword != "$ref" && keyword != "allOf" {
			own.Set(keyword, v)
		}
	}
	merged := own.Object()
	for _, base := range bases {
		merged = merge(merged, base)
	}
	return withoutReadOnlyRequired(merged), nil
}

func isFlat(schema jsonx.Value) bool {
	text := string(schema)
	return !strings.Contains(text, `"$ref"`) && !strings.Contains(text, `"allOf"`) && !strings.Contains(text, `"readOnly":true`)
}

func (in *inliner) inlineEach(schemas jsonx.Value, level int) (jsonx.Value, error) {
	var b jsonx.Builder
	for name, schema := range schemas.Members() {
		schema, err := in.inline(schema, level)
		if err != nil {
			return "", err
		}
		b.Set(name, schema)
	}
	if schemas.Kind() == jsonx.Object {
		return b.Object(), nil
	}
	for schema := range schemas.Items() {
		schema, err := in.inline(schema, level)
		if err != nil {
			return "", err
		}
		b.Add(schema)
	}
	return b.Array(), nil
}

func (in *inliner) follow(ref string, level int) (jsonx.Value, error) {
	target, err := in.parts.schema(ref)
	if err != nil {
		return "", err
	}
	if slices.Contains(in.entered, ref) || len(in.entered) >= maxHops || level > in.deepest {
		return outline(target), nil
	}
	if in.budget -= len(target); in.budget < 0 {
		return "", errOverBudget
	}
	in.entered = append(in.entered, ref)
	defer func() { in.entered = in.entered[:len(in.entered)-1] }()
	return in.inline(target, level)
}

// outline keeps what can be said of a schema without looking into it.
func outline(schema jsonx.Value) jsonx.Value {
	var b jsonx.Builder
	for keyword, v := range schema.Members() {
		if keyword == "type" || keyword == "nullable" || keyword == "readOnly" || keyword == "format" {
			b.Set(keyword, v)
		}
	}
	if jsonschema.Type(schema) == "array" {
		b.Set("items", "{}")
	}
	return b.Object()
}

// merge returns one schema for two that both hold. Where they disagree it admits more, not less.
func merge(a, b jsonx.Value) jsonx.Value {
	if a.IsEmpty() || a.Kind() != jsonx.Object {
		return b
	}
	for keyword, theirs := range b.Members() {
		ours := a.Get(keyword)
		switch {
		case ours == "" || keyword == "nullable" && theirs == "true":
		case keyword == "properties":
			theirs = mergeProperties(ours, theirs)
		case keyword == "items":
			theirs = merge(ours, theirs)
		case keyword == "required":
			theirs = listOf(slices.Concat(jsonschema.Strings(ours), jsonschema.Strings(theirs)))
		case keyword == "anyOf" && a.Get("allOf") == "":
			keyword, theirs = "allOf", `[{"anyOf":`+theirs+`}]`
		default:
			continue
		}
		a = a.With(keyword, theirs)
	}
	return a
}

func mergeProperties(a, b jsonx.Value) jsonx.Value {
	var merged jsonx.Builder
	rest := b.Children()
	for name, schema := range a.Members() {
		merged.Set(name, merge(schema, cmp.Or(rest[name], "{}")))
		delete(rest, name)
	}
	for name, schema := range b.Members() {
		if rest[name] != "" {
			merged.Set(name, schema)
		}
	}
	return merged.Object()
}

func withoutReadOnlyRequired(schema jsonx.Value) jsonx.Value {
	required := jsonschema.Strings(schema.Get("required"))
	if required == nil {
		return schema
	}
	for name, property := range schema.Get("properties").Members() {
		if property.Get("readOnly") == "true" {
			required = slices.DeleteFunc(required, func(other string) bool { return other == name })
		}
	}
	return schema.With("required", listOf(required))
}

// listOf returns names as JSON, each once.
func listOf(names []string) jsonx.Value {
	var list jsonx.Builder
	for i, name := range names {
		if !slices.Contains(names[:i], name) {
			list.Add(jsonx.Quote(name))
		}
	}
	return list.Array()
}
