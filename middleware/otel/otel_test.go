package otel_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"

	"go.opentelemetry.io/otel/trace"
	"go.opentelemetry.io/otel/trace/noop"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/incur/openapi"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
	"github.com/incurgo/incur-go/middleware/otel"
)

// With no SDK a span has its parent's ids, which is enough to see where a trace comes from and goes.
const (
	inVariable = "00-11111111111111111111111111111111-1111111111111111-01"
	inHeader   = "00-22222222222222222222222222222222-2222222222222222-01"
)

func TestWhereATraceComesFrom(t *testing.T) {
	sh := incurtest.Middleware(t, otel.Trace(otel.Options{Provider: noop.NewTracerProvider()}), func(c *incur.Call) (string, error) {
		return trace.SpanContextFromContext(c.Context()).TraceID().String()[:2], nil
	})
	sh.Env["TRACEPARENT"] = inVariable
	got := sh.Agent().Data + sh.MCP("", "").Data + sh.HTTP("", "").Data
	sh.Header["traceparent"] = inHeader
	if got += sh.HTTP("", "").Data; got != `"11""11""00""22"` {
		t.Errorf("got %s", got)
	}
}

func TestATraceGoesOnToChildrenAndServices(t *testing.T) {
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.Header.Get("traceparent")) }))
	defer service.Close()
	app := incur.New("tool", incur.Options{})
	app.Use(otel.Trace(otel.Options{}))
	app.Add(openapi.Mount("api", openapi.Options{BaseURL: service.URL, Document: []byte(`{"openapi":"3.1.0","paths":{"/a":{"get":{"operationId":"getA"}}}}`)}))
	app.Add(incur.Command[incur.None, string]{Name: "child", Run: func(c *incur.Context[incur.None]) (string, error) {
		cmd := exec.Command(os.Args[0], "-test.list=none")
		_ = c.Exec(cmd) // only its variables matter
		return strings.Join(cmd.Env, " "), nil
	}})
	sh := incurtest.New(t, app)
	sh.Env["TRACEPARENT"], sh.Env["TRACESTATE"], sh.Header["traceparent"] = inVariable, "outer=1", inHeader
	e2e.Contains(t, sh.HTTP("api getA", "").Data, inHeader)
	child := sh.HTTP("child", "").Data
	e2e.Contains(t, child, "TRACEPARENT="+inHeader)
	e2e.Lacks(t, child, inVariable, "outer=1")
}

func ExampleTrace() {
	app := incur.New("tool", incur.Options{})
	app.Use(otel.Trace(otel.Options{}))
	app.Add(incur.Command[incur.None, string]{Run: func(c *incur.Context[incur.None]) (string, error) {
		return trace.SpanContextFromContext(c.Context()).TraceID().String(), nil
	}})
	app.Run(context.Background(), incur.Process{Env: []string{"TRACEPARENT=" + inVariable}, Stdout: os.Stdout})
	// Output: {"ok":true,"data":"11111111111111111111111111111111"}
}
