package incur_test

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

type regionFlags struct {
	Region string `env:"REGION" default:"eu"`
}

func TestSectionsAndDeprecatedCommands(t *testing.T) {
	get, old := returning("get", 1), returning("fetch", 2)
	get.Section, old.Section, old.Deprecated = "Reading", "Reading", "Use get."
	app := appOf(get, returning("plain", 0), old)
	app.Group("legacy", incur.GroupOptions{Section: "Other", Deprecated: "Use plain."}).Add(returning("run", 3))
	sh := incurtest.New(t, app)

	e2e.Contains(t, unaligned(sh.Agent("--help").Stdout), "Commands:\n plain\n\nReading:\n get\n fetch (deprecated)\n\nOther:\n legacy")
	e2e.Contains(t, sh.Agent("fetch", "--help").Stdout, "Deprecated: Use get.")
	r := sh.Agent("fetch")
	equal(t, r.Stdout, `{"ok":true,"data":2,"meta":{"warnings":["fetch is deprecated. Use get."]}}`+"\n")
	equal(t, r.Stderr, "Warning: fetch is deprecated. Use get.\n")
	e2e.Contains(t, sh.Person("legacy", "run").Stderr, "legacy run is deprecated. Use plain.")
	e2e.Lacks(t, sh.Agent("__complete", "fish", "").Stdout, "fetch", "legacy")
}

func TestSourceOf(t *testing.T) {
	app := incur.New("tool", incur.Options{Config: &incur.Config{Paths: []string{"tool.json"}}})
	app.Add(incur.Command[regionFlags, incur.Source]{Run: func(c *incur.Context[regionFlags]) (incur.Source, error) {
		return incur.SourceOf(c.Call, "region"), nil
	}})
	sh := incurtest.New(t, app)
	equal(t, sh.Agent().Data, `""`)
	sh.WriteFile("tool.json", `{"options":{"region":"eu"}}`)
	equal(t, sh.Agent().Data, `"config"`)
	sh.Env["REGION"] = "eu"
	expect(t, sh, map[string]string{"": `"env"`, `--input-json {"region":"eu"}`: `"json"`, "--region eu": `"flag"`})
}

func TestFile(t *testing.T) {
	type args struct {
		In   incur.File `arg:"" optional:"" default:"a.txt"`
		More []incur.File
	}
	app := appOf(incur.Command[args, string]{Name: "cat", Run: func(c *incur.Context[args]) (string, error) {
		file, err := c.Args.In.Open(c.Call)
		if err != nil {
			return "", err
		}
		defer file.Close()
		text, err := io.ReadAll(file)
		return string(text), err
	}})
	sh := incurtest.New(t, app)
	sh.Stdin = "piped"
	sh.WriteFile("a.txt", "stored")
	expect(t, sh, map[string]string{"cat a.txt": `"stored"`, "cat -": `"piped"`, "cat absent": "VALIDATION_ERROR"})
	e2e.Contains(t, sh.Agent("__complete", "fish", "cat", "").Stdout, "files")

	each(t, map[string]string{`{"in":"a.txt"}`: "names a file", `{"more":["a.txt"]}`: "names a file", `{}`: "cannot have a file read"}, func(t *testing.T, input, want string) {
		request := incur.Request{Path: words("cat"), Input: json.RawMessage(input), Process: incur.Process{Dir: sh.Dir()}}
		_, err := app.Invoke(t.Context(), request)
		e2e.Contains(t, fmt.Sprint(err), want)
		request.Local = true
		envelope, _ := app.Invoke(t.Context(), request)
		equal(t, string(envelope.Data), `"stored"`)
	})
}

