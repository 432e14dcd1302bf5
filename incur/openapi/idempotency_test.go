package openapi_test

import (
	"context"
	"net/http"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/httpclient"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/incur/openapi"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
	"github.com/incurgo/incur-go/middleware"
)

const (
	keyParam = `{"name":"Idempotency-Key","in":"header","required":true,"schema":{"type":"string"}}`
	// dropped stands for a status where the service drops the connection.
	dropped = -1
)

// withKeyedWrite returns a shell that retries, whose service answers with each status in turn and then with 200.
func withKeyedWrite(t *testing.T, param string, statuses ...int) (*incurtest.Shell, *service) {
	var count atomic.Int64
	s := newService(t, func(w http.ResponseWriter, _ *http.Request) {
		switch n := int(count.Add(1)); {
		case n > len(statuses):
		case statuses[n-1] == dropped:
			panic(http.ErrAbortHandler)
		default:
			w.Header().Set("Connection", "close") // On a reused connection, net/http repeats a request with a key by itself.
			w.WriteHeader(statuses[n-1])
		}
	})
	app := appOf(openapi.Options{Document: operation("post", "/charges", `"parameters":[`+param+`]`), BaseURL: s.URL})
	httpclient.Install(app, httpclient.Options{})
	app.Use(middleware.Retry(middleware.RetryOptions{Delay: time.Microsecond}))
	return incurtest.New(t, app), s
}

// keysSent returns how many requests came, and their one key.
func keysSent(t *testing.T, s *service) (count int, key string) {
	t.Helper()
	all := s.take()
	for _, r := range all {
		key = r.Header.Get("Idempotency-Key")
		equal(t, key, all[0].Header.Get("Idempotency-Key"))
	}
	return len(all), key
}

func TestAWriteIsRetriedUnderOneKeyForEachCall(t *testing.T) {
	sh, s := withKeyedWrite(t, keyParam, dropped, 502)
	equal(t, outcome(call(sh, "op")), "{}")
	count, first := keysSent(t, s)
	if count != 3 || !regexp.MustCompile(`^[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$`).MatchString(first) {
		t.Errorf("%d requests had the key %q", count, first)
	}
	if second := s.only(t, call(sh, "op")).Header.Get("Idempotency-Key"); second == first {
		t.Error("two calls share a key")
	}
	if r := call(sh, "op --schema"); strings.Contains(r.Data, `"idempotent":true`) {
		t.Errorf("calling it twice does the work twice, but its schema is %s", r.Data)
	}
}

func TestAFailureInDoubtGivesTheKeyAndIsNotRetryable(t *testing.T) {
	for _, statuses := range [][]int{{dropped, dropped, dropped}, {504, 429, 429}, {503, 409}, {500}} {
		sh, s := withKeyedWrite(t, keyParam, statuses...)
		r := call(sh, "op")
		count, key := keysSent(t, s)
		if r.Err == nil || r.Err.Retryable || count != len(statuses) {
			t.Fatalf("%v: after %d requests, %s", statuses, count, r.Stdout)
		}
		e2e.Contains(t, r.Stdout, "add --idempotency-key "+key, `"idempotencyKey":"`+key)
	}
	for status, isRetryable := range map[int]bool{429: true, 422: false} {
		sh, _ := withKeyedWrite(t, keyParam, status, status, status)
		if r := call(sh, "op"); r.Err.Retryable != isRetryable || strings.Contains(r.Stdout, "idempotency") {
			t.Errorf("nothing has happened, but got %s", r.Stdout)
		}
	}
}

func TestACallThatIsEndedGivesItsKey(t *testing.T) {
	for code, cause := range map[string]error{incur.CodeCancelled: context.Canceled, incur.CodeTimeout: &incur.Error{Code: incur.CodeTimeout, Retryable: true}} {
		ctx, end := context.WithCancelCause(t.Context())
		s := newService(t, func(_ http.ResponseWriter, r *http.Request) {
			end(cause)
			<-r.Context().Done()
		})
		app := appOf(openapi.Options{Document: operation("post", "/charges", `"parameters":[`+keyParam+`]`), BaseURL: s.URL})
		var out strings.Builder
		app.Run(ctx, incur.Process{Args: []string{"api", "op", "--json"}, Stdout: &out})
		_, key := keysSent(t, s)
		e2e.Contains(t, out.String(), code, "add --idempotency-key "+key)
		e2e.Lacks(t, out.String(), "retryable")
	}
}

