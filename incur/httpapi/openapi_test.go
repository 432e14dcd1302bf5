package httpapi

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

func decode(t *testing.T, text string) any {
	t.Helper()
	value, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	if err != nil {
		t.Fatalf("%v in %s", err, text)
	}
	return value
}

func TestTrafficMatchesTheDocument(t *testing.T) {
	base := start(t, newFixture().App, Options{})
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("mem:///doc", decode(t, fetch(t, base, "GET /openapi.json", "").body)); err != nil {
		t.Fatal(err)
	}
	for _, c := range calls {
		t.Run(c.line, func(t *testing.T) {
			method, path, _ := strings.Cut(c.line, " ")
			path, _, _ = strings.Cut(path, "?")
			check := func(text, part, contentType string) {
				escape := func(key string) string { return url.PathEscape(strings.ReplaceAll(key, "/", "~1")) }
				schema, err := compiler.Compile("mem:///doc#/paths/" + escape(path) + "/" + strings.ToLower(method) + "/" + part + "/content/" + escape(contentType) + "/schema")
				if err != nil {
					t.Fatal(err)
				}
				if err := schema.Validate(decode(t, text)); err != nil {
					t.Error(err)
				}
				if schema.Validate(decode(t, `{"ok":true,"type":"chunk","data":null}`)) == nil {
					t.Errorf("the schema of %s admits nonsense", part)
				}
			}
			if c.body != "" {
				check(c.body, "requestBody", jsonType)
			}
			got, key := fetch(t, base, c.line, c.body), "default"
			if got.status == http.StatusOK {
				key = strconv.Itoa(got.status)
			}
			for line := range strings.Lines(got.body) {
				check(line, "responses/"+key, got.header.Get("Content-Type"))
			}
		})
	}
}

func TestDocument(t *testing.T) {
	f := newFixture()
	f.Add(incur.Command[incur.None, int]{Name: "db-migrate", Run: func(*incur.Context[incur.None]) (int, error) { return 0, nil }})
	server := httptest.NewServer(http.StripPrefix("/v1", Handler(f.App, incur.Process{}, Options{Token: incur.NewSecret("sesame")})))
	defer server.Close()
	got := fetch(t, server.URL, "GET /v1/openapi.json", "", "Authorization: Bearer sesame")
	for _, part := range []string{
		`"info":{"title":"tool","description":"A tool","version":"1.2.3"},"servers":[{"url":"/v1"}],"security":[{"bearer":[]}]`,
		`"operationId":"dbMigrate"`, `"operationId":"dbMigrate2"`, `"operationId":"getEcho"`,
		`{"name":"name","in":"query","description":"Who is asking.","required":true,"schema":`,
		`{"name":"tags","in":"query","required":false,"schema":`,
		`{"name":"labels","in":"query","required":false,"content":`,
		`{"name":"rules","in":"query","required":false,"content":`,
	} {
		got.expect(t, 200, part)
	}
	paths := jsonx.Value(strings.TrimSpace(got.body)).Get("paths")
	if paths.Get("/hidden") != "" || paths.Get("/local") != "" || paths.Get("/db/drop").Get("get") != "" {
		t.Error("the document offers what the server refuses")
	}
}

func TestDocumentOfAFaultyCommand(t *testing.T) {
	f := newFixture()
	f.Add(reading("broken", func(*incur.Context[incur.None]) (chan int, error) { return nil, nil }))
	var stderr strings.Builder
	response := httptest.NewRecorder()
	Handler(f.App, incur.Process{Stderr: &stderr}, Options{}).ServeHTTP(response, httptest.NewRequest(http.MethodGet, "http://localhost/openapi.json", nil))
	e2e.Contains(t, response.Body.String(), `"/rows"`)
	e2e.Lacks(t, response.Body.String(), "broken")
	e2e.Contains(t, stderr.String(), `Warning: "broken" is left out`, "cannot encode a chan int")
}
