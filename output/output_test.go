package output_test

import (
	"encoding/json"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"time"

	"go.yaml.in/yaml/v4"

	"github.com/incurgo/incur-go/internal/term"
	"github.com/incurgo/incur-go/output"
)

func text(t *testing.T, width int, data any) string {
	t.Helper()
	view := output.View{Width: width}
	view.Data(data)
	text, err := view.Bytes()
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

type owner struct {
	Name string `json:"name"`
}

type service struct {
	Name  string       `json:"name"`
	Size  output.Bytes `json:"size"`
	Owner owner        `json:"owner"`
	Note  string       `json:"note,omitempty"`
}

var services = []service{{"日本語", 1200, owner{"ana"}, "restarts every night at two"}, {"api", 25_000_000, owner{"bo"}, ""}}

func TestText(t *testing.T) {
	type report struct {
		Services []service      `json:"services"`
		Took     output.Seconds `json:"took"`
		Tags     []string       `json:"tags"`
		Errors   []string       `json:"errors"`
		At       *time.Time     `json:"at"`
		Hidden   string         `json:"-"`
	}
	whole := report{services, 3.2, []string{"a", "b"}, nil, new(time.Unix(0, 5).UTC()), "x"}
	for _, tc := range []struct {
		width int
		data  any
		want  string
	}{
		{80, whole, `
  took: 3.2s
  tags: a, b
errors: -
    at: 1970-01-01 00:00:00 UTC

services:
  name       size  owner.name  note
  ──────  ───────  ──────────  ───────────────────────────
  日本語   1.2 kB  ana         restarts every night at two
  api     25.0 MB  bo          -
`},
		{40, services, `
name       size  owner.name  note
──────  ───────  ──────────  ───────────
日本語   1.2 kB  ana         restarts
                             every night
                             at two
api     25.0 MB  bo          -
`},
		{24, services[:1], `
- name: 日本語
  size: 1.2 kB
  note: restarts every
        night at two

  owner:
    name: ana
`},
		{80, struct {
			output.Bytes
			Name string
		}{5, "a"}, "\nBytes: 5 B\n Name: a\n"},
		{80, []int{}, "\n(none)\n"},
		{80, []string{"a", "b"}, "\na\nb\n"},
		{80, map[string]any{"k": []string{"a,b", "c"}}, "\nk:\n  - a,b\n  - c\n"},
		{80, struct{}{}, "\n"},
	} {
		if got := "\n" + text(t, tc.width, tc.data); got != tc.want {
			t.Errorf("at %d columns:%s\nwant:%s", tc.width, got, tc.want)
		}
	}
}

func randomValue(r *rand.Rand, depth int, word func() string) any {
	switch kind := r.IntN(7); {
	case kind < 2 && depth > 0:
		list := make([]any, r.IntN(4))
		for i := range list {
			list[i] = randomValue(r, depth-1, word)
		}
		return list
	case kind < 4 && depth > 0:
		object := map[string]any{}
		for range r.IntN(4) {
			object[word()] = randomValue(r, depth-1, word)
		}
		return object
	case kind == 4:
		return []any{nil, true, float64(r.IntN(100)), r.NormFloat64(), 1e21}[r.IntN(5)]
	}
	return word()
}

func TestTextFitsAndLosesNothing(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	word := func() string { return strings.Repeat([]string{"界", "界 ", "x界"}[r.IntN(3)], r.IntN(30)) }
	for range 500 {
		value := map[string]any{"v": randomValue(r, 3, word)}
		encoded, _ := json.Marshal(value)
		shown := text(t, 40, value)
		for line := range strings.SplitSeq(shown, "\n") {
			if term.Width(line) > 40 {
				t.Fatalf("%s has the line %q", encoded, line)
			}
		}
		// A table names a key once for all its rows, so only values are counted.
		if got, want := strings.Count(shown, "界"), countInValues(value); got < want {
			t.Fatalf("%s shows %d of %d characters:\n%s", encoded, got, want, shown)
		}
	}
}

func countInValues(v any) (n int) {
	switch v := v.(type) {
	case string:
		return strings.Count(v, "界")
	case []any:
		for _, item := range v {
			n += countInValues(item)
		}
	case map[string]any:
		for _, member := range v {
			n += countInValues(member)
		}
	}
	return n
}

func TestJSONAndJSONLAndYAMLDecodeAlike(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	words := []string{"no", "1e3", "null", "", " a", "a: b", "#", "-", "x\ny\n", "\x1b", "日本", "2026-01-01", "<<", "~", `{"a":1}`}
	decode := func(text []byte) (v any) {
		if err := json.Unmarshal(text, &v); err != nil {
			t.Fatalf("%v in %s", err, text)
		}
		return v
	}
	for range 1000 {
		list := []any{randomValue(r, 3, func() string { return words[r.IntN(len(words))] }), "last"}
		encoded := map[output.Format][]byte{}
		for _, format := range []output.Format{output.JSON, output.JSONL, output.YAML} {
			var err error
			if encoded[format], err = output.Marshal(list, format); err != nil {
				t.Fatal(err)
			}
		}
		var lines []any
		for line := range strings.Lines(string(encoded[output.JSONL])) {
			lines = append(lines, decode([]byte(line)))
		}
		var fromYAML any
		if err := yaml.Unmarshal(encoded[output.YAML], &fromYAML); err != nil {
			t.Fatalf("%v in %s", err, encoded[output.YAML])
		}
		again, _ := json.Marshal(fromYAML) // which makes its integers floats, like JSON's
		if !reflect.DeepEqual(decode(encoded[output.JSON]), list) || !reflect.DeepEqual(lines, list) || !reflect.DeepEqual(decode(again), list) {
			t.Fatalf("the formats differ:\n%s\n%s\n%s", encoded[output.JSON], encoded[output.JSONL], encoded[output.YAML])
		}
	}
}

func TestViewLine(t *testing.T) {
	view := output.View{Color: true}
	view.Line("%-3s|%s\n", output.Good.Paint("\r"), "\x1b[31m")
	view.Line("%s%s", "\uFDD0", output.Bad.Paint("plain"))
	if got, _ := view.Bytes(); string(got) != "\x1b[32m\\r  \x1b[0m|\\x1b[31m\n\uFDD0plain\n" {
		t.Errorf("got %q", got)
	}
}

func TestHumanize(t *testing.T) {
	for value, want := range map[output.Humanizer]string{
		output.Seconds(3.2): "3.2s", output.Seconds(0.0421): "42ms", output.Seconds(90): "1m30s", output.Seconds(0): "0s", output.Seconds(1e12): "1e+12s",
		output.Bytes(999): "999 B", output.Bytes(999_999): "1.0 MB", output.Bytes(-1500): "-1.5 kB", output.Bytes(1<<63 - 1): "9.2 EB",
	} {
		if got := value.Humanize(); got != want {
			t.Errorf("%v is %q, want %q", value, got, want)
		}
	}
}

func TestOneLongCellPadsNoOtherRowInAPipe(t *testing.T) {
	rows := make([]service, 1000)
	rows[0].Name = strings.Repeat("x", 10_000)
	if out := text(t, 0, rows); len(out) > 100_000 || !strings.Contains(out, rows[0].Name) {
		t.Errorf("%d bytes: %.200q", len(out), out)
	}
}
