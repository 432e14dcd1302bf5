package jsonschema

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/incurgo/incur-go/internal/jsonx"
)

// Summary returns a schema's shape on one line, such as
// {id: string, size?: integer, tags: string[], owner: {name: string}|null}.
func Summary(schema jsonx.Value) string { return summarize(schema, math.MaxInt) }

// ShortSummary is [Summary] for a schema of any size. It leaves out nested
// objects, and then the last fields, until the rest fits on a few lines.
func ShortSummary(schema jsonx.Value) string {
	const limit, deepest = 400, 4
	var text string
	for depth := deepest; depth > 0; depth-- {
		if text = summarize(schema, depth); len(text) <= limit {
			return text
		}
	}
	end := strings.LastIndexAny(text[:limit], ",|{")
	return text[:end+1] + " … (see --schema)"
}

// summarize writes the fields of objects down to depth levels.
func summarize(schema jsonx.Value, depth int) string {
	return strings.Join(alternatives(schema, depth), "|")
}

func alternatives(schema jsonx.Value, depth int) []string {
	var forms []string
	for _, v := range Choices(schema) {
		forms = append(forms, string(v))
	}
	if forms != nil {
		return forms
	}
	for _, name := range Types(schema) {
		forms = append(forms, summarizeAs(name, schema, depth))
	}
	if forms != nil {
		return forms
	}
	for _, branch := range Branches(schema) {
		forms = append(forms, alternatives(branch, depth)...)
	}
	if forms == nil || slices.Contains(forms, "any") {
		return []string{"any"}
	}
	return forms
}

func summarizeAs(typeName string, schema jsonx.Value, depth int) string {
	switch typeName {
	case "object":
		return summarizeObject(schema, depth)
	case "array":
		forms := alternatives(schema.Get("items"), depth)
		if len(forms) > 1 {
			return "(" + strings.Join(forms, "|") + ")[]"
		}
		return forms[0] + "[]"
	}
	return typeName
}

func summarizeObject(schema jsonx.Value, depth int) string {
	if depth == 0 {
		return "object"
	}
	required := Strings(schema.Get("required"))
	var fields []string
	for key, property := range schema.Get("properties").Members() {
		label := key
		if key == "" || strings.ContainsFunc(key, isOdd) {
			label = string(jsonx.Quote(key))
		}
		if !slices.Contains(required, key) {
			label += "?"
		}
		fields = append(fields, label+": "+summarize(property, depth-1))
	}
	if values := schema.Get("additionalProperties"); values.Kind() == jsonx.Object && !values.IsEmpty() {
		fields = append(fields, "[key]: "+summarize(values, depth-1))
	}
	if fields == nil && !IsClosed(schema) {
		return "object"
	}
	return "{" + strings.Join(fields, ", ") + "}"
}

func isOdd(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '-' }
