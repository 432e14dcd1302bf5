package account_test

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/account"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

func TestSettings(t *testing.T) {
	sh := newShell(t)
	if err := newApp().Check(); err != nil {
		t.Error(err)
	}
	sh.expect(
		"config get region", `{"key":"region","value":"eu","source":"default"}`,
		"config set region mars", "region must be one of eu, us",
		"config set page-size 0", "VALIDATION_ERROR", "config set region eu us", "takes one value",
		"config set regoin us", "Did you mean region?", "config set db.nope.keep 1", "names no command's flag",
		"config set token x", "is a secret", "config set yes true", "names no flag", "config set mcp.add.force true", "VALIDATION_ERROR",
		"config unset region", `"changed":false`,
	)
	if _, err := os.Stat(sh.Env["HOME"]); err == nil {
		t.Error("something was written")
	}
	sh.expect(
		"config set region us", `"changed":true`, "config set region us", `"changed":false`, "config set d.prune.keep 010", `"key":"db.prune.keep","value":10`,
		"config set tags a,b c", `["a","b","c"]`, "config set labels a=1", `{"a":"1"}`, "config set note yes", `"yes"`, "config set cache rel", `home`,
		"config path", ".tool.yaml", "show", "us", "db prune", `"data":10`, "config get note", `"value":"yes"`, "config schema", "page-size",
	)
	sh.Env["TOOL_ENDPOINT"] = "https://env.test"
	sh.expect("config list --page-size 3 --fields key,source --format csv",
		"endpoint,env\nregion,config\npage-size,flag\ntags,config\nlabels,config\nnote,config\ncache,config\ndb.prune.keep,config\n")
	e2e.Contains(t, sh.Agent("config", "set", "endpoint", "x").Stderr, "beats what is stored")
	sh.expect("config unset db.prune.keep", `"changed":true`, "db prune", `"data":5`, "config set db.prune.keep 2", `"changed":true`, "db prune", `"data":2`)
	if got := sh.Person("config", "get", "region").Stdout; got != "us\n" {
		t.Errorf("a person sees %q", got)
	}
}

func TestEditsKeepTheRestOfTheFile(t *testing.T) {
	for _, c := range []struct{ name, file, before, line, after string }{
		{"JSON value", "tool.json", "// top\n{\"options\": {\n\t\"pageSize\": 1, // why\n\t\"note\": \"n\",\n}}\n", "set page-size 2", "// top\n{\"options\": {\n\t\"pageSize\": 2, // why\n\t\"note\": \"n\",\n}}\n"},
		{"JSON removal", "tool.json", "{\n  \"options\": {\n    // a\n    \"note\": \"n\",\n    \"regoin\": \"us\"\n  }\n}\n", "unset regoin", "{\n  \"options\": {\n    // a\n    \"note\": \"n\"\n  }\n}\n"},
		{"JSON null", "tool.json", "{\"options\": null}\n", "set note n", "{\"options\": {\"note\": \"n\"}}\n"},
		{"JSON comments alone", "tool.json", "// top\n", "set note n", "// top\n{\n  \"options\": {\n    \"note\": \"n\"\n  }\n}\n"},
		{"YAML value", "tool.yaml", "# top\n\noptions:\n    page_size: 1   # why\n\n    note: '#1'\n", "set page-size 2", "# top\n\noptions:\n    page_size: 2   # why\n\n    note: '#1'\n"},
		{"YAML list", "tool.yaml", "options:\n  tags: # mine\n  - a\n  - b\n  # next\n  note: n\n", "set tags c", "options:\n  tags: [\"c\"] # mine\n  # next\n  note: n\n"},
		{"YAML after a block of text", "tool.yaml", "options:\n  note: |\n    a\n    # b\n\n# end\n", "set region us", "options:\n  note: |\n    a\n    # b\n  region: us\n\n# end\n"},
		{"YAML section", "tool.yaml", "---\noptions:\n    note: n\n", "set db.prune.keep 1", "---\noptions:\n    note: n\ncommands:\n    db:\n        commands:\n            prune:\n                options:\n                    keep: 1\n"},
		{"YAML empty section", "tool.yaml", "options: # none\ncommands:\n", "set note 1.30", "options: # none\n  note: \"1.30\"\ncommands:\n"},
		{"YAML removal", "tool.yaml", "options:\n  # a\n  tags:\n    - a\n  note: n # b\n", "unset tags", "options:\n  # a\n  note: n # b\n"},
		{"YAML braces", "tool.yaml", "# top\noptions: {note: a} # b\n", "set page-size 2", "# top\noptions: {note: a, \"page-size\": 2} # b\n"},
		{"YAML merge", "tool.yaml", "x-a: &a\n  note: n\noptions:\n  <<: *a\n", "set note mine", "x-a: &a\n  note: n\noptions:\n  <<: *a\n  note: mine\n"},
		{"YAML anchor is refused", "tool.yaml", "options: &a\n  note: n\ncommands:\n  db:\n    options: *a\n", "set note m", ""},
		{"a broken file is refused", "tool.json", "{\"options\": \n", "set note m", ""},
	} {
		for encoding, encode := range map[string]func(string) string{
			"plain": strings.Clone, "BOM and CRLF": func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
		} {
			t.Run(c.name+", "+encoding, func(t *testing.T) {
				sh := newShell(t)
				sh.WriteFile(c.file, encode(c.before))
				r := sh.Agent(strings.Fields("config " + c.line)...)
				if got := sh.read(c.file); got != encode(cmp.Or(c.after, c.before)) || (r.Err != nil) != (c.after == "") {
					t.Errorf("%s\ngot %q", r.Stdout, got)
				}
			})
		}
	}
}

