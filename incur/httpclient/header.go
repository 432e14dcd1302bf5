package httpclient

import (
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/text/redact"
)

// readHeaders parses the values of --header, and has the call redact their credentials. A value may be
// a JSON list, since a variable has only one. No error repeats any part of them.
func readHeaders(env incur.Env, values []string) (http.Header, error) {
	var lines []string
	for _, value := range values {
		var list []string
		if !strings.HasPrefix(value, "[") || json.Unmarshal([]byte(value), &list) != nil {
			list = []string{value}
		}
		lines = append(lines, list...)
	}
	header := http.Header{}
	for _, line := range lines {
		name, value, hasColon := strings.Cut(line, ":")
		switch key := http.CanonicalHeaderKey(name); {
		case !hasColon || !httpguts.ValidHeaderFieldName(name):
			return nil, badFlag("header", "must be a name, a colon and a value", "Write it as in --header 'X-Tenant: acme'.")
		case !httpguts.ValidHeaderFieldValue(value):
			return nil, badFlag("header", "cannot hold a line break or another control character", "Give each header with a flag of its own.")
		case key == "Content-Length" || key == "Transfer-Encoding":
			return nil, badFlag("header", "cannot set "+key, "Leave it out; it follows from the body.")
		}
		header.Add(name, strings.TrimSpace(value))
	}
	for _, secret := range secretsIn(header) {
		env.Redact(incur.NewSecret(secret))
	}
	return header, nil
}

// withHeader returns a copy of r in which extra replaces the headers of the same names. An empty value removes one.
func withHeader(r *http.Request, extra http.Header) *http.Request {
	r = r.Clone(r.Context())
	if r.Header == nil {
		r.Header = http.Header{}
	}
	for name, values := range extra {
		r.Header.Del(name)
		for _, value := range values {
			if value != "" || name == "User-Agent" { // Without an empty one, net/http would send its own.
				r.Header.Add(name, value)
			}
		}
	}
	if host := extra.Get("Host"); host != "" {
		r.Host = host
	}
	return r
}

// Preview returns the headers that would be sent in place of header, without secrets. A mount's dry run shows them.
func (t *transport) Preview(header http.Header) http.Header {
	return withHeader(&http.Request{Header: header}, masked(t.header)).Header
}

// HasCredentials reports whether the flags give a header or certificate that may identify the user. A mount's hints ask.
func (t *transport) HasCredentials() bool {
	return t.flags.ClientCert != "" || slices.ContainsFunc(slices.Collect(maps.Keys(t.header)), redact.NamesSecret)
}

// masked returns extra with a mark for each value that may be a secret. Any name that a user has made up may hold one.
func masked(extra http.Header) http.Header {
	harmless := []string{"Accept", "Accept-Encoding", "Accept-Language", "Cache-Control", "Content-Type", "Host", "Prefer", "Range", "User-Agent"}
	shown := extra.Clone()
	for name, values := range shown {
		for i, value := range values {
			if value != "" && !slices.Contains(harmless, name) {
				values[i] = redact.Mark
			}
		}
	}
	return shown
}

// secretsIn returns the credentials in header, each without its scheme or its cookie's name, for a server may echo them so.
func secretsIn(header http.Header) (secrets []string) {
	for name, values := range header {
		if !redact.NamesSecret(name) {
			continue
		}
		for _, value := range values {
			secrets = append(secrets, credentialsIn(name, value)...)
		}
	}
	return slices.DeleteFunc(secrets, redact.IsTooShort)
}

func credentialsIn(name, value string) (credentials []string) {
	switch name {
	case "Set-Cookie":
		value, _, _ = strings.Cut(value, ";")
		fallthrough
	case "Cookie":
		for pair := range strings.SplitSeq(value, ";") {
			_, content, _ := strings.Cut(pair, "=")
			credentials = append(credentials, content)
		}
		return credentials
	}
	if _, afterScheme, found := strings.Cut(value, " "); found && strings.HasSuffix(name, "Authorization") {
		value = afterScheme
	}
	_, password, _ := (&http.Request{Header: http.Header{"Authorization": {"Basic " + value}}}).BasicAuth()
	return []string{value, password}
}
