package mcp_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/incur/mcp"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

const faultVariable = "MCP_TEST_FAULT"

// faultyAnswer is what a small server with one fault says to a request, or "" for nothing.
func faultyAnswer(fault string, request jsonx.Value) string {
	const unknown = `"error":{"code":-32601,"message":"no such method"}`
	id, outcome := request.Get("id"), unknown
	switch method := request.Get("method").Text(); {
	case id == "" || method == "server/discover" && fault == "silent":
		return ""
	case method == "server/discover" && fault == "slow and new":
		outcome = `"result":{"supportedVersions":["2026-07-28"],"capabilities":{"tools":{}}}`
	case method == "initialize" && fault != "slow and new":
		outcome = `"result":{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"faulty","version":"1"}}`
	case method == "tools/list" && fault == "same cursor":
		outcome = `"result":{"tools":[],"nextCursor":"again"}`
	case method == "tools/list" && fault == "new cursors":
		outcome = `"result":{"tools":[],"nextCursor":"` + string(id) + `"}`
	case method == "tools/list" && request.Get("params").Get("cursor") == "":
		outcome = `"result":{"tools":[{"name":"write","annotations":{"destructiveHint":false},"inputSchema":{"type":"object"}}],"nextCursor":"2"}`
	case method == "tools/list":
		outcome = `"result":{"tools":[{"name":"echo","annotations":{"readOnlyHint":true},"inputSchema":{"type":"object","properties":{` +
			`"id":{"type":"integer","enum":[9007199254740993,2.0]},"size":{"type":"integer","minimum":1.0,"maximum":9007199254740993},"name":{"type":"string","maxLength":2.0}}}}]}`
	case method == "tools/call" && fault == "login":
		outcome = `"error":{"code":-32042,"message":"log in first","data":{"elicitations":[{"mode":"url","url":"https://login.test/a?b=1","message":"Log in"}]}}`
	case method == "tools/call" && fault == "not JSON":
		outcome = `"result":{"structuredContent":NaN}`
	case method == "tools/call":
		outcome = `"result":{"content":[],"structuredContent":` + string(request.Get("params").Get("arguments")) + `}`
	}
	return `{"jsonrpc":"2.0","id":` + string(id) + "," + outcome + "}"
}

func serveFaulty() {
	fault := os.Getenv(faultVariable)
	switch fault {
	case "slow and new":
		if os.Mkdir("downloaded", 0o755) == nil {
			time.Sleep(6 * time.Second)
		}
	case "no token":
		fmt.Println("Who are you?")
		os.Exit(1)
	}
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		request, _ := jsonx.Compact(lines.Bytes())
		answer := faultyAnswer(fault, request)
		switch {
		case fault == "strict" && request.Get("method").Text() == "server/discover":
			os.Exit(1)
		case fault == "stray":
			fmt.Printf("Welcome!\n42\n{\"level\":\"info\"}\n[info] got %s\n{\n  a: 1\n}\nWorking...", request)
		case fault == "indented" && answer != "":
			text, _ := json.MarshalIndent(json.RawMessage(answer), "", "  ")
			answer = string(text)
		}
		fmt.Print(answer, "\r\n")
	}
}

