package keypath

import (
	"maps"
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
	{"a<b,c=d", `{"c=d":1,"a<b":2,"a":3}`, `{"c=d":1,"a<b":2}`},
	{".[1].a", `[{"a":1},{"a":2}]`, `[{"a":2}]`},
}

func mustParse(t *testing.T, expr string) []Path {
	t.Helper()
	f, err := ParseFilter(expr)
	if err != nil {
		t.Fatalf("%s: %v", expr, err)
	}
	return f
}

func filtered(paths []Path, v jsonx.Value) jsonx.Value {
	return jsonx.Value(Filter(paths).Append(nil, v))
}

func TestAFilterKeepsTheDatasOrder(t *testing.T) {
	for _, c := range selections {
		if got := filtered(mustParse(t, c.expr), c.in); got != c.want {
			t.Errorf("%s:\ngot  %s\nwant %s", c.expr, got, c.want)
		}
	}
}

func TestParseErrors(t *testing.T) {
	for expr, want := range map[string]string{
		" ":                       "a field's name is missing at the start",
		"users[0":                 `the [ after "users" is never closed`,
		"a,":                      `a field's name is missing after "a,"`,
		"a..b":                    `a field's name is missing after "a."`,
		"..a":                     `unexpected "." after "."`,
		"a]":                      `unexpected "]" after "a"`,
		"a[0]bc":                  `unexpected "b" after "a[0]"`,
		"a[0:3]":                  "[0:3] is not a slice",
		"a[1,2,3]":                "[1,2,3] is not a slice",
		"a[99999999999999999999]": "is not a slice",
		"a[3,1]":                  "ends before it starts",
		`a."b\"`:                  `the quote after "a." is never closed`,
		`"\q"`:                    "is not a JSON string",
	} {
		if _, err := ParseFilter(expr); err == nil || !strings.Contains(err.Error(), want) {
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

		"users[0].nam":  `users[0] has no field "nam" (did you mean name?); its fields are name, "a.b"`,
		"extra,zzz":     `the result has no field "zzz"; its fields are users, labels, extra, tree`,
		"[0,3]":         "the result is of the type object, not a list; remove [0,3]",
		"users.name[0]": "users.name is of the type string, not a list; remove [0]",
		"labels.a.b":    `labels.a is of the type string, and has no field "b"`,
	} {
		got := ""
		if err := CheckFilter(mustParse(t, expr), usersSchema); err != nil {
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
	if got := Filter(mustParse(t, "extra.a,users[0,3].name")).Schema(usersSchema); got != want {
		t.Errorf("got %s", got)
	}
}

func TestFieldsKeepTheAskedOrder(t *testing.T) {
	for text, want := range map[string]string{
		"o.y,n,o.x":   `{"o":{"y":2,"x":1},"n":9007199254740993}`,
		"o.y,o":       `{"o":{"x":1,"y":2}}`,
		"l.b, absent": `{"l":[{"b":2},{"b":4},{"b":6}]}`,
		"none.x,n.x":  `{"none":null,"n":9007199254740993}`,
		".":           report,
	} {
		paths, err := ParseList(text)
		if got := string(Fields(paths).Append(nil, report)); err != nil || got != want {
			t.Errorf("%s: got %s, want %s; error %v", text, got, want, err)
		}
	}
}

func TestAPathIntoARowHasNoSliceOrOperator(t *testing.T) {
	for text, want := range map[string]string{"a[0]": "takes no index", "a=b": `unexpected "=" after "a"`} {
		if _, err := ParseList(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

const openSchema = `{"type":"object","properties":{"name":{"type":"string"},"owner":{"type":"object","properties":{"login":{"description":"Who."}}}}}`

func TestOnlyAFilterMayNameWhatAnOpenSchemaOmits(t *testing.T) {
	paths := mustParse(t, "naem")
	if err := CheckFilter(paths, openSchema); err != nil {
		t.Errorf("the filter was refused: %v", err)
	}
	const want = `a row has no field "naem" (did you mean name?); its fields are name, owner`
	if _, err := paths[0].Check(openSchema); err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestANoticeNamesThePathsThatMatchNothing(t *testing.T) {
	for _, c := range []struct {
		paths        string
		data, schema jsonx.Value
		want         string
	}{
		{"naem,naem", `[{"name":1}]`, "", "No row has the field naem (did you mean name?)."},
		{"x,id,y", `{"id":1}`, "", "No row has the field x. No row has the field y."},
		{"l[0].naem", `{"l":[null,{"name":1}]}`, "", "No row has the field l[0].naem (did you mean l[0].name?)."},
		{"onwer.id", `{"owner":{"id":1}}`, "", "No row has the field onwer.id (did you mean owner?)."},
		{"id[0]", `{"id":1}`, "", "No row has the field id[0]."},
		{"naem", `[]`, openSchema, "No row has the field naem (did you mean name?)."},
		{"owner.logn", `{}`, openSchema, "No row has the field owner.logn (did you mean owner.login?)."},
		{"name,owner.login", `{}`, openSchema, ""},
		{"extra", `[{},{"extra":null}]`, openSchema, ""},
		{"a.b,l.c,l[5]", `[{},{"a":null,"l":[]}]`, "", ""},
	} {
		search := NewSearch(mustParse(t, c.paths))
		search.Add(c.data)
		if got := search.Notice("No row has the field", c.schema); got != c.want {
			t.Errorf("%s in %s:\ngot  %s\nwant %s", c.paths, c.data, got, c.want)
		}
	}
}

func TestCompletionsOfferOneLevel(t *testing.T) {
	for typed, want := range map[string]map[string]string{
		"us":         {"users": "", "labels": "", "extra": "", "tree": ""},
		"users[0].n": {"users[0].name": "", `users[0]."a.b"`: ""},
		"nope.":      {},
		"users[.":    {},
	} {
		if got := maps.Collect(Completions(typed, usersSchema)); !maps.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", typed, got, want)
		}
	}
}

func TestPagingAndAViewMayTakeDifferentLists(t *testing.T) {
	const data = `{"a\":[]":0,"log":["a long line of text"],"items":[{"n":1}]}`
	if start, end := LargestList(data); data[start:end] != `["a long line of text"]` {
		t.Errorf("paging takes %s", data[start:end])
	}
	if got := Locate(data, "", nil, nil, true).Path.String(); got != "items" {
		t.Errorf("a view takes %s", got)
	}
}

func FuzzFilter(f *testing.F) {
	for _, c := range selections {
		f.Add(c.expr, []byte(c.in))
	}
	f.Fuzz(func(t *testing.T, expr string, text []byte) {
		filter, err := ParseFilter(expr)
		if err != nil {
			return
		}
		if err := CheckFilter(filter, `{}`); err != nil {
			t.Fatalf("refused by an open schema: %v", err)
		}
		if _, err := jsonx.Parse([]byte(Filter(filter).Schema(usersSchema))); err != nil {
			t.Fatalf("narrowed schema: %v", err)
		}
		v, err := jsonx.Parse(text)
		if err != nil {
			v = report
		}
		got := filtered(filter, v)
		if _, err := jsonx.Parse([]byte(got)); err != nil || got.Kind() != v.Kind() || len(got) > len(v) {
			t.Fatalf("%s became %s: %v", v, got, err)
		}
		if twice := filtered(mustParse(t, expr+","+expr), v); twice != got {
			t.Fatalf("once %s, twice %s", got, twice)
		}
	})
}
