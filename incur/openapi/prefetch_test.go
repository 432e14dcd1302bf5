package openapi_test

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

// numberedPages serves six pages of one row each. say adds the headers of a page, and may answer in its place.
func numberedPages(param string, say func(w http.ResponseWriter, page int) (hasAnswered bool)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		page, _ := strconv.Atoi(r.URL.Query().Get(param))
		if param == "offset" || page == 0 {
			page++
		}
		w.Header().Set("Content-Type", "application/json")
		switch {
		case say(w, page):
		case page > 6:
			fmt.Fprint(w, "[]")
		default:
			fmt.Fprintf(w, `[{"id":%d}]`, page)
		}
	}
}

func pagedBy(param string) []byte {
	first := map[string]string{"page": "1", "offset": "0"}[param]
	return operation("get", "/things", `"parameters":[{"name":"`+param+`","in":"query","schema":{"type":"integer","default":`+first+`}}]`,
		`"responses":{"200":{"content":{"application/json":{"schema":{"type":"array"}}}}}`)
}

func sayTotal(w http.ResponseWriter, _ int) { w.Header().Set("X-Total-Count", "6") }

func sayLinks(w http.ResponseWriter, page int) {
	if page < 6 {
		w.Header().Set("Link", fmt.Sprintf(`</things?page=%d>; rel="next", </things?page=6>; rel="last"`, page+1))
	}
}

const sixRows = `[{"id":1},{"id":2},{"id":3},{"id":4},{"id":5},{"id":6}]`

func TestPagesAreFetchedTogetherWhereTheLastIsKnown(t *testing.T) {
	for name, c := range map[string]struct {
		param string
		say   func(http.ResponseWriter, int)
	}{"links": {"page", sayLinks}, "a total of pages": {"page", sayTotal}, "a total of offsets": {"offset", sayTotal}} {
		t.Run(name, func(t *testing.T) {
			var together sync.WaitGroup // Pages 2 to 4 are answered only once all three have been asked for.
			together.Add(3)
			sh, service := mounted(t, pagedBy(c.param), numberedPages(c.param, func(w http.ResponseWriter, page int) bool {
				if c.say(w, page); page >= 2 && page <= 4 {
					together.Done()
					together.Wait()
				}
				return false
			}))
			equal(t, call(sh, "things op --all --parallel 3").Stdout, `{"ok":true,"data":`+sixRows+map[bool]string{false: `,"meta":{"total":6}`}[name == "links"]+"}\n")
			equal(t, len(service.take()), 6)
		})
	}
}

func TestPagesInParallelGiveWhatPagesInTurnDo(t *testing.T) {
	for name, say := range map[string]func(w http.ResponseWriter, page int) bool{
		"no known end": func(http.ResponseWriter, int) bool { return false },
		"a total that is too large": func(w http.ResponseWriter, _ int) bool {
			w.Header().Set("X-Total-Count", "90")
			return false
		},
		"a link that skips a page": func(w http.ResponseWriter, page int) bool {
			sayLinks(w, page+map[int]int{2: 1}[page])
			return false
		},
		"a page that is no page": func(w http.ResponseWriter, page int) bool {
			if sayLinks(w, page); page == 4 {
				fmt.Fprint(w, `{"error":"busy"}`)
			}
			return page == 4
		},
		"a page that fails": func(w http.ResponseWriter, page int) bool {
			if sayLinks(w, page); page == 3 {
				w.WriteHeader(http.StatusForbidden)
			}
			return page == 3
		},
	} {
		t.Run(name, func(t *testing.T) {
			sh, _ := mounted(t, pagedBy("page"), numberedPages("page", say))
			together := call(sh, "things op --all --parallel 4").Stdout
			equal(t, strings.NewReplacer(" --parallel 4", "", `"--parallel","4",`, "").Replace(together), call(sh, "things op --all").Stdout)
		})
	}
}

func TestAPageThatFailsInParallelIsTriedAgain(t *testing.T) {
	var hasFailed atomic.Bool
	sh, _ := mounted(t, pagedBy("page"), numberedPages("page", func(w http.ResponseWriter, page int) bool {
		sayLinks(w, page)
		fails := page == 3 && !hasFailed.Swap(true)
		if fails {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
		return fails
	}))
	e2e.Contains(t, call(sh, "things op --all --parallel 4").Stdout, `{"ok":true,"data":`+sixRows)
}
