package incur

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/incurgo/incur-go/internal/describe/surface"
	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/jsonschema"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/output"
)

// Dynamic is a command whose input is a JSON Schema known only at run time. It
// is bound, wrapped, confirmed and described like a [Command], and the fields
// that the two share mean the same.
//
// c.Args is one JSON object that holds exactly what the caller gave, under the
// schema's own names: absent, null, [] and 0 stay apart, numbers keep their
// digits, and no default is filled in.
type Dynamic struct {
	Name                 string
	Summary, Description string
	Aliases              []string
	Examples             []Example
	Section, Deprecated  string

	Effect             Effect
	Question           func(c *Context[json.RawMessage]) string
	DryRun, Idempotent bool
	Hidden, LocalOnly  bool

	Policy      output.Policy
	PipeFormat  output.Format
	Middleware  []Middleware
	Annotations []Annotation

	// Input is the JSON Schema of an object, or empty for no arguments. Each
	// property is a flag. Keywords that cannot be checked are left to Run.
	Input json.RawMessage
	// Output is the JSON Schema of the result, or of a stream's item. It may be empty.
	Output json.RawMessage
	// OutputFunc stands in for an Output that is costly to make. Few calls need it.
	OutputFunc func() json.RawMessage
	// Positionals are the properties of Input that are arguments instead of flags, in order.
	Positionals []string
	// Files are the properties of Input that name files on this machine. They are
	// completed as files, and are local: no caller of a server can set them. If the command
	// is also LocalOnly, such a caller is told that it needs a file.
	Files []string
	// Secrets are variables that the command reads with c.Env, each with its help.
	// They are listed and redacted like a [Secret] field.
	Secrets map[string]string

	// Run does the work; an empty result is {}. Set one of Run, Stream and Download.
	Run    func(c *Context[json.RawMessage]) (json.RawMessage, error)
	Stream func(c *Context[json.RawMessage], send func(json.RawMessage) error) error
	// Download streams raw bytes, on the command line only. It fails if a terminal would get control characters.
	Download func(c *Context[json.RawMessage], send func(output.Raw) error) error

	Table    string
	Columns  []output.Column
	Text     func(v *output.View, result json.RawMessage)
	Complete map[string]func(c *Context[json.RawMessage], prefix string) []string
}

type jsonCommand = Command[json.RawMessage, json.RawMessage]

func (d Dynamic) command() jsonCommand {
	return jsonCommand{
		Name: d.Name, Summary: d.Summary, Description: d.Description, Aliases: d.Aliases, Examples: d.Examples,
		Section: d.Section, Deprecated: d.Deprecated,
		Effect: d.Effect, Question: d.Question, DryRun: d.DryRun, Idempotent: d.Idempotent, Hidden: d.Hidden, LocalOnly: d.LocalOnly,
		Policy: d.Policy, PipeFormat: d.PipeFormat, Middleware: d.Middleware, Annotations: d.Annotations,
		Run: d.Run, Stream: d.Stream, Table: d.Table, Columns: d.Columns, Text: d.Text, Complete: d.Complete,
	}
}

func (d Dynamic) traits() traits {
	t := d.command().traits()
	t.dynamic = true
	t.needsFile = d.LocalOnly && len(d.Files) > 0 || !d.LocalOnly && d.Download != nil
	if d.Download != nil {
		t.runs, t.streams = t.runs || t.streams, true
	}
	return t
}

func (d Dynamic) erase() any {
	if d.Download != nil {
		return &dynamicRunner{&Command[json.RawMessage, output.Raw]{Stream: d.Download, Question: d.Question, Complete: d.Complete}, d}
	}
	return &dynamicRunner{new(d.command()), d}
}

type dynamicRunner struct {
	runner
	def Dynamic
}

func (h *dynamicRunner) run(c *Call, args any, send func(any) error) (any, error) {
	if h.def.Download != nil {
		return h.runner.run(c, args, send)
	}
	result, err := h.runner.run(c, args, func(item any) error { return send(orEmptyObject(item)) })
	if h.def.Run == nil || AsError(err) != nil {
		return nil, err
	}
	return orEmptyObject(result), nil
}

func (h *dynamicRunner) typed() runner { return h.runner }

func orEmptyObject(result any) any {
	if len(bytes.TrimSpace(result.(json.RawMessage))) == 0 {
		return json.RawMessage("{}")
	}
	return result
}

func (h *dynamicRunner) inputModel(globals []*input.Field) (*input.Model, error) {
	inlined, err := readSchema("Input", h.def.Input)
	if err != nil {
		return nil, err
	}
	m, err := input.FromSchema(inlined, h.def.Positionals, globals)
	if err != nil {
		return nil, err
	}
	for _, variable := range slices.Sorted(maps.Keys(h.def.Secrets)) {
		m.AddSecret(variable, h.def.Secrets[variable])
	}
	for _, a := range h.def.Annotations {
		switch fact := a.value.(type) {
		case input.Uncut:
			m.SetUncut(fact)
		case input.OnePerRow:
			m.OnePerRow = fact
		}
	}
	return m, m.MarkFiles(h.def.Files)
}

func (h *dynamicRunner) outputSchema() (jsonx.Value, error) {
	if h.def.OutputFunc != nil {
		return readSchema("Output", h.def.OutputFunc())
	}
	return readSchema("Output", h.def.Output)
}

// source returns what a manifest cannot learn from the published schemas. A mounted API supplies its own.
func (h *dynamicRunner) source(l *jsonschema.Linker) surface.Source {
	for _, a := range h.def.Annotations {
		if describe, ok := a.value.(surface.Describer); ok {
			return describe(l)
		}
	}
	result := h.def.Output
	if h.def.OutputFunc != nil {
		result = h.def.OutputFunc()
	}
	return surface.SourceOf(l, h.def.Input, result)
}

func readSchema(field string, text json.RawMessage) (jsonx.Value, error) {
	if len(bytes.TrimSpace(text)) == 0 {
		return "{}", nil
	}
	parsed, err := jsonx.Parse(text)
	if err != nil {
		return "", fmt.Errorf("the %s schema cannot be read: %w", field, err)
	}
	inlined := jsonschema.Inline(parsed)
	if inlined.Kind() != jsonx.Object {
		return "", fmt.Errorf("the %s schema must be a JSON object", field)
	}
	return inlined, nil
}
