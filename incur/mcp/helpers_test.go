package mcp_test

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/mcp"
	"github.com/incurgo/incur-go/output"
)

// roleVariable makes the test binary play the tool, or a child of it.
const roleVariable = "MCP_TEST_ROLE"

func TestMain(m *testing.M) {
	switch os.Getenv(roleVariable) {
	case "":
		if !slices.Contains(os.Args, "--mcp") { // as doctor starts it with a client's few variables
			os.Exit(m.Run())
		}
	case "child":
		input, _ := io.ReadAll(os.Stdin)
		fmt.Printf("child read %d bytes\n", len(input))
		return
	case "foreign", "stubborn":
		serveForeign()
		return
	case "faulty":
		serveFaulty()
		return
	case "mounting":
		mounting(mcp.MountOptions{Command: []string{os.Args[0]}, Env: []string{roleVariable + "=stubborn"}}).Main()
	case "content":
		withContent(mcp.Options{}).Main()
	case "secrets":
		withSecrets().Main()
	case "address":
		needingAnAddress().Main()
	case "mute":
		time.Sleep(time.Minute)
	case "banner":
		fmt.Println("Welcome!")
	}
	newFixture(mcp.Options{}).Main()
}

type echoArgs struct {
	ID   int64  `required:"" help:"Any number."`
	Text string `default:"hi"`
}

type echoed struct {
	ID     int64  `json:"id"`
	Text   string `json:"text"`
	Region string `json:"region"`
	Caller string `json:"caller"`
}

type countArgs struct {
	To   int `help:"Where to stop; -1 is never."`
	Pad  int
	Fail bool
}

type row struct {
	N   int    `json:"n"`
	Pad string `json:"pad,omitempty"`
}

type globalFlags struct {
	Region string `default:"eu"`
}

// fixture is an app with a command of every kind.
type fixture struct {
	*incur.App
	server  *mcp.Server
	waiting chan struct{} // gets a value when wait starts
	stopped chan error    // and this one when it ends
}

func count(c *incur.Context[countArgs], send func(row) error) error {
	for n := 1; n != c.Args.To+1; n++ {
		if err := send(row{n, strings.Repeat("x", c.Args.Pad)}); err != nil {
			return err
		}
	}
	if c.Args.Fail {
		return &incur.Error{Code: "BROKE", Message: "it broke", Hint: "Mend it.", Details: map[string]any{"at": c.Args.To}}
	}
	return nil
}

func plain[O any](name, summary string, effect incur.Effect, run func(*incur.Call) (O, error)) incur.Command[incur.None, O] {
	return incur.Command[incur.None, O]{
		Name: name, Summary: summary, Effect: effect, DryRun: effect == incur.Destructive,
		Run: func(c *incur.Context[incur.None]) (O, error) { return run(c.Call) },
	}
}

func newFixture(opts mcp.Options) fixture {
	f := fixture{App: incur.New("tool", incur.Options{Summary: "Test things", Version: "1.2.3"}), waiting: make(chan struct{}, 8), stopped: make(chan error, 8)}
	f.server = mcp.Install(f.App, opts)
	var globals incur.Globals[globalFlags]
	dryRun := func(c *incur.Call) (bool, error) { return c.DryRun, nil }
	hidden, local := plain("hidden", "", incur.Writes, dryRun), plain("local", "", incur.Writes, dryRun)
	hidden.Hidden, local.LocalOnly = true, true
	f.Add(globals, hidden, local,
		incur.Command[echoArgs, echoed]{Name: "echo", Summary: "Repeat the input", Effect: incur.ReadOnly, Run: func(c *incur.Context[echoArgs]) (echoed, error) {
			return echoed{c.Args.ID, c.Args.Text, globals.Get(c.Call).Region, fmt.Sprint(c.Transport, " ", c.Agent, c.Header("X-User"))}, nil
		}},
		incur.Command[countArgs, row]{Name: "count", Effect: incur.ReadOnly, Stream: count},
		plain("raw", "", incur.ReadOnly, func(*incur.Call) (output.Raw, error) { return nil, nil }),
		plain("panic", "", incur.Writes, func(*incur.Call) (bool, error) { panic("oh no") }),
		plain("wait", "", incur.ReadOnly, func(c *incur.Call) (bool, error) {
			c.Progress("Waiting", 0)
			f.waiting <- struct{}{}
			<-c.Context().Done()
			fmt.Fprintln(c.Stderr(), "cleaned up")
			f.stopped <- c.Context().Err()
			return false, c.Context().Err()
		}),
		plain("noise", "", incur.Writes, func(*incur.Call) (int, error) {
			fmt.Println("printed")
			input, _ := io.ReadAll(os.Stdin)
			child := exec.Command(os.Args[0])
			child.Env, child.Stdin, child.Stdout = append(os.Environ(), roleVariable+"=child"), os.Stdin, os.Stdout
			return len(input), child.Run()
		}),
	)
	f.Group("db", incur.GroupOptions{}).Add(
		incur.Command[countArgs, row]{Name: "migrate", Summary: "Apply changes to the tables", Stream: count},
		plain("drop", "Delete every row", incur.Destructive, dryRun),
		plain("rows", "List the rows of a table", incur.ReadOnly, func(*incur.Call) (rows []row, _ error) {
			for n := range 200 {
				rows = append(rows, row{n, "some padding"})
			}
			return rows, nil
		}),
	)
	return f
}

