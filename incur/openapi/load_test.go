package openapi_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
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
	"github.com/incurgo/incur-go/internal/files/textfile"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

const treeYAML = `# A comment
openapi: 3.0.3
paths:
  /trees:
    post:
      operationId: plant
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/a~1tree'}
      responses:
        200: {description: Done}
  /broken:
    get: {operationId: broken, parameters: [$ref: '#/nowhere']}
  /circle:
    $ref: '#/paths/~1circle'
components:
  schemas:
    a/tree:
      properties:
        height: {type: integer, minimum: 0, exclusiveMinimum: true}
        branches: {type: array, items: {$ref: '#/components/schemas/a~1tree'}}
`

// fresh runs a line in a new process of the tool, which shares only its home directory with the last.
func fresh(t *testing.T, home string, opts openapi.Options, line string) string {
	var out strings.Builder
	p := incur.Process{Args: strings.Fields("api " + line), Dir: home, Env: []string{"HOME=" + home, "LocalAppData=" + home}, Stdout: &out, Stderr: &out}
	appOf(opts).Run(t.Context(), p)
	return out.String()
}

func write(t *testing.T, dir, name, content string) {
	t.Helper()
	if err := textfile.WriteAtomic(filepath.Join(dir, name), []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
}

func compile(t *testing.T, doc []byte) []byte {
	t.Helper()
	index, err := openapi.Compile(t.Context(), openapi.Options{Document: doc})
	if err != nil {
		t.Fatal(err)
	}
	return index
}

func withCRLF(text []byte) []byte { return bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n")) }

func TestEveryFormOfADocumentReadsAlike(t *testing.T) {
	index := compile(t, []byte(treeYAML))
	for name, doc := range map[string][]byte{
		"YAML": []byte(treeYAML), "as Notepad saves it": textfile.UTF16LEBOM.Encode(withCRLF([]byte(treeYAML))),
		"an index": index, "an index after Git on Windows": withCRLF(index), "an index of an index": compile(t, index),
	} {
		t.Run(name, func(t *testing.T) {
			sh, s := mounted(t, doc, nil)
			equal(t, s.only(t, call(sh, `plant --height 2 --branches [{"branches":[{}]}]`)).body, `{"height":2,"branches":[{"branches":[{}]}]}`)
			equal(t, outcome(call(sh, "plant --height 0")), incur.CodeValidation)
			e2e.Contains(t, call(sh, "broken").Stdout, incur.CodeLoadFailed, `GET /broken in the document: parameters[0]: the reference \"#/nowhere\" leads nowhere`)
			listing := call(sh, "--llms")
			e2e.Contains(t, listing.Stdout, "tool api trees plant")
			e2e.Contains(t, listing.Stderr, "GET /broken", "/circle in the document: its references go round in a circle")
		})
	}
}

func TestAnIndexKeepsAllOfEachOperation(t *testing.T) {
	for _, doc := range [][]byte{
		withBody("post", "multipart/form-data", uploadSchema, `"encoding":{"meta":{"style":"deepObject","explode":true,"contentType":"a/b"}}`),
		withBody("put", jsonType, issueSchema), listing("page# cursor"), secured(`[{"raw":[],"jar":[]},{"login":[]}]`), shop,
		operation("get", "/v/{a}", `"description":"Text","servers":[{"url":"/x"}]`, `"responses":{"200":{"headers":{"Link":{}},"content":{"text/plain":{},"text/event-stream":{}}}}`),
	} {
		index := compile(t, doc)
		equal(t, string(compile(t, index)), string(index))
	}
}

func TestJSONMayHaveAMarkAndComments(t *testing.T) {
	sh, _ := mounted(t, []byte("\uFEFF// made by hand\r\n"+`{"swagger":"2.0","paths":{"/v":{"get":{"operationId":"op"},},}}`), nil)
	equal(t, outcome(call(sh, "op")), "{}")
}

func TestABrokenDocumentIsReportedByItsPlace(t *testing.T) {
	bomb := "openapi: 3.0.0\na0: &a0 " + strings.Repeat("x", 100_000) + "\n"
	for i := range 5 {
		bomb += fmt.Sprintf("a%d: &a%d [%s]\n", i+1, i+1, strings.Repeat(fmt.Sprintf("*a%d,", i), 9))
	}
	for doc, want := range map[string]string{
		"{\"openapi\":\"3.0.0\",\n\"paths\" 1}": "line 2, column 9",
		"openapi: 3.0.0\npaths: [\n":            "line ",
		"<html>Sign in</html>":                  "no OpenAPI document",
		`{"openapi":"4.0.0"}`:                   `its version is "4.0.0"`,
		`{"openapi":"3.0.0"}`:                   "no operations",
		"incur-openapi-index 99\n":              "from a newer incur-go",
		"incur-openapi-index 1\n{}\na\tb\n\nx":  "the index is damaged",
		bomb:                                    "MiB, with its aliases written out",
	} {
		sh, _ := mounted(t, []byte(doc), nil)
		e := call(sh, "op").Err
		e2e.Contains(t, e.Code+" "+e.Message, incur.CodeLoadFailed, want)
	}
}

func TestSchemasOfAnySizeStayBounded(t *testing.T) {
	var schemas []string
	for i := range 60 {
		next := fmt.Sprintf(`{"$ref":"#/s/%d"}`, i+1)
		schemas = append(schemas, fmt.Sprintf(`{"type":"object","properties":{"a":%s,"b":%[1]s,"c":%[1]s,"d":%[1]s}}`, next))
	}
	paths := `"/wide":{"post":{"operationId":"wide","requestBody":{"content":{"application/json":{"schema":{"$ref":"#/s/0"}}}}}},
		"/deep":{"get":{"operationId":"deep","parameters":[{"name":"a","in":"query","schema":` + strings.Repeat(`{"items":`, 100) + "{}" + strings.Repeat("}", 100) + `}]}}`
	sh, _ := mounted(t, document(paths, `"s":[`+strings.Join(schemas, ",")+`,{}]`), nil)
	if schema := call(sh, "wide --schema").Data; len(schema) < 1000 || len(schema) > 100_000 {
		t.Errorf("the schema has %d bytes", len(schema))
	}
	e2e.Contains(t, call(sh, "deep").Stdout, "limit of 48 levels")
}

func TestNoDamageToADocumentPanics(t *testing.T) {
	random, replacements := rand.New(rand.NewPCG(3, 4)), []string{"null", "[]", "{}", `""`, "true", "7", `[[]]`, `{"$ref":"#"}`, `{"$ref":7}`}
	for _, doc := range [][]byte{withBody("post", "multipart/form-data", uploadSchema), withBody("put", jsonType, issueSchema), listing("page# cursor"), secured(`[{"raw":[]}]`)} {
		for range 150 {
			damaged := replaceOneValue(jsonx.Value(doc), random, jsonx.Value(replacements[random.IntN(len(replacements))]))
			out := fresh(t, "", openapi.Options{Document: []byte(damaged), BaseURL: "http://unused.test"}, "op --dry-run")
			out += fresh(t, "", openapi.Options{Document: []byte(damaged)}, "--llms-full")
			if strings.Contains(out, "panic") {
				t.Fatalf("%s\n%s", damaged, out)
			}
		}
	}
}

func replaceOneValue(v jsonx.Value, random *rand.Rand, replacement jsonx.Value) jsonx.Value {
	v, _ = jsonx.Compact([]byte(v))
	if v.Len() == 0 || random.IntN(8) == 0 {
		return replacement
	}
	chosen := random.IntN(v.Len())
	for item := range v.Items() {
		return "[" + replaceOneValue(item, random, replacement) + "]"
	}
	for key, member := range v.Members() {
		if chosen--; chosen < 0 {
			return v.With(key, replaceOneValue(member, random, replacement))
		}
	}
	return v
}

func TestReferencesReachNeighboursAndNothingElse(t *testing.T) {
	home, other := t.TempDir(), newService(t, answer(http.StatusOK, jsonType, `{"name":"leak","in":"query"}`))
	write(t, home, "outside.json", `{"name":"leak","in":"query"}`)
	_ = os.Mkdir(filepath.Join(home, "api"), 0o755)
	_ = os.Symlink(filepath.Join(home, "outside.json"), filepath.Join(home, "api", "link.json")) // where there are none, the name is missing
	paths := `"/a":{"$ref":"parts/a.yaml#/item"}`
	refused := []string{"../outside.json", "link.json", filepath.ToSlash(filepath.Join(home, "outside.json")), other.URL, "file:///outside.json", other.URL + "/parts/a.yaml#/p"}
	for i, ref := range refused {
		paths += fmt.Sprintf(`,"/%d":{"get":{"operationId":"op%[1]d","parameters":[{"$ref":%q}]}}`, i, ref)
	}
	write(t, home, "api/main.json", string(document(paths, `"shared":{"name":"own","in":"query"}`)))
	write(t, home, "api/parts/a.yaml", "item: {get: {operationId: a, parameters: [$ref: '#/p', $ref: '../main.json#/shared']}}\np: {name: near, in: query}")
	site := newService(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/link.json" {
			http.Redirect(w, r, other.URL, http.StatusFound)
			return
		}
		http.FileServer(http.Dir(filepath.Join(home, "api"))).ServeHTTP(w, r)
	})

	for _, opts := range []openapi.Options{{File: "api/main.json"}, {URL: site.URL + "/main.json"}} {
		e2e.Contains(t, fresh(t, home, opts, "a --help"), "--near", "--own")
		for i := range refused {
			e2e.Contains(t, fresh(t, home, opts, fmt.Sprint("op", i, " --help")), incur.CodeLoadFailed)
		}
	}
	equal(t, len(other.take()), 0)
}

