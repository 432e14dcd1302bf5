//go:build unix

package main

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

func TestMain(m *testing.M) { e2e.Main(m) }

func shipWithSite(t *testing.T) e2e.Program {
	ship := e2e.Build(t, "examples/ship")
	ship.WriteFile("dist/a.html", "first")
	ship.WriteFile("dist/b.html", "other")
	return ship
}

func TestRealInputAndOutputMatchTheSchemas(t *testing.T) {
	ship := shipWithSite(t)
	ship.Conform("status", `{}`)
	ship.Conform("releases list", `{}`)
	ship.Conform("build", `{"dir":"dist","exclude":["b.*"],"stateDir":".ship"}`)
	ship.Conform("deploy", `{"target":"staging"}`)
	ship.Conform("build", `{"dir":"dist"}`)
	ship.Conform("deploy", `{"target":"staging"}`)
	ship.Conform("status", `{}`)
	ship.Conform("releases list", `{"log":true}`)
	ship.Conform("rollback", `{"target":"staging","dryRun":true}`)
	ship.Conform("releases prune", `{"yes":true}`)
	ship.Conform("logs", `{"follow":false}`)
}

func TestAPersonIsAskedForTheTarget(t *testing.T) {
	ship := shipWithSite(t)
	ship.Pipe("build", "dist")
	logs := ship.Terminal("logs", "--follow").Expect("build")
	s := ship.Terminal("deploy").Expect("which environment?").Type("\x1b[B\r")
	if exit := s.Wait(); exit != 0 || !strings.Contains(s.Raw(), "\x1b[1mproduction") {
		t.Errorf("exit %d after %q", exit, s.Raw())
	}
	e2e.Contains(t, s.Text(), "[deploy] Starting...", "0% Copying to production", "✓ Copying to production", "target: production")
	if exit := logs.Expect("on production").Type("\x03").Wait(); exit != 130 {
		t.Errorf("logs: exit %d", exit)
	}
}

func TestAKilledDeployLeavesThePreviousReleaseLive(t *testing.T) {
	ship := shipWithSite(t)
	ship.Pipe("build", "dist")
	ship.Pipe("deploy", "staging")
	before := ship.Pipe("status").Stdout
	ship.WriteFile("dist/a.html", "second")
	id := strings.Fields(ship.Pipe("build", "dist", "--format=toon", "--filter-output=release").Stdout)[1]

	// A named pipe in place of the second file holds the deploy halfway.
	second := filepath.Join(ship.Dir, ".ship", "releases", strings.Trim(id, `"`), "b.html")
	if os.Remove(second) != nil || syscall.Mkfifo(second, 0o644) != nil {
		t.Fatal("cannot replace ", second)
	}
	deploy := ship.Command("deploy", "staging")
	if err := deploy.Start(); err != nil {
		t.Fatal(err)
	}
	halfway, err := os.OpenFile(second, os.O_WRONLY, 0)
	if err != nil || deploy.Process.Kill() != nil || deploy.Wait() == nil {
		t.Fatal("the deploy was not killed halfway: ", err)
	}
	halfway.Close()
	if after := ship.Pipe("status").Stdout; after != before {
		t.Errorf("before: %safter: %s", before, after)
	}
	ship.Pipe("build", "dist")
	e2e.Contains(t, ship.Pipe("deploy", "staging").Stdout, `"release":"`+strings.Trim(id, `"`))
}
