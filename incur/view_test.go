package incur_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
	"github.com/incurgo/incur-go/output"
)

type maker struct {
	ID   int    `json:"id"`
	Name string `json:"name"`
}

type release struct {
	Name   string        `json:"name"`
	Serial int64         `json:"serial"`
	Size   output.Bytes  `json:"size"`
	At     time.Time     `json:"at"`
	Took   time.Duration `json:"took"`
	Live   bool          `json:"live"`
	Maker  *maker        `json:"maker"`
	Tags   []string      `json:"tags"`
}

func releases() []release {
	noon := time.Date(2026, 1, 31, 12, 0, 0, 0, time.UTC)
	return []release{
		{"a", 9007199254740993, 900, noon, 90 * time.Second, true, &maker{1, "Ana"}, []string{"old"}},
		{"b", 9007199254740992, 1200, noon.Add(-time.Hour).In(time.FixedZone("", 9*3600)), time.Hour, false, nil, []string{"old", "lts"}},
		{"c", 3, 900, noon.Add(48 * time.Hour), 5 * time.Second, false, &maker{2, "Bo"}, nil},
	}
}

type shelf struct {
	Count    int       `json:"count"`
	Warnings []string  `json:"warnings"`
	Items    []release `json:"items"`
}

type bundle struct {
	Name  string    `json:"name"`
	Parts []release `json:"parts"`
}

func streaming[O any](name string, items ...O) incur.Command[incur.None, O] {
	return incur.Command[incur.None, O]{Name: name, Effect: incur.ReadOnly, Stream: func(_ *bare, send func(O) error) error {
		for _, item := range items {
			if err := send(item); err != nil {
				return err
			}
		}
		return nil
	}}
}

func viewApp() *incur.App {
	return appOf(
		returning("list", releases()), returning("one", releases()[0]), returning("words", []string{"b", "ab", "c"}),
		returning("shelf", shelf{3, []string{strings.Repeat("long", 999)}, releases()}), returning("bundle", bundle{"all", releases()}),
		returning[any]("open", releases()), returning("maker", maker{}), streaming("stream", releases()...),
	)
}

// printed is stdout with the names of a list's rows in place of the rows.
func printed(r incurtest.Result) string {
	return strings.Join(strings.Fields(strings.NewReplacer(`{"ok":true,"data":`, "", `{"name":"`, "", `"}`, "", `{"type":"chunk","data":`, "").Replace(r.Stdout)), "")
}

func TestWhereAndSort(t *testing.T) {
	sh := incurtest.New(t, viewApp())
	each(t, map[string]string{
		"--where size=900":                              "a,c",
		"--where size>900.0":                            "b",
		"--where size<=9e2 --where name!=a":             "c",
		"--where serial=9007199254740993":               "a",
		"--where serial<9007199254740993":               "b,c",
		"--where at<2026-01-31T12:00:00Z":               "b",
		"--where at=2026-01-31T13:00:00+01:00":          "a",
		"--where at>=2026-02-01":                        "c",
		"--where took>2m":                               "b",
		"--where live=true":                             "a",
		"--where maker.name~AN":                         "a",
		"--where maker=null":                            "b",
		"--where maker.id!=1":                           "b,c",
		"--where maker.id<5":                            "a,c",
		"--where tags=lts":                              "b",
		"--where tags!=old":                             "c",
		"--where tags=":                                 "c",
		`--where .name=="b"`:                            "b",
		"--sort size":                                   "a,c,b",
		"--sort -size":                                  "b,a,c",
		"--sort -size,-name":                            "b,c,a",
		"--sort serial":                                 "c,b,a",
		"--sort at":                                     "b,a,c",
		"--sort took":                                   "c,a,b",
		"--sort -maker.name":                            "c,a,b",
		"--sort size --limit -1":                        "b",
		"--limit 2":                                     "a,b",
		"--limit -2":                                    "b,c",
		"--limit -9223372036854775808":                  "a,b,c",
		`--input-json {"_view":{"where":["size>900"]}}`: "b",
		`--input-json {"_view":{"limit":1}} --limit -1`: "c",
	}, func(t *testing.T, flags, want string) {
		for _, command := range []string{"list", "open"} {
			got, _, _ := strings.Cut(printed(sh.Agent(words(command+" --fields name "+flags)...)), "]")
			equal(t, got, "["+want)
		}
	})
}

