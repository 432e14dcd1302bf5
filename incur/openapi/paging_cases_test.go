package openapi_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/incur/jq"
	"github.com/incurgo/incur-go/incur/openapi"
	"github.com/incurgo/incur-go/middleware"
	"github.com/incurgo/incur-go/output"
)

// rows returns a list of the rows with these ids.
func rows(ids ...int) string {
	var all []string
	for _, id := range ids {
		all = append(all, fmt.Sprintf(`{"id":%d}`, id))
	}
	return "[" + strings.Join(all, ",") + "]"
}

// script holds the answer to each query. Lines before the last are a status or headers, as in "503\nRetry-After: 1\n{}".
type script map[string]string

func (s script) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	text, found := s[r.URL.RawQuery]
	if !found {
		http.Error(w, "the test has no answer to "+r.URL.RawQuery, http.StatusTeapot)
		return
	}
	lines, status := strings.Split(text, "\n"), http.StatusOK
	w.Header().Set("Content-Type", "application/json")
	for _, line := range lines[:len(lines)-1] {
		if name, value, isHeader := strings.Cut(line, ": "); isHeader {
			w.Header().Set(name, value)
		} else {
			status, _ = strconv.Atoi(line)
		}
	}
	w.WriteHeader(status)
	fmt.Fprint(w, lines[len(lines)-1])
}

// anyListing is [listing] with a result of any shape.
func anyListing(params string) []byte {
	return []byte(strings.Replace(string(listing(params)), `{"type":"array"}`, `{}`, 1))
}

func envelopeOf(t *testing.T, r incurtest.Result) (e output.Envelope) {
	t.Helper()
	if err := json.Unmarshal([]byte(r.Stdout), &e); err != nil {
		t.Fatalf("%v in %s%s", err, r.Stdout, r.Stderr)
	}
	return e
}

// extent is what an envelope says about the end of its list.
type extent struct {
	code, data, next, notice string
	more                     bool
}

func extentOf(t *testing.T, r incurtest.Result) extent {
	t.Helper()
	e := envelopeOf(t, r)
	got := extent{data: string(e.Data), more: e.Meta.More, notice: e.Meta.Notice}
	if e.Error != nil {
		got.code = e.Error.Code
	}
	for _, next := range e.Meta.CTA.Commands {
		got.next += strings.TrimPrefix(next.Command, "tool api op ")
	}
	return got
}

