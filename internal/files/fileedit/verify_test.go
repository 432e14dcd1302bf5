package fileedit

import (
	"encoding/json"
	"errors"
	"testing"
)

func TestIsOnlyChange(t *testing.T) {
	for _, tt := range []struct {
		name, before, after string
		value               any // of a.b
		want                bool
	}{
		{"set", `{"a":{"b":"old","c":1}}`, `{"a":{"c":1,"b":"new"}}`, "new", true},
		{"set in a new object", `{}`, `{"a":{"b":"new"}}`, "new", true},
		{"set to null", `{}`, `{"a":{"b":null}}`, nil, true},
		{"set to another type", `{}`, `{"a":{"b":1}}`, "1", false},
		{"not set", `{}`, `{}`, nil, false},
		{"a neighbour is lost", `{"a":{"c":1}}`, `{"a":{"b":"new"}}`, "new", false},
		{"an alias changes too", `{"a":{},"z":{}}`, `{"a":{"b":"new"},"z":{"b":"new"}}`, "new", false},
		{"removed", `{"a":{"b":1}}`, `{"a":{}}`, Removed{}, true},
		{"removed, leaving null", `{"a":{"b":1}}`, `{"a":null}`, Removed{}, true},
		{"removed with its empty object", `{"a":{"b":1}}`, `{}`, Removed{}, true},
		{"removed with a neighbour", `{"a":{"b":1,"c":1}}`, `{}`, Removed{}, false},
		{"removed, leaving text", `{"a":{"b":1}}`, `{"a":"1"}`, Removed{}, false},
		{"only its value is removed", `{"a":{"b":1}}`, `{"a":{"b":null}}`, Removed{}, false},
	} {
		var before, after map[string]any
		if err := errors.Join(json.Unmarshal([]byte(tt.before), &before), json.Unmarshal([]byte(tt.after), &after)); err != nil {
			t.Fatal(err)
		}
		if got := IsOnlyChange(before, after, []string{"a", "b"}, tt.value); got != tt.want {
			t.Errorf("%s: got %v, want %v", tt.name, got, tt.want)
		}
	}
}
