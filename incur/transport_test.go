package incur_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
	"github.com/incurgo/incur-go/output"
)

func invoke(t *testing.T, app *incur.App, r incur.Request) string {
	t.Helper()
	envelope, err := app.Invoke(t.Context(), r)
	if (err == nil) != envelope.OK {
		t.Errorf("the error is %v, but ok is %v", err, envelope.OK)
	}
	text, err := output.Marshal(envelope, output.JSON)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestTransportsReachOnlyWhatIsOffered(t *testing.T) {
	hidden, local := named("hidden"), named("local")
	hidden.Hidden, local.LocalOnly = true, true
	app := appOf(named("open"), named("excluded", "ex"), hidden, local)
	app.Group("admin", incur.GroupOptions{LocalOnly: true}).Add(named("reset"))
	equal(t, len(app.Commands()), 2)
	p := incur.Process{Offered: func(info incur.CommandInfo) bool { return info.Name != "excluded" }}
	for _, path := range []string{"hidden", "local", "locl", "admin reset", "completions", "ex", "exclude", "open more"} {
		e2e.Contains(t, invoke(t, app, incur.Request{Path: words(path), Process: p}), "COMMAND_NOT_FOUND", `"suggestions":[]`)
	}
	e2e.Contains(t, invoke(t, app, incur.Request{Process: p}), `"suggestions":["open"]`)
}

func TestARemoteCallerCannotNameAFileOrReadStdin(t *testing.T) {
	app := appOf(incur.Command[incur.None, map[string]any]{Run: func(c *bare) (map[string]any, error) {
		text, err := io.ReadAll(c.Stdin())
		return map[string]any{"stdin": string(text), "agent": c.Agent, "user": c.Header("x-user")}, err
	}})
	p := incur.Process{Stdin: strings.NewReader("{}")}
	for _, input := range []string{"@transport_test.go", "-", `{"inputJson":"-"}`, `{"config":"x"}`} {
		e2e.Contains(t, invoke(t, app, incur.Request{Input: []byte(input), Process: p}), "VALIDATION_ERROR")
	}
	equal(t, invoke(t, app, incur.Request{Process: p, Header: map[string][]string{"X-User": {"ana"}}}), `{"ok":true,"data":{"agent":true,"stdin":"","user":"ana"}}`+"\n")
}

func TestARemotePageSuggestsACommandThatWorks(t *testing.T) {
	type query struct {
		N    int
		Tags []string
	}
	app := appOf(incur.Command[query, []string]{Effect: incur.ReadOnly, Run: func(c *incur.Context[query]) ([]string, error) { return c.Args.Tags[c.Args.N:], nil }})
	envelope, _ := app.Invoke(t.Context(), incur.Request{Query: map[string][]string{"n": {"01"}, "tags": {"a", "b,c", "d"}}, TokenLimit: 1})
	equal(t, string(envelope.Data), `["b,c"]`)
	equal(t, incurtest.New(t, app).Agent(envelope.Meta.CTA.Commands[0].Argv[1:]...).Stdout, `{"ok":true,"data":["d"]}`+"\n")
}

func TestAServersCallsInheritItsCommandLine(t *testing.T) {
	app := configApp()
	app.Extend(incur.Extension{Name: "relay", Commands: []incur.Definition{incur.Command[incur.None, json.RawMessage]{Run: func(c *bare) (json.RawMessage, error) {
		envelope, err := app.Invoke(c.Context(), incur.Request{Path: words("db list"), Process: c.Process()})
		return envelope.Data, err
	}}}})
	sh := incurtest.New(t, app)
	sh.WriteFile("mine.json", cleanJSON)
	expect(t, sh, map[string]string{"relay --config mine.json": fromClean, "--profile p relay": `"10 [] p"`})
}

func TestATransportReceivesItemsAndProgress(t *testing.T) {
	app := appOf(incur.Command[incur.None, int]{Stream: func(c *bare, send func(int) error) error {
		bar := c.Progress("copy", 2)
		bar.Add(1)
		return send(7)
	}})
	var got []any
	result := invoke(t, app, incur.Request{
		OnItem:     func(item json.RawMessage) error { got = append(got, string(item)); return nil },
		OnProgress: func(u incur.ProgressUpdate) { got = append(got, u) },
	})
	equal(t, result, `{"ok":true}`+"\n")
	alike(t, got, []any{
		incur.ProgressUpdate{ID: 1, Label: "copy", Total: 2},
		incur.ProgressUpdate{ID: 1, Label: "copy", Current: 1, Total: 2},
		"7",
		incur.ProgressUpdate{ID: 1, Label: "copy", Current: 1, Total: 2, Done: true},
	})
}

func TestACancelledContextCancelsTheCall(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	app := appOf(incur.Command[incur.None, int]{Run: func(c *bare) (int, error) {
		cancel()
		<-c.Context().Done()
		return 0, io.ErrUnexpectedEOF
	}})
	envelope, _ := app.Invoke(ctx, incur.Request{})
	equal(t, envelope.Error.Code, incur.CodeCancelled)
}

// The bubble fails the test if any goroutine begun in it is left behind.
func TestConcurrentCallsShareNothingAndLeaveNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		type args struct {
			N int `arg:""`
		}
		app := appOf(incur.Command[args, int]{Name: "work", Stream: func(c *incur.Context[args], send func(int) error) error {
			var workers sync.WaitGroup
			bar := c.Progress("all", 4)
			for range 4 {
				workers.Go(func() {
					c.Say("hello")
					c.Progress("part", 0).End(send(c.Args.N))
					bar.Add(1)
				})
			}
			workers.Wait()
			return nil
		}})
		var calls sync.WaitGroup
		for n := range 200 {
			sh := incurtest.New(t, app)
			calls.Go(func() {
				run := []func(...string) incurtest.Result{sh.Person, sh.Agent}[n%2]
				equal(t, run("work", fmt.Sprint(n)).Data, fmt.Sprintf("[%d,%[1]d,%[1]d,%[1]d]", n))
				equal(t, invoke(t, app, incur.Request{Path: []string{"work"}, Input: fmt.Appendf(nil, `{"n":%d}`, n), OnItem: func(item json.RawMessage) error {
					equal(t, string(item), fmt.Sprint(n))
					return nil
				}}), `{"ok":true}`+"\n")
			})
		}
		calls.Wait()
	})
}

