package input

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/incurgo/incur-go/internal/jsonschema"
	"github.com/incurgo/incur-go/internal/jsonx"
)

// FromSchema models the JSON object that schema describes. The schema holds no
// references. positionals are the properties that are also arguments, and
// globals the fields whose names are taken.
//
// The model's values are checked as a struct's would be, in stand-in Go types,
// and then bound as the JSON that the caller gave.
func FromSchema(schema jsonx.Value, positionals []string, globals []*Field) (*Model, error) {
	root := readKeywords(schema)
	if len(root.types) > 0 && !slices.Contains(root.types, "object") {
		return nil, errors.New(`the Input schema must have the type "object"`)
	}
	root.adoptAlternatives()
	m := &Model{Go: reflect.TypeFor[json.RawMessage](), Fields: root.fields(), fromSchema: true}
	if err := m.placePositionals(positionals); err != nil {
		return nil, err
	}
	nameFields(m.Fields, globals)
	if others := root.otherMembers(); others != nil && root.saysOpen() {
		others.Type, others.Hidden, others.NoJSON, others.takesOthers = collectionOf(Map, others.Type), true, true, true
		others.Limits = slices.DeleteFunc(others.Limits, Limit.OnCollection)
		m.Fields = append(m.Fields, others)
	}
	return m, nil
}

// AddSecret has a model from a schema name a variable that its command reads itself.
func (m *Model) AddSecret(variable, help string) {
	secret := &Type{Kind: Secret, Go: reflect.TypeFor[string]()}
	m.Fields = append(m.Fields, &Field{GoName: "$" + variable, Key: variable, Type: secret, Env: []string{variable}, Help: help})
}

// OnePerRow names a property for which no two rows of --each may have the same value.
type OnePerRow string

// Passwords returns the values in bound, which Bind has returned, that the schema gives the format "password".
func (m *Model) Passwords(bound reflect.Value) (found []string) {
	for _, f := range m.Fields {
		if jsonschema.HasPassword(f.published) {
			_, inField := jsonschema.ReplacePasswords(f.published, jsonx.Value(bound.Bytes()).Get(f.Property), "null")
			found = append(found, inField...)
		}
	}
	return found
}

// Uncut returns a schema again, with the deep levels that were left open to keep it short.
type Uncut func() jsonx.Value

// SetUncut has the words of parts converted by that schema, which is read only when a part is asked for.
func (m *Model) SetUncut(schema Uncut) {
	root := sync.OnceValue(func() *keywords { return readKeywords(jsonschema.Inline(schema())) })
	for _, f := range m.Fields {
		if !f.Type.IsScalar() {
			f.uncut = sync.OnceValue(func() *Field { return newSchemaField(f.Property, root().property(f.Property), false) })
		}
	}
}

// MarkFiles makes the named properties local paths.
func (m *Model) MarkFiles(names []string) error {
	for _, name := range names {
		i := slices.IndexFunc(m.Fields, func(f *Field) bool { return f.Property == name })
		if i < 0 || m.Fields[i].Type.Leaf().Kind != String {
			return fmt.Errorf("Files has %q, which is no property of Input that holds text", name) //nolint:staticcheck // it is a field's name
		}
		m.Fields[i].Path, m.Fields[i].Local, m.Fields[i].Sep = true, true, 0
	}
	return nil
}

// Property is a member of the object that a schema describes.
type Property struct {
	Name     string
	Schema   jsonx.Value
	Required bool
}

// Properties returns what [FromSchema] would make flags of, and the schema of
// any other member if schema invites others.
func Properties(schema jsonx.Value) (properties []Property, others jsonx.Value) {
	root := readKeywords(schema)
	root.adoptAlternatives()
	root.addUndescribed(root.required)
	required := slices.Sorted(slices.Values(root.required))
	for _, name := range root.properties.Names {
		_, isRequired := slices.BinarySearch(required, name)
		properties = append(properties, Property{name, root.property(name), isRequired})
	}
	if f := root.otherMembers(); f != nil && root.saysOpen() {
		others = f.published
	}
	return properties, others
}

// placePositionals marks the named fields, and puts them in that order among themselves.
func (m *Model) placePositionals(names []string) error {
	var positionals []*Field
	for _, name := range names {
		i := slices.IndexFunc(m.Fields, func(f *Field) bool { return f.Property == name })
		switch {
		case i < 0 || m.Fields[i].Positional:
			return fmt.Errorf("Positionals has %q, which is repeated or is no property of Input", name)
		case m.Fields[i].Required && len(positionals) > 0 && !positionals[len(positionals)-1].Required:
			return fmt.Errorf("%s: a required argument cannot follow an optional one", m.Fields[i].GoName)
		}
		m.Fields[i].Positional = true
		positionals = append(positionals, m.Fields[i])
	}
	next := positionals
	for i, f := range m.Fields {
		if f.Positional {
			m.Fields[i], next = next[0], next[1:]
		}
	}
	return errors.Join(checkPositionals(positionals)...)
}

// saysOpen reports whether the schema itself invites keys that it does not name.
func (k *keywords) saysOpen() bool {
	return k.value["additionalProperties"].Kind() == jsonx.Object || k.value["patternProperties"] != "" ||
		slices.ContainsFunc(k.branches, (*keywords).saysOpen)
}

