package rows

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/query/keypath"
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
		{"tags=[]", `{"tags":[]}`, true},
		{"tags=[1, 2]", `{"tags":[1,2]}`, true},
		{"price>50", `{"price":"9.50"}`, false},
		{"price>50", `{"price":"100.00"}`, true},
		{`price>"50"`, `{"price":"100.00"}`, true},
		{"price>0", `{"price":"0E-8"}`, false},
		{"price<50", `{"price":""}`, false},
		{"price>50", `{"price":"N/A"}`, false},
		{`price>"50"`, `{"price":"N/A"}`, true},
		{"n>0.1", `{"n":"0.10000000000000000000000001"}`, true},
		{"n>5", `{"n":"0x10"}`, false},
		{"n>5", `{"n":"+Inf"}`, false},
		{"zip=7", `{"zip":"007"}`, false},
		{"code=12d", `{"code":"012d"}`, false},
		{"name<m", `{"name":"2026"}`, true},
		{"v>.5", `{"v":0.6}`, true},
		{"v=+5.", `{"v":5}`, true},
		{`v="5"`, `{"v":5}`, false},
		{"v=True", `{"v":true}`, true},
		{"v=True", `{"v":"True"}`, true},
		{"v=True", `{"v":"true"}`, false},
		{"v=>5", `{"v":">5"}`, true},
		{"took<10d", `{"took":"9d"}`, true},
		{"at=2026-01-31T10:00:00Z", `{"at":"2026-01-31T12:00:00.000+0200"}`, true},
		{"at=2026-01-31T10:00:00Z", `{"at":"2026-01-31 10:00:00"}`, true},
		{"at=2026-01-31T10:00:00Z", `{"at":"2026-01-31 10:00:00 +0000 UTC"}`, true},
		{"at=2026-01-31T10:00", `{"at":"Sat, 31 Jan 2026 10:00:00 GMT"}`, true},
		{"at>=2026-02", `{"at":"2026-02-01T00:00:00Z"}`, true},
		{"at>=2026-02", `{"at":"2026-02-01T00:00:00+02:00"}`, false},
		{"at<2026", `{"at":"Wed, 31 Dec 2025 10:00:00 GMT"}`, true},
	} {
		condition, err := ParseCondition(c.condition)
		query := Query{Where: []Condition{condition}}
		if err != nil || query.Selector("").Matches(c.row) != c.want {
			t.Errorf("%s of %s: want %v, error %v", c.condition, c.row, c.want, err)
		}
	}
}

func TestTheRowsShowAConditionToBeWrong(t *testing.T) {
	const union = `{"properties":{"v":{"anyOf":[{"type":"integer"},{"type":"string"}]}}}`
	for _, c := range []struct {
		conditions     string
		schema, values jsonx.Value
		want           string
	}{
		{"v=>5", "", `[5,6]`, "=> is no operator"},
		{"v=<5", "", `["5"]`, "=< is no operator"},
		{"v=~a", union, `["a"]`, "=~ is no operator"},
		{"v!==a", "", `["a"]`, "!== is no operator"},
		{"v~=a", "", `["a"]`, "~= is no operator"},
		{"v<>5", "", `[]`, "<> is no operator"},
		{"v=yes", "", `[null,true]`, `v is true or false, not "yes"`},
		{"v!=1,000", "", `[1000]`, `v is a number, not "1,000"`},
		{`v="5"`, "", `[5]`, `v is a number, not the text "5"`},
		{"v>$5", "", `["9.50"]`, `v is a number, such as "9.50"`},
		{"v>yesterday", "", `["2026-01-31"]`, "v is a time"},
		{"v>1.2", "", `["1.10.3"]`, "put the value in double quotes"},
		{"v=ana", "", `[{"login":"ana"}]`, "name a field of it, such as v.login"},
		{"v=bug", "", `[[{"name":"bug"}]]`, "name a field of it, such as v.name"},
		{"v=6 v>a", "", `[5]`, `v is a number, not "a"`},
		{"v=>5", "", `["4",">5"]`, "[1] "},
		{`v=">5"`, "", `["4"]`, "[] "},
		{"v=<none>", "", `["a"]`, "[] "},
		{"v=~/a", "", `["a"]`, "[] "},
		{"v=null", "", `[1]`, "[] "},
		{"v=http", "", `[80,"dns"]`, "[] "},
		{"v=http", union, `[80]`, "[] "},
		{"v>5", "", `["N/A",6,"7",null,""]`, `[1 2] Where v is not a number, such as "N/A", it does not match.`},
		{"v>5", "", `["",null]`, "[] "},
		{"v=9.5", "", `["9.50"]`, "[] "},
		{"v=9.5", `{"properties":{"v":{"type":"string","format":"decimal"}}}`, `["9.50"]`, "[0] "},
		{"v=7", `{"properties":{"v":{"type":"string","format":"uint64"}}}`, `["007"]`, "[0] "},
	} {
		var all []jsonx.Value
		for v := range c.values.Items() {
			all = append(all, `{"v":`+v+`}`)
		}
		if got := outcome(c.conditions, c.schema, all); !strings.Contains(got, c.want) {
			t.Errorf("%s of %s: got %s, want %s", c.conditions, c.values, got, c.want)
		}
	}
}

