package oauth_test

import (
	"context"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/account/oauth"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

const deviceGrant = "urn:ietf:params:oauth:grant-type:device_code"

func TestAnAgentLogsInWithTwoCalls(t *testing.T) {
	sh, m := newShell(t, newApp(oauth.Options{})), newMock(t)
	other := newMock(t).URL
	first := sh.Agent("auth", "login", "--url", m.URL, "--profile", "work", "--debug")
	e2e.Contains(t, first.Stdout, `"code":"LOGIN_PENDING"`, `"code":"ABCD"`, `"url":"`+m.URL+`/enter?c=ABCD"`, `"auth","login","--resume"]`, `"--profile=work"`)
	if m.count(deviceGrant) != 0 || m.form("/device").Get("scope") != "offline_access" {
		t.Error(m.asked, m.form("/device"))
	}
	m.fail("/token", "authorization_pending", "503")
	sh.expect("profile list --fields name", `[{"name":"default"}]`, "auth login --resume", "no login is pending", "auth login --resume --profile work --wait 0", "not approved within 0s")
	sh.expect("auth login --resume --profile work --url "+other, "the pending login was not sent")
	last := sh.Agent("auth", "login", "--resume", "--profile", "work", "--debug")
	e2e.Contains(t, last.Stdout, `"user":"user of 1"`, `"renews":true`, `"expires":"`)
	e2e.Lacks(t, first.Stdout+first.Stderr+last.Stdout+last.Stderr, "device-secret", "access-1", "refresh-1")
	e2e.Lacks(t, sh.credentials(), "device-secret")
	sh.expect(
		"auth login --resume --profile work", `"loggedIn":true`, "api me --profile work", "user of 1", "auth token --profile work", "access-1\n",
		"api me --profile work --url "+other, "WRONG_ADDRESS", "api me --url "+m.URL, "Run 'tool auth login'", "auth token", "LOGIN_REQUIRED",
	)
}

func TestSlowDownOutlastsTheProcess(t *testing.T) {
	sh, m := loggedIn(t)
	m.fail("/token", "slow_down")
	sh.expect("auth login", "LOGIN_PENDING", "auth login --resume --wait 0", "LOGIN_PENDING", "auth login --resume --wait 1500ms", "LOGIN_PENDING")
	if e2e.Contains(t, sh.credentials(), `"interval": 6`); m.count(deviceGrant) != 2 {
		t.Error(m.asked)
	}
}

func TestALoginThatEndsLosesNothing(t *testing.T) {
	sh, m := loggedIn(t)
	for fault, want := range map[string]string{"access_denied": "the login was denied", "expired_token": "has expired", "invalid_client": "invalid_client"} {
		m.fail("/token", fault)
		sh.expect("auth login", "LOGIN_PENDING", "auth login --resume", `"LOGIN_FAILED"`, "auth login --resume", want, "api me", "user of 1")
	}
	for _, fault := range []string{"page", "empty", "cut", "500"} {
		m.fail("/device", fault)
		sh.expect("auth login", oauth.CodeUnreachable)
	}
	sh.expect("auth login", "LOGIN_PENDING", "auth status", `"pending":true`, "auth status", `"command":"tool auth login --resume"`)
	sh.backdate("expires")
	e2e.Lacks(t, sh.Agent("auth", "status").Stdout, "pending", "--resume")
	sh.expect("auth login --resume", "has expired before it was approved", "api me", "user of 2")
	m.fail("/me", "403")
	sh.expect("auth login", "LOGIN_PENDING", "auth login --resume", "the login was not stored", "auth login --resume", "the login was not stored", "auth token", "access-2")
}

func TestOnlyAProviderThatCanBeTrustedIsUsed(t *testing.T) {
	sh, m := loggedIn(t)
	notLoopback := strings.Replace(m.URL, "127.0.0.1", "0.0.0.0", 1) // Were it tried, it would still reach only the mock.
	sh.expect("auth login --url "+notLoopback, "is neither HTTPS nor on loopback", "auth login --url "+m.URL+"/none", "does not describe an OAuth provider")
	for _, c := range []struct {
		key         string
		value       any
		flag, wants string
	}{
		{"issuer", "https://other.test", "", "calls itself"},
		{"token_endpoint", notLoopback + "/token", "", "is neither HTTPS"},
		{"authorization_endpoint", "file:///page", "--web", "is neither HTTPS"},
		{"code_challenge_methods_supported", []string{"plain"}, "--web", "offers no login in a browser"},
		{"device_authorization_endpoint", "", "--device", "offers no login with a code"},
	} {
		m.change(func() { m.changes = map[string]any{c.key: c.value} })
		sh.expect("auth login "+c.flag, c.wants)
	}
	sh.expect("api me", "user of 1", "auth login --web --device", "VALIDATION_ERROR", "auth login --web --with-token", "cannot be used with", "auth login --callback x", "needs --resume")
}

// visit plays a browser, which tries again until the tool listens.
func visit(t *testing.T, address string) int {
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if response, err := http.Get(address); err == nil {
			_ = response.Body.Close()
			return response.StatusCode
		}
	}
	t.Fatal("nothing listens for", address)
	return 0
}