func cacheFiles(t *testing.T, home string) []string {
	var found []string
	_ = filepath.WalkDir(home, func(path string, _ os.DirEntry, _ error) error {
		if filepath.Base(filepath.Dir(path)) == "openapi" {
			found = append(found, path)
		}
		return nil
	})
	if len(found) != 1 {
		t.Fatalf("the cache holds %q", found)
	}
	return found
}

// markCache changes the cached index, so that its use shows. It leaves no checksum, as in the first files of the format.
func markCache(t *testing.T, home, old, marked string) {
	path := cacheFiles(t, home)[0]
	text, _ := os.ReadFile(path)
	write(t, "", path, strings.NewReplacer(old, marked, `"checksum"`, `"ignored"`).Replace(string(text)))
}

func TestADamagedCacheIsMadeAgain(t *testing.T) {
	for _, c := range []struct{ filler, checksumKey string }{{"\x00", "checksum"}, {"?", "checksum"}, {"\x00", "ignored"}} {
		home, opts := t.TempDir(), openapi.Options{Document: []byte(treeYAML)}
		want := fresh(t, home, opts, "plant --help")
		e2e.Contains(t, want, "--height")
		path := cacheFiles(t, home)[0]
		text, _ := os.ReadFile(path)
		write(t, "", path, strings.Replace(string(text[:len(text)-300]), "checksum", c.checksumKey, 1)+strings.Repeat(c.filler, 300))
		equal(t, fresh(t, home, opts, "plant --help"), want)
		again, _ := os.ReadFile(path)
		equal(t, string(again), string(text))
	}
}

