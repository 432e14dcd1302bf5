package input

import (
	"cmp"
	"maps"
	"slices"

	"github.com/incurgo/incur-go/internal/jsonschema"
	"github.com/incurgo/incur-go/internal/jsonx"
)

// keywords is one schema, with those of its allOf merged in.
type keywords struct {
	text  jsonx.Value
	value map[string]jsonx.Value
	// parts are the merged schema, and then the conditions that could not join it.
	parts []jsonx.Value

	types    []string // without null
	nullable bool
	// properties has several schemas for a name that several alternatives describe.
	properties jsonschema.Groups
	required   []string
	// branches are those of anyOf and oneOf.
	branches []*keywords
}

func readKeywords(schema jsonx.Value) *keywords {
	merged := jsonschema.Merge(schema)
	k := &keywords{text: cmp.Or(schema, "{}"), value: maps.Collect(merged.Members())}
	k.parts = slices.AppendSeq([]jsonx.Value{merged}, k.value["allOf"].Items())
	k.types, k.required = jsonschema.Strings(k.value["type"]), jsonschema.Strings(k.value["required"])
	for name, property := range k.value["properties"].Members() {
		k.properties.Add(name, property)
	}
	for _, part := range k.parts {
		for _, branch := range jsonschema.Branches(part) {
			k.branches = append(k.branches, readKeywords(branch))
		}
	}
	if k.value["type"] == "" {
		k.types = k.typesOfValues()
	}
	k.nullable = slices.Contains(k.types, "null")
	k.types = slices.DeleteFunc(k.types, func(name string) bool {
		return !slices.Contains([]string{"string", "number", "integer", "boolean", "array", "object"}, name)
	})
	return k
}

// property returns the schema of one of k's properties.
func (k *keywords) property(name string) jsonx.Value { return anyOf(k.properties.Values[name]) }

// anyOf returns a schema that allows what any of schemas does. With none it allows everything.
func anyOf(schemas []jsonx.Value) jsonx.Value {
	switch schemas = jsonschema.Distinct(schemas); len(schemas) {
	case 0:
		return "{}"
	case 1:
		return schemas[0]
	}
	return `{"anyOf":` + jsonschema.List(schemas) + `}`
}

// adoptAlternatives makes the keys that only k's alternatives and conditions name optional ones of its own.
func (k *keywords) adoptAlternatives() {
	alternatives := slices.Clone(k.branches)
	for _, part := range k.parts {
		for keyword, v := range part.Members() {
			if keyword == "then" || keyword == "else" {
				alternatives = append(alternatives, readKeywords(v))
			}
		}
	}
	own := maps.Clone(k.properties.Values)
	for _, other := range alternatives {
		other.adoptAlternatives()
		for _, name := range other.properties.Names {
			if own[name] == nil {
				k.properties.Add(name, other.property(name))
			}
		}
	}
	for _, other := range alternatives {
		k.addUndescribed(other.required)
	}
}

// addUndescribed adds those of names that are no property yet, with any value.
func (k *keywords) addUndescribed(names []string) {
	for _, name := range names {
		if k.properties.Values[name] == nil {
			k.properties.Add(name, "{}")
		}
	}
}

// typesOfValues infers the types of a schema that names none. It returns none if any could do.
func (k *keywords) typesOfValues() []string {
	var types []string
	for _, v := range jsonschema.Choices(k.parts[0]) {
		types = append(types, v.Kind().String())
	}
	switch {
	case len(types) > 0:
	case len(k.properties.Names) > 0:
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
	return jsonschema.Distinct(types)
}

// narrowed returns the schema that says most about a value that is not null:
// k, or its one alternative besides null.
func (k *keywords) narrowed() *keywords {
	others := slices.DeleteFunc(slices.Clone(k.branches), func(b *keywords) bool { return b.nullable && len(b.types) == 0 })
	if k.value["type"] == "" && len(k.properties.Names) == 0 && len(jsonschema.Choices(k.parts[0])) == 0 && len(others) == 1 {
		return others[0].narrowed()
	}
	return k
}

// enum returns the words that a scalar may be, or none if it is not limited to a list.
func (k *keywords) enum() []string {
	var words []string
	for _, v := range jsonschema.Choices(k.parts[0]) {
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
		words = append(words, more...)
	}
	return jsonschema.Distinct(words)
}
