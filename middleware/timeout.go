package middleware

import (
	"context"
	"fmt"
	"time"

	"github.com/incurgo/incur-go/incur"
)

// Timeout ends the call's context after limit, and the call then fails with
// TIMEOUT. It cannot stop a command that ignores its context, and a result that
// comes late is still returned, because the work was done.
func Timeout(limit time.Duration) incur.Middleware {
	return func(c *incur.Call, next incur.Next) (any, error) {
		ctx, cancel := context.WithTimeoutCause(c.Context(), limit, &incur.Error{
			Code: incur.CodeTimeout, Message: fmt.Sprintf("%s did not finish in %s", c.Command, limit),
			Retryable: true, Cause: context.DeadlineExceeded,
		})
		defer cancel()
		return next(c.WithContext(ctx))
	}
}
