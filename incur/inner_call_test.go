package incur_test

import (
	"context"
	"encoding/json"
	"errors"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/middleware"
	"github.com/incurgo/incur-go/output"
)

// flow returns the command "flow", which runs steps.
func flow[O any](effect incur.Effect, steps func(c *incur.Call) (O, error)) incur.Definition {
	return incur.Command[incur.None, O]{Name: "flow", Effect: effect, DryRun: true, Run: func(c *incur.Context[incur.None]) (O, error) { return steps(c.Call) }}
}

// calling returns a flow that makes one inner call.
func calling[O any](command string, args any) incur.Definition {
	return flow(incur.Writes, func(c *incur.Call) (O, error) { return incur.CallCommand[O](c, command, args) })
}

// stepLog holds the steps that have run, each with "?" after it if it was dry.
type stepLog struct{ ran []string }

func (l *stepLog) step(name string, effect incur.Effect, supportsDryRun bool) incur.Command[incur.None, string] {
	return incur.Command[incur.None, string]{Name: name, Effect: effect, DryRun: supportsDryRun, Run: func(c *incur.Context[incur.None]) (string, error) {
		l.ran = append(l.ran, name+map[bool]string{true: "?"}[c.DryRun])
		return name, nil
	}}
}

func (l *stepLog) take() string {
	ran := strings.Join(l.ran, " ")
	l.ran = nil
	return ran
}

func inTurn(commands ...string) func(c *incur.Call) (incur.None, error) {
	return func(c *incur.Call) (incur.None, error) {
		for _, command := range commands {
			if _, err := incur.CallCommand[incur.None](c, command, map[string]bool{"dryRun": false}); err != nil {
				return incur.None{}, err
			}
		}
		return incur.None{}, nil
	}
}

func TestInnerCallGetsItsOwnStructExactly(t *testing.T) {
	type port struct {
		Number int
		Open   bool `default:"true"`
	}
	type args struct {
		Name    string `arg:""`
		Wait    bool   `default:"true"`
		Retries int    `default:"3"`
		State   string `enum:"open,closed" default:"open"`
		Limit   int    `jsonschema:"minimum=1" default:"20"`
		Size    *int
		Every   time.Duration
		Day     time.Time `format:"2006-01-02"`
		Hook    *url.URL
		Key     []byte
		Ports   []port
		Labels  map[string]string
	}
	hook, _ := url.Parse("https://example.test/a?b=c")
	given := args{
		Name: "web", Size: new(0), Every: 90 * time.Second, Day: time.Date(2020, 2, 3, 0, 0, 0, 0, time.UTC), Hook: hook,
		Key: []byte{0, 255}, Ports: []port{{Number: 80}}, Labels: map[string]string{"a.b": "1"},
	}
	var got args
	inner := incur.Command[args, int]{Name: "inner", Run: func(c *incur.Context[args]) (int, error) { got = c.Args; return 7, nil }}
	equal(t, outcome(shellOf(t, inner, calling[int]("inner", given)).Agent("flow")), "7")

	want := given
	want.State, want.Limit = "open", 20 // Zero is no valid value for these.
	equal(t, got.Day.Format(time.DateOnly), "2020-02-03")
	got.Day = want.Day
	alike(t, got, want)

	r := shellOf(t, inner, calling[int]("inner", args{State: "opne"})).Agent("flow")
	equal(t, r.Err.Message, `inner: name is required; state must be one of open, closed, not "opne"`)
}

func TestInnerResultIsDecoded(t *testing.T) {
	type pet struct {
		Name string `json:"name"`
	}
	list := returning("list", json.RawMessage(`[{"name":"a","age":2},{"name":"b","age":1}]`))
	list.Effect = incur.ReadOnly
	stream := incur.Command[incur.None, pet]{Name: "watch", Stream: func(_ *incur.Context[incur.None], send func(pet) error) error {
		return errors.Join(send(pet{"a"}), send(pet{"b"}))
	}}
	raw := returning("raw", output.Raw("bytes"))
	for _, c := range []struct {
		flow incur.Definition
		want string
	}{
		{calling[[]pet]("list", nil), `[{"name":"a"},{"name":"b"}]`},
		{calling[json.RawMessage]("list", json.RawMessage(`{"_view":{"where":["age=1"]}}`)), `[{"name":"b","age":1}]`},
		{calling[[]pet]("watch", nil), `[{"name":"a"},{"name":"b"}]`},
		{calling[incur.None]("raw", nil), `{}`},
		{calling[int]("list", nil), incur.CodeInternal},
		{calling[int]("raw", nil), incur.CodeInternal},
		{calling[int]("lsit", nil), incur.CodeCommandNotFound},
		{calling[int]("flow", nil), incur.CodeInternal},
	} {
		r := shellOf(t, list, stream, raw, c.flow).Agent("flow")
		if r.Err != nil {
			r.Data = r.Err.Code
		}
		equal(t, r.Data, c.want)
	}
}

