package incur_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
	"github.com/incurgo/incur-go/output"
)

type closeArgs struct {
	ID      int               `json:"id" arg:""`
	Comment string            `json:"comment,omitempty" xor:"why"`
	Silent  bool              `json:"silent,omitzero" xor:"why"`
	Labels  map[string]string `json:"labels,omitempty"`
	Server  string            `json:"server,omitempty" local:""`
	Attach  incur.File        `json:"attach,omitempty"`
}

// tracker has a command that records the ids which it has run for. It fails for 13.
type tracker struct {
	mu  sync.Mutex
	ran []int
}

func (tr *tracker) command(effect incur.Effect) incur.Command[closeArgs, closeArgs] {
	return incur.Command[closeArgs, closeArgs]{Name: "close", Effect: effect, DryRun: true, Run: func(c *incur.Context[closeArgs]) (closeArgs, error) {
		tr.mu.Lock()
		defer tr.mu.Unlock()
		if !c.DryRun {
			tr.ran = append(tr.ran, c.Args.ID)
		}
		if c.Args.ID == 13 {
			return closeArgs{}, &incur.Error{Code: incur.CodeUnauthorized, Message: "not yours", Retryable: true}
		}
		return c.Args, nil
	}}
}

// codes returns the outcome of each row in an envelope's data.
func codes(t *testing.T, stdout string) string {
	t.Helper()
	var whole struct{ Data []output.Envelope }
	if err := json.Unmarshal([]byte(stdout), &whole); err != nil {
		t.Fatal(err, stdout)
	}
	var all []string
	for _, row := range whole.Data {
		if row.OK {
			all = append(all, "ok")
		} else {
			all = append(all, row.Error.Code)
		}
	}
	return strings.Join(all, " ")
}

func TestARowsKeysLieOverTheFlags(t *testing.T) {
	sh := shellOf(t, new(tracker).command(incur.Writes))
	for name, content := range map[string]string{
		"lines": "{\"id\":1}\r\n\r\n{\n  \"id\": 2\n}\n", "list": `[{"id":1},{"id":"2"},]`, "rows.yaml": "- id: 1\n- {id: 2}\n",
		"piped": `{"ok":true,"data":[{"id":1},{"id":2}]}`, "blank": "\n",
	} {
		sh.WriteFile(name, content)
	}
	sh.Stdin = `{"id":1} {"id":2}`
	const both = `[{"ok":true,"data":{"id":1}},{"ok":true,"data":{"id":2}}]`
	expect(t, sh, map[string]string{
		"close --each lines": both, "close --each @list": both, "close --each rows.yaml": both, "close --each piped": both, "close --each -": both,
		`close --input-json {"_each":[{"id":1},{"id":2}]}`: both,
		"close --each blank": "[]",
		"close --each []":    "[]",
		`close 9 --comment a --each [{},{"id":2,"comment":"b"},{"silent":true}]`: `[{"ok":true,"data":{"id":9,"comment":"a"}},` +
			`{"ok":true,"data":{"id":2,"comment":"b"}},{"ok":true,"data":{"id":9,"silent":true}}]`,
		`close 1 --labels c=0 --labels.a=1 --labels.b=1 --each [{"labels":{"b":"2"}}]`: `[{"ok":true,"data":{"id":1,"labels":{"a":"1","b":"2"}}}]`,
		"close --comment a --fields id --each lines":                                   both,
	})
	e2e.Contains(t, sh.Agent("close", "1", "--each", "blank").Stdout, "nothing was run")
	sh.Stdin = `{"ok":true,"data":[{"id":1}],"meta":{"more":true}}`
	e2e.Contains(t, sh.Agent("close", "--each", "-").Stdout, "only one page")

	open := shellOf(t, dynamicEcho("", `{"additionalProperties":{"type":"integer"}}`))
	expect(t, open, map[string]string{`--input-json {"a":1,"b":1} --each [{"b":2}]`: `[{"ok":true,"data":{"b":2,"a":1}}]`})
}

