package openapi_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/incur/openapi"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

const (
	htmlType   = "text/html; charset=utf-8"
	linesType  = "application/x-ndjson"
	eventsType = "text/event-stream"
	rawType    = "application/vnd.github.raw+json"
	loginPage  = "\n <!DOCTYPE html><html><title>Sign in</title></html>"
)

func describes(schema string) string {
	return `"responses":{"200":{"content":{"application/json":{"schema":` + schema + `}}}}`
}

func TestALoginPageIsNoSuccess(t *testing.T) {
	for _, tc := range []struct{ method, responses, sent string }{
		{"get", returns(jsonType), htmlType},
		{"get", returns(jsonType), jsonType},
		{"get", describes(`{"type":"string"}`), htmlType},
		{"get", `"responses":{"200":{"content":{"*/*":{"schema":{"type":"object"}}}}}`, "text/plain"},
		{"get", returns("text/csv"), htmlType},
		{"get", returns(eventsType), htmlType},
		{"get", returns(linesType), "text/plain"},
		{"get", returns("application/zip"), htmlType},
		{"post", returns(jsonType), htmlType},
		{"post", `"responses":{"204":{}}`, htmlType},
	} {
		sh, s := mounted(t, operation(tc.method, "/v", tc.responses), func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/v" {
				http.Redirect(w, r, "/login?state=private", http.StatusSeeOther)
				return
			}
			w.Header().Set("Content-Type", tc.sent)
			for _, character := range loginPage {
				fmt.Fprint(w, string(character))
				_ = http.NewResponseController(w).Flush()
			}
		})
		r := call(sh, "op")
		if outcome(r) != openapi.CodeAPI {
			t.Fatalf("%v: %s", tc, r.Stdout)
		}
		e2e.Contains(t, r.Err.Message+r.Err.Hint, "web page: Sign in", s.URL+"/login. ")
		equal(t, strings.Contains(r.Err.Hint, "outcome is unknown"), tc.method == "post")
	}
}

func TestMarkupThatMayBeTheResultIsKept(t *testing.T) {
	for _, tc := range []struct {
		responses, sent, body string
		warns                 bool
	}{
		{returns("text/html"), htmlType, loginPage, false},
		{returns(rawType), rawType, loginPage, false},
		{returns(rawType), rawType, `{"cut":"</`, false},
		{returns("text/plain"), "text/plain", loginPage, false},
		{describes(`{"type":"string"}`), htmlType, "<p>Hello</p>", false},
		{returns(jsonType), htmlType, `"<p>Hello</p>"`, false},
		{returns(jsonType), "application/xml", "<pet>Hello</pet>", false},
		{describes(`{"type":"object"}`), "application/xml", "<pet>Hello</pet>", true},
		{`"responses":{}`, htmlType, loginPage, true},
		{returns("*/*"), htmlType, loginPage, true},
		{returns("application/octet-stream"), htmlType, loginPage, true},
	} {
		sh, _ := mounted(t, operation("get", "/v", tc.responses), answer(http.StatusOK, tc.sent, tc.body))
		r := call(sh, "op")
		warns := strings.Contains(r.Stdout+r.Stderr, "The answer is")
		equal(t, fmt.Sprint(tc, r.ExitCode, strings.Contains(r.Stdout, "</"), warns), fmt.Sprint(tc, 0, true, tc.warns))
	}
}

func TestAnEmptyAnswerInPlaceOfDataIsAdmitted(t *testing.T) {
	sh, _ := mounted(t, operation("get", "/v", describes(`{"type":"array"}`)), answer(http.StatusOK, jsonType, ""))
	e2e.Contains(t, call(sh, "op").Stdout, `"warnings":["The answer is empty`)
}

// closesAfter sends a body that only the close of the connection ends.
func closesAfter(contentType, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		conn, _, _ := http.NewResponseController(w).Hijack()
		defer conn.Close()
		fmt.Fprintf(conn, "HTTP/1.1 200 OK\r\nContent-Type: %s\r\nConnection: close\r\n\r\n%s", contentType, body)
	}
}

