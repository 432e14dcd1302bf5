package spec

import (
	"cmp"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/jsonx"
)

func (d *document) requestBody(n node) (*Body, error) {
	n, err := d.files.resolve(n)
	if err != nil {
		return nil, err
	}
	var types []string
	for mediaType := range n.Get("content").Members() {
		types = append(types, mediaType)
	}
	if types == nil {
		return nil, nil
	}
	body := &Body{Required: n.Get("required") == "true"}
	chosen := chooseBodyType(types)
	content, err := d.files.resolve(n.get("content").get(chosen))
	if err != nil {
		return nil, err
	}
	if body.Schema, err = d.clean(content.get("schema"), 0); err != nil {
		return nil, err
	}
	body.setKind(chosen, types)
	// One schema has to serve every type that a caller can choose.
	body.Types = slices.DeleteFunc(body.Types, func(other string) bool {
		alternative := n.Get("content").Get(other)
		return other != chosen && alternative != "" && alternative.Get("schema") != content.Get("schema")
	})
	body.Fields = encodingsIn(content)
	return body, nil
}

// encodingsIn returns how the fields of a form are written, by name.
func encodingsIn(content node) (fields map[string]Encoding) {
	for name, encoding := range content.Get("encoding").Members() {
		var e Encoding
		if style, explode := encoding.Get("style"), encoding.Get("explode"); style != "" || explode != "" {
			e = styleOf(InQuery, style.Text(), explode)
		}
		e.ContentType = encoding.Get("contentType").Text()
		if fields == nil {
			fields = map[string]Encoding{}
		}
		fields[name] = e
	}
	return fields
}

// chooseBodyType prefers the types in which a caller can name each field.
func chooseBodyType(types []string) string {
	return cmp.Or(
		firstOf(types, func(t string) bool { return Essence(t) == JSONType || Essence(t) == multipartType }),
		firstOf(types, isType("application/merge-patch+json")), firstOf(types, IsJSONType),
		firstOf(types, isType(formType)), firstOf(types, isType(anyType)), firstOf(types, isTextType), types[0],
	)
}

// setKind decides how the body is written as chosen, one of types.
func (b *Body) setKind(chosen string, types []string) {
	b.Types = []string{chosen}
	switch essence := Essence(chosen); {
	case essence == multipartType:
		b.Kind = MultipartBody
	case essence == formType:
		b.Kind = FormBody
	case IsBinary(b.Schema):
		b.Kind = FileBody
		if IsJSONType(chosen) || strings.Contains(chosen, "*") {
			b.Types = []string{cmp.Or(firstOf(types, func(t string) bool { return !IsJSONType(t) && !strings.Contains(t, "*") }), bytesType)}
		}
	case essence == anyType || essence == "application/*+json":
		b.Kind, b.Types = JSONBody, []string{JSONType}
	case IsJSONType(chosen):
		b.Kind = JSONBody
		for _, other := range types {
			if other != chosen && takesJSON(other) {
				b.Types = append(b.Types, other)
			}
		}
	case isTextType(chosen):
		b.Kind = TextBody
	case strings.Contains(chosen, "*"):
		b.Kind, b.Types = FileBody, []string{bytesType}
	default:
		b.Kind = FileBody
	}
}

// takesJSON reports a type with a meaning of its own, such as a kind of patch, in which JSON can be sent. JSON is YAML too.
func takesJSON(mediaType string) bool {
	essence := Essence(mediaType)
	hasSuffix := strings.HasSuffix(essence, "+json") || strings.HasSuffix(essence, "+yaml")
	return hasSuffix && !strings.Contains(essence, "*") && !IsStreamType(essence)
}

func (b *Body) setField(name string, e Encoding) {
	if b.Fields == nil {
		b.Fields = map[string]Encoding{}
	}
	b.Fields[name] = e
}

// swaggerBody makes the body of the parameters that stand in one.
func swaggerBody(params []Param, consumes []string) *Body {
	if len(consumes) == 0 {
		consumes = []string{JSONType}
	}
	form := &Body{Kind: FormBody, Types: []string{formType}}
	var properties, required jsonx.Builder
	isMultipart := slices.ContainsFunc(consumes, isType(multipartType)) && !slices.ContainsFunc(consumes, isType(formType))
	for _, p := range params {
		switch p.In {
		case inBody:
			body := &Body{Required: p.Required, Schema: p.Schema}
			body.setKind(chooseBodyType(consumes), consumes)
			return body
		case inForm:
			properties.Set(p.Name, p.Schema)
			form.setField(p.Name, p.Encoding)
			isMultipart = isMultipart || IsBinary(p.Schema) || IsBinary(p.Schema.Get("items"))
			if p.Required {
				form.Required = true
				required.Add(jsonx.Quote(p.Name))
			}
		}
	}
	if form.Fields == nil {
		return nil
	}
	if isMultipart {
		form.Kind, form.Types = MultipartBody, []string{multipartType}
	}
	form.Schema = `{"type":"object","properties":` + properties.Object() + `,"required":` + required.Array() + `}`
	return form
}

// BodyOfType describes a body of which only the media type is known. What is no JSON or form is taken as text.
func BodyOfType(mediaType string) *Body {
	body := &Body{Kind: TextBody, Types: []string{mediaType}}
	switch essence := Essence(mediaType); {
	case IsJSONType(essence):
		body.Kind = JSONBody
	case essence == formType:
		body.Kind = FormBody
	case essence == multipartType:
		body.Kind = MultipartBody
	}
	return body
}
