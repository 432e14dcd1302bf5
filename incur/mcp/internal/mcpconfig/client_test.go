package mcpconfig

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestFile(t *testing.T) {
	plain := Env{Home: "home", ConfigDir: "cfg", ProjectDir: "proj"}
	moved := plain
	moved.Getenv = func(name string) string { return name }
	want := map[string][3]string{ // user, user with variables set, project
		"claude-code":    {"home/.claude.json", "CLAUDE_CONFIG_DIR/.claude.json", "proj/.mcp.json"},
		"claude-desktop": {"cfg/Claude/claude_desktop_config.json", "cfg/Claude/claude_desktop_config.json", ""},
		"cursor":         {"home/.cursor/mcp.json", "home/.cursor/mcp.json", "proj/.cursor/mcp.json"},
		"vscode":         {"cfg/Code/User/mcp.json", "VSCODE_PORTABLE/user-data/User/mcp.json", "proj/.vscode/mcp.json"},
		"gemini":         {"home/.gemini/settings.json", "GEMINI_CLI_HOME/.gemini/settings.json", "proj/.gemini/settings.json"},
		"copilot":        {"home/.copilot/mcp-config.json", "COPILOT_HOME/mcp-config.json", ""},
		"opencode":       {"home/.config/opencode/opencode.json", "XDG_CONFIG_HOME/opencode/opencode.json", "proj/opencode.json"},
		"codex":          {"home/.codex/config.toml", "CODEX_HOME/config.toml", "proj/.codex/config.toml"},
	}
	for id, paths := range want {
		c := clientNamed(id)
		path := func(env Env, scope Scope) string {
			f, err := c.File(env, scope)
			if err != nil && !errors.Is(err, ErrNoFile) {
				t.Errorf("%s: %v", id, err)
			}
			return filepath.ToSlash(f.Path)
		}
		if got := [3]string{path(plain, User), path(moved, User), path(moved, Project)}; got != paths {
			t.Errorf("%s: got %q, want %q", id, got, paths)
		}
		if f, err := c.File(Env{}, User); err == nil || errors.Is(err, ErrNoFile) {
			t.Errorf("%s without a home: got %q, %v", id, f.Path, err)
		}
	}
	if len(Clients()) != len(want) {
		t.Errorf("unexpected clients among %v", Clients())
	}
}

func TestInstalled(t *testing.T) {
	root := t.TempDir()
	env := Env{Home: root, ConfigDir: filepath.Join(root, "cfg")}
	check := func(want ...string) {
		t.Helper()
		var got []string
		for _, c := range Clients() {
			if c.Installed(env) {
				got = append(got, c.ID)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("installed = %v, want %v", got, want)
		}
	}
	check()
	must(t, os.WriteFile(filepath.Join(root, ".claude.json"), nil, 0o600))
	must(t, os.MkdirAll(filepath.Join(root, "cfg", "Code"), 0o700))
	check("claude-code", "vscode")
	env.Getenv = func(name string) string { return map[string]string{"CODEX_HOME": root}[name] }
	check("claude-code", "vscode", "codex")
}

func clientNamed(id string) Client {
	return Clients()[slices.IndexFunc(Clients(), func(c Client) bool { return c.ID == id })]
}