func TestDryRunReachesInnerWrites(t *testing.T) {
	var log stepLog
	steps := []incur.Definition{log.step("read", incur.ReadOnly, true), log.step("write", incur.Writes, true), log.step("drop", incur.Destructive, true), log.step("blunt", incur.Writes, false)}
	r := shellOf(t, append(steps, flow(incur.Writes, inTurn("read", "write", "drop", "blunt")))...).Agent("flow", "--dry-run")
	equal(t, log.take(), "read write? drop?")
	equal(t, r.Err.Message, "blunt: dryRun is not supported by this command, so nothing was run")

	app := appOf(steps...)
	app.Add(flow(incur.Writes, func(c *incur.Call) (output.Envelope, error) {
		return app.Invoke(c.Context(), incur.Request{Path: []string{"write"}, Process: c.Process()})
	}))
	incurtest.New(t, app).Agent("flow", "--dry-run")
	equal(t, log.take(), "write?")
}

func TestReadOnlyCommandCannotWrite(t *testing.T) {
	var log stepLog
	r := shellOf(t, log.step("read", incur.ReadOnly, false), log.step("write", incur.Writes, false), flow(incur.ReadOnly, inTurn("read", "write"))).Agent("flow")
	equal(t, r.Err.Code, incur.CodeInternal)
	equal(t, log.take(), "read")
}

func TestInnerDeletionNeedsConfirmation(t *testing.T) {
	var log stepLog
	drop, purge := log.step("drop", incur.Destructive, false), log.step("purge", incur.Destructive, false)
	sh := shellOf(t, drop, flow(incur.Writes, inTurn("drop")))
	r := sh.Agent("flow")
	equal(t, r.Err.Code, incur.CodeConfirmationRequired)
	equal(t, strings.HasPrefix(r.Err.Message, "drop is destructive"), true)
	equal(t, strings.HasSuffix(r.Suggestions[0].Command, " --yes") && r.Suggestions[0].Argv[1] == "flow", true)
	equal(t, log.take(), "")
	sh.Agent("flow", "--yes")
	equal(t, log.take(), "drop")

	for effect, want := range map[incur.Effect]int{incur.Writes: 2, incur.Destructive: 1} {
		asked := 0
		_, err := appOf(drop, purge, flow(effect, inTurn("drop", "purge"))).Invoke(t.Context(), incur.Request{
			Path: []string{"flow"}, Input: json.RawMessage(`{"yes":true}`), MustAsk: true,
			Ask: func(incur.Question) (string, bool) { asked++; return "yes", true },
		})
		equal(t, err, nil)
		equal(t, asked, want)
		equal(t, log.take(), "drop purge")
	}
}

func TestInnerCallInheritsFromTheOuter(t *testing.T) {
	type flags struct {
		Region string `default:"eu"`
		URL    string `local:""`
	}
	var globals incur.Globals[flags]
	var user incur.Key[string]
	show := incur.Command[incur.None, string]{Name: "show", Hidden: true, Run: func(c *incur.Context[incur.None]) (string, error) {
		return strings.Join([]string{globals.Get(c.Call).Region, globals.Get(c.Call).URL, user.Get(c.Call), c.Outer.Command}, " "), nil
	}}
	with := func(args any) *incur.App {
		return appOf(globals, show, flow(incur.Writes, func(c *incur.Call) (string, error) {
			return incur.CallCommand[string](user.With(c, "me"), "show", args)
		}))
	}
	equal(t, incurtest.New(t, with(nil)).Agent("flow", "--region=us", "--url=a").Data, `"us a me flow"`)
	equal(t, incurtest.New(t, with(map[string]string{"url": "b"})).Agent("flow", "--url=a").Data, `"eu b me flow"`)

	served := incur.Request{Path: []string{"flow"}, Input: json.RawMessage(`{"region":"ap"}`)}
	answer, _ := with(nil).Invoke(t.Context(), served)
	equal(t, string(answer.Data), `"ap  me flow"`)
	answer, _ = with(map[string]string{"url": "b"}).Invoke(t.Context(), served)
	equal(t, answer.Error.Message, `show: the key "url" can be set only by whoever runs the server`)
	served.Process = incur.Process{}.Narrow(nil, []string{"show"})
	answer, _ = with(nil).Invoke(t.Context(), served)
	equal(t, answer.Error.Code, incur.CodeCommandNotFound)

	show.LocalOnly, served.Process = true, incur.Process{}
	answer, _ = with(nil).Invoke(t.Context(), served)
	equal(t, answer.Error.Code, incur.CodeCommandNotFound)
}

