package incur_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
	"github.com/incurgo/incur-go/output"
)

type numbered struct {
	ID int `json:"id"`
}

// orderPage has a list that is longer than its rows, and so would be chosen by its size.
type orderPage struct {
	Orders   []numbered `json:"orders"`
	Included []maker    `json:"included"`
}

type pageArgs struct {
	Page  int
	Since string
	Fail  bool
}

func ordersApp(e incur.Extent, orders ...numbered) *incur.App {
	page := orderPage{orders, []maker{{7, "Ana"}, {8, "Bo"}, {9, "Cy"}}}
	return appOf(incur.Command[pageArgs, orderPage]{Name: "orders", Effect: incur.ReadOnly, Run: func(c *incur.Context[pageArgs]) (orderPage, error) {
		incur.SetExtent(c.Call, e)
		if c.Args.Fail {
			return orderPage{}, &incur.Error{Code: "CUT", Message: "the next page failed", Data: page}
		}
		return page, nil
	}})
}

// extentOf words how many rows each list of a page has, and what meta says of them.
func extentOf(t *testing.T, data []byte, meta output.Meta) string {
	var page orderPage
	if err := json.Unmarshal(data, &page); err != nil {
		t.Fatalf("%s: %v", data, err)
	}
	text := fmt.Sprintf("%d+%d", len(page.Orders), len(page.Included))
	if meta.Total != nil {
		text += fmt.Sprint(" of ", *meta.Total)
	}
	if meta.More {
		text += " more"
	}
	return strings.TrimSpace(text + " " + meta.Notice)
}

func TestAnExtentAndAViewAgreeOnTheCount(t *testing.T) {
	const onePage = " This covers only one page of a longer list."
	counted := incur.Extent{More: true, Total: new(50), Rows: "orders"}
	unsure := incur.Extent{Unsure: true, Rows: "orders"}
	for _, c := range []struct {
		extent      incur.Extent
		input, want string
	}{
		{incur.Extent{}, `{"_view":{"limit":0}}`, "2+0 of 3"},
		{incur.Extent{Rows: "nowhere"}, `{"_view":{"limit":0}}`, "2+0 of 3"},
		{incur.Extent{Rows: "orders"}, `{"_view":{"limit":0}}`, "0+3 of 2"},
		{counted, `{}`, "2+3 of 50 more"},
		{counted, `{"_view":{"limit":0}}`, "0+3 of 50 more"},
		{counted, `{"_view":{"limit":1}}`, "1+3 of 50 more"},
		{counted, `{"_view":{"limit":3}}`, "2+3 of 50 more" + onePage},
		{counted, `{"_view":{"limit":-1}}`, "1+3 of 50 more" + onePage},
		{counted, `{"_view":{"sort":["-id"],"limit":1}}`, "1+3 of 50 more" + onePage},
		{counted, `{"_view":{"where":["id>1"]}}`, "1+3 of 1 more" + onePage},
		{counted, `{"_view":{"sort":["name"]}}`, "2+3 of 3 more" + onePage},
		{incur.Extent{More: true, Rows: "orders", Reason: "It stopped."}, `{"_view":{"limit":0}}`, "0+3 of 2 more It stopped."},
		{unsure, `{}`, "2+3"},
		{unsure, `{"_view":{"fields":["id"]}}`, "2+3"},
		{unsure, `{"_view":{"limit":0}}`, "0+3 of 2 more" + onePage},
		{unsure, `{"_view":{"where":["id>5"]}}`, "0+3 of 0 more" + onePage},
		{counted, `{"fail":true}`, "2+3 of 50 more"},
		{counted, `{"fail":true,"_view":{"limit":1}}`, "1+3 of 50 more"},
		{counted, `{"fail":true,"_view":{"where":["id>1"]}}`, "1+3 more"},
		{counted, `{"fail":true,"_view":{"sort":["name"]}}`, "2+3 more"},
	} {
		t.Run(c.input, func(t *testing.T) {
			app := ordersApp(c.extent, numbered{1}, numbered{2})
			var printed struct {
				Data json.RawMessage
				Meta output.Meta
			}
			equal(t, json.Unmarshal([]byte(incurtest.New(t, app).Agent("orders", "--input-json", c.input).Stdout), &printed), nil)
			equal(t, extentOf(t, printed.Data, printed.Meta), c.want)

			envelope, _ := app.Invoke(t.Context(), incur.Request{Path: []string{"orders"}, Input: json.RawMessage(c.input)})
			equal(t, extentOf(t, envelope.Data, envelope.Meta), c.want)
			equal(t, envelope.OK, !strings.Contains(c.input, "fail"))
		})
	}
}

func TestAViewPrefersTheNamedListOnlyToOtherLists(t *testing.T) {
	named := func(rows, result string) *incurtest.Shell {
		return shellOf(t, incur.Command[incur.None, json.RawMessage]{Effect: incur.ReadOnly, Run: func(c *bare) (json.RawMessage, error) {
			incur.SetExtent(c.Call, incur.Extent{Rows: rows})
			return json.RawMessage(result), nil
		}})
	}
	issue := named("labels", `{"id":1,"labels":[{"id":2}]}`)
	e2e.Contains(t, issue.Agent("--fields", "id").Stdout, `"data":{"id":1}`)
	e2e.Contains(t, issue.Agent("--where", "id=2").Stdout, `"data":null`)
	e2e.Contains(t, named("rows", `{"rows":null,"other":[{"id":2}]}`).Agent("--limit", "0").Stdout, `"other":[{"id":2}]},"meta":{"total":0}`)
}

func TestAnExtentSuggestsTheCallThatGetsMore(t *testing.T) {
	e := incur.Extent{Unsure: true, Total: new(50), Rows: "orders", Next: map[string]string{"page": "2"}, Without: []string{"since"}}
	sh := incurtest.New(t, ordersApp(e, numbered{1}, numbered{2}))
	equal(t, strings.Contains(sh.Agent("orders").Stdout, "cta"), false)
	e2e.Contains(t, sh.Agent(words("orders --since x --limit 1")...).Stdout, `"command":"tool orders --limit 1 --page=2"`)
	e2e.Contains(t, sh.Person(words("orders --limit 1")...).Stderr, "1 of 50 matching rows.", "--page=2")
}

func TestNoFurtherPageIsSuggestedForACountOrAWait(t *testing.T) {
	type paged struct{ Page int }
	sh := shellOf(t, incur.Command[paged, []buildState]{Name: "list", Effect: incur.ReadOnly, Run: func(c *incur.Context[paged]) ([]buildState, error) {
		incur.SetExtent(c.Call, incur.Extent{More: true, Total: new(9), Next: map[string]string{"page": "2"}})
		return []buildState{{State: "done"}}, nil
	}})
	for line, want := range map[string]int{"list --limit 0": 0, "list --until state=done": 0, "list --limit 1": 1, "list --limit 0 --where state=done": 1} {
		equal(t, len(sh.Agent(words(line)...).Suggestions), want)
	}
}