func TestACopyStandsInForAServerThatStalls(t *testing.T) {
	files := map[string]string{"/api.json": `{"openapi":"3.0.0","paths":{"/v":{"$ref":"v.json"}}}`, "/v.json": `{"get":{"summary":"EDITION"}}`}
	for _, c := range []struct {
		name, slowFile string
		bytesASecond   int
		want           string
	}{
		{"stalled", "/api.json", 0, "First"}, {"dripping", "/api.json", 1, "First"}, {"neighbour", "/v.json", 0, "First"}, {"large", "/api.json", 300 << 10, "Second"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			var isSlow atomic.Bool
			s := newService(t, func(w http.ResponseWriter, r *http.Request) {
				edition := "First"
				if isSlow.Load() {
					edition = "Second"
				}
				for second := 0; second < 5 && isSlow.Load() && r.URL.Path == c.slowFile && r.Context().Err() == nil; second++ {
					fmt.Fprint(w, strings.Repeat(" ", c.bytesASecond))
					w.(http.Flusher).Flush()
					time.Sleep(time.Second)
				}
				fmt.Fprint(w, strings.Replace(files[r.URL.Path], "EDITION", edition, 1))
			})
			home, opts := t.TempDir(), openapi.Options{URL: s.URL + "/api.json"}
			fresh(t, home, opts, "v --help")
			markCache(t, home, "freshUntil", "expired")
			isSlow.Store(true)
			e2e.Contains(t, fresh(t, home, opts, "v --help"), c.want)
			s.take()
			fresh(t, home, opts, "v --help")
			equal(t, len(s.take()), 0)
		})
	}
}

func TestAnAddressThatCannotBeParsedIsNotShown(t *testing.T) {
	got := fresh(t, t.TempDir(), openapi.Options{URL: "http://me:hunter2%zz@127.0.0.1/api.json"}, "v --help")
	e2e.Contains(t, got, "no http or https address")
	e2e.Lacks(t, got, "hunter2")
}

