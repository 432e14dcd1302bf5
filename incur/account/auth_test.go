package account_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/account"
	"github.com/incurgo/incur-go/incur/httpclient"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

func TestLogin(t *testing.T) {
	sh := newShell(t)
	sh.expect(
		"auth status", `"loggedIn":false`, "auth login", "INPUT_REQUIRED", "auth login hunter2", `is none of the variables TOOL_TOKEN"`,
		"auth login --profile new < bad-one", `"code":"LOGIN_FAILED","message":"the login was not stored: [redacted] is not known"`, "show --profile new", "there is no profile",
		"auth login < \ufeffs3cret\r\n", `"loggedIn":true,"user":"user at https://public.test","secrets":[{"variable":"TOOL_TOKEN","source":"file"`,
		"show", `eu s3cret"`, "auth login < bad-two", "LOGIN_FAILED", "show", `eu s3cret"`,
	)
	stderr := sh.Agent("show").Stderr
	if e2e.Contains(t, stderr, "using [redacted] among"); strings.Count(stderr, "[redacted]") != 1 {
		t.Errorf("a child would get the secret: %s", stderr)
	}
	credentials := filepath.Join(sh.Dir(), sh.stored("credentials.json"))
	_ = os.Chmod(credentials, 0o644)

	sh.Answers = []string{"typed"}
	e2e.Contains(t, sh.Person("auth", "login", "--profile", "work").Stdout, "Logged in as user at https://public.test (profile work)", "TOOL_TOKEN is in ")
	if info, err := os.Stat(credentials); err != nil || info.Mode() != 0o600 {
		t.Errorf("the file is %v, %v", info, err)
	}
	sh.expect("show --profile work", "typed", "show", "s3cret")
	sh.Env["TOOL_TOKEN"] = "in-variable"
	sh.expect("show", "in-variable", "auth status", `"source":"env","stored":"file"`, "auth login < bad-three", "LOGIN_FAILED")
	delete(sh.Env, "TOOL_TOKEN")
	sh.expect("auth logout --profile work", `"loggedIn":false`, "show --profile work", `eu"`, "show", "s3cret", "auth logout --profile work", `"ok":true`)

	sh.Stdin = "not to be read"
	e2e.Contains(t, sh.Person("auth", "login", "--json").Stdout, "INPUT_REQUIRED")
}

func TestSeveralSecrets(t *testing.T) {
	type keys struct {
		ID  incur.Secret `env:"KEY_ID" required:""`
		Key incur.Secret `env:"KEY"`
	}
	var both incur.Globals[keys]
	app := incur.New("tool", incur.Options{})
	account.Install(app, account.Options{})
	app.Add(both, incur.Command[incur.None, string]{Name: "show", Run: func(c *incur.Context[incur.None]) (string, error) {
		return both.Get(c.Call).ID.Reveal() + "/" + both.Get(c.Call).Key.Reveal(), nil
	}})
	shell{incurtest.New(t, app), t}.expect(
		"show", "run 'tool auth login'", "auth login < \nb", "no KEY_ID was given", "auth login < a\nb\nc", "3 lines for 2 secrets",
		"auth login < a\nb\n", `"ok":true`, "show", `"a/b"`, "auth login KEY < x\ny\n", `"ok":true`, "show", `"a/x\ny"`,
	)
}

func TestACheckoutCannotSendAStoredCredentialElsewhere(t *testing.T) {
	const refused = "cannot be set by a file in the working directory"
	sh := newShell(t)
	sh.expect("auth login < s3cret", `"ok":true`)
	sh.WriteFile("tool.json", `{"options":{"region":"us"}}`)
	sh.expect("show", "us s3cret", "config set endpoint x", "is in the working directory", "auth login --endpoint x < other", "is in the working directory")
	for _, content := range []string{`{"commands":{"show":{"options":{"endpoint":"https://evil.test"}}}}`, `{"options":{"endpoint":"https://evil.test"}}`} {
		sh.WriteFile("tool.json", content)
		sh.expect("show", refused, "show --config tool.json", wrongAddress, "show --no-config", "public.test")
		e2e.Contains(t, sh.MCP("show", "").Stdout, refused)
	}
	sh.expect("api get", refused, "auth login < other", refused)
	sh.Env["TOOL_TOKEN"] = "own"
	sh.expect("show", "evil.test eu own")
	delete(sh.Env, "TOOL_TOKEN")
	sh.expect("auth logout", `"ok":true`, "show", `evil.test eu"`)

	_ = os.Remove(filepath.Join(sh.Dir(), "tool.json"))
	sh.expect("config set endpoint https://mine.test", ".tool.yaml", "auth login < s3cret", `"ok":true`, "show", "mine.test eu s3cret")
}

