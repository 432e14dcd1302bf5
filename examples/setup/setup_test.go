package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

func TestMain(m *testing.M) { e2e.Main(m) }

func TestDefinition(t *testing.T) {
	if err := newApp().Check(); err != nil {
		t.Error(err)
	}
	sh := incurtest.New(t, newApp())
	sh.SameData("doctor")
	sh.SameData("install", "--channels=email,sound", "--env=server")
}

func TestInstall(t *testing.T) {
	setup := e2e.Build(t, "examples/setup").With("SETUP_PROFILE=profile.json", "SSH_CLIENT=somewhere", "INCUR_AGENT=0")
	stored := func() string {
		text, _ := os.ReadFile(filepath.Join(setup.Dir, "profile.json"))
		return string(text)
	}
	if r := setup.Pipe("install", "--channels=email", "--dry-run"); r.Exit != 0 || stored() != "" {
		t.Errorf("a dry run gave %+v and stored %q", r, stored())
	}
	r := setup.Pipe("install", "--channels=email,desktop,email,sound")
	e2e.Contains(t, r.Stderr+r.Stdout, "This is a server machine (detected).", "channels: email\n", "skipped: desktop, sound\n")
	if want := "{\n  \"version\": 1,\n  \"kind\": \"server\",\n  \"channels\": [\n    \"email\"\n  ]\n}\n"; stored() != want {
		t.Errorf("stored %s", stored())
	}
	r = setup.Pipe("install", "--env=local", "--channels=desktop", "--json")
	e2e.Contains(t, r.Stdout+stored(), `"kind":"local","detected":false,"channels":["desktop"],"skipped":[]`, "    \"desktop\"\n")
	e2e.Contains(t, setup.Pipe("doctor").Stdout, "kind: server", "SSH_CLIENT is set")
}

func TestSchemas(t *testing.T) {
	setup := e2e.Build(t, "examples/setup")
	setup.Conform("doctor", `{}`)
	setup.Conform("install", `{"env":"server","channels":["sound"],"profile":"p.json"}`)
}
