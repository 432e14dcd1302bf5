package mcp_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/incur/mcp"
	"github.com/incurgo/incur-go/output"
)

func validate(t *testing.T, schema []byte, value string) error {
	t.Helper()
	parse := func(text []byte) any {
		parsed, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
		if err != nil {
			t.Fatal(err)
		}
		return parsed
	}
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("urn:schema", parse(schema)); err != nil {
		t.Fatal(err)
	}
	return compiler.MustCompile("urn:schema").Validate(parse([]byte(value)))
}

type callCase struct{ tool, arguments, want string }

// checkCalls also validates each envelope against its tool's output schema.
func checkCalls(t *testing.T, c *client, cases []callCase) {
	t.Helper()
	_, tools := c.tools()
	for _, test := range cases {
		envelope := c.call(test.tool, test.arguments)
		contains(t, envelope, test.want)
		if err := validate(t, []byte(cmp.Or(string(tools[test.tool].OutputSchema), "{}")), envelope); err != nil {
			t.Errorf("%s %s: %v", test.tool, test.arguments, err)
		}
	}
}

func TestList(t *testing.T) {
	f := newFixture(mcp.Options{})
	if err := f.Check(); err != nil {
		t.Error(err)
	}
	names, tools := connect(t, f.App).tools()
	equal(t, names, "count db_drop db_migrate db_rows echo noise panic wait")
	for name, want := range map[string]string{
		"echo":       `{"idempotentHint":true,"readOnlyHint":true}`,
		"db_migrate": `{"idempotentHint":false,"readOnlyHint":false}`,
		"db_drop":    `{"destructiveHint":true,"idempotentHint":false,"readOnlyHint":false}`,
	} {
		equal(t, string(tools[name].Annotations), want)
	}
	equal(t, validate(t, tools["db_drop"].InputSchema, `{"yes":true,"dryRun":true,"region":"us"}`), nil)
	if validate(t, tools["echo"].InputSchema, `{"id":1,"yes":true}`) == nil || validate(t, tools["count"].OutputSchema, `{"ok":true,"data":[{"n":"x"}]}`) == nil {
		t.Error("a schema admits too much")
	}
	contains(t, tools["count"].Description, "stopped after 1000")
}

func TestCalls(t *testing.T) {
	checkCalls(t, connect(t, newFixture(mcp.Options{StreamLimit: 3}).App, "--region", "us"), []callCase{
		{"echo", `{"id":9007199254740993,"text":"<--json>"}`, `{"ok":true,"data":{"id":9007199254740993,"text":"<--json>","region":"us","caller":"mcp true"}}`},
		{"echo", `{"id":1,"region":"ap"}`, `"region":"ap"`},
		{"echo", `{"id":"x"}`, `"fieldErrors":[{"path":"id"`},
		{"echo", `null`, `"fieldErrors":[{"path":"id"`},
		{"echo", `{"id":1,"id":2}`, incur.CodeValidation},
		{"echo", `[1]`, incur.CodeValidation},
		{"db_drop", `{}`, incur.CodeConfirmationRequired},
		{"db_drop", `{"yes":true}`, `{"ok":true,"data":false}`},
		{"db_drop", `{"dryRun":true}`, `{"ok":true,"data":true}`},
		{"panic", `{}`, `{"ok":false,"error":{"code":"INTERNAL","message":"panic: oh no"}}`},
		{"count", `{"to":0}`, `{"ok":true,"data":[]}`},
		{"count", `{"to":3}`, `{"ok":true,"data":[{"n":1},{"n":2},{"n":3}]}`},
		{"count", `{"to":-1}`, `{"ok":true,"data":[{"n":1},{"n":2},{"n":3}],"meta":{"more":true,"notice":"The list is cut short: count was stopped before its end, at the limit of 3 items`},
		{"db_migrate", `{"to":-1}`, `{"ok":false,"data":[{"n":1},{"n":2},{"n":3}],"error":{"code":"STREAM_LIMIT"`},
		{"count", `{"to":1,"fail":true}`, `{"ok":false,"data":[{"n":1}],"error":{"code":"BROKE","message":"it broke","hint":"Mend it.","details":{"at":1}}}`},
		{"count", `{"fail":true}`, `{"ok":false,"error":{"code":"BROKE"`},
		{"count", `{"to":-1,"pad":17000000}`, `"data":[],"meta":{"more":true,"notice":"The list is cut short: count was stopped before its end, at the limit of 16 MiB`},
	})
}

func TestTOON(t *testing.T) {
	c := connect(t, newFixture(mcp.Options{Format: output.TOON}).App)
	result := decode[toolResult](t, c.request("tools/call", callParams("count", `{"to":2}`)).Result)
	equal(t, result.Content[0].Text, "ok: true\ndata[2]{n}:\n  1\n  2")
	equal(t, string(result.StructuredContent), `{"ok":true,"data":[{"n":1},{"n":2}]}`)
	contains(t, string(c.request("tools/call", callParams("echo", `{"id":9007199254740993}`)).Result), "id: 9007199254740993")
}

