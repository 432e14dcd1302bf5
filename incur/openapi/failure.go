package openapi

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/httpclient"
	"github.com/incurgo/incur-go/incur/openapi/internal/spec"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/text/excerpt"
)

// The codes of a mounted command's failures.
const (
	// CodeAPI is an answer that is no success. Its details hold the status, the body, and the request's method and path.
	CodeAPI = "API_ERROR"
	// CodeUnreachable is a request that got no answer, or only part of one.
	CodeUnreachable = "API_UNREACHABLE"
	// CodeTooLarge is a success that is over the limit for one result.
	CodeTooLarge = "API_RESPONSE_TOO_LARGE"
)

const (
	maxFailureBody = 64 << 10
	maxMessage     = 1000
)

const unknownOutcome = "The request may have taken effect, so look before you send it again."

// failure returns the error for an answer, with what is known of it as details. Its
// message is headline, and then what the body says.
func (r *request) failure(response *http.Response, headline string, body []byte) *incur.Error {
	e := &incur.Error{Code: CodeAPI, Message: headline, HTTPStatus: http.StatusBadGateway}
	e.Details = map[string]any{"status": response.StatusCode, "method": r.entry.Method, "path": r.url.EscapedPath()}
	if headers := r.chosenHeaders(response.Header, explainsFailure); len(headers) > 0 {
		e.Details["headers"] = headers
	}
	body = []byte(excerpt.UpTo(maxFailureBody, string(body)))
	var said string
	if value, err := jsonx.Compact(body); err == nil && !value.IsDeeperThan(jsonx.MaxDepth) {
		e.Details["body"], said = json.RawMessage(value), messageIn(value)
	} else if len(body) > 0 && !slices.Contains(body, 0) {
		e.Details["body"], said = string(body), messageInText(string(body))
	}
	if said = strings.Join(strings.Fields(said), " "); said != "" {
		e.Message += ": " + excerpt.UpTo(maxMessage, said)
	}
	return e
}

// refused explains an answer whose status is no success.
func (r *request) refused(response *http.Response) error {
	status := response.StatusCode
	e := r.failure(response, statusLine(status), startOf(response.Body))
	switch {
	case isRateLimited(response, e.Message):
		e.Retryable, e.RetryAfter, e.HTTPStatus = r.turnedAway(), delayIn(response.Header), http.StatusTooManyRequests
	case status == http.StatusRequestTimeout:
		e.Retryable, e.HTTPStatus = r.turnedAway(), status
	case status == http.StatusServiceUnavailable:
		e.Retryable, e.RetryAfter, e.HTTPStatus = r.isIdempotent() || !r.wasCarriedOut, delayIn(response.Header), status
	case (status == http.StatusBadGateway || status == http.StatusGatewayTimeout) && r.isIdempotent():
		e.Retryable, e.RetryAfter = true, delayIn(response.Header)
	case status == http.StatusUnauthorized || status == http.StatusForbidden: // which our own callers must not take for ours
		e.Hint = r.credentialsHint()
	case status == http.StatusNotFound:
		e.HTTPStatus = status
		e.Hint = "The request was " + r.entry.Method + " " + shownURL(r.url) + ". Check its arguments, and the service's address."
	case status == http.StatusUnsupportedMediaType && r.body != nil:
		e.HTTPStatus, e.Hint = status, r.mediaTypeHint()
	case status/100 == 4 && status != http.StatusProxyAuthRequired && status != http.StatusMethodNotAllowed:
		e.HTTPStatus = status
	case status/100 == 3:
		if target, err := response.Location(); err == nil {
			e.Hint = "The redirect to " + shownURL(target) + " was not followed. If the service has moved, change its address."
		}
	case status/100 == 5 && status != http.StatusNotImplemented && r.effect() != incur.ReadOnly:
		e.Hint = unknownOutcome
	}
	if r.wasCarriedOut && !e.Retryable && status/100 != 3 {
		e.RetryAfter, e.Hint = 0, "This is the answer after a redirect. "+unknownOutcome
	}
	return e
}

func statusLine(status int) string {
	return strings.TrimSpace(fmt.Sprintf("%d %s", status, http.StatusText(status)))
}

// startOf returns as much of a body as a failure keeps, and a byte more to show that it
// must be cut. The failure stands even if the body cannot be read.
func startOf(body io.Reader) []byte {
	text, _ := io.ReadAll(io.LimitReader(body, maxFailureBody+1))
	return text
}

