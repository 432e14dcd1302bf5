package openapi

import (
	"net/url"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/openapi/internal/spec"
	"github.com/incurgo/incur-go/internal/describe/surface"
	"github.com/incurgo/incur-go/internal/jsonschema"
	"github.com/incurgo/incur-go/internal/jsonx"
)

var sourceKey incur.Key[surface.Describer]

// source tells a manifest where the command's calls go, and what the document's schemas say at every depth.
func (c *command) source(l *jsonschema.Linker) surface.Source {
	link := func(schema jsonx.Value) jsonx.Value { return l.Link(schema, c.api, c.api.Schemas()) }
	s := surface.Source{
		Request: &surface.Request{Method: c.entry.Method, Path: c.entry.Path, ToolSends: c.inputs.authorsValues()},
		Places:  map[string]*surface.Place{}, Schemas: map[string]jsonx.Value{},
	}
	if server, err := url.Parse(c.op.Server); err == nil && c.opts.BaseURL == "" {
		s.Request.Server = (&url.URL{Scheme: server.Scheme, Host: server.Host, Path: server.Path}).String()
	}
	if c.op.Result.Kind == spec.Value {
		s.Output = link(c.op.Result.Schema)
	}
	for _, p := range c.op.Params {
		if a, found := c.inputs.find(p.In, p.Name); found && p.In != spec.InPath {
			s.Schemas[a.key] = link(p.Schema)
		}
	}
	var body jsonx.Value
	var fields map[string]jsonx.Value
	if c.op.Body != nil {
		s.Request.BodyType, body = c.op.Body.Types[0], link(c.op.Body.Schema)
		fields = s.ReadObject(l, body)
	}
	for _, a := range c.inputs.list {
		s.Places[a.key] = &surface.Place{
			In: a.place, Name: a.name, Needed: a.bodyNeeds,
			Style: a.Style, Explode: a.Explode, ContentType: a.ContentType, KeepsSlashes: a.KeepsSlashes,
		}
		switch {
		case a.isFile:
		case a.place == inBodyField:
			s.Schemas[a.key] = fields[a.name]
		case a.place == inWholeBody && c.op.Body.Kind == spec.JSONBody && len(c.op.Body.Types) == 1:
			s.Schemas[a.key] = body
		}
	}
	return s
}

// authorsValues describes the values of [Options.Parameters] and [Flag.Value], as [surface.Request.ToolSends] holds them.
func (in *inputs) authorsValues() map[string]string {
	values := map[string]string{}
	for _, a := range in.shared {
		values[a.name+" in the "+a.place] = ""
	}
	for _, v := range in.fixed {
		if v.isAuthors {
			values[v.name+" in the "+v.place] = string(v.json)
		}
	}
	return values
}
