package openapi_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/incur/openapi"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

var toyShop = document(`"/pets/{id}/toys":{"get":{"parameters":[{"name":"id","in":"path"},{"name":"page","in":"query","schema":{"type":"integer","default":1}}]}}`)

func withRawRequests(t *testing.T, opts openapi.Options, handler http.HandlerFunc) (*incurtest.Shell, *service) {
	s := newService(t, handler)
	if opts.Document == nil {
		opts.Document = toyShop
	}
	opts.BaseURL, opts.RawRequests = s.URL+"/v1", true
	sh := incurtest.New(t, appOf(opts))
	sh.Env["TOOL_API_TOKEN"] = "open-sesame"
	return sh, s
}

func TestARawRequestSendsWhatWasTyped(t *testing.T) {
	sh, s := withRawRequests(t, openapi.Options{}, nil)
	sh.WriteFile("pet.yaml", "name: Rex\n")
	const form = "application/x-www-form-urlencoded"
	for want, args := range map[string][]string{
		"GET /v1/  ":                         {"get", "/"},
		"GET /v1/a:b/c/  ":                   {"get", "a:b/c/"},
		"GET /v1/a%2Fb/%C3%A9%20x?q=a%20b  ": {"get", "/a%2Fb/é x?q=a b"},
		"GET /v1/pets?to=//x/../y  ":         {"get", s.URL + "/v1/pets?to=//x/../y"},
		"GET /v1/x?b=2&a=1%2C2%26&a=%40f  ":  {"get", "x?a=0&b=2", "--query", "a=1,2&", "--query", "a=@f"},
		"POST /v1/x  ":                       {"post", "x"},
		"DELETE /v1/x application/json [1]":  {"delete", "x", "--body", "[1]", "--yes"},

		`PUT /v1/x application/json {"n":9007199254740993}`: {"put", "x", "--body", `{"n":9007199254740993}`},
		"PATCH /v1/x application/yaml name: Rex\n":          {"patch", "x", "--file", "pet.yaml", "--content-type", "application/yaml"},
		`POST /v1/x application/json {"a":{"b":2},"c":"d"}`: {"post", "x", "--body.a.b", "2", "--body.c", "d"},
		`POST /v1/x application/json {"name":"Rex"}`:        {"post", "x", "--body", "@pet.yaml"},
		"POST /v1/x text/plain a b":                         {"post", "x", "--body", `"a b"`, "--content-type", "text/plain"},
		"POST /v1/x " + form + " a=b%20c":                   {"post", "x", "--body", `{"a":"b c"}`, "--content-type", form},
	} {
		got := s.only(t, call(sh, "request", args...))
		equal(t, got.Method+" "+got.RequestURI+" "+got.Header.Get("Content-Type")+" "+got.body, want)
		equal(t, got.Header.Get("Authorization"), "Bearer open-sesame")
	}
}

