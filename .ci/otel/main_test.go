//go:build unix

package main

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	collector "go.opentelemetry.io/proto/otlp/collector/trace/v1"
	"google.golang.org/protobuf/proto"
)

const (
	inVariable = "00-11111111111111111111111111111111-1111111111111111-01"
	inMeta     = "00-22222222222222222222222222222222-2222222222222222-01"
	overMCP    = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{}}}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"work","arguments":{"end":"success"},"_meta":{"traceparent":"` + inMeta + `"}}}
`
)

// collect returns the address of a loopback collector, and a line for each span that it gets.
func collect(t *testing.T) (string, chan string) {
	spans := make(chan string, 8)
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		var export collector.ExportTraceServiceRequest
		body, _ := io.ReadAll(r.Body)
		if err := proto.Unmarshal(body, &export); err != nil {
			t.Error(err)
			return
		}
		for _, span := range export.GetResourceSpans()[0].GetScopeSpans()[0].GetSpans() {
			code := "OK"
			for _, attribute := range span.GetAttributes() {
				if attribute.GetKey() == "error.type" {
					code = attribute.GetValue().GetStringValue()
				}
			}
			spans <- fmt.Sprintf("%s %s 00-%x-%x-01", span.GetName(), code, span.GetTraceId(), span.GetParentSpanId())
		}
	}))
	t.Cleanup(server.Close)
	return server.URL, spans
}

func TestSpansArriveBeforeExit(t *testing.T) {
	binary := filepath.Join(t.TempDir(), "traced")
	if out, err := exec.Command("go", "build", "-o", binary, ".").CombinedOutput(); err != nil {
		t.Fatalf("%s", out)
	}
	for line, want := range map[string]string{
		"work success": "work OK " + inVariable, "work failure": "work BROKE " + inVariable,
		"work signal": "work CANCELLED " + inVariable, "--mcp": "work OK " + inMeta,
	} {
		t.Run(line, func(t *testing.T) {
			endpoint, spans := collect(t)
			cmd := exec.CommandContext(t.Context(), binary, strings.Fields(line)...)
			cmd.Env, cmd.Stdin = []string{"OTEL_EXPORTER_OTLP_ENDPOINT=" + endpoint, "TRACEPARENT=" + inVariable}, strings.NewReader(overMCP)
			stderr, _ := cmd.StderrPipe()
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			if said, _ := bufio.NewReader(stderr).ReadString('\n'); said == "waiting\n" {
				_ = cmd.Process.Signal(syscall.SIGTERM)
			}
			_ = cmd.Wait()
			if len(spans) != 1 {
				t.Fatalf("%d spans arrived", len(spans))
			}
			if got := <-spans; got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		})
	}
}
