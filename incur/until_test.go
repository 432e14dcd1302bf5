package incur_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
	"github.com/incurgo/incur-go/output"
)

type buildState struct {
	Name  string `json:"name"`
	State string `json:"state"`
	Try   int    `json:"try"`
}

// polled returns an app whose command "get" answers with what answer makes of the attempt's number, and the times of its attempts.
func polled[O any](answer func(c *incur.Call, try int) (O, error)) (*incur.App, *[]time.Duration) {
	times, start := new([]time.Duration), time.Now()
	return appOf(incur.Command[incur.None, O]{Name: "get", Effect: incur.ReadOnly, Run: func(c *bare) (O, error) {
		*times = append(*times, time.Since(start))
		return answer(c.Call, len(*times))
	}}), times
}

func doneAt(last int) func(*incur.Call, int) (buildState, error) {
	return func(_ *incur.Call, try int) (buildState, error) {
		if try >= last {
			return buildState{"web", "done", try}, nil
		}
		return buildState{"web", "running", try}, nil
	}
}

func TestUntilRepeatsAReadAndBacksOff(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		app, times := polled(doneAt(20))
		passes := 0
		app.Use(func(c *incur.Call, next incur.Next) (any, error) { passes++; return next(c) })
		out, _ := runIn(t.Context(), app, words("get --until state=done --until try>1 --fields try")...)
		equal(t, out, `{"ok":true,"data":{"try":20}}`+"\n")
		equal(t, passes, 20)
		equal(t, (*times)[1].Round(250*time.Millisecond), 500*time.Millisecond)
		equal(t, ((*times)[19] - (*times)[18]).Round(5*time.Second), 10*time.Second)
	})
}

func TestUntilWaitsForAMatchingRow(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		app, _ := polled(func(c *incur.Call, try int) ([]buildState, error) {
			web, _ := doneAt(3)(c, try)
			return []buildState{{"db", "done", try}, web}[:min(try-1, 2)], nil
		})
		out, _ := runIn(t.Context(), app, words("get --where name=web --until state=done")...)
		e2e.Contains(t, out, `{"ok":true,"data":[{"name":"web","state":"done","try":3}]`)
	})
}

func TestUntilEndsInATimeoutWithTheLastResult(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		app, times := polled(doneAt(1000))
		start := time.Now()
		out, exitCode := runIn(t.Context(), app, words("get --until state=done --within 1m --fields state")...)
		e2e.Contains(t, out, `{"ok":false,"data":{"state":"running"},"error":{"code":"TIMEOUT","message":"state=done was not met within 1m0s"`)
		equal(t, exitCode, 1)
		equal(t, time.Since(start), time.Minute)
		equal(t, (*times)[len(*times)-1], 58*time.Second)

		start = time.Now()
		e2e.Contains(t, invoke(t, app, incur.Request{Path: []string{"get"}, Input: []byte(`{"_view":{"until":"state=done"}}`)}), "TIMEOUT")
		equal(t, time.Since(start), 45*time.Second)

		start = time.Now()
		rows := `{"_each":[{},{},{}],"_view":{"until":"state=done","keepGoing":true}}`
		out = invoke(t, app, incur.Request{Path: []string{"get"}, Input: []byte(rows)})
		equal(t, codes(t, out), "TIMEOUT TIMEOUT TIMEOUT")
		equal(t, strings.Count(out, "no read had ended within 45s, so state=done was not tested"), 2)
		equal(t, time.Since(start), 45*time.Second)
	})
}

func TestUntilCutsAReadThatHangs(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		app, _ := polled(func(c *incur.Call, try int) (map[string]any, error) {
			if try > 1 {
				<-c.Context().Done()
				return nil, c.Context().Err()
			}
			return map[string]any{"state": "running"}, nil
		})
		out, _ := runIn(t.Context(), app, words("get --until stat=done --within 5s")...)
		e2e.Contains(t, out, `"data":{"state":"running"},"error":{"code":"TIMEOUT"`)
		e2e.Contains(t, out, "no such field")

		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(time.Second, cancel)
		_, exitCode := runIn(ctx, app, words("get --until state=done")...)
		equal(t, exitCode, 130)
	})
}

func TestUntilHeedsRetryAfter(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		app, times := polled(func(c *incur.Call, try int) (buildState, error) {
			switch try {
			case 1, 4:
				return buildState{}, &incur.Error{Code: "RATE_LIMITED", Message: "slow down", RetryAfter: 30 * time.Second}
			case 2:
				asked := output.Upstream{Headers: map[string]string{"retry-after": "20"}}
				incur.SetUpstream(c, asked, asked)
			case 5:
				return buildState{}, &incur.Error{Code: "NOT_FOUND"}
			}
			return doneAt(3)(c, try)
		})
		out, _ := runIn(t.Context(), app, words("get --until state=done")...)
		equal(t, out, `{"ok":true,"data":{"name":"web","state":"done","try":3}}`+"\n")
		out, _ = runIn(t.Context(), app, words("get --until state=done --within 10s")...)
		e2e.Contains(t, out, `the last read failed: slow down`)
		e2e.Contains(t, out, `"retryAfter":30`)
		out, _ = runIn(t.Context(), app, words("get --until state=done")...)
		e2e.Contains(t, out, "NOT_FOUND")
		equal(t, fmt.Sprint(*times), "[0s 30s 50s 50s 50s]")
	})
}

