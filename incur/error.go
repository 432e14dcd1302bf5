package incur

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/incurgo/incur-go/internal/process/host"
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
	CodeUnauthorized         = "UNAUTHORIZED"
	CodeForbidden            = "FORBIDDEN"
	CodeRowsFailed           = "ROWS_FAILED"
	CodeNotRun               = "NOT_RUN"
)

const (
	exitUsage       = 2
	exitInterrupted = int(host.Interrupted)
	maxExitCode     = 255
)

// Error is a failure with a code that callers can rely on. It is found
// through wrapping, as by errors.As. A person sees the words that fmt.Errorf has put around
// it; an agent has those in details.fullMessage, and the Message alone as the message.
// Of several that are joined, the first gives the code, and details.failures lists each.
type Error struct {
	// Code is a stable name such as "NOT_FOUND". Message says what went
	// wrong, and Hint what to do about it.
	Code, Message, Hint string
	// Retryable says that the same call may succeed later.
	Retryable bool
	// RetryAfter, if positive, is how long to wait before that. It makes the error Retryable.
	RetryAfter time.Duration
	// ExitCode and HTTPStatus default to those of a framework code, else 1 and 500.
	ExitCode, HTTPStatus int
	FieldErrors          []output.FieldError
	// Details is further data for programs, encoded like a result.
	Details map[string]any
	// Data is what was done before the failure, and becomes the envelope's data. Use
	// the command's result type, so that its columns and Text apply. A stream has none. See [Partial].
	Data any
	// Cause is for Unwrap. Callers see its text only if Message is empty,
	// or if Data is set and Cause joins errors: they then get each with its code.
	Cause error

	parts   refusalParts
	wording wording
	// failures are those that the error stands for, if it has joined several.
	failures []output.Failure
}

// Error returns the message.
func (e *Error) Error() string {
	if e == nil { // errors.Join may hold a nil *Error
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

// Wrap returns err with words before its message, as in "deleting web: not found".
// The code, hint and all else stay. It returns nil for no error.
func Wrap(err error, format string, a ...any) error {
	e := AsError(err)
	if e == nil {
		return nil
	}
	words := fmt.Sprintf(format, a...)
	if partsOf(err) == nil { // a plain error stays plain, so that blameInterruption still applies
		return fmt.Errorf("%s: %w", words, err)
	}
	e.Message, e.Cause = words+": "+e.Message, err
	return e
}

// AsError returns err as the caller will see it, with its code, message, exit
// code and HTTP status filled in. The result is a copy, and nil for no error.
func AsError(err error) *Error {
	if err == nil || err == error((*Error)(nil)) { //nolint:errorlint // only a bare nil pointer is no error
		return nil
	}
	var e Error
	parts := partsOf(err)
	switch {
	case parts != nil:
		e = merge(parts)
		e.failures = failuresIn(err, &e, len(parts) > 1)
	case errors.Is(err, context.DeadlineExceeded) || errors.Is(err, os.ErrDeadlineExceeded):
		e = Error{Code: CodeTimeout, Retryable: true, Cause: err}
	case errors.Is(err, context.Canceled):
		e = Error{Code: CodeCancelled, Cause: err}
	default:
		e = Error{Cause: err}
	}
	e.Code = cmp.Or(e.Code, CodeUnknown)
	e.Message = cmp.Or(strings.TrimSpace(e.Error()), e.Code)
	if _, isBare := err.(*Error); parts != nil && !isBare { //nolint:errorlint // only a wrapper adds words
		e.wording = wordingOf(err, parts, e.Message)
	}
	exit, status := defaultsOf(e.Code)
	if e.ExitCode < 1 || e.ExitCode > maxExitCode { // 256 would read as success
		e.ExitCode = exit
	}
	if e.HTTPStatus < 400 || e.HTTPStatus > 599 {
		e.HTTPStatus = status
	}
	e.Retryable = e.Retryable || e.RetryAfter > 0
	return &e
}

// partsOf returns the errors that err joins, with each *Error unwrapped, or
// nothing if it holds no *Error.
func partsOf(err error) []error {
	switch wrapper := err.(type) { //nolint:errorlint // this is the unwrapping
	case *Error:
		if wrapper != nil {
			return []error{wrapper}
		}
	case interface{ Unwrap() []error }:
		var parts []error
		hasOwn := false
		for _, branch := range wrapper.Unwrap() {
			if inner := partsOf(branch); inner != nil {
				parts, hasOwn = append(parts, inner...), true
			} else if branch != nil {
				parts = append(parts, branch)
			}
		}
		if hasOwn {
			return parts
		}
	case interface{ Unwrap() error }:
		if parts := partsOf(wrapper.Unwrap()); parts != nil {
			return parts
		}
	}
	if own, _ := errors.AsType[*Error](err); own != nil { // a custom As method has found one
		return []error{own}
	}
	return nil
}

// merge returns the first *Error of parts, with the messages of all, and the hints and field errors of the others.
func merge(parts []error) Error {
	var own []*Error
	var messages []string
	for _, part := range parts {
		if e, _ := part.(*Error); e != nil { //nolint:errorlint // partsOf has unwrapped it
			own = append(own, e)
		}
		if message := strings.TrimSpace(part.Error()); message != "" && !slices.Contains(messages, message) {
			messages = append(messages, message)
		}
	}
	merged := *own[0]
	if len(parts) == 1 {
		return merged
	}
	merged.Message, merged.Cause, merged.parts = strings.Join(messages, "\n"), errors.Join(parts...), refusalParts{}
	for _, other := range own[1:] {
		if !strings.Contains(merged.Hint, other.Hint) {
			merged.Hint = strings.TrimSpace(merged.Hint + " " + other.Hint)
		}
		if merged.Data == nil {
			merged.Data = other.Data
		}
		merged.FieldErrors = slices.Concat(merged.FieldErrors, other.FieldErrors)
	}
	return merged
}

func defaultsOf(code string) (exit, httpStatus int) {
	switch code {
	case CodeValidation, CodeConfirmationRequired, CodeInputRequired:
		return exitUsage, 400
	case CodeCommandNotFound:
		return exitUsage, 404
	case CodeUnauthorized:
		return 1, 401
	case CodeForbidden:
		return 1, 403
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
		RetryAfter: int((max(e.RetryAfter, 0) + time.Second - 1) / time.Second), FieldErrors: e.FieldErrors, Details: e.allDetails(),
	}
}

func cancelled(message string, exitCode int) *Error {
	return &Error{Code: CodeCancelled, Message: message, ExitCode: exitCode, Cause: context.Canceled}
}

func errGoexit() error {
	return &Error{Code: CodeInternal, Message: "the command called runtime.Goexit, so it has no result"}
}

func stopped(why host.Stop) *Error { return cancelled(why.String(), int(why)) }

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
	why := interruption(ctx)
	if partsOf(err) != nil || why == nil {
		return err
	}
	if err.Error() != ctx.Err().Error() { // its text may say what was left undone
		why.Message += ": " + err.Error()
	}
	why.Cause = errors.Join(ctx.Err(), err)
	return why
}

func definitionError(err error) *Error {
	return &Error{Code: CodeInternal, Message: "bad definition: " + err.Error(), Hint: "This is a fault in the tool, not in the call. App.Check finds such faults in tests.", Cause: err}
}

func unencodable(what string, err error) *Error {
	return &Error{Code: CodeInternal, Message: what + " cannot be encoded: " + err.Error(), Cause: err}
}
