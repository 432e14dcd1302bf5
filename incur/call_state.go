package incur

import (
	"context"
	"encoding/json"
	"fmt"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/process/host"
	"github.com/incurgo/incur-go/internal/term"
	"github.com/incurgo/incur-go/internal/term/screen"
	"github.com/incurgo/incur-go/internal/text/redact"
)

// callState is what every stage of one call shares: the app, the context, the
// process, and a stderr that shows no secret.
type callState struct {
	app      *App
	ctx      context.Context
	cancel   context.CancelCauseFunc
	started  time.Time
	process  Process
	env      Env
	screen   *screen.Screen
	redactor *redactor
	// reading is how long a person has kept the result open in a pager.
	reading time.Duration
	// stderr writes to the screen, with secrets redacted.
	stderr *redact.Writer
	// operatorsAllowance returns the lists that decide what a server offers.
	operatorsAllowance func() (allowance, error)
}

// startCall returns the state of a new call. It must be closed when the call has ended.
func (a *App) startCall(ctx context.Context, p Process) *callState {
	ctx, cancel := context.WithCancelCause(ctx)
	c := a.newCallState(ctx, p)
	c.cancel = cancel
	return c
}

// newCallState returns a state that cannot cancel itself and needs no closing, as a listing wants.
func (a *App) newCallState(ctx context.Context, p Process) *callState {
	c := &callState{app: a, ctx: ctx, cancel: func(error) {}, started: time.Now(), process: p.withDefaults(), redactor: new(redactor)}
	c.env = Env{app: a.name, vars: &c.process.Env, dir: p.Dir, machine: a.machine, redact: c.redactor.Add, exits: &a.exits}
	c.operatorsAllowance = sync.OnceValues(func() (allowance, error) { return c.readAllowance(c.operatorsRequest()) })
	c.screen = screen.New(c.process.Stderr, c.env.Get)
	c.stderr = redact.NewWriter(&c.redactor.Secrets, c.screen)
	c.env.stderr = c.stderr
	return c
}

// close releases the context, and writes what the redactor has held back.
func (c *callState) close() {
	c.cancel(nil)
	c.stderr.Close()
}

func (c *callState) warn(message string) {
	fmt.Fprintln(c.stderr, c.screen.Info().Paint(term.Warn, "Warning:"), term.Safe(message))
}

// pipeClosed reports whether the call was cancelled because stdout's reader has left.
func (c *callState) pipeClosed() bool {
	why := interruption(c.ctx)
	return why != nil && why.ExitCode == int(host.ClosedPipe)
}

// protect runs an author's code, and returns its panic as an error.
func (c *callState) protect(fn func() error) (err error) {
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
func (c *callState) failure(err error) *Error {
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

// redactor takes a call's secrets out of text and errors.
type redactor struct{ redact.Secrets }

// redactSecretsOf adds the values that the secrets of models have in the call's variables.
func (c *callState) redactSecretsOf(models []*input.Model) {
	for _, m := range models {
		c.redactor.Add(m.Secrets(c.env.Get)...)
	}
}

// redactError returns err with its secrets redacted, or err itself if it shows none.
func (r *redactor) redactError(err error) error {
	if err == nil || r.IsEmpty() {
		return err
	}
	leaks := r.Text(err.Error()) != err.Error()
	clean := func(texts ...*string) {
		for _, text := range texts {
			safe := r.Text(*text)
			leaks, *text = leaks || safe != *text, safe
		}
	}
	e := AsError(err)
	clean(&e.Message, &e.Hint, &e.parts.subject, &e.parts.closing, &e.wording.message, &e.wording.full)
	e.failures = slices.Clone(e.failures)
	for i := range e.failures {
		clean(&e.failures[i].Message, &e.failures[i].Hint)
	}
	e.parts.fixes = slices.Clone(e.parts.fixes)
	for i := range e.parts.fixes {
		clean(&e.parts.fixes[i])
	}
	e.FieldErrors = slices.Clone(e.FieldErrors)
	for i := range e.FieldErrors {
		field := &e.FieldErrors[i]
		clean(&field.Path, &field.Message, &field.Expected, &field.Received)
	}
	details := make(map[string]any, len(e.Details))
	for key, detail := range e.Details {
		clean(&key)
		value, _ := jsonx.Marshal(detail) // a failure is reported when the error is written
		if safe := r.JSON(value); safe != value {
			leaks, detail = true, json.RawMessage(safe)
		}
		details[key] = detail
	}
	if !leaks {
		return err
	}
	e.Details, e.Cause = details, err
	return e
}
