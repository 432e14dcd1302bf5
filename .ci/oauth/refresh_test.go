//go:build unix

package oauth_test

import (
	"bufio"
	"encoding/json"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

// logInBriefly leaves a login whose token has really expired. Later tokens last an hour.
func logInBriefly(t *testing.T, tool e2e.Program, p provider) {
	p.control(t, "tokenLife=4")
	logIn(t, tool, p, "ada")
	token := p.control(t, "tokenLife=3600&refreshes=0").LastToken
	eventually(t, "the token expired", func() bool { return statusOf(string(p)+"/api/me", token) == http.StatusUnauthorized })
}

func TestEightProcessesMakeOneRefresh(t *testing.T) {
	tool, p, _ := start(t)
	logInBriefly(t, tool, p)
	p.control(t, "down=1")
	e2e.Contains(t, tool.Pipe("api", "me").Stdout, "LOGIN_UNREACHABLE", "the login is kept")
	p.control(t, "down=0")

	var processes sync.WaitGroup
	for range 8 {
		processes.Go(func() { e2e.Contains(t, tool.Pipe("api", "me").Stdout, `"data":"ada"`) })
	}
	processes.Wait()
	if got := p.control(t, "").Refreshes; got != 1 {
		t.Errorf("there were %d refreshes", got)
	}
}

func TestAServerRefreshesAndNoticesARevokedLogin(t *testing.T) {
	tool, p, _ := start(t)
	server := tool.Command("serve", "--addr", "127.0.0.1:0")
	stderr, _ := server.StderrPipe()
	server.Stdout = server.Stderr
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = server.Process.Kill()
		_ = server.Wait()
	})
	var address string
	for lines := bufio.NewScanner(stderr); address == "" && lines.Scan(); {
		address = regexp.MustCompile(`http://127\.0\.0\.1:\d+`).FindString(lines.Text())
	}
	call := func() string {
		response, err := http.Get(address + "/api/me")
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		body, _ := io.ReadAll(response.Body)
		return string(body)
	}
	logInBriefly(t, tool, p)
	e2e.Contains(t, call(), `"data":"ada"`)

	// The provider ends the whole login with its access token, so the 401 leads to a refresh that is refused.
	response, err := http.PostForm(string(p)+"/token/revocation", map[string][]string{"client_id": {"cli"}, "token": {p.control(t, "").LastToken}})
	if err != nil {
		t.Fatal(err)
	}
	_ = response.Body.Close()
	e2e.Contains(t, call(), "LOGIN_REQUIRED", "Log in again")
	if got := p.control(t, "").Refreshes; got != 2 {
		t.Errorf("there were %d refreshes", got)
	}
}

func TestKillsNeverPairATokenWithAnotherAddress(t *testing.T) {
	tool, a, b := start(t)
	file := filepath.Join(tool.Dir, ".config/tool/credentials.json")
	makeDue := func() {
		text, _ := os.ReadFile(file)
		if err := os.WriteFile(file, []byte(strings.ReplaceAll(string(text), `"renewAt": "2`, `"renewAt": "1`)), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	// Each kind is timed once. Its span then follows the machine's load, so that the kills cover a whole run.
	took, random := map[string]time.Duration{}, rand.New(rand.NewPCG(27, 1))
	outcomes, at, other := map[string]int{}, a, b
	logIn(t, tool, at, "ada")
	for i := range 2 + 200 {
		kind, args := "refresh", []string{"api", "me"}
		if i%2 == 0 {
			var page string
			page, args = begin(t, tool, other)
			browse(t, page, "ada")
			kind = "login"
		} else {
			makeDue()
		}
		cmd, began := tool.Command(args...), time.Now()
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		if took[kind] > 0 {
			time.Sleep(time.Duration(random.Int64N(int64(took[kind]))))
			_ = cmd.Process.Kill()
		}
		switch err := cmd.Wait(); {
		case took[kind] == 0:
			took[kind] = time.Since(began)
		case err == nil:
			outcomes["ended before the kill"]++
			took[kind] -= took[kind] / 5
		default:
			took[kind] += took[kind] / 25
		}

		// Exactly one address must be admitted. Its login works, unless the kill fell between a rotation and its storing.
		worksAt := map[provider]string{a: codeOf(t, tool, a), b: codeOf(t, tool, b)}
		if worksAt[at] == "WRONG_ADDRESS" {
			at, other = other, at
			outcomes["login stored"]++
		}
		isLost := kind == "refresh" && worksAt[at] == "LOGIN_REQUIRED"
		if !isLost && (worksAt[other] != "WRONG_ADDRESS" || worksAt[at] != "") || worksAt[other] == "" {
			t.Fatalf("after kill %d, of a %s: %v", i, kind, worksAt)
		}
		switch {
		case isLost:
			outcomes["rotation lost"]++
			logIn(t, tool, at, "ada")
		case codeOf(t, tool, "") == "WRONG_ADDRESS":
			outcomes["only the address stored"]++
			tool.Pipe("config", "set", "url", string(at))
		}
	}
	if strays := a.control(t, "").Strays + b.control(t, "").Strays; strays != 0 {
		t.Errorf("%d tokens went to the other provider", strays)
	}
	t.Log(outcomes)
}

// codeOf returns the error code of a call at p, or at the stored address, and "" for a success.
func codeOf(t *testing.T, tool e2e.Program, p provider) string {
	args := []string{"api", "me"}
	if p != "" {
		args = append(args, "--url", string(p))
	}
	var envelope struct{ Error struct{ Code string } }
	if stdout := tool.Pipe(args...).Stdout; json.Unmarshal([]byte(stdout), &envelope) != nil {
		t.Fatal(stdout)
	}
	return envelope.Error.Code
}
