package incur_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/output"
)

func TestMiddlewareOrder(t *testing.T) {
	var trace []string
	mark := func(name string) incur.Middleware {
		return func(c *incur.Call, next incur.Next) (any, error) {
			trace = append(trace, name)
			result, err := next(c)
			trace = append(trace, fmt.Sprint(name, "=", result))
			return result, err
		}
	}
	app := appOf()
	app.Use(mark("a"))
	group := app.Group("g", incur.GroupOptions{})
	command := returning("c", 1)
	command.Middleware = []incur.Middleware{mark("c")}
	group.Add(command)
	group.Use(mark("g"))
	app.Use(mark("b"))
	incurtest.New(t, app).Agent("g", "c")
	equal(t, strings.Join(trace, " "), "a b g c c=1 g=1 b=1 a=1")
}

func TestAuthAlwaysRunsAndComesBeforeConfirmation(t *testing.T) {
	drop := named("drop", "rm")
	drop.Effect = incur.Destructive
	app := appOf()
	db := app.Group("db", incur.GroupOptions{Aliases: []string{"d"}})
	db.Add(named(""), drop)
	db.Use(func(*incur.Call, incur.Next) (any, error) { return nil, &incur.Error{Code: "DENIED"} })
	expect(t, incurtest.New(t, app), map[string]string{"db": "DENIED", "d rm": "DENIED", "db drop --yes": "DENIED"})
	for _, path := range []string{"db", "d rm"} {
		envelope, _ := app.Invoke(t.Context(), incur.Request{Path: words(path)})
		equal(t, envelope.Error.Code, "DENIED")
	}
}

func TestMiddlewarePassesValuesButCannotChangeArgs(t *testing.T) {
	var user, other incur.Key[string]
	app := appOf(incur.Command[collections, []any]{Run: func(c *incur.Context[collections]) ([]any, error) {
		_, found := other.Lookup(c.Call)
		return []any{user.Get(c.Call), found, c.Args.Tags, c.Args.Labels, c.Args.Rule.Port}, nil
	}})
	app.Use(func(c *incur.Call, next incur.Next) (any, error) {
		args := c.Args.(collections)
		args.Tags[0], args.Labels["a"], args.Rule.Port = "changed", 9, 9
		return next(user.With(c, "ana").WithContext(context.Background()))
	})
	expect(t, incurtest.New(t, app), map[string]string{`--tags t --labels a=1 --rule {"port":1}`: `["ana",false,["t"],{"a":1},1]`})
}

func TestMiddlewareResults(t *testing.T) {
	for _, tc := range []struct {
		name        string
		replacement any
		want        string
	}{{"the command's type", 2, "2"}, {"another type", "two", "INTERNAL"}, {"nil for a number", nil, "INTERNAL"}} {
		t.Run(tc.name, func(t *testing.T) {
			app := appOf(returning("", 1))
			app.Use(func(*incur.Call, incur.Next) (any, error) { return tc.replacement, nil })
			equal(t, outcome(incurtest.New(t, app).Agent()), tc.want)
		})
	}
}

func TestNextMayBeCalledAgain(t *testing.T) {
	attempts := 0
	app := appOf(incur.Command[incur.None, int]{Effect: incur.Destructive, Run: func(c *bare) (int, error) {
		attempts++
		if c.Suggest(fmt.Sprint("attempt ", attempts)); attempts == 1 {
			panic("once")
		}
		return attempts, nil
	}})
	app.Use(func(c *incur.Call, next incur.Next) (any, error) {
		c.Suggest("before")
		_, err := next(c)
		equal(t, incur.AsError(err).Code, incur.CodeInternal)
		return next(c)
	})
	sh := incurtest.New(t, app)
	sh.Answers = []string{"y"}
	r := sh.Person()
	equal(t, r.Data, "2")
	alike(t, r.Suggestions, []output.Suggestion{
		{Command: "tool", Argv: []string{"tool"}, Description: "before"},
		{Command: "tool", Argv: []string{"tool"}, Description: "attempt 2"},
	})
}

