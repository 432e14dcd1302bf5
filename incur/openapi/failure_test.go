package openapi_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/httpapi"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/incur/openapi"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
	"github.com/incurgo/incur-go/middleware"
)

// withHeaders answers with a status, an empty object, and headers written as "Name: value".
func withHeaders(status int, headers ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Date", "Thu, 01 Jan 2026 00:00:00 GMT") // which is 1767225600
		for _, header := range headers {
			name, value, _ := strings.Cut(header, ": ")
			w.Header().Add(name, value)
		}
		answer(status, jsonType, "{}")(w, r)
	}
}

func TestAFailureKeepsWhatTheServiceSaid(t *testing.T) {
	for body, want := range map[string]string{
		`{"message":"No such pet"}`:                     `"409 Conflict: No such pet","details":{"body":{"message":"No such pet"},"method":"GET","path":"/v","status":409}`,
		`{"error":{"message":"gone","code":7}}`:         `"409 Conflict: gone"`,
		`{"errors":[{"detail":"a"},{"detail":"b"}]}`:    `"409 Conflict: a; b"`,
		`{"title":"Missing","detail":"Pet 7 is gone."}`: `"409 Conflict: Pet 7 is gone."`,
		"<html><title>Oops</title><p>Long</p></html>":   `"409 Conflict: Oops","details":{"body":"<html>`,
		"": `"409 Conflict","details":{"method"`,
	} {
		sh, _ := mounted(t, operation("get", "/v"), answer(http.StatusConflict, "", body))
		e2e.Contains(t, call(sh, "op").Stdout, `{"code":"API_ERROR","message":`+want)
	}
}

func TestAFailureNamesItsRequest(t *testing.T) {
	s := newService(t, withHeaders(http.StatusNotFound, "X-GitHub-Request-Id: r1", "Server: s", "X-Shard: 4"))
	doc := operation("delete", "/v/{id}", `"parameters":[{"name":"key","in":"query","schema":{"type":"string"}}]`)
	r := call(incurtest.New(t, appOf(openapi.Options{Document: doc, BaseURL: s.URL + "/base", ResponseHeaders: []string{"X-Shard"}})), "op 7 --key private --yes")
	e2e.Contains(t, r.Stdout, "DELETE "+s.URL+"/base/v/7. ", `"headers":{"x-github-request-id":"r1","x-shard":"4"},"method":"DELETE","path":"/base/v/7"`)
	e2e.Lacks(t, r.Stdout, "private", "meta")
}

func deepFailure(levels int) string {
	return strings.Repeat(`{"error":`, levels) + `"deep"` + strings.Repeat("}", levels)
}

func TestADeepFailureIsKeptAsText(t *testing.T) {
	sh, _ := mounted(t, operation("get", "/v"), answer(http.StatusBadRequest, jsonType, deepFailure(6000)))
	equal(t, call(sh, "op").Err.Details["body"], any(deepFailure(6000)))
}

func BenchmarkDeepFailure(b *testing.B) {
	for _, levels := range []int{60, 600, 6000} {
		s := httptest.NewServer(answer(http.StatusBadRequest, jsonType, deepFailure(levels)))
		sh := incurtest.New(b, appOf(openapi.Options{Document: operation("get", "/v"), BaseURL: s.URL}))
		b.Run(fmt.Sprint(levels), func(b *testing.B) {
			for b.Loop() {
				call(sh, "op --format yaml")
			}
		})
		s.Close()
	}
}

func TestARateLimitIsRetryableAfterItsDelay(t *testing.T) {
	for _, tc := range []struct {
		status        int
		headers, want string
	}{
		{403, "Retry-After: 60", "true 1m0s"},
		{403, "X-RateLimit-Remaining: 0|X-RateLimit-Reset: 1767225690", "true 1m30s"},
		{403, "X-RateLimit-Remaining: 12|X-RateLimit-Reset: 1767225690", "false 0s"},
		{403, "", "false 0s"},
		{429, "X-RateLimit-Remaining: 12|X-RateLimit-Reset: 1767225690", "true 0s"},
		{429, "Retry-After: 2|X-RateLimit-Reset: 1767225690", "true 2s"},
		{429, "X-Rate-Limit-Reset: 1767225605000", "true 5s"},
		{429, "X-RateLimit-Reset: 1767225000", "true 0s"},
		{429, "RateLimit-Reset: 30", "true 30s"},
		{429, "X-RateLimit-Remaining: 0|X-RateLimit-Reset-After: 1.5", "true 1.5s"},
		{429, "X-RateLimit-Remaining-Requests: 9|X-RateLimit-Reset-Requests: 6m0s|X-RateLimit-Remaining-Tokens: 0|X-RateLimit-Reset-Tokens: 20ms", "true 20ms"},
		{429, "Acme-RateLimit-Requests-Reset: 2026-01-01T00:00:07Z", "true 7s"},
		{429, `RateLimit: "day";r=5;t=9000, "minute";r=0;t=40`, "true 40s"},
		{429, "RateLimit: limit=10, remaining=0, reset=8", "true 8s"},
		{429, "RateLimit-Reset: 1e300|X-RateLimit-Reset: NaN", "true 0s"},
	} {
		sh, _ := mounted(t, operation("get", "/v"), withHeaders(tc.status, strings.Split(tc.headers, "|")...))
		e := call(sh, "op").Err
		equal(t, fmt.Sprint(tc.headers, ": ", e.Retryable, e.RetryAfter), tc.headers+": "+tc.want)
		equal(t, strings.Contains(e.Hint, "credentials"), !e.Retryable)
	}
	sh, _ := mounted(t, operation("get", "/v"), answer(http.StatusForbidden, jsonType, `{"message":"You have exceeded a secondary rate limit."}`))
	equal(t, call(sh, "op").Err.Retryable, true)
}