func TestAConfirmationSuggestsTheServersFlagsToWhoeverStartedIt(t *testing.T) {
	app, wipe := configApp(), named("wipe")
	wipe.Effect = incur.Destructive
	app.Add(wipe)
	app.Extend(incur.Extension{Name: "relay", Commands: []incur.Definition{incur.Command[incur.None, string]{Run: func(c *bare) (string, error) {
		envelope, _ := app.Invoke(c.Context(), incur.Request{Path: words("wipe"), Local: true, Process: c.Process()})
		return envelope.Meta.CTA.Commands[0].Command, nil
	}}}})
	expect(t, incurtest.New(t, app), map[string]string{"--profile staging relay --no-config": `"tool --profile=staging --no-config wipe --yes"`})
}

func TestAnAuthorsOwnServerPassesOnItsGlobalFlags(t *testing.T) {
	app := configApp()
	app.Add(incur.Command[incur.None, json.RawMessage]{Name: "relay", Run: func(c *bare) (json.RawMessage, error) {
		envelope, err := app.Invoke(c.Context(), incur.Request{Path: words("db list"), Process: c.Process()})
		return envelope.Data, err
	}})
	sh := incurtest.New(t, app)
	sh.WriteFile("tool.json", cleanJSON)
	expect(t, sh, map[string]string{"relay --profile p": `"20 [a,b] p"`, "relay --no-config": `"10 []"`, "relay --no-config=false": fromClean})
}

func TestAHiddenGroupHidesItsCommands(t *testing.T) {
	app := appOf(named("open"))
	app.Group("debug", incur.GroupOptions{Hidden: true}).Group("db", incur.GroupOptions{}).Add(named("dump"))
	equal(t, len(app.Commands()), 1)
	e2e.Contains(t, invoke(t, app, incur.Request{Path: words("debug db dump")}), incur.CodeCommandNotFound)
	expect(t, incurtest.New(t, app), map[string]string{"debug db dump": `"debug db dump"`})
}
