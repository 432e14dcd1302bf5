package openapi_test

import (
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/url"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/incur/openapi"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

func TestEveryParameterStyle(t *testing.T) {
	const list, object = `["a b","c,d"]`, `{"x":1,"y":"z"}`
	for _, tc := range []struct{ in, style, value, want string }{
		{"path", `"style":"simple"`, list, "/v/a%20b,c%2Cd"},
		{"path", `"style":"simple"`, object, "/v/x,1,y,z"},
		{"path", `"explode":true`, object, "/v/x=1,y=z"},
		{"path", `"style":"label"`, list, "/v/.a%20b,c%2Cd"},
		{"path", `"style":"label","explode":true`, object, "/v/.x=1.y=z"},
		{"path", `"style":"matrix"`, `5`, "/v/;p=5"},
		{"path", `"style":"matrix"`, object, "/v/;p=x,1,y,z"},
		{"path", `"style":"matrix","explode":true`, list, "/v/;p=a%20b;p=c%2Cd"},
		{"path", `"style":"matrix","explode":true`, object, "/v/;x=1;y=z"},
		{"query", `"style":"form"`, `"a&b=c+d"`, "/v?p=a%26b%3Dc%2Bd"},
		{"query", `"style":"form"`, `9007199254740993`, "/v?p=9007199254740993"},
		{"query", `"style":"form"`, `null`, "/v"},
		{"query", `"style":"form"`, list, "/v?p=a%20b&p=c%2Cd"},
		{"query", `"style":"form"`, object, "/v?x=1&y=z"},
		{"query", `"explode":false`, list, "/v?p=a%20b,c%2Cd"},
		{"query", `"explode":false`, object, "/v?p=x,1,y,z"},
		{"query", `"style":"spaceDelimited"`, `[1,2]`, "/v?p=1%202"},
		{"query", `"style":"pipeDelimited"`, `[1,2]`, "/v?p=1%7C2"},
		{"query", `"style":"deepObject"`, `{"a":{"b":[1]}}`, "/v?p%5Ba%5D%5Bb%5D%5B0%5D=1"},
		{"query", `"content":{"application/json":{}}`, `[1]`, "/v?p=%5B1%5D"},
		{"header", `"style":"simple"`, list, "/v a b,c,d"},
		{"header", `"explode":true`, object, "/v x=1,y=z"},
		{"cookie", `"style":"form"`, `"a;b"`, "/v p=a%3Bb"},
	} {
		t.Run(tc.in+tc.style+tc.value, func(t *testing.T) {
			path := map[bool]string{true: "/v/{p}", false: "/v"}[tc.in == "path"]
			sh, s := mounted(t, operation("get", path, `"parameters":[{"name":"p","in":"`+tc.in+`",`+tc.style+`}]`), nil)
			r := s.only(t, call(sh, "op --input-json", `{"p":`+tc.value+`}`))
			equal(t, strings.TrimSpace(r.RequestURI+" "+r.Header.Get("P")+r.Header.Get("Cookie")), tc.want)
		})
	}
}

func TestSwaggerParameters(t *testing.T) {
	list := func(name, in, format string) string {
		return fmt.Sprintf(`{"name":%q,"in":%q,"type":"array","items":{"type":"integer"},"collectionFormat":%q}`, name, in, format)
	}
	sh, s := mounted(t, []byte(`{"swagger":"2.0","paths":{"/v/{ids}/{name}":{
		"parameters":[`+list("ids", "path", "csv")+`,`+list("a", "query", "ssv")+`],
		"post":{"operationId":"op","parameters":[`+list("a", "query", "multi")+`,`+list("b", "query", "tsv")+`,`+list("c", "formData", "")+`]}}}}`), nil)
	r := s.only(t, call(sh, "op 1,2 x --a 3,4 --b 5,6 --c 7,8"))
	equal(t, r.RequestURI+" "+r.body, "/v/1,2/x?a=3&a=4&b=5%096 c=7,8")
}

func TestNoValueChangesThePath(t *testing.T) {
	sh, s := mounted(t, operation("get", "/files/{name}/meta"), nil)
	for _, name := range []string{"", ".", "..", "a/../b", `..\x`, "/", "..;"} {
		if r := call(sh, "op --", name); outcome(r) != incur.CodeValidation || len(s.take()) > 0 {
			t.Errorf("%q: %s", name, r.Stdout)
		}
	}
	random, alphabet := rand.New(rand.NewPCG(1, 2)), []rune(`ab./\?#%2eE;:@&= +{}é`+"\n")
	for range 300 {
		name := make([]rune, 1+random.IntN(6))
		for i := range name {
			name[i] = alphabet[random.IntN(len(alphabet))]
		}
		if r := call(sh, "op --", string(name)); r.Err == nil {
			steps := strings.Split(s.only(t, r).RequestURI, "/")
			got, _ := url.PathUnescape(steps[2])
			equal(t, fmt.Sprint(len(steps), " ", steps[1], " ", got, " ", steps[3]), "4 files "+string(name)+" meta")
		}
	}
}

func TestAHeaderCannotBeSplitOrChooseTheHost(t *testing.T) {
	sh, s := mounted(t, operation("get", "/v", `"parameters":[{"name":"X-Note","in":"header","schema":{"type":"string"}},{"name":"Host","in":"header"}]`), nil)
	equal(t, outcome(call(sh, "op --x-note", "a\r\nX-Admin: 1")), incur.CodeValidation)
	equal(t, outcome(call(sh, "op --host", `"elsewhere"`)), incur.CodeValidation)
	equal(t, len(s.take()), 0)
}

func withBody(method, mediaType, schema string, members ...string) []byte {
	content := `"content":{"` + mediaType + `":{` + strings.Join(append(members, `"schema":`+schema), ",") + `}}`
	return operation(method, "/v", `"requestBody":{"required":true,`+content+`}`)
}

const issueSchema = `{"allOf":[
	{"required":["id"],"properties":{"id":{"type":"integer","readOnly":true},"title":{"type":"string","default":"untitled"}}},
	{"properties":{"due":{"type":"string","nullable":true},"tags":{"type":"array","items":{"type":"string"}},"meta":{"type":"object"}}}]}`

func TestBodies(t *testing.T) {
	const jsonType, formType = "application/json", "application/x-www-form-urlencoded"
	for name, tc := range map[string]struct {
		doc        []byte
		line, want string
	}{
		"only what was named": {withBody("patch", jsonType, issueSchema), `--tags= --input-json {"due":null}`, jsonType + ` {"due":null,"tags":[]}`},
		"nothing named":       {withBody("patch", jsonType, issueSchema), ``, jsonType + ` {}`},
		"a list":              {withBody("post", jsonType, `{"type":"array","items":{"type":"integer"}}`), `--body 1,2`, jsonType + ` [1,2]`},
		"any object":          {withBody("post", "application/vnd.api+json", `{"type":"object"}`), `--body {"a":1.50}`, `application/vnd.api+json {"a":1.50}`},
		"further fields":      {withBody("post", jsonType, `{"properties":{"a":{}},"additionalProperties":true}`), `--input-json {"b":1}`, jsonType + ` {"b":1}`},
		"alternatives":        {withBody("post", jsonType, `{"oneOf":[{"properties":{"a":{"type":"string"}}},{"properties":{"b":{"type":"integer"}}}]}`), `--b 2`, jsonType + ` {"b":2}`},
		"text":                {withBody("post", "text/plain", `{"type":"string"}`), `--body "hi"`, `text/plain "hi"`},
		"a form":              {withBody("post", formType, issueSchema), `--title a&b --tags x,y --meta {"k":1}`, formType + ` title=a%26b&tags=x&tags=y&meta=%7B%22k%22%3A1%7D`},
		"a nested form": {
			withBody("post", formType, issueSchema, `"encoding":{"meta":{"style":"deepObject"}}`), `--meta {"k":[{"n":1}]}`, formType + ` meta%5Bk%5D%5B0%5D%5Bn%5D=1`,
		},
		"a choice of patch": {
			operation("patch", "/v", `"requestBody":{"content":{"application/json-patch+json":{},"application/merge-patch+json":{}}}`),
			`--body [] --content-type application/json-patch+json`, `application/json-patch+json []`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			sh, s := mounted(t, tc.doc, nil)
			r := s.only(t, call(sh, "op "+tc.line))
			equal(t, r.Header.Get("Content-Type")+" "+r.body, tc.want)
		})
	}
}

