package middleware

import (
	"cmp"
	"errors"
	"math/rand/v2"
	"time"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/process/again"
	"github.com/incurgo/incur-go/output"
)

// RetryOptions configures [Retry].
type RetryOptions struct {
	// Attempts counts the first one too. It defaults to 3.
	Attempts int
	// Delay is the longest wait before the second attempt, by default 200 ms.
	// It doubles each time, up to MaxDelay, by default 10 s. Each wait is
	// between half and all of it, so that callers spread out.
	Delay, MaxDelay time.Duration
}

// Retry runs a command again after an error that is Retryable, if the call is
// [incur.Call.Repeatable]. It waits at least for the error's RetryAfter, and
// returns an error whose RetryAfter is over MaxDelay.
// Put it outside [Timeout] to give each attempt its own limit.
func Retry(opts RetryOptions) incur.Middleware {
	attempts := cmp.Or(opts.Attempts, 3)
	maxDelay := cmp.Or(opts.MaxDelay, max(10*time.Second, opts.Delay))
	return func(c *incur.Call, next incur.Next) (any, error) {
		delay := max(min(cmp.Or(opts.Delay, 200*time.Millisecond), maxDelay), 0)
		for attempt := 1; ; attempt++ {
			result, err := next(c)
			e := incur.AsError(err)
			if within, ok := errors.AsType[again.WithinCall](err); ok {
				e.Retryable, e.RetryAfter = true, within.After // e is a copy, which the caller does not get.
			}
			if e == nil || !e.Retryable || e.RetryAfter > maxDelay || attempt >= attempts || !c.Repeatable() || c.Context().Err() != nil {
				return result, err
			}
			wait := max(e.RetryAfter, delay/2+rand.N(delay/2+1))
			c.Say("%s %s; attempt %d of %d in %s", output.Warn.Paint("Retrying:"), e.Message, attempt+1, attempts, wait.Round(time.Millisecond))
			select {
			case <-c.Context().Done():
				return nil, c.Context().Err()
			case <-time.After(wait):
			}
			delay = min(delay, maxDelay/2) * 2
		}
	}
}
