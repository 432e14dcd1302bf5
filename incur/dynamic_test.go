package incur_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

type jsonContext = incur.Context[json.RawMessage]

// dynamicEcho is a command that returns its arguments.
func dynamicEcho(name, schema string, positionals ...string) incur.Dynamic {
	return incur.Dynamic{
		Name: name, Effect: incur.ReadOnly, Input: json.RawMessage(schema), Positionals: positionals,
		Run: func(c *jsonContext) (json.RawMessage, error) { return c.Args, nil },
	}
}

const issueSchema = `{
	"type": "object",
	"required": ["id"],
	"properties": {
		"id":        {"type": "integer", "minimum": 1},
		"title":     {"type": ["string", "null"], "description": "What it is about."},
		"state":     {"enum": ["open", "closed"], "default": "open"},
		"per_page":  {"type": "integer", "default": 30},
		"weight":    {"type": "number"},
		"milestone": {"anyOf": [{"type": "integer"}, {"type": "null"}]},
		"notify":    {"type": "boolean", "default": true},
		"labels":    {"type": "array", "items": {"type": "string"}},
		"sizes":     {"type": "object", "additionalProperties": {"type": "integer"}},
		"owner":     {"$ref": "#/$defs/user"},
		"ref":       {"oneOf": [{"type": "string"}, {"type": "integer"}]},
		"tags":      {"type": "array", "items": {"oneOf": [{"type": "string"}, {"type": "object"}]}},
		"code":      {"type": "string", "pattern": "^(?!x)", "contentEncoding": "base64"},
		"extra":     {}
	},
	"$defs": {"user": {"type": "object", "required": ["name"], "properties": {"name": {"type": "string"}, "boss": {"$ref": "#/$defs/user"}}}}
}`

func TestDynamicArgsAreExactlyWhatWasGiven(t *testing.T) {
	expect(t, shellOf(t, dynamicEcho("", issueSchema, "id")), map[string]string{
		"7":                                 `{"id":7}`,
		"7 --per-page 0 --labels= --title=": `{"id":7,"title":"","per_page":0,"labels":[]}`,
		`7 --input-json {"title":null,"labels":[],"weight":0.0}`: `{"id":7,"title":null,"weight":0.0,"labels":[]}`,
		`--input-json {"id":123456789012345678901234567890}`:     `{"id":123456789012345678901234567890}`,
		"+007 --weight 1.10":                                  `{"id":7,"weight":1.10}`,
		"7 --weight -.50e1":                                   `{"id":7,"weight":-0.50e1}`,
		"7 --milestone null --title null":                     `{"id":7,"title":"null","milestone":null}`,
		"7 --no-notify --labels a,b --labels c":               `{"id":7,"notify":false,"labels":["a","b","c"]}`,
		"7 --sizes a=1;b=2 --sizes a=3":                       `{"id":7,"sizes":{"b":2,"a":3}}`,
		`7 --owner {"x":1,"name":"a","boss":{"any":"thing"}}`: `{"id":7,"owner":{"x":1,"name":"a","boss":{"any":"thing"}}}`,
		"7 --ref 12":                            `{"id":7,"ref":12}`,
		"7 --ref 1.5":                           `{"id":7,"ref":"1.5"}`,
		`7 --ref "12"`:                          `{"id":7,"ref":"12"}`,
		`7 --tags a,b --tags {"id":1,"n":2}`:    `{"id":7,"tags":["a","b",{"id":1,"n":2}]}`,
		"7 --code x --extra [1.0]":              `{"id":7,"code":"x","extra":[1.0]}`,
		"":                                      "VALIDATION_ERROR id",
		`--input-json {"id":null}`:              "VALIDATION_ERROR id",
		"0 --state opne --weight x --sizes a=b": "VALIDATION_ERROR id state weight sizes.a",
		`7 --owner {} --tags {broken --extra bare`:                    "VALIDATION_ERROR owner.name tags[0] extra",
		`7 --input-json {"ref":true,"labels":[null],"dry-run":false}`: "VALIDATION_ERROR labels[0] ref",
		"7 --title caf\xe9": "VALIDATION_ERROR title",
	})
}

