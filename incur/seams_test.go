package incur_test

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
	"github.com/incurgo/incur-go/output"
)

func TestObserversSeeKeys(t *testing.T) {
	var user, attempt incur.Key[string]
	app := appOf(returning("get", 1))
	app.Use(func(c *incur.Call, next incur.Next) (any, error) {
		return next(attempt.With(attempt.With(c, "first"), "last"))
	}, func(c *incur.Call, _ incur.Next) (any, error) {
		user.With(c, "root")
		return nil, &incur.Error{Code: incur.CodeForbidden}
	})
	var seen string
	app.Observe(func(o incur.Outcome) {
		seen = fmt.Sprintln(user.Get(o.Call), attempt.Get(o.Call), o.Err.HTTPStatus, o.Call.RemoteAddr)
	})
	incurtest.New(t, app).HTTP("get", "")
	equal(t, seen, "root last 403 192.0.2.1:1234\n")
}

func TestAnnotationsAreInherited(t *testing.T) {
	var role, other incur.Key[string]
	own := returning("own", 1)
	own.Annotations = []incur.Annotation{role.Annotate("owner"), other.Annotate("x")}
	app := appOf(returning("open", 1))
	app.Group("db", incur.GroupOptions{Annotations: []incur.Annotation{role.Annotate("admin")}}).Add(own, returning("plain", 1), incur.Lazy{
		Name: "api", Annotations: []incur.Annotation{role.Annotate("api")},
		Load: func(context.Context, incur.Env) ([]incur.Definition, error) {
			return []incur.Definition{returning("get", 1)}, nil
		},
	})
	roles := map[string]string{}
	for _, command := range app.Commands() {
		if value, found := role.Of(command); found {
			roles[command.Name] = value
		}
	}
	alike(t, roles, map[string]string{"db own": "owner", "db plain": "admin", "db api get": "api"})
}

func TestOnce(t *testing.T) {
	var globals incur.Globals[regionFlags]
	made := 0
	client := incur.Once(func(c *incur.Call) (string, error) {
		if made++; made == 1 {
			return "", errors.New("not yet")
		}
		return fmt.Sprint(globals.Get(c).Region, made), nil
	})
	thrice := func(c *incur.Call) (all []string) {
		for range 3 {
			value, _ := client(c)
			all = append(all, value)
		}
		return all
	}
	sh := shellOf(t, globals, incur.Completers{"region": func(c *incur.Call, _ string) []string { return thrice(c)[:1] }},
		incur.Command[incur.None, []string]{Name: "get", Run: func(c *bare) ([]string, error) { return thrice(c.Call), nil }})
	equal(t, sh.Agent("get").Data, `["","eu2","eu2"]`)
	equal(t, sh.MCP("get", `{"region":"us"}`).Data, `["us3","us3","us3"]`)
	e2e.Contains(t, sh.Agent("__complete", "fish", "--region", "").Stdout, "4\n")
}

func TestFingerprint(t *testing.T) {
	type args struct {
		A, B   string
		N      int          `default:"1"`
		Hidden string       `json:"-"`
		Token  incur.Secret `env:"TOKEN"`
	}
	printer := func(name string) incur.Definition {
		return incur.Command[args, string]{Name: name, DryRun: true, Run: func(c *incur.Context[args]) (string, error) { return incur.Fingerprint(c.Call, sha256.New()), nil }}
	}
	sh := shellOf(t, incur.Globals[regionFlags]{}, printer("get"), printer("other"))
	base := sh.Agent("get", "--a", "x").Data
	equal(t, sh.MCP("get", `{"a":"x","n":1}`).Data, base)
	equal(t, sh.Person("get", "--a=x", "--n=01", "--region=eu").Data, base)
	seen := map[string]string{base: "the first"}
	for _, line := range []string{"get", "get --b x", "other --a x", "get --a x --region us", "get --a x --hidden h", "get --dry-run", "get --a \xff", "get --a \xfe", "one", "two"} {
		if sh.Env["TOKEN"] = ""; !strings.Contains(line, "get") && !strings.Contains(line, "other") {
			sh.Env["TOKEN"], line = line, "get --a x"
		}
		got := sh.Agent(words(line)...).Data
		equal(t, seen[got], "")
		seen[got] = line
	}
}