func TestTheObserverSeesEveryCall(t *testing.T) {
	type observed struct {
		transport, command, code string
		result                   any
	}
	var seen []observed
	app := appOf(echo[span]("span"), returning("broken", func() {}))
	app.Observe(func(o incur.Outcome) {
		code := "OK"
		if o.Err != nil {
			code = o.Err.Code
		}
		seen = append(seen, observed{o.Call.Transport, o.Call.Command, code, o.Result})
	})
	sh := incurtest.New(t, app)
	for _, line := range []string{"span --to 1", "span --to x", "nope", "broken", "span --help"} {
		sh.Agent(words(line)...)
	}
	_, _ = app.Invoke(t.Context(), incur.Request{Path: []string{"span"}, Input: []byte("{"), Transport: "test"})
	alike(t, seen, []observed{
		{"cli", "span", "OK", span{To: 1}},
		{"cli", "span", "VALIDATION_ERROR", nil},
		{"cli", "", "COMMAND_NOT_FOUND", nil},
		{"cli", "broken", "INTERNAL", nil},
		{"test", "span", "VALIDATION_ERROR", nil},
	})
}

func TestAsError(t *testing.T) {
	type seen struct {
		code, message string
		exit, status  int
		retryable     bool
	}
	for _, tc := range []struct {
		name string
		err  error
		want seen
	}{
		{"plain", errors.New("x"), seen{"UNKNOWN", "x", 1, 500, false}},
		{"wrapped", fmt.Errorf("wrapped: %w", &incur.Error{Code: "MINE", Message: "m", ExitCode: 9, HTTPStatus: 409}), seen{"MINE", "m", 9, 409, false}},
		{"codes that mean success", &incur.Error{Code: "MINE", ExitCode: 256, HTTPStatus: 200, Cause: fs.ErrExist}, seen{"MINE", "file already exists", 1, 500, false}},
		{"a framework code", &incur.Error{Code: incur.CodeValidation, Message: "m"}, seen{"VALIDATION_ERROR", "m", 2, 400, false}},
		{"a deadline", context.DeadlineExceeded, seen{"TIMEOUT", "context deadline exceeded", 1, 504, true}},
		{"cancelled", context.Canceled, seen{"CANCELLED", "context canceled", 130, 503, false}},
	} {
		t.Run(tc.name, func(t *testing.T) {
			e := incur.AsError(tc.err)
			equal(t, seen{e.Code, e.Message, e.ExitCode, e.HTTPStatus, e.Retryable}, tc.want)
		})
	}
	var typedNil *incur.Error
	expect(t, shellOf(t, incur.Command[incur.None, int]{Run: func(*bare) (int, error) { return 1, typedNil }}), map[string]string{"": "1"})
}

func TestDestructiveCommands(t *testing.T) {
	type victims struct {
		Names []string `arg:""`
	}
	sh := shellOf(t, incur.Command[victims, bool]{Name: "rm", Effect: incur.Destructive, DryRun: true,
		Run: func(c *incur.Context[victims]) (bool, error) { return c.DryRun, nil }})
	expect(t, sh, map[string]string{
		"rm a": "CONFIRMATION_REQUIRED", "rm a --yes=false": "CONFIRMATION_REQUIRED", "rm -- a --yes": "CONFIRMATION_REQUIRED",
		"rm a --yes false": "VALIDATION_ERROR yes", "--yes rm a": "false", "rm a --dry-run": "true", `rm a --input-json {"yes":true}`: "false", `rm a --input-json {"dryRun":true}`: "true",
	})
	sh.Stdin = `{"names": ["x"]}`
	for _, args := range [][]string{{"rm", "--yes=false", "a b", "--", "-c"}, {"rm", "--input-json", "-"}} {
		next := sh.Agent(args...).Suggestions
		confirmed, tried := sh.Agent(next[0].Argv[1:]...), sh.Agent(next[1].Argv[1:]...)
		equal(t, incurtest.Value[bool](t, confirmed), false)
		equal(t, incurtest.Value[bool](t, tried), true)
	}
	equal(t, sh.Agent("rm", "a b", "--", "-c").Suggestions[0].Command, "tool rm 'a b' --yes -- -c")
	equal(t, sh.Agent("rm", "--input-json", "-").Suggestions[0].Command, `tool rm --input-json '{"names":["x"]}' --yes`)
	equal(t, sh.Person("rm", "a", "--dry-run").Stderr, "Dry run: nothing was changed.\n")
	sh.Answers = []string{"n"}
	equal(t, sh.Person("rm", "a").ExitCode, 130)
	sh.Env["CI"] = "true"
	equal(t, outcome(sh.Person("rm", "a")), "CONFIRMATION_REQUIRED")
}

