package httpapi

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/incur"
)

// calls has each kind of response. The OpenAPI test holds them against the document too.
var calls = []struct {
	line, body string
	status     int
	want       string
}{
	{"POST /echo", `{"name":"--force","id":9007199254740993,"tags":["a,b"]}`, 200, `{"ok":true,"data":{"name":"--force","id":9007199254740993,"tags":["a,b"]}}` + "\n"},
	{"GET /echo?name=%3Ca%3E+b&tags=a,b&tags=c", "", 200, `{"name":"<a> b","tags":["a,b","c"]}`},
	{"GET /echo?name=a&labels=%7B%22k%22:%22v%22%7D&rules=%5B%7B%22port%22:1%7D%5D", "", 200, `"labels":{"k":"v"},"rules":[{"port":1}]`},
	{"GET /echo?name=a&filter=mine&id=1&_filter=name,filter", "", 200, `"data":{"name":"a","filter":"mine"}`},
	{"GET /gr%C3%B6%C3%9Fe%3F", "", 200, `"data":7`},
	{"GET /rows?_tokenLimit=1&_tokenOffset=1", "", 200, `"data":[{"port":2}],"meta":{"nextOffset":2,`},
	{"POST /db/drop", `{"yes":true}`, 200, `"did"`},
	{"POST /db/drop?dryRun=true", `{"yes":true}`, 200, `"would"`},
	{"POST /db/migrate", "", 200, `"did"`},
	{"GET /count?to=2", "", 200, `{"type":"chunk","data":{"port":1}}` + "\n" + `{"type":"chunk","data":{"port":2}}` + "\n" + `{"type":"done","ok":true}` + "\n"},
	{"POST /count", `{}`, 200, `{"type":"done","ok":true}`},
	{"GET /count?to=1&fail=true", "", 200, `{"port":1}}` + "\n" + `{"type":"error","ok":false,"error":{"code":"GONE","message":"it is gone"}}` + "\n"},
	{"GET /count?fail=true", "", 410, `{"type":"error","ok":false,"error":{"code":"GONE"`},
	{"GET /count?to=x", "", 400, `{"type":"error","ok":false,"error":{"code":"VALIDATION_ERROR"`},
	{"GET /count?_tokenLimit=x", "", 400, failed("VALIDATION_ERROR")},
	{"POST /db/drop", "", 400, failed("CONFIRMATION_REQUIRED")},
	{"GET /teapot", "", 418, `"hint":"Ask for tea.","retryable":true,"details":{"cups":0}},"meta":{"cta"`},
	{"GET /plain", "", 500, failed("UNKNOWN") + `disk full"}}` + "\n"},
	{"GET /panic", "", 500, failed("INTERNAL") + `panic: boom"}}` + "\n"},
	{"GET /echo", "", 400, `"fieldErrors":[{"path":"name"`},
}

func TestCalls(t *testing.T) {
	url := start(t, newFixture().App, Options{})
	for _, c := range calls {
		t.Run(c.line, func(t *testing.T) { fetch(t, url, c.line, c.body).expect(t, c.status, c.want) })
	}
	fetch(t, url, "GET /count?to=1", "").expectHeader(t, "Content-Type", ndjsonType)
	head := fetch(t, url, "HEAD /rows", "")
	head.expect(t, 200, "")
	head.expectHeader(t, "Content-Type", jsonType)
	head.expectHeader(t, "Cache-Control", "no-store")
}

