// Package mcpconfig adds and removes a stdio server in the configuration files
// of MCP clients, leaving every other byte of them as it was.
package mcpconfig

import (
	"cmp"
	"errors"
	"fmt"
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
	user        string // the user's file
	marker      string // a directory that the client creates when it first runs
	variable    string // moves the user's file, to moved below the variable's value
	moved       string
	project     string // the project's file, if there is one

	key   string // holds the servers
	toml  bool
	typed bool // the client documents "type": "stdio" as required
}

// Clients returns the supported clients, always in the same order.
func Clients() []Client {
	return []Client{{
		ID: "claude-code", Name: "Claude Code", key: "mcpServers",
		user: ".claude.json", marker: ".claude", project: ".mcp.json",
		variable: "CLAUDE_CONFIG_DIR", moved: ".claude.json",
	}, {
		ID: "claude-desktop", Name: "Claude Desktop", key: "mcpServers",
		inConfigDir: true, user: "Claude/claude_desktop_config.json", marker: "Claude",
	}, {
		ID: "cursor", Name: "Cursor", key: "mcpServers", typed: true,
		user: ".cursor/mcp.json", marker: ".cursor", project: ".cursor/mcp.json",
	}, {
		ID: "vscode", Name: "VS Code", key: "servers", typed: true,
		inConfigDir: true, user: "Code/User/mcp.json", marker: "Code", project: ".vscode/mcp.json",
	}, {
		ID: "gemini", Name: "Gemini CLI", key: "mcpServers",
		user: ".gemini/settings.json", marker: ".gemini", project: ".gemini/settings.json",
		variable: "GEMINI_CLI_HOME", moved: ".gemini/settings.json",
	}, {
		ID: "codex", Name: "Codex", key: "mcp_servers", toml: true,
		user: ".codex/config.toml", marker: ".codex", project: ".codex/config.toml",
		variable: "CODEX_HOME", moved: "config.toml",
	}}
}

// Lookup returns the client with the given ID.
func Lookup(id string) (Client, bool) {
	for _, c := range Clients() {
		if c.ID == id {
			return c, true
		}
	}
	return Client{}, false
}

// File locates the client's configuration for scope, which need not exist yet.
// The error wraps [ErrNoFile] if the client has no such scope.
func (c Client) File(env Env, scope Scope) (File, error) {
	var dir, dirName, rel string
	switch scope {
	case User:
		dir, dirName = c.userDir(env)
		rel = c.user
		if moved := c.movedDir(env); moved != "" {
			dir, rel = moved, c.moved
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
	return File{Path: filepath.Join(dir, rel), client: c, scope: scope}, nil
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
	info, err := os.Stat(cmp.Or(c.movedDir(env), filepath.Join(dir, c.marker)))
	return err == nil && info.IsDir()
}

func (c Client) userDir(env Env) (dir, name string) {
	if c.inConfigDir {
		return env.ConfigDir, "user's configuration"
	}
	return env.Home, "home"
}

func (c Client) movedDir(env Env) string {
	if c.variable == "" || env.Getenv == nil {
		return ""
	}
	return env.Getenv(c.variable)
}
