package openapi_test

import (
	"bytes"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/incur/openapi"
)

// sent returns the method, address and body of a run's request, or the code of its refusal.
func sent(t *testing.T, s *service, r incurtest.Result) string {
	t.Helper()
	if r.Err != nil {
		equal(t, len(s.take()), 0)
		return r.Err.Code
	}
	got := s.only(t, r)
	return strings.TrimSpace(got.Method + " " + got.RequestURI + " " + got.body)
}

func TestSlashesStayWhereTheDocumentAllowsThem(t *testing.T) {
	const refused = incur.CodeValidation
	for _, tc := range []struct{ path, about, value, want string }{
		{"/{name=shelves/*}:get", ``, "shelves/a b", "GET /shelves/a%20b:get"},
		{"/{name=shelves/*}", ``, "users/1", refused},
		{"/{name=shelves/*}", ``, "shelves/1/books", refused},
		{"/{name=shelves/*}", ``, "shelves/..", refused},
		{"/{name=shelves/**}", ``, "shelves/1/books", "GET /shelves/1/books"},
		{"/{name=*}", ``, "a/b", "GET /a%2Fb"},
		{"/{+name}", ``, "a/b", "GET /a/b"},
		{"/{name}", `,"allowReserved":true`, "a/b?c#d%2F", "GET /a/b%3Fc%23d%252F"},
		{"/{name}", `,"x-multi-segment":true`, "a/b", "GET /a/b"},
		{"/{name}", `,"x-multi-segment":true`, "a/../b", refused},
		{"/{name}", `,"schema":{"type":"string","pattern":"^(a/|b/)[^/]+$"}`, "a/b", "GET /a/b"},
		{"/{name}", `,"schema":{"type":"string","pattern":"^a(/b)?$"}`, "a/b", "GET /a%2Fb"},
		{"/{name}", `,"schema":{"type":"string","pattern":"^(a/b|cd)$"}`, "a/b", "GET /a%2Fb"},
	} {
		t.Run(tc.path+tc.about+tc.value, func(t *testing.T) {
			sh, s := compiled(t, operation("get", tc.path, `"parameters":[{"name":"name","in":"path"`+tc.about+`}]`))
			equal(t, sent(t, s, call(sh, "op --input-json", `{"name":"`+tc.value+`"}`)), tc.want)
		})
	}
	sh, s := compiled(t, operation("get", "/v", `"parameters":[{"name":"p","in":"query","allowReserved":true,"schema":{"type":"string"}}]`))
	equal(t, sent(t, s, call(sh, "op --p a/b&c")), "GET /v?p=a/b%26c")
}

func TestARequiredParameterWhoseValueIsKnownIsSupplied(t *testing.T) {
	const refused = incur.CodeValidation
	for _, tc := range []struct{ method, path, about, line, want string }{
		{"post", "/v", `"in":"query","required":true,"schema":{"default":2}`, "", "POST /v?p=2"},
		{"post", "/v", `"in":"query","required":true,"schema":{"default":2}`, "--p 3", "POST /v?p=3"},
		{"post", "/v", `"in":"query","required":true,"schema":{"default":2}`, `--input-json {"p":null}`, "POST /v?p=2"},
		{"post", "/v", `"in":"query","required":true,"schema":{"enum":["a","a"]}`, "", "POST /v?p=a"},
		{"post", "/v", `"in":"query","required":true,"schema":{"enum":["a","b"],"default":"c"}`, "", refused},
		{"post", "/v", `"in":"query","required":true,"schema":{"default":""}`, "", refused},
		{"post", "/v", `"in":"query","schema":{"default":2}`, "", "POST /v"},
		{"get", "/{p}", `"in":"path","schema":{"default":2}`, "", "GET /2"},
		{"put", "/{p}", `"in":"path","schema":{"default":2}`, "", refused},
		{"put", "/{p}", `"in":"path","schema":{"const":2}`, "", "PUT /2"},
		{"get", "/{p}/{id}", `"in":"path","schema":{"default":2}`, "3 4", "GET /3/4"},
	} {
		t.Run(tc.method+tc.path+tc.about+tc.line, func(t *testing.T) {
			sh, s := mounted(t, operation(tc.method, tc.path, `"parameters":[{"name":"p",`+tc.about+`}]`), nil)
			equal(t, sent(t, s, call(sh, "op "+tc.line)), tc.want)
		})
	}
}