func TestWhatAViewGives(t *testing.T) {
	sh := incurtest.New(t, viewApp())
	each(t, map[string]string{
		"list --limit 0 --where size=900":                     `[],"meta":{"total":2}}`,
		"list --limit 0 --where size=1":                       `[],"meta":{"total":0}}`,
		"list --fields maker.name,size,maker.id --limit 2":    `[{"maker":{"name":"Ana","id":1},"size":900},{"maker":null,"size":1200}],"meta":{"total":3}}`,
		"one --fields size,name":                              `{"size":900,"name":"a"}}`,
		"words --where .~b --sort .":                          `["ab","b"],"meta":{"total":2}}`,
		"shelf --fields size --limit 1 --filter-output items": `{"items":[{"size":900}]},"meta":{"total":3}}`,
		"shelf --fields count":                                `{"count":3}}`,
		"bundle --fields name":                                `{"name":"all"}}`,
		"bundle --fields size":                                `{"name":"all","parts":[{"size":900},{"size":1200},{"size":900}]}}`,
		"bundle --fields name --limit 1":                      `{"name":"all","parts":[{"name":"a"}]},"meta":{"total":3}}`,
		"maker --where id=1":                                  `null,"meta":{"total":0,"notice":"Nothing matches. The result is no list, so it was tested as a whole."}}`,
		"open --where naem=a":                                 `[],"meta":{"total":0,"notice":"No row has the field naem (did you mean name?)."}}`,
	}, func(t *testing.T, line, want string) {
		equal(t, sh.Agent(words(line)...).Stdout, `{"ok":true,"data":`+want+"\n")
	})
}

func TestAnObjectThatDoesNotMatchIsNoRowOfCSV(t *testing.T) {
	equal(t, incurtest.New(t, viewApp()).Agent(words("maker --where id=1 --format csv")...).Stdout, "id,name\n")
}

func TestAViewIsCheckedBeforeTheCommandRuns(t *testing.T) {
	app := viewApp()
	app.Add(incur.Command[incur.None, []release]{Name: "delete", Run: func(*bare) ([]release, error) { return releases(), nil }})
	ran := 0
	app.Use(func(c *incur.Call, next incur.Next) (any, error) {
		ran++
		return next(c)
	})
	sh := incurtest.New(t, app)
	each(t, map[string]string{
		"delete --where name=a":                     "--where: this command is not read-only",
		"delete --sort name":                        "--sort: this command is not read-only",
		`delete --input-json {"_view":{"limit":1}}`: "--limit: this command is not read-only",
		"list --fields naem":                        `a row has no field "naem" (did you mean name?)`,
		"shelf --sort maker.nam":                    `maker has no field "nam"`,
		"stream --where sise=1":                     "did you mean size?",
		"list --where size>big":                     `size is a number, not "big"`,
		"list --where at>yesterday":                 "at is a time",
		"list --where live=1":                       "live is true or false",
		"list --sort maker":                         "maker is an object; name a field of it, such as maker.id",
		"list --where name":                         "it needs one of = !=",
		"list --fields name,":                       "a field's name is missing",
		"list --fields tags[0]":                     "takes no index",
		"list --fields name --brief":                "cannot be used with a choice of fields",
		"list --no-header":                          "needs --format text or --format csv",
		"maker --limit 1":                           "the result has no list",
		"stream --sort size":                        "sorted only with a limit",
		`list --input-json {"_view":{"filds":[]}}`:  `unknown key "filds" in _view`,
		`list --input-json {"_view":[]}`:            "_view must be an object",
	}, func(t *testing.T, line, want string) {
		r := sh.Agent(words(line)...)
		e2e.Contains(t, outcome(r)+fmt.Sprint(r.Err), incur.CodeValidation, want)
	})
	equal(t, ran, 0)
	equal(t, printed(sh.Agent("delete", "--fields", "name")), "[a,b,c]}")
}

