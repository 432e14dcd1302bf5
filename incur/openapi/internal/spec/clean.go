package spec

import (
	"fmt"

	"github.com/incurgo/incur-go/internal/jsonschema"
	"github.com/incurgo/incur-go/internal/jsonx"
)

// maxSchemaDepth bounds the schemas that are written one inside the other.
const maxSchemaDepth = 48

func (d *document) schema(ref string) (jsonx.Value, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.cleanedAt(ref)
}

// cleanedAt is [document.schema] for a caller that holds the lock.
func (d *document) cleanedAt(ref string) (jsonx.Value, error) {
	if known, found := d.cleaned[ref]; found {
		return known, nil
	}
	n, err := d.files.find(ref)
	if err != nil {
		return "", err
	}
	schema, err := d.clean(n, 0)
	if err == nil {
		d.cleaned[ref] = schema
	}
	return schema, err
}

// clean returns a schema of any OpenAPI version in one dialect: that of 3.1 and
// "nullable", with absolute references, and without examples, extensions and HTML.
func (d *document) clean(n node, depth int) (jsonx.Value, error) {
	if depth > maxSchemaDepth {
		return "", fmt.Errorf("a schema is nested deeper than the limit of %d levels", maxSchemaDepth)
	}
	var b jsonx.Builder
	written := map[string]bool{}
	for keyword, v := range n.Members() {
		var err error
		switch inner := (node{v, n.file}); keyword {
		case "$ref":
			var ref string
			ref, err = d.files.absolute(n.file, v.Text())
			v = jsonx.Quote(ref)
		case "oneOf": // which would fail wherever a cut makes two alternatives alike
			keyword = "anyOf"
			fallthrough
		case "properties", "patternProperties", "allOf", "anyOf", "prefixItems":
			if inner, err = d.files.resolve(inner); err == nil { // a reference is not allowed here, but some documents have one
				v, err = d.cleanEach(keyword, inner, depth+1)
			}
		case "items", "additionalProperties":
			if v != "false" {
				v, err = d.clean(inner, depth+1)
			}
		case "description":
			v = jsonx.Quote(Plain(d.files.text(inner)))
		default:
			keyword, v = plainKeyword(n.Value, keyword, v)
		}
		if err != nil {
			return "", err
		}
		if keyword != "" && !written[keyword] && (keyword != "description" || v != `""`) {
			written[keyword] = true
			b.Set(keyword, v)
		}
	}
	if n.Get("type") == `"file"` {
		return b.Object().With("format", `"binary"`), nil
	}
	if n.Get("type") == `"string"` && (n.Get("format") == `"int-or-string"` || n.Get("x-kubernetes-int-or-string") == "true") {
		return b.Object().With("type", `["integer","string"]`), nil
	}
	return b.Object(), nil
}

func (d *document) cleanEach(keyword string, n node, depth int) (cleaned jsonx.Value, err error) {
	cleaned = jsonschema.Rewrite(keyword, n.Value, func(schema jsonx.Value) jsonx.Value {
		if err == nil {
			schema, err = d.clean(node{schema, n.file}, depth)
		}
		return schema
	})
	return cleaned, err
}

// plainKeyword returns the cleaned form of a keyword of schema that holds no
// other schema, or no keyword if it is left out.
func plainKeyword(schema jsonx.Value, keyword string, v jsonx.Value) (string, jsonx.Value) {
	keepIf := func(kind jsonx.Kind) (string, jsonx.Value) {
		if v.Kind() != kind {
			return "", ""
		}
		return keyword, v
	}
	switch keyword {
	case "type":
		if v == `"file"` {
			v = `"string"`
		}
		return keyword, v
	case "const", "default":
		return keyword, v
	case "x-nullable":
		keyword = "nullable"
		return keepIf(jsonx.Bool)
	case "contentMediaType":
		if schema.Get("contentEncoding") == "" && isBytesType(v.Text()) {
			return "format", `"binary"`
		}
	case "minimum", "maximum":
		if exclusive := "exclusiveM" + keyword[1:]; schema.Get(exclusive) == "true" {
			keyword = exclusive
		}
		return keepIf(jsonx.Number)
	case "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties":
		return keepIf(jsonx.Number)
	case "nullable", "readOnly", "deprecated", "uniqueItems":
		return keepIf(jsonx.Bool)
	case "format", "pattern":
		return keepIf(jsonx.String)
	case "enum", "required":
		if !v.IsEmpty() {
			return keepIf(jsonx.Array)
		}
	}
	return "", ""
}
