package incur_test

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/incurtest"
)

func TestJoinedErrorsShowEveryMessage(t *testing.T) {
	gone := &incur.Error{Code: "GONE", Message: "a is gone", Hint: "Restore it.", ExitCode: 4}
	busy := &incur.Error{Code: "BUSY", Message: "b is busy", Hint: "Wait."}
	plain := errors.New("c broke")
	type seen struct {
		code, message, hint string
		exit                int
	}
	for name, tc := range map[string]struct {
		err  error
		want seen
	}{
		"two of ours and a plain one": {errors.Join(gone, busy, plain), seen{"GONE", "a is gone\nb is busy\nc broke", "Restore it. Wait.", 4}},
		"the plain one first":         {errors.Join(plain, busy), seen{"BUSY", "c broke\nb is busy", "Wait.", 1}},
		"wrapped and nested":          {fmt.Errorf("sync: %w", errors.Join(errors.Join(gone), plain)), seen{"GONE", "a is gone\nc broke", "Restore it.", 4}},
		"the same one twice":          {errors.Join(gone, gone), seen{"GONE", "a is gone", "Restore it.", 4}},
		"only plain ones":             {errors.Join(plain, errors.New("d too")), seen{"UNKNOWN", "c broke\nd too", "", 1}},
	} {
		t.Run(name, func(t *testing.T) {
			e := shellOf(t, incur.Command[incur.None, int]{Run: func(*bare) (int, error) { return 0, tc.err }}).Agent().Err
			equal(t, seen{e.Code, e.Message, e.Hint, e.ExitCode}, tc.want)
		})
	}
}

func TestGoexitIsAnsweredAsAnInternalError(t *testing.T) {
	var observed []string
	app := appOf(incur.Command[incur.None, int]{Run: func(*bare) (int, error) {
		runtime.Goexit()
		return 0, nil
	}})
	app.Observe(func(o incur.Outcome) { observed = append(observed, o.Err.Code) })

	equal(t, outcome(incurtest.New(t, app).Agent()), incur.CodeInternal)
	envelope, _ := app.Invoke(t.Context(), incur.Request{})
	equal(t, envelope.Error.Code, incur.CodeInternal)
	alike(t, observed, []string{incur.CodeInternal, incur.CodeInternal})
}

func TestHugeInputGivesAShortError(t *testing.T) {
	huge := strings.Repeat("x", 1<<20)
	sh := incurtest.New(t, configApp())
	sh.WriteFile("key.json", `{"`+huge+`":1}`)
	sh.WriteFile("command.json", `{"commands":{"`+huge+`":{}}}`)
	sh.WriteFile("option.json", `{"options":{"`+huge+`":1}}`)
	sh.WriteFile("twice.json", `{"`+huge+`":1,"`+huge+`":1}`)
	sh.WriteFile("twice.yaml", "? "+huge+"\n: 1\n? "+huge+"\n: 1\n")
	sh.WriteFile("alias.yaml", "options: *"+huge+"\n")
	each(t, map[string][]string{
		"flag":                 {"db", "list", "--" + huge},
		"short flags":          {"db", "list", "-" + huge},
		"command":              {huge},
		"command in a group":   {"db", huge},
		"argument":             {"db", "list", huge},
		"value":                {"db", "list", "--page-size", huge},
		"JSON key":             {"db", "list", "--input-json", `{"` + huge + `":1}`},
		"JSON key given twice": {"db", "list", "--input-json", `{"` + huge + `":1,"` + huge + `":1}`},
		"JSON file":            {"db", "list", "--input-json", "@" + huge},
		"format":               {"db", "list", "--format", huge},
		"filter":               {"db", "list", "--filter-output", huge},
		"broken filter":        {"db", "list", "--filter-output", huge + "["},
		"config path":          {"db", "list", "--config", huge},
		"config key":           {"db", "list", "--config", "key.json"},
		"config command":       {"db", "list", "--config", "command.json"},
		"config option":        {"db", "list", "--config", "option.json"},
		"config key twice":     {"db", "list", "--config", "twice.json"},
		"YAML key twice":       {"db", "list", "--config", "twice.yaml"},
		"YAML alias":           {"db", "list", "--config", "alias.yaml"},
	}, func(t *testing.T, _ string, args []string) {
		if r := sh.Agent(args...); r.Err == nil || len(r.Stdout)+len(r.Stderr) > 20_000 {
			t.Errorf("%d bytes: %.300s", len(r.Stdout)+len(r.Stderr), r.Stdout)
		}
	})
}
