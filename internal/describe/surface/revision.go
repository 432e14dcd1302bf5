package surface

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/incurgo/incur-go/internal/jsonschema"
	"github.com/incurgo/incur-go/internal/jsonx"
)

// unrevised returns m with only what the first release recorded, so that two manifests are compared by what both can say.
func (m Manifest) unrevised() Manifest {
	m.Groups, m.Commands = slices.Clone(m.Groups), slices.Clone(m.Commands)
	for i := range m.Groups {
		m.Groups[i].unrevise()
	}
	for i := range m.Commands {
		c := &m.Commands[i]
		c.unrevise()
		c.FullOutput, c.WholeInput, c.Request = nil, nil, requestOf(*c)
		if c.Request != nil && bytes.Contains(c.Output, []byte(intOrString)) {
			c.Output = json.RawMessage(untypeIntOrString(jsonx.Value(c.Output)))
		}
	}
	return m
}

const intOrString = `"int-or-string"`

// untypeIntOrString removes the type beside that format, which the first release wrongly gave as string.
func untypeIntOrString(schema jsonx.Value) jsonx.Value {
	if schema.Kind() != jsonx.Object {
		return schema
	}
	var b jsonx.Builder
	for keyword, v := range schema.Members() {
		if keyword != "type" || schema.Get("format") != intOrString {
			b.Set(keyword, jsonschema.Rewrite(keyword, v, untypeIntOrString))
		}
	}
	return b.Object()
}

// jsonOrText is the schema of a body that may be JSON or YAML, which the first release described as any value.
const jsonOrText = `{"type":["object","array","string"]}`

func (in *Input) unrevise() {
	in.OtherKeys, in.FullOtherKeys = nil, nil
	for _, params := range []*[]Param{&in.Arguments, &in.Flags, &in.Secrets} {
		*params = slices.Clone(*params)
		for i := range *params {
			p := &(*params)[i]
			if p.Sent != nil && p.Sent.In == InWholeBody && string(p.Schema) == jsonOrText {
				p.Schema = json.RawMessage("{}")
			}
			p.FullSchema, p.Words, p.Pointer, p.Sent = nil, "", false, nil
		}
	}
}

func (m Manifest) library() jsonschema.Library {
	library := jsonschema.Library{}
	for name, schema := range m.Definitions {
		library[name] = jsonx.Value(schema)
	}
	return library
}

// schemaOf returns the full schema if there is one, and otherwise the published one.
func schemaOf(published, full json.RawMessage) jsonx.Value {
	if full != nil {
		return jsonx.Value(full)
	}
	return jsonx.Value(published)
}
