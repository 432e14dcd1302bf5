package rows

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/internal/jsonx"
)

func TestWhichRowsMeetACondition(t *testing.T) {
	for _, c := range []struct {
		condition string
		row       jsonx.Value
		want      bool
	}{
		{"n=900", `{"n":9e2}`, true},
		{"n==900", `{"n":901}`, false},
		{"n<9007199254740993", `{"n":9007199254740992}`, true},
		{"n>1e400", `{"n":2e400}`, true},
		{"n<2", `{"n":2}`, false},
		{"n<=2", `{"n":2}`, true},
		{"n>2", `{"n":2}`, false},
		{"n>=2", `{"n":2}`, true},
		{"n>a", `{"n":2}`, false},
		{"at=2026-01-31T13:00:00+01:00", `{"at":"2026-01-31T12:00:00Z"}`, true},
		{"took<2d", `{"took":"30h"}`, true},
		{"live=true", `{"live":true}`, true},
		{`s=" a "`, `{"s":" a "}`, true},
		{" s = a ", `{"s":"a"}`, true},
		{"s=a=b", `{"s":"a=b"}`, true},
		{`"a=b"=1`, `{"a=b":1}`, true},
		{"s~AN", `{"s":"banana"}`, true},
		{"s~ul", `{"s":null}`, false},
		{".>1", `2`, true},
		{"s=null", `{}`, true},
		{"s!=a", `{}`, true},
		{"tags=", `{"tags":[]}`, true},
		{"tags.id=2", `{"tags":[{"id":1},{"id":2}]}`, true},
		{"tags.id!=2", `{"tags":[{"id":1},{"id":2}]}`, false},
	} {
		condition, err := ParseCondition(c.condition)
		query := Query{Where: []Condition{condition}}
		if err != nil || query.Selector("").Matches(c.row) != c.want {
			t.Errorf("%s of %s: want %v, error %v", c.condition, c.row, c.want, err)
		}
	}
}

func TestSelectSortsStablyAndThenLimits(t *testing.T) {
	all := []jsonx.Value{`{"n":10,"s":"a"}`, `{"s":"b"}`, `{"n":9,"s":"c"}`, `{"n":10,"s":"d"}`}
	for _, c := range []struct {
		sort  string
		limit int
		want  []int
	}{
		{"n", 9, []int{2, 0, 3, 1}},
		{"-n", 9, []int{0, 3, 2, 1}},
		{"+n, -s", 9, []int{2, 3, 0, 1}},
		{"n", 1, []int{2}},
		{"n", -2, []int{3, 1}},
		{"n", 0, nil},
	} {
		keys, err := ParseSort(c.sort)
		query := Query{Sort: keys, Limit: c.limit, HasLimit: true}
		if got, matched := query.Selector("").Select(all); err != nil || matched != 4 || !slices.Equal(got, c.want) {
			t.Errorf("%s, limit %d: got %v of %d, want %v; error %v", c.sort, c.limit, got, matched, c.want, err)
		}
	}
}

func TestAConditionIsCheckedAgainstTheRowsSchema(t *testing.T) {
	const row = `{"type":"object","properties":{
		"n":{"type":"integer"}, "live":{"type":"boolean"}, "at":{"type":"string","format":"date-time"},
		"state":{"type":"string","enum":["on","off"]}, "owner":{"type":"object","properties":{"id":{}}}}}`
	schema, _ := jsonx.Parse([]byte(row))
	for text, want := range map[string]string{
		"n=null":     "<nil>",
		"n~x":        "<nil>",
		"state>m":    "<nil>",
		"n":          "it needs one of = != < <= > >= ~",
		"n[0]=1":     "takes no index",
		"n>big":      `n is a number, not "big"`,
		"live=1":     "live is true or false",
		"at>soon":    "at is a time",
		"state=up":   "state is one of on, off",
		"owner=1":    "owner is an object; name a field of it, such as owner.id",
		"stat=on":    "did you mean state?",
		"n.digits=1": `has no field "digits"`,
	} {
		condition, err := ParseCondition(text)
		if err == nil {
			err = condition.Check(schema)
		}
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func TestBriefLeadsWithTheNameAndDropsNoise(t *testing.T) {
	got := Brief([]jsonx.Value{
		`{"url":"https://x/1","state":"on","note":"","owner":{"login":"ana"},"name":"a"}`,
		`{"url":"https://x/2","state":"off","note":"","owner":{"login":"bo"},"name":"b"}`,
	})
	if want := "[name state owner.login]"; fmt.Sprint(got) != want {
		t.Errorf("got %v, want %s", got, want)
	}
}
