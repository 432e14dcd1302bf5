package httpapi_test

import (
	"context"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/httpapi"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/incur/mcp"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

type cloudFlags struct {
	Endpoint string `local:"" env:"ENDPOINT" xor:"place"`
	Site     string `xor:"place"`
	Region   string
}

type fileArgs struct{ LogFile string }

type whereArgs struct {
	Files fileArgs `embed:"" local:""`
}

// cloudApp has the command where, which returns the flags that it got.
func cloudApp(opts mcp.Options) (*incur.App, *mcp.Server) {
	var globals incur.Globals[cloudFlags]
	where := func(c *incur.Context[whereArgs]) (string, error) {
		g := globals.Get(c.Call)
		c.Suggest("Look again", "where")
		return strings.Join([]string{g.Endpoint, g.Region, c.Args.Files.LogFile}, "|"), nil
	}
	app := incur.New("cloud", incur.Options{Config: &incur.Config{}})
	app.Add(globals,
		incur.Command[whereArgs, string]{Name: "where", Effect: incur.ReadOnly, Run: where},
		incur.Command[whereArgs, string]{Name: "wipe", Effect: incur.Destructive, Run: where})
	return app, mcp.Install(app, opts)
}

func body(handler http.Handler, target string) string { return get(handler, target).Body.String() }

func overHTTPMCP(handler http.Handler, method, params string) string {
	return post(handler, "/mcp", `{"jsonrpc":"2.0","id":1,"method":"`+method+`","params":`+params+`}`).Body.String()
}

const onlyTheOperator = "can be set only by whoever runs the server"

func TestALocalFieldWorksOnTheCommandLine(t *testing.T) {
	app, _ := cloudApp(mcp.Options{})
	sh := incurtest.New(t, app)
	sh.WriteFile("cloud.json", `{"options":{"endpoint":"a"}}`)
	for _, flags := range []string{"--endpoint a", `--input-json {"endpoint":"a"}`, "--config cloud.json"} {
		e2e.Contains(t, sh.Agent(strings.Fields("where --log-file b "+flags)...).Stdout, `"data":"a||b"`)
	}
	e2e.Contains(t, sh.Agent("where", "--schema").Stdout, `"endpoint"`, `"logFile"`)
}

func TestALocalFieldIsClosedToAServersCallers(t *testing.T) {
	app, server := cloudApp(mcp.Options{})
	p := incur.Process{Env: []string{"ENDPOINT=mine"}}
	handler := httpapi.Handler(app, p, httpapi.Options{MCP: server.Handler})

	e2e.Contains(t, body(handler, "/where?region=eu"), `"data":"mine|eu|"`)
	for _, key := range []string{"endpoint", "logFile"} {
		input := `{"` + key + `":"theirs"}`
		e2e.Contains(t, body(handler, "/where?"+key+"=theirs"), onlyTheOperator, `"path":"`+key+`"`)
		e2e.Contains(t, post(handler, "/where", input).Body.String(), onlyTheOperator)
		e2e.Contains(t, overStdio(t, app, p, "where", input), onlyTheOperator)
		e2e.Contains(t, overHTTPMCP(handler, "tools/call", `{"name":"where","arguments":`+input+`}`), onlyTheOperator)
	}
	e2e.Contains(t, body(handler, "/where?site=theirs"), "cannot be used together")
	for _, published := range []string{body(handler, "/openapi.json"), overHTTPMCP(handler, "tools/list", `{}`), body(handler, "/where?endpont=a")} {
		e2e.Contains(t, published, "region")
		e2e.Lacks(t, published, "endpoint", "logFile")
	}
}

func TestLockGlobalsAsAnOption(t *testing.T) {
	const setRegion = `{"name":"where","arguments":{"region":"us"}}`
	app, server := cloudApp(mcp.Options{})
	handler := httpapi.Handler(app, incur.Process{}, httpapi.Options{MCP: server.Handler, LockGlobals: true})
	e2e.Contains(t, body(handler, "/where?region=us"), onlyTheOperator)
	e2e.Contains(t, overHTTPMCP(handler, "tools/call", setRegion), onlyTheOperator)
	e2e.Lacks(t, body(handler, "/openapi.json")+overHTTPMCP(handler, "tools/list", `{}`), "region")
	e2e.Contains(t, post(handler, "/wipe", `{"yes":true}`).Body.String(), `"ok":true`)

	app, server = cloudApp(mcp.Options{LockGlobals: true})
	e2e.Contains(t, overHTTPMCP(server.Handler(incur.Process{}), "tools/call", setRegion), onlyTheOperator)
	e2e.Contains(t, overStdio(t, app, incur.Process{}, "where", `{"region":"us"}`), onlyTheOperator)
}

// served runs "serve" with flags, and passes the process of its calls to use. It returns stderr.
func served(t *testing.T, flags string, use func(app *incur.App, p incur.Process)) string {
	t.Helper()
	app, server := cloudApp(mcp.Options{})
	httpapi.Install(app, httpapi.Options{MCP: func(p incur.Process) http.Handler {
		use(app, p)
		return server.Handler(p)
	}})
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "operator.json"), nil, 0o644); err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var stderr strings.Builder
	app.Run(ctx, incur.Process{Args: strings.Fields("serve --addr 127.0.0.1:0 " + flags), Dir: dir, Stdout: stopper(stop), Stderr: &stderr})
	return stderr.String()
}

