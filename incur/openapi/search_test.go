package openapi_test

import (
	"testing"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/incur/openapi"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

func TestAnOperationIsFoundByOneOfItsChoices(t *testing.T) {
	app := incur.New("tool", incur.Options{})
	app.Add(openapi.Mount("", openapi.Options{Document: []byte(`{"openapi":"3.0.0","paths":{"/servers":{"post":{"operationId":"act",
		"parameters":[{"name":"type","in":"query","schema":{"type":"string","enum":["reboot","resize"]}}]}}}}`)}))
	sh := incurtest.New(t, app)
	e2e.Contains(t, sh.Agent("--search", "reboot").Stdout, "`tool servers act`")
	e2e.Contains(t, sh.Agent("reboot", "server").Stdout, `"suggestions":["servers act"]`)
}
