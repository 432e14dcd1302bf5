package mcp_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/incur/mcp"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
	"github.com/incurgo/incur-go/output"
)

func TestSchemasThatEveryClientTakes(t *testing.T) {
	type args struct {
		Name  string `jsonschema:"pattern=^[[:alpha:]]+$"`
		Plain string `jsonschema:"pattern=^[a-z]+$"`
		Any   any
	}
	f := newFixture(mcp.Options{})
	f.Group("web", incur.GroupOptions{Annotations: []incur.Annotation{mcp.OpenWorld(false)}}).Add(incur.Command[args, args]{
		Name: "put", Annotations: []incur.Annotation{mcp.Title("Put it")}, Run: func(c *incur.Context[args]) (args, error) { return c.Args, nil },
	})
	c := connect(t, f.App)
	_, tools := c.tools()
	put := tools["web_put"]
	contains(t, string(put.InputSchema), `"name":{"type":"string","description":"It must match ^[[:alpha:]]+$"}`, `"pattern":"^[a-z]+$"`, `"null"],"items":{}`)
	e2e.Lacks(t, string(put.OutputSchema), "pattern")
	equal(t, string(put.Annotations), `{"idempotentHint":false,"openWorldHint":false,"readOnlyHint":false}`)
	contains(t, string(c.request("tools/list", `{}`).Result), `"title":"Put it"`)
	contains(t, c.call("web_put", `{"name":"1"}`), incur.CodeValidation)
	contains(t, c.call("web_put", `{"name":"a","wait_for_previous":true}`), `"ok":true`)
	contains(t, connect(t, newFixture(mcp.Options{Progressive: true}).App).call("call_read_tool", `{"name":"echo","arguments":{"id":1},"wait_for_previous":true}`), `"ok":true`)
}

func TestTextOnly(t *testing.T) {
	c := connect(t, newFixture(mcp.Options{Format: output.TOON, TextOnly: true}).App)
	result := string(c.request("tools/call", callParams("count", `{"to":2}`)).Result)
	contains(t, result, `data[2]{n}:`)
	e2e.Lacks(t, result+string(c.request("tools/list", `{}`).Result), "structuredContent", "outputSchema")
}

type chart struct {
	Title string    `json:"title"`
	Image mcp.Image `json:"image"`
}

func withContent(opts mcp.Options) fixture {
	f := newFixture(opts)
	f.Add(
		plain("chart", "", incur.ReadOnly, func(*incur.Call) (chart, error) {
			return chart{"Load", mcp.Image{MIMEType: "image/png", Data: []byte("PNG")}}, nil
		}),
		plain("links", "", incur.ReadOnly, func(*incur.Call) ([]mcp.Link, error) { return []mcp.Link{{URI: "file:///a", Name: "a"}}, nil }),
	)
	return f
}

func TestImagesAndLinks(t *testing.T) {
	f := withContent(mcp.Options{})
	c := connect(t, f.App)
	_, tools := c.tools()
	equal(t, string(tools["chart"].OutputSchema), "")
	result := string(c.request("tools/call", callParams("chart", `{}`)).Result)
	contains(t, result, `{"type":"image","mimeType":"image/png","data":"UE5H"}`, `Load`)
	equal(t, strings.Count(result, "UE5H")+strings.Count(result, "structuredContent"), 1)
	contains(t, string(c.request("tools/call", callParams("links", `{}`)).Result), `"},{"type":"resource_link"`, "structuredContent")

	old, _ := officialClient(t, f, "2025-03-26", nil).CallTool(t.Context(), &sdk.CallToolParams{Name: "links"})
	equal(t, len(old.Content), 1)
	contains(t, incurtest.New(t, f.App).Person("chart").Stdout, "image/png, 3 B")
}

func TestPartialFailure(t *testing.T) {
	failing := func(name string, done any) incur.Definition {
		return plain(name, "", incur.Writes, func(*incur.Call) ([]row, error) { return nil, &incur.Error{Code: "PARTIAL", Data: done} })
	}
	f := newFixture(mcp.Options{})
	f.Add(failing("fits", []row{{N: 1}}), failing("strays", []string{"a"}))
	c := connect(t, f.App)
	contains(t, c.call("fits", `{}`), `{"ok":false,"data":[{"n":1}],"error"`)
	result := decode[toolResult](t, c.request("tools/call", callParams("strays", `{}`)).Result)
	contains(t, result.Content[0].Text, `"data":["a"]`)
	equal(t, string(result.StructuredContent), "")
}

