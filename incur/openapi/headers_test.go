package openapi_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/incur/openapi"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

func TestStatusAndHeadersReachTheCaller(t *testing.T) {
	for _, tc := range []struct {
		status        int
		headers, want string
	}{
		{200, "X-Request-Id: 1|ETag: a", `{"ok":true,"data":{}}`},
		{201, "", `{"ok":true,"data":{}}`},
		{201, "Location: /pets/7", `"meta":{"upstream":{"status":201,"headers":{"location":"/pets/7"}}}`},
		{202, "Location: /jobs/1|Retry-After: 5", `carried it out yet."],"upstream":{"status":202,"headers":{"location":"/jobs/1","retry-after":"5"}}`},
		{207, "", `may have failed (207); the data has the status of each."],"upstream":{"status":207}`},
		{200, `Warning: 299 - "unknown field \"a\""|Warning: odd`, `"warnings":["The service warns: unknown field \"a\"","The service warns: odd"]`},
		{200, "Deprecation: @1767225600", `has announced that it will."],"upstream":{"status":200,"headers":{"deprecation":"@1767225600"}}`},
		{200, "Sunset: Fri, 01 Jan 2027 00:00:00 GMT", `"The service will withdraw this operation on Fri, 01 Jan 2027 00:00:00 GMT"`},
	} {
		sh, _ := mounted(t, operation("post", "/v"), withHeaders(tc.status, strings.Split(tc.headers, "|")...))
		for _, r := range []incurtest.Result{call(sh, "op"), sh.MCP("api op", ""), sh.HTTP("api op", "")} {
			e2e.Contains(t, r.Stdout, tc.want)
		}
	}
}

func TestAPersonSeesWhereAResultIs(t *testing.T) {
	sh, _ := mounted(t, operation("post", "/v"), withHeaders(http.StatusAccepted, "Location: /jobs/1"))
	e2e.Contains(t, sh.Person("api", "op").Stderr, "(202)", "location: /jobs/1")
	e2e.Lacks(t, sh.Person("api", "op", "--quiet").Stderr, "location")
}

func TestAnyHeaderCanBeAskedFor(t *testing.T) {
	s := newService(t, withHeaders(http.StatusOK, "ETag: v1", "X-Echo: my-secret-token", "Set-Cookie: session=1"))
	sh := incurtest.New(t, appOf(openapi.Options{Document: operation("get", "/v"), BaseURL: s.URL, ResponseHeaders: []string{"etag"}}))
	sh.Env["TOOL_API_TOKEN"] = "my-secret-token"
	e2e.Contains(t, sh.MCP("api op", "").Stdout, `"headers":{"etag":"v1"}`)
	full := call(sh, "op --full-output").Stdout
	e2e.Contains(t, full, `"etag":"v1"`, `"x-echo":`)
	e2e.Lacks(t, full, "my-secret-token", "session")
}

func TestOnlyAWritesDocumented304IsASuccess(t *testing.T) {
	const documented = `"responses":{"204":{"description":"no error"},"304":{"description":"container already started"}}`
	index, err := openapi.Compile(t.Context(), openapi.Options{Document: operation("post", "/v", documented)})
	equal(t, err, nil)
	sh, _ := mounted(t, index, withHeaders(http.StatusNotModified))
	e2e.Contains(t, strings.ToLower(call(sh, "op").Stdout), `{"ok":true,"data":{},`, "(304): container already started", `"upstream":{"status":304}`)
	for _, doc := range [][]byte{operation("post", "/v"), operation("get", "/v", documented)} {
		sh, _ := mounted(t, doc, withHeaders(http.StatusNotModified))
		equal(t, outcome(call(sh, "op")), openapi.CodeAPI)
	}
}