func TestDynamicSchemaShapes(t *testing.T) {
	const text = `{"type":"string"}`
	for _, tc := range []struct{ name, schema, line, want string }{
		{"no schema", "", "", "{}"},
		{"allOf", `{"allOf":[{"properties":{"a":` + text + `}},{"properties":{"b":` + text + `},"required":["a"]}]}`, "--b 1", "VALIDATION_ERROR a"},
		{"alternatives", `{"oneOf":[{"properties":{"k":{"const":"a"}}},{"properties":{"k":{"const":"b"},"n":{"type":"integer"}}}]}`, "--k b --n 1", `{"k":"b","n":1}`},
		{"neither alternative", `{"oneOf":[{"properties":{"k":{"const":"a"}}},{"properties":{"k":{"const":"b"}}}]}`, "--k c", "VALIDATION_ERROR k"},
		{"draft 7 references", `{"$ref":"#/definitions/a~1b","definitions":{"a/b":{"properties":{"n":{"type":"integer"}}}}}`, "--n 1", `{"n":1}`},
		{"a reference to itself", `{"properties":{"next":{"$ref":"#"}},"type":"object"}`, `--next {"next":{}}`, `{"next":{"next":{}}}`},
		{"a reference to elsewhere", `{"properties":{"a":{"$ref":"other.json#/a"}}}`, "--a [1]", `{"a":[1]}`},
		{"other keys", `{"additionalProperties":{"type":"integer"}}`, `--input-json {"x":1}`, `{"x":1}`},
		{"other keys of another type", `{"additionalProperties":{"type":"integer"}}`, `--input-json {"x":"y"}`, "VALIDATION_ERROR x"},
		{"other keys are no slip for dryRun", `{"additionalProperties":true}`, `--input-json {"dry_run":true}`, "VALIDATION_ERROR dryRun"},
		{"repeated objects", `{"properties":{"a":{"items":{"type":"object"},"uniqueItems":true}}}`, `--a [{"n":1},{"n":1}]`, "VALIDATION_ERROR a"},
		{"different objects", `{"properties":{"a":{"items":{"type":"object"},"uniqueItems":true}}}`, `--a [{"n":1},{"n":2}]`, `{"a":[{"n":1},{"n":2}]}`},
		{"OpenAPI's nullable", `{"properties":{"a":{"type":"integer","nullable":true}},"required":["a"]}`, "--a null", `{"a":null}`},
		{"properties beside a reference", `{"$ref":"#/$defs/b","properties":{"a":` + text + `},"$defs":{"b":{"properties":{"b":` + text + `}}}}`, "--a 1 --b 2", `{"b":"2","a":"1"}`},
		{"a recursive null", `{"properties":{"k":{"$ref":"#/$defs/n"}},"$defs":{"n":{"type":["object","null"],"required":["k"],"properties":{"k":{"$ref":"#/$defs/n"}}}}}`, `--k {"k":null}`, `{"k":{"k":null}}`},
		{"keys of conditions", `{"then":{"properties":{"a":` + text + `}},"oneOf":[{"required":["b"]}]}`, "--a 1 --b 2", `{"a":"1","b":2}`},
		{"an exact bound", `{"properties":{"a":{"type":"number","maximum":9223372036854775807}}}`, "--a 9223372036854775807", `{"a":9223372036854775807}`},
		{"limits beside alternatives", `{"properties":{"a":{"anyOf":[{"type":"integer"},{"type":"null"}],"minimum":5}}}`, "--a 1", "VALIDATION_ERROR a"},
		{"limits of each part", `{"properties":{"a":{"allOf":[{"type":"integer","minimum":0},{"minimum":5}]}}}`, "--a 1", "VALIDATION_ERROR a"},
		{"limits of other keys", `{"additionalProperties":{"enum":["a"]}}`, `--input-json {"x":"b"}`, "VALIDATION_ERROR x"},
		{"no objects", `{"properties":{"a":{"items":{"type":"object"}}}}`, "--a=", `{"a":[]}`},
		{"a type that does not exist", `{"properties":{"a":{"type":""}}}`, "--a 1", `{"a":1}`},
		{"a required null", `{"properties":{"a":{"type":["array","null"],"items":{"type":"integer"}}},"required":["a"]}`, "--a null", `{"a":null}`},
	} {
		t.Run(tc.name, func(t *testing.T) {
			equal(t, outcome(shellOf(t, dynamicEcho("", tc.schema)).Agent(words(tc.line)...)), tc.want)
		})
	}
}

func TestDefinitionsThatAllReferToEachOtherStaySmall(t *testing.T) {
	var refs, definitions []string
	for i := range 30 {
		refs = append(refs, fmt.Sprintf(`"p%d":{"$ref":"#/$defs/d%[1]d"}`, i))
	}
	object := `"type":"object","properties":{` + strings.Join(refs, ",") + `}`
	for i := range 30 {
		definitions = append(definitions, fmt.Sprintf(`"d%d":{%s}`, i, object))
	}
	sh := shellOf(t, dynamicEcho("", `{`+object+`,"$defs":{`+strings.Join(definitions, ",")+`}}`))
	if help, schema := sh.Agent("--help").Stdout, sh.Agent("--schema").Stdout; len(help) > 20_000 || len(schema) > 2<<20 {
		t.Errorf("help has %d bytes, and the schema %d", len(help), len(schema))
	}
	expect(t, sh, map[string]string{`--p29 {"p1":{}}`: `{"p29":{"p1":{}}}`})
}

