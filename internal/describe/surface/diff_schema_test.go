package surface_test

import (
	"fmt"
	"testing"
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
