package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

// .ci/mount runs forge against a real Gitea. These tests need none.

func TestWithoutAServerForgeSaysWhatToSet(t *testing.T) {
	sh := incurtest.New(t, newApp())
	e2e.Contains(t, sh.Agent("issue", "list").Stdout, "NO_SERVER", "FORGE_URL")
	sh.Stdin = "a token"
	e2e.Contains(t, sh.Agent("auth", "login").Stdout, `"code":"NO_SERVER"`)
	if help := sh.Agent("--help"); help.ExitCode != 0 {
		t.Errorf("help failed: %s", help.Stdout)
	}
}

func TestAServerThatIsNoGiteaGetsNoToken(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" {
			t.Error("the token was sent")
		}
		fmt.Fprint(w, "<html>Welcome</html>")
	}))
	defer server.Close()
	sh := incurtest.New(t, newApp())
	sh.Env["FORGE_URL"], sh.Env["FORGE_TOKEN"] = server.URL, "secret"
	e2e.Contains(t, sh.Agent("issue", "list").Stdout, "LOAD_FAILED", "/swagger.v1.json")
}
