package webguard

import (
	"context"
	"net/http"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/output"
)

// Caller is what a server knows of a request, and hands to a handler that is mounted inside it.
type Caller struct {
	Addr string
	// Offered is nil if the caller is offered all that the server is.
	Offered func(incur.CommandInfo) bool
	// Serving is nil, or ends when the server gives up on its calls. Unlike the request's context it outlasts a hang-up.
	Serving context.Context
	// Header is the request's.
	Header http.Header
	// OnFailure, unless nil, is told of a call's failure before its answer is written.
	OnFailure func(*output.Failure)
}

type callerKey struct{}

// WithCaller returns a context that carries c.
func WithCaller(ctx context.Context, c Caller) context.Context {
	return context.WithValue(ctx, callerKey{}, c)
}

// CallerOf returns the zero Caller if ctx has none.
func CallerOf(ctx context.Context) Caller {
	c, _ := ctx.Value(callerKey{}).(Caller)
	return c
}

// Identify returns r with its Caller, whose commands offered narrows unless it is nil.
func Identify(r *http.Request, offered func(*http.Request, incur.CommandInfo) bool) *http.Request {
	c := CallerOf(r.Context())
	c.Addr, c.Header = r.RemoteAddr, r.Header
	if outer := c; offered != nil {
		c.Offered = func(command incur.CommandInfo) bool { return outer.IsOffered(command) && offered(r, command) }
	}
	return r.WithContext(WithCaller(r.Context(), c))
}

// IsOffered reports whether the caller may see and run command.
func (c Caller) IsOffered(command incur.CommandInfo) bool {
	return c.Offered == nil || c.Offered(command)
}

// Narrow returns p with only the commands that the caller is offered.
func (c Caller) Narrow(p incur.Process) incur.Process {
	if outer := p.Offered; c.Offered != nil {
		p.Offered = func(command incur.CommandInfo) bool { return (outer == nil || outer(command)) && c.Offered(command) }
	}
	return p
}
