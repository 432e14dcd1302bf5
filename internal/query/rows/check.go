package rows

import (
	"fmt"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/jsonschema"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/query/keypath"
	"github.com/incurgo/incur-go/internal/text/excerpt"
)

// Check reports a condition that no row can be tested by, or a value that its field cannot have.
func (c *Condition) Check(row jsonx.Value) error {
	schema, err := c.Path.Check(row)
	schema = keypath.Element(schema)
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
	schema = keypath.Element(schema)
	if jsonschema.Type(schema) == "object" {
		return notComparable(k.Path, schema)
	}
	return err
}

func notComparable(p keypath.Path, schema jsonx.Value) error {
	for name := range schema.Get("properties").Members() {
		return fmt.Errorf("%s is an object; name a field of it, such as %s", p, p.Child(name))
	}
	return fmt.Errorf("%s is an object; name a field of it", p)
}
