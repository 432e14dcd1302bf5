package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/selection"
	"github.com/incurgo/incur-go/output"
)

// maxMessage leaves room above the limit on arguments, so that a call somewhat
// over that one gets the binder's answer rather than a broken transport.
const maxMessage = 2 * jsonx.MaxBytes

var errTooLong = errors.New("the message is longer than the limit of 32 MiB")

// service is a Server at work for one process.
type service struct {
	*Server
	offered catalog
	process incur.Process
	server  *sdk.Server
	listed  []string
}

// newProtocol returns the SDK's server, with the tools in place.
func (s *Server) newProtocol(p incur.Process) (*sdk.Server, error) {
	offered, err := s.catalog(p)
	if err != nil {
		return nil, &incur.Error{
			Code: incur.CodeInternal, Message: "the MCP server is wrongly defined: " + strings.ReplaceAll(err.Error(), "\n", "; "),
			Hint: "This is for the author of " + s.app.Name() + " to fix; App.Check reports it.", Cause: err,
		}
	}
	outer := p.Offered
	p.Offered = func(c incur.CommandInfo) bool {
		return selection.Chooses(s.opts.Include, s.opts.Exclude, c.Name) && (outer == nil || outer(c))
	}
	v := &service{Server: s, offered: offered, process: p}
	instructions := cmp.Or(s.opts.Instructions, s.app.Summary())
	if s.opts.Progressive {
		instructions = strings.TrimSpace(instructions + "\n\n" + discoveryInstructions)
	}
	v.server = sdk.NewServer(&sdk.Implementation{Name: s.app.Name(), Version: s.app.Version()}, &sdk.ServerOptions{
		Instructions: instructions,
		Capabilities: &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}},
		PageSize:     len(offered.tools) + sdk.DefaultPageSize, // some clients read only the first page
	})
	v.server.AddReceivingMiddleware(v.explainUnknownTool)
	if !s.opts.Progressive {
		v.addCommands()
	} else if err := v.addDiscovery(); err != nil {
		return nil, err
	}
	return v.server, nil
}

func (v *service) addCommands() {
	for _, t := range v.offered.tools {
		described, _ := v.describe(t) // a call reports the fault
		v.add(described, func(ctx context.Context, req *sdk.CallToolRequest) output.Envelope {
			return v.invoke(ctx, req, t, incur.Request{Input: arguments(req.Params.Arguments)})
		})
	}
}

// add uses the SDK's untyped handlers, which neither validate nor decode the
// arguments: errors are the binder's, and numbers keep their digits.
func (v *service) add(t *sdk.Tool, call func(context.Context, *sdk.CallToolRequest) output.Envelope) {
	v.listed = append(v.listed, t.Name)
	v.server.AddTool(t, func(ctx context.Context, req *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		return toolResult(call(ctx, req), v.opts.Format)
	})
}

// explainUnknownTool adds the nearest names to the protocol's error, with the
// failure envelope as its data.
func (v *service) explainUnknownTool(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, req sdk.Request) (sdk.Result, error) {
		result, err := next(ctx, method, req)
		call, isCall := req.(*sdk.CallToolRequest)
		if err == nil || !isCall || slices.Contains(v.listed, call.Params.Name) {
			return result, err
		}
		v.observeUnknown(ctx, call, call.Params.Name)
		unknown := unknownTool(call.Params.Name, v.listed)
		data, err := encode(failure(unknown))
		if err != nil {
			return nil, err
		}
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: strings.TrimSpace(unknown.Message + ". " + unknown.Hint), Data: data}
	}
}

// arguments reads null, which some clients send, as none.
func arguments(raw json.RawMessage) json.RawMessage {
	if string(raw) == "null" {
		return nil
	}
	return raw
}

// refusal is a JSON-RPC error for a message whose id is not known.
func refusal(code int, message string) []byte {
	text, _ := json.Marshal(jsonrpc.Error{Code: int64(code), Message: message}) // a number and a string
	return []byte(`{"jsonrpc":"2.0","id":null,"error":` + string(text) + "}\n")
}