func TestDynamicNamesGiveWayButReachRunUnchanged(t *testing.T) {
	const text = `{"type":"string"}`
	command := dynamicEcho("", strings.ReplaceAll(`{"properties":{
		"help":T,"json":T,"yes":T,"dryRun":T,"profile":T,"page_size":T,"pageSize":T,"created[gte]":T,"X-Request-ID":T
	}}`, "T", text))
	command.Effect, command.DryRun = incur.Destructive, true
	app := appOf(command)
	_ = app.Check() // global flags that come later must still take their names
	app.Add(incur.Globals[profileFlags]{})
	expect(t, incurtest.New(t, app), map[string]string{
		"--yes --arg-help a --arg-json b --arg-yes c --arg-dry-run d": `{"help":"a","json":"b","yes":"c","dryRun":"d"}`,
		"--yes --profile ours --arg-profile theirs":                   `{"profile":"theirs"}`,
		"--yes --page-size a --arg-page-size b --x-request-id c":      `{"page_size":"a","pageSize":"b","X-Request-ID":"c"}`,
		`--input-json {"yes":true,"help":"a","argDryRun":"b"}`:        `{"help":"a","dryRun":"b"}`,
		`--yes --input-json {"created[gte]":"a"}`:                     `{"created[gte]":"a"}`,
		`--yes --input-json {"created_gte":"a"}`:                      `{"created[gte]":"a"}`,
		`--yes --input-json {"created_gte":"a","created[gte]":"b"}`:   "VALIDATION_ERROR created_gte",
		"--arg-yes true": "CONFIRMATION_REQUIRED",
	})
}

func TestADynamicIsDescribedAndConfiguredLikeAnyCommand(t *testing.T) {
	edit := dynamicEcho("edit", issueSchema, "id")
	edit.Summary = "Edit\x1b[2J an issue"
	edit.Output = json.RawMessage(`{"type":"object","properties":{"id":{"type":"integer"}},"additionalProperties":false}`)
	edit.Complete = map[string]func(*jsonContext, string) []string{"title": func(c *jsonContext, _ string) []string { return []string{string(c.Args)} }}
	app := configApp()
	app.Add(edit)
	sh := incurtest.New(t, app)
	equal(t, app.Check(), nil)

	for line, wants := range map[string][]string{
		"edit --help":                     {`Edit\x1b[2J an issue`, "tool edit <id> [flags]", "--state open|closed (default open)", "--owner JSON (JSON like {name: string, boss?: object}; or --owner.KEY=VALUE, or @file)", "--ref VALUE (string|integer)"},
		"--llms-full":                     {`Edit\x1b[2J an issue`, "- `--title <text>`: What it is about.", "Returns `{id?: integer}`"},
		"config schema":                   {`"per-page"`, `"per_page"`},
		"__complete fish edit 1 --st":     {"--state"},
		"__complete fish edit 1 --state=": {"open\nclosed\n"},
		"__complete fish edit 1 --title=": {`{"id":1}`},
		"edit 1 --filter-output nope":     {"its fields are id"},
	} {
		t.Run(line, func(t *testing.T) { e2e.Contains(t, unaligned(sh.Agent(words(line)...).Stdout), wants...) })
	}
	t.Run("the schema", func(t *testing.T) {
		info, _ := app.Find("edit")
		schema, _ := info.Schema()
		e2e.Lacks(t, string(schema.Input), "$ref", `"extra":true`)
		valid := e2e.Schema(t, bytes.Replace(schema.Input, []byte("(?!x)"), nil, 1)) // the validator has Go's patterns too
		equal(t, valid(`{"id":1,"title":null,"profile":"p","owner":{"name":"a"}}`), nil)
		equal(t, valid(`{"id":1,"owner":{}}`) != nil, true)
	})
	t.Run("the config file", func(t *testing.T) {
		sh.WriteFile("tool.yaml", "commands: {edit: {options: {per-page: 5, title: stored}}}")
		expect(t, sh, map[string]string{`edit 1 --input-json {"title":null}`: `{"id":1,"title":null,"per_page":5}`})
	})
}

func TestDynamicResults(t *testing.T) {
	giving := func(name, result string) incur.Dynamic {
		return incur.Dynamic{Name: name, Run: func(*jsonContext) (json.RawMessage, error) { return json.RawMessage(result), nil }}
	}
	stream := incur.Dynamic{Name: "stream", Stream: func(_ *jsonContext, send func(json.RawMessage) error) error { return send([]byte("1.0")) }}
	expect(t, shellOf(t, giving("spaced", "{ \"a\": 1.50 }\n"), giving("empty", ""), giving("broken", "{"), stream), map[string]string{
		"spaced": `{"a":1.50}`, "empty": "{}", "broken": "INTERNAL", "stream": "[1.0]",
	})
}

