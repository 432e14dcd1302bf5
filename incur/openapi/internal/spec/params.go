package spec

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/jsonschema"
	"github.com/incurgo/incur-go/internal/jsonx"
)

// Swagger's places for what OpenAPI 3 calls the body.
const (
	inBody = "body"
	inForm = "formData"
)

// readInput gives op its parameters and body.
func (d *document) readInput(p place, op *Operation) (err error) {
	declared, err := d.parameters(p)
	if err != nil {
		return err
	}
	var all []Param
	for _, n := range declared {
		params, err := d.paramsOf(n)
		if err != nil {
			return fmt.Errorf("the parameter %q: %w", n.Get("name").Text(), err)
		}
		all = append(all, params...)
	}
	for _, name := range Placeholders(p.path) {
		inPath := Param{Name: name, In: InPath, Schema: `{"type":"string"}`, Encoding: Encoding{Style: "simple"}}
		bare, _ := Template(name)
		if i := slices.IndexFunc(all, func(param Param) bool { return param.In == InPath && (param.Name == name || param.Name == bare) }); i >= 0 {
			inPath = all[i]
		}
		inPath.Name, inPath.Required = name, true
		op.Params = append(op.Params, inPath)
	}
	for _, in := range []string{InQuery, InQueryString, InHeader, InCookie} {
		for _, param := range all {
			if param.In == in && !isTransportHeader(param) {
				op.Params = append(op.Params, param)
			}
		}
	}
	if d.isSwagger {
		op.Body = swaggerBody(all, jsonschema.Strings(cmp.Or(p.own["consumes"].Value, d.top["consumes"].Value)))
		if i := slices.IndexFunc(declared, func(n node) bool { return n.Get("in").Text() == inBody }); i >= 0 {
			op.Body.MayBeRequired = declared[i].Get("required") == "" && slices.Contains([]string{"POST", "PUT", "PATCH"}, p.method)
		}
	} else if op.Body, err = d.requestBody(p.own["requestBody"]); err != nil {
		return fmt.Errorf("requestBody: %w", err)
	}
	return nil
}

// parameters returns those of the path item, less those that the operation replaces, and the operation's.
func (d *document) parameters(p place) ([]node, error) {
	var all []node
	for _, list := range []node{p.item["parameters"], p.own["parameters"]} {
		list, err := d.files.resolve(list)
		if err == nil && list.Kind() != jsonx.Array && list.Kind() != jsonx.Null {
			err = errors.New("it is not a list")
		}
		if err != nil {
			return nil, fmt.Errorf("parameters: %w", err)
		}
		for i, item := range slices.Collect(list.Items()) {
			n, err := d.files.resolve(node{item, list.file})
			name, in := n.Get("name"), n.Get("in")
			if err == nil && (name == "" || !slices.Contains([]string{InPath, InQuery, InQueryString, InHeader, InCookie, inBody, inForm}, in.Text())) {
				err = errors.New(`it needs a "name", and an "in" of path, query, header or cookie`)
			}
			if err != nil {
				return nil, fmt.Errorf("parameters[%d]: %w", i, err)
			}
			all = append(slices.DeleteFunc(all, func(other node) bool { return other.Get("name") == name && other.Get("in") == in }), n)
		}
	}
	return all, nil
}

// paramsOf returns the parameter n or, if that is a whole query in the shape of a form, one for each field.
func (d *document) paramsOf(n node) ([]Param, error) {
	whole, err := d.param(n)
	if err != nil || whole.In != InQueryString {
		return []Param{whole}, err
	}
	for mediaType, content := range n.Get("content").Members() {
		if Essence(mediaType) != formType {
			continue
		}
		form, err := jsonschema.Definitions(d.cleanedAt).Expand(whole.Schema)
		whole.In = InQuery // where an object is written as its members
		if err != nil || form.Get("properties").Len() == 0 || form.Get("anyOf") != "" || form.Get("additionalProperties").Kind() == jsonx.Object {
			return []Param{whole}, err
		}
		var fields []Param
		encodings, required := encodingsIn(node{Value: content}), jsonschema.Strings(form.Get("required"))
		for name, schema := range form.Get("properties").Members() {
			fields = append(fields, Param{name, InQuery, whole.Required && slices.Contains(required, name), schema, encodings[name]})
		}
		return fields, nil
	}
	return []Param{whole}, nil
}

func (d *document) param(n node) (param Param, err error) {
	f := n.fields()
	param = Param{Name: f["name"].Text(), In: f["in"].Text(), Required: f["required"].Value == "true"}
	schema := f["schema"]
	switch {
	case d.isSwagger && param.In != inBody:
		schema, param.Encoding = n, collectionFormat(param.In, f["collectionFormat"].Text())
	case schema.Value == "" && f["content"].Value != "":
		for mediaType, content := range f["content"].Members() {
			schema, param.Encoding = node{content.Get("schema"), n.file}, styleOf(param.In, "", "")
			if IsJSONType(mediaType) {
				param.Style = "json"
			}
		}
	default:
		param.Encoding = styleOf(param.In, f["style"].Text(), f["explode"].Value)
	}
	param.KeepsSlashes = f["allowReserved"].Value == "true" || f["x-multi-segment"].Value == "true"
	if param.Schema, err = d.clean(schema, 0); err != nil {
		return Param{}, err
	}
	if description := Plain(d.files.text(f["description"])); description != "" {
		param.Schema = param.Schema.With("description", jsonx.Quote(description))
	}
	if f["deprecated"].Value == "true" {
		param.Schema = param.Schema.With("deprecated", "true")
	}
	return param, nil
}

// styleOf fills in OpenAPI's defaults.
func styleOf(in, style string, explode jsonx.Value) Encoding {
	if in == InPath || in == InHeader {
		style = cmp.Or(style, "simple")
	}
	style = cmp.Or(style, "form")
	return Encoding{Style: style, Explode: explode == "true" || explode == "" && (style == "form" || style == "cookie")}
}

func collectionFormat(in, format string) Encoding {
	style := map[string]string{"ssv": "spaceDelimited", "tsv": "tabDelimited", "pipes": "pipeDelimited"}[format]
	if format == "multi" {
		return styleOf(in, "", "")
	}
	return styleOf(in, style, "false")
}

// isTransportHeader reports a header that is the client's to set, and no caller's.
func isTransportHeader(p Param) bool {
	return p.In == InHeader && slices.Contains(
		[]string{"accept", "accept-encoding", "authorization", "connection", "content-length", "content-type", "host", "transfer-encoding"},
		strings.ToLower(p.Name))
}

// Placeholders returns the distinct names in braces in a path, in order.
func Placeholders(path string) []string {
	var names []string
	for {
		_, rest, _ := strings.Cut(path, "{")
		name, rest, found := strings.Cut(rest, "}")
		if !found {
			return names
		}
		if path = rest; !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
}

// Template reads a placeholder that says which steps of the path it stands for, as "name=shelves/*" does.
// In steps, * is any one, and ** is any number, as it is for "+name", "name+", "*name" and "name*".
func Template(placeholder string) (name, steps string) {
	if name, steps, found := strings.Cut(placeholder, "="); found {
		return name, steps
	}
	if name = strings.Trim(placeholder, "+*"); name != placeholder && name != "" {
		return name, "**"
	}
	return placeholder, ""
}