// outcome is the rows that meet the conditions and the notice, or else the refusal.
func outcome(conditions string, schema jsonx.Value, all []jsonx.Value) string {
	var query Query
	for text := range strings.FieldsSeq(conditions) {
		condition, err := ParseCondition(text)
		if err != nil {
			return err.Error()
		}
		query.Where = append(query.Where, condition)
	}
	s := query.Selector(schema)
	kept, _ := s.Select(all)
	if err, _ := s.Faults(); err != nil {
		return err.Error()
	}
	return fmt.Sprint(kept, " ", s.Notice())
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

func TestASortTellsOfAColumnOfSeveralKinds(t *testing.T) {
	for values, want := range map[jsonx.Value]string{
		`[1,null,"2"]`:   "",
		`[null,1,"N/A"]`: "The values of . are of several kinds, each sorted apart: one is a number, and one is text.",
	} {
		s := (&Query{Sort: []SortKey{{}}}).Selector("")
		if s.Select(slices.Collect(values.Items())); s.Notice() != want {
			t.Errorf("%s: got %q, want %q", values, s.Notice(), want)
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

func TestTieBreakersTellRowsApart(t *testing.T) {
	for _, c := range []struct {
		shown string
		rows  jsonx.Value
		want  string
	}{
		{"number,title", `[{"id":7,"number":1,"title":"a"},{"id":8,"number":2,"title":"a"}]`, "[]"},
		{"number,title", `[{"id":7,"number":1,"title":"a"},{"id":8,"number":1,"title":"b"}]`, "[id]"},
		{"id,number", `[{"id":7,"number":1,"repository_url":"https://x/a"},{"id":8,"number":1,"repository_url":"https://x/b"}]`, "[repository_url]"},
		{"number", `[{"number":1,"repo":{"name":"a","full_name":"x/a"}},{"number":1,"repo":{"name":"a","full_name":"y/a"}}]`, "[repo.full_name]"},
		{"metadata.name", `[{"metadata":{"name":"a","uid":"1","namespace":"x"}},{"metadata":{"name":"a","uid":"2","namespace":"y"}}]`, "[metadata.namespace]"},
		{"name", `[{"name":"a","zone":"x","id":1},{"name":"a","zone":"y","id":2},{"name":"a","zone":"y","id":3}]`, "[zone id]"},
		{"level", `[{"level":"info","line":1},{"level":"info","line":2}]`, "[line]"},
		{"name,size", `[{"name":"a","size":1},{"name":"a","size":2}]`, "[]"},
		{".", `[1,1]`, "[]"},
	} {
		shown, _ := keypath.ParseList(c.shown)
		if got := fmt.Sprint(TieBreakers(slices.Collect(c.rows.Items()), shown)); got != c.want {
			t.Errorf("%s of %s: got %s, want %s", c.shown, c.rows, got, c.want)
		}
	}
}
