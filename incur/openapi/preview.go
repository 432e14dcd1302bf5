package openapi

import (
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/jsonschema"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/text/redact"
)

// preview describes the request for a dry run, whose credentials are stand-ins.
func (r *request) preview() jsonx.Value {
	u, header := r.withCredentials()
	header = r.asSent(header)
	var headers, request jsonx.Builder
	for _, name := range slices.Sorted(maps.Keys(header)) {
		headers.Set(name, jsonx.Quote(strings.Join(header[name], ", ")))
	}
	u.User = nil
	request.Set("method", jsonx.Quote(r.entry.Method))
	request.Set("url", jsonx.Quote(u.String()))
	request.Set("headers", headers.Object())
	if r.body != nil {
		request.Set("body", r.body.preview)
	}
	return request.Object()
}

// asSent returns header after the user's --header, whose values may be stand-ins.
func (r *request) asSent(header http.Header) http.Header {
	return r.clientFlags().Preview(header)
}

// withoutPasswords returns v with a stand-in wherever schema, or any of its alternatives, has the format "password".
// The call's errors and its --debug then redact those values too.
func withoutPasswords(env incur.Env, schema, v jsonx.Value) jsonx.Value {
	shown, passwords := jsonschema.ReplacePasswords(schema, v, jsonx.Quote(redact.Mark))
	for _, password := range slices.DeleteFunc(passwords, redact.IsTooShort) {
		env.Redact(incur.NewSecret(password))
	}
	return shown
}
