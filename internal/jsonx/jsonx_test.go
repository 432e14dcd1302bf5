package jsonx

import (
	"encoding/json"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"
)

type shouted string

func (s *shouted) MarshalText() ([]byte, error) { return []byte(strings.ToUpper(string(*s))), nil }

func TestMarshal(t *testing.T) {
	type nested struct {
		List []int
		Map  map[string]int
	}
	for _, tc := range []struct {
		in   any
		want Value
	}{
		{nil, `null`},
		{[]nested{{}}, `[{"List":[],"Map":{}}]`},
		{struct{ D time.Duration }{90 * time.Second}, `{"D":"1m30s"}`},
		{map[string]any{"d": time.Second, "a": "<&>"}, `{"a":"<&>","d":"1s"}`},
		{"a\xffb", "\"a\uFFFDb\""},
		{int64(9007199254740993), `9007199254740993`},
		{json.RawMessage("{ \"a\": [1, \"\xff\"] }"), "{\"a\":[1,\"\uFFFD\"]}"},
		{struct{ N big.Int }{*big.NewInt(7)}, `{"N":7}`},
		{map[string]big.Float{"a": *big.NewFloat(1.5)}, `{"a":"1.5"}`},
		{[]any{*big.NewInt(7), big.NewInt(8), (*big.Int)(nil)}, `[7,8,null]`},
		{map[shouted]shouted{"key": "value"}, `{"key":"VALUE"}`},
		{json.Number("1.50"), `1.50`},
		{struct {
			N int `json:"n,omitempty"`
			S int `json:"s,string"`
		}{}, `{"s":"0"}`},
	} {
		if got, err := Marshal(tc.in); err != nil || got != tc.want {
			t.Errorf("Marshal(%#v) = %s, %v; want %s", tc.in, got, err, tc.want)
		}
	}
}

func TestMarshalRefusesWhatJSONCannotHold(t *testing.T) {
	type ring struct{ Next *ring }
	cycle := &ring{}
	cycle.Next = cycle
	for _, v := range []any{math.NaN(), make(chan int), cycle} {
		if got, err := Marshal(v); err == nil {
			t.Errorf("Marshal(%T) = %s, want an error", v, got)
		}
	}
}

func TestParseErrors(t *testing.T) {
	for text, want := range map[string]string{
		``:                        "empty",
		`{"a":1,"a":2}`:           `line 1, column 8: the key "a" is repeated`,
		"{\n\"a\":1,}":            "line 2, column",
		`{} x`:                    "line 1, column 4: unexpected text",
		`{"a":`:                   "unexpected EOF",
		strings.Repeat("[", 5000): "deeper than the limit of 128",
	} {
		if _, err := Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Parse(%.20q) = %v, want %q", text, err, want)
		}
	}
}

func TestWalk(t *testing.T) {
	v, err := Parse([]byte(` { "a\"]" : [ 1, {"b":"}\\"}, [], null ], "c": "x\n" } `))
	if err != nil {
		t.Fatal(err)
	}
	items := slices.Collect(v.Get(`a"]`).Items())
	if want := []Value{`1`, `{"b":"}\\"}`, `[]`, `null`}; !slices.Equal(items, want) {
		t.Errorf("items = %q, want %q", items, want)
	}
	if got := v.Get("c").Text(); got != "x\n" || v.Len() != 2 || v.Get("none") != "" {
		t.Errorf("c = %q, Len = %d", got, v.Len())
	}
	var rebuilt Builder
	for key, member := range v.Members() {
		rebuilt.Set(key, member)
	}
	if got := rebuilt.Object(); got != v {
		t.Errorf("rebuilt %s, want %s", got, v)
	}
}

func TestCompactAndWalkAgreeWithTheLibraryOnAnyString(t *testing.T) {
	random, alphabet := rand.New(rand.NewPCG(1, 2)), []string{`\`, `"`, " ", "a", "]", strings.Repeat("b", 11)}
	for range 3000 {
		words := make([]string, 3)
		for i := range 3 * random.IntN(12) {
			words[i%3] += alphabet[random.IntN(len(alphabet))]
		}
		indented, _ := json.MarshalIndent(words, " ", "\t")
		v, err := Compact(indented)
		var got []string
		for item := range v.Items() {
			got = append(got, item.Text())
		}
		if err != nil || !slices.Equal(got, words) {
			t.Fatalf("%s was read as %q: %v", indented, got, err)
		}
	}
}
