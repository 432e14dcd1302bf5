package mcp_test

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/incur/mcp"
	"github.com/incurgo/incur-go/incur/mcp/internal/mcpconfig"
)

// home is a scratch home directory, with none of the real variables.
type home struct {
	*incurtest.Shell
	t *testing.T
}

const cursorFile = ".cursor/mcp.json"

func newHome(t *testing.T) home {
	h := home{incurtest.New(t, newFixture(mcp.Options{}).App), t}
	h.Env[roleVariable], h.Env["GORACE"] = "tool", quickExit
	return h
}

// add names the test binary, which would otherwise be refused as temporary.
func (h home) add(args ...string) incurtest.Result {
	self, _ := os.Executable()
	return h.Agent(append([]string{"mcp", "add", "--command", self}, args...)...)
}

func (h home) read(name string) string {
	text, _ := os.ReadFile(filepath.Join(h.Dir(), name))
	return string(text)
}

func (h home) wantActions(r incurtest.Result, want string) {
	h.t.Helper()
	var got []string
	for _, e := range decode[struct {
		Clients []struct{ Client, Action string }
	}](h.t, []byte(cmp.Or(r.Data, r.Stdout))).Clients {
		got = append(got, e.Client+" "+e.Action)
	}
	equal(h.t, strings.Join(got, ", "), want)
}

func (h home) wantFailure(r incurtest.Result, code string, parts ...string) {
	h.t.Helper()
	contains(h.t, r.Stdout, append(parts, `"code":"`+code+`"`)...)
}

func TestEveryClient(t *testing.T) {
	for _, client := range mcpconfig.Clients() {
		h := newHome(t)
		h.wantActions(h.add(client.ID, "--dry-run"), client.ID+" created")
		h.wantFailure(h.add(), "NO_MCP_CLIENT")
		h.wantActions(h.add(client.ID), client.ID+" created")
		h.wantActions(h.add(), client.ID+" unchanged")
		h.wantActions(h.Agent("mcp", "remove", "--dry-run"), client.ID+" removed")
		h.wantActions(h.Agent("mcp", "remove"), client.ID+" removed")
		h.wantActions(h.Agent("mcp", "remove"), client.ID+" absent")
	}
}

func TestProjectEntryKeepsTheRest(t *testing.T) {
	const file, before = ".vscode/mcp.json", "{\n  // mine\n  \"servers\": {\n    \"other\": {\"command\": \"x\"}\n  }\n}\n"
	h := newHome(t)
	h.WriteFile(file, before)
	h.wantActions(h.add("--project", "--name", "mine", "--arg=--region=a,b"), "vscode added")
	h.wantActions(h.add("--project", "--name", "mine"), "vscode unchanged")
	contains(t, h.read(file), `"mine": {`, `"--mcp", "--region=a,b"`)
	contains(t, h.Person("mcp", "remove", "--project", "--name", "mine").Stdout, "vscode", "removed")
	equal(t, h.read(file), before)
	h.wantFailure(h.add("claude-desktop", "--project"), incur.CodeValidation, "no project configuration")
}

func TestAnotherProgramsEntryStays(t *testing.T) {
	const before = `{"mcpServers":{"tool":{"command":"npx","args":["other","--mcp"]}}}`
	h := newHome(t)
	h.WriteFile(cursorFile, before)
	h.wantFailure(h.add(), "NAME_TAKEN", "npx")
	h.wantFailure(h.Agent("mcp", "remove", "cursor"), "NAME_TAKEN")
	h.wantActions(h.Agent("mcp", "remove"), "cursor kept")
	equal(t, h.read(cursorFile), before)
	h.wantActions(h.Agent("mcp", "remove", "--force", "--dry-run"), "cursor removed")
	h.wantActions(h.add("--force"), "cursor updated")
}

func TestOneBadFileStopsEveryEdit(t *testing.T) {
	h := newHome(t)
	h.WriteFile(cursorFile, `{"mcpServers":`)
	h.wantFailure(h.add("claude-code", "cursor"), "CLIENT_CONFIG_ERROR", "mcp.json")
	equal(t, h.read(cursorFile), `{"mcpServers":`)
	equal(t, h.read(".claude.json"), "")
}

