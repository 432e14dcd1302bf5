package mcp_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/incur/mcp"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

func withSecrets() fixture {
	type args struct {
		Token incur.Secret `env:"API_TOKEN" required:""`
		Odd   string       `json:"a[b]"`
	}
	f := newFixture(mcp.Options{})
	f.Add(incur.Command[args, bool]{Name: strings.Repeat("long", 15), Run: func(*incur.Context[args]) (bool, error) { return true, nil }})
	f.Add(incur.Lazy{Name: "more", Load: func(_ context.Context, env incur.Env) ([]incur.Definition, error) {
		if env.Get("MORE") == "" {
			return nil, nil
		}
		return []incur.Definition{plain("one", "", incur.ReadOnly, func(*incur.Call) (bool, error) { return true, nil })}, nil
	}})
	return f
}

func homeWithSecrets(t *testing.T) home {
	h := home{incurtest.New(t, withSecrets().App), t}
	h.Env[roleVariable], h.Env["GORACE"], h.Env["API_TOKEN"] = "secrets", quickExit, "hunter2"
	return h
}

func TestAddNamesSecretsInEachSyntax(t *testing.T) {
	h := homeWithSecrets(t)
	h.Env["VSCODE_PORTABLE"], h.Env["LOCALAPPDATA"] = filepath.Join(h.Dir(), "code"), filepath.Join(h.Dir(), "local")
	const packaged = "local/Packages/Claude_abc/LocalCache/Roaming/Claude/claude_desktop_config.json"
	h.WriteFile(packaged, "{}")
	clients := strings.Fields("claude-code claude-desktop cursor vscode gemini codex copilot")
	contains(t, h.add(clients...).Stdout, `"setByHand":["API_TOKEN"]`, `"passes":["API_TOKEN","INCUR_ALLOW","TOOL_ALLOW"]`)
	for file, want := range map[string]string{
		".claude.json": `"API_TOKEN": "${API_TOKEN:-}"`, cursorFile: `"API_TOKEN": "${env:API_TOKEN}"`, "code/user-data/User/mcp.json": `"API_TOKEN": "${env:API_TOKEN}"`,
		".gemini/settings.json": `"API_TOKEN": "${API_TOKEN}"`, ".codex/config.toml": `env_vars = ["API_TOKEN", `,
		".copilot/mcp-config.json": `"tools": ["*"]`, packaged: `"--mcp"`,
	} {
		contains(t, h.read(file), want)
		e2e.Lacks(t, h.read(file), "hunter2")
	}
	equal(t, strings.Count(h.add(clients...).Data, `"unchanged"`), len(clients))

	h.WriteFile(".codex/config.toml", "[mcp_servers.tool]\ncommand = \"tool\"\nargs = [\"--mcp\"]\nenv_vars = [\"MINE\"]\n")
	h.WriteFile(cursorFile, `{"mcpServers":{"tool":{"command":"tool","args":["--mcp"],"env":{"API_TOKEN":"mine"}}}}`)
	h.add("codex", "cursor")
	contains(t, h.read(".codex/config.toml")+h.read(cursorFile), `env_vars = ["MINE", "API_TOKEN", `, `"env":{"API_TOKEN":"mine",`)
}

func TestProjectFileHasNoAbsolutePath(t *testing.T) {
	h := newHome(t)
	self, _ := os.Executable()
	h.Env["PATH"] = filepath.Dir(self)
	h.add("claude-code", "--project", "--arg=--config="+filepath.Join(h.Dir(), "etc", "tool.json"))
	contains(t, h.read(".mcp.json"), `"--config=etc/tool.json"`)
	e2e.Lacks(t, h.read(".mcp.json"), filepath.Dir(self))
}

func TestDoctorStartsTheServerAsEachClientWould(t *testing.T) {
	h := homeWithSecrets(t)
	h.Env["MORE"] = "1"
	self, _ := os.Executable()
	entry := func(env string) string {
		return fmt.Sprintf(`{"mcpServers":{"tool":{"command":%q,"args":["--mcp"],"env":{%s}}}}`, self, env)
	}
	h.WriteFile(".copilot/mcp-config.json", entry(`"MCP_TEST_ROLE":"secrets"`))
	h.WriteFile(".gemini/settings.json", entry(`"API_TOKEN":"$UNSET"`))
	h.WriteFile(".mcp.json", entry(`"MCP_TEST_ROLE":"banner"`)) // which would fail, if a project's value were used
	r := h.Agent("mcp", "doctor")
	contains(t, r.Data, `"the entry does not pass on API_TOKEN; with only this client's variables it lists 9 of 10 tools","missing":["API_TOKEN"]`,
		`"API_TOKEN is not set"`, `.mcp.json"}`, "Cursor drops the tool long", `has the key \"a[b]\"`)
	equal(t, r.Suggestions[0].Command, "tool mcp add copilot")
}

func TestAReferenceThatTheClientLeftIsNoSecret(t *testing.T) {
	h := homeWithSecrets(t)
	h.Stdin = requestLine(1, "initialize", initializeParams) + "\n" + callLine(strings.Repeat("long", 15), `{}`) + "\n"
	contains(t, h.Agent("--mcp").Stdout, `"ok":true`)
	h.Env["API_TOKEN"], h.Env["TOOL_ALLOW"], h.Env["INCUR_ALLOW"] = "${API_TOKEN}", "${env:TOOL_ALLOW}", "${INCUR_ALLOW:-}"
	contains(t, h.Agent("--mcp").Stdout, "$API_TOKEN is required")
}
