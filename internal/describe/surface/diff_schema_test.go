package surface_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/incur"
)

func TestATighterBoundBreaksInputButNotOutput(t *testing.T) {
	for _, c := range []struct{ typeName, keyword, loose, tight string }{
		{"number", "minimum", "1", "2"},
		{"number", "exclusiveMinimum", "1", "2"},
		{"string", "minLength", "1", "2"},
		{"array", "minItems", "1", "2"},
		{"object", "minProperties", "1", "2"},
		{"number", "maximum", "2", "1"},
		{"number", "exclusiveMaximum", "2", "1"},
		{"string", "maxLength", "2", "1"},
		{"array", "maxItems", "2", "1"},
		{"object", "maxProperties", "2", "1"},
		{"number", "multipleOf", "2", "4"},
		{"array", "uniqueItems", "false", "true"},
	} {
		unbounded := fmt.Sprintf(`{"type":%q}`, c.typeName)
		bounded := func(bound string) string { return fmt.Sprintf(`{"type":%q,%q:%s}`, c.typeName, c.keyword, bound) }
		changed := func(from, to string) string {
			return fmt.Sprintf("the %s of --v changed from %s to %s", c.keyword, from, to)
		}
		check(t, []change{
			{c.keyword, dynamic(bounded(c.loose), ``), dynamic(bounded(c.tight), ``), "!" + changed(c.loose, c.tight), changed(c.tight, c.loose)},
			{"new " + c.keyword, dynamic(unbounded, ``), dynamic(bounded(c.tight), ``), "!" + changed("none", c.tight), changed(c.tight, "none")},
			// The bounds of an output are not compared, in either direction.
			{c.keyword + " of the output", dynamic(unbounded, bounded(c.loose)), dynamic(unbounded, bounded(c.tight)), "", ""},
		})
	}
}

func TestAChangeInOnePartOfAnAllOfIsSeen(t *testing.T) {
	// The part that changes stands between two that describe the same field.
	parts := func(field string) string {
		return `{"allOf":[{"properties":{"a":{"maximum":9,"pattern":"a"}}},{"properties":{"a":` + field + `}},{"properties":{"a":{"maximum":8}}}]}`
	}
	check(t, []change{
		{"type", dynamic(parts(`{"type":"string"}`), ``), dynamic(parts(`{"type":"integer"}`), ``),
			"!the type of the field a of --v changed from string to integer", "!the type of the field a of --v changed from integer to string"},
		{"type in the output", dynamic(`{}`, parts(`{"type":"string"}`)), dynamic(`{}`, parts(`{"type":"integer"}`)),
			"!the type of the output field a changed from string to integer", "!the type of the output field a changed from integer to string"},
		{"maximum", dynamic(parts(`{"maximum":5}`), ``), dynamic(parts(`{"maximum":3}`), ``),
			"!the maximum of the field a of --v changed from 5 to 3", "the maximum of the field a of --v changed from 3 to 5"},
		{"second pattern", dynamic(parts(`{}`), ``), dynamic(parts(`{"pattern":"b"}`), ``),
			`!the pattern of the field a of --v changed from none to "b"`, `the pattern of the field a of --v changed from "b" to none`},
	})
}

func TestChangesThatOnlyGoTypesShow(t *testing.T) {
	check(t, []change{
		{"int32", takes[struct{ N int64 }](), takes[struct{ N int32 }](),
			`!the format of --n changed from none to "int32"`, `the format of --n changed from "int32" to none`},
		{"float32 in a list of structs", takes[struct{ N []struct{ X float64 } }](), takes[struct{ N []struct{ X float32 } }](),
			`!the format of the field [].x of --n changed from none to "float"`, `the format of the field [].x of --n changed from "float" to none`},
		{"int", takes[struct{ N int64 }](), takes[struct{ N int }](), "", ""},
		{"a pointer gains a default", takes[struct{ N *int }](),
			takes[struct {
				N *int `default:"0"`
			}](),
			"!the default of --n changed from none to 0", "!the default of --n changed from 0 to none"},
	})
}

