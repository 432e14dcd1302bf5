package mcp

import (
	"bytes"
	"context"
	"encoding/json"
	"maps"
	"net/http"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/process/tracing"
	"github.com/incurgo/incur-go/internal/transport/webguard"
	"github.com/incurgo/incur-go/output"
)

// call runs t, or asks the client what it needs to. r holds the input, and any filter and paging.
func (v *service) call(ctx context.Context, req *sdk.CallToolRequest, t tool, r incur.Request) (*sdk.CallToolResult, error) {
	questions := newInterview(req.Params)
	if canElicit(req) {
		r.Ask = questions.ask
	}
	described := t.described()
	if described.InputSchema.Get("properties").Get(geminiKey) == "" {
		r.Input = withoutKey(r.Input, geminiKey)
	}
	if described.takesView {
		r.Refusal = takePaging(&r)
	}
	whole, isPaged := r, v.pagesFor(req, t, r)
	if isPaged {
		whole.TokenOffset = 0
	}
	answer := v.invoke(ctx, req, t, whole)
	if question := questions.question(answer); question != nil {
		return question, nil
	}
	answer.Meta.CTA.Commands = v.nextSteps(ctx, answer.Meta.CTA.Commands)
	if isPaged {
		answer = v.page(answer, t, r)
	}
	if tell := webguard.CallerOf(ctx).OnFailure; tell != nil && answer.Error != nil {
		tell(answer.Error)
	}
	return v.result(answer, described.form, req.ProtocolVersion())
}

// geminiKey is one that Gemini CLI adds to every tool's schema, and passes on.
const geminiKey = "wait_for_previous"

func withoutKey(arguments json.RawMessage, key string) json.RawMessage {
	if bytes.Contains(arguments, []byte(key)) {
		if object, err := jsonx.Parse(arguments); err == nil && object.Get(key) != "" {
			return json.RawMessage(object.Without(key))
		}
	}
	return arguments
}

func (v *service) invoke(ctx context.Context, req *sdk.CallToolRequest, t tool, r incur.Request) output.Envelope {
	ctx, release := untilLifetimeEnds(ctx, t.command.Effect)
	defer release()

	r = v.request(ctx, req, t.command.Path, r)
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
func (v *service) request(ctx context.Context, req *sdk.CallToolRequest, path []string, r incur.Request) incur.Request {
	caller := webguard.CallerOf(ctx)
	r.Path, r.Transport, r.Process, r.Format = path, "mcp", caller.Narrow(v.process), v.opts.Format
	r.Local, r.RemoteAddr = !v.remote, caller.Addr
	header := http.Header{}
	maps.Copy(header, caller.Header)
	for _, name := range tracing.Names() {
		if value, _ := req.Params.Meta[name].(string); value != "" {
			header.Set(name, value)
		}
	}
	r.Header = header
	return r
}

// observeRefusal shows the app's observers a call that has not reached a command.
func (v *service) observeRefusal(ctx context.Context, req *sdk.CallToolRequest, name string, why error) {
	path := []string{name}
	if t, found := v.lookup(ctx, name); found {
		path = t.command.Path
	} else if command, found := v.lookupWithheld(ctx, name); found {
		path = command.Path
	}
	_, _ = v.app.Invoke(ctx, v.request(ctx, req, path, incur.Request{Refusal: why}))
}
