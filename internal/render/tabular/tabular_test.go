package tabular

import (
	"encoding/csv"
	"fmt"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/internal/jsonx"
)

const (
	ownerSchema   = `{"type":["object","null"],"properties":{"name":{}},"additionalProperties":false}`
	itemSchema    = `{"type":"object","properties":{"id":{},"note":{},"owner":` + ownerSchema + `},"additionalProperties":false}`
	listSchema    = `{"type":"array","items":` + itemSchema + `}`
	wrapperSchema = `{"type":"object","properties":{"l":` + listSchema + `,"n":{}},"additionalProperties":false}`
)

func TestForms(t *testing.T) {
	for _, c := range []struct {
		name          string
		in, schema    jsonx.Value
		csv, markdown string
	}{
		{"scalar", `-5`, ``, "value\n-5\n", "-5\n"},
		{"null", `null`, ``, "value\n\"\"\n", "null\n"},
		{"empty object", `{}`, ``, "\n", "\n"},
		{"empty list", `[]`, ``, "\n", "(none)\n"},
		{"empty list of structs", `[]`, listSchema, "id,note,owner.name\n", "| id | note | owner.name |\n| --- | --- | --- |\n"},
		{"scalars and lists", `["a",[1,2]]`, ``, "value\na\n\"[1,2]\"\n", "- a\n- [1,2]\n"},
		{
			"rows that differ", `[{"o":{"x":1},"n":9007199254740993},{"o":{"y":[2]}},{"o":null}]`, ``,
			"o.x,o.y,n\n1,,9007199254740993\n,[2],\n,,\n",
			"| o.x | o.y | n |\n| --- | --- | --- |\n| 1 |  | 9007199254740993 |\n|  | [2] |  |\n|  |  |  |\n",
		},
		{
			"omitted fields", `[{"owner":{"name":"a"}},{"id":2}]`, listSchema,
			"id,note,owner.name\n,,a\n2,,\n", "| id | owner.name |\n| --- | --- |\n|  | a |\n| 2 |  |\n",
		},
		{"mixed list", `[{"value":1},2]`, ``, "_value,value\n,1\n2,\n", "| \\_value | value |\n| --- | --- |\n|  | 1 |\n| 2 |  |\n"},
		{"object or scalar", `[{"a":{"b":1}},{"a":2}]`, ``, "a,a.b\n,1\n2,\n", "| a | a.b |\n| --- | --- |\n|  | 1 |\n| 2 |  |\n"},
		{
			"object", `{"a":{"b":1},"a.b":2,"t":[3]}`, ``,
			"a.b,\"\"\"a.b\"\"\",t\n1,2,[3]\n", "| key | value |\n| --- | --- |\n| a.b | 1 |\n| \"a.b\" | 2 |\n| t | [3] |\n",
		},
		{
			"wrapper", `{"a":0,"l":[{"id":1},{"id":2}],"n":9}`, ``,
			"a,l.id,n\n0,1,9\n0,2,9\n", "| key | value |\n| --- | --- |\n| a | 0 |\n| n | 9 |\n\n## l\n\n| id |\n| --- |\n| 1 |\n| 2 |\n",
		},
		{
			"wrapper of an empty list", `{"l":[],"n":0}`, wrapperSchema,
			"l.id,l.note,l.owner.name,n\n,,,0\n", "| key | value |\n| --- | --- |\n| n | 0 |\n\n## l\n\n| id | note | owner.name |\n| --- | --- | --- |\n",
		},
		{"lone list", `{"l":[1,2]}`, ``, "l\n1\n2\n", "| key | value |\n| --- | --- |\n| l | [1,2] |\n"},
		{"lone empty list", `{"l":[]}`, ``, "l\n", "| key | value |\n| --- | --- |\n| l | [] |\n"},
		{
			"two lists", `{"a":[{"x":1}],"b":[{"y":2}]}`, ``,
			"a,b\n\"[{\"\"x\"\":1}]\",\"[{\"\"y\"\":2}]\"\n", "## a\n\n| x |\n| --- |\n| 1 |\n\n## b\n\n| y |\n| --- |\n| 2 |\n",
		},
	} {
		if got := string(CSV(nil, c.in, c.schema, true)); got != c.csv {
			t.Errorf("%s as CSV:\ngot  %q\nwant %q", c.name, got, c.csv)
		}
		if got := string(Markdown(nil, c.in, c.schema)); got != c.markdown {
			t.Errorf("%s as Markdown:\ngot  %q\nwant %q", c.name, got, c.markdown)
		}
	}
}

