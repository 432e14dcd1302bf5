package input_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/jsonx"
)

func modelFrom(t *testing.T, schema jsonx.Value) *input.Model {
	t.Helper()
	m, err := input.FromSchema(schema, nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestAPropertyTakesWhatItsSchemaAllows(t *testing.T) {
	for _, c := range []struct {
		schema     jsonx.Value
		word, want string
	}{
		{`{"type":"integer"}`, "123456789012345678901234567890", `{"v":123456789012345678901234567890}`},
		{`{"type":"number"}`, "+007.50", `{"v":7.50}`},
		{`{"type":["integer","null"]}`, "null", `{"v":null}`},
		{`{"type":["string","null"]}`, "null", `{"v":"null"}`},
		{`{"items":{"type":"integer"}}`, "1,2", `{"v":[1,2]}`},
		{`{"type":"object","additionalProperties":{"type":"boolean"}}`, "a=true", `{"v":{"a":true}}`},
		{`{"properties":{"a":{}},"required":["a"]}`, "{}", `--v.a is required`},
		{`{"oneOf":[{"const":"a"},{"enum":["b","a"]}]}`, "c", `--v must be one of a, b, not "c"`},
		{`{"anyOf":[{"const":"a"},{"type":"string"}]}`, "c", `{"v":"c"}`},
		{`{"anyOf":[{"type":"integer"},{"type":"boolean"}]}`, `"x"`, `--v must be an integer or a boolean, not a string`},
		{`{"anyOf":[{"type":"integer","maximum":3},{"type":"null"}]}`, "4", `--v must be at most 3, not "4"`},
		{`{"oneOf":[{"type":"integer"},{"type":"null"}],"minimum":5}`, "4", `--v must be at least 5, not "4"`},
		{`{"allOf":[{"type":"integer","maximum":9},{"maximum":3}]}`, "4", `--v must be at most 3, not "4"`},
		{`{"allOf":[{"type":"integer","multipleOf":2},{"multipleOf":3}]}`, "4", `--v must be a multiple of 3, not "4"`},
		{`{"allOf":[{"type":"string","pattern":"^a"},{"pattern":"z$"}]}`, "ab", `--v must be matching z$, not "ab"`},
	} {
		m := modelFrom(t, `{"properties":{"v":`+c.schema+`}}`)
		if got := bindWords(t, m, c.word); got != c.want {
			t.Errorf("%s with %s:\ngot  %s\nwant %s", c.schema, c.word, got, c.want)
		}
	}
}

func TestAnObjectTakesTheKeysOfAllItsParts(t *testing.T) {
	const parts = `{"allOf":[{"properties":{"a":{"type":"integer"}}},{"properties":{"a":{"minimum":1},"b":{}},"required":["b"]}]}`
	for _, c := range []struct {
		schema, given jsonx.Value
		want          string
	}{
		{parts, `{"a":1,"b":null}`, `{"a":1,"b":null}`},
		{parts, `{"a":0}`, `--a must be at least 1, not "0"; --b is required`},
		{parts, `{"b":1,"other":1}`, `unknown key "other"`},
		{`{"additionalProperties":{"type":"integer"}}`, `{"other":1}`, `{"other":1}`},
		{`{"properties":{"never":false}}`, `{"never":1}`, `unknown key "never"`},
		{`{"allOf":[{"if":{},"then":{"required":["a"]}},{"if":{},"else":{"required":["b"]}}]}`, `{"a":1,"b":2}`, `{"a":1,"b":2}`},
	} {
		if got := bindJSON(t, modelFrom(t, c.schema), c.given); got != c.want {
			t.Errorf("%s with %s:\ngot  %s\nwant %s", c.schema, c.given, got, c.want)
		}
	}
}

func TestKeysOfAlternativesAreOptionalProperties(t *testing.T) {
	got, others := input.Properties(`{"properties":{"own":{"type":"string"}},"required":["own","bare"],"oneOf":[` +
		`{"properties":{"own":{"const":"x"},"size":{"type":"integer"}},"required":["size"]},` +
		`{"properties":{"size":{"type":"string"}},"required":["named"]}]}`)
	want := []input.Property{
		{Name: "own", Schema: `{"type":"string"}`, Required: true},
		{Name: "size", Schema: `{"anyOf":[{"type":"integer"},{"type":"string"}]}`},
		{Name: "named", Schema: `{}`},
		{Name: "bare", Schema: `{}`, Required: true},
	}
	if !slices.Equal(got, want) || others != "" {
		t.Errorf("got  %v and others %q\nwant %v", got, others, want)
	}
}

func TestPropertiesGetFreeFlagsAndKeys(t *testing.T) {
	var got []string
	for _, f := range modelFrom(t, `{"properties":{"page[size]":{},"page-size":{},"format":{}}}`).Fields {
		got = append(got, f.Label()+" "+f.Key)
	}
	if want := []string{"--arg-page-size page_size", "--page-size page-size", "--arg-format format"}; !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestFaultySchemasAreRefused(t *testing.T) {
	const object = `{"properties":{"a":{},"b":{}},"required":["b"]}`
	for _, c := range []struct {
		schema      jsonx.Value
		positionals []string
		want        string
	}{
		{`{"type":"string"}`, nil, `must have the type "object"`},
		{object, []string{"c"}, "is no property of Input"},
		{object, []string{"a", "b"}, "a required argument cannot follow an optional one"},
	} {
		if _, err := input.FromSchema(c.schema, c.positionals, nil); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}
