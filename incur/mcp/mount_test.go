package mcp_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/incur/mcp"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

// newForeign returns a server that is not built on incur, with two tools on each page of its list.
func newForeign(version string) *sdk.Server {
	server := sdk.NewServer(&sdk.Implementation{Name: "foreign"}, &sdk.ServerOptions{PageSize: 2})
	add := func(name string, hints *sdk.ToolAnnotations, run func(context.Context, *sdk.CallToolRequest) *sdk.CallToolResult) {
		schema := json.RawMessage(`{"type":"object","properties":{"maxDepth":{"type":"integer"}}}`)
		server.AddTool(&sdk.Tool{Name: name, Description: "Does " + name + ". At length.", Annotations: hints, InputSchema: schema},
			func(ctx context.Context, req *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
				return run(ctx, req), nil
			})
	}
	says := func(text string, more ...sdk.Content) *sdk.CallToolResult {
		return &sdk.CallToolResult{Content: append([]sdk.Content{&sdk.TextContent{Text: text}}, more...)}
	}
	fixed := func(result *sdk.CallToolResult) func(context.Context, *sdk.CallToolRequest) *sdk.CallToolResult {
		return func(context.Context, *sdk.CallToolRequest) *sdk.CallToolResult { return result }
	}
	reads := &sdk.ToolAnnotations{ReadOnlyHint: true}
	add("readFile", &sdk.ToolAnnotations{ReadOnlyHint: version != "2"}, fixed(says("a\nb")))
	add("read_file", reads, fixed(says("the other")))
	add("append", &sdk.ToolAnnotations{DestructiveHint: new(false)}, fixed(says("added")))
	add("unknown", nil, fixed(says("ran")))
	add("picture", reads, fixed(says("Look", &sdk.ImageContent{MIMEType: "image/png", Data: []byte("PNG")})))
	add("fail", reads, fixed(&sdk.CallToolResult{IsError: true, Content: says("no such thing").Content}))
	add("pid", reads, fixed(says(strconv.Itoa(os.Getpid()))))
	add("echo", reads, func(_ context.Context, req *sdk.CallToolRequest) *sdk.CallToolResult {
		result := says(`{"z": 1, "given": ` + string(req.Params.Arguments) + "}")
		result.StructuredContent = json.RawMessage(result.Content[0].(*sdk.TextContent).Text)
		return result
	})
	add("crash", reads, func(context.Context, *sdk.CallToolRequest) *sdk.CallToolResult {
		fmt.Fprintln(os.Stderr, "out of", os.Getenv("FOREIGN_TOKEN"))
		os.Exit(3)
		return nil
	})
	add("wait", reads, func(ctx context.Context, req *sdk.CallToolRequest) *sdk.CallToolResult {
		_ = req.Session.NotifyProgress(ctx, &sdk.ProgressNotificationParams{ProgressToken: req.Params.GetProgressToken(), Message: "Waiting", Progress: 1, Total: 4})
		<-ctx.Done()
		_ = os.WriteFile("cancelled", nil, 0o644)
		return says("")
	})
	if version == "2" {
		add("newcomer", reads, fixed(says("new")))
	}
	return server
}

func serveForeign() {
	log, _ := os.OpenFile("starts", os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o644)
	fmt.Fprint(log, "x")
	signal.Ignore(syscall.SIGTERM)
	_ = newForeign(os.Getenv("FOREIGN_VERSION")).Run(context.Background(), &sdk.StdioTransport{})
	if os.Getenv(roleVariable) == "stubborn" {
		time.Sleep(time.Minute)
	}
}

func mounting(opts mcp.MountOptions) *incur.App {
	app := incur.New("host", incur.Options{})
	app.Add(mcp.Mount("fs", opts))
	mcp.Install(app, mcp.Options{})
	return app
}

func playing(role string) mcp.MountOptions {
	self, _ := os.Executable()
	return mcp.MountOptions{Command: []string{self, "--mcp"}, Env: []string{roleVariable + "=" + role, "GORACE=" + quickExit}, TokenVariable: "FOREIGN_TOKEN"}
}

