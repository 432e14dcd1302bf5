package mcp

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/envelope"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/output"
)

type lifetimeKey struct{}

// withLifetime makes the calls under ctx end when lifetime does. The SDK passes
// a context's values on to its handlers, but not its cancellation.
func withLifetime(ctx, lifetime context.Context) context.Context {
	return context.WithValue(ctx, lifetimeKey{}, lifetime)
}

// untilLifetimeEnds returns a context that ends with ctx, or with the lifetime that it holds.
func untilLifetimeEnds(ctx context.Context) (_ context.Context, release func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	lifetime := ctx.Value(lifetimeKey{}).(context.Context)
	stop := context.AfterFunc(lifetime, func() { cancel(context.Cause(lifetime)) })
	if lifetime.Err() != nil { // AfterFunc would come too late to keep a command from starting
		cancel(context.Cause(lifetime))
	}
	return ctx, func() {
		stop()
		cancel(nil)
	}
}

// invoke runs t. r holds the input, and any filter and paging.
func (v *service) invoke(ctx context.Context, req *sdk.CallToolRequest, t tool, r incur.Request) output.Envelope {
	ctx, release := untilLifetimeEnds(ctx)
	defer release()

	r = v.request(req, t.command.Path, r)
	var progress *reporter
	if token := req.Params.GetProgressToken(); token != nil {
		progress = newReporter(func(p *sdk.ProgressNotificationParams) {
			if p.ProgressToken = token; ctx.Err() == nil {
				_ = req.Session.NotifyProgress(ctx, p) // losing the client cancels the call
			}
		})
		defer progress.release()
		r.OnProgress = progress.update
	}
	if !t.command.Streams {
		answer, _ := v.app.Invoke(ctx, r) // the envelope holds the error
		return answer
	}
	items := collector{command: t.command, limit: v.opts.streamLimit(), progress: progress}
	r.OnItem = items.add
	answer, _ := v.app.Invoke(ctx, r)
	return items.complete(answer)
}

// request adds to r what every call has.
func (v *service) request(req *sdk.CallToolRequest, path []string, r incur.Request) incur.Request {
	r.Path, r.Transport, r.Process, r.Format = path, "mcp", v.process, v.opts.Format
	if req.Extra != nil {
		r.Header = req.Extra.Header
	}
	r.Local = r.Header == nil // only stdio has none
	return r
}

// observeUnknown shows the app's observers a call of a tool that does not exist.
func (v *service) observeUnknown(ctx context.Context, req *sdk.CallToolRequest, name string) {
	r := v.request(req, []string{name}, incur.Request{})
	r.Process = r.Process.Narrow([]string{name}, []string{name}) // which leaves nothing to run or load
	_, _ = v.app.Invoke(ctx, r)                                  // its suggestions would not be tools
}

func failure(err error) output.Envelope { return output.Envelope{Error: incur.AsError(err).Failure()} }

// maxResultDepth leaves room for the protocol's own levels under the 10,000 that
// encoding/json allows. Beyond those the SDK would send no answer at all.
const maxResultDepth = 9990

func isTooDeep(result []byte) bool {
	mayBe := bytes.Count(result, []byte("["))+bytes.Count(result, []byte("{")) > maxResultDepth
	return mayBe && jsonx.Value(result).IsDeeperThan(maxResultDepth)
}

func toolResult(answer output.Envelope, format output.Format) (*sdk.CallToolResult, error) {
	structured, err := encode(answer)
	if err == nil && isTooDeep(structured) {
		return toolResult(failure(&incur.Error{
			Code: incur.CodeInternal, Message: fmt.Sprintf("the command has run, but its result is nested deeper than the limit of %d levels", maxResultDepth),
		}), format)
	}
	text := []byte(structured)
	if err == nil && format != "" && format != output.JSON {
		text, err = output.Marshal(structured, format)
	}
	if err != nil {
		return nil, err
	}
	return &sdk.CallToolResult{
		Content:           []sdk.Content{&sdk.TextContent{Text: string(bytes.TrimSuffix(text, []byte("\n")))}},
		StructuredContent: structured, IsError: !answer.OK,
	}, nil
}

func encode(e output.Envelope) (json.RawMessage, error) {
	return envelope.Append(nil, e.Data, e.Error, e.Meta)
}
