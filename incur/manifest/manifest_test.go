package manifest_test

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/incur/manifest"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

// awkward is text that roff, a terminal or JSON would each take for something else.
const awkward = ".so /etc/passwd\n'br \\fBbold\\n \"quoted\" \x1b[31m\x7f\u009b\u202e café 日本 \U0001F600 \t \n\n\n  indented\t.\n.SH NO\n"

func testApp() *incur.App {
	type global struct {
		Region string       `env:"REGION" default:"eu" help:"Where."`
		Token  incur.Secret `env:"TOKEN"`
	}
	type migrateArgs struct {
		To     string `arg:"" enum:"up,down"`
		Steps  int    `short:"n" jsonschema:"minimum=1" xor:"extent" help:".5 or \\d"`
		All    bool   `xor:"extent"`
		Secret bool   `hidden:""`
	}
	type done struct {
		Applied []string `json:"applied"`
	}
	bare := func(*incur.Context[incur.None]) (incur.None, error) { return incur.None{}, nil }
	app := incur.New("tool", incur.Options{Version: "1.2.3-rc1", Docs: "https://example.com", Config: &incur.Config{Paths: []string{".tool.yaml"}}})
	manifest.Install(app)
	app.Add(incur.Globals[global]{},
		incur.Command[incur.None, incur.None]{Name: "db-migrate", Summary: awkward, Description: awkward + strings.Repeat("long word ", 40), Deprecated: awkward, Run: bare},
		incur.Command[incur.None, incur.None]{Name: "debug", Hidden: true, Run: bare},
	)
	app.Group("db", incur.GroupOptions{Aliases: []string{"d"}}).Add(
		incur.Command[incur.None, incur.None]{Summary: "Show the state", Run: bare},
		incur.Command[migrateArgs, done]{
			Name: "migrate", Summary: "Change the schema", Effect: incur.Destructive, DryRun: true, LocalOnly: true,
			Examples: []incur.Example{{Summary: "One step", Args: []string{"up", "-n", "1"}}},
			Run:      func(*incur.Context[migrateArgs]) (done, error) { return done{}, nil },
		},
	)
	return app
}

func TestManifestHoldsWhatCallersRelyOn(t *testing.T) {
	got := incurtest.New(t, testApp()).Agent("manifest", "--json").Stdout
	e2e.Contains(t, got,
		`{"ok":true,"data":{"manifestVersion":1,"name":"tool","version":"1.2.3-rc1"`, `"configFiles":[".tool.yaml"]`,
		`{"name":"db","aliases":["d"]}`, `{"name":"--region","key":"region","variables":["REGION"],"default":"eu"`, `"secrets":[{"name":"$TOKEN"`,
		`"effect":"destructive","dryRun":true,"localOnly":true`, `{"name":"<to>","key":"to","required":true`, `"enum":["up","down"]`,
		`{"name":"--steps","aliases":["-n"]`, `"minimum":1`, `"rules":[{"kind":"atMostOne","of":["--steps","--all"]}]`, `"required":["applied"]`,
	)
	e2e.Lacks(t, got, "debug", "--secret")
}

func TestTheTextIsTheSameJSON(t *testing.T) {
	sh := incurtest.New(t, testApp())
	var fromText, fromJSON any
	text := sh.Agent("manifest", "--format", "text").Stdout
	if err := errors.Join(json.Unmarshal([]byte(text), &fromText), json.Unmarshal([]byte(sh.Agent("manifest").Data), &fromJSON)); err != nil || !reflect.DeepEqual(fromText, fromJSON) {
		t.Errorf("%v:\n%s", err, text)
	}
}

func TestAPartThatCannotBeLoadedFailsBothCommands(t *testing.T) {
	app := testApp()
	app.Add(incur.Lazy{Name: "api", Load: func(context.Context, incur.Env) ([]incur.Definition, error) { return nil, errors.New("offline") }})
	for _, command := range []string{"manifest", "man"} {
		if r := incurtest.New(t, app).Agent(command); r.Err == nil || r.Err.Code != incur.CodeLoadFailed {
			t.Errorf("%s: %+v", command, r)
		}
	}
}

func TestManPagesPassMandocAndKeepTheirText(t *testing.T) {
	mandoc := e2e.Installed(t, "mandoc")
	sh := incurtest.New(t, testApp())
	sh.Env["SOURCE_DATE_EPOCH"] = "86400"
	sh.WriteFile("whole.1", sh.Agent("man").Stdout)
	mandoc.Dir = sh.Dir()
	paths := strings.Split(strings.TrimSpace(sh.Agent("man", "--dir", "man1").Stdout), "\n")
	if r := mandoc.Pipe(append([]string{"-T", "lint", "whole.1"}, paths...)...); r != (e2e.Result{}) {
		t.Errorf("%+v", r)
	}
	shown := func(page string) string {
		overstruck := mandoc.Pipe("-T", "utf8", page).Stdout
		return strings.Join(strings.Fields(regexp.MustCompile(".\b").ReplaceAllString(overstruck, "")), " ")
	}
	e2e.Contains(t, shown("whole.1"), `.so /etc/passwd 'br \fBbold\n "quoted"`, "café 日本", ".SH NO", "tool db migrate <to> [flags]", "1970-01-02", "--region TEXT Where. (default eu, $REGION)")
	e2e.Contains(t, shown("man1/tool-db.1"), "Show the state", "tool-db-migrate-2(1) Change the schema")
	e2e.Contains(t, shown("man1/tool-db-migrate-2.1"), `-n, --steps INT .5 or \d (at least 1, not with --all)`, "needs --yes", "tool db migrate up -n 1", "{applied: string[]}")
}

func TestManReplacesOnlyItsOwnPages(t *testing.T) {
	sh := incurtest.New(t, testApp())
	for range 2 {
		if r := sh.Agent("man", "--dir", "man1"); r.Err != nil {
			t.Fatal(r.Err)
		}
	}
	sh.WriteFile("mine/tool-db.1", "by hand")
	r := sh.Agent("man", "--dir", "mine")
	if files, _ := os.ReadDir(filepath.Join(sh.Dir(), "mine")); r.Err == nil || len(files) != 1 {
		t.Errorf("%v, with the files %v", r.Err, files)
	}
}
