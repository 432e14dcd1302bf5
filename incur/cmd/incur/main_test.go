package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/incur/openapi"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

func TestMain(m *testing.M) { e2e.Main(m) }

func TestCallersOfTheLastReleaseKeepWorking(t *testing.T) {
	incurtest.New(t, newApp()).Compatible("manifest.json")
}

func TestDefinition(t *testing.T) {
	if err := newApp().Check(); err != nil {
		t.Error(err)
	}
}

func TestCompileWritesAnIndexThatMounts(t *testing.T) {
	sh := incurtest.New(t, newApp())
	sh.WriteFile("api.yaml", "openapi: 3.0.0\npaths: {/pets: {get: {}}}")
	e2e.Contains(t, sh.Agent("openapi", "compile", "api.yaml", "-o", "./api.yaml").Stdout, "would replace the document")
	e2e.Contains(t, sh.Agent("openapi", "compile", "missing.yaml", "-o", "api.index").Stdout, "BAD_DOCUMENT")
	sh.Agent("openapi", "compile", "api.yaml", "-o", "api.index")

	index, _ := os.ReadFile(filepath.Join(sh.Dir(), "api.index"))
	app := incur.New("tool", incur.Options{})
	app.Add(openapi.Mount("api", openapi.Options{Document: index}))
	if _, err := app.List(t.Context(), incur.Process{}).Find("api", "pets", "list"); err != nil {
		t.Errorf("%v; the index is %q", err, index)
	}
}
