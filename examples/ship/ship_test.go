package main

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/incurtest"
)

func TestDefinition(t *testing.T) {
	if err := newApp().Check(); err != nil {
		t.Error(err)
	}
}

// releaseOf builds a site with the given page, and returns its id.
func releaseOf(t *testing.T, sh *incurtest.Shell, page string) string {
	t.Helper()
	sh.WriteFile("dist/index.html", page)
	return incurtest.Value[built](t, sh.Agent("build", "dist")).Release
}

// served returns the page that is live on staging.
func served(t *testing.T, sh *incurtest.Shell) string {
	t.Helper()
	page, err := os.ReadFile(filepath.Join(incurtest.Value[[]targetStatus](t, sh.Agent("status"))[0].Path, "index.html"))
	if err != nil {
		t.Fatal(err)
	}
	return string(page)
}

func failsWith(t *testing.T, r incurtest.Result, code string) {
	t.Helper()
	if r.Err == nil || r.Err.Code != code {
		t.Errorf("want %s, got %s%s", code, r.Stdout, r.Stderr)
	}
}

func TestDeployRollBackAndPrune(t *testing.T) {
	sh := incurtest.New(t, newApp())
	failsWith(t, sh.Agent("deploy", "staging"), "NO_RELEASE")
	one := releaseOf(t, sh, "one")
	sh.Answers = []string{"staging"}
	sh.Person("deploy")
	failsWith(t, sh.Agent("rollback", "staging", "--yes"), "NO_PREVIOUS_RELEASE")
	two := releaseOf(t, sh, "two")
	failsWith(t, sh.Agent("deploy"), "MISSING_ENV")
	sh.Agent("deploy", "staging")
	failsWith(t, sh.Agent("rollback", "staging"), "CONFIRMATION_REQUIRED")
	if r := sh.Person("rollback", "staging", "--dry-run"); r.Stdout != "staging would go back from "+two+" to "+one+"\n" || served(t, sh) != "two" {
		t.Errorf("after a dry run %q is live: %s", served(t, sh), r.Stdout)
	}
	sh.Agent("rollback", "staging", "--yes")
	for _, flag := range []string{"--dry-run", "--yes"} {
		if got := incurtest.Value[pruned](t, sh.Agent("releases", "prune", "--keep=0", flag)); !slices.Equal(got.Removed, []string{two}) {
			t.Errorf("%s removed %q", flag, got.Removed)
		}
	}
	failsWith(t, sh.Agent("deploy", "staging", "--release", two), "RELEASE_NOT_FOUND")
	var actions []string
	for _, e := range incurtest.Items[event](t, sh.Agent("logs")) {
		actions = append(actions, e.Action)
	}
	if want := []string{"build", "deploy", "build", "deploy", "rollback", "prune"}; served(t, sh) != "one" || !slices.Equal(actions, want) {
		t.Errorf("%q is live after %q", served(t, sh), actions)
	}
}

func TestDataDoesNotDependOnWhoAsks(t *testing.T) {
	sh := incurtest.New(t, newApp())
	sh.Volatile = []string{"duration"}
	sh.WriteFile("dist/index.html", "<h1>Hello</h1>")
	sh.SameData("build", "dist")
	sh.SameData("deploy", "staging")
	sh.SameData("status")
	sh.SameData("logs")
}

func TestADamagedReleaseIsNotDeployed(t *testing.T) {
	sh := incurtest.New(t, newApp())
	releaseOf(t, sh, "good")
	sh.Agent("deploy", "staging")
	sh.WriteFile(filepath.Join(".ship", "releases", releaseOf(t, sh, "next"), "index.html"), "evil")
	if failsWith(t, sh.Agent("deploy", "staging"), "CORRUPT_RELEASE"); served(t, sh) != "good" {
		t.Errorf("%q is live", served(t, sh))
	}
}

func TestBuildLeavesOutItsStateAndWhatTheConfigExcludes(t *testing.T) {
	sh := incurtest.New(t, newApp())
	sh.WriteFile("ship.yaml", "options:\n  state-dir: state\ncommands:\n  build:\n    options:\n      exclude: ['*.yaml']\n")
	sh.WriteFile("index.html", "x")
	first, second := incurtest.Value[built](t, sh.Agent("build")), incurtest.Value[built](t, sh.Agent("build"))
	if _, err := os.Stat(filepath.Join(sh.Dir(), "state", "state.json")); err != nil || first.Files != 1 || first.Release != second.Release {
		t.Errorf("%+v, then %+v (%v)", first, second, err)
	}
	failsWith(t, sh.Agent("build", "missing"), "BAD_SOURCE")
}