func TestInnerCallIsCancelledWithTheOuter(t *testing.T) {
	var log stepLog
	r := shellOf(t, log.step("write", incur.Writes, false), flow(incur.Writes, func(c *incur.Call) (string, error) {
		ctx, cancel := context.WithCancel(c.Context())
		cancel()
		return incur.CallCommand[string](c.WithContext(ctx), "write", nil)
	})).Agent("flow")
	equal(t, r.Err.Code+log.take(), incur.CodeCancelled)
}

func TestOuterCallSaysWhatItsStepsLack(t *testing.T) {
	page := incur.Command[incur.None, []int]{Name: "page", Effect: incur.ReadOnly, Run: func(c *incur.Context[incur.None]) ([]int, error) {
		incur.Warn(c.Call, "It is slow.")
		incur.HasMore(c.Call, nil)
		return []int{1}, nil
	}}
	answer, _ := appOf(page, calling[[]int]("page", nil)).Invoke(t.Context(), incur.Request{Path: []string{"flow"}})
	alike(t, answer.Meta.Warnings, []string{"page: It is slow.", "page: only one page of a longer list was read"})

	var log stepLog
	busy := incur.Command[incur.None, int]{Name: "busy", Run: func(*incur.Context[incur.None]) (int, error) {
		return 0, &incur.Error{Code: "BUSY", Message: "later", Retryable: true}
	}}
	for first, isRetryable := range map[string]bool{"page": true, "write": false} {
		r := shellOf(t, page, busy, log.step("write", incur.Writes, false), flow(incur.Writes, inTurn(first, "busy"))).Agent("flow")
		equal(t, r.Err.Code, "BUSY")
		equal(t, r.Err.Retryable, isRetryable)
	}
}

func TestMiddlewareAndObserversSeeInnerCalls(t *testing.T) {
	var log stepLog
	app := appOf(log.step("write", incur.Writes, false), flow(incur.Writes, inTurn("write")))
	app.Use(middleware.MaxConcurrent(1, 0), middleware.RateLimit(1, time.Hour, nil))
	var seen []string
	app.Observe(func(o incur.Outcome) {
		if o.Call.Outer != nil {
			seen = append(seen, o.Call.Outer.Command+">"+o.Call.Command)
		} else {
			seen = append(seen, o.Call.Command)
		}
	})
	equal(t, outcome(incurtest.New(t, app).Agent("flow")), "{}")
	alike(t, seen, []string{"flow>write", "flow"})
}

func TestAQuestionAfterAWriteDoesNotSuggestThatWriteAgain(t *testing.T) {
	var log stepLog
	r := shellOf(t, log.step("write", incur.Writes, true), log.step("drop", incur.Destructive, true), flow(incur.Writes, inTurn("write", "drop"))).Agent("flow")
	equal(t, log.take(), "write")
	equal(t, r.Err.Message, "drop is destructive and was not confirmed, so that step was not run")
	equal(t, len(r.Suggestions), 1)
	equal(t, strings.HasSuffix(r.Suggestions[0].Command, " --dry-run"), true)
}

func TestAWorkflowThatGoesOnPastAQuestionIsNotSuggestedAgain(t *testing.T) {
	for _, rest := range [][]string{nil, {"write", "missing"}} {
		var log stepLog
		r := shellOf(t, log.step("write", incur.Writes, true), log.step("drop", incur.Destructive, true), flow(incur.Writes, func(c *incur.Call) (incur.None, error) {
			_, _ = inTurn("drop")(c) // The step is optional.
			return inTurn(rest...)(c)
		})).Agent("flow")
		equal(t, strings.Contains(r.Stdout, "flow --yes"), false)
	}
}

func TestADryInnerBatchGivesItsJSON(t *testing.T) {
	send := incur.Dynamic{Name: "send", DryRun: true, Run: func(*incur.Context[json.RawMessage]) (json.RawMessage, error) { return json.RawMessage(`"shown"`), nil }}
	r := shellOf(t, send, calling[json.RawMessage]("send", json.RawMessage(`{"_each":[{}]}`))).Agent("flow", "--dry-run")
	equal(t, r.Data, `[{"ok":true,"data":"shown"}]`)
}