func TestRefusalsAreEnvelopesAndRunNothing(t *testing.T) {
	f := newFixture()
	url := start(t, f.App, Options{MaxBodyBytes: 100})
	for _, c := range []struct {
		line, body, header string
		status             int
		code, allow        string
	}{
		{"GET /db/migrate", "", "", 405, "METHOD_NOT_ALLOWED", "POST"},
		{"HEAD /db/migrate", "", "", 405, "", "POST"},
		{"OPTIONS /db/migrate", "", "", 405, "METHOD_NOT_ALLOWED", "POST"},
		{"DELETE /rows", "", "", 405, "METHOD_NOT_ALLOWED", "GET, HEAD, POST"},
		{"PUT /count", "", "", 405, "METHOD_NOT_ALLOWED", "GET, POST"},
		{"POST /openapi.json", "", "", 405, "METHOD_NOT_ALLOWED", "GET, HEAD"},
		{"GET /db/up", "", "", 405, "METHOD_NOT_ALLOWED", "POST"},
		{"POST /db%2Fmigrate", "", "", 404, "COMMAND_NOT_FOUND", ""},
		{"POST /db/migrate/", "", "", 404, "COMMAND_NOT_FOUND", ""},
		{"POST /db", "", "", 404, "COMMAND_NOT_FOUND", ""},
		{"POST /", "", "", 404, "COMMAND_NOT_FOUND", ""},
		{"POST /hidden", "", "", 404, "COMMAND_NOT_FOUND", ""},
		{"POST /local", "", "", 404, "COMMAND_NOT_FOUND", ""},
		{"POST /mcp", "", "", 404, "COMMAND_NOT_FOUND", ""},
		{"POST /db/migrate", "{}", "Content-Type: text/plain", 415, "UNSUPPORTED_MEDIA_TYPE", ""},
		{"POST /db/migrate", "{}", "Content-Type: ", 415, "UNSUPPORTED_MEDIA_TYPE", ""},
		{"POST /db/migrate", "{}", "Content-Type: application/json; charset=utf-16", 415, "UNSUPPORTED_MEDIA_TYPE", ""},
		{"POST /db/migrate", "{}", "Content-Encoding: gzip", 415, "UNSUPPORTED_MEDIA_TYPE", ""},
		{"POST /db/migrate", "{}" + strings.Repeat(" ", 99), "", 413, "REQUEST_TOO_LARGE", ""},
		{"POST /db/migrate", "", "X-Big: " + strings.Repeat("x", maxHeaderBytes), 431, "REQUEST_TOO_LARGE", ""},
		{"POST /db/drop", `{"yes":true,"dryRun":true,}`, "", 400, "VALIDATION_ERROR", ""},
		{"POST /db/drop", `{"yes":true,"dryRnu":true}`, "", 400, "VALIDATION_ERROR", ""},
		{"POST /db/migrate", "@args.json", "", 400, "VALIDATION_ERROR", ""},
		{"POST /db/drop?yes=true&x;dryRun=true", "", "", 400, "VALIDATION_ERROR", ""},
		{"POST /db/migrate?_tokenLimit=5", "", "", 400, "VALIDATION_ERROR", ""},
		{"GET /rows?_tokenLimit=0", "", "", 400, "VALIDATION_ERROR", ""},
		{"GET /rows?_tokenOffset=-1", "", "", 400, "VALIDATION_ERROR", ""},
		{"GET /rows?_filter=port&_filter=port", "", "", 400, "VALIDATION_ERROR", ""},
		{"GET /rows?_filter=nope", "", "", 400, "VALIDATION_ERROR", ""},
		{"GET /rows", "{}", "", 400, "VALIDATION_ERROR", ""},
	} {
		t.Run(fmt.Sprintf("%s %.40s", c.line, c.header), func(t *testing.T) {
			got := fetch(t, url, c.line, c.body, strings.FieldsFunc(c.header, func(r rune) bool { return r == '\n' })...)
			want := failed(c.code)
			if c.code == "" {
				want = ""
			}
			got.expect(t, c.status, want)
			got.expectHeader(t, "Allow", c.allow)
			got.expectHeader(t, "Content-Type", jsonType)
		})
	}
	if n := f.writes.Load(); n != 0 {
		t.Errorf("%d refused calls ran", n)
	}
	fetch(t, url, "POST /db/migrate", "{}"+strings.Repeat(" ", 98), "Content-Type: Application/JSON; charset=UTF-8").expect(t, 200, "did")
}

func TestBodyOfUnknownLengthIsLimited(t *testing.T) {
	url := start(t, newFixture().App, Options{MaxBodyBytes: 100})
	response, err := http.Post(url+"/db/migrate", jsonType, io.MultiReader(strings.NewReader("{}"+strings.Repeat(" ", 99))))
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusRequestEntityTooLarge {
		t.Errorf("status %d, want 413", response.StatusCode)
	}
}

func TestCallSeesItsRequestButNotTheToken(t *testing.T) {
	url := start(t, newFixture().App, Options{}, "REGION=eu", tokenVariable+"=sesame")
	fetch(t, url, "GET /caller", "", "X-User: ada", "Authorization: Bearer sesame").expect(t, 200, `["http",true,"ada","eu",""]`)
}

func TestIncludeAndExclude(t *testing.T) {
	f := newFixture()
	url := start(t, f.App, Options{Include: []string{"db", "rows"}, Exclude: []string{"db migrate"}})
	fetch(t, url, "GET /rows", "").expect(t, 200, "")
	fetch(t, url, "POST /db/drop?dryRun=true", "").expect(t, 200, "would")
	for _, path := range []string{"/echo", "/db/migrate", "/db/up"} {
		fetch(t, url, "POST "+path, "").expect(t, 404, failed("COMMAND_NOT_FOUND"))
	}
	fetch(t, url, "POST /db/dorp", "").expect(t, 404, `"suggestions":["db drop"]`)
	for _, line := range []string{"POST /db/migrat", "POST /db", "POST /", "GET /openapi.json"} {
		if got := fetch(t, url, line, ""); strings.Contains(got.body, "migrate") || strings.Contains(got.body, "echo") {
			t.Errorf("%s names a withheld command: %s", line, got.body)
		}
	}
}

func TestAliasesAndMistakesAreTheApps(t *testing.T) {
	f, seen := newFixture(), make(chan *incur.Error, 9)
	f.Observe(func(o incur.Outcome) { seen <- o.Err })
	url := start(t, f.App, Options{})
	fetch(t, url, "POST /db/migrat", "").expect(t, 404, `"hint":"Did you mean \"db migrate\"?"`)
	if e := await(t, seen); e == nil || e.Code != incur.CodeCommandNotFound {
		t.Errorf("the observer saw %#v", e)
	}
	fetch(t, url, "POST /db/up", "").expect(t, 200, "did")
	for _, path := range []string{"/seq", "/seq?to=1"} {
		fetch(t, url, "GET "+path, "").expect(t, 200, `{"type":"done","ok":true}`)
	}
}