func TestAllRowsAreCheckedBeforeAnyRuns(t *testing.T) {
	var tr tracker
	sh := shellOf(t, tr.command(incur.Writes), incur.Command[closeArgs, int]{Name: "tail", Stream: func(*incur.Context[closeArgs], func(int) error) error { return nil }})
	sh.WriteFile("cut", "{\"id\":1}\n{\"id\":\n")
	sh.WriteFile("failed", `{"ok":false,"error":{"message":"no login"},"data":[{"id":1}]}`)
	expect(t, sh, map[string]string{
		`close --each [{"id":1},{"id":"x"},{},{"id":1,"nope":1},3]`:          "VALIDATION_ERROR _each[1].id _each[2].id _each[3].nope _each[4]",
		`close --each [{"id":1,"yes":true}]`:                                 "VALIDATION_ERROR _each[0].yes",
		`close --dry-run --each [{"id":1,"dry_run":false}]`:                  "VALIDATION_ERROR _each[0].dryRun",
		`close --each [{"id":1,"attach":"-"}]`:                               "VALIDATION_ERROR _each[0].attach",
		`close --labels x --each [{"id":1},{"id":2}]`:                        "VALIDATION_ERROR labels",
		`close --fields nope --each [{"id":1},{"id":2}]`:                     "VALIDATION_ERROR fields",
		`close --each [{"id":1}] --parallel 0`:                               "VALIDATION_ERROR parallel",
		`close 1 --input-json {"_each":{"id":1}}`:                            "VALIDATION_ERROR _each",
		"close 1 --keep-going":                                               "VALIDATION_ERROR keepGoing",
		`tail --each [{"id":1}]`:                                             "VALIDATION_ERROR _each",
		"close 1 --each absent":                                              "VALIDATION_ERROR _each",
		"close 1 --each=":                                                    "VALIDATION_ERROR _each",
		"close 1 --each":                                                     "VALIDATION_ERROR each",
		`close --each [{"id":1},{"id":2,"comment":"a","silent":true}] --yes`: "VALIDATION_ERROR _each[1].silent",
	})
	equal(t, sh.Agent("close", "--each", `[{"id":1},{"id":"x"}]`).Err.Message, `row 2: id must be an integer, not "x"`)
	e2e.Contains(t, sh.Agent("close", "--each", "cut").Err.Message, "row 2, which begins on line 2")
	e2e.Contains(t, sh.Agent("close", "--each", "failed").Err.Message, "the failure of another call: no login")
	alike(t, tr.ran, nil)
}

func TestARowIsNotOfferedTheKeysOfTheWholeCall(t *testing.T) {
	r := shellOf(t, new(tracker).command(incur.Destructive)).Agent("close", "--each", `[{"id":1,"yess":true}]`)
	e2e.Contains(t, r.Stdout, `unknown key \"yess\"`)
	e2e.Lacks(t, r.Stdout, "dryRun", "Did you mean")
}

