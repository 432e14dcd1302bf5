package jsonschema

import (
	"math/big"
	"slices"

	"github.com/incurgo/incur-go/internal/jsonx"
)

// Merge returns one schema for parts that all hold, and for the parts of their allOf.
// Properties and required names add up, and types, choices and bounds narrow. Of two
// annotations the first counts, and so does the first additionalProperties.
// A condition that cannot join an earlier one, such as a second pattern, stays in an allOf
// of the result, whose parts have no allOf themselves. The time is linear in the parts.
func Merge(parts ...jsonx.Value) jsonx.Value {
	if slices.Contains(parts, "false") {
		return "false"
	}
	parts = slices.DeleteFunc(slices.Clone(parts), jsonx.Value.IsEmpty)
	if len(parts) == 1 && parts[0].Get("allOf") == "" {
		return parts[0]
	}
	var keywords Groups
	for _, part := range parts {
		keywords.addKeywords(part)
	}
	var b jsonx.Builder
	for _, keyword := range keywords.Names {
		switch values := keywords.Values[keyword]; {
		case keyword != "allOf":
			b.Set(keyword, gathered(keyword, values))
		case len(values) > 0:
			b.Set(keyword, List(Distinct(values)))
		}
	}
	return b.Object()
}

// Groups collects values under names, which keep the order in which they come. The zero value is ready to use.
type Groups struct {
	Names  []string
	Values map[string][]jsonx.Value
}

// Add puts values under name.
func (g *Groups) Add(name string, values ...jsonx.Value) {
	if g.Values == nil {
		g.Values = map[string][]jsonx.Value{}
	}
	if _, isKnown := g.Values[name]; !isKnown {
		g.Names = append(g.Names, name)
	}
	g.Values[name] = append(g.Values[name], values...)
}

// addKeywords adds the keywords of schema, and then those of its allOf.
func (g *Groups) addKeywords(schema jsonx.Value) {
	hasConditional := len(g.Values["if"])+len(g.Values["then"])+len(g.Values["else"]) > 0
	var apart jsonx.Builder
	for keyword, v := range schema.Members() {
		switch known := g.Values[keyword]; {
		case keyword == "allOf":
			g.Add("allOf") // what is left of it keeps its place
		case hasConditional && (keyword == "if" || keyword == "then" || keyword == "else"):
			apart.Set(keyword, v)
		case len(known) == 0 || keyword == "properties" || keyword == "items" || keyword == "required":
			g.Add(keyword, v)
		case joined(keyword, known[0], v) != "":
			known[0] = joined(keyword, known[0], v)
		default:
			g.Add("allOf")
			apart.Set(keyword, v)
		}
	}
	if rest := apart.Object(); !rest.IsEmpty() {
		g.Add("allOf", rest)
	}
	for part := range schema.Get("allOf").Items() {
		g.addKeywords(part)
	}
}

// gathered returns one value for all that were collected of keyword.
func gathered(keyword string, values []jsonx.Value) jsonx.Value {
	if len(values) == 1 {
		return values[0]
	}
	if keyword == "items" {
		return Merge(values...)
	}
	var required []jsonx.Value
	var properties Groups
	for _, v := range values {
		required = slices.AppendSeq(required, v.Items())
		for name, schema := range v.Members() {
			properties.Add(name, schema)
		}
	}
	if keyword == "required" {
		return List(Distinct(required))
	}
	var b jsonx.Builder
	for _, name := range properties.Names {
		b.Set(name, Merge(Distinct(properties.Values[name])...))
	}
	return b.Object()
}

// joined returns the value of keyword that says what both first and next do, or "" if there is none.
func joined(keyword string, first, next jsonx.Value) jsonx.Value {
	switch {
	case first == next || keyword == "additionalProperties":
		return first
	case keyword == "nullable" || keyword == "uniqueItems":
		return "true"
	case keyword == "type" || keyword == "enum":
		return common(keyword, first, next)
	case IsTighter(keyword, next, first):
		return next
	case holdingOf(keyword) != holdsNone || slices.Contains([]string{"$ref", "const", "pattern", "format", "multipleOf"}, keyword):
		return ""
	}
	return first
}

// common returns the types or choices that both first and next allow, or "" if there are none.
func common(keyword string, first, next jsonx.Value) jsonx.Value {
	var both []jsonx.Value
	allowed := listed(next)
	for _, v := range listed(first) {
		if slices.Contains(allowed, v) {
			both = append(both, v)
		} else if keyword == "type" && (v == `"integer"` && slices.Contains(allowed, `"number"`) || v == `"number"` && slices.Contains(allowed, `"integer"`)) {
			both = append(both, `"integer"`)
		}
	}
	switch both = Distinct(both); {
	case len(both) == 0:
		return ""
	case len(both) == 1 && keyword == "type":
		return both[0]
	}
	return List(both)
}

// IsTighter reports whether keyword is a minimum or maximum that admits less at the number a than at the number b.
func IsTighter(keyword string, a, b jsonx.Value) bool {
	switch keyword {
	case "minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties":
	case "maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties":
		a, b = b, a
	default:
		return false
	}
	x, y := Number(a), Number(b)
	return x != nil && y != nil && x.Cmp(y) > 0
}

// Number returns v exactly. It is nil if v is no number, or too large to expand.
func Number(v jsonx.Value) *big.Rat {
	if v.Kind() != jsonx.Number {
		return nil
	}
	exact, _ := new(big.Rat).SetString(string(v))
	return exact
}