// otherMembers describes the value of a key that the schema does not name, or is nil if it allows none.
func (k *keywords) otherMembers() *Field {
	additional := k.value["additionalProperties"]
	switch {
	case k.value["patternProperties"] != "" || len(k.branches) > 0 && additional.Kind() != jsonx.Object:
		additional = "{}"
	case additional == "false":
		return nil
	}
	return newSchemaField("", additional, false)
}

func (k *keywords) fields() []*Field {
	k.addUndescribed(k.required)
	var fields []*Field
	for _, name := range k.properties.Names {
		if schema := k.property(name); schema != "false" {
			fields = append(fields, newSchemaField(name, schema, slices.Contains(k.required, name)))
		}
	}
	return fields
}

// HiddenKeyword marks a property that is accepted, but has no place in help or a published schema.
const HiddenKeyword = "x-flag-hidden"

// UnsplitKeyword marks a list or map that takes one item from each word, whatever separators that holds.
const UnsplitKeyword = "x-flag-unsplit"

func newSchemaField(name string, schema jsonx.Value, required bool) *Field {
	k := readKeywords(schema)
	f := &Field{
		GoName: fmt.Sprintf("the property %q", name), Property: name, Key: name, Required: required, published: k.text,
		Help:       cmp.Or(k.value["description"], k.narrowed().value["description"], k.value["title"]).Text(),
		Deprecated: k.value["deprecated"] == "true", Hidden: schema.Get(HiddenKeyword) == "true",
	}
	if v := k.value["default"]; v != "null" {
		f.Default = v.Text() // for help alone
	}
	var leaf *keywords
	f.Type, leaf = k.valueType()
	f.Sep = usualSeparator(f.Type)
	if schema.Get(UnsplitKeyword) == "true" {
		f.Sep, f.published = 0, f.published.Without(UnsplitKeyword)
	}

	if k.narrowed() != k { // limits may stand beside the alternatives
		f.addLimits(k, !f.Type.IsScalar())
	}
	f.addLimits(k.narrowed(), true)
	if f.Type.Leaf().IsScalar() {
		f.addLimits(leaf, false)
		f.Enum = leaf.enum()
		if f.checkLiterals() != nil { // values of another type are the service's business
			f.Enum, f.enumValues = nil, nil
		}
	}
	return f
}

func usualSeparator(t *Type) rune { return map[Kind]rune{List: ',', Map: ';'}[t.Kind] }

// addLimits takes those of k's keywords that the binder can check: on a list or map, or on a scalar.
func (f *Field) addLimits(k *keywords, onCollection bool) {
	for _, part := range k.parts {
		for keyword, v := range part.Members() {
			limit, err := newLimit(keyword, v.Text(), f.Type)
			uncheckable := keyword == "uniqueItems" && f.Type.Kind == List && f.Type.Elem.nullable
			if err == nil && limit.OnCollection() == onCollection && !uncheckable {
				f.Limits = append(f.Limits, limit)
			}
		}
	}
}

// valueType returns the type of k's values, and the schema of what is inside any lists and maps.
func (k *keywords) valueType() (t *Type, leaf *keywords) {
	nullable := k.nullable
	k = k.narrowed()
	leaf = k
	switch only := strings.Join(k.types, " "); only {
	case "string":
		t = &Type{Kind: String, Go: reflect.TypeFor[string]()}
	case "boolean":
		t = &Type{Kind: Bool, Go: reflect.TypeFor[bool]()}
	case "integer": // numbers are held as text, to compare them exactly
		t = &Type{Kind: Int, Go: reflect.TypeFor[string]()}
	case "number", "integer number", "number integer":
		t = &Type{Kind: Float, Go: reflect.TypeFor[string]()}
	case "array":
		items := k.value["items"]
		if k.value["prefixItems"] != "" || items.Kind() != jsonx.Object {
			items = ""
		}
		t, leaf = readKeywords(items).valueType()
		t.isOpenItem = t.Kind == Any && t.union == nil
		t = collectionOf(List, t)
	case "object":
		t, leaf = k.objectType()
	default:
		t = anyValue()
		if len(k.types) > 0 && !k.allowsEveryType() {
			t.union = k.types
		}
	}
	t.schema, t.nullable = k.text, nullable || t.Kind == Any && t.union == nil
	return t, leaf
}

func (k *keywords) allowsEveryType() bool {
	return !slices.ContainsFunc([]string{"object", "array", "string", "number", "boolean"}, func(name string) bool { return !slices.Contains(k.types, name) })
}

func (k *keywords) objectType() (t *Type, leaf *keywords) {
	values := k.value["additionalProperties"]
	isMap := len(k.properties.Names)+len(k.required)+len(k.branches) == 0 && k.value["patternProperties"] == "" && values.Kind() == jsonx.Object && !values.IsEmpty()
	if isMap {
		t, leaf = readKeywords(values).valueType()
		return collectionOf(Map, t), leaf
	}
	return &Type{Kind: Object, Go: reflect.TypeFor[string](), Fields: k.fields(), others: k.otherMembers()}, k
}

// anyValue and an object are held as their JSON text, which is enough to tell repeats.
func anyValue() *Type {
	return &Type{Kind: Any, Go: reflect.TypeFor[string](), schema: "{}", nullable: true}
}

func collectionOf(kind Kind, elem *Type) *Type {
	goType := reflect.SliceOf(elem.Go)
	if kind == Map {
		goType = reflect.MapOf(reflect.TypeFor[string](), elem.Go)
	}
	return &Type{Kind: kind, Go: goType, Elem: elem, schema: "{}"}
}