func TestAnOptionalBodyIsWholeOrAbsent(t *testing.T) {
	sh, s := mounted(t, operation("post", "/v", `"requestBody":{"content":{"application/json":{"schema":
		{"required":["a"],"properties":{"a":{"type":"integer"},"b":{"type":"integer"}}}}}}`), nil)
	equal(t, outcome(call(sh, "op --b 1")), incur.CodeValidation)
	r := s.only(t, call(sh, "op"))
	equal(t, r.Header.Get("Content-Type")+r.body, "")
}

const uploadSchema = `{"properties":{"note":{"type":"string"},"meta":{"type":"object"},"pages":{"type":"array","items":{"type":"string","format":"binary"}}}}`

func TestMultipartUpload(t *testing.T) {
	sh, s := mounted(t, withBody("post", "multipart/form-data", uploadSchema), nil)
	sh.WriteFile("a,1.png", "\x89PNG")
	sh.Stdin = "piped"
	r := s.only(t, call(sh, `op --note @a --meta {"k":1} --pages a,1.png --pages -`))
	r.Body = io.NopCloser(strings.NewReader(r.body))
	parts, err := r.MultipartReader()
	equal(t, err, nil)
	var got []string
	for part, err := parts.NextPart(); err == nil; part, err = parts.NextPart() {
		content, _ := io.ReadAll(part)
		got = append(got, strings.Join([]string{part.FormName(), part.FileName(), part.Header.Get("Content-Type"), string(content)}, "|"))
	}
	equal(t, strings.Join(got, " "), `note|||@a meta||application/json|{"k":1} pages|a,1.png|image/png|`+"\x89PNG pages|stdin|application/octet-stream|piped")

	equal(t, outcome(call(sh, "op --pages missing")), incur.CodeValidation)
	equal(t, len(s.take()), 0)
}