func TestADeclinedConfirmationIsNotAskedAgain(t *testing.T) {
	wipe := named("")
	wipe.Effect, wipe.Middleware = incur.Destructive, []incur.Middleware{func(c *incur.Call, next incur.Next) (any, error) {
		_, _ = next(c)
		return next(c)
	}}
	sh := shellOf(t, wipe)
	sh.Answers = []string{"n"}
	equal(t, outcome(sh.Person()), "CANCELLED")
}

func TestNoErrorIsLost(t *testing.T) {
	var none *incur.Error
	ctx, cancel := context.WithCancel(t.Context())
	app := appOf(
		incur.Command[incur.None, int]{Name: "join", Run: func(*bare) (int, error) { return 0, errors.Join(none, errors.New("disk full")) }},
		incur.Command[incur.None, int]{Name: "undo", Run: func(*bare) (int, error) { cancel(); return 0, errors.New("half migrated") }})
	app.Observe(func(o incur.Outcome) { o.Err.Code, o.Err.ExitCode = "OK", 0 })
	r := incurtest.New(t, app).Agent("join")
	equal(t, r.ExitCode, 1)
	equal(t, r.Err.Message, "disk full")
	envelope, _ := app.Invoke(ctx, incur.Request{Path: []string{"undo"}})
	alike(t, envelope.Error, &output.Failure{Code: "CANCELLED", Message: "context canceled: half migrated"})
}

func deny(*incur.Call, incur.Next) (any, error) { return nil, &incur.Error{Code: "DENIED"} }

func TestWhatIsAddedLateStillApplies(t *testing.T) {
	for name, use := range map[string]func(*incur.App){
		"Check":  func(app *incur.App) { _ = app.Check() },
		"Index":  func(app *incur.App) { _, _ = app.Index() },
		"a call": func(app *incur.App) { app.Run(t.Context(), incur.Process{Args: words("db drop")}) },
	} {
		t.Run("after "+name, func(t *testing.T) {
			app := appOf()
			db := app.Group("db", incur.GroupOptions{})
			db.Add(named("drop"))
			sh := incurtest.New(t, app)

			use(app)
			app.Add(incur.Globals[profileFlags]{})
			expect(t, sh, map[string]string{"db drop --profile p": `"db drop"`})

			use(app)
			db.Use(deny)
			expect(t, sh, map[string]string{"db drop": "DENIED"})
		})
	}
}

func TestMiddlewareCannotStartADryRunThatTheCommandIgnores(t *testing.T) {
	ran := false
	app := appOf(incur.Command[incur.None, bool]{Effect: incur.Destructive, Run: func(*bare) (bool, error) {
		ran = true
		return true, nil
	}})
	app.Use(func(c *incur.Call, next incur.Next) (any, error) {
		c.DryRun = true
		return next(c)
	})
	expect(t, incurtest.New(t, app), map[string]string{"": "VALIDATION_ERROR"})
	equal(t, ran, false)
}

func TestEachAttemptGetsFreshArguments(t *testing.T) {
	app := appOf(incur.Command[collections, string]{Run: func(c *incur.Context[collections]) (string, error) {
		given := c.Args.Tags[0]
		c.Args.Tags[0] = "changed"
		return given, nil
	}})
	app.Use(func(c *incur.Call, next incur.Next) (any, error) {
		_, _ = next(c)
		return next(c)
	})
	expect(t, incurtest.New(t, app), map[string]string{"--tags a": `"a"`})
}
