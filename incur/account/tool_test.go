package account_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/account"
	"github.com/incurgo/incur-go/incur/account/oauth"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/incur/mcp"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

// toolVariable makes the test binary play the tool.
const toolVariable = "ACCOUNT_TEST_TOOL"

func TestMain(m *testing.M) {
	if os.Getenv(toolVariable) != "" {
		app := newApp()
		if address := os.Getenv("TOOL_TOKEN_URL"); address != "" {
			oauth.Install(app, oauth.Options{ClientID: "cli", Endpoints: oauth.Endpoints{Token: address}})
		}
		app.Main()
	}
	m.Run()
}

type flags struct {
	Endpoint string `local:"" env:"TOOL_ENDPOINT" default:"https://public.test"`
	Region   string `enum:"eu,us" default:"eu"`
	PageSize int    `jsonschema:"minimum=1"`
	Tags     []string
	Labels   map[string]string
	Note     string
	Cache    string       `type:"path"`
	Token    incur.Secret `env:"TOOL_TOKEN"`
}

var globals incur.Globals[flags]

type pruneArgs struct {
	Keep int `default:"5"`
}

func newApp() *incur.App {
	app := incur.New("tool", incur.Options{Config: &incur.Config{Paths: []string{"tool.json", "tool.yaml", "~/.tool.yaml", incur.InConfigDir + "/tool/config.json"}}})
	account.Install(app, account.Options{Check: func(c *incur.Call) (string, error) {
		if token := globals.Get(c).Token.Reveal(); strings.HasPrefix(token, "bad") {
			return "", errors.New(token + " is not known")
		}
		return "user at " + globals.Get(c).Endpoint, nil
	}})
	mcp.Install(app, mcp.Options{})
	app.Add(globals, incur.Command[incur.None, string]{Name: "show", Run: func(c *incur.Context[incur.None]) (string, error) {
		g := globals.Get(c.Call)
		fmt.Fprintln(c.Stderr(), "using", g.Token.Reveal(), "among", c.Env.Environ())
		c.Suggest("Again", "show")
		return strings.TrimSpace(g.Endpoint + " " + g.Region + " " + g.Token.Reveal()), nil
	}})
	app.Group("db", incur.GroupOptions{Aliases: []string{"d"}}).Add(incur.Command[pruneArgs, int]{Name: "prune", Run: func(c *incur.Context[pruneArgs]) (int, error) { return c.Args.Keep, nil }})
	app.Add(incur.Lazy{Name: "api", Load: func(_ context.Context, env incur.Env) ([]incur.Definition, error) {
		g, err := globals.Read(env)
		loadedWith := g.Endpoint + " " + g.Region + " " + env.Get("TOOL_TOKEN")
		return []incur.Definition{incur.Command[incur.None, string]{Name: "get", Run: func(*incur.Context[incur.None]) (string, error) { return loadedWith, nil }}}, err
	}})
	return app
}

type shell struct {
	*incurtest.Shell
	t *testing.T
}

// newShell has a home apart from its working directory.
func newShell(t *testing.T) shell {
	sh := shell{incurtest.New(t, newApp()), t}
	home := filepath.Join(sh.Dir(), "user")
	sh.Env["HOME"], sh.Env["USERPROFILE"] = home, home
	return sh
}

// expect runs pairs of a line and a part of its stdout, or of its stderr if that is all. "A < B" has B on stdin.
func (sh shell) expect(pairs ...string) {
	sh.t.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		line, stdin, _ := strings.Cut(pair[0], " < ")
		sh.Stdin = stdin
		result := sh.Agent(strings.Fields(line)...)
		if got := cmp.Or(result.Stdout, result.Stderr); !strings.Contains(got, pair[1]) {
			sh.t.Errorf("%s\n got: %s\nwant: %s", pair[0], got, pair[1])
		}
	}
}

func (sh shell) read(name string) string {
	text, _ := os.ReadFile(filepath.Join(sh.Dir(), name))
	return string(text)
}

// stored returns the name of one of the package's own files.
func (sh shell) stored(name string) string {
	if runtime.GOOS != "linux" {
		sh.t.Skip("the config directory is elsewhere")
	}
	return "user/.config/tool/" + name
}

func binary(t *testing.T) e2e.Program {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return e2e.At(t, self).With(toolVariable+"=1", "GORACE=atexit_sleep_ms=0")
}