// stopper ends a server when it says that it listens.
type stopper func()

func (s stopper) Write(p []byte) (int, error) {
	s()
	return len(p), nil
}

func TestLockGlobalsAsAFlag(t *testing.T) {
	var answers string
	served(t, "--lock-globals --region eu", func(app *incur.App, p incur.Process) {
		handler := httpapi.Handler(app, p, httpapi.Options{})
		answers = body(handler, "/where") + body(handler, "/where?region=us")
	})
	e2e.Contains(t, answers, `"data":"|eu|"`, onlyTheOperator)

	app, _ := cloudApp(mcp.Options{})
	for _, line := range []string{"--mcp --lock-globals", "--lock-globals --mcp", "mcp serve --lock-globals"} {
		e2e.Contains(t, overStdio(t, app, incur.Process{Args: strings.Fields(line)}, "where", `{"region":"us"}`), onlyTheOperator)
	}
}

func TestAServerNamesTheGlobalFlagsThatCallersCanSet(t *testing.T) {
	const notice = "Warning: callers can set these global flags over yours: --site, --region. To stop that, "
	stderrOf := func(start func(*incur.App, *mcp.Server, incur.Process)) string {
		var stderr strings.Builder
		app, server := cloudApp(mcp.Options{})
		start(app, server, incur.Process{Stderr: &stderr})
		return stderr.String()
	}
	for name, tc := range map[string]struct{ got, want string }{
		"serve":        {served(t, "", func(*incur.App, incur.Process) {}), notice + "add --lock-globals.\n"},
		"serve locked": {served(t, "--lock-globals", func(*incur.App, incur.Process) {}), ""},
		"stdio": {stderrOf(func(app *incur.App, _ *mcp.Server, p incur.Process) {
			overStdio(t, app, p, "where", `{}`)
		}), notice + "add --lock-globals.\n"},
		"an API with MCP": {stderrOf(func(app *incur.App, server *mcp.Server, p incur.Process) {
			overHTTPMCP(httpapi.Handler(app, p, httpapi.Options{MCP: server.Handler}), "tools/list", `{}`)
		}), notice + "set httpapi.Options.LockGlobals.\n"},
		"MCP alone": {stderrOf(func(_ *incur.App, server *mcp.Server, p incur.Process) {
			overHTTPMCP(server.Handler(p), "tools/list", `{}`)
		}), notice + "set mcp.Options.LockGlobals.\n"},
	} {
		if tc.got != tc.want {
			t.Errorf("%s: stderr is %q, want %q", name, tc.got, tc.want)
		}
	}
}

func TestSuggestionsToTheNetworkHoldNothingOfTheOperators(t *testing.T) {
	var answers string
	served(t, "--endpoint private --config operator.json", func(app *incur.App, p incur.Process) {
		handler := httpapi.Handler(app, p, httpapi.Options{})
		_, next, _ := strings.Cut(body(handler, "/where?region=us"), `"meta"`)
		answers = next + post(handler, "/wipe", `{}`).Body.String()
	})
	e2e.Contains(t, answers, `"cloud --region=us where"`, `"cloud wipe --yes"`)
	e2e.Lacks(t, answers, "private", "operator.json")

	app, _ := cloudApp(mcp.Options{})
	own := overStdio(t, app, incur.Process{Args: []string{"--mcp", "--endpoint=private"}}, "where", `{}`)
	e2e.Contains(t, own, "cloud --endpoint=private where")
}
