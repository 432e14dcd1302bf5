package openapi_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/incur/openapi"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
	"github.com/incurgo/incur-go/output"
)

var petsInSpaces = document(`
"/spaces/{space}":{"parameters":[{"name":"space","in":"path","required":true,"schema":{"type":"string"}}],
	"get":{"operationId":"getSpace","tags":["space"]},"delete":{"operationId":"deleteSpace","tags":["space"]}},
"/spaces/{space}/pets":{"parameters":[{"name":"space","in":"path","required":true,"schema":{"type":"string"}}],
	"get":{"operationId":"listPets","tags":["pet"],"parameters":[
		{"name":"labelSelector","in":"query","schema":{"type":"string"}},
		{"name":"pretty","in":"query","schema":{"type":"boolean"}},
		{"name":"page","in":"query","schema":{"type":"integer"}},
		{"name":"org","in":"query","schema":{"type":"string"}},
		{"name":"watch","in":"query","schema":{"type":"boolean"}}]},
	"post":{"operationId":"createPet","tags":["pet"],"requestBody":{"required":true,"content":{"application/json":{"schema":{
		"type":"object","required":["name","kind"],"additionalProperties":{"type":"string"},
		"properties":{"name":{"type":"string"},"kind":{"type":"string"}}}}}}}}`)

const petPage = `{"id":"l1","name":"list","meta":{"took":3},"result":{"pets":[{"name":"rex","age":3},{"name":"tom","age":5}]}}`

func curated(t *testing.T, opts openapi.Options, handler http.HandlerFunc) (*incurtest.Shell, *service) {
	s := newService(t, handler)
	opts.Document, opts.BaseURL = petsInSpaces, s.URL
	app := appOf(opts)
	if err := app.Check(); err != nil {
		t.Fatal(err)
	}
	return incurtest.New(t, app), s
}

func changing(id string, change openapi.Operation) openapi.Options {
	return openapi.Options{Operations: map[string]openapi.Operation{id: change}}
}

func TestCuratedCommandReadsAsItsAuthorSays(t *testing.T) {
	opts := changing("listPets", openapi.Operation{
		Aliases: []string{"ls"}, Description: "Only the tame ones.",
		Examples: []incur.Example{{Summary: "The cats", Args: []string{"home", "--selector", "cat"}}},
		Flags:    map[string]openapi.Flag{"labelSelector": {Name: "selector", Help: "Choose by label."}, "pretty": {Hidden: true}},
		Complete: map[string]func(*incur.Context[json.RawMessage], string) []string{
			"selector": func(*incur.Context[json.RawMessage], string) []string { return []string{"cat", "dog"} },
		},
	})
	opts.Operations["createPet"] = openapi.Operation{Hidden: true}
	opts.GroupSummaries = map[string]string{"pet": "Look after animals"}
	sh, s := curated(t, opts, nil)

	equal(t, s.only(t, call(sh, "pet ls home --selector cat --pretty")).URL.RawQuery, "labelSelector=cat&pretty=true")
	help := sh.Person("api", "pet", "ls", "--help").Stdout + sh.Person("api", "pet", "--help").Stdout
	for text, isShown := range map[string]bool{
		"Only the tame ones.": true, "--selector cat": true, "Choose by label.": true, "Look after animals": true,
		"--pretty": false, "--label-selector": false, "create": false,
	} {
		if strings.Contains(help, text) != isShown {
			t.Errorf("%q should be shown: %t\n%s", text, isShown, help)
		}
	}
	equal(t, strings.Contains(sh.Person(strings.Fields("__complete fish api pet ls home --selector c")...).Stdout, "cat"), true)
	equal(t, s.only(t, call(sh, "pet create home --name rex --kind dog")).Method, "POST")
}

func TestFixedValueIsAlwaysSent(t *testing.T) {
	opts := changing("createPet", openapi.Operation{Flags: map[string]openapi.Flag{"kind": {Value: "dog"}, "space": {Value: "home"}}})
	opts.Operations["listPets"] = openapi.Operation{Flags: map[string]openapi.Flag{"pretty": {Value: false}}}
	sh, s := curated(t, opts, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Link", `<?page=2>; rel="next"`)
		answer(200, "application/json", `[{"id":1}]`)(w, r)
	})
	got := s.only(t, call(sh, "pet create --name rex"))
	equal(t, got.URL.Path+" "+got.body, `/spaces/home/pets {"name":"rex","kind":"dog"}`)
	for _, again := range []string{`--kind=cat`, `--input-json={"kind":"cat"}`, `--input-json={"Kind":"cat"}`} {
		equal(t, outcome(call(sh, "pet create --name rex "+again)), incur.CodeValidation)
	}
	equal(t, len(s.take()), 0)

	r := call(sh, "pet list home")
	equal(t, s.only(t, r).URL.RawQuery, "pretty=false")
	equal(t, strings.HasSuffix(r.Suggestions[0].Command, "--page=2"), true)
}