func TestAllGivesEveryRow(t *testing.T) {
	for name, tc := range map[string]struct {
		params, flags string
		answers       script
		want          string
	}{
		"pages that count from 0, as the answer says": {
			params: "page#", want: `{"content":` + allRows + `,"number":2,"last":true}`,
			answers: script{
				"":       `{"content":` + rows(1, 2) + `,"number":0,"last":false}`,
				"page=1": `{"content":` + rows(3, 4) + `,"number":1,"last":false}`,
				"page=2": `{"content":` + rows(5) + `,"number":2,"last":true}`,
			},
		},
		"pages that count from 0, which nothing says": {
			params: "page#", want: allRows,
			answers: script{"": rows(1, 2), "page=1": rows(3, 4), "page=2": rows(5), "page=3": rows()},
		},
		"HAL": {
			params: "page#", want: `{"_embedded":{"things":` + allRows + `},"_links":{}}`,
			answers: script{
				"":       `{"_embedded":{"things":` + rows(1, 2) + `},"_links":{"next":{"href":"/v?page=2"}}}`,
				"page=2": `{"_embedded":{"things":` + rows(3, 4, 5) + `},"_links":{}}`,
			},
		},
		"a list and its total inside an object": {
			params: "offset#", want: `{"data":{"list":` + allRows + `,"total":5}}`,
			answers: script{
				"":         `{"data":{"list":` + rows(1, 2) + `,"total":5}}`,
				"offset=2": `{"data":{"list":` + rows(3, 4) + `,"total":5}}`,
				"offset=4": `{"data":{"list":` + rows(5) + `,"total":5}}`,
			},
		},
		"a cursor called offset": {
			params: "offset", want: `{"records":` + allRows + `}`,
			answers: script{"": `{"records":` + rows(1, 2) + `,"offset":"itr/a"}`, "offset=itr%2Fa": `{"records":` + rows(3, 4, 5) + `}`},
		},
		"a cursor under its parameter's name": {
			params: "page_token", want: `{"items":` + allRows + `,"page_token":""}`,
			answers: script{"": `{"items":` + rows(1, 2) + `,"page_token":"a"}`, "page_token=a": `{"items":` + rows(3, 4, 5) + `,"page_token":""}`},
		},
		"a longer list beside the rows": {
			params: "cursor", want: `{"orders":` + allRows + `,"included":` + rows(11, 12, 13, 14, 15, 16, 17) + `}`,
			answers: script{
				"":         `{"orders":` + rows(1, 2) + `,"included":` + rows(11, 12, 13) + `,"next_cursor":"a"}`,
				"cursor=a": `{"orders":` + rows(3, 4, 5) + `,"included":` + rows(14, 15, 16, 17) + `}`,
			},
		},
		"a map beside the rows": {
			params: "cursor", want: `{"items":` + allRows + `,"users":{"a":{"n":1},"b":{"n":2}},"meta":{}}`,
			answers: script{
				"":         `{"items":` + rows(1, 2) + `,"users":{"a":{"n":1}},"meta":{"next_cursor":"a"}}`,
				"cursor=a": `{"items":` + rows(3, 4) + `,"users":{"b":{"n":2}},"meta":{"next_cursor":"b"}}`,
				"cursor=b": `{"items":` + rows(5) + `,"users":[],"meta":{}}`,
			},
		},
		"a total that counts the page": {
			params: "offset#", want: `{"items":` + allRows + `,"total":1}`,
			answers: script{
				"":         `{"items":` + rows(1, 2) + `,"total":2}`,
				"offset=2": `{"items":` + rows(3, 4) + `,"total":2}`,
				"offset=4": `{"items":` + rows(5) + `,"total":1}`,
				"offset=5": `{"items":[],"total":0}`,
			},
		},
		"a cursor five objects deep": {
			params: "after", want: `{"data":{"repo":{"issues":{"nodes":` + allRows + `,"pageInfo":{"hasNextPage":false}}}}}`,
			answers: script{
				"":        `{"data":{"repo":{"issues":{"nodes":` + rows(1, 2) + `,"pageInfo":{"endCursor":"a","hasNextPage":true}}}}}`,
				"after=a": `{"data":{"repo":{"issues":{"nodes":` + rows(3, 4, 5) + `,"pageInfo":{"hasNextPage":false}}}}}`,
			},
		},
		"a list on the first page alone": {
			params: "page#", want: `{"commits":` + allRows + `,"files":` + rows(11, 12, 13) + `}`,
			answers: script{
				"":       "Link: <?page=2>; rel=next\n" + `{"commits":` + rows(1, 2) + `,"files":` + rows(11, 12, 13) + `}`,
				"page=2": `{"commits":` + rows(3, 4, 5) + `}`,
			},
		},
		"a last page that leaves out all that is empty": {
			params: "pageToken", want: `{"things":` + allRows + `}`,
			answers: script{"": `{"things":` + allRows + `,"nextPageToken":"a"}`, "pageToken=a": `{}`},
		},
		"a first page with no list": {
			params: "cursor", want: `{"things":` + allRows + `}`,
			answers: script{"": `{"next_cursor":"a"}`, "cursor=a": `{"things":` + rows(1, 2) + `,"next_cursor":"b"}`, "cursor=b": `{"things":` + rows(3, 4, 5) + `}`},
		},
		"a first page with a null list": {
			params: "cursor", want: `{"things":` + allRows + `}`,
			answers: script{"": `{"things":null,"next_cursor":"a"}`, "cursor=a": `{"things":` + allRows + `}`},
		},
		"a first page with two empty lists": {
			params: "cursor", want: `{"notes":[],"things":` + allRows + `}`,
			answers: script{
				"":         `{"notes":[],"things":[],"next_cursor":"a"}`,
				"cursor=a": `{"notes":[],"things":` + rows(1, 2) + `,"next_cursor":"b"}`,
				"cursor=b": `{"notes":[],"things":` + rows(3, 4, 5) + `}`,
			},
		},
		"a short page in the middle": {
			params: "page#", flags: "--page 1", want: allRows,
			answers: script{"page=1": "X-Total-Count: 5\n" + rows(1, 2), "page=2": "X-Total-Count: 5\n" + rows(3), "page=3": "X-Total-Count: 5\n" + rows(4, 5)},
		},
		"a 400 past the end": {
			params: "page#", flags: "--page 1", want: allRows,
			answers: script{"page=1": rows(1, 2), "page=2": rows(3, 4), "page=3": rows(5), "page=4": "400\n{}"},
		},
		"a 416 past the end": {
			params: "offset#", want: allRows,
			answers: script{"": rows(1, 2), "offset=2": rows(3, 4), "offset=4": rows(5), "offset=5": "416\n"},
		},
		"a row that an insertion has pushed to the next page": {
			params: "offset#", want: allRows,
			answers: script{"": rows(1, 2), "offset=2": rows(2, 3), "offset=4": rows(4, 5), "offset=6": rows()},
		},
		"ids that tell no rows apart": {
			params: "offset#", want: `[{"id":1,"n":1},{"id":1,"n":2},{"id":1,"n":3}]`,
			answers: script{"": `[{"id":1,"n":1},{"id":1,"n":2}]`, "offset=2": `[{"id":1,"n":3}]`, "offset=3": rows()},
		},
		"equal rows with no id": {
			params: "cursor", want: `{"items":["a","a","a","a"]}`,
			answers: script{"": `{"items":["a","a"],"next_cursor":"b"}`, "cursor=b": `{"items":["a","a"]}`},
		},
		"backwards, as Stripe goes": {
			params: "starting_after ending_before", flags: "--ending-before 6", want: `{"data":` + allRows + `,"has_more":false}`,
			answers: script{
				"ending_before=6": `{"data":` + rows(4, 5) + `,"has_more":true}`,
				"ending_before=4": `{"data":` + rows(2, 3) + `,"has_more":true}`,
				"ending_before=2": `{"data":` + rows(1) + `,"has_more":false}`,
			},
		},
		"a version that Kubernetes refuses beside a cursor": {
			params: "continue resourceVersion", flags: "--resource-version 7", want: `{"items":` + allRows + `,"metadata":{}}`,
			answers: script{"resourceVersion=7": `{"items":` + rows(1, 2) + `,"metadata":{"continue":"a"}}`, "continue=a": `{"items":` + rows(3, 4, 5) + `,"metadata":{}}`},
		},
	} {
		t.Run(name, func(t *testing.T) {
			sh, _ := mounted(t, anyListing(tc.params), tc.answers.ServeHTTP)
			equal(t, extentOf(t, call(sh, "op --all "+tc.flags)), extent{data: tc.want})
		})
	}
}

