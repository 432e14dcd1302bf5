package middleware

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/incurgo/incur-go/incur"
)

// Timeout ends the call's context after limit, and the call then fails with
// TIMEOUT. A limit of 0 is none. It cannot stop a command that ignores its
// context, and a result that comes late is still returned: the work was done.
//
// The clock stops while a person is at a prompt, so for a person the context
// has no Deadline; context.Cause tells why it ended.
func Timeout(limit time.Duration) incur.Middleware {
	return func(c *incur.Call, next incur.Next) (any, error) {
		if limit == 0 {
			return next(c)
		}
		late := &incur.Error{
			Code: incur.CodeTimeout, Message: fmt.Sprintf("%s did not finish in %s", c.Command, limit),
			Retryable: true, Cause: context.DeadlineExceeded,
		}
		if c.Agent {
			ctx, cancel := context.WithTimeoutCause(c.Context(), limit, late)
			defer cancel()
			return next(c.WithContext(ctx))
		}
		ctx, cancel := context.WithCancelCause(c.Context())
		var clock sync.WaitGroup
		defer clock.Wait()
		defer cancel(nil)
		deadline := time.Now().Add(limit - c.Waited())
		clock.Go(func() {
			for left := limit; left > 0; left = time.Until(deadline) + c.Waited() {
				select {
				case <-ctx.Done():
					return
				case <-time.After(max(left, time.Millisecond)):
				}
			}
			cancel(late)
		})
		return next(c.WithContext(ctx))
	}
}
