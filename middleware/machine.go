package middleware

import (
	"fmt"

	"github.com/incurgo/incur-go/incur"
)

// CodeWrongMachine is the code of [OnlyOn]'s refusal.
const CodeWrongMachine = "WRONG_MACHINE"

// OnlyOn refuses a command on any other kind of machine. It guards against a
// mistake, not an intruder: callers can set the kind.
func OnlyOn(kind incur.EnvKind) incur.Middleware {
	return func(c *incur.Call, next incur.Next) (any, error) {
		if found := c.Env.Kind(); found != kind {
			return nil, &incur.Error{
				Code:       CodeWrongMachine,
				Message:    fmt.Sprintf("%s runs only on a %s machine, and this is a %s machine", c.Command, kind, found),
				Hint:       fmt.Sprintf("If that is wrong, set INCUR_ENV=%s.", kind),
				HTTPStatus: 403,
				Details:    map[string]any{"required": kind, "found": found},
			}
		}
		return next(c)
	}
}
