package mcp

import (
	"context"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/term/warning"
	"github.com/incurgo/incur-go/internal/transport/webguard"
)

// resolveTools loads the tools that a request needs before the SDK looks for them.
func (v *service) resolveTools(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, req sdk.Request) (sdk.Result, error) {
		switch req := req.(type) {
		case *sdk.ListToolsRequest:
			if !v.remote && req.Params != nil && req.Params.Meta[loadKey] != nil {
				return &sdk.ListToolsResult{Meta: sdk.Meta{loadKey: v.loadReport(ctx)}, Tools: []*sdk.Tool{}}, nil
			}
			if !v.opts.Progressive {
				v.loadTools(ctx)
				result, err := next(ctx, method, req)
				v.keepOffered(ctx, result)
				return result, err
			}
		case *sdk.CallToolRequest:
			if err := v.checkListed(ctx, req.Params.Name); err != nil {
				return v.refuseCall(ctx, req, err)
			}
		}
		return next(ctx, method, req)
	}
}

// keepOffered takes out of a list of tools those that its caller is not offered.
func (v *service) keepOffered(ctx context.Context, result sdk.Result) {
	if list, _ := result.(*sdk.ListToolsResult); list != nil && webguard.CallerOf(ctx).Offered != nil {
		list.CacheScope = "private"
		list.Tools = slices.DeleteFunc(slices.Clone(list.Tools), func(t *sdk.Tool) bool {
			_, offered := v.lookup(ctx, t.Name)
			return !offered
		})
	}
}

func (v *service) checkListed(ctx context.Context, name string) *incur.Error {
	if !v.opts.Progressive {
		_, err := v.find(ctx, name)
		return err
	}
	if !slices.Contains(v.discoveryTools(), name) {
		return unknownTool(name, v.discoveryTools())
	}
	return nil
}

// refuseCall makes an unknown tool the protocol's error, with the failure
// envelope as its data. A tool that could not be loaded fails as any call does.
func (v *service) refuseCall(ctx context.Context, req *sdk.CallToolRequest, why *incur.Error) (sdk.Result, error) {
	v.observeRefusal(ctx, req, req.Params.Name, why)
	if why.Code != incur.CodeCommandNotFound {
		return v.result(failure(why), resultForm{}, req.ProtocolVersion())
	}
	data, err := encode(failure(why))
	if err != nil {
		return nil, err
	}
	return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: strings.TrimSpace(why.Message + ". " + why.Hint), Data: data}
}

// find returns the tool of that name. Its error lists the nearest names, or says
// why the command is withheld, or why the group that the name would be in cannot be loaded.
func (v *service) find(ctx context.Context, name string) (tool, *incur.Error) {
	if t, found := v.lookup(ctx, name); found {
		return t, nil
	}
	failures := v.loadTools(ctx)
	if t, found := v.lookup(ctx, name); found {
		return t, nil
	}
	if command, found := v.lookupWithheld(ctx, name); found {
		return tool{}, incur.AsError(command.why)
	}
	unrenamed := name
	for command, renamed := range v.opts.Rename {
		if renamed == name {
			unrenamed = toolName(command)
		}
	}
	for _, err := range failures {
		e := incur.AsError(err)
		if group, ok := e.Details["group"].(string); ok && (group == "" || strings.HasPrefix(unrenamed+"_", toolName(group)+"_")) {
			return tool{}, e
		}
	}
	var names []string
	for _, t := range v.tools(ctx) {
		names = append(names, t.name)
	}
	for _, command := range v.needingFiles(ctx) { // A call of one then says where to run it.
		names = append(names, command.Name)
	}
	e := unknownTool(name, names)
	v.suggestByMeaning(ctx, e, name)
	return tool{}, e
}

// lookup finds only a tool that the caller is offered.
func (v *service) lookup(ctx context.Context, name string) (tool, bool) {
	v.mu.Lock()
	t, found := v.offered.byName[name]
	v.mu.Unlock()
	return t, found && webguard.CallerOf(ctx).IsOffered(t.command)
}

// tools returns those that are known so far, and that the caller is offered.
func (v *service) tools(ctx context.Context) []tool {
	v.mu.Lock()
	all := slices.Clone(v.offered.tools)
	v.mu.Unlock()
	return slices.DeleteFunc(all, func(t tool) bool { return !webguard.CallerOf(ctx).IsOffered(t.command) })
}

// loadTools adds the tools of each Lazy that can be loaded now, and returns why the others cannot.
func (v *service) loadTools(ctx context.Context) []error {
	if v.complete.Load() {
		return nil
	}
	ctx, release := untilLifetimeEnds(ctx, incur.ReadOnly)
	defer release()
	listing := v.app.List(ctx, v.process)
	commands, withheld := listing.Commands(), v.withheldIn(listing)

	v.mu.Lock()
	defer v.mu.Unlock()
	v.withheld = withheld
	added, misnamed := v.offered.add(commands)
	for _, fault := range misnamed {
		warning.Print(v.process.Stderr, fault.Error())
	}
	if !v.opts.Progressive {
		v.addTools(added)
	}
	if failures, ok := listing.Err().(interface{ Unwrap() []error }); ok {
		return failures.Unwrap()
	}
	v.complete.Store(true)
	return nil
}
