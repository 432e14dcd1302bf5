package httpapi

import (
	"net/http"
	"strings"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/output"
)

// refusal is a failure that only HTTP has. Its status decides its code.
func refusal(status int, message, hint string) error {
	e := &incur.Error{Message: message, Hint: hint, HTTPStatus: status}
	switch status {
	case http.StatusUnauthorized:
		e.Code = incur.CodeUnauthorized
	case http.StatusForbidden:
		e.Code = incur.CodeForbidden
	case http.StatusMethodNotAllowed:
		e.Code = "METHOD_NOT_ALLOWED"
	case http.StatusRequestTimeout:
		e.Code, e.Retryable = incur.CodeTimeout, true
	case http.StatusRequestEntityTooLarge, http.StatusRequestHeaderFieldsTooLarge:
		e.Code = "REQUEST_TOO_LARGE"
	case http.StatusUnsupportedMediaType:
		e.Code = "UNSUPPORTED_MEDIA_TYPE"
	}
	return e
}

func invalid(problems ...output.FieldError) *incur.Error {
	var messages []string
	for _, p := range problems {
		messages = append(messages, p.Message)
	}
	return &incur.Error{Code: incur.CodeValidation, Message: strings.Join(messages, "; "), FieldErrors: problems}
}

func statusOf(err error) int {
	if e := incur.AsError(err); e != nil {
		return e.HTTPStatus
	}
	return http.StatusOK
}
