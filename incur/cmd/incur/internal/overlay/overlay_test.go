package overlay

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/internal/files/textfile"
	"github.com/incurgo/incur-go/internal/jsonx"
)

func apply(document, overlay string) (jsonx.Value, []string, error) {
	o, err := Parse("fix.yaml", []byte(overlay))
	if err != nil {
		return "", nil, err
	}
	return Apply(jsonx.Value(document), []Overlay{o})
}

func withActions(actions string) string {
	return "overlay: 1.0.0\ninfo: {title: Fixes, version: '1'}\nx-mine: 1\nactions: [" + actions + "]"
}

func TestActionsChangeOnlyTheirTargets(t *testing.T) {
	for _, tc := range []struct{ name, document, actions, want string }{
		{
			"order and digits survive", `{"z":9007199254740993,"m":{"y":1.10,"b":1e400},"a":"\u00e9"}`,
			`{target: $.m, update: {x: 0.10, y: 18446744073709551617, a: 1}}`,
			`{"z":9007199254740993,"m":{"y":18446744073709551617,"b":1e400,"x":0.10,"a":1},"a":"\u00e9"}`,
		},
		{"objects merge and arrays grow", `{"a":{"b":[1],"c":{"d":1}}}`, `{target: $, update: {a: {b: [2], c: {e: null}}}}`, `{"a":{"b":[1,2],"c":{"d":1,"e":null}}}`},
		{"an array takes an entry", `{"a":[],"b":[1]}`, `{target: $.*, update: {c: 1}}`, `{"a":[{"c":1}],"b":[1,{"c":1}]}`},
		{"an array takes a list's entries", `{"a":[1]}`, `{target: $.a, update: [2, 3]}`, `{"a":[1,2,3]}`},
		{"a scalar is replaced", `{"a":"x","b":null}`, `{target: $.a, update: false}, {target: $.b, update: [1]}`, `{"a":false,"b":[1]}`},
		{"several items go at once", `{"a":[1,5,5,2,7.0]}`, `{target: '$.a[?@ > 4]', remove: true}`, `{"a":[1,2]}`},
		{"a match inside a match goes", `{"a":{"a":1},"b":[{"a":2}]}`, `{target: $..a, remove: true}`, `{"b":[{}]}`},
		{"a match inside a match is updated", `{"a":{"a":{}}}`, `{target: $..a, update: {l: [1]}}`, `{"a":{"a":{"l":[1]},"l":[1]}}`},
		{"a place that matches twice changes once", `{"a":[]}`, `{target: "$['a','a']", update: 1}`, `{"a":[1]}`},
		{"remove overrules update", `{"a":{}}`, `{target: $.a, update: {b: 1}, remove: true}`, `{}`},
		{"a target alone changes nothing", `{"a":{}}`, `{target: $.a, remove: false, description: a, x-b: c}`, `{"a":{}}`},
		{"targets share no update", `{"a":{},"b":{}}`, `{target: $.*, update: {l: [1]}}, {target: $.a.l, update: 2}`, `{"a":{"l":[1,2]},"b":{"l":[1]}}`},
		{"a filter sees earlier actions", `{"a":{},"b":{}}`, `{target: $.a, update: {old: true}}, {target: '$[?@.old == true]', remove: true}`, `{"b":{}}`},
		{"a repeated key changes in each place", `{"a":{"b":1},"a":{"b":2}}`, `{target: $, update: {a: {b: 3}}}`, `{"a":{"b":3},"a":{"b":3}}`},
		{"a copy keeps its order", `{"a":[{"z":1,"b":2}],"c":{}}`, `{target: $.c, copy: '$.a[0]'}`, `{"a":[{"z":1,"b":2}],"c":{"z":1,"b":2}}`},
		{"a reference is pointed elsewhere", `{"a":{"$ref":"a.yaml"}}`, `{target: $.a, update: {$ref: b.yaml}}`, `{"a":{"$ref":"b.yaml"}}`},
		{"a schema takes keys beside a reference", `{"schemas":{"a":{"$ref":"#/b"}}}`, `{target: $.schemas.a, update: {nullable: true}}`, `{"schemas":{"a":{"$ref":"#/b","nullable":true}}}`},
	} {
		got, warnings, err := apply(tc.document, withActions(tc.actions))
		if string(got) != tc.want || warnings != nil || err != nil {
			t.Errorf("%s: got %s, want %s (%q, %v)", tc.name, got, tc.want, warnings, err)
		}
	}
}

const pets = `{"paths":{"/pets":{"get":{"tags":["a"],"parameters":[{"$ref":"#/parameters/limit"}]}},"/toys":{"$ref":"toys.yaml"}}}`

