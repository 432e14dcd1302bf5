package httpapi_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/httpapi"
	"github.com/incurgo/incur-go/incur/mcp"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
	"github.com/incurgo/incur-go/output"
)

type orderArgs struct {
	ID    int64  `arg:""`
	Size  string `enum:"small,large" default:"small"`
	Note  string
	Count uint8
}

type shopFlags struct {
	Shop string
	Key  incur.Secret `env:"SHOP_KEY"`
}

func shopApp() *incur.App {
	var globals incur.Globals[shopFlags]
	order := func(c *incur.Context[orderArgs]) ([]any, error) {
		switch c.Args.Note {
		case "own":
			return nil, &incur.Error{Code: "SOLD_OUT", Message: "none left", Hint: "Wait.", Retryable: true, HTTPStatus: 409, Details: map[string]any{"id": c.Args.ID}}
		case "plain":
			return nil, errors.New("bad key " + globals.Get(c.Call).Key.Reveal())
		case "panic":
			panic("boom")
		case "ask":
			_, err := c.Select("Which?", "a", "b")
			return nil, err
		}
		c.Suggest("Track it", "track", c.Args.Note)
		return []any{c.Args.ID, c.Args.Size, globals.Get(c.Call).Shop, c.Agent, c.DryRun}, nil
	}
	app := incur.New("shop", incur.Options{Config: &incur.Config{Paths: []string{"shop.json"}}})
	app.Add(globals,
		incur.Command[orderArgs, []any]{Name: "order", Run: order},
		incur.Command[orderArgs, []any]{Name: "cancel", Effect: incur.Destructive, DryRun: true, Run: order})
	admin := app.Group("admin", incur.GroupOptions{})
	admin.Add(incur.Command[orderArgs, []any]{Name: "order", Run: order})
	admin.Use(func(*incur.Call, incur.Next) (any, error) { return nil, &incur.Error{Code: "DENIED", HTTPStatus: 403} })
	mcp.Install(app, mcp.Options{})
	return app
}

