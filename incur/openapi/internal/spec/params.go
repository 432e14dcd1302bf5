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
		param, err := d.param(n)
		if err != nil {
			return fmt.Errorf("the parameter %q: %w", n.Get("name").Text(), err)
		}
		all = append(all, param)
	}
	for _, name := range Placeholders(p.path) {
		inPath := Param{Name: name, In: InPath, Schema: `{"type":"string"}`, Encoding: Encoding{Style: "simple"}}
		if i := slices.IndexFunc(all, func(param Param) bool { return param.In == InPath && param.Name == name }); i >= 0 {
			inPath = all[i]
		}
		inPath.Required = true
		op.Params = append(op.Params, inPath)
	}
	for _, in := range []string{InQuery, InHeader, InCookie} {
		for _, param := range all {
			if param.In == in && !isTransportHeader(param) {
				op.Params = append(op.Params, param)
			}
		}
	}
	if d.isSwagger {
		op.Body = swaggerBody(all, jsonschema.Strings(cmp.Or(p.own["consumes"].Value, d.top["consumes"].Value)))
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
			if err == nil && (name == "" || !slices.Contains([]string{InPath, InQuery, InHeader, InCookie, inBody, inForm}, in.Text())) {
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
	return Encoding{Style: style, Explode: explode == "true" || explode == "" && style == "form"}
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
