//go:build unix

package mount

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/incurgo/incur-go/output"
)

// tool is a built example, with a home directory of its own.
type tool struct {
	t         *testing.T
	path, dir string
	env       []string
}

func newTool(t *testing.T, name string, env ...string) tool {
	dir := t.TempDir()
	return tool{t, filepath.Join(os.Getenv("TOOLS"), name), dir, append(env, "HOME="+dir)}
}

func (p tool) command(args ...string) *exec.Cmd {
	cmd := exec.Command(p.path, args...)
	cmd.Dir, cmd.Env = p.dir, p.env
	return cmd
}

func (p tool) stdout(args ...string) string {
	cmd := p.command(args...)
	var text strings.Builder
	cmd.Stdout = &text
	if err := cmd.Start(); err != nil {
		p.t.Fatal(err)
	}
	defer time.AfterFunc(2*time.Minute, func() { _ = cmd.Process.Kill() }).Stop() // A call that hangs fails only its own test.
	_ = cmd.Wait()                                                                // the envelope tells
	return text.String()
}

// run returns the envelope of a line of words.
func (p tool) run(line string) output.Envelope {
	return decode[output.Envelope](p.t, []byte(p.stdout(strings.Fields(line)...)))
}

type object = map[string]any

// connect starts the tool's MCP server, and returns a function that calls a tool and returns its text.
func (p tool) connect() func(name string, arguments object) string {
	client := sdk.NewClient(&sdk.Implementation{Name: "test", Version: "1"}, &sdk.ClientOptions{
		Capabilities: &sdk.ClientCapabilities{Experimental: object{"incur/whole-results": object{}}},
	})
	session := must(client.Connect(p.t.Context(), &sdk.CommandTransport{Command: p.command("--mcp")}, nil))
	p.t.Cleanup(func() { _ = session.Close() })
	return func(name string, arguments object) string {
		result := must(session.CallTool(p.t.Context(), &sdk.CallToolParams{Name: name, Arguments: arguments}))
		return result.Content[0].(*sdk.TextContent).Text
	}
}

func decode[T any](t *testing.T, text []byte) (value T) {
	t.Helper()
	if err := json.Unmarshal(text, &value); err != nil {
		t.Fatalf("%v in %.500s", err, text)
	}
	return value
}

// data returns that of a success.
func data[T any](t *testing.T, e output.Envelope) T {
	t.Helper()
	if !e.OK {
		t.Fatalf("%+v", e.Error)
	}
	return decode[T](t, e.Data)
}

func refused(t *testing.T, e output.Envelope, code string) {
	t.Helper()
	if e.OK || e.Error.Code != code {
		t.Errorf("want %s, got %.200s %+v", code, e.Data, e.Error)
	}
}