func retrying(t *testing.T, doc []byte, handler http.HandlerFunc) (*incurtest.Shell, *service) {
	s := newService(t, handler)
	retry := middleware.Retry(middleware.RetryOptions{Delay: time.Microsecond})
	return incurtest.New(t, appOf(openapi.Options{Document: doc, BaseURL: s.URL, Middleware: []incur.Middleware{retry}})), s
}

func TestOnlyARequestThatCannotActTwiceIsRetried(t *testing.T) {
	for _, tc := range []struct {
		method   string
		statuses []int
		sent     int
	}{
		{"get", []int{502, 504, 200}, 3},
		{"put", []int{504, 200}, 2},
		{"get", []int{500}, 1},
		{"post", []int{429, 408, 200}, 3},
		{"post", []int{429, 503}, 2},
		{"post", []int{503}, 1},
		{"post", []int{502}, 1},
		{"post", []int{303, 429}, 2},
	} {
		statuses := make(chan int, len(tc.statuses))
		for _, status := range tc.statuses {
			statuses <- status
		}
		close(statuses)
		sh, s := retrying(t, operation(tc.method, "/v"), func(w http.ResponseWriter, r *http.Request) {
			withHeaders(max(<-statuses, http.StatusOK), "Location: /result")(w, r)
		})
		r := call(sh, "op")
		equal(t, fmt.Sprint(tc, len(s.take()), r.Err == nil), fmt.Sprint(tc, tc.sent, tc.statuses[len(tc.statuses)-1] == http.StatusOK))
	}
}

func TestAWriteThatMayHaveRunSaysSo(t *testing.T) {
	gone := httptest.NewServer(nil)
	gone.Close()
	for _, handler := range []http.HandlerFunc{withHeaders(500), withHeaders(504), withHeaders(303, "Location: "+gone.URL)} {
		sh, _ := mounted(t, operation("post", "/v"), handler)
		e := call(sh, "op").Err
		equal(t, e.Retryable, false)
		e2e.Contains(t, e.Hint, "may have taken effect")
	}
}

func TestOnlyABusyServiceIsRetryable(t *testing.T) {
	for _, tc := range []struct {
		status           int
		retryAfter, want string
	}{
		{429, "7", `429 7 "retryable":true,"retryAfter":7,`},
		{503, "Thu, 01 Jan 2026 00:01:30 GMT", `503 90 "retryable":true,"retryAfter":90,`},
		{503, "soon", `503  "retryable":true,`},
		{500, "7", `502  `},
		{422, "", `422  `},
	} {
		s := newService(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Date", "Thu, 01 Jan 2026 00:00:00 GMT")
			w.Header().Set("Retry-After", tc.retryAfter)
			w.WriteHeader(tc.status)
		})
		w := httptest.NewRecorder()
		app := appOf(openapi.Options{Document: operation("get", "/v"), BaseURL: s.URL})
		httpapi.Handler(app, incur.Process{}, httpapi.Options{}).ServeHTTP(w, httptest.NewRequest(http.MethodGet, "http://localhost/api/op", nil))
		_, rest, _ := strings.Cut(w.Body.String(), http.StatusText(tc.status)+`",`)
		advice, _, _ := strings.Cut(rest, `"details"`)
		equal(t, fmt.Sprint(w.Code, " ", w.Header().Get("Retry-After"), " ", advice), tc.want)
	}
}

func TestAWriteIsRetryableOnlyIfItWasNeverSent(t *testing.T) {
	sh, s := mounted(t, operation("post", "/v"), func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	dropped := call(sh, "op").Err
	s.Close()
	refused := call(sh, "op").Err
	equal(t, fmt.Sprintln(dropped.Code, dropped.Retryable, refused.Code, refused.Retryable), "API_UNREACHABLE false API_UNREACHABLE true\n")
}

func TestATokenAcrossTheCutOfABodyIsRedacted(t *testing.T) {
	const token = "sekret-0123456789abcdef"
	body := strings.Repeat("x", 64<<10-len(token)+1) + token
	sh, _ := mounted(t, operation("get", "/v"), answer(http.StatusInternalServerError, "text/plain", body))
	sh.Env["TOOL_API_TOKEN"] = token
	e2e.Contains(t, call(sh, "op").Stdout, "x[redacted]")
}
