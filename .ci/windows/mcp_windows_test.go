package windows

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// connect starts the tool as an MCP server on stdio.
func (u user) connect(stderr *strings.Builder) *mcp.ClientSession {
	cmd := u.command("--mcp")
	cmd.Stderr = stderr
	session, err := mcp.NewClient(&mcp.Implementation{Name: "check"}, nil).Connect(u.Context(), &mcp.CommandTransport{Command: cmd}, nil)
	must(u.T, err)
	return session
}

func (u user) callTool(session *mcp.ClientSession, name string) string {
	result, err := session.CallTool(u.Context(), &mcp.CallToolParams{Name: name})
	must(u.T, err)
	text, err := json.Marshal(result)
	must(u.T, err)
	return string(text)
}

func TestMCPOnStdio(t *testing.T) {
	u := newUser(t)
	u.run("config", "set", "region", "north")
	var stderr strings.Builder
	session := u.connect(&stderr)
	u.expectIn(u.callTool(session, "noisy"), "quiet")
	u.expectIn(u.callTool(session, "region"), "north")
	must(t, session.Close()) // It fails unless the server exits with 0 when its stdin ends.
	u.expectIn(stderr.String(), "a stray line", "a child's line")
}

func TestMCPClientsAreToldOfTheProgram(t *testing.T) {
	u := newUser(t)
	u.run("mcp", "add", "vscode")
	file := u.home + `\Roaming\Code\User\mcp.json`
	u.expectIn(u.read(file), `"D:\\tool-1.0.0.exe"`)
	u.expectIn(u.run("mcp", "doctor"), "region")
	u.expectIn(u.run("mcp", "remove", "vscode"), "removed")
}