func TestASecondPageThatIsNoPageFailsWithTheFirst(t *testing.T) {
	const first = `{"items":[{"id":1},{"id":2}],"next_cursor":"a"}`
	for name, second := range map[string]string{
		"HTML":         "Content-Type: text/html\n<html>Sign in</html>",
		"nothing":      "",
		"cut JSON":     `{"items":[{"id":3},{"i`,
		"errors":       `{"errors":[{"message":"too slow"}]}`,
		"a flag":       `{"success":false,"message":"too fast","items":[]}`,
		"a status":     `{"status":"error","items":[]}`,
		"another kind": `{"status":"maintenance"}`,
		"a bare list":  `[{"id":3}]`,
		"a 404":        "404\n{}",
		"a 503":        "503\nRetry-After: 600\n{}",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			sh, _ := mounted(t, anyListing("cursor"), script{"": first, "cursor=a": second}.ServeHTTP)
			got := extentOf(t, call(sh, "op --all"))
			equal(t, got.code != "", true)
			equal(t, got, extent{code: got.code, data: first, more: true, next: "--all --cursor=a"})
		})
	}
}

func TestAllSaysWhyItStopped(t *testing.T) {
	for name, tc := range map[string]struct {
		params  string
		answers script
		want    extent
	}{
		"the same cursor again": {
			"cursor",
			script{"": `{"items":` + rows(1) + `,"next_cursor":"a","has_more":true}`, "cursor=a": `{"items":` + rows(2) + `,"next_cursor":"a","has_more":true}`},
			extent{data: `{"items":` + rows(1, 2) + `,"next_cursor":"a","has_more":true}`, more: true, notice: "The service named a page that was already read, so the list stops there."},
		},
		"a cursor that is ignored": {
			"cursor",
			script{"": `{"items":` + rows(1) + `,"next_cursor":"a"}`, "cursor=a": `{"items":` + rows(1) + `,"next_cursor":"a"}`},
			extent{data: `{"items":` + rows(1) + `,"next_cursor":"a"}`, more: true, notice: "The service gave the same rows again, so the list stops there."},
		},
		"fewer rows than the total": {
			"offset#",
			script{"": "X-Total-Count: 5\n" + rows(1, 2), "offset=2": rows()},
			extent{data: rows(1, 2), more: true, notice: "The service counts 5 rows, but its pages ended after 2."},
		},
		"a promised page that is a 204": {
			"cursor",
			script{"": `{"items":` + rows(1) + `,"next_cursor":"a","has_more":true}`, "cursor=a": "204\n"},
			extent{data: `{"items":` + rows(1) + `,"next_cursor":"a","has_more":true}`, notice: "The service said that there was another page, but answered it with nothing."},
		},
		"a promised page without what every page has": {
			"cursor",
			script{"": `{"kind":"List","items":` + rows(1) + `,"next_cursor":"a"}`, "cursor=a": `{}`},
			extent{data: `{"kind":"List","items":` + rows(1) + `}`, notice: "The service said that there was another page, but answered it with nothing."},
		},
		"a row that has changed and moved to the next page": {
			"offset#",
			script{"": `[{"id":1},{"id":2,"n":0}]`, "offset=2": `[{"id":2,"n":1}]`, "offset=3": rows()},
			extent{data: `[{"id":1},{"id":2,"n":0},{"id":2,"n":1}]`, notice: "Two rows have the same id but differ. If a row has changed between two pages, it is there twice."},
		},
		"an empty page with another status": {
			"offset#",
			script{"": `{"status":"OK","items":` + rows(1) + `}`, "offset=1": `{"status":"OVER_LIMIT","items":[]}`},
			extent{data: `{"status":"OK","items":` + rows(1) + `}`, notice: "The last page has no rows and the status OVER_LIMIT, so it may have failed."},
		},
		"more, and no way to it": {
			"cursor",
			script{"": `{"items":["a"],"has_more":true}`},
			extent{data: `{"items":["a"],"has_more":true}`, more: true, notice: "The service says that there is more, but not how to get it."},
		},
	} {
		t.Run(name, func(t *testing.T) {
			sh, _ := mounted(t, anyListing(tc.params), tc.answers.ServeHTTP)
			equal(t, extentOf(t, call(sh, "op --all")), tc.want)
		})
	}
}

