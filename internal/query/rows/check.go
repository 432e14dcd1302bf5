package rows

import (
	"fmt"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/jsonschema"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/query/keypath"
)

// Check reports a condition that no row can be tested by, or a value that its field cannot have.
func (c *Condition) Check(row jsonx.Value) error {
	schema, err := c.Path.Check(row)
	schema = keypath.Element(schema)
	if err != nil || c.operator == "~" || c.wantsNothing() || c.isEquality() && c.literal.Kind() == jsonx.Array {
		return err
	}
	choices := jsonschema.Strings(schema.Get("enum"))
	switch kind := jsonschema.Type(schema); {
	case kind == "object":
		return notComparable(c.Path, schema.Get("properties"))
	case (kind == "integer" || kind == "number") && (c.want.class != number || c.isQuoted):
		return c.wrongValue(number.String())
	case kind == "boolean" && c.want.class != boolean:
		return c.wrongValue(boolean.String())
	case schema.Get("format") == `"date-time"` && c.want.class != instant:
		return c.wrongValue("a time, such as 2026-01-31 or 2026-01-31T09:30:00Z")
	case kind == "string" && c.isEquality() && len(choices) > 0 && !slices.Contains(choices, c.value):
		return c.wrongValue("one of " + strings.Join(choices, ", "))
	}
	return nil
}

// newTest begins to test rows of the schema row.
func (c *Condition) newTest(row jsonx.Value) test {
	schema, _ := c.Path.Check(row) // A path that is refused leads to no schema.
	schema = keypath.Element(schema)
	mayBeText := schema != "" && slices.ContainsFunc(append(jsonschema.Branches(schema), schema), func(form jsonx.Value) bool {
		return slices.Contains(jsonschema.Types(form), "string")
	})
	zero := map[string]jsonx.Value{"integer": "0", "number": "0", "boolean": "false"}[jsonschema.Type(schema)]
	return test{
		Condition: c, zero: zero, parts: partsOf(c.value), holdsNumbers: isNumberFormat(schema.Get("format").Text()),
		isSound: c.wantsNothing() || c.isEquality() && (c.literal.Kind() == jsonx.Array || mayBeText && !c.mayBeMistyped()),
	}
}

// isNumberFormat reports a format such as decimal, int64 or uint32.
func isNumberFormat(format string) bool {
	return isAmong(" decimal int uint integer bigint number float double ", strings.TrimRight(format, numerals))
}

// Check reports a key that no rows can be ordered by.
func (k SortKey) Check(row jsonx.Value) error {
	schema, err := k.Path.Check(row)
	schema = keypath.Element(schema)
	if jsonschema.Type(schema) == "object" {
		return notComparable(k.Path, schema.Get("properties"))
	}
	return err
}

// notComparable reports an object, and offers the first key of fields.
func notComparable(p keypath.Path, fields jsonx.Value) error {
	for name := range fields.Members() {
		return fmt.Errorf("%s is an object; name a field of it, such as %s", p, p.Child(name))
	}
	return fmt.Errorf("%s is an object; name a field of it", p)
}
