package toon

import (
	"math/big"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/incurgo/incur-go/internal/jsonx"
)

var cases = []struct {
	name string
	in   jsonx.Value
	want string
}{
	{"absent", ``, "null"},
	{"empty object", `{}`, ""},
	{"empty list", `[]`, "[]"},
	{"fields", `{"z":1,"a":{"b":null,"c":{}},"l":[],"t":["x",true]}`, "z: 1\na:\n  b: null\n  c:\nl: []\nt[2]: x,true"},
	{"table", `{"r":[{"a":1,"b":"x"},{"a":2,"b":"y,z"}]}`, "r[2]{a,b}:\n  1,x\n  2,\"y,z\""},
	{"nested group", `[{"a":1,"g":{"x":2,"y":3}},{"a":4,"g":{"y":6,"x":5}}]`, "[2]{a,g{x,y}}:\n  1,2,3\n  4,5,6"},
	{"order changes within a row", `[{"a":1,"b":2,"c":3},{"a":4,"c":6,"b":5}]`, "[2]{a,b,c}:\n  1,2,3\n  4,5,6"},
	{"escapes in rows", `[{"a":"\\","b":"\"}"},{"\u0061":",","b":1}]`, `[2]{a,b}:` + "\n  " + `"\\","\"}"` + "\n  " + `",",1`},
	{"keyed", `{"eu":{"n":1},"us east":{"n":2}}`, "[2:]{n}:\n  eu: 1\n  \"us east\": 2"},
	{"last entry does not fit", `{"a":{"n":1},"b":{"n":2},"c":3}`, "a:\n  n: 1\nb:\n  n: 2\nc: 3"},
	{"last row has more keys", `[{"a":1},{"a":2,"b":3}]`, "[2]:\n  - a: 1\n  - a: 2\n    b: 3"},
	{"last row has fewer keys", `[{"a":1,"b":2},{"b":3}]`, "[2]:\n  - a: 1\n    b: 2\n  - b: 3"},
	{"null in a group", `[{"g":{"x":1}},{"g":null}]`, "[2]:\n  - g:\n      x: 1\n  - g: null"},
	{"repeated key loses nothing", `[{"a":1,"b":2},{"b":3,"b":4}]`, "[2]:\n  - a: 1\n    b: 2\n  - b: 3\n    b: 4"},
	{"table opens an item", `[{"r":[{"a":1}],"b":2},{}]`, "[2]:\n  - r[1]{a}:\n      1\n    b: 2\n  -"},
	{"no table inside a list", `[[{"a":1}],[]]`, "[2]:\n  - [1]:\n    - a: 1\n  - [0]:"},
	{"quoted", `["","007","+1E5","null","-a","#a"," a","a:b","a]"]`, `[9]: "","007","+1E5","null","-a","#a"," a","a:b","a]"`},
	{"bare", `["1.","1e","1.2.3","Null","a-b #c","é","\u0041"]`, `[7]: 1.,1e,1.2.3,Null,a-b #c,é,A`},
	{"escapes", `"\b\f\/\u001b\n\"\\"`, `"\u0008\u000c/\u001b\n\"\\"`},
	{"byte order mark at the root", `"\ufeffa"`, "\"\ufeffa\""},
	{"exact digits", `[9007199254740993,0.10000000000000000001,1234567890123456789012345]`, "[3]: 9007199254740993,0.10000000000000000001,1234567890123456789012345"},
	{"zeros", `[-0,-0.00,0e9,1.50,100.0,100]`, "[6]: 0,0,0,1.5,100,100"},
	{"exponents", `[1E3,-12.5e-1,0.01e-4,1e20,10e20,0.1e-6,1e99999999999]`, "[7]: 1000,-1.25,0.000001,100000000000000000000,1e+21,1e-7,1e99999999999"},
}

func TestAppend(t *testing.T) {
	for _, c := range cases {
		if got := string(Append([]byte(">"), c.in)); got != ">"+c.want {
			t.Errorf("%s:\ngot  %q\nwant %q", c.name, got, ">"+c.want)
		}
	}
}

func TestOptions(t *testing.T) {
	got := string(Options{Delimiter: '|', Indent: 4}.Append(nil, `[{"a":"x,y","b":"x|y"}]`))
	if want := "[1|]{a|b}:\n    x,y|\"x|y\""; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzAppend(f *testing.F) {
	for _, c := range cases {
		f.Add([]byte(c.in))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		v, err := jsonx.Parse(text)
		if err != nil {
			return
		}
		out := string(Append(nil, v))
		if !utf8.ValidString(out) {
			t.Fatalf("invalid UTF-8: %q", out)
		}
		indent := 0
		for line := range strings.SplitSeq(out, "\n") {
			depth := len(line) - len(strings.TrimLeft(line, " "))
			if line == "" && v != "{}" || strings.HasSuffix(line, " ") || depth%2 != 0 || depth > indent+4 ||
				strings.ContainsFunc(line, func(r rune) bool { return r < ' ' }) {
				t.Fatalf("bad line %q in %q", line, out)
			}
			indent = depth
		}
		checkLeaves(t, v, out)
	})
}

// checkLeaves checks that each scalar of v is in out, and that numbers keep their value.
func checkLeaves(t *testing.T, v jsonx.Value, out string) {
	for item := range v.Items() {
		checkLeaves(t, item, out)
	}
	for _, member := range v.Members() {
		checkLeaves(t, member, out)
	}
	if !v.IsScalar() {
		return
	}
	leaf := string(Append(nil, "["+v+"]"))[len("[1]: "):]
	if !strings.Contains(out, leaf) {
		t.Fatalf("%s is missing from %q", leaf, out)
	}
	if _, exponent, _ := strings.Cut(strings.ToLower(string(v)), "e"); v.Kind() == jsonx.Number && len(exponent) < 5 {
		want, _ := new(big.Rat).SetString(string(v))
		if got, ok := new(big.Rat).SetString(leaf); !ok || got.Cmp(want) != 0 {
			t.Fatalf("%s became %s", v, leaf)
		}
	}
}