func TestAServersCallerGetsNoMoreThroughRows(t *testing.T) {
	type region struct{ Region string }
	var tr tracker
	app := appOf(incur.Globals[region]{}, tr.command(incur.Destructive))
	sh := incurtest.New(t, app)
	sh.WriteFile("rows", `{"id":1}`)
	each(t, map[string]string{
		`{"yes":true,"_each":[{"id":1,"server":"x"}]}`:                        "VALIDATION_ERROR _each[0].server",
		`{"yes":true,"_each":[{"id":1,"attach":"rows"}]}`:                     "VALIDATION_ERROR _each[0].attach",
		`{"_each":[{"id":1,"yes":true}]}`:                                     "VALIDATION_ERROR _each[0].yes",
		`{"yes":true,"id":1,"_each":"rows"}`:                                  "VALIDATION_ERROR _each",
		`{"yes":true,"id":1,"_view":{"each":"rows"}}`:                         "VALIDATION_ERROR _view.each",
		`{"yes":true,"_each":[{"id":1}],"_view":{"parallel":17}}`:             "VALIDATION_ERROR parallel",
		`{"yes":true,"id":1,"_each":[` + strings.Repeat("{},", 1000) + `{}]}`: "VALIDATION_ERROR _each",
		`{"_each":[{"id":1}]}`:                                                "CONFIRMATION_REQUIRED",
	}, func(t *testing.T, input, want string) { equal(t, outcome(sh.HTTP("close", input)), want) })
	locked := incur.Request{Path: []string{"close"}, Input: []byte(`{"yes":true,"_each":[{"id":1,"region":"us"}]}`), Process: incur.Process{LockGlobals: true}}
	e2e.Contains(t, invoke(t, app, locked), "only by whoever runs the server")
	e2e.Contains(t, invoke(t, app, incur.Request{Path: []string{"close"}, Input: []byte(`{"yes":true,"_each":[{"id":1}]}`), MustAsk: true}), "CONFIRMATION_REQUIRED")
	alike(t, tr.ran, nil)

	equal(t, codes(t, sh.MCP("close", `{"yes":true,"_each":"[{\"id\":13},{\"id\":2}]","_view":{"keepGoing":true}}`).Stdout), "UNAUTHORIZED ok")
	equal(t, outcome(sh.MCP("close", `{"yes":true,"id":3,"_each":null}`)), `{"id":3}`)
	equal(t, codes(t, invoke(t, app, incur.Request{Path: []string{"close"}, Query: map[string][]string{"yes": {"true"}, "_each": {`[{"id":4}]`}}})), "ok")
}

func TestADestructiveBatchIsConfirmedOnce(t *testing.T) {
	var tr tracker
	sh := shellOf(t, tr.command(incur.Destructive))
	sh.Stdin = "{\"id\":1}\n{\"id\":2}\n"
	refused := sh.Agent("close", "--each", "-")
	e2e.Contains(t, refused.Err.Message, "close for 2 rows is destructive")
	equal(t, codes(t, sh.Agent("close", "--each", "-", "--dry-run").Stdout), "ok ok")
	sh.Stdin = ""
	equal(t, outcome(sh.Agent("close", "--each", "-")), "[]")
	sh.Answers = []string{"n"}
	equal(t, outcome(sh.Person("close", "--each", `[{"id":1}]`)), "CANCELLED")
	alike(t, tr.ran, nil)

	equal(t, codes(t, sh.Agent(refused.Suggestions[0].Argv[1:]...).Stdout), "ok ok")
	sh.Answers = []string{"y"}
	asked := sh.Person("close", "--each", `[{"id":3},{"id":4}]`)
	e2e.Contains(t, asked.Stderr, "close for 2 rows is destructive")
	alike(t, tr.ran, []int{1, 2, 3, 4})
}

func TestAnAnswerForOneRowIsNoneForTheNext(t *testing.T) {
	sh := shellOf(t, incur.Command[closeArgs, int]{Name: "close", Run: func(c *incur.Context[closeArgs]) (int, error) {
		return c.Args.ID, incur.RequireConfirmation(c.Call, "Really?")
	}})
	sh.Answers = []string{"y", "n"}
	e2e.Contains(t, sh.Person("close", "--each", `[{"id":1},{"id":2}]`).Err.Message, "row 2 failed: not confirmed")
	sh.Env["TOOL_ALLOW"] = "read-only"
	equal(t, outcome(sh.Agent("close", "--yes", "--each", `[{"id":1}]`)), "FORBIDDEN")
}

