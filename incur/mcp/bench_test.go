package mcp_test

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/mcp"
)

type listArgs struct {
	Rows int    `json:"rows"`
	Pad  string `json:"pad"`
}

type listResult struct {
	Rows []row `json:"rows"`
}

func list(args listArgs) (result listResult) {
	for n := range args.Rows {
		result.Rows = append(result.Rows, row{n, args.Pad})
	}
	return result
}

// pipedServer starts serve on real pipes, and returns a function that times one
// call. The caller decodes nothing, so the time is the server's.
func pipedServer(b *testing.B, serve func(stdin, stdout *os.File)) func(line string) time.Duration {
	stdin, in, _ := os.Pipe()
	out, stdout, _ := os.Pipe()
	b.Cleanup(func() { in.Close(); out.Close() })
	stdin.Fd() // makes it blocking, as a process's own stdin is
	go serve(stdin, stdout)
	answers := bufio.NewReader(out)
	exchange := func(line, want string) time.Duration {
		start := time.Now()
		_, _ = io.WriteString(in, line+"\n") // the read fails too
		answer, err := answers.ReadString('\n')
		took := time.Since(start)
		if err != nil || !strings.Contains(answer, want) {
			b.Fatalf("got %q, %v", answer, err)
		}
		return took
	}
	exchange(requestLine(1, "initialize", initializeParams), "serverInfo")
	return func(line string) time.Duration { return exchange(line, `"pad":"some text"`) }
}

// bareServers are the SDK's two kinds of tool. Both return structured content
// with its text. The usual, typed one also validates its input and output.
func bareServers() (typed, untyped *sdk.Server) {
	typed, untyped = sdk.NewServer(&sdk.Implementation{Name: "bench"}, nil), sdk.NewServer(&sdk.Implementation{Name: "bench"}, nil)
	sdk.AddTool(typed, &sdk.Tool{Name: "list"}, func(_ context.Context, _ *sdk.CallToolRequest, args listArgs) (*sdk.CallToolResult, listResult, error) {
		return nil, list(args), nil
	})
	untyped.AddTool(&sdk.Tool{Name: "list", InputSchema: json.RawMessage(`{"type":"object"}`)}, func(_ context.Context, req *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		var args listArgs
		if err := json.Unmarshal(req.Params.Arguments, &args); err != nil {
			return nil, err
		}
		text, err := json.Marshal(list(args))
		return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: string(text)}}, StructuredContent: json.RawMessage(text)}, err
	})
	return typed, untyped
}

// BenchmarkCall takes turns between a command and bare tools that do the same work.
func BenchmarkCall(b *testing.B) {
	app := incur.New("bench", incur.Options{})
	app.Add(incur.Command[listArgs, listResult]{Name: "list", Run: func(c *incur.Context[listArgs]) (listResult, error) { return list(c.Args), nil }})
	mcp.Install(app, mcp.Options{})
	typed, untyped := bareServers()
	for _, rows := range []string{"1", "1000"} {
		b.Run("rows="+rows, func(b *testing.B) {
			calls := []func(string) time.Duration{pipedServer(b, func(stdin, stdout *os.File) {
				app.Run(b.Context(), incur.Process{Args: []string{"--mcp"}, Stdin: stdin, Stdout: stdout})
			})}
			for _, bare := range []*sdk.Server{typed, untyped} {
				calls = append(calls, pipedServer(b, func(stdin, stdout *os.File) {
					_ = bare.Run(b.Context(), &sdk.IOTransport{Reader: stdin, Writer: stdout}) // it ends with the benchmark
				}))
			}
			line := requestLine(2, "tools/call", `{"name":"list","arguments":{"rows":`+rows+`,"pad":"some text"}}`)
			var spent [3]float64
			for b.Loop() {
				for _, i := range rand.Perm(len(calls)) { // so that none always pays for another's garbage
					spent[i] += float64(calls[i](line))
				}
			}
			b.ReportMetric(spent[0]/float64(b.N), "ns/op")
			b.ReportMetric(spent[0]/spent[1], "x-typed")
			b.ReportMetric(spent[0]/spent[2], "x-untyped")
		})
	}
}
