package filter

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/jsonschema"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/text/suggest"
)

// Check reports the first path that no value of schema can have.
// Where the schema leaves keys or types open, every path passes.
func (f *Filter) Check(schema jsonx.Value) error {
	for _, p := range f.paths {
		if err := p.check(schema); err != nil {
			return err
		}
	}
	return nil
}

func (p path) check(schema jsonx.Value) error {
	for i, s := range p {
		for !s.isSlice && jsonschema.Type(schema) == "array" {
			schema = schema.Get("items")
		}
		switch kind := jsonschema.Type(schema); {
		case kind == "":
			return nil
		case kind == "array":
			schema = schema.Get("items")
		case s.isSlice:
			return fmt.Errorf("%s is %s, not a list; remove %s", p[:i].subject(), withArticle(kind), s.text)
		case kind != "object":
			return fmt.Errorf("%s is %s and has no key %q; remove it from the filter", p[:i].subject(), withArticle(kind), s.key)
		default:
			property := schema.Get("properties").Get(s.key)
			if property == "" && jsonschema.IsClosed(schema) {
				return unknownKey(p[:i].subject(), s.key, schema)
			}
			schema = cmp.Or(property, schema.Get("additionalProperties"))
		}
	}
	return nil
}

func (p path) subject() string { return cmp.Or(p.String(), "the result") }

func withArticle(kind string) string {
	if kind == "object" || kind == "integer" {
		return "an " + kind
	}
	return "a " + kind
}

func unknownKey(subject, key string, schema jsonx.Value) error {
	var keys []string
	for name := range schema.Get("properties").Members() {
		keys = append(keys, spell(name))
	}
	if keys == nil {
		return fmt.Errorf("%s has no keys; remove %q from the filter", subject, key)
	}
	guess := ""
	if near := suggest.Nearest(key, keys); len(near) > 0 {
		guess = " (did you mean " + near[0] + "?)"
	}
	return fmt.Errorf("%s has no key %q%s; its keys are %s", subject, key, guess, strings.Join(keys, ", "))
}

// Narrow returns schema without the properties that Apply drops, so that a
// table of filtered data gets no columns for them.
func (f *Filter) Narrow(schema jsonx.Value) jsonx.Value { return narrow(schema, f.paths) }

func narrow(schema jsonx.Value, paths []path) jsonx.Value {
	if schema.Kind() != jsonx.Object || slices.ContainsFunc(paths, path.ended) {
		return schema
	}
	var b jsonx.Builder
	for keyword, v := range schema.Members() {
		switch keyword {
		case "items":
			b.Set(keyword, narrow(v, afterIndex(nil, paths, func(step) bool { return true })))
		case "properties":
			var kept jsonx.Builder
			for key, property := range v.Members() {
				if rest := afterKey(nil, paths, key); rest != nil {
					kept.Set(key, narrow(property, rest))
				}
			}
			b.Set(keyword, kept.Object())
		case "type":
			b.Set(keyword, v)
		case "additionalProperties":
			if v == "false" {
				b.Set(keyword, v)
			}
		}
	}
	return b.Object()
}
