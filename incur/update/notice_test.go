//go:build unix

package update

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

func memoOf(p e2e.Program) string {
	if runtime.GOOS == "darwin" {
		return filepath.Join(p.Dir, "Library", "Caches", "tool", "update.json")
	}
	return filepath.Join(p.Dir, ".cache", "tool", "update.json")
}

// awaitCheck returns the memo once a check in the background has written it, and let go of it.
func awaitCheck(t *testing.T, p e2e.Program) memo {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		text, _ := os.ReadFile(memoOf(p))
		files, _ := os.ReadDir(filepath.Dir(memoOf(p)))
		if m := parseMemo(text); m.Advice != "" && len(files) == 1 {
			return m
		}
	}
	t.Fatal("no check was made")
	return memo{}
}

func onTerminal(t *testing.T, p e2e.Program, args ...string) string {
	t.Helper()
	terminal := p.Terminal(args...)
	if exit := terminal.Wait(); exit != 0 {
		t.Fatalf("%v exited with %d: %s", args, exit, terminal.Text())
	}
	return terminal.Text()
}

func TestAPersonIsToldOnceADayAndNeverWaits(t *testing.T) {
	f := newForge(t)
	p := f.install(t, "bin")
	callHasEnded := make(chan struct{})
	f.answer("latest", func(w http.ResponseWriter, r *http.Request) {
		<-callHasEnded
		http.Redirect(w, r, "tag/v9.9.9", http.StatusFound)
	})
	e2e.Lacks(t, onTerminal(t, p, "greet"), "available")
	close(callHasEnded)
	awaitCheck(t, p)

	const notice = "tool 2.0.0 is available, and this is 1.0.0. Run 'tool update'."
	e2e.Lacks(t, p.Pipe("greet").Stderr+onTerminal(t, p.With("BUILT_VERSION=2.0.0"), "greet"), "available")
	e2e.Contains(t, onTerminal(t, p, "greet"), notice)
	e2e.Lacks(t, onTerminal(t, p, "greet"), "available")

	m := awaitCheck(t, p)
	m.Told = m.Told.Add(-25 * time.Hour)
	if err := os.WriteFile(memoOf(p), must(json.Marshal(m)), 0o600); err != nil {
		t.Fatal(err)
	}
	e2e.Contains(t, onTerminal(t, p.With("BUILT_VERSION=v1.0.0"), "greet"), notice)
	if n := len(f.received()); n != 3 {
		t.Errorf("one check has 3 requests, but there were %d", n)
	}
}

func TestNoAgentAndNoCIStartsACheck(t *testing.T) {
	p := newForge(t).install(t, "bin")
	p.Pipe("greet")
	onTerminal(t, p, "greet", "--json")
	onTerminal(t, p, "--help")
	onTerminal(t, p, "update", "--check")
	onTerminal(t, p.With("CI=true", "INCUR_AGENT=0"), "greet")
	for _, variable := range []string{"CI=true", "CLAUDE_CODE_CHILD_SESSION=1", "INCUR_AGENT=1", "NO_UPDATE_NOTIFIER=1", "TOOL_NO_UPDATE_NOTIFIER=1", "BUILT_VERSION=dev"} {
		onTerminal(t, p.With(variable), "greet")
	}
	// A check is recorded before it starts.
	if _, err := os.Stat(memoOf(p)); err == nil {
		t.Error("a check was started")
	}
}

func TestRootMakesNoCacheInAUsersHome(t *testing.T) {
	p := newForge(t).install(t, "bin")
	giveAway(t, p.Dir)
	onTerminal(t, p, "greet")
	if files := must(os.ReadDir(p.Dir)); len(files) != 1 {
		t.Errorf("the home holds %v", files)
	}
}

func TestAPersonIsToldOfAStaleSkillUntilItIsRenewed(t *testing.T) {
	f := newForge(t)
	f.Close()
	old := f.install(t, "bin")
	old.Pipe("skills", "add")
	old.Pipe(refreshName)
	if m := awaitCheck(t, old); m.StaleSkill != "" {
		t.Error("a current skill is called stale")
	}
	p := old.With("BUILT_SUMMARY=Greet people in new ways")
	p.Pipe(refreshName)
	m := awaitCheck(t, p)
	m.Checked = time.Now()
	restore := func() { _ = os.WriteFile(memoOf(p), must(json.Marshal(m)), 0o600) }
	restore()
	e2e.Contains(t, onTerminal(t, p, "greet"), "The installed skill of tool is out of date. Run 'tool skills add'.")
	restore()
	p.Pipe("skills", "add")
	e2e.Lacks(t, onTerminal(t, p, "greet"), "out of date")
}
