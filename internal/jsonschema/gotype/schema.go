// Package gotype describes, as JSON Schema 2020-12, what [jsonx.Marshal] makes of a Go type.
package gotype

import (
	"fmt"
	"maps"
	"reflect"

	invopop "github.com/invopop/jsonschema"

	"github.com/incurgo/incur-go/internal/jsonschema"

	"github.com/incurgo/incur-go/internal/jsonx"
)

// maxStructs bounds inlining, which is factorial in a family of types that all
// refer to each other. Structs beyond it are open objects.
const maxStructs = 2000

// Output returns the schema of t's values. It is self-contained, with no
// references, and holds no boolean schema but "additionalProperties":false.
// A type that JSON cannot encode is an error that names the field.
func Output(t reflect.Type) (result jsonx.Value, err error) {
	if t == nil {
		return "{}", nil
	}
	defer func() { // in an author's JSONSchema method, or over a misplaced tag
		if r := recover(); r != nil {
			result, err = "", fmt.Errorf("cannot describe %s: %v", t, r)
		}
	}()
	b := builder{entered: map[reflect.Type]bool{}}
	s, err := b.describe(t, place{path: t.String()})
	if err != nil {
		return "", err
	}
	draft, err := jsonx.Marshal(s)
	if err != nil {
		return "", fmt.Errorf("cannot describe %s: %w", t, err)
	}
	return jsonschema.Normalize(draft), nil
}

// builder walks types itself and leaves scalars and tags to the reflector,
// whose walk knows nothing of null, shadowed fields or marshalers.
type builder struct {
	entered map[reflect.Type]bool
	structs int
}

// place is where a value stands, as far as that changes its encoding.
type place struct {
	path   string // for errors
	quoted bool   // the field has the ",string" option
}

func (b *builder) describe(t reflect.Type, at place) (*invopop.Schema, error) {
	if t.Name() != "" { // only a named type can hold itself
		if b.entered[t] {
			return cut(t), nil
		}
		b.entered[t] = true
		defer delete(b.entered, t)
	}
	switch t.Kind() {
	case reflect.Interface:
		return new(invopop.Schema), nil
	case reflect.Pointer:
		at.quoted = at.quoted && t.Elem().Kind() != reflect.Pointer
		s, err := b.describe(t.Elem(), at)
		if err == nil {
			allowNull(s)
		}
		return s, err
	}
	methods := reflect.New(t).Interface()
	switch own := methods.(type) {
	case interface{ JSONSchemaAlias() any }:
		return b.describe(reflect.TypeOf(own.JSONSchemaAlias()), at)
	case interface{ JSONSchema() *invopop.Schema }:
		return clone(own.JSONSchema()), nil
	}
	s, err := b.byEncoding(t, at)
	if own, ok := methods.(interface{ JSONSchemaExtend(*invopop.Schema) }); ok && err == nil {
		own.JSONSchemaExtend(s)
	}
	return s, err
}

func (b *builder) byEncoding(t reflect.Type, at place) (*invopop.Schema, error) {
	if s := selfEncoded(t); s != nil {
		return s, nil
	}
	switch t.Kind() {
	case reflect.Struct:
		return b.object(t, at)
	case reflect.Slice, reflect.Array:
		return b.list(t, at)
	case reflect.Map:
		return b.dictionary(t, at)
	case reflect.Chan, reflect.Func, reflect.Complex64, reflect.Complex128, reflect.UnsafePointer:
		return nil, fmt.Errorf(`%s: JSON cannot encode a %s; change the type or tag the field json:"-"`, at.path, t)
	case reflect.Uintptr:
		t = reflect.TypeFor[uint64]()
	}
	if at.quoted {
		t = reflect.TypeFor[string]()
	}
	return reflected(t), nil
}

func (b *builder) list(t reflect.Type, at place) (*invopop.Schema, error) {
	isSlice := t.Kind() == reflect.Slice
	if isSlice && t.Elem().Kind() == reflect.Uint8 && selfEncoded(t.Elem()) == nil {
		return reflected(reflect.TypeFor[[]byte]()), nil
	}
	items, err := b.describe(t.Elem(), place{path: at.path})
	s := &invopop.Schema{Type: "array", Items: items}
	if !isSlice {
		s.MinItems, s.MaxItems = new(uint64(t.Len())), new(uint64(t.Len()))
	}
	return s, err
}

func (b *builder) dictionary(t reflect.Type, at place) (*invopop.Schema, error) {
	if !canBeKey(t.Key()) {
		return nil, fmt.Errorf("%s: JSON cannot encode a map key of type %s; use a string, a number or a type with MarshalText", at.path, t.Key())
	}
	values, err := b.describe(t.Elem(), place{path: at.path})
	return &invopop.Schema{Type: "object", AdditionalProperties: values}, err
}

// cut stands for a type inside itself.
func cut(t reflect.Type) *invopop.Schema {
	switch t.Kind() {
	case reflect.Struct, reflect.Map:
		return &invopop.Schema{Type: "object"}
	case reflect.Slice, reflect.Array:
		return &invopop.Schema{Type: "array", Items: new(invopop.Schema)}
	}
	return new(invopop.Schema)
}

func reflected(t reflect.Type) *invopop.Schema {
	return (&invopop.Reflector{Anonymous: true, DoNotReference: true}).ReflectFromType(t)
}

// clone copies the parts of an author's schema that tags and nullability write to.
func clone(s *invopop.Schema) *invopop.Schema {
	if s == nil || reflect.DeepEqual(s, invopop.TrueSchema) {
		return new(invopop.Schema)
	}
	c := *s
	c.Extras = maps.Clone(s.Extras)
	if s.Items != nil {
		c.Items = clone(s.Items)
	}
	return &c
}

// allowNull leaves a mark for normalize, as the reflector has room for one type only.
func allowNull(s *invopop.Schema) {
	if s.Extras == nil {
		s.Extras = map[string]any{}
	}
	s.Extras[jsonschema.NullMark] = true
}
