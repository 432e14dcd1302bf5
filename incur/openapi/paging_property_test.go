package openapi_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/incur/openapi"
)

// pagedService is a generated service. Its rows are numbered from 1.
type pagedService struct {
	Style, Param, NextKey string
	// Sizes holds the length of each page.
	Sizes []int
	// FirstPage is a page's number. FirstTold says whether the schema or the answer tells it.
	FirstPage int
	FirstTold string
	// Nesting is the path of the rows, and empty for a bare list.
	Nesting                       []string
	Total, PastEnd                string
	HasFlag, HasIDs, HasSideList  bool
	HasSchema, LeavesOutEmptyList bool

	// Fault strikes the request for the page FaultAt, which counts from 0.
	Fault     string
	FaultAt   int
	HasStruck bool
}

func oneOf[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func newPagedService(r *rand.Rand) *pagedService {
	coin := func() bool { return r.IntN(2) == 0 }
	s := &pagedService{
		Style:   oneOf(r, "link header", "link", "cursor header", "cursor", "page", "page", "offset", "last id"),
		Nesting: oneOf(r, nil, []string{"items"}, []string{"things"}, []string{"data", "list"}, []string{"_embedded", "things"}, []string{"a", "b", "c"}),
		Total:   oneOf(r, "", "", "X-Total-Count", "total", "totalCount"), PastEnd: oneOf(r, "empty", "empty", "400", "404", "416", "last page"),
		FirstPage: r.IntN(2), FirstTold: oneOf(r, "", "schema", "answer"),
		HasFlag: coin(), HasIDs: coin(), HasSideList: coin(), HasSchema: coin(), LeavesOutEmptyList: r.IntN(4) == 0,
	}
	if s.Nesting == nil {
		s.Style = strings.Replace(strings.Replace(s.Style, " header", "", 1), "link", "link header", 1)
		s.Style = strings.Replace(s.Style, "cursor", "cursor header", 1)
	}
	switch s.Style {
	case "link", "link header":
		s.Param, s.NextKey = oneOf(r, "page", "cursor", "offset"), oneOf(r, "next", "links.next", "_links.next.href", "paging.next", "nextLink")
	case "cursor", "cursor header":
		s.Param = oneOf(r, "cursor", "pageToken", "continue", "after", "marker")
		s.NextKey = oneOf(r, "next_cursor", "nextPageToken", "meta.next_cursor", "pageInfo.endCursor", s.Param, "metadata."+s.Param)
	case "last id":
		s.Param, s.HasIDs = "starting_after", true
	default:
		s.Param = s.Style
	}

	size, isEven := 1+r.IntN(4), coin()
	isNamed := strings.HasPrefix(s.Style, "link") || strings.HasPrefix(s.Style, "cursor")
	for range r.IntN(5) {
		switch {
		case isEven:
			s.Sizes = append(s.Sizes, size)
		case isNamed && s.Param != "offset":
			s.Sizes = append(s.Sizes, r.IntN(size+1))
		default: // An empty page is the end of a list whose pages have no names.
			s.Sizes = append(s.Sizes, 1+r.IntN(size))
		}
	}
	if s.Sizes = append(s.Sizes, 1+r.IntN(size)); r.IntN(20) == 0 {
		s.Sizes = []int{0}
	}
	if coin() {
		s.Fault = oneOf(r, "500", "503", "429 once", "503 once", "404", "HTML", "nothing", "cut", "errors", "hang up", "first page", "lost row")
		s.FaultAt = r.IntN(len(s.Sizes))
	}
	// With these faults a service answers exactly as a sound one with fewer rows does, unless it counts them.
	endsEarly := s.Fault == "404" && !isNamed && (!s.HasFlag || s.Nesting == nil)
	seemsToCountFrom1 := s.Fault == "first page" && s.FaultAt == 1 && s.Style == "page" && s.FirstPage == 0 && s.FirstTold != "schema"
	if endsEarly || seemsToCountFrom1 {
		s.Total = "X-Total-Count"
	}
	return s
}

// start returns how many rows lie before a page.
func (s *pagedService) start(page int) (rows int) {
	for _, size := range s.Sizes[:min(page, len(s.Sizes))] {
		rows += size
	}
	return rows
}

// nameOf returns the parameter's value for a page.
func (s *pagedService) nameOf(page int) string {
	switch s.Param {
	case "page":
		return strconv.Itoa(page + s.FirstPage)
	case "offset", "starting_after":
		return strconv.Itoa(s.start(page))
	}
	return "c" + strconv.Itoa(page)
}

func (s *pagedService) pageNamed(name string) int {
	for page := range s.Sizes {
		if name == "" || name == s.nameOf(page) {
			return page
		}
	}
	return len(s.Sizes)
}

func (s *pagedService) RoundTrip(r *http.Request) (*http.Response, error) {
	w, page, fault := httptest.NewRecorder(), s.pageNamed(r.URL.Query().Get(s.Param)), ""
	w.Header().Set("Content-Type", "application/json")
	if page == s.FaultAt && (!s.HasStruck || !strings.HasSuffix(s.Fault, "once")) {
		fault, s.HasStruck = strings.TrimSuffix(s.Fault, " once"), true
	}
	if page == len(s.Sizes) {
		fault = s.PastEnd
	}
	switch status, _ := strconv.Atoi(fault); {
	case status > 0:
		w.WriteHeader(status)
	case fault == "hang up":
		return nil, errors.New("the connection was reset")
	case fault == "HTML":
		w.Header().Set("Content-Type", "text/html")
		fmt.Fprint(w, "<html>Sign in</html>")
	case fault == "nothing":
	case fault == "cut":
		text := s.answer(w.Header(), page, 0)
		fmt.Fprint(w, text[:len(text)-1])
	case fault == "errors":
		fmt.Fprint(w, `{"errors":[{"message":"too slow"}]}`)
	case fault == "first page":
		fmt.Fprint(w, s.answer(w.Header(), 0, 0))
	case fault == "last page":
		fmt.Fprint(w, s.answer(w.Header(), page-1, 0))
	case fault == "lost row" && s.hasTotal() && s.Param != "offset" && s.Param != "starting_after": // Only a total can show this.
		fmt.Fprint(w, s.answer(w.Header(), page, 1))
	default:
		fmt.Fprint(w, s.answer(w.Header(), page, 0))
	}
	response := w.Result()
	response.Request = r
	return response, nil
}

func (s *pagedService) hasTotal() bool {
	return s.Total == "X-Total-Count" || s.Total != "" && s.Nesting != nil
}

func (s *pagedService) answer(header http.Header, page, lost int) string {
	list, body := []any{}, map[string]any{}
	for n := s.start(page) + 1 + lost; n <= s.start(page+1); n++ {
		if s.HasIDs {
			list = append(list, map[string]int{"id": n, "n": n})
		} else {
			list = append(list, map[string]int{"n": n})
		}
	}
	beside := func(key string) []string { return append(slices.Clone(s.Nesting[:max(len(s.Nesting)-1, 0)]), key) }
	hasMore := page+1 < len(s.Sizes)
	switch link := "http://service.test/v?" + s.Param + "=" + s.nameOf(page+1); {
	case !hasMore:
	case s.Style == "link header":
		header.Set("Link", "<"+link+`>; rel="next"`)
	case s.Style == "link":
		put(body, strings.Split(s.NextKey, "."), link)
	case s.Style == "cursor header":
		header.Set("X-Next-Cursor", s.nameOf(page+1))
	case s.Style == "cursor":
		put(body, strings.Split(s.NextKey, "."), s.nameOf(page+1))
	}
	if s.Total == "X-Total-Count" {
		header.Set(s.Total, strconv.Itoa(s.start(len(s.Sizes))))
	} else if s.Total != "" {
		put(body, beside(s.Total), s.start(len(s.Sizes)))
	}
	if s.HasFlag {
		put(body, beside("has_more"), hasMore)
	}
	if s.Style == "page" && s.FirstTold == "answer" {
		put(body, beside("page"), page+s.FirstPage)
	}
	if s.HasSideList {
		body["included"] = slices.Repeat([]any{map[string]int{"page": page}}, 5)
	}
	var whole any = list
	if s.Nesting != nil {
		if whole = body; len(list) > 0 || !s.LeavesOutEmptyList {
			put(body, s.Nesting, list)
		}
	}
	text, _ := json.Marshal(whole)
	return string(text)
}

func put(object map[string]any, path []string, value any) {
	for _, key := range path[:len(path)-1] {
		if object[key] == nil {
			object[key] = map[string]any{}
		}
		object = object[key].(map[string]any)
	}
	object[path[len(path)-1]] = value
}

func (s *pagedService) document() []byte {
	param, result := `{"type":"string"}`, `{}`
	switch {
	case s.Param == "page" && s.FirstTold == "schema":
		param = fmt.Sprintf(`{"type":"integer","minimum":%d}`, s.FirstPage)
	case s.Param == "page" || s.Param == "offset":
		param = `{"type":"integer"}`
	}
	if s.HasSchema {
		result = `{"type":"array","items":{"type":"object"}}`
		for _, key := range slices.Backward(s.Nesting) {
			result = fmt.Sprintf(`{"type":"object","properties":{%q:%s}}`, key, result)
		}
	}
	return operation("get", "/v", fmt.Sprintf(`"parameters":[{"name":%q,"in":"query","schema":%s}]`, s.Param, param),
		`"responses":{"200":{"content":{"application/json":{"schema":`+result+`}}}}`)
}

// numbersIn returns the numbers of the rows in a result.
func (s *pagedService) numbersIn(data json.RawMessage) (numbers []int) {
	for _, key := range s.Nesting {
		var object map[string]json.RawMessage
		_ = json.Unmarshal(data, &object) // What has no rows there gives none.
		data = object[key]
	}
	var list []struct{ N int }
	_ = json.Unmarshal(data, &list)
	for _, row := range list {
		numbers = append(numbers, row.N)
	}
	return numbers
}

func TestAllGivesTheServicesRowsOrSaysThatItHasNot(t *testing.T) {
	const services = 1500
	var whole, resumed int
	for seed := range uint64(services) {
		synctest.Test(t, func(inner *testing.T) { // Retries take no time in here.
			s := newPagedService(rand.New(rand.NewPCG(seed, 0)))
			sh := incurtest.New(inner, appOf(openapi.Options{Document: s.document(), BaseURL: "http://service.test", Client: &http.Client{Transport: s}}))
			var want []int
			for n := range s.start(len(s.Sizes)) {
				want = append(want, n+1)
			}
			r := call(sh, "op --all")
			e := envelopeOf(t, r)
			got := s.numbersIn(e.Data)
			fail := func(why string) { t.Errorf("seed %d: %s\n%+v\n%s", seed, why, *s, r.Stdout) }

			if s.Fault == "lost row" { // It may still come, with a later page.
				slices.Sort(got)
			}
			saysWhole := e.OK && !e.Meta.More
			switch {
			case saysWhole && slices.Equal(got, want):
				whole++
			case s.Fault == "" || strings.HasSuffix(s.Fault, "once") && s.FaultAt > 0:
				fail("a sound service did not give all its rows")
			case saysWhole && e.Meta.Notice == "":
				fail("rows are missing or repeated, and nothing says so")
			case !e.OK && len(e.Meta.CTA.Commands) > 0 && s.Fault != "lost row" && s.Fault != "first page":
				s.Fault = ""
				r = sh.Agent(strings.Fields(e.Meta.CTA.Commands[0].Command)[1:]...)
				rest := s.numbersIn(envelopeOf(t, r).Data)
				if resumed++; !slices.Equal(append(got, rest...), want) && !slices.Equal(rest, want) {
					fail(fmt.Sprint("the call that goes on does not complete ", got))
				}
			}
		})
	}
	if whole < services/2 || resumed < services/10 {
		t.Errorf("only %d lists were whole and %d resumed, which proves little", whole, resumed)
	}
}