func TestDecodeResult(t *testing.T) {
	type result struct {
		Took time.Duration
		Big  any
		Tags []string
	}
	want := result{90 * time.Second, json.Number("9007199254740993"), nil}
	ours, _ := output.Marshal(want, output.JSON)
	theirs, _ := json.Marshal(want)
	for stored, data := range map[string]string{string(ours): strings.TrimSpace(string(ours)), string(theirs): strings.TrimSpace(string(ours)), `{"Took":[]}`: "UNKNOWN", `{"To`: "UNKNOWN"} {
		replay := func(c *incur.Call, _ incur.Next) (any, error) { return incur.DecodeResult(c, []byte(stored)) }
		equal(t, outcome(incurtest.Middleware(t, replay, func(*incur.Call) (result, error) { return result{}, nil }).Agent()), data)
	}
}

func TestPartialFailure(t *testing.T) {
	type gone struct {
		Name string `json:"name"`
		Size int    `json:"size"`
	}
	locked := &incur.Error{Code: "LOCKED", Message: "it is locked", Hint: "Unlock it."}
	failing := func(name string, done any) incur.Definition {
		return incur.Command[incur.None, []gone]{Name: name, Run: func(*bare) ([]gone, error) {
			return nil, &incur.Error{Code: "PARTIAL", Data: done, Cause: errors.Join(incur.Wrap(locked, "deleting %s", "b"), incur.Wrap(io.EOF, "deleting c"))}
		}}
	}
	sh := shellOf(t, failing("delete", []gone{{"a", 1}}), failing("odd", func() {}))
	r := sh.Agent("delete", "--fields", "name")
	equal(t, r.Stdout, `{"ok":false,"data":[{"name":"a"}],"error":{"code":"PARTIAL","message":"deleting b: it is locked\ndeleting c: EOF","details":{"failures":[`+
		`{"code":"LOCKED","message":"deleting b: it is locked","hint":"Unlock it."},{"code":"UNKNOWN","message":"deleting c: EOF"}]}}}`+"\n")
	equal(t, r.ExitCode, 1)
	equal(t, sh.HTTP("delete", "").Stdout, sh.Agent("delete").Stdout)
	equal(t, sh.Agent("delete", "--format", "csv").Stdout, "name,size\na,1\n")
	r = sh.Person("delete")
	equal(t, r.Stdout, "name  size\n────  ────\na        1\n")
	equal(t, r.Stderr, "Error (PARTIAL): only part of the work was done\n\n  ✗ deleting b: it is locked (LOCKED)\n    Unlock it.\n  ✗ deleting c: EOF (UNKNOWN)\n")
	e2e.Contains(t, sh.Agent("odd").Stdout, `"code":"PARTIAL"`, "What was done is not shown")

	wrapped := incur.AsError(incur.Wrap(fmt.Errorf("lost: %w", locked), "deleting b"))
	equal(t, fmt.Sprintln(wrapped.Code, wrapped.Message, wrapped.Hint, errors.Is(wrapped, locked), locked.Message), "LOCKED deleting b: it is locked Unlock it. true it is locked\n")
	equal(t, incur.Wrap(nil, "x"), nil)
}

func TestARefusedRequestLoadsAndRunsNothing(t *testing.T) {
	app := appOf(returning("get", 1), incur.Lazy{Name: "api", Load: func(context.Context, incur.Env) ([]incur.Definition, error) {
		t.Error("it was loaded")
		return nil, nil
	}})
	var seen []string
	app.Observe(func(o incur.Outcome) { seen = append(seen, o.Call.Command+":"+o.Err.Code) })
	for _, path := range []string{"get", "api get"} {
		answer, _ := app.Invoke(t.Context(), incur.Request{Path: words(path), Refusal: &incur.Error{Code: incur.CodeUnauthorized}})
		equal(t, answer.OK, false)
	}
	alike(t, seen, []string{"get:UNAUTHORIZED", ":UNAUTHORIZED"})
}