func TestResourcesThroughTheSDK(t *testing.T) {
	f := newFixture(mcp.Options{Configure: func(server *sdk.Server) {
		server.AddResource(&sdk.Resource{URI: "docs://guide", Name: "guide"}, func(context.Context, *sdk.ReadResourceRequest) (*sdk.ReadResourceResult, error) {
			return &sdk.ReadResourceResult{Contents: []*sdk.ResourceContents{{Text: "Read me"}}}, nil
		})
	}})
	contains(t, string(connect(t, f.App).request("resources/read", `{"uri":"docs://guide"}`).Result), "Read me")
}

func TestRulesOfEachRevision(t *testing.T) {
	batch := "[" + requestLine(8, "ping", "{}") + `,1,{"jsonrpc":"2.0","method":"notifications/initialized"},` + requestLine(9, "tools/call", `{"name":"echo","arguments":{"id":4}}`) + "]"
	for revision, wants := range map[string][]string{
		"2025-03-26": {`[{"jsonrpc":"2.0","id":null,"error"`, `"id":8,"result"`, `"id":9,"result"`},
		"2025-06-18": {`{"jsonrpc":"2.0","id":null,"error"`, "no batches"},
		"2025-11-25": {`{"jsonrpc":"2.0","error"`, "no batches"},
	} {
		t.Run(revision, func(t *testing.T) {
			c := connectAs(t, revision, newFixture(mcp.Options{}).App)
			c.send(batch)
			contains(t, receive(t, c.lines), wants...)
		})
	}
}

func TestOlderClientsHangUpWithoutCancellingAWrite(t *testing.T) {
	f, started, hungUp, ended := newFixture(mcp.Options{}), make(chan bool), make(chan bool), make(chan error, 1)
	f.Add(plain("write", "", incur.Writes, func(c *incur.Call) (bool, error) {
		started <- true
		<-hungUp
		select {
		case <-c.Context().Done():
		case <-time.After(100 * time.Millisecond):
		}
		ended <- c.Context().Err()
		return true, nil
	}))
	handler := f.server.Handler(incur.Process{})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		context.AfterFunc(r.Context(), func() { close(hungUp) })
		handler.ServeHTTP(w, r)
	}))
	defer server.Close()
	ctx, hangUp := context.WithCancel(t.Context())
	go post(ctx, server.URL, callLine("write", `{}`), "Mcp-Protocol-Version", "2025-11-25")
	receive(t, started)
	hangUp()
	equal(t, receive(t, ended), nil)
}

func TestOfferedForEachRequest(t *testing.T) {
	for _, progressive := range []bool{false, true} {
		f, url := serve(t, mcp.Options{Progressive: progressive, Offered: func(r *http.Request, command incur.CommandInfo) bool {
			return command.Effect == incur.ReadOnly || r.Header.Get("X-User") == "root"
		}})
		var seen []string
		f.Observe(func(o incur.Outcome) { seen = append(seen, fmt.Sprint(o.Err != nil, o.Call.RemoteAddr[:9])) })
		list, drop := requestLine(1, "tools/list", `{}`), callLine("db_drop", `{"yes":true}`)
		if progressive {
			list, drop = callLine("search_tools", `{"query":"db"}`), callLine("call_write_tool", `{"name":"db_drop","arguments":{"yes":true}}`)
		}
		contains(t, post(t.Context(), url, list, "X-User", "root").body, "db_drop")
		e2e.Lacks(t, post(t.Context(), url, list).body+post(t.Context(), url, callLine("db_drpo", `{}`)).body, "db_drop")
		contains(t, post(t.Context(), url, drop).body, incur.CodeCommandNotFound)
		contains(t, post(t.Context(), url, drop, "X-User", "root").body, `"ok":true`)
		equal(t, post(t.Context(), url, drop, "Origin", "https://other.test").status, http.StatusForbidden)
		equal(t, strings.Join(seen, " "), "true127.0.0.1 true127.0.0.1 false127.0.0.1 true127.0.0.1")
	}
}