func TestAViewThatTheRowsShowToBeWrongIsRefused(t *testing.T) {
	sh := shellOf(t, returning[any]("list", releases()), streaming[any]("stream", releases()[0], releases()[1]))
	each(t, map[string]string{
		"--where size=>5":        "--where: => is no operator",
		"--where live=yes":       `--where: live is true or false, not "yes"`,
		"--sort maker --limit 1": "--sort: maker is an object; name a field of it, such as maker.id",
	}, func(t *testing.T, flags, want string) {
		for _, command := range []string{"list ", "stream "} {
			r := sh.Agent(words(command + flags)...)
			e2e.Contains(t, outcome(r)+fmt.Sprint(r.Err), incur.CodeValidation, want)
			equal(t, r.ExitCode, 2)
		}
	})
	mixed := shellOf(t, streaming[any]("", 7, "N/A"))
	e2e.Contains(t, mixed.Agent("--where", ".>5").Stdout, `"total":1,"notice":"Where . is not a number`)
}

func TestTheListOfCommandsTakesAViewOnlyAsData(t *testing.T) {
	sh := incurtest.New(t, viewApp())
	for _, line := range []string{"--llms --where name=one", "--llms-full --limit 1", "--llms --where name", "--llms --format md --token-limit 9"} {
		e2e.Contains(t, sh.Agent(append(words(line), "--format", "text")...).Stderr, incur.CodeValidation, "--search WORDS")
	}
	equal(t, outcome(sh.Agent(words("--llms --where name=one")...)), incur.CodeValidation)
	e2e.Contains(t, sh.Agent(words("--llms --json --where name=one --fields name")...).Stdout, `"commands":[{"name":"one"}]`)
	equal(t, sh.Agent(words("list --where name=a --help")...).ExitCode, 0)
}

func TestAViewsFlagsYieldToTheAuthors(t *testing.T) {
	type own struct {
		Limit int
		View  string `json:"_view"`
	}
	type wrapped struct {
		Words []string `arg:"" optional:"" passthrough:""`
	}
	sh := shellOf(t, echo[wrapped]("wrap"), incur.Command[own, []string]{Name: "own", Effect: incur.ReadOnly, Run: func(c *incur.Context[own]) ([]string, error) {
		return []string{fmt.Sprint(c.Args.Limit), c.Args.View}, nil
	}})
	each(t, map[string]string{
		"own --limit 1":                  `["1",""]`,
		"own --limit 7 --view-limit 1":   `["7"]`,
		`own --input-json {"_view":"x"}`: `["0","x"]`,
		"--limit 1 own":                  "must come after the command's name",
		"wrap --limit 1 --brief":         `["--limit","1","--brief"]`,
		"wrap --no-header x":             `["--no-header","x"]`,
	}, func(t *testing.T, line, want string) { e2e.Contains(t, sh.Agent(words(line)...).Stdout, want) })
	e2e.Contains(t, unaligned(sh.Person("own", "--help").Stdout), "--view-limit N Keep the first n rows")
}

func TestAViewOfAStream(t *testing.T) {
	sh := incurtest.New(t, viewApp())
	each(t, map[string]string{
		"--where size=900":       `a}c}{"type":"done","ok":true,"meta":{"total":2}}`,
		"--limit 2":              `a}b}{"type":"done","ok":true}`,
		"--limit 9":              `a}b}c}{"type":"done","ok":true,"meta":{"total":3}}`,
		"--limit -1":             `c}{"type":"done","ok":true,"meta":{"total":3}}`,
		"--limit 0":              `{"type":"done","ok":true,"meta":{"total":3}}`,
		"--sort -size --limit 2": `b}a}{"type":"done","ok":true,"meta":{"total":3}}`,
	}, func(t *testing.T, flags, want string) {
		equal(t, printed(sh.Agent(words("stream --fields name "+flags)...)), want)
	})
}

