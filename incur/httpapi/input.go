package httpapi

import (
	"errors"
	"fmt"
	"mime"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/output"
)

// The query keys that shape the response. No key derived from a Go field begins with "_".
const (
	filterKey = "_filter"
	limitKey  = "_tokenLimit"
	offsetKey = "_tokenOffset"
)

// checkKeys finds the commands whose json tags claim one of those keys. It reflects on them.
func checkKeys(commands []incur.CommandInfo) error {
	var faults []error
	for _, c := range commands {
		schema, _ := c.Schema() // App.Check reports a faulty definition itself
		for key := range jsonx.Value(schema.Input).Get("properties").Members() {
			if isReserved(key) {
				faults = append(faults, fmt.Errorf("httpapi: the command %q has the key %q, which is reserved in a query; rename it", c.Name, key))
			}
		}
	}
	return errors.Join(faults...)
}

func isReserved(key string) bool { return key == filterKey || key == limitKey || key == offsetKey }

// readQuery divides a query between the command's arguments and the shape of the response.
func readQuery(request *incur.Request, raw string) error {
	if raw == "" {
		return nil
	}
	query, err := url.ParseQuery(raw)
	if err != nil {
		return invalid(output.FieldError{Message: "the query cannot be read: " + err.Error(), Expected: "percent-encoded KEY=VALUE pairs, joined by &"})
	}
	var problems []output.FieldError
	take := func(key string) (value string, given bool) {
		values := query[key]
		delete(query, key)
		if len(values) > 1 {
			problems = append(problems, output.FieldError{Path: key, Message: fmt.Sprintf("the key %q is repeated", key), Expected: "one value"})
		}
		if len(values) != 1 {
			return "", false
		}
		return values[0], true
	}
	number := func(key string, least int) int {
		text, given := take(key)
		n, err := strconv.Atoi(text)
		if given && (err != nil || n < least) {
			expected := fmt.Sprintf("a whole number of at least %d", least)
			problems = append(problems, output.FieldError{Path: key, Message: key + " must be " + expected, Expected: expected, Received: fmt.Sprintf("%.100s", text)})
		}
		return n
	}
	request.FilterOutput, _ = take(filterKey)
	request.TokenLimit, request.TokenOffset = number(limitKey, 1), number(offsetKey, 0)
	request.Query = query
	if len(problems) > 0 {
		return invalid(problems...)
	}
	return nil
}

// checkBody refuses a body that would be ignored or misread. An empty one needs no type.
func checkBody(r *http.Request, body []byte) error {
	if len(body) == 0 {
		return nil
	}
	if r.Method != http.MethodPost {
		return invalid(output.FieldError{Message: r.Method + " takes no body; use POST, or put the arguments in the query", Expected: "no body"})
	}
	if encoding := r.Header.Get("Content-Encoding"); encoding != "" && !strings.EqualFold(encoding, "identity") {
		return refusal(http.StatusUnsupportedMediaType, fmt.Sprintf("the body is encoded as %.100q", encoding), "Send it uncompressed.")
	}
	if contentType := r.Header.Get("Content-Type"); !isJSON(contentType) {
		return refusal(http.StatusUnsupportedMediaType, fmt.Sprintf("the body must be JSON in UTF-8, but its Content-Type is %.100q", contentType),
			"Send 'Content-Type: application/json'.")
	}
	return nil
}

func isJSON(contentType string) bool {
	if contentType == jsonType {
		return true
	}
	mediaType, params, err := mime.ParseMediaType(contentType)
	charset := params["charset"]
	return err == nil && mediaType == jsonType && (charset == "" || strings.EqualFold(charset, "utf-8"))
}
