// Package again lets a command tell middleware.Retry what it must not tell its caller.
package again

import "time"

// WithinCall is among the causes of a failure that is safe to retry only as part of the
// same call, which holds the key that makes it so. Such a failure is not Retryable.
type WithinCall struct {
	// After is how long to wait first.
	After time.Duration
}

func (WithinCall) Error() string { return "the call may run its command again" }
