package incur_test

import (
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
	"github.com/incurgo/incur-go/output"
)

// warningShell has a command of each kind, which gives the warnings before its result.
func warningShell(t *testing.T, warnings ...string) *incurtest.Shell {
	warn := func(c *incur.Call, next incur.Next) (any, error) {
		c.Env.Redact(incur.NewSecret("my-secret-token"))
		for _, text := range warnings {
			incur.Warn(c, text)
		}
		return next(c)
	}
	app := appOf(
		returning("value", 1), returning("raw", output.Raw("bytes")),
		incur.Command[incur.None, int]{Name: "fail", Run: func(*bare) (int, error) { return 0, &incur.Error{Code: "LOST"} }},
		incur.Command[incur.None, int]{Name: "stream", Stream: func(_ *bare, send func(int) error) error { return send(1) }},
	)
	app.Use(warn)
	return incurtest.New(t, app)
}

func TestAWarningIsInTheEnvelopeOnEveryTransport(t *testing.T) {
	sh := warningShell(t, "low", "old", "low")
	for _, command := range []string{"value", "fail", "stream"} {
		for _, r := range []incurtest.Result{sh.Agent(command), sh.MCP(command, ""), sh.HTTP(command, "")} {
			e2e.Contains(t, r.Stdout, `"meta":{"warnings":["low","old"]}}`)
			equal(t, r.Stderr, "")
		}
	}
	e2e.Contains(t, sh.Agent("stream", "--format", "jsonl").Stdout, `{"type":"done","ok":true,"meta":{"warnings":`)
}

func TestAWarningGoesToStderrOnceWhereThereIsNoEnvelope(t *testing.T) {
	sh := warningShell(t, "low", "low")
	for _, r := range []incurtest.Result{
		sh.Person("value"), sh.Person("stream"), sh.Person("fail"), sh.Person("value", "--quiet"),
		sh.Agent("raw"), sh.Agent("value", "--format", "toon"), sh.Agent("stream", "--format", "csv"),
	} {
		equal(t, strings.Count(r.Stderr, "low"), 1)
		e2e.Lacks(t, r.Stdout, "low")
	}
}

func TestAWarningShowsNoSecretAndDrivesNoTerminal(t *testing.T) {
	sh := warningShell(t, "sent my-secret-token \x1b[2J")
	for _, r := range []incurtest.Result{sh.Person("value"), sh.Agent("value")} {
		e2e.Contains(t, r.Stdout+r.Stderr, "sent ")
		e2e.Lacks(t, r.Stdout+r.Stderr, "my-secret-token", "\x1b[2J")
	}
}

func TestACallKeepsAHundredWarnings(t *testing.T) {
	var many []string
	for i := range 150 {
		many = append(many, strconv.Itoa(i))
	}
	var got output.Envelope
	equal(t, json.Unmarshal([]byte(warningShell(t, many...).Agent("value").Stdout), &got), nil)
	alike(t, got.Meta.Warnings, many[:100])
}

func TestAWriteIsRepeatableOnlyWhileNoRunHasChangedAnything(t *testing.T) {
	harmless := []bool{true, true, false, true}
	repeatable := []bool{}
	app := appOf(incur.Command[incur.None, int]{Name: "write", Run: func(c *bare) (int, error) {
		if harmless[len(repeatable)-1] {
			incur.NothingChanged(c.Call)
			incur.NothingChanged(c.Call)
		}
		return 0, nil
	}})
	app.Use(func(c *incur.Call, next incur.Next) (result any, err error) {
		repeatable = append(repeatable, c.Repeatable())
		for range harmless {
			result, err = next(c)
			repeatable = append(repeatable, c.Repeatable())
		}
		return result, err
	})
	incurtest.New(t, app).Agent("write")
	equal(t, fmt.Sprint(repeatable), "[false true true false false]")
}

func TestTheNextPageOfAServiceWaitsForTheLastPageOfTokens(t *testing.T) {
	type args struct {
		Page int `json:"page"`
	}
	sh := shellOf(t, incur.Command[args, []int]{Name: "list", Effect: incur.ReadOnly, Run: func(c *incur.Context[args]) ([]int, error) {
		incur.HasMore(c.Call, map[string]string{"page": "2"})
		return []int{1, 2}, nil
	}})
	for offset, want := range map[string]string{"0": "Next page", "1": "Get more"} {
		var e output.Envelope
		equal(t, json.Unmarshal([]byte(sh.Agent("list", "--token-limit", "1", "--token-offset", offset).Stdout), &e), nil)
		equal(t, len(e.Meta.CTA.Commands), 1)
		equal(t, e.Meta.CTA.Commands[0].Description, want)
	}
}

func TestAResultThatNeedsItsMetaIsNotWhole(t *testing.T) {
	for name, say := range map[string]func(*incur.Call){
		"whole":  func(c *incur.Call) { incur.SetExtent(c, incur.Extent{Total: new(1)}) },
		"more":   func(c *incur.Call) { incur.HasMore(c, nil) },
		"unsure": func(c *incur.Call) { incur.SetExtent(c, incur.Extent{Unsure: true}) },
		"notice": func(c *incur.Call) { incur.SetExtent(c, incur.Extent{Reason: "It begins late."}) },
		"stdin":  func(c *incur.Call) { _, _ = io.ReadAll(c.Stdin()) },
		"warned": func(c *incur.Call) { incur.Warn(c, "It is stale.") },
	} {
		sh := shellOf(t, flow(incur.ReadOnly, func(c *incur.Call) (bool, error) { say(c); return incur.IsWhole(c), nil }))
		sh.Stdin = "text"
		r := sh.Agent("flow")
		equal(t, name+" "+r.Data, fmt.Sprint(name, " ", name == "whole"))
	}
}
