package spec_test

import (
	"bytes"
	"fmt"
	"io/fs"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/incur/openapi/internal/spec"
	"github.com/incurgo/incur-go/internal/jsonx"
)

// folder holds the files beside a document, by name.
type folder map[string]string

func (folder) Locate(_, ref string) (string, error) { return ref, nil }

func (f folder) Read(name string) ([]byte, error) {
	if f[name] == "" {
		return nil, fs.ErrNotExist
	}
	return []byte(f[name]), nil
}

func read(t *testing.T, document string) *spec.API {
	t.Helper()
	api, err := spec.Read([]byte(document), folder{"other.yaml": "Id: {$ref: '#/Text'}\nText: {type: string}"})
	if err != nil {
		t.Fatal(err)
	}
	return api
}

func operation(t *testing.T, api *spec.API, name string) *spec.Operation {
	t.Helper()
	entry, found := api.Find(name)
	if !found {
		t.Fatalf("there is no %q", name)
	}
	op, err := api.Operation(entry)
	if err != nil {
		t.Fatal(err)
	}
	return op
}

const pets = `
openapi: 3.0.3
servers: [{url: "http://{host}/v1", variables: {host: {default: 127.0.0.1}}}]
security: [{key: []}]
tags: [{name: Pets, description: Look after pets.}]
paths:
  /pets:
    get:
      operationId: listPets
      tags: [Pets]
      responses: {200: {content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Pet"}}}}}}
    post:
      operationId: createPet
      tags: [Pets]
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Pet"}}}}
      responses: {200: {content: {application/json: {}, text/event-stream: {}}}}
  /v1/stores/{store}/orders/{id}:
    parameters:
      - {name: id, in: path, schema: {type: integer}}
      - {name: tags, in: query, schema: {type: string}}
    get:
      parameters:
        - {name: X-Trace, in: header, description: A trace., schema: {type: string}}
        - {name: Accept, in: header}
        - {name: tags, in: query, explode: false, schema: {type: array}}
    delete:
      parameters: [{$ref: "#/missing"}]
components:
  securitySchemes: {key: {type: apiKey, in: header, name: X-Key}}
  schemas:
    Pet: {type: object, properties: {id: {$ref: "other.yaml#/Id"}}}
`

func TestOperationsAreGroupedAndNamed(t *testing.T) {
	api := read(t, pets)
	var got []string
	for _, group := range api.Groups {
		for _, e := range api.Entries(group.Name) {
			got = append(got, e.Group+" "+e.Name)
		}
	}
	if want := []string{"pets list", "pets create", "pets create-stream", "stores get-order", "stores delete-order"}; !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
	for _, name := range []string{"createPet", "POST /pets", "pets create"} {
		if e, _ := api.Find(name); e.Name != "create" {
			t.Errorf("%q finds %+v", name, e)
		}
	}
}

func TestAnOperationInheritsItsServerAndCredentials(t *testing.T) {
	api := read(t, pets)
	if want := []spec.Scheme{{Name: "key", Kind: spec.APIKey, In: "header", Key: "X-Key"}}; !slices.Equal(api.Schemes, want) {
		t.Errorf("got the schemes %+v", api.Schemes)
	}
	if op := operation(t, api, "listPets"); op.Server != "http://127.0.0.1/v1" || !reflect.DeepEqual(op.Security, [][]string{{"key"}}) {
		t.Errorf("got %+v", op)
	}
}

