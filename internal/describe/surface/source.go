package surface

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/jsonschema"
	"github.com/incurgo/incur-go/internal/jsonx"
)

// Draft is a manifest that is being made. Its Linker gathers the definitions.
type Draft struct {
	Manifest
	Linker jsonschema.Linker
}

// Encode returns the finished manifest.
func (d *Draft) Encode() (json.RawMessage, error) {
	m := d.Manifest
	m.Format, m.Revision, m.Definitions = Format, Revision, map[string]json.RawMessage{}
	for name, schema := range d.Linker.Library {
		m.Definitions[name] = json.RawMessage(schema)
	}
	text, err := jsonx.Marshal(m)
	return json.RawMessage(text), err
}

// Source is what a Dynamic was made from, which says more than the schemas that it publishes.
// Its schemas come from the manifest's Linker, and its maps go by the names of the input's properties.
type Source struct {
	Request           *Request
	Places            map[string]*Place
	Schemas           map[string]jsonx.Value
	OtherKeys, Output jsonx.Value
	// WholeInput is set if the keys of the input, or of its body, depend on each other.
	WholeInput jsonx.Value
}

// Describer is the value of an annotation by which a Dynamic gives its own [Source].
type Describer func(*jsonschema.Linker) Source

// SourceOf returns the Source of a Dynamic with these schemas. It leaves out one that is empty or broken.
func SourceOf(l *jsonschema.Linker, input, output json.RawMessage) (s Source) {
	if schema, err := jsonx.Parse(input); err == nil {
		s.Schemas = s.ReadObject(l, l.LinkAlone(schema))
	}
	if schema, err := jsonx.Parse(output); err == nil {
		s.Output = l.LinkAlone(schema)
	}
	return s
}

// ReadObject takes the schema of the object whose properties are flags, and returns theirs.
func (s *Source) ReadObject(l *jsonschema.Linker, linked jsonx.Value) (properties map[string]jsonx.Value) {
	properties, s.OtherKeys = l.Library.Members(linked)
	top := l.Library.Top(linked)
	ties := []string{"anyOf", "oneOf", "allOf", "not", "if", "dependentRequired", "dependentSchemas", "dependencies", "minProperties", "maxProperties", "patternProperties", "propertyNames"}
	if len(properties) > 0 && slices.ContainsFunc(ties, func(keyword string) bool { return top.Get(keyword) != "" }) {
		s.WholeInput = linked
	}
	return properties
}

// AddSource adds s to c, which must have its own input and not yet any global flags.
func (c *Command) AddSource(s Source) {
	c.Request, c.FullOutput = s.Request, ifFuller(s.Output)
	if s.WholeInput != "" {
		c.WholeInput = json.RawMessage(s.WholeInput)
	}
	if c.OtherKeys != nil {
		c.FullOtherKeys = ifFuller(s.OtherKeys)
	}
	for _, params := range [][]Param{c.Arguments, c.Flags} {
		for i, p := range params {
			params[i].Sent, params[i].FullSchema = s.Places[p.property], ifFuller(s.Schemas[p.property])
		}
	}
}

// ifFuller returns schema if its published form may have lost something: what is behind a reference, or
// that a read-only field is required.
func ifFuller(schema jsonx.Value) json.RawMessage {
	if jsonschema.HasRefs(schema) || strings.Contains(string(schema), `"readOnly":true`) {
		return json.RawMessage(schema)
	}
	return nil
}