func TestTheOperationsOfVersion32(t *testing.T) {
	whole := func(mediaType, schema string) string {
		return `"parameters":[{"name":"q","in":"querystring","required":true,"content":{"` + mediaType + `":{"schema":` + schema + `}}}]`
	}
	doc := []byte(`{"openapi":"3.2.0","components":{"schemas":{"Q":{"required":["a"],"properties":{"a":{"type":"string"},"b":{"type":"array"}}}}},"paths":{
		"/pets":{"query":{"operationId":"listPets","requestBody":{"content":{"application/json":{"schema":{"properties":{"age":{}}}}}}},
			"additionalOperations":{"PURGE":{}}},
		"/pets/all":{"get":{"operationId":"petsList",` + whole("application/x-www-form-urlencoded", `{"$ref":"#/components/schemas/Q"}`) + `},
			"put":{` + whole("application/json", `{"type":"object"}`) + `},
			"post":{"parameters":[{"name":"c","in":"cookie","style":"cookie","schema":{"type":"string"}}]}}}}`)
	sh, s := compiled(t, doc)
	for line, want := range map[string]string{
		"listPets --age 3":             `QUERY /pets {"age":3}`,
		"pets purge":                   "PURGE /pets",
		"pets list --a x&y --b 1,2":    "GET /pets/all?a=x%26y&b=1&b=2",
		"pets list":                    incur.CodeValidation,
		`pets replace-all --q {"a":1}`: "PUT /pets/all?%7B%22a%22%3A1%7D",
		"pets all --c a;b=1":           incur.CodeValidation,
	} {
		equal(t, sent(t, s, call(sh, line)), want)
	}
	equal(t, s.only(t, call(sh, "pets all --c a%2F/")).Header.Get("Cookie"), "c=a%2F/")
	info, _ := appOf(openapi.Options{Document: doc}).List(t.Context(), incur.Process{}).Find("api", "listPets")
	equal(t, info.Name+" "+info.Effect.String(), "api pets list-pets "+incur.ReadOnly.String())
}

func TestAnIndexOfVersion1StillWorks(t *testing.T) {
	const index = "incur-openapi-index 1\n[]\nv\top\tfalse\n\nv\top\top\tGET\t/{name=a/*}\tGet\t0\n\n" + `"0"` + "\t" +
		`{"params":[{"name":"name=a/*","in":"path","required":true,"schema":{"type":"string"},"style":"simple"}],"result":{"kind":"value"}}` + "\n"
	sh, s := mounted(t, []byte(index), nil)
	equal(t, sent(t, s, call(sh, "op a/1")), "GET /a/1")
}

func TestARelativeServerStartsFromTheDocumentsLastAddress(t *testing.T) {
	var folder atomic.Value
	s := newService(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("ETag", `"1"`)
		switch {
		case r.URL.Path == "/doc":
			http.Redirect(w, r, fmt.Sprint(folder.Load(), "/doc?key=1"), http.StatusFound)
		case strings.HasSuffix(r.URL.Path, "/doc"):
			http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(document(`"/v":{"get":{"operationId":"op"}}`, `"servers":[{"url":"api"}]`)))
		default:
			fmt.Fprintf(w, "%q", r.RequestURI)
		}
	})
	home := t.TempDir()
	for _, name := range []string{"/one", "/one", "/two"} { // All but the first use the cached copy.
		folder.Store(name)
		sh := incurtest.New(t, appOf(openapi.Options{URL: s.URL + "/doc"}))
		sh.Env["XDG_CACHE_HOME"] = home
		equal(t, outcome(call(sh, "op")), `"`+name+`/api/v"`)
	}
}

func TestACachedIndexOfVersion1IsMadeAgain(t *testing.T) {
	doc := append([]byte("# YAML is cached.\n"), operation("get", "/new")...)
	sh, s := mounted(t, doc, nil)
	sh.Env["XDG_CACHE_HOME"] = t.TempDir()
	equal(t, sent(t, s, call(sh, "op")), "GET /new")
	files, _ := filepath.Glob(filepath.Join(sh.Env["XDG_CACHE_HOME"], "tool", "openapi", "*"))
	if len(files) != 1 {
		t.Skip("this system keeps its cache elsewhere")
	}
	const index = "incur-openapi-index 1\n[]\nv\top\tfalse\n\nv\top\top\tGET\t/old\tGet\t0\n\n\"0\"\t{}\n"
	equal(t, os.WriteFile(files[0], fmt.Appendf(nil, "{\"version\":1,\"size\":%d}\n%s", len(index), index), 0o600), nil)
	equal(t, sent(t, s, call(sh, "op")), "GET /new")
}