// client speaks the protocol as text, so that no decoder can hide a fault.
type client struct {
	t        testing.TB
	in       io.WriteCloser
	lines    chan string
	id       int
	progress []progress
}

type progress struct {
	Progress, Total float64
	Message         string
}

type message struct {
	ID     int
	Method string
	Params progress
	Result json.RawMessage
	Error  *struct {
		Code    int
		Message string
		Data    json.RawMessage
	}
}

const initializeParams = `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}`

func newClient(t testing.TB, in io.WriteCloser, out io.Reader) *client {
	return newClientAs(t, "2025-06-18", in, out)
}

func newClientAs(t testing.TB, revision string, in io.WriteCloser, out io.Reader) *client {
	c := &client{t: t, in: in, lines: make(chan string, 256)}
	go func() {
		defer close(c.lines)
		for lines := bufio.NewReader(out); ; {
			line, err := lines.ReadString('\n')
			if err != nil {
				return
			}
			c.lines <- line
		}
	}()
	c.request("initialize", strings.Replace(initializeParams, "2025-06-18", revision, 1))
	c.send(`{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	return c
}

// connect runs "tool --mcp" in memory, and checks that it ends well.
func connect(t testing.TB, app *incur.App, flags ...string) *client {
	return connectAs(t, "2025-06-18", app, flags...)
}

func connectAs(t testing.TB, revision string, app *incur.App, flags ...string) *client {
	stdin, in := io.Pipe()
	out, stdout := io.Pipe()
	exit := make(chan int, 1)
	go func() {
		defer stdout.Close()
		defer stdin.Close()
		exit <- app.Run(context.Background(), incur.Process{Args: append(flags, "--mcp"), Stdin: stdin, Stdout: stdout})
	}()
	t.Cleanup(func() {
		in.Close()
		if code := receive(t, exit); code != 0 {
			t.Errorf("the server's exit code is %d", code)
		}
	})
	return newClientAs(t, revision, in, out)
}

func receive[T any](t testing.TB, from <-chan T) (value T) {
	t.Helper()
	select {
	case value = <-from:
	case <-time.After(time.Minute):
		t.Fatal("nothing happened in a minute")
	}
	return value
}

func decode[T any](t testing.TB, text []byte) (value T) {
	t.Helper()
	if err := json.Unmarshal(text, &value); err != nil {
		t.Fatalf("%v in %.200q", err, text)
	}
	return value
}

func contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %s in %.2000s", part, text)
		}
	}
}

func equal[T comparable](t testing.TB, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}

func (c *client) send(line string) {
	c.t.Helper()
	if _, err := io.WriteString(c.in, line+"\n"); err != nil {
		c.t.Fatal(err)
	}
}

func requestLine(id int, method, params string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`, id, method, params)
}

func callParams(name, arguments string) string {
	return fmt.Sprintf(`{"name":%q,"arguments":%s,"_meta":{"progressToken":"p"}}`, name, arguments)
}

func cancelLine(id int) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":%d}}`, id)
}

func (c *client) start(method, params string) {
	c.id++
	c.send(requestLine(c.id, method, params))
}

// answer returns the next response, and keeps the progress before it.
func (c *client) answer() message {
	c.t.Helper()
	for c.progress = nil; ; {
		m := decode[message](c.t, []byte(receive(c.t, c.lines)))
		if m.Method == "" {
			return m
		}
		c.progress = append(c.progress, m.Params)
	}
}

func (c *client) request(method, params string) message {
	c.t.Helper()
	c.start(method, params)
	m := c.answer()
	equal(c.t, m.ID, c.id)
	return m
}

type toolResult struct {
	Content           []struct{ Text string }
	StructuredContent json.RawMessage
	IsError           bool
}

// call returns a tool's envelope, having checked the result around it.
func (c *client) call(name, arguments string) string {
	c.t.Helper()
	result := decode[toolResult](c.t, c.request("tools/call", callParams(name, arguments)).Result)
	var text bytes.Buffer
	json.HTMLEscape(&text, []byte(result.Content[0].Text)) // as the SDK writes structured content
	equal(c.t, text.String(), string(result.StructuredContent))
	equal(c.t, result.IsError, !decode[output.Envelope](c.t, result.StructuredContent).OK)
	return result.Content[0].Text
}

type listedTool struct {
	Name, Description                      string
	InputSchema, OutputSchema, Annotations json.RawMessage
}

// tools returns the listed names, joined by spaces, and the tools.
func (c *client) tools() (string, map[string]listedTool) {
	var names []string
	byName := map[string]listedTool{}
	for _, t := range decode[struct{ Tools []listedTool }](c.t, c.request("tools/list", `{}`).Result).Tools {
		names, byName[t.Name] = append(names, t.Name), t
	}
	return strings.Join(names, " "), byName
}