func overStdio(t *testing.T, app *incur.App, p incur.Process, tool, input string) string {
	var stdout strings.Builder
	if p.Args == nil {
		p.Args = []string{"--mcp"}
	}
	p.Stdout, p.Stdin = &stdout, strings.NewReader(
		`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}`+"\n"+
			`{"jsonrpc":"2.0","method":"notifications/initialized"}`+"\n"+
			fmt.Sprintf(`{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, tool, input)+"\n")
	app.Run(t.Context(), p)
	var reply struct {
		Result struct{ StructuredContent json.RawMessage }
	}
	_, last, _ := strings.Cut(stdout.String(), "\n")
	if err := json.Unmarshal([]byte(last), &reply); err != nil {
		t.Fatalf("%v in %s", err, &stdout)
	}
	text, err := output.Marshal(reply.Result.StructuredContent, output.JSON) // undoes the SDK's \u003c for <
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestEveryTransportGivesTheSameEnvelope(t *testing.T) {
	app, p := shopApp(), incur.Process{Dir: t.TempDir(), Env: []string{"SHOP_KEY=s3cret"}}
	if err := os.WriteFile(filepath.Join(p.Dir, "shop.json"), []byte(`{"options":{"shop":"configured"}}`), 0o644); err != nil {
		t.Fatal(err)
	}
	handler := httpapi.Handler(app, p, httpapi.Options{})
	for _, tc := range []struct {
		command, flags, input string
		status                int
		holds                 string
	}{
		{"order", "9007199254740993 --note=<a&b>", `{"id":9007199254740993,"note":"<a&b>"}`, 200, `[9007199254740993,"small","configured",true,false]`},
		{"order", "-1 --shop mine", `{"id":-1,"shop":"mine"}`, 200, `"mine"`},
		{"order", "--size lage --count 300", `{"size":"lage","count":300}`, 400, "Did you mean large?"},
		{"order", "1 --dry-run", `{"id":1,"dryRun":true}`, 400, `"path":"dryRun"`},
		{"order", "1 --note own", `{"id":1,"note":"own"}`, 409, `"retryable":true,"details":{"id":1}`},
		{"order", "1 --note plain", `{"id":1,"note":"plain"}`, 500, "bad key [redacted]"},
		{"order", "1 --note panic", `{"id":1,"note":"panic"}`, 500, `{"code":"INTERNAL","message":"panic: boom"}`},
		{"order", "1 --note ask", `{"id":1,"note":"ask"}`, 400, "INPUT_REQUIRED"},
		{"order", `--input-json {"id":"1","dryRnu":true}`, `{"id":"1","dryRnu":true}`, 400, "Did you mean dryRun?"},
		{"cancel", `--input-json {"id":1}`, `{"id":1}`, 400, "CONFIRMATION_REQUIRED"},
		{"cancel", "1 --yes", `{"id":1,"yes":true}`, 200, "true,false]"},
		{"cancel", "1 --dry-run", `{"id":1,"dryRun":true}`, 200, "true,true]"},
		{"admin order", "1", `{"id":1}`, 403, "DENIED"},
	} {
		var byArgv strings.Builder
		app.Run(t.Context(), incur.Process{Args: strings.Fields(tc.command + " " + tc.flags), Env: p.Env, Dir: p.Dir, Stdout: &byArgv})
		byMCP := overStdio(t, app, p, strings.ReplaceAll(tc.command, " ", "_"), tc.input)
		byMCP = strings.NewReplacer( // Only there does a next step name a tool.
			`,"tool":"cancel","arguments":{"id":1,"yes":true}`, "", `,"tool":"cancel","arguments":{"id":1,"dryRun":true}`, "",
		).Replace(byMCP)
		byHTTP := post(handler, "/"+strings.ReplaceAll(tc.command, " ", "/"), tc.input)
		if want := byArgv.String(); !strings.Contains(byMCP, tc.holds) || unworded(byMCP) != unworded(want) || byHTTP.Body.String() != byMCP || byHTTP.Code != tc.status {
			t.Errorf("%s %s\nargv: %sMCP:  %sHTTP: %d %s", tc.command, tc.flags, want, byMCP, byHTTP.Code, byHTTP.Body)
		}
	}
}

// unworded drops the texts of a refusal, which name flags on the command line and keys elsewhere.
func unworded(envelope string) string {
	if !strings.Contains(envelope, "VALIDATION_ERROR") && !strings.Contains(envelope, "CONFIRMATION_REQUIRED") {
		return envelope
	}
	return regexp.MustCompile(`"(message|hint|expected)":"(\\.|[^"])*"`).ReplaceAllString(envelope, "")
}

func TestOnlyANetworkCallIsRemote(t *testing.T) {
	app := incur.New("tool", incur.Options{})
	app.Add(incur.Command[incur.None, bool]{Name: "remote", Run: func(c *incur.Context[incur.None]) (bool, error) { return c.Remote, nil }})
	handler := httpapi.Handler(app, incur.Process{}, httpapi.Options{MCP: mcp.Install(app, mcp.Options{}).Handler})
	if got := overStdio(t, app, incur.Process{}, "remote", "{}"); got != `{"ok":true,"data":false}`+"\n" {
		t.Errorf("over stdio: %s", got)
	}
	for path, body := range map[string]string{"/remote": "{}", "/mcp": `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"remote"}}`} {
		if response := post(handler, path, body); !strings.Contains(response.Body.String(), `{"ok":true,"data":true}`) {
			t.Errorf("%s: %s", path, response.Body)
		}
	}
}

func TestExcludeCoversTheMountedMCPServer(t *testing.T) {
	app := incur.New("tool", incur.Options{})
	run := func(*incur.Context[incur.None]) (int, error) { return 1, nil }
	app.Add(incur.Command[incur.None, int]{Name: "open", Run: run}, incur.Command[incur.None, int]{Name: "admin", Run: run})
	handler := httpapi.Handler(app, incur.Process{}, httpapi.Options{Exclude: []string{"admin"}, MCP: mcp.Install(app, mcp.Options{}).Handler})
	listed := post(handler, "/mcp", `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`).Body.String()
	called := post(handler, "/mcp", `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"admin"}}`).Body.String()
	if !strings.Contains(listed, `"open"`) || strings.Contains(listed, `"admin"`) || !strings.Contains(called, "COMMAND_NOT_FOUND") {
		t.Errorf("listed: %s\ncalled: %s", listed, called)
	}
}

