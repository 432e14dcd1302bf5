package surface

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/incurgo/incur-go/internal/describe/manual"
	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/jsonschema"
	"github.com/incurgo/incur-go/internal/jsonx"
)

// Add describes the visible fields of m.
func (in *Input) Add(m *input.Model) {
	for _, f := range m.Fields {
		switch {
		case !f.IsFlag() && !f.Positional && !f.IsSecret():
			in.OtherKeys = encodeSchema(f.ValueSchema())
		case f.Hidden:
		case f.IsSecret():
			in.Secrets = append(in.Secrets, newParam(m, f))
		case f.Positional:
			in.Arguments = append(in.Arguments, newParam(m, f))
		default:
			in.Flags = append(in.Flags, newParam(m, f))
		}
	}
	xor, and := m.Groups()
	for _, group := range xor {
		kind := AtMostOne
		if slices.ContainsFunc(group, func(f *input.Field) bool { return f.Required && !f.HasDefault }) {
			kind = ExactlyOne
		}
		in.addRule(kind, group)
	}
	for _, group := range and {
		in.addRule(AllOrNone, group)
	}
}

func (in *Input) addRule(kind string, fields []*input.Field) {
	rule := Rule{Kind: kind}
	for _, f := range fields {
		if !f.Hidden {
			rule.Of = append(rule.Of, f.Label())
		}
	}
	if len(rule.Of) > 0 {
		in.Rules = append(in.Rules, rule)
	}
}

// BuiltinFlag describes a flag of the framework's by its spellings and help alone.
func BuiltinFlag(f *input.Field) Param {
	p := newParam(new(input.Model), f)
	return Param{Name: p.Name, Aliases: p.Aliases, Usage: p.Usage, Help: p.Help, Notes: p.Notes}
}

func newParam(m *input.Model, f *input.Field) Param {
	described := manual.NewParam(m, f)
	p := Param{
		Name: f.Label(), Key: described.Key, Variables: f.Env, Required: described.Required, Default: f.Default,
		Local: f.Local, Deprecated: f.Deprecated, Syntax: syntax(f), Schema: encodeSchema(f.ValueSchema()), Help: f.Help,
		Words: f.WordsAs(), Pointer: m.IsPointer(f), property: f.Property,
	}
	if full := encodeSchema(f.FullSchema()); !bytes.Equal(full, p.Schema) {
		p.FullSchema = json.RawMessage(jsonschema.Bare(jsonx.Value(full)))
	}
	p.Usage, p.Notes = described.Explained()
	if f.IsFlag() {
		p.Aliases = f.Spellings()[1:]
	}
	return p
}

func encodeSchema(schema any) json.RawMessage {
	text, _ := jsonx.Marshal(schema) // building the model has checked all that is in it
	return json.RawMessage(text.Without("description"))
}

func syntax(f *input.Field) []string {
	var all []string
	add := func(when bool, way string) {
		if when {
			all = append(all, way)
		}
	}
	add(f.Counter, "counter")
	add(f.Bare != "", "bare="+f.Bare)
	add(f.IsRepeated() && f.Sep != 0 && !f.Positional, "separator="+string(f.Sep))
	add(f.Path, "path")
	add(f.Layout != "", "layout="+f.Layout)
	add(f.Type.Leaf().Kind == input.Duration, "duration")
	add(f.Passthrough == input.FromFirstUnknown, "passthrough")
	add(f.Passthrough == input.FromFirstWord, "passthrough=partial")
	return all
}