func TestPagesUnderTheAskedSizeDoNotProveTheEnd(t *testing.T) {
	answers := script{"page=1&per_page=50": rows(1, 2), "per_page=50&page=2": rows(3, 4), "per_page=50&page=3": "422\n{}"}
	sh, _ := mounted(t, anyListing("page# per_page#"), answers.ServeHTTP)
	const notice = "The service answered 422 for the next page, which is taken for the end of the list."
	equal(t, extentOf(t, call(sh, "op --page 1 --per-page 50 --all")), extent{data: rows(1, 2, 3, 4), notice: notice})
}

func TestAnEmptyObjectIsNoPageIfTheSchemaRequiresTheList(t *testing.T) {
	doc := operation("get", "/v", `"parameters":[{"name":"cursor","in":"query","schema":{"type":"string"}}]`,
		describes(`{"type":"object","required":["items"],"properties":{"items":{"type":"array"},"next_cursor":{"type":"string"}}}`))
	sh, _ := mounted(t, doc, script{"": `{"items":` + rows(1) + `,"next_cursor":"a"}`, "cursor=a": `{}`}.ServeHTTP)
	equal(t, extentOf(t, call(sh, "op --all")).notice, "The service said that there was another page, but answered it with nothing.")
}

func TestEndlessEmptyPagesStopWithTheCallThatGoesOn(t *testing.T) {
	sh, _ := mounted(t, anyListing("cursor"), func(w http.ResponseWriter, r *http.Request) {
		n, _ := strconv.Atoi(r.URL.Query().Get("cursor"))
		fmt.Fprintf(w, `{"items":[],"next_cursor":"%d"}`, n+1)
	})
	got := extentOf(t, call(sh, "op --all"))
	equal(t, got.more, true)
	equal(t, got.next, "--all --cursor=100")
}

