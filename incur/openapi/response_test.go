package openapi_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/incur/mcp"
	"github.com/incurgo/incur-go/incur/openapi"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

const jsonType = "application/json"

func returns(mediaTypes ...string) string {
	return `"responses":{"200":{"content":{"` + strings.Join(mediaTypes, `":{},"`) + `":{}}}}`
}

func TestEveryAnswerBecomesData(t *testing.T) {
	for name, tc := range map[string]struct{ declared, sent, body, want string }{
		"JSON":                 {jsonType, jsonType, "\uFEFF{ \"n\": 9007199254740993.10 }\n", `{"n":9007199254740993.10}`},
		"nothing":              {jsonType, "", "", `{}`},
		"mislabelled JSON":     {jsonType, "text/plain", `[1]`, `[1]`},
		"text":                 {"text/plain", "text/plain", "123", `"123"`},
		"text for JSON":        {jsonType, jsonType, "OK", `"OK"`},
		"a value on each line": {jsonType, jsonType, "{\"a\":1}\r\n{\"a\":2}\r\n", `[{"a":1},{"a":2}]`},
		"events":               {jsonType, "text/event-stream", "data: 1\n\ndata: 2\n\n", `[1,2]`},
		"bytes":                {jsonType, "image/png", "\x00\xff", `{"contentType":"image/png","base64":"AP8="}`},
	} {
		t.Run(name, func(t *testing.T) {
			sh, _ := mounted(t, operation("get", "/v", returns(tc.declared)), answer(http.StatusOK, tc.sent, tc.body))
			equal(t, outcome(call(sh, "op")), tc.want)
		})
	}
}

func TestStreams(t *testing.T) {
	for name, tc := range map[string]struct{ mediaType, body, want string }{
		"events": {
			"text/event-stream", "\uFEFF: hello\n\ndata: {\"a\":\ndata: 1}\nid: 1\n\nevent: end\r\ndata:bye\r\n\r\ndata: 3\r\r",
			`{"a":1} {"event":"end","data":"bye"} 3`,
		},
		"events that say when they are done": {"text/event-stream", "data: 1\n\ndata: [DONE]\n\ndata: 2\n\n", `1`},
		"events with no last empty line":     {"text/event-stream", "data: 1\n\ndata: [2]\n", `1 [2]`},
		"values over several lines":          {"application/x-ndjson", "{\r\n  \"a\": [\n 1\n]\n}\n[\n]{\"b\":2}{}\n", `{"a":[1]} [] {"b":2} {}`},
		"lines of text":                      {"application/x-ndjson", "ready\n[INFO]\n[1]x\n\x1e3\n", `"ready" "[INFO]" "[1]x" 3`},
		"lines":                              {"application/x-ndjson", "{\"a\":1}\r\n\n[2]", `{"a":1} [2]`},
	} {
		t.Run(name, func(t *testing.T) {
			sh, _ := mounted(t, operation("get", "/v", returns(tc.mediaType)), answer(http.StatusOK, tc.mediaType, tc.body))
			equal(t, strings.Join(strings.Fields(call(sh, "op --format jsonl").Stdout), " "),
				`{"type":"chunk","data":`+strings.ReplaceAll(tc.want, " ", `} {"type":"chunk","data":`)+`} {"type":"done","ok":true}`)
		})
	}
}

func TestAnItemArrivesBeforeTheStreamEnds(t *testing.T) {
	s := newService(t, func(w http.ResponseWriter, r *http.Request) {
		answer(http.StatusOK, "text/event-stream", "data: 1\r\r")(w, r)
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	})
	app := appOf(openapi.Options{Document: operation("get", "/v", returns("text/event-stream")), BaseURL: s.URL})
	_, err := app.Invoke(t.Context(), incur.Request{Path: []string{"api", "op"}, OnItem: func(item json.RawMessage) error { return &incur.Error{Message: "got " + string(item)} }})
	equal(t, err.Error(), "got 1")
}

func TestAnOperationThatCanStreamHasASecondCommand(t *testing.T) {
	doc := document(`"/chats":{"post":{"operationId":"createChat",` + returns(jsonType, "text/event-stream") +
		`,"requestBody":{"content":{"application/json":{"schema":{"properties":{"stream":{"type":"boolean"}}}}}}}}`)
	sh, s := mounted(t, doc, answer(http.StatusOK, "text/event-stream", "data: 1\n\n"))
	r := call(sh, "chats create-stream")
	e2e.Contains(t, r.Stdout, `{"type":"chunk","data":1}`)
	sent := s.only(t, r)
	equal(t, sent.Header.Get("Accept")+" "+sent.body, `text/event-stream {"stream":true}`)
	equal(t, s.only(t, call(sh, "createChat")).Header.Get("Accept"), jsonType)
}

func TestADownloadIsWrittenAsItIs(t *testing.T) {
	content := strings.Repeat("\x00\x1b]0;\xff", 50_000)
	sh, _ := mounted(t, operation("get", "/v", returns("application/zip")), answer(http.StatusOK, "application/zip", content))
	for _, isAgent := range []string{"0", "1"} {
		sh.Env["INCUR_AGENT"] = isAgent
		equal(t, call(sh, "op").Stdout == content, true)
		if r := sh.Person("api", "op"); r.Stdout != "" || !strings.Contains(r.Stderr, "> FILE") {
			t.Errorf("a terminal got %.20q, and %q", r.Stdout, r.Stderr)
		}
	}
}

func TestAnAnswerThatBreaksOffIsAFailure(t *testing.T) {
	for _, mediaType := range []string{jsonType, "application/zip", "application/x-ndjson"} {
		sh, _ := mounted(t, operation("get", "/v", returns(mediaType)), func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Length", "100")
			answer(http.StatusOK, mediaType, "12")(w, r)
		})
		r := call(sh, "op")
		equal(t, outcome(r), openapi.CodeUnreachable)
		e2e.Lacks(t, r.Stdout, "chunk")
	}
}

func TestDataDoesNotDependOnWhoAsks(t *testing.T) {
	sh, _ := mounted(t, operation("get", "/v"), answer(http.StatusOK, jsonType, `[{"a":1}]`))
	sh.SameData("api", "op")
}

func TestMCPHoldsAResultToNoSchemaOfTheServices(t *testing.T) {
	app := appOf(openapi.Options{Document: operation("get", "/v", `"responses":{"200":{"content":{"application/json":{"schema":
		{"type":"object","required":["id"],"properties":{"id":{"type":"integer"}}}}}}}`)})
	r := httptest.NewRequest(http.MethodPost, "http://localhost/", strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"tools/list"}`))
	r.Header = http.Header{"Content-Type": {jsonType}, "Accept": {jsonType + ", text/event-stream"}}
	w := httptest.NewRecorder()
	mcp.Install(app, mcp.Options{}).Handler(incur.Process{}).ServeHTTP(w, r)
	e2e.Contains(t, w.Body.String(), `"data":{"description":"{id: integer}"}`)
	e2e.Contains(t, call(incurtest.New(t, app), "op --schema").Data, `"required":["id"]`)
}
