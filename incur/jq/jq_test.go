package jq_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/incur/jq"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

type file struct {
	Name string `json:"name"`
	Size int64  `json:"size"`
}

type bare = incur.Context[incur.None]

// newApp counts in ran the calls that reach a command.
func newApp(opts jq.Options) (app *incur.App, ran *int) {
	files, ran := []file{{"a", 9007199254740993}, {"b", 2}}, new(0)
	app = incur.New("tool", incur.Options{})
	app.Add(
		incur.Command[incur.None, []file]{Name: "list", Effect: incur.ReadOnly, Run: func(*bare) ([]file, error) {
			*ran++
			return files, nil
		}},
		incur.Command[incur.None, file]{Name: "stream", Effect: incur.ReadOnly, Stream: func(_ *bare, send func(file) error) error {
			return errors.Join(send(files[0]), send(files[1]))
		}},
	)
	jq.Install(app, opts)
	return app, ran
}

func TestExpressions(t *testing.T) {
	app, _ := newApp(jq.Options{})
	sh := incurtest.New(t, app)
	sh.Env["SECRET"] = "x"
	for _, tc := range []struct{ line, expression, want string }{
		{"list", "map(.size) | add", `{"ok":true,"data":9007199254740995}`},
		{"list", ".[].name", `{"ok":true,"data":["a","b"]}`},
		{"list", "empty", `{"ok":true,"data":[]}`},
		{"list", "[env, $ENV]", `{"ok":true,"data":[{},{}]}`},
		{"list", "-length", `{"ok":true,"data":-2}`},
		{"list --where size<5", "length", `{"ok":true,"data":1,"meta":{"total":1}}`},
		{"list --format text", ".[0].name", `a`},
		{"list --format csv", "map({n: .name})", `n a b`},
		{"list --schema", ".effect", `{"ok":true,"data":"read-only"}`},
		{"stream", "select(.size < 5).name", `{"type":"chunk","data":"b"} {"type":"done","ok":true}`},
		{"stream", "[inputs.size] | add", `{"type":"chunk","data":9007199254740995} {"type":"done","ok":true}`},
	} {
		got := sh.Agent(append(strings.Fields(tc.line), "--jq", tc.expression)...).Stdout
		if got = strings.Join(strings.Fields(got), " "); got != tc.want {
			t.Errorf("%s --jq %s\n got: %s\nwant: %s", tc.line, tc.expression, got, tc.want)
		}
	}
}

func TestABadExpressionRunsNothing(t *testing.T) {
	app, ran := newApp(jq.Options{})
	for _, expression := range []string{"", ".[", "nosuch", `import "a" as a; .`, `include "a"; .`, "$unset"} {
		if r := incurtest.New(t, app).Agent("list", "--jq", expression); r.Err == nil || r.Err.Code != incur.CodeValidation || *ran > 0 {
			t.Errorf("%q: %s", expression, r.Stdout)
		}
	}
}

func TestAFailureSaysThatTheCommandHasRun(t *testing.T) {
	app, _ := newApp(jq.Options{Timeout: 20 * time.Millisecond})
	for expression, want := range map[string]string{".name": "expected an object", "until(false; .)": "limit of 20ms", `"x" | halt_error`: "x"} {
		e2e.Contains(t, incurtest.New(t, app).Agent("list", "--jq", expression).Stdout, jq.CodeFailed, want, "has run")
	}
}

func TestCallersOnTheNetworkNeedTheAuthorsLeave(t *testing.T) {
	for _, tc := range []struct {
		local, allowed bool
		want           string
	}{{true, false, "2 <nil>"}, {false, true, "2 <nil>"}, {false, false, " _view.jq: this server does not offer it to callers on the network"}} {
		app, _ := newApp(jq.Options{AllowRemote: tc.allowed})
		envelope, err := app.Invoke(t.Context(), incur.Request{Path: []string{"list"}, Input: []byte(`{"_view":{"jq":"length"}}`), Local: tc.local})
		if got := fmt.Sprintf("%s %v", envelope.Data, err); got != tc.want || (len(app.Transforms(!tc.local)) == 1) != (err == nil) {
			t.Errorf("%+v: %s", tc, got)
		}
	}
}

func TestItAddsAFlagAndNoCommand(t *testing.T) {
	app, _ := newApp(jq.Options{})
	help := incurtest.New(t, app).Agent("--help").Stdout
	if err := app.Check(); err != nil || !strings.Contains(help, "--jq") || strings.Contains(help, "\njq") {
		t.Errorf("%v\n%s", err, help)
	}
}