func TestCSVCellsStayText(t *testing.T) {
	for in, want := range map[string]string{
		"=1+1": "'=1+1", "+1": "'+1", "-1+1": "'-1+1", "@A1": "'@A1", "\t =A1": "'\t =A1", "＝1": "'＝1",
		"-1.5": "-1.5", "a=b": "a=b", "a,\"b\"\nc": "a,\"b\"\nc", "\x1b[0m": "\x1b[0m",
	} {
		text := jsonx.Quote(in)
		records, err := csv.NewReader(strings.NewReader(string(CSV(nil, `{"=k":`+text+`}`, "", true)))).ReadAll()
		if err != nil || fmt.Sprint(records) != fmt.Sprint([][]string{{"'=k"}, {want}}) {
			t.Errorf("%q: got %q, %v", in, records, err)
		}
	}
}

func TestMarkdownStaysText(t *testing.T) {
	for in, want := range map[string]string{
		"a|b\r\nc\nd":           `a\|b<br>c<br>d`,
		`a\|b`:                  `a\\\|b`,
		"<b>&amp; a&b":          `&lt;b>\&amp; a&b`,
		"*a* `b` _c_ d_e":       "\\*a\\* \\`b\\` \\_c\\_ d_e",
		"![a](b)":               `![a\](b)`,
		"\x1b[2J\u009b\u202e\r": `\x1b[2J\x9b\u202e\x0d`,
		"# a":                   `\# a`,
		"12. a":                 `12\. a`,
		"1.5":                   `1.5`,
		"    a":                 "&#32;   a",
	} {
		if got := string(Markdown(nil, jsonx.Quote(in), "")); got != want+"\n" {
			t.Errorf("%q: got %q, want %q", in, got, want)
		}
	}
}

func TestOutputStaysLinear(t *testing.T) {
	var ownKeys, plain jsonx.Builder
	for i := range 500 {
		ownKeys.Add(jsonx.Value(fmt.Sprintf(`{"id":%d,"labels":{"k%d":1}}`, i, i)))
		plain.Add(`{"id":1}`)
	}
	for _, v := range []jsonx.Value{ownKeys.Array(), `{"l":` + plain.Array() + `,"k499":` + jsonx.Quote(strings.Repeat("x", 5000)) + `}`} {
		out := string(CSV(nil, v, "", true))
		if len(out) > 2*len(v) || !strings.Contains(out, "k499") || strings.Count(out, "\n") != 501 {
			t.Errorf("%d bytes became %d: %.80q", len(v), len(out), out)
		}
	}
}

func TestStreams(t *testing.T) {
	for _, c := range []struct {
		name          string
		items, schema jsonx.Value
		csv, markdown string
	}{
		{
			"struct", `[{"id":1,"owner":null},{"id":2,"note":{"a":1},"owner":{"name":"x"}}]`, itemSchema,
			"id,note,owner.name\n1,,\n2,\"{\"\"a\"\":1}\",x\n",
			"| id | note | owner.name |\n| --- | --- | --- |\n| 1 |  |  |\n| 2 | {\"a\":1} | x |\n",
		},
		{
			"new columns", `[{"o":{"x":1}},{"o":{"x":2,"y":3},"b":4},5]`, ``,
			"o.x,_extra\n1,\n2,\"{\"\"o\"\":{\"\"y\"\":3},\"\"b\"\":4}\"\n,5\n",
			"| o.x | \\_extra |\n| --- | --- |\n| 1 |  |\n| 2 | {\"o\":{\"y\":3},\"b\":4} |\n|  | 5 |\n",
		},
		{"scalars first", `["a",{"b":1}]`, ``, "value\na\n\"{\"\"b\"\":1}\"\n", "- a\n- {\"b\":1}\n"},
	} {
		for want, s := range map[string]*Stream{c.csv: NewCSVStream(c.schema, true), c.markdown: NewMarkdownStream(c.schema)} {
			var got []byte
			for item := range c.items.Items() {
				got = s.Append(got, item)
			}
			if string(got) != want {
				t.Errorf("%s:\ngot  %q\nwant %q", c.name, got, want)
			}
		}
	}
}

func TestAMapIsOneCellOnlyIfItsKeysAreManyAndRare(t *testing.T) {
	for name, tc := range map[string]struct{ rows, keysInARow, columns int }{
		"64 rare keys":   {rows: 64, keysInARow: 1, columns: 64},
		"65 rare keys":   {rows: 65, keysInARow: 1, columns: 1},
		"65 common keys": {rows: 1, keysInARow: 65, columns: 65},
	} {
		t.Run(name, func(t *testing.T) {
			var rows jsonx.Builder
			for row := range tc.rows {
				var labels jsonx.Builder
				for key := range tc.keysInARow {
					labels.Set(fmt.Sprint("k", row+key), "1")
				}
				rows.Add(`{"labels":` + labels.Object() + `}`)
			}
			header, _, _ := strings.Cut(string(CSV(nil, rows.Array(), "", true)), "\n")
			if got := strings.Count(header, ",") + 1; got != tc.columns {
				t.Errorf("%d columns, want %d", got, tc.columns)
			}
		})
	}
}
