package jsonschema

import (
	"slices"
	"strconv"
	"strings"

	"github.com/incurgo/incur-go/internal/jsonx"
)

// Library holds schemas by name. A "$ref" in them, or in a schema from [Linker.Link], is one of those names.
// Unlike a schema with its references written out, it is whole at any depth.
type Library map[string]jsonx.Value

// Linker gathers one [Library] from any number of documents. The zero value is ready to use.
type Linker struct {
	Library Library
	names   map[reference]string
	// uses counts the documents that have each reference.
	uses map[string]int
}

type reference struct {
	document any
	ref      string
}

// Link returns schema without its annotations, and adds all that it refers to to the library.
// document is comparable, and stands for what find looks in. A reference that leads nowhere allows any value.
func (l *Linker) Link(schema jsonx.Value, document any, find Definitions) jsonx.Value {
	if l.Library == nil {
		l.Library, l.names, l.uses = Library{}, map[reference]string{}, map[string]int{}
	}
	var pending []reference
	rename := func(ref string) string {
		key := reference{document, ref}
		if l.names[key] == "" {
			l.uses[ref]++
			l.names[key] = ref + " " + strconv.Itoa(l.uses[ref])
			pending = append(pending, key)
		}
		return l.names[key]
	}
	linked := bare(schema, rename)
	for ; len(pending) > 0; pending = pending[1:] {
		target, err := find(pending[0].ref)
		if err != nil || target == "" {
			target = "{}"
		}
		l.Library[l.names[pending[0]]] = bare(target, rename)
	}
	return linked
}

// LinkAlone is [Linker.Link] for a schema whose references lead into itself.
func (l *Linker) LinkAlone(schema jsonx.Value) jsonx.Value {
	doc := newDocument(schema, nil)
	return l.Link(schema, doc, func(ref string) (jsonx.Value, error) { return doc.find(ref), nil })
}

// Bare returns schema without the keywords that only describe it.
func Bare(schema jsonx.Value) jsonx.Value {
	return bare(schema, func(ref string) string { return ref })
}

func bare(schema jsonx.Value, rename func(ref string) string) jsonx.Value {
	if schema == "true" {
		return "{}"
	}
	if schema.Kind() != jsonx.Object {
		return schema
	}
	var b jsonx.Builder
	for keyword, v := range schema.Members() {
		if holdingOf(keyword) == holdsOne && v.Kind() == jsonx.Array { // a tuple of draft 7
			keyword = "prefixItems"
		}
		switch {
		case keyword == "$ref":
			b.Set(keyword, jsonx.Quote(rename(v.Text())))
		case !isAnnotation(keyword):
			b.Set(keyword, Rewrite(keyword, v, func(inner jsonx.Value) jsonx.Value { return bare(inner, rename) }))
		}
	}
	return b.Object()
}

func isAnnotation(keyword string) bool {
	switch keyword {
	case "title", "description", "example", "examples", "externalDocs", "xml", "deprecated", "definitions":
		return true
	}
	return strings.HasPrefix(keyword, "x-") || strings.HasPrefix(keyword, "$")
}

// HasRefs reports whether schema may refer to another.
func HasRefs(schema jsonx.Value) bool { return strings.Contains(string(schema), `"$ref":`) }

// Refs returns the references in schema, without following them.
func Refs(schema jsonx.Value) (refs []string) {
	bare(schema, func(ref string) string {
		refs = append(refs, ref)
		return ref
	})
	return refs
}

// MaxForms bounds the work on unions of unions, whose forms multiply.
const MaxForms = 1000

// Forms returns the schemas, with no union or reference at their top, of which a value must fit one: each
// branch, merged with the keywords beside it. There is at least one. More than [MaxForms] are not all of them.
func (l Library) Forms(schema jsonx.Value) []jsonx.Value {
	top, entered := l.top(schema, nil)
	return l.appendForms(nil, top, entered)
}

func (l Library) appendForms(forms []jsonx.Value, schema jsonx.Value, entered []string) []jsonx.Value {
	for _, keyword := range []string{"anyOf", "oneOf"} {
		if branches := schema.Get(keyword); branches.Kind() == jsonx.Array && !branches.IsEmpty() {
			beside := schema.Without(keyword)
			for branch := range branches.Items() {
				if len(forms) <= MaxForms {
					top, inside := l.top(branch, slices.Clip(entered))
					forms = l.appendForms(forms, Merge(top, beside), inside)
				}
			}
			return forms
		}
	}
	return append(forms, schema)
}

// top is [Library.Top], and adds the references that it follows to entered.
// One that is there already holds already, as when each branch of a union extends that union.
func (l Library) top(schema jsonx.Value, entered []string) (jsonx.Value, []string) {
	parts := []jsonx.Value{schema}
	for i := 0; i < len(parts); i++ {
		part := parts[i]
		if ref := part.Get("$ref"); ref != "" {
			parts[i] = parts[i].Without("$ref")
			if name := ref.Text(); l[name] != "" && !slices.Contains(entered, name) {
				entered, parts = append(entered, name), append(parts, l[name])
			}
		}
		if all := part.Get("allOf"); all != "" {
			parts[i] = parts[i].Without("allOf")
			parts = slices.AppendSeq(parts, all.Items())
		}
	}
	merged := Merge(parts...)
	if merged.Get("nullable") == "true" {
		merged = orNull(merged.Without("nullable"))
	}
	return merged, entered
}

// Members returns the schema of each property of schema's objects, in whichever of its forms, and that of other keys.
func (l Library) Members(schema jsonx.Value) (properties map[string]jsonx.Value, others jsonx.Value) {
	var found Groups
	for _, form := range l.Forms(schema) {
		for name, property := range form.Get("properties").Members() {
			found.Add(name, property)
		}
		others = form.Get("additionalProperties")
	}
	properties = map[string]jsonx.Value{}
	for name, schemas := range found.Values {
		properties[name] = schemas[0]
		if schemas = Distinct(schemas); len(schemas) > 1 {
			properties[name] = `{"anyOf":` + List(schemas) + `}`
		}
	}
	return properties, others
}

// Top returns schema merged with its allOf and with what they refer to.
func (l Library) Top(schema jsonx.Value) jsonx.Value {
	top, _ := l.top(schema, nil)
	return top
}
