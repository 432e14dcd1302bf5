package view

import (
	"fmt"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/output"
)

const (
	files      = `[{"name":"a","size":2000},{"name":"b","size":1},{"name":"c","size":30}]`
	fileSchema = `{"type":"object","properties":{"name":{"type":"string"},"size":{"type":"integer"}}}`
	listSchema = `{"type":"array","items":` + fileSchema + `}`
)

// viewOf reads words such as "fields:name limit:2".
func viewOf(t *testing.T, words string) View {
	t.Helper()
	parts := map[string][]string{}
	for word := range strings.FieldsSeq(words) {
		part, value, _ := strings.Cut(word, ":")
		parts[part] = append(parts[part], value)
	}
	v := View{Brief: parts[Brief] != nil}
	for _, limit := range parts[Limit] {
		_, err := fmt.Sscan(limit, &v.Limit)
		v.HasLimit = err == nil
	}
	if faults := v.Read(parts[Fields], parts[Where], parts[Sort]); faults != nil {
		t.Fatalf("%s: %v", words, faults)
	}
	return v
}

func TestAViewShapesTheRowsThatItNames(t *testing.T) {
	for _, c := range []struct {
		view       string
		data, want jsonx.Value
	}{
		{"fields:size,name limit:1", files, `[{"size":2000,"name":"a"}]`},
		{"fields:name where:size>1 sort:size", files, `[{"name":"c"},{"name":"a"}]`},
		{"fields:name", `{"n":3,"all":` + files + `}`, `{"n":3,"all":[{"name":"a"},{"name":"b"},{"name":"c"}]}`},
		{"fields:n", `{"n":3,"all":` + files + `}`, `{"n":3}`},
		{"fields:name", `{"name":"x","all":` + files + `}`, `{"name":"x"}`},
		{"limit:1", `{"tags":["long","longer"],"o":{"l":[{},{}]}}`, `{"tags":["long","longer"],"o":{"l":[{}]}}`},
		{"where:b=1", `{"x":[{"a":1},{"a":2}],"y":[{"b":2}]}`, `{"x":[{"a":1},{"a":2}],"y":[]}`},
		{"limit:0", `{"n":3}`, `{"n":3}`},
		{"where:b=1 fields:c", `{"x":[{"a":1},{"a":2}],"y":[{"b":2}]}`, `{"x":[{"a":1},{"a":2}],"y":[]}`},
		{"sort:o.all[].size fields:o.all.name", `{"o":{"all":` + files + `}}`, `{"o":{"all":[{"name":"b"},{"name":"c"},{"name":"a"}]}}`},
		{"where:data.a=1", `{"data":[{"a":1,"data":{"a":2}},{"data":{"a":1}}]}`, `{"data":[{"data":{"a":1}}]}`},
		{"where:a=1 fields:y.b", `{"x":[{"a":1},{"a":2}],"y":[{"b":2}]}`, `{"x":[{}],"y":[{"b":2}]}`},
		{"sort:.", `[[10],[9,1],[],[9]]`, `[[],[9],[9,1],[10]]`},
	} {
		s := Shaper{View: viewOf(t, c.view)}
		if got, err := s.Result(c.data, c.data); err != nil || got.Data != c.want {
			t.Errorf("%s:\ngot  %s\nwant %s", c.view, got.Data, c.want)
		}
	}
}

func TestAConditionOnAnObjectsOwnFieldTestsTheObject(t *testing.T) {
	const (
		issue   = `{"id":1,"state":"open","files":[{"id":5,"size":1},{"id":6,"size":9}]}`
		bare    = `{"id":1,"state":"open","files":[]}`
		wrapper = `{"count":1,"id_list":[],"items":[{"count":2}]}`
		tested  = "The result is no list, so it was tested as a whole."
	)
	for _, c := range []struct {
		view       string
		data, want jsonx.Value
		total      int
		notice     string
	}{
		{"where:state=open", issue, issue, 1, tested},
		{"where:state=closed", issue, "null", 0, "Nothing matches. " + tested},
		{"where:state=open fields:id", issue, `{"id":1}`, 1, tested},
		{"where:state=open limit:0", issue, "null", 1, tested},
		{"where:state=open limit:0", bare, "null", 1, tested},
		{"where:files.size>5", issue, issue, 1, tested},
		{"where:id=5", issue, "null", 0, "Nothing matches. " + tested + " With a sort or a limit, the conditions choose among files."},
		{"where:id=5 limit:9", issue, `{"id":1,"state":"open","files":[{"id":5,"size":1}]}`, 1, "The rows are those of files; the result itself was not tested."},
		{"where:size>5", issue, `{"id":1,"state":"open","files":[{"id":6,"size":9}]}`, 1, ""},
		{"where:id=5 fields:size", issue, `{"id":1,"state":"open","files":[{"size":1}]}`, 1, "The rows are those of files; the result itself was not tested."},
		{"where:n>5", `{"n":3}`, "null", 0, "Nothing matches. " + tested},
		{"where:.>2", `3`, "3", 1, tested},
		{"where:count=1", wrapper, `{"count":1,"id_list":[],"items":[]}`, 0, "The rows are those of items; the result itself was not tested."},
		{"where:n=1", `{"runId":"a","n":0,"steps":[{"n":1}]}`, "null", 0, "Nothing matches. " + tested + " With a sort or a limit, the conditions choose among steps."},
		{"where:n=1", `{"request_id":"a","n":0,"runs":[{"n":2}]}`, `{"request_id":"a","n":0,"runs":[]}`, 0, "The rows are those of runs; the result itself was not tested."},
		{"where:n=1", `{"team_id":"a","n":0,"items":[{"n":2}]}`, `{"team_id":"a","n":0,"items":[]}`, 0, "The rows are those of items; the result itself was not tested."},
		{"where:items.a=1", `{"items":[{"a":1},{"a":2}]}`, `{"items":[{"a":1}]}`, 1, ""},
		{"where:items.b=1", `{"items":[{"a":1},{"a":2}]}`, `{"items":[]}`, 0, "No row has the field items.b."},
	} {
		got, err := (&Shaper{View: viewOf(t, c.view)}).Result(c.data, c.data)
		if err != nil || got.Data != c.want || *got.Matched != c.total || got.Notice != c.notice {
			t.Errorf("%s of %s: got %s, %d, %q, %v", c.view, c.data, got.Data, *got.Matched, got.Notice, err)
		}
	}
}