func TestARawRequestStaysBelowTheServicesAddress(t *testing.T) {
	other := newService(t, nil)
	sh, s := withRawRequests(t, openapi.Options{}, func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, other.URL+"/file", http.StatusFound)
	})
	host := strings.TrimPrefix(other.URL, "http://")
	for _, path := range []string{
		other.URL + "/v1/x", "//" + host, `/\` + host, `http:\\` + host, s.URL + "/v10", s.URL + "/v1/../x", s.URL + "@" + host + "/v1",
		strings.Replace(s.URL, "//", "//me:hunter2@", 1) + "/v1/x",
		"..", "a/../../x", "%2e%2E/x", "a%2f..%2f..", `..\x`, "..;/x", "", "?a=1", " /x", "x\ny", "x#y", "100%", "repos/{owner}",
	} {
		if r := call(sh, "request get", path); outcome(r) != incur.CodeValidation || strings.Contains(r.Stdout, "hunter2") {
			t.Errorf("%q: %s", path, r.Stdout)
		}
	}
	equal(t, len(s.take()), 0)
	e2e.Contains(t, call(sh, "request get x").Stdout, openapi.CodeAPI, "/file was not followed")
	equal(t, len(other.take()), 0)
}

func TestARawRequestRefusesADoubtfulBody(t *testing.T) {
	sh, s := withRawRequests(t, openapi.Options{}, nil)
	sh.WriteFile("a", "{}")
	for _, line := range []string{
		"--body {} --file a", `--body "Rex"`, `--body {"a":`, "--file missing", `--input-json {"file":null}`,
		"--body [1] --content-type multipart/form-data",
	} {
		equal(t, outcome(call(sh, "request post x "+line)), incur.CodeValidation)
	}
	equal(t, len(s.take()), 0)
}

func TestARawRequestHasItsMethodsEffectAndIsLocal(t *testing.T) {
	sh, s := withRawRequests(t, openapi.Options{}, answer(200, "text/html", "<!doctype html><title>Log in</title>"))
	equal(t, outcome(call(sh, "request delete x")), incur.CodeConfirmationRequired)
	e2e.Contains(t, call(sh, "request post x --dry-run --body {}").Data, `"url":"`+s.URL+`/v1/x"`, `"Bearer [redacted]"`)
	e2e.Contains(t, call(sh, "request get --schema").Data, `"effect":"read-only"`)
	app := appOf(openapi.Options{Document: toyShop, BaseURL: s.URL, RawRequests: true})
	if err := app.Check(); err != nil || strings.Contains(commands(app), "request") {
		t.Errorf("a server offers %s (%v)", commands(app), err)
	}
	manifest, err := app.List(t.Context(), incur.Process{}).Manifest()
	equal(t, err, nil)
	e2e.Contains(t, string(manifest), "api request post")
	equal(t, len(s.take()), 0)
	e2e.Contains(t, call(sh, "request get x").Stdout, "but with a web page")

	plain, _ := mounted(t, toyShop, nil)
	equal(t, outcome(call(plain, "request get x")), incur.CodeCommandNotFound)
}

func TestRawRequestsYieldTheirName(t *testing.T) {
	for line, doc := range map[string][]byte{
		"request send": document(`"/request":{"get":{"operationId":"send"}}`),
		"request":      document(`"/request":{"get":{"tags":["pet"],"operationId":"request"}}`),
	} {
		sh, s := withRawRequests(t, openapi.Options{Document: doc}, nil)
		equal(t, s.only(t, call(sh, line)).URL.Path, "/v1/request")
		equal(t, s.only(t, call(sh, "raw-request get x")).URL.Path, "/v1/x")
	}
	for _, line := range []string{"request", "request get"} {
		app := incur.New("tool", incur.Options{})
		app.Add(openapi.Mount("", openapi.Options{Document: toyShop, RawRequests: true}))
		mine := incur.Command[incur.None, string]{Name: "request", Run: func(*incur.Context[incur.None]) (string, error) { return "mine", nil }}
		if line == "request" {
			app.Add(mine)
		} else {
			mine.Name = "get"
			app.Group("request", incur.GroupOptions{}).Add(mine)
		}
		equal(t, outcome(incurtest.New(t, app).Agent(strings.Fields(line)...)), `"mine"`)
		e2e.Lacks(t, commands(app), "request post")
	}
}

func TestARawRequestTakesTheUsualServerAndCredentials(t *testing.T) {
	usual, uploads := newService(t, nil), newService(t, nil)
	doc := document(`"/a":{"post":{"servers":[{"url":"`+uploads.URL+`"}],"security":[{"admin":[]}]}},"/b":{"get":{"security":[{"user":[]}]},"put":{"security":[{"user":[]}]}}`,
		`"servers":[{"url":"`+usual.URL+`"}]`,
		`"components":{"securitySchemes":{"admin":{"type":"apiKey","in":"header","name":"X-Admin"},"user":{"type":"http","scheme":"bearer"}}}`)
	index, err := openapi.Compile(t.Context(), openapi.Options{Document: doc})
	equal(t, err, nil)
	for _, source := range [][]byte{doc, index} {
		sh := incurtest.New(t, appOf(openapi.Options{Document: source, RawRequests: true}))
		sh.Env["TOOL_API_TOKEN"], sh.Env["TOOL_API_KEY"] = "user", "admin"
		for path, want := range map[string]string{"/new": "Bearer user", "/a": "admin"} {
			got := usual.only(t, call(sh, "request post", path)).Header
			equal(t, got.Get("Authorization")+got.Get("X-Admin"), want)
		}
	}
}

func TestARawRequestIsPaged(t *testing.T) {
	answers := map[string]string{
		"/v1/pets/7/toys": `[{"id":1}]`, "/v1/pets/7/toys?page=2": `[{"id":2}]`,
		"/v1/given?offset=0": `[{"id":1}]`, "/v1/given?offset=1": `[{"id":2}]`,
		"/v1/linked": `[{"id":1}]`, "/v1/linked?p=2": `[{"id":2}]`,
		"/v1/kube?limit=1": `{"metadata":{"continue":"c"},"items":[{"id":1}]}`, "/v1/kube?limit=1&continue=c": `{"metadata":{},"items":[{"id":2}]}`,
		"/v1/google": `{"items":[{"id":1}],"nextPageToken":"c"}`, "/v1/google?pageToken=c": `{"items":[{"id":2}]}`,
		"/v1/deaf": `{"items":[{"id":1}],"next_cursor":"c"}`, "/v1/deaf?cursor=c": `{"items":[{"id":1}],"next_cursor":"c"}`,
		"/v1/one": `{"id":1,"tags":["a"]}`,
	}
	sh, _ := withRawRequests(t, openapi.Options{}, func(w http.ResponseWriter, r *http.Request) {
		if r.RequestURI == "/v1/linked" {
			w.Header().Set("Link", `</v1/linked?p=2>; rel="next"`)
		}
		if body, found := answers[r.RequestURI]; found {
			fmt.Fprint(w, body)
		} else {
			fmt.Fprint(w, "[]")
		}
	})
	for _, line := range []string{"pets/7/toys", "given --query offset=0", "linked", "kube?limit=1", "google"} {
		r := call(sh, "request get --all "+line)
		if !strings.Contains(r.Data, `[{"id":1},{"id":2}]`) || strings.Contains(r.Stdout, `"meta":`) {
			t.Errorf("%s: %s", line, r.Stdout)
		}
	}
	e2e.Contains(t, call(sh, "request get deaf --all").Stdout, `"more":true`)
	equal(t, call(sh, "request get one").Stdout, `{"ok":true,"data":{"id":1,"tags":["a"]}}`+"\n")
	e2e.Contains(t, call(sh, "request get kube --query limit=1").Stdout, `"more":true`, `"--query={\"continue\":[\"c\"],\"limit\":[\"1\"]}"`)
}

func TestARawWatchIsLedToTheCommandThatStreams(t *testing.T) {
	doc := operation("get", "/feed", returns("application/x-ndjson"))
	for _, tc := range []struct{ path, sent, body, want string }{
		{"pods?watch=true", jsonType, "{}\n", "[{}]"},
		{"pods?watch=1", jsonType, "{}\n", "[{}]"},
		{"log?follow", "text/plain", "12\n", `["12"]`},
		{"feed", jsonType, "{}\n", "[{}]"},
		{"events", "text/event-stream", "data: {}\n\n", "[{}]"},
	} {
		t.Run(tc.path, func(t *testing.T) {
			t.Parallel()
			sh, _ := withRawRequests(t, openapi.Options{Document: doc}, neverEnds(tc.sent, tc.body))
			e2e.Contains(t, call(sh, "request get", tc.path).Stdout, incur.CodeValidation, `"get-stream","--input-json","{\"path\":\"`+tc.path)
			equal(t, outcome(call(sh, "request get-stream --limit 1", tc.path)), tc.want)
		})
	}
}

