package jsonschema

import (
	"errors"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/jsonx"
)

// References may add about expandBudget bytes to a schema. Those at its top are
// followed regardless, up to expandLimit, and maxHops of them one inside the other.
const (
	expandBudget = 64 << 10
	expandLimit  = 8 << 20
	maxHops      = 32
)

var errOverBudget = errors.New("a schema's references add more than the limit of 8 MiB")

// Definitions returns the schema that a reference leads to, in a document too large to write out, such as an API's.
type Definitions func(ref string) (jsonx.Value, error)

// Expand returns schema with its references written out and its allOf merged.
// A reference that is recursive, or too deep for the budget, keeps only its type.
// A read-only property is not required.
func (d Definitions) Expand(schema jsonx.Value) (jsonx.Value, error) {
	return d.expandWithin(schema, expandBudget, 10, 5, 3, 2)
}

// ExpandFully is [Definitions.Expand] with a far greater budget, for a schema that nobody has to read.
func (d Definitions) ExpandFully(schema jsonx.Value) (jsonx.Value, error) {
	return d.expandWithin(schema, expandLimit, maxHops, 10, 5, 3, 2)
}

// expandWithin goes down to the first of levels at which the references fit the budget.
func (d Definitions) expandWithin(schema jsonx.Value, budget int, levels ...int) (jsonx.Value, error) {
	for _, deepest := range levels {
		e := expander{find: d, deepest: deepest, budget: budget}
		if expanded := e.expand(schema, 0); !errors.Is(e.err, errOverBudget) {
			return expanded, e.err
		}
	}
	e := expander{find: d, deepest: 1, budget: expandLimit}
	expanded := e.expand(schema, 0)
	return expanded, e.err
}

// Outline is [Definitions.Expand] down to a level of properties, and without the items of
// lists, which is quicker. It is empty after a fault.
func (d Definitions) Outline(schema jsonx.Value, deepest int) jsonx.Value {
	e := expander{find: d, deepest: deepest, budget: expandLimit, skipsItems: true}
	return e.expand(schema, 0)
}

type expander struct {
	find Definitions
	// deepest is the level of properties down to which references are followed.
	deepest    int
	budget     int
	skipsItems bool
	entered    []string
	// err is the first fault. It ends the walk, whose result is then empty.
	err error
}

func (e *expander) expand(schema jsonx.Value, level int) jsonx.Value {
	text := string(schema)
	isFlat := !strings.Contains(text, `"$ref"`) && !strings.Contains(text, `"allOf"`) && !strings.Contains(text, `"readOnly":true`)
	if isFlat || e.err != nil {
		return schema
	}
	var own jsonx.Builder
	var bases []jsonx.Value
	for keyword, v := range schema.Members() {
		inner := level
		if holdingOf(keyword) == holdsByName {
			inner++
		}
		if !e.skipsItems || holdingOf(keyword) != holdsOne {
			v = Rewrite(keyword, v, func(s jsonx.Value) jsonx.Value { return e.expand(s, inner) })
		}
		switch keyword {
		case "$ref":
			bases = append(bases, e.follow(v.Text(), level))
		case "allOf":
			bases = slices.AppendSeq(bases, v.Items())
		default:
			own.Set(keyword, v)
		}
		if e.err != nil {
			return ""
		}
	}
	return withoutReadOnlyRequired(Merge(slices.Insert(bases, 0, own.Object())...))
}

func (e *expander) follow(ref string, level int) jsonx.Value {
	var target jsonx.Value
	if target, e.err = e.find(ref); e.err != nil {
		return ""
	}
	if slices.Contains(e.entered, ref) || len(e.entered) >= maxHops || level > e.deepest {
		return stub(target)
	}
	if e.budget -= len(target); e.budget < 0 {
		e.err = errOverBudget
		return ""
	}
	e.entered = append(e.entered, ref)
	defer func() { e.entered = e.entered[:len(e.entered)-1] }()
	return e.expand(target, level)
}

// stub keeps what can be said of a schema without looking into it.
func stub(schema jsonx.Value) jsonx.Value {
	var b jsonx.Builder
	for keyword, v := range schema.Members() {
		if keyword == "type" || keyword == "nullable" || keyword == "readOnly" || keyword == "format" {
			b.Set(keyword, v)
		}
	}
	if Type(schema) == "array" {
		b.Set("items", "{}")
	}
	return b.Object()
}

func withoutReadOnlyRequired(schema jsonx.Value) jsonx.Value {
	if schema.Get("required").Len() == 0 {
		return schema
	}
	properties := schema.Get("properties").Children()
	isReadOnly := func(name jsonx.Value) bool { return properties[name.Text()].Get("readOnly") == "true" }
	return schema.With("required", List(slices.DeleteFunc(Distinct(listed(schema.Get("required"))), isReadOnly)))
}