func TestABatchStopsAtTheFirstFailure(t *testing.T) {
	var tr tracker
	sh, rows := shellOf(t, tr.command(incur.Writes)), `[{"id":1},{"id":13},{"id":3}]`
	r := sh.Agent("close", "--each", rows)
	equal(t, codes(t, r.Stdout), "ok UNAUTHORIZED NOT_RUN")
	equal(t, r.Err.Code+" "+r.Err.Message, "ROWS_FAILED row 2 failed: not yours (1 succeeded, 1 failed, 1 not run)")
	equal(t, r.Err.Retryable, false)
	equal(t, r.Suggestions[0].Command, `tool close --each '[{"id":3}]'`)
	equal(t, codes(t, sh.Agent("close", "--each", rows, "--keep-going").Stdout), "ok UNAUTHORIZED ok")
	alike(t, tr.ran, []int{1, 13, 1, 13, 3})
	e2e.Contains(t, unaligned(sh.Person("close", "--each", rows).Stdout), "1 ok 1\n2 UNAUTHORIZED: not yours -\n3 NOT_RUN -\n")
	equal(t, sh.Agent("close", "--each", rows, "--format", "csv").Stdout, "#,outcome,id,note\n1,ok,1,\n2,UNAUTHORIZED,,not yours\n3,NOT_RUN,,\n")
}

func TestEachRowIsACallOfItsOwn(t *testing.T) {
	var seen []string
	app := appOf(incur.Command[closeArgs, string]{Name: "get", Effect: incur.ReadOnly, Run: func(c *incur.Context[closeArgs]) (string, error) {
		switch c.Args.ID {
		case 2:
			panic("boom")
		case 3:
			runtime.Goexit()
		}
		incur.Warn(c.Call, "slow")
		incur.HasMore(c.Call, map[string]string{"comment": "next"})
		stdin, err := io.ReadAll(c.Stdin())
		return fmt.Sprint(string(stdin), incur.Parallel(c.Call), incur.SourceOf(c.Call, "id")), err
	}})
	app.Use(func(c *incur.Call, next incur.Next) (any, error) {
		seen = append(seen, fmt.Sprint("middleware ", c.Args.(closeArgs).ID, c.Outer != nil))
		return next(c)
	})
	app.Observe(func(o incur.Outcome) { seen = append(seen, fmt.Sprint("observer ", o.Err == nil)) })
	sh := incurtest.New(t, app)
	sh.Stdin = "for nobody"
	equal(t, codes(t, sh.Agent("get", "--keep-going", "--each", `[{"id":1},{"id":2},{"id":3}]`).Stdout), "ok INTERNAL INTERNAL")
	equal(t, strings.Join(seen, ", "), "middleware 1 false, observer true, middleware 2 false, observer false, middleware 3 false, observer false")

	r := sh.Agent("get", "--labels.a=1", "--parallel=4", "--each", `[{"id":1}]`)
	e2e.Contains(t, r.Data, `"data":"1json"`)
	e2e.Contains(t, r.Data, `"argv":["tool","get","--labels.a=1","--input-json","{\"id\":1}","--comment=next"]`)
	equal(t, strings.Count(sh.Agent("get", "--format=yaml", "--each", `[{"id":1},{"id":1}]`).Stderr, "slow"), 1)
}

func TestARowsQuestionNeverHasTheCallMadeAgain(t *testing.T) {
	app := appOf(incur.Command[closeArgs, string]{Name: "ask", Effect: incur.ReadOnly, Run: func(c *incur.Context[closeArgs]) (string, error) {
		return c.Input("Why?")
	}})
	ask := func(q incur.Question) (string, bool) { return fmt.Sprint(q.Repeatable), true }
	e2e.Contains(t, invoke(t, app, incur.Request{Path: []string{"ask"}, Input: []byte(`{"_each":[{"id":1}]}`), Ask: ask}), `"data":"false"`)
}

// sleeper takes as many seconds as its id says, and records how many of its calls have overlapped.
func sleeper(most *atomic.Int64) incur.Command[closeArgs, int] {
	var running atomic.Int64
	return incur.Command[closeArgs, int]{Name: "sleep", Run: func(c *incur.Context[closeArgs]) (int, error) {
		for now, held := running.Add(1), most.Load(); now > held && !most.CompareAndSwap(held, now); {
			held = most.Load()
		}
		defer running.Add(-1)
		select {
		case <-time.After(time.Duration(c.Args.ID) * time.Second):
		case <-c.Context().Done():
			return 0, c.Context().Err()
		}
		if c.Args.Silent {
			return 0, io.EOF
		}
		return c.Args.ID, nil
	}}
}