func TestChangesInsideAnInput(t *testing.T) {
	takes := func(schema string) incur.Definition { return dynamic(schema, ``) }
	check(t, []change{
		{"a required name with no property", takes(`{"type":"object","required":["a"]}`), takes(`{"type":"object","required":["a","b"]}`),
			"!the field b of --v is new, and required", "the field b of --v is no longer required"},
		{"a field in a map", takes(`{"type":"object","additionalProperties":{"type":"string"},"properties":{"a":{}}}`),
			takes(`{"type":"object","additionalProperties":{"type":"string"},"properties":{"a":{},"b":{"type":"string","maxLength":1}}}`),
			"!the maxLength of the field b of --v changed from none to 1; the field b of --v is new", "!the field b of --v is gone"},
		{"format", takes(`{"type":"integer","format":"int64"}`), takes(`{"type":"integer","format":"int32"}`),
			`!the format of --v changed from "int64" to "int32"`, `the format of --v changed from "int32" to "int64"`},
		{"a switch needs a value", takes(`{"type":"boolean"}`), takes(`{"type":["boolean","string"]}`),
			"!--v was read as switch on the command line, and is now read as text; the type of --v changed from boolean to boolean or string",
			"!the type of --v changed from boolean or string to boolean"},
		{"null, respelled", takes(`{"type":["string","null"]}`), takes(`{"anyOf":[{"type":"string"},{"type":"null"}]}`),
			"the number of forms of --v changed from 1 to 2", "the number of forms of --v changed from 2 to 1"},
		{"a condition", takes(`{"type":"string"}`), takes(`{"type":"string","not":{"const":"x"}}`), `!the condition "not" of --v is new or has changed`, ""},
		{"keys by pattern", takes(`{"type":"object","patternProperties":{"^x":{"type":"number"}}}`), takes(`{"type":"object","patternProperties":{"^x":{"type":"integer"}}}`),
			"!the type of the field * of --v changed from number to integer", "the type of the field * of --v changed from integer to number"},
	})
}

func TestChangesInsideAnOutput(t *testing.T) {
	gives := func(schema string) incur.Definition { return dynamic(`{}`, schema) }
	form := func(tag, fields string) string {
		return `{"properties":{"kind":{"const":"` + tag + `"}` + fields + `}}`
	}
	union := func(forms ...string) incur.Definition { return gives(`{"oneOf":[` + strings.Join(forms, ",") + `]}`) }
	const a, ab = `,"a":{}`, `,"a":{},"b":{}`
	check(t, []change{
		{"a form loses a field that another lacks", union(form("x", ab), form("y", a)), union(form("y", a), form("x", a)),
			"!the output field b is gone", "the output field b is new"},
		{"a form loses a field that another has", union(form("x", ab), form("y", ab)), union(form("x", a), form("y", ab)),
			"!the output field b is gone", "the output field b is new"},
		{"a field moves to another form", union(form("x", ab), form("y", a)), union(form("x", a), form("y", ab)),
			"!the output field b is gone; the output field b is new", "!the output field b is gone; the output field b is new"},
		{"a form with no tag loses a field", union(`{"properties":{"a":{},"b":{}}}`, `{"properties":{"a":{}}}`), union(`{"properties":{"a":{}}}`, `{"properties":{"a":{}}}`),
			"!the output field b is gone", "the output field b is new"},
		{"forms in another order", union(form("x", ab), form("y", a)), union(form("y", a), form("x", ab)), "", ""},
		{"an enum of another type", gives(`{"enum":["1"]}`), gives(`{"enum":[1]}`),
			"!the type of the output changed from string to integer", "!the type of the output changed from integer to string"},
		{"one value of another type", gives(`{"enum":["a","1",2]}`), gives(`{"enum":["a",1,2.0]}`),
			`!the output can now be 1; the output can no longer be "1"`, `!the output can now be "1"; the output can no longer be 1`},
		{"a tuple in another order", gives(`{"prefixItems":[{"type":"string"},{}]}`), gives(`{"prefixItems":[{},{"type":"string"}]}`),
			"!the type of the output field [0] changed from string to any; the type of the output field [1] changed from any to string",
			"!the type of the output field [1] changed from string to any; the type of the output field [0] changed from any to string"},
		{"a tuple of draft 7", gives(`{"type":"array","items":[{"type":"string"}]}`), gives(`{"type":"array","items":[{"type":"boolean"}]}`),
			"!the type of the output field [0] changed from string to boolean", "!the type of the output field [0] changed from boolean to string"},
		{"a required name with no property", gives(`{"type":"object","required":["a"]}`), gives(`{"type":"object"}`),
			"!the output field a may now be absent", "the output field a is new"},
	})
}
