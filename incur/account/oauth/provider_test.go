package oauth_test

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/account"
	"github.com/incurgo/incur-go/incur/account/oauth"
	"github.com/incurgo/incur-go/incur/httpclient"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/incur/openapi"
)

// mock is a provider with rotating refresh tokens, and the service that takes its tokens. .ci/oauth has a real one.
type mock struct {
	*httptest.Server
	mu sync.Mutex
	// faults holds the next answers of a path: an OAuth error's code, a status, or "page", "empty" or "cut".
	faults map[string][]string
	// changes overrides the metadata.
	changes map[string]any
	// asked has the path of each request, or its grant type, and forms the last form under that.
	asked     []string
	forms     map[string]url.Values
	issued    int
	challenge string
	isRevoked bool
}

func newMock(t *testing.T) *mock {
	m := &mock{faults: map[string][]string{}, changes: map[string]any{}, forms: map[string]url.Values{}}
	m.Server = httptest.NewServer(m)
	t.Cleanup(m.Close)
	return m
}

func (m *mock) change(edit func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	edit()
}

func (m *mock) fail(path string, faults ...string) { m.change(func() { m.faults[path] = faults }) }

func (m *mock) count(what string) (n int) {
	m.change(func() { n = len(slices.DeleteFunc(slices.Clone(m.asked), func(s string) bool { return s != what })) })
	return n
}

func (m *mock) form(what string) (form url.Values) {
	m.change(func() { form = m.forms[what] })
	return form
}

func (m *mock) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	m.mu.Lock()
	defer m.mu.Unlock()
	_ = r.ParseForm()
	what := cmp.Or(r.Form.Get("grant_type"), r.URL.Path)
	m.asked, m.forms[what] = append(m.asked, what), r.Form
	w.Header().Set("Content-Type", "application/json")
	if faults := m.faults[r.URL.Path]; len(faults) > 0 {
		m.faults[r.URL.Path] = faults[1:]
		misbehave(w, faults[0])
		return
	}
	var answer any
	switch r.URL.Path {
	case "/.well-known/openid-configuration":
		metadata := map[string]any{
			"issuer": m.URL, "authorization_endpoint": m.URL + "/authorize", "token_endpoint": m.URL + "/token", "scopes_supported": []string{"offline_access", "admin"},
			"device_authorization_endpoint": m.URL + "/device", "revocation_endpoint": m.URL + "/revoke",
		}
		for key, value := range m.changes {
			metadata[key] = value
		}
		answer = metadata
	case "/device":
		answer = map[string]any{"device_code": "device-secret", "user_code": "ABCD", "verification_uri": m.URL + "/enter", "verification_uri_complete": m.URL + "/enter?c=ABCD", "interval": 1, "expires_in": 600}
	case "/authorize":
		m.challenge = r.Form.Get("code_challenge")
		http.Redirect(w, r, r.Form.Get("redirect_uri")+"?code=one-time-code&state="+r.Form.Get("state"), http.StatusFound)
	case "/token":
		if !m.grants(r) {
			misbehave(w, "invalid_grant")
			return
		}
		m.issued, m.isRevoked = m.issued+1, false
		answer = map[string]any{"access_token": fmt.Sprint("access-", m.issued), "refresh_token": fmt.Sprint("refresh-", m.issued), "expires_in": 3600}
	case "/register":
		answer = map[string]any{"client_id": "registered"}
	case "/revoke":
		m.isRevoked = true
	case "/me":
		token := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
		if token != "pasted" && (token != fmt.Sprint("access-", m.issued) || m.isRevoked) {
			w.WriteHeader(http.StatusUnauthorized)
		}
		body, _ := io.ReadAll(r.Body)
		answer = "user of " + strings.TrimPrefix(token, "access-") + string(body)
	default:
		w.WriteHeader(http.StatusNotFound)
	}
	_ = json.NewEncoder(w).Encode(answer)
}

func (m *mock) grants(r *http.Request) bool {
	switch r.Form.Get("grant_type") {
	case "refresh_token":
		return r.Form.Get("refresh_token") == fmt.Sprint("refresh-", m.issued)
	case "authorization_code":
		sum := sha256.Sum256([]byte(r.Form.Get("code_verifier")))
		return r.Form.Get("code") == "one-time-code" && base64.RawURLEncoding.EncodeToString(sum[:]) == m.challenge
	case "client_credentials":
		id, secret, _ := r.BasicAuth()
		return id == "robot" && secret == "robot-secret"
	}
	return r.Form.Get("device_code") == "device-secret"
}

