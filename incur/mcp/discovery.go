package mcp

import (
	"bytes"
	"context"
	"encoding/json"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/query/view"
)

const (
	searchTool  = "search_tools"
	detailsTool = "get_tool_details"
	readTool    = "call_read_tool"
	writeTool   = "call_write_tool"
	// destructiveTool is listed only with Options.DestructiveTool.
	destructiveTool = "call_destructive_tool"

	nestingHint = `The named tool's own arguments, "yes" and "dryRun" among them, go inside "arguments".`
)

func (v *service) discoveryTools() []string {
	names := []string{searchTool, detailsTool, readTool, writeTool}
	if v.opts.DestructiveTool {
		names = append(names, destructiveTool)
	}
	return names
}

func (v *service) discoveryInstructions() string {
	text := "Find a tool with " + searchTool + ", read its arguments with " + detailsTool + ", then run it with " + readTool + " if it is read-only, "
	if v.opts.DestructiveTool {
		text += "with " + destructiveTool + " if it is destructive, "
	}
	return text + "or else with " + writeTool + "."
}

type detailsArgs struct {
	Name string `required:"" help:"As search_tools gives it."`
}

type toolDetails struct {
	Name        string       `json:"name"`
	Description string       `json:"description"`
	Effect      incur.Effect `json:"effect"`
	CallWith    string       `json:"callWith"`
	description
}

type writeArgs struct {
	Name         string                     `required:"" help:"As search_tools gives it."`
	Arguments    map[string]json.RawMessage `help:"As get_tool_details describes them, with any yes, dryRun and _view."`
	FilterOutput string                     `help:"Return only these paths of the data, as in a,b.c,items[0,3].name."`
}

type readArgs struct {
	Call        writeArgs `embed:""`
	TokenLimit  int       `jsonschema:"minimum=0" help:"Return as many whole rows as fit in this many tokens."`
	TokenOffset int       `jsonschema:"minimum=0" help:"The last meta.nextOffset."`
}

// outerCall is a call of a discovery tool. Running a command leaves its
// result here, to be returned in place of the tool's own.
type outerCall struct {
	req   *sdk.CallToolRequest
	inner *sdk.CallToolResult
}

type outerCallKey struct{}

// addDiscovery lists the fixed tools. They are the commands of an app of their
// own, and so get their schemas and argument errors as any command does.
func (v *service) addDiscovery() error {
	write := func(c *incur.Context[writeArgs]) (any, error) { return nil, v.forward(c.Call, readArgs{Call: c.Args}) }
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
		incur.Command[writeArgs, any]{Name: writeTool, Summary: "Run a tool that changes something", Run: write},
	)
	destroysWith := writeTool
	if v.opts.DestructiveTool {
		destroysWith = destructiveTool
		app.Add(incur.Command[writeArgs, any]{Name: destructiveTool, Summary: "Run a destructive tool, once your user has agreed", Run: write})
	}
	for _, command := range app.List(context.Background(), incur.Process{}).Commands() {
		d := v.describe(command)
		if d.fault != nil {
			return d.fault
		}
		// The named tool's own schemas say the rest.
		properties := d.InputSchema.Get("properties").Without(view.Key).Without(view.EachKey)
		if described := properties.Get("arguments"); described != "" {
			properties = properties.With("arguments", described.With("additionalProperties", "true"))
		}
		d.InputSchema, d.OutputSchema = d.InputSchema.With("properties", properties), ""
		listed := v.listed(tool{command.Name, command, func() description { return d }})
		if command.Name == destroysWith {
			listed.Annotations.DestructiveHint = new(true)
		}
		v.add(listed, func(ctx context.Context, req *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			return v.callDiscovery(ctx, req, app, command.Name)
		})
	}
	return nil
}

func (v *service) callDiscovery(ctx context.Context, req *sdk.CallToolRequest, discovery *incur.App, name string) (*sdk.CallToolResult, error) {
	outer, forwards := &outerCall{req: req}, name != searchTool && name != detailsTool
	own := withoutKey(arguments(req.Params.Arguments), geminiKey)
	if forwards {
		own = withoutKey(own, view.Key) // it is for the named tool
	}
	answer, err := discovery.Invoke(context.WithValue(ctx, outerCallKey{}, outer), incur.Request{
		Path: []string{name}, Input: own, Process: incur.Process{Stderr: v.process.Stderr},
	})
	if outer.inner != nil {
		return outer.inner, nil
	}
	if err != nil && forwards {
		sent, _ := jsonx.Parse(own)
		v.observeRefusal(ctx, req, sent.Get("name").Text(), err)
	}
	if err != nil && len(answer.Error.FieldErrors) > 0 {
		answer.Error.Hint = "See the input schema of " + name + "."
		if forwards {
			answer.Error.Hint += " " + nestingHint
		}
	}
	return v.result(answer, resultForm{}, req.ProtocolVersion())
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

// callWith returns the least powerful tool that runs t.
func (v *service) callWith(t tool) string {
	switch {
	case t.command.Effect == incur.ReadOnly:
		return readTool
	case t.command.Effect == incur.Destructive && v.opts.DestructiveTool:
		return destructiveTool
	}
	return writeTool
}

func (v *service) details(c *incur.Context[detailsArgs]) (toolDetails, error) {
	t, err := v.findOrAdvise(c.Context(), c.Args.Name)
	if err != nil {
		return toolDetails{}, err
	}
	return toolDetails{t.name, v.explain(t.command), t.command.Effect, v.callWith(t), t.described()}, t.described().fault
}

func (v *service) forward(c *incur.Call, args readArgs) error {
	outer := c.Context().Value(outerCallKey{}).(*outerCall)
	t, err := v.findOrAdvise(c.Context(), args.Call.Name)
	if err != nil {
		return err
	}
	switch needed := v.callWith(t); {
	case c.Command == readTool && needed != readTool:
		return &incur.Error{Code: incur.CodeValidation, Message: t.name + " is not read-only, so nothing was run", Hint: "Run it with " + needed + "."}
	case c.Command == writeTool && needed == destructiveTool:
		return &incur.Error{Code: incur.CodeValidation, Message: t.name + " is destructive, so nothing was run", Hint: "Ask your user, then run it with " + needed + "."}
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
	outer.inner, err = v.call(c.Context(), outer.req, t, incur.Request{
		Input: inner, FilterOutput: args.Call.FilterOutput, TokenLimit: args.TokenLimit, TokenOffset: args.TokenOffset,
	})
	return err
}
