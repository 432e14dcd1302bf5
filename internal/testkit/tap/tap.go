// Package tap lets incurtest see a run's values before they are rendered,
// without a hook in the public API.
package tap

import (
	"context"

	"github.com/incurgo/incur-go/output"
)

// Tap is told of one command line's items and its end.
type Tap interface {
	Item(item any)
	// Dropped is told that the command has returned a result beside its error, which no caller sees.
	Dropped()
	End(End)
}

// End is how a command line ended.
type End struct {
	Result      any
	Suggestions []output.Suggestion
	Err         error
	Agent       bool
	Streams     bool
}

type key struct{}

// With returns a context whose run is reported to t.
func With(ctx context.Context, t Tap) context.Context { return context.WithValue(ctx, key{}, t) }

// Take returns ctx's tap, or one that ignores everything, and a context that passes it no further.
func Take(ctx context.Context) (context.Context, Tap) {
	if t, ok := ctx.Value(key{}).(Tap); ok {
		return With(ctx, nil), t
	}
	return ctx, ignore{}
}

type ignore struct{}

func (ignore) Item(any) {}
func (ignore) Dropped() {}
func (ignore) End(End)  {}