func TestTheCallersKeyWins(t *testing.T) {
	for _, flag := range []string{"--idempotency-key=mine", "--header=Idempotency-Key: mine"} {
		sh, s := withKeyedWrite(t, keyParam, 502, 502, 502)
		equal(t, call(sh, "op", flag).Err.Retryable, true)
		count, key := keysSent(t, s)
		equal(t, count, 3)
		equal(t, key, "mine")
	}
	sh, s := withKeyedWrite(t, keyParam, 502)
	equal(t, s.only(t, call(sh, "op", "--header=Idempotency-Key:")).Header.Get("Idempotency-Key"), "")
}

func TestNoKeyIsMadeWhereNoneWouldFit(t *testing.T) {
	for _, param := range []string{
		``,
		`{"name":"Idempotency-Key","in":"query"}`,
		`{"name":"Idempotency-Key","in":"header","schema":{"type":"string","maxLength":32}}`,
		`{"name":"Idempotency-Key","in":"header","schema":{"type":"string","pattern":"^[0-9]+$"}}`,
		`{"name":"Idempotency-Key","in":"header","schema":{"type":"integer"}}`,
	} {
		sh, s := withKeyedWrite(t, param, 502)
		equal(t, s.only(t, call(sh, "op")).Header.Get("Idempotency-Key"), "")
	}
	sh, _ := mounted(t, operation("get", "/charges", `"parameters":[`+keyParam+`]`), nil)
	equal(t, outcome(call(sh, "op")), incur.CodeValidation)
}

func TestAWriteWithNoKeyIsNotRetryableAfterATimeLimit(t *testing.T) {
	for method, isRetryable := range map[string]bool{"post": false, "put": true, "get": true} {
		for _, hasAnswerBegun := range []bool{false, true} {
			ctx, end := context.WithCancelCause(t.Context())
			s := newService(t, func(w http.ResponseWriter, r *http.Request) {
				if hasAnswerBegun {
					w.(http.Flusher).Flush()
					time.Sleep(20 * time.Millisecond)
				}
				end(&incur.Error{Code: incur.CodeTimeout, Retryable: true})
				<-r.Context().Done()
			})
			_, err := appOf(openapi.Options{Document: operation(method, "/charges"), BaseURL: s.URL}).Invoke(ctx, incur.Request{Path: []string{"api", "op"}})
			e := incur.AsError(err)
			equal(t, e.Code, incur.CodeTimeout)
			equal(t, e.Retryable, isRetryable)
			equal(t, strings.Contains(e.Hint, "may have taken effect"), !isRetryable)
		}
	}
}

func TestRowsCannotShareAKey(t *testing.T) {
	sh, s := withKeyedWrite(t, keyParam, 500)
	r := call(sh, "op --each [{},{}]")
	_, key := keysSent(t, s)
	e2e.Contains(t, r.Err.Hint, key+" in its row")

	for _, line := range []string{`--each [{},{}] --idempotency-key a`, `--each [{"Idempotency-Key":"a"},{},{"Idempotency-Key":"a"}]`} {
		r = call(sh, "op "+line)
		e2e.Contains(t, r.Stdout, incur.CodeValidation, "the same as in an earlier row")
		equal(t, len(s.take()), 0)
	}
	r = call(sh, "op --each [{},{}] --keep-going --header Idempotency-Key:a")
	e2e.Contains(t, r.Stdout, "--header would give every row the same Idempotency-Key", `"succeeded":0`)
	equal(t, len(s.take()), 0)
	equal(t, call(sh, `op --each [{},{"Idempotency-Key":"b"}] --idempotency-key a`).Err == nil, true)
	equal(t, len(s.take()), 2)
}
