package mcp

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/incurgo/incur-go/internal/text/redact"
	"github.com/incurgo/incur-go/internal/transport/origin"
	"github.com/incurgo/incur-go/internal/transport/retryafter"
)

type clientKey struct{}

// withClient has the requests under ctx sent by client. Calls share a session, but each has its own flags and stderr.
func withClient(ctx context.Context, client *http.Client) context.Context {
	return context.WithValue(ctx, clientKey{}, client)
}

func clientIn(ctx context.Context) *http.Client {
	client, _ := ctx.Value(clientKey{}).(*http.Client)
	return client
}

// reachAddress follows no redirect to another origin, which would get the token and the arguments.
func (s *session) reachAddress(opener *http.Client) sdk.Transport {
	client := origin.Confine(opener)
	client.Transport = sessionTransport{s, opener}
	return &sdk.StreamableClientTransport{Endpoint: s.opts.URL, HTTPClient: client, DisableStandaloneSSE: true, MaxEventSize: maxMountedMessage}
}

// sessionTransport sends a session's token, and keeps what the SDK would drop of each answer.
type sessionTransport struct {
	session *session
	// opener sends the requests that belong to no call.
	opener *http.Client
}

func (t sessionTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	if token := strings.TrimSpace(t.session.token); token != "" {
		r = r.Clone(r.Context())
		r.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := cmp.Or(clientIn(r.Context()), t.opener).Transport.RoundTrip(r)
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
		if redact.NamesSecret(name) {
			secrets = append(secrets, written, value)
		}
		others = append(others, name, written, value)
	}
	return append(secrets, slices.DeleteFunc(others, func(text string) bool { return !looksRandom(text) })...)
}

func looksRandom(text string) bool {
	const shortest = 16
	return len(text) >= shortest && (strings.ContainsAny(text, "0123456789") || text != strings.ToLower(text))
}