func TestTheBrowserComesBackToLoopback(t *testing.T) {
	m := newMock(t)
	byHand := oauth.Options{Endpoints: oauth.Endpoints{Authorization: m.URL + "/authorize", Token: m.URL + "/token"}, Params: map[string]string{"resource": "urn:api"}}
	sh := newShell(t, newApp(byHand))
	resume := func() <-chan incurtest.Result {
		done := make(chan incurtest.Result, 1)
		go func() { done <- sh.Agent("auth", "login", "--resume", "--debug") }()
		return done
	}
	page, _ := url.Parse(sh.begin("--url", m.URL))
	back := page.Query().Get("redirect_uri")
	sh.expect("auth login --resume --wait 0", "LOGIN_PENDING")
	done := resume()
	if !strings.HasPrefix(back, "http://127.0.0.1:") || visit(t, back+"?code=forged&state=wrong") != http.StatusBadRequest || visit(t, page.String()) != http.StatusOK {
		t.Error(page)
	}
	result := <-done
	e2e.Contains(t, result.Stdout+result.Stderr, `"user":"user of 1"`, "its state is not that of this login")
	e2e.Lacks(t, result.Stderr, "one-time-code", m.form("authorization_code").Get("code_verifier"))
	if page.Query().Get("resource") != "urn:api" || m.form("authorization_code").Get("resource") != "urn:api" || m.count("authorization_code") != 1 {
		t.Error(page, m.asked)
	}

	page, _ = url.Parse(sh.begin())
	done = resume()
	visit(t, page.Query().Get("redirect_uri")+"?error=access_denied&state="+page.Query().Get("state"))
	e2e.Contains(t, (<-done).Stdout, "the login was denied")
	sh.expect("api me", "user of 1", "auth logout", "was not revoked")
}

func TestTheBrowsersLastAddressCanBePasted(t *testing.T) {
	sh, m := loggedIn(t)
	browser := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := browser.Get(sh.begin("--web"))
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	resume := "auth login --resume --callback " + response.Header.Get("Location")
	sh.expect(resume+"x", "its state is not", resume+"&iss=https://other.test", "from another issuer", resume+"&iss="+m.URL, `"user":"user of 2"`)
}

func TestAPersonOnAServerGetsACode(t *testing.T) {
	sh, m := newShell(t, newApp(oauth.Options{})), newMock(t)
	result := sh.Person("auth", "login", "--url", m.URL, "--quiet")
	e2e.Contains(t, result.Stdout+result.Stderr, "open "+m.URL+"/enter?c=ABCD", "Your code is ABCD", "Logged in as user of 1")
	e2e.Contains(t, sh.Person("auth", "login", "--help").Stdout, "--web", "--device", "--resume", "--with-token")
}

func TestClientCredentials(t *testing.T) {
	sh, m := loggedIn(t)
	sh.Env["TOOL_CLIENT_ID"], sh.Env["TOOL_CLIENT_SECRET"] = "robot", "wrong-secret"
	sh.expect("api me", "Check TOOL_CLIENT_ID and TOOL_CLIENT_SECRET", "auth login", "LOGIN_FAILED")
	sh.Env["TOOL_CLIENT_SECRET"] = "robot-secret"
	sh.expect("api me --dry-run", `"ok":true`, "api me", "user of 2", "api me", "user of 2", "auth status", `"client":"TOOL_CLIENT_SECRET"`)
	m.fail("/me", "401")
	sh.expect("api me", "user of 3", "auth login", `"user":"user of 3"`)
	delete(sh.Env, "TOOL_CLIENT_SECRET")
	sh.backdate("expires")
	sh.expect("api me", "user of 4")
	if m.count("refresh_token") != 0 || m.form("client_credentials").Has("scope") {
		t.Error(m.asked, m.form("client_credentials"))
	}
}

func TestAVariableOrAPastedTokenWins(t *testing.T) {
	sh, m := loggedIn(t)
	sh.Env["TOOL_TOKEN"] = "stale"
	sh.expect("api me", "hides the stored login", "auth token", "stale\n")
	delete(sh.Env, "TOOL_TOKEN")
	sh.Env["TOOL_CLIENT_SECRET"] = "robot-secret"
	sh.expect("auth login --with-token < pasted", `"user":"user of pasted"`, "api me", "user of pasted", "auth logout", `"ok":true`)
	if m.count("refresh_token")+m.count("client_credentials")+m.count("/revoke") != 0 {
		t.Error(m.asked)
	}
}