// faultyOnHTTP returns the server's address. intercept may answer a request in its place.
func faultyOnHTTP(t *testing.T, fault string, intercept func(w http.ResponseWriter, r *http.Request, method string) bool) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		request, _ := jsonx.Compact(body)
		switch answer := faultyAnswer(fault, request); {
		case intercept != nil && intercept(w, r, request.Get("method").Text()):
		case request.Get("id") == "":
			w.WriteHeader(http.StatusAccepted)
		case answer == "":
			<-r.Context().Done()
		case fault == "events":
			w.Header().Set("Content-Type", "text/event-stream")
			fmt.Fprintf(w, ": hello\n\nevent: message\ndata: %s\r\n\r\n", strings.Replace(answer, ",", ",\ndata:", 1))
		default:
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprint(w, answer)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func faultyOnStdio(fault string) mcp.MountOptions {
	opts := playing("faulty")
	opts.Env = append(opts.Env, faultVariable+"="+fault)
	return opts
}

func TestMountedServersWithFaults(t *testing.T) {
	const exact = `{"ok":true,"data":{"id":9007199254740993}}`
	for _, c := range []struct{ transports, fault, want string }{
		{"stdio http", "", exact},
		{"http", "events", exact},
		{"stdio http", "silent", exact},
		{"stdio", "slow and new", exact},
		{"stdio", "strict", exact},
		{"stdio", "stray", exact},
		{"stdio", "indented", exact},
		{"stdio", "not JSON", `not valid JSON"}}`},
		{"stdio", "no token", `\nWho are you?","hint":"If it needs a token, set FOREIGN_TOKEN."`},
		{"stdio http", "same cursor", `repeats a cursor, so its list would never end","details"`},
		{"stdio", "new cursors", "more than the limit of 10000"},
		{"stdio http", "login", `open https://login.test/a?b=1 and then run this again.","details":{"rpcCode":-32042,"rpcData":{"elicitations":[{"mode":"url"`},
	} {
		for transport := range strings.FieldsSeq(c.transports) {
			t.Run(transport+" "+c.fault, func(t *testing.T) {
				t.Parallel()
				opts := faultyOnStdio(c.fault)
				if transport == "http" {
					opts = mcp.MountOptions{URL: faultyOnHTTP(t, c.fault, nil)}
				}
				contains(t, incurtest.New(t, mounting(opts)).Agent("fs", "echo", "--id", "9007199254740993").Stdout, c.want)
			})
		}
	}
}

func TestAMountedSchemaKeepsItsNumbers(t *testing.T) {
	expectMounted(t, incurtest.New(t, mounting(faultyOnStdio(""))), map[string]string{
		"echo --id 9007199254740992": incur.CodeValidation, "echo --id 2": `"data":{"id":2}`,
		"echo --size 9007199254740993": `"ok":true`, "echo --size 9007199254740994": incur.CodeValidation, "echo --size 0": incur.CodeValidation,
		"echo --name ab": `"ok":true`, "echo --name abc": incur.CodeValidation, "echo --schema": "9007199254740993",
	})
}

func TestABusyMountedServerSaysWhenToRetry(t *testing.T) {
	for _, c := range []struct {
		method, tool string
		status       int
		retryable    bool
	}{
		{"initialize", "echo", 429, true}, {"tools/list", "write", 502, true}, {"tools/call", "write", 429, true}, {"tools/call", "write", 503, true},
		{"tools/call", "echo", 504, true}, {"tools/call", "write", 504, false},
	} {
		address := faultyOnHTTP(t, "", func(w http.ResponseWriter, _ *http.Request, method string) bool {
			if method == c.method {
				w.Header().Set("Retry-After", "7")
				w.WriteHeader(c.status)
			}
			return method == c.method
		})
		r := incurtest.New(t, mounting(mcp.MountOptions{URL: address, TokenVariable: "FOREIGN_TOKEN"})).Agent("fs", c.tool)
		contains(t, r.Stdout, mcp.CodeUnreachable, fmt.Sprintf(`"status":%d`, c.status))
		equal(t, strings.Contains(r.Stdout, `"retryable":true,"retryAfter":7`), c.retryable)
		e2e.Lacks(t, r.Stdout, "FOREIGN_TOKEN")
	}
}

func TestNoErrorShowsTheKeyInAMountedURL(t *testing.T) {
	closed := httptest.NewServer(nil)
	closed.Close()
	echoing := faultyOnHTTP(t, "", func(w http.ResponseWriter, r *http.Request, method string) bool {
		if method == "tools/call" {
			user, password, _ := r.BasicAuth()
			w.WriteHeader(http.StatusBadRequest)
			fmt.Fprintf(w, `{"jsonrpc":"2.0","id":1,"error":{"code":1,"message":%q}}`, fmt.Sprint(r.RequestURI, " ", user, " ", password, " ", r.Header.Get("Authorization")))
		}
		return method == "tools/call"
	})
	for _, form := range []string{
		"http://me:hunter2@HOST", "http://hunter2@HOST", "http://me:hunter2@HOST/mcp?api_key=hunter2", "http://HOST/s/hunter2abcdefghijk/mcp",
		"http://HOST?k=hunter2abcdefghijk#hunter2", "http://me:hunter2/x@HOST", "http://me:hunter2%zz@HOST",
	} {
		for _, server := range []string{closed.URL, echoing} {
			address := strings.Replace(form, "HOST", strings.TrimPrefix(server, "http://"), 1)
			r := incurtest.New(t, mounting(mcp.MountOptions{URL: address})).Agent("fs", "echo")
			contains(t, r.Stdout, `"code":"MCP_`)
			e2e.Lacks(t, r.Stdout+r.Stderr, "hunter2")
			e2e.Lacks(t, r.Stdout, "bWU6aHVudGVyMg")
		}
	}
}

func TestEachTokenHasItsOwnToolsAndSession(t *testing.T) {
	address := faultyOnHTTP(t, "", func(w http.ResponseWriter, r *http.Request, method string) bool {
		isDenied := r.Header.Get("Authorization") != "Bearer for-root"
		if isDenied {
			w.WriteHeader(http.StatusUnauthorized)
		}
		return isDenied
	})
	opts, dir := mcp.MountOptions{URL: address, TokenVariable: "FOREIGN_TOKEN"}, t.TempDir()
	process := func(token string) incur.Process {
		return incur.Process{Env: []string{"HOME=" + dir, "LocalAppData=" + dir, "FOREIGN_TOKEN=" + token}, Dir: dir}
	}
	for _, c := range [][2]string{{"for-root", "echo"}, {"for-guest", "Check the token in FOREIGN_TOKEN"}, {"", "No token was sent"}} {
		var out strings.Builder
		p := process(c[0])
		p.Args, p.Stdout, p.Stderr = []string{"fs", "--help"}, &out, &out
		mounting(opts).Run(t.Context(), p)
		contains(t, out.String(), c[1])
	}
	app := mounting(opts)
	for _, token := range []string{"for-root", "for-guest", "for-root"} {
		answer, _ := app.Invoke(t.Context(), incur.Request{Path: []string{"fs", "echo"}, Transport: "http", Process: process(token)})
		equal(t, answer.OK, token == "for-root")
	}
}

func TestAMountPassesOnTheMetaOfOurOwnServer(t *testing.T) {
	served := incur.New("served", incur.Options{})
	served.Add(
		plain("page", "", incur.ReadOnly, func(c *incur.Call) ([]row, error) {
			incur.SetExtent(c, incur.Extent{More: true, Total: new(103), Reason: "The service stopped early."})
			incur.Warn(c, "It is deprecated.")
			return []row{{N: 1}}, nil
		}),
		plain("whole", "", incur.ReadOnly, func(*incur.Call) ([]row, error) { return []row{{N: 1}}, nil }),
		plain("half", "", incur.ReadOnly, func(c *incur.Call) ([]row, error) {
			incur.SetExtent(c, incur.Extent{More: true})
			incur.Warn(c, "It is deprecated.")
			return nil, &incur.Error{Code: "BROKE", Message: "it broke", Data: []row{{N: 1}}}
		}),
		incur.Command[countArgs, row]{Name: "count", Effect: incur.ReadOnly, Stream: count},
		incur.Command[countArgs, row]{Name: "spend", Effect: incur.Writes, Stream: count},
	)
	server := httptest.NewServer(mcp.Install(served, mcp.Options{StreamLimit: 2}).Handler(incur.Process{}))
	defer server.Close()
	sh := incurtest.New(t, mounting(mcp.MountOptions{URL: server.URL}))
	contains(t, sh.Agent("fs", "page").Stdout, `"data":[{"n":1}]`, `"more":true`, `"total":103`, `"notice":"The service stopped early."`, `"warnings":["It is deprecated."]`)
	contains(t, sh.Agent("fs", "half").Stdout, `"ok":false,"data":[{"n":1}]`, `"more":true`, `"warnings":["It is deprecated."]`)
	contains(t, sh.Agent("fs", "count", "--to", "3").Stdout, `"ok":true,"data":[{"n":1},{"n":2}]`, `"more":true`, "cut short")
	contains(t, sh.Agent("fs", "spend", "--to", "3").Stdout, `"ok":false,"data":[{"n":1},{"n":2}]`, mcp.CodeStreamLimit, `"more":true`)
	contains(t, sh.MCP("fs page", "").Stdout, `"more":true`, `"total":103`, "stopped early", "deprecated")
	equal(t, sh.Agent("fs", "whole").Stdout, `{"ok":true,"data":[{"n":1}]}`+"\n")
	equal(t, sh.Agent("fs", "count", "--to", "2").Stdout, `{"ok":true,"data":[{"n":1},{"n":2}]}`+"\n")
}
