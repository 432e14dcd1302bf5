package middleware_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/middleware"
)

func codeOf(r incurtest.Result) string {
	if r.Err != nil {
		return r.Err.Code
	}
	return "OK"
}

func TestRateLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		byUser := func(c *incur.Call) string { return c.Header("X-User") }
		sh := incurtest.Middleware(t, middleware.RateLimit(2, 10*time.Second, byUser), func(*incur.Call) (bool, error) { return true, nil })
		var got []string
		for _, step := range strings.Fields("a a a b a wait a a wait wait wait a a a") {
			if step == "wait" {
				time.Sleep(5 * time.Second)
				continue
			}
			sh.Header["X-User"] = step
			if r := sh.HTTP("", ""); r.Err == nil {
				got = append(got, step)
			} else {
				got = append(got, fmt.Sprint(r.Err.HTTPStatus, "/", r.Err.RetryAfter))
			}
		}
		if want := "a a 429/5s b 429/5s a 429/5s a a 429/5s"; strings.Join(got, " ") != want {
			t.Errorf("got %v, want %s", got, want)
		}
	})
}

func TestMaxConcurrent(t *testing.T) {
	for patience, want := range map[time.Duration]string{0: "BUSY BUSY BUSY OK OK", 1500 * time.Millisecond: "BUSY OK OK OK OK"} {
		synctest.Test(t, func(t *testing.T) {
			sh := incurtest.Middleware(t, middleware.MaxConcurrent(2, patience), func(*incur.Call) (bool, error) {
				time.Sleep(time.Second)
				return true, nil
			})
			var calls sync.WaitGroup
			codes := make([]string, 5)
			for i := range codes {
				calls.Go(func() { codes[i] = codeOf(sh.MCP("", "")) })
			}
			calls.Wait()
			if slices.Sort(codes); strings.Join(codes, " ") != want {
				t.Errorf("with a patience of %s: got %v, want %s", patience, codes, want)
			}
		})
	}
}

func TestRolesWithoutAnApp(t *testing.T) {
	sh := incurtest.Middleware(t, checkRoles(nil), func(*incur.Call) (bool, error) { return true, nil }, needsRole.Annotate("admin"))
	if r := sh.HTTP("", ""); codeOf(r) != incur.CodeForbidden || r.Err.HTTPStatus != 403 {
		t.Errorf("got %s", r.Stdout)
	}
}

// BenchmarkChain alternates calls with no middleware and with ten that pass through.
func BenchmarkChain(b *testing.B) {
	apps, spent := make([]*incur.App, 2), make([]time.Duration, 2)
	for i, length := range []int{0, 10} {
		apps[i] = incur.New("tool", incur.Options{})
		apps[i].Add(incur.Command[incur.None, string]{Run: pong})
		for range length {
			apps[i].Use(func(c *incur.Call, next incur.Next) (any, error) { return next(c) })
		}
	}
	for b.Loop() {
		for i, app := range apps {
			start := time.Now()
			if _, err := app.Invoke(b.Context(), incur.Request{}); err != nil {
				b.Fatal(err)
			}
			spent[i] += time.Since(start)
		}
	}
	b.ReportMetric(float64(spent[1]-spent[0])/float64(b.N)/1000, "added-µs")
	b.ReportMetric(float64(spent[1])/float64(spent[0]), "ratio")
}