func TestUntilEndsAStreamAtItsFirstMatch(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		runs := 0
		app := appOf(incur.Command[incur.None, buildState]{Name: "tail", Effect: incur.ReadOnly, Stream: func(_ *bare, send func(buildState) error) error {
			runs++
			for try := 1; try < 3 || runs > 1; try++ {
				if err := send(buildState{Try: try}); err != nil {
					return err
				}
			}
			return nil
		}})
		out, _ := runIn(t.Context(), app, words("tail --until try>3 --fields try")...)
		equal(t, out, `{"type":"chunk","data":{"try":4}}`+"\n"+`{"type":"done","ok":true}`+"\n")
		out, _ = runIn(t.Context(), app, words("tail --until try>3 --limit 0")...)
		equal(t, out, `{"type":"done","ok":true,"meta":{"total":1}}`+"\n")
	})
}

func TestUntilIsRefusedWhereItCannotHold(t *testing.T) {
	write := returning("write", buildState{})
	write.Effect = incur.Writes
	reads := incur.Command[incur.None, buildState]{Name: "read", Effect: incur.ReadOnly, Run: func(c *bare) (buildState, error) {
		text, err := io.ReadAll(c.Stdin())
		return buildState{State: string(text)}, err
	}}
	sh := shellOf(t, write, reads, returning("get", buildState{}))
	sh.Stdin = "running"
	expect(t, sh, map[string]string{
		"write --until state=done":         "VALIDATION_ERROR until",
		"get --until staet=done":           "VALIDATION_ERROR until",
		"get --until try=many":             "VALIDATION_ERROR until",
		"get --until done":                 "VALIDATION_ERROR until",
		"get --within 1m":                  "VALIDATION_ERROR within",
		"get --until try=0 --within 0s":    "VALIDATION_ERROR within",
		"get --until try=0 --within later": "VALIDATION_ERROR within",
		"read --until state=":              "VALIDATION_ERROR",
	})
	equal(t, sh.MCP("get", `{"_view":{"until":"try=0","within":"2h"}}`).Err.Message, "_view.within must be at most 1h")
	e2e.Contains(t, sh.Person(words("get --until try=1 --within 1ms")...).Stderr, "TIMEOUT")
}

func ExampleParallel() {
	app := incur.New("tool", incur.Options{})
	app.Add(incur.Command[incur.None, int]{Name: "sync", Run: func(c *incur.Context[incur.None]) (int, error) {
		return incur.Parallel(c.Call), nil // This is the limit for a pool of workers.
	}})
	out, _ := runIn(context.Background(), app, "sync", "--parallel", "4")
	fmt.Print(out)
	// Output: {"ok":true,"data":4}
}

func TestUntilIsNotMetByAPartOrByAnAbsentField(t *testing.T) {
	for _, tc := range []struct{ result, condition, want string }{
		{`{"run_id":"a","state":"running","steps":[{"state":"done"}]}`, "state=done", "TIMEOUT"},
		{`{"run_id":"a","state":"done","steps":[{"state":"passed"}]}`, "state=done", `"ok":true`},
		{`{"state":"running","steps":[{"state":"done"}]}`, "state!=running", "the object around it must match"},
		{`{"state":"running","steps":[{"state":"done"}]}`, "steps.state=done", `"ok":true`},
		{`{"state":"done","steps":[{"state":"done"}]}`, "state=done", `"ok":true`},
		{`{"state":"success","data":[{"state":"done"}]}`, "state=done", `"ok":true`},
		{`{"data":{"id":1,"state":"running","steps":[{"state":"done"}]}}`, "state=done", "TIMEOUT"},
		{`{"data":{"id":1,"state":"done","steps":[{"state":"passed"}]}}`, "data.state=done", `"ok":true`},
		{`{"state":"done","errors":[]}`, "state=done", `"ok":true`},
		{`{"state":"running","errors":[]}`, "state=done", "TIMEOUT"},
		{`{"id":1}`, "error=null", `"ok":true`},
		{`{"id":1,"a":{"b":[{"type":"Ready","on":false},{"type":"Set","on":true}]}}`, "a.b.type=Ready --until a.b.on=true", "TIMEOUT"},
		{`{"id":1,"a":{"b":[{"type":"Set","on":false},{"type":"Ready","on":true}]}}`, "a.b.type=Ready --until a.b.on=true", `"ok":true`},
		{`{"id":1,"labels":[{"name":"a"},{"name":"b"}]}`, "labels.name=a --until labels.name=b", `"ok":true`},
		{`{"name":"a","status":{}}`, "status.phase!=Pending", "use status.phase=null"},
		{`[{"name":"a"}]`, "state!=running", "use state=null"},
		{`{"name":"a","lock":null}`, "lock!=held", `"ok":true`},
		{`{"name":"a","labels":[]}`, "labels.name!=draft", `"ok":true`},
	} {
		synctest.Test(t, func(t *testing.T) {
			app, _ := polled(func(*incur.Call, int) (json.RawMessage, error) { return json.RawMessage(tc.result), nil })
			out, _ := runIn(t.Context(), app, words("get --until "+tc.condition)...)
			e2e.Contains(t, out, tc.want)
			equal(t, strings.Contains(out, "TIMEOUT"), tc.want != `"ok":true`)
		})
	}
}
