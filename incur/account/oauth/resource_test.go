package oauth_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/account"
	"github.com/incurgo/incur-go/incur/account/oauth"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/incur/mcp"
)

// protected is an MCP server that takes the latest token of a mock.
type protected struct {
	*httptest.Server
	provider *mock
	// metadata is served at metadataPath. challenge goes with each 401, and $ in it is the server's origin.
	metadata                map[string]any
	metadataPath, challenge string
	requests                atomic.Int32
}

func newProtected(t *testing.T) *protected {
	m := newMock(t)
	m.changes["registration_endpoint"], m.changes["code_challenge_methods_supported"] = m.URL+"/register", []string{"S256"}
	app := incur.New("docs", incur.Options{})
	app.Add(incur.Command[incur.None, string]{Name: "read", DryRun: true, Run: func(*incur.Context[incur.None]) (string, error) { return "the text", nil }})
	tools := mcp.Install(app, mcp.Options{}).Handler(incur.Process{})

	s := &protected{provider: m, metadataPath: "/about", challenge: `Bearer resource_metadata="$/about", scope="read"`}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.requests.Add(1)
		var isValid bool
		m.change(func() {
			isValid = r.Header.Get("Authorization") == fmt.Sprint("Bearer access-", m.issued) && !m.isRevoked
		})
		switch {
		case r.URL.Path == s.metadataPath:
			_ = json.NewEncoder(w).Encode(s.metadata)
		case r.URL.Path != "/mcp":
			http.NotFound(w, r)
		case isValid:
			tools.ServeHTTP(w, r)
		default:
			w.Header().Set("WWW-Authenticate", strings.ReplaceAll(s.challenge, "$", s.URL))
			w.WriteHeader(http.StatusUnauthorized)
		}
	}))
	t.Cleanup(s.Close)
	s.metadata = map[string]any{"resource": s.URL + "/mcp", "authorization_servers": []string{m.URL}, "scopes_supported": []string{"all"}}
	return s
}

// mounting returns a tool whose Check calls the mounted server.
func mounting(address string) *incur.App {
	app := incur.New("tool", incur.Options{})
	oauth.Install(app, oauth.Options{Resource: address})
	account.Install(app, account.Options{Check: func(c *incur.Call) (string, error) { return incur.CallCommand[string](c, "docs read", nil) }})
	app.Add(mcp.Mount("docs", mcp.MountOptions{URL: address, TokenVariable: "TOOL_TOKEN"}))
	return app
}

// startedAnew has the same home, and a tool that has loaded nothing.
func (sh shell) startedAnew(address string) shell {
	next := shell{incurtest.New(sh.t, mounting(address)), sh.t}
	next.Env = sh.Env
	return next
}

func TestAMountedServerGetsAFreshTokenAndKeepsItsList(t *testing.T) {
	s := newProtected(t)
	address, m := s.URL+"/mcp", s.provider
	sh := newShell(t, mounting(address))
	sh.expect("docs read", "Run 'tool auth login'.", "auth login", "LOGIN_PENDING", "auth login --resume", `"user":"the text"`)

	sh.backdate("renewAt|expires")
	sh.expect("docs read --dry-run", "the text")
	m.change(func() { m.isRevoked = true })
	sh.expect("docs read", "the text")
	if form := m.form("refresh_token"); m.count("refresh_token") != 2 || form.Get("resource") != address || form.Get("client_id") != "registered" {
		t.Errorf("%d refreshes, the last with %v", m.count("refresh_token"), form)
	}

	sh.expect("auth token", "access-3")
	sh.backdate("renewAt|expires")
	sh.expect("auth token", "access-4")
	sh.backdate("renewAt|expires")
	before := s.requests.Load()
	sh.startedAnew(address).expect("docs --help", "read")
	if s.requests.Load() != before || m.count("refresh_token") != 3 {
		t.Error("help has asked the server or the provider")
	}

	m.fail("/token", "503", "503", "invalid_grant")
	sh.expect("docs read", "LOGIN_UNREACHABLE")
	m.fail("/token", "invalid_grant")
	sh.expect("docs read", "Log in again with 'tool auth login'.")
}

func TestATokenIsNotSentToAnotherMountedServer(t *testing.T) {
	a, b := newProtected(t), newProtected(t)
	sh := newShell(t, mounting(a.URL+"/mcp"))
	moved := sh.startedAnew(b.URL + "/mcp")
	sh.expect("auth login", "LOGIN_PENDING")
	moved.expect("auth login --resume", "WRONG_ADDRESS")
	sh.expect("auth login --resume", `"loggedIn":true`)
	sh.backdate("renewAt")
	sh.expect("docs read", "the text")
	moved.expect("docs read", "WRONG_ADDRESS", "auth status", `"loggedIn":false`)
	if n := b.requests.Load(); n > 0 {
		t.Errorf("the other server got %d requests", n)
	}
}

func TestAServersDescriptionIsFoundAndChecked(t *testing.T) {
	const wellKnown = "/.well-known/oauth-protected-resource"
	for name, c := range map[string]struct {
		change func(s *protected)
		want   string
	}{
		"by the challenge": {func(*protected) {}, "scope=read+offline_access"},
		"under its path":   {func(s *protected) { s.challenge, s.metadataPath = "Bearer", wellKnown+"/mcp" }, "scope=all+offline_access"},
		"at the root":      {func(s *protected) { s.challenge, s.metadataPath, s.metadata["resource"] = "", wellKnown, s.URL+"/" }, "client_id=registered"},
		"nowhere":          {func(s *protected) { s.metadataPath = "" }, "does not describe an OAuth provider"},
		"another's":        {func(s *protected) { s.metadata["resource"] = s.provider.URL + "/mcp" }, "calls itself"},
		"no registration":  {func(s *protected) { delete(s.provider.changes, "registration_endpoint") }, "registers no clients"},
		"refused":          {func(s *protected) { s.provider.fail("/register", "access_denied", "access_denied") }, "could not register"},
		"no PKCE":          {func(s *protected) { delete(s.provider.changes, "code_challenge_methods_supported") }, "PKCE"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newProtected(t)
			s.provider.fail("/device", "unauthorized_client") // so that the browser's address shows what is asked for
			c.change(s)
			newShell(t, mounting(s.URL+"/mcp")).expect("auth login", c.want)
		})
	}
}

func TestASecondServersLoginAndTheToolsOwnLeaveEachOtherAlone(t *testing.T) {
	withDocs := func(s *protected) *incur.App {
		app := newApp(oauth.Options{})
		oauth.Install(app, oauth.Options{Resource: s.URL + "/mcp", Variable: "DOCS_TOKEN", Extra: true})
		app.Add(mcp.Mount("docs", mcp.MountOptions{URL: s.URL + "/mcp", TokenVariable: "DOCS_TOKEN"}))
		return app
	}
	sh, own := newShell(t, withDocs(newProtected(t))), newMock(t)
	sh.expect("auth login DOCS_TOKEN", "LOGIN_PENDING", "auth login --resume", `"loggedIn":true`)
	sh.Env["TOOL_URL"] = own.URL
	sh.expect("auth login < pasted", `"loggedIn":true`, "docs read", "the text")
	delete(sh.Env, "TOOL_URL")
	sh.expect("auth login DOCS_TOKEN", "LOGIN_PENDING", "auth login --resume", `"ok":true`)
	sh.Env["TOOL_URL"] = own.URL
	sh.expect("auth token", "pasted")

	moved := shell{incurtest.New(t, withDocs(newProtected(t))), t}
	moved.Env = sh.Env
	moved.expect("api me", `"ok":true`, "docs read", "WRONG_ADDRESS")
}
