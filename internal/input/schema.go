package input

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	invopop "github.com/invopop/jsonschema"

	"github.com/incurgo/incur-go/internal/jsonschema"
	"github.com/incurgo/incur-go/internal/jsonx"
)

// NewObject returns the schema of an object that admits only what is added to it.
func NewObject() *invopop.Schema {
	return &invopop.Schema{Type: "object", Properties: invopop.NewProperties(), AdditionalProperties: invopop.FalseSchema}
}

// AddInput adds the model's JSON keys to an object schema. A field that a
// variable or a rival can stand in for is not required.
func (m *Model) AddInput(object *invopop.Schema) {
	for _, f := range m.Fields {
		if f.takesOthers {
			object.AdditionalProperties = f.ValueSchema()
		}
		if !f.InJSON() || f.Hidden {
			continue
		}
		object.Properties.Set(f.Key, m.Schema(f))
		if f.Required && !f.HasDefault && len(f.Env) == 0 && len(f.Xor) == 0 {
			object.Required = append(object.Required, f.Key)
		}
	}
}

// Schema describes one field's JSON value. The xor and and rules go into the
// description, because model APIs refuse oneOf and allOf at a tool's top level.
func (m *Model) Schema(f *Field) *invopop.Schema {
	schema := f.ValueSchema()
	if f.Type.isFromSchema() {
		return schema
	}
	notes := m.Rules(f, func(other *Field) string { return other.Key })
	if len(f.Env) > 0 {
		if f.Required && !f.HasDefault {
			notes = append(notes, "required unless $"+f.Env[0]+" is set")
		} else {
			notes = append(notes, "defaults to $"+f.Env[0])
		}
	}
	if len(notes) > 0 {
		schema.Description = strings.TrimSpace(schema.Description + " (" + strings.Join(notes, "; ") + ")")
	}
	return schema
}

// ValueSchema describes f's JSON value without the rules that tie it to other fields.
func (f *Field) ValueSchema() *invopop.Schema {
	switch {
	case f.takesOthers:
		return verbatim(f.Type.Elem.schema)
	case f.Type.isFromSchema():
		return verbatim(f.published)
	}
	return f.schema(nil)
}

// verbatim returns a schema that is written as text is, but for the order of its keywords.
func verbatim(text jsonx.Value) *invopop.Schema {
	if text.Len() == 0 {
		return anySchema()
	}
	keywords := map[string]any{}
	for keyword, v := range text.Members() {
		keywords[keyword] = v
	}
	return &invopop.Schema{Extras: keywords}
}

// anySchema names every type, because an empty schema would be written as true, which some clients refuse.
func anySchema() *invopop.Schema {
	return &invopop.Schema{Extras: map[string]any{"type": []string{"object", "array", "string", "number", "boolean", "null"}}}
}

// Shape writes a nested struct on one line, as in {name: string, port?: integer}.
// That of a JSON Schema, which can be of any size, is cut short.
func (t *Type) Shape() string {
	if !t.isFromSchema() {
		text, _ := jsonx.Marshal(new(Field).typeSchema(t, nil)) // Build has checked all that is in it
		return jsonschema.Summary(text)
	}
	return jsonschema.ShortSummary(t.schema)
}

// AddVariables adds the model's environment variables to an object schema.
func (m *Model) AddVariables(object *invopop.Schema) {
	for _, f := range m.Fields {
		if f.Hidden {
			continue
		}
		for _, name := range f.Env {
			schema := &invopop.Schema{Type: "string", Description: f.Help, Default: omitEmpty(f.Default), Deprecated: f.Deprecated, WriteOnly: f.IsSecret()}
			if !f.IsRepeated() {
				for _, value := range f.Enum {
					schema.Enum = append(schema.Enum, value)
				}
			}
			object.Properties.Set(name, schema)
		}
		if f.IsSecret() && f.Required && len(f.Env) == 1 && len(f.Xor) == 0 {
			object.Required = append(object.Required, f.Env[0])
		}
	}
}

func omitEmpty(text string) any {
	if text == "" {
		return nil
	}
	return text
}

// schema describes f; outer holds the structs that it stands in.
func (f *Field) schema(outer []*Type) *invopop.Schema {
	schema := f.typeSchema(f.Type, outer)
	schema.Description, schema.Deprecated = f.Help, f.Deprecated
	if f.Advice != "" {
		schema.Description = strings.TrimSpace(f.Help + " Deprecated: " + f.Advice)
	}
	if f.HasDefault {
		schema.Default = f.JSON(f.defaultRaw())
	}
	if f.Positional && f.Required && f.Type.Kind == List && schema.MinItems == nil {
		schema.MinItems = new(uint64(1))
	}
	return schema
}

func (f *Field) typeSchema(t *Type, outer []*Type) *invopop.Schema {
	schema := &invopop.Schema{Type: t.jsonName()}
	switch t.Kind {
	case Any:
		return anySchema()
	case Object:
		if slices.Contains(outer, t) {
			return schema
		}
		schema = NewObject()
		for _, member := range t.Fields {
			if member.Hidden {
				continue
			}
			schema.Properties.Set(member.Key, member.schema(append(outer, t)))
			if member.Required && !member.HasDefault {
				schema.Required = append(schema.Required, member.Key)
			}
		}
	case List:
		schema.Items = f.typeSchema(t.Elem, outer)
	case Map:
		schema.AdditionalProperties = f.typeSchema(t.Elem, outer)
	case Int, Uint:
		low, high := IntegerRange(t.Go)
		if t.Kind == Uint || t.Go.Bits() < 32 {
			schema.Minimum = json.Number(strconv.FormatInt(low, 10))
		}
		if t.Go.Bits() < 32 {
			schema.Maximum = json.Number(strconv.FormatUint(high, 10))
		}
	case Bytes:
		schema.ContentEncoding = "base64"
	case Duration:
		schema.Examples = []any{"1m30s"}
	case Time:
		if schema.Format = "date-time"; f.Layout != "" {
			schema.Format, schema.Examples = "", []any{f.Layout}
		}
	}
	if t.IsScalar() {
		for _, value := range f.Enum {
			schema.Enum = append(schema.Enum, f.literal(t, value))
		}
	}
	for _, limit := range f.Limits {
		if limit.OnCollection() && t == f.Type || !limit.OnCollection() && t.IsScalar() {
			limit.addTo(schema)
		}
	}
	return schema
}

func (l Limit) addTo(s *invopop.Schema) {
	numbers := map[string]*json.Number{
		"minimum": &s.Minimum, "maximum": &s.Maximum, "multipleOf": &s.MultipleOf,
		"exclusiveMinimum": &s.ExclusiveMinimum, "exclusiveMaximum": &s.ExclusiveMaximum,
	}
	counts := map[string]**uint64{
		"minLength": &s.MinLength, "maxLength": &s.MaxLength, "minItems": &s.MinItems, "maxItems": &s.MaxItems,
		"minProperties": &s.MinProperties, "maxProperties": &s.MaxProperties,
	}
	switch {
	case l.Keyword == "pattern":
		s.Pattern = l.Value
	case l.Keyword == "format":
		s.Format = l.Value
	case l.Keyword == "uniqueItems":
		s.UniqueItems = true
	case numbers[l.Keyword] != nil:
		*numbers[l.Keyword] = json.Number(l.Value)
	default:
		count, _ := strconv.ParseUint(l.Value, 10, 64) // Build has checked it
		*counts[l.Keyword] = &count
	}
}
