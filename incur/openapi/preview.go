package openapi

import (
	"cmp"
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
	if !strings.Contains(string(schema), `"format":"password"`) || v == "null" {
		return v
	}
	if schema.Get("format") == `"password"` {
		if password := v.Text(); !redact.IsTooShort(password) && password != redact.Mark {
			env.Redact(incur.NewSecret(password))
		}
		return jsonx.Quote(redact.Mark)
	}
	for _, other := range slices.AppendSeq(jsonschema.Branches(schema), schema.Get("allOf").Items()) {
		v = withoutPasswords(env, other, v)
	}
	var b jsonx.Builder
	switch v.Kind() {
	case jsonx.Array:
		for item := range v.Items() {
			b.Add(withoutPasswords(env, schema.Get("items"), item))
		}
		return b.Array()
	case jsonx.Object:
		for key, member := range v.Members() {
			b.Set(key, withoutPasswords(env, cmp.Or(schema.Get("properties").Get(key), schema.Get("additionalProperties")), member))
		}
		return b.Object()
	}
	return v
}