// failing answers the third of three pages with a 503 so many times.
func failing(times int) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.URL.RawQuery == "cursor=4" && times > 0 {
			times--
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		s := sliceFor(r.URL.Query())
		fmt.Fprintf(w, `{"items":%s,"next_cursor":%q}`, s.rows, s.next)
	}
}

func queriesOf(s *service) string {
	var queries []string
	for _, r := range s.take() {
		queries = append(queries, "?"+r.URL.RawQuery)
	}
	return strings.Join(queries, " ")
}

func TestAFailedPageIsRetriedByItself(t *testing.T) {
	t.Parallel()
	sh, s := mounted(t, anyListing("cursor"), failing(1))
	equal(t, extentOf(t, call(sh, "op --all")), extent{data: `{"items":` + allRows + `,"next_cursor":""}`})
	equal(t, queriesOf(s), "? ?cursor=2 ?cursor=4 ?cursor=4")
}

func TestAnAuthorsRetryGoesOnAtTheFailedPage(t *testing.T) {
	t.Parallel()
	s := newService(t, failing(3))
	retry := middleware.Retry(middleware.RetryOptions{Delay: 1})
	sh := incurtest.New(t, appOf(openapi.Options{Document: anyListing("cursor"), BaseURL: s.URL, Middleware: []incur.Middleware{retry}}))
	equal(t, extentOf(t, call(sh, "op --all")), extent{data: `{"items":` + allRows + `,"next_cursor":""}`})
	equal(t, queriesOf(s), "? ?cursor=2 ?cursor=4 ?cursor=4 ?cursor=4 ?cursor=4")
}

func TestOnePageSuggestsTheNextByTheAnswersNumber(t *testing.T) {
	sh, _ := mounted(t, anyListing("page#"), script{"": `{"content":` + rows(1, 2) + `,"number":0,"last":false}`}.ServeHTTP)
	equal(t, nextOf(t, call(sh, "op")), "--page=1")
}

func TestAViewOfWhatMayBeOnePageSuggestsAll(t *testing.T) {
	sh, _ := mounted(t, listing("page#"), script{"": rows(1, 2)}.ServeHTTP)
	got := extentOf(t, call(sh, "op --where id=5"))
	equal(t, got.more, true)
	equal(t, got.next, "--where id=5 --all")
	equal(t, strings.HasPrefix(got.notice, "This may be one page of a longer list"), true)
}

func TestCountingCostsOneRequest(t *testing.T) {
	sh, s := mounted(t, listing("page#"), script{"": "X-Total-Count: 103\n" + rows(1, 2)}.ServeHTTP)
	counted := call(sh, "op --limit 0")
	s.only(t, counted)
	equal(t, *envelopeOf(t, counted).Meta.Total, 103)
	equal(t, *envelopeOf(t, call(sh, "op --where id=2")).Meta.Total, 1)
}

