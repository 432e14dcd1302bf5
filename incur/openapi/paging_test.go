package openapi_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/incur/openapi"
	"github.com/incurgo/incur-go/output"
)

// listing is an operation with these query parameters. One that ends in "#" is a number.
func listing(params string) []byte {
	var declared []string
	for param := range strings.FieldsSeq(params) {
		name, isNumber := strings.CutSuffix(param, "#")
		declared = append(declared, fmt.Sprintf(`{"name":%q,"in":"query","schema":{"type":%q}}`, name, map[bool]string{true: "integer", false: "string"}[isNumber]))
	}
	return operation("get", "/v", `"parameters":[`+strings.Join(declared, ",")+`]`, `"responses":{"200":{"content":{"application/json":{"schema":{"type":"array"}}}}}`)
}

// slice is two of five rows, from where the query says.
type slice struct {
	rows string
	// next is where the rest begins, or "" at the end.
	next, page string
}

func sliceFor(query url.Values) slice {
	page, _ := strconv.Atoi(cmp.Or(query.Get("page"), "1"))
	start, err := strconv.Atoi(query.Get("offset") + query.Get("cursor") + query.Get("starting_after") + query.Get("from"))
	if err != nil {
		start = (page - 1) * 2
	}
	var rows []string
	for id := start + 1; id <= min(start+2, 5); id++ {
		rows = append(rows, fmt.Sprintf(`{"id":%d}`, id))
	}
	s := slice{rows: "[" + strings.Join(rows, ",") + "]", page: strconv.Itoa(page + 1)}
	if start+2 < 5 {
		s.next = strconv.Itoa(start + 2)
	}
	return s
}

const allRows = `[{"id":1},{"id":2},{"id":3},{"id":4},{"id":5}]`

func TestPagingConventions(t *testing.T) {
	bare := func(s slice, _ http.Header) string { return s.rows }
	for name, tc := range map[string]struct {
		params, flags   string
		write           func(slice, http.Header) string
		next, all, meta string
		requests        int
	}{
		"a Link header": {params: "page#", next: "--page=2", all: allRows, requests: 3, write: func(s slice, h http.Header) string {
			if h.Add("Link", `</v?page=1>; rel="first"`); s.next != "" {
				h.Add("Link", `</v?a=b,c&page=`+s.page+`>; title="a;b"; rel="next other"`)
			}
			return s.rows
		}},
		"a link that no flag can say": {next: "--all", all: allRows, requests: 3, write: func(s slice, h http.Header) string {
			if s.next != "" {
				h.Set("Link", "<?from="+s.next+">; rel=next")
			}
			return s.rows
		}},
		"a link in the body": {params: "page#", next: "--page=2", all: `{"pets":` + allRows + `,"links":{}}`, requests: 3, write: func(s slice, _ http.Header) string {
			if s.next == "" {
				return `{"pets":` + s.rows + `,"links":{}}`
			}
			return `{"pets":` + s.rows + `,"links":{"pages":{"next":"/v?page=` + s.page + `"}}}`
		}},
		"a cursor": {params: "cursor", next: "--cursor=2", all: `{"items":` + allRows + `,"meta":{"nextCursor":""}}`, requests: 3, write: func(s slice, _ http.Header) string {
			return `{"items":` + s.rows + `,"meta":{"nextCursor":"` + s.next + `"}}`
		}},
		"the last id": {params: "starting_after", next: "--starting-after=2", all: `{"data":` + allRows + `,"has_more":false}`, requests: 3, write: func(s slice, _ http.Header) string {
			return fmt.Sprintf(`{"data":%s,"has_more":%t}`, s.rows, s.next != "")
		}},
		"an offset and a total": {params: "offset#", next: "--offset=2", all: `{"total":5,"rows":` + allRows + `}`, meta: `,"meta":{"total":5}`, requests: 3, write: func(s slice, _ http.Header) string {
			return `{"total":5,"rows":` + s.rows + `}`
		}},
		// Nothing tells these the first page's number or the end, which costs a request each.
		"a full page":                  {params: "page# per_page#", flags: "--per-page 2", next: "--per-page 2 --page=2", all: allRows, requests: 5, write: bare},
		"pages smaller than asked for": {params: "page# per_page#", flags: "--per-page 9", all: allRows, requests: 5, write: bare},
		"a number that is ignored": {
			params: "page#", all: `[1]`, requests: 3, write: func(slice, http.Header) string { return `[1]` },
			meta: `,"meta":{"notice":"The service gave the same rows again for the next page, which is taken for the end of the list."}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			sh, s := mounted(t, listing(tc.params), func(w http.ResponseWriter, r *http.Request) {
				fmt.Fprint(w, tc.write(sliceFor(r.URL.Query()), w.Header()))
			})
			equal(t, nextOf(t, call(sh, "op "+tc.flags)), tc.next)
			s.take()
			all := call(sh, "op --all "+tc.flags)
			equal(t, all.Stdout, `{"ok":true,"data":`+tc.all+tc.meta+"}\n")
			equal(t, len(s.take()), tc.requests)
		})
	}
}

// nextOf returns the flags of the command that gets more, or "" if the result says that it is whole.
func nextOf(t *testing.T, r incurtest.Result) string {
	t.Helper()
	var e output.Envelope
	if err := json.Unmarshal([]byte(r.Stdout), &e); err != nil || !e.OK || e.Meta.More != (len(e.Meta.CTA.Commands) == 1) {
		t.Fatalf("the result is %s", r.Stdout)
	}
	if !e.Meta.More {
		return ""
	}
	return strings.TrimPrefix(e.Meta.CTA.Commands[0].Command, "tool api op ")
}

func TestTheAuthorsPagingRule(t *testing.T) {
	s := newService(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-From", sliceFor(r.URL.Query()).next)
		fmt.Fprint(w, sliceFor(r.URL.Query()).rows)
	})
	sh := incurtest.New(t, appOf(openapi.Options{Document: listing("from"), BaseURL: s.URL, NextPage: func(p openapi.Page) url.Values {
		if p.Header.Get("X-From") == "" {
			return nil
		}
		return url.Values{"from": {p.Header.Get("X-From")}}
	}}))
	equal(t, nextOf(t, call(sh, "op --from 1")), "--from=3")
	equal(t, outcome(call(sh, "op --all")), allRows)
	equal(t, strings.Contains(sh.Person("api", "op").Stderr, "there is more"), true)
}

func TestAFailedPageFailsTheWholeList(t *testing.T) {
	sh, _ := mounted(t, listing("page#"), func(w http.ResponseWriter, r *http.Request) {
		if w.Header().Set("Link", "<?page=2>; rel=next"); r.URL.RawQuery != "" {
			w.WriteHeader(http.StatusNotFound)
		}
		fmt.Fprint(w, "[1]")
	})
	equal(t, outcome(call(sh, "op --all")), openapi.CodeAPI)
}

func TestAnOperationsOwnAll(t *testing.T) {
	for params, flag := range map[string]string{"all": "--all", "all page#": "--arg-all"} {
		sh, s := mounted(t, listing(params), nil)
		equal(t, s.only(t, call(sh, "op "+flag+" yes")).RequestURI, "/v?all=yes")
	}
}