func TestRawRequestsKeepTheirNameWhenTheDocumentChanges(t *testing.T) {
	const pets = "GET /pets - -"
	sent := func(index []byte, line string) string {
		sh, s := withRawRequests(t, openapi.Options{Document: index}, nil)
		if r := call(sh, line); r.Data == "" {
			return outcome(r)
		}
		return s.take()[0].URL.Path
	}
	for _, added := range []string{"DELETE /requests/{id} - -", "DELETE /v/{id} delete request", "DELETE /v/{id} request pet"} {
		for _, naming := range []openapi.Naming{openapi.ByTag, openapi.ByResource} {
			grown := recompile(t, recompile(t, nil, naming, pets).Index, naming, pets, added).Index
			equal(t, sent(grown, "request delete 7 --yes"), "/v1/7")
			equal(t, string(recompile(t, grown, naming, pets, added).Index), string(grown))
		}
	}
	const requests = "GET /requests/{id} - -"
	grown := recompile(t, recompile(t, nil, openapi.ByResource, pets).Index, "", pets, requests).Index
	equal(t, sent(grown, "api-request get 7"), "/v1/requests/7")

	shrunk := recompile(t, recompile(t, nil, openapi.ByResource, pets, requests).Index, "", pets).Index
	equal(t, sent(shrunk, "request get 7"), incur.CodeCommandNotFound)
	equal(t, sent(shrunk, "raw-request get 7"), "/v1/7")
}

