package account_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

// writeReleased writes the files that a build of 94840a1 made, with four logins: the default profile's
// to a.test, work's to work.test, bot's to the default profile's address, and ring's into a keyring.
func writeReleased(t *testing.T, write func(name, content string)) {
	for _, name := range []string{"config.json", "profiles.json", "credentials.json"} {
		content, err := os.ReadFile(filepath.Join("testdata/94840a1", name))
		if err != nil {
			t.Fatal(err)
		}
		write(name, string(content))
	}
}

func released(t *testing.T) shell {
	sh := newShell(t)
	writeReleased(t, func(name, content string) { sh.WriteFile(sh.stored(name), content) })
	return sh
}

func TestAReleasedStoreOpensWhole(t *testing.T) {
	sh := released(t)
	e2e.Contains(t, sh.Agent("show").Stderr, "is used only for https://a.test")
	e2e.Lacks(t, sh.Agent("show").Stderr, "Warning")
	sh.expect(
		"show", "a.test eu old-default", "show --profile work", "work.test us old-work", "show --profile bot", "a.test eu old-bot",
		"auth status --profile work", `"user":"user at https://work.test"`, "auth status --profile ring", `"stored":"keyring","addresses":{"endpoint":"https://ring.test"}`,
	)
	e2e.Contains(t, sh.read(sh.stored("credentials.json")), `"version": 1`, `"ring/TOOL_TOKEN/bc6bffd8"`, `"old-default"`)
}

func TestTheFirstCallCannotChooseWhatAReleasedLoginIsBoundTo(t *testing.T) {
	for name, first := range map[string]func(shell){
		"flag":      func(sh shell) { sh.expect("show --endpoint https://b.test", wrongAddress) },
		"no config": func(sh shell) { sh.expect("show --no-config", wrongAddress) },
		"project": func(sh shell) {
			sh.WriteFile("tool.json", "{}")
			sh.expect("show", wrongAddress)
			_ = os.Remove(filepath.Join(sh.Dir(), "tool.json"))
		},
		"variable": func(sh shell) {
			sh.Env["TOOL_ENDPOINT"] = "https://b.test"
			sh.expect("show", wrongAddress)
			delete(sh.Env, "TOOL_ENDPOINT")
		},
		"config set": func(sh shell) {
			sh.expect("config set endpoint https://b.test", `"ok":true`, "show", wrongAddress, "show --profile bot", wrongAddress)
		},
		"login": func(sh shell) {
			sh.expect("auth login --endpoint https://b.test < new", `"ok":true`, "show --profile bot", wrongAddress)
		},
	} {
		t.Run(name, func(t *testing.T) {
			sh := released(t)
			first(sh)
			sh.expect("show --profile bot --endpoint https://a.test", "old-bot")
			if name != "login" {
				sh.expect("show --endpoint https://a.test", "old-default")
			}
		})
	}
}

func TestAReleasedLoginWhoseAddressWasAVariableStillWorks(t *testing.T) {
	sh := released(t)
	sh.WriteFile(sh.stored("config.json"), "{}")
	sh.Env["TOOL_ENDPOINT"] = "https://a.test"
	sh.expect("show", "a.test eu old-default")
	delete(sh.Env, "TOOL_ENDPOINT")
	sh.expect("show", wrongAddress)
}
