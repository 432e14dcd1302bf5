//go:build unix

package oauth_test

import (
	"bufio"
	"encoding/json"
	"html"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

// provider is the address of a running provider.mjs.
type provider string

// start returns the tool with a home of its own, and two providers.
func start(t *testing.T) (tool e2e.Program, a, b provider) {
	t.Parallel()
	work := os.Getenv("OAUTH_WORK")
	if work == "" {
		t.Fatal("start these tests with .ci/oauth/run")
	}
	cmd := exec.Command("node", filepath.Join(work, "provider.mjs"))
	cmd.Env = []string{"HOME=" + t.TempDir()}
	stdin, _ := cmd.StdinPipe()
	stdout, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = stdin.Close()
		_ = cmd.Wait()
	})
	for lines := bufio.NewScanner(stdout); lines.Scan(); {
		if words := strings.Fields(lines.Text()); len(words) == 3 && words[0] == "listening" {
			go func() { _, _ = io.Copy(io.Discard, stdout) }()
			// BROWSER keeps any real one from being opened.
			return e2e.At(t, filepath.Join(work, "tool")).With("INCUR_ENV=server", "BROWSER=true"), provider(words[1]), provider(words[2])
		}
	}
	t.Fatal("the provider did not start")
	return tool, "", ""
}

type counts struct {
	Refreshes, Polls, Strays int
	LastToken                string
}

// control changes the settings in query, and returns the counts.
func (p provider) control(t *testing.T, query string) (c counts) {
	response, err := http.Get(string(p) + "/control?" + query)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if err := json.NewDecoder(response.Body).Decode(&c); err != nil {
		t.Fatal(err)
	}
	return c
}

var (
	formAction  = regexp.MustCompile(`<form[^>]* action="([^"]+)"`)
	hiddenInput = regexp.MustCompile(`<input type="hidden" name="([^"]+)" value="([^"]*)"`)
	cancelLink  = regexp.MustCompile(`href="([^"]+/abort)"`)
)

// browse plays a person, who opens address and submits each form as user. With no user they cancel. It returns the last page.
func browse(t *testing.T, address, user string) string {
	jar, _ := cookiejar.New(nil)
	browser := &http.Client{Jar: jar}
	read := func(response *http.Response, err error) string {
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		page, _ := io.ReadAll(response.Body)
		return string(page)
	}
	page := read(browser.Get(address)) //nolint:bodyclose // read closes it.
	for range 10 {
		action, cancel := formAction.FindStringSubmatch(page), cancelLink.FindStringSubmatch(page)
		if action == nil || strings.Contains(page, `<p class="red">`) {
			return page
		}
		if user == "" && cancel != nil {
			page = read(browser.Get(html.UnescapeString(cancel[1]))) //nolint:bodyclose // read closes it.
			continue
		}
		form := url.Values{"login": {user}, "password": {"any"}}
		for _, input := range hiddenInput.FindAllStringSubmatch(page, -1) {
			form.Set(input[1], html.UnescapeString(input[2]))
		}
		page = read(browser.PostForm(html.UnescapeString(action[1]), form)) //nolint:bodyclose // read closes it.
	}
	t.Fatal("the person could not finish:", page)
	return ""
}

// begin starts a login as an agent, and returns the address for the person and the next command's arguments.
func begin(t *testing.T, tool e2e.Program, p provider, flags ...string) (page string, resume []string) {
	t.Helper()
	var envelope struct {
		Error struct {
			Code    string
			Details struct{ URL string }
		}
		Meta struct {
			CTA struct{ Commands []struct{ Argv []string } }
		}
	}
	stdout := tool.Pipe(append([]string{"auth", "login", "--url", string(p)}, flags...)...).Stdout
	if json.Unmarshal([]byte(stdout), &envelope) != nil || envelope.Error.Code != "LOGIN_PENDING" {
		t.Fatal(stdout)
	}
	return envelope.Error.Details.URL, envelope.Meta.CTA.Commands[0].Argv[1:]
}

// logIn is an agent's two calls, with the person's approval between them.
func logIn(t *testing.T, tool e2e.Program, p provider, user string) {
	t.Helper()
	page, resume := begin(t, tool, p)
	browse(t, page, user)
	e2e.Contains(t, tool.Pipe(resume...).Stdout, `"loggedIn":true,"user":"`+user+`"`)
}
