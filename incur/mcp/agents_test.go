package mcp_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/incur/mcp"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
	"github.com/incurgo/incur-go/output"
)

// run calls a command's tool, directly or through the progressive tool outer.
func (c *client) run(outer, name, arguments string) string {
	c.t.Helper()
	if outer == "" {
		return c.call(name, arguments)
	}
	return c.call(outer, fmt.Sprintf(`{"name":%q,"arguments":%s}`, name, arguments))
}

func TestFollowingNextStepsGivesEveryRowOnce(t *testing.T) {
	const pageBytes = 1500
	for _, outer := range []string{"", "call_read_tool"} {
		for _, tt := range []struct {
			name, arguments string
			first, rows     int
		}{
			{"db_rows", `{}`, 0, 200},
			{"db_rows", `{"_view":{"where":["n>=50"]}}`, 50, 150},
			{"db_rows", `{"_view":"{\"tokenOffset\":120}"}`, 120, 80},
			{"count", `{"to":90,"pad":40}`, 1, 90},
		} {
			c := connect(t, newFixture(mcp.Options{PageBytes: pageBytes, Progressive: outer != ""}).App)
			text, seen := c.run(outer, tt.name, tt.arguments), 0
			contains(t, text, `"more":true`, `To get less, add \"_view\"`)
			for {
				page := decode[output.Envelope](t, []byte(text))
				for _, r := range decode[[]row](t, page.Data) {
					equal(t, r.N, tt.first+seen)
					seen++
				}
				if len(text) > pageBytes {
					t.Errorf("a page of %s has %d bytes", tt.name, len(text))
				}
				if page.Meta.NextOffset == 0 {
					equal(t, page.Meta.More, false)
					break
				}
				next := page.Meta.CTA.Commands[0]
				text = c.call(next.Tool, string(next.Arguments))
			}
			equal(t, seen, tt.rows)
		}
	}
}

func TestWhatIsNotPaged(t *testing.T) {
	type issue struct {
		Body   string   `json:"body"`
		Labels []string `json:"labels"`
	}
	f := newFixture(mcp.Options{PageBytes: 1000})
	f.Add(plain("issue", "", incur.ReadOnly, func(*incur.Call) (issue, error) {
		return issue{strings.Repeat("x", 3000), []string{"a", "b", "c"}}, nil
	}))
	c := connect(t, f.App)
	equal(t, c.call("count", `{"to":1}`), `{"ok":true,"data":[{"n":1}]}`)
	contains(t, c.call("issue", `{}`), `"labels":["a","b","c"]`, "cannot be split")
	contains(t, c.call("db_migrate", `{"to":90,"pad":40}`), `{"n":90,`)
	contains(t, c.call("db_rows", `{"_view":{"tokenLimit":100000}}`), `{"n":199,`)
	contains(t, c.call("db_rows", `{"_view":{"tokenOffset":200}}`), `"data":[]`, "past the last of 200 rows")
	contains(t, c.call("db_rows", `{"_view":{"tokenOffset":-1}}`), `"path":"_view.tokenOffset"`)
	contains(t, c.call("db_migrate", `{"_view":{"tokenOffset":1}}`), "VALIDATION_ERROR")
}

func TestAMountGetsWholeResults(t *testing.T) {
	server := httptest.NewServer(newFixture(mcp.Options{PageBytes: 1000}).server.Handler(incur.Process{}))
	defer server.Close()
	contains(t, incurtest.New(t, mounting(mcp.MountOptions{URL: server.URL})).Agent("fs", "db_rows").Stdout, `{"n":199,`)
}

