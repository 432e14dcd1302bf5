package mcp_test

import (
	"context"
	"encoding/json"
	"io"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/mcp"
)

// officialClient connects the SDK's client on stdio, or with the revision "HTTP" over that. answer, unless nil, is its person.
func officialClient(t *testing.T, f fixture, revision string, answer func(*sdk.ElicitParams) *sdk.ElicitResult) *sdk.ClientSession {
	opts := &sdk.ClientOptions{}
	if answer != nil {
		opts.ElicitationHandler = func(_ context.Context, req *sdk.ElicitRequest) (*sdk.ElicitResult, error) {
			return answer(req.Params), nil
		}
	}
	var transport sdk.Transport
	if revision == "HTTP" {
		server := httptest.NewServer(f.server.Handler(incur.Process{}))
		t.Cleanup(server.Close)
		transport, revision = &sdk.StreamableClientTransport{Endpoint: server.URL}, ""
	} else {
		stdin, in := io.Pipe()
		out, stdout := io.Pipe()
		go func() {
			defer stdout.Close()
			f.Run(context.Background(), incur.Process{Args: []string{"--mcp"}, Stdin: stdin, Stdout: stdout})
		}()
		transport = &sdk.IOTransport{Reader: out, Writer: in}
	}
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, opts).Connect(t.Context(), transport, &sdk.ClientSessionOptions{ProtocolVersion: revision})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return session
}

func callText(t *testing.T, session *sdk.ClientSession, name, arguments string) string {
	t.Helper()
	result, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: name, Arguments: json.RawMessage(arguments)})
	if err != nil {
		t.Fatal(err)
	}
	return result.Content[0].(*sdk.TextContent).Text
}

func accept(answer any) *sdk.ElicitResult {
	return &sdk.ElicitResult{Action: "accept", Content: map[string]any{"answer": answer}}
}

func TestConfirmationByElicitation(t *testing.T) {
	const ran, declined, unconfirmed = `"ok":true`, "not confirmed, so", incur.CodeConfirmationRequired
	for _, c := range []struct {
		name            string
		opts            mcp.Options
		arguments, want string
		person          *sdk.ElicitResult
		questions       int
	}{
		{"yes", mcp.Options{}, `{}`, ran, accept(true), 1},
		{"no", mcp.Options{}, `{}`, declined, accept(false), 1},
		{"declined", mcp.Options{}, `{}`, declined, &sdk.ElicitResult{Action: "decline"}, 1},
		{"accepted with no answer", mcp.Options{}, `{}`, declined, &sdk.ElicitResult{Action: "accept"}, 1},
		{"the model's yes", mcp.Options{}, `{"yes":true}`, ran, accept(false), 0},
		{"a dry run", mcp.Options{MustAsk: true}, `{"dryRun":true}`, ran, accept(false), 0},
		{"the model's yes does not count", mcp.Options{MustAsk: true}, `{"yes":true}`, declined, accept(false), 1},
		{"nobody to ask", mcp.Options{MustAsk: true}, `{"yes":true}`, unconfirmed, nil, 0},
		{"progressive", mcp.Options{MustAsk: true, Progressive: true}, `{"yes":true}`, ran, accept(true), 1},
	} {
		for _, revision := range []string{"2025-06-18", "2026-07-28", "HTTP"} {
			t.Run(c.name+" "+revision, func(t *testing.T) {
				var asked atomic.Int32
				person := func(p *sdk.ElicitParams) *sdk.ElicitResult {
					contains(t, p.Message, "destructive", "tool db drop")
					asked.Add(1)
					return c.person
				}
				if c.person == nil {
					person = nil
				}
				name, arguments := "db_drop", c.arguments
				if c.opts.Progressive {
					name, arguments = "call_write_tool", `{"name":"db_drop","arguments":`+arguments+"}"
				}
				contains(t, callText(t, officialClient(t, newFixture(c.opts), revision, person), name, arguments), c.want)
				equal(t, int(asked.Load()), c.questions)
			})
		}
	}
}

func TestPromptsAreElicitedOnlyWhereSafe(t *testing.T) {
	askTwice := func(c *incur.Call) (string, error) {
		colour, err := c.Select("Colour?", "red", "blue")
		if err != nil {
			return "", err
		}
		name, err := c.Input("Name?")
		return colour + " " + name, err
	}
	f := newFixture(mcp.Options{})
	f.Add(plain("read", "", incur.ReadOnly, askTwice), plain("write", "", incur.Writes, askTwice),
		plain("login", "", incur.ReadOnly, func(c *incur.Call) (incur.Secret, error) { return c.Password("Password?") }))
	var asked []string
	session := officialClient(t, f, "", func(p *sdk.ElicitParams) *sdk.ElicitResult {
		asked = append(asked, p.Message)
		return accept("blue")
	})
	contains(t, callText(t, session, "read", `{}`), `"data":"blue blue"`)
	contains(t, callText(t, session, "write", `{}`), incur.CodeInputRequired)
	contains(t, callText(t, session, "login", `{}`), incur.CodeInputRequired)
	equal(t, strings.Join(asked, " "), "Colour? Name?")
}

func TestAnAnswerCountsOnlyForItsQuestion(t *testing.T) {
	_, url := serve(t, mcp.Options{})
	call := func(arguments, responses string) string {
		params := `{"name":"db_drop","arguments":` + arguments + `,"inputResponses":` + responses + `,"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28",` +
			`"io.modelcontextprotocol/clientInfo":{"name":"t","version":"1"},"io.modelcontextprotocol/clientCapabilities":{"elicitation":{}}}}`
		return post(t.Context(), url, requestLine(1, "tools/call", params), "Mcp-Protocol-Version", "2026-07-28", "Mcp-Method", "tools/call", "Mcp-Name", "db_drop").body
	}
	key := regexp.MustCompile(`"inputRequests":\{("\w+")`).FindStringSubmatch(call(`{"region":"test"}`, `{}`))[1]
	yes := "{" + key + `:{"action":"accept","content":{"answer":true}}}`
	contains(t, call(`{"region":"live"}`, yes), "inputRequests")
	contains(t, call(`{"region":"test"}`, yes), `"ok":true`)
}
