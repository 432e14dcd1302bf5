//go:build unix

package mount

import (
	"bytes"
	"html"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/incurgo/incur-go/output"
)

// checkLoginByPKCE logs a new user of forge in as an agent would. admin has a login already, and registers the application.
func checkLoginByPKCE(t *testing.T, admin tool, address string) {
	const application = `{"name":"forge","confidential_client":false,"redirect_uris":["http://127.0.0.1/callback"]}`
	clientID := data[object](t, admin.run("userCreateOAuth2Application --input-json "+application))["client_id"].(string)
	forge := newTool(t, "forge", "INCUR_ENV=server", "BROWSER=true")

	pending := forge.run("auth login --url " + address + " --client-id " + clientID)
	refused(t, pending, "LOGIN_PENDING")
	page, _ := pending.Error.Details["url"].(string)
	if !strings.Contains(page, "code_challenge_method=S256") {
		t.Fatal("the address for the person is ", page)
	}
	var answer bytes.Buffer
	resume := forge.command(pending.Meta.CTA.Commands[0].Argv[1:]...)
	resume.Stdout = &answer
	if err := resume.Start(); err != nil {
		t.Fatal(err)
	}
	approve(t, address, page)
	_ = resume.Wait() // the envelope tells
	if user := data[object](t, decode[output.Envelope](t, answer.Bytes()))["user"]; user != owner {
		t.Errorf("the login is that of %v", user)
	}

	// Gitea takes each refresh token once, so the second round needs the one that the first has stored.
	file := filepath.Join(forge.dir, ".config", "forge", "credentials.json")
	for range 2 {
		before := forge.stdout("auth", "token")
		time.Sleep(1100 * time.Millisecond) // Tokens of the same second are equal.
		writeFile(t, file, regexp.MustCompile(`("renewAt": ?")2`).ReplaceAll(must(os.ReadFile(file)), []byte("${1}1")))
		if data[object](t, forge.run("user me"))["login"] != owner || forge.stdout("auth", "token") == before {
			t.Error("the token was not refreshed")
		}
	}

	piped := forge.command("auth", "login", "--url", address)
	piped.Stdin = strings.NewReader(admin.stdout("auth", "token"))
	if err := piped.Run(); err != nil || forge.stdout("auth", "token") != admin.stdout("auth", "token") {
		t.Error("a piped token was not stored: ", err)
	}
}

var hiddenInput = regexp.MustCompile(`type="hidden" name="(\w+)" value="([^"]*)"`)

// approve plays a person, who signs in to Gitea, opens page and grants the access.
func approve(t *testing.T, address, page string) {
	browser := &http.Client{Jar: must(cookiejar.New(nil))}
	submit := func(page, action string, form url.Values) *http.Response {
		response := must(browser.Get(page))
		defer response.Body.Close()
		for _, input := range hiddenInput.FindAllStringSubmatch(string(must(io.ReadAll(response.Body))), -1) {
			form.Set(input[1], html.UnescapeString(input[2]))
		}
		return must(browser.PostForm(address+action, form))
	}
	browser.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	submit(address+"/user/login", "/user/login", url.Values{"user_name": {owner}, "password": {password}}).Body.Close()
	granted := submit(page, "/login/oauth/grant", url.Values{"granted": {"true"}})
	granted.Body.Close()

	// forge may not be listening yet.
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		if response, err := browser.Get(granted.Header.Get("Location")); err == nil {
			response.Body.Close()
			return
		}
	}
	t.Error("the browser could not return after ", granted.Status)
}
