package rows

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/jsonschema"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/text/excerpt"
	"github.com/incurgo/incur-go/internal/text/suggest"
)

// inside returns the schema of a value's items, however deep its lists, or of the value itself.
func inside(schema jsonx.Value) jsonx.Value {
	for schema = notNull(schema); jsonschema.Type(schema) == "array"; {
		schema = notNull(schema.Get("items"))
	}
	return schema
}

// notNull returns the one alternative of schema besides null, or else schema.
func notNull(schema jsonx.Value) jsonx.Value {
	branches := slices.DeleteFunc(slices.Collect(schema.Get("anyOf").Items()), func(b jsonx.Value) bool { return b.Get("type") == `"null"` })
	if len(branches) == 1 && schema.Get("properties") == "" {
		return notNull(branches[0])
	}
	return schema
}

// namesAllKeys reports whether schema's objects are taken to hold no other keys. A
// service's schema seldom says so, but a key that it lacks is far more often a slip.
func namesAllKeys(schema jsonx.Value) bool {
	others := schema.Get("additionalProperties")
	hasAlternatives := schema.Get("anyOf")+schema.Get("oneOf")+schema.Get("allOf")+schema.Get("patternProperties") != ""
	return !hasAlternatives && (others == "false" || others == "" && schema.Get("properties").Len() > 0)
}

// Check returns the schema of what p leads to in a row, which is empty if that is not known.
func (p Path) Check(row jsonx.Value) (jsonx.Value, error) {
	schema := row
	for i, key := range p {
		schema = inside(schema)
		property, subject := schema.Get("properties").Get(key), "a row"
		if i > 0 {
			subject = p[:i].String()
		}
		switch kind := jsonschema.Type(schema); {
		case kind != "" && kind != "object":
			return "", fmt.Errorf("%s is of the type %s, and has no field %q", subject, kind, excerpt.Of(key))
		case property == "" && namesAllKeys(schema):
			return "", unknownField(subject, key, schema)
		}
		schema = cmp.Or(property, schema.Get("additionalProperties"))
	}
	return schema, nil
}

func unknownField(subject, key string, schema jsonx.Value) error {
	var keys []string
	for name := range schema.Get("properties").Members() {
		keys = append(keys, Path{name}.String())
	}
	guess := ""
	if near := suggest.Nearest(key, keys); len(near) > 0 {
		guess = " (did you mean " + near[0] + "?)"
	}
	const longest = 1000
	return fmt.Errorf("%s has no field %q%s; its fields are %s", subject, excerpt.Of(key), guess, excerpt.UpTo(longest, cmp.Or(strings.Join(keys, ", "), "none")))
}

// Check reports a condition that no row can be tested by, or a value that its field cannot have.
func (c *Condition) Check(row jsonx.Value) error {
	schema, err := c.Path.Check(row)
	schema = inside(schema)
	isEquality := c.operator == "=" || c.operator == "!="
	if err != nil || c.operator == "~" || isEquality && (c.asJSON.class == absent || c.value == "") {
		return err
	}
	refuse := func(want string) error { return fmt.Errorf("%s is %s, not %q", c.Path, want, excerpt.Of(c.value)) }
	choices := jsonschema.Strings(schema.Get("enum"))
	switch kind := jsonschema.Type(schema); {
	case kind == "object":
		return notComparable(c.Path, schema)
	case (kind == "integer" || kind == "number") && c.asJSON.class != number:
		return refuse("a number")
	case kind == "boolean" && c.asJSON.class != boolean:
		return refuse("true or false")
	case schema.Get("format") == `"date-time"` && c.asText.class != instant:
		return refuse("a time, such as 2026-01-31 or 2026-01-31T09:30:00Z")
	case kind == "string" && isEquality && len(choices) > 0 && !slices.Contains(choices, c.value):
		return refuse("one of " + strings.Join(choices, ", "))
	}
	return nil
}

// Check reports a key that no rows can be ordered by.
func (k SortKey) Check(row jsonx.Value) error {
	schema, err := k.Path.Check(row)
	if schema = inside(schema); jsonschema.Type(schema) == "object" {
		return notComparable(k.Path, schema)
	}
	return err
}

func notComparable(p Path, schema jsonx.Value) error {
	for name := range schema.Get("properties").Members() {
		return fmt.Errorf("%s is an object; name a field of it, such as %s", p, append(slices.Clip(p), name))
	}
	return fmt.Errorf("%s is an object; name a field of it", p)
}