func TestAFileIsSentAsItIs(t *testing.T) {
	sh, s := mounted(t, withBody("put", "application/x-tar", `{"type":"string","format":"binary"}`), nil)
	sh.WriteFile("a.tar", "\x00\xff")
	r := s.only(t, call(sh, "op --file a.tar"))
	equal(t, fmt.Sprint(r.Header.Get("Content-Type"), " ", r.ContentLength, " ", r.body), "application/x-tar 2 \x00\xff")
}

func TestNoCallerOfAServerCanNameAFile(t *testing.T) {
	s := newService(t, nil)
	invoke := func(doc []byte, input string) string {
		_, err := appOf(openapi.Options{Document: doc, BaseURL: s.URL}).Invoke(t.Context(), incur.Request{Path: []string{"api", "op"}, Input: []byte(input), Local: true})
		return outcome(incurtest.Result{Err: incur.AsError(err)})
	}
	equal(t, invoke(withBody("post", "multipart/form-data", uploadSchema), `{"pages":["request_test.go"]}`), incur.CodeValidation)
	equal(t, invoke(withBody("put", "application/zip", `{}`), `{"file":"request_test.go"}`), incur.CodeCommandNotFound)
	equal(t, invoke(operation("get", "/v", `"responses":{"200":{"content":{"application/zip":{}}}}`), `{}`), incur.CodeCommandNotFound)
	equal(t, len(s.take()), 0)
	equal(t, invoke(withBody("post", "multipart/form-data", uploadSchema), `{"note":"text"}`), "")
}

func TestNamesThatClashAreToldApart(t *testing.T) {
	query := func(name string) string { return `{"name":"` + name + `","in":"query","schema":{"type":"string"}}` }
	sh, s := mounted(t, operation("put", "/v/{name}",
		`"parameters":[`+strings.Join([]string{query("dryRun"), query("format"), query("a[b]")}, ",")+`]`,
		`"requestBody":{"content":{"application/json":{"schema":{"properties":{"name":{"type":"string"},"dryRun":{"type":"boolean"}}}}}}`), nil)
	const want = `/v/old?dryRun=All&format=tar&a%5Bb%5D=1 {"name":"new","dryRun":true}`
	for _, line := range []string{
		"old --arg-dry-run All --arg-format tar --a-b 1 --arg-name new --arg-dry-run2 --format json",
		`--input-json {"name":"old","argDryRun":"All","format":"tar","a[b]":"1","argName":"new","argDryRun2":true}`,
	} {
		r := s.only(t, call(sh, "op "+line))
		equal(t, r.RequestURI+" "+r.body, want)
	}
	e2e.Contains(t, call(sh, "op --schema").Data, `"a_b"`, `Sent as \"name\" in the body`)
}

func TestEffectsFollowTheMethod(t *testing.T) {
	for method, want := range map[string]incur.Effect{
		"get": incur.ReadOnly, "head": incur.ReadOnly, "post": incur.Writes, "put": incur.Writes, "patch": incur.Writes, "delete": incur.Destructive,
	} {
		info, _ := appOf(openapi.Options{Document: operation(method, "/v")}).List(t.Context(), incur.Process{}).Find("api", "op")
		equal(t, method+" "+info.Effect.String(), method+" "+want.String())
	}
}

func TestADryRunSendsNothing(t *testing.T) {
	sh, s := mounted(t, withBody("delete", "application/json", issueSchema), nil)
	sh.Env["TOOL_API_TOKEN"] = "s3cret"
	equal(t, outcome(call(sh, "op")), incur.CodeConfirmationRequired)
	equal(t, outcome(call(sh, "op --title a --dry-run")), `{"method":"DELETE","url":"`+s.URL+`/v","headers":{"Authorization":"Bearer [redacted]",`+
		`"Content-Type":"application/json","User-Agent":"tool"},"body":{"title":"a"}}`)
	equal(t, len(s.take()), 0)
}