func TestNextStepsAreToolCalls(t *testing.T) {
	type args struct{ Words []string }
	for line, want := range map[string]string{
		"echo --id 9007199254740993 --text=--x": `echo {"id":9007199254740993,"text":"--x","region":"us"}`,
		"db rows --limit 3 --json":              `db_rows {"region":"us","_view":{"limit":3}}`,
		"db rows --token-offset 3":              `db_rows {"region":"us","_view":{"tokenOffset":3}}`,
		"db drop --yes":                         `drop {"region":"us","yes":true}`,
		"db rows --filter-output n":             " ",
		"echo --id many":                        " ",
		"echo --input-json @file":               " ",
		"echo --from-file text=file":            " ",
		"echo --help":                           " ",
		"local":                                 " ",
		"mcp doctor":                            " ",
		"db migrate":                            " ",
	} {
		f := newFixture(mcp.Options{Rename: map[string]string{"db drop": "drop"}, Exclude: []string{"db migrate"}})
		f.Add(incur.Command[args, bool]{Name: "suggest", Run: func(c *incur.Context[args]) (bool, error) {
			c.Suggest("Next", c.Args.Words...)
			return true, nil
		}})
		words, _ := json.Marshal(strings.Fields(line))
		answer := decode[output.Envelope](t, []byte(connect(t, f.App).call("suggest", `{"region":"us","words":`+string(words)+`}`)))
		step := answer.Meta.CTA.Commands[0]
		equal(t, line+": "+step.Tool+" "+string(step.Arguments), line+": "+want)
	}
}

func TestANextStepLeavesOutTheServersOwnFlags(t *testing.T) {
	c := connect(t, newFixture(mcp.Options{Progressive: true, DestructiveTool: true}).App, "--region=us", "--lock-globals")
	contains(t, c.run("call_destructive_tool", "db_drop", `{}`), `"tool":"call_destructive_tool","arguments":{"name":"db_drop","arguments":{"yes":true}}`)
}

func TestDestructiveCommandsHaveAToolOfTheirOwn(t *testing.T) {
	c := connect(t, newFixture(mcp.Options{Progressive: true, DestructiveTool: true}).App)
	_, tools := c.tools()
	contains(t, string(tools["call_destructive_tool"].Annotations), `"destructiveHint":true`)
	e2e.Lacks(t, string(tools["call_write_tool"].Annotations), `"destructiveHint":true`)
	contains(t, c.call("get_tool_details", `{"name":"db_drop"}`), `"callWith":"call_destructive_tool"`)
	for _, outer := range []string{"call_read_tool", "call_write_tool"} {
		contains(t, c.run(outer, "db_drop", `{"yes":true}`), "nothing was run", "call_destructive_tool")
	}
	contains(t, c.run("call_destructive_tool", "db_drop", `{"yes":true}`), `"ok":true`)
}

func TestDefaultsAreDescribed(t *testing.T) {
	_, tools := connect(t, newFixture(mcp.Options{}).App).tools()
	contains(t, string(tools["echo"].InputSchema), `"description":"Default: \"hi\""`)
}

func TestACommandThatNeedsAFileSaysSo(t *testing.T) {
	upload := incur.Dynamic{
		Name: "upload", Summary: "Attach a picture", LocalOnly: true, Files: []string{"file"}, Input: json.RawMessage(`{"properties":{"file":{"type":"string"}}}`),
		Run: func(*incur.Context[json.RawMessage]) (json.RawMessage, error) { return nil, nil },
	}
	start := func(opts mcp.Options) *client {
		f := newFixture(opts)
		f.Add(upload)
		f.Group("private", incur.GroupOptions{LocalOnly: true}).Add(upload)
		return connect(t, f.App)
	}
	contains(t, start(mcp.Options{}).request("tools/call", callParams("upload", `{}`)).Error.Message, "needs a local file", "tool upload --help")
	c := start(mcp.Options{Progressive: true})
	contains(t, c.call("get_tool_details", `{"name":"upload"}`), "needs a local file")
	contains(t, c.call("search_tools", `{"query":"picture"}`), `"notOffered":"It needs a local file. In a shell: tool upload"}],"total":1`)
	contains(t, c.run("call_write_tool", "upload", `{}`), "needs a local file")
	contains(t, c.call("get_tool_details", `{"name":"private_upload"}`), "unknown tool")
	contains(t, start(mcp.Options{Progressive: true, Exclude: []string{"upload"}}).call("get_tool_details", `{"name":"upload"}`), "unknown tool")
}