func TestChoiceOfBinary(t *testing.T) {
	h := newHome(t)
	h.wantFailure(h.Agent("mcp", "add", "cursor", "--command", "missing"), incur.CodeValidation)
	self, _ := os.Executable()
	if strings.Contains(self, "go-build") {
		h.wantFailure(h.Agent("mcp", "add", "cursor"), "NO_BINARY", "temporary")
	}
	if runtime.GOOS != "windows" {
		link := filepath.Join(h.Dir(), "tool")
		equal(t, os.Symlink(self, link), nil)
		h.Env["PATH"] = h.Dir()
		h.wantActions(h.Agent("mcp", "add", "cursor"), "cursor created")
		contains(t, h.read(cursorFile), link)
	}
}

func TestDoctor(t *testing.T) {
	h := newHome(t)
	contains(t, h.Person("mcp", "doctor").Stdout, "Tools (8): count, db_drop,", "No client")

	h.WriteFile(cursorFile, fmt.Sprintf(`{"mcpServers":{"tool":{"command":%q,"args":["--mcp"]}}}`, filepath.Join(h.Dir(), "gone", "tool")))
	h.wantFailure(h.Agent("mcp", "doctor"), "MCP_UNHEALTHY", "is missing", "tool mcp add cursor")
	h.wantActions(h.add("cursor"), "cursor updated")
	contains(t, h.Agent("mcp", "doctor").Stdout, `"ok":true`, `"client":"cursor","scope":"user"`, `mcp.json"}]`)
	h.add("cursor", "--allow", "read-only")
	contains(t, h.Person("mcp", "doctor").Stdout, "The entry allows only read-only.")

	h.Env[roleVariable] = "banner"
	h.wantFailure(h.Agent("mcp", "doctor"), "MCP_UNHEALTHY", "did not list its tools")
	h.Env[roleVariable] = "mute"
	h.wantFailure(h.Agent("mcp", "doctor", "--timeout", "50ms"), "MCP_UNHEALTHY", "no answer in 50ms")
}

func TestAddKeepsTheLinesGlobalFlags(t *testing.T) {
	h := newHome(t)
	if h.add("cursor", "--region", "us"); !strings.Contains(h.read(cursorFile), `"--region=us"`) {
		t.Errorf("the entry is %s", h.read(cursorFile))
	}
}

func TestAddLocksGlobalsAndNeverUnlocksThem(t *testing.T) {
	h := newHome(t)
	h.add("cursor", "--region", "us")
	contains(t, h.add("cursor", "--lock-globals").Data, `"--mcp","--region=us","--lock-globals"]`)
	contains(t, h.add("cursor", "--region", "eu").Data, `"--mcp","--region=eu","--lock-globals"]`)
}

func TestToolsThatRegisterAtOnceLoseNoEntry(t *testing.T) {
	self, _ := os.Executable()
	for range 20 {
		h := newHome(t)
		var all sync.WaitGroup
		for n := range 4 {
			tool := exec.Command(self, "mcp", "add", "cursor", "--command", self, "--name", fmt.Sprint("tool", n))
			tool.Env = []string{roleVariable + "=tool", "GORACE=" + quickExit, "HOME=" + h.Dir(), "USERPROFILE=" + h.Dir()}
			all.Go(func() {
				if out, err := tool.CombinedOutput(); err != nil {
					t.Errorf("%v: %s", err, out)
				}
			})
		}
		all.Wait()
		contains(t, h.read(cursorFile), `"tool0"`, `"tool1"`, `"tool2"`, `"tool3"`)
	}
}

func TestAddRemovesWhatAKilledRunLeft(t *testing.T) {
	h := newHome(t)
	for _, want := range []string{"cursor created", "cursor unchanged"} {
		for _, name := range []string{".tmp-mcp.json-3k9x", ".mcp.json.incur-lock", ".tmp-of-another-program"} {
			h.WriteFile(".cursor/"+name, "half")
		}
		h.wantActions(h.add("cursor"), want)
		left, _ := fs.Glob(os.DirFS(h.Dir()), ".cursor/*")
		equal(t, strings.Join(left, " "), ".cursor/.tmp-of-another-program .cursor/mcp.json")
	}
}