func TestAStatedPlan(t *testing.T) {
	stated := openapi.Paging{Rows: "found.hits", Next: "header:X-Resume", Total: "found.sum", Cursor: "from"}
	s := newService(t, script{
		"":       "X-Resume: a\n" + `{"found":{"hits":` + rows(1, 2) + `,"sum":5},"data":[]}`,
		"from=a": `{"found":{"hits":` + rows(3, 4, 5) + `,"sum":5},"data":[]}`,
	}.ServeHTTP)
	for _, opts := range []openapi.Options{{Paging: stated}, {Operations: map[string]openapi.Operation{"op": {Paging: stated}}}} {
		opts.Document, opts.BaseURL = anyListing("from"), s.URL
		sh := incurtest.New(t, appOf(opts))
		equal(t, nextOf(t, call(sh, "op")), "--from=a")
		all := envelopeOf(t, call(sh, "op --all --fields id --full-output"))
		equal(t, string(all.Data), `{"found":{"hits":`+allRows+`,"sum":5},"data":[]}`)
		equal(t, all.Meta.Paging, `Rows: "found.hits", Next: "header:X-Resume", Total: "found.sum", Cursor: "from"`)
	}
}

func TestAPostIsPagedThroughItsBody(t *testing.T) {
	doc := operation("post", "/search", `"requestBody":{"content":{"application/json":{"schema":{"type":"object","properties":{
		"query":{"type":"string"},"window":{"type":"object","properties":{"resume":{"type":"string"}}}}}}}}`)
	var s *service
	s = newService(t, func(w http.ResponseWriter, _ *http.Request) {
		switch s.take()[0].body {
		case `{"query":"x"}`:
			fmt.Fprint(w, `{"hits":`+rows(1, 2)+`,"resume":"a"}`)
		case `{"query":"x","window":{"resume":"a"}}`:
			fmt.Fprint(w, `{"hits":`+rows(3, 4, 5)+`}`)
		default:
			w.WriteHeader(http.StatusTeapot)
		}
	})
	search := openapi.Operation{Effect: new(incur.ReadOnly), Paging: openapi.Paging{Next: "resume", Cursor: "window.resume"}}
	sh := incurtest.New(t, appOf(openapi.Options{Document: doc, BaseURL: s.URL, Operations: map[string]openapi.Operation{"op": search}}))
	equal(t, extentOf(t, call(sh, "op --query x --all")), extent{data: `{"hits":` + allRows + `}`})
	equal(t, nextOf(t, call(sh, "op --query x")), `--query x '--window={"resume":"a"}'`)
}