func TestOnlyChosenCommandsCanBeCalled(t *testing.T) {
	c := connect(t, newFixture(mcp.Options{
		Include: []string{"db", "echo"}, Exclude: []string{"db drop"}, Rename: map[string]string{"db rows": "rows"},
	}).App)
	names, _ := c.tools()
	equal(t, names, "db_migrate echo rows")
	contains(t, c.call("rows", `{}`), `"n":199`)
	for _, name := range []string{"db_drop", "db_rows", "count", "hidden", "local", "raw", "mcp_add", "completions", ""} {
		m := c.request("tools/call", callParams(name, `{"yes":true}`))
		if m.Error == nil || m.Error.Code != -32602 {
			t.Fatalf("%s: got %s", name, m.Result)
		}
		contains(t, string(m.Error.Data), incur.CodeCommandNotFound)
	}
	contains(t, c.request("tools/call", callParams("ecoh", `{}`)).Error.Message, "Did you mean echo?")
}

func TestObserversSeeRefusals(t *testing.T) {
	f := newFixture(mcp.Options{Exclude: []string{"panic"}})
	seen := make(chan string, 3)
	f.Observe(func(o incur.Outcome) {
		if o.Call.Transport == "mcp" {
			seen <- o.Err.Code
		}
	})
	c := connect(t, f.App)
	for _, test := range []callCase{{"panic", `{}`, incur.CodeCommandNotFound}, {"echo", `{}`, incur.CodeValidation}} {
		c.request("tools/call", callParams(test.tool, test.arguments))
		equal(t, receive(t, seen), test.want)
	}
}

func TestSingleCommand(t *testing.T) {
	app := incur.New("greet", incur.Options{})
	app.Add(plain("", "", incur.ReadOnly, func(c *incur.Call) (string, error) { return c.Command, nil }))
	mcp.Install(app, mcp.Options{})
	equal(t, connect(t, app).call("greet", `{}`), `{"ok":true,"data":"greet"}`)
}

func TestLargeAppIsOnePage(t *testing.T) {
	app := incur.New("big", incur.Options{})
	for n := range 1001 {
		app.Add(plain(fmt.Sprint("c", n), "", incur.ReadOnly, func(*incur.Call) (int, error) { return n, nil }))
	}
	mcp.Install(app, mcp.Options{})
	_, tools := connect(t, app).tools()
	equal(t, len(tools), 1001)
}

func TestFaultyCommandLeavesTheOthers(t *testing.T) {
	f := newFixture(mcp.Options{})
	type badArgs struct{ C chan int }
	f.Add(incur.Command[badArgs, int]{Name: "bad", Run: func(*incur.Context[badArgs]) (int, error) { return 0, nil }})
	checkCalls(t, connect(t, f.App), []callCase{{"bad", `{}`, incur.CodeInternal}, {"echo", `{"id":1}`, `"ok":true`}})
}

func TestASchemaThatTheSDKRefusesLeavesTheServerUp(t *testing.T) {
	f := newFixture(mcp.Options{})
	f.Add(incur.Dynamic{Name: "odd", Input: []byte(`{"properties":{"x":{"type":"number","x-mcp-header":"X"}}}`),
		Run: func(c *incur.Context[json.RawMessage]) (json.RawMessage, error) { return c.Args, nil }})
	checkCalls(t, connect(t, f.App), []callCase{{"odd", `{"x":1}`, `"data":{"x":1}`}})
}

func TestFaultyOptions(t *testing.T) {
	for want, opts := range map[string]mcp.Options{
		`Exclude has "db dorp"`:            {Exclude: []string{"db dorp"}},
		`Include has "hidden"`:             {Include: []string{"hidden"}},
		`Rename has "db"`:                  {Rename: map[string]string{"db": "x"}},
		`both the MCP tool "db_drop"`:      {Rename: map[string]string{"echo": "db_drop"}},
		`"a.b" is not 1 to 64`:             {Rename: map[string]string{"echo": "a.b"}},
		`aaaa" is not 1 to 64`:             {Rename: map[string]string{"echo": strings.Repeat("a", 65)}},
		`Format is "csv"`:                  {Format: output.CSV},
		`StreamLimit is -1`:                {StreamLimit: -1},
		`Hosts has "a.test:80"`:            {Hosts: []string{"a.test:80"}},
		`Origins has "http://a.test/page"`: {Origins: []string{"http://a.test/page"}},
	} {
		f := newFixture(opts)
		contains(t, fmt.Sprint(f.Check()), want)
		r := incurtest.New(t, f.App).Agent("--mcp")
		contains(t, r.Stderr, want)
		equal(t, r.Stdout, "")
		equal(t, r.ExitCode, 1)
	}
}