func misbehave(w http.ResponseWriter, fault string) {
	var status int
	switch _, err := fmt.Sscan(fault, &status); {
	case err == nil:
		w.WriteHeader(status)
		fmt.Fprint(w, `{"error":"busy"}`)
	case strings.HasPrefix(fault, "http"):
		w.Header().Set("Location", fault)
		w.WriteHeader(http.StatusTemporaryRedirect)
	case fault == "page":
		w.Header().Set("Content-Type", "text/html")
		fmt.Fprint(w, "<html>Sign in to the network</html>")
	case fault == "cut":
		w.Header().Set("Content-Length", "100")
		fmt.Fprint(w, `{"access_token":"acc`)
	case fault != "empty":
		w.WriteHeader(http.StatusBadRequest)
		fmt.Fprintf(w, `{"error":%q}`, fault)
	}
}

type flags struct {
	URL   string       `local:"" env:"TOOL_URL"`
	Token incur.Secret `env:"TOOL_TOKEN"`
}

var globals incur.Globals[flags]

var document = []byte(`{"openapi":"3.0.0","info":{"title":"t","version":"1"},"security":[{"b":[]}],"components":{"securitySchemes":{"b":{"type":"http","scheme":"bearer"}}},
	"paths":{"/me":{"get":{"operationId":"me","responses":{"200":{"description":"","content":{"application/json":{"schema":{"type":"string"}}}}}}}}}`)

func newApp(opts oauth.Options) *incur.App {
	app := incur.New("tool", incur.Options{})
	httpclient.Install(app, httpclient.Options{})
	if opts.ClientID = "cli"; opts.Endpoints.Token == "" {
		opts.Configure = issuerOfProfile
	}
	oauth.Install(app, opts)
	account.Install(app, account.Options{Check: func(c *incur.Call) (string, error) { return incur.CallCommand[string](c, "api me", nil) }})
	app.Add(globals, openapi.Mount("api", openapi.Options{
		Document: document, BaseURLFor: func(c *incur.Call) string { return globals.Get(c).URL },
		Credentials: map[string]func(*incur.Call) (incur.Secret, error){"TOKEN": oauth.Token},
	}), incur.Command[incur.None, string]{Name: "post", Run: func(c *incur.Context[incur.None]) (string, error) {
		client, err := oauth.Client(c.Call)
		if err != nil {
			return "", err
		}
		response, err := client.Post(globals.Get(c.Call).URL+"/me", "text/plain", strings.NewReader(" with a body"))
		if err != nil {
			return "", err
		}
		defer response.Body.Close()
		text, err := io.ReadAll(response.Body)
		return response.Status + " " + string(text), err
	}})
	return app
}

type shell struct {
	*incurtest.Shell
	t *testing.T
}

func newShell(t *testing.T, app *incur.App) shell {
	t.Parallel()
	sh := shell{incurtest.New(t, app), t}
	sh.Env["INCUR_ENV"] = "server"
	return sh
}

// loggedIn returns a shell that has the mock's first token.
func loggedIn(t *testing.T) (shell, *mock) {
	sh, m := newShell(t, newApp(oauth.Options{})), newMock(t)
	sh.expect("auth login --url "+m.URL, "LOGIN_PENDING", "auth login --resume", `"user":"user of 1"`)
	return sh, m
}

// expect runs pairs of a line and a part of its stdout or stderr. "A < B" has B on stdin.
func (sh shell) expect(pairs ...string) {
	sh.t.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		line, stdin, _ := strings.Cut(pair[0], " < ")
		sh.Stdin = stdin
		if got := sh.Agent(strings.Fields(line)...); !strings.Contains(got.Stdout+got.Stderr, pair[1]) {
			sh.t.Errorf("%s\n got: %s%s\nwant: %s", pair[0], got.Stdout, got.Stderr, pair[1])
		}
	}
}

func (sh shell) credentialsFile() (found string) {
	_ = filepath.WalkDir(sh.Env["HOME"], func(path string, _ os.DirEntry, _ error) error {
		if filepath.Base(path) == "credentials.json" {
			found = path
		}
		return nil
	})
	return found
}

func (sh shell) credentials() string {
	text, _ := os.ReadFile(sh.credentialsFile())
	return string(text)
}

// backdate moves the stored times of those keys into the past.
func (sh shell) backdate(keys string) {
	text := regexp.MustCompile(`("(?:`+keys+`)": ?")2`).ReplaceAllString(sh.credentials(), "${1}1")
	if err := os.WriteFile(sh.credentialsFile(), []byte(text), 0o600); err != nil {
		sh.t.Fatal(err)
	}
}

// begin starts a login as an agent, and returns the address for the person.
func (sh shell) begin(flags ...string) string {
	var envelope struct {
		Error struct{ Details struct{ URL string } }
	}
	stdout := sh.Agent(append([]string{"auth", "login"}, flags...)...).Stdout
	if json.Unmarshal([]byte(stdout), &envelope) != nil || envelope.Error.Details.URL == "" {
		sh.t.Fatal(stdout)
	}
	return envelope.Error.Details.URL
}
