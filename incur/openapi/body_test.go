package openapi_test

import (
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/incur/openapi"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

// swagger is a document whose one operation has the id "op" and a body, with these members.
func swagger(method, consumes, body string) []byte {
	return []byte(`{"swagger":"2.0","paths":{"/v":{"` + method + `":{"operationId":"op","consumes":[` + consumes + `],
		"parameters":[{"name":"body","in":"body",` + body + `}]}}}}`)
}

func TestASwaggerBodyWithARequiredPropertyIsNeeded(t *testing.T) {
	const comment = `"schema":{"required":["text"],"properties":{"text":{"type":"string"}}}`
	for body, want := range map[string]string{
		comment:                               incur.CodeValidation,
		comment + `,"required":false`:         "POST /v",
		`"schema":{"properties":{"text":{}}}`: "POST /v",
	} {
		sh, s := compiled(t, swagger("post", "", body))
		equal(t, sent(t, s, call(sh, "op")), want)
	}
}

func TestValuesOfSeveralTypes(t *testing.T) {
	sh, s := mounted(t, withBody("put", "application/json", `{"properties":{"port":{"type":"string","format":"int-or-string"},
		"labels":{"type":"array","items":{}},"kind":{"enum":["a","a","b"]}}}`), nil)
	for line, want := range map[string]string{
		`--input-json {"port":80}`:   `PUT /v {"port":80}`,
		`--input-json {"port":"80"}`: `PUT /v {"port":"80"}`,
		`--port 80`:                  `PUT /v {"port":80}`,
		`--port http`:                `PUT /v {"port":"http"}`,
		`--labels bug`:               `PUT /v {"labels":["bug"]}`,
		`--labels bug,7 --labels 8`:  `PUT /v {"labels":["bug",7,8]}`,
		`--labels "7,8"`:             `PUT /v {"labels":["7,8"]}`,
		`--labels {"a":1,"b":2}`:     `PUT /v {"labels":[{"a":1,"b":2}]}`,
		`--labels {"a":1`:            incur.CodeValidation,
		`--labels "bug`:              incur.CodeValidation,
	} {
		equal(t, sent(t, s, call(sh, "op "+line)), want)
	}
	e2e.Contains(t, call(sh, "op --schema").Data, `"enum":["a","b"]`)
}

func TestAPatchInYAML(t *testing.T) {
	const apply = "application/apply-patch+yaml"
	sh, s := compiled(t, swagger("patch", `"application/merge-patch+json","`+apply+`"`, `"required":true,"schema":{"type":"object"}`))
	for _, body := range []string{"---\nkind: A # B\n", `{"kind":"A"}`} {
		r := s.only(t, call(sh, "op --content-type "+apply, "--body="+body))
		equal(t, r.Header.Get("Content-Type")+" "+r.body, apply+" "+body)
	}
	equal(t, sent(t, s, call(sh, "op --body", "kind: A")), incur.CodeValidation)
}

func TestAnAnswersTypeCanBeChosen(t *testing.T) {
	const diff, sha = "application/vnd.a.diff", "application/vnd.a.sha"
	about := `"description":"Or ask for ` + "`" + sha + "`" + `.","responses":{"200":{"content":{"application/json":{},"` + diff + `":{}}}}`
	reply := func(w http.ResponseWriter, r *http.Request) {
		accept := r.Header.Get("Accept")
		answer(http.StatusOK, accept, map[string]string{diff: "[a]\n+b\n", sha: "123e45", "application/json": "[1]"}[accept])(w, r)
	}
	sh, _ := mounted(t, operation("get", "/v", about, `"parameters":[{"name":"page","in":"query"}]`), reply)
	for line, want := range map[string]string{
		"":                       `[1]`,
		"--accept " + diff:       `"[a]\n+b\n"`,
		"--accept " + sha:        `"123e45"`,
		"--accept text/html":     incur.CodeValidation,
		"--all --accept " + diff: incur.CodeValidation,
	} {
		equal(t, outcome(call(sh, "op "+line)), want)
	}

	sh, s := compiled(t, operation("get", "/v", about, `"parameters":[{"name":"ACCEPT","in":"query"}]`))
	r := s.only(t, call(sh, "op --accept 1 --arg-accept "+diff))
	equal(t, r.RequestURI+" "+r.Header.Get("Accept"), "/v?ACCEPT=1 "+diff)
}

// partsOf lists the parts of a multipart request, each as its name, its type and its content.
func partsOf(t *testing.T, r received) string {
	t.Helper()
	r.Body = io.NopCloser(strings.NewReader(r.body))
	parts, err := r.MultipartReader()
	equal(t, err, nil)
	var all []string
	for part, err := parts.NextPart(); err == nil; part, err = parts.NextPart() {
		content, _ := io.ReadAll(part)
		all = append(all, fmt.Sprintf("%s|%s|%s", part.FormName(), part.Header.Get("Content-Type"), content))
	}
	return strings.Join(all, " ")
}

func TestAnAuthorCanChooseBrackets(t *testing.T) {
	const file = `{"type":"string","format":"binary"}`
	s := newService(t, nil)
	sh := incurtest.New(t, appOf(openapi.Options{BaseURL: s.URL, Brackets: true, Document: operation("post", "/v",
		`"parameters":[{"name":"a","in":"query"},{"name":"b[]","in":"query"},{"name":"c","in":"query","explode":false}]`,
		`"requestBody":{"content":{"multipart/form-data":{"encoding":{"meta":{"contentType":"application/json"}},"schema":{"properties":{
			"image":{"anyOf":[`+file+`,{"type":"array","items":`+file+`}]},"expires":{"type":"object"},"meta":{"type":"object"}}}}}}`)}))
	sh.WriteFile("a.png", "A")
	r := s.only(t, call(sh, `op --a {"k":[1],"l":[{"m":2}]} --b [1,2] --c [1,2] --image a.png --image a.png --expires {"at":1} --meta {"k":1}`))
	query, _ := url.QueryUnescape(r.URL.RawQuery)
	equal(t, query, "a[k][]=1&a[l][0][m]=2&b[]=1&b[]=2&c=1,2")
	equal(t, partsOf(t, r), `image[]|image/png|A image[]|image/png|A expires[at]||1 meta|application/json|{"k":1}`)
	equal(t, partsOf(t, s.only(t, call(sh, "op --image a.png"))), "image|image/png|A")
}

func TestAPartWithOnlyAMediaTypeIsAFile(t *testing.T) {
	sh, s := mounted(t, withBody("post", "multipart/form-data", `{"properties":{"a":{"description":"A."},"b":{"type":"array","items":{}},"c":{}}}`,
		`"encoding":{"a":{"contentType":"text/csv"},"b":{"contentType":"image/*"},"c":{"contentType":"application/json"}}`), nil)
	sh.WriteFile("a.png", "A")
	equal(t, partsOf(t, s.only(t, call(sh, `op --a a.png --b a.png --c {"k":1}`))), `a|text/csv|A b|image/png|A c|application/json|{"k":1}`)
}
