package keypath

import (
	"cmp"
	"fmt"
	"iter"
	"strings"

	"github.com/incurgo/incur-go/internal/jsonschema"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/text/excerpt"
	"github.com/incurgo/incur-go/internal/text/suggest"
)

// Check returns the schema of what p leads to in a row, or the empty Value if
// that is not known. It refuses a key that the schema does not list, even if the
// schema is not closed: a service's schema seldom is, and such a key is usually a typo.
func (p Path) Check(row jsonx.Value) (jsonx.Value, error) { return p.check(row, false) }

// Listed returns the longest beginning of p that [Path.Check] accepts.
func (p Path) Listed(row jsonx.Value) Path {
	for i := range p {
		if _, err := p[:i+1].Check(row); err != nil {
			return p[:i]
		}
	}
	return p
}

// CheckFilter reports the first path that no value of schema can have. It refuses
// only what the schema rules out, so a filter reaches keys that the schema omits.
func CheckFilter(paths []Path, schema jsonx.Value) error {
	for _, p := range paths {
		if _, err := p.check(schema, true); err != nil {
			return err
		}
	}
	return nil
}

func (p Path) check(schema jsonx.Value, inFilter bool) (jsonx.Value, error) {
	root, isComplete, unwrap := "a row", listsAllKeys, jsonschema.NotNull
	if inFilter {
		root, isComplete = "the result", jsonschema.IsClosed
		unwrap = func(schema jsonx.Value) jsonx.Value { return schema }
	}
	for i, step := range p {
		schema = unwrap(schema)
		for step.slice == nil && jsonschema.Type(schema) == "array" {
			schema = unwrap(schema.Get("items"))
		}
		subject := root
		if i > 0 {
			subject = excerpt.Of(p[:i].String())
		}
		kind, property := jsonschema.Type(schema), schema.Get("properties").Get(step.Key)
		switch {
		case kind == "" && (inFilter || schema == ""):
			return "", nil
		case kind == "array":
			schema = schema.Get("items")
		case step.slice != nil:
			return "", fmt.Errorf("%s is of the type %s, not a list; remove %s", subject, kind, step.slice.text)
		case kind != "" && kind != "object":
			return "", fmt.Errorf("%s is of the type %s, and has no field %q", subject, kind, excerpt.Of(step.Key))
		case property == "" && isComplete(schema):
			return "", unknownField(subject, step.Key, keysOf(schema.Get("properties")))
		default:
			schema = cmp.Or(property, schema.Get("additionalProperties"))
		}
	}
	return schema, nil
}

// listsAllKeys reports whether schema lists some properties, and offers no way to have others.
func listsAllKeys(schema jsonx.Value) bool {
	if cmp.Or(schema.Get("anyOf"), schema.Get("oneOf"), schema.Get("allOf"), schema.Get("patternProperties")) != "" {
		return false
	}
	others := schema.Get("additionalProperties")
	return others == "false" || others == "" && schema.Get("properties").Len() > 0
}

// Element returns the schema of a list's items, however deep its lists are, or else schema.
func Element(schema jsonx.Value) jsonx.Value {
	schema = jsonschema.NotNull(schema)
	if jsonschema.Type(schema) == "array" {
		return Element(schema.Get("items"))
	}
	return schema
}

// objectAt returns the schema in which a key after p is looked up, or the empty Value.
func (p Path) objectAt(schema jsonx.Value) jsonx.Value {
	schema, _ = p.Check(schema) // A path that is refused leads to no schema.
	return Element(schema)
}

// Completions yields the paths that end in one of the fields at the level being
// typed, each with its description.
func Completions(typed string, schema jsonx.Value) iter.Seq2[string, string] {
	prefix := typed[:strings.LastIndexByte(typed, '.')+1]
	return func(yield func(string, string) bool) {
		parents, err := ParseFilter(cmp.Or(strings.TrimSuffix(prefix, "."), "."))
		if err != nil {
			return
		}
		for key, property := range parents[0].objectAt(schema).Get("properties").Members() {
			if !yield(prefix+spell(key), property.Get("description").Text()) {
				return
			}
		}
	}
}

func keysOf(object jsonx.Value) (keys []string) {
	for key := range object.Members() {
		keys = append(keys, key)
	}
	return keys
}

// maxListed bounds the bytes of a message's list of names.
const maxListed = 1000

func unknownField(subject, key string, keys []string) error {
	guess := didYouMean(nil, key, keys)
	for i := range keys {
		keys[i] = spell(keys[i])
	}
	listed := excerpt.UpTo(maxListed, cmp.Or(strings.Join(keys, ", "), "none"))
	return fmt.Errorf("%s has no field %q%s; its fields are %s", subject, excerpt.Of(key), guess, listed)
}

// didYouMean offers the one of keys under parent that is nearest to key. It is "" if none is near.
func didYouMean(parent Path, key string, keys []string) string {
	near := suggest.Nearest(key, keys)
	if len(near) == 0 {
		return ""
	}
	return " (did you mean " + parent.Child(near[0]).String() + "?)"
}