func TestQuiet(t *testing.T) {
	type own struct{ Quiet bool }
	sh := shellOf(t, echo[own]("own"), incur.Command[incur.None, int]{Name: "work", Run: func(c *bare) (int, error) {
		c.Say("working")
		c.Progress("step", 0).End(nil)
		c.Suggest("Again", "work")
		return 7, nil
	}})
	e2e.Contains(t, sh.Person("work").Stderr, "working", "step", "Next:")
	r := sh.Person("work", "--quiet")
	equal(t, r.Stdout+r.Stderr, "7\n")
	equal(t, sh.Agent("work", "--quiet").Stdout, sh.Agent("work").Stdout)
	equal(t, sh.Agent("own", "--quiet").Data, `{"Quiet":true}`)
}

func TestCompletionOfGlobalsAndFields(t *testing.T) {
	type row struct {
		Name  string `json:"name"`
		Owner struct {
			Login string `json:"login"`
		} `json:"owner"`
	}
	regions := incur.Completers{"region": func(*incur.Call, string) []string { return []string{"eu", "us"} }}
	sh := shellOf(t, incur.Globals[regionFlags]{}, regions, returning("list", []row{}))
	each(t, map[string]string{
		"--region u":             "values\t\nus\n",
		"list --region=e":        "values\t--region=\neu\n",
		"list --fields n":        "values\t\nname\n",
		"list --fields name,o":   "values\tname,\nowner\n",
		"list --sort -owner.":    "values\t-\nowner.login\n",
		"list --filter-output o": "values\t\nowner\n",
	}, func(t *testing.T, line, want string) {
		equal(t, sh.Agent(words("__complete fish "+line)...).Stdout, want)
	})
	e2e.Contains(t, fmt.Sprint(appOf(regions, returning("list", 1)).Check()), `"region" names no global flag`)
}

func TestPlugins(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the plugins are shell scripts")
	}
	shellFor := func(plugins bool) (*incur.App, *incurtest.Shell) {
		app := incur.New("tool", incur.Options{Plugins: plugins})
		app.Add(returning("own", 1))
		app.Group("db", incur.GroupOptions{}).Add(returning("list", 2))
		sh := incurtest.New(t, app)
		sh.Env["PATH"] = filepath.Join(sh.Dir(), "bin")
		return app, sh
	}
	app, sh := shellFor(true)
	for _, name := range []string{"tool-foo", "tool-own", "tool-db-dump", "tool-sub/x"} {
		sh.WriteFile("bin/"+name, "#!/bin/sh\necho \"${0##*/}\" \"$@\"\nexit 3\n")
		equal(t, os.Chmod(filepath.Join(sh.Dir(), "bin", name), 0o755), nil)
	}
	r := sh.Agent("foo", "--json", "a b")
	equal(t, r.Stdout, "tool-foo --json a b\n")
	equal(t, r.ExitCode, 3)
	equal(t, sh.Agent("db", "dump").Stdout, "tool-db-dump\n")
	equal(t, sh.Agent("help", "foo").Stdout, "tool-foo --help\n")
	expect(t, sh, map[string]string{"own": "1", "bar": "COMMAND_NOT_FOUND", "sub/x": "COMMAND_NOT_FOUND", "--dry-run foo": "COMMAND_NOT_FOUND"})
	e2e.Contains(t, sh.Agent("--help").Stdout, "Plugins:\n  foo\n\n")
	e2e.Contains(t, sh.Agent("__complete", "fish", "db", "d").Stdout, "dump")

	_, err := app.Invoke(t.Context(), incur.Request{Path: words("foo"), Process: incur.Process{Env: []string{"PATH=" + sh.Env["PATH"]}}})
	equal(t, incur.AsError(err).Code, incur.CodeCommandNotFound)
	_, without := shellFor(false)
	without.Env["PATH"] = sh.Env["PATH"]
	equal(t, outcome(without.Agent("foo")), "COMMAND_NOT_FOUND")
	t.Chdir(sh.Dir())
	sh.Env["PATH"] = "bin"
	equal(t, outcome(sh.Agent("foo")), "COMMAND_NOT_FOUND")
}