func TestWhereARequestGoes(t *testing.T) {
	servers := `"servers":[{"url":"https://{host}/v1/","variables":{"host":{"default":"top.test"}}}]`
	paths := `"/a":{"get":{"operationId":"a"}},"/b?beta=true":{"get":{"operationId":"b","servers":[{"url":"https://own.test"}]}}`
	swagger := `{"swagger":"2.0","host":"old.test","basePath":"/v2","schemes":["http","https"],"paths":{` + paths + `}}`
	chosen := func(*incur.Call) string { return "https://func.test" }
	for name, tc := range map[string]struct {
		opts               openapi.Options
		variable, id, want string
	}{
		"the document's":  {openapi.Options{Document: document(paths, servers)}, "", "a", "https://top.test/v1/a"},
		"the operation's": {openapi.Options{Document: document(paths, servers)}, "", "b", "https://own.test/b?beta=true"},
		"Swagger's":       {openapi.Options{Document: []byte(swagger)}, "", "a", "https://old.test/v2/a"},
		"BaseURL":         {openapi.Options{Document: document(paths, servers), BaseURL: "https://mine.test/x/"}, "", "b", "https://mine.test/x/b?beta=true"},
		"the variable":    {openapi.Options{Document: document(paths), BaseURL: "https://mine.test"}, "https://env.test", "a", "https://env.test/a"},
		"the function":    {openapi.Options{Document: document(paths), BaseURLFor: chosen}, "https://env.test", "a", "https://func.test/a"},
		"none":            {openapi.Options{Document: document(paths)}, "", "a", "Set TOOL_API_BASE_URL."},
	} {
		t.Run(name, func(t *testing.T) {
			sh := incurtest.New(t, appOf(tc.opts))
			sh.Env["TOOL_API_BASE_URL"] = tc.variable
			var preview struct{ URL string }
			if r := call(sh, tc.id+" --dry-run"); json.Unmarshal([]byte(r.Data), &preview) != nil {
				preview.URL = r.Err.Hint
			}
			equal(t, preview.URL, tc.want)
		})
	}
}

// compiled is [mounted] by way of an index, which must keep all that the request needs.
func compiled(t *testing.T, doc []byte) (*incurtest.Shell, *service) {
	t.Helper()
	index, err := openapi.Compile(t.Context(), openapi.Options{Document: doc})
	if err != nil {
		t.Fatal(err)
	}
	return mounted(t, index, nil)
}

func TestAnEmptyListIsNotDroppedInSilence(t *testing.T) {
	const list = `"schema":{"type":"array","items":{"type":"string"}}`
	query := func(method, members string) []byte {
		return operation(method, "/v", `"parameters":[{"name":"id","in":"query",`+members+list+`}]`)
	}
	const refused, warned = "id cannot be empty", `"warnings":["id is empty`
	for _, tc := range []struct {
		doc         []byte
		flags, want string
	}{
		{query("delete", ""), "--yes", refused},
		{query("patch", ""), "", refused},
		{query("get", `"required":true,`), "", refused},
		{query("get", ""), "", warned},
		{withBody("post", "application/x-www-form-urlencoded", `{"properties":{"id":{"type":"array"}}}`), "", warned},
		{query("patch", `"explode":false,`), "", `{"ok":true,"data":{}}`},
	} {
		sh, s := mounted(t, tc.doc, nil)
		e2e.Contains(t, call(sh, `op --input-json {"id":[]} `+tc.flags).Stdout, tc.want)
		equal(t, len(s.take()) == 0, tc.want == refused)
	}
}

func TestYAMLKeepsItsTextUnderAlternatives(t *testing.T) {
	const text = `{"type":"string"}`
	doc := withBody("post", jsonType, `{"properties":{
		"method":{"oneOf":[{"properties":{"count":{"type":"integer"}}},{"properties":{"account":`+text+`,"version":`+text+`}}]},
		"either":{"oneOf":[`+text+`,{"type":"array","items":{"properties":{"zip":`+text+`}}}]},"open":{}}}`)
	sh, s := mounted(t, doc, nil)
	sh.WriteFile("in.yaml", "method: {account: 0012, version: 1.10, count: 010}\neither: [{zip: 2134}]\nopen: {a: [007, 0, 0.5, 0x10]}\n")
	equal(t, s.only(t, call(sh, "op --input-json @in.yaml")).body,
		`{"method":{"account":"0012","version":"1.10","count":10},"either":[{"zip":"2134"}],"open":{"a":["007",0,0.5,16]}}`)
}
