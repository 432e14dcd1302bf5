package httpapi

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/mcp"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

type userKey struct{}

func TestOAuthAndOffered(t *testing.T) {
	f := newFixture()
	f.Add(reading("denied", func(*incur.Context[incur.None]) (bool, error) {
		return false, &incur.Error{Code: incur.CodeUnauthorized}
	}))
	f.Add(reading("me", func(c *incur.Context[incur.None]) (any, error) { return c.Context().Value(userKey{}), nil }))
	observed := make(chan string, 32)
	f.Observe(func(o incur.Outcome) {
		if o.Err != nil {
			observed <- fmt.Sprintln(o.Call.Command, o.Err.Code, strings.HasPrefix(o.Call.RemoteAddr, "127.0.0.1:"))
		}
	})
	url := start(t, f.App, Options{
		MCP: mcp.Install(f.App, mcp.Options{}).Handler,
		OAuth: &OAuth{
			Resource: "https://api.test/mcp", AuthorizationServers: []string{"https://login.test"}, Scopes: []string{"read"},
			Verify: func(ctx context.Context, token string) (context.Context, error) {
				if token != "root" && token != "guest" && token != "" {
					return nil, errors.New("the signature is wrong")
				}
				return context.WithValue(ctx, userKey{}, token), nil
			},
		},
		Offered: func(r *http.Request, command incur.CommandInfo) bool {
			return command.Effect == incur.ReadOnly || r.Context().Value(userKey{}) == "root"
		},
	})
	const root, guest = "Authorization: Bearer root", "Authorization: Bearer guest"
	const where = `resource_metadata="https://api.test/.well-known/oauth-protected-resource/mcp", scope="read"`
	for _, path := range []string{"", "/mcp"} {
		fetch(t, url, "GET /.well-known/oauth-protected-resource"+path, "").expect(t, 200, `{"resource":"https://api.test/mcp","authorization_servers":["https://login.test"]`)
	}
	for _, c := range []struct{ line, header, challenge, observed string }{
		{"GET /me", "X-None: 1", "Bearer " + where, "me UNAUTHORIZED true\n"},
		{"POST /mcp", "Authorization: Bearer forged", `Bearer error="invalid_token", ` + where, " UNAUTHORIZED true\n"},
		{"GET /me", "Authorization: Bearer ", `Bearer error="invalid_token", ` + where, "me UNAUTHORIZED true\n"},
		{"GET /denied", root, "Bearer " + where, "denied UNAUTHORIZED true\n"},
	} {
		got := fetch(t, url, c.line, "", c.header)
		got.expect(t, 401, failed("UNAUTHORIZED"))
		got.expectHeader(t, "WWW-Authenticate", c.challenge)
		if seen := await(t, observed); seen != c.observed {
			t.Errorf("%s: the observer saw %q", c.line, seen)
		}
	}
	fetch(t, url, "GET /me", "", guest).expect(t, 200, `"data":"guest"`)
	fetch(t, url, "POST /db/migrate", "", root).expect(t, 200, "did")
	fetch(t, url, "POST /db/migrate", "", guest).expect(t, 404, failed("COMMAND_NOT_FOUND"))
	for line, body := range map[string]string{"GET /openapi.json": "", "POST /mcp": `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`} {
		const accept = "Accept: application/json, text/event-stream"
		fetch(t, url, line, body, root, accept).expect(t, 200, "migrate")
		e2e.Lacks(t, fetch(t, url, line, body, guest, accept).body, "migrate")
	}
}

func TestAMissingScopeIsChallenged(t *testing.T) {
	needs := func(scope string) error {
		return &incur.Error{Code: incur.CodeForbidden, Details: map[string]any{"scope": scope}}
	}
	f := newFixture()
	for name, scope := range map[string]string{"audit": "read audit", "vague": "", "quoted": `a"b`} {
		f.Add(reading(name, func(*incur.Context[incur.None]) (bool, error) { return false, needs(scope) }))
	}
	opts := Options{MCP: mcp.Install(f.App, mcp.Options{}).Handler}
	withoutOAuth := start(t, f.App, opts)
	opts.OAuth = &OAuth{
		Resource: "https://api.test", AuthorizationServers: []string{"https://login.test"}, Scopes: []string{"read"},
		Verify: func(ctx context.Context, token string) (context.Context, error) {
			if token == "narrow" {
				return nil, needs("wide")
			}
			return ctx, nil
		},
	}
	url := start(t, f.App, opts)
	const asks = `Bearer error="insufficient_scope", resource_metadata="https://api.test/.well-known/oauth-protected-resource", scope=`
	const accept, good = "Accept: application/json, text/event-stream", "Authorization: Bearer good"
	call := func(tool string) string {
		return `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"` + tool + `"}}`
	}
	for _, c := range []struct {
		url, line, body, header string
		status                  int
		challenge               string
	}{
		{url, "POST /mcp", call("audit"), "Authorization: Bearer narrow", 403, asks + `"wide"`},
		{url, "GET /audit", "", good, 403, asks + `"read audit"`},
		{url, "GET /vague", "", good, 403, asks + `"read"`},
		{url, "GET /quoted", "", good, 403, asks + `"read"`},
		{url, "POST /mcp", call("audit"), good, 403, asks + `"read audit"`},
		{url, "POST /mcp", call("vague"), good, 200, ""},
		{url, "GET /audit", "", "Origin: https://other.test", 403, ""},
		{withoutOAuth, "GET /audit", "", good, 403, ""},
		{withoutOAuth, "POST /mcp", call("audit"), good, 200, ""},
	} {
		got := fetch(t, c.url, c.line, c.body, c.header, accept)
		got.expect(t, c.status, "FORBIDDEN")
		got.expectHeader(t, "WWW-Authenticate", c.challenge)
	}
}

func TestFaultyOAuth(t *testing.T) {
	if _, err := newGuard(Options{OAuth: &OAuth{Resource: "api.test"}}); err == nil {
		t.Error("it was accepted")
	}
}
