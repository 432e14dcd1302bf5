package yamlenc

import (
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"

	"github.com/incurgo/incur-go/internal/jsonx"
)

func encode(t *testing.T, v jsonx.Value) string {
	t.Helper()
	out, err := Append(nil, v)
	if err != nil {
		t.Fatal(err)
	}
	return string(out)
}

func TestLayout(t *testing.T) {
	for in, want := range map[jsonx.Value]string{
		``:                                     "null\n",
		`[]`:                                   "[]\n",
		`{"z":{},"a":{"b":[1,null]}}`:          "z: {}\na:\n  b:\n    - 1\n    - null\n",
		`[{"a":1,"b":{"c":true}},[[],"x"]]`:    "- a: 1\n  b:\n    c: true\n- - []\n  - x\n",
		`[9007199254740993,1.10,1E3,1.5e-7]`:   "- 9007199254740993\n- 1.10\n- 1.0e+3\n- 1.5e-7\n",
		`"\u001b[0m\n\u0085\u007f\u2028\"\\é"`: `"\u001b[0m\n\u0085\u007f\u2028\"\\é"` + "\n",
	} {
		if got := encode(t, in); got != want {
			t.Errorf("%s:\ngot  %q\nwant %q", in, got, want)
		}
	}
}

var (
	ambiguous = []string{
		"", "no", "No", "ON", "y", "null", "~", "true", "1e3", "012", "0x1F", "0o7", "0b1", "0_x1", "1_000", "1:30", "1.2.3",
		".5", ".inf", "-.inf", ".NaN", "+1", "2001-12-14", "2001-12-14T21:59:43Z", "=", "<<", "---", "... x", "- a", "a: b",
		"a:", "a #b", " a", "a ", "*a", "&a", "!a", "%a", "@a", "|", ">", "'", "[", "{", "? a", "e5", "E+10",
	}
	unambiguous = []string{"a b", "nope", "e", "e5a", "https://a.example/#x", "./a", "4ms", "3f9a", `a"b\c`, "a,b", "é", "日本", "🚀"}
)

func TestQuotesOnlyWhatCouldBeMisread(t *testing.T) {
	for _, s := range ambiguous {
		if got := encode(t, jsonx.Quote(s)); got != `"`+s+"\"\n" {
			t.Errorf("%q is written as %s", s, got)
		}
	}
	for _, s := range unambiguous {
		if got := encode(t, jsonx.Quote(s)); got != s+"\n" {
			t.Errorf("%q is written as %s", s, got)
		}
	}
}

func TestRepeatedKey(t *testing.T) {
	out, err := Append([]byte("kept"), `[{"a":{"a":1},"b":2,"a":3}]`)
	if string(out) != "kept" || err == nil || !strings.Contains(err.Error(), `"a" is repeated`) {
		t.Errorf("got %q, %v", out, err)
	}
}

func TestDecodesToTheSameValue(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		want := randomValue(r, 4)
		text := encode(t, want)
		var doc yaml.Node
		if err := yaml.Unmarshal([]byte(text), &doc); err != nil {
			t.Fatalf("%s\n%s%v", want, text, err)
		}
		if got := toJSON(doc.Content[0]); got != want {
			t.Fatalf("%sgot  %s\nwant %s", text, got, want)
		}
	}
}

func toJSON(n *yaml.Node) jsonx.Value {
	var b jsonx.Builder
	switch n.ShortTag() {
	case "!!seq":
		for _, item := range n.Content {
			b.Add(toJSON(item))
		}
		return b.Array()
	case "!!map":
		for i := 0; i < len(n.Content); i += 2 {
			key := toJSON(n.Content[i])
			if key.Kind() != jsonx.String {
				return "a key that is no string"
			}
			b.Set(key.Text(), toJSON(n.Content[i+1]))
		}
		return b.Object()
	case "!!str":
		return jsonx.Quote(n.Value)
	}
	return jsonx.Value(n.Value)
}

func randomValue(r *rand.Rand, depth int) jsonx.Value {
	var b jsonx.Builder
	switch kind := r.IntN(3 + depth); {
	case kind == 0:
		return []jsonx.Value{"null", "true", "-0.25", "1.5e+300", jsonx.Value(strconv.FormatUint(r.Uint64(), 10))}[r.IntN(5)]
	case kind < 3:
		return jsonx.Quote(randomString(r))
	case r.IntN(2) == 0:
		for range r.IntN(4) {
			b.Add(randomValue(r, depth-1))
		}
		return b.Array()
	}
	seen := map[string]bool{}
	for range r.IntN(4) {
		if key := randomString(r); !seen[key] {
			seen[key] = true
			b.Set(key, randomValue(r, depth-1))
		}
	}
	return b.Object()
}

func randomString(r *rand.Rand) string {
	rare := []string{"\n", "\t", "\r", "\u2028", "\ufeff", "\uffff", string(rune(r.IntN(0xb0))), strings.Repeat("k", 1020)}
	var s strings.Builder
	for range 1 + r.IntN(3) {
		pieces := [][]string{ambiguous, unambiguous, rare}[r.IntN(3)]
		s.WriteString(pieces[r.IntN(len(pieces))])
	}
	return s.String()
}
