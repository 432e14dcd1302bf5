package incur

import (
	"cmp"
	"context"
	"errors"
	"os"
	"strings"

	"github.com/incurgo/incur-go/output"
)

// The framework's error codes.
const (
	CodeValidation           = "VALIDATION_ERROR"
	CodeCommandNotFound      = "COMMAND_NOT_FOUND"
	CodeConfig               = "CONFIG_ERROR"
	CodeConfirmationRequired = "CONFIRMATION_REQUIRED"
	CodeInputRequired        = "INPUT_REQUIRED"
	CodeUnknown              = "UNKNOWN"
	CodeTimeout              = "TIMEOUT"
	CodeInternal             = "INTERNAL"
	CodeCancelled            = "CANCELLED"
	CodeLoadFailed           = "LOAD_FAILED"
)

const (
	exitUsage       = 2
	exitInterrupted = 130
	exitClosedPipe  = 141
	exitTerminated  = 143
	maxExitCode     = 255
)

// Error is a failure with a code that callers can rely on. It is found
// through wrapping, as by errors.As, and the caller then sees its Message alone.
type Error struct {
	// Code is a stable name such as "NOT_FOUND". Message says what went
	// wrong, and Hint what to do about it.
	Code, Message, Hint string
	// Retryable says that the same call may succeed later.
	Retryable bool
	// ExitCode and HTTPStatus default to those of a framework code, else 1 and 500.
	ExitCode, HTTPStatus int
	FieldErrors          []output.FieldError
	// Details is further data for programs, encoded like a result.
	Details map[string]any
	// Cause is for Unwrap. Callers see its text only if Message is empty.
	Cause error
}

// Error returns the message.
func (e *Error) Error() string {
	if e == nil { // as errors.Join may hold
		return ""
	}
	if e.Message == "" && e.Cause != nil {
		return e.Cause.Error()
	}
	return cmp.Or(e.Message, e.Code)
}

// Unwrap returns the cause.
func (e *Error) Unwrap() error {
	if e == nil {
		return nil
	}
	return e.Cause
}

// AsError returns err as the caller will see it, with its code, message, exit
// code and HTTP status filled in. The result is a copy, and nil for no error.
func AsError(err error) *Error {
	var e Error
	switch found, _ := errors.AsType[*Error](err); {
	case err == nil || err == error((*Error)(nil)): //nolint:errorlint // only a bare nil pointer is no error
		return nil
	case found != nil:
		e = *found
	case errors.Is(err, context.DeadlineExceeded) || errors.Is(err, os.ErrDeadlineExceeded):
		e = Error{Code: CodeTimeout, Retryable: true, Cause: err}
	case errors.Is(err, context.Canceled):
		e = Error{Code: CodeCancelled, Cause: err}
	default:
		e = Error{Cause: err}
	}
	e.Code = cmp.Or(e.Code, CodeUnknown)
	e.Message = cmp.Or(strings.TrimSpace(e.Error()), e.Code)
	exit, status := defaultsOf(e.Code)
	if e.ExitCode < 1 || e.ExitCode > maxExitCode { // 256 would read as success
		e.ExitCode = exit
	}
	if e.HTTPStatus < 400 || e.HTTPStatus > 599 {
		e.HTTPStatus = status
	}
	return &e
}

func defaultsOf(code string) (exit, httpStatus int) {
	switch code {
	case CodeValidation, CodeConfirmationRequired, CodeInputRequired:
		return exitUsage, 400
	case CodeCommandNotFound:
		return exitUsage, 404
	case CodeConfig:
		return exitUsage, 500
	case CodeTimeout:
		return 1, 504
	case CodeCancelled:
		return exitInterrupted, 503
	}
	return 1, 500
}

// Failure returns the part of e that goes into an envelope.
func (e *Error) Failure() *output.Failure {
	return &output.Failure{
		Code: e.Code, Message: e.Error(), Hint: e.Hint, Retryable: e.Retryable,
		FieldErrors: e.FieldErrors, Details: e.Details,
	}
}

func cancelled(message string, exitCode int) *Error {
	return &Error{Code: CodeCancelled, Message: message, ExitCode: exitCode, Cause: context.Canceled}
}

func closedPipe() *Error { return cancelled("the output was closed", exitClosedPipe) }

// interruption returns why ctx ended, as an error for the caller, or nil if it has not.
func interruption(ctx context.Context) *Error {
	if ctx.Err() == nil {
		return nil
	}
	if cause, ok := errors.AsType[*Error](context.Cause(ctx)); ok {
		return AsError(cause)
	}
	return AsError(ctx.Err())
}

// blameInterruption reports a plain error, such as a child's "signal: killed",
// as the interruption that came before it. An author's own *Error stands.
func blameInterruption(ctx context.Context, err error) error {
	if AsError(err) == nil {
		return nil
	}
	own, _ := errors.AsType[*Error](err)
	why := interruption(ctx)
	if own != nil || why == nil {
		return err
	}
	if err.Error() != ctx.Err().Error() { // its text may say what was left undone
		why.Message += ": " + err.Error()
	}
	why.Cause = errors.Join(ctx.Err(), err)
	return why
}
