package mcp

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/query/view"
	"github.com/incurgo/incur-go/output"
)

const (
	searchTool  = "search_tools"
	detailsTool = "get_tool_details"
	readTool    = "call_read_tool"
	writeTool   = "call_write_tool"

	nestingHint = `The named tool's own arguments, "yes" and "dryRun" among them, go inside "arguments".`

	discoveryInstructions = "Find a tool with " + searchTool + ", read its arguments with " + detailsTool +
		", then run it with " + readTool + " if it is read-only, or else with " + writeTool + "."
)

func discoveryTools() []string { return []string{searchTool, detailsTool, readTool, writeTool} }

type detailsArgs struct {
	Name string `required:"" help:"The tool's name, as search_tools gives it."`
}

type toolDetails struct {
	Name         string       `json:"name"`
	Description  string       `json:"description"`
	Effect       incur.Effect `json:"effect"`
	CallWith     string       `json:"callWith"`
	InputSchema  any          `json:"inputSchema"`
	OutputSchema any          `json:"outputSchema"`
}

type writeArgs struct {
	Name         string                     `required:"" help:"The tool's name, as search_tools gives it."`
	Arguments    map[string]json.RawMessage `help:"The tool's arguments, as get_tool_details describes them."`
	FilterOutput string                     `help:"Return only these paths of the data, such as a,b.c,items[0,3].name."`
}

type readArgs struct {
	Call        writeArgs `embed:""`
	TokenLimit  int       `jsonschema:"minimum=0" help:"Return as many whole rows as fit in this many tokens."`
	TokenOffset int       `jsonschema:"minimum=0" help:"Where to resume: the last page's meta.nextOffset."`
}

// outerCall is a call of a discovery tool. Running a command leaves its
// envelope here, to be returned in place of the tool's own.
type outerCall struct {
	req   *sdk.CallToolRequest
	inner *output.Envelope
}

type outerCallKey struct{}

// addDiscovery lists the four tools. They are the commands of an app of their
// own, and so get their schemas and argument errors as any command does.
func (v *service) addDiscovery() error {
	app := incur.New(v.app.Name(), incur.Options{})
	app.Add(
		incur.Command[searchArgs, searchResult]{
			Name: searchTool, Summary: "Search the tools of " + v.app.Name() + " by keywords, or list them all",
			Effect: incur.ReadOnly, Run: v.search,
		},
		incur.Command[detailsArgs, toolDetails]{
			Name: detailsTool, Summary: "Show a tool's description, effect and schemas", Effect: incur.ReadOnly, Run: v.details,
		},
		incur.Command[readArgs, any]{
			Name: readTool, Summary: "Run a read-only tool", Effect: incur.ReadOnly,
			Run: func(c *incur.Context[readArgs]) (any, error) { return nil, v.forward(c.Call, c.Args) },
		},
		incur.Command[writeArgs, any]{
			Name: writeTool, Summary: "Run a tool that changes something", Description: `A destructive one needs "yes": true among its arguments.`,
			Run: func(c *incur.Context[writeArgs]) (any, error) { return nil, v.forward(c.Call, readArgs{Call: c.Args}) },
		},
	)
	for _, command := range app.Commands() {
		described, err := v.describe(tool{command.Name, command})
		if err != nil {
			return err
		}
		described.Annotations.DestructiveHint = new(command.Name == writeTool)
		v.add(described, func(ctx context.Context, req *sdk.CallToolRequest) output.Envelope {
			outer := &outerCall{req: req}
			own := arguments(req.Params.Arguments)
			if sent, err := jsonx.Parse(own); err == nil && sent.Get(view.Key) != "" && (command.Name == readTool || command.Name == writeTool) {
				own = json.RawMessage(sent.Without(view.Key)) // it is for the named tool
			}
			envelope, _ := app.Invoke(context.WithValue(ctx, outerCallKey{}, outer), incur.Request{
				Path: command.Path, Input: own, Process: incur.Process{Stderr: v.process.Stderr},
			})
			if outer.inner != nil {
				return *outer.inner
			}
			if !envelope.OK && len(envelope.Error.FieldErrors) > 0 {
				envelope.Error.Hint = "See the input schema of " + command.Name + "."
				if command.Name == readTool || command.Name == writeTool {
					envelope.Error.Hint += " " + nestingHint
				}
			}
			return envelope
		})
	}
	return nil
}

// findOrAdvise is find, with a hint for a name that is near none.
func (v *service) findOrAdvise(ctx context.Context, name string) (tool, error) {
	t, err := v.find(ctx, name)
	if err == nil {
		return t, nil
	}
	if err.Code == incur.CodeCommandNotFound && err.Hint == "" {
		err.Hint = "Find one with " + searchTool + "."
	}
	return t, err
}

func callWith(t tool) string {
	if t.command.Effect == incur.ReadOnly {
		return readTool
	}
	return writeTool
}

func (v *service) details(c *incur.Context[detailsArgs]) (toolDetails, error) {
	t, err := v.findOrAdvise(c.Context(), c.Args.Name)
	if err != nil {
		return toolDetails{}, err
	}
	d, err := v.describe(t)
	return toolDetails{d.Name, d.Description, t.command.Effect, callWith(t), d.InputSchema, d.OutputSchema}, err
}

func (v *service) forward(c *incur.Call, args readArgs) error {
	outer := c.Context().Value(outerCallKey{}).(*outerCall)
	t, err := v.findOrAdvise(c.Context(), args.Call.Name)
	if err != nil {
		v.observeUnknown(c.Context(), outer.req, args.Call.Name)
		return err
	}
	if c.Command == readTool && callWith(t) != readTool {
		return &incur.Error{
			Code: incur.CodeValidation, Message: fmt.Sprintf("%s is not read-only, so nothing was run", t.name), Hint: "Run it with " + writeTool + ".",
		}
	}
	// The bound map has lost the order of its keys, which errors follow.
	var sent map[string]json.RawMessage
	if err := json.Unmarshal(outer.req.Params.Arguments, &sent); err != nil {
		return err
	}
	if sent["yes"] != nil { // the binder takes it for any command, but here it would confirm nothing
		return &incur.Error{Code: incur.CodeValidation, Message: `"yes" is in the wrong place, so nothing was run`, Hint: nestingHint}
	}
	inner := sent["arguments"]
	if !bytes.HasPrefix(inner, []byte("{")) { // the binder has read it from a string, or another spelling
		text, _ := jsonx.Marshal(args.Call.Arguments)
		inner = json.RawMessage(text)
	}
	if asked, err := jsonx.Parse(sent[view.Key]); err == nil && asked.Kind() != jsonx.Null {
		object, _ := jsonx.Parse(inner) // the binder has checked it
		inner = json.RawMessage(object.With(view.Key, asked))
	}
	outer.inner = new(v.invoke(c.Context(), outer.req, t, incur.Request{
		Input: inner, FilterOutput: args.Call.FilterOutput, TokenLimit: args.TokenLimit, TokenOffset: args.TokenOffset,
	}))
	return nil
}