func TestAnExtraLoginWithNoGlobalSecret(t *testing.T) {
	second, app := newMock(t), newApp(oauth.Options{})
	oauth.Install(app, oauth.Options{ClientID: "cli", Issuer: second.URL + "/", Variable: "DOCS_TOKEN", Extra: true})
	var loads []string
	app.Add(incur.Lazy{Name: "docs", Load: func(_ context.Context, env incur.Env) ([]incur.Definition, error) {
		loads = append(loads, env.Get("DOCS_TOKEN"))
		return nil, context.Canceled // so that the next call loads it again
	}})
	sh, m := newShell(t, app), newMock(t)
	sh.expect(
		"auth token DOCS_TOKEN", "'tool auth login DOCS_TOKEN'", "auth login DOCS_TOKEN --url "+m.URL, second.URL+"/enter", "auth login --resume", `"ok":true`,
		"auth login", m.URL+"/enter", "auth login --resume", "user of 1", "auth token DOCS_TOKEN", "access-1",
	)
	sh.backdate("expires")
	sh.Agent("docs", "get")
	sh.Agent("docs", "get", "--url", second.URL)
	if len(loads) < 2 || loads[0] != "access-2" || loads[len(loads)-1] != "" {
		t.Errorf("the Lazy got %q", loads)
	}
	sh.Env["DOCS_TOKEN"] = "own"
	sh.expect("auth token DOCS_TOKEN", "own\n", "auth logout", `"ok":true`)
	if m.count("/revoke") == 0 || second.count("/revoke") == 0 {
		t.Error(m.asked, second.asked)
	}
}

func TestAnAppWithALoginHasNoFault(t *testing.T) {
	if err := newApp(oauth.Options{}).Check(); err != nil {
		t.Error(err)
	}
}

func TestAPipedTokenIsStoredUnlessAFlowIsNamed(t *testing.T) {
	sh, m := newShell(t, newApp(oauth.Options{})), newMock(t)
	sh.expect(
		"auth login --url "+m.URL+" < \n", "LOGIN_PENDING",
		"auth login --device --url "+m.URL+" < pasted", "LOGIN_PENDING",
		"auth login --url "+m.URL+" < pasted\n", `"loggedIn":true`,
		"auth token", "pasted",
	)
}

func TestAnAgentsOpenStdinDoesNotHoldUpItsLogin(t *testing.T) {
	t.Parallel()
	stdin, neverWritten := io.Pipe()
	defer neverWritten.Close()
	var stdout strings.Builder
	newApp(oauth.Options{}).Run(t.Context(), incur.Process{
		Args: []string{"auth", "login", "--url", newMock(t).URL}, Stdin: stdin, Stdout: &stdout,
		Env: []string{"INCUR_ENV=server", "HOME=" + t.TempDir(), "APPDATA=" + t.TempDir()},
	})
	if !strings.Contains(stdout.String(), "LOGIN_PENDING") {
		t.Error(stdout.String())
	}
}

func TestWithoutAClientIDALoginAsksForAToken(t *testing.T) {
	app := incur.New("tool", incur.Options{})
	oauth.Install(app, oauth.Options{Configure: func(*incur.Call, *oauth.Options) error { return nil }})
	newShell(t, app).expect("auth login", "no TOOL_TOKEN was given", "auth login --web", "needs a client ID")
}

func TestASettingOfALazyCommandDoesNotStopTheLoginOfANewProfile(t *testing.T) {
	app, m := newApp(oauth.Options{}), newMock(t)
	type args struct{ State string }
	app.Add(incur.Lazy{Name: "late", Load: func(_ context.Context, env incur.Env) ([]incur.Definition, error) {
		_, err := globals.Read(env)
		return []incur.Definition{incur.Command[args, string]{Name: "list", Run: func(*incur.Context[args]) (string, error) { return "", nil }}}, err
	}})
	sh := newShell(t, app)
	sh.WriteFile("tool.yaml", "commands: {late: {commands: {list: {options: {state: open}}}}}")
	sh.expect("auth login --config tool.yaml --profile new --url "+m.URL, "LOGIN_PENDING")
}

func TestScopesAreAddedOnceAndOfflineAccessOnlyWhereItIsOffered(t *testing.T) {
	sh, m := newShell(t, newApp(oauth.Options{Scopes: []string{"read", "offline_access"}})), newMock(t)
	sh.expect("auth login --web --scope read --scope write --url "+m.URL, "scope=read+offline_access+write&")
	m.change(func() { m.changes["scopes_supported"] = []string{"read"} })
	sh.expect("auth login --web --url "+m.URL, "scope=read&", "auth login --resume --scope write", "--scope cannot be used")
}