func TestProfiles(t *testing.T) {
	sh := newShell(t)
	sh.expect(
		"show --profile work", `there is no profile \"work\"`, "config get region --profile work", "VALIDATION_ERROR", "profile use work", "VALIDATION_ERROR",
		"mcp add cursor --dry-run --profile work", "there is no profile", "config set region us --profile ../x", "cannot name a profile",
		"config set region us", `"profile":"default"`, "config set db.prune.keep 7", "7", "config set endpoint https://work.test --profile work", `"profile":"work"`,
		"config set db.prune.keep 8 --profile work", "8",
		"show", "https://public.test us", "--profile work show", `"data":"https://work.test us","meta":{"cta":{"commands":[{"command":"tool --profile=work show"`,
		"db prune --profile work", `"data":8`, "show --profile worc", "Did you mean work?", "config get endpoint --profile work", `"source":"profile"`,
		"profile use work", "work", "show", "work.test", "show --profile default", "public.test", "__complete fish --profile w", "work",
		"profile list --format csv --fields name,inUse", "default,false\nwork,true\n",
	)
	sh.Env["TOOL_PROFILE"] = "default"
	sh.expect("show", "public.test", "show --profile work", "work.test")
	delete(sh.Env, "TOOL_PROFILE")
	for _, r := range []incurtest.Result{sh.HTTP("show", `{"profile":"default"}`), sh.MCP("profile use", `{"name":"default"}`)} {
		if r.Err == nil {
			t.Errorf("a server's caller chose a profile: %s", r.Stdout)
		}
	}
	sh.expect(
		"auth login < s3cret", `"loggedIn":true`, "profile remove work", "CONFIRMATION_REQUIRED", "profile remove default --yes", "cannot be removed",
		"profile remove work --yes", `"ok":true`, "show", `"https://public.test us"`, "show --profile work", "there is no profile",
	)
	e2e.Lacks(t, sh.read(sh.stored("credentials.json")), "s3cret")
}

func TestAServerKeepsTheProfileThatStartedIt(t *testing.T) {
	sh := newShell(t)
	sh.expect("auth login --profile work --endpoint https://work.test < s3cret", "user at https://work.test")
	sh.Stdin = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18"}}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"show"}}
{"jsonrpc":"2.0","id":3,"method":"tools/call","params":{"name":"api_get","arguments":{"region":"us"}}}`
	if got := sh.Agent("--mcp", "--profile", "work").Stdout; strings.Count(got, `"data":"https://work.test eu s3cret"`) != 2 {
		t.Errorf("got %s", got)
	}
}

func TestAServerDoesNotFollowALaterChoiceOfProfile(t *testing.T) {
	app := newApp()
	var server incur.Process
	app.Add(incur.Command[incur.None, incur.None]{Name: "start", Run: func(c *incur.Context[incur.None]) (incur.None, error) {
		server = c.Process()
		return incur.None{}, nil
	}})
	sh := shell{incurtest.New(t, app), t}
	sh.expect("config set region us --profile work", "work", "profile use work", "work", "start", "true", "profile use default", "default")
	envelope, err := app.Invoke(t.Context(), incur.Request{Path: []string{"show"}, Process: server})
	e2e.Contains(t, fmt.Sprintf("%s %v", envelope.Data, err), "https://public.test us")
}

func TestALazyReadsTheGlobalFlags(t *testing.T) {
	sh := newShell(t)
	sh.expect("config set endpoint https://work.test --profile work", "work", "api get --region mars", "must be one of", "api get --profile work --region us", "https://work.test us")
}

func TestFaultsInTheStoredFiles(t *testing.T) {
	for file, cases := range map[string]map[string]string{
		"profiles.json": {
			`{"version":2}`: "it has format 2, and this version of the tool reads format 1",
			`{"version":1,"default":"a","profiles":{"a":{"options":{"region":"mars"}}}}`: "profiles.json: profiles.a.options.region must be one of",
			`{"version":1,"default":"a","profiles":{"a":{"options":{"regoin":"us"}}}}`:   "profiles.json: unknown option",
		},
		"credentials.json": {`{"version":2}`: "it has format 2", `{"profiles": hunter2}`: `credentials.json: it cannot be read as JSON"`},
	} {
		for content, want := range cases {
			sh := newShell(t)
			sh.WriteFile(sh.stored(file), content)
			sh.expect("show", want, "auth login < s3cret", want, "--help", "Usage")
			if got := sh.read(sh.stored(file)); got != content {
				t.Errorf("%s became %s", content, got)
			}
		}
	}
}

func ExampleInstall() {
	home, _ := os.MkdirTemp("", "home")
	defer os.RemoveAll(home)
	app := incur.New("tool", incur.Options{})
	app.Add(globals)
	account.Install(app, account.Options{})
	for _, line := range []string{"config set region us --profile work --fields key", "config get region --profile work"} {
		app.Run(context.Background(), incur.Process{Args: strings.Fields(line), Env: []string{"HOME=" + home, "AppData=" + home}, Stdout: os.Stdout})
	}
	// Output:
	// {"ok":true,"data":{"key":"region"}}
	// {"ok":true,"data":{"key":"region","value":"us","source":"profile"}}
}