func TestANullResultIsNoRow(t *testing.T) {
	s := Shaper{View: viewOf(t, "where:name!=a"), Schema: fileSchema}
	if got, err := s.Result("null", "null"); err != nil || got.Matched != nil {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestBriefAddsToTheAuthorsColumnsWhatTellsRowsApart(t *testing.T) {
	const issues = `[{"number":1,"repo":"a","body":"x"},{"number":1,"repo":"b","body":"y"}]`
	columns, _ := ReadColumns([]output.Column{{Path: "number"}})
	for _, asTable := range []bool{false, true} {
		got, _ := (&Shaper{View: View{Brief: true}, Columns: columns, AsTable: asTable}).Result(issues, issues)
		if want := jsonx.Value(`[{"number":1,"repo":"a"},{"number":1,"repo":"b"}]`); got.Data != want {
			t.Errorf("got %s, want %s", got.Data, want)
		}
	}
}

func TestATableHasTheAuthorsColumns(t *testing.T) {
	columns, err := ReadColumns([]output.Column{{Path: "size", Title: "Size", As: output.AsSize}, {Path: "name"}})
	s := Shaper{View: viewOf(t, "limit:1"), Columns: columns, AsTable: true}
	const want = `[{"Size":"2.0 kB","name":"a"}]`
	if got, _ := s.Result(files, files); err != nil || got.Data != want {
		t.Errorf("got %s, want %s; error %v", got.Data, want, err)
	}
}

func TestCheckRefusesWhatACommandCannotGive(t *testing.T) {
	list := Command{Schema: listSchema, ReadOnly: true}
	wrapper := Command{Schema: `{"type":"object","properties":{"items":` + listSchema + `,"data":` + fileSchema + `}}`, ReadOnly: true}
	closed := Command{Schema: jsonx.Value(fileSchema).With("additionalProperties", "false")}
	for _, c := range []struct {
		view    string
		command Command
		want    string
	}{
		{"fields:name sort:size", list, "[]"},
		{"fields:naem", Command{}, "[]"},
		{"fields:naem", list, "did you mean name?"},
		{"where:size>1", Command{Schema: fileSchema, ReadOnly: true}, "[]"},
		{"where:items.size>1 sort:name", wrapper, "[]"},
		{"fields:data.keys", wrapper, "ask for all of data, or on a command line read it with --filter-output data.keys."},
		{"sort:owner", wrapper, "leave out --sort, or on a command line read it with --filter-output items.owner."},
		{"fields:owner", closed, "its fields are name, size }"},
		{"limit:1", Command{Schema: listSchema}, "not read-only"},
		{"limit:1", Command{Schema: fileSchema, ReadOnly: true}, "the result has no list"},
		{"sort:size", Command{Schema: fileSchema, ReadOnly: true, Streams: true}, "sorted only with a limit"},
	} {
		v := viewOf(t, c.view)
		if got := fmt.Sprint(v.Check(c.command)); !strings.Contains(got, c.want) {
			t.Errorf("%s: got %s, want %s", c.view, got, c.want)
		}
	}
}

func TestASortedStreamHoldsFewItems(t *testing.T) {
	s := (&Shaper{View: viewOf(t, "sort:-. limit:2")}).Stream()
	for n := range 10_000 {
		item := jsonx.Value(fmt.Sprint(n))
		if _, passes := s.Add(Item{Plain: item, Shown: item}); passes || len(s.held) > 200 {
			t.Fatalf("item %d: passed %v, with %d held", n, passes, len(s.held))
		}
	}
	if rest, err := s.Rest(); err != nil || len(rest) != 2 || rest[0].Shown != "9999" || rest[1].Shown != "9998" {
		t.Errorf("got %v", rest)
	}
}

func TestANearMissIsNamed(t *testing.T) {
	const states, times = `[{"v":"open"},{"v":"closed"},{"v":"9.50"}]`, `[{"v":"2026-01-31T09:30:00Z"}]`
	const laterThatDay = "2026-01-31 means that day's first moment in UTC, and some rows are later that day; for whole days use >= and <."
	for _, c := range []struct {
		where  string
		data   jsonx.Value
		notice string
	}{
		{"v=Open", states, `= takes one exact value, so "open" is not "Open".`},
		{"v!='open'", states, `!= takes one exact value, so "open" is not "'open'".`},
		{"v=new|closed", states, `= takes one exact value, so "closed" is not "new|closed".`},
		{"v=9.5", states, `= takes one exact value, so "9.50" is not "9.5".`},
		{"v=reopened", states, ""},
		{"v=a", `[{"v":"A"},{"v":"a"}]`, ""},
		{"v=2026-01-31", times, laterThatDay},
		{"v<=2026-01-31", times, laterThatDay},
		{"v>=2026-01-31", times, ""},
		{"v<=2026-01-30", times, ""},
	} {
		got, err := (&Shaper{View: viewOf(t, "where:"+c.where)}).Result(c.data, c.data)
		if err != nil || got.Notice != c.notice {
			t.Errorf("%s: got %q, %v", c.where, got.Notice, err)
		}
	}
}