func runIn(ctx context.Context, app *incur.App, args ...string) (stdout string, exitCode int) {
	var out strings.Builder
	exitCode = app.Run(ctx, incur.Process{Args: args, Stdout: &out})
	return out.String(), exitCode
}

func TestParallelRowsKeepTheirOrder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var most atomic.Int64
		app := appOf(sleeper(&most))
		out, _ := runIn(t.Context(), app, "sleep", "--parallel=2", "--each", `[{"id":5},{"id":1},{"id":2}]`)
		equal(t, out, `{"ok":true,"data":[{"ok":true,"data":5},{"ok":true,"data":1},{"ok":true,"data":2}]}`+"\n")
		equal(t, most.Load(), 2)

		out, _ = runIn(t.Context(), app, "sleep", "--parallel=2", "--each", `[{"id":5},{"id":1,"silent":true},{"id":2}]`)
		equal(t, codes(t, out), "ok UNKNOWN NOT_RUN")
	})
}

func TestAnInterruptedBatchReportsWhatWasDone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(3*time.Second, cancel)
		out, exitCode := runIn(ctx, appOf(sleeper(new(atomic.Int64))), "sleep", "--keep-going", "--each", `[{"id":1},{"id":5},{"id":1}]`)
		equal(t, codes(t, out), "ok CANCELLED NOT_RUN")
		e2e.Contains(t, out, "may have taken effect")
		equal(t, exitCode, 130)
	})
}

func TestTheFlagsOfBatchesYield(t *testing.T) {
	type own struct {
		Each  string `json:"_each,omitempty"`
		Until string `json:"until,omitempty"`
	}
	expect(t, shellOf(t, echo[own]("")), map[string]string{
		"--each a --until b":               `{"_each":"a","until":"b"}`,
		`--input-json {"_each":"a"}`:       `{"_each":"a"}`,
		`--batch-each [{"until":"b"}]`:     `[{"ok":true,"data":{"until":"b"}}]`,
		"--until b --view-until until=b":   `{"until":"b"}`,
		"--until b --view-until nothing=b": "VALIDATION_ERROR until",
	})
}

func TestRowsFromAnotherCallKeepItsDoubts(t *testing.T) {
	const onePage = "The rows are only one page of a longer list."
	for meta, want := range map[string]string{
		`{"total":1}`:                     "",
		`{"more":true,"notice":"Short."}`: onePage,
		`{"nextOffset":1}`:                onePage,
		`{"notice":"A guess."}`:           "The call that gave the rows said: A guess.",
		`{"warnings":["Stale."]}`:         "The call that gave the rows said: Stale.",
	} {
		out, _ := runIn(t.Context(), appOf(new(tracker).command(incur.Writes)), "close", "--each", `{"ok":true,"data":[{"id":1}],"meta":`+meta+`}`)
		var whole output.Envelope
		equal(t, json.Unmarshal([]byte(out), &whole), nil)
		equal(t, strings.Join(whole.Meta.Warnings, "|"), want)
	}
}

func TestNoSuggestionHoldsAPasswordOfARow(t *testing.T) {
	create := incur.Dynamic{
		Name: "create", Input: json.RawMessage(`{"properties":{"name":{"type":"string"},"pass":{"type":"string","format":"password"}}}`),
		Run: func(*incur.Context[json.RawMessage]) (json.RawMessage, error) { return nil, &incur.Error{Code: "DOWN"} },
	}
	out, _ := runIn(t.Context(), appOf(create), "create", "--each", `[{},{"name":"hunter2hunter2"}]`)
	e2e.Contains(t, out, "hunter2")
	out, _ = runIn(t.Context(), appOf(create), "create", "--each", `[{},{"pass":"hunter2hunter2"}]`)
	e2e.Lacks(t, out, "hunter2")

	create.Effect = incur.Destructive
	out, _ = runIn(t.Context(), appOf(create), "create", "--pass", "hunter2hunter2")
	e2e.Contains(t, out, incur.CodeConfirmationRequired)
	e2e.Lacks(t, out, "hunter2")
}
