package openapi_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/incur/openapi"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

func TestAnOperationsOwnLimitOfZeroLeadsToTheViews(t *testing.T) {
	doc := operation("get", "/rows", `"parameters":[{"name":"limit","in":"query","schema":{"type":"integer"}}]`)
	app := appOf(openapi.Options{Document: doc, BaseURL: newService(t, answer(200, "application/json", `[1,2]`)).URL})
	sh := incurtest.New(t, app)

	e2e.Contains(t, call(sh, "op --limit 0").Stdout, `"data":[1,2]`, "without getting them, use --view-limit 0.")
	e2e.Contains(t, call(sh, "op --limit=-3").Stdout, "the last rows, use --view-limit -3.")
	e2e.Contains(t, call(sh, "op --view-limit 0").Stdout, `"data":[]`, `"total":2`)
	equal(t, strings.Contains(call(sh, "op --limit 5").Stdout+call(sh, "op").Stdout, "warnings"), false)

	envelope, _ := app.Invoke(t.Context(), incur.Request{Path: []string{"api", "op"}, Input: json.RawMessage(`{"limit":0}`)})
	e2e.Contains(t, fmt.Sprint(envelope.Meta.Warnings), `use "_view":{"limit":0}.`)
}
