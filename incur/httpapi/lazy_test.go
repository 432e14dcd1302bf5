package httpapi_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/httpapi"
	"github.com/incurgo/incur-go/incur/mcp"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

// mounted is an app whose group api fails its first loads.
type mounted struct {
	*incur.App
	loads, failures, writes int
}

func newMounted(failures int) *mounted {
	m := &mounted{App: incur.New("tool", incur.Options{}), failures: failures}
	write := incur.Dynamic{Name: "write", Input: json.RawMessage(`{"properties":{"n":{"type":"number"}}}`),
		Run: func(c *incur.Context[json.RawMessage]) (json.RawMessage, error) {
			m.writes++
			return c.Args, nil
		}}
	m.Add(
		incur.Command[incur.None, int]{Name: "ping", Run: func(*incur.Context[incur.None]) (int, error) { return 1, nil }},
		incur.Lazy{Name: "api", Load: func(context.Context, incur.Env) ([]incur.Definition, error) {
			m.loads++
			if m.loads <= m.failures {
				return nil, errors.New("no route to host")
			}
			return []incur.Definition{write}, nil
		}})
	return m
}

func get(handler http.Handler, path string) *httptest.ResponseRecorder {
	response := httptest.NewRecorder()
	handler.ServeHTTP(response, httptest.NewRequest(http.MethodGet, "http://localhost"+path, nil))
	return response
}

func callTool(handler http.Handler, name, arguments string) string {
	return post(handler, "/mcp", fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, name, arguments)).Body.String()
}

func listTools(handler http.Handler) string {
	return post(handler, "/mcp", `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`).Body.String()
}

func TestAServerLoadsALazyWhenAskedAndTriesAgain(t *testing.T) {
	type ask = func(http.Handler) string
	tool := func(name, arguments string) ask {
		return func(h http.Handler) string { return callTool(h, name, arguments) }
	}
	const echoed = `{"ok":true,"data":{"n":1.50}}`
	for _, tc := range []struct {
		name         string
		progressive  bool
		ask          ask
		failed, want string
	}{
		{"a route", false, func(h http.Handler) string { return post(h, "/api/write?n=1.50", "").Body.String() }, "LOAD_FAILED", echoed},
		{"the document", false, func(h http.Handler) string { return get(h, "/openapi.json").Body.String() }, `"/ping"`, `"/api/write"`},
		{"a tool", false, tool("api_write", `{"n":1.50}`), "LOAD_FAILED", echoed},
		{"the tools", false, listTools, `"ping"`, `"api_write"`},
		{"a search", true, tool("search_tools", `{}`), `"ping"`, `"api_write"`},
		{"a forwarded call", true, tool("call_write_tool", `{"name":"api_write","arguments":{"n":1.50}}`), "LOAD_FAILED", echoed},
	} {
		t.Run(tc.name, func(t *testing.T) {
			m := newMounted(1)
			handler := httpapi.Handler(m.App, incur.Process{}, httpapi.Options{MCP: mcp.Install(m.App, mcp.Options{Progressive: tc.progressive}).Handler})
			e2e.Contains(t, post(handler, "/ping", "").Body.String(), `"ok":true`)
			callTool(handler, "ping", "{}")
			if m.loads != 0 {
				t.Fatal("a call of another command loaded it")
			}
			first := tc.ask(handler)
			e2e.Contains(t, first, tc.failed)
			e2e.Lacks(t, first, tc.want)
			e2e.Contains(t, tc.ask(handler), tc.want)
		})
	}
}

func TestAGetNeverRunsACommandThatLoadsAtTheSecondTry(t *testing.T) {
	m := newMounted(1)
	handler := httpapi.Handler(m.App, incur.Process{}, httpapi.Options{})
	first, second := get(handler, "/api/write").Code, get(handler, "/api/write").Code
	if first != http.StatusInternalServerError || second != http.StatusMethodNotAllowed || m.writes != 0 {
		t.Errorf("statuses %d and %d, after %d writes", first, second, m.writes)
	}
}

func TestExcludeReachesIntoALazy(t *testing.T) {
	for _, tc := range []struct {
		name, exclude   string
		failures, loads int
	}{
		{"the group", "api", 0, 0},
		{"a member", "api write", 0, 1},
		{"a member, while the group is down", "api write", 1, 2},
	} {
		t.Run(tc.name, func(t *testing.T) {
			m := newMounted(tc.failures)
			handler := httpapi.Handler(m.App, incur.Process{}, httpapi.Options{Exclude: []string{tc.exclude}, MCP: mcp.Install(m.App, mcp.Options{}).Handler})
			e2e.Contains(t, post(handler, "/api/write", "").Body.String(), incur.CodeCommandNotFound)
			e2e.Contains(t, callTool(handler, "api_write", "{}"), incur.CodeCommandNotFound)
			e2e.Lacks(t, listTools(handler), "api_write")
			if m.loads != tc.loads {
				t.Errorf("%d loads, want %d", m.loads, tc.loads)
			}
		})
	}
	t.Run("a typo", func(t *testing.T) {
		defer func() { e2e.Contains(t, fmt.Sprint(recover()), `"api wirte"`) }()
		httpapi.Handler(newMounted(0).App, incur.Process{}, httpapi.Options{Exclude: []string{"api wirte"}})
	})
}
