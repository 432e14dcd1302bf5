package incur

import (
	"errors"
	"maps"
	"net/url"
	"reflect"
	"strings"

	"github.com/incurgo/incur-go/internal/process/again"
	"github.com/incurgo/incur-go/output"
)

// Partial ends a command that may have done only part of its work. Without a
// failure it returns done and nil. Otherwise the call fails with the code of the first
// [Error], and the caller gets done as its data, and each failure with its own code.
//
// Use it in place of "return done, err", which shows the error alone. The failure is
// not retryable, because the same call would repeat what was done.
func Partial[O any](done O, failures ...error) (O, error) {
	return done, partial(done, failures)
}

func partial(done any, errs []error) error {
	failures := failuresOf(errs)
	if len(failures) == 0 {
		return nil
	}
	joined := errors.Join(errs...)
	e := AsError(joined)
	e.Data, e.Cause, e.failures = done, joined, failures
	e.Retryable, e.RetryAfter = false, 0
	e.wording = wording{e.Error(), messagesOf(failures)}
	return e
}

// dropsResult reports whether a command has returned something beside err that no caller will see.
func dropsResult(result any, err error) bool {
	e := AsError(err)
	return e != nil && e.Data == nil && holdsSomething(result)
}

// holdsSomething reports a result that is neither its type's zero nor an empty list.
func holdsSomething(result any) bool {
	value := reflect.ValueOf(result)
	if !value.IsValid() || value.IsZero() {
		return false
	}
	isList := value.Kind() == reflect.Slice || value.Kind() == reflect.Map
	return !isList || value.Len() > 0
}

// failuresIn returns the several failures that err stands for. e is what [merge] has made of it.
// A Cause is private, unless it is the message or e tells of a partial failure.
func failuresIn(err error, e *Error, isMerged bool) []output.Failure {
	switch {
	case isMerged:
		return failuresOf(branchesOf(err))
	case e.failures != nil:
		return e.failures
	case e.Data != nil:
		// The list is never nil, so that it is not made again from a Cause that has not been redacted.
		return append([]output.Failure{}, failuresOf(branchesOf(e.Cause))...)
	case e.Message == "" && len(partsOf(e.Cause)) > 1:
		return failuresOf(branchesOf(e.Cause))
	}
	return nil
}

// failuresOf describes each of errs. One that has failures of its own adds those.
func failuresOf(errs []error) []output.Failure {
	var list []output.Failure
	for _, err := range flatten(nil, errs) {
		e := AsError(err)
		if _, isSignal := err.(again.WithinCall); e == nil || isSignal { //nolint:errorlint // it is joined as it is
			continue
		}
		before, after, onlyLists := e.wordsAroundFailures()
		if !onlyLists {
			own := e.Failure()
			own.Message, own.FieldErrors, own.Details = e.fullMessage(), nil, nil
			list = append(list, *own)
		}
		for _, inner := range e.failures {
			inner.Message = before + inner.Message + after
			list = append(list, inner)
		}
	}
	return list
}

// branchesOf returns the errors of the first join among err's wrappers. It does not look inside an *Error.
func branchesOf(err error) []error {
	switch wrapper := err.(type) { //nolint:errorlint // this is the unwrapping
	case *Error:
	case interface{ Unwrap() []error }:
		return wrapper.Unwrap()
	case interface{ Unwrap() error }:
		return branchesOf(wrapper.Unwrap())
	}
	return nil
}

// flatten appends errs to dst, with its branches in the place of each result of errors.Join.
func flatten(dst, errs []error) []error {
	for _, err := range errs {
		if isJoin(err) {
			dst = flatten(dst, branchesOf(err))
		} else if err != nil {
			dst = append(dst, err)
		}
	}
	return dst
}

func isJoin(err error) bool {
	return reflect.TypeOf(err) == reflect.TypeOf(errors.Join(errors.ErrUnsupported))
}

// wording remembers how a message read inside the errors that wrapped it.
// It still applies when the message has gained words of its own.
type wording struct{ message, full string }

// fullMessage returns the message with the words that wrappers have put around it.
func (e *Error) fullMessage() string {
	if e.wording.message == "" {
		return e.Error()
	}
	return strings.Replace(e.Error(), e.wording.message, e.wording.full, 1)
}

// fullText returns the text of err, with the full message of each *Error in it.
func fullText(err error) string {
	var inner []error
	switch wrapper := err.(type) { //nolint:errorlint // this is the unwrapping
	case *Error:
		if wrapper != nil {
			return wrapper.fullMessage()
		}
	case *url.Error: // It adds only an address, which may hold a key.
		if partsOf(wrapper.Err) != nil {
			return fullText(wrapper.Err)
		}
	case interface{ Unwrap() []error }:
		inner = flatten(nil, wrapper.Unwrap())
	case interface{ Unwrap() error }:
		inner = flatten(nil, []error{wrapper.Unwrap()})
	}
	var text strings.Builder
	rest := err.Error()
	for _, part := range inner {
		if before, after, found := strings.Cut(rest, part.Error()); found {
			text.WriteString(before + fullText(part))
			rest = after
		}
	}
	return text.String() + rest
}

// wordingOf returns how err words the message that callers get for it. A wrapper
// whose text leaves out that of an *Error has no say.
func wordingOf(err error, parts []error, message string) wording {
	full := strings.TrimSpace(fullText(err))
	if full == message || !strings.Contains(full, strings.TrimSpace(fullText(parts[0]))) {
		return wording{}
	}
	return wording{message, full}
}

// wordsAroundFailures returns what the full message says beside the messages of
// e's failures. It reports false if the message does not list them.
func (e *Error) wordsAroundFailures() (before, after string, listsThem bool) {
	before, after, found := strings.Cut(e.fullMessage(), messagesOf(e.failures))
	if !found || len(e.failures) == 0 {
		return "", "", false
	}
	return before, after, true
}

func messagesOf(failures []output.Failure) string {
	messages := make([]string, len(failures))
	for i, failure := range failures {
		messages[i] = failure.Message
	}
	return strings.Join(messages, "\n")
}

// allDetails returns the author's details, with the failures and the full message under keys that those leave free.
func (e *Error) allDetails() map[string]any {
	details := map[string]any{}
	if len(e.failures) > 0 {
		details["failures"] = e.failures
	}
	before, after, listsThem := e.wordsAroundFailures()
	if full := e.fullMessage(); full != e.Error() && (!listsThem || before+after != "") {
		details["fullMessage"] = full
	}
	if len(details) == 0 {
		return e.Details
	}
	maps.Copy(details, e.Details)
	return details
}
