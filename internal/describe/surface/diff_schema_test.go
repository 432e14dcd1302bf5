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
