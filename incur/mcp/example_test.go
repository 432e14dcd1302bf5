package mcp_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/mcp"
	"github.com/incurgo/incur-go/output"
)

type greetArgs struct {
	Name string `arg:"" help:"Who to greet."`
}

func greeter() *incur.App {
	app := incur.New("greet", incur.Options{Version: "1.0.0"})
	app.Add(incur.Command[greetArgs, string]{Effect: incur.ReadOnly, Run: func(c *incur.Context[greetArgs]) (string, error) {
		return "Hello, " + c.Args.Name, nil
	}})
	return app
}

func ExampleInstall() {
	app := greeter()
	mcp.Install(app, mcp.Options{})

	// A program would call app.Main, and a client would write these lines.
	var answers strings.Builder
	app.Run(context.Background(), incur.Process{Args: []string{"--mcp"}, Stdout: &answers, Stdin: strings.NewReader(`
		{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25"}}
		{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"greet","arguments":{"name":"Ann"}}}
	`)})
	for answer := range strings.Lines(answers.String()) {
		if strings.Contains(answer, `"id":2`) {
			fmt.Print(answer)
		}
	}
	// Output:
	// {"jsonrpc":"2.0","id":2,"result":{"content":[{"type":"text","text":"{\"ok\":true,\"data\":\"Hello, Ann\"}"}],"structuredContent":{"ok":true,"data":"Hello, Ann"}}}
}

func ExampleOptions() {
	app := greeter()
	mcp.Install(app, mcp.Options{
		Exclude: []string{"db drop"},
		Rename:  map[string]string{"greet": "say_hello"},
		Format:  output.TOON,
	})
	fmt.Println(app.Check())
	// Output:
	// greet: mcp.Options.Exclude has "db drop", which is not the full name of a command that can be a tool
}

func ExampleServer_Handler() {
	app := greeter()
	server := mcp.Install(app, mcp.Options{LockGlobals: true})
	mux := http.NewServeMux()
	mux.Handle("/mcp", server.Handler(incur.CurrentProcess()))

	request := httptest.NewRequest(http.MethodPost, "http://localhost/mcp", strings.NewReader(
		`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"greet","arguments":{"name":"Ann"}}}`))
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json, text/event-stream")
	response := httptest.NewRecorder()
	mux.ServeHTTP(response, request)
	fmt.Print(response.Body)
	// Output:
	// event: message
	// data: {"jsonrpc":"2.0","id":1,"result":{"content":[{"type":"text","text":"{\"ok\":true,\"data\":\"Hello, Ann\"}"}],"structuredContent":{"ok":true,"data":"Hello, Ann"}}}
}

func ExampleMount() {
	server := incur.New("clock", incur.Options{})
	server.Add(incur.Command[incur.None, string]{Name: "zone", Effect: incur.ReadOnly, Run: func(*incur.Context[incur.None]) (string, error) { return "UTC", nil }})
	remote := httptest.NewServer(mcp.Install(server, mcp.Options{}).Handler(incur.Process{}))
	defer remote.Close()

	app := incur.New("tool", incur.Options{})
	app.Add(mcp.Mount("clock", mcp.MountOptions{URL: remote.URL}))
	app.Run(context.Background(), incur.Process{Args: []string{"clock", "zone"}, Stdout: os.Stdout})
	// Output: {"ok":true,"data":"UTC"}
}
