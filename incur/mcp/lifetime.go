package mcp

import (
	"context"

	"github.com/incurgo/incur-go/incur"
)

// lifetime says when the calls of a request must end.
type lifetime struct {
	// all ends every call, and reads those that change nothing.
	all, reads context.Context
	// overrules is set if the end of the SDK's own context is no reason to cancel a call.
	overrules bool
}

type lifetimeKey struct{}

// withLifetime makes the calls under ctx end as l says. The SDK passes a context's
// values on to its handlers, but not its cancellation.
func withLifetime(ctx context.Context, l lifetime) context.Context {
	return context.WithValue(ctx, lifetimeKey{}, l)
}

// untilLifetimeEnds returns the context for work of that effect.
func untilLifetimeEnds(ctx context.Context, effect incur.Effect) (_ context.Context, release func()) {
	l := ctx.Value(lifetimeKey{}).(lifetime)
	end := l.all
	if effect == incur.ReadOnly {
		end = l.reads
	}
	if l.overrules {
		ctx = context.WithoutCancel(ctx)
	}
	ctx, cancel := context.WithCancelCause(ctx)
	stop := context.AfterFunc(end, func() { cancel(context.Cause(end)) })
	if end.Err() != nil { // AfterFunc would come too late to keep a command from starting
		cancel(context.Cause(end))
	}
	return ctx, func() {
		stop()
		cancel(nil)
	}
}
