package mcpconfig

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

var ship = Entry{Command: "/bin/ship", Args: []string{"--mcp"}}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// fileWith returns the client's file in a scratch home, holding content.
func fileWith(t *testing.T, id, content string) File {
	t.Helper()
	c := clientNamed(id)
	dir := t.TempDir()
	f, err := c.File(Env{Home: dir, ConfigDir: dir}, User)
	must(t, err)
	must(t, os.MkdirAll(filepath.Dir(f.Path), 0o700))
	must(t, os.WriteFile(f.Path, []byte(content), 0o600))
	return f
}

func contentOf(t *testing.T, f File) string {
	t.Helper()
	raw, err := os.ReadFile(f.Path)
	must(t, err)
	return string(raw)
}

// run plans and applies whichever edit should end in want.
func run(t *testing.T, f File, name string, e Entry, want Action) {
	t.Helper()
	p, err := f.PlanAdd(name, e)
	if want == Removed || want == Absent {
		p, err = f.PlanRemove(name)
	}
	if err != nil || p.Action != want {
		t.Fatalf("plan = %q, %v; want %q for\n%s", p.Action, err, want, contentOf(t, f))
	}
	must(t, f.Edit(t.Context(), func(File) (Plan, error) { return p, nil }))
}

func stat(t *testing.T, f File) fs.FileInfo {
	t.Helper()
	info, err := os.Stat(f.Path)
	must(t, err)
	return info
}

func TestLifeOfAnEntry(t *testing.T) {
	awkward := Entry{Command: `C:\Program Files\é "x".exe`, Args: []string{"", "a\nb\x7f\x00", "'''", "<😀>"}}
	for _, c := range Clients() {
		for scope, perm := range map[Scope]fs.FileMode{User: 0o600, Project: 0o644} {
			dir := t.TempDir()
			f, err := c.File(Env{Home: dir, ConfigDir: dir, ProjectDir: dir}, scope)
			if errors.Is(err, ErrNoFile) {
				continue
			}
			t.Run(c.ID+"/"+string(scope), func(t *testing.T) {
				const name = `my "tool".v2`
				run(t, f, name, ship, Absent) // also plans an addition, without applying it
				if left, _ := os.ReadDir(dir); len(left) > 0 {
					t.Fatalf("planning created %v", left)
				}
				run(t, f, name, Entry{Command: "old"}, Created)
				first := stat(t, f)
				if runtime.GOOS != "windows" && first.Mode()&^perm != 0 {
					t.Errorf("mode = %v, want at most %v", first.Mode(), perm)
				}
				run(t, f, name, Entry{Command: "old"}, Unchanged)
				if !os.SameFile(first, stat(t, f)) {
					t.Error("repeating rewrote the file")
				}

				must(t, os.Chmod(f.Path, 0o664))
				mode := stat(t, f).Mode()
				run(t, f, name, awkward, Updated)
				got, found, err := f.Read(name)
				if !found || got.Command != awkward.Command || !slices.Equal(got.Args, awkward.Args) {
					t.Errorf("Read = %q, %v, %v", got, found, err)
				}
				run(t, f, name, ship, Removed)
				run(t, f, name, ship, Absent)
				if got := stat(t, f).Mode(); got != mode {
					t.Errorf("mode = %v, want %v", got, mode)
				}
			})
		}
	}
}

func TestAnEmptyPlanLeavesTheFile(t *testing.T) {
	f := fileWith(t, "cursor", "{}")
	must(t, f.Edit(t.Context(), func(File) (Plan, error) { return Plan{}, nil }))
	if got := contentOf(t, f); got != "{}" {
		t.Errorf("the file holds %q", got)
	}
}

func TestRefusals(t *testing.T) {
	for _, tt := range []struct{ id, content, want string }{
		{"cursor", "{\n\"a\": 1\n\"b\": 2}", "line 3: not valid JSON: invalid character"},
		{"cursor", "{\n\"a\": [\n", "line 2: not valid JSON: it ends too early; close"},
		{"cursor", "{\n\"a\": \"C:\\secret\"}", `line 2: not valid JSON: invalid literal; check`},
		{"cursor", "{}\n{}", "line 2: not valid JSON"},
		{"cursor", "\n[]", "line 2: the top level is not an object"},
		{"cursor", "{\n\"a\": \"caf\xe9\"}", "line 2: byte 0xE9"},
		{"cursor", "{\n\"mcpServers\": []}", "line 2: mcpServers is not an object"},
		{"cursor", `{"mcpServers": {"ship": null}}`, "line 1: mcpServers.ship is not an object"},
		{"cursor", `{"mcpServers": {"ship": {"command": 1}}}`, "line 1: mcpServers.ship.command is not a string"},
		{"cursor", `{"mcpServers": {"ship": {"args": [1]}}}`, "line 1: mcpServers.ship.args is not a list of strings"},
		{"cursor", "{\"mcpServers\": {},\n\"mcpServers\": {}}", `line 2: the key "mcpServers" appears twice`},
		{"cursor", `{"mcpServers": {"ship": {}, "\u0073hip": {}}}`, `line 1: the key "ship" appears twice`},
		{"codex", "a = 1\nb = \n", "line 2: not valid TOML"},
		{"codex", "a = 'é'\n'é'\u00a0= 1", "line 2: not valid TOML: unexpected character U+00A0"},
		{"codex", "a = “x”", "line 1: not valid TOML: unexpected character U+201C"},
		{"codex", "[a]\n\n[a]\n", "line 3: not valid TOML"},
		{"codex", "a = 1\n[[mcp_servers]]\n", "line 2: mcp_servers is not a table"},
		{"codex", "[mcp_servers.ship]\nargs = 'x'\n", "line 2: mcp_servers.ship.args is not a list"},
	} {
		f := fileWith(t, tt.id, tt.content)
		_, _, readErr := f.Read("ship")
		_, addErr := f.PlanAdd("ship", ship)
		_, removeErr := f.PlanRemove("ship")
		for _, err := range []error{readErr, addErr, removeErr} {
			wantRefusal(t, f, err, tt.want)
		}
	}
}

func TestRefusedEdits(t *testing.T) {
	for _, tt := range []struct{ id, content, want string }{
		{"vscode", `{"servers": {"ship": {"type": "http"}}}`, `line 1: "ship" already names a remote server`},
		{"codex", "[mcp_servers.ship]\nurl = 'x'\n", `line 2: "ship" already names a remote server`},
		{"codex", "\nmcp_servers = {}\n", "line 2: mcp_servers is an inline table"},
	} {
		f := fileWith(t, tt.id, tt.content)
		_, err := f.PlanAdd("ship", ship)
		wantRefusal(t, f, err, tt.want)
	}

	f := fileWith(t, "codex", "mcp_servers = { ship = {} }")
	_, err := f.PlanRemove("ship")
	wantRefusal(t, f, err, "line 1: mcp_servers is an inline table")

	for _, e := range []Entry{{}, {Command: "caf\xe9"}} {
		if _, err := fileWith(t, "cursor", "").PlanAdd("ship", e); err == nil {
			t.Errorf("PlanAdd accepted %q", e)
		}
	}

	must(t, os.Remove(f.Path))
	must(t, os.Mkdir(f.Path, 0o700))
	_, err = f.PlanAdd("ship", ship)
	wantRefusal(t, f, err, "this is not a regular file")
}

func wantRefusal(t *testing.T, f File, err error, want string) {
	t.Helper()
	if err == nil || !strings.HasPrefix(err.Error(), f.Path+": "+want) {
		t.Errorf("error = %v, want the path and %q", err, want)
	}
}