func TestAllowLimitsTheTools(t *testing.T) {
	for _, flags := range [][]string{{"--allow", "echo"}, {"--allow=echo"}} {
		c := connect(t, newFixture(mcp.Options{}).App, flags...)
		names, _ := c.tools()
		equal(t, names, "echo")
		contains(t, c.call("db_drop", `{"yes":true}`), "FORBIDDEN", "--allow allows only echo")
	}
	c := connect(t, newFixture(mcp.Options{Progressive: true}).App, "--allow", "read-only")
	contains(t, c.run("call_write_tool", "db_migrate", `{}`), "FORBIDDEN")
	e2e.Lacks(t, c.call("search_tools", `{"query":"migrate"}`), "db_migrate")

	h := newHome(t)
	contains(t, h.Agent("mcp", "serve", "--allow", "ech").Stderr+h.Agent("mcp", "serve", "--allow", "ech").Stdout, "CONFIG_ERROR")
	contains(t, h.Agent("mcp", "add", "cursor", "--command", os.Args[0], "--allow", "ech").Stdout, "CONFIG_ERROR")
}

func TestAnEmptyAllowIsRefused(t *testing.T) {
	h := newHome(t)
	for _, line := range [][]string{{"--mcp"}, {"mcp", "serve"}, {"mcp", "add", "cursor", "--command", os.Args[0]}} {
		r := h.Agent(append(line, "--allow", "")...)
		contains(t, r.Stdout+r.Stderr, "VALIDATION_ERROR", "--allow")
	}
}

func TestAGuessedToolLeadsToWhatItMeans(t *testing.T) {
	f := newFixture(mcp.Options{Progressive: true})
	issue := f.Group("issue", incur.GroupOptions{})
	run := func(*incur.Context[json.RawMessage]) (json.RawMessage, error) { return nil, nil }
	issue.Add(incur.Dynamic{Name: "list", Run: run}, incur.Dynamic{Name: "edit", Run: run}, incur.Dynamic{
		Name: "add-file", LocalOnly: true, Files: []string{"file"}, Input: json.RawMessage(`{"properties":{"file":{"type":"string"}}}`), Run: run,
	})
	c := connect(t, f.App)
	for name, want := range map[string]string{
		"issue_close":    "Nearest in meaning: issue_edit.",
		"issue_lsit":     "Did you mean issue_list?",
		"isue_lsit":      "Did you mean issue_list?",
		"issue_add_file": "Did you mean issue_add-file?",
	} {
		contains(t, c.call("get_tool_details", `{"name":"`+name+`"}`), want)
	}
}

func TestMustAskTakesNoYes(t *testing.T) {
	c := connect(t, newFixture(mcp.Options{}).App, "--must-ask")
	_, tools := c.tools()
	e2e.Lacks(t, string(tools["db_drop"].InputSchema), `"yes"`)
	contains(t, c.call("db_drop", `{"yes":true}`), "CONFIRMATION_REQUIRED")
}

func TestAddKeepsTheLimitsOfAnEntry(t *testing.T) {
	h := newHome(t)
	contains(t, h.add("cursor", "--allow", "read-only,db migrate", "--must-ask").Data, `"--mcp","--allow=read-only,db migrate","--must-ask"]`)
	contains(t, h.add("cursor").Data, `"unchanged"`)
	contains(t, h.add("cursor", "--region", "us").Data, `"--mcp","--region=us","--allow=read-only,db migrate","--must-ask"]`)
	contains(t, h.add("cursor", "--allow", "echo").Data, `"--mcp","--region=us","--allow=echo","--must-ask"]`)

	h.WriteFile(cursorFile, `{"mcpServers":{"tool":{"command":"tool","args":["mcp","serve","--allow","db"]}}}`)
	contains(t, h.add("cursor", "--region", "us").Data, `"--mcp","--region=us","--allow=db"]`)
}