func TestALimitEndsAStreamThatWouldWait(t *testing.T) {
	var seen error
	follow := incur.Command[incur.None, int]{Effect: incur.ReadOnly, Stream: func(c *bare, send func(int) error) error {
		if err := errors.Join(send(1), send(2)); err != nil {
			return err
		}
		<-c.Context().Done()
		return c.Context().Err()
	}, Middleware: []incur.Middleware{func(c *incur.Call, next incur.Next) (any, error) {
		_, seen = next(c)
		return nil, seen
	}}}
	for limit := range 2 {
		r := shellOf(t, follow).Agent("--limit", fmt.Sprint(limit+1))
		equal(t, fmt.Sprint(r.ExitCode, seen, incurtest.Items[int](t, r)), fmt.Sprint(0, nil, []int{1, 2}[:limit+1]))
	}
}

func TestAStreamAndAListGiveTheSameRows(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	all := make([]maker, 1000)
	for i := range all {
		all[i] = maker{random.IntN(20), fmt.Sprint("n", i)}
	}
	sh := shellOf(t, returning("list", all), streaming("stream", all...))
	for range 40 {
		limit, least, descending := random.IntN(400)-200, random.IntN(20), random.IntN(2) == 0
		flags := fmt.Sprintf(" --format csv --no-header --where id>=%d --limit %d --sort %s", least, limit, map[bool]string{true: "-id", false: "id"}[descending])

		want := slices.DeleteFunc(slices.Clone(all), func(m maker) bool { return m.ID < least })
		slices.SortStableFunc(want, func(a, b maker) int { return map[bool]int{true: b.ID - a.ID, false: a.ID - b.ID}[descending] })
		if limit < 0 {
			want = want[max(0, len(want)+limit):]
		} else {
			want = want[:min(limit, len(want))]
		}
		var lines strings.Builder
		for _, m := range want {
			fmt.Fprintf(&lines, "%d,%s\n", m.ID, m.Name)
		}
		equal(t, sh.Agent(words("list"+flags)...).Stdout, lines.String())
		equal(t, sh.Agent(words("stream"+flags)...).Stdout, lines.String())
	}
}

func TestAViewOfOnePageSaysSo(t *testing.T) {
	type page struct{ Page int }
	sh := shellOf(t, incur.Command[page, []int]{Effect: incur.ReadOnly, Run: func(c *incur.Context[page]) ([]int, error) {
		incur.HasMore(c.Call, map[string]string{"page": fmt.Sprint(c.Args.Page + 1)})
		return []int{1, 2}, nil
	}})
	e2e.Contains(t, sh.Agent("--page", "1", "--limit", "0").Stdout, `"total":2,"more":true,"notice":"This covers only one page`, `"tool --limit 0 --page=2"`)
	e2e.Contains(t, sh.Person("--limit", "1").Stderr, "1 of 2 matching rows.", "only one page")
}

func TestEveryTransportTakesAView(t *testing.T) {
	const asked = `{"sort":["-size"],"limit":1,"fields":["name"]}`
	for _, r := range []incur.Request{{Input: json.RawMessage(`{"_view":` + asked + `}`)}, {Query: map[string][]string{"_view": {asked}}}} {
		r.Path = []string{"list"}
		envelope, err := viewApp().Invoke(t.Context(), r)
		equal(t, fmt.Sprintf("%s %d %v", envelope.Data, *envelope.Meta.Total, err), `[{"name":"b"}] 3 <nil>`)
	}
}

func TestAConditionThatAnOmittedZeroWouldMeetHasANotice(t *testing.T) {
	type item struct {
		Count  int  `json:"count,omitempty"`
		Active bool `json:"active,omitempty"`
	}
	sh := shellOf(t, flow(incur.ReadOnly, func(*incur.Call) ([]item, error) { return []item{{2, true}, {}}, nil }))
	for condition, want := range map[string]bool{"count=0": true, "count!=0": true, "count<1": true, "active=false": true, "count>1": false, "count=null": false, "active=true": false} {
		hasNotice := strings.Contains(sh.Agent("flow", "--where", condition).Stdout, "is absent, it is not taken for")
		equal(t, fmt.Sprint(condition, hasNotice), fmt.Sprint(condition, want))
	}
}
