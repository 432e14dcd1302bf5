package incur_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

// source supplies a Lazy, counts its loads, and fails while down is set.
type source struct {
	loads atomic.Int32
	down  atomic.Bool
}

func (s *source) lazy(name string, defs ...incur.Definition) incur.Lazy {
	return incur.Lazy{Name: name, Summary: "Loaded " + name, Load: func(context.Context, incur.Env) ([]incur.Definition, error) {
		s.loads.Add(1)
		if s.down.Load() {
			return nil, errors.New("no route to host")
		}
		return defs, nil
	}}
}

func TestALazyIsLoadedOnlyByWhatGoesIntoIt(t *testing.T) {
	for line, want := range map[string]struct{ outer, inner int32 }{
		"other":                      {},
		"--help":                     {},
		"--version":                  {},
		"--json":                     {},
		"typo":                       {},
		"--bogus x other":            {},
		"completions bash":           {},
		"__complete fish a":          {},
		"suggest":                    {},
		"api --help":                 {1, 0},
		"api ping":                   {1, 0},
		"api list":                   {1, 0},
		"__complete fish api i":      {1, 0},
		"api issue list":             {1, 1},
		"--profile p api issue list": {1, 1},
		"--llms":                     {1, 1},
		"--schema":                   {1, 1},
		"config schema":              {1, 1},
	} {
		t.Run(line, func(t *testing.T) {
			var outer, inner source
			app := configApp()
			app.Add(outer.lazy("api", named("ping"), inner.lazy("issue", named("list"))),
				incur.Command[incur.None, int]{Name: "suggest", Run: func(c *bare) (int, error) {
					c.Suggest("", "api", "ping")
					return 0, nil
				}})
			sh := incurtest.New(t, app)
			sh.WriteFile("tool.yaml", "commands: {api: {commands: {issue: {commands: {list: {options: {profile: p}}}}}}}")
			for range 2 {
				e2e.Lacks(t, sh.Agent(append(words(line), "--config=tool.yaml")...).Stdout, incur.CodeConfig)
			}
			equal(t, outer.loads.Load(), want.outer)
			equal(t, inner.loads.Load(), want.inner)
		})
	}
}

func TestLoadedCommandsAreLikeAnyOther(t *testing.T) {
	type cloud struct{ Region string }
	var s source
	var clouds incur.Globals[cloud]
	where := incur.Command[incur.None, string]{Name: "where", Run: func(c *bare) (string, error) { return clouds.Get(c.Call).Region, nil }}
	api := s.lazy("api", clouds, where, s.lazy("get", dynamicEcho("", issueSchema, "id")))
	api.Aliases = []string{"a"}
	locked := s.lazy("locked", named("drop"))
	locked.Middleware = []incur.Middleware{deny}
	app := configApp()
	app.Add(api, locked, where)
	guarded := app.Group("guarded", incur.GroupOptions{})
	guarded.Add(s.lazy("", named("drop")))

	sh := incurtest.New(t, app)
	sh.WriteFile("good.yaml", "commands: {api: {options: {region: stored}}}")
	sh.WriteFile("typo.yaml", "commands: {api: {commands: {wehre: {}}}}")
	sh.WriteFile("yes.yaml", "commands: {locked: {commands: {drop: {options: {yes: true}}}}}")
	expect(t, sh, map[string]string{
		"--region eu a where":          `"eu"`,
		"where":                        `""`,
		"api get 7":                    `{"id":7}`,
		"api where --config good.yaml": `"stored"`,
		"api where --config typo.yaml": "CONFIG_ERROR commands.api.commands.wehre",
		"where --config yes.yaml":      "CONFIG_ERROR commands.locked.commands.drop.options.yes",
		"locked drop":                  "DENIED",
		"guarded drop":                 `"guarded drop"`,
	})
	guarded.Use(deny)
	expect(t, sh, map[string]string{"guarded drop": "DENIED"})
	equal(t, sh.Agent("api", "wehre").Err.Hint, "Did you mean 'tool api where'?")
	equal(t, invoke(t, app, incur.Request{Path: words("a where"), Input: []byte(`{"region":"us"}`)}), `{"ok":true,"data":"us"}`+"\n")
}

func TestALazyWithNoNameComesAfterTheRest(t *testing.T) {
	var s source
	app := appOf(s.lazy("", returning("mine", "loaded"), named("theirs"), named("completions")), named("mine"))
	sh := incurtest.New(t, app)
	expect(t, sh, map[string]string{"mine": `"mine"`, "completions x": "VALIDATION_ERROR shell"})
	equal(t, s.loads.Load(), 0)
	expect(t, sh, map[string]string{"theirs": `"theirs"`})
	equal(t, sh.Agent("thiers").Err.Hint, "Did you mean 'tool theirs'?")
	equal(t, sh.Agent("--llms").Stdout, "# tool\n\n- `tool mine`\n- `tool theirs`\n"+indexFooter)
	e2e.Contains(t, fmt.Sprint(app.Check()), "'tool completions' is left out", "cannot replace a built-in")
}

func TestANameThatTwoLaziesSupplyIsAFault(t *testing.T) {
	var first, second source
	app := appOf(first.lazy("", returning("same", 1)), second.lazy("", returning("same", 2)))
	e2e.Contains(t, fmt.Sprint(app.Check()), "more than one Lazy supplies 'tool same'")
	sh := incurtest.New(t, app)
	first.down.Store(true)
	expect(t, sh, map[string]string{"same": "2"})
	first.down.Store(false)
	expect(t, sh, map[string]string{"same": "INTERNAL"})
}

