package origin

import "context"

type anonymousKey struct{}

// Anonymous marks the context of a call whose requests go to a stranger. A client that is
// made for that call has neither the user's headers nor their client certificate.
func Anonymous(ctx context.Context) context.Context {
	return context.WithValue(ctx, anonymousKey{}, true)
}

// IsAnonymous reports whether ctx comes from [Anonymous].
func IsAnonymous(ctx context.Context) bool { return ctx.Value(anonymousKey{}) != nil }
