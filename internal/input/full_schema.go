package input

import (
	"reflect"
	"slices"
	"strconv"

	invopop "github.com/invopop/jsonschema"
)

// This file holds what a manifest records of a field beyond the schema that callers see.

// FullSchema is [Field.ValueSchema] with a format wherever a Go type takes less than its JSON type.
func (f *Field) FullSchema() *invopop.Schema {
	schema := f.ValueSchema()
	if !f.Type.isFromSchema() {
		f.addFormats(schema, f.Type, false)
	}
	return schema
}

func (f *Field) addFormats(schema *invopop.Schema, t *Type, isMember bool) {
	switch {
	case t.Kind == List:
		f.addToItems(schema.Items, t, isMember)
	case t.Kind == Map:
		f.addToItems(schema.AdditionalProperties, t, isMember)
	case t.Kind == Object && schema.Properties != nil: // a struct inside itself has none
		for _, member := range t.Fields {
			if property, isListed := schema.Properties.Get(member.Key); isListed {
				member.addFormats(property, member.Type, true)
			}
		}
	case isMember && t.Kind == Duration: // a flag's own syntax is recorded apart
		schema.Format = "duration"
	case isMember && f.Layout != "":
		schema.Format = "layout=" + f.Layout
	case schema.Format == "":
		schema.Format = t.format()
	}
}

// addToItems also says that an item which is a pointer may be null.
func (f *Field) addToItems(items *invopop.Schema, collection *Type, isMember bool) {
	f.addFormats(items, collection.Elem, isMember)
	if collection.Go.Elem().Kind() == reflect.Pointer && items.Extras == nil {
		items.Extras = map[string]any{"nullable": true}
	}
}

// format names a number's width as OpenAPI does, but for the usual int64 and double, and a text that must parse.
func (t *Type) format() string {
	switch {
	case t.Kind == Int && t.Go.Bits() == 32:
		return "int32"
	case t.Kind == Uint && t.Go.Bits() >= 32:
		return "uint" + strconv.Itoa(t.Go.Bits())
	case t.Kind == Float && t.Go.Bits() == 32:
		return "float"
	case t.Kind == Text && slices.Contains([]string{"net", "net/netip", "net/url", "regexp", "math/big", "log/slog"}, t.Go.PkgPath()):
		return t.Go.String()
	case t.Kind == Text: // an author may rename a type
		return "parsed"
	}
	return ""
}

// WordsAs says how a word of the command line becomes a value of f, or an item of it. It is empty if any text will do.
func (f *Field) WordsAs() string {
	switch leaf := f.Type.Leaf(); {
	case f.IsSwitch():
		return "switch"
	case f.IsRepeated() && (leaf.IsNumber() || leaf.Kind == Bool):
		return "plain items"
	case leaf.IsNumber() || leaf.Kind == Bool || !leaf.IsScalar() && !leaf.IsUnion():
		return "JSON"
	case leaf.IsUnion() && leaf.admits("[]") && leaf.admits("{}"):
		return "text or JSON"
	case leaf.IsUnion() && leaf.admits("[]"):
		return "text or a list"
	case leaf.IsUnion() && leaf.admits("{}"):
		return "text or an object"
	}
	return ""
}

// IsPointer reports whether f, one of m's fields, is nil if it is not given.
func (m *Model) IsPointer(f *Field) bool {
	return m.Go != nil && len(f.index) > 0 && m.Go.FieldByIndex(f.index).Type.Kind() == reflect.Pointer
}
