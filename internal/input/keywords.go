package input

import (
	"cmp"
	"slices"

	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/schema/shape"
)

// keywords is one schema, with those of its allOf merged in.
type keywords struct {
	text  jsonx.Value
	order []string
	value map[string]jsonx.Value

	types      []string // without null
	nullable   bool
	properties []property
	required   []string
	// branches are those of anyOf and oneOf.
	branches []*keywords
}

type property struct {
	name   string
	schema jsonx.Value
}

func readKeywords(schema jsonx.Value) *keywords {
	k := &keywords{text: cmp.Or(schema, "{}"), value: map[string]jsonx.Value{}}
	k.merge(schema)
	if k.value["type"] == "" {
		k.types = k.typesOfValues()
	}
	k.nullable = slices.Contains(k.types, "null")
	k.types = slices.DeleteFunc(k.types, func(name string) bool { return name == "null" })
	return k
}

// merge adds the keywords of schema. Of two with one name the first stays, and the other is not checked.
func (k *keywords) merge(schema jsonx.Value) {
	var parts jsonx.Value
	for keyword, v := range schema.Members() {
		switch keyword {
		case "allOf":
			parts = v
		case "required":
			k.required = append(k.required, shape.Strings(v)...)
		case "properties":
			for name, member := range v.Members() {
				k.addProperty(name, member, "allOf")
			}
		case "anyOf", "oneOf":
			for branch := range v.Items() {
				k.branches = append(k.branches, readKeywords(branch))
			}
		default:
			if k.value[keyword] == "" {
				k.value[keyword], k.order = v, append(k.order, keyword)
			}
		}
	}
	for part := range parts.Items() {
		k.merge(part)
	}
	k.types = shape.Strings(k.value["type"])
}

// addProperty joins a second schema for one name to the first, with the keyword combine.
func (k *keywords) addProperty(name string, schema jsonx.Value, combine jsonx.Value) {
	i := slices.IndexFunc(k.properties, func(p property) bool { return p.name == name })
	switch {
	case i < 0:
		k.properties = append(k.properties, property{name, schema})
	case k.properties[i].schema != schema:
		k.properties[i].schema = `{"` + combine + `":[` + k.properties[i].schema + "," + schema + "]}"
	}
}

// adoptBranchProperties makes the properties of k's alternatives optional ones of its own.
func (k *keywords) adoptBranchProperties() {
	own := slices.Clone(k.properties)
	for _, branch := range k.branches {
		branch.adoptBranchProperties()
		for _, p := range branch.properties {
			if !slices.ContainsFunc(own, func(o property) bool { return o.name == p.name }) {
				k.addProperty(p.name, p.schema, "anyOf")
			}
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
