package surface_test

import (
	"testing"
	"time"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/output"
)

func TestChangesToOutput(t *testing.T) {
	type pair struct{ A, B int }
	check(t, []change{
		{"field",
			gives[struct {
				A int
			}](),
			gives[struct {
				A, B int
			}](),
			"the output field B is new",
			"!the output field B is gone"},
		{"field of a row",
			gives[struct {
				Rows []struct{ A int }
			}](),
			gives[struct {
				Rows []struct{ A, B int }
			}](),
			"the output field Rows[].B is new",
			"!the output field Rows[].B is gone"},
		{"field in a map",
			gives[map[string]struct{ A int }](),
			gives[map[string]struct{ A, B int }](),
			"the output field *.B is new",
			"!the output field *.B is gone"},
		{"omitted when empty",
			gives[struct {
				A int
			}](),
			gives[struct {
				A int `json:",omitempty"`
			}](),
			"!the output field A may now be absent",
			"the output field A is now always there"},
		{"null",
			gives[struct {
				A int
			}](),
			gives[struct {
				A *int
			}](),
			"!the type of the output field A changed from integer to integer or null",
			"the type of the output field A changed from integer or null to integer"},
		{"type",
			gives[struct {
				A int
			}](),
			gives[struct {
				A string
			}](),
			"!the type of the output field A changed from integer to string",
			"!the type of the output field A changed from string to integer"},
		{"base64",
			gives[string](),
			gives[[]byte](),
			"!the encoding of the output changed from none to base64",
			"!the encoding of the output changed from base64 to none"},
		{"time",
			gives[struct {
				A time.Time
			}](),
			gives[struct {
				A string
			}](),
			"!the output field A is no longer in the format date-time",
			""},
		{"a first result",
			gives[none](),
			gives[struct {
				A int
			}](),
			"the output field A is new",
			"!the output field A is gone"},
		{"enum",
			dynamic(`{"type":"string"}`, `{"enum":["a"]}`),
			dynamic(`{"type":"string"}`, `{"enum":["a","b"]}`),
			"the output can now be b",
			"the output can no longer be b"},
		{"parts of a whole",
			dynamic(`{"type":"string"}`, `{"type":"object","properties":{"a":{},"b":{}}}`),
			dynamic(`{"type":"string"}`, `{"type":"object","allOf":[{"properties":{"a":{}}},{"properties":{"b":{}}}]}`),
			"",
			""},
		{"field beside a union",
			dynamic(`{"type":"string"}`, `{"type":"object","properties":{"a":{}},"oneOf":[{"required":["x"]},{"required":["y"]}]}`),
			dynamic(`{"type":"string"}`, `{"type":"object","oneOf":[{"required":["x"]},{"required":["y"]}]}`),
			"!the output field a is gone",
			"the output field a is new"},
		{"column",
			typed(incur.Command[none, pair]{Columns: []output.Column{{Path: "A"}}}),
			typed(incur.Command[none, pair]{Columns: []output.Column{{Path: "A"}, {Path: "B"}}}),
			"the column B of --brief is new",
			"!the column B of --brief is gone"},
	})
}