func TestAFailedLoadFailsOneCall(t *testing.T) {
	for _, name := range []string{"api", ""} {
		t.Run(fmt.Sprintf("named %q", name), func(t *testing.T) {
			var s source
			s.down.Store(true)
			app, line := appOf(named("other"), s.lazy(name, named("ping"))), strings.TrimSpace(name+" ping")
			sh := incurtest.New(t, app)

			r := sh.Person(words(line + " --bogus --json")...)
			e2e.Contains(t, r.Stdout, `"code":"LOAD_FAILED"`, "cannot be loaded: no route to host")
			equal(t, s.loads.Load(), 1)
			e2e.Contains(t, invoke(t, app, incur.Request{Path: words(line)}), incur.CodeLoadFailed)
			expect(t, sh, map[string]string{"other": `"other"`})
			e2e.Contains(t, sh.Agent("help").Stdout, "other")
			r = sh.Agent("--llms")
			equal(t, r.Stdout, "# tool\n\n- `tool other`\n"+indexFooter)
			e2e.Contains(t, r.Stderr, "Warning: ", "no route to host")

			s.down.Store(false)
			expect(t, sh, map[string]string{line: `"` + line + `"`})
		})
	}
}

func endless() incur.Lazy {
	return incur.Lazy{Load: func(context.Context, incur.Env) ([]incur.Definition, error) {
		return []incur.Definition{endless()}, nil
	}}
}

func TestWhatLoadMayDoWrong(t *testing.T) {
	type loaded = []incur.Definition
	for _, tc := range []struct {
		name       string
		load       func(context.Context, incur.Env) (loaded, error)
		code, want string
	}{
		{"a code of its own", func(context.Context, incur.Env) (loaded, error) { return nil, &incur.Error{Code: "NO_LOGIN"} }, "NO_LOGIN", "the commands of 'tool api'"},
		{"the code of a typo", func(context.Context, incur.Env) (loaded, error) {
			return nil, &incur.Error{Code: incur.CodeCommandNotFound}
		}, "LOAD_FAILED", ""},
		{"a secret", func(_ context.Context, env incur.Env) (loaded, error) {
			return nil, errors.New("sent " + env.Get("TOKEN"))
		}, "LOAD_FAILED", "sent [redacted]"},
		{"a panic", func(context.Context, incur.Env) (loaded, error) { panic("boom") }, "INTERNAL", "panic: boom"},
		{"a repeated name", func(context.Context, incur.Env) (loaded, error) { return loaded{named("a"), named("a")}, nil }, "INTERNAL", `"api a" is used twice`},
		{"no end", endless().Load, "INTERNAL", "deeper than the limit"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			app := appOf(incur.Globals[login]{}, incur.Lazy{Name: "api", Load: tc.load})
			sh := incurtest.New(t, app)
			sh.Env["TOKEN"] = "s3cret"
			e := sh.Agent("api", "a").Err
			equal(t, e.Code, tc.code)
			e2e.Contains(t, e.Message, tc.want)
			e2e.Contains(t, fmt.Sprint(app.Check()), "cannot be loaded")
		})
	}
}

func TestCallsDoNotReuseWhatCheckLoaded(t *testing.T) {
	app := appOf(incur.Lazy{Name: "api", Load: func(_ context.Context, env incur.Env) ([]incur.Definition, error) {
		return []incur.Definition{returning("url", env.Get("TOOL_TEST_URL"))}, nil
	}})
	equal(t, app.Check(), nil)
	equal(t, len(app.Commands()), 1)
	sh := incurtest.New(t, app)
	sh.Env["TOOL_TEST_URL"] = "mock"
	expect(t, sh, map[string]string{"api url": `"mock"`})
}

func TestConcurrentCallsShareOneLoad(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var loads atomic.Int32
		finish := make(chan struct{})
		app := appOf(incur.Lazy{Name: "api", Load: func(context.Context, incur.Env) ([]incur.Definition, error) {
			loads.Add(1)
			<-finish
			return []incur.Definition{named("ping")}, nil
		}})
		ping := incur.Request{Path: words("api ping")}
		var calls sync.WaitGroup
		for range 8 {
			calls.Go(func() { e2e.Contains(t, invoke(t, app, ping), `"ok":true`) })
		}
		synctest.Wait()

		impatient, cancel := context.WithCancel(t.Context())
		cancel()
		envelope, _ := app.Invoke(impatient, ping)
		equal(t, envelope.Error.Code, incur.CodeCancelled)

		close(finish)
		calls.Wait()
		equal(t, loads.Load(), 1)
	})
}

func TestAShortcutIsTheSameCommand(t *testing.T) {
	var s source
	name := incur.Command[incur.None, string]{Name: "list", Run: func(c *bare) (string, error) { return c.Command, nil }}
	app := appOf(s.lazy("issue", name), incur.Shortcuts(func(word string) []string {
		return map[string][]string{"issues/list": {"issue", "list"}, "stale": {"issue", "gone"}}[word]
	}))
	_, err := app.Invoke(t.Context(), incur.Request{Path: []string{"issues/list"}, Process: incur.Process{}.Narrow(nil, []string{"issue"})})
	equal(t, incur.AsError(err).Code, incur.CodeCommandNotFound)
	equal(t, s.loads.Load(), 0)

	sh := incurtest.New(t, app)
	expect(t, sh, map[string]string{"issues/list": `"issue list"`, "stale": incur.CodeCommandNotFound, "other": incur.CodeCommandNotFound})
	e2e.Lacks(t, sh.Agent("--llms").Stdout, "issues/list")
}
