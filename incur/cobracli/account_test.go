package cobracli_test

import (
	"os"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/account"
	"github.com/incurgo/incur-go/incur/cobracli"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

type loginFlags struct {
	Token incur.Secret `env:"VM_TOKEN"`
}

// vmTool has profiles, and its address only in a variable of the old code.
func vmTool(defaultURL string) *incur.App {
	var url string
	app := incur.New("vm", incur.Options{})
	cobracli.Install(app, func() *cobra.Command {
		root := &cobra.Command{Use: "vm"}
		root.PersistentFlags().StringVar(&url, "url", defaultURL, "the service")
		root.AddCommand(&cobra.Command{Use: "stop", Run: func(cmd *cobra.Command, _ []string) { cmd.Println("stopped at", url) }})
		return root
	}, cobracli.Options{Share: []string{"url"}, Offer: map[string]incur.Effect{"stop": incur.Writes}, Program: os.Args[:1]})
	account.Install(app, account.Options{Check: func(*incur.Call) (string, error) { return "user at " + url, nil }})
	app.Add(incur.Globals[loginFlags]{}, incur.Command[incur.None, string]{Name: "start", Run: func(c *incur.Context[incur.None]) (string, error) {
		c.Suggest("Stop it", "stop")
		return url, nil
	}})
	return app
}

func run(sh *incurtest.Shell, line string) string {
	r := sh.Agent(strings.Fields(line)...)
	return r.Stdout + r.Stderr
}

func TestSharedVariablesFollowEachCall(t *testing.T) {
	sh := incurtest.New(t, vmTool("http://a.test"))
	sh.Stdin = "secret"
	e2e.Contains(t, run(sh, "auth login --profile b --url http://b.test"), "user at http://b.test")
	e2e.Contains(t, run(sh, "start"), `"data":"http://a.test"`, `"vm stop"`)
	e2e.Contains(t, run(sh, "auth status --check --profile b"), "user at http://b.test")
	e2e.Lacks(t, run(sh, "start --profile b"), "stop")
}

func TestALoginIsBoundToASharedFlagsDefault(t *testing.T) {
	sh := incurtest.New(t, vmTool("http://a.test"))
	sh.Stdin = "secret"
	e2e.Contains(t, run(sh, "auth login"), `"addresses":{"url":"http://a.test"}`)
	moved := incurtest.New(t, vmTool("http://b.test")) // Old code often takes a default from a variable.
	moved.Env = sh.Env
	e2e.Contains(t, run(moved, "start"), account.CodeWrongAddress)
}

func TestAHostedCommandWarnsOfASettingThatItDoesNotRead(t *testing.T) {
	sh := incurtest.New(t, vmTool("http://a.test"))
	e2e.Lacks(t, run(sh, "stop"), "Warning")
	run(sh, "config set url http://b.test")
	e2e.Contains(t, run(sh, "stop"), "stopped at http://a.test", "does not read the stored setting url")
	e2e.Lacks(t, run(sh, "stop --url http://b.test")+run(sh, "stop --help"), "Warning")
}

func TestAnOfferedCommandHasItsCallsProfile(t *testing.T) {
	app, server := vmTool("http://a.test"), incur.Process{}
	app.Add(incur.Command[incur.None, incur.None]{Name: "listen", Run: func(c *incur.Context[incur.None]) (incur.None, error) {
		server = c.Process()
		return incur.None{}, nil
	}})
	sh := incurtest.New(t, app)
	sh.Env[buildVariable] = "vm"
	for _, line := range []string{"config set allow read-only --profile b", "profile use b", "listen --profile default"} {
		e2e.Contains(t, run(sh, line), `"ok":true`)
	}
	envelope, _ := app.Invoke(t.Context(), incur.Request{Path: []string{"stop"}, Process: server}) // The envelope has any failure.
	e2e.Contains(t, string(envelope.Data), "stopped at")
}
