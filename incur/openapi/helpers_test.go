package openapi_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/incur/openapi"
)

// service is a loopback server that keeps the requests it gets.
type service struct {
	*httptest.Server
	mu       sync.Mutex
	requests []received
}

type received struct {
	*http.Request
	body string
}

// newService answers with handler, or if that is nil with an empty object.
func newService(t *testing.T, handler http.HandlerFunc) *service {
	s := &service{}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		s.mu.Lock()
		s.requests = append(s.requests, received{r.Clone(t.Context()), string(body)})
		s.mu.Unlock()
		if handler != nil {
			handler(w, r)
		}
	}))
	t.Cleanup(s.Close)
	return s
}

// take returns the requests since the last call.
func (s *service) take() []received {
	s.mu.Lock()
	defer s.mu.Unlock()
	all := s.requests
	s.requests = nil
	return all
}

// only returns the one request since the last call.
func (s *service) only(t *testing.T, r incurtest.Result) received {
	t.Helper()
	all := s.take()
	if len(all) != 1 {
		t.Fatalf("%d requests came, after %s%s", len(all), r.Stdout, r.Stderr)
	}
	return all[0]
}

func answer(status int, contentType, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

// document is OpenAPI 3 with these paths, and any further members.
func document(paths string, more ...string) []byte {
	return []byte(`{"openapi":"3.1.0",` + strings.Join(append(more, `"paths":{`+paths+`}`), ",") + `}`)
}

// operation is a document whose one operation has the id "op", and any further members.
func operation(method, path string, members ...string) []byte {
	return document(`"` + path + `":{"` + method + `":{` + strings.Join(append(members, `"operationId":"op"`), ",") + `}}`)
}

func appOf(opts openapi.Options) *incur.App {
	app := incur.New("tool", incur.Options{})
	app.Add(openapi.Mount("api", opts))
	return app
}

// mounted returns a shell for doc, whose service answers with handler.
func mounted(t *testing.T, doc []byte, handler http.HandlerFunc) (*incurtest.Shell, *service) {
	s := newService(t, handler)
	return incurtest.New(t, appOf(openapi.Options{Document: doc, BaseURL: s.URL})), s
}

// call runs "api LINE" as an agent.
func call(sh *incurtest.Shell, line string, more ...string) incurtest.Result {
	return sh.Agent(append(strings.Fields("api "+line), more...)...)
}

// outcome is a run's data, or its error's code.
func outcome(r incurtest.Result) string {
	if r.Err != nil {
		return r.Err.Code
	}
	return r.Data
}

// commands lists the full names of an app's commands.
func commands(app *incur.App) string {
	var names []string
	for _, c := range app.List(context.Background(), incur.Process{}).Commands() {
		names = append(names, strings.TrimPrefix(c.Name, "api "))
	}
	return strings.Join(names, ", ")
}

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("\n got: %+v\nwant: %+v", got, want)
	}
}