func newPost(path, body string) *http.Request {
	request := httptest.NewRequest(http.MethodPost, "http://localhost"+path, strings.NewReader(body))
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json, text/event-stream")
	return request
}

func post(handler http.Handler, path, body string) *httptest.ResponseRecorder {
	response := httptest.NewRecorder()
	handler.ServeHTTP(response, newPost(path, body))
	return response
}

func TestACommandCannotInvokeWhatItsServerExcludes(t *testing.T) {
	newApp := func() *incur.App {
		app := incur.New("tool", incur.Options{})
		app.Add(
			incur.Command[incur.None, string]{Name: "admin", Run: func(*incur.Context[incur.None]) (string, error) { return "ran", nil }},
			incur.Command[incur.None, json.RawMessage]{Name: "relay", Run: func(c *incur.Context[incur.None]) (json.RawMessage, error) {
				envelope, err := app.Invoke(c.Context(), incur.Request{Path: []string{"admin"}, Process: c.Process()})
				return envelope.Data, err
			}})
		return app
	}
	exclude := []string{"admin"}
	t.Run("HTTP", func(t *testing.T) {
		handler := httpapi.Handler(newApp(), incur.Process{}, httpapi.Options{Exclude: exclude})
		e2e.Contains(t, post(handler, "/relay", "{}").Body.String(), incur.CodeCommandNotFound)
	})
	t.Run("MCP", func(t *testing.T) {
		app := newApp()
		mcp.Install(app, mcp.Options{Exclude: exclude})
		e2e.Contains(t, overStdio(t, app, incur.Process{}, "relay", "{}"), incur.CodeCommandNotFound)
	})
}

func TestBothServersReadAllowedSendersAlike(t *testing.T) {
	for _, tc := range []struct {
		name, allowHost, allowOrigin, host, origin string
		want                                       int
	}{
		{"a default port in the list", "a.test", "https://app.test:443", "a.test", "https://app.test", 200},
		{"a default port in the header", "a.test", "https://app.test", "a.test", "https://app.test:443", 200},
		{"capitals and a slash", "A.test.", "HTTPS://App.test/", "a.test", "https://app.test", 200},
		{"any host", "*", "https://app.test", "b.test", "http://b.test", 200},
		{"another port", "a.test", "https://app.test:443", "a.test", "https://app.test:8443", 403},
		{"another scheme", "a.test", "https://app.test", "a.test", "http://app.test", 403},
		{"a rebound name", "a.test", "https://app.test", "b.test", "http://b.test", 403},
	} {
		t.Run(tc.name, func(t *testing.T) {
			hosts, origins := []string{tc.allowHost}, []string{tc.allowOrigin}
			for name, handler := range map[string]http.Handler{
				"MCP alone": mcp.Install(incur.New("tool", incur.Options{}), mcp.Options{Hosts: hosts, Origins: origins}).Handler(incur.Process{}),
				"MCP inside HTTP": httpapi.Handler(shopApp(), incur.Process{}, httpapi.Options{
					Hosts: hosts, Origins: origins, MCP: mcp.Install(incur.New("tool", incur.Options{}), mcp.Options{}).Handler,
				}),
			} {
				request := newPost("/mcp", `{"jsonrpc":"2.0","id":1,"method":"ping"}`)
				request.Host = tc.host
				request.Header.Set("Origin", tc.origin)
				response := httptest.NewRecorder()
				handler.ServeHTTP(response, request)
				if response.Code != tc.want {
					t.Errorf("%s: status %d, want %d: %s", name, response.Code, tc.want, response.Body)
				}
			}
		})
	}
}
