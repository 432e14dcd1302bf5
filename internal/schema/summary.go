package schema

import (
	"slices"
	"strings"
	"unicode"

	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/schema/shape"
)

// Summary returns a schema's shape on one line, such as
// {id: string, size?: integer, tags: string[], owner: {name: string}|null}.
func Summary(schema jsonx.Value) string { return strings.Join(alternatives(schema), "|") }

func alternatives(schema jsonx.Value) []string {
	if constant := schema.Get("const"); constant != "" {
		return []string{string(constant)}
	}
	var forms []string
	for v := range schema.Get("enum").Items() {
		forms = append(forms, string(v))
	}
	if forms != nil {
		return forms
	}
	for _, name := range shape.Types(schema) {
		forms = append(forms, summarizeAs(name, schema))
	}
	if forms != nil {
		return forms
	}
	for _, keyword := range []string{"anyOf", "oneOf"} {
		for branch := range schema.Get(keyword).Items() {
			forms = append(forms, alternatives(branch)...)
		}
	}
	if forms == nil || slices.Contains(forms, "any") {
		return []string{"any"}
	}
	return forms
}

func summarizeAs(typeName string, schema jsonx.Value) string {
	switch typeName {
	case "object":
		return summarizeObject(schema)
	case "array":
		forms := alternatives(schema.Get("items"))
		if len(forms) > 1 {
			return "(" + strings.Join(forms, "|") + ")[]"
		}
		return forms[0] + "[]"
	}
	return typeName
}

func summarizeObject(schema jsonx.Value) string {
	required := shape.Strings(schema.Get("required"))
	var fields []string
	for key, property := range schema.Get("properties").Members() {
		label := key
		if key == "" || strings.ContainsFunc(key, isOdd) {
			label = string(jsonx.Quote(key))
		}
		if !slices.Contains(required, key) {
			label += "?"
		}
		fields = append(fields, label+": "+Summary(property))
	}
	if values := schema.Get("additionalProperties"); values.Kind() == jsonx.Object && !values.IsEmpty() {
		fields = append(fields, "[key]: "+Summary(values))
	}
	if fields == nil && !shape.IsClosed(schema) {
		return "object"
	}
	return "{" + strings.Join(fields, ", ") + "}"
}

func isOdd(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '-' }
