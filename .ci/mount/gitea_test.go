//go:build unix

package mount

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

const (
	owner    = "tester"
	password = "a Password 4 tests"
	settings = `RUN_MODE = prod
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %d
ROOT_URL = http://127.0.0.1:%[1]d/
OFFLINE_MODE = true
DISABLE_SSH = true
[security]
INSTALL_LOCK = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
[oauth2]
INVALIDATE_REFRESH_TOKENS = true
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Error
`
)

// cleanUps run, the last first, once all the tests have ended.
var cleanUps []func()

func TestMain(m *testing.M) {
	m.Run()
	for _, cleanUp := range slices.Backward(cleanUps) {
		cleanUp()
	}
}

// sharedGitea returns forge's variables for the one server of all tests. Each test makes repositories of its own.
var sharedGitea = sync.OnceValue(startGitea)

// startGitea runs a server with one user until the tests end, and returns forge's variables for it.
func startGitea() []string {
	dir := must(os.MkdirTemp("", "gitea"))
	cleanUps = append(cleanUps, func() { _ = os.RemoveAll(dir) })
	port := freePort()
	config := filepath.Join(dir, "app.ini")
	if err := os.WriteFile(config, fmt.Appendf(nil, settings, port), 0o600); err != nil {
		panic(err)
	}

	var account *syscall.Credential
	if os.Getuid() == 0 {
		const nobody = 65534
		account = &syscall.Credential{Uid: nobody, Gid: nobody}
		if os.Chown(dir, nobody, nobody) != nil || os.Chown(config, nobody, nobody) != nil {
			panic("cannot hand over " + dir)
		}
	}
	bin := filepath.Join(os.Getenv("GITEA_PREFIX"), "bin")
	gitea := func(args ...string) *exec.Cmd {
		cmd := exec.Command(filepath.Join(bin, "gitea"), append([]string{"--config", config, "--work-path", dir}, args...)...)
		cmd.Dir, cmd.Env = dir, []string{"HOME=" + dir, "USER=gitea", "PATH=" + bin + ":/usr/bin:/bin"}
		cmd.SysProcAttr, cmd.Stderr = &syscall.SysProcAttr{Credential: account}, os.Stderr
		return cmd
	}
	must(gitea("migrate").Output())
	must(gitea("admin", "user", "create", "--username", owner, "--password", password, "--email", "tester@example.com", "--must-change-password=false").Output())
	token := must(gitea("admin", "user", "generate-access-token", "--username", owner, "--scopes", "all", "--raw").Output())

	server := gitea("web")
	if err := server.Start(); err != nil {
		panic(err)
	}
	cleanUps = append(cleanUps, func() {
		_ = server.Process.Kill()
		_ = server.Wait()
	})
	address := fmt.Sprint("http://127.0.0.1:", port)
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		if response, err := http.Get(address + "/api/healthz"); err == nil {
			response.Body.Close()
			return []string{"FORGE_URL=" + address, "FORGE_TOKEN=" + strings.TrimSpace(string(token))}
		}
	}
	panic("Gitea did not start")
}
