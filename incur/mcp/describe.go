package mcp

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/jsonschema"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/query/view"
	"github.com/incurgo/incur-go/internal/render/envelope"
)

const anyObject = `{"type":"object"}`

// description is what reflection tells of a tool.
type description struct {
	InputSchema  jsonx.Value `json:"inputSchema"`
	OutputSchema jsonx.Value `json:"outputSchema,omitempty"`
	form         resultForm
	// takesView is false if the command has no result, or a key of its own called "_view".
	takesView bool
	// After a fault in the definition the schemas are open, so that the tool can still be listed and a call of it reports the fault.
	fault error
}

func (v *service) describe(command incur.CommandInfo) description {
	schema, err := command.Schema()
	if err != nil {
		schema = incur.Schema{Input: json.RawMessage(anyObject), Output: json.RawMessage(`{}`)}
	}
	d, declared := description{InputSchema: v.inputSchema(command, jsonx.Value(schema.Input)), fault: err}, jsonx.Value(schema.Output)
	d.takesView = hasOurView(jsonx.Value(schema.Input).Get("properties"))
	showsAnything, _ := showsContentKey.Of(command)
	showsImages := showsAnything || declares(declared, imageType)
	d.form.hasContent = showsImages || declares(declared, linkType)
	if !showsImages && !v.opts.TextOnly { // or a client would insist on structured content
		d.form.data = jsonschema.Portable(v.dataSchema(command, declared))
		if takesRows(command, jsonx.Value(schema.Input)) && !admitsAnything(d.form.data) {
			d.form.data = `{"anyOf":[` + d.form.data + `,` + rowsSchema + `]}`
		}
		d.OutputSchema = envelope.BriefSchema(d.form.data)
	}
	return d
}

// inputSchema words the keys that every tool repeats for a model, in few tokens. The server's instructions say more.
func (v *service) inputSchema(command incur.CommandInfo, declared jsonx.Value) jsonx.Value {
	properties := declared.Get("properties")
	if properties == "" {
		return declared
	}
	if hasOurView(properties) {
		properties = properties.With(view.Key, anyObject)
		if command.Effect == incur.ReadOnly {
			properties = properties.With(view.Key, `{"type":"object","description":"fields, where, sort, limit"}`)
		}
	}
	if takesRows(command, declared) {
		properties = properties.With(view.EachKey, rowsSchema)
	}
	switch {
	case command.Effect != incur.Destructive:
	case v.process.MustAsk:
		properties = properties.Without("yes")
	default:
		properties = properties.With("yes", `{"type":"boolean","description":"If the user has confirmed."}`)
	}
	return jsonschema.Portable(declared.With("properties", properties))
}

// rowsSchema describes "_each", and also the list of envelopes that is then the data.
const rowsSchema = `{"type":"array","items":{"type":"object"}}`

// admitsAnything reports a schema of data that only describes, or that has such an alternative.
func admitsAnything(data jsonx.Value) bool {
	return data.Without("description").IsEmpty() || slices.ContainsFunc(slices.Collect(data.Get("anyOf").Items()), admitsAnything)
}

// isRowsSchema recognizes rowsSchema with its keys in any order.
func isRowsSchema(schema jsonx.Value) bool {
	return schema.Without("type") == `{"items":`+anyObject+`}`
}

// withoutRows undoes what [service.describe] adds to the schema of a tool's data for "_each".
func withoutRows(data jsonx.Value) jsonx.Value {
	if forms := slices.Collect(data.Get("anyOf").Items()); len(forms) == 2 && isRowsSchema(forms[1]) {
		return forms[0]
	}
	return data
}

// takesRows reports whether "_each" is worth offering for a command with that input.
func takesRows(command incur.CommandInfo, input jsonx.Value) bool {
	own := input.Get("properties").Without(view.Key).Without("yes").Without("dryRun")
	return !command.Streams && !own.IsEmpty() && own.Get(view.EachKey) == ""
}

func hasOurView(properties jsonx.Value) bool {
	return properties.Get(view.Key).Get("description").Text() == view.KeyHelp
}

// listed returns t as a client is given it.
func (v *service) listed(t tool) *sdk.Tool {
	d := t.described()
	listed := &sdk.Tool{Name: t.name, Description: v.explain(t.command), Annotations: hints(t.command), InputSchema: json.RawMessage(jsonschema.WithDefaultsDescribed(d.InputSchema))}
	if listed.Title, _ = titleKey.Of(t.command); d.OutputSchema != "" {
		listed.OutputSchema = json.RawMessage(d.OutputSchema)
	}
	return listed
}

// dataSchema admits whatever a call can return, because a client rejects a result
// that strays from it, after the command has run.
func (v *service) dataSchema(command incur.CommandInfo, declared jsonx.Value) jsonx.Value {
	data := jsonschema.ShapeOnly(declared)
	if command.Dynamic {
		data = `{"description":` + jsonx.Quote(jsonschema.ShortSummary(declared)) + `}`
	} else if len(v.transforms) > 0 && !data.IsEmpty() {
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

func (s *Server) explain(command incur.CommandInfo) string {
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
		parts = append(parts, "Needs confirmation.")
	}
	return strings.Join(parts, "\n\n")
}
