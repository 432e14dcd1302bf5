package account_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/account"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/incur/openapi"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

const wrongAddress = account.CodeWrongAddress

func TestAStoredSecretGoesOnlyToItsAddress(t *testing.T) {
	sh := newShell(t)
	sh.expect(
		"auth login --endpoint https://a.test < s3cret", `"addresses":{"endpoint":"https://a.test"}`,
		"show --endpoint https://b.test", "at login endpoint was https://a.test, and now it is https://b.test, from the command line",
		"show --endpoint https://b.test", "Leave out endpoint. Or log in to the new address with 'tool auth login --endpoint https://b.test'",
		"show --endpoint https://b.test", `"details":{"current":"https://b.test","setting":"endpoint","stored":"https://a.test"}`,
		"show --no-config", "now it is https://public.test, from the default",
		"api get --endpoint https://b.test", wrongAddress, "auth token --endpoint https://b.test", wrongAddress,
		"auth status --endpoint https://b.test", `"loggedIn":false`,
		"show --endpoint http://a.test", wrongAddress, "show --endpoint https://a.test:8443", wrongAddress, "show --endpoint https://a.test/other", wrongAddress,
		"show --endpoint https://A.test:443/", "s3cret", "show --region us --cache /tmp --page-size 3 --note https://b.test", "us s3cret",
		"config set endpoint https://b.test", `"changed":true`, "show", "store it with 'tool config set endpoint https://a.test'",
		"config set endpoint https://a.test", `"changed":true`, "show", "s3cret",
		"config set show.endpoint https://b.test", `"changed":true`, "show", wrongAddress, "config unset show.endpoint", `"changed":true`,
	)
	for _, content := range []string{`{}`, `{"options":{"endpoint":null}}`} {
		sh.WriteFile("tool.json", content)
		sh.expect("show", wrongAddress)
	}
	_ = os.Remove(filepath.Join(sh.Dir(), "tool.json"))
	e2e.Contains(t, sh.Agent("config", "set", "endpoint", "https://b.test").Stderr, "at login endpoint was https://a.test")
	e2e.Contains(t, sh.MCP("show", "").Stdout, "WRONG_ADDRESS")
	sh.Env["TOOL_TOKEN"] = "own"
	sh.expect("show", "b.test eu own")
}

func TestAnAddressFromAVariableOrAnotherProfileIsBoundToo(t *testing.T) {
	sh := newShell(t)
	sh.Env["TOOL_ENDPOINT"] = "https://user:hunter2@a.test"
	sh.expect("auth login < s3cret", `"endpoint":"https://a.test"`, "show", "s3cret")
	delete(sh.Env, "TOOL_ENDPOINT")
	sh.expect(
		"show", wrongAddress,
		"auth login --endpoint https://a.test < for-a", `"ok":true`, "auth login --profile bot < for-bot", `"ok":true`,
		"auth login --endpoint https://b.test < for-b", `"ok":true`, "show", "b.test eu for-b",
		"show --profile bot", "'tool config set endpoint https://a.test --profile bot'",
	)
	sh.Env["TOOL_ENDPOINT"] = "https://c.test"
	sh.expect("show", "Unset TOOL_ENDPOINT")
}

func TestALoginThatCannotBeWrittenChangesNothing(t *testing.T) {
	sh := newShell(t)
	credentials := filepath.Join(sh.Dir(), sh.stored("credentials.json"))
	sh.expect("auth login --endpoint https://a.test < for-a", `"ok":true`)
	// The temporary file beside a name of this length cannot be made, even by root.
	target := filepath.Join(sh.Dir(), strings.Repeat("x", 255))
	if os.Rename(credentials, target) != nil || os.Symlink(target, credentials) != nil {
		t.Skip("no such link can be made")
	}
	sh.expect("auth login --endpoint https://b.test --region us < for-b", "Nothing was changed", "show", "a.test eu for-a")
}

func TestWhichFlagsAreAddresses(t *testing.T) {
	type many struct {
		APIHost, Comment, Project string
		Port, HostTimeout         int
		Remote                    bool
		Target, Dir               string       `local:""`
		ID                        incur.Secret `env:"KEY_ID"`
		Key                       incur.Secret `env:"KEY"`
	}
	start := func(opts account.Options) shell {
		var g incur.Globals[many]
		app := incur.New("tool", incur.Options{})
		account.Install(app, opts)
		app.Add(g, incur.Command[incur.None, string]{Name: "show", Run: func(c *incur.Context[incur.None]) (string, error) {
			return g.Get(c.Call).ID.Reveal() + "/" + g.Get(c.Call).Key.Reveal(), nil
		}})
		return shell{incurtest.New(t, app), t}
	}
	sh := start(account.Options{})
	sh.expect(
		"auth login < a\nb", `"ok":true`, "show --comment https://b.test --host-timeout 3 --remote --dir out.d --project p", "a/b",
		"show --api-host b.test", wrongAddress, "show --port 81", wrongAddress, "show --target b.test:81", wrongAddress, "show --target 10.0.0.1", wrongAddress,
		"auth login KEY --target https://b.test < c", `"ok":true`, "show", `"/c"`, "show --target prod", wrongAddress,
	)
	served := sh.HTTP("show", `{"apiHost":"evil.test"}`).Stdout
	e2e.Contains(t, served, "WRONG_ADDRESS")
	e2e.Lacks(t, served, "at login")

	sh = start(account.Options{Addresses: []string{"project", "TENANT"}})
	sh.expect("auth login < a\nb", `"ok":true`, "show --api-host b.test", "a/b", "show --project p", wrongAddress)
	sh.Env["TENANT"] = "other"
	sh.expect("show", "Unset TENANT")
	start(account.Options{Addresses: []string{"projcet"}}).expect("auth login < first\nsecond", "no global flag")
}

