// Forge is a client for a Gitea server, made from the API document that the server publishes.
package main

import (
	"context"
	"errors"
	"strings"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/account"
	"github.com/incurgo/incur-go/incur/account/oauth"
	"github.com/incurgo/incur-go/incur/httpapi"
	"github.com/incurgo/incur-go/incur/httpclient"
	"github.com/incurgo/incur-go/incur/jq"
	"github.com/incurgo/incur-go/incur/mcp"
	"github.com/incurgo/incur-go/incur/openapi"
	"github.com/incurgo/incur-go/incur/permissions"
	"github.com/incurgo/incur-go/incur/skills"
	"github.com/incurgo/incur-go/middleware"
	"github.com/incurgo/incur-go/output"
)

func main() { newApp().Main() }

type server struct {
	URL      string       `env:"FORGE_URL" local:"" help:"The server's address, such as https://git.example.com."`
	Token    incur.Secret `env:"FORGE_TOKEN" help:"An access token, from Settings > Applications."`
	ClientID string       `env:"FORGE_CLIENT_ID" local:"" help:"To log in by browser: a public OAuth2 application that redirects to http://127.0.0.1/callback."`
}

var globals incur.Globals[server]

var issueColumns = []output.Column{
	{Path: "number", Tone: output.Accent},
	{Path: "title"},
	{Path: "state", Tones: map[string]output.Tone{"open": output.Good, "closed": output.Muted}},
	{Path: "labels.name", Title: "labels"},
	{Path: "updated_at", Title: "updated", As: output.AsAge},
}

var issueFields = []output.Column{
	{Path: "number", Tone: output.Accent},
	{Path: "title", Tone: output.Strong},
	{Path: "state", Tones: map[string]output.Tone{"open": output.Good, "closed": output.Muted}},
	{Path: "labels.name", Title: "labels"},
	{Path: "body"},
	{Path: "html_url", Title: "url"},
	{Section: "People", Path: "user.login", Title: "author"},
	{Section: "People", Path: "assignees.login", Title: "assignees"},
	{Section: "Activity", Path: "created_at", Title: "opened", As: output.AsAge},
	{Section: "Activity", Path: "comments"},
}

func newApp() *incur.App {
	app := incur.New("forge", incur.Options{
		Summary:     "Work with a Gitea server",
		Description: "Start with 'forge auth login --url ADDRESS', and add --profile NAME for each further server.",
		Config:      &incur.Config{Paths: []string{".forge.yaml", incur.InConfigDir + "/forge/config.yaml"}},
		Pager:       true,
	})
	app.Use(middleware.Retry(middleware.RetryOptions{}))
	app.Add(globals, incur.Lazy{Load: mountGitea})
	tools := mcp.Install(app, mcp.Options{Progressive: true, DestructiveTool: true, PageBytes: 10_000})
	httpapi.Install(app, httpapi.Options{MCP: tools.Handler})
	account.Install(app, account.Options{Check: whoAmI})
	oauth.Install(app, oauth.Options{Configure: giteaAsProvider})
	httpclient.Install(app, httpclient.Options{})
	jq.Install(app, jq.Options{})
	permissions.Install(app)
	skills.Install(app, skills.Options{})
	return app
}

// mountGitea is a Lazy's Load because the document's address is known only at run time.
func mountGitea(_ context.Context, env incur.Env) ([]incur.Definition, error) {
	flags, err := globals.Read(env)
	if err != nil {
		return nil, err
	}
	if flags.URL == "" {
		return nil, &incur.Error{Code: "NO_SERVER", Message: "no server is chosen", Hint: "Run 'forge auth login --url ADDRESS', or set FORGE_URL."}
	}
	return []incur.Definition{openapi.Mount("", openapi.Options{
		URL:         strings.TrimSuffix(flags.URL, "/") + "/swagger.v1.json",
		BaseURLFor:  func(c *incur.Call) string { return strings.TrimSuffix(globals.Get(c).URL, "/") + "/api/v1" },
		Credentials: map[string]func(*incur.Call) (incur.Secret, error){"TOKEN": oauth.Token},
		Exclude:     []string{"activitypub"},
		Groups:      map[string]string{"repository": "repo", "organization": "org", "miscellaneous": "misc"},
		Operations: map[string]openapi.Operation{
			"issueListIssues":       {Columns: issueColumns},
			"issueGetIssue":         {Columns: issueFields},
			"issueSearchIssues":     {Columns: issueColumns},
			"repoListPullRequests":  {Columns: issueColumns},
			"createCurrentUserRepo": {Name: "repo create"},
			"userCurrentListRepos":  {Name: "repo list"},
			"userGetCurrent":        {Name: "user me"},
			"repoGetArchive":        {Download: true},
			"renderMarkdown":        {Effect: new(incur.ReadOnly)},
			"repoMergePullRequest":  {Effect: new(incur.Destructive)},
			"repoTransfer":          {Effect: new(incur.Destructive)},
		},
	})}, nil
}

// giteaAsProvider has the server itself approve a login. Without a client ID, a token is asked for.
func giteaAsProvider(c *incur.Call, opts *oauth.Options) error {
	opts.ClientID, opts.Issuer = globals.Get(c).ClientID, globals.Get(c).URL
	return nil
}

// whoAmI asks the server whose token it is.
func whoAmI(c *incur.Call) (string, error) {
	user, err := incur.CallCommand[struct{ Login string }](c, "user me", nil)
	if e := incur.AsError(err); e != nil && e.Code != "NO_SERVER" {
		return "", &incur.Error{Code: account.CodeLoginFailed, Message: e.Message, Hint: e.Hint}
	}
	if err == nil && user.Login == "" {
		return "", errors.New("the server named no user for the token")
	}
	return user.Login, err
}