func expectMounted(t *testing.T, sh *incurtest.Shell, cases map[string]string) {
	for line, want := range cases {
		t.Run(line, func(t *testing.T) { contains(t, sh.Agent(strings.Fields("fs "+line)...).Stdout, want) })
	}
}

func TestMountedTools(t *testing.T) {
	foreign := sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return newForeign("") }, nil)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		equal(t, r.Header.Get("Authorization"), "Bearer hunter2")
		foreign.ServeHTTP(w, r)
	}))
	defer server.Close()
	for transport, opts := range map[string]mcp.MountOptions{"stdio": playing("foreign"), "HTTP": {URL: server.URL, TokenVariable: "FOREIGN_TOKEN"}} {
		t.Run(transport, func(t *testing.T) {
			sh := incurtest.New(t, mounting(opts))
			sh.Env["FOREIGN_TOKEN"] = "hunter2"
			expectMounted(t, sh, map[string]string{
				"read-file": `"data":"a\nb"`, "readFile": `"data":"a\nb"`, "read-file-2": "the other", "read_file": "the other",
				"append": "added", "unknown": incur.CodeConfirmationRequired, "unknown --yes": "ran",
				"echo --max-depth 9007199254740993": `"data":{"z":1,"given":{"maxDepth":9007199254740993}}`, "echo --max-depth x": incur.CodeValidation,
				"picture": `[{"type":"text","text":"Look"},{"type":"image","mimeType":"image/png","data":"UE5H"}]`,
				"fail":    `"code":"MCP_TOOL_FAILED","message":"no such thing"`, "nope": incur.CodeCommandNotFound,
			})
			equal(t, sh.Person("fs", "read-file").Stdout, "a\nb\n")
			equal(t, sh.Person("fs", "picture").Stdout, "Look\n[image/png, 3 B; --json has the bytes]\n")
		})
	}
}

func TestMountOfOurOwnServer(t *testing.T) {
	sh, own := incurtest.New(t, mounting(playing("content"))), incurtest.New(t, withContent(mcp.Options{}).App)
	for mounted, line := range map[string]string{"db-rows": "db rows", "chart": "chart", "links": "links", "db-drop --dry-run": "db drop --dry-run", "db-drop --yes": "db drop --yes", "db-migrate --to 2": "db migrate --to 2"} {
		equal(t, sh.Agent(strings.Fields("fs "+mounted)...).Data, own.Agent(strings.Fields(line)...).Data)
	}
	expectMounted(t, sh, map[string]string{"db-drop": incur.CodeConfirmationRequired, "count --to 1 --fail": `"data":[{"n":1}],"error":{"code":"BROKE"`, "count --to=-1 --limit 0": `"more":true`})
}

func TestMountedServerStartsOnlyForACall(t *testing.T) {
	h := home{incurtest.New(t, mounting(playing("foreign"))), t}
	run := func(line string) string { // with a new app, as each run of a tool has
		var stdout strings.Builder
		env := []string{"HOME=" + h.Dir(), "LocalAppData=" + h.Dir(), "FOREIGN_VERSION=" + h.Env["FOREIGN_VERSION"]}
		mounting(playing("foreign")).Run(t.Context(), incur.Process{Args: strings.Split(line, " "), Env: env, Dir: h.Dir(), Stdout: &stdout})
		return stdout.String()
	}
	run("--help")
	equal(t, h.read("starts"), "")
	contains(t, run("fs read-file"), `"ok":true`)
	contains(t, run("fs --help")+run("fs help echo")+run("__complete fish fs pi"), "Does wait\n", "--max-depth", "picture\t")
	equal(t, h.read("starts"), "x")

	h.Env["FOREIGN_VERSION"] = "2"
	contains(t, run("fs read-file"), "another effect")
	contains(t, run("fs read-file"), incur.CodeConfirmationRequired)
	h.Env["FOREIGN_VERSION"] = ""
	run("fs echo")
	h.Env["FOREIGN_VERSION"] = "2"
	contains(t, run("fs newcomer"), `"data":"new"`)
}

