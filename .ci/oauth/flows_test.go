//go:build unix

package oauth_test

import (
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

// eventually waits for a condition that another process brings about.
func eventually(t *testing.T, what string, isMet func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !isMet(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("it never happened that", what)
		}
	}
}

func statusOf(address, token string) int {
	request, _ := http.NewRequest(http.MethodGet, address, nil)
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0
	}
	defer response.Body.Close()
	return response.StatusCode
}

func TestAPersonLogsInWithABrowserAndOutAgain(t *testing.T) {
	tool, p, _ := start(t)
	tool.WriteFile("browser.sh", `echo "$1" > opened.tmp && mv opened.tmp opened; echo noise`)
	// With no bus this local machine has no keyring, so the real one is not reached.
	person := tool.With("INCUR_ENV=local", "BROWSER=/bin/sh browser.sh")
	opened := func() (address string) {
		file := filepath.Join(tool.Dir, "opened")
		eventually(t, "a browser opened", func() bool {
			text, _ := os.ReadFile(file)
			address = strings.TrimSpace(string(text))
			return address != ""
		})
		_ = os.Remove(file)
		return address
	}

	terminal := person.Terminal("auth", "login", "--url", string(p))
	page, _ := url.Parse(opened())
	if forged := page.Query().Get("redirect_uri") + "?code=forged&state=wrong"; statusOf(forged, "") != http.StatusBadRequest {
		t.Error("a wrong state was taken")
	}
	e2e.Contains(t, page.RawQuery+browse(t, page.String(), "ada"), "code_challenge_method=S256", "You can close this page")
	terminal.Expect("its state is not that of this login").Expect("Logged in as ada")
	if e2e.Lacks(t, terminal.Text(), "noise"); terminal.Wait() != 0 {
		t.Error(terminal.Text())
	}

	terminal = person.Terminal("auth", "login")
	browse(t, opened(), "")
	terminal.Expect("the login was denied").Wait()
	terminal = person.Terminal("auth", "login")
	opened()
	if exit := terminal.Expect("Waiting").Type("\x03").Wait(); exit != 130 {
		t.Error("Ctrl-C gave", exit)
	}

	token := strings.TrimSpace(tool.Pipe("auth", "token").Stdout)
	before := statusOf(string(p)+"/api/me", token)
	e2e.Lacks(t, tool.Pipe("auth", "logout").Stdout, "not revoked", `"loggedIn":true`)
	if after := statusOf(string(p)+"/api/me", token); before != http.StatusOK || after != http.StatusUnauthorized {
		t.Errorf("the token gave %d before the logout and %d after it", before, after)
	}
}

func TestAPersonOnAServerLogsInWithACode(t *testing.T) {
	tool, p, _ := start(t)
	terminal := tool.Terminal("auth", "login", "--url", string(p)).Expect("Waiting")
	browse(t, regexp.MustCompile(`http://\S+user_code=\S+`).FindString(terminal.Text()), "bob")
	terminal.Expect("Logged in as bob").Wait()
}

func TestAnAgentLogsInWithTwoCalls(t *testing.T) {
	tool, p, _ := start(t)
	logIn(t, tool, p, "cy")
	e2e.Contains(t, tool.Pipe("api", "me").Stdout, `"data":"cy"`)

	page, resume := begin(t, tool, p, "--web")
	redirect, _ := url.Parse(page)
	done := make(chan e2e.Result)
	go func() { done <- tool.Pipe(resume...) }()
	eventually(t, "the tool listened", func() bool { return statusOf(redirect.Query().Get("redirect_uri"), "") != 0 })
	browse(t, page, "di")
	e2e.Contains(t, (<-done).Stdout, `"user":"di"`)
}

func TestCILogsInWithClientCredentials(t *testing.T) {
	tool, p, _ := start(t)
	ci := tool.With("TOOL_CLIENT_ID=robot", "TOOL_CLIENT_SECRET=robot secret+/%")
	result := ci.Pipe("api", "me", "--url", string(p), "--debug")
	e2e.Contains(t, result.Stdout, `"data":"robot"`)
	e2e.Lacks(t, result.Stderr, "robot secret", p.control(t, "").LastToken)
	e2e.Contains(t, ci.With("TOOL_CLIENT_SECRET=wrong").Pipe("api", "me", "--url", string(p)).Stdout, "LOGIN_FAILED", "invalid_client")
	e2e.Contains(t, ci.Pipe("auth", "login", "--url", string(p)).Stdout+tool.Pipe("api", "me").Stdout, `"user":"robot"`, `"data":"robot"`)
}

func TestRefusalsLoseNothing(t *testing.T) {
	tool, p, _ := start(t)
	logIn(t, tool, p, "eve")
	fails := func(result e2e.Result, wants ...string) {
		t.Helper()
		e2e.Contains(t, result.Stdout, append(wants, `"ok":false`)...)
		e2e.Contains(t, tool.Pipe("api", "me").Stdout, `"data":"eve"`)
	}
	notLoopback := strings.Replace(string(p), "127.0.0.1", "0.0.0.0", 1) // Were it tried, it would still reach only the provider.
	fails(tool.Pipe("auth", "login", "--url", notLoopback), "CONFIG_ERROR", "neither HTTPS nor on loopback")

	page, resume := begin(t, tool, p)
	browse(t, page, "")
	fails(tool.Pipe(resume...), "LOGIN_FAILED", "the login was denied")

	_, resume = begin(t, tool, p, "--web")
	fails(tool.Pipe(append(resume, "--callback", "http://127.0.0.1/callback?code=x&state=wrong")...), "its state is not that of this login")

	p.control(t, "codeLife=1")
	_, resume = begin(t, tool, p)
	fails(tool.Pipe(resume...), "LOGIN_FAILED", "has expired before it was approved")

	// After slow_down the next poll is due in 10 s, not 5, in a later process too.
	p.control(t, "codeLife=600&slowDown=1&polls=0")
	page, resume = begin(t, tool, p)
	browse(t, page, "eve")
	fails(tool.Pipe(append(resume, "--wait", "0")...), "LOGIN_PENDING")
	slowed := time.Now()
	e2e.Contains(t, tool.Pipe(resume...).Stdout, `"user":"eve"`)
	if polls := p.control(t, "").Polls; polls != 2 || time.Since(slowed) < 6*time.Second {
		t.Errorf("%d polls in %v", polls, time.Since(slowed))
	}
}
