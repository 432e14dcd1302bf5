package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"
	"sync"
	"sync/atomic"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/query/view"
	"github.com/incurgo/incur-go/internal/term/warning"
	"github.com/incurgo/incur-go/internal/transport/selection"
)

// maxMessage leaves room above the limit on arguments, so that a call somewhat
// over that one gets the binder's answer rather than a broken transport.
const maxMessage = 2 * jsonx.MaxBytes

var errTooLong = errors.New("the message is longer than the limit of 32 MiB")

// envelopeCapability tells a client that results are envelopes, and that "yes", "dryRun" and "_view" are ours.
const envelopeCapability = "incur/envelope"

// service is a Server at work for one process.
type service struct {
	*Server
	process incur.Process
	server  *sdk.Server
	remote  bool
	// transforms are those that its callers are offered.
	transforms map[string]string

	// mu guards offered and withheld, and keeps the former in step with the SDK's server.
	mu      sync.Mutex
	offered *catalog
	// withheld holds, by the name that its tool would have, each command whose absence a caller is told the reason for.
	withheld map[string]withheldCommand
	// complete is set once every Lazy has been loaded.
	complete atomic.Bool
}

// newProtocol returns the SDK's server. The tools of a Lazy are added when a client first asks for them.
func (s *Server) newProtocol(ctx context.Context, p incur.Process, remote bool) (*sdk.Server, error) {
	v := &service{Server: s, process: s.narrow(p), remote: remote, transforms: s.app.Transforms(remote)}
	v.offered = newCatalog(s.opts.Rename, v.describe)
	all := s.app.List(ctx, incur.Process{Env: p.Env, Dir: p.Dir, Stderr: p.Stderr})
	faults := s.opts.faults(all.Declared(), func(name string) bool { return selection.MayExist(all, name) })
	declared, misnamed := v.offered.add(s.app.List(ctx, v.process).Declared())
	if err := errors.Join(append(faults, misnamed...)...); err != nil {
		return nil, &incur.Error{
			Code: incur.CodeInternal, Message: "the MCP server is wrongly defined: " + strings.ReplaceAll(err.Error(), "\n", "; "),
			Hint: "This is for the author of " + s.app.Name() + " to fix; App.Check reports it.", Cause: err,
		}
	}
	v.server = sdk.NewServer(&sdk.Implementation{Name: s.app.Name(), Version: s.app.Version()}, &sdk.ServerOptions{
		Instructions: v.instructions(),
		Capabilities: &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}, Experimental: map[string]any{envelopeCapability: struct{}{}}},
		PageSize:     math.MaxInt32, // some clients read only the first page
	})
	v.server.AddReceivingMiddleware(v.resolveTools)
	if !s.opts.Progressive {
		v.addTools(declared)
	} else if err := v.addDiscovery(); err != nil {
		return nil, err
	}
	if s.opts.Configure != nil {
		s.opts.Configure(v.server)
	}
	return v.server, nil
}

func (v *service) instructions() string {
	paragraphs := []string{cmp.Or(v.opts.Instructions, v.app.Summary())}
	if v.opts.Progressive {
		paragraphs = append(paragraphs, v.discoveryInstructions())
	}
	paragraphs = append(paragraphs, view.Guide(v.transforms))
	if !v.process.MustAsk {
		paragraphs = append(paragraphs, `Send "yes":true only after you have asked your user and they have agreed.`)
	}
	return strings.TrimSpace(strings.Join(paragraphs, "\n\n"))
}

// narrow applies the options that limit what callers can reach.
func (s *Server) narrow(p incur.Process) incur.Process {
	p.LockGlobals = p.LockGlobals || s.opts.LockGlobals
	p.MustAsk = p.MustAsk || s.opts.MustAsk
	return p.Narrow(s.opts.Include, s.opts.Exclude)
}

func (s *Server) nameOpenGlobals(ctx context.Context, p incur.Process, fix string) {
	warning.OpenGlobals(p.Stderr, s.app.List(ctx, s.narrow(p)).OpenGlobals(), fix)
}

func (v *service) addTools(tools []tool) {
	for _, t := range tools {
		v.add(v.listed(t), func(ctx context.Context, req *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			return v.call(ctx, req, t, incur.Request{Input: arguments(req.Params.Arguments)})
		})
	}
}

// add uses the SDK's untyped handlers, which neither validate nor decode the
// arguments: errors are the binder's, and numbers keep their digits.
func (v *service) add(t *sdk.Tool, handler sdk.ToolHandler) {
	defer func() {
		// The SDK panics on a schema that it dislikes, and that of a Dynamic can be anyone's.
		if fault := recover(); fault != nil {
			warning.Print(v.process.Stderr, fmt.Sprintf("the tool %q is listed without its input schema: %v", t.Name, fault))
			t.InputSchema = json.RawMessage(anyObject)
			v.server.AddTool(t, handler)
		}
	}()
	v.server.AddTool(t, handler)
}

// arguments reads null, which some clients send, as none.
func arguments(raw json.RawMessage) json.RawMessage {
	if string(raw) == "null" {
		return nil
	}
	return raw
}