func TestParameterComesFromAGlobalFlag(t *testing.T) {
	type flags struct {
		Space string `short:"s"`
		Org   string
	}
	var globals incur.Globals[flags]
	s := newService(t, nil)
	app := appOf(openapi.Options{Document: petsInSpaces, BaseURL: s.URL, Parameters: map[string]func(*incur.Call) string{
		"space": func(c *incur.Call) string { return globals.Get(c).Space },
		"org":   func(c *incur.Call) string { return globals.Get(c).Org },
	}})
	app.Add(globals)
	sh := incurtest.New(t, app)
	for line, want := range map[string]string{
		"pet list -s a/b":                 "/spaces/a%2Fb/pets",
		"pet list -s home --org acme":     "/spaces/home/pets?org=acme",
		"space get -s home":               "/spaces/home",
		"space delete barn -s home --yes": "/spaces/barn",
	} {
		equal(t, s.only(t, call(sh, line)).URL.RequestURI(), want)
	}
	equal(t, call(sh, "pet list").Err.Hint, "Give the global flag --space.")
	equal(t, outcome(call(sh, "pet list -s ..")), incur.CodeValidation)
	equal(t, outcome(call(sh, "space delete -s home --yes")), incur.CodeValidation)
	equal(t, len(s.take()), 0)
}

func TestTableShowsOnePartOfTheAnswer(t *testing.T) {
	page := answer(200, "application/json", petPage)
	sh, _ := curated(t, changing("listPets", openapi.Operation{Table: "result.pets", Columns: []output.Column{{Path: "name"}}}), page)
	for flags, want := range map[string]string{
		"--format text":               "name ──── rex tom",
		"--format text --where age=5": "name ──── tom",
		"--format csv":                "name,age rex,3 tom,5",
		"--format text --fields id":   "id: l1",
	} {
		equal(t, strings.Join(strings.Fields(sh.Person(strings.Fields("api pet list home "+flags)...).Stdout), " "), want)
	}
	equal(t, string(envelopeOf(t, call(sh, "pet list home")).Data), petPage)

	sh, _ = curated(t, changing("listPets", openapi.Operation{Table: "meta"}), page)
	equal(t, sh.Person("api", "pet", "list", "home").Stdout, "took: 3\n")
	sh, _ = curated(t, changing("listPets", openapi.Operation{Text: func(v *output.View, result json.RawMessage) { v.Line("%d bytes", len(result)) }}), page)
	equal(t, sh.Person("api", "pet", "list", "home").Stdout, "109 bytes\n")
}

func TestFaultyCurationIsReported(t *testing.T) {
	flags := func(key string, flag openapi.Flag) openapi.Options {
		return changing("createPet", openapi.Operation{Flags: map[string]openapi.Flag{key: flag}})
	}
	for want, opts := range map[string]openapi.Options{
		"Did you mean kind?":         flags("knid", openapi.Flag{Value: "dog"}),
		"cannot be Hidden":           flags("kind", openapi.Flag{Hidden: true}),
		"which another argument has": flags("kind", openapi.Flag{Name: "name"}),
		"cannot be encoded":          flags("kind", openapi.Flag{Value: t.Error}),
		"Did you mean pet?":          {GroupSummaries: map[string]string{"pets": "Animals"}},
		`the Table "a..b"`:           changing("listPets", openapi.Operation{Table: "a..b"}),
		"the example":                changing("listPets", openapi.Operation{Examples: []incur.Example{{Args: []string{"--nothing"}}}}),
	} {
		opts.Document = petsInSpaces
		if err := appOf(opts).Check(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAConfirmationNamesWhatASettingHasChosen(t *testing.T) {
	sh := incurtest.New(t, appOf(openapi.Options{
		Document:   documentOf("DELETE /spaces/{space}/pods wipe pod", "DELETE /spaces/{space}/pods/{name} remove pod"),
		Parameters: map[string]func(*incur.Call) string{"space": func(*incur.Call) string { return "prod" }},
	}))
	e2e.Contains(t, call(sh, "pod wipe").Stdout, incur.CodeConfirmationRequired, `Run api pod wipe in space \"prod\"?`)
	e2e.Contains(t, call(sh, "pod remove web").Stdout, `Run api pod remove {\"name\":\"web\"} in space \"prod\"?`)
}