func TestDiscovery(t *testing.T) {
	c := connect(t, newFixture(mcp.Options{Progressive: true, Exclude: []string{"noise"}}).App)
	names, tools := c.tools()
	equal(t, names, "call_read_tool call_write_tool get_tool_details search_tools")
	contains(t, string(tools["call_read_tool"].Annotations), `"readOnlyHint":true`)
	contains(t, string(tools["call_write_tool"].Annotations), `"destructiveHint":true`)
	checkCalls(t, c, []callCase{
		{"search_tools", `{"query":"migration"}`, `{"tools":[{"name":"db_migrate","summary":"Apply changes to the tables","effect":"writes"}],"total":1}`},
		{"search_tools", `{"query":"ROW","limit":1}`, `[{"name":"db_rows","summary":"List the rows of a table","effect":"read-only"}],"total":2,"nextOffset":1}`},
		{"search_tools", `{"query":"row","offset":1}`, `"effect":"destructive"}],"total":2}`},
		{"search_tools", `{"query":"show the rows"}`, `{"tools":[{"name":"db_rows"`},
		{"get_tool_details", `{"name":"apply_migrations"}`, `"suggestions":["db_migrate"]`},
		{"search_tools", `{"offset":9223372036854775807}`, `{"tools":[],"total":7}`},
		{"search_tools", `{"query":"hidden noise"}`, `{"tools":[],"total":0}`},
		{"search_tools", `{"limit":0}`, `"hint":"See the input schema of search_tools.","fieldErrors":[{"path":"limit"`},
		{"get_tool_details", `{"name":"db_drop"}`, `"callWith":"call_write_tool","inputSchema":{"properties":{"region"`},
		{"get_tool_details", `{"name":"noise"}`, incur.CodeCommandNotFound},
		{"call_read_tool", `{"name":"echo","arguments":{"id":9007199254740993},"filterOutput":"id"}`, `{"ok":true,"data":{"id":9007199254740993}}`},
		{"call_read_tool", `{"name":"echo","arguments":{"id":"x"}}`, `"fieldErrors":[{"path":"id"`},
		{"call_read_tool", `{"name":"db_rows","tokenLimit":1,"tokenOffset":5}`, `"data":[{"n":5,"pad":"some padding"}],"meta":{"nextOffset":6`},
		{"call_read_tool", `{"name":"db_drop","arguments":{"yes":true}}`, "db_drop is not read-only"},
		{"call_read_tool", `{"name":"db_migrate"}`, "db_migrate is not read-only"},
		{"call_read_tool", `{}`, `"fieldErrors":[{"path":"name"`},
		{"call_write_tool", `{"name":"db_drop"}`, incur.CodeConfirmationRequired},
		{"call_write_tool", `{"name":"db_drop","yes":true}`, incur.CodeValidation},
		{"call_write_tool", `{"name":"db_drop","arguments":{"yes":true}}`, `{"ok":true,"data":false}`},
		{"call_write_tool", `{"name":"db_rows","tokenLimit":9}`, incur.CodeValidation},
		{"call_write_tool", `{"name":"noise"}`, incur.CodeCommandNotFound},
		{"call_write_tool", `{"name":"db_migrate","arguments":{"to":2,"pad":1},"filterOutput":"n"}`, `{"ok":true,"data":[{"n":1},{"n":2}]}`},
	})
	equal(t, len(c.progress), 2)
	equal(t, c.request("tools/call", callParams("echo", `{"id":1}`)).Error.Code, -32602)
}

func TestAResultTooDeepForTheProtocolIsAnswered(t *testing.T) {
	f := newFixture(mcp.Options{})
	type depth struct{ Levels int }
	f.Add(incur.Command[depth, json.RawMessage]{Name: "deep", Run: func(c *incur.Context[depth]) (json.RawMessage, error) {
		return []byte(strings.Repeat("[", c.Args.Levels) + strings.Repeat("]", c.Args.Levels)), nil
	}})
	c := connect(t, f.App)
	contains(t, c.call("deep", `{"levels":9989}`), `"ok":true`)
	contains(t, c.call("deep", `{"levels":9999}`), incur.CodeInternal)
}

func TestANameThatClientsRefuseIsCutToFit(t *testing.T) {
	app, long := incur.New("tool", incur.Options{}), strings.Repeat("a", 70)
	for _, name := range []string{long + "1", long + "2", "größe"} {
		app.Add(plain(name, "", incur.ReadOnly, func(c *incur.Call) (string, error) { return c.Command, nil }))
	}
	mcp.Install(app, mcp.Options{})
	c := connect(t, app)
	names, _ := c.tools()
	var ran string
	for name := range strings.FieldsSeq(names) {
		equal(t, regexp.MustCompile(`^[a-z0-9_-]{1,64}$`).MatchString(name), true)
		ran += c.call(name, `{}`)
	}
	contains(t, ran, long+"1", long+"2", "größe")
}