func TestDynamicFaults(t *testing.T) {
	const two = `{"properties":{"a":{"type":"array"},"b":{"type":"string"}},"required":["b"]}`
	for want, def := range map[string]incur.Dynamic{
		"the Input schema cannot be read":                   dynamicEcho("bad", "{"),
		"the Input schema must be a JSON object":            dynamicEcho("bad", "[]"),
		`the Input schema must have the type "object"`:      dynamicEcho("bad", `{"type":"string"}`),
		`Positionals has "c"`:                               dynamicEcho("bad", two, "c"),
		"a required argument cannot follow an optional one": dynamicEcho("bad", two, "a", "b"),
	} {
		t.Run(want, func(t *testing.T) {
			app := appOf(def, named("good"))
			e2e.Contains(t, fmt.Sprint(app.Check()), want)
			expect(t, incurtest.New(t, app), map[string]string{"bad": "INTERNAL", "good": `"good"`})
		})
	}
}

// describable has only what a JSON Schema can say, which leaves out times and the bounds of Go's integers.
type describable struct {
	Target string   `arg:"" enum:"a,b"`
	Rest   []string `arg:"" optional:""`
	Name   string   `jsonschema:"maxLength=3,pattern=^[a-z]*$"`
	Count  int      `required:"" jsonschema:"minimum=1,maximum=9"`
	Ratio  float64  `jsonschema:"multipleOf=0.5"`
	On     bool
	Ports  []int `jsonschema:"maxItems=2,uniqueItems,minimum=1"`
	Labels map[string]int
	Rules  []struct {
		Port  int    `required:"" jsonschema:"minimum=1"`
		Proto string `enum:"tcp,udp"`
	}
	Extra any
}

func TestADynamicAndATypedCommandGiveTheSameErrors(t *testing.T) {
	typed := appOf(echo[describable](""))
	schema, err := typed.Commands()[0].Schema()
	if err != nil {
		t.Fatal(err)
	}
	typedShell, dynamicShell := incurtest.New(t, typed), shellOf(t, dynamicEcho("", string(withoutView(schema.Input)), "target", "rest"))
	// The first value of each is valid.
	fields := [][]string{
		{"name", `"abc"`}, {"count", "3"}, {"ratio", "1.5"}, {"on", "true"}, {"ports", "[1,2]"}, {"labels", `{"a":1}`},
		{"rules", `[{"port":1,"proto":"udp"}]`}, {"extra", "[null]"},
	}
	others := []string{
		"null", "0", "10", "-1", "1.25", "2.0", "1e999", "false", `""`, `"3"`, `"abcd"`, `"A"`, `"a=1"`, `"1,1"`, "[]", "[0]", "[1,1]", "[1,2,3]", `["x"]`, "[null]",
		"{}", `{"a":"b"}`, `{"port":0}`, `[{"prt":1}]`, `[{"port":null,"proto":"ip"}]`,
	}
	r, refused := rand.New(rand.NewPCG(11, 6)), 0
	const rounds = 2000
	for range rounds {
		var args, members []string
		for _, field := range fields {
			key, value := field[0], field[1]
			switch r.IntN(30) {
			case 0:
				continue
			case 1:
				key += "x"
			case 2, 3, 4:
				value = others[r.IntN(len(others))]
			}
			if r.IntN(2) == 0 || key == "ports" && value == field[1] {
				members = append(members, `"`+key+`":`+value)
			} else {
				args = append(args, "--"+key+"="+strings.Trim(value, `"`))
			}
		}
		args = append(args, "--input-json", "{"+strings.Join(members, ",")+"}")
		args = append(args, words([]string{"a", "a", "a", "b x y", "b", "b", "c", ""}[r.IntN(8)])...)
		want, got := typedShell.Agent(args...), dynamicShell.Agent(args...)
		if want.Err != nil {
			refused++
		}
		if !reflect.DeepEqual(got.Err, want.Err) {
			t.Fatalf("%q\n  typed: %sdynamic: %s", args, want.Stdout, got.Stdout)
		}
	}
	if refused < rounds/5 || refused > rounds*4/5 {
		t.Errorf("%d of %d inputs were invalid, which leaves one side hardly tested", refused, rounds)
	}
}

func withoutView(schema json.RawMessage) jsonx.Value {
	v := jsonx.Value(schema)
	return v.With("properties", v.Get("properties").Without("_view"))
}
