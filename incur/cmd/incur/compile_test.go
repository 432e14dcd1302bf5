package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/incur/openapi"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

// documentOf returns a document with a GET for each path.
func documentOf(paths ...string) string {
	text := "openapi: 3.0.0\npaths:\n"
	for _, path := range paths {
		text += "  " + path + ":\n    get:\n      description: |\n        Two\n        lines\n"
	}
	return text
}

func overlayOf(action string) string { return "overlay: 1.0.0\nactions:\n- " + action + "\n" }

// compileLine compiles api.yaml to api.index.
func compileLine(flags ...string) []string {
	return append([]string{"openapi", "compile", "api.yaml", "-o", "api.index"}, flags...)
}

func contentOf(sh *incurtest.Shell, name string) string {
	text, _ := os.ReadFile(filepath.Join(sh.Dir(), name)) // a missing file has none
	return string(text)
}

func expectCommand(t *testing.T, index string, words ...string) {
	t.Helper()
	app := incur.New("tool", incur.Options{})
	app.Add(openapi.Mount("api", openapi.Options{Document: []byte(index)}))
	if _, err := app.List(t.Context(), incur.Process{}).Find(append([]string{"api"}, words...)...); err != nil {
		t.Errorf("%v; the index is %q", err, index)
	}
}

func TestCompileWritesAnIndexThatMounts(t *testing.T) {
	sh := incurtest.New(t, newApp())
	sh.WriteFile("api.yaml", documentOf("/pets"))
	e2e.Contains(t, sh.Agent("openapi", "compile", "api.yaml", "-o", "./api.yaml").Stdout, "would replace the document")
	e2e.Contains(t, sh.Agent("openapi", "compile", "missing.yaml", "-o", "api.index").Stdout, codeBadDocument)
	sh.WriteFile("api.index", "") // as one makes it so that go:embed finds a file
	if first := incurtest.Value[compiled](t, sh.Agent(compileLine()...)); !first.Written || first.Added != nil {
		t.Errorf("got %+v", first)
	}
	expectCommand(t, contentOf(sh, "api.index"), "pets", "list")
	e2e.Contains(t, sh.Agent("openapi", "compile", "missing.yaml", "-o", "api.index").Stdout, codeBadDocument)
}

func TestCompileReportsWhatIsAddedAndGone(t *testing.T) {
	sh := incurtest.New(t, newApp())
	sh.WriteFile("api.yaml", documentOf("/pets", "/toys"))
	sh.Agent(compileLine()...)
	sh.WriteFile("api.yaml", documentOf("/pets", "/vets"))
	e2e.Contains(t, sh.Agent(compileLine("--dry-run", "--format", "text")...).Stdout, "added  vets list  GET /vets\n", "gone   toys list  GET /toys\n", "Would write", " B).")

	got := incurtest.Value[compiled](t, sh.Agent(compileLine()...))
	added, gone := openapi.CommandName{Name: "vets list", Method: "GET", Path: "/vets"}, openapi.CommandName{Name: "toys list", Method: "GET", Path: "/toys"}
	if !slices.Equal(got.Added, []openapi.CommandName{added}) || !slices.Equal(got.Gone, []openapi.CommandName{gone}) {
		t.Errorf("got %+v", got)
	}
	e2e.Contains(t, sh.Agent(compileLine("--check", "--format", "text")...).Stdout, "is up to date")
}

func TestAnotherNamingRenamesOnlyWithoutTheIndex(t *testing.T) {
	sh := incurtest.New(t, newApp())
	sh.WriteFile("api.yaml", "openapi: 3.0.0\npaths: {/pets: {get: {operationId: browse}}}")
	sh.Agent(compileLine()...)
	sh.WriteFile("api.yaml", documentOf("/pets"))
	e2e.Contains(t, sh.Agent(compileLine("--naming", "resource")...).Stdout, `"warnings":`, "to rename all")
	expectCommand(t, contentOf(sh, "api.index"), "pets", "browse")

	sh.WriteFile("api.index", "")
	got := incurtest.Value[compiled](t, sh.Agent(compileLine("--naming", "resource")...))
	if index := contentOf(sh, "api.index"); got.Warnings != nil || strings.Contains(index, "browse") {
		t.Errorf("got %+v, and the index %q", got, index)
	}
}

