package mcp_test

import (
	"strings"
	"testing"

	"github.com/incurgo/incur-go/incur/jq"
	"github.com/incurgo/incur-go/incur/mcp"
)

func TestAViewsResultFitsTheToolsSchemas(t *testing.T) {
	plain, withJQ := newFixture(mcp.Options{}), newFixture(mcp.Options{})
	jq.Install(withJQ.App, jq.Options{})
	checkCalls(t, connect(t, plain.App), []callCase{
		{"db_rows", `{"_view":{"where":["n>197"],"fields":["pad"]}}`, `[{"pad":"some padding"},{"pad":"some padding"}],"meta":{"total":2}`},
		{"count", `{"to":5000,"_view":{"limit":-1}}`, `"data":[{"n":5000}],"meta":{"total":5000}`},
		{"count", `{"to":5000}`, `Ask for less, as with \"_view\"`},
	})
	checkCalls(t, connect(t, withJQ.App), []callCase{
		{"db_rows", `{"_view":{"jq":"map(.n)[:2]"}}`, `"data":[0,1]`},
		{"count", `{"to":2000,"_view":{"jq":"[inputs.n] | add"}}`, `"data":[2001000]`},
	})
}

func TestAViewIsExplainedOnce(t *testing.T) {
	f := newFixture(mcp.Options{})
	jq.Install(f.App, jq.Options{})
	c := connect(t, f.App)
	_, tools := c.tools()
	contains(t, string(tools["db_rows"].InputSchema), `"_view"`)
	equal(t, strings.Contains(string(tools["db_rows"].InputSchema), "meta.total"), false)

	_, url := serve(t, mcp.Options{})
	contains(t, post(t.Context(), url, requestLine(1, "initialize", initializeParams)).body, `add \"_view\"`, "meta.total")
}

func TestDiscoveryTakesAViewInsideOrBesideTheArguments(t *testing.T) {
	checkCalls(t, connect(t, newFixture(mcp.Options{Progressive: true}).App), []callCase{
		{"call_read_tool", `{"name":"db_rows","arguments":{"_view":{"limit":0}}}`, `"meta":{"total":200}`},
		{"call_read_tool", `{"name":"db_rows","_view":{"limit":0}}`, `"meta":{"total":200}`},
		{"call_write_tool", `{"name":"db_drop","arguments":{"yes":true},"_view":{"where":["a=1"]}}`, `not read-only`},
	})
}