// mounted returns a tool whose Check calls a mounted command. The mount reads its address from TOOL_API_BASE_URL unless --url is given.
func mounted(t *testing.T) shell {
	type service struct {
		URL   string       `local:""`
		Token incur.Secret `env:"TOOL_API_TOKEN"`
	}
	var g incur.Globals[service]
	app := incur.New("tool", incur.Options{})
	app.Add(g, openapi.Mount("api", openapi.Options{
		Document: []byte(`{"openapi":"3.0.0","info":{"title":"t","version":"1"},"security":[{"b":[]}],"components":{"securitySchemes":{"b":{"type":"http","scheme":"bearer"}}},
			"paths":{"/me":{"get":{"operationId":"me","responses":{"200":{"description":"","content":{"application/json":{"schema":{"type":"string"}}}}}}}}}`),
		BaseURLFor:  func(c *incur.Call) string { return g.Get(c).URL },
		Credentials: map[string]func(*incur.Call) (incur.Secret, error){"TOKEN": func(c *incur.Call) (incur.Secret, error) { return g.Get(c).Token, nil }},
	}))
	account.Install(app, account.Options{Check: func(c *incur.Call) (string, error) { return incur.CallCommand[string](c, "api me", nil) }})
	return shell{incurtest.New(t, app), t}
}

// serve takes the token for-NAME, and fails the test if it is sent another server's.
func serve(t *testing.T, name string) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		if token := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "); token != "for-"+name {
			if strings.HasPrefix(token, "for-") {
				t.Errorf("%s was sent %s", name, token)
			}
			w.WriteHeader(http.StatusUnauthorized)
		}
		fmt.Fprintf(w, `"user of %s"`, name)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestACheckThatCallsAMountTriesTheNewTokenAndAddress(t *testing.T) {
	sh, a, b := mounted(t), serve(t, "a"), serve(t, "b")
	sh.expect(
		"auth login --url "+a+" < for-a", `"user":"user of a"`, "auth login < wrong", "401", "auth login --url "+b+" < wrong", "401", "api me", "user of a",
		"auth login --url "+b+" < for-b", `"user":"user of b"`, "auth status --check", `"checked":true`,
	)
	sh.Env["TOOL_API_TOKEN"] = "stale"
	sh.expect(
		"api me", "The variable TOOL_API_TOKEN was used, and hides the stored login", "auth status", `"checked":false`, "auth status", "hides the stored login",
		"auth status --check", "did not pass its check: api me: 401", "auth login < for-b", `"ok":true`,
	)
	sh.Stdin = "wrong"
	e2e.Lacks(t, sh.Agent("auth", "login").Stdout, "hides")
}

func TestTheVariableOfAMountIsAnAddress(t *testing.T) {
	sh, a, b := mounted(t), serve(t, "a"), serve(t, "b")
	sh.Env["TOOL_API_BASE_URL"], sh.Env["OTHER_BASE_URL"] = a, a
	sh.expect("auth login < for-a", "user of a")
	sh.Env["OTHER_BASE_URL"] = b
	sh.expect("api me", "user of a")
	sh.Env["TOOL_API_BASE_URL"] = b
	sh.expect("api me", "Set TOOL_API_BASE_URL to "+a)
	delete(sh.Env, "TOOL_API_BASE_URL")
	sh.expect("api me", wrongAddress)
}

func TestARefusalLeadsToTheLoginUnlessAVariableWasUsed(t *testing.T) {
	sh, address := mounted(t), serve(t, "a")
	sh.expect("api me --url "+address, "Run 'tool auth login', or see 'tool auth status'.")
	sh.Stdin = "wrong"
	e2e.Lacks(t, sh.Agent("auth", "login", "--url", address).Stdout, "or see")
	sh.Env["TOOL_API_TOKEN"] = "stale"
	e2e.Lacks(t, sh.Agent("api", "me", "--url", address).Stdout, "or see")
}
