package mcp_test

import (
	"bufio"
	"context"
	"io"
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

// BenchmarkCall alternates between a command and the SDK's usual typed tool,
// which also validates its input and returns structured content with its text.
func BenchmarkCall(b *testing.B) {
	app := incur.New("bench", incur.Options{})
	app.Add(incur.Command[listArgs, listResult]{Name: "list", Run: func(c *incur.Context[listArgs]) (listResult, error) { return list(c.Args), nil }})
	mcp.Install(app, mcp.Options{})
	bare := sdk.NewServer(&sdk.Implementation{Name: "bench"}, nil)
	sdk.AddTool(bare, &sdk.Tool{Name: "list"}, func(_ context.Context, _ *sdk.CallToolRequest, args listArgs) (*sdk.CallToolResult, listResult, error) {
		return nil, list(args), nil
	})
	for _, rows := range []string{"1", "1000"} {
		b.Run("rows="+rows, func(b *testing.B) {
			callOurs := pipedServer(b, func(stdin, stdout *os.File) {
				app.Run(b.Context(), incur.Process{Args: []string{"--mcp"}, Stdin: stdin, Stdout: stdout})
			})
			callBare := pipedServer(b, func(stdin, stdout *os.File) {
				_ = bare.Run(b.Context(), &sdk.IOTransport{Reader: stdin, Writer: stdout}) // it ends with the benchmark
			})
			line := requestLine(2, "tools/call", `{"name":"list","arguments":{"rows":`+rows+`,"pad":"some text"}}`)
			var ours, theirs time.Duration
			for b.Loop() {
				ours += callOurs(line)
				theirs += callBare(line)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(ours.Microseconds())/float64(b.N), "incur-µs/call")
			b.ReportMetric(float64(theirs.Microseconds())/float64(b.N), "sdk-µs/call")
			b.ReportMetric(float64(ours)/float64(theirs), "ratio")
		})
	}
}
