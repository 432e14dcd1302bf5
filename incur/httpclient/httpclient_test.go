package httpclient_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/account"
	"github.com/incurgo/incur-go/incur/httpclient"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

func bareApp(defs ...incur.Definition) *incur.App {
	app := incur.New("acme", incur.Options{Config: &incur.Config{Paths: []string{".acme.yaml", "~/own/config.yaml"}}})
	app.Add(incur.Command[pingArgs, string]{Name: "ping", Effect: incur.ReadOnly, Run: ping})
	app.Add(defs...)
	return app
}

func newApp(defs ...incur.Definition) *incur.App {
	app := bareApp(defs...)
	httpclient.Install(app, httpclient.Options{Timeout: time.Minute})
	account.Install(app, account.Options{})
	return app
}

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func echoTenant(w http.ResponseWriter, r *http.Request) {
	fmt.Fprintf(w, "tenant=%s;", strings.Join(r.Header.Values("X-Tenant"), "+"))
}

func wantData(t *testing.T, r incurtest.Result, want string) {
	t.Helper()
	if r.ExitCode != 0 || !strings.Contains(r.Data, want) {
		t.Errorf("want %s in the data of %s%s", want, r.Stdout, r.Stderr)
	}
}

func wantFailure(t *testing.T, r incurtest.Result, code string, parts ...string) {
	t.Helper()
	if r.Err == nil || r.Err.Code != code {
		t.Errorf("want %s, got %s", code, r.Stdout)
	}
	e2e.Contains(t, r.Stdout, parts...)
}

func TestHeadersComeFromFlagsVariablesAndProfiles(t *testing.T) {
	sh, address := incurtest.New(t, newApp()), serve(t, echoTenant)
	wantData(t, sh.Agent("-H", "x-tenant:a,b", "ping", address, "--header", "X-Tenant: c"), "tenant=a,b+c;")
	wantData(t, sh.Agent("config", "set", "header", "X-Tenant: stored", "--profile", "p"), "stored")
	wantData(t, sh.Agent("ping", address, "--profile", "p"), "tenant=stored;")
	wantData(t, sh.Agent("config", "list", "--profile", "p"), `[{"key":"header","value":["X-Tenant: [redacted]"],"source":"profile"}]`)
	sh.Env["ACME_HEADER"] = "Authorization: Bearer from-a-variable"
	wantData(t, sh.Agent("config", "get", "header"), `"value":["Authorization: [redacted]"],"source":"env"`)
	delete(sh.Env, "ACME_HEADER")
	wantData(t, sh.Agent("config", "get", "request-timeout"), `"value":"1m0s"`)
	wantData(t, sh.Agent("ping", address), "tenant=;")
	sh.Env["ACME_HEADER"] = `["X-Tenant: one", "X-Tenant: two"]`
	wantData(t, sh.Agent("ping", address, "--profile", "p"), "tenant=one+two;")
}

func TestAHeaderReplacesOrRemovesTheToolsOwn(t *testing.T) {
	address := serve(t, func(w http.ResponseWriter, r *http.Request) { fmt.Fprintf(w, "%s|%s|", r.Host, r.UserAgent()) })
	wantData(t, incurtest.New(t, newApp()).Agent("ping", address, "-H", "Host: inner.test", "-H", "User-Agent:"), "inner.test||")
}

func TestBadFlagsAreRefusedBeforeAnyRequest(t *testing.T) {
	sh, address := incurtest.New(t, newApp()), serve(t, func(http.ResponseWriter, *http.Request) { t.Error("a request was sent") })
	for flag, want := range map[string]string{
		"--header=Bearer hunter2":        "a name, a colon and a value",
		"--header=A b: hunter2":          "a name, a colon and a value",
		"--header=A: hunter2\r\nB: c":    "line break",
		"--header=Content-Length: 1":     "follows from the body",
		"--request-timeout=-1s":          "negative",
		"--request-timeout=soon":         "--request-timeout",
		"--ca-file=missing.pem":          "missing.pem",
		"--client-key=-----BEGINhunter2": "--client-key",
	} {
		r := sh.Agent("ping", address, flag)
		wantFailure(t, r, incur.CodeValidation, want)
		e2e.Lacks(t, r.Stdout, "hunter2")
	}
}

