//go:build unix

package oauth_test

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/httpapi"
	"github.com/incurgo/incur-go/incur/mcp"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

type grant struct{ User, Audience, Scope string }

type grantKey struct{}

// serveNotes starts an MCP server that takes only the tokens that p has issued for it, and returns its address.
func serveNotes(t *testing.T, p provider) string {
	app := incur.New("notes", incur.Options{})
	app.Add(incur.Command[incur.None, string]{Name: "me", Effect: incur.ReadOnly, Run: func(c *incur.Context[incur.None]) (string, error) {
		return c.Context().Value(grantKey{}).(grant).User, nil
	}}, incur.Command[incur.None, string]{Name: "add", Run: func(c *incur.Context[incur.None]) (string, error) {
		if !strings.Contains(c.Context().Value(grantKey{}).(grant).Scope, "notes:write") {
			return "", &incur.Error{Code: incur.CodeForbidden, Details: map[string]any{"scope": "notes:write"}}
		}
		return "added", nil
	}})
	server := httptest.NewUnstartedServer(nil)
	address := "http://" + server.Listener.Addr().String() + "/mcp"
	verify := func(ctx context.Context, token string) (context.Context, error) {
		request, _ := http.NewRequestWithContext(ctx, http.MethodGet, string(p)+"/api/token", nil)
		request.Header.Set("Authorization", "Bearer "+token)
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			return nil, err
		}
		defer response.Body.Close()
		var g grant
		if json.NewDecoder(response.Body).Decode(&g) != nil || g.Audience != address {
			return nil, errors.New("the token is not for this server")
		}
		return context.WithValue(ctx, grantKey{}, g), nil
	}
	server.Config.Handler = httpapi.Handler(app, incur.Process{}, httpapi.Options{
		MCP:   mcp.Install(app, mcp.Options{}).Handler,
		OAuth: &httpapi.OAuth{Resource: address, AuthorizationServers: []string{string(p)}, Scopes: []string{"notes:read"}, Verify: verify},
	})
	server.Start()
	t.Cleanup(server.Close)
	return address
}

func TestAToolLogsInToAMountedMCPServer(t *testing.T) {
	for name, client := range map[string]string{"by registration": "", "with a client ID": "cli"} {
		t.Run(name, func(t *testing.T) {
			tool, p, _ := start(t)
			tool = tool.With("NOTES_URL="+serveNotes(t, p), "NOTES_CLIENT="+client)
			e2e.Contains(t, tool.Pipe("notes", "me").Stdout, "LOGIN_REQUIRED", "Run 'tool auth login NOTES_TOKEN'.")

			page, resume := begin(t, tool, p, "NOTES_TOKEN")
			browse(t, page, "ada")
			e2e.Contains(t, tool.Pipe(resume...).Stdout, `"loggedIn":true`)
			e2e.Contains(t, tool.Pipe("notes", "me").Stdout, `{"ok":true,"data":"ada"`)

			p.control(t, "forget=1")
			e2e.Contains(t, tool.Pipe("notes", "me").Stdout, `{"ok":true,"data":"ada"`)
			if n := p.control(t, "").Refreshes; n != 1 {
				t.Errorf("a 401 led to %d refreshes", n)
			}

			// The wider login goes by the browser.
			e2e.Contains(t, tool.Pipe("notes", "add").Stdout, "FORBIDDEN", "tool auth login NOTES_TOKEN --scope=notes:write")
			person := tool.Terminal("auth", "login", "NOTES_TOKEN", "--scope=notes:write", "--web")
			person.Expect("Waiting for the approval")
			_, page, _ = strings.Cut(person.Text(), "open ")
			browse(t, strings.Fields(page)[0], "bob")
			person.Expect("Logged in").Wait()
			e2e.Contains(t, tool.Pipe("notes", "add").Stdout+tool.Pipe("notes", "me").Stdout, `"data":"added"`, `"data":"bob"`)

			e2e.Lacks(t, tool.Pipe("auth", "logout").Stdout, "not revoked")
			e2e.Contains(t, tool.Pipe("notes", "me").Stdout, "LOGIN_REQUIRED")
			robot := tool.With("NOTES_CLIENT_ID=robot", "NOTES_CLIENT_SECRET=robot secret+/%")
			e2e.Contains(t, robot.Pipe("notes", "me").Stdout, `{"ok":true,"data":"robot"`)
		})
	}
}
