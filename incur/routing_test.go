package incur_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

func named(name string, aliases ...string) incur.Command[incur.None, string] {
	return incur.Command[incur.None, string]{Name: name, Aliases: aliases, Run: func(c *bare) (string, error) { return c.Command, nil }}
}

func TestRouting(t *testing.T) {
	secret := named("secret")
	secret.Hidden = true
	app := appOf(named("deploy", "up"), secret)
	db := app.Group("db", incur.GroupOptions{Aliases: []string{"database"}})
	db.Add(named(""), named("migrate", "m"))
	db.Group("user", incur.GroupOptions{}).Add(named("add"))
	sh := incurtest.New(t, app)
	expect(t, sh, map[string]string{
		"up":                       `"deploy"`,
		"secret":                   `"secret"`,
		"database m":               `"db migrate"`,
		"db":                       `"db"`,
		"--json db --yes user add": `"db user add"`,
		"db user --json":           "COMMAND_NOT_FOUND",
		"db migrat":                "COMMAND_NOT_FOUND",
		"db -- migrate":            "VALIDATION_ERROR",
		"--bogus":                  "VALIDATION_ERROR bogus",
	})
	equal(t, sh.Person("deplyo", "--json").Stdout,
		`{"ok":false,"error":{"code":"COMMAND_NOT_FOUND","message":"tool has no command \"deplyo\"","hint":"Did you mean 'tool deploy --json'?","details":{"suggestions":["deploy"]}}}`+"\n")
	alike(t, sh.Agent("db", "migrat").Err.Details, map[string]any{"suggestions": []string{"db migrate"}})
	for _, word := range []string{"secre", ""} {
		alike(t, sh.Agent(word).Err.Details, map[string]any{"suggestions": []string{}})
	}
	equal(t, sh.Agent("db", "user").Stdout, sh.Agent("help", "db", "user").Stdout)
	e2e.Contains(t, sh.Agent("--mcp").Err.Message, "tool has no MCP server")
}

func TestTheAuthorWinsOverABuiltIn(t *testing.T) {
	type own struct {
		Host            string `short:"h"`
		Format, Version string
	}
	sh := shellOf(t, echo[own]("export"), named("completions"))
	r := sh.Person(words("export -h box --format pdf --version 2")...)
	equal(t, r.Stdout, "   Host: box\n Format: pdf\nVersion: 2\n")
	equal(t, sh.Person(words("--format toon export --format pdf")...).Stdout, "Host: \"\"\nFormat: pdf\nVersion: \"\"\n")
	if help := sh.Person("export", "--help").Stdout; strings.Count(help, "--format") != 1 {
		t.Errorf("help lists the built-in --format too:\n%s", help)
	}
	expect(t, sh, map[string]string{"completions": `"completions"`})
}

func TestExtensions(t *testing.T) {
	type word struct {
		Word string `arg:""`
	}
	app := appOf(echo[word](""))
	app.Use(func(c *incur.Call, next incur.Next) (any, error) {
		if c.Command == "serve" {
			t.Error("the author's middleware ran for a built-in command")
		}
		return next(c)
	})
	app.Extend(incur.Extension{Name: "serve", Commands: []incur.Definition{named("")}, Check: func() error { return fmt.Errorf("its own fault") }})
	expect(t, incurtest.New(t, app), map[string]string{"serve": `"serve"`, "-- serve": `{"Word":"serve"}`, "completions": `{"Word":"completions"}`})
	equal(t, app.Check().Error(), "tool: its own fault")
	equal(t, len(app.Commands()), 1)
}

func TestAnExtensionsFlagRunsItsServer(t *testing.T) {
	serve := named("serve")
	serve.Summary = "Serve a queue"
	for flag, extension := range map[string]incur.Extension{
		"--queue": {Name: "queue", Stdio: serve},
		"--mcp":   {Name: "mcp", Commands: []incur.Definition{serve}},
	} {
		t.Run(flag, func(t *testing.T) {
			app := appOf(named("other"))
			app.Extend(extension)
			sh := incurtest.New(t, app)
			expect(t, sh, map[string]string{flag: `"` + extension.Name + ` serve"`, "other " + flag: "VALIDATION_ERROR " + extension.Name})
			e2e.Contains(t, unaligned(sh.Agent("--help").Stdout), flag+" Serve ")
		})
	}
	t.Run("a built-in flag's name", func(t *testing.T) {
		defer func() { e2e.Contains(t, fmt.Sprint(recover()), "--json is a built-in flag") }()
		appOf().Extend(incur.Extension{Name: "json", Stdio: serve})
	})
}

func TestVersion(t *testing.T) {
	app := incur.New("tool", incur.Options{Version: "1.2.3"})
	sh := incurtest.New(t, app)
	equal(t, sh.Agent("--version").Stdout, "1.2.3\n")
	equal(t, sh.Agent("--version", "--json").Stdout, `{"ok":true,"data":{"name":"tool","version":"1.2.3"}}`+"\n")
	equal(t, appOf().Version(), "dev")
}