// The file is what format 1 looks like; every later ship must read it.
func TestStateFormatOne(t *testing.T) {
	sh := incurtest.New(t, newApp())
	sh.WriteFile(".ship/state.json", `{"version":1,
		"releases":[{"id":"ab12","checksum":"ab12cd","files":2,"size":9,"builtAt":"2026-01-31T10:00:00Z"}],
		"history":{"production":[{"release":"ab12","at":"2026-01-31T11:00:00Z"}]}}`)
	if got, want := sh.Agent("releases", "ls").Data, `[{"id":"ab12","builtAt":"2026-01-31T10:00:00Z","files":2,"size":9,"live":["production"]}]`; got != want {
		t.Errorf("got %s", got)
	}
	sh.WriteFile(".ship/state.json", `{"version":2}`)
	failsWith(t, sh.Agent("status"), "BAD_STATE")
}

func TestBuildAlwaysLeavesOutGit(t *testing.T) {
	sh := incurtest.New(t, newApp())
	for _, name := range []string{"index.html", "app.map", ".git/config", "module/.git"} {
		sh.WriteFile("dist/"+name, "x")
	}
	if got := incurtest.Value[built](t, sh.Agent("build", "dist", "--exclude", "*.map")); got.Files != 1 {
		t.Errorf("%d files are published", got.Files)
	}
}

func TestPruneKeepsWhatARollbackNeeds(t *testing.T) {
	sh := incurtest.New(t, newApp())
	var ids []string
	for _, page := range []string{"one", "two", "three"} {
		ids = append(ids, releaseOf(t, sh, page))
		sh.Agent("deploy", "staging")
	}
	got := incurtest.Value[pruned](t, sh.Agent("releases", "prune", "--keep=0", "--yes"))
	sh.Agent("rollback", "staging", "--yes")
	if !slices.Equal(got.Removed, ids[:1]) || served(t, sh) != "two" {
		t.Errorf("removed %q, and %q is live", got.Removed, served(t, sh))
	}
}

func TestALogThatCannotBeWrittenFailsNothing(t *testing.T) {
	sh := incurtest.New(t, newApp())
	sh.WriteFile(".ship/events.jsonl/in-the-way", "")
	releaseOf(t, sh, "one")
	if r := sh.Agent("deploy", "staging"); r.Err != nil || !strings.Contains(r.Stderr, "could not be logged") || served(t, sh) != "one" {
		t.Errorf("deploy: %s%s", r.Stdout, r.Stderr)
	}
	if r := sh.Agent("logs"); r.Err != nil || !strings.Contains(r.Stderr, "nothing is being logged") {
		t.Errorf("logs: %s%s", r.Stdout, r.Stderr)
	}
}

func TestHalfALineOfTheLogCostsNoOtherEvent(t *testing.T) {
	sh := incurtest.New(t, newApp())
	sh.WriteFile(".ship/events.jsonl", `{"time":"2026-`)
	id := releaseOf(t, sh, "one")
	r := sh.Agent("logs")
	if events := incurtest.Items[event](t, r); len(events) != 1 || events[0].Release != id || !strings.Contains(r.Stderr, "damaged line") {
		t.Errorf("logs: %s%s", r.Stdout, r.Stderr)
	}
}

func TestWaitingForTheLockCanBeCancelled(t *testing.T) {
	sh := incurtest.New(t, newApp())
	releaseOf(t, sh, "one")
	other := flock.New(filepath.Join(sh.Dir(), ".ship", "lock"))
	if err := other.Lock(); err != nil {
		t.Fatal(err)
	}
	defer other.Close()
	ctx, cancel := context.WithCancel(t.Context())
	time.AfterFunc(30*time.Millisecond, cancel)
	if exit := newApp().Run(ctx, incur.Process{Args: []string{"deploy", "staging"}, Dir: sh.Dir()}); exit != 130 {
		t.Errorf("exit %d", exit)
	}
}

func TestACallerOnTheNetworkStaysInTheWorkingDirectory(t *testing.T) {
	sh := incurtest.New(t, newApp())
	sh.WriteFile("private/key", "secret")
	sh.WriteFile("site/dist/index.html", "x")
	private, working := filepath.Join(sh.Dir(), "private"), filepath.Join(sh.Dir(), "site")
	_ = os.Symlink(private, filepath.Join(working, "link")) // where there are none, the name is missing
	for _, tc := range []struct{ key, value, code string }{
		{"dir", "dist", ""},
		{"dir", ".", ""},
		{"dir", "../private", "BAD_SOURCE"},
		{"dir", private, "BAD_SOURCE"},
		{"dir", "~/private", "BAD_SOURCE"},
		{"dir", "link", "BAD_SOURCE"},
		{"stateDir", "elsewhere", incur.CodeValidation},
	} {
		_, err := newApp().Invoke(t.Context(), incur.Request{
			Path: []string{"build"}, Query: map[string][]string{tc.key: {tc.value}},
			Process: incur.Process{Dir: working, Env: []string{"HOME=" + sh.Dir()}},
		})
		if got := cmp.Or(incur.AsError(err), &incur.Error{}); got.Code != tc.code {
			t.Errorf("%s=%s: %v, want the code %q", tc.key, tc.value, err, tc.code)
		}
	}
}
