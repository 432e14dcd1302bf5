package openapi

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/openapi/internal/spec"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/text/excerpt"
)

// The codes of a mounted command's failures.
const (
	// CodeAPI is an answer that is no success. Its details hold the status and the body.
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

func (r *request) refused(response *http.Response) error {
	status := response.StatusCode
	e := &incur.Error{Code: CodeAPI, Details: map[string]any{"status": status}, HTTPStatus: http.StatusBadGateway}
	text, _ := io.ReadAll(io.LimitReader(response.Body, maxFailureBody)) // the status says enough
	var said string
	if body, err := jsonx.Compact(text); err == nil {
		e.Details["body"], said = json.RawMessage(body), messageIn(body)
	} else if len(text) > 0 && !slices.Contains(text, 0) {
		e.Details["body"], said = string(text), messageInText(string(text))
	}
	e.Message = strings.TrimSpace(fmt.Sprintf("%d %s", status, http.StatusText(status)))
	if said = strings.Join(strings.Fields(said), " "); said != "" {
		e.Message += ": " + excerpt.UpTo(maxMessage, said)
	}

	switch {
	case status == http.StatusTooManyRequests || status == http.StatusServiceUnavailable:
		e.Retryable, e.RetryAfter, e.HTTPStatus = true, retryAfter(response.Header), status
	case status == http.StatusUnauthorized || status == http.StatusForbidden: // which our own callers must not take for ours
		e.Hint = r.credentialsHint()
	case status/100 == 4 && status != http.StatusProxyAuthRequired && status != http.StatusMethodNotAllowed:
		e.HTTPStatus = status
	case status/100 == 3:
		if target, err := response.Location(); err == nil {
			e.Hint = "The redirect to " + shownURL(target) + " was not followed. If the service has moved, change its address."
		}
	}
	return e
}

func (r *request) credentialsHint() string {
	variables := slices.Sorted(maps.Keys(r.secretVariables()))
	switch {
	case len(r.credentials) > 0:
		return "Check the credentials, and what they allow."
	case len(variables) == 0:
		return "No credentials were sent."
	}
	return "No credentials were sent. They are read from " + strings.Join(variables, ", ") + "."
}

// messageIn finds the text for a person in the usual shapes of an error.
func messageIn(body jsonx.Value) string {
	if body.Kind() == jsonx.String {
		return body.Text()
	}
	var messages []string
	for item := range body.Items() {
		if message := messageIn(item); message != "" {
			messages = append(messages, message)
		}
	}
	for _, key := range []string{"message", "Message", "error_description", "detail", "error", "errors", "msg", "errorMessage", "title"} {
		if len(messages) == 0 && body.Get(key) != "" {
			if message := messageIn(body.Get(key)); message != "" {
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

// retryAfter reads seconds or a date.
func retryAfter(header http.Header) time.Duration {
	text := header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(text, 10, 31); err == nil {
		return time.Duration(seconds) * time.Second
	}
	at, err := http.ParseTime(text)
	if err != nil {
		return 0
	}
	now, err := http.ParseTime(header.Get("Date")) // the server's clock, where it tells
	if err != nil {
		now = time.Now()
	}
	return max(at.Sub(now), 0)
}

// unreachable explains a request that got no answer. A write is retryable only if it was never sent.
func (r *request) unreachable(err error) error {
	if ended := r.call.Context().Err(); ended != nil {
		return ended
	}
	network, _ := errors.AsType[*net.OpError](err)
	e := &incur.Error{
		Code: CodeUnreachable, Message: fmt.Sprintf("%s did not answer: %v", r.url.Host, withoutURL(err)), Cause: err,
		Retryable: r.isIdempotent() || network != nil && network.Op == "dial", HTTPStatus: http.StatusBadGateway,
		Hint: "Check the network and the service's address.",
	}
	if errors.Is(err, context.DeadlineExceeded) {
		e.HTTPStatus = http.StatusGatewayTimeout
	}
	if !e.Retryable {
		e.Hint = "The request may have taken effect, so look before you send it again."
	}
	return e
}

// brokenOff explains a success whose body could not be read to its end.
func (r *request) brokenOff(err error) error {
	if own, ok := errors.AsType[*incur.Error](err); ok {
		return own
	}
	return cmp.Or[error](r.call.Context().Err(), &incur.Error{
		Code: CodeUnreachable, Message: "the service accepted the request, but its answer broke off: " + err.Error(), Cause: err,
		Retryable: r.isIdempotent(), HTTPStatus: http.StatusBadGateway,
	})
}

func tooLarge(what string, limit int) error {
	return &incur.Error{
		Code: CodeTooLarge, Message: fmt.Sprintf("the service accepted the request, but %s is over the limit of %d MiB", what, limit>>20),
		Hint: "Ask for less.", HTTPStatus: http.StatusBadGateway,
	}
}
