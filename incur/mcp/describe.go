package mcp

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/envelope"
	"github.com/incurgo/incur-go/internal/jsonx"
	outputschema "github.com/incurgo/incur-go/internal/schema"
)

const anyObject = `{"type":"object"}`

// describe reflects on t. After a fault in its definition the schemas are open,
// so that the tool can still be listed and a call of it reports the fault.
func (v *service) describe(t tool) (*sdk.Tool, error) {
	input, data := jsonx.Value(anyObject), jsonx.Value(`{}`)
	schema, err := t.command.Schema()
	if err == nil {
		input, data = jsonx.Value(schema.Input), jsonx.Value(schema.Output)
	}
	return &sdk.Tool{
		Name: t.name, Description: v.description(t.command), Annotations: annotations(t.command),
		InputSchema: json.RawMessage(input), OutputSchema: json.RawMessage(envelope.BriefSchema(v.dataSchema(t.command, data))),
	}, err
}

// dataSchema admits whatever a call can return, because a client rejects a result
// that strays from it, after the command has run.
func (v *service) dataSchema(command incur.CommandInfo, declared jsonx.Value) jsonx.Value {
	data := outputschema.ShapeOnly(declared)
	if command.Dynamic {
		data = `{"description":` + jsonx.Quote(outputschema.ShortSummary(declared)) + `}`
	} else if len(v.transforms) > 0 {
		data = `{"anyOf":[` + data + `,{"description":"What an expression makes of that."}]}`
	}
	if command.Streams {
		return `{"type":"array","items":` + data + `}`
	}
	return data
}

func summary(command incur.CommandInfo) string {
	return cmp.Or(command.Summary, "Run "+command.Name)
}

func (s *Server) description(command incur.CommandInfo) string {
	parts := []string{summary(command)}
	if command.Description != "" {
		parts = append(parts, command.Description)
	}
	if command.Deprecated != "" {
		parts = append(parts, "Deprecated: "+command.Deprecated)
	}
	if command.Streams {
		parts = append(parts, fmt.Sprintf("It returns its items as a list when it ends, and is stopped after %d.", s.opts.streamLimit()))
	}
	if command.Effect == incur.Destructive {
		parts = append(parts, `It is destructive, and runs only with "yes": true.`)
	}
	return strings.Join(parts, "\n\n")
}

func annotations(command incur.CommandInfo) *sdk.ToolAnnotations {
	return &sdk.ToolAnnotations{
		ReadOnlyHint:    command.Effect == incur.ReadOnly,
		DestructiveHint: new(command.Effect == incur.Destructive), // absent would mean true
		IdempotentHint:  command.Idempotent,
	}
}
