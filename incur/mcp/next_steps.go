package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strconv"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/query/view"
	"github.com/incurgo/incur-go/internal/seam"
	"github.com/incurgo/incur-go/internal/transport/webguard"
	"github.com/incurgo/incur-go/output"
)

// nextSteps adds a tool and its arguments to each suggested command line that a tool can stand for.
func (v *service) nextSteps(ctx context.Context, suggested []output.Suggestion) []output.Suggestion {
	if len(suggested) == 0 {
		return suggested
	}
	steps, listing := slices.Clone(suggested), v.app.List(ctx, webguard.CallerOf(ctx).Narrow(v.process))
	for i, step := range steps {
		r, isOffered := seam.Core.Translate(listing, step)
		if !isOffered {
			continue
		}
		command, _ := listing.Find(r.Path...) // Translate has found it.
		if t, err := v.find(ctx, v.offered.nameOf(command)); err == nil && t.command.Name == command.Name {
			steps[i] = v.withCall(step, t, r)
		}
	}
	return steps
}

// withCall returns step with the tool and arguments by which the client makes the request r of t, if it can.
func (v *service) withCall(step output.Suggestion, t tool, r incur.Request) output.Suggestion {
	object, err := jsonx.Parse(r.Input)
	if err != nil {
		object = "{}"
	}
	switch isPaged := r.TokenLimit > 0 || r.TokenOffset > 0; {
	case v.opts.Progressive:
		object = jsonx.Value("{}").With("name", jsonx.Quote(t.name)).With("arguments", object)
		if r.FilterOutput != "" {
			object = object.With("filterOutput", jsonx.Quote(r.FilterOutput))
		}
		step.Tool, step.Arguments = v.callWith(t), json.RawMessage(withPaging(object, r))
	case r.FilterOutput != "" || isPaged && !t.described().takesView:
	case isPaged:
		step.Tool, step.Arguments = t.name, json.RawMessage(object.With(view.Key, withPaging(cmp.Or(viewIn(object), "{}"), r)))
	default:
		step.Tool, step.Arguments = t.name, json.RawMessage(object)
	}
	return step
}

func withPaging(object jsonx.Value, r incur.Request) jsonx.Value {
	if r.TokenLimit > 0 {
		object = object.With(limitKey, jsonx.Value(strconv.Itoa(r.TokenLimit)))
	}
	if r.TokenOffset > 0 {
		object = object.With(offsetKey, jsonx.Value(strconv.Itoa(r.TokenOffset)))
	}
	return object
}
