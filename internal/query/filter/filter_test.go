package filter

import (
	"strings"
	"testing"

	"github.com/incurgo/incur-go/internal/jsonx"
)

const report = `{"n":9007199254740993,"o":{"x":1,"y":2},"none":null,"l":[{"a":1,"b":2},{"a":3,"b":4},{"a":5,"b":6}],"a.b":7,"two words":8}`

var selections = []struct {
	expr     string
	in, want jsonx.Value
}{
	{"o.y,n", report, `{"n":9007199254740993,"o":{"y":2}}`},
	{" o . y , two words ", report, `{"o":{"y":2},"two words":8}`},
	{`"a.b","\u006f".x`, report, `{"o":{"x":1},"a.b":7}`},
	{"o.x,o", report, `{"o":{"x":1,"y":2}}`},
	{"l.b", report, `{"l":[{"b":2},{"b":4},{"b":6}]}`},
	{"l[0,2].a", report, `{"l":[{"a":1},{"a":3}]}`},
	{"l[0,2].a,l[1,].b", report, `{"l":[{"a":1},{"a":3,"b":4},{"b":6}]}`},
	{"l[0].b,l.a", report, `{"l":[{"a":1,"b":2},{"a":3},{"a":5}]}`},
	{"none.x,absent,n.x,o[0]", report, `{"none":null}`},
	{"[1,3]", `[0,1,2,3]`, `[1,2]`},
	{"[,1],[-1]", `[0,1,2,3]`, `[0,3]`},
	{"[-3,-1]", `[0,1,2,3]`, `[1,2]`},
	{"[2,99]", `[0,1,2,3]`, `[2,3]`},
	{"[2,2]", `[0,1,2,3]`, `[]`},
	{"[][0]", `[[1,2],[3]]`, `[[1],[3]]`},
	{"a", `[[{"a":1,"b":2}],null,{"b":3},4]`, `[[{"a":1}],null,{}]`},
	{"a", `"text"`, `"text"`},
}

func mustParse(t *testing.T, expr string) *Filter {
	t.Helper()
	f, err := Parse(expr)
	if err != nil {
		t.Fatalf("%s: %v", expr, err)
	}
	return f
}

func TestApply(t *testing.T) {
	for _, c := range selections {
		if got := mustParse(t, c.expr).Apply(c.in); got != c.want {
			t.Errorf("%s:\ngot  %s\nwant %s", c.expr, got, c.want)
		}
	}
}

func TestParseErrors(t *testing.T) {
	for expr, want := range map[string]string{
		" ":                       "the filter is empty",
		"users[0":                 `the [ after "users" is never closed`,
		"a,":                      `a key is missing after "a,"`,
		"a..b":                    `a key is missing after "a."`,
		".a":                      "a key is missing at the start",
		"a]":                      `unexpected "]" after "a"`,
		"a[0]bc":                  `unexpected "b" after "a[0]"`,
		"a[0:3]":                  "[0:3] is not a slice",
		"a[1,2,3]":                "[1,2,3] is not a slice",
		"a[99999999999999999999]": "is not a slice",
		"a[3,1]":                  "ends before it starts",
		`a."b\"`:                  `the quote after "a." is never closed`,
		`"\q"`:                    "is not a JSON string",
	} {
		if _, err := Parse(expr); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", expr, err, want)
		}
	}
}

const usersSchema = `{"type":"object","properties":{` +
	`"users":{"type":"array","items":{"type":["object","null"],"properties":{"name":{"type":"string"},"a.b":{"type":"integer"}},"additionalProperties":false}},` +
	`"labels":{"type":"object","additionalProperties":{"type":"string"}},"extra":{},"tree":{"type":"object"}},"additionalProperties":false}`

func TestCheck(t *testing.T) {
	for expr, want := range map[string]string{
		`users.name,users[0,3]."a.b",labels.any,extra[1].x.y,tree.a[0].b`: "",

		"users[0].nam":  `users[0] has no key "nam" (did you mean name?); its keys are name, "a.b"`,
		"extra,zzz":     `the result has no key "zzz"; its keys are users, labels, extra, tree`,
		"[0,3]":         "the result is an object, not a list; remove [0,3]",
		"users.name[0]": "users.name is a string, not a list; remove [0]",
		"labels.a.b":    `labels.a is a string and has no key "b"; remove it from the filter`,
	} {
		got := ""
		if err := mustParse(t, expr).Check(usersSchema); err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%s:\ngot  %s\nwant %s", expr, got, want)
		}
	}
}

func TestNarrow(t *testing.T) {
	const want = `{"type":"object","properties":{"users":{"type":"array","items":{"type":["object","null"],` +
		`"properties":{"name":{"type":"string"}},"additionalProperties":false}},"extra":{}},"additionalProperties":false}`
	if got := mustParse(t, "extra.a,users[0,3].name").Narrow(usersSchema); got != want {
		t.Errorf("got %s", got)
	}
}

func FuzzFilter(f *testing.F) {
	for _, c := range selections {
		f.Add(c.expr, []byte(c.in))
	}
	f.Fuzz(func(t *testing.T, expr string, text []byte) {
		filter, err := Parse(expr)
		if err != nil {
			return
		}
		if err := filter.Check(`{}`); err != nil {
			t.Fatalf("refused by an open schema: %v", err)
		}
		if _, err := jsonx.Parse([]byte(filter.Narrow(usersSchema))); err != nil {
			t.Fatalf("narrowed schema: %v", err)
		}
		v, err := jsonx.Parse(text)
		if err != nil {
			v = report
		}
		got := filter.Apply(v)
		if _, err := jsonx.Parse([]byte(got)); err != nil || got.Kind() != v.Kind() || len(got) > len(v) {
			t.Fatalf("%s became %s: %v", v, got, err)
		}
		if twice := mustParse(t, expr+","+expr).Apply(v); twice != got {
			t.Fatalf("once %s, twice %s", got, twice)
		}
	})
}
