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
	} {
		s := Shaper{View: viewOf(t, c.view)}
		if got, err := s.Result(c.data, c.data); err != nil || got.Data != c.want {
			t.Errorf("%s:\ngot  %s\nwant %s", c.view, got.Data, c.want)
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
	for _, c := range []struct {
		view    string
		command Command
		want    string
	}{
		{"fields:name sort:size", list, "[]"},
		{"fields:nmae", Command{}, "[]"},
		{"fields:nmae", list, "did you mean name?"},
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
