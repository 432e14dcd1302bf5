package main

import (
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

func echoServer(t *testing.T) *httptest.Server {
	t.Helper()
	var wasBusy atomic.Bool
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		if r.Header.Get("Authorization") != "Bearer open-sesame" {
			w.WriteHeader(http.StatusUnauthorized)
		}
		if r.URL.Path == "/me" {
			fmt.Fprint(w, `{"user":{"userName":"ann"}}`)
			return
		}
		if r.URL.Path == "/busy" && !wasBusy.Swap(true) {
			w.WriteHeader(http.StatusTooManyRequests)
		}
		fmt.Fprintf(w, `{"request":%q}`, r.Method+" "+r.URL.Path)
	}))
	t.Cleanup(server.Close)
	return server
}

func TestAPICallsAServiceWithNoGoWritten(t *testing.T) {
	tool := e2e.Build(t, "incur/cmd/incur").With("INCUR_API_TOKEN=open-sesame", "INCUR_API_BASE_URL="+echoServer(t).URL)
	tool.WriteFile("my api.yaml", petsDocument)
	for line, want := range map[string]string{
		"api DOC pets list":                  `{"ok":true,"data":{"request":"GET /pets"}}`,
		"--format yaml api DOC pets list":    "request: GET /pets",
		"api DOC api-completions list":       "GET /completions",
		"api DOC request post /busy":         `{"ok":true,"data":{"request":"POST /busy"}}`,
		"api DOC":                            "Usage: incur api 'my api.yaml' <command>",
		"api DOC pets delete 7":              `"command":"incur api 'my api.yaml' pets delete 7 --yes"`,
		"api DOC pets lisst":                 "incur api 'my api.yaml' pets list",
		"api DOC pets list --base-url ftp:x": "VALIDATION_ERROR",
		"api --json DOC":                     "directly after 'api'",
		"api missing.yaml pets list":         "missing.yaml",
		"api missing.yaml":                   `"code":"BAD_DOCUMENT"`,
		"help api":                           "Call any OpenAPI service",
		"new api --dry-run":                  "greet.go",
	} {
		args := strings.Fields(line)
		if i := slices.Index(args, "DOC"); i >= 0 {
			args[i] = "my api.yaml"
		}
		e2e.Contains(t, tool.Pipe(args...).Stdout, want)
	}
}

func TestAPIFetchesItsDocumentWithTheClientsFlags(t *testing.T) {
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, petsDocument) }))
	defer server.Close()
	tool := e2e.Build(t, "incur/cmd/incur")
	tool.WriteFile("ca.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})))
	e2e.Contains(t, tool.Pipe("api", server.URL).Stdout, codeBadDocument, "with --ca-file")
	e2e.Contains(t, tool.Pipe("openapi", "compile", server.URL, "-o", "api.index").Stdout, codeBadDocument, "with --ca-file")
	e2e.Contains(t, tool.Pipe("openapi", "compile", server.URL, "-o", "api.index", "--ca-file", "ca.pem").Stdout, `"written":true`)
	e2e.Contains(t, tool.Pipe("api", server.URL, "--ca-file=ca.pem").Stdout, "pets")
}
