package mcp_test

import (
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/incur/mcp"
	"github.com/incurgo/incur-go/internal/jsonschema"
	"github.com/incurgo/incur-go/internal/jsonx"
)

func TestRowsFitAToolsSchemas(t *testing.T) {
	c := connect(t, newFixture(mcp.Options{}).App)
	_, tools := c.tools()
	const arguments = `{"id":0,"_each":[{"id":1},{"id":2}],"_view":{"parallel":2}}`
	result := c.call("echo", arguments)
	contains(t, result, `{"ok":true,"data":[{"ok":true,"data":{"id":1,`)
	contains(t, string(tools["echo"].InputSchema), `"_each":{"type":"array"`)
	equal(t, jsonschema.Fits(jsonx.Value(tools["echo"].OutputSchema), jsonx.Value(result)), true)
	equal(t, strings.Contains(string(tools["count"].InputSchema), "_each"), false)
}

func TestRowsAreConfirmedByOneQuestion(t *testing.T) {
	f, questions := newFixture(mcp.Options{MustAsk: true}), 0
	f.Add(incur.Command[echoArgs, bool]{Name: "rm", Effect: incur.Destructive, Run: func(*incur.Context[echoArgs]) (bool, error) { return true, nil }})
	session := officialClient(t, f, "HTTP", func(p *sdk.ElicitParams) *sdk.ElicitResult {
		contains(t, p.Message, "rm for 2 rows")
		questions++
		return accept(true)
	})
	equal(t, callText(t, session, "rm", `{"_each":[{"id":1},{"id":2}]}`), `{"ok":true,"data":[{"ok":true,"data":true},{"ok":true,"data":true}]}`)
	equal(t, questions, 1)
}

func TestAMountedToolTakesRowsAsAnyCommandDoes(t *testing.T) {
	sh := incurtest.New(t, mounting(playing("content")))
	contains(t, sh.Agent("fs", "echo", "--fields", "id", "--each", `[{"id":1}]`).Data, `[{"ok":true,"data":{"id":1}}]`)
	equal(t, strings.Contains(sh.Agent("fs", "echo", "--schema").Data, `"array"`), false)
}
