package incur

import (
	"context"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/term"
	"github.com/incurgo/incur-go/internal/term/screen"
	"github.com/incurgo/incur-go/internal/text/redact"
)

// console is what a front end and its invocation share of the outside: the
// context, the process, and a stderr that shows no secret.
type console struct {
	app      *tool
	ctx      context.Context
	cancel   context.CancelCauseFunc
	started  time.Time
	process  Process
	env      Env
	screen   *screen.Screen
	redactor redactor
	// stderr writes to the screen, with secrets redacted.
	stderr *redact.Writer
}

// newConsole returns a console that must be closed when the call has ended.
func (a *tool) newConsole(ctx context.Context, p Process) *console {
	ctx, cancel := context.WithCancelCause(ctx)
	c := a.newListingConsole(ctx, p)
	c.cancel = cancel
	return c
}

// newListingConsole is for a listing, which only its caller can cancel.
func (a *tool) newListingConsole(ctx context.Context, p Process) *console {
	c := &console{app: a, ctx: ctx, cancel: func(error) {}, started: time.Now(), process: p.withDefaults()}
	c.env = Env{app: a.name, vars: &c.process.Env, dir: p.Dir, machine: a.machine, redact: c.redactor.Add, exits: &a.exits}
	c.screen = screen.New(c.process.Stderr, c.env.Get)
	c.stderr = redact.NewWriter(&c.redactor.Secrets, c.screen)
	return c
}

// close releases the context, and writes what the redactor has held back.
func (c *console) close() {
	c.cancel(nil)
	c.stderr.Close()
}

func (c *console) warn(message string) {
	fmt.Fprintln(c.stderr, c.screen.Info().Paint(term.Warn, "Warning:"), term.Safe(message))
}

// pipeClosed reports whether the call was cancelled because stdout's reader has left.
func (c *console) pipeClosed() bool {
	why := interruption(c.ctx)
	return why != nil && why.ExitCode == exitClosedPipe
}

// protect runs an author's code, and returns its panic as an error.
func (c *console) protect(fn func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			fmt.Fprint(c.stderr, term.Safe(fmt.Sprintf("panic: %v\n\n%s", value, debug.Stack())))
			cause, _ := value.(error)
			err = &Error{Code: CodeInternal, Message: fmt.Sprintf("panic: %v", value), Cause: cause}
		}
	}()
	return fn()
}

// failure returns err as a caller may see it: redacted, and sure to encode.
func (c *console) failure(err error) *Error {
	var e *Error
	fault := c.protect(func() error {
		e = AsError(c.redactor.redactError(err))
		_, err := jsonx.Marshal(e.Details)
		return err
	})
	if fault == nil {
		return e
	}
	what := "an error"
	if e != nil {
		what = fmt.Sprintf("the details of the error %s (%s)", e.Code, e.Message)
	}
	return AsError(c.redactor.redactError(unencodable(what, fault)))
}
