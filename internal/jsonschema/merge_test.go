package jsonschema

import (
	"fmt"
	"slices"
	"testing"

	"github.com/incurgo/incur-go/internal/jsonx"
)

func TestMergeSaysWhatAllPartsSay(t *testing.T) {
	for _, c := range []struct{ parts, want jsonx.Value }{
		{`{"title":"a"},{"allOf":[{"title":"b","minimum":1}]}`, `{"title":"a","minimum":1}`},
		{`{"minimum":1,"maximum":9},{"minimum":2,"maximum":10}`, `{"minimum":2,"maximum":9}`},
		{`{"uniqueItems":false},{"uniqueItems":true}`, `{"uniqueItems":true}`},
		{`{"type":["number","null"]},{"type":"integer"}`, `{"type":"integer"}`},
		{`{"enum":["a","b"]},{"enum":["c","b"]}`, `{"enum":["b"]}`},
		{`{"required":["a"]},{"required":["b","a"]}`, `{"required":["a","b"]}`},
		{`{"properties":{"a":{"items":{"maximum":2}}}},{"properties":{"b":{},"a":{"items":{"maximum":1}}}}`, `{"properties":{"a":{"items":{"maximum":1}},"b":{}}}`},
		{`{"properties":{"a":{}}},{"properties":{"a":false}}`, `{"properties":{"a":false}}`},
		{`{"pattern":"a"},{"pattern":"b"},{"pattern":"a"},{"pattern":"b"}`, `{"allOf":[{"pattern":"b"}],"pattern":"a"}`},
		{`{"if":{},"then":false},{"if":false,"else":{}}`, `{"allOf":[{"if":false,"else":{}}],"if":{},"then":false}`},
	} {
		if got := Merge(`{"allOf":[` + c.parts + `]}`); got != c.want {
			t.Errorf("%s:\ngot  %s\nwant %s", c.parts, got, c.want)
		}
	}
}

func TestFormsHoldABranchOfEachUnion(t *testing.T) {
	got := Library(nil).Forms(`{"allOf":[{"anyOf":[{"minimum":1},{"minimum":2}]},{"anyOf":[{"maximum":3}]}]}`)
	if want := []jsonx.Value{`{"maximum":3,"minimum":1}`, `{"maximum":3,"minimum":2}`}; !slices.Equal(got, want) {
		t.Errorf("got %s", got)
	}
	var unions []jsonx.Value
	for i := range 12 {
		unions = append(unions, jsonx.Value(fmt.Sprintf(`{"oneOf":[{"minimum":%d},{}]}`, i)))
	}
	if got := len(Library(nil).Forms(`{"allOf":` + List(unions) + `}`)); got != MaxForms+1 {
		t.Errorf("got %d forms", got)
	}
}

func BenchmarkMergeOfManyParts(b *testing.B) {
	for _, count := range []int{2000, 20_000} {
		var parts []jsonx.Value
		for i := range count {
			parts = append(parts, jsonx.Value(fmt.Sprintf(`{"type":"object","properties":{"p%d":{"type":"string"}},"required":["p%[1]d"]}`, i)))
		}
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				Merge(parts...)
			}
		})
	}
}
