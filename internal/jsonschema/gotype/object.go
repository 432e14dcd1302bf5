package gotype

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	invopop "github.com/invopop/jsonschema"

	"github.com/incurgo/incur-go/internal/jsonschema"
)

func (b *builder) object(t reflect.Type, at place) (*invopop.Schema, error) {
	if b.structs++; b.structs > maxStructs {
		return cut(t), nil
	}
	s := &invopop.Schema{Type: "object", Properties: invopop.NewProperties()}
	fields, open := fieldsOf(t)
	if !open {
		s.AdditionalProperties = invopop.FalseSchema
	}
	for _, f := range fields {
		property, err := b.describe(f.Type, place{path: at.path + "." + f.Name, quoted: f.has("string")})
		if err != nil {
			return nil, err
		}
		if f.omittable() && f.Type.Kind() == reflect.Pointer && f.Type.Elem().Kind() != reflect.Pointer {
			delete(property.Extras, jsonschema.NullMark) // nil is left out, not written
		}
		applyTags(property, f.Tag)
		s.Properties.Set(f.key, property)
		if !f.omittable() && !f.behindPointer {
			s.Required = append(s.Required, f.key)
		}
	}
	return s, nil
}

// applyTags has the reflector add a field's jsonschema tags to s. It reads tags
// only while it walks a struct, so it is given one with that single field.
func applyTags(s *invopop.Schema, tag reflect.StructTag) {
	type holder struct{}
	type slot struct{}
	ofType := s.Description
	r := invopop.Reflector{
		Anonymous:      true,
		DoNotReference: true,
		AdditionalFields: func(reflect.Type) []reflect.StructField {
			// The first json tag wins, and the field's own has been dealt with.
			return []reflect.StructField{{Name: "Slot", Type: reflect.TypeFor[slot](), Tag: `json:"" ` + tag}}
		},
		Mapper: func(t reflect.Type) *invopop.Schema {
			if t == reflect.TypeFor[slot]() {
				return s
			}
			return nil
		},
	}
	s.Description = ""
	r.Reflect(holder{})
	s.Description = cmp.Or(s.Description, tag.Get("help"), ofType)
	if slices.Contains(strings.Split(tag.Get("jsonschema"), ","), "nullable") {
		allowNull(s)
	}
}
