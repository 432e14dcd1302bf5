package mcp_test

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/mcp"
)

func serve(t *testing.T, opts mcp.Options) (fixture, string) {
	f := newFixture(opts)
	server := httptest.NewServer(f.server.Handler(incur.Process{}))
	t.Cleanup(server.Close)
	return f, server.URL
}

type reply struct {
	status        int
	session, body string
}

func newPost(ctx context.Context, url, body string, header ...string) *http.Request {
	r := httptest.NewRequestWithContext(ctx, http.MethodPost, url, strings.NewReader(body))
	r.RequestURI = ""
	r.Header.Set("Content-Type", "application/json")
	r.Header.Set("Accept", "application/json, text/event-stream")
	for i := 0; i < len(header); i += 2 {
		r.Header.Set(header[i], header[i+1])
	}
	if host := r.Header.Get("Host"); host != "" {
		r.Host = host
	}
	return r
}

func post(ctx context.Context, url, body string, header ...string) reply {
	response, err := http.DefaultClient.Do(newPost(ctx, url, body, header...))
	if err != nil {
		return reply{body: err.Error()}
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	return reply{response.StatusCode, response.Header.Get("Mcp-Session-Id"), string(text)}
}

func callLine(name, arguments string) string {
	return requestLine(7, "tools/call", callParams(name, arguments))
}

func TestAnyCopyAnswers(t *testing.T) {
	_, first := serve(t, mcp.Options{})
	_, second := serve(t, mcp.Options{})
	session := post(t.Context(), first, requestLine(1, "initialize", initializeParams)).session
	for _, label := range []string{session, ""} {
		r := post(t.Context(), second, callLine("echo", `{"id":9007199254740993}`), "Mcp-Session-Id", label, "X-User", "ann")
		contains(t, r.body, `"structuredContent":{"ok":true,"data":{"id":9007199254740993,"text":"hi","region":"eu","caller":"mcp trueann"}}`)
	}
	contains(t, post(t.Context(), second, callLine("count", `{"to":1}`)).body, `"message":"{\"n\":1}","progress":1`)
}

func TestNewestProtocol(t *testing.T) {
	_, url := serve(t, mcp.Options{})
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), &sdk.StreamableClientTransport{Endpoint: url}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	equal(t, session.InitializeResult().ProtocolVersion, sdk.SupportedProtocolVersions()[0])
	result, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: "count", Arguments: map[string]int{"to": 1}})
	if err != nil {
		t.Fatal(err)
	}
	equal(t, result.Content[0].(*sdk.TextContent).Text, `{"ok":true,"data":[{"n":1}]}`)
}

func TestForeignSenders(t *testing.T) {
	f, url := serve(t, mcp.Options{Hosts: []string{"proxy.test"}, Origins: []string{"https://app.test"}})
	ping := requestLine(1, "ping", "{}")
	for _, test := range []struct {
		host, origin        string
		loopback, elsewhere int
	}{
		{"localhost:1", "", 200, 200},
		{"[::1]:1", "http://[::1]:1", 200, 200},
		{"PROXY.test", "https://proxy.test", 200, 200},
		{"localhost", "https://app.test", 200, 200},
		{"other.test", "", 403, 200},
		{"localhost.other.test", "", 403, 200},
		{"other.test", "http://other.test", 403, 403},
		{"localhost:1", "http://localhost:2", 403, 403},
		{"localhost", "https://other.test", 403, 403},
		{"localhost", "null", 403, 403},
	} {
		recorder := httptest.NewRecorder()
		f.server.Handler(incur.Process{}).ServeHTTP(recorder, newPost(t.Context(), url, ping, "Host", test.host, "Origin", test.origin))
		if got := post(t.Context(), url, ping, "Host", test.host, "Origin", test.origin).status; got != test.loopback || recorder.Code != test.elsewhere {
			t.Errorf("%+v: got %d and %d", test, got, recorder.Code)
		}
	}
}

func TestBodyLimits(t *testing.T) {
	t.Parallel()
	_, url := serve(t, mcp.Options{})
	contains(t, post(t.Context(), url, callLine("echo", `{"id":1,"text":"`+strings.Repeat("x", 16<<20)+`"}`)).body, incur.CodeValidation, "16 MiB")
	equal(t, post(t.Context(), url, strings.Repeat(" ", 32<<20+1)).status, http.StatusRequestEntityTooLarge)
}

func TestFaultyHandler(t *testing.T) {
	_, url := serve(t, mcp.Options{Exclude: []string{"typo"}})
	equal(t, post(t.Context(), url, callLine("echo", `{"id":1}`)).status, http.StatusInternalServerError)
}

func TestHangingUpCancels(t *testing.T) {
	f, url := serve(t, mcp.Options{})
	ctx, hangUp := context.WithCancel(t.Context())
	go post(ctx, url, callLine("wait", `{}`))
	receive(t, f.waiting)
	hangUp()
	equal(t, receive(t, f.stopped), context.Canceled)
}

func TestClientCancelsOnlyItsOwnCall(t *testing.T) {
	f, url := serve(t, mcp.Options{})
	var calls sync.WaitGroup
	defer calls.Wait()
	var sessions []string
	for range 2 {
		session := post(t.Context(), url, requestLine(1, "initialize", initializeParams)).session
		sessions = append(sessions, session)
		calls.Go(func() {
			contains(t, post(t.Context(), url, callLine("wait", `{}`), "Mcp-Session-Id", session).body, incur.CodeCancelled)
		})
		receive(t, f.waiting)
	}
	for _, session := range sessions {
		post(t.Context(), url, cancelLine(7))
		equal(t, len(f.stopped), 0)
		equal(t, post(t.Context(), url, cancelLine(7), "Mcp-Session-Id", session).status, http.StatusAccepted)
		equal(t, receive(t, f.stopped), context.Canceled)
	}
}