func TestMountOptions(t *testing.T) {
	opts := playing("foreign")
	opts.Exclude, opts.Effects = []string{"read_file"}, map[string]incur.Effect{"unknown": incur.Writes}
	sh := incurtest.New(t, mounting(opts))
	sh.Env["FOREIGN_TOKEN"] = "hunter2"
	expectMounted(t, sh, map[string]string{"read_file": incur.CodeCommandNotFound, "read-file-2": incur.CodeCommandNotFound, "unknown": "ran", "crash": mcp.CodeUnreachable})
	opts.Exclude = []string{"typo"}
	expectMounted(t, incurtest.New(t, mounting(opts)), map[string]string{"echo": "no tool of the server"})
	expectMounted(t, incurtest.New(t, mounting(mcp.MountOptions{Command: []string{"no-such-server"}})), map[string]string{"echo": "no-such-server cannot be started"})
	contains(t, sh.Agent("fs", "crash").Stdout, "out of [redacted]")
}

func TestMountedTokenFollowsNoRedirect(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the other origin was called") }))
	defer other.Close()
	server := httptest.NewServer(http.RedirectHandler(other.URL, http.StatusTemporaryRedirect))
	defer server.Close()
	r := incurtest.New(t, mounting(mcp.MountOptions{URL: server.URL + "?key=hunter2"})).Agent("fs", "echo")
	equal(t, r.Err.Code, mcp.CodeUnreachable)
	e2e.Lacks(t, r.Stdout, "hunter2")
}

func TestMountedProgressAndCancellation(t *testing.T) {
	app := mounting(playing("foreign"))
	h := home{incurtest.New(t, app), t}
	ctx, cancel := context.WithCancel(t.Context())
	var last incur.ProgressUpdate
	_, err := app.Invoke(ctx, incur.Request{Path: []string{"fs", "wait"}, Process: incur.Process{Dir: h.Dir()}, OnProgress: func(u incur.ProgressUpdate) {
		if last = u; u.Current > 0 {
			cancel()
		}
	}})
	equal(t, incur.AsError(err).Code, incur.CodeCancelled)
	equal(t, fmt.Sprint(last.Label, last.Current, last.Total), "Waiting1 4")
	eventually(t, func() bool { _, err := os.Stat(filepath.Join(h.Dir(), "cancelled")); return err == nil })
	equal(t, h.MCP("fs pid", "").Data, h.MCP("fs pid", "").Data)
	equal(t, h.MCP("fs crash", "").Err.Code, mcp.CodeUnreachable)
	contains(t, h.MCP("fs read-file", "").Stdout, `"ok":true`)
	h.MCP("fs crash", "")
}

func eventually(t *testing.T, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("it never happened")
		}
	}
}

func TestMountedServerDoesNotOutliveTheTool(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("it reads /proc")
	}
	self, _ := os.Executable()
	for name, end := range map[string]func(*os.Process) error{"SIGTERM": func(p *os.Process) error { return p.Signal(syscall.SIGTERM) }, "SIGKILL": (*os.Process).Kill} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			cmd := e2e.At(t, self).With(roleVariable+"=mounting", "GORACE="+quickExit).Command("--mcp")
			in, _ := cmd.StdinPipe()
			out, _ := cmd.StdoutPipe()
			equal(t, cmd.Start(), nil)
			pid := decode[struct{ Data string }](t, []byte(newClient(t, in, out).call("fs_pid", `{}`))).Data
			isRunning := func() bool {
				status, err := os.ReadFile("/proc/" + pid + "/stat")
				return err == nil && !strings.Contains(string(status), ") Z ")
			}
			equal(t, isRunning(), true)
			equal(t, end(cmd.Process), nil)
			_ = cmd.Wait()
			if name == "SIGTERM" { // it has been waited for, not only tied
				_, err := os.Stat("/proc/" + pid)
				equal(t, os.IsNotExist(err), true)
			}
			eventually(t, func() bool { return !isRunning() })
		})
	}
}