func TestSingleCommandAppIsTheRoot(t *testing.T) {
	app := incur.New("one", incur.Options{})
	app.Add(reading("", func(*incur.Context[incur.None]) (int, error) { return 1, nil }))
	url := start(t, app, Options{})
	fetch(t, url, "GET /", "").expect(t, 200, `"data":1`)
	fetch(t, url, "GET /one", "").expect(t, 404, failed("COMMAND_NOT_FOUND"))
	fetch(t, url, "GET /openapi.json", "").expect(t, 200, `"paths":{"/":{"post":{"operationId":"one"`)
}

// A recorder has no deadlines to set, and an author's wrapper may not even flush.
func TestPlainResponseWriter(t *testing.T) {
	recorder := httptest.NewRecorder()
	Handler(newFixture().App, incur.Process{}, Options{}).ServeHTTP(struct{ http.ResponseWriter }{recorder}, httptest.NewRequest(http.MethodGet, "http://localhost/count?to=2", nil))
	reply{status: recorder.Code, body: recorder.Body.String()}.expect(t, 200, `{"port":2}}`+"\n"+`{"type":"done"`)
}

func mirror(p incur.Process) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		fmt.Fprintf(w, "%v host=%s origin=%s body=%s", p.Env, r.Host, r.Header.Get("Origin"), body)
	})
}

func TestMCPIsBehindTheGuards(t *testing.T) {
	const auth = "Authorization: Bearer sesame"
	opts := Options{MCP: mirror, Token: incur.NewSecret("sesame"), MaxBodyBytes: 2, Hosts: []string{"api.test"}, Origins: []string{"https://app.test"}}
	url := start(t, newFixture().App, opts, "A=1")
	fetch(t, url, "POST /mcp", "{}", auth, "Host: api.test", "Origin: https://app.test").expect(t, 200, "[A=1] host=api.test origin=https://app.test body={}")
	fetch(t, url, "POST /mcp", "{}").expect(t, 401, failed("UNAUTHORIZED"))
	fetch(t, url, "POST /mcp", "{}", auth, "Host: other.test").expect(t, 403, failed("FORBIDDEN"))
	fetch(t, url, "POST /mcp", "{}", auth, "Origin: https://other.test").expect(t, 403, failed("FORBIDDEN"))
	fetch(t, url, "POST /mcp", "{ }", auth).expect(t, 413, failed("REQUEST_TOO_LARGE"))
}

func TestFaults(t *testing.T) {
	for _, c := range []struct {
		command string
		opts    Options
		want    string
	}{
		{"openapi.json", Options{}, "cannot have the path /openapi.json"},
		{"openapi.json", Options{Exclude: []string{"openapi.json"}}, ""},
		{"mcp", Options{MCP: mirror}, "cannot have the path /mcp"},
		{"mcp", Options{}, ""},
		{"..", Options{}, "cannot have the path /.."},
		{"drop", Options{Exclude: []string{"dro"}}, `has "dro"`},
		{"drop", Options{Include: []string{""}}, `has ""`},
		{"a", Options{Hosts: []string{"api.test:80"}}, `Hosts has "api.test:80"`},
		{"a", Options{Origins: []string{"*"}}, `Origins has "*"`},
		{"a", Options{Origins: []string{"https://app.test/page"}}, "Origins has"},
		{"a", Options{Token: incur.NewSecret("sesame\n")}, "visible ASCII"},
		{"a", Options{MaxBodyBytes: 17 << 20}, "MaxBodyBytes"},
		{"a", Options{IOTimeout: -1}, "cannot be negative"},
	} {
		t.Run(c.command+" "+c.want, func(t *testing.T) {
			app := incur.New("tool", incur.Options{})
			Install(app, c.opts)
			app.Add(reading(c.command, func(*incur.Context[incur.None]) (int, error) { return 0, nil }))
			check := func(who string, fault any) {
				if (fault == nil) != (c.want == "") || !strings.Contains(fmt.Sprint(fault), c.want) {
					t.Errorf("%s: %v, want %q", who, fault, c.want)
				}
			}
			check("Check", app.Check())
			defer func() { check("Handler", recover()) }()
			Handler(app, incur.Process{}, c.opts)
		})
	}
}

func TestReservedKeyIsAFault(t *testing.T) {
	type args struct {
		Filter string `json:"_filter"`
	}
	app := incur.New("tool", incur.Options{})
	app.Add(incur.Command[args, int]{Name: "find", Run: func(*incur.Context[args]) (int, error) { return 0, nil }})
	Install(app, Options{})
	if err := app.Check(); err == nil || !strings.Contains(err.Error(), `"find" has the key "_filter"`) {
		t.Errorf("Check: %v", err)
	}
}