func TestAddPassesOnEveryVariableThatChangesACall(t *testing.T) {
	type globals struct {
		Host string `env:"TOOL_HOST"`
	}
	type flags struct{ Debug bool }
	f := newFixture(mcp.Options{})
	f.Add(incur.Globals[globals]{})
	f.Extend(incur.Extension{Name: "http", Flags: flags{}})
	f.Extend(incur.Extension{Name: "config", Profiles: func(incur.Env, string) (incur.Profile, error) { return incur.Profile{}, nil }})
	h := home{incurtest.New(t, f.App), t}
	h.Env["HTTPS_PROXY"], h.Env["TOOL_PROFILE"] = "http://127.0.0.1:1", "work"
	contains(t, h.add("codex", "claude-desktop").Data, `"setByHand":["TOOL_PROFILE"]`)
	contains(t, h.read(".codex/config.toml"), `env_vars = ["INCUR_ALLOW", "TOOL_ALLOW", "TOOL_DEBUG", "TOOL_HOST", "TOOL_PROFILE", `, `"HTTPS_PROXY"]`)
}

func TestAddForOpenCode(t *testing.T) {
	h := newHome(t)
	h.Env["XDG_CONFIG_HOME"] = filepath.Join(h.Dir(), "xdg")
	self, _ := os.Executable()
	h.add("opencode", "--must-ask")
	var config struct {
		MCP map[string]struct {
			Type    string
			Command []string
		}
	}
	if err := json.Unmarshal([]byte(h.read("xdg/opencode/opencode.json")), &config); err != nil {
		t.Fatal(err)
	}
	equal(t, fmt.Sprint(config.MCP), "map[tool:{local ["+self+" --mcp --must-ask]}]")
	contains(t, h.add("opencode").Data, `"unchanged"`)
	contains(t, h.Agent("mcp", "doctor").Data, `"client":"opencode"`)
	contains(t, h.Agent("mcp", "remove", "opencode").Data, `"removed"`)

	h.WriteFile("opencode.jsonc", `{"mcp":{"tool":{"type":"local","command":["tool","--mcp"],"enabled":false}}} // mine`)
	h.add("opencode", "--project", "--lock-globals")
	contains(t, h.read("opencode.jsonc"), `"--lock-globals"`, `"enabled":false`, "// mine")
}

// needingAnAddress has commands that load only with a variable which no client knows of.
func needingAnAddress() fixture {
	f := newFixture(mcp.Options{Progressive: true})
	f.Add(incur.Lazy{Name: "remote", Load: func(_ context.Context, env incur.Env) ([]incur.Definition, error) {
		if env.Get("ADDRESS") == "" {
			return nil, &incur.Error{Code: "NO_ADDRESS", Message: "there is no address", Hint: "Set ADDRESS."}
		}
		return nil, nil
	}})
	return f
}

func TestDoctorFailsWhenCommandsCannotLoad(t *testing.T) {
	h := home{incurtest.New(t, needingAnAddress().App), t}
	h.Env[roleVariable], h.Env["GORACE"] = "address", quickExit
	contains(t, h.Agent("mcp", "doctor").Stdout, "MCP_UNHEALTHY", "there is no address", `"hint":"Set ADDRESS."`)
	h.Env["ADDRESS"] = "here"
	contains(t, h.Agent("mcp", "doctor").Stdout, `"ok":true`)

	self, _ := os.Executable()
	entry := `{"mcpServers":{"tool":{"command":%q,"args":[%s],"env":{"MCP_TEST_ROLE":"address"}}}}`
	h.WriteFile(cursorFile, fmt.Sprintf(entry, self, `"--mcp"`))
	contains(t, h.Agent("mcp", "doctor").Stdout, "MCP_UNHEALTHY", "with only this client's variables", "there is no address")
	h.WriteFile(cursorFile, fmt.Sprintf(entry, self, `"--mcp","--region=us"`))
	contains(t, h.Agent("mcp", "doctor").Stdout, `"ok":true`, "which were not tried")
}
