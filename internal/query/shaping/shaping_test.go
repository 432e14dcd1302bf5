package shaping_test

import (
	"testing"

	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/query/shaping"
	"github.com/incurgo/incur-go/internal/query/view"
)

func filtering(text string, schema jsonx.Value) *shaping.Shaper {
	return &shaping.Shaper{Options: &shaping.Options{Filter: shaping.ParseFilter(text)}, Schema: schema}
}

func TestAFilterThatSelectsNothingSaysWhy(t *testing.T) {
	const open = `{"type":"array","items":{"type":"object","properties":{"name":{"type":"string"},"note":{"type":"string"}}}}`
	for _, c := range []struct {
		filter             string
		schema, data, want jsonx.Value
		notice             string
	}{
		{"naem", "", `[{"name":"a"}]`, `[{}]`, "The result has no field naem (did you mean name?)."},
		{"naem", open, `[]`, `[]`, "The result has no field naem (did you mean name?)."},
		{"name,a.idd", "", `{"name":"a","a":{"id":1}}`, `{"name":"a","a":{}}`, "The result has no field a.idd (did you mean a.id?)."},
		{"note", open, `[{"name":"a"}]`, `[{}]`, ""},
		{"extra", open, `[{"extra":1}]`, `[{"extra":1}]`, ""},
		{"name", "", `[]`, `[]`, ""},
	} {
		piece, summary, err := filtering(c.filter, c.schema).Result(t.Context(), view.Item{Plain: c.data, Shown: c.data})
		if err != nil || piece.Data != c.want || summary.Notice != c.notice {
			t.Errorf("%s of %s = %s, %q, %v; want %s, %q", c.filter, c.data, piece.Data, summary.Notice, err, c.want, c.notice)
		}
	}
}

func TestAStreamNamesAFieldThatNoItemHad(t *testing.T) {
	var got []jsonx.Value
	stream := filtering("late,naem", "").Stream(func(p shaping.Piece) error {
		got = append(got, p.Data)
		return nil
	})
	for _, item := range []jsonx.Value{`{"name":"a"}`, `{"late":1}`} {
		if err := stream.Add(t.Context(), view.Item{Plain: item, Shown: item}); err != nil {
			t.Fatal(err)
		}
	}
	if want := "No item has the field naem (did you mean name?)."; stream.Summary().Notice != want || len(got) != 2 || got[1] != `{"late":1}` {
		t.Errorf("got %s with %q, want %q", got, stream.Summary().Notice, want)
	}
}