func TestParamsBeginWithThoseOfThePath(t *testing.T) {
	simple := spec.Encoding{Style: "simple"}
	want := []spec.Param{
		{Name: "store", In: "path", Required: true, Schema: `{"type":"string"}`, Encoding: simple},
		{Name: "id", In: "path", Required: true, Schema: `{"type":"integer"}`, Encoding: simple},
		{Name: "tags", In: "query", Schema: `{"type":"array"}`, Encoding: spec.Encoding{Style: "form"}},
		{Name: "X-Trace", In: "header", Schema: `{"type":"string","description":"A trace."}`, Encoding: simple},
	}
	if got := operation(t, read(t, pets), "stores get-order").Params; !slices.Equal(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestABodyIsWrittenByItsBestMediaType(t *testing.T) {
	for content, want := range map[string]spec.BodyKind{
		`{"application/xml":{},"application/json":{}}`:             spec.JSONBody,
		`{"text/plain":{},"application/x-www-form-urlencoded":{}}`: spec.FormBody,
		`{"multipart/form-data":{}}`:                               spec.MultipartBody,
		`{"text/plain":{}}`:                                        spec.TextBody,
		`{"image/png":{}}`:                                         spec.FileBody,
		`{"*/*":{"schema":{"type":"string","format":"binary"}}}`:   spec.FileBody,
	} {
		api := read(t, `{"openapi":"3.1.0","paths":{"/a":{"put":{"requestBody":{"content":`+content+`}}}}}`)
		if got := operation(t, api, "PUT /a").Body.Kind; got != want {
			t.Errorf("%s: got %s, want %s", content, got, want)
		}
	}
}

func TestSwaggerFormParametersMakeABody(t *testing.T) {
	api := read(t, `{"swagger":"2.0","paths":{"/a":{"post":{"parameters":[{"name":"photo","in":"formData","type":"file","required":true}]}}}}`)
	const want = `{"type":"object","properties":{"photo":{"type":"string","format":"binary"}},"required":["photo"]}`
	if body := operation(t, api, "POST /a").Body; body.Kind != spec.MultipartBody || body.Schema != want {
		t.Errorf("got %+v", body)
	}
}

func TestUnreadableInputNamesItsFault(t *testing.T) {
	for text, want := range map[string]string{
		`{"name":"x"}`:                "no OpenAPI document",
		`{"openapi":"4.0"}`:           `its version is "4.0"`,
		`{"openapi":"3.1.0"}`:         "no operations",
		"incur-openapi-index 1\n[]\n": "damaged",
		"incur-openapi-index 99\n":    "from a newer incur-go",
	} {
		if _, err := spec.Read([]byte(text), folder{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestAnIndexHoldsAllThatItsDocumentDoes(t *testing.T) {
	document := read(t, pets)
	index := read(t, string(document.Index()))
	if !slices.Equal(index.Groups, document.Groups) || !bytes.Equal(index.Index(), document.Index()) {
		t.Errorf("got\n%s\nwant\n%s", index.Index(), document.Index())
	}
	if got, want := operation(t, index, "createPet"), operation(t, document, "createPet"); !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
	got, err := index.Schemas().Expand(operation(t, index, "listPets").Result.Schema)
	if got != `{"type":"array","items":{"type":"object","properties":{"id":{"type":"string"}}}}` {
		t.Errorf("got %s, %v", got, err)
	}
	broken, _ := index.Find("stores delete-order")
	if _, err := index.Operation(broken); err == nil || !strings.Contains(err.Error(), `"#/missing" leads nowhere`) {
		t.Errorf("the broken operation gives %v", err)
	}
}

// inlined returns schema as the body of an operation whose document has definitions under "#/d".
func inlined(t *testing.T, schema, definitions string) (jsonx.Value, error) {
	t.Helper()
	api := read(t, `{"swagger":"2.0","paths":{"/a":{"post":{"parameters":[{"name":"b","in":"body","schema":`+schema+`}]}}},"d":`+definitions+`}`)
	return api.Schemas().Expand(operation(t, api, "POST /a").Body.Schema)
}

func TestSchemasAreInlinedInOneDialect(t *testing.T) {
	const definitions = `{
		"a/b~c d": {"type":"boolean"},
		"Node": {"type":"object","properties":{"next":{"$ref":"#/d/Node"}}},
		"Base": {"description":"Base.","properties":{"id":{"readOnly":true},"tags":{"items":{"type":"string"}}},"required":["id","tags"]}}`
	for schema, want := range map[string]jsonx.Value{
		`{"$ref":"#/d/a~1b~0c%20d"}`: `{"type":"boolean"}`,
		`{"$ref":"other.yaml#/Id"}`:  `{"type":"string"}`,
		`{"$ref":"#/d/Node"}`:        `{"type":"object","properties":{"next":{"type":"object"}}}`,
		`{"minimum":1,"exclusiveMinimum":true,"x-nullable":true,"example":2}`: `{"exclusiveMinimum":1,"nullable":true}`,
		`{"items":{"$ref":"#/d/Missing"}}`:                                    ``,
		`{"oneOf":[{"type":"string"}],"additionalProperties":false}`:          `{"anyOf":[{"type":"string"}],"additionalProperties":false}`,
		`{"allOf":[{"anyOf":[{"minimum":1}]},{"anyOf":[{"maximum":2}]}]}`:     `{"anyOf":[{"minimum":1}],"allOf":[{"anyOf":[{"maximum":2}]}]}`,
		`{"description":"Own.","allOf":[{"$ref":"#/d/Base"},{"properties":{"tags":{"items":{"maxLength":3}}}}]}`: `{"description":"Own.",` +
			`"properties":{"id":{"readOnly":true},"tags":{"items":{"type":"string","maxLength":3}}},"required":["tags"]}`,
	} {
		got, err := inlined(t, schema, definitions)
		if got != want || (err != nil) != (want == "") {
			t.Errorf("%s:\ngot  %s, %v\nwant %s", schema, got, err, want)
		}
	}
}

func TestInliningIsBounded(t *testing.T) {
	var definitions []string
	for i := range 30 {
		next := fmt.Sprintf(`{"$ref":"#/d/%d"}`, i+1)
		definitions = append(definitions, fmt.Sprintf(`{"type":"object","properties":{"a":%s,"b":%[1]s,"c":%[1]s}}`, next))
	}
	wide := "[" + strings.Join(definitions, ",") + ",{}]"
	if got, err := inlined(t, `{"$ref":"#/d/0"}`, wide); err != nil || len(got) > 100<<10 || got.Get("properties").Len() != 3 {
		t.Errorf("got %d bytes, %v", len(got), err)
	}
	unions := strings.NewReplacer(`"properties":{"a":`, `"anyOf":[`, `"b":`, "", `"c":`, "", `"}}}`, `"}]}`).Replace(wide)
	if _, err := inlined(t, `{"$ref":"#/d/0"}`, unions); err == nil || !strings.Contains(err.Error(), "limit of 8 MiB") {
		t.Errorf("got %v", err)
	}
}
