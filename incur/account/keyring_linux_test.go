package account_test

import (
	"bufio"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/incurgo/incur-go/incur/account"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

func running(t *testing.T, cmd *exec.Cmd) *os.Process {
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	return cmd.Process
}

// busConfig has no service directory, so the bus starts nothing by itself.
const busConfig = `<busconfig><type>session</type><listen>unix:tmpdir=/tmp</listen>
<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>`

// withBus returns the tool on a private D-Bus session.
func withBus(t *testing.T) e2e.Program {
	tool := binary(t).With("INCUR_ENV=local")
	tool.WriteFile("bus.conf", busConfig)
	bus := tool
	bus.Path = e2e.Installed(t, "dbus-daemon").Path
	cmd := bus.Command("--config-file=bus.conf", "--print-address")
	printed, _ := cmd.StdoutPipe()
	running(t, cmd)
	address, _ := bufio.NewReader(printed).ReadString('\n')
	return tool.With("DBUS_SESSION_BUS_ADDRESS="+strings.TrimSpace(address), "XDG_RUNTIME_DIR="+tool.Dir)
}

func piping(tool e2e.Program, stdin string, args ...string) e2e.Result {
	tool.Stdin = stdin
	return tool.Pipe(args...)
}

func TestRealSecretService(t *testing.T) {
	tool := withBus(t)
	daemon, secretTool := tool, tool
	daemon.Path, secretTool.Path = e2e.Installed(t, "gnome-keyring-daemon").Path, e2e.Installed(t, "secret-tool").Path
	cmd := daemon.Command("--foreground", "--unlock", "--components=secrets")
	cmd.Stdin = strings.NewReader("password")
	keyring := running(t, cmd)
	for deadline := time.Now().Add(time.Minute); piping(secretTool, "x", "store", "--label=up", "probe", "up").Exit != 0; time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the keyring did not start")
		}
	}
	inKeyring := func() string { return secretTool.Pipe("search", "--all", "service", "tool").Stdout }
	inFile := func() string {
		text, _ := os.ReadFile(filepath.Join(tool.Dir, ".config/tool/credentials.json"))
		return string(text)
	}

	writeReleased(t, func(name, content string) { tool.WriteFile(".config/tool/"+name, content) })
	piping(secretTool, "old-ring", "store", "--label=old", "service", "tool", "username", "ring/TOOL_TOKEN/bc6bffd8")
	e2e.Contains(t, tool.Pipe("show", "--profile", "ring").Stdout, "ring.test eu old-ring")
	e2e.Contains(t, tool.Pipe("show", "--profile", "ring", "--endpoint", "https://b.test").Stdout, wrongAddress)

	large := strings.Repeat("0123456789", 700)
	e2e.Contains(t, piping(tool, large, "auth", "login").Stdout, `"source":"keyring"`)
	e2e.Contains(t, tool.Pipe("auth", "token").Stdout+inFile(), large+"\n", "keyringParts")

	testRefreshInTheKeyring(t, tool, inKeyring, inFile)

	piping(tool, "first", "auth", "login")
	e2e.Contains(t, piping(tool, "second", "auth", "login").Stdout, `"source":"keyring"`)
	e2e.Contains(t, tool.Pipe("show").Stdout, "eu second")
	e2e.Contains(t, inKeyring(), "secret = second")
	e2e.Lacks(t, inKeyring()+inFile(), "first", "0123456789", "robot-secret")
	e2e.Lacks(t, inFile(), "second")
	e2e.Contains(t, piping(tool.With("INCUR_ENV=server"), "third", "auth", "login", "--profile", "server").Stdout, `"source":"file"`)

	inMemory := newShell(t)
	name, address, _ := strings.Cut(tool.Env[len(tool.Env)-2], "=")
	inMemory.Env[name] = address
	t.Setenv(name, address)
	inMemory.expect("auth login < for-a-test", `"source":"file"`)

	_ = keyring.Signal(syscall.SIGSTOP) // as if it showed a dialog
	e2e.Contains(t, tool.Pipe("show").Stdout, account.CodeKeyring, "did not answer in 1s")
	e2e.Contains(t, tool.With("TOOL_TOKEN=own").Pipe("show").Stdout, "eu own")
	e2e.Contains(t, piping(tool, "fourth", "auth", "login", "--profile", "stalled").Stdout, `"source":"file"`)
	_ = keyring.Signal(syscall.SIGCONT)

	e2e.Contains(t, tool.Pipe("auth", "logout").Stdout, `"loggedIn":false`)
	e2e.Lacks(t, inKeyring(), "second")
}

// testRefreshInTheKeyring has eight processes ask for a large token while one of them replaces its items.
func testRefreshInTheKeyring(t *testing.T, tool e2e.Program, inKeyring, inFile func() string) {
	var issued atomic.Int64
	padding := strings.Repeat("0123456789", 500)
	provider := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"access_token":"access-%d-%s","expires_in":3600}`, issued.Add(1), padding)
	}))
	defer provider.Close()
	tool = tool.With("TOOL_TOKEN_URL=" + provider.URL)
	e2e.Contains(t, tool.With("TOOL_CLIENT_SECRET=robot-secret").Pipe("auth", "login").Stdout, `"source":"keyring"`)
	tool.WriteFile(".config/tool/credentials.json", strings.Replace(inFile(), `"renewAt": "2`, `"renewAt": "1`, 1))
	var processes sync.WaitGroup
	for range 8 {
		processes.Go(func() {
			result := tool.Pipe("auth", "token")
			e2e.Contains(t, result.Stdout+result.Stderr, "access-2-"+padding+"\n")
		})
	}
	processes.Wait()
	e2e.Lacks(t, inFile(), "access-", "robot-secret")
	e2e.Lacks(t, inKeyring(), "access-1-")
}

func TestTheFileOnAMachineWithNoKeyring(t *testing.T) {
	for name, start := range map[string]func(*testing.T) e2e.Program{"no bus": binary, "no service": withBus} {
		t.Run(name, func(t *testing.T) {
			tool := start(t).With("INCUR_ENV=local")
			r := piping(tool, "s3cret", "auth", "login")
			e2e.Contains(t, r.Stdout+r.Stderr+tool.Pipe("show").Stdout, `"source":"file"`, "no keyring took it", "eu s3cret")
		})
	}
}