func TestYAMLIsCachedUntilAnyOfItsFilesChanges(t *testing.T) {
	home, opts := t.TempDir(), openapi.Options{File: "main.yaml"}
	write(t, home, "main.yaml", "openapi: 3.0.0\npaths: {/v: {$ref: v.yaml}}")
	write(t, home, "v.yaml", "get: {summary: First}")
	e2e.Contains(t, fresh(t, home, opts, "v --help"), "First")
	markCache(t, home, "First", "Kept!")
	e2e.Contains(t, fresh(t, home, opts, "v --help"), "Kept!")
	write(t, home, "v.yaml", "get: {summary: The second}")
	e2e.Contains(t, fresh(t, home, opts, "v --help"), "The second")
	markCache(t, home, "The second", "Cut")
	e2e.Contains(t, fresh(t, home, opts, "v --help"), "The second")

	home, opts = t.TempDir(), openapi.Options{Document: []byte("openapi: 3.0.0\npaths: {/v: {get: {summary: First}}}")}
	fresh(t, home, opts, "v --help")
	markCache(t, home, "First", "Kept!")
	e2e.Contains(t, fresh(t, home, opts, "v --help"), "Kept!")
}

func TestAFetchedDocumentIsRevalidatedAndWorksOffline(t *testing.T) {
	var edition atomic.Value
	edition.Store("First")
	s := newService(t, func(w http.ResponseWriter, r *http.Request) {
		switch tag := fmt.Sprintf("%q", edition.Load()); {
		case r.URL.Path != "/docs/api.json":
		case tag == `"down"`:
			w.WriteHeader(http.StatusBadGateway)
		case r.Header.Get("If-None-Match") == tag:
			w.WriteHeader(http.StatusNotModified)
		default:
			w.Header().Set("ETag", tag)
			_, _ = w.Write(document(`"/v":{"get":{"summary":`+tag+`}}`, `"servers":[{"url":"../v1"}]`))
		}
	})
	home, opts := t.TempDir(), openapi.Options{URL: s.URL + "/docs/api.json?key=private"}
	fresh(t, home, opts, "v get")
	equal(t, s.take()[1].RequestURI, "/v1/v")
	e2e.Contains(t, fresh(t, home, opts, "v --help"), "First")
	equal(t, s.take()[0].Header.Get("If-None-Match"), `"First"`)
	for _, now := range []string{"Second", "down"} {
		edition.Store(now)
		e2e.Contains(t, fresh(t, home, opts, "v --help"), "Second")
	}
	s.Close()
	e2e.Contains(t, fresh(t, home, opts, "v --help"), "Second")

	uncached := fresh(t, t.TempDir(), opts, "v --help")
	e2e.Contains(t, uncached, incur.CodeLoadFailed, "/docs/api.json")
	e2e.Lacks(t, uncached, "private")
}

func TestADocumentWithNoValidatorIsNotFetchedForEveryCall(t *testing.T) {
	s, home := newService(t, answer(http.StatusOK, jsonType, string(shop))), t.TempDir()
	for range 2 {
		e2e.Contains(t, fresh(t, home, openapi.Options{URL: s.URL}, "--help"), "pet")
	}
	equal(t, len(s.take()), 1)
}

// The file is what format 1 looks like; every later release must read it.
func TestIndexFormatOne(t *testing.T) {
	s := newService(t, nil)
	sh := incurtest.New(t, appOf(openapi.Options{BaseURL: s.URL, Document: []byte("incur-openapi-index 1\n" +
		`[{"name":"k","kind":"key","in":"header","key":"X-Key"}]` + "\npet\tPets\ttrue\n\n" +
		"pet\tedit\teditPet\tPUT\t/pets/{id}\tEdit a pet\t0\n\n" +
		`"#/pet"` + "\t" + `{"properties":{"age":{"type":"integer"}}}` + "\n" +
		`"0"` + "\t" + `{"security":[["k"]],"params":[{"name":"id","in":"path","required":true,"schema":{"type":"string"},"style":"simple"}],` +
		`"body":{"kind":"json","types":["application/json"],"schema":{"$ref":"#/pet"}},"result":{"kind":"value"}}` + "\n")}))
	sh.Env["TOOL_API_KEY"] = "k1"
	r := s.only(t, call(sh, "pet edit rex --age 3"))
	equal(t, strings.Join([]string{r.Method, r.RequestURI, r.Header.Get("X-Key"), r.body}, " "), `PUT /pets/rex k1 {"age":3}`)
}