func TestHeadersStayAtTheirOriginThroughRedirects(t *testing.T) {
	redirect := func(w http.ResponseWriter, r *http.Request) {
		if to := r.URL.Query().Get("to"); to != "" {
			http.Redirect(w, r, to, http.StatusFound)
		} else {
			echoTenant(w, r)
		}
	}
	sh, home, other := incurtest.New(t, newApp()), serve(t, redirect), serve(t, redirect)
	for to, want := range map[string]string{"/next": "tenant=a;", other: "tenant=;", other + "?to=/next": "tenant=;", other + "?to=" + home: "tenant=;"} {
		wantData(t, sh.Agent("ping", home+"?to="+to, "-H", "X-Tenant: a"), want)
	}
}

func TestAProjectsFileCannotSetTheFlags(t *testing.T) {
	sh, address := incurtest.New(t, newApp()), serve(t, echoTenant)
	for _, text := range []string{"options: {ca-file: ca.pem}", "options: {http-debug: true}", "commands: {ping: {options: {header: ['X-Tenant: a']}}}"} {
		sh.WriteFile(".acme.yaml", text)
		wantFailure(t, sh.Agent("ping", address), incur.CodeConfig, "cannot be set by a file in the working directory")
	}
	wantData(t, sh.Agent("ping", address, "--config", ".acme.yaml"), "tenant=a;")
	sh.WriteFile(".acme.yaml", "{}")
	wantFailure(t, sh.Agent("config", "set", "debug", "true"), incur.CodeValidation, "--profile")
}

func TestAServersCallerCannotSetTheFlags(t *testing.T) {
	address := serve(t, echoTenant)
	var served incur.Process
	app := newApp(incur.Command[incur.None, incur.None]{Name: "start", Run: func(c *incur.Context[incur.None]) (incur.None, error) {
		served = c.Process()
		return incur.None{}, nil
	}})
	incurtest.New(t, app).Agent("start", "-H", "X-Tenant: operator")
	call := func(extra string) (string, error) {
		envelope, err := app.Invoke(t.Context(), incur.Request{Path: []string{"ping"}, Process: served, Input: fmt.Appendf(nil, `{"url":%q%s}`, address, extra)})
		return string(envelope.Data), err
	}
	if data, err := call(""); data != `"tenant=operator;"` {
		t.Errorf("got %s, %v", data, err)
	}
	for _, extra := range []string{`,"header":["X-Tenant: caller"]`, `,"debug":true`, `,"httpDebug":true`, `,"caFile":"x"`} {
		if _, err := call(extra); err == nil || incur.AsError(err).Code != incur.CodeValidation {
			t.Errorf("%s gave %v", extra, err)
		}
	}
}