func TestNoCutOfAValueIsASuccess(t *testing.T) {
	const value = `{"a":["é",1.5,true,{"b":null}],"c":"\""}`
	pretty := strings.NewReplacer(",", ",\n  ", "{", "{\n").Replace(value)
	for _, tc := range []struct{ declared, sent, before, item string }{
		{jsonType, jsonType, "", value},
		{jsonType, "text/plain", "", pretty},
		{jsonType, jsonType, "{}\n", value},
		{jsonType, eventsType, "data: 1\n\n", "data: " + value},
		{linesType, linesType, "{}\n", value},
		{linesType, jsonType, "{}", pretty},
		{eventsType, eventsType, "data: 1\n\n", "event: a\ndata: " + value},
	} {
		bodies := make(chan string, 1)
		sh, _ := mounted(t, operation("get", "/v", returns(tc.declared)), func(w http.ResponseWriter, r *http.Request) { closesAfter(tc.sent, <-bodies)(w, r) })
		for length := 1; length <= len(tc.item); length++ {
			body := tc.before + tc.item[:length]
			bodies <- body
			if r := call(sh, "op"); length < len(tc.item) && outcome(r) != openapi.CodeUnreachable || length == len(tc.item) && r.Err != nil {
				t.Errorf("%q as %s: %s", body, tc.sent, r.Stdout)
			}
		}
	}
}

func TestDamagedJSONIsAFailure(t *testing.T) {
	for _, declared := range []string{jsonType, linesType} {
		for _, body := range []string{`{"a":"b` + "\n" + `{"a":1}`, `{"a":1}<br>Notice`, "{\n\"a\": NaN\n}"} {
			sh, _ := mounted(t, operation("get", "/v", returns(declared)), answer(http.StatusOK, declared, body))
			e2e.Contains(t, call(sh, "op").Stdout, `"API_ERROR"`, "JSON is damaged")
		}
	}
}

func TestAnAnswerThatEndsInAnErrorIsAFailure(t *testing.T) {
	const progress, failed = `{"status":"Pulling"}` + "\r\n", `{"errorDetail":{"message":"no space"},"error":"no space"}` + "\r\n"
	for _, tc := range []struct{ declared, body string }{
		{jsonType, progress + failed},
		{jsonType, failed},
		{jsonType, `{"ok":false,"error":"no space"}`},
		{jsonType, `{"data":null,"errors":[{"message":"no space"}]}`},
		{jsonType, `{"success":false,"msg":"no space"}`},
		{jsonType, `{"success":false,"errors":[{"code":1,"message":"no space"}],"result":null}`},
		{jsonType, `{"status":"error","message":"no space"}`},
		{eventsType, `{"error":"no space"}`},
		{eventsType, "data: 1\n\n{\n  \"error\": {\"message\": \"no space\"}\n}\n\n"},
		{linesType, progress + failed},
		{jsonType, `{"type":"ERROR","object":{"kind":"Status","message":"no space","code":504}}`},
		{linesType, `{"type":"ERROR","object":{"kind":"Status","message":"no space","code":410}}`},
		{eventsType, "data: 1\n\nevent: error\ndata: no space\n\n"},
		{eventsType, `data: {"error":{"message":"no space"}}` + "\n\ndata: [DONE]\n\n"},
	} {
		sh, _ := mounted(t, operation("post", "/v", returns(tc.declared)), answer(http.StatusOK, tc.declared, tc.body))
		e2e.Contains(t, call(sh, "op").Stdout, `"ok":false,"error":{"code":"API_ERROR"`, `reported an error: no space"`)
	}
	sh, _ := mounted(t, operation("get", "/v", describes(`{"properties":{"id":{}}}`)), answer(http.StatusOK, jsonType, failed))
	equal(t, outcome(call(sh, "op")), openapi.CodeAPI)
}

