package incur_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
	"github.com/incurgo/incur-go/middleware"
)

func gate(c *incur.Call, next incur.Next) (any, error) {
	if err := incur.RequireConfirmation(c, "Touch prod?"); err != nil {
		return nil, err
	}
	return next(c)
}

func TestGateAsksOnceOnEveryTransport(t *testing.T) {
	var log stepLog
	app := appOf(log.step("write", incur.Writes, true), log.step("drop", incur.Destructive, true))
	app.Use(middleware.Retry(middleware.RetryOptions{}), gate, gate)
	var last incur.Outcome
	app.Observe(func(o incur.Outcome) { last = o })
	sh := incurtest.New(t, app)
	for _, command := range []string{"write", "drop"} {
		for answer, want := range map[string]string{"y": command, "n": ""} {
			sh.Answers = []string{answer}
			sh.Person(command)
			equal(t, log.take(), want)
			sh.Answers = []string{answer}
			sh.MCP(command, "")
			equal(t, log.take(), want)
			equal(t, last.OnlyAsked, false)
		}

		r := sh.Agent(command)
		equal(t, r.Err.Message, command+" was not confirmed, so nothing was run: Touch prod?")
		equal(t, strings.HasPrefix(r.Err.Hint, "Ask your user first."), true)
		equal(t, last.OnlyAsked, true)
		equal(t, log.take(), "")

		sh.Agent(r.Suggestions[0].Argv[1:]...)
		sh.HTTP(command, `{"yes":true}`)
		sh.Agent(command, "--dry-run")
		equal(t, log.take(), command+" "+command+" "+command+"?")

		_, err := app.Invoke(t.Context(), incur.Request{Path: []string{command}, Input: json.RawMessage(`{"yes":true}`), Process: incur.Process{MustAsk: true}})
		equal(t, incur.AsError(err).Code+log.take(), incur.CodeConfirmationRequired)
	}
}

func TestMiddlewareCanPromptOverMCP(t *testing.T) {
	var log stepLog
	app := appOf(log.step("write", incur.Writes, false))
	app.Use(func(c *incur.Call, next incur.Next) (any, error) {
		if yes, err := c.Confirm("Go on?"); !yes {
			return nil, err
		}
		return next(c)
	})
	sh := incurtest.New(t, app)
	sh.Answers = []string{"y"}
	equal(t, sh.MCP("write", "").Data, `"write"`)
}

func TestCommandWordsItsOwnQuestion(t *testing.T) {
	type args struct {
		Name string `arg:""`
	}
	drop := echo[args]("drop")
	drop.Effect, drop.Question = incur.Destructive, func(c *incur.Context[args]) string { return "Delete " + c.Args.Name + "?" }
	sh := shellOf(t, drop)
	equal(t, sh.Agent("drop", "web").Err.Details["question"], any("Delete web?"))
	sh.Answers = []string{"y"}
	r := sh.Person("drop", "web")
	equal(t, r.ExitCode == 0 && strings.Contains(r.Stderr, "Delete web?"), true)
}

func TestQuestionAfterAWriteIsAFailure(t *testing.T) {
	var log stepLog
	app := appOf(log.step("write", incur.Writes, false), flow(incur.Writes, func(c *incur.Call) (incur.None, error) {
		_, _ = incur.CallCommand[string](c, "write", nil)
		return incur.None{}, incur.RequireConfirmation(c, "More?")
	}))
	var last incur.Outcome
	app.Observe(func(o incur.Outcome) { last = o })
	var asked incur.Question
	_, _ = app.Invoke(t.Context(), incur.Request{Path: []string{"flow"}, Ask: func(q incur.Question) (string, bool) { asked = q; return "", false }})
	equal(t, asked.Text+" "+last.Err.Code, "More? "+incur.CodeConfirmationRequired)
	equal(t, asked.Repeatable || last.OnlyAsked, false)
}

func TestFieldsOfTheRealResultDoNotHideADryRun(t *testing.T) {
	sh := shellOf(t, incur.Dynamic{Name: "edit", DryRun: true, Run: func(*incur.Context[json.RawMessage]) (json.RawMessage, error) {
		return json.RawMessage(`{"method":"PATCH","url":"/7"}`), nil
	}})
	each(t, map[string]string{
		"edit --dry-run --fields number":        `{"method":"PATCH","url":"/7"}`,
		"edit --dry-run --filter-output number": `{"method":"PATCH","url":"/7"}`,
		"edit --dry-run --fields url":           `{"url":"/7"}`,
		"edit --fields number":                  `{}`,
	}, func(t *testing.T, line, want string) {
		e2e.Contains(t, sh.Agent(words(line)...).Stdout, `"data":`+want)
	})
}

func TestAGateHoldsBackTheRowsOfAnMCPCall(t *testing.T) {
	var tr tracker
	app := appOf(tr.command(incur.Writes))
	app.Use(gate)
	sh := incurtest.New(t, app)
	r := sh.MCP("close", `{"_each":[{"id":1},{"id":2}]}`)
	equal(t, codes(t, r.Stdout), "CONFIRMATION_REQUIRED NOT_RUN")
	e2e.Contains(t, r.Err.Hint, "Ask your user first.")
	alike(t, tr.ran, nil)
}
