package oauth_test

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/incurgo/incur-go/incur/account/oauth"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

func TestCallsTakeTurnsToRefresh(t *testing.T) {
	sh, m := loggedIn(t)
	sh.backdate("renewAt")
	sh.expect("api me --dry-run", `"ok":true`, "auth status", `"loggedIn":true`)
	if m.count("refresh_token") != 0 {
		t.Error("a dry run or the status has refreshed")
	}
	var calls sync.WaitGroup
	for range 8 {
		calls.Go(func() { e2e.Contains(t, sh.MCP("api me", "").Stdout, "user of 2") })
	}
	if calls.Wait(); m.count("refresh_token") != 1 {
		t.Error(m.asked)
	}
	e2e.Lacks(t, sh.credentials(), "refresh-1")
}

func TestOneRefreshAfterA401(t *testing.T) {
	sh, m := loggedIn(t)
	m.fail("/me", "401")
	sh.expect("api me", "user of 2")
	m.fail("/me", "401")
	sh.expect("post", "user of 3 with a body")
	m.fail("/me", "401", "401", "401", "401", "403")
	sh.expect("api me", `"status":401`, "post", "401 Unauthorized", "api me", `"status":403`)
	if m.count("refresh_token") != 4 {
		t.Error(m.asked)
	}
}

func TestNoTokenFollowsARedirect(t *testing.T) {
	sh, m := loggedIn(t)
	other := newMock(t)
	m.fail("/me", other.URL+"/me")
	sh.expect("post", `user of  with a body`)
	sh.backdate("expires")
	m.fail("/token", other.URL+"/token")
	if sh.expect("api me", oauth.CodeUnreachable); other.count("refresh_token") != 0 {
		t.Error(other.asked)
	}
}

func TestAFailureOfTheNetworkKeepsTheLogin(t *testing.T) {
	sh, m := loggedIn(t)
	sh.backdate("renewAt")
	m.fail("/token", "503")
	sh.expect("api me", "user of 1")
	sh.backdate("expires")
	for _, fault := range []string{"503", "429", "page", "empty", "cut", "temporarily_unavailable", "slow_down"} {
		m.fail("/token", fault)
		sh.expect("api me", `"code":"LOGIN_UNREACHABLE","message":"the login is kept`)
	}
	sh.expect("api me", "user of 2")
}

func TestARefusedRefreshSaysToLogInAgain(t *testing.T) {
	sh, m := loggedIn(t)
	m.fail("/me", "401")
	m.fail("/token", "invalid_grant")
	sh.expect("api me", `(invalid_grant)","hint":"Log in again with 'tool auth login'."`, "api me", "LOGIN_REQUIRED", "auth status", `"loggedIn":false`)
	if m.count("refresh_token") != 1 {
		t.Error(m.asked)
	}
	sh.expect("auth login", "LOGIN_PENDING", "auth login --resume", "user of 2")
	sh.backdate("renewAt")
	m.fail("/token", "invalid_grant")
	sh.expect("api me", "the login has ended", "auth status", `"loggedIn":false`)
}

func TestARefreshTokenIsNotSpentIfItsSuccessorCannotBeStored(t *testing.T) {
	sh, m := loggedIn(t)
	sh.backdate("expires")
	// The temporary file beside a name of this length cannot be made, even by root.
	file, target := sh.credentialsFile(), filepath.Join(sh.Dir(), strings.Repeat("x", 255))
	if os.Rename(file, target) != nil || os.Symlink(target, file) != nil {
		t.Skip("no such link can be made")
	}
	if sh.expect("api me", "cannot be written"); m.count("refresh_token") != 0 {
		t.Error(m.asked)
	}
}

func TestLogoutRevokes(t *testing.T) {
	sh, m := loggedIn(t)
	result := sh.Agent("auth", "logout", "--debug")
	e2e.Contains(t, result.Stdout+result.Stderr, `"loggedIn":false`, "token_type_hint=refresh_token", "token_type_hint=access_token")
	e2e.Lacks(t, result.Stdout+result.Stderr+sh.credentials(), "refresh-1", "access-1", "was not revoked")

	sh.expect("auth login --profile p", "LOGIN_PENDING", "auth login --resume --profile p", "user of 2")
	m.fail("/revoke", "500")
	sh.expect("profile remove p --yes", "was not revoked")
	e2e.Lacks(t, sh.credentials(), "refresh-2")
}