func TestCompileLeavesAloneWhatIsNoIndex(t *testing.T) {
	sh := incurtest.New(t, newApp())
	sh.WriteFile("api.yaml", documentOf("/pets", "/toys"))
	sh.Agent(compileLine()...)
	index := contentOf(sh, "api.index")
	for _, tc := range []struct{ file, content string }{
		{"api.index", "my notes"},
		{"api.index", documentOf("/pets")},
		{"api.index", index[:len(index)/3]},
		{"api.index", strings.Replace(index, "\n\n", "\n\n<<<<<<< HEAD\n", 1)},
		{"api.index.overlays", "my notes"},
	} {
		sh.WriteFile("api.index", index)
		sh.WriteFile(tc.file, tc.content)
		e2e.Contains(t, sh.Agent(compileLine()...).Stdout, codeBadIndex, "--output")
		if got := contentOf(sh, tc.file); got != tc.content {
			t.Errorf("%q became %q", tc.content, got)
		}
	}
}

func TestCheckFailsOnlyForAnIndexThatWouldChange(t *testing.T) {
	sh := incurtest.New(t, newApp())
	sh.WriteFile("api.yaml", documentOf("/pets"))
	e2e.Contains(t, sh.Agent(compileLine("--check")...).Stdout, codeStaleIndex)
	sh.Agent(compileLine()...)
	for _, name := range []string{"api.yaml", "api.index"} {
		sh.WriteFile(name, strings.ReplaceAll(contentOf(sh, name), "\n", "\r\n"))
		e2e.Contains(t, sh.Agent(compileLine("--check")...).Stdout, `"ok":true`)
	}
	before := contentOf(sh, "api.index")
	sh.WriteFile("api.yaml", documentOf("/pets", "/toys"))
	e2e.Contains(t, sh.Agent(compileLine("--check", "--offline")...).Stdout, codeStaleIndex, "go generate", `"path":"/toys"`)
	e2e.Contains(t, sh.Agent(compileLine("--offline")...).Stdout, "needs --check")
	if contentOf(sh, "api.index") != before {
		t.Error("the check wrote the index")
	}
}

func TestOverlaysApplyInOrder(t *testing.T) {
	sh := incurtest.New(t, newApp())
	sh.WriteFile("api.yaml", documentOf("/pets"))
	sh.WriteFile("add,toys.yaml", overlayOf("{target: $.paths, update: {/toys: {get: {}}}}"))
	sh.WriteFile("summary.yaml", overlayOf(`{target: "$.paths['/toys'].get", update: {summary: All the toys}}`))
	e2e.Contains(t, sh.Agent(compileLine("--overlay", "summary.yaml", "--overlay", "add,toys.yaml")...).Stdout,
		codeBadOverlay, "summary.yaml, action 1: ", "matches nothing", `"action":1`)
	e2e.Contains(t, sh.Agent(compileLine("--overlay", "missing.yaml")...).Stdout, codeBadOverlay, "missing.yaml")
	if contentOf(sh, "api.index") != "" {
		t.Error("a failure wrote the index")
	}
	sh.Agent(compileLine("--overlay", "add,toys.yaml", "--overlay", "summary.yaml")...)
	e2e.Contains(t, contentOf(sh, "api.index"), "All the toys")
}

func TestAnOfflineCheckNoticesAChangedOverlay(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, documentOf("/pets")) }))
	defer server.Close()
	sh := incurtest.New(t, newApp())
	run := func(flags string) string {
		return sh.Agent(append([]string{"openapi", "compile", server.URL, "-o", "api.index"}, strings.Fields(flags)...)...).Stdout
	}
	fix := overlayOf("{target: $..get, update: {summary: One}}")
	sh.WriteFile("fix.yaml", fix)
	e2e.Contains(t, run("--check --offline"), codeStaleIndex)
	e2e.Contains(t, sh.Agent("new", "pets", "--openapi", server.URL, "--overlay", "fix.yaml", "--dry-run").Stdout, `"api.index.overlays"`)
	run("--overlay fix.yaml")
	run("")
	e2e.Contains(t, run("--check --offline"), `"ok":true`)
	run("--overlay fix.yaml")
	server.Close()

	sh.WriteFile("fix.yaml", strings.ReplaceAll("# A comment\n"+fix, "\n", "\r\n"))
	e2e.Contains(t, run("--check --offline --overlay fix.yaml"), `"ok":true`, "was not fetched")
	e2e.Contains(t, run("--check --offline"), codeStaleIndex)
	sh.WriteFile("fix.yaml", strings.Replace(fix, "One", "Two", 1))
	e2e.Contains(t, run("--check --offline --overlay fix.yaml"), codeStaleIndex)
}