func TestDataAboutAnErrorIsASuccess(t *testing.T) {
	for _, tc := range []struct{ responses, body string }{
		{returns(jsonType), `{"id":7,"error":"the job failed"}`},
		{returns(jsonType), `{"status":"failed","error":"the job failed"}`},
		{returns(jsonType), `{"ok":true,"errors":["a row was skipped"]}`},
		{returns(jsonType), `{"error":null,"errors":[],"message":"done"}`},
		{returns(jsonType), `{"errors":3}`},
		{describes(`{"oneOf":[{"type":"array"},{"properties":{"errors":{}}}]}`), `{"errors":["line 1"]}`},
		{returns(linesType), `{"error":"once"}` + "\n" + `{"a":1}`},
	} {
		sh, _ := mounted(t, operation("post", "/v", tc.responses), answer(http.StatusOK, jsonType, tc.body))
		equal(t, fmt.Sprint(tc.body, call(sh, "op").ExitCode), tc.body+"0")
	}
	sh, _ := mounted(t, operation("get", "/v"), answer(http.StatusOK, jsonType, `{"error":"stored"}`))
	e2e.Contains(t, call(sh, "op").Stdout, `"ok":true`, "looks like an error")
}

func TestEachPageOfAListIsChecked(t *testing.T) {
	for _, second := range []http.HandlerFunc{answer(http.StatusOK, htmlType, loginPage), closesAfter(jsonType, `[{"id":`)} {
		sh, _ := mounted(t, operation("get", "/v", describes(`{"type":"array"}`)), func(w http.ResponseWriter, r *http.Request) {
			if r.URL.RawQuery != "" {
				second(w, r)
				return
			}
			w.Header().Set("Link", `</v?page=2>; rel="next"`)
			answer(http.StatusOK, jsonType, `[{"id":1}]`)(w, r)
		})
		e2e.Contains(t, call(sh, "op --all").Stdout, `{"ok":false,"data":[{"id":1}],`)
	}
}

func TestAProblemIsAFailureWhateverItsStatus(t *testing.T) {
	const problemType, problem = "application/problem+json", `{"title":"No space","status":507}`
	sh, _ := mounted(t, operation("get", "/v", returns(jsonType)), answer(http.StatusOK, problemType, problem))
	equal(t, outcome(call(sh, "op")), openapi.CodeAPI)
	sh, _ = mounted(t, operation("get", "/v", returns(problemType)), answer(http.StatusOK, problemType, problem))
	equal(t, outcome(call(sh, "op")), problem)
}

func TestADoubtfulSuccessSaysSo(t *testing.T) {
	for _, tc := range []struct{ responses, sent, body, want string }{
		{describes(`{"properties":{"success":{}}}`), jsonType, `{"success":false}`, "looks like an error"},
		{returns(jsonType), jsonType, `{"ok":false,"error":"no space","warning":"old token"}`, "looks like an error"},
		{describes(`{"type":"array"}`), jsonType, `{"message":"Please log in"}`, "holds no list"},
		{returns(jsonType), jsonType, "{\"name\":\"caf\xe9\"}", "not valid UTF-8"},
		{returns(eventsType), eventsType, "event: error\ndata: no space\n\nevent: done\ndata: {}\n\n", "reports an error: no space"},
		{returns(jsonType), jsonType, `{"error":"no space"}` + "\n{}", "reports an error: no space"},
		{returns(eventsType), eventsType, `{"id":1}` + "\n\n", `"data":{"id":1}`},
		{returns(eventsType), eventsType, ": hello\nPlease log in\n", `{"type":"chunk","data":"Please log in"}`},
	} {
		sh, _ := mounted(t, operation("post", "/v", tc.responses), answer(http.StatusOK, tc.sent, tc.body))
		e2e.Contains(t, call(sh, "op").Stdout, `"ok":true`, tc.want)
	}
}

func TestAStreamThatEndsInTextHasAWarning(t *testing.T) {
	for body, isWarned := range map[string]bool{"{\"id\":1}\nupstream timed out\n": true, "starting\n{\"id\":1}\n": false, "one\ntwo\n": false} {
		sh, _ := mounted(t, operation("get", "/v", returns(linesType)), answer(http.StatusOK, linesType, body))
		equal(t, strings.Contains(call(sh, "op").Stdout, "may be cut short"), isWarned)
	}
}
