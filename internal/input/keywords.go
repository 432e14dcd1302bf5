package input

import (
	"cmp"
	"slices"

	"github.com/incurgo/incur-go/internal/jsonschema"
	"github.com/incurgo/incur-go/internal/jsonx"
)

// keywords is one schema, with those of its allOf merged in.
type keywords struct {
	text jsonx.Value
	// value holds the first of each keyword, and all every one in order.
	value map[string]jsonx.Value
	all   []keyword

	types      []string // without null
	nullable   bool
	properties []property
	required   []string
	// branches are those of anyOf and oneOf.
	branches []*keywords
}

type keyword struct {
	name  string
	value jsonx.Value
}

// property has several schemas if several parts name it: each of an allOf holds, and one of the alternatives.
type property struct {
	name        string
	schemas     []jsonx.Value
	alternative bool
}

func (p property) schema() jsonx.Value {
	if len(p.schemas) == 1 {
		return p.schemas[0]
	}
	var list jsonx.Builder
	for _, schema := range p.schemas {
		list.Add(schema)
	}
	if p.alternative {
		return `{"anyOf":` + list.Array() + `}`
	}
	return `{"allOf":` + list.Array() + `}`
}

func readKeywords(schema jsonx.Value) *keywords {
	k := &keywords{text: cmp.Or(schema, "{}"), value: map[string]jsonx.Value{}}
	k.merge(schema)
	if k.value["type"] == "" {
		k.types = k.typesOfValues()
	}
	k.nullable = slices.Contains(k.types, "null")
	k.types = slices.DeleteFunc(k.types, func(name string) bool {
		return !slices.Contains([]string{"string", "number", "integer", "boolean", "array", "object"}, name)
	})
	return k
}

// merge adds the keywords of schema.
func (k *keywords) merge(schema jsonx.Value) {
	var parts jsonx.Value
	for name, v := range schema.Members() {
		switch name {
		case "allOf":
			parts = v
		case "required":
			k.required = append(k.required, jsonschema.Strings(v)...)
		case "properties":
			for name, member := range v.Members() {
				k.addProperty(name, member, false)
			}
		case "anyOf", "oneOf":
			for branch := range v.Items() {
				k.branches = append(k.branches, readKeywords(branch))
			}
		default:
			k.value[name] = cmp.Or(k.value[name], v)
			k.all = append(k.all, keyword{name, v})
		}
	}
	for part := range parts.Items() {
		k.merge(part)
	}
	k.types = jsonschema.Strings(k.value["type"])
}

// addProperty ignores an alternative for a property that k has of its own.
func (k *keywords) addProperty(name string, schema jsonx.Value, alternative bool) {
	i := slices.IndexFunc(k.properties, func(p property) bool { return p.name == name })
	if i < 0 {
		k.properties = append(k.properties, property{name, []jsonx.Value{schema}, alternative})
	} else if p := &k.properties[i]; p.alternative == alternative && !slices.Contains(p.schemas, schema) {
		p.schemas = append(p.schemas, schema)
	}
}

// adoptAlternatives makes the keys that only k's alternatives and conditions name optional ones of its own.
func (k *keywords) adoptAlternatives() {
	alternatives := slices.Clone(k.branches)
	for _, kw := range k.all {
		if kw.name == "then" || kw.name == "else" {
			alternatives = append(alternatives, readKeywords(kw.value))
		}
	}
	for _, other := range alternatives {
		other.adoptAlternatives()
		for _, p := range other.properties {
			k.addProperty(p.name, p.schema(), true)
		}
	}
	for _, other := range alternatives {
		k.addUndescribed(other.required)
	}
}

// addUndescribed adds those of names that are no property yet, with any value.
func (k *keywords) addUndescribed(names []string) {
	for _, name := range names {
		if !slices.ContainsFunc(k.properties, func(p property) bool { return p.name == name }) {
			k.addProperty(name, "{}", false)
		}
	}
}

// choices returns the values of enum or const.
func (k *keywords) choices() []jsonx.Value {
	if constant := k.value["const"]; constant != "" {
		return []jsonx.Value{constant}
	}
	return slices.Collect(k.value["enum"].Items())
}

// typesOfValues infers the types of a schema that names none. It returns none if any could do.
func (k *keywords) typesOfValues() []string {
	var types []string
	for _, v := range k.choices() {
		types = append(types, v.Kind().String())
	}
	switch {
	case len(types) > 0:
	case len(k.properties) > 0:
		types = []string{"object"}
	case k.value["items"] != "":
		types = []string{"array"}
	default:
		for _, branch := range k.branches {
			if len(branch.types) == 0 && !branch.nullable {
				return nil
			}
			types = append(types, branch.types...)
			if branch.nullable {
				types = append(types, "null")
			}
		}
	}
	var distinct []string
	for _, name := range types {
		if !slices.Contains(distinct, name) {
			distinct = append(distinct, name)
		}
	}
	return distinct
}

// narrowed returns the schema that says most about a value that is not null:
// k, or its one alternative besides null.
func (k *keywords) narrowed() *keywords {
	others := slices.DeleteFunc(slices.Clone(k.branches), func(b *keywords) bool { return b.nullable && len(b.types) == 0 })
	if k.value["type"] == "" && len(k.properties) == 0 && len(k.choices()) == 0 && len(others) == 1 {
		return others[0].narrowed()
	}
	return k
}

// enum returns the words that a scalar may be, or none if it is not limited to a list.
func (k *keywords) enum() []string {
	var words []string
	for _, v := range k.choices() {
		if v != "null" {
			words = append(words, v.Text())
		}
	}
	if len(words) > 0 {
		return words
	}
	for _, branch := range k.branches {
		more := branch.enum()
		if len(more) == 0 && (len(branch.types) > 0 || !branch.nullable) {
			return nil
		}
		words = append(words, slices.DeleteFunc(more, func(word string) bool { return slices.Contains(words, word) })...)
	}
	return words
}