func TestTheFlagsYieldToTheAuthors(t *testing.T) {
	type args struct {
		URL    string `arg:""`
		Debug  string `env:"ACME_DEBUG"`
		Header string
		Host   string `short:"H"`
	}
	app := newApp(incur.Command[args, string]{Name: "own", Run: func(c *incur.Context[args]) (string, error) {
		text, err := ping(&incur.Context[pingArgs]{Call: c.Call, Args: pingArgs{c.Args.URL}})
		c.Suggest("Again", "own", c.Args.URL)
		return fmt.Sprint(c.Args.Debug, "|", c.Args.Header, "|", c.Args.Host, "|", text), err
	}})
	if err := app.Check(); err != nil {
		t.Error(err)
	}
	sh, address := incurtest.New(t, app), serve(t, echoTenant)
	sh.Env["ACME_DEBUG"] = "verbose"
	r := sh.Agent("own", address, "--header", "h", "-H", "host")
	wantData(t, r, "verbose|h|host|tenant=;")
	e2e.Lacks(t, r.Stderr, "GET")
	wantFailure(t, sh.Agent("--header", "X-Tenant: a", "own", address), incur.CodeValidation)
	wantFailure(t, sh.Agent("-H", "X-Tenant: a", "own", address), incur.CodeValidation)
	e2e.Contains(t, sh.Agent("own", "--help").Stdout, "--http-debug", "ACME_HTTP_DEBUG", "--http-header")

	r = sh.Agent("own", address, "--http-header", "X-Tenant: a", "--http-debug")
	e2e.Contains(t, r.Stderr, "GET")
	wantData(t, sh.Agent(r.Suggestions[0].Argv[1:]...), "verbose|||tenant=a;")

	wantData(t, sh.Agent("config", "set", "own.header", "theirs"), "theirs")
	wantData(t, sh.Agent("config", "set", "own.http-header", "X-Tenant: ours"), "ours")
	wantData(t, sh.Agent("own", address), "verbose|theirs||tenant=ours;")
}

func TestAPassthroughArgumentKeepsTheWords(t *testing.T) {
	type args struct {
		Words []string `arg:"" passthrough:""`
	}
	app := newApp(incur.Command[args, []string]{Name: "run", Run: func(c *incur.Context[args]) ([]string, error) { return c.Args.Words, nil }})
	wantData(t, incurtest.New(t, app).Agent("run", "--debug", "-H", "x"), `["--debug","-H","x"]`)
}

func TestASuggestionNeverRepeatsASecretHeader(t *testing.T) {
	app := newApp(incur.Command[incur.None, incur.None]{Name: "wipe", Effect: incur.Destructive, Run: func(*incur.Context[incur.None]) (incur.None, error) { return incur.None{}, nil }})
	r := incurtest.New(t, app).Agent("wipe", "-H", "Authorization: Bearer hunter2hunter2")
	wantFailure(t, r, incur.CodeConfirmationRequired)
	e2e.Lacks(t, r.Stdout, "hunter2")
}

func TestALoginStoresItsFlagsButNotDebug(t *testing.T) {
	type globals struct {
		Token incur.Secret `env:"ACME_TOKEN"`
	}
	address := serve(t, echoTenant)
	app := bareApp(incur.Globals[globals]{})
	httpclient.Install(app, httpclient.Options{})
	account.Install(app, account.Options{Check: func(c *incur.Call) (string, error) { return incur.CallCommand[string](c, "ping", pingArgs{address}) }})
	sh := incurtest.New(t, app)
	sh.Stdin, sh.Env["INCUR_ENV"] = "hunter2hunter2", "server"
	r := sh.Agent("auth", "login", "--profile", "new", "--debug", "-H", "X-Tenant: a")
	wantData(t, r, "tenant=a;")
	e2e.Contains(t, r.Stderr, "> GET")
	r = sh.Agent("ping", address, "--profile", "new")
	wantData(t, r, "tenant=a;")
	e2e.Lacks(t, r.Stderr, "GET")
	wantData(t, sh.Agent("ping", address, "--profile", "new", "--debug", "--request-timeout", "1h"), "tenant=a;")
}

func TestFingerprintsDifferByHeader(t *testing.T) {
	sh := incurtest.New(t, newApp(incur.Command[incur.None, string]{Name: "key", Run: func(c *incur.Context[incur.None]) (string, error) {
		return incur.Fingerprint(c.Call, sha256.New()), nil
	}}))
	if sh.Agent("key", "-H", "X-Tenant: a").Data == sh.Agent("key", "-H", "X-Tenant: b").Data {
		t.Error("a cache would give one tenant the other's result")
	}
}

func TestABuiltInCommandGetsTheProfilesSettings(t *testing.T) {
	app := newApp()
	app.Extend(incur.Extension{Name: "update", Commands: []incur.Definition{incur.Command[pingArgs, string]{Name: "from", Run: ping}}})
	sh := incurtest.New(t, app)
	sh.Agent("config", "set", "header", "X-Tenant: stored", "--profile", "p")
	wantData(t, sh.Agent("update", "from", serve(t, echoTenant), "--profile", "p"), "tenant=stored;")
}

