package surface_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/openapi"
)

// mounted returns the command "things run" for an operation with these members, and with schemas to refer to. It is never called.
func mounted(request, members string, schemas ...string) incur.Definition {
	method, path, _ := strings.Cut(request, " ")
	server, path, _ := strings.Cut(path, "|")
	document := fmt.Sprintf(`{"openapi":"3.1.0","servers":[{"url":"http://127.0.0.1%s"}],"components":{"schemas":{%s}},"paths":{%q:{%q:{%s}}}}`,
		server, strings.Join(schemas, ","), path, method, strings.TrimSuffix(`"operationId":"run","tags":["things"],`+members, ","))
	return openapi.Mount("", openapi.Options{Document: []byte(document)})
}

func posts(members string, schemas ...string) incur.Definition {
	return mounted("post |/", members, schemas...)
}

func body(schema string) string {
	return `"requestBody":{"content":{"application/json":{"schema":` + schema + `}}}`
}

func result(schema string) string {
	return `"responses":{"200":{"content":{"application/json":{"schema":` + schema + `}}}}`
}

func TestANameThatNowMeansAnotherOperationBreaks(t *testing.T) {
	const document = `{"openapi":"3.1.0","paths":{"/cats":{"get":{"operationId":"cats"}},"/dogs":{"get":{"operationId":"dogs"}}}}`
	naming := func(id string) incur.Definition {
		return openapi.Mount("", openapi.Options{Document: []byte(document), Include: []string{id}, Operations: map[string]openapi.Operation{id: {Name: "things run"}}})
	}
	check(t, []change{{"renamed", naming("cats"), naming("dogs"), "!the request changed from GET /cats to GET /dogs", "!the request changed from GET /dogs to GET /cats"}})
}

func TestChangesToWhatTheToolSendsItself(t *testing.T) {
	sending := func(in string, opts openapi.Options) incur.Definition {
		opts.Document = []byte(`{"openapi":"3.1.0","paths":{"/":{"post":{"operationId":"run","tags":["things"],"parameters":[{"name":"a","in":"` + in + `"}]}}}}`)
		return openapi.Mount("", opts)
	}
	fixed := func(value int) openapi.Options {
		return openapi.Options{Operations: map[string]openapi.Operation{"run": {Flags: map[string]openapi.Flag{"a": {Value: value}}}}}
	}
	shared := openapi.Options{Parameters: map[string]func(*incur.Call) string{"a": func(*incur.Call) string { return "" }}}
	check(t, []change{
		{"moved", sending("query", shared), sending("header", shared), "!the tool no longer sends a in the query", "!the tool no longer sends a in the header"},
		{"another value", sending("query", fixed(1)), sending("query", fixed(2)),
			"!the tool's value of a in the query changed from 1 to 2", "!the tool's value of a in the query changed from 2 to 1"},
	})
}

func TestChangesToWhereACallGoes(t *testing.T) {
	param := func(members string) string { return `"parameters":[{` + members + `}]` }
	const text, list = `"schema":{"type":"string"}`, `"schema":{"type":"array","items":{"type":"string"}}`
	const a, ab = `"properties":{"a":{"type":"string"}}`, `"properties":{"a":{"type":"string"},"b":{"type":"string"}}`
	check(t, []change{
		{"method", mounted("post |/", ``), mounted("patch |/", ``),
			"!the request changed from POST http://127.0.0.1/ to PATCH http://127.0.0.1/", "!the request changed from PATCH http://127.0.0.1/ to POST http://127.0.0.1/"},
		{"server", mounted("post /v1|/", ``), mounted("post /v2|/", ``),
			"!the request changed from POST http://127.0.0.1/v1/ to POST http://127.0.0.1/v2/", "!the request changed from POST http://127.0.0.1/v2/ to POST http://127.0.0.1/v1/"},
		{"path", mounted("post |/v1", ``), mounted("post |/v2", ``),
			"!the request changed from POST http://127.0.0.1/v1 to POST http://127.0.0.1/v2", "!the request changed from POST http://127.0.0.1/v2 to POST http://127.0.0.1/v1"},
		{"the same address, split elsewhere", mounted("post /api|/v1", ``), mounted("post |/api/v1", ``), "", ""},
		{"place", posts(param(`"name":"a","in":"query",` + text)), posts(body(`{` + a + `}`)),
			"!--a was sent as a in the query, and is now sent as a in the body", "!--a was sent as a in the body, and is now sent as a in the query"},
		{"style", posts(param(`"name":"a","in":"query",` + list)), posts(param(`"name":"a","in":"query","explode":false,` + list)),
			"!--a is now written in another style in the query", "!--a is now written in another style in the query"},
		{"the style of a scalar", posts(param(`"name":"a","in":"query",` + text)), posts(param(`"name":"a","in":"query","explode":false,` + text)), "", ""},
		{"type of the body", posts(body(`{` + a + `}`)), posts(strings.Replace(body(`{`+a+`}`), jsonType, formType, 1)),
			"!the type of the body changed from " + jsonType + " to " + formType, "!the type of the body changed from " + formType + " to " + jsonType},
		{"an optional body needs a field", posts(body(`{` + ab + `}`)), posts(body(`{` + ab + `,"required":["b"]}`)),
			"!--b is now required whenever the request has a body", ""},
		{"an optional body needs a new name", posts(body(`{` + a + `}`)), posts(body(`{` + a + `,"required":["b"]}`)),
			"!--b is now required whenever the request has a body; the flag --b is new", "!the flag --b is gone"},
		{"an optional body needs its only field", posts(body(`{` + a + `}`)), posts(body(`{` + a + `,"required":["a"]}`)),
			"--a is now required whenever the request has a body", ""},
		{"one form of a body needs a field",
			posts(body(`{"oneOf":[{` + ab + `,"required":["a"]},{"properties":{"c":{}}}]}`)), posts(body(`{"oneOf":[{` + ab + `,"required":["a","b"]},{"properties":{"c":{}}}]}`)),
			"!the field b of the input is now required", ""},
		{"a read-only field is never required",
			posts(body(`{"properties":{"v":{"properties":{"a":{"readOnly":true}}}}}`)), posts(body(`{"properties":{"v":{"properties":{"a":{"readOnly":true}},"required":["a"]}}}`)), "", ""},
		{"a parameter takes a further key of the body",
			posts(body(`{` + a + `,"additionalProperties":{"type":"string"}}`)), posts(param(`"name":"b","in":"query",`+text) + "," + body(`{`+a+`,"additionalProperties":{"type":"string"}}`)),
			"!the further JSON key b was sent in the body, and is now sent as b in the query; the flag --b is new", "!the flag --b is gone"},
		{"further keys", posts(body(`{` + a + `,"additionalProperties":{}}`)), posts(body(`{` + a + `}`)),
			"!further JSON keys are no longer taken", "further JSON keys are now taken"},
	})
}
