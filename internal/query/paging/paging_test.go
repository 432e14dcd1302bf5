package paging

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/internal/jsonx"
)

func bytesOf(page jsonx.Value, _ int) int { return len(page) }

func TestCut(t *testing.T) {
	for _, c := range []struct {
		name          string
		data          jsonx.Value
		offset, limit int
		want          Page
	}{
		{"no list", `{"a":"[1]"}`, 1, 1, Page{Data: `{"a":"[1]"}`}},
		{"scalar", `7`, 0, 1, Page{Data: `7`}},
		{"empty list", `[]`, 0, 1, Page{`[]`, true, 0, 0, 0}},
		{"no limit", `[1,2,3]`, 1, 0, Page{`[2,3]`, true, 0, 2, 3}},
		{"exact fit", `[1,2,3,4]`, 1, 5, Page{`[2,3]`, true, 3, 2, 4}},
		{"one row at least", `[100,200]`, 0, 1, Page{`[100]`, true, 1, 1, 2}},
		{"at the end", `{"l":[1,2]}`, 2, 9, Page{`{"l":[]}`, true, 0, 0, 2}},
		{"past the end", `[1,2]`, 9, 0, Page{`[]`, true, 0, 0, 2}},
		{"biggest list", `{"t":[1,2,3],"o":{"a":0,"l":["long","rows"],"z":0},"n":2}`, 0, 1, Page{`{"t":[1,2,3],"o":{"a":0,"l":["long"],"z":0},"n":2}`, true, 1, 1, 2}},
		{"first of equals", `{"a":[1,2],"b":[3,4]}`, 1, 0, Page{`{"a":[2],"b":[3,4]}`, true, 0, 1, 2}},
		{"not inside a list", `[{"l":[1,2,3]}]`, 0, 1, Page{`[{"l":[1,2,3]}]`, true, 0, 1, 1}},
	} {
		if got := Cut(c.data, c.offset, c.limit, bytesOf); got != c.want {
			t.Errorf("%s: got %+v, want %+v", c.name, got, c.want)
		}
	}
}

func TestLastPageFitsWithoutItsPointer(t *testing.T) {
	got := Cut(`[1,2,3,4,5]`, 0, 20, func(page jsonx.Value, next int) int { return len(page) + 50*min(next, 1) })
	if got.Rows != 5 || got.Next != 0 {
		t.Errorf("got %+v, want one page", got)
	}
}

func TestMeasuresFewAndSmallPages(t *testing.T) {
	const limit = 10_000
	calls := 0
	p := Cut(jsonx.Value("["+strings.Repeat("1234,", 200_000)+"1]"), 7, limit, func(page jsonx.Value, _ int) int {
		if calls++; len(page) > 3*limit {
			t.Errorf("measured %d bytes", len(page))
		}
		return len(page)
	})
	if p.Rows != 1999 || calls > 25 {
		t.Errorf("%d rows after %d calls", p.Rows, calls)
	}
}

func TestPagesAreFullAndHoldEachRowOnce(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		var list jsonx.Builder
		var want, got []jsonx.Value
		for i := range r.IntN(40) {
			want = append(want, jsonx.Quote(strconv.Itoa(i)+strings.Repeat(`],"`, r.IntN(1<<r.IntN(7)))))
			list.Add(want[i])
		}
		data, limit := `{"a":1,"rows":`+list.Array()+`,"z":{}}`, 1+r.IntN(400)
		for offset, more := 0, true; more; {
			p := Cut(data, offset, limit, bytesOf)
			if _, err := jsonx.Parse([]byte(p.Data)); err != nil || p.Data.Get("z") != "{}" {
				t.Fatalf("page %s: %v", p.Data, err)
			}
			got = slices.AppendSeq(got, p.Data.Get("rows").Items())
			overfull := p.Rows > 1 && len(p.Data) > limit
			short := p.Next != 0 && (p.Rows == 0 || len(p.Data)+1+len(want[p.Next]) <= limit)
			if overfull || short || len(got) != offset+p.Rows || p.Total != len(want) {
				t.Fatalf("offset %d, limit %d: %+v", offset, limit, p)
			}
			offset, more = p.Next, p.Next != 0
		}
		if !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}
