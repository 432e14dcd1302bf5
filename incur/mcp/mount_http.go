package mcp

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/transport/origin"
	"github.com/incurgo/incur-go/internal/transport/retryafter"
)

// reachAddress follows no redirect to another origin, which would get the token and the arguments.
func (s *session) reachAddress(incur.Env) (sdk.Transport, error) {
	client := origin.Confine(cmp.Or(s.opts.Client, &http.Client{}))
	client.Transport = sessionTransport{s, cmp.Or(client.Transport, http.DefaultTransport)}
	return &sdk.StreamableClientTransport{Endpoint: s.opts.URL, HTTPClient: client, DisableStandaloneSSE: true, MaxEventSize: maxMountedMessage}, nil
}

// sessionTransport sends a session's token, and keeps what the SDK would drop of each answer.
type sessionTransport struct {
	session *session
	next    http.RoundTripper
}

func (t sessionTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	if token := strings.TrimSpace(t.session.token); token != "" {
		r = r.Clone(r.Context())
		r.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := t.next.RoundTrip(r)
	if err != nil {
		return nil, err
	}
	status := response.StatusCode
	t.session.isDenied.Store(status == http.StatusUnauthorized || status == http.StatusForbidden)
	if busy := (busyError{status, retryafter.In(response.Header)}); busy.ranNothing() || busy.isGateway() {
		_ = response.Body.Close()
		return nil, busy
	}
	response.Body = t.session.transcript.tee(response.Body)
	return response, nil
}

// busyError is an answer that may be different later.
type busyError struct {
	status int
	wait   time.Duration
}

func (e busyError) Error() string { return fmt.Sprintf("%d %s", e.status, http.StatusText(e.status)) }

func (e busyError) ranNothing() bool {
	return e.status == http.StatusTooManyRequests || e.status == http.StatusServiceUnavailable
}

func (e busyError) isGateway() bool {
	return e.status == http.StatusBadGateway || e.status == http.StatusGatewayTimeout
}

// secretsIn returns the parts of an address that are likely to be credentials, for a server may echo them.
func secretsIn(u *url.URL) []string {
	var secrets []string
	if u.User != nil {
		password, _ := u.User.Password()
		secrets = append(secrets, cmp.Or(password, u.User.Username()), base64.StdEncoding.EncodeToString([]byte(u.User.Username()+":"+password)))
	}
	others := strings.Split(u.Path, "/")
	for pair := range strings.SplitSeq(u.RawQuery, "&") {
		name, written, _ := strings.Cut(pair, "=")
		value, _ := url.QueryUnescape(written)
		if namesSecret(name) {
			secrets = append(secrets, written, value)
		}
		others = append(others, name, written, value)
	}
	return append(secrets, slices.DeleteFunc(others, func(text string) bool { return !looksRandom(text) })...)
}

func namesSecret(name string) bool {
	endings := []string{"key", "token", "secret", "password", "auth", "authorization", "sig", "signature"}
	return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(strings.ToLower(name), ending) })
}

func looksRandom(text string) bool {
	const shortest = 16
	return len(text) >= shortest && (strings.ContainsAny(text, "0123456789") || text != strings.ToLower(text))
}
