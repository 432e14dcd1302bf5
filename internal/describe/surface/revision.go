package surface

import (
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
		c.FullOutput, c.Request = nil, requestOf(*c)
	}
	return m
}

func (in *Input) unrevise() {
	in.FullOtherKeys = nil
	for _, params := range []*[]Param{&in.Arguments, &in.Flags, &in.Secrets} {
		*params = slices.Clone(*params)
		for i := range *params {
			p := &(*params)[i]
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