func TestAPlanThatDoesNotFitIsAFaultOfTheTool(t *testing.T) {
	for want, opts := range map[string]openapi.Options{
		`Paging.Cursor is "form", which is no parameter`: {Document: listing("from"), Operations: map[string]openapi.Operation{"op": {Paging: openapi.Paging{Cursor: "form"}}}},
		`Paging.Rows is "a[`:                             {Document: listing("from"), Operations: map[string]openapi.Operation{"op": {Paging: openapi.Paging{Rows: "a["}}}},
		"Paging needs a read-only operation":             {Document: operation("post", "/v"), Operations: map[string]openapi.Operation{"op": {Paging: openapi.Paging{Rows: "a"}}}},
	} {
		if err := appOf(opts).Check(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAListThatMayBeCutSaysSo(t *testing.T) {
	for _, tc := range []struct{ params, flags, answer, notice string }{
		{"limit#", "", rows(1, 2), "The operation takes limit, so this may be only a part of the list."},
		{"pageIndex#", "", rows(1, 2), "The operation takes pageIndex, so this may be only a part of the list."},
		{"since_id#", "", rows(1, 2), "The operation takes since_id, so this may be only a part of the list."},
		{"", "", `{"sha":"a","tree":` + rows(1, 2) + `,"truncated":true}`, "The service says in truncated that its answer is not complete."},
		{"q", "", `{"total_count":2,"incomplete_results":true,"items":` + rows(1, 2) + `}`, "The service says in incomplete_results that its answer is not complete."},
		{"limit#", "--limit 3", rows(1, 2), ""},
		{"limit#", "", "X-Total-Count: 2\n" + rows(1, 2), ""},
		{"limit#", "", `{"name":"a","parts":` + rows(1, 2) + `}`, ""},
		{"homepage", "", `{"items":` + rows(1, 2) + `,"truncated":false}`, ""},
	} {
		sh, _ := mounted(t, anyListing(tc.params), script{"": tc.answer, "limit=3": tc.answer}.ServeHTTP)
		got := extentOf(t, call(sh, "op --where id=5 "+tc.flags))
		equal(t, fmt.Sprint(tc.answer, got.more, got.notice), fmt.Sprint(tc.answer, tc.notice != "", tc.notice))
	}
}

func TestAPostThatSaysThereIsMoreIsBelieved(t *testing.T) {
	for answer, want := range map[string]bool{`{"results":[1],"has_more":true}`: true, `{"lines":[1],"next":"/pay"}`: false} {
		sh, _ := mounted(t, operation("post", "/search"), script{"": answer}.ServeHTTP)
		equal(t, extentOf(t, call(sh, "op")).more, want)
	}
}

func TestAFirstAnswerThatIsNoPageIsNoEmptyList(t *testing.T) {
	doc := operation("get", "/v", `"parameters":[{"name":"cursor","in":"query","schema":{"type":"string"}}]`,
		describes(`{"type":"object","properties":{"kind":{"type":"string"},"items":{"type":"array"},"next_cursor":{"type":"string"}}}`))
	for body, want := range map[string]string{
		`{"message":"try later"}`: openapi.CodeAPI, ``: openapi.CodeAPI, `"Service unavailable"`: openapi.CodeAPI,
		`{}`: "", `{"kind":"List"}`: "", `{"items":null,"request":"r1"}`: "", "204\n": "",
	} {
		sh, _ := mounted(t, doc, script{"": body}.ServeHTTP)
		equal(t, body+" "+extentOf(t, call(sh, "op --all")).code, body+" "+want)
		one := extentOf(t, call(sh, "op"))
		equal(t, one.code, "")
		equal(t, one.notice != "", want != "")
	}
}

func TestAFirstPageThatReportsAFailureIsNotCounted(t *testing.T) {
	sh, _ := mounted(t, anyListing("cursor"), script{"": `{"success":false,"message":"too fast","items":[]}`}.ServeHTTP)
	r := call(sh, "op --limit 0")
	equal(t, outcome(r), openapi.CodeAPI)
	equal(t, strings.HasSuffix(r.Err.Message, "too fast"), true)
}

func TestTheRestOfAListIsNotTakenForAllOfIt(t *testing.T) {
	answers := script{"page=1": "X-Total-Count: 5\n" + rows(1, 2), "page=2": "X-Total-Count: 5\n" + rows(3, 4), "page=3": "500\n{}"}
	s := newService(t, answers.ServeHTTP)
	app := appOf(openapi.Options{Document: listing("page#"), BaseURL: s.URL})
	jq.Install(app, jq.Options{})
	sh := incurtest.New(t, app)
	equal(t, extentOf(t, call(sh, "op --page 1 --all")).next, "--all --page=3")
	equal(t, extentOf(t, call(sh, "op --page 1 --all --jq length")).next, "")

	answers["page=3"], answers["page=4"] = "X-Total-Count: 5\n"+rows(5), rows()
	equal(t, extentOf(t, call(sh, "op --page 1 --all")).notice, "")
	equal(t, extentOf(t, call(sh, "op --page 3 --all")).notice, "These are the rows from the given page on, without those before it.")
}

func TestAnEmptyAnswerToAWriteIsWarnedOf(t *testing.T) {
	sh, _ := mounted(t, operation("post", "/v", describes(`{"type":"object","properties":{"id":{"type":"integer"}}}`)), script{"": ""}.ServeHTTP)
	equal(t, strings.Join(envelopeOf(t, call(sh, "op")).Meta.Warnings, ""), "The answer is empty, though the document describes data.")
}