func TestWithoutInstallThereIsAClientAndNoFlag(t *testing.T) {
	sh, address := incurtest.New(t, bareApp()), serve(t, echoTenant)
	sh.Env["ACME_HEADER"] = "X-Tenant: a"
	wantData(t, sh.Agent("ping", address), "tenant=;")
	wantFailure(t, sh.Agent("ping", address, "--debug"), incur.CodeValidation)
}

func TestTheProxyIsThatOfTheCallsProcess(t *testing.T) {
	app := bareApp()
	for _, variable := range []string{"HTTP_PROXY", "http_proxy"} {
		sh := incurtest.New(t, app)
		sh.Env[variable] = serve(t, func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, variable, " got ", r.URL) })
		wantData(t, sh.Agent("ping", "http://service.test/a"), variable+" got http://service.test/a")
	}
}

func TestCallsShareConnections(t *testing.T) {
	var opened atomic.Int32
	ca := newAuthority(t)
	server := ca.server(echoTenant)
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			opened.Add(1)
		}
	}
	server.StartTLS()
	sh := incurtest.New(t, newApp())
	sh.WriteFile("ca.pem", ca.certPEM)
	for _, tenant := range []string{"a", "b", "c"} {
		wantData(t, sh.Agent("ping", server.URL, "--ca-file", "ca.pem", "-H", "X-Tenant: "+tenant), "tenant="+tenant)
	}
	if n := opened.Load(); n != 1 {
		t.Errorf("three calls opened %d connections", n)
	}
}

func TestAStoredPathWorksFromAnotherDirectory(t *testing.T) {
	ca, app := newAuthority(t), newApp()
	server := ca.server(echoTenant)
	server.StartTLS()
	sh, elsewhere := incurtest.New(t, app), incurtest.New(t, app)
	elsewhere.Env = sh.Env
	sh.WriteFile("own/ca.pem", ca.certPEM)
	sh.Agent("config", "set", "ca-file", "own/ca.pem", "--profile", "p")
	wantData(t, elsewhere.Agent("ping", server.URL, "--profile", "p"), "tenant")

	sh.WriteFile("own/config.yaml", "options: {ca-file: ca.pem}")
	elsewhere.WriteFile("ca.pem", newAuthority(t).certPEM)
	wantData(t, elsewhere.Agent("ping", server.URL), "tenant")
	if err := os.Remove(filepath.Join(sh.Dir(), "own/ca.pem")); err != nil {
		t.Fatal(err)
	}
	wantFailure(t, elsewhere.Agent("ping", server.URL), incur.CodeValidation, "--ca-file cannot be read")
}

func TestAnAnswerThatNeverBeginsIsATimeout(t *testing.T) {
	address := serve(t, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	r := incurtest.New(t, newApp()).Agent("ping", address, "--request-timeout", "10ms")
	wantFailure(t, r, incur.CodeTimeout, "no answer began within 10ms", "--request-timeout", `"retryable":true`)
}

func TestHelpAndTheConfigSchemaHaveTheFlags(t *testing.T) {
	sh := incurtest.New(t, newApp())
	e2e.Contains(t, sh.Agent("--help").Stdout, "--debug", "--ca-file")
	e2e.Contains(t, sh.Agent("help", "flags").Stdout, "HTTP requests", "-H, --header", "ACME_CLIENT_KEY", "1m0s")
	e2e.Lacks(t, sh.Agent("ping", "--schema").Stdout, "debug")
	var schema struct {
		Properties struct {
			Options struct{ Properties map[string]any }
		}
	}
	if err := json.Unmarshal([]byte(sh.Agent("config", "schema").Stdout), &schema); err != nil || schema.Properties.Options.Properties["ca-file"] == nil {
		t.Errorf("got %v, %v", schema, err)
	}
}