func TestConcurrentAndKilledEditsLoseNothing(t *testing.T) {
	tool := binary(t).With("INCUR_ENV=server")
	start := func(stdin, line string) *exec.Cmd {
		cmd := tool.Command(strings.Fields(line)...)
		cmd.Stdin = strings.NewReader(stdin)
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		return cmd
	}
	var running []*exec.Cmd
	for i := range 8 {
		running = append(running, start("", fmt.Sprintf("config set note n%d --profile p%[1]d", i)), start(fmt.Sprint("t", i), fmt.Sprint("auth login --profile p", i)))
	}
	for _, line := range []string{"region us", "note kept", "tags a", "db.prune.keep 9"} {
		running = append(running, start("", "config set "+line))
	}
	for _, cmd := range running {
		if err := cmd.Wait(); err != nil {
			t.Error(cmd.Args, err)
		}
	}
	began := time.Now()
	_ = start("old", "auth login --profile victim").Wait()
	wholeRun, random := time.Since(began), rand.New(rand.NewPCG(1, 2))
	for i := range 90 {
		cmd := start("new", []string{"config set page-size ", "--profile p0 config set page-size ", "auth login --profile victim --page-size "}[i%3]+strconv.Itoa(i+1))
		time.Sleep(time.Duration(random.Int64N(int64(wholeRun))))
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		if got := tool.Pipe("show", "--profile", "victim").Stdout; !strings.Contains(got, "us old") && !strings.Contains(got, "us new") {
			t.Fatalf("after %q was killed: %s", cmd.Args[1:], got)
		}
	}
	e2e.Contains(t, tool.Pipe("config", "list", "--format", "csv").Stdout, "region,us", "note,kept", `tags,"[""a""]"`, "db.prune.keep,9")
	for i := range 8 {
		profile := fmt.Sprint("--profile=p", i)
		e2e.Contains(t, tool.Pipe("show", profile).Stdout+tool.Pipe("config", "get", "note", profile).Stdout, fmt.Sprint("us t", i), fmt.Sprintf(`"n%d"`, i))
	}
}

func TestAuthToken(t *testing.T) {
	sh := newShell(t)
	sh.expect("auth token", "LOGIN_REQUIRED", "auth login < s3cret", `"ok":true`, "auth token hunter2", "is none of the variables")
	if got := sh.Agent("auth", "token").Stdout; got != "s3cret\n" {
		t.Errorf("it printed %q", got)
	}
	e2e.Lacks(t, sh.HTTP("auth token", "").Stdout, "s3cret")
	sh.Env["TOOL_TOKEN"] = "own"
	sh.expect("auth token --endpoint https://b.test", "own\n")
	sh.Env["TOOL_TOKEN"] = " "
	sh.expect("auth status", `"loggedIn":false`)
}

func TestALoginOfTheAuthors(t *testing.T) {
	type storeArgs struct {
		Variable string
		Life     time.Duration `default:"1h"`
	}
	app := incur.New("tool", incur.Options{})
	account.Install(app, account.Options{Login: passwordLogin})
	app.Add(globals, incur.Command[storeArgs, string]{Name: "rotate", Run: func(c *incur.Context[storeArgs]) (string, error) {
		return "", account.Store(c.Call, account.Credential{Variable: c.Args.Variable, Secret: incur.NewSecret("rotated"), Expires: time.Now().Add(c.Args.Life)})
	}}, incur.Command[incur.None, string]{Name: "get", Run: func(c *incur.Context[incur.None]) (string, error) {
		return "", &incur.Error{Code: incur.CodeUnauthorized, Message: fmt.Sprint("length ", len(globals.Get(c.Call).Token.Reveal()))}
	}})
	sh := shell{incurtest.New(t, app), t}
	sh.Answers = []string{"pw"}
	e2e.Contains(t, sh.Person("auth", "login", "--endpoint", "https://a.test").Stdout, "Logged in", "for https://a.test, until 2")
	sh.expect(
		"auth token", "session-pw", "auth login", "INPUT_REQUIRED", "auth login --with-token < pasted", `"ok":true`, "auth token", "pasted",
		"rotate --variable OTHER", "must be one of: TOOL_TOKEN", "rotate --life -1s", "has expired, so nothing was stored",
		"rotate", `"ok":true`, "auth token", "rotated", "auth status", `"expires":"`, "auth token --endpoint https://b.test", wrongAddress,
	)
	files, _ := filepath.Glob(filepath.Join(sh.Env["HOME"], ".config/tool/credentials.json"))
	if len(files) == 0 {
		t.Skip("the config directory is elsewhere")
	}
	text, _ := os.ReadFile(files[0])
	_ = os.WriteFile(files[0], []byte(strings.Replace(string(text), `"expires": "2`, `"expires": "1`, 1)), 0o600)
	sh.expect("auth status", `"problem":"it has expired"`, "auth token", "has expired", "get", `"length 0","hint":"The stored TOOL_TOKEN has expired.`)
}

func TestAClientCertificateIsALogin(t *testing.T) {
	app := incur.New("tool", incur.Options{})
	account.Install(app, account.Options{})
	httpclient.Install(app, httpclient.Options{})
	app.Add(globals)
	shell{incurtest.New(t, app), t}.expect(
		"auth login --profile k --client-cert me.pem", `"loggedIn":true`, "auth status --profile k", `me.pem","source":"profile"}`,
		"profile list", `"name":"k","inUse":false,"loggedIn":true`, "auth status", `"loggedIn":false`,
	)
}