func TestARawListEndsWhereTheMountedOneDoes(t *testing.T) {
	doc := operation("get", "/pods", `"parameters":[{"name":"continue","in":"query","schema":{"type":"string"}},
		{"name":"limit","in":"query","schema":{"type":"integer"}},{"name":"resourceVersion","in":"query","schema":{"type":"string"}}]`, describes(
		`{"type":"object","properties":{"items":{"type":"array"},"metadata":{"type":"object","properties":{"continue":{"type":"string"}}}}}`))
	for _, body := range []string{`{"kind":"List","metadata":{"resourceVersion":"7"},"items":[{"id":1}]}`, `{"name":"not what the document says"}`} {
		sh, _ := withRawRequests(t, openapi.Options{Document: doc}, answer(http.StatusOK, jsonType, body))
		r := call(sh, "request get pods --query limit=1 --limit 5")
		equal(t, r.Data, body)
		equal(t, strings.Contains(r.Stdout, `"more"`), false)
	}
}

func TestARawQueryIsOneParameterWhateverItHolds(t *testing.T) {
	sh, s := withRawRequests(t, openapi.Options{}, nil)
	for _, text := range []string{"x;c=y", "a=b,c=d", "select 1;", `a\;b`, `"a";b`} {
		r := call(sh, "request get x --query", "q="+text)
		equal(t, s.only(t, r).URL.Query().Get("q"), text)
		equal(t, strings.Contains(r.Stdout, "warnings"), false)
	}
}

func TestARefusedMediaTypeIsNamed(t *testing.T) {
	sh, _ := withRawRequests(t, openapi.Options{}, answer(http.StatusUnsupportedMediaType, jsonType, "{}"))
	e2e.Contains(t, call(sh, "request patch x --body.a 1").Stdout, "The body was sent as application/json. Set contentType to another type.")
}

func TestARawRequestHidesTheDocumentsPasswords(t *testing.T) {
	const password = `{"type":"string","format":"password"}`
	doc := operation("post", "/users", `"parameters":[{"name":"old","in":"query","schema":`+password+`}]`,
		`"requestBody":{"content":{"application/json":{"schema":{"properties":{"word":`+password+`}}}}}`)
	sh, s := withRawRequests(t, openapi.Options{Document: doc}, func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "hunter-two may not follow hunter-one", http.StatusConflict)
	})
	const line = "request post users?old=hunter-one&a=1 --body.word hunter-two --body.name Ann"
	dry, failed := call(sh, line+" --dry-run"), call(sh, line)
	e2e.Contains(t, dry.Stdout, "a=1", `"name":"Ann"`)
	e2e.Contains(t, failed.Stdout, "may not follow")
	if shown := dry.Stdout + failed.Stdout; strings.Contains(shown, "hunter") {
		t.Errorf("a password is in %s", shown)
	}
	sent := s.take()[0]
	equal(t, sent.RequestURI+" "+sent.body, `/v1/users?old=hunter-one&a=1 {"word":"hunter-two","name":"Ann"}`)
}
