// Package mcpconfig adds and removes a stdio server in the configuration files
// of MCP clients, leaving every other byte of them as it was.
package mcpconfig

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Env says where to look. The package never reads the process's own environment.
type Env struct {
	Home       string
	ConfigDir  string // as [os.UserConfigDir] returns it
	ProjectDir string
	Getenv     func(string) string // nil means that no variable is set
}

// Scope selects one of a client's two files.
type Scope string

// The scopes.
const (
	User    Scope = "user"
	Project Scope = "project"
)

// ErrNoFile reports that a client keeps no file for a scope.
var ErrNoFile = errors.New("no MCP configuration")

// A Client is a program that starts MCP servers. Get one from [Clients] or [Lookup].
type Client struct {
	ID   string // as typed on a command line
	Name string // as its makers write it

	inConfigDir bool   // user and marker are below Env.ConfigDir, not Env.Home
	inXDG       bool   // or below $XDG_CONFIG_HOME or ~/.config, on every system
	user        string // the user's file
	marker      string // a directory that the client creates when it first runs
	moves       []move // the first whose variable is set moves the user's file
	packaged    string // a pattern below %LOCALAPPDATA% that stands in for Env.ConfigDir where it matches
	project     string // the project's file, if there is one

	key        string // holds the servers
	toml       bool
	typed      bool // the client documents "type": "stdio" as required
	listsTools bool // and "tools" too
	// isOpenCode has "type": "local", the arguments inside "command", "environment" for "env", and perhaps a .jsonc file.
	isOpenCode bool

	// reference is how an entry's env refers to the client's own variable NAME, or "" if it cannot or need not.
	reference string
	// inherits reports whether a server gets a variable that its entry does not name.
	inherits func(name string) bool
}

// A move puts the user's file at path, below the value of a variable.
type move struct{ variable, path string }

// Clients returns the supported clients, always in the same order.
func Clients() []Client {
	return []Client{{
		ID: "claude-code", Name: "Claude Code", key: "mcpServers",
		user: ".claude.json", marker: ".claude", project: ".mcp.json",
		moves:     []move{{"CLAUDE_CONFIG_DIR", ".claude.json"}},
		reference: "${NAME:-}", inherits: all,
	}, {
		ID: "claude-desktop", Name: "Claude Desktop", key: "mcpServers",
		inConfigDir: true, user: "Claude/claude_desktop_config.json", marker: "Claude",
		packaged: "Packages/Claude_*/LocalCache/Roaming", inherits: basic(),
	}, {
		ID: "cursor", Name: "Cursor", key: "mcpServers", typed: true,
		user: ".cursor/mcp.json", marker: ".cursor", project: ".cursor/mcp.json",
		reference: "${env:NAME}", inherits: basic(),
	}, {
		ID: "vscode", Name: "VS Code", key: "servers", typed: true,
		inConfigDir: true, user: "Code/User/mcp.json", marker: "Code", project: ".vscode/mcp.json",
		moves:     []move{{"VSCODE_PORTABLE", "user-data/User/mcp.json"}, {"VSCODE_APPDATA", "Code/User/mcp.json"}},
		reference: "${env:NAME}", inherits: all,
	}, {
		ID: "gemini", Name: "Gemini CLI", key: "mcpServers",
		user: ".gemini/settings.json", marker: ".gemini", project: ".gemini/settings.json",
		moves:     []move{{"GEMINI_CLI_HOME", ".gemini/settings.json"}},
		reference: "${NAME}", inherits: looksHarmless,
	}, {
		ID: "codex", Name: "Codex", key: "mcp_servers", toml: true,
		user: ".codex/config.toml", marker: ".codex", project: ".codex/config.toml",
		moves: []move{{"CODEX_HOME", "config.toml"}}, inherits: basic("LANG", "LC_ALL", "TMPDIR", "TZ"),
	}, {
		ID: "copilot", Name: "Copilot CLI", key: "mcpServers", typed: true, listsTools: true,
		user: ".copilot/mcp-config.json", marker: ".copilot",
		moves: []move{{"COPILOT_HOME", "mcp-config.json"}}, reference: "${NAME}", inherits: basic(),
	}, {
		// It pastes a referenced value into the file's text, so one with a quote would break the file.
		ID: "opencode", Name: "OpenCode", key: "mcp", isOpenCode: true,
		inXDG: true, user: "opencode/opencode.json", marker: "opencode", project: "opencode.json", inherits: all,
	}}
}

// File locates the client's configuration for scope, which need not exist yet.
// The error wraps [ErrNoFile] if the client has no such scope.
func (c Client) File(env Env, scope Scope) (File, error) {
	var dir, dirName, rel string
	switch scope {
	case User:
		dir, dirName = c.userDir(env)
		rel = c.user
		if movedTo, path := c.moved(env); movedTo != "" {
			dir, rel = movedTo, path
		}
	case Project:
		dir, dirName, rel = env.ProjectDir, "project", c.project
	}
	if rel == "" {
		return File{}, fmt.Errorf("%s has %w for the %s scope", c.Name, ErrNoFile, scope)
	}
	if dir == "" {
		return File{}, fmt.Errorf("cannot find the configuration of %s: the %s directory is unknown", c.Name, dirName)
	}
	path := filepath.Join(dir, rel)
	if _, err := os.Stat(path + "c"); c.isOpenCode && err == nil { // That file overrides the other.
		path += "c"
	}
	return File{Path: path, client: c, scope: scope}, nil
}

// Installed reports whether the client seems to have run for this user: its
// file or its own directory exists.
func (c Client) Installed(env Env) bool {
	f, err := c.File(env, User)
	if err != nil {
		return false
	}
	if _, err := os.Stat(f.Path); err == nil {
		return true
	}
	dir, _ := c.userDir(env)
	movedTo, _ := c.moved(env)
	info, err := os.Stat(cmp.Or(movedTo, filepath.Join(dir, c.marker)))
	return err == nil && info.IsDir()
}

func (c Client) userDir(env Env) (dir, name string) {
	if local := env.get("LOCALAPPDATA"); c.packaged != "" && local != "" {
		if found, _ := fs.Glob(os.DirFS(local), c.packaged); len(found) > 0 {
			return filepath.Join(local, found[0]), "package's"
		}
	}
	switch xdg := env.get("XDG_CONFIG_HOME"); {
	case c.inConfigDir:
		return env.ConfigDir, "user's configuration"
	case c.inXDG && xdg != "":
		return xdg, "user's configuration"
	case c.inXDG && env.Home != "":
		return filepath.Join(env.Home, ".config"), "user's configuration"
	}
	return env.Home, "home"
}

// moved returns where a variable has put the user's file, if one has.
func (c Client) moved(env Env) (dir, path string) {
	for _, m := range c.moves {
		if dir := env.get(m.variable); dir != "" {
			return dir, m.path
		}
	}
	return "", ""
}

func (e Env) get(name string) string {
	if e.Getenv == nil {
		return ""
	}
	return e.Getenv(name)
}
