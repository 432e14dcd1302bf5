// Package renewal lets the sender of a request tell the source of its token that a service has refused it.
package renewal

import "context"

// Note goes with each question for a token. The sender asks again, with Refused set, only if the source has set Token.
type Note struct {
	// Token is what the source has handed out, if it can get another.
	Token   string
	Refused bool
}

type key struct{}

// With returns a context that carries note.
func With(ctx context.Context, note *Note) context.Context {
	return context.WithValue(ctx, key{}, note)
}

// From returns the note in ctx, or nil.
func From(ctx context.Context) *Note {
	note, _ := ctx.Value(key{}).(*Note)
	return note
}
