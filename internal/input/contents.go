package input

import (
	"slices"

	"github.com/incurgo/incur-go/internal/jsonx"
)

// contents describes what a value can hold, in whichever of a union's types.
type contents struct {
	members []*Field
	// other describes the value of any other key, and item a list's item. Each may be nil.
	other, item *Field
	// isUnsealed is set if a schema neither invites other keys nor forbids them.
	isUnsealed bool
}

func (in contents) isEmpty() bool { return len(in.members) == 0 && in.other == nil && in.item == nil }

func (f *Field) contents() contents {
	switch t := f.Type; {
	case t.IsScalar():
		return contents{}
	case f.uncut != nil:
		return f.uncut().contents()
	case t.Kind == List:
		return contents{item: f.element()}
	case t.Kind == Map:
		return contents{other: f.element()}
	case t.isFromSchema():
		return t.contentsOfSchema()
	case t.Kind == Object:
		return contents{members: t.Fields}
	}
	return contents{other: freeValue(), item: freeValue()}
}

// element describes an item of the list f, or a value of the map f.
func (f *Field) element() *Field {
	element := *f
	element.Type, element.Help = f.Type.Elem, ""
	return &element
}

// freeValue describes a part of which nothing is known. Its word is JSON if it can be, and else text.
func freeValue() *Field {
	t := anyValue()
	t.isOpenItem = true
	return &Field{Type: t}
}

// contentsOfSchema looks into the alternatives too, which the check of a whole value leaves to the service.
func (t *Type) contentsOfSchema() (in contents) {
	k := readKeywords(t.schema)
	if t.Kind == Any && t.admits("[]") {
		in.item = newSchemaField("", anyOf(k.schemasOf("items")), false)
	}
	if !t.mayBeObject() {
		return in
	}
	in.members, in.isUnsealed = t.Fields, k.value["additionalProperties"] != "false"
	if t.Kind == Any || len(k.branches) > 0 {
		k.adoptAlternatives()
		in.members = k.fields()
	}
	switch others := k.schemasOf("additionalProperties"); {
	case len(k.schemasOf("patternProperties")) > 0:
		in.other = freeValue()
	case len(others) > 0 || in.isUnsealed && len(in.members) == 0:
		in.other = newSchemaField("", anyOf(others), false)
	}
	return in
}

// schemasOf returns the schemas that k and its alternatives have under keyword.
func (k *keywords) schemasOf(keyword string) (schemas []jsonx.Value) {
	if v := k.value[keyword]; v == "true" {
		schemas = append(schemas, "{}")
	} else if v.Kind() == jsonx.Object {
		schemas = append(schemas, v)
	}
	for _, branch := range k.branches {
		schemas = append(schemas, branch.schemasOf(keyword)...)
	}
	return schemas
}

// takesAnyText reports whether k allows text other than a few listed words.
func (k *keywords) takesAnyText() bool {
	if len(k.enum()) > 0 || len(k.types) > 0 && !slices.Contains(k.types, "string") {
		return false
	}
	return len(k.branches) == 0 || slices.ContainsFunc(k.branches, (*keywords).takesAnyText)
}