// turnedAway notes that the last request had no effect, and reports whether the call can be made again.
func (r *request) turnedAway() (isRetryable bool) {
	if r.wasCarriedOut {
		return r.isIdempotent()
	}
	if r.body == nil || r.body.length() >= 0 { // What was read from a pipe is gone.
		incur.NothingChanged(r.call)
	}
	return true
}

func (r *request) mediaTypeHint() string {
	hint := "The body was sent as " + spec.Essence(r.body.contentType) + "."
	if i := slices.IndexFunc(r.inputs.list, func(a argument) bool { return a.place == inContentType }); i >= 0 {
		hint += " Set " + r.inputs.list[i].key + " to another type."
	}
	return hint
}

func (r *request) credentialsHint() string {
	variables := slices.Sorted(maps.Keys(r.secretVariables()))
	switch {
	case len(r.credentials) > 0 || r.clientFlags().HasCredentials():
		return "Check the credentials, and what they allow."
	case len(variables) == 0:
		return "No credentials were sent."
	}
	return "No credentials were sent. They are read from " + strings.Join(variables, ", ") + "."
}

// messageIn finds the text for a person in the usual shapes of an error.
func messageIn(body jsonx.Value) string {
	const levels = 6
	return messageWithin(levels, body)
}

func messageWithin(levels int, body jsonx.Value) string {
	switch {
	case body.Kind() == jsonx.String:
		return body.Text()
	case levels == 0:
		return ""
	}
	var messages []string
	for item := range body.Items() {
		if message := messageWithin(levels-1, item); message != "" {
			messages = append(messages, message)
		}
	}
	for _, key := range []string{"message", "Message", "error_description", "detail", "error", "errors", "errorDetail", "msg", "errorMessage", "title"} {
		if member := body.Get(key); member != "" {
			if message := messageWithin(levels-1, member); message != "" {
				return message
			}
		}
	}
	return strings.Join(messages, "; ")
}

// messageInText returns the title of a web page, or else the text.
func messageInText(text string) string {
	if _, rest, isPage := strings.Cut(text, "<title>"); isPage {
		text, _, _ = strings.Cut(rest, "</title>")
	}
	if !utf8.ValidString(excerpt.UpTo(maxMessage, text)) {
		return ""
	}
	return spec.Plain(text)
}

// unreachable explains a request that got no answer. A write is retryable only if it was never sent.
func (r *request) unreachable(err error) error {
	if ended := r.interruption(); ended != nil {
		return ended
	}
	network, _ := errors.AsType[*net.OpError](err)
	e := &incur.Error{
		Code: CodeUnreachable, Message: fmt.Sprintf("%s did not answer: %v", r.url.Host, withoutURL(err)), Cause: err,
		Retryable: network != nil && network.Op == "dial" && r.turnedAway() || r.isIdempotent(), HTTPStatus: http.StatusBadGateway,
		Hint: "Check the network and the service's address.",
	}
	if errors.Is(err, context.DeadlineExceeded) {
		e.HTTPStatus = http.StatusGatewayTimeout
	}
	if !e.Retryable {
		e.Hint = unknownOutcome
	}
	switch cause := incur.AsError(err); {
	case cause.Code == httpclient.CodeTLS && !r.wasCarriedOut: // The request was not taken, and would be refused again.
		r.turnedAway()
		e.Retryable, e.Hint = false, cause.Hint
	case cause.Hint != "":
		e.Hint += " " + cause.Hint
	}
	return e
}

// interruption returns why the call has ended during the request, or nil. A
// time limit is no reason to send a write again, since it may have taken effect.
func (r *request) interruption() error {
	ctx := r.call.Context()
	if late := incur.AsError(context.Cause(ctx)); late != nil && late.Retryable && !r.isIdempotent() {
		late.Retryable, late.Hint = false, unknownOutcome
		return late
	}
	return ctx.Err()
}

// brokenOff explains a success whose body could not be read to its end.
func (r *request) brokenOff(err error) error {
	if ended := r.interruption(); ended != nil {
		return ended
	}
	if own, ok := errors.AsType[*incur.Error](err); ok {
		return own
	}
	e := &incur.Error{
		Code: CodeUnreachable, Message: "the service accepted the request, but its answer broke off: " + err.Error(), Cause: err,
		Retryable: r.isIdempotent(), HTTPStatus: http.StatusBadGateway,
	}
	if !e.Retryable {
		e.Hint = unknownOutcome
	}
	return e
}

func tooLarge(what string, limit int) error {
	return &incur.Error{
		Code: CodeTooLarge, Message: fmt.Sprintf("the service accepted the request, but %s is over the limit of %d MiB", what, limit>>20),
		Hint: "Ask for less.", HTTPStatus: http.StatusBadGateway,
	}
}