func TestAFaultNamesItsPlaceAndItsFix(t *testing.T) {
	for _, tc := range []struct{ overlay, problem, hint string }{
		{"", "fix.yaml: it is no overlay", "overlay: 1.0.0"},
		{"a: [", "fix.yaml: ", "JSON or YAML"},
		{"overlay: 2.0.0", "fix.yaml: the version 2.0.0", "1.0.0"},
		{"overlay: 1.0.0\naction: []", `fix.yaml: the key "action"`, "Did you mean actions?"},
		{withActions(""), "fix.yaml: 'actions' must be", "target"},
		{withActions("{target: $}, {target: $, udpate: {}}"), `fix.yaml, action 2: the key "udpate"`, "Did you mean update?"},
		{withActions("{target: $, update: null, summary: a}"), `the key "summary"`, "indentation"},
		{withActions("{remove: true}"), "action 1: it needs a target", "JSONPath"},
		{withActions("{target: $.paths./pets}"), "the target $.paths./pets cannot be read", "['/pets']"},
		{withActions("{target: $.paths, remove: 'true'}"), "must be true or false", "remove: true"},
		{withActions("{target: $, remove: true}"), "the whole document", "inside"},
		{withActions("{target: $, update: {}, copy: $}"), "both", "two actions"},
		{withActions("{target: $, copy: $.paths.*}"), "the copy $.paths.* matches 2 values", "one"},
		{withActions("{target: $, copy: $.nothing}"), "the copy $.nothing matches nothing", "Correct it"},
		{withActions(`{target: $}, {target: "$.paths['/pest'].get"}`), `action 2: the target $.paths['/pest'].get matches nothing: $["paths"] has no ["/pest"]`, "Did you mean /pets?"},
		{withActions(`{target: "$.paths['/toys'].get"}`), "matches nothing", "another file, such as toys.yaml"},
		{withActions(`{target: $..delete, remove: true}`), "matches nothing", "another file, such as toys.yaml"},
		{withActions(`{target: "$.paths['/pets'].get.parameters[?@.name == 'limit']"}`), "matches nothing", "such as #/parameters/limit"},
		{withActions(`{target: $, update: {paths: {/toys: {get: {}}}}}`), "$['paths']['/toys'] is a $ref", "another file, such as toys.yaml"},
		{withActions(`{target: "$..parameters[0]", update: {required: true}}`), "['parameters'][0] is a $ref", "such as #/parameters/limit"},
		{withActions(`{target: $..get, update: {tags: b}}`), `['tags'] is of the type array, and cannot be updated with the string "b"`, "remove: true"},
		{withActions(`{target: $..tags, update: null}`), "cannot be updated with the null", "remove: true"},
	} {
		_, _, err := apply(pets, tc.overlay)
		if e, ok := errors.AsType[*Error](err); !ok || !strings.Contains(e.Error(), tc.problem) || !strings.Contains(e.Hint, tc.hint) {
			t.Errorf("%s\ngot %#v, want %q and %q", tc.overlay, err, tc.problem, tc.hint)
		}
	}
}

func TestATargetThatPassesAnotherFileIsWarnedOf(t *testing.T) {
	for target, want := range map[string]int{"$.paths.*.get": 1, "$..get": 1, "$.paths[?@.get]": 1, "$.paths['/pets']..tags": 0, "$.paths.*": 0, "$.paths[?@['$ref']]": 0} {
		_, warnings, err := apply(pets, withActions(fmt.Sprintf("{target: %q, remove: true}", target)))
		if err != nil || len(warnings) != want || want > 0 && !strings.Contains(warnings[0], "toys.yaml") {
			t.Errorf("%s: %q, %v", target, warnings, err)
		}
	}
}

func TestAnOverlayIsReadAsEditorsSaveIt(t *testing.T) {
	for file, text := range map[string]string{
		"fix.json": "// Fixes\r\n{\"overlay\": \"1.0.1\", \"actions\": [{\"target\": \"$.a\", \"update\": {\"b\": 1.0}},]}",
		"fix.yml":  "overlay: 1.0\r\nactions:\r\n- target: >\r\n    $.a\r\n  update: {b: 1.0}\r\n",
	} {
		o, err := Parse(file, textfile.UTF16LEBOM.Encode([]byte(text)))
		if got, _, _ := Apply(`{"a":{}}`, []Overlay{o}); got != `{"a":{"b":1.0}}` {
			t.Errorf("%s: got %s (%v)", file, got, err)
		}
	}
}
